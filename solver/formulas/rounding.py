"""Whether a formula is another with some numbers rounded, as `50 - 0.33y` is for `(150 - y)/3`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from solver.formulas.cells import Box, rational_ends
from solver.formulas.equality import counterexample, round_points, value_at
from solver.formulas.evaluation import value_of
from solver.formulas.limits import NoValueError, TooHardError, limited, spend
from solver.formulas.polynomials import Point
from solver.formulas.regions import Ratio, Region, in_each_region
from solver.formulas.tree import Formula, Number, as_formula, names_in, nodes, rewritten
from solver.surds import Real, inverse, sign

_MOST_DECIMALS = 6
# A computer's own decimals are wrong in their last places.
_MOST_PLACES = 9


def counterexample_to_rounded(
    answer: Formula, key: Formula, box: Box, least_places: int | None, stands_for: Callable[[Number, Real], bool]
) -> Point | None:
    """Do what `counterexample` does, where a decimal of `least_places` may be any number that it stands for.

    The answer is equal only if such numbers are found that make it so exactly. It is different only at a point where
    no rounding closes the gap. Otherwise this raises TooHardError.
    """
    point = counterexample(answer, key, box)
    least = max(least_places or 0, 1)
    decimals = [node for node in nodes(answer) if isinstance(node, Number) and node.places >= least]
    if point is None or least_places is None or not decimals:
        return point
    if len(decimals) > _MOST_DECIMALS:
        raise TooHardError("it has too many decimals")
    with suppress(TooHardError, OverflowError), limited():
        numbers = list(dict.fromkeys(_numbers_behind(key, box)))
        for meant in product(*(_meanings(decimal, numbers, stands_for) for decimal in decimals)):
            spend(100)
            with suppress(TooHardError):
                if counterexample(_with(answer, least, meant), key, box) is None:
                    return None
    with limited():
        extremes = [answer, *(_with(answer, least, ends) for ends in product(*map(_ends, decimals)))]
        for each in (point, *_far_points(box), *round_points(box)):
            if _lies_outside(value_at(key, each), [value_at(formula, each) for formula in extremes]):
                return each
    raise TooHardError("its decimals could be rounded, or could be wrong")


def _far_points(box: Box) -> list[Point]:
    """Give points at which one term outweighs the others, so that their rounding cannot hide a fault in it."""
    usual = next(round_points(box))
    values = {name: [0, *rational_ends(interval), 1000, -1000] for name, interval in box.items()}
    return [{**usual, name: x} for name in box for x in values[name] if box[name].holds(x)]


def _with(formula: Formula, least_places: int, values: Iterable[Real]) -> Formula:
    """Put `values` in place of the decimals, in order."""
    left = iter(values)
    return rewritten(formula, lambda x: as_formula(next(left)) if getattr(x, "places", 0) >= least_places else x)


def _ends(decimal: Number) -> tuple[Real, Real]:
    """Give the least number that rounds to the decimal, and very nearly the greatest that is cut to it."""
    unit = Fraction(1, 10 ** min(decimal.places, _MOST_PLACES))
    return max(decimal.value - unit / 2, Fraction(0)), decimal.value + unit - unit / 10**9


def _lies_outside(wanted: Real | None, values: Sequence[Real | None]) -> bool:
    known = [value for value in values if value is not None]
    if wanted is None or len(known) < len(values):
        return False
    with suppress(OverflowError):
        return all(value < wanted for value in known) or all(value > wanted for value in known)
    return False


def _meanings(decimal: Number, numbers: Sequence[Real], stands_for: Callable[[Number, Real], bool]) -> list[Real]:
    """List what a decimal may stand for: numbers from the key, simple fractions, and itself."""
    spend(10 * len(numbers))
    simple = (Fraction(decimal.value).limit_denominator(most) for most in (3, 10, 30, 100))
    return [number for number in dict.fromkeys((*numbers, *simple, decimal.value)) if stands_for(decimal, number)]


def _numbers_behind(key: Formula, box: Box) -> Iterator[Real]:
    """Go through the numbers that other forms of the key are likely to show."""

    def coefficients(region: Region) -> list[int]:
        with suppress(NoValueError):
            value = value_of(key, {name: region.letter(name) for name in box})
            if isinstance(value, Ratio):
                return [c for _, c in value.above.terms + value.below.terms]
        return []

    groups: list[Sequence[Real | None]] = [[1, *(value_at(node, {}) for node in nodes(key) if not names_in(node))]]
    with suppress(TooHardError):
        groups += [each for _, each in in_each_region(coefficients, box)]
    for group in groups:
        for a, b in product(dict.fromkeys(number for number in group if number), repeat=2):
            spend(200)
            with suppress(OverflowError):
                yield from (x * sign(x) for x in (a * inverse(b), a * b))
