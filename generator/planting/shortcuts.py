"""Guesses that need no game theory. A generator prefers games in which they fail."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, product
from operator import add

from solver.exact import Exact
from solver.strategic.game import Cell, Game, negated


def best_positions(worths: Sequence[Exact]) -> list[int]:
    best = max(worths)
    return [index for index, worth in enumerate(worths) if worth == best]


def _best_cells(game: Game, worths: Iterable[Exact]) -> tuple[Cell, ...]:
    """`worths` go row by row."""
    return tuple(divmod(index, len(game.cols)) for index in best_positions(list(worths)))


def _best_lines(game: Game, worth: Callable[[Sequence[Exact]], Exact]) -> Iterable[Cell]:
    """Where each player takes the strategy whose payoffs are worth most."""
    rows, cols = (best_positions(list(map(worth, table))) for table in game.tables)
    return product(rows, cols)


def best_joint_cells(game: Game) -> tuple[Cell, ...]:
    return _best_cells(game, map(add, chain(*game.row_payoffs), chain(*game.col_payoffs or negated(game.row_payoffs))))


def cell_shortcuts(game: Game, answer: Collection[Cell]) -> dict[str, bool]:
    """Whether each guess points at a right cell. That is generous: any one of tied picks counts, and any one cell."""
    picks = {
        "best payoff sums": _best_lines(game, sum),
        "the lines with each player's largest payoff": _best_lines(game, max),
        "the row player's largest payoff": _best_cells(game, chain(*game.row_payoffs)),
        "the column player's largest payoff": _best_cells(game, chain(*game.col_payoffs or negated(game.row_payoffs))),
    }
    # In a zero-sum game all cells tie for the one, and the other is a theorem.
    if not game.zero_sum:
        picks |= {"best joint payoff": best_joint_cells(game), "each player's safest line": _best_lines(game, min)}
    return {name: not set(cells).isdisjoint(answer) for name, cells in picks.items()}


def lucky_mistakes(key: object, answers: Iterable[tuple[str, object]]) -> dict[str, bool]:
    """Whether each mistake, in any of its forms, gives the key."""
    lucky: dict[str, bool] = {}
    for name, answer in answers:
        lucky[name] = lucky.get(name, False) or answer == key
    return lucky
