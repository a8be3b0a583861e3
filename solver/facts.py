"""Everything that the solver knows about a game, as data for other programs."""

from typing import NotRequired, TypedDict

from solver.dominance import iterated_deletion
from solver.equilibria import pure_equilibria
from solver.game import PLAYERS, Game
from solver.saddle import maximin, minimax


class Facts(TypedDict):
    """Numbers other than `rounds` are exact texts, such as `"3"` and `"-1/3"`."""

    pure_equilibria: list[list[str]]
    pure_equilibrium_payoffs: list[list[str]]
    survivors: list[list[str]]
    rounds: int
    maximin: NotRequired[str]
    minimax: NotRequired[str]


def facts_of(game: Game) -> Facts:
    equilibria = pure_equilibria(game)
    elimination = iterated_deletion(game)
    facts = Facts(
        pure_equilibria=[[game.rows[row], game.cols[col]] for row, col in equilibria],
        pure_equilibrium_payoffs=[[str(payoff) for payoff in game.payoffs(cell)] for cell in equilibria],
        survivors=[[game.labels(player)[i] for i in elimination.survivors[player]] for player in PLAYERS],
        rounds=len(elimination.rounds),
    )
    if game.zero_sum:
        facts["maximin"], facts["minimax"] = str(maximin(game)), str(minimax(game))
    return facts
