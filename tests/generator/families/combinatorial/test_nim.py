"""Nim against the definition, searched without any theory."""

from functools import cache
from itertools import product
from pathlib import Path

import pytest

import gamedrill
from gamedrill import InputError
from generator.assignment.marking_settings import MarkingTable
from generator.assignment.problem_tables import read_problem
from generator.issuing.outlines import outlines_of
from generator.issuing.writing import written_problem
from generator.problems.style import Style
from generator.prose.templating import Templates
from generator.settings import Keys
from solver.combinatorial.piles import Piles, grundy_values
from tests.generator.families.support import drawn, marked


@cache
def mover_wins(sizes, misere):
    moves = [(*sizes[:n], left, *sizes[n + 1 :]) for n, size in enumerate(sizes) for left in range(size)]
    return not all(mover_wins(after, misere) for after in moves) if moves else misere


@pytest.mark.parametrize("misere", [False, True])
def test_the_theory_agrees_with_a_search(misere):
    for sizes in product(range(6), repeat=4):
        assert (Piles.nim(sizes, misere).value() > 0) == mover_wins(sizes, misere)


def test_well_known_answers():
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


def test_taking_the_nim_sum_from_the_largest_pile_seldom_wins():
    games = [drawn("nim", seed=seed).sizes for seed in range(300)]
    lucky = [(a, b, c) for a, b, c in map(sorted, games) if c - (a ^ b ^ c) == a ^ b]
    assert len(set(games)) > 240
    assert 0 < len(lucky) < 36


@pytest.mark.parametrize(("piles", "winnable"), [("3 4 5", False), ("1 2 3", True)])
def test_own_piles_cannot_contradict_winnable(piles, winnable):
    assert drawn("nim", {"piles": piles, "winnable": not winnable})
    with pytest.raises(InputError, match="Leave winnable out"):
        gamedrill.generate("nim", {"piles": piles, "winnable": winnable})


@pytest.mark.parametrize("parts", [["winner", "move"], ["move", "winner"], ["move", "nim_sum"]])
@pytest.mark.parametrize(
    ("piles", "reason"), [("3 1 1", "Leaving one counter"), ("3 1", "Emptying"), ("1 1", "every move leaves")]
)
def test_a_misere_ending_is_explained_in_any_order_of_parts(parts, piles, reason):
    options = {"piles": piles, "misere": True}
    keys = Keys({"id": "p", "family": "nim", "parts": parts, **options})
    problem = read_problem(keys, Style(), MarkingTable(), Path(), {})
    (outline,) = outlines_of([problem], ())
    posed = written_problem(problem, problem.family.restored(drawn("nim", options)), outline.parts, Templates({})).parts
    assert reason in str(posed["move"].solution)
    assert "leave an odd number" in str(posed[parts[0]].solution)
    assert "from A" not in str(posed["move"].prompt)
