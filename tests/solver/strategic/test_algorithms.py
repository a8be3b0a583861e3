"""The solver against published answers, brute force and pygambit."""

import random
from itertools import product

import pytest

from solver.facts import facts_of
from solver.formats.json_games import game_from_json
from solver.strategic.dominance import dominant, dominated, iterated_deletion
from solver.strategic.equilibria import best_responses, is_strict, pure_equilibria
from solver.strategic.game import COLUMN, ROW, Game, Strategy
from solver.strategic.saddle import column_maxima, maximin, minimax, row_minima, saddle_points
from tests.support import GAMES, PUBLISHED, random_games


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["source"][-30:])
def test_published_games(case):
    facts = facts_of(game_from_json(case["game"]))
    for name in ("pure_equilibria", "survivors", "rounds", "maximin", "minimax"):
        assert facts.get(name) == case["facts"].get(name)


def matrices(game):
    return game.row_payoffs, game.col_payoffs or [[-x for x in row] for row in game.row_payoffs]


def test_equilibria_are_the_cells_that_nobody_leaves():
    for game in random_games(500):
        a, b = matrices(game)
        stable = [
            (i, j)
            for i, j in product(range(len(a)), range(len(a[0])))
            if all(a[k][j] <= a[i][j] for k in range(len(a))) and all(x <= b[i][j] for x in b[i])
        ]
        assert list(pure_equilibria(game)) == stable


def test_deleting_one_at_a_time_in_any_order_leaves_the_same_survivors():
    source = random.Random(1)
    for game in random_games(500):
        a, b = matrices(game)
        rows, cols = list(range(len(a))), list(range(len(a[0])))
        while moves := [(rows, i) for i, k in product(rows, rows) if all(a[k][j] > a[i][j] for j in cols)] + [
            (cols, j) for j, k in product(cols, cols) if all(b[i][k] > b[i][j] for i in rows)
        ]:
            side, position = source.choice(moves)
            side.remove(position)
        assert iterated_deletion(game).survivors == (tuple(rows), tuple(cols))


def test_the_trace_says_who_deleted_what_and_why():
    game = GAMES["chain"]
    trace = [(game.label(d.strategy), game.label(d.dominator), d.against) for d in iterated_deletion(game).deletions]
    assert trace == [("C3", "C2", (0, 1, 2)), ("R1", "R2", (0, 1)), ("C1", "C2", (1, 2)), ("R3", "R2", (1,))]


def test_a_named_dominator_outlives_its_round():
    game = Game.numbered(((0, 0), (1, 1), (2, 2)))
    assert [deletion.dominator for deletion in dominated(game)] == [Strategy(ROW, 2)] * 2
    assert dominant(game) == [Strategy(ROW, 2)]


def test_weak_domination_needs_one_strict_inequality():
    assert dominated(GAMES["tie"]) == ()
    assert [d.strategy for d in dominated(GAMES["tie"], weak=True)] == [Strategy(ROW, 1)]
    assert dominated(Game.numbered(((1, 1), (1, 1))), weak=True) == ()


def test_tied_best_responses_all_count():
    game = GAMES["tie"]
    assert best_responses(game, Strategy(COLUMN, 1)) == [Strategy(ROW, 0), Strategy(ROW, 1)]
    assert [is_strict(game, cell) for cell in pure_equilibria(game)] == [True, False]


def test_margins():
    game = GAMES["gap"]
    assert (row_minima(game), column_maxima(game)) == ((-1, -3, 0), (3, 2, 3))
    assert (maximin(game), minimax(game), saddle_points(game)) == (0, 2, ())


def test_saddle_points_are_the_equilibria_of_a_zero_sum_game():
    for game in filter(lambda game: game.single_entry, random_games(900)):
        assert saddle_points(game) == pure_equilibria(game)
        assert bool(saddle_points(game)) == (maximin(game) == minimax(game))
