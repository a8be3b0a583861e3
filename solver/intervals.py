"""Sets of real numbers that are unions of intervals with exact ends."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from solver.exact import Exact, simplest


class Interval(NamedTuple):
    """An end of None is infinite."""

    low: Exact | None = None
    high: Exact | None = None
    with_low: bool = False
    with_high: bool = False

    def holds(self, x: Exact) -> bool:
        above = self.low is None or self.low < x or (self.with_low and self.low == x)
        return above and (self.high is None or x < self.high or (self.with_high and x == self.high))


Intervals = tuple[Interval, ...]


def holds(intervals: Iterable[Interval], x: Exact) -> bool:
    return any(interval.holds(x) for interval in intervals)


def samples(intervals: Iterable[Interval]) -> list[Exact]:
    """Each end, in the odd places, and a point in each gap beside them. Nothing changes between samples."""
    ends = sorted({end for interval in intervals for end in interval[:2] if end is not None})
    if not ends:
        return [0]
    middles = [a // 1 + 1 if a // 1 + 1 < b else simplest(Fraction(a + b, 2)) for a, b in pairwise(ends)]
    after: list[Exact] = [*middles, ends[-1] // 1 + 1]
    return [-(-ends[0] // 1) - 1, *(x for pair in zip(ends, after, strict=True) for x in pair)]


def combined(alternatives: Iterable[Iterable[Interval]]) -> Intervals:
    """The numbers that lie in all intervals of some alternative, in the one form that each set has."""
    groups = [list(group) for group in alternatives]
    points = samples(interval for group in groups for interval in group)
    result: list[Interval] = []
    was_inside = False
    for index, x in enumerate(points):
        is_inside, is_end = any(all(interval.holds(x) for interval in group) for group in groups), index % 2 == 1
        if is_inside and not was_inside:
            result.append(Interval(x if is_end else points[index - 1] if index else None, None, is_end))
        elif was_inside and not is_inside:
            result[-1] = result[-1]._replace(high=x if is_end else points[index - 1], with_high=not is_end)
        was_inside = is_inside
    return tuple(result)
