"""The points that the banks print on a sheet."""

from fractions import Fraction
from pathlib import Path

import pytest

from gamedrill.commands.banks import bank_names
from generator.assignment.reading import parse_assignment
from tests.built_in import bank_named
from tests.support import HEAD


@pytest.mark.parametrize("bank", bank_names())
def test_every_part_is_worth_a_whole_number_of_points(bank):
    problems = bank_named(bank).problems
    assert [(each.id, part) for each in problems for part, points in each.points.items() if points % 1] == []


def test_a_problem_is_still_worth_10_points_unless_it_says_otherwise():
    text = HEAD + '[[problem]]\nid = "s"\nfamily = "saddle"\nparts = ["maximin", "minimax", "saddles"]\n'
    (problem,) = parse_assignment(text, Path()).problems
    assert list(problem.points.values()) == [Fraction(10, 3)] * 3
