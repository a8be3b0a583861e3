"""A student who skips the method does no better than a guess. The guesses come from the benchmark, not the generator."""

import pytest

from benchmarks.shortcuts import CASES, MOST, generated, lucky_guesses, rates
from generator.catalogue import family_named
from generator.planting.shortcuts import cell_shortcuts
from generator.problems.contents import stored
from generator.stream import Stream
from solver.formats.game_files import as_game
from solver.formats.json_games import game_to_json
from solver.strategic.dominance import dominated_strategies
from solver.strategic.equilibria import pure_equilibria


@pytest.mark.parametrize("case", CASES)
def test_no_guess_is_right_often(case):
    family, options = CASES[case]
    measured = rates(family, generated(family, options, 150))
    assert {name: rate for name, rate in measured.items() if rate > MOST} == {}


def test_the_measure_shows_games_that_are_not_hidden(monkeypatch):
    monkeypatch.setattr("generator.planting.deletions.hide", lambda sketch, answer: None)
    family = family_named("dominance")
    games = [game_to_json(stored(family.kind.draw(family.defaults, Stream(seed)))) for seed in range(100)]
    measured = rates("dominance", games)
    assert min(measured["Best payoff sums"], measured["Best joint payoff"]) > 2 * MOST


def test_the_generator_sees_the_shortcuts_that_the_benchmark_does():
    family, seen = family_named("equilibria"), set()
    names = {
        "best payoff sums": "Best payoff sums",
        "the lines with each player's largest payoff": "Lines with the largest payoffs",
        "the row player's largest payoff": "Row's largest payoff",
        "the column player's largest payoff": "Column's largest payoff",
        "best joint payoff": "Best joint payoff",
        "each player's safest line": "Each player's maximin",
    }
    for seed in range(200):
        game = stored(family.kind.draw(family.defaults, Stream(seed)))
        _, theirs = lucky_guesses("equilibria", game_to_json(game))
        ours = cell_shortcuts(game, pure_equilibria(game))
        assert ours == {name: theirs[names[name]] for name in names}
        seen |= set(ours.items())
    assert len(seen) == 2 * len(names)


@pytest.mark.parametrize("rounds", [4, 6])
def test_misreading_seldom_finds_the_dominated_strategies(rounds):
    lucky = 0
    for game in map(as_game, generated("dominance", {"rounds": rounds}, 100)):
        a, b, key = game.row_payoffs, game.col_payoffs, dominated_strategies(game)
        misread = [dominated_strategies(game.with_payoffs(*matrices)) for matrices in ((a, a), (b, b), (b, a))]
        lucky += key in (*misread, dominated_strategies(game, weak=True))
    assert lucky <= 100 * MOST
