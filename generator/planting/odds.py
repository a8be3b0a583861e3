"""Planting at set odds.

Where a part has few answers, a shortcut that always fails gives the answer away as surely as one that always works.
So chance first decides whether each shortcut is to work, and the game that comes closest to that is taken.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from operator import ne
from typing import TypeVar

from generator.planting.pieces import first_found
from generator.settings import Range
from generator.stream import Stream
from solver.exact import Exact

T = TypeVar("T")


def different(count: int, payoffs: Range, stream: Stream) -> list[int]:
    """Draw that many different payoffs, in a random order."""
    found: dict[int, None] = {}
    while len(found) < count:
        found[stream.between(*payoffs)] = None
    return list(found)


def are_apart(one: Exact, other: Exact) -> bool:
    """Say whether no decimal with two places is accepted for both."""
    return abs(Fraction(one - other)) >= Fraction(1, 50)


def look_alikes(key: Exact, slips: Iterable[Exact]) -> int:
    return sum(not are_apart(key, slip) for slip in slips)


def misses(wanted: Sequence[bool], found: Iterable[bool]) -> int:
    return sum(map(ne, wanted, found))


def closest(
    attempt: Callable[[], T | None],
    distance: Callable[[T], int],
    tries: int,
    fits: Callable[[T], bool] = lambda found: True,
) -> T:
    """Find one that fits at distance 0, or the nearest after `tries`. `fits` is asked last, as it may be slow."""
    best = first_found(attempt, fits)
    least = distance(best)
    for _ in range(tries):
        if not least:
            break
        if (found := attempt()) is not None and (far := distance(found)) < least and fits(found):
            best, least = found, far
    return best
