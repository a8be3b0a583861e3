"""What a later part's answer would be if the student's earlier answers were right."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from grader.reading.deletions import Step
from grader.reading.numbers import Written
from grader.reading.responses import Star
from solver.dominance import Remaining
from solver.exact import Exact
from solver.game import COLUMN, ROW, Cell, Game

Margin = Sequence[Written | None]


class Link(Struct, frozen=True):
    """A rule of this module, and the parts of the same problem whose answers it takes."""

    rule: str
    parts: tuple[str, ...]


def _values(margin: Margin) -> list[Exact] | None:
    values = [number.value for number in margin if number is not None]
    return values if len(values) == len(margin) else None


def survivors(game: Game, steps: Sequence[Step]) -> tuple[Cell, ...] | None:
    cells = Remaining.all_of(game).without(step.strategy for step in steps).cells
    return cells if steps and cells else None


def payoffs(game: Game, cells: Sequence[Cell]) -> tuple[Exact, Exact] | None:
    return game.payoffs(cells[0]) if len(cells) == 1 else None


def largest(game: Game, margin: Margin) -> Exact | None:
    return max(_values(margin) or [], default=None)


def smallest(game: Game, margin: Margin) -> Exact | None:
    return min(_values(margin) or [], default=None)


def saddles_by_margins(game: Game, row_minima: Margin, column_maxima: Margin) -> tuple[Cell, ...] | None:
    minima, maxima = _values(row_minima), _values(column_maxima)
    if not minima or not maxima:
        return None
    return tuple((i, j) for i, j in game.cells if minima[i] == max(minima) == min(maxima) == maxima[j])


def saddles_by_values(game: Game, maximin: Written, minimax: Written) -> tuple[Cell, ...] | None:
    if maximin.value != minimax.value:
        return ()
    return tuple(cell for cell in game.cells if game.payoff(ROW, cell) == maximin.value) or None


def doubly_starred(game: Game, stars: Sequence[Star]) -> tuple[Cell, ...] | None:
    """Nothing follows from stars that leave out a player."""
    rows, columns = ({cell for player, cell in stars if player is p} for p in (ROW, COLUMN))
    return tuple(sorted(rows & columns)) if rows and columns else None


_ALL: tuple[Callable[..., Any], ...] = (
    survivors,
    payoffs,
    largest,
    smallest,
    saddles_by_margins,
    saddles_by_values,
    doubly_starred,
)
# Builds store these names. A rule gives None where nothing follows.
RULES = {rule.__name__: rule for rule in _ALL}
