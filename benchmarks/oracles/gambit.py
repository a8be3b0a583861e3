"""Answers by pygambit, in the forms of `brute_force`."""

from fractions import Fraction

import pygambit

VERSION = pygambit.__version__


def built(a, b):
    return pygambit.StrategicGame.from_arrays(a, b)


def enummixed(game):
    return pygambit.nash.enummixed_solve(game, rational=True)


def mixes_in(result):
    """As a set, since pygambit repeats some equilibria of degenerate games."""
    return {tuple(tuple(Fraction(share) for _, share in mix) for mix in profile) for profile in result.equilibria}


def extreme_equilibria(a, b):
    return mixes_in(enummixed(built(a, b)))


def pure_equilibria(a, b):
    return {(x.index(1), y.index(1)) for x, y in mixes_in(pygambit.nash.enumpure_solve(built(a, b)))}


def value(a, b):
    profile = pygambit.nash.lp_solve(built(a, b), rational=True).equilibrium
    return next(Fraction(payoff) for _, payoff in profile.payoffs)


def deletion(a, b, *, strict):
    """By `is_dominated`. In 17.0.0b2, `undominated_strategies_solve` also deletes some undominated strategies."""
    game = built(a, b)
    rounds, support = [], game.strategy_support_profile()
    while True:
        gone = {(p, label) for p in game.players for label in support[p] if support.is_dominated(p, label, strict)}
        if not gone:
            return rounds, tuple(tuple(int(label) - 1 for label in labels) for labels in support)
        rounds.append({(int(player) - 1, int(label) - 1) for player, label in gone})
        for player in game.players:
            support[player] = [label for label in support[player] if (player, label) not in gone]
