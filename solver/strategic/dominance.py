"""Domination by pure strategies, and iterated deletion.

One strategy strictly dominates another if it pays its player more against every remaining strategy of the
other player. It weakly dominates if it never pays less and sometimes pays more. A round deletes every
strategy, of both players, that is dominated at the round's start.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game, Matrix, Player, Strategy


class Remaining(NamedTuple):
    """The positions of the strategies that are still in the game. Index it by player."""

    rows: tuple[int, ...]
    cols: tuple[int, ...]

    @classmethod
    def all_of(cls, game: Game) -> "Remaining":
        return cls(tuple(range(len(game.rows))), tuple(range(len(game.cols))))

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(product(self.rows, self.cols))

    @property
    def strategies(self) -> list[Strategy]:
        return [Strategy(player, position) for player in PLAYERS for position in self[player]]

    def beyond(self, other: "Remaining") -> list[Strategy]:
        """The strategies that are here and not in `other`."""
        return [Strategy(player, i) for player in PLAYERS for i in self[player] if i not in other[player]]

    def without(self, deleted: Iterable[Strategy]) -> "Remaining":
        kept = list(self.rows), list(self.cols)
        for player, position in deleted:
            if position in kept[player]:
                kept[player].remove(position)
        return Remaining(tuple(kept[ROW]), tuple(kept[COLUMN]))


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


def _better_lines(table: Matrix, worse: int, rivals: Iterable[int], against: Sequence[int], weak: bool) -> list[int]:
    """The `rivals` that dominate line `worse`. Most fail on their first entries, so plain loops beat `all`."""
    low, better = table[worse], []
    for rival in rivals:
        high = table[rival]
        for j in against:
            if high[j] < low[j] if weak else high[j] <= low[j]:
                break
        else:
            if rival != worse and (not weak or any(high[j] > low[j] for j in against)):
                better.append(rival)
    return better


def dominates(game: Game, better: Strategy, worse: Strategy, against: Sequence[int], *, weak: bool = False) -> bool:
    return bool(_better_lines(game.tables[better.player], worse.position, (better.position,), against, weak))


def dominators(game: Game, strategy: Strategy, remaining: Remaining, *, weak: bool = False) -> list[Strategy]:
    player, position = strategy
    better = _better_lines(game.tables[player], position, remaining[player], remaining[1 - player], weak)
    return [Strategy(player, rival) for rival in better]


def _deletions(game: Game, player: Player, remaining: Remaining, weak: bool) -> list[Deletion]:
    table, own, against = game.tables[player], remaining[player], remaining[1 - player]
    beaten_by = {i: better for i in own if (better := _better_lines(table, i, own, against, weak))}
    return [
        Deletion(Strategy(player, i), Strategy(player, next(r for r in better if r not in beaten_by)), against)
        for i, better in beaten_by.items()
    ]


def dominated(game: Game, remaining: Remaining | None = None, *, weak: bool = False) -> tuple[Deletion, ...]:
    """One round's deletions. Each names a dominator that is not itself deleted in the round."""
    remaining = remaining or Remaining.all_of(game)
    return (*_deletions(game, ROW, remaining, weak), *_deletions(game, COLUMN, remaining, weak))


def dominated_strategies(game: Game, *, weak: bool = False) -> tuple[Strategy, ...]:
    """Those of the whole game."""
    return tuple(deletion.strategy for deletion in dominated(game, weak=weak))


def dominant(game: Game) -> list[Strategy]:
    """The strategies that strictly dominate all their player's others."""
    found = []
    for player, table in zip(PLAYERS, game.tables, strict=True):
        # Only the greatest line, in the order of tuples, can be one.
        best, against = table.index(max(table)), range(len(table[0]))
        if all(_better_lines(table, i, (best,), against, weak=False) for i in range(len(table)) if i != best):
            found.append(Strategy(player, best))
    return found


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


@lru_cache(maxsize=8)
def iterated_deletion(game: Game, *, weak: bool = False) -> Elimination:
    """Delete in rounds until nothing is dominated. With `weak`, another order may end differently."""
    rounds = []
    remaining = Remaining.all_of(game)
    players: Iterable[Player] = PLAYERS
    while deletions := [each for player in players for each in _deletions(game, player, remaining, weak)]:
        rounds.append(tuple(deletions))
        deleted = [deletion.strategy for deletion in deletions]
        remaining = remaining.without(deleted)
        # A player has nothing new to delete until the other has lost a strategy.
        players = sorted({strategy.player.other for strategy in deleted})
    return Elimination(tuple(rounds), remaining)
