"""Domination by pure strategies, and iterated deletion.

One strategy strictly dominates another if it pays its player more against every remaining strategy of the
other player. It weakly dominates if it never pays less and sometimes pays more. A round deletes every
strategy, of both players, that is dominated at the round's start.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from solver.game import PLAYERS, Cell, Game, Strategy


class Remaining(NamedTuple):
    """The positions of the strategies that are still in the game. Index it by player."""

    rows: tuple[int, ...]
    cols: tuple[int, ...]

    @classmethod
    def all_of(cls, game: Game) -> "Remaining":
        return cls(tuple(range(len(game.rows))), tuple(range(len(game.cols))))

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple((row, col) for row in self.rows for col in self.cols)

    @property
    def strategies(self) -> list[Strategy]:
        return [Strategy(player, position) for player in PLAYERS for position in self[player]]

    def without(self, deleted: Iterable[Strategy]) -> "Remaining":
        gone = set(deleted)
        rows, cols = (tuple(i for i in self[player] if (player, i) not in gone) for player in PLAYERS)
        return Remaining(rows, cols)


@dataclass(frozen=True)
class Deletion:
    """`dominator` beats `strategy` against the other player's positions `against`."""

    strategy: Strategy
    dominator: Strategy
    against: tuple[int, ...]


@dataclass(frozen=True)
class Elimination:
    rounds: tuple[tuple[Deletion, ...], ...]
    survivors: Remaining

    @property
    def deletions(self) -> list[Deletion]:
        return [deletion for deletions in self.rounds for deletion in deletions]

    @property
    def solved(self) -> bool:
        return len(self.survivors.cells) == 1


def dominates(game: Game, better: Strategy, worse: Strategy, against: Sequence[int], *, weak: bool = False) -> bool:
    table = game.tables[better.player]
    high, low = table[better.position], table[worse.position]
    if weak:
        return all(high[j] >= low[j] for j in against) and any(high[j] > low[j] for j in against)
    return all(high[j] > low[j] for j in against)


def dominators(game: Game, strategy: Strategy, remaining: Remaining, *, weak: bool = False) -> list[Strategy]:
    player = strategy.player
    rivals = (Strategy(player, position) for position in remaining[player] if position != strategy.position)
    against = remaining[player.other]
    return [rival for rival in rivals if dominates(game, rival, strategy, against, weak=weak)]


def dominated(game: Game, remaining: Remaining | None = None, *, weak: bool = False) -> tuple[Deletion, ...]:
    """One round's deletions. Each names a dominator that is not itself deleted in the round."""
    remaining = remaining or Remaining.all_of(game)
    beaten_by = {s: dominators(game, s, remaining, weak=weak) for s in remaining.strategies}
    return tuple(
        Deletion(strategy, next(r for r in rivals if not beaten_by[r]), remaining[strategy.player.other])
        for strategy, rivals in beaten_by.items()
        if rivals
    )


def dominated_strategies(game: Game, *, weak: bool = False) -> tuple[Strategy, ...]:
    """Those of the whole game."""
    return tuple(deletion.strategy for deletion in dominated(game, weak=weak))


def dominant(game: Game) -> list[Strategy]:
    """The strategies that strictly dominate all their player's others."""
    everything = Remaining.all_of(game)
    return [
        strategy
        for strategy in everything.strategies
        if all(
            dominates(game, strategy, rival, everything[strategy.player.other])
            for rival in game.strategies(strategy.player)
            if rival != strategy
        )
    ]


def weak_endings(game: Game) -> dict[Remaining, tuple[Deletion, ...]]:
    """All that deleting weakly dominated strategies one at a time can leave, each with an order that does."""
    orders: dict[Remaining, tuple[Deletion, ...]] = {Remaining.all_of(game): ()}
    waiting, endings = list(orders), {}
    for remaining in waiting:
        deletions = dominated(game, remaining, weak=True)
        if not deletions:
            endings[remaining] = orders[remaining]
        for deletion in deletions:
            if (after := remaining.without([deletion.strategy])) not in orders:
                orders[after] = (*orders[remaining], deletion)
                waiting.append(after)
    return endings


def iterated_deletion(game: Game, *, weak: bool = False) -> Elimination:
    """Delete in rounds until nothing is dominated. With `weak`, another order may end differently."""
    rounds = []
    remaining = Remaining.all_of(game)
    while deletions := dominated(game, remaining, weak=weak):
        rounds.append(deletions)
        remaining = remaining.without(deletion.strategy for deletion in deletions)
    return Elimination(tuple(rounds), remaining)
