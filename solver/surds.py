"""Exact numbers with square roots in them, which can be added, multiplied, divided and compared."""

from fractions import Fraction
from math import floor, isqrt
from typing import TYPE_CHECKING, Any, TypeAlias

from solver.exact import Exact, simplest

MAX_ROOTS = 4

_SQUARES = [n * n for n in range(2, 100)]


class Ordered:
    """Derives subtraction, division and order from `+`, `*`, `inverse` and `sign`."""

    def __add__(self, other: Any) -> Any:
        raise NotImplementedError

    def __mul__(self, other: Any) -> Any:
        raise NotImplementedError

    def inverse(self) -> Any:
        raise NotImplementedError

    def sign(self) -> int:
        raise NotImplementedError

    def __radd__(self, other: Any) -> Any:
        return self + other

    def __rmul__(self, other: Any) -> Any:
        return self * other

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * inverse(other)

    def __abs__(self) -> Any:
        return self * self.sign()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ordered | int | Fraction) and sign(self - other) == 0

    def __lt__(self, other: Any) -> bool:
        return sign(self - other) < 0

    def __le__(self, other: Any) -> bool:
        return sign(self - other) <= 0

    def __gt__(self, other: Any) -> bool:
        return sign(self - other) > 0

    def __ge__(self, other: Any) -> bool:
        return sign(self - other) >= 0


class Surd(Ordered):
    """The number `plain + factor * sqrt(radicand)`.

    The three parts are rational, or surds whose roots come earlier in a fixed order. Nothing here assumes that the
    roots are independent, so sqrt(2) * sqrt(3) and sqrt(6) are stored differently and still compare as equal. The
    arithmetic also works where the parts are ratios of polynomials.
    """

    def __init__(self, plain: Any, factor: Any, radicand: Any, rank: tuple[int, str]) -> None:
        self.plain, self.factor, self.radicand, self.rank = plain, factor, radicand, rank
        self.roots: frozenset[tuple[int, str]] = frozenset([rank]).union(*map(roots_in, self.parts))
        if len(self.roots) > MAX_ROOTS:
            raise OverflowError(f"it combines more than {MAX_ROOTS} different square roots")

    @property
    def parts(self) -> tuple[Any, Any, Any]:
        return self.plain, self.factor, self.radicand

    def __repr__(self) -> str:
        return f"({self.plain} + {self.factor} * sqrt({self.radicand}))"

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Surd) or other.rank < self.rank:
            return self._with(self.plain + other, self.factor)
        if other.rank > self.rank:
            return other + self
        return self._with(self.plain + other.plain, self.factor + other.factor)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Surd) or other.rank < self.rank:
            return self._with(self.plain * other, self.factor * other)
        if other.rank > self.rank:
            return other * self
        return self._with(
            self.plain * other.plain + self.factor * other.factor * self.radicand,
            self.plain * other.factor + self.factor * other.plain,
        )

    def inverse(self) -> Any:
        if norm := self._norm():
            return self._with(self.plain, -self.factor) * inverse(norm)
        # The two halves have the same size, so they either cancel or double.
        return inverse(2 * self.plain if self else 0)

    def sign(self) -> int:
        first, second = sign(self.plain), sign(self.factor)
        return first or second if first * second >= 0 else first * sign(self._norm())

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __floor__(self) -> int:
        scale = 2**32
        while True:
            guess = floor(_near(self, scale) + Fraction(1, 2))
            if guess - 1 <= self < guess + 1:
                return guess if guess <= self else guess - 1
            scale *= scale

    def __ceil__(self) -> int:
        below = floor(self)
        return below if self == below else below + 1

    def __floordiv__(self, other: Exact) -> int:
        quotient: Surd = self / other
        return floor(quotient)

    def __hash__(self) -> int:
        value = settled(self)
        return floor(value) if isinstance(value, Surd) else hash(value)

    def _norm(self) -> Any:
        return self.plain * self.plain - self.factor * self.factor * self.radicand

    def _with(self, plain: Any, factor: Any) -> Any:
        return Surd(plain, factor, self.radicand, self.rank) if isinstance(factor, Surd) or factor else plain


if TYPE_CHECKING:
    Real: TypeAlias = Exact | Surd
else:
    # Only rational numbers are stored as numbers, and msgspec loads those as it does `Exact`.
    Real = Exact


def sign(value: Any) -> int:
    return value.sign() if isinstance(value, Ordered) else int(value > 0) - int(value < 0)


def inverse(value: Any) -> Any:
    return value.inverse() if isinstance(value, Ordered) else simplest(Fraction(1, value))


def roots_in(value: Any) -> frozenset[tuple[int, str]]:
    return value.roots if isinstance(value, Surd) else frozenset()


def square_root(value: Any) -> Any:
    """Give the square root of a value that is not negative. That of 8 is 2 * sqrt(2), and that of 9/4 is rational."""
    if not value:
        return 0
    if isinstance(value, Ordered):
        return Surd(0, 1, value, (len(roots_in(value)), repr(value)))
    outside, inside = Fraction(1, value.denominator), value.numerator * value.denominator
    if isqrt(inside) ** 2 == inside:
        return simplest(outside * isqrt(inside))
    for square in _SQUARES:
        while inside % square == 0:
            outside, inside = outside * isqrt(square), inside // square
    return Surd(0, simplest(outside), inside, (0, repr(inside)))


def settled(value: Real) -> Real:
    """Give a number as an int or a fraction if it is one, however its roots hide that."""
    if not isinstance(value, Surd):
        return simplest(value)
    if len(value.roots) == 1:
        return value
    denominator = _denominator(value)
    candidate = Fraction(floor(value * denominator), denominator)
    return simplest(candidate) if value == candidate else value


def _denominator(value: Real) -> int:
    """Give a multiplier that makes the number an algebraic integer, which is whole if it is rational at all."""
    if not isinstance(value, Surd):
        return value.denominator
    return _denominator(value.plain) * _denominator(value.factor) * _denominator(value.radicand)


def _near(value: Real, scale: int) -> Exact:
    """Approximate a number, with each root taken to the nearest 1/scale below."""
    if not isinstance(value, Surd):
        return value
    plain, factor, radicand = (_near(part, scale) for part in value.parts)
    return plain + factor * Fraction(isqrt(max(floor(radicand * scale * scale), 0)), scale)
