"""The parts that need only a matrix."""

from generator.loans import Loan
from solver.strategic.game import Game

_DELETION = "a game with a strictly dominated strategy"
_FEW_STRATEGIES = "a game of up to 12 strategies in all"
_ZERO_SUM = "a zero-sum game (zero_sum = true)"
_SMALL = "a game of up to 6x6"
_FINITE = f"{_SMALL} with finitely many equilibria, in which deleting dominated strategies leaves at most 12 cells"
_SYMMETRIC = (
    "a symmetric game of up to 6x6, with the strategies in the same order for both players, in which at most two "
    "mutants tie with any best response to itself"
)
_ONE_OUTCOME = f"{_SMALL} in which no tie leaves the outcome open"
_ONE_REPLY = f"{_SMALL} in which the second player has just one best reply to each first move"
_DILEMMA = "a 2x2 prisoner’s dilemma"

ON_MATRICES = {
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
    "competitive": Loan("classify", "competitive", "a game that shows both players’ payoffs in each cell"),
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
    "all_equilibria": Loan("all-equilibria", "all_equilibria", _FINITE),
    "switchers": Loan("all-equilibria", "switchers", _SMALL),
    "row_payoff_formulas": Loan("all-equilibria", "row_payoff_formulas", "a game of 2 or 3 columns and up to 6 rows"),
    "column_payoff_formulas": Loan(
        "all-equilibria", "column_payoff_formulas", "a game of 2 or 3 rows and up to 6 columns"
    ),
    "stable": Loan("all-equilibria", "stable", _SYMMETRIC),
    "row_first_replies": Loan("timing", "row_first_replies", _ONE_REPLY),
    "row_first": Loan("timing", "row_first", _ONE_OUTCOME),
    "column_first_replies": Loan("timing", "column_first_replies", _ONE_REPLY),
    "column_first": Loan("timing", "column_first", _ONE_OUTCOME),
    "finitely_repeated": Loan("timing", "finitely_repeated", f"{_SMALL} in which iterated deletion leaves one cell"),
    "grim_discount": Loan("timing", "grim_discount", _DILEMMA),
    "grim_holds": Loan("timing", "grim_holds", _DILEMMA),
}


def is_told(name: str, game: object) -> bool:
    """Say whether a statement has to tell the answer: one with a single payoff in a cell calls the game zero-sum."""
    return name == "competitive" and isinstance(game, Game) and game.single_entry
