"""Random draws that depend on their key alone: not on the run, the platform or the Python version."""

import hashlib
import json
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import TypeVar

T = TypeVar("T")

_WORDS = 64
_WORD = 2**64


class Stream:
    """SHAKE-256 in counter mode, so the draws on a sheet tell nothing about the seed."""

    def __init__(self, *key: str | int) -> None:
        self._words = chain.from_iterable(_blocks(json.dumps(key).encode()))

    def below(self, bound: int) -> int:
        """Each of 0 to `bound` - 1 is exactly as likely as another."""
        # Nearly always the first word does, and is seen to at once.
        value, span = next(self._words), _WORD
        if value + bound <= _WORD:
            return value % bound
        while True:
            while span < bound:
                value, span = value * _WORD + next(self._words), span * _WORD
            if value < span - span % bound:
                return value % bound
            value, span = next(self._words), _WORD

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def chance(self, times: int, out_of: int) -> bool:
        """Give True that many times out of so many."""
        return self.below(out_of) < times

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.below(last + 1)
            result[last], result[other] = result[other], result[last]
        return result


def _blocks(key: bytes) -> Iterator[tuple[int, ...]]:
    for block in count():
        data = hashlib.shake_256(b"%d:%s" % (block, key)).digest(8 * _WORDS)
        yield struct.unpack(f"<{_WORDS}Q", data)
