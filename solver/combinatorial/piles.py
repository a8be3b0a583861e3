"""Games that take counters from one of some piles: Nim, subtraction games, and sums of them.

A position's Grundy value is the least whole number that no move leads to (the mex). Under normal play it is lost just
if that is 0, and the value of a sum is the nim-sum of its parts' values.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, count
from math import gcd
from operator import xor
from string import ascii_uppercase
from typing import NamedTuple

from solver.combinatorial.positions import LOSS, WIN, Position, searched

# The numbers that may be taken from a pile. With none listed, any number may.
Takes = tuple[int, ...]
# A pile's value, from those that are one move away.
Rule = Callable[[list[int]], int]


def mex(values: Iterable[int]) -> int:
    present = set(values)
    return next(number for number in count() if number not in present)


def nim_sum(values: Iterable[int]) -> int:
    return reduce(xor, values, 0)


def powers_in(number: int) -> list[int]:
    """Split a number into different powers of two, from the largest."""
    return [2**place for place in reversed(range(number.bit_length())) if number & 2**place]


def amounts(size: int, takes: Takes) -> list[int]:
    return [amount for amount in takes or range(1, size + 1) if amount <= size]


def sizes_left(size: int, takes: Takes) -> list[int]:
    return [size - amount for amount in amounts(size, takes)]


@lru_cache(maxsize=1024)
def grundy_values(takes: Takes, largest: int, rule: Rule = mex) -> tuple[int, ...]:
    """Give the value of each pile from 0 to `largest`."""
    values: list[int] = []
    for size in range(largest + 1):
        values.append(rule([values[left] for left in sizes_left(size, takes)]) if takes else size)
    return tuple(values)


@lru_cache(maxsize=1024)
def losing_piles(takes: Takes, largest: int, misere: bool = False) -> tuple[int, ...]:
    """List the single piles from 0 to `largest` that are lost for the player to move."""
    losing: list[int] = []
    for size in range(largest + 1):
        left = set(sizes_left(size, takes))
        if left.isdisjoint(losing) and (left or not misere):
            losing.append(size)
    return tuple(losing)


@lru_cache(maxsize=64)
def subtraction_sets(choices: int, most: int) -> tuple[Takes, ...]:
    """List those worth solving: not a smaller game scaled up, not settled by odd or even, and with a small move."""
    return tuple(
        takes
        for takes in combinations(range(1, most + 1), choices)
        if gcd(*takes) == 1 and not all(amount % 2 for amount in takes) and takes[0] <= (most + 1) // 2
    )


class Pile(NamedTuple):
    letter: str
    size: int
    takes: Takes

    @property
    def values(self) -> tuple[int, ...]:
        """The Grundy value of each size up to its own."""
        return self.values_by(mex)

    def values_by(self, rule: Rule) -> tuple[int, ...]:
        return grundy_values(self.takes, self.size, rule)

    def amounts_to(self, value: int) -> list[int]:
        """List the amounts that can be taken to leave this Grundy value."""
        return [amount for amount in amounts(self.size, self.takes) if self.values[self.size - amount] == value]


@dataclass(frozen=True)
class Piles(Position):
    """`takes` goes by pile. Whoever cannot move loses, or with `misere` wins."""

    sizes: tuple[int, ...]
    takes: tuple[Takes, ...]
    misere: bool = False

    @classmethod
    def nim(cls, sizes: Iterable[int], misere: bool = False) -> "Piles":
        piles = tuple(sizes)
        return cls(piles, ((),) * len(piles), misere)

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.sizes)]

    @property
    def piles(self) -> list[Pile]:
        return list(map(Pile, self.letters, self.sizes, self.takes))

    @property
    def with_other_ending(self) -> "Piles":
        return Piles(self.sizes, self.takes, not self.misere)

    @property
    def grundy(self) -> tuple[int, ...]:
        """Each pile's value."""
        return tuple(values[-1] for values in map(grundy_values, self.takes, self.sizes))

    def move_text(self, letter: str, amount: int) -> str:
        return f"take {amount} from {letter}" if len(self.sizes) > 1 else f"take {amount}"

    def with_size(self, place: int, size: int) -> "Piles":
        return Piles((*self.sizes[:place], size, *self.sizes[place + 1 :]), self.takes, self.misere)

    def moves(self) -> dict[str, "Piles"]:
        return {
            self.move_text(letter, amount): self.with_size(place, size - amount)
            for place, (letter, size, takes) in enumerate(self.piles)
            for amount in amounts(size, takes)
        }

    def result(self) -> int:
        return WIN if self.misere else LOSS

    def value(self) -> int:
        """Misère Nim differs from Nim only once no pile has two counters. Other misère games are searched."""
        if self.misere and any(self.takes):
            return int(searched(self))
        is_reversed = self.misere and max(self.sizes) < 2
        return WIN if bool(nim_sum(self.grundy)) != is_reversed else LOSS
