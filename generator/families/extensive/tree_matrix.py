"""From a tree to its matrix and back, and counting its strategies and subgames."""

from dataclasses import dataclass, replace
from math import prod
from string import ascii_lowercase

from generator import settings
from generator.planting import tree_shapes
from generator.planting.odds import as_planted, closest
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.settings import Range, setting
from generator.stream import Stream
from grader.board import NO_GAME
from grader.issued.prose import TreeFigure
from grader.judges import AnyQuestion
from grader.judges.blanks import Fill
from grader.judges.general import Value
from inputs.errors import InputError
from inputs.phrasing import counted, listed
from solver.extensive.subgames import subgames
from solver.extensive.trees import Node, Tree, path, paths_to_leaves, strategic_form
from solver.strategic.game import COLUMN, PLAYERS, ROW, Player

_MOST_CELLS = 36
_MOST_PRINTED = 4
_MOST_PAIRS = 4
_MOST_WIDE = 4
_TREES_TRIED = 24


@dataclass(frozen=True)
class Options:
    moves: int = setting(
        3,
        settings.whole(2, 10),
        "Information sets. The matrix has 6 cells for 2, 12 for 3, 24 for 4, and then too many",
    )
    hidden: bool = setting(True, settings.flag, "Whether dotted lines join some nodes")
    given: str = setting(
        "tree", settings.one_of("tree", "matrix"), "Which of the two shows the payoffs: tree or matrix"
    )
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")


@dataclass(frozen=True)
class Forms:
    tree: Tree
    given: str


def check(options: Options) -> None:
    if options.given == "matrix" and options.moves > _MOST_PRINTED:
        raise InputError(f"with {options.moves} moves the matrix is too large to print. Set moves to 4 or fewer.")


def _attempt(options: Options, pairs: int, stream: Stream) -> Tree | None:
    """That many pairs of sister nodes are joined, and some information sets get a third action."""
    root = tree_shapes.random_shape(options.moves + 1 + pairs, stream, stream.choice(PLAYERS))
    for infoset in range(pairs):
        parents = [n for n in root.walk() if n.children and all(c.children and c.infoset < 0 for c in n.children)]
        if not parents:
            return None
        root = _with_children_joined(root, stream.choice(parents), infoset)
    tree = tree_shapes.numbered(root)
    # Where the matrix is too large to print, their number varies, and with it the counts of strategies.
    fewest, most = int(2**options.moves <= _MOST_CELLS), _MOST_WIDE if options.moves > _MOST_PRINTED else 1
    wide = stream.shuffled(tree.infosets)[: stream.between(fewest, most)]

    def widened(node: Node) -> Node:
        extra = node.infoset in wide
        return replace(node, actions=node.actions + ("",) * extra, children=node.children + (Node((0, 0)),) * extra)

    tree = tree_shapes.lettered(Tree(tree_shapes.changed(tree.root, widened)))
    return tree_shapes.with_payoffs(tree, tree_shapes.random_pairs(options.payoffs, stream))


def _with_children_joined(root: Node, parent: Node, infoset: int) -> Node:
    joined = replace(parent, children=tuple(replace(child, infoset=infoset) for child in parent.children))
    return tree_shapes.changed(root, lambda node: joined if node is parent else node)


def plant(options: Options, stream: Stream) -> Forms:
    """The number of joined pairs decides that of subgames, so it is drawn first."""
    pairs = options.hidden * stream.between(1, min(_MOST_PAIRS, options.moves - 1))
    # Left alone, the players would mostly share the moves evenly, and so have the same few counts of strategies.
    row_moves = (options.moves + stream.between(-2, 3)) // 2

    def giveaways(tree: Tree) -> int:
        if options.given == "matrix":
            return _reads_in_order(tree)
        if _is_small(tree):  # it has so few counts that ruling any out would give the others away
            return 0
        # Each player gets a dotted line if there are two, so that it matters to her count.
        owners = {node.player for infoset, node in tree.infosets.items() if tree.sizes[infoset] > 1}
        return min(pairs, len(PLAYERS)) - len(owners) + (len(tree.infosets_of(ROW)) != row_moves)

    return Forms(closest(lambda: _attempt(options, pairs, stream), giveaways, _TREES_TRIED), options.given)


def confirms(options: Options, drawn: Forms) -> bool:
    return len(drawn.tree.infosets) == options.moves and drawn.tree.has_hidden_moves == options.hidden


def _is_small(tree: Tree) -> bool:
    return tree.strategy_count(ROW) * tree.strategy_count(COLUMN) <= _MOST_CELLS


def _can_fill_leaves(tree: Tree) -> bool:
    """Each leaf has to be the sure outcome of some cell."""
    fits = _is_small(tree) and not tree.has_chance and len(tree.leaves) <= len(ascii_lowercase)
    return fits and len(_cells_of_leaves(tree)) == len(tree.leaves)


def around(tree: Tree, options: Options, stream: Stream) -> Forms:
    if options.given == "matrix" and not _can_fill_leaves(tree):
        raise InputError(
            f'given = "matrix" needs a tree without chance, of up to {_MOST_CELLS} cells. Set given = "tree".'
        )
    return Forms(tree, options.given)


def _cells_of_leaves(tree: Tree) -> list[tuple[int, int]]:
    rows, cols = (tree.strategies(player) for player in PLAYERS)
    paths = {(i, j): path(tree, row | col) for i, row in enumerate(rows) for j, col in enumerate(cols)}
    found = (
        next((cell for cell, taken in paths.items() if taken == route), None) for route in paths_to_leaves(tree.root)
    )
    return [cell for cell in found if cell]


