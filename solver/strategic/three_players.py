"""Three-player games in strategic form. The third player chooses the matrix."""

from dataclasses import dataclass
from itertools import product

from solver.exact import Exact

Triple = tuple[int, int, int]


@dataclass(frozen=True)
class ThreePlayerGame:
    """`payoffs` is indexed by matrix, row and column, and then by player."""

    labels: tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
    payoffs: tuple[tuple[tuple[tuple[Exact, Exact, Exact], ...], ...], ...]

    @property
    def profiles(self) -> list[Triple]:
        rows, cols, matrices = (range(len(labels)) for labels in self.labels)
        return list(product(rows, cols, matrices))

    def payoff(self, player: int, profile: Triple) -> Exact:
        return self.payoffs[profile[2]][profile[0]][profile[1]][player]

    def best_switch(self, player: int, profile: Triple) -> Triple | None:
        """Where `player` would go, if she can gain."""
        options = (switched(profile, player, position) for position in range(len(self.labels[player])))
        best = max(options, key=lambda option: self.payoff(player, option))
        return best if self.payoff(player, best) > self.payoff(player, profile) else None

    def stable_for(self, *players: int) -> tuple[Triple, ...]:
        return tuple(each for each in self.profiles if not any(self.best_switch(player, each) for player in players))

    @property
    def equilibria(self) -> tuple[Triple, ...]:
        return self.stable_for(0, 1, 2)


def switched(profile: Triple, player: int, position: int) -> Triple:
    row, col, matrix = (position if index == player else held for index, held in enumerate(profile))
    return row, col, matrix
