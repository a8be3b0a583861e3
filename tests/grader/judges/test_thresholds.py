"""A threshold, or the end of a range, may be rounded to its safe side."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from gamedrill.render.rules import marking_line
from grader.judges.general import Value
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from tests.generator.families.support import drawn, questions
from tests.support import questions_on


def mark(question, text, places=2):
    return mark_parts([Part("p.q", "1a", question, 1, Rules(decimal_places=places))], {"p.q": text})["p.q"]


def discount(payoffs):
    return questions("repeated", drawn("repeated", {"dilemma": payoffs}))["discount"]


@pytest.mark.parametrize(
    ("text", "places", "score"),
    [
        *((text, 2, 1) for text in ("δ ≥ 0.34", "0.34", "34%", "0.334", "0.33", "1/3", "0.34 <= δ < 1")),
        *((text, 2, 0) for text in ("0.35", "0.32", "0.340", "0.4", "17/50")),
        ("0.34", 3, 0),
        ("0.334", 3, 1),
        ("0.34", None, 0),
    ],
)
def test_a_least_discount_factor_of_a_third(text, places, score):
    assert mark(discount("7 5 1 0"), text, places).score == score


def test_only_a_threshold_that_needs_rounding_is_rounded_up():
    assert [mark(discount("5 3 1 0"), text).score for text in ("0.50", "0.51")] == [1, 0]
    assert mark(Value(key=Fraction(1, 3), hint="Try again."), "0.34").score == 0
    assert "rounded too much" in mark(discount("7 5 1 0"), "0.4").feedback


@pytest.mark.parametrize(
    ("key", "text", "score"),
    [
        ("x >= 1/3", "x >= 0.34", 1),
        ("x >= 1/3", "x >= 0.35", 0),
        ("x >= 1/3", "x > 0.34", Fraction(1, 2)),
        ("x <= 1/3", "x <= 0.34", 0),
        ("x <= -1/3", "x <= -0.34", 1),
        ("x >= -1/3", "x >= -0.34", 0),
        ("1/3 < x < 2/3", "(0.34, 0.66)", 1),
        ("1/3 < x < 2/3", "(0.33, 0.67)", 1),
        ("x < -1/3 or x > 4/3", "x < -0.34 or x > 1.34", 1),
        ("x = 1/3", "x = 0.34", 0),
        ("x = 1/3", "0.34 <= x <= 0.35", 0),
        ("x >= 1/2", "x >= 0.51", 0),
    ],
)
def test_the_end_of_a_range_may_be_rounded_inwards(key, text, score):
    game = {"row_payoffs": [["x", 0], [1, 1]], "col_payoffs": [[1, 0], [0, 1]]}
    asked = questions_on(game, "parameter")["equilibrium"]
    asked = replace(asked, key=asked.read(key).intervals)
    assert mark(asked, text).score == score


@pytest.mark.parametrize(
    ("family", "rule"), [("repeated", "you may round it up"), ("parameter", "round the end of a range inwards")]
)
def test_the_sheet_states_the_rule_only_where_it_holds(family, rule):
    asked = list(questions(family, drawn(family)).values())
    assert rule in marking_line(Rules(), asked)
    assert rule not in marking_line(Rules(decimal_places=None), asked)
    assert rule not in marking_line(Rules(), [Value(key=1, hint="Try again.")])
