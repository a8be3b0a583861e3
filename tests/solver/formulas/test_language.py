"""Reading, working out and printing formulas."""

import subprocess
import sys
from fractions import Fraction
from math import floor
from random import Random

import pytest
import sympy

from generator.prose.maths import is_allowed
from solver.formulas.equality import value_at
from solver.formulas.evaluation import evaluate, is_true
from solver.formulas.grammar import AmbiguousError, parse, parse_condition
from solver.formulas.limits import FormulaError, NoValueError
from solver.formulas.printing import as_tex, as_text
from solver.formulas.ranges import box_of, condition_of, intervals_of
from solver.formulas.tidying import tidied
from solver.formulas.tree import as_formula, substituted
from solver.intervals import Interval
from tests.solver.formulas.support import EVERYTHING, random_formula, to_sympy

VALUES = {"p": 3, "half": Fraction(1, 2), "q_2": -2}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("140 - 96 - 4", 40),
        ("12/2/3 + 1/2*4", 4),
        ("-p^2 + 2^3^2 + 2**-1", Fraction(1007, 2)),
        ("2p(1 - p) - -half", Fraction(-23, 2)),
        ("0.1 + .2", Fraction(3, 10)),
        ("min(p, 2, 5) + max(q_2, half) + abs(q_2)", Fraction(9, 2)),
        ("if(q_2 < half < p, 1, 1/0)", 1),
        ("sqrt(8) - 2sqrt(2) + 9^half", 3),
        ("sqrt(2)sqrt(3)/(7sqrt(6))", Fraction(1, 7)),
        ("sqrt(3 + 2sqrt(2)) - sqrt(2)", 1),
        ("sqrt(6)/(sqrt(6) + sqrt(2)sqrt(3))", Fraction(1, 2)),
    ],
)
def test_values_are_exact_and_rational_where_they_can_be(text, value):
    found = evaluate(parse(text), VALUES)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("q_2 < half <= p == 3", True),
        ("1 < p < 2", False),
        ("whole(2half) and not whole(half)", True),
        ("p > 1 or p > 2 and p > 4", True),
        ("(p > 1 or p > 2) and p > 4", False),
        ("p != 3 and 1/(p - 3) > 0", False),
        ("whole(sqrt(2))", False),
        ("1.4142135623730950488016887242 < sqrt(2) < 1.4142135623730950488016887243", True),
    ],
)
def test_conditions(text, truth):
    assert is_true(parse_condition(text), VALUES) is truth


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(150 - p", "at the end, a bracket is not closed"),
        ("p +", "at the end, something is missing"),
        ("p + $2", r"character 5\), .* has no meaning"),
        ("2 3", r"character 3\), a sign or a bracket is missing"),
        ("p * / 2", r"character 5\), .* is not allowed here"),
        ("1 + log(p)", r'character 5\), "log" is not known. Use only p, half and q_2'),
        ("1 + min(p)", r"character 5\), min takes two or more"),
        ("if(p, 1, 2)", r"character 4\), a condition is needed"),
        ("1 + (p < 2)", "a number is needed"),
        ("__import__('os')", "has no meaning"),
        ("1/2p", "where the denominator of this fraction ends"),
        ("1" * 31, "more than 30 digits"),
        ("1+" * 200 + "1", "400 characters"),
        *((text, "more than 50 levels") for text in ("-" * 399 + "1", "(" * 199 + "1" + ")" * 199, "p " * 199)),
        ("1 + 1/(p - 3)", r'"1/\(p - 3\)" divides by zero'),
        ("1/(sqrt(6) - sqrt(2)sqrt(3))", "divides by zero"),
        ("sqrt(q_2)", "square root of a negative number"),
        ("9^9^9", "between -100 and 100"),
        ("(99^99)^99", "more than 300 digits"),
        ("p^(1/3)", "whole number, or a multiple of 1/2"),
        ("sqrt(2) + sqrt(3) + sqrt(5) + sqrt(7) + sqrt(11)", "more than 4 different square roots"),
    ],
)
def test_errors_name_the_place(text, message):
    with pytest.raises(FormulaError, match=message):
        evaluate(parse(text, VALUES), VALUES)


