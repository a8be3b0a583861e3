"""Trees for backward induction, in which play ends at a tempting leaf about as often as at any other."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice
from operator import add, itemgetter
from typing import NamedTuple

from generator import settings
from generator.planting import tree_shapes
from generator.planting.odds import closest, misses
from generator.planting.pieces import first_found
from generator.planting.tree_meetings import with_a_meeting
from generator.settings import Range, Settings, payoffs_setting, setting
from generator.stream import Stream
from inputs.errors import InputError
from solver.exact import Exact
from solver.extensive.subgames import subgame_perfect, threat
from solver.extensive.trees import Node, Pair, Tree, outcome, path

_TRIES = 40
_TRIES_IN_A_CHAIN = 200
# The sign of what the entrant gains from peace over staying out, and of what the incumbent gains from it over a fight.
# The weights make both paths, and all three equilibria, about as likely as they can be together.
_ENTRY_GAINS = [(1, 1)] * 5 + [(1, -1)] * 5 + [(-1, 1)] * 2
_TIED_ENTRY_GAINS = [(1, 0), (-1, 0), (0, 1)]


class Options(Settings):
    shape: str = setting(
        "random",
        settings.one_of("random", "entry", "centipede", "simultaneous"),
        "random, entry, centipede, or simultaneous for a subgame in which both move at once",
    )
    leaves: int = setting(6, settings.whole(3, 16), "From 3 to 16. An entry game always has 3")
    payoffs: Range = payoffs_setting()
    ties: bool = setting(False, settings.flag, "Whether a tie gives exactly two subgame-perfect equilibria")
    threat: bool = setting(False, settings.flag, "Whether a threat surely leads some Nash equilibrium to another leaf")

    def check(self) -> None:
        if not 6 <= self.payoffs.levels <= 101:
            raise InputError('choices between leaves need from 6 to 101 different payoffs. Set payoffs = "0..9", say.')
        if self.ties and self.threat and (self.shape == "entry" or self.leaves == 3):
            raise InputError(
                "a tree of three leaves has no room for a tie and a threat. Set one to false, or use more leaves."
            )
        if self.shape == "simultaneous" and not 5 <= self.leaves <= 10:
            raise InputError("a tree with a simultaneous subgame has 5 to 10 leaves. Set leaves = 6, say.")
        if self.shape == "simultaneous" and self.ties and self.threat and self.leaves < 6:
            raise InputError(
                "with ties and a threat, a tree with a simultaneous subgame needs 6 leaves. Set leaves = 6."
            )
        if self.shape == "centipede" and self.leaves > 10:
            raise InputError("a centipede of more than 10 leaves is too wide for the page. Set leaves = 10.")


# Planting, the questions and the working all need them.
perfect_profiles = lru_cache(maxsize=16)(subgame_perfect)


class _Filling(NamedTuple):
    """Payoffs for a binary shape, with the places of the leaves at which play would end."""

    leaves: list[Pair]
    # One for each subgame-perfect equilibrium.
    ends: list[int]
    # Where each player heads for her largest payoff.
    hoped: int
    # Where each player takes the branch whose leaves have the best average.
    averaged: int

    def lucky(self) -> tuple[bool, ...]:
        """Whether play can end at the best joint payoff, the best minimum, each player's largest, or where led."""
        rows, columns = zip(*self.leaves, strict=True)
        worths = (list(map(add, rows, columns)), list(map(min, rows, columns)), rows, columns)
        at_best = [max(worth) in map(worth.__getitem__, self.ends) for worth in worths]
        return *at_best, self.hoped in self.ends, self.averaged in self.ends


def _solved(root: Node, leaves: list[Pair]) -> _Filling:
    """Backward induction without the cost of building the tree."""
    return _Filling(leaves, *_solved_below(root, list(zip(*leaves, strict=True)), 0)[:3])


def _solved_below(node: Node, sides: Sequence[Sequence[Exact]], start: int) -> tuple[list[int], int, int, int]:
    """Give a `_Filling`'s ends and guesses for the leaves from `start` on, and the first leaf that is not below."""
    if node.player is None:
        return [start], start, start, start + 1
    own = sides[node.player]
    left, left_hope, left_mean, middle = _solved_below(node.children[0], sides, start)
    right, right_hope, right_mean, stop = _solved_below(node.children[1], sides, middle)
    ends = [i for a in left for b in right for i, j in ((a, b), (b, a)) if own[i] >= own[j]]
    first, second = own[start:middle], own[middle:stop]
    hoped = left_hope if max(first) >= max(second) else right_hope
    averaged = left_mean if sum(first) * len(second) >= sum(second) * len(first) else right_mean
    return ends, hoped, averaged, stop


