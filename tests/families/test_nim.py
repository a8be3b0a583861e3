"""Nim against the definition, searched without any theory."""

from functools import cache
from itertools import product

import pytest

import gamedrill
from solver.turns.piles import Piles, grundy_values
from tests.families.support import marked


@cache
def mover_wins(sizes, misere):
    moves = [(*sizes[:n], left, *sizes[n + 1 :]) for n, size in enumerate(sizes) for left in range(size)]
    return not all(mover_wins(after, misere) for after in moves) if moves else misere


@pytest.mark.parametrize("misere", [False, True])
def test_the_theory_agrees_with_a_search(misere):
    for sizes in product(range(6), repeat=4):
        assert (Piles.nim(sizes, misere).value() > 0) == mover_wins(sizes, misere)


def test_published_answers():
    (problem,) = gamedrill.generate("nim", {"piles": "3 4 5"})
    assert problem["answers"] == {"nim_sum": "2", "winner": "first", "move": "take 2 from A"}
    assert grundy_values((1, 4, 5), 15) == (0, 1, 0, 1, 2, 3, 2, 3) * 2


@pytest.mark.parametrize("misere", [False, True])
def test_every_move_is_marked_by_whether_it_wins(misere):
    for problem in gamedrill.generate("nim", {"largest": 7, "misere": misere, "winnable": [True, False]}, count=12):
        sizes, options = tuple(problem["game"]["piles"]), {"piles": str(problem["game"]["piles"]), "misere": misere}
        assert (marked("nim", options, "move", "none").score == 1) != mover_wins(sizes, misere)
        for after in ((*sizes[:n], left, *sizes[n + 1 :]) for n, size in enumerate(sizes) for left in range(size)):
            assert marked("nim", options, "move", f"leave {after}").score == (not mover_wins(after, misere))


@pytest.mark.parametrize(
    ("options", "part", "answer", "mistake"),
    [
        ({"piles": "3 4 5"}, "nim_sum", "12", "piles-added"),
        ({"piles": "3 4 5"}, "nim_sum", "10", "left-in-binary"),
        ({"piles": "3 4 5"}, "move", "take 2 from C", "nim-sum-taken"),
        ({"piles": "1 1 5", "misere": True}, "move", "take all of C", "normal-rule-in-misere"),
    ],
)
def test_named_mistakes(options, part, answer, mistake):
    mark = marked("nim", options, part, answer)
    assert (mark.score, mark.mistake) == (0, mistake)
    assert "A likely cause" in mark.feedback
