"""From a tree to its matrix and back, and counting its strategies and subgames."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod
from string import ascii_lowercase
from typing import Self

from generator import api
from generator.api import COLUMN, ROW, Game, InputError, Range, Stream, number, part, setting
from generator.planting import tree_shapes
from generator.problems.games import TreeProblem
from generator.problems.questions import owned_by
from generator.problems.tree_figures import placing, with_subgames_ringed
from generator.settings import payoffs_setting
from grader.board import Cast
from grader.issued.prose import TreeFigure
from grader.judges.blanks import Fill
from grader.judges.follow_through import Link
from grader.judges.tree_equilibria import TreeEquilibria, equilibria_of
from solver.extensive.subgames import subgames
from solver.extensive.trees import Node, Tree, path, paths_to_leaves, strategic_form
from solver.strategic.equilibria import all_stars, pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Player

_MOST_CELLS = 36
_MOST_EQUILIBRIA = 12
_MOST_PRINTED = 4
_MOST_PAIRS = 4
_MOST_WIDE = 4
_TREES_TRIED = 24


class Options(api.Settings):
    moves: int = setting(
        3, api.whole(2, 10), "Information sets. The matrix has 6 cells for 2, 12 for 3, 24 for 4, and then too many"
    )
    hidden: bool = setting(True, api.flag, "Whether dotted lines join some nodes")
    given: str = setting("tree", api.one_of("tree", "matrix"), "Which of the two shows the payoffs: tree or matrix")
    payoffs: Range = payoffs_setting()

    def check(self) -> None:
        if self.given == "matrix" and self.moves > _MOST_PRINTED:
            raise InputError(f"with {self.moves} moves the matrix is too large to print. Set moves to 4 or fewer.")


def _attempt(options: Options, pairs: int, stream: Stream) -> Tree | None:
    """That many pairs of sister nodes are joined, and some information sets get a third action."""
    shape = tree_shapes.random_shape(options.moves + 1 + pairs, stream, stream.choice(PLAYERS))
    if not (root := tree_shapes.with_sisters_joined(shape, pairs, stream)):
        return None
    tree = tree_shapes.numbered(root)
    # Where the matrix is too large to print, their number varies, and with it the counts of strategies.
    fewest, most = int(2**options.moves <= _MOST_CELLS), _MOST_WIDE if options.moves > _MOST_PRINTED else 1
    wide = stream.shuffled(tree.infosets)[: stream.between(fewest, most)]

    def widened(node: Node) -> Node:
        if node.infoset not in wide:
            return node
        return replace(node, actions=(*node.actions, ""), children=(*node.children, Node((0, 0))))

    tree = tree_shapes.lettered(Tree(tree_shapes.changed(tree.root, widened)))
    return tree_shapes.with_payoffs(tree, tree_shapes.random_pairs(options.payoffs, stream))


class TwoForms(TreeProblem):
    name = "tree-matrix"
    title = "Trees and matrices"
    summary = "From a tree to its matrix and back; counting strategies and subgames"
    defaults = Options()
    default_parts = ("matrix|leaves|row_count", "subgames")
    own_options = ("given",)
    levels = {
        "easy": {"moves": 2, "hidden": False, "given": "matrix", "parts": ["leaves"]},
        "medium": {"moves": 2, "hidden": [False, True], "parts": ["matrix", "equilibria", "subgames"]},
        "hard": {"moves": 3, "parts": ["decision_nodes", "terminal_nodes", "row_count", "column_count", "subgames"]},
    }

    given: str

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        """The number of joined pairs decides that of subgames, so it is drawn first."""
        pairs = options.hidden * stream.between(1, min(_MOST_PAIRS, options.moves - 1))
        # Left alone, the players would mostly share the moves evenly, and so have the same few counts of strategies.
        row_moves = (options.moves + stream.between(-2, 3)) // 2

        def giveaways(tree: Tree) -> int:
            drawn = cls(tree, options.given)
            if drawn.matrix_given:
                return drawn.reads_in_order
            if drawn.is_small:  # it has so few counts that ruling any out would give the others away
                return 0
            # Each player gets a dotted line if there are two, so that it matters to her count.
            owners = {node.player for infoset, node in tree.infosets.items() if tree.sizes[infoset] > 1}
            return min(pairs, len(PLAYERS)) - len(owners) + (len(tree.infosets_of(ROW)) != row_moves)

        return cls(api.closest(lambda: _attempt(options, pairs, stream), giveaways, _TREES_TRIED), options.given)

    @classmethod
    def from_game(cls, game: Tree, options: Options, stream: Stream) -> Self:
        problem = cls(game, options.given)
        # Each leaf has to be the sure outcome of some cell, and to get a letter.
        if problem.matrix_given and (
            game.has_chance or not problem.is_small or len(problem.leaf_cells) < len(game.leaves)
        ):
            raise InputError(
                f'given = "matrix" needs a tree without chance, of up to {_MOST_CELLS} cells. Set given = "tree".'
            )
        return problem

    def fits(self, options: Options) -> bool:
        return len(self.tree.infosets) == options.moves and self.tree.has_hidden_moves == options.hidden

    @property
    def matrix_given(self) -> bool:
        return self.given == "matrix"

    @property
    def counts(self) -> list[int]:
        return [self.tree.strategy_count(player) for player in PLAYERS]

    @property
    def is_small(self) -> bool:
        return prod(self.counts) <= _MOST_CELLS

    @cached_property
    def form(self) -> Game | None:
        return strategic_form(self.tree) if self.is_small else None

    @property
    def marks(self) -> dict[str, object]:
        """The best responses and the equilibria in its matrix."""
        return {"stars": all_stars(self.form), "boxed": pure_equilibria(self.form)} if self.form else {}

    @property
    def node_counts(self) -> list[int]:
        """How many nodes each player moves at."""
        return [sum(map(self.tree.sizes.__getitem__, self.tree.infosets_of(player))) for player in PLAYERS]

    @property
    def inner_nodes(self) -> int:
        return sum(bool(node.children) for node in self.tree.root.walk())

    @cached_property
    def _paths(self) -> dict[Cell, dict[int, int]]:
        """The actions that are really taken in each cell."""
        rows, cols = (enumerate(self.tree.strategies(player)) for player in PLAYERS)
        return {(i, j): path(self.tree, row | col) for (i, row), (j, col) in product(rows, cols)}

    @cached_property
    def leaf_cells(self) -> dict[str, Cell]:
        """The first cell that leads to each lettered leaf."""
        routes = paths_to_leaves(self.tree.root) if self.matrix_given else []
        found = (next((cell for cell, taken in self._paths.items() if taken == route), None) for route in routes)
        return dict(zip(ascii_lowercase, filter(None, found), strict=False))

    @property
    def reads_in_order(self) -> bool:
        """Whether the leaves, from left to right, come in the order in which the matrix first shows them."""
        return list(self.leaf_cells.values()) == sorted(self.leaf_cells.values())

    def _miscounts(self, player: Player) -> dict[str, int]:
        sets = [self.tree.infosets[infoset] for infoset in self.tree.infosets_of(player)]
        return {
            "counts-added": sum(len(node.actions) for node in sets),
            "information-set-ignored": prod(len(node.actions) ** self.tree.sizes[node.infoset] for node in sets),
        }

    @part("How many strategies the row player has", needs='given = "tree"')
    def ask_row_count(self) -> api.Question | None:
        return self._count(ROW)

    @part("How many strategies the column player has", needs='given = "tree"')
    def ask_column_count(self) -> api.Question | None:
        return self._count(COLUMN)

    def _count(self, player: Player) -> api.Question | None:
        if self.matrix_given:
            return None
        return number(self.counts[player], slips=self._miscounts(player), owner=owned_by(player, self.style.players))

    @part("How many subgames there are")
    def ask_subgames(self) -> api.Question:
        words = "subgame subgames including counting whole total"
        return number(len(subgames(self.tree)), slips={"information-set-ignored": self.inner_nodes}, words=words)

    @part("Fill in the matrix, whose labels give the counts away", needs='given = "tree" and at most 36 cells')
    def ask_matrix(self) -> api.Question | None:
        if self.matrix_given or not (form := self.form):
            return None
        return Fill(
            names=tuple(tuple(f"({row}, {col})" for col in form.cols) for row in form.rows),
            key=tuple(map(form.payoffs, form.cells)),
            hints=tuple(self.say("path_of_cell", self.tree.actions_in(taken)) for taken in self._paths.values()),
        )

    @part("Fill in the tree's payoffs", needs='given = "matrix"')
    def ask_leaves(self) -> api.Question | None:
        if not self.matrix_given:
            return None
        routes = map(self.tree.actions_in, paths_to_leaves(self.tree.root))
        return Fill(
            names=tuple((letter,) for letter in self.leaf_cells),
            key=tuple(self.tree.leaves),
            hints=tuple(self.say("path_to_leaf", route) for route in routes),
        )

    @part("All pure Nash equilibria", needs="at most 36 cells, and at most 12 equilibria")
    def ask_equilibria(self) -> api.Question | None:
        if not self.is_small or len(key := equilibria_of(self.tree, "nash")) > _MOST_EQUILIBRIA:
            return None
        cast, follows = Cast(self.style.players), () if self.matrix_given else (Link("matrix", ("matrix",)),)
        return TreeEquilibria(cast=cast, tree=self.tree, key=key, concept="nash", follows=follows)

    @part("How many decision nodes there are")
    def ask_decision_nodes(self) -> api.Question:
        tree = self.tree
        slips = {
            "leaves-counted": self.inner_nodes + len(tree.leaves),
            "chance-counted": self.inner_nodes if tree.has_chance else None,
            "sets-for-nodes": len(tree.infosets) if tree.has_hidden_moves else None,
        }
        return number(tree.sizes.total(), slips=slips, words="decision total")

    @part("How many terminal nodes there are")
    def ask_terminal_nodes(self) -> api.Question:
        leaves = self.tree.leaves
        slips = {"equal-leaves-merged": len(set(leaves)) if len(set(leaves)) < len(leaves) else None}
        return number(len(leaves), slips=slips, words="terminal leaf leaves end total")

    @part("How many information sets there are")
    def ask_information_sets(self) -> api.Question:
        sizes = self.tree.sizes
        slips = {"nodes-for-sets": sizes.total(), "lone-nodes-left-out": sum(size > 1 for size in sizes.values())}
        return number(len(sizes), slips=slips, words="information info sets total")

    def shortcuts(self) -> api.Shortcuts:
        if self.matrix_given:
            return {"leaves": {"the matrix read in order": self.reads_in_order}}

        def lucky(player: Player) -> dict[str, bool]:
            guesses = self._miscounts(player) | {"the number of leaves": len(self.tree.leaves)}
            return {name: guess == self.counts[player] for name, guess in guesses.items()}

        return {"row_count": lucky(ROW), "column_count": lucky(COLUMN)}

    def difficulty(self) -> dict[str, int]:
        tree = self.tree
        return {"information sets": len(tree.infosets), "cells": prod(self.counts), "leaves": len(tree.leaves)}

    def working(self) -> dict[str, object]:
        tree, players = self.tree, self.style.players
        return {
            **super().working(),
            "lettered_tree": TreeFigure(tree, players, lettered=True),
            "subgame_tree": with_subgames_ringed(tree, players),
            "subgames": len(subgames(tree)),
            **placing(tree),
            # The root's actions that do not end the game.
            "leads_on": [tree.root.actions[i] for i, node in enumerate(tree.root.children) if node.children],
        }
