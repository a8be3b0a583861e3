"""Pieces that several families build games from."""

from collections.abc import Callable, Iterator, Sequence
from math import gcd
from typing import TypeVar

from generator.settings import Range, Size
from generator.stream import Stream
from inputs.errors import InputError
from solver.exact import Exact
from solver.strategic.game import Cell, Game, Matrix

T = TypeVar("T")

MAX_TRIES = 50_000


def first_found(attempt: Callable[[], T | None], fits: Callable[[T], bool] = lambda found: True) -> T:
    """Draw until one fits, which suits games that are common enough."""
    for _ in range(MAX_TRIES):
        if (found := attempt()) is not None and fits(found):
            return found
    raise InputError("no game with these options was found. Try a smaller size, or a wider range of numbers.")


def random_matrix(size: Size, payoffs: Range, stream: Stream) -> list[list[int]]:
    return [[stream.between(*payoffs) for _ in range(size.cols)] for _ in range(size.rows)]


def every_game(size: Size, payoffs: Range, zero_sum: bool, stream: Stream) -> Iterator[Game]:
    """Each game once, in a scattered order. A game is a number, with a digit for each payoff."""
    rows, cols = size
    places = rows * cols * (1 if zero_sum else 2)
    count = payoffs.levels**places
    start, stride = stream.below(count), first_found(lambda: stream.below(count), lambda n: gcd(n, count) == 1)
    for number in range(start, start + count * stride, stride):
        values = [payoffs.low + number // payoffs.levels**place % payoffs.levels for place in range(places)]
        lines = [tuple(values[at : at + cols]) for at in range(0, places, cols)]
        yield Game.numbered(tuple(lines[:rows]), tuple(lines[rows:]) or None)


def stars_around(equilibria: Sequence[Cell], size: Size, stream: Stream) -> tuple[set[Cell], set[Cell]]:
    """Row's stars, at least one in each column, and Column's, one in each row. They meet only at `equilibria`."""
    row_stars, column_stars = set(equilibria), set(equilibria)
    # Two different rows are starred first, so that no row is full of Row's stars.
    first_rows = stream.shuffled(range(size.rows))[:2]
    for col in stream.shuffled(sorted(set(range(size.cols)) - {col for _, col in equilibria})):
        row_stars.add((first_rows.pop() if first_rows else stream.below(size.rows), col))
    for row in sorted(set(range(size.rows)) - {row for row, _ in equilibria}):
        column_stars.add(stream.choice([(row, col) for col in range(size.cols) if (row, col) not in row_stars]))
    return row_stars, column_stars


def shuffled_game(size: Size, stream: Stream, *matrices: Sequence[Sequence[Exact]]) -> Game:
    """A game of one or two matrices, with its strategies in a random order."""
    rows, cols = stream.shuffled(range(size.rows)), stream.shuffled(range(size.cols))
    moved: list[Matrix] = [tuple([tuple([matrix[i][j] for j in cols]) for i in rows]) for matrix in matrices]
    return Game.numbered(*moved)
