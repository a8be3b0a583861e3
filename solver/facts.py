"""Everything that the solver knows about a game, as data for other programs."""

from typing import TypedDict

from solver.extensive.subgames import subgame_perfect, subgames
from solver.extensive.trees import Tree, strategic_form
from solver.strategic.dominance import iterated_deletion
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, ROW, Game
from solver.strategic.many_players import StrategicGame
from solver.strategic.mixes import deletion_by_mixes, expected_payoff
from solver.strategic.saddle import maximin, minimax
from solver.strategic.vertex_enumeration import extreme_equilibria

ONLY_PURE = "Mixed facts need a game of two players, so only the pure ones are given."


class _Always(TypedDict):
    pure_equilibria: list[list[str]]
    pure_equilibrium_payoffs: list[list[str]]
    survivors: list[list[str]]
    rounds: int


class Facts(_Always, total=False):
    """Numbers other than `rounds` and `subgames` are exact texts, such as `"3"` and `"-1/3"`."""

    maximin: str
    minimax: str
    extreme_equilibria: list[list[list[str]]]
    survivors_mixed: list[list[str]]
    value: str
    subgames: int
    subgame_perfect_equilibria: list[list[str]]
    # Why facts that were asked for are missing.
    note: str


def facts_of(game: Game | Tree | StrategicGame, *, mixed: bool = False) -> Facts:
    if isinstance(game, StrategicGame):
        return _facts_of_many(game, mixed)
    if isinstance(game, Tree):
        facts = facts_of(strategic_form(game), mixed=mixed)
        facts["subgames"] = len(subgames(game))
        facts["subgame_perfect_equilibria"] = [[game.name(each, p) for p in PLAYERS] for each in subgame_perfect(game)]
        return facts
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
    if mixed:
        extremes, survivors = extreme_equilibria(game), deletion_by_mixes(game)[1]
        facts["extreme_equilibria"] = [[list(map(str, mix)) for mix in mixes] for mixes in extremes]
        facts["survivors_mixed"] = [[game.labels(player)[i] for i in survivors[player]] for player in PLAYERS]
        if game.zero_sum:
            facts["value"] = str(expected_payoff(game, ROW, extremes[0]))
    return facts


def _facts_of_many(game: StrategicGame, mixed: bool) -> Facts:
    rounds, survivors = game.iterated_deletion()
    facts = Facts(
        pure_equilibria=list(map(game.names, game.equilibria)),
        pure_equilibrium_payoffs=[list(map(str, game.outcomes[profile])) for profile in game.equilibria],
        survivors=[[labels[i] for i in kept] for labels, kept in zip(game.labels, survivors, strict=True)],
        rounds=len(rounds),
    )
    if mixed:
        facts["note"] = ONLY_PURE
    return facts
