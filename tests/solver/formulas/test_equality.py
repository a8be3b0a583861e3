"""Equality as functions, by example and against sympy."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest
import sympy

from solver.formulas.cells import cell_points
from solver.formulas.equality import counterexample
from solver.formulas.grammar import parse
from solver.formulas.limits import TooHardError
from solver.formulas.polynomials import Polynomial
from solver.formulas.ranges import box_of
from solver.formulas.tree import call
from tests.solver.formulas.support import ARITHMETIC, PIECES, random_formula, to_sympy


def outcome(answer, key, *variables):
    answer, key = (parse(each) if isinstance(each, str) else each for each in (answer, key))
    try:
        point = counterexample(answer, key, box_of(variables))
    except TooHardError:
        return "undecided", None
    return "equal" if point is None else "different", point


@pytest.mark.parametrize(
    ("answer", "key", "variables", "expected"),
    [
        ("75 - 0.5y", "(150 - y)/2", "y", "equal"),
        ("(1 - d^2)/(1 - d)", "1 + d", "d", "equal"),
        ("x + y", "(x^2 - y^2)/(x - y)", "x, y", "equal"),
        ("y/sqrt(2)", "sqrt(2)y/2", "y", "equal"),
        ("sqrt(4y^3)", "2y*y^0.5", "y", "equal"),
        ("sqrt(y^2)", "abs(y)", "y", "equal"),
        ("sqrt(x)sqrt(y)", "sqrt(x*y)", "x >= 0, y >= 0", "equal"),
        ("max(x, y, z)", "max(z, max(y, x))", "x, y, z", "equal"),
        ("(x + y + abs(x - y))/2", "max(x, y)", "x, y", "equal"),
        ("if(y < 3, y, 3)", "min(y, 3)", "y", "equal"),
        ("(d^n - 1)/(d - 1)", "(1 - d^n)/(1 - d)", "0 < d < 1, n >= 1", "equal"),
        ("y", "abs(y)", "y >= 0", "equal"),
        ("y", "abs(y)", "y", "different"),
        ("y", "sqrt(y^2)", "y > -1/1000", "different"),
        ("75 - y/2", "max(0, 75 - y/2)", "0 <= y <= 150", "equal"),
        ("75 - y/2", "max(0, 75 - y/2)", "0 <= y <= 150.001", "different"),
        ("y + (y-1)(y-2)(y-3)(y-4)(y-5)(y-7)(y-10)(y-20)", "y", "y", "different"),
        ("y + 10^-100", "y", "y", "different"),
        ("1.4142135623730950488016887242y", "sqrt(2)y", "y", "different"),
        ("y + min(0, (y^2 - 2)^2 - 10^-12)", "y", "y", "different"),
        ("x + min(0, (x - 91)^2 + (y - 17)^2 - 10^-6)", "x", "x, y", "different"),
        ("if(y = 1000, 0, y)", "y", "y", "different"),
        ("if(y > 0, y, 5)", "y", "y >= 0", "different"),
        ("d^(n - 1)", "d^n", "0 < d < 1, n >= 1", "different"),
        ("y/(y - y)", "y", "y", "different"),
        ("sqrt(y)^2", "y", "y", "undecided"),
        ("if(y^2 = 2, 0, y)", "y", "y", "undecided"),
        ("if(x = 9y, 0, y)", "y", "x, y", "undecided"),
        ("if(whole(y), y, 0)", "y", "y", "undecided"),
        ("(1 + x + y)^100", "(x + y + 1)^100", "x, y", "undecided"),
    ],
)
def test_examples(answer, key, variables, expected):
    assert outcome(answer, key, *variables.split(", "))[0] == expected


def test_rational_functions_are_equal_just_where_sympy_says():
    source, seen = Random(3), Counter()
    for _ in range(120):
        first, other = (random_formula(source, depth, ARITHMETIC) for depth in (3, 2))
        try:
            theirs = to_sympy(first)
            second = parse(str(source.choice((sympy.expand, sympy.factor, sympy.cancel))(theirs)))
            second = source.choice((second, second, second + other, second * other))
            is_equal = sympy.cancel(theirs - to_sympy(second)) == 0
        except ArithmeticError:
            continue
        found = outcome(first, second, "x", "y")[0]
        assert found == ("equal" if is_equal else "different")
        seen[found] += first != second
    assert min(seen["equal"], seen["different"]) > 25


@pytest.mark.parametrize("names", ["x", "xy"])
def test_formulas_with_cases_are_equal_only_if_sympy_finds_no_difference_on_a_fine_grid(names):
    source, seen = Random(4), Counter()
    line = [Fraction(n, 7 if len(names) > 1 else 37) for n in range(-14, 22)] + [Fraction(n, 3) for n in range(-6, 10)]
    for _ in range(80):
        key, other = (random_formula(source, 2, PIECES, names) for _ in range(2))
        answer = source.choice((call("max", key, other), call("abs", key), key + other - call("abs", other)))
        found, point = outcome(answer, key, *(f"-2 <= {name} <= 3" for name in names))
        if found == "different":
            assert all(-2 <= value <= 3 for value in point.values())
            assert to_sympy(answer, point) != to_sympy(key, point)
        else:
            gap = sympy.lambdify(sympy.symbols(list(names), real=True), to_sympy(answer - key), "math")
            assert max(abs(gap(*each)) for each in product(map(float, line), repeat=len(names))) < 1e-9
        seen[found] += 1
    assert not seen["undecided"]
    assert min(seen["equal"], seen["different"]) > 20


def test_cells_show_every_pattern_of_signs_that_a_grid_does():
    source, box = Random(5), box_of(("x", "y"))
    monomials = [(), ("x",), ("y",), ("x", "y"), ("x", "x"), ("y", "y")]
    grid = [{"x": Fraction(i, 3), "y": Fraction(j, 3)} for i in range(-9, 10) for j in range(-9, 10)]
    for _ in range(6):
        cuts = [Polynomial((m, source.choice((-3, -2, -1, 1, 2))) for m in source.sample(monomials, 3)) for _ in "abc"]
        found, seen = (
            {tuple(cut.sign_at(point) for cut in cuts) for point in points} for points in (cell_points(cuts, box), grid)
        )
        assert all(map(all, found))
        assert set(filter(all, seen)) <= found
