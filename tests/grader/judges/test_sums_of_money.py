"""Sums of money with a comma between the thousands, or with a currency of several words."""

import pytest

from grader.judges.general import Value
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from grader.reading.units import Units


def score(text, key=21609):
    question = Value(key=key, units=Units(("euros", "yen", "swiss", "francs")))
    return mark_parts([Part("p.a", "1a", question, 1, Rules())], {"p.a": text})["p.a"].score


@pytest.mark.parametrize("text", ["€21,609", "21,609 euros", "¥21,609", "21,609 yen", "21609 Swiss francs"])
def test_the_right_sum_earns_the_marks_and_no_other_does(text):
    assert score(text) == 1
    assert not score(text, key=21608)


@pytest.mark.parametrize("text", ["€1,500", "1,500 euros"])
def test_a_comma_in_euros_may_mark_decimals_so_it_never_costs_marks(text):
    assert score(text, key=7) is None


def test_a_word_that_is_no_unit_is_not_left_out_after_one():
    assert score("21609 Swiss cents") is None
