"""Guesses that need no game theory. A generator prefers games in which they fail."""

from collections.abc import Callable, Collection

from solver.exact import Exact
from solver.game import COLUMN, ROW, Cell, Game


def best_cells(game: Game, worth: Callable[[Cell], Exact]) -> tuple[Cell, ...]:
    worths = {cell: worth(cell) for cell in game.cells}
    best = max(worths.values())
    return tuple(cell for cell, value in worths.items() if value == best)


def best_joint_cells(game: Game) -> tuple[Cell, ...]:
    return best_cells(game, lambda cell: sum(game.payoffs(cell)))


def best_sum_cells(game: Game) -> tuple[Cell, ...]:
    """Where each player takes the strategy whose payoffs add up to most."""
    row_sums, column_sums = ([sum(line) for line in table] for table in game.tables)
    return best_cells(game, lambda cell: row_sums[cell[ROW]] + column_sums[cell[COLUMN]])


def shortcuts_to(answer: Collection[Cell], game: Game) -> int:
    """How many shortcuts point at nothing but right cells."""
    guesses = [best_sum_cells(game)] + ([] if game.zero_sum else [best_joint_cells(game)])
    return sum(all(cell in answer for cell in guess) for guess in guesses)
