from fractions import Fraction
from itertools import product

import pytest

from inputs.errors import InputError
from solver.facts import facts_of
from solver.formats.json_games import game_from_json
from solver.strategic.game import PLAYERS, ROW, Game
from solver.strategic.mixes import deletion_by_mixes, dot, expected_payoff, optimal_mix, payoffs_against, support
from solver.strategic.vertex_enumeration import extreme_equilibria, nash_subsets
from tests.support import PUBLISHED, random_games


def is_equilibrium(game, mixes):
    return all(max(payoffs_against(game, p, mixes[1 - p])) == expected_payoff(game, p, mixes) for p in PLAYERS)


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["source"][-30:])
def test_published_equilibria(case):
    facts = facts_of(game_from_json(case["game"]), mixed=True)
    assert sorted(facts["extreme_equilibria"]) == sorted(case["facts"]["extreme_equilibria"])
    assert facts["survivors_mixed"] == case["facts"].get("survivors_mixed", facts["survivors_mixed"])


def test_the_middle_of_each_nash_subset_is_an_equilibrium():
    for game in random_games(100, seed=6, largest=4):
        for subset in nash_subsets(extreme_equilibria(game)):
            middle = [[Fraction(sum(shares), len(side)) for shares in zip(*side, strict=True)] for side in subset]
            assert is_equilibrium(game, middle)


def test_the_simplex_method_agrees_with_the_equilibria_on_the_value():
    for game in filter(lambda game: game.single_entry, random_games(300, seed=7)):
        assert optimal_mix(game.row_payoffs)[0] == expected_payoff(game, ROW, extreme_equilibria(game)[0])


def test_deletion_by_mixes_is_sound_and_keeps_every_equilibrium_and_best_response():
    for game in random_games(150, seed=9, largest=4):
        rounds, survivors = deletion_by_mixes(game)
        for (player, position), mix in (rounds[0] if rounds else {}).items():
            assert all(dot(mix, line) > line[position] for line in zip(*game.tables[player], strict=True))
        assert all(set(support(mixes[p])) <= set(survivors[p]) for mixes in extreme_equilibria(game) for p in PLAYERS)
        for player in PLAYERS:
            grid = (w for w in product(range(3), repeat=len(game.labels(player.other))) if any(w))
            for weights in (w for w in grid if set(support(w)) <= set(survivors[player.other])):
                payoffs = payoffs_against(game, player, weights)
                assert payoffs.index(max(payoffs)) in survivors[player]


def test_a_game_too_large_is_refused():
    identity = tuple(tuple(int(i == j) for j in range(15)) for i in range(15))
    with pytest.raises(InputError, match="14x14"):
        extreme_equilibria(Game.numbered(identity, identity))
