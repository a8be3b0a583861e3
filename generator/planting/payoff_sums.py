"""Judging strategies by what their payoffs add up to. Where strategies tie, either pick counts."""

from collections.abc import Collection
from fractions import Fraction

from solver.strategic.game import COLUMN, PLAYERS, Game, Strategy


def averages(game: Game) -> dict[Strategy, Fraction]:
    """In a zero-sum game, Column's are moved into the range of the entries, so that the players' can be compared."""
    entries = [entry for line in game.row_payoffs for entry in line]
    shift = (min(entries) + max(entries)) * game.single_entry
    return {
        Strategy(player, position): Fraction(sum(line)) / len(line) + shift * (player is COLUMN)
        for player in PLAYERS
        for position, line in enumerate(game.tables[player])
    }


def are_weakest(game: Game, strategies: Collection[Strategy]) -> bool:
    """Whether there are some, and no other strategy of either player has a lower average than any of them."""
    worth = averages(game)
    return bool(strategies) and sorted(worth[s] for s in strategies) == sorted(worth.values())[: len(strategies)]


def are_each_players_weakest(game: Game, strategies: Collection[Strategy]) -> bool:
    """Whether they are one strategy of each player, with her lowest sum."""
    return sorted(s.player for s in strategies) == list(PLAYERS) and all(
        sum(game.tables[s.player][s.position]) == min(map(sum, game.tables[s.player])) for s in strategies
    )
