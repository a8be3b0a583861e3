"""Two-player games in extensive form, with information sets and chance.

A strategy names an action at each of its player's information sets, reached or not. A tree of more players, whose
leaves hold more payoffs, serves only to give its strategic form.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from operator import mul
from typing import cast

from inputs.errors import InputError
from solver.exact import Exact, simplest
from solver.strategic.game import PLAYERS, Game, Player
from solver.strategic.many_players import StrategicGame, check_size

MAX_NODES = 2_000
MAX_DEPTH = 100
MAX_STRATEGIES = 1024
MAX_CELLS = 65_536

Pair = tuple[Exact, Exact]
# The action taken at each information set, by the set's number.
Profile = Mapping[int, int]


@dataclass(frozen=True)
class Node:
    """A leaf has `payoffs`, a chance node `chances`, and a decision node a `player` and an `infoset`."""

    payoffs: Pair | None = None
    player: Player | None = None
    infoset: int = -1
    actions: tuple[str, ...] = ()
    children: "tuple[Node, ...]" = ()
    chances: tuple[Exact, ...] = ()

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children[::-1]

    @cached_property
    def subtree(self) -> "Tree":
        return Tree(self)


@dataclass(frozen=True)
class Tree:
    root: Node

    @cached_property
    def infosets(self) -> dict[int, Node]:
        """The first node of each information set, level by level from the root."""
        found: dict[int, Node] = {}
        level = [self.root]
        while level:
            found |= {n.infoset: n for n in level if n.player is not None and n.infoset not in found}
            level = [child for node in level for child in node.children]
        return found

    @cached_property
    def sizes(self) -> Counter[int]:
        return Counter(node.infoset for node in self.root.walk() if node.player is not None)

    @property
    def leaves(self) -> list[Pair]:
        return [node.payoffs for node in self.root.walk() if node.payoffs]

    @property
    def has_chance(self) -> bool:
        return any(node.chances for node in self.root.walk())

    @property
    def has_hidden_moves(self) -> bool:
        return any(size > 1 for size in self.sizes.values())

    def infosets_of(self, player: int) -> list[int]:
        return [infoset for infoset, node in self.infosets.items() if node.player == player]

    def strategy_count(self, player: int) -> int:
        return prod(len(self.infosets[infoset].actions) for infoset in self.infosets_of(player))

    def strategies(self, player: int) -> list[dict[int, int]]:
        if self.strategy_count(player) > MAX_STRATEGIES:
            raise InputError(f"a player has more than {MAX_STRATEGIES} strategies in this tree. Use a smaller one.")
        infosets = self.infosets_of(player)
        choices = product(*(range(len(self.infosets[infoset].actions)) for infoset in infosets))
        return [dict(zip(infosets, actions, strict=True)) for actions in choices]

    def actions_in(self, profile: Profile) -> list[str]:
        return [self.infosets[infoset].actions[action] for infoset, action in profile.items()]

    def name(self, profile: Profile, player: int) -> str:
        """`CM` where actions are letters, and otherwise `In/Fight`."""
        actions = [self.infosets[i].actions[profile[i]] for i in self.infosets_of(player) if i in profile]
        return ("" if all(len(action) == 1 for action in actions) else "/").join(actions) or "-"


def outcome(node: Node, profile: Profile) -> Pair:
    """The payoffs, expected over chance, when play goes on from `node`."""
    while node.player is not None:
        node = node.children[profile[node.infoset]]
    if node.payoffs:
        return node.payoffs
    results = [outcome(child, profile) for child in node.children]
    return cast(Pair, tuple(simplest(sum(map(mul, node.chances, own))) for own in zip(*results, strict=True)))


def paths_to_leaves(node: Node) -> list[dict[int, int]]:
    """The actions that lead to each leaf."""
    below = ((action, paths_to_leaves(child)) for action, child in enumerate(node.children))
    return [{node.infoset: action} | rest for action, paths in below for rest in paths] or [{}]


def path(tree: Tree, profile: Profile) -> dict[int, int]:
    """The actions that are really taken."""
    taken, reached = {}, [tree.root]
    while reached:
        node = reached.pop(0)
        if node.player is not None:
            taken[node.infoset] = profile[node.infoset]
        reached += node.children if node.player is None else [node.children[taken[node.infoset]]]
    return taken


def strategic_form(tree: Tree) -> Game:
    rows, cols = (tree.strategies(player) for player in PLAYERS)
    if len(rows) * len(cols) > MAX_CELLS:
        raise InputError(f"the tree's matrix would have more than {MAX_CELLS:,} cells. Use a smaller tree.")
    results = [[outcome(tree.root, row | col) for col in cols] for row in rows]
    labels = [
        [tree.name(each, player) for each in strategies]
        for player, strategies in zip(PLAYERS, (rows, cols), strict=True)
    ]
    first, second = (tuple(tuple(pair[player] for pair in line) for line in results) for player in PLAYERS)
    return Game(distinct(labels[0]), distinct(labels[1]), first, second)


def strategic_form_of_many(tree: Tree, players: int) -> StrategicGame:
    check_size([tree.strategy_count(player) for player in range(players)])
    plans = [tree.strategies(player) for player in range(players)]
    labels = tuple(distinct([tree.name(plan, player) for plan in own]) for player, own in enumerate(plans))

    def payoffs_at(positions: tuple[int, ...]) -> Pair:
        chosen = (own[position] for own, position in zip(plans, positions, strict=True))
        return outcome(tree.root, {infoset: action for plan in chosen for infoset, action in plan.items()})

    return StrategicGame.tabulated(labels, payoffs_at)


def simultaneous(game: Game) -> Tree:
    """Row moves, and then Column without seeing it."""
    leaves = [tuple(Node(game.payoffs((i, j))) for j in range(len(game.cols))) for i in range(len(game.rows))]
    return Tree(
        Node(None, Player.ROW, 0, game.rows, tuple(Node(None, Player.COLUMN, 1, game.cols, each) for each in leaves))
    )


def distinct(labels: list[str]) -> tuple[str, ...]:
    """Empty and repeated labels get their place added."""
    times = Counter(labels)
    return tuple(
        label if label and times[label] == 1 else f"{label}_{n}".lstrip("_") for n, label in enumerate(labels, 1)
    )
