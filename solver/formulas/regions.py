"""Working out a formula with its variables left as letters.

Between the places where a `max`, an `abs`, an `if` or a root changes its mind, a formula is a ratio of polynomials,
perhaps with square roots. Which one is decided by a sample point, and holds wherever the same choices are made.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import gcd
from typing import Any, TypeVar

from solver.formulas.cells import Box, cell_points
from solver.formulas.limits import TooHardError, spend
from solver.formulas.polynomials import Point, Polynomial, constant
from solver.surds import Ordered

Result = TypeVar("Result")


class _OnBoundaryError(Exception):
    pass


class Region:
    """All points at which the polynomials that were asked about have the signs that they have at `point`."""

    def __init__(self, point: Point) -> None:
        self.point = point
        self.signs: dict[Polynomial, int] = {}

    def letter(self, name: str) -> "Ratio":
        return Ratio(Polynomial([((name,), 1)]), constant(1), self)

    def sign_of(self, polynomial: Polynomial) -> int:
        if not polynomial.variables <= self.point.keys():
            raise TooHardError("a variable appears in an exponent")
        cut = polynomial.standard()
        if cut.variables:
            self.signs[cut] = cut.sign_at(self.point)
            if not self.signs[cut]:
                raise _OnBoundaryError
        return polynomial.sign_at(self.point)

    def holds(self, point: Point) -> bool:
        spend(1)
        return all(cut.sign_at(point) == sign for cut, sign in self.signs.items())


class Ratio(Ordered):
    """One polynomial over another. It is false only if it is zero everywhere, and has its sign from its region."""

    def __init__(self, above: Polynomial, below: Polynomial, region: Region) -> None:
        common = gcd(above.content, below.content)
        self.above, self.below, self.region = above.divided(common), below.divided(common), region

    def __repr__(self) -> str:
        return f"({self.above!r})/({self.below!r})"

    def __bool__(self) -> bool:
        return bool(self.above)

    def __add__(self, other: Any) -> Any:
        if (that := self._like(other)) is None:
            return NotImplemented
        if self.below == that.below:
            return Ratio(self.above + that.above, self.below, self.region)
        return Ratio(self.above * that.below + that.above * self.below, self.below * that.below, self.region)

    def __mul__(self, other: Any) -> Any:
        if (that := self._like(other)) is None:
            return NotImplemented
        return Ratio(self.above * that.above, self.below * that.below, self.region)

    def inverse(self) -> "Ratio":
        if not self:
            raise ZeroDivisionError
        return Ratio(self.below, self.above, self.region)

    def sign(self) -> int:
        return self.region.sign_of(self.above) * self.region.sign_of(self.below) if self else 0

    def _like(self, other: Any) -> "Ratio | None":
        if isinstance(other, int | Fraction):
            return Ratio(constant(other.numerator), constant(other.denominator), self.region)
        return other if isinstance(other, Ratio) else None


def in_each_region(work: Callable[[Region], Result], box: Box) -> Iterator[tuple[Region, Result]]:
    """Do `work` in enough regions to cover all of the box but their boundaries."""
    cuts: dict[Polynomial, int] = {}
    covered: list[Region] = []
    known = -1
    while known < len(cuts):
        known = len(cuts)
        for point in cell_points(list(cuts), box):
            if any(region.holds(point) for region in covered):
                continue
            region = Region(point)
            try:
                result = work(region)
            except _OnBoundaryError:
                pass  # The next round cuts along that boundary.
            else:
                covered.append(region)
                yield region, result
                if not region.signs:
                    return
            cuts |= region.signs
