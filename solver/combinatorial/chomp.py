"""Chomp. A bite eats a square of a bar, with all that is neither above it nor to its left. The square a1 is poisoned.

Two kinds of shape are lost for the player to move, as the other can always restore them: an L with equal arms, and a
step, which is two rows or two columns whose lengths differ by one. These are the basic shapes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from solver.combinatorial.positions import LOSS, Position
from solver.combinatorial.squares import square_name

POISON = square_name(0, 0)


@dataclass(frozen=True)
class Bar(Position):
    """The lengths of its rows, from the top. Whoever is left with the poison alone has lost."""

    rows: tuple[int, ...]

    @property
    def size(self) -> int:
        return sum(self.rows)

    @property
    def flipped(self) -> "Bar":
        """The bar with rows and columns exchanged."""
        return Bar(tuple(sum(length > column for length in self.rows) for column in range(self.rows[0])))

    @property
    def is_even_l(self) -> bool:
        return self.rows[1:] == (1,) * (self.rows[0] - 1)

    @property
    def is_step(self) -> bool:
        return any(bar.rows[1:] == (bar.rows[0] - 1,) for bar in (self, self.flipped))

    @property
    def is_basic(self) -> bool:
        return self.is_even_l or self.is_step

    def bitten(self, row: int, column: int) -> "Bar":
        below = tuple(min(length, column) for length in self.rows[row:]) if column else ()
        return Bar(self.rows[:row] + below)

    def moves(self) -> Mapping[str, "Bar"]:
        return _bites(self)

    def plainest_win(self) -> "tuple[str, Bar]":
        """A winning bite and what it leaves: a basic shape if it can, and else as little as it can."""
        wins = ((square, after) for square, after in self.moves().items() if after.value() == LOSS)
        return min(wins, key=lambda win: (not win[1].is_basic, win[1].size))

    def replies(self) -> "list[tuple[str, str, Bar]]":
        """Why a bar is lost: each bite, a winning reply, and what the two leave."""
        return [(square, *after.plainest_win()) for square, after in self.moves().items()]


@lru_cache(maxsize=2048)
def _bites(bar: Bar) -> Mapping[str, Bar]:
    squares = ((row, column) for row, length in enumerate(bar.rows) for column in range(length))
    return {square_name(*square): bar.bitten(*square) for square in squares if any(square)}


def bars(size: int, width: int, height: int) -> Iterator[Bar]:
    """Give all the bars with `size` squares that fit in a box."""
    if size <= width and height:
        yield Bar((size,))
    for top in range(min(width, size - 1), 0, -1) if height > 1 else ():
        yield from (Bar((top, *rest.rows)) for rest in bars(size - top, top, height - 1))
