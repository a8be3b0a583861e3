"""A small part of `benchmarks.agreement`, and proof that each of its comparisons can fail."""

from dataclasses import replace

import pytest

from benchmarks.random_games import random_game, random_tree
from solver import facts
from solver.extensive import subgames
from solver.strategic import dominance, equilibria, mixes, saddle
from solver.strategic import vertex_enumeration as nash
from solver.strategic.game import COLUMN

pytest.importorskip("pygambit", reason="pygambit is not installed")

from benchmarks import agreement


def test_the_solver_agrees_with_pygambit_and_brute_force():
    made, failed = agreement.compare(50)
    assert not failed
    assert {comparison for comparison, _ in made} == {comparison for comparison, *_ in FAULTS}


def test_the_games_and_trees_are_varied_and_rich_in_ties():
    games, trees = list(map(random_game, range(200))), list(map(random_tree, range(100)))
    assert len({(len(game.rows), len(game.cols)) for game in games}) == 16
    assert sum(map(equilibria.has_tied_responses, games)) > 150
    assert sum(game.zero_sum for game in games) > 40
    assert sum(tree.has_chance for tree in trees) > 20
    assert sum(tree.has_hidden_moves for tree in trees) > 20


def ties_dominate(real):
    return lambda table, worse, rivals, against, weak: real(table, worse, rivals, against, True)


def ties_never_dominate(real):
    return lambda table, worse, rivals, against, weak: real(table, worse, rivals, against, False)


def rounds_run_together(real):
    def faulty(game, weak):
        found = real(game, weak=weak)
        return replace(found, rounds=(tuple(found.deletions),) if found.rounds else ())

    return faulty


def degenerate_vertices_lose_a_label(real):
    return lambda matrix: ((sum(1 << v for v in found.nonbasic), found) for _, found in real(matrix))


def first_only(real):
    return lambda *arguments: real(*arguments)[:1]


def repeats(real):
    return lambda *arguments: real(*arguments) * 2


def pure_rows_only(_):
    return lambda matrix: (max(map(min, matrix)), (1,) + (0,) * (len(matrix) - 1))


FAULTS = [
    ("best responses", equilibria, "starred_cells", first_only),
    ("pure equilibria", equilibria, "_best_payoffs", lambda real: lambda *given: [x + 1 for x in real(*given)]),
    ("pure equilibria", equilibria, "pure_equilibria", repeats),
    ("strict deletion", dominance, "_better_lines", ties_dominate),
    ("strict deletion", dominance, "iterated_deletion", rounds_run_together),
    ("weak deletion", dominance, "_better_lines", ties_never_dominate),
    ("deletion by mixes", mixes, "optimal_mix", pure_rows_only),
    ("extreme equilibria", nash, "vertices", degenerate_vertices_lose_a_label),
    ("extreme equilibria", nash, "extreme_equilibria", repeats),
    ("Nash subsets", nash, "nash_subsets", lambda _: lambda found: [((x,), (y,)) for x, y in found]),
    ("maximin, minimax, saddle points", saddle, "maximin", lambda _: saddle.minimax),
    ("maximin, minimax, saddle points", saddle, "minimax", lambda _: saddle.maximin),
    ("maximin, minimax, saddle points", saddle, "saddle_points", first_only),
    ("value by equilibria", facts, "expected_payoff", lambda real: lambda game, _, found: real(game, COLUMN, found)),
    ("value by simplex", mixes, "optimal_mix", pure_rows_only),
    ("subgame-perfect equilibria", subgames, "subgames", first_only),
]


def notices(comparison, number):
    """Whether every oracle of `comparison` contradicts the solver on this game or tree."""
    is_on_trees = comparison.startswith("subgame")
    results = agreement.on_tree(random_tree(number)) if is_on_trees else agreement.on_game(random_game(number))
    return next((ours not in theirs.values() for name, ours, theirs in results if name == comparison), False)


@pytest.mark.parametrize(
    ("comparison", "module", "name", "fault"), FAULTS, ids=[f"{each[0]}: {each[2]}" for each in FAULTS]
)
def test_a_planted_fault_is_noticed(monkeypatch, comparison, module, name, fault):
    monkeypatch.setattr(module, name, fault(getattr(module, name)))
    assert any(notices(comparison, number) for number in range(100))


def test_a_disagreement_is_shown_and_sets_the_exit_status(monkeypatch, capsys):
    assert agreement.main(["2"]) == 0
    assert "\n0 disagreements" in capsys.readouterr().out
    monkeypatch.setattr(nash, "extreme_equilibria", repeats(nash.extreme_equilibria))
    assert agreement.main(["2"]) == 1
    shown = capsys.readouterr().out
    assert f"game 1, extreme equilibria: {random_game(1)}" in shown
    assert "\n4 disagreements" in shown
