"""Games that take counters from one of some piles: Nim, subtraction games, and sums of them.

A position's Grundy value is the least whole number that no move leads to (the mex). Under normal play it is lost just
if that is 0, and the value of a sum is the nim-sum of its parts' values.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import combinations, count
from math import gcd
from operator import xor
from string import ascii_uppercase

from solver.combinatorial.positions import LOSS, WIN, Position, searched

# The numbers that may be taken from a pile. With none listed, any number may.
Takes = tuple[int, ...]


def mex(values: Iterable[int]) -> int:
    present = set(values)
    return next(number for number in count() if number not in present)


def nim_sum(values: Iterable[int]) -> int:
    return reduce(xor, values, 0)


def amounts(size: int, takes: Takes) -> list[int]:
    return [amount for amount in takes or range(1, size + 1) if amount <= size]


def sizes_left(size: int, takes: Takes) -> list[int]:
    return [size - amount for amount in amounts(size, takes)]


@lru_cache(maxsize=1024)
def grundy_values(takes: Takes, largest: int) -> tuple[int, ...]:
    """Of each pile from 0 to `largest`."""
    values: list[int] = []
    for size in range(largest + 1):
        values.append(mex(values[size - amount] for amount in amounts(size, takes)) if takes else size)
    return tuple(values)


@lru_cache(maxsize=1024)
def losing_piles(takes: Takes, largest: int, misere: bool = False) -> tuple[int, ...]:
    """The single piles from 0 to `largest` that are lost for the player to move."""
    losing: list[int] = []
    for size in range(largest + 1):
        left = set(sizes_left(size, takes))
        if left.isdisjoint(losing) and (left or not misere):
            losing.append(size)
    return tuple(losing)


@lru_cache(maxsize=64)
def subtraction_sets(choices: int, most: int) -> tuple[Takes, ...]:
    """Those worth solving: not a smaller game scaled up, not settled by odd or even, and with a small move."""
    return tuple(
        takes
        for takes in combinations(range(1, most + 1), choices)
        if gcd(*takes) == 1 and not all(amount % 2 for amount in takes) and takes[0] <= (most + 1) // 2
    )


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
    def grundy(self) -> tuple[int, ...]:
        """Each pile's value."""
        return tuple(grundy_values(takes, size)[size] for size, takes in zip(self.sizes, self.takes, strict=True))

    def move_text(self, letter: str, amount: int) -> str:
        return f"take {amount}" + f" from {letter}" * (len(self.sizes) > 1)

    def moves(self) -> dict[str, "Piles"]:
        return {
            self.move_text(letter, amount): replace(self, sizes=(*self.sizes[:n], size - amount, *self.sizes[n + 1 :]))
            for n, (letter, size) in enumerate(zip(self.letters, self.sizes, strict=True))
            for amount in amounts(size, self.takes[n])
        }

    def result(self) -> int:
        return WIN if self.misere else LOSS

    def value(self) -> int:
        """Misère Nim differs from Nim only once no pile has two counters. Other misère games are searched."""
        if self.misere and any(self.takes):
            return int(searched(self))
        is_reversed = self.misere and max(self.sizes) < 2
        return WIN if bool(nim_sum(self.grundy)) != is_reversed else LOSS
