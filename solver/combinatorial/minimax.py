"""Trees in which Max and Min take turns, Max first, and alpha-beta search from left to right.

A leaf's value is its number. A Max node's is the largest of its children's, and a Min node's the smallest.

In the search a node starts with its parent's alpha and beta. Each child's value raises a Max node's alpha, or lowers
a Min node's beta. Once alpha >= beta, the node's other children are skipped: a cut-off.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import prod
from typing import NamedTuple

from solver.combinatorial.positions import Position

# I and O would pass for numbers.
LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
_MOVES = {2: ("left", "right"), 3: ("left", "middle", "right")}

# The children that lead from the top to a node, by their places.
Node = tuple[int, ...]


def is_max(node: Node) -> bool:
    return len(node) % 2 == 0


@lru_cache(maxsize=1024)
def _under(branching: tuple[int, ...], node: Node) -> slice:
    first = sum(place * prod(branching[level:]) for level, place in enumerate(node, 1))
    return slice(first, first + prod(branching[len(node) :]))


@dataclass(frozen=True)
class MaxMinTree(Position):
    """`branching` goes by level, from the top. Play stands `at` a node."""

    branching: tuple[int, ...]
    leaves: tuple[int, ...]
    at: Node = ()

    def children(self, node: Node) -> list[Node]:
        return [(*node, n) for n in range(self.branching[len(node)])] if len(node) < len(self.branching) else []

    def nodes(self, top: Node = ()) -> Iterator[Node]:
        yield top
        for child in self.children(top):
            yield from self.nodes(child)

    def under(self, node: Node) -> slice:
        """Say which of the leaves lie under the node."""
        return _under(self.branching, node)

    def letters(self, node: Node = ()) -> str:
        return LETTERS[self.under(node)]

    def minimax(self, node: Node = ()) -> int:
        values: Sequence[int] = self.leaves[self.under(node)]
        for level in reversed(range(len(node), len(self.branching))):
            best, count = min if level % 2 else max, self.branching[level]
            values = [best(values[first : first + count]) for first in range(0, len(values), count)]
        return values[0]

    def moves(self) -> dict[str, "MaxMinTree"]:
        children = self.children(self.at)
        return {_MOVES[len(children)][child[-1]]: replace(self, at=child) for child in children}

    def value(self) -> int:
        return self.minimax(self.at) if is_max(self.at) else -self.minimax(self.at)

    def result(self) -> int:
        return self.value()


class Bound(NamedTuple):
    """An alpha or a beta, and the node that set it."""

    value: int
    node: Node


class Cut(NamedTuple):
    node: Node
    alpha: Bound
    beta: Bound
    skipped: str

    @property
    def is_deep(self) -> bool:
        return abs(len(self.alpha.node) - len(self.beta.node)) > 1


@dataclass
class Search:
    """The record of a search: each node's alpha and beta on arrival, or None, and the value that it hands back."""

    windows: dict[Node, tuple[Bound | None, Bound | None]] = field(default_factory=dict)
    values: dict[Node, int] = field(default_factory=dict)
    cuts: list[Cut] = field(default_factory=list)

    @property
    def skipped(self) -> tuple[str, ...]:
        return tuple(letter for cut in self.cuts for letter in cut.skipped)


def alpha_beta(tree: MaxMinTree, notices: Callable[[Cut], bool] = lambda cut: True) -> Search:
    """Search the tree, making only the cut-offs that the searcher `notices`."""
    search = Search()

    def visit(node: Node, alpha: Bound | None, beta: Bound | None) -> int:
        search.windows[node] = alpha, beta
        children, found = tree.children(node), []
        for child in children:
            found.append(value := visit(child, alpha, beta))
            if is_max(node) and (alpha is None or value > alpha.value):
                alpha = Bound(value, node)
            elif not is_max(node) and (beta is None or value < beta.value):
                beta = Bound(value, node)
            if alpha and beta and alpha.value >= beta.value:
                cut = Cut(node, alpha, beta, "".join(map(tree.letters, children[len(found) :])))
                if cut.skipped and notices(cut):
                    search.cuts.append(cut)
                    break
        search.values[node] = (max if is_max(node) else min)(found or tree.leaves[tree.under(node)])
        return search.values[node]

    visit((), None, None)
    return search