def _sign(x: Pair, y: Pair, player: int) -> int:
    return (x[player] > y[player]) - (x[player] < y[player])


def _entry(options: Options, stream: Stream) -> Tree:
    """A fight hurts the entrant, and the incumbent is best off alone."""
    gains = (1, 1) if options.threat else stream.choice(_TIED_ENTRY_GAINS if options.ties else _ENTRY_GAINS)
    pairs = tree_shapes.random_pairs(options.payoffs, stream)
    wanted = [stream.chance(2, 5), stream.chance(2, 5)]  # at the best joint payoff, and at the best minimum

    def attempt() -> _Filling | None:
        rows, columns = map(sorted, zip(*islice(pairs, 3), strict=True))
        out, peace = stream.shuffled(rows[1:])
        fought, yielded = stream.shuffled(columns[:2])
        leaves: list[Pair] = [(out, columns[2]), (rows[0], fought), (peace, yielded)]
        fits = (_sign(leaves[2], leaves[0], 0), _sign(leaves[2], leaves[1], 1)) == gains
        return _solved(shape, leaves) if fits else None

    def is_entry(filling: _Filling) -> bool:
        out, fight, peace = filling.leaves
        return fight[0] < min(out[0], peace[0]) and out[1] > max(fight[1], peace[1])

    shape = tree_shapes.chain_shape(3)
    filling = closest(lambda: first_found(attempt, is_entry), lambda each: misses(wanted, each.lucky()), _TRIES)
    tree = tree_shapes.with_actions(
        tree_shapes.numbered(shape), lambda place, _: [("Out", "In"), ("Fight", "Yield")][place - 1]
    )
    return tree_shapes.with_payoffs(tree, iter(filling.leaves))


def _simultaneous(options: Options, stream: Stream) -> Tree:
    """With `ties`, the two equilibria are those of the simultaneous subgame."""
    as_it_comes = stream.chance(1, 3)

    def attempt() -> Tree:
        return with_a_meeting(options.leaves, 1 + options.ties, options.payoffs, stream)

    def luck(tree: Tree) -> int:
        ends = [outcome(tree.root, each) for each in perfect_profiles(tree)]
        worths: tuple[Callable[[Pair], Exact], ...] = (sum, min, itemgetter(0), itemgetter(1))
        return 0 if as_it_comes else sum(max(map(worth, ends)) == max(map(worth, tree.leaves)) for worth in worths)

    return closest(attempt, luck, _TRIES, lambda tree: confirms(options, tree))


def plant(options: Options, stream: Stream) -> Tree:
    if options.shape == "simultaneous":
        return _simultaneous(options, stream)
    if options.shape == "entry":
        return _entry(options, stream)
    count, is_centipede = options.leaves, options.shape == "centipede"
    if is_centipede:
        tree = tree_shapes.numbered(tree_shapes.chain_shape(count))
        tree = tree_shapes.with_actions(tree, lambda place, _: (f"S{place}", f"G{place}"))
    else:
        tree = tree_shapes.lettered(tree_shapes.numbered(tree_shapes.random_shape(count, stream)))
    pairs = tree_shapes.random_pairs(options.payoffs, stream)
    # Left alone, a shortcut works about twice in three. Some shapes cannot beat them all, and this share tops that up.
    as_it_comes = stream.chance((8 if is_centipede else 3) + 2 * options.ties - options.threat, 4 * count)
    # A chain's leaves are far from equally likely, so its end is drawn. Hope always leads to the last two.
    end = stream.choice([*range(count), *list(range(count - 2)) * 3]) if is_centipede else None

    def attempt() -> _Filling | None:
        leaves: list[Pair] = list(islice(pairs, count))
        if is_centipede:  # the pot grows as the game goes on
            leaves.sort(key=sum)
        filling = _solved(tree.root, leaves)
        return filling if len(filling.ends) == 1 + options.ties else None

    def distance(filling: _Filling) -> int:
        return (0 if as_it_comes else sum(filling.lucky())) + 5 * (end is not None and end not in filling.ends)

    def filled(filling: _Filling) -> Tree:
        return tree_shapes.with_payoffs(tree, iter(filling.leaves))

    tries = _TRIES if end is None else _TRIES_IN_A_CHAIN
    return filled(closest(attempt, distance, tries, lambda each: not options.threat or confirms(options, filled(each))))


def confirms(options: Options, tree: Tree) -> bool:
    perfect = perfect_profiles(tree)
    if len(perfect) != 1 + options.ties:
        return False
    found = threat(tree) if options.threat else None
    return not options.threat or bool(found and all(path(tree, found) != path(tree, each) for each in perfect))
