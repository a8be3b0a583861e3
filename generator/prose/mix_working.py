"""The algebra behind a mix, step by step: solving for indifference, and finding a simple mix that dominates."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, count, islice, product
from math import floor
from typing import NamedTuple

from generator.prose.equations import Equation
from solver.exact import Exact
from solver.strategic.mixes import Mix, as_mix, dot

_MOST_MIXES_TRIED = 2000

# One player's payoffs against one strategy of the other player.
Line = Sequence[Exact]


def indifference_equations(lines: Sequence[Line]) -> list[Equation]:
    """Set the first line's expected payoff equal to each other's. The last probability is 1 minus the rest."""
    gaps = ([a - b for a, b in zip(lines[0], line, strict=True)] for line in lines[1:])
    equations = (Equation(tuple(x - gap[-1] for x in gap[:-1]), -gap[-1]) for gap in gaps)
    return [each for each in equations if any(each.factors) or each.total]


class Bound(NamedTuple):
    """A probability has to be above `value` if `is_lower`, and otherwise below it."""

    value: Fraction
    is_lower: bool


def bound_on(first: Exact, second: Exact, target: Exact) -> Bound | None:
    """Solve `first * p + second * (1 - p) > target`. There is no bound if every probability solves it."""
    return None if min(first, second) > target else Bound(Fraction(target - second) / (first - second), first > second)


def range_of(bounds: Sequence[Bound | None]) -> tuple[Fraction, Fraction]:
    """Give the ends of the open range of probabilities that meet all the bounds."""
    return (
        max((each.value for each in bounds if each and each.is_lower), default=Fraction(0)),
        min((each.value for each in bounds if each and not each.is_lower), default=Fraction(1)),
    )


class Limit(NamedTuple):
    """A second probability has to be above `constant + slope * first` if `is_lower`, and otherwise below it."""

    constant: Exact
    slope: Exact
    is_lower: bool


class Region(NamedTuple):
    """The mixes of three strategies that beat a target, in the probabilities of the first two.

    Each line demands a limit on the second, or a bound on the first, or nothing.
    """

    demands: list[Limit | Bound | None]

    @classmethod
    def beating(cls, lines: Sequence[Line], targets: Sequence[Exact]) -> "Region":
        def demand(a: Exact, b: Exact, c: Exact, target: Exact) -> Limit | Bound | None:
            if min(a, b, c) > target:
                return None
            if b == c:
                return bound_on(a, c, target)
            return Limit(Fraction(target - c, b - c), Fraction(c - a, b - c), b > c)

        return cls([demand(a, b, c, target) for (a, b, c), target in zip(lines, targets, strict=True)])

    def _limits(self, *, is_lower: bool) -> list[Limit]:
        always = Limit(0, 0, True), Limit(1, -1, False)
        return [each for each in (*self.demands, *always) if isinstance(each, Limit) and each.is_lower == is_lower]

    @property
    def _comparisons(self) -> dict[Bound, tuple[Limit, Limit]]:
        """What it demands of the first probability that each lower limit is below each upper one."""
        pairs = product(self._limits(is_lower=True), self._limits(is_lower=False))
        return {
            Bound(Fraction(low.constant - high.constant, high.slope - low.slope), high.slope > low.slope): (low, high)
            for low, high in pairs
            if low.slope != high.slope
        }

    @property
    def first_ends(self) -> tuple[Fraction, Fraction]:
        return range_of([*self._comparisons, *(each for each in self.demands if isinstance(each, Bound))])

    @property
    def tightest(self) -> list[tuple[Limit, Limit, Bound]]:
        """The comparisons of two limits that give an end of the first probability's range."""
        low, high = self.first_ends
        ends = (end for end in (Bound(low, True), Bound(high, False)) if 0 < end.value < 1)
        return [(*self._comparisons[end], end) for end in ends if end in self._comparisons]

    def second_ends(self, first: Exact) -> tuple[Exact, Exact]:
        lows, highs = ([x.constant + x.slope * first for x in self._limits(is_lower=side)] for side in (True, False))
        return max(lows), min(highs)


def obstacle(lines: Sequence[Line], target: int, pair: tuple[int, int]) -> dict[int, Bound | None]:
    """Say why no mix of a pair beats `target`: by a line in which neither does, or by two whose bounds conflict."""
    a, b = pair
    for number, line in enumerate(lines):
        if max(line[a], line[b]) <= line[target]:
            return {number: None}
    bounds = [bound_on(line[a], line[b], line[target]) for line in lines]
    low, high = range_of(bounds)
    return {bounds.index(end): end for end in (Bound(low, True), Bound(high, False))}


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """Give the fraction with the smallest denominator in an open range, by its continued fraction."""
    whole = floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    if low == whole:
        return whole + Fraction(1, floor(1 / (high - whole)) + 1)
    return whole + 1 / _simplest_between(1 / (high - whole), 1 / (low - whole))


def _mixes_of_two(lines: Sequence[Line], target: int, others: Sequence[int]) -> Iterator[Mix]:
    """Give the simplest dominating mix of each pair that has one."""
    for a, b in combinations(others, 2):
        if all(max(line[a], line[b]) > line[target] for line in lines):
            low, high = range_of([bound_on(line[a], line[b], line[target]) for line in lines])
            if low < high:
                share = _simplest_between(low, high)
                yield tuple({a: share, b: 1 - share}.get(i, 0) for i in range(len(lines[0])))


def simplest_dominator(lines: Sequence[Line], target: int, known: Mix) -> Mix:
    """Give a mix that beats `target` in every line: of one or two strategies if possible, with a small denominator.

    `known` is such a mix, and is kept if the search finds none.
    """
    places = range(len(known))
    others = [i for i in places if i != target]

    def dominators(choices: Iterator[tuple[int, ...]]) -> Iterator[Mix]:
        for chosen in choices:
            weights = [chosen.count(i) for i in places]
            if all(dot(weights, line) > len(chosen) * line[target] for line in lines):
                yield as_mix(weights)

    if pure := next(dominators(combinations(others, 1)), None):
        return pure
    if pairs := list(_mixes_of_two(lines, target, others)):
        return min(pairs, key=lambda mix: max(share.denominator for share in mix))
    larger = (chosen for size in count(3) for chosen in combinations_with_replacement(others, size))
    return next(dominators(islice(larger, _MOST_MIXES_TRIED)), known)
