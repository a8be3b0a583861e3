"""Games with an unknown x, in which a cell is an equilibrium and a strategy is dominated on a stretch of x each.

With enough unknowns each stretch has two ends, which come from different comparisons. One player's payoffs are drawn
until they hold the domination, and then the other's until they complete the equilibrium.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from generator.planting.odds import closest
from generator.settings import Range, Size
from generator.stream import Stream
from solver.strategic.game import PLAYERS, ROW, Cell, Game, Matrix, Strategy, transposed
from solver.strategic.parameter import ParameterGame

T = TypeVar("T")

_SLOPES = (1, 1, 2, -1)
# Every difference of two slopes divides this, so the ends are whole numbers of such parts.
_PARTS = 6
_TABLES_TRIED = 150

# The payoffs a + bx, as (a, b), by a player's own strategy and then the other's.
Table = list[list[tuple[int, int]]]


class _Stretch(NamedTuple):
    low: int | None
    high: int | None

    @property
    def open_ends(self) -> int:
        return self.count(None)


def _stretch(comparisons: Iterable[tuple[tuple[int, int], tuple[int, int]]], *, strict: bool) -> _Stretch | None:
    """Where the first of each pair of payoffs is the better, if that is more than a point."""
    lows: list[int] = []
    highs: list[int] = []
    for (a, b), (c, d) in comparisons:
        if b != d:
            (lows if b > d else highs).append(_PARTS * (c - a) // (b - d))
        elif a < c + strict:
            return None
    if lows and highs and max(lows) >= min(highs):
        return None
    return _Stretch(max(lows, default=None), min(highs, default=None))


def _table(size: Size, unknowns: int, payoffs: Range, stream: Stream) -> Table:
    entries = [(stream.between(*payoffs), 0) for _ in range(size.rows * size.cols)]
    for place in stream.shuffled(range(len(entries)))[:unknowns]:
        slope = stream.choice(_SLOPES)
        entries[place] = entries[place][0] * (slope < 0 or stream.below(2)), slope
    return [entries[start : start + size.cols] for start in range(0, len(entries), size.cols)]


def _dominations(table: Table) -> Iterator[tuple[int, int]]:
    """Each line that just one rival ever dominates, and not always, after the number of ends that its stretch lacks."""
    for position, line in enumerate(table):
        found = list(filter(None, (_stretch(zip(rival, line, strict=True), strict=True) for rival in table)))
        if len(found) == 1 and found[0].open_ends < 2:
            yield found[0].open_ends, position


def _responses(table: Table) -> dict[Cell, _Stretch]:
    """Where each line is a best response to each strategy of the other player."""
    stretches = {
        (i, j): _stretch(((own, rival[j]) for rival in table), strict=False)
        for i, line in enumerate(table)
        for j, own in enumerate(line)
    }
    return {cell: stretch for cell, stretch in stretches.items() if stretch}


def _equilibria(first: dict[Cell, _Stretch], second: dict[Cell, _Stretch]) -> Iterator[tuple[int, Cell]]:
    """Each cell that is an equilibrium on a stretch with an end, after 0 if each player gives it one, or else 1."""
    for cell, own in first.items():
        if other := second.get(cell[::-1]):
            lows, highs = ([end for end in ends if end is not None] for ends in zip(own, other, strict=True))
            both = _Stretch(max(lows, default=None), min(highs, default=None))
            if both.open_ends == 1 or (lows and highs and max(lows) < min(highs)):
                yield bool(both.open_ends or both in (own, other)), cell


def _best(ranked: Iterable[tuple[int, T]], table: Table, stream: Stream) -> tuple[int, T, Table] | None:
    found = stream.shuffled(ranked)
    return (*min(found, key=lambda each: each[0]), table) if found else None


def plant(size: Size, payoffs: Range, unknowns: int, stream: Stream) -> tuple[ParameterGame, Cell, Strategy]:
    """Draw a game, with the cell and the strategy to ask about."""
    player, spare = stream.choice(PLAYERS), unknowns // 2

    def with_domination() -> tuple[int, int, Table] | None:
        table = _table(Size(size[player], size[player.other]), unknowns - spare, payoffs, stream)
        return _best(_dominations(table), table, stream)

    _, position, own = closest(with_domination, lambda found: found[0], _TABLES_TRIED if unknowns > 2 else 0)
    responses = _responses(own)

    def with_equilibrium() -> tuple[int, Cell, Table] | None:
        table = _table(Size(size[player.other], size[player]), spare, payoffs, stream)
        return _best(_equilibria(responses, _responses(table)), table, stream)

    _, cell, other = closest(with_equilibrium, lambda found: found[0], _TABLES_TRIED if spare else 0)
    rows, columns = (own, other) if player is ROW else (other, own)
    constants, slopes = ((_terms(rows, term), transposed(_terms(columns, term))) for term in (0, 1))
    game = ParameterGame(Game.numbered(*constants), slopes)
    return game, cell if player is ROW else cell[::-1], Strategy(player, position)


def _terms(table: Table, term: int) -> Matrix:
    return tuple(tuple(payoff[term] for payoff in line) for line in table)
