"""The sums in the solutions of the concept questions are right."""

import re
from fractions import Fraction
from importlib.resources import files


def test_a_feasible_pair_is_the_weighted_average_that_its_solution_gives():
    text = (files("problem_banks") / "concepts" / "concepts-repeated.toml").read_text(encoding="utf-8")
    terms = [list(map(Fraction, term)) for term in re.findall(r"([\d.]+) \\times \((\d), (\d)\)", text)]
    assert sum(weight for weight, _, _ in terms) == 1
    assert sum(weight * row for weight, row, _ in terms) == Fraction("3.5")
    assert sum(weight * column for weight, _, column in terms) == Fraction("1.5")
