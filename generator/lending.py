"""The parts that need only a matrix or only a tree. A family that shows one, the host, borrows them from lenders.

A lender words its parts as on its own sheets. Its template's macro `definitions` follows the host's statement, and
leaves out the terms that are `already_defined`: those that the host and earlier lenders list in `defines`. The host's
optional macro `borrowing`, and then the lender's `proviso(part)`, lead into a borrowed part's prompt.
"""

from collections.abc import Mapping
from typing import NamedTuple

from generator.catalogue import family_named
from generator.problems.family import Family
from generator.problems.problem import Part, Problem
from generator.stream import Stream
from grader.issued.encoding import encode
from inputs.errors import InputError
from solver.extensive.trees import Tree


class Loan(NamedTuple):
    """`part` is the lender's name for it, and `needs` is what some games lack."""

    lender: str
    part: str
    needs: str = ""


_DELETION = "a game with a strictly dominated strategy"
_FEW_STRATEGIES = "a game of up to 12 strategies in all"
_ZERO_SUM = "a zero-sum game (zero_sum = true)"
_SMALL = "a game of up to 6x6"
_PERFECT = "a tree with 1 to 8 pure subgame-perfect equilibria"

# By what a family shows, and then by the name that its `parts` use. A sheet defines the lenders' terms in this order.
LOANS = {
    "matrix": {
        "dominated": Loan("dominance", "dominated"),
        "order": Loan("dominance", "order"),
        "steps": Loan("dominance", "steps"),
        "solution": Loan("dominance", "solution"),
        "payoffs": Loan("dominance", "payoffs", "a game in which one cell survives"),
        "strictly_dominated": Loan("weak-dominance", "strictly_dominated", _FEW_STRATEGIES),
        "weakly_dominated": Loan("weak-dominance", "weakly_dominated", _FEW_STRATEGIES),
        "weak_order": Loan("weak-dominance", "order", _FEW_STRATEGIES),
        "other_order": Loan("weak-dominance", "other_order", f"{_FEW_STRATEGIES}, with two ends to weak deletion"),
        "lost": Loan("weak-dominance", "lost", _FEW_STRATEGIES),
        "layers": Loan("knowledge-layers", "layers", _DELETION),
        "whose": Loan("knowledge-layers", "whose", _DELETION),
        "ruled_out": Loan("knowledge-layers", "ruled_out", _DELETION),
        "best_responses": Loan("equilibria", "best_responses"),
        "equilibria": Loan("equilibria", "equilibria"),
        "dominant": Loan("classify", "dominant"),
        "pareto": Loan("classify", "pareto"),
        "kind": Loan("classify", "kind", "a 2x2 game whose players do not rank the cells in opposite orders"),
        "competitive": Loan("classify", "competitive"),
        "same": Loan("classify", "same"),
        "row_minima": Loan("saddle", "row_minima", _ZERO_SUM),
        "column_maxima": Loan("saddle", "column_maxima", _ZERO_SUM),
        "maximin": Loan("saddle", "maximin", _ZERO_SUM),
        "minimax": Loan("saddle", "minimax", _ZERO_SUM),
        "saddles": Loan("saddle", "saddles", _ZERO_SUM),
        "row_mix": Loan("mixed", "row_mix", _SMALL),
        "column_mix": Loan("mixed", "column_mix", _SMALL),
        "value": Loan("mixed", "value", "a zero-sum game (zero_sum = true) of up to 6x6"),
        "expected_payoffs": Loan("mixed", "payoffs", _SMALL),
        "best_response": Loan("mixed", "best_response", _SMALL),
        "mixed_dominated": Loan("mixed-dominance", "dominated"),
        "mix": Loan("mixed-dominance", "mix", "a strategy that only a mix dominates"),
        "rationalizable": Loan("mixed-dominance", "rationalizable"),
    },
    "tree": {
        "strategies": Loan("backward-induction", "strategies", _PERFECT),
        "path": Loan("backward-induction", "path", f"{_PERFECT}, and without chance"),
        "payoffs": Loan("backward-induction", "payoffs", _PERFECT),
        "threat": Loan("backward-induction", "threat", f"{_PERFECT}, and with another pure Nash equilibrium"),
        "row_count": Loan("tree-matrix", "row_count"),
        "column_count": Loan("tree-matrix", "column_count"),
        "subgames": Loan("tree-matrix", "subgames"),
        "matrix": Loan("tree-matrix", "matrix", "a tree whose matrix has at most 36 cells"),
    },
}


def loans_to(host: Family) -> dict[str, Loan]:
    """Give the parts that a family may borrow. Where a name is that of a part of its own, its own meaning stays."""
    loans = LOANS.get(host.kind.shows, {})
    return {name: loan for name, loan in loans.items() if name not in host.parts and loan.lender != host.name}


def listed_parts(family: Family) -> Mapping[str, Part]:
    """Give the parts that `list` and `generate` show: a family's own or, if it has none, all that it may borrow."""
    return family.parts or {
        name: family_named(lender).parts[part]._replace(needs=needs)
        for name, (lender, part, needs) in loans_to(family).items()
    }


def aliases(lender: Family, loans: Mapping[str, Loan]) -> dict[str, str]:
    """Give the host's name for each of the lender's parts that it does not call the same, or "" if it has none."""
    here = {loan.part: name for name, loan in loans.items() if loan.lender == lender.name}
    return {part: here.get(part, "") for part in lender.parts if here.get(part) != part}


def lent_problem(lender: Family, host: Problem) -> Problem | None:
    """Make the lender's problem on the host's game, if it takes that game. The game alone decides what is drawn."""
    shown = host.whole_game()
    try:
        game = lender.read(shown)
    except InputError:
        return None
    # Reading renames the actions of a tree if they could be misread, and the key would then not fit the sheet.
    if isinstance(shown, Tree) and game != shown:
        return None
    return lender.kind.from_game(game, lender.defaults, Stream("lent", lender.name, encode(shown).decode()))
