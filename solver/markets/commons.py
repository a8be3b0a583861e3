"""A shared pond, or Cournot's market: one game with two stories.

Each player chooses an amount, 0 or more and not necessarily whole. If the amounts add up to Q, every unit brings in the
price `top - slope * Q`, and costs its player a fixed sum. The optimum makes the players' total profit largest.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from solver.exact import Exact, simplest


@dataclass(frozen=True)
class Commons:
    top: int
    slope: int
    costs: tuple[int, ...]

    def price(self, total: Exact) -> Exact:
        return simplest(self.top - self.slope * total)

    def room(self, cost: Exact) -> Exact:
        """The total at which the price falls to `cost`."""
        return simplest(Fraction(self.top - cost, self.slope))

    def best_response(self, player: int, others: Exact) -> Exact:
        return simplest(max(Fraction(self.room(self.costs[player]) - others, 2), Fraction(0)))

    @cached_property
    def equilibrium(self) -> tuple[Exact, ...]:
        """Each active player's amount is (price - cost) / slope, so the price is the mean of `top` and their costs."""
        price = Fraction(self.top)
        for active, cost in enumerate(sorted(self.costs), 1):
            if cost < price:
                price = (price * active + cost) / (active + 1)
        return tuple(simplest((price - min(Fraction(cost), price)) / self.slope) for cost in self.costs)

    @property
    def total(self) -> Exact:
        return simplest(sum(self.equilibrium))

    @property
    def profits(self) -> list[Exact]:
        price = self.price(self.total)
        return [simplest((price - cost) * amount) for cost, amount in zip(self.costs, self.equilibrium, strict=True)]

    @property
    def optimum(self) -> Exact:
        """The best total. It is all made at the lowest cost."""
        return self.best_response(self.costs.index(min(self.costs)), 0)

    @property
    def best_profit(self) -> Exact:
        return simplest((self.price(self.optimum) - min(self.costs)) * self.optimum)

    @property
    def loss(self) -> Exact:
        return simplest(self.best_profit - sum(self.profits))

    @property
    def fee(self) -> Exact:
        """With equal costs, the charge on each unit that makes the optimum the equilibrium's total."""
        players = len(self.costs)
        return simplest(Fraction(self.slope * self.optimum * (players - 1), players))