def _miscounts(tree: Tree, player: Player) -> dict[str, int]:
    sets = [tree.infosets[infoset] for infoset in tree.infosets_of(player)]
    return {
        "counts-added": sum(len(node.actions) for node in sets),
        "information-set-ignored": prod(len(node.actions) ** tree.sizes[node.infoset] for node in sets),
    }


def _count_shortcuts(tree: Tree, player: Player) -> dict[str, bool]:
    guesses = _miscounts(tree, player) | {"the number of leaves": len(tree.leaves)}
    return {name: guess == tree.strategy_count(player) for name, guess in guesses.items()}


def _reads_in_order(tree: Tree) -> bool:
    """Whether the leaves, from left to right, come in the order in which the matrix first shows them."""
    cells = _cells_of_leaves(tree)
    return cells == sorted(cells)


def shortcuts(drawn: Forms) -> Shortcuts:
    if drawn.given == "matrix":
        return {"leaves": {"the matrix read in order": _reads_in_order(drawn.tree)}}
    return {"row_count": _count_shortcuts(drawn.tree, ROW), "column_count": _count_shortcuts(drawn.tree, COLUMN)}


def _count_question(tree: Tree, player: Player) -> Value:
    sets = counted(len(tree.infosets_of(player)), "information set")
    return Value(
        key=tree.strategy_count(player),
        hint=f"This player chooses at {sets}, and a strategy names an action at each.",
        slips=tuple(_miscounts(tree, player).items()),
    )


def questions(drawn: Forms, style: Style) -> dict[str, AnyQuestion]:
    tree = drawn.tree
    inner = sum(bool(node.children) for node in tree.root.walk())
    asked: dict[str, AnyQuestion] = {
        "subgames": Value(
            key=len(subgames(tree)),
            hint=f"Of the {inner} nodes that are not leaves, count those whose tree cuts no dotted line.",
            words=("subgame", "subgames", "including", "counting", "whole", "total"),
            slips=(("information-set-ignored", inner),),
        )
    }
    if drawn.given == "matrix":
        game, cells = strategic_form(tree), _cells_of_leaves(tree)
        routes = [
            listed(tree.infosets[i].actions[action] for i, action in route.items())
            for route in paths_to_leaves(tree.root)
        ]
        asked["leaves"] = Fill(
            board=NO_GAME,
            names=tuple((letter,) for letter in ascii_lowercase[: len(cells)]),
            key=tuple(map(game.payoffs, cells)),
            hints=tuple(
                f"it is reached by {route}. Find a cell whose strategies hold those actions." for route in routes
            ),
        )
        return asked
    asked |= {"row_count": _count_question(tree, ROW), "column_count": _count_question(tree, COLUMN)}
    if _is_small(tree):
        game, (rows, cols) = strategic_form(tree), (tree.strategies(player) for player in PLAYERS)
        paths = [
            listed(tree.infosets[i].actions[a] for i, a in path(tree, row | col).items())
            for row in rows
            for col in cols
        ]
        weigh = ", and weigh each leaf by its chance" * tree.has_chance
        asked["matrix"] = Fill(
            board=NO_GAME,
            names=tuple(tuple(f"({row}, {col})" for col in game.cols) for row in game.rows),
            key=tuple(map(game.payoffs, game.cells)),
            hints=tuple(f"follow {taken} through the tree{weigh}." for taken in paths),
        )
    return asked


def working(drawn: Forms, style: Style) -> dict[str, object]:
    tree, players = drawn.tree, (style.row_player, style.column_player)
    is_matrix_given, starts = drawn.given == "matrix", subgames(tree)
    return {
        **tree_shapes.described(tree, players),
        "lettered_tree": TreeFigure(tree, players, lettered=True),
        "subgame_tree": TreeFigure(
            tree, players, ringed=tuple(i for i, n in enumerate(tree.root.walk()) if any(n is s for s in starts))
        ),
        "form": strategic_form(tree) if _is_small(tree) else None,
        "matrix_given": is_matrix_given,
        "leaf_cells": dict(zip(ascii_lowercase, _cells_of_leaves(tree), strict=False)) if is_matrix_given else {},
        "counts": [tree.strategy_count(player) for player in PLAYERS],
        "subgames": len(starts),
    }


FAMILY = Family(
    name="tree-matrix",
    summary="From a tree to its matrix and back; counting strategies and subgames",
    title="Trees and matrices",
    order=130,
    defaults=Options(),
    drawn=Forms,
    parts={
        "row_count": 'How many strategies the row player has; needs given = "tree"',
        "column_count": 'How many strategies the column player has; needs given = "tree"',
        "subgames": "How many subgames there are",
        "matrix": 'Fill in the matrix, whose labels give the counts away; needs given = "tree" and at most 36 cells',
        "leaves": 'Fill in the tree\'s payoffs; needs given = "matrix"',
    },
    default_parts=("matrix|leaves|row_count", "subgames"),
    levels={
        "easy": {"moves": 2, "hidden": False, "given": "matrix", "parts": ["leaves"]},
        "medium": {"moves": 2, "hidden": [False, True], "parts": ["matrix", "subgames"]},
        "hard": {"moves": 3, "parts": ["row_count", "column_count", "subgames"]},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda drawn: {
        "information sets": len(drawn.tree.infosets),
        "cells": prod(map(drawn.tree.strategy_count, PLAYERS)),
        "leaves": len(drawn.tree.leaves),
    },
    questions=questions,
    working=working,
    read=tree_shapes.read_tree,
    around=around,
    own_options=("given",),
    export=lambda drawn: tree_shapes.exported(drawn.tree),
)
