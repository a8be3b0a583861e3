"""Auctions of one item to bidders with private values.

A bid is a sealed bid, the price at which a bidder would stop a Dutch auction, or that at which she leaves an English
one. The highest wins. She pays it in Dutch and first-price auctions, and the next highest in English and second-price
ones. Her surplus is her value less the price.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from solver.exact import Exact, simplest

FORMATS = ("english", "dutch", "first-price", "second-price")


def pays_own_bid(format: str) -> bool:
    return format in ("dutch", "first-price")


def equilibrium_share(format: str, bidders: int) -> Fraction:
    """The share of her value that each bids, where values are independent and uniform from 0 and risk is ignored."""
    return Fraction(bidders - pays_own_bid(format), bidders)


@dataclass(frozen=True)
class Auction:
    format: str
    values: tuple[int, ...]
    bids: tuple[Exact, ...]

    @classmethod
    def in_equilibrium(cls, format: str, values: tuple[int, ...]) -> "Auction":
        share = equilibrium_share(format, len(values))
        return cls(format, values, tuple(simplest(share * value) for value in values))

    @property
    def ranking(self) -> list[int]:
        """The bidders, from the highest bid down."""
        return sorted(range(len(self.bids)), key=self.bids.__getitem__, reverse=True)

    @property
    def winner(self) -> int:
        return self.ranking[0]

    @property
    def has_one_winner(self) -> bool:
        return self.bids.count(max(self.bids)) == 1

    @property
    def price(self) -> Exact:
        return self.bids[self.ranking[0 if pays_own_bid(self.format) else 1]]

    @property
    def surplus(self) -> Exact:
        return self.values[self.winner] - self.price


@dataclass(frozen=True)
class Gamble:
    """One bidder in a first-price auction, who wins ties. Every bid is one of `amounts`, which rise.

    Each rival, independently, bids each amount with the chance in `percents`.
    """

    value: int
    amounts: tuple[int, ...]
    percents: tuple[int, ...]
    rivals: int

    @property
    def likeliest(self) -> int:
        return self.amounts[self.percents.index(max(self.percents))]

    @property
    def beats_one(self) -> list[Fraction]:
        return [Fraction(percent, 100) for percent in accumulate(self.percents)]

    @property
    def wins(self) -> list[Fraction]:
        return [chance**self.rivals for chance in self.beats_one]

    def weighed(self, chances: Sequence[Fraction]) -> dict[int, Exact]:
        """Each bid's expected surplus, if these were its chances of winning."""
        return {bid: simplest((self.value - bid) * chance) for bid, chance in zip(self.amounts, chances, strict=True)}

    @property
    def expected(self) -> dict[int, Exact]:
        return self.weighed(self.wins)

    @property
    def best_bids(self) -> list[int]:
        """The bids with the largest expected surplus. Comparing in percents avoids slow fractions."""
        beaten = zip(self.amounts, accumulate(self.percents), strict=True)
        scaled = {bid: (self.value - bid) * percent**self.rivals for bid, percent in beaten}
        return [bid for bid, surplus in scaled.items() if surplus == max(scaled.values())]
