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


def guesses(game: Game, count: int) -> dict[str, tuple[Cell, ...]]:
    """The `count` cells that each shortcut picks. Of cells that tie, it takes the first."""
    row_sums, column_sums = ([sum(line) for line in table] for table in game.tables)
    worths: dict[str, Callable[[Cell], Exact]] = {
        "best payoff sums": lambda cell: row_sums[cell[ROW]] + column_sums[cell[COLUMN]],
        "row player's largest payoff": lambda cell: game.payoff(ROW, cell),
        "column player's largest payoff": lambda cell: game.payoff(COLUMN, cell),
    }
    if not game.zero_sum:
        worths["best joint payoff"] = lambda cell: sum(game.payoffs(cell))
    return {name: tuple(sorted(sorted(game.cells, key=worth, reverse=True)[:count])) for name, worth in worths.items()}
