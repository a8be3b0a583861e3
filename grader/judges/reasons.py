"""Why a claim about a game is false, in that game's own numbers."""

from collections.abc import Sequence

from grader.board import Board
from inputs.phrasing import listed
from solver.strategic.classes import pareto_improvement
from solver.strategic.dominance import Remaining, iterated_deletion
from solver.strategic.equilibria import profitable_switch
from solver.strategic.game import COLUMN, PLAYERS, Cell, Player, Strategy, transposed

_RIVALS_SHOWN = 3


def _entry(board: Board, strategy: Strategy, opposing: int) -> str:
    return board.number(board.game.entry(strategy.player, strategy.against(opposing)))


def _reminder(board: Board, player: Player) -> str:
    wants_it_low = board.game.single_entry and player is COLUMN
    return f" ({board.players[COLUMN]} prefers smaller entries)" if wants_it_low else ""


def switch(board: Board, player: Player, cell: Cell) -> str | None:
    """Where `player` would rather be, if anywhere."""
    better = profitable_switch(board.game, player, cell)
    if better is None:
        return None
    opposing = cell[player.other]
    now, then = _entry(board, Strategy(player, cell[player]), opposing), _entry(board, better, opposing)
    outcome = f"change the entry from {now} to {then}" if _reminder(board, player) else f"get {then} instead of {now}"
    return (
        f"At {board.cell(cell)}, {board.players[player]} would switch to {board.game.label(better)} "
        f"and {outcome}{_reminder(board, player)}."
    )


def not_equilibrium(board: Board, cell: Cell) -> str:
    return next(filter(None, (switch(board, player, cell) for player in PLAYERS)), "")


def not_saddle(board: Board, cell: Cell) -> str:
    payoffs = board.game.row_payoffs
    entry, least, most = payoffs[cell[0]][cell[1]], min(payoffs[cell[0]]), max(transposed(payoffs)[cell[1]])
    fault = (
        f"is not the smallest in its row, which also contains {board.number(least)}"
        if least < entry
        else f"is not the largest in its column, which also contains {board.number(most)}"
    )
    return f"{not_equilibrium(board, cell)} The entry {board.number(entry)} {fault}."


def not_survivor(board: Board, cell: Cell) -> str:
    number, strategy = next(
        (number, deletion.strategy)
        for number, deletions in enumerate(iterated_deletion(board.game).rounds, 1)
        for deletion in deletions
        if cell[deletion.strategy.player] == deletion.strategy.position
    )
    return f"{board.strategy(strategy)} is dominated in round {number}."


def not_pareto_optimal(board: Board, cell: Cell) -> str:
    better = pareto_improvement(board.game, cell) or cell
    now, then = (", ".join(map(board.number, board.game.payoffs(each))) for each in (cell, better))
    return (
        f"{board.cell(cell)} pays ({now}). "
        f"Another cell pays ({then}), which is better for one player and at least as good for the other."
    )


def not_lost(board: Board, cell: Cell) -> str:
    return not_equilibrium(board, cell) or f"{board.cell(cell)} is an equilibrium, but it survives the deletion."


def not_weakly_dominated(board: Board, strategy: Strategy, remaining: Remaining) -> str:
    player, against = strategy.player, remaining[strategy.player.other]
    table = board.game.tables[player]
    rivals = [Strategy(player, i) for i in remaining[player] if i != strategy.position]
    failures = [
        f"{board.game.label(rival)} always gives the same payoff"
        if all(table[rival.position][j] == table[strategy.position][j] for j in against)
        else failed_domination(board, rival, strategy, against)
        for rival in rivals[:_RIVALS_SHOWN]
    ]
    why = "; ".join(failures) or "it is the player's only remaining strategy"
    return f"{board.strategy(strategy)} is not weakly dominated: {why}{_reminder(board, player)}."


def failed_domination(board: Board, better: Strategy, worse: Strategy, against: Sequence[int]) -> str:
    """The place where `better` does not beat `worse`. There must be one."""
    table = board.game.tables[worse.player]
    opposing = min(against, key=lambda j: table[better.position][j] - table[worse.position][j])
    given = board.strategy(Strategy(worse.player.other, opposing))
    return (
        f"against {given}, {board.game.label(worse)} gives {_entry(board, worse, opposing)} "
        f"and {board.game.label(better)} gives {_entry(board, better, opposing)}"
    )


def not_dominated(board: Board, strategy: Strategy, remaining: Remaining, when: str = "") -> str:
    player, name = strategy.player, board.strategy(strategy)
    table, against = board.game.tables[player], remaining[player.other]
    rivals = [Strategy(player, i) for i in remaining[player] if i != strategy.position]
    if not rivals or not against:
        return f"{name} cannot be deleted: a player always keeps at least one strategy."
    start, reminder = f"{name} is not {board.strictly} dominated{when}", _reminder(board, player)
    for j in against:
        if all(table[rival.position][j] <= table[strategy.position][j] for rival in rivals):
            given = board.strategy(Strategy(player.other, j))
            return (
                f"{start}: against {given} it gives {_entry(board, strategy, j)}, and no other strategy does "
                f"better{reminder}."
            )
    failures = [failed_domination(board, rival, strategy, against) for rival in rivals[:_RIVALS_SHOWN]]
    others = listed((board.game.label(rival) for rival in rivals[_RIVALS_SHOWN:]), "or")
    return f"{start}: {'; '.join(failures)}{reminder}." + (
        f" It is not dominated by {others} either." if others else ""
    )
