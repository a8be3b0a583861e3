"""Three bargaining games, each solved from its last offer back.

A proposer pays the others the least that makes enough of them agree, and keeps the rest. That least is what they would
get after a refusal, plus a *margin* where coins are whole: 0 if an indifferent player agrees, and 1 if not.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from string import ascii_uppercase

from msgspec import Struct

from solver.exact import Exact, simplest

# Each pirate's coins, from the most senior. None is for one who is thrown overboard.
Split = tuple[int | None, ...]


class Ultimatum(Struct, frozen=True, tag_field="kind", tag="ultimatum"):
    """A refusal leaves the proposer nothing and the responder `fallback`.

    `accepted` pairs some offers with the percentage of real responders who would take each.
    """

    pie: int
    fallback: int
    margin: int
    accepted: tuple[tuple[int, int], ...]

    @property
    def least_offer(self) -> int:
        return self.fallback + self.margin

    @property
    def keeps(self) -> int:
        return self.pie - self.least_offer

    @property
    def expected(self) -> dict[int, Fraction]:
        return {offer: Fraction((self.pie - offer) * percent, 100) for offer, percent in self.accepted}

    @property
    def best_offers(self) -> list[int]:
        expected = self.expected
        best = max(expected.values())
        return [offer for offer, coins in expected.items() if coins == best]


class Alternating(Struct, frozen=True, tag_field="kind", tag="alternating"):
    """Two players propose in turn, with a pie for each round. An indifferent responder accepts.

    `discounts` holds each player's worth now of 1 in the next round. A last refusal leaves both nothing.
    """

    pies: tuple[int, ...]
    discounts: tuple[Exact, Exact] = (1, 1)

    @property
    def is_discounted(self) -> bool:
        return self.discounts != (1, 1)

    @property
    def offers(self) -> list[Exact]:
        """What the responder is offered in each round, should it be reached."""
        offers: list[Exact] = [0]
        for later in range(len(self.pies) - 1, 0, -1):
            offers.insert(0, simplest(self.discounts[later % 2] * (self.pies[later] - offers[0])))
        return offers

    @property
    def kept(self) -> list[Exact]:
        """What the proposer keeps in each round, should it be reached."""
        return [pie - offer for pie, offer in zip(self.pies, self.offers, strict=True)]

    @property
    def keeps(self) -> Exact:
        return self.pies[0] - self.offers[0]

    @property
    def endless_share(self) -> Fraction:
        """Rubinstein's share for the first proposer, if there is no last round: x = 1 - d2 (1 - d1 x)."""
        first, second = self.discounts
        return Fraction(1 - second) / (1 - first * second)


class Pirates(Struct, frozen=True, tag_field="kind", tag="pirates"):
    """The most senior proposes a split and all vote. If it fails, the proposer is thrown overboard.

    `margins` are those of all but the first. A pirate who would otherwise go overboard votes for any split.
    """

    pie: int
    margins: tuple[int, ...]
    tie_passes: bool

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.margins) + 1]

    def votes_to_buy(self, aboard: int) -> int:
        return (aboard - self.tie_passes) // 2

    def prices(self, otherwise: Split) -> list[int]:
        """The least for which each of the last pirates votes yes, if a failed vote leads to `otherwise`."""
        margins = self.margins[-len(otherwise) :]
        return [0 if coins is None else coins + margin for coins, margin in zip(otherwise, margins, strict=True)]

    def best_splits(self, otherwise: Split) -> list[Split]:
        prices = self.prices(otherwise)
        crews = combinations(range(len(prices)), self.votes_to_buy(len(prices) + 1))
        bribes = sorted({tuple(price * (n in crew) for n, price in enumerate(prices)) for crew in crews})
        least = min(map(sum, bribes))
        if least > self.pie:
            return [(None, *otherwise)]
        return [(self.pie - least, *paid) for paid in bribes if sum(paid) == least]

    @property
    def stages(self) -> list[list[Split]]:
        """The best splits with one pirate left, then two, and so on. Each stage follows the first of the one before."""
        stages: list[list[Split]] = [[(self.pie,)]]
        for _ in self.margins:
            stages.append(self.best_splits(stages[-1][0]))
        return stages

    @property
    def is_decided(self) -> bool:
        """Whether the first pirate survives, and no later one has a choice of best splits."""
        *later, first = self.stages
        return first[0][0] is not None and all(len(splits) == 1 for splits in later)

    @property
    def has_one_split(self) -> bool:
        return len(self.stages[-1]) == 1

    @property
    def split(self) -> tuple[int, ...]:
        return tuple(coins or 0 for coins in self.stages[-1][0])

    @property
    def keeps(self) -> int:
        return self.split[0]


Deal = Ultimatum | Alternating | Pirates


@dataclass(frozen=True)
class Bargain:
    """A game, as builds store it."""

    game: Deal
