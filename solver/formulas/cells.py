"""A point in each of the open cells into which some polynomials cut a box.

This is the open cylindrical decomposition: the last variable is projected away, the rest is decomposed in the same
way, and the line above each of its points is cut at the roots that lie on it.
"""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise
from operator import mul

from solver.exact import Exact, simplest
from solver.formulas.polynomials import Point, Polynomial, remainders, zero_at
from solver.intervals import Interval

# The range of each variable. Its ends are rational.
Box = Mapping[str, Interval]


def cell_points(cuts: Collection[Polynomial], box: Box) -> Iterator[Point]:
    """No cut vanishes at any of the points."""
    if not box:
        yield {}
        return
    *others, variable = box
    cutting = [cut for cut in cuts if cut.degree(variable)]
    cutting += [zero_at(variable, end) for end in rational_ends(box[variable])]
    shadows = [cut for cut in cuts if not cut.degree(variable)]
    if others:
        # Where no leading coefficient in Euclid's algorithm vanishes, roots neither meet, appear nor run off.
        pairs = [*((cut, cut.derivative(variable)) for cut in cutting), *combinations(cutting, 2)]
        shadows += [step.leading(variable) for pair in pairs for step in remainders(*pair, variable)]
    shadows = list(dict.fromkeys(shadow.standard() for shadow in shadows if shadow.variables))
    for below in cell_points(shadows, {name: box[name] for name in others}):
        for value in _between_roots([cut.at(below) for cut in cutting], variable):
            if box[variable].holds(value):
                yield {**below, variable: value}


def rational_ends(interval: Interval) -> list[Exact]:
    return [end for end in interval[:2] if isinstance(end, int | Fraction)]


def linear_roots(cuts: Collection[Polynomial], variable: str) -> list[Exact]:
    """Give the roots of those polynomials in one variable that are linear, in order."""
    lines = [dict(cut.terms) for cut in cuts if cut.degree(variable) == 1]
    return sorted({simplest(Fraction(-line.get((), 0), line[variable,])) for line in lines})


def round_step(most: Exact) -> Exact:
    """Give the largest power of ten that is not above `most`."""
    step = Fraction(10) ** (len(str(most.numerator)) - len(str(most.denominator)))
    return simplest(step if step <= most else step / 10)


def _between_roots(cuts: list[Polynomial], variable: str) -> list[Exact]:
    """Give a number below all roots, one above them all, and at least one between any two."""
    if not cuts:
        return [1]
    if all(cut.degree(variable) == 1 for cut in cuts):
        roots = linear_roots(cuts, variable)
        far = 2 * max(roots[-1], -roots[0], 1)
        return [_between(*pair) for pair in pairwise([-far, *roots, far])][::-1]
    whole = reduce(mul, dict.fromkeys(cut.standard() for cut in cuts))
    chain = remainders(whole, whole.derivative(variable), variable)

    def changes(x: Exact) -> int:
        """By Sturm's theorem, this count falls by one at each root."""
        signs = filter(None, (step.sign_at({variable: x}) for step in chain))
        return sum(a != b for a, b in pairwise(signs))

    # No root is as large as this, by Cauchy's bound.
    bound = max(2 + max(abs(c) for _, c in cut.terms) // abs(cut.terms[-1][1]) for cut in cuts)
    found: dict[Exact, int] = {bound: changes(bound), -bound: changes(-bound)}
    gaps: list[tuple[Exact, Exact]] = [(-bound, bound)]
    while gaps:
        low, high = gaps.pop()
        if found[low] - found[high] > 1:
            middle = _between(low, high)
            while not whole.sign_at({variable: middle}):
                middle = _between(low, middle)
            found[middle] = changes(middle)
            gaps += [(low, middle), (middle, high)]
    return list({count: x for x, count in found.items()}.values())


def _between(low: Exact, high: Exact) -> Exact:
    """Give a round number near the middle."""
    step = round_step(Fraction(high - low, 2))
    return simplest(round(Fraction(low + high, 2 * step)) * step)
