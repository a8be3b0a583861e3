"""Games in strategic form for any number of players. `Game` is the faster form for two.

Best responses, equilibria and rounds of deletion are defined as they are for two players.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import prod
from operator import getitem, gt
from typing import TYPE_CHECKING, Any, NamedTuple

from inputs.errors import InputError
from solver.exact import Exact
from solver.strategic.game import Game

if TYPE_CHECKING:
    from typing_extensions import Self

MAX_PLAYERS = 12
MAX_PROFILES = 10_000

Labels = tuple[tuple[str, ...], ...]
# The position of a strategy for each player.
Profile = tuple[int, ...]
Payoffs = tuple[Exact, ...]


class Domination(NamedTuple):
    player: int
    worse: int
    better: int


@dataclass(frozen=True)
class StrategicGame:
    """`payoffs` is laid out as matrices are printed, with the payoffs of all players in each cell.

    The first player chooses the row and the second the column. The third chooses from a list of matrices, the fourth
    from a list of such lists, and so on.
    """

    labels: Labels
    payoffs: tuple[Any, ...]

    @classmethod
    def tabulated(cls, labels: Labels, payoffs_at: Callable[[Profile], Payoffs]) -> "Self":
        def nested(later: Profile) -> tuple[Any, ...]:
            if (player := len(labels) - len(later) - 1) > 1:
                return tuple(nested((position, *later)) for position in range(len(labels[player])))
            rows, cols = range(len(labels[0])), range(len(labels[1]))
            return tuple(tuple(payoffs_at((i, j, *later)) for j in cols) for i in rows)

        return cls(labels, nested(()))

    @classmethod
    def of_two(cls, game: Game) -> "Self":
        return cls.tabulated((game.rows, game.cols), lambda profile: game.payoffs((profile[0], profile[1])))

    @property
    def players(self) -> range:
        return range(len(self.labels))

    @property
    def counts(self) -> list[int]:
        return list(map(len, self.labels))

    @cached_property
    def outcomes(self) -> dict[Profile, Payoffs]:
        """The payoffs at each profile, with the profiles in order."""
        return {each: reduce(getitem, each[:1:-1] + each[:2], self.payoffs) for each in profiles(self.counts)}

    def payoff(self, player: int, profile: Profile) -> Exact:
        return self.outcomes[profile][player]

    def names(self, profile: Profile) -> list[str]:
        return [self.labels[player][position] for player, position in enumerate(profile)]

    def best_switch(self, player: int, profile: Profile) -> Profile | None:
        """Find where `player` would go, if she can gain."""
        best = max(_line(self.counts, player, profile), key=lambda option: self.payoff(player, option))
        return best if self.payoff(player, best) > self.payoff(player, profile) else None

    @cached_property
    def stars(self) -> list[set[Profile]]:
        """For each player, the profiles at which she makes a best response."""
        found: list[set[Profile]] = [set() for _ in self.players]
        for player in self.players:
            for line in lines(self.counts, player):
                best = max(self.payoff(player, profile) for profile in line)
                found[player].update(profile for profile in line if self.payoff(player, profile) == best)
        return found

    def stable_for(self, *players: int) -> tuple[Profile, ...]:
        """List the profiles at which none of these players gains by switching alone."""
        return tuple(sorted(set.intersection(*(self.stars[player] for player in players))))

    @property
    def equilibria(self) -> tuple[Profile, ...]:
        return self.stable_for(*self.players)

    def iterated_deletion(self) -> tuple[list[list[Domination]], list[list[int]]]:
        """Give each round's strictly dominated strategies, and each player's survivors."""
        rounds, remaining = [], [list(range(count)) for count in self.counts]
        while found := [each for player in self.players for each in self._dominations(player, remaining)]:
            rounds.append(found)
            for player, worse, _ in found:
                remaining[player].remove(worse)
        return rounds, remaining

    def _dominations(self, player: int, remaining: list[list[int]]) -> list[Domination]:
        before, after = remaining[:player], remaining[player + 1 :]
        paid = {i: [self.outcomes[each][player] for each in product(*before, [i], *after)] for i in remaining[player]}
        # Of a strategy's dominators, the greatest in the order of lists is not itself dominated.
        rivals = sorted(paid, key=paid.__getitem__, reverse=True)
        dominators = {i: next((rival for rival in rivals if all(map(gt, paid[rival], paid[i]))), None) for i in paid}
        return [Domination(player, i, better) for i, better in dominators.items() if better is not None]


@dataclass(frozen=True)
class ThreePlayerGame(StrategicGame):
    """The depth of its payoffs is known, so a build can store it and check what it reads back."""

    payoffs: tuple[tuple[tuple[tuple[Exact, Exact, Exact], ...], ...], ...]


def profiles(counts: Sequence[int]) -> list[Profile]:
    return list(product(*map(range, counts)))


def lines(counts: Sequence[int], player: int) -> list[list[Profile]]:
    """List the profiles among which `player` chooses, for each choice of the others."""
    return [_line(counts, player, profile) for profile in profiles(counts) if profile[player] == 0]


def _line(counts: Sequence[int], player: int, profile: Profile) -> list[Profile]:
    return [(*profile[:player], position, *profile[player + 1 :]) for position in range(counts[player])]


def check_size(counts: Sequence[int]) -> None:
    if prod(counts) > MAX_PROFILES:
        raise InputError(
            f"the players' strategies make more than {MAX_PROFILES:,} combinations. Use a game with fewer strategies."
        )
