"""Solving a condition for its one variable, exactly."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, pairwise

from inputs.phrasing import listed, quoted
from solver.exact import Exact
from solver.formulas.cells import cell_points, linear_roots
from solver.formulas.evaluation import is_true, value_of
from solver.formulas.limits import FormulaError, NoValueError, TooHardError, limited, spend
from solver.formulas.polynomials import Polynomial, remainders
from solver.formulas.printing import as_text
from solver.formulas.ranges import condition_of, intervals_of
from solver.formulas.regions import Region, in_each_region
from solver.formulas.tree import Call, Comparison, Formula, Number, names_in, nodes, uses
from solver.intervals import Interval, Intervals, ends_of, where
from solver.surds import Real, settled, sign, square_root

ALWAYS = Comparison(("=",), (Number(0), Number(0)))
NEVER = Comparison(("≠",), (Number(0), Number(0)))
# A condition may hold all the comparisons of a game, so it gets more steps than one formula does.
MAX_STEPS = 1_000_000


def solved(condition: Formula, variable: str, within: Interval) -> Formula:
    """Give a condition that says the same inside `within`, with the variable alone on one side of each sign.

    One that is already so stays as it is.
    """
    with suppress(FormulaError):
        intervals_of(condition, variable)
        return condition
    return spelt_within(solutions(condition, variable, within), variable, within)


def spelt_within(intervals: Intervals, variable: str, within: Interval) -> Formula:
    """Give the condition for some intervals inside `within`, whose own ends go without saying."""
    intervals = tuple(_unbounded(each, within) for each in intervals)
    if intervals in ((), (Interval(),)):
        return ALWAYS if intervals else NEVER
    return condition_of(intervals, variable)


@lru_cache(maxsize=1024)
def solutions(condition: Formula, variable: str, within: Interval) -> Intervals:
    """Give the values in `within` at which a condition is true.

    It is false where a formula in it has no value. If that is so everywhere, NoValueError is raised.
    """
    if others := [name for name in names_in(condition) if name != variable]:
        raise FormulaError(f"the condition is to be solved for {variable}, but it also depends on {listed(others)}.")
    if uses(condition, "whole"):
        raise FormulaError("a range is made of intervals, so it cannot use whole(...). Leave that condition out.")
    try:
        with limited(MAX_STEPS):
            regions = list(in_each_region(partial(_explore, condition, variable), {variable: within}))
            if all(faults := [fault for _, fault in regions]):
                raise NoValueError(faults[0])
            cuts = dict.fromkeys(cut for region, _ in regions for cut in region.signs)
            ends = [*ends_of([within]), *(root for cut in cuts for root in _real_roots(cut, variable, within))]
            return where(lambda x: within.holds(x) and _is_true_at(condition, variable, x), ends)
    except (TooHardError, OverflowError) as error:
        raise TooHardError(
            f"{quoted(as_text(condition))} cannot be solved exactly for {variable}: {str(error).rstrip('.')}. "
            "Make it simpler, or solve it yourself."
        ) from None


def _explore(condition: Formula, variable: str, region: Region) -> str:
    """Have a region note each polynomial at whose roots the condition may change. If it has no value, say why."""
    letters = {variable: region.letter(variable)}
    # A divisor may cancel, as in 1/(1/x), and the formula still has no value where it is zero.
    for divisor in _divisors(condition):
        with suppress(NoValueError):
            sign(value_of(divisor, letters))
    try:
        value_of(condition, letters)
    except NoValueError as error:
        return str(error)
    return ""


def _divisors(formula: Formula) -> list[Formula]:
    found = []
    for node in nodes(formula):
        match node:
            case Call("/", (_, below)):
                found.append(below)
            case Call("^", (base, exponent)) if not isinstance(exponent, Number):
                found.append(base)
    return list(filter(names_in, dict.fromkeys(found)))


def _is_true_at(condition: Formula, variable: str, x: Real) -> bool:
    try:
        return is_true(condition, {variable: x})
    except NoValueError:
        return False


def _unbounded(interval: Interval, within: Interval) -> Interval:
    """Let an interval run on past those of its ends that are merely the ends of `within`."""
    if interval.low is not None and interval.low == interval.high:
        return interval
    if (interval.low, interval.with_low) == (within.low, within.with_low):
        interval = interval._replace(low=None, with_low=False)
    if (interval.high, interval.with_high) == (within.high, within.with_high):
        interval = interval._replace(high=None, with_high=False)
    return interval


def _real_roots(polynomial: Polynomial, variable: str, within: Interval) -> list[Real]:
    """Give the roots strictly inside an interval with rational ends, or raise TooHardError if one is not found.

    Those of linear and quadratic factors are found, also where these are factors in the square of the variable.
    """
    inside = Interval(within.low, within.high)
    if polynomial.degree(variable) == 1:
        return list(filter(inside.holds, linear_roots([polynomial], variable)))
    count = len(list(cell_points([polynomial], {variable: inside}))) - 1
    if not count:
        return []
    found = {x for x in _candidates(polynomial, variable) if inside.holds(x) and _is_root(polynomial, x)}
    if len(found) < count:
        raise TooHardError(
            f"it leads to an equation of degree {polynomial.degree(variable)}, with a solution that could not be "
            "written as a fraction or with square roots"
        )
    return sorted(found)


def _is_root(polynomial: Polynomial, x: Real) -> bool:
    powers: list[Real] = [1]
    for _ in range(max(len(monomial) for monomial, _ in polynomial.terms)):
        spend(25)
        powers.append(powers[-1] * x)
    return not sign(sum(c * powers[len(monomial)] for monomial, c in polynomial.terms))


def _candidates(polynomial: Polynomial, variable: str) -> Iterator[Real]:
    """Give numbers among which are the real roots of all linear and quadratic factors.

    The first coefficient of a factor divides that of the polynomial. Times that, a rational root is a whole number, and
    so are the sum and the product of a quadratic's roots. Close approximations therefore give them away.
    """
    first = abs(polynomial.terms[-1][1])
    near = _approximations(polynomial, variable)
    yield from (x for each in near if _is_root(polynomial, x := settled(Fraction(round(each * first), first))))
    for a, b in combinations(near, 2):
        middle, product = Fraction(round((a + b) * first), 2 * first), Fraction(round(a * b * first), first)
        if middle**2 > product and _is_root(polynomial, middle + (half := square_root(middle**2 - product))):
            yield from (settled(middle - half), settled(middle + half))
    lowest = len(polynomial.terms[0][0])
    if len(polynomial.terms) > 1 and all((len(monomial) - lowest) % 2 == 0 for monomial, _ in polynomial.terms):
        halved = Polynomial(((variable,) * ((len(monomial) - lowest) // 2), c) for monomial, c in polynomial.terms)
        roots = [settled(square_root(square)) for square in _candidates(halved, variable) if square > 0]
        yield from (*roots, *(-root for root in roots))


def _approximations(polynomial: Polynomial, variable: str) -> list[Exact]:
    """Give each real root closely enough for `_candidates`, by halving the gaps round them."""
    points = sorted(point[variable] for point in cell_points([polynomial], {variable: Interval()}))
    error = Fraction(1, 8 * abs(polynomial.terms[-1][1])) / max(1, -points[0], points[-1])
    # Over its common factor with its derivative, the polynomial changes sign at every root.
    common = remainders(polynomial, polynomial.derivative(variable), variable)[-1]

    def side(x: Exact) -> int:
        return polynomial.sign_at({variable: x}) * common.sign_at({variable: x})

    near = []
    for low, high in pairwise(points):
        at_low = side(low)
        while high - low > error:
            middle = Fraction(low + high, 2)
            low, high = (middle, high) if side(middle) == at_low else (low, middle)
        near.append(high)
    return near
