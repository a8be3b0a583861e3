"""Security levels and saddle points of a zero-sum game, in terms of Row's payoffs.

A saddle point is an entry that is both the least in its row and the greatest in its column. There is one
exactly when the maximin equals the minimax.
"""

from solver.exact import Exact
from solver.strategic.game import Cell, Game, transposed


def row_minima(game: Game) -> tuple[Exact, ...]:
    return tuple(min(row) for row in game.row_payoffs)


def column_maxima(game: Game) -> tuple[Exact, ...]:
    return tuple(max(column) for column in transposed(game.row_payoffs))


def maximin(game: Game) -> Exact:
    return max(row_minima(game))


def minimax(game: Game) -> Exact:
    return min(column_maxima(game))


def saddle_points(game: Game) -> tuple[Cell, ...]:
    minima, maxima = row_minima(game), column_maxima(game)
    return tuple((row, col) for row, col in game.cells if minima[row] == maxima[col])
