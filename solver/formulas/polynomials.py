"""Polynomials in several variables, with whole coefficients."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import gcd, lcm, prod

from solver.exact import Exact
from solver.formulas.limits import spend
from solver.surds import sign

# The variables of a term in alphabetical order, each as often as its power.
Monomial = tuple[str, ...]
Point = Mapping[str, Exact]


class Polynomial:
    def __init__(self, terms: Iterable[tuple[Monomial, int]]) -> None:
        sums: dict[Monomial, int] = defaultdict(int)
        for monomial, coefficient in terms:
            sums[monomial] += coefficient
        self.terms = tuple(sorted(term for term in sums.items() if term[1]))
        # How much work it makes, where a small term counts as 1.
        self.weight = sum(1 + len(monomial) // 8 + c.bit_length() // 256 for monomial, c in self.terms)
        spend(5 + self.weight)

    def __repr__(self) -> str:
        return " + ".join("*".join((hex(c), *monomial)) for monomial, c in self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self.terms)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial(self.terms + other.terms)

    def __neg__(self) -> "Polynomial":
        return Polynomial((monomial, -c) for monomial, c in self.terms)

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        spend(self.weight * other.weight)
        return Polynomial((tuple(sorted(m + n)), c * d) for m, c in self.terms for n, d in other.terms)

    @property
    def variables(self) -> set[str]:
        return {name for monomial, _ in self.terms for name in monomial}

    @property
    def content(self) -> int:
        """The greatest common divisor of the coefficients."""
        return gcd(*(c for _, c in self.terms))

    def divided(self, divisor: int) -> "Polynomial":
        return self if divisor in (0, 1) else Polynomial((monomial, c // divisor) for monomial, c in self.terms)

    def standard(self) -> "Polynomial":
        """Give the one form that all multiples of the polynomial share."""
        return self.divided(self.content * sign(self.terms[-1][1])) if self else self

    def degree(self, variable: str) -> int:
        return max((monomial.count(variable) for monomial, _ in self.terms), default=0)

    def coefficient(self, variable: str, power: int) -> "Polynomial":
        terms = ((monomial, c) for monomial, c in self.terms if monomial.count(variable) == power)
        return Polynomial((tuple(name for name in monomial if name != variable), c) for monomial, c in terms)

    def leading(self, variable: str) -> "Polynomial":
        return self.coefficient(variable, self.degree(variable))

    def derivative(self, variable: str) -> "Polynomial":
        terms = ((m, m.index(variable), c) for m, c in self.terms if variable in m)
        return Polynomial((m[:place] + m[place + 1 :], c * m.count(variable)) for m, place, c in terms)

    def at(self, point: Point) -> "Polynomial":
        """Give a positive multiple of what is left when some variables are given values."""
        spend(sum(3 + 3 * len(monomial) for monomial, _ in self.terms) + self.weight)
        terms = [
            (tuple(x for x in monomial if x not in point), c * prod(point[x] for x in monomial if x in point))
            for monomial, c in self.terms
        ]
        scale = lcm(*(c.denominator for _, c in terms))
        return Polynomial((monomial, c.numerator * (scale // c.denominator)) for monomial, c in terms)

    def sign_at(self, point: Point) -> int:
        value = self.at(point)
        return sign(value.terms[0][1]) if value else 0

    def remainder(self, divisor: "Polynomial", variable: str) -> "Polynomial":
        """Give a multiple of the remainder on division. With no other variables, it is a positive multiple."""
        if divisor.leading(variable).terms[-1][1] < 0:
            divisor = -divisor
        rest, degree, leading = self, divisor.degree(variable), divisor.leading(variable)
        while rest and (excess := rest.degree(variable) - degree) >= 0:
            rest = rest * leading + divisor * rest.leading(variable) * Polynomial([((variable,) * excess, -1)])
        return rest.divided(rest.content)


def constant(value: int) -> Polynomial:
    return Polynomial([((), value)])


def zero_at(variable: str, value: Exact) -> Polynomial:
    """Give the linear polynomial that vanishes where `variable` is `value`."""
    return Polynomial([((variable,), value.denominator), ((), -value.numerator)])


def remainders(first: Polynomial, second: Polynomial, variable: str) -> list[Polynomial]:
    """Give the steps of Euclid's algorithm, with the signs that Sturm's theorem needs."""
    chain = [first]
    while second:
        chain.append(second)
        first, second = second, -first.remainder(second, variable)
    return chain
