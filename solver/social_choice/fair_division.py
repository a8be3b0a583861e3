"""Dividing a cake that is a line of stretches, each 12 cm long.

A player gives each stretch some points, spread evenly along it. In cut and choose, the first player cuts where the two
pieces are worth the same to her, and the second takes the piece that is worth more to her.

In a division among n players, one falls short if her share is worth less than 1/n of the whole to her, and she envies
another whose share is worth strictly more to her than her own. With nobody short it is proportional.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from solver.exact import Exact, simplest

STRETCH = 12
# How fair a division is, or how it looks to one player.
ENVY_FREE, PROPORTIONAL, NEITHER = FAIRNESS = ("envy-free", "proportional", "neither")


def half(row: Sequence[int]) -> Exact:
    return simplest(Fraction(sum(row), 2))


def halfway(row: Sequence[int]) -> Exact:
    """The first place, in cm from the left, that has half of the points to its left."""
    wanted = half(row)
    for stretch, points in enumerate(row):
        if wanted <= points:
            return simplest(STRETCH * (stretch + Fraction(wanted, points)))
        wanted -= points
    raise ValueError("a cake needs a stretch")


def pieces(row: Sequence[int], cut: Exact) -> tuple[Exact, Exact]:
    """The points to the left of a cut, and to its right."""
    stretch, into = divmod(cut, STRETCH)
    left = simplest(sum(row[:stretch]) + Fraction(row[stretch] * into, STRETCH))
    return left, sum(row) - left


@dataclass(frozen=True)
class View:
    """What each player's share is worth to one of them."""

    player: int
    shares: tuple[int, ...]

    @classmethod
    def of(cls, player: int, row: Sequence[int], owners: Sequence[int]) -> "View":
        shares = [0] * (max(owners) + 1)
        for points, owner in zip(row, owners, strict=True):
            shares[owner] += points
        return cls(player, tuple(shares))

    @property
    def own(self) -> int:
        return self.shares[self.player]

    @property
    def due(self) -> Exact:
        return simplest(Fraction(sum(self.shares), len(self.shares)))

    @property
    def is_short(self) -> bool:
        return self.own < self.due

    @property
    def envied(self) -> list[int]:
        return [other for other, worth in enumerate(self.shares) if worth > self.own]

    @property
    def fairness(self) -> str:
        return NEITHER if self.is_short else PROPORTIONAL if self.envied else ENVY_FREE


@dataclass(frozen=True)
class Cake:
    """`points` has a row for each player. `owners` says who gets each stretch, and is empty in cut and choose."""

    points: tuple[tuple[int, ...], ...]
    owners: tuple[int, ...] = ()

    @property
    def length(self) -> int:
        return STRETCH * len(self.points[0])

    @cached_property
    def cut(self) -> Exact:
        return halfway(self.points[0])

    @property
    def has_one_cut(self) -> bool:
        return self.cut + halfway(self.points[0][::-1]) == self.length

    @cached_property
    def offered(self) -> tuple[Exact, Exact]:
        """What the left piece and the right are worth to the chooser."""
        return pieces(self.points[1], self.cut)

    @property
    def takes_left(self) -> bool:
        left, right = self.offered
        return left > right

    @cached_property
    def views(self) -> list[View]:
        return [View.of(player, row, self.owners) for player, row in enumerate(self.points)]
