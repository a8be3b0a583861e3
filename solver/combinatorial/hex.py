"""Hex. Black joins the top to the bottom, and White the left to the right. A full board has exactly one such chain.

Each row lies half a cell to the right of the one above. A pairing is a set of pairs of free cells such that any one
cell from each pair completes a player's chain. She wins by answering each move in a pair with its partner. A bridge is
a pair of touching cells that both touch the same two of her stones, or one stone and her edge.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from solver.combinatorial.positions import LOSS, WIN, Position
from solver.combinatorial.squares import square_name

FREE, BLACK, WHITE = ".", "B", "W"
OTHER = {BLACK: WHITE, WHITE: BLACK}
LARGEST = 6
# A set of cells is a number with a bit for each. A spare bit parts one row from the next.
_ROW = LARGEST + 1
PLACES = {square_name(row, column): (row, column) for row in range(LARGEST) for column in range(LARGEST)}
_BITS = {cell: 1 << row * _ROW + column for cell, (row, column) in PLACES.items()}
_STEPS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))

Place = tuple[int, int]
Pair = tuple[str, str]
Edges = tuple[int, int]


@lru_cache
def _cells(size: int) -> tuple[str, ...]:
    return tuple(cell for cell, place in PLACES.items() if max(place) < size)


@lru_cache
def _edges(size: int, player: str) -> Edges:
    axis = int(player == WHITE)
    near, far = (sum(_BITS[cell] for cell, place in PLACES.items() if place[axis] == n) for n in (0, size - 1))
    return near, far


def _joins(stones: int, edges: Edges) -> bool:
    reached, before = stones & edges[0], 0
    while reached != before:
        before = reached
        right, left = reached | reached << 1, reached | reached >> 1
        reached = stones & (right | left | right >> _ROW | left << _ROW)
    return bool(reached & edges[1])


@lru_cache(maxsize=100_000)
def _forced(stones: int, free: int, edges: Edges, to_move: bool) -> int | None:
    """The free cells that their owner needs to force a chain, or None if she cannot, so that the other player can.

    A reply outside the cells that one win needs cannot stop it, and so is never searched.
    """
    if _joins(stones, edges):
        return 0
    if not _joins(stones | free, edges):
        return None
    if to_move:
        cells = sorted(_each(free), key=lambda cell: not _joins(stones | cell, edges))
        wins = ((cell, _forced(stones | cell, free ^ cell, edges, False)) for cell in cells)
        return next((cell | needed for cell, needed in wins if needed is not None), None)
    replies, in_all = free, 0
    while replies:
        reply = replies & -replies
        if (needed := _forced(stones, free ^ reply, edges, True)) is None:
            return None
        replies, in_all = replies & needed, in_all | needed
    return in_all


def _each(cells: int) -> Iterator[int]:
    while cells:
        yield cells & -cells
        cells &= cells - 1


def _pairings(cells: Sequence[str], count: int) -> Iterator[tuple[Pair, ...]]:
    if not count:
        yield ()
        return
    for n, first in enumerate(cells):
        for second in cells[n + 1 :]:
            rest = [cell for cell in cells[n + 1 :] if cell != second]
            yield from (((first, second), *others) for others in _pairings(rest, count - 1))


def neighbours(place: Place) -> set[Place]:
    """The six places that touch it, on the board or off."""
    row, column = place
    return {(row + down, column + across) for down, across in _STEPS}


@dataclass(frozen=True)
class Hex(Position):
    rows: tuple[str, ...]
    mover: str = BLACK

    @property
    def waiter(self) -> str:
        return OTHER[self.mover]

    @property
    def winner(self) -> str:
        """The player who wins with best play."""
        return self.mover if self.value() == WIN else self.waiter

    @property
    def is_over(self) -> bool:
        return self.joins(BLACK) or self.joins(WHITE)

    @cached_property
    def contents(self) -> dict[str, str]:
        return dict(zip(_cells(len(self.rows)), "".join(self.rows), strict=True))

    @cached_property
    def free(self) -> list[str]:
        return [cell for cell, content in self.contents.items() if content == FREE]

    @cached_property
    def _stones(self) -> dict[str, int]:
        return {player: sum(_BITS[cell] for cell, held in self.contents.items() if held == player) for player in OTHER}

    def joins(self, player: str, *cells: str) -> bool:
        """Whether she has a chain, given these free cells too."""
        return _joins(self._stones[player] + sum(map(_BITS.__getitem__, cells)), _edges(len(self.rows), player))

    def threats(self, player: str) -> list[str]:
        stones, edges = self._stones[player], _edges(len(self.rows), player)
        return [cell for cell in self.free if _joins(stones | _BITS[cell], edges)]

    def wins_with(self, cell: str) -> bool:
        free, edges = sum(_BITS[other] for other in self.free if other != cell), _edges(len(self.rows), self.mover)
        return _forced(self._stones[self.mover] | _BITS[cell], free, edges, False) is not None

    def winning_moves(self) -> list[str]:
        return [] if self.is_over else list(filter(self.wins_with, self.free))

    def after(self, cell: str) -> "Hex":
        i, j = PLACES[cell]
        row = self.rows[i][:j] + self.mover + self.rows[i][j + 1 :]
        return Hex((*self.rows[:i], row, *self.rows[i + 1 :]), self.waiter)

    def moves(self) -> dict[str, "Hex"]:
        return {} if self.is_over else {cell: self.after(cell) for cell in self.free}

    def value(self) -> int:
        return WIN if not self.is_over and any(map(self.wins_with, self.free)) else LOSS

    def pairing(self, most: int) -> tuple[Pair, ...] | None:
        """Find the smallest pairing for the player who is waiting, if it has no more than `most` pairs."""
        pairings = (pairs for count in range(most + 1) for pairs in _pairings(self.free, count))
        return next(
            (pairs for pairs in pairings if all(self.joins(self.waiter, *got) for got in product(*pairs))), None
        )

    def bridged(self, player: str, pair: Pair) -> list[str]:
        """The stones that the pair joins, if it is her bridge. There is just one in a bridge to an edge."""
        first, second = (PLACES[cell] for cell in pair)
        if second not in neighbours(first):
            return []
        ends = neighbours(first) & neighbours(second)
        stones = [cell for cell, held in self.contents.items() if held == player and PLACES[cell] in ends]
        edges = sum(end[player == WHITE] in (-1, len(self.rows)) for end in ends)
        return stones if len(stones) + edges == len(ends) else []
