"""Planting Max/Min trees on which the usual mistakes show, and positions of tic-tac-toe in which the move matters."""

from math import prod

from generator.planting.odds import closest, different
from generator.planting.pieces import first_found
from generator.settings import Range
from generator.stream import Stream
from solver.combinatorial.minimax import MaxMinTree, alpha_beta, is_max
from solver.combinatorial.positions import DRAW, WIN
from solver.combinatorial.tic_tac_toe import FREE, SQUARES, TicTacToe


def skipping_slips(tree: MaxMinTree) -> dict[str, tuple[str, ...]]:
    """Find what is skipped by one who overlooks a kind of cut-off, for the kinds that such a tree can have."""
    slips, depth = {}, len(tree.branching)
    if depth > 3:
        slips["deep-cut-off-missed"] = alpha_beta(tree, lambda cut: not cut.is_deep).skipped
    if depth > 2:
        slips["cut-only-at-min"] = alpha_beta(tree, lambda cut: not is_max(cut.node)).skipped
    if len(set(tree.leaves)) < len(tree.leaves):
        slips["no-cut-off-on-equal"] = alpha_beta(tree, lambda cut: cut.alpha.value > cut.beta.value).skipped
    return slips


def with_roles_swapped(tree: MaxMinTree) -> int:
    return -MaxMinTree(tree.branching, tuple(-leaf for leaf in tree.leaves)).minimax()


def planted_tree(branching: tuple[int, ...], stream: Stream) -> MaxMinTree:
    count, best, greed_pays = prod(branching), stream.below(branching[0]), stream.chance(1, branching[0])

    def attempt() -> MaxMinTree | None:
        tree = MaxMinTree(branching, tuple(different(count, Range(1, 30), stream)))
        branches = [tree.leaves[tree.under(child)] for child in tree.children(())]
        (found,) = max(tree.children(()), key=tree.minimax)
        if (max(tree.leaves) in branches[found]) != greed_pays:
            return None
        branches.insert(best, branches.pop(found))
        return MaxMinTree(branching, sum(branches, ()))

    def faults(tree: MaxMinTree) -> int:
        skipped = alpha_beta(tree).skipped
        return [*skipping_slips(tree).values()].count(skipped) + (with_roles_swapped(tree) == tree.minimax())

    return closest(attempt, faults, 100, lambda tree: bool(alpha_beta(tree).cuts))


def is_worth_asking(board: TicTacToe) -> bool:
    """Say whether nobody wins at once, and the move matters."""
    return not board.threats(board.mover) and len(board.best_moves()) < len(board.moves())


def planted_board(marks: int, stream: Stream) -> TicTacToe:
    value, must_block = stream.choice((WIN, DRAW)), marks > 2 and stream.chance(1, 3)
    return first_found(
        lambda: TicTacToe("".join(stream.shuffled("XOXOX"[:marks].ljust(len(SQUARES), FREE)))),
        lambda board: (
            bool(board.threats(board.waiter)) == must_block and is_worth_asking(board) and board.value() == value
        ),
    )
