"""Sets of real numbers that are unions of intervals with exact ends."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from solver.exact import Exact, simplest
from solver.surds import Real, Surd


class Interval(NamedTuple):
    """An end of None is infinite."""

    low: Real | None = None
    high: Real | None = None
    with_low: bool = False
    with_high: bool = False

    def holds(self, x: Real) -> bool:
        above = self.low is None or self.low < x or (self.with_low and self.low == x)
        return above and (self.high is None or x < self.high or (self.with_high and x == self.high))


Intervals = tuple[Interval, ...]


def holds(intervals: Iterable[Interval], x: Real) -> bool:
    return any(interval.holds(x) for interval in intervals)


def ends_of(intervals: Iterable[Interval]) -> list[Real]:
    return [end for interval in intervals for end in interval[:2] if end is not None]


def samples(ends: Iterable[Real]) -> list[Real]:
    """Give each end, in the odd places, and a rational point in each gap beside them."""
    cuts = sorted(set(ends))
    if not cuts:
        return [0]
    after = [*(_between(*pair) for pair in pairwise(cuts)), cuts[-1] // 1 + 1]
    return [-(-cuts[0] // 1) - 1, *(x for pair in zip(cuts, after, strict=True) for x in pair)]


def _between(low: Real, high: Real) -> Exact:
    if low // 1 + 1 < high:
        return low // 1 + 1
    middle, scale = (low + high) * Fraction(1, 2), 10
    if not isinstance(middle, Surd):
        return simplest(middle)
    while (decimal := Fraction(middle * scale // 1, scale)) <= low:
        scale *= scale
    return decimal


def where(is_inside: Callable[[Real], bool], ends: Iterable[Real]) -> Intervals:
    """Give the numbers that pass a test whose outcome changes only at `ends`, in the one form that each set has."""
    points = samples(ends)
    result: list[Interval] = []
    was_inside = False
    for index, x in enumerate(points):
        inside, is_end = is_inside(x), index % 2 == 1
        if inside and not was_inside:
            result.append(Interval(x if is_end else points[index - 1] if index else None, None, is_end))
        elif was_inside and not inside:
            result[-1] = result[-1]._replace(high=x if is_end else points[index - 1], with_high=not is_end)
        was_inside = inside
    return tuple(result)


def combined(alternatives: Iterable[Iterable[Interval]]) -> Intervals:
    """Give the numbers that lie in all intervals of some alternative."""
    groups = [list(group) for group in alternatives]
    ends = ends_of(interval for group in groups for interval in group)
    return where(lambda x: any(all(interval.holds(x) for interval in group) for group in groups), ends)
