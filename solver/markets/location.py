"""Hotelling's location game, on a beach with a crowd at each of some evenly spaced spots.

Everyone buys from the nearest cart, and a crowd with several nearest carts splits equally among them. Carts may share a
spot. The positions are an equilibrium if no cart gets more customers by moving alone.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import lcm
from string import ascii_uppercase

from solver.exact import Exact, simplest


@dataclass(frozen=True)
class Beach:
    """Spots count from 1, and carts from 0."""

    crowds: tuple[int, ...]
    positions: tuple[int, ...]

    @property
    def spots(self) -> range:
        return range(1, len(self.crowds) + 1)

    @property
    def carts(self) -> range:
        return range(len(self.positions))

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.positions)]

    @property
    def middle(self) -> int:
        return (len(self.crowds) + 1) // 2

    @property
    def busiest(self) -> int:
        return self.crowds.index(max(self.crowds)) + 1

    def nearest(self, spot: int) -> list[int]:
        distances = [abs(position - spot) for position in self.positions]
        return [cart for cart in self.carts if distances[cart] == min(distances)]

    def sales(self, cart: int) -> list[Exact]:
        """The cart's customers from each spot."""
        nearest = map(self.nearest, self.spots)
        return [
            simplest(Fraction(crowd, len(carts))) if cart in carts else 0
            for crowd, carts in zip(self.crowds, nearest, strict=True)
        ]

    def share(self, cart: int) -> Exact:
        return simplest(sum(self.sales(cart)))

    def after_best_move(self, cart: int) -> "Beach":
        prospects = self.prospects(cart)
        spot = max(prospects, key=prospects.__getitem__)
        return replace(self, positions=(*self.positions[:cart], spot, *self.positions[cart + 1 :]))

    def prospects(self, cart: int) -> dict[int, Exact]:
        """The cart's share at each spot, if the others stay put. Counting in small units avoids slow fractions."""
        units, rivals = lcm(*range(1, len(self.positions) + 1)), self.positions[:cart] + self.positions[cart + 1 :]
        shares = dict.fromkeys(self.spots, 0)
        for home, crowd in enumerate(self.crowds, 1):
            distances = [abs(rival - home) for rival in rivals]
            reach = min(distances)
            for spot in range(max(home - reach, 1), min(home + reach, len(self.crowds)) + 1):
                shares[spot] += crowd * units // (1 if abs(spot - home) < reach else 1 + distances.count(reach))
        return {spot: Fraction(share, units) if share % units else share // units for spot, share in shares.items()}

    @cached_property
    def _gains(self) -> list[list[int]]:
        carts = zip(self.positions, map(self.prospects, self.carts), strict=True)
        return [[spot for spot, share in shares.items() if share > shares[here]] for here, shares in carts]

    def gains(self, cart: int) -> list[int]:
        """The spots where the cart would have more customers."""
        return self._gains[cart]

    def restless(self) -> list[int]:
        return [cart for cart in self.carts if self.gains(cart)]

    def sides(self, spot: int) -> tuple[int, int]:
        """The people on either side of the spot."""
        return sum(self.crowds[: spot - 1]), sum(self.crowds[spot:])

    def medians(self) -> list[int]:
        """The spots with at most half of all on either side. Two carts together are in equilibrium just there."""
        return [spot for spot in self.spots if 2 * max(self.sides(spot)) <= sum(self.crowds)]
