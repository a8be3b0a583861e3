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

T = TypeVar("T")


def different(count: int, payoffs: Range, stream: Stream) -> list[int]:
    """That many different payoffs, in a random order."""
    found: dict[int, None] = {}
    while len(found) < count:
        found[stream.between(*payoffs)] = None
    return list(found)


def look_alikes(key: Fraction, slips: Iterable[Fraction]) -> int:
    """Count the slips that are so near the key that two decimal places could stand for either."""
    return sum(abs(slip - key) < Fraction(1, 50) for slip in slips)


def misses(wanted: Sequence[bool], found: Iterable[bool]) -> int:
    return sum(map(ne, wanted, found))


def closest(
    attempt: Callable[[], T | None],
    distance: Callable[[T], int],
    tries: int,
    fits: Callable[[T], bool] = lambda found: True,
) -> T:
    """The first that fits at distance 0, or the nearest after `tries`. `fits` is asked last, as it may be slow."""
    best = first_found(attempt, fits)
    least = distance(best)
    for _ in range(tries):
        if not least:
            break
        if (found := attempt()) is not None and (far := distance(found)) < least and fits(found):
            best, least = found, far
    return best
