"""Which plan of a Nash equilibrium would not be kept, and whom it deters."""

from typing import NamedTuple

from solver.exact import Exact
from solver.extensive.subgames import best_deviation, is_equilibrium, subgame_perfect, subgames, threat
from solver.extensive.trees import Node, Profile, Tree, outcome
from solver.strategic.game import PLAYERS, Player


class Gain(NamedTuple):
    """What a player gets now, and the most that she could get by changing her strategy alone."""

    player: Player
    now: Exact
    best: Exact


def gain(node: Node, profile: Profile) -> Gain | None:
    """The first player who does better by a change from `node` on, if either does."""
    options = (Gain(p, outcome(node, profile)[p], best_deviation(node, profile, p)[0]) for p in PLAYERS)
    return next((each for each in options if each.best > each.now), None)


class EmptyThreat(NamedTuple):
    """A Nash equilibrium whose plan for the subgame at `start` would not be kept.

    `deterred` is who would leave the equilibrium if that subgame were played perfectly, or None if nobody would.
    """

    profile: dict[int, int]
    start: Node
    deterred: Gain | None


def empty_threat(tree: Tree) -> EmptyThreat | None:
    """`threat`, with its harmless plans made perfect, the last ones first, until one is met that holds it up."""
    if (profile := threat(tree)) is None:
        return None
    perfect, smallest_first = subgame_perfect(tree), subgames(tree)[::-1]
    while True:
        start = next(node for node in smallest_first if not is_equilibrium(node, profile))
        mended = [profile | plan for plan in subgame_perfect(start.subtree)]
        standing = next((each for each in mended if is_equilibrium(tree.root, each)), None)
        if standing is None or standing in perfect:
            return EmptyThreat(profile, start, gain(tree.root, standing or mended[0]))
        profile = standing
