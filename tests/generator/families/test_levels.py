"""The levels for practice can be posed, fit a phone, and rise in difficulty."""

from functools import cache
from pathlib import Path

import pytest

from generator.assignment.marking_settings import MarkingTable
from generator.assignment.problem_tables import read_problem
from generator.catalogue import all_families
from generator.issuing.outlines import outlines_of
from generator.issuing.writing import written_problem
from generator.problems.contents import first_game, stored
from generator.problems.style import Style
from generator.prose.templating import Templates
from generator.settings import Keys
from generator.stream import Stream
from solver.extensive.trees import Tree

LEVELS = ("easy", "medium", "hard")
SEEDS = 8
# Where the first games happen to have the same answer, up to this many are tried.
MOST_SEEDS = 12

pytestmark = pytest.mark.parametrize("family", all_families().values(), ids=all_families())


@cache
def problem_at(name, level):
    keys = Keys({"id": "p", "family": name, **all_families()[name].levels[level]})
    return read_problem(keys, Style(), MarkingTable(), Path(), {})


@cache
def drawn_at(name, level, seed):
    """Choosing the least guessable of several games is slow and gives no new game, so only two seeds do it."""
    problem, stream = problem_at(name, level), Stream("levels", seed)
    return problem.draw(problem.options(stream), stream, choosy=seed < 2)


def sample(name, level):
    """The level as a problem, and what each seed draws."""
    return problem_at(name, level), [drawn_at(name, level, seed) for seed in range(SEEDS)]


@cache
def written(name, level, seed):
    problem = problem_at(name, level)
    (outline,) = outlines_of([problem], ())
    return written_problem(problem, drawn_at(name, level, seed), outline.parts, Templates({}))


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_is_posed_with_answers_that_vary(family, level):
    for part in problem_at(family.name, level).points:
        keys = (written(family.name, level, seed).parts[part].question.model_answer for seed in range(MOST_SEEDS))
        first = next(keys)
        assert any(key != first for key in keys), part


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_fits_a_phone(family, level):
    for drawn in sample(family.name, level)[1]:
        if isinstance(tree := getattr(stored(drawn), "tree", stored(drawn)), Tree):
            assert len(tree.leaves) <= 10
        elif game := first_game(drawn):
            assert max(len(game.rows), len(game.cols)) <= 5


def test_the_levels_ask_every_part_of_the_familys_own_between_them(family):
    assert tuple(family.levels) == LEVELS
    # A level of tree-matrix fixes the number of information sets, so that answer could not vary.
    wanted = family.parts.keys() - {"information_sets"}
    assert {part for level in LEVELS for part in problem_at(family.name, level).points} >= wanted


def test_each_level_is_more_work_than_the_last(family):
    easy, medium, hard = (
        sum(sum(drawn.difficulty().values()) for drawn in sample(family.name, level)[1]) for level in LEVELS
    )
    assert easy < medium < hard