def test_an_unclear_fraction_gives_all_its_readings():
    with pytest.raises(AmbiguousError) as error:
        parse("75 - 1/2y")
    assert list(map(as_text, error.value.readings)) == ["75 - (1/2)y", "75 - 1/(2y)"]


def test_lark_is_loaded_only_to_read_a_formula():
    code = "import sys, grader.marking, generator.api; sys.exit('lark' in sys.modules or 'sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_numbers_with_roots_agree_with_sympy():
    source, compared = Random(1), 0
    for _ in range(250):
        formula = random_formula(source, 4, ("+", "-", "*", "/", "sqrt", "sqrt", "abs"), names="")
        try:
            ours = evaluate(formula)
        except NoValueError:
            with pytest.raises(ArithmeticError):
                to_sympy(formula)
        except FormulaError:
            continue
        else:
            theirs = sympy.N(to_sympy(formula), 60)
            assert -1e-30 < theirs * 10**20 - floor(ours * 10**20) < 1
            assert evaluate(tidied(as_formula(ours))) == ours
            compared += not isinstance(ours, int | Fraction)
    assert compared > 80


def test_text_reads_back_and_tidying_keeps_the_value():
    source, point = Random(2), {"x": Fraction(7, 3), "y": 5}
    for _ in range(400):
        formula = random_formula(source, 4, EVERYTHING)
        tidy = tidied(formula)
        assert parse(as_text(formula)) == formula
        assert parse(as_text(tidy)) == tidy
        assert is_allowed(as_tex(random_formula(source, 3, EVERYTHING)))
        assert value_at(formula, point) in (None, value_at(tidy, point))


@pytest.mark.parametrize(
    ("text", "values", "standard", "tex"),
    [
        ("(a - c - b*y)/2", {"a": 180, "c": 30, "b": 1}, "(150 - y)/2", r"\frac{150 - y}{2}"),
        ("a + b*y", {"a": 75, "b": Fraction(-1, 2)}, "75 - y/2", r"75 - \frac{y}{2}"),
        ("a*x + b*y - c", {"a": 0, "b": -1, "c": -2}, "2 - y", "2 - y"),
        ("a*p + b*(1 - p)", {"a": 3, "b": -1}, "3p - (1 - p)", "3 p - (1 - p)"),
        ("a^2/q_2", {"a": -3}, "9/q_2", r"\frac{9}{q_{2}}"),
        ("b*delta/(1 - delta)", {"b": -2}, "-2delta/(1 - delta)", r"-\frac{2 \delta}{1 - \delta}"),
        ("0.45a*δ^2", {"a": 2}, "0.9δ^2", r"0.9 \delta^{2}"),
        ("max(0, sqrt(a)*cost)", {"a": 8}, "max(0, 2sqrt(2)cost)", r"\max(0, 2 \sqrt{2} \text{cost})"),
        ("(x/a)^2", {"a": 2}, "(x/2)^2", r"\left(\frac{x}{2}\right)^{2}"),
    ],
)
def test_formulas_are_printed_as_a_person_would(text, values, standard, tex):
    formula = tidied(substituted(parse(text), values))
    assert (as_text(formula), as_tex(formula)) == (standard, tex)


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("5 >= t > 2 or t = 7 or 3 < t < 4", "2 < t ≤ 5 or t = 7"),
        ("not t <= 2/(1 + sqrt(5))", "t > (sqrt(5) - 1)/2"),
        ("t != sqrt(8) and t < 2.83", "t < 2sqrt(2) or 2sqrt(2) < t < 283/100"),
        ("t <= sqrt(2)sqrt(3) and t >= sqrt(6)", "t = sqrt(2)sqrt(3)"),
    ],
)
def test_a_condition_on_one_variable_has_one_form(text, standard):
    assert as_text(condition_of(intervals_of(parse_condition(text), "t"), "t")) == standard


def test_variables_may_have_ranges():
    assert box_of(("x", "0 <= y < 1/2")) == {"x": Interval(), "y": Interval(0, Fraction(1, 2), True)}
    for variables in ((), ("x", "x"), ("x = 1",), ("x < y",), ("x > sqrt(2)",), ("x != 0",), ("2x > 1",), ("min",)):
        with pytest.raises(FormulaError):
            box_of(variables)
