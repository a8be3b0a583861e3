"""Kinds of game, and comparisons that hold however utility is scaled."""

from collections.abc import Sequence
from fractions import Fraction

from solver.exact import Exact, simplest
from solver.strategic.dominance import dominant
from solver.strategic.equilibria import is_strict, pure_equilibria
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game, Player


def payoff_list(game: Game, player: Player) -> list[Exact]:
    return [game.payoff(player, cell) for cell in game.cells]


def line_through(old: Sequence[Exact], new: Sequence[Exact]) -> tuple[Exact, Exact]:
    """The a and b with new = a * old + b at the least and the greatest of `old`."""
    low, high = old.index(min(old)), old.index(max(old))
    slope = Fraction(new[high] - new[low]) / (old[high] - old[low]) if low != high else Fraction(1)
    return simplest(slope), simplest(new[low] - slope * old[low])


def off_the_line(old: Sequence[Exact], new: Sequence[Exact]) -> int | None:
    slope, shift = line_through(old, new)
    return next((index for index, value in enumerate(old) if slope * value + shift != new[index]), None)


def is_positive_linear_change(old: Sequence[Exact], new: Sequence[Exact]) -> bool:
    return off_the_line(old, new) is None and line_through(old, new)[0] > 0


def is_strictly_competitive(game: Game) -> bool:
    """Opposed over lotteries too, so that a positive linear change makes it zero-sum."""
    return is_positive_linear_change([-x for x in payoff_list(game, ROW)], payoff_list(game, COLUMN))


def is_same_game(game: Game, other: Game) -> bool:
    return all(is_positive_linear_change(payoff_list(game, p), payoff_list(other, p)) for p in PLAYERS)


def pareto_improvement(game: Game, cell: Cell) -> Cell | None:
    """A cell that is better for one player and no worse for the other."""
    row, column = game.payoffs(cell)
    better = [c for c in game.cells if game.payoff(ROW, c) >= row and game.payoff(COLUMN, c) >= column]
    best = max(better, key=game.payoffs)
    return None if game.payoffs(best) == (row, column) else best


def pareto_optimal(game: Game) -> tuple[Cell, ...]:
    return tuple(cell for cell in game.cells if pareto_improvement(game, cell) is None)


def _beats(game: Game, payoffs: Sequence[Exact]) -> bool:
    return any(all(game.payoff(player, cell) > payoffs[player] for player in PLAYERS) for cell in game.cells)


def kind_of(game: Game) -> str:
    """`dilemma`, `chicken`, `coordination` or `other`, for a 2x2 game."""
    strict = [cell for cell in pure_equilibria(game) if is_strict(game, cell)]
    if len(dominant(game)) == 2 and _beats(game, game.payoffs(strict[0])):
        return "dilemma"
    if len(strict) != 2:
        return "other"
    (row, column), (other_row, other_column) = map(game.payoffs, strict)
    disagree = (row - other_row) * (column - other_column) < 0
    return "chicken" if disagree and _beats(game, (min(row, other_row), min(column, other_column))) else "coordination"
