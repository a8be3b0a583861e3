"""Linear equations, solved by elimination as a worked solution prints it. All the working is in whole numbers."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import NamedTuple

from generator.prose.formulas import linear_tex, number_tex
from grader.issued.prose import Span
from solver.exact import Exact, simplest
from solver.strategic.mixes import dot


class Equation(NamedTuple):
    """The unknowns, multiplied by `factors`, add up to `total`."""

    factors: tuple[Exact, ...]
    total: Exact

    def times(self, number: Exact) -> "Equation":
        if number == 1:
            return self
        return Equation(tuple(simplest(number * x) for x in self.factors), simplest(number * self.total))

    @property
    def sign(self) -> int:
        """The sign of its first term."""
        return -1 if next(filter(None, self.factors), self.total) < 0 else 1


class Removal(NamedTuple):
    """Two equations, each with its multiplier and its number, add up to `divisor` times the new equation `number`."""

    unknown: int
    added: tuple[tuple[int, int], tuple[int, int]]
    divisor: int
    number: int


class Elimination:
    """Solves equations for the `symbols`. The equations are numbered from 1, and each removal adds one more.

    `pivots` says which equation gives each unknown, in the order in which they are found.
    """

    def __init__(self, equations: Sequence[Equation], symbols: Sequence[str]) -> None:
        scales = [lcm(*(x.denominator for x in (*each.factors, each.total))) for each in equations]
        self.symbols, self.had_fractions = symbols, any(scale > 1 for scale in scales)
        self.equations = {n + 1: each.times(scales[n] * each.sign) for n, each in enumerate(equations)}
        self.given, left = list(self.equations), list(self.equations)
        self.removals: list[Removal] = []
        self.pivots: list[tuple[int, int]] = []
        while left and (holders := self._holders(left)):
            unknown = min(holders, key=lambda i: len(holders[i]))
            pivot, *others = sorted(holders[unknown], key=lambda n: self._size(n, unknown))
            self.pivots.insert(0, (unknown, pivot))
            left = [n for n in left if n not in holders[unknown]] + [self._remove(unknown, n, pivot) for n in others]
        self.is_impossible = any(self.equations[n].total for n in left)

    def _holders(self, numbers: Sequence[int]) -> dict[int, list[int]]:
        """Give each unknown that is in some of these equations, with the equations that hold it."""
        found = {i: [n for n in numbers if self.equations[n].factors[i]] for i in range(len(self.symbols))}
        return {i: holders for i, holders in found.items() if holders}

    def _size(self, number: int, unknown: int) -> int:
        return abs(int(self.equations[number].factors[unknown]))

    def _remove(self, unknown: int, number: int, pivot: int) -> int:
        one, other = self.equations[number], self.equations[pivot]
        a, b = int(other.factors[unknown]), -int(one.factors[unknown])
        factors = tuple(a * x + b * y for x, y in zip(one.factors, other.factors, strict=True))
        added = Equation(factors, a * one.total + b * other.total)
        common = gcd(a, b) * added.sign
        divisor = gcd(*map(int, (*factors, added.total))) // abs(common) or 1
        new = len(self.equations) + 1
        self.equations[new] = added.times(Fraction(1, common * divisor))
        first, second = sorted([(a // common, number), (b // common, pivot)], key=lambda term: (term[0] < 0, term[1]))
        self.removals.append(Removal(unknown, (first, second), divisor, new))
        return new

    @cached_property
    def values(self) -> list[Exact]:
        """The value of each unknown, or nothing unless there is exactly one solution."""
        if self.is_impossible or len(self.pivots) < len(self.symbols):
            return []
        values: list[Exact] = [0] * len(self.symbols)
        for unknown, number in self.pivots:
            factors, total = self.equations[number]
            values[unknown] = simplest(Fraction(total - dot(factors, values), factors[unknown]))
        return values

    @property
    def is_solved(self) -> bool:
        """Whether each given equation already states the value of one unknown."""
        return not self.removals and all([*filter(None, self.equations[n].factors)] == [1] for n in self.given)

    def shown(self, number: int) -> Span:
        factors, total = self.equations[number]
        return Span(f"{linear_tex(zip(factors, self.symbols, strict=True))} = {total}", "maths")

    def put_back(self, unknown: int, number: int) -> Span | None:
        """Show an equation with the values of its other unknowns put in, if it has any."""
        factors, total = self.equations[number]
        if sum(map(bool, factors)) == 1:
            return None
        known = (self.symbols[i] if i == unknown else x for i, x in enumerate(self.values))
        return Span(f"{sum_tex(factors, list(known))} = {total}", "maths")


def sum_tex(factors: Sequence[Exact], values: Sequence[Exact | str]) -> str:
    """Write a linear sum with numbers in place of some letters, and with none of its arithmetic done."""

    def multiplied(factor: Exact, value: Exact | str) -> str:
        if isinstance(value, str):
            return value
        tex = number_tex(str(value))
        if value < 0:
            tex = f"({tex})" if value.denominator == 1 else rf"\left({tex}\right)"
        return tex if factor in (1, -1) else rf" \cdot {tex}"

    return linear_tex((x, multiplied(x, value)) for x, value in zip(factors, values, strict=True))


def summed(factors: Sequence[Exact], values: Sequence[Exact | str]) -> Span:
    return Span(sum_tex(factors, values), "maths")
