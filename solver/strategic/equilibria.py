"""Best responses and pure Nash equilibria.

A best response pays its player at least as much as any other strategy, given the other player's choice, so
ties all count. A pure equilibrium is a cell where both strategies are best responses.
"""

from solver.exact import Exact
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game, Player, Strategy


def _best_payoffs(game: Game, player: Player) -> list[Exact]:
    """The most that `player` can get against each of the other's strategies."""
    return list(map(max, zip(*game.tables[player], strict=True)))


def best_responses(game: Game, given: Strategy) -> list[Strategy]:
    player, j = given.player.other, given.position
    payoffs = [line[j] for line in game.tables[player]]
    best = max(payoffs)
    return [Strategy(player, position) for position, payoff in enumerate(payoffs) if payoff == best]


def starred_cells(game: Game, player: Player) -> list[Cell]:
    """The cells where `player` makes a best response, in the order of the other player's strategies."""
    table = game.tables[player]
    return [
        (i, j) if player == ROW else (j, i)
        for j, best in enumerate(_best_payoffs(game, player))
        for i, line in enumerate(table)
        if line[j] == best
    ]


def all_stars(game: Game) -> tuple[tuple[Player, Cell], ...]:
    return tuple((player, cell) for player in PLAYERS for cell in starred_cells(game, player))


def pure_equilibria(game: Game) -> tuple[Cell, ...]:
    of_row, of_column = game.tables
    row_best, column_best = _best_payoffs(game, ROW), _best_payoffs(game, COLUMN)
    return tuple(
        (i, j)
        for i, line in enumerate(of_row)
        for j, best in enumerate(row_best)
        if line[j] == best and of_column[j][i] == column_best[i]
    )


def has_tied_responses(game: Game) -> bool:
    return any(len(starred_cells(game, player)) > len(game.labels(player.other)) for player in PLAYERS)


def is_strict(game: Game, equilibrium: Cell) -> bool:
    """Whether each player would lose by any switch, and not merely fail to gain."""
    return all(len(best_responses(game, Strategy(p, equilibrium[p]))) == 1 for p in PLAYERS)


def profitable_switch(game: Game, player: Player, cell: Cell) -> Strategy | None:
    """A best response that pays `player` more than `cell` does, if there is one."""
    best = best_responses(game, Strategy(player.other, cell[player.other]))
    return None if Strategy(player, cell[player]) in best else best[0]
