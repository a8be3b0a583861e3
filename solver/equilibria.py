"""Best responses and pure Nash equilibria.

A best response pays its player at least as much as any other strategy, given the other player's choice, so
ties all count. A pure equilibrium is a cell where both strategies are best responses.
"""

from solver.game import COLUMN, PLAYERS, ROW, Cell, Game, Player, Strategy


def best_responses(game: Game, given: Strategy) -> list[Strategy]:
    player = given.player.other
    payoffs = [line[given.position] for line in game.tables[player]]
    best = max(payoffs)
    return [Strategy(player, position) for position, payoff in enumerate(payoffs) if payoff == best]


def starred_cells(game: Game, player: Player) -> list[Cell]:
    """The cells where `player` makes a best response, in the order of the other player's strategies."""
    return [
        response.against(given.position)
        for given in game.strategies(player.other)
        for response in best_responses(game, given)
    ]


def all_stars(game: Game) -> tuple[tuple[Player, Cell], ...]:
    return tuple((player, cell) for player in PLAYERS for cell in starred_cells(game, player))


def pure_equilibria(game: Game) -> tuple[Cell, ...]:
    return tuple(sorted(set(starred_cells(game, ROW)) & set(starred_cells(game, COLUMN))))


def has_tied_responses(game: Game) -> bool:
    return any(len(best_responses(game, s)) > 1 for player in PLAYERS for s in game.strategies(player))


def is_strict(game: Game, equilibrium: Cell) -> bool:
    """Whether each player would lose by any switch, and not merely fail to gain."""
    return all(len(best_responses(game, Strategy(p, equilibrium[p]))) == 1 for p in PLAYERS)


def profitable_switch(game: Game, player: Player, cell: Cell) -> Strategy | None:
    """A best response that pays `player` more than `cell` does, if there is one."""
    best = best_responses(game, Strategy(player.other, cell[player.other]))
    return None if Strategy(player, cell[player]) in best else best[0]
