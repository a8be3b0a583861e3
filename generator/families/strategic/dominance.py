"""Iterated deletion of strictly dominated strategies."""

from generator.planting.deletions import Options, candidates, check, confirms, plant
from generator.planting.shortcuts import best_joint_cells, cell_shortcuts, lucky_mistakes
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from grader.board import Board
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.mistakes import misread_dominations, misread_games
from grader.judges.numbers import Payoffs
from grader.judges.order import Order, steps_of
from grader.judges.sets import Cells, Dominated
from solver.strategic.dominance import (
    Elimination,
    Remaining,
    dominant,
    dominated,
    dominated_strategies,
    iterated_deletion,
)
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game, Strategy


def shortcuts(game: Game) -> Shortcuts:
    """Weak deletion ends at the same cell, and preferring the worse strategy never does. Those are theorems."""
    # Deletion can end at a cell only if that is the one equilibrium, which is quicker to find.
    solution, misreadings = pure_equilibria(game), misread_games(game)
    ends = [(name, pure_equilibria(misread)) for name, misread in misreadings]
    starts = [("weak-for-strict", dominated_strategies(game, weak=True))]
    # Where Row alone starts a zero-sum game, a Column who maximises has nothing to delete either. That is a theorem.
    starts += [(name, dominated_strategies(misread)) for name, misread in misreadings if not game.single_entry]
    return {
        "dominated": lucky_mistakes(dominated_strategies(game), starts),
        "solution": cell_shortcuts(game, solution) | lucky_mistakes(solution, ends),
        "payoffs": {"payoffs-swapped": len(set(game.payoffs(solution[0]))) == 1},
    }


def difficulty(game: Game) -> dict[str, int]:
    elimination = iterated_deletion(game)
    return {
        "rounds": len(elimination.rounds),
        "deletions": len(elimination.deletions),
        "dominated at the start": len(dominated(game)),
    }


def _worst_somewhere(game: Game) -> tuple[Strategy, ...]:
    return tuple(
        Strategy(player, position)
        for player, table in zip(PLAYERS, game.tables, strict=True)
        for position, line in enumerate(table)
        if any(payoff == min(other[j] for other in table) for j, payoff in enumerate(line))
    )


def _dominated_question(board: Board, elimination: Elimination) -> Dominated:
    game = board.game
    slips = [("weak-for-strict", dominated_strategies(game, weak=True))]
    dominating = (tuple(dominant(game)), tuple({deletion.dominator: None for deletion in dominated(game)}))
    slips += [("dominant-for-dominated", strategies) for strategies in dominating]
    slips += [(name, dominated_strategies(misread)) for name, misread in misread_dominations(game)]
    traps = (
        ("weak-for-strict", dominated_strategies(game, weak=True)),
        ("deleted-too-early", tuple(deletion.strategy for deletion in elimination.deletions)),
        ("judged-from-one-column", _worst_somewhere(game)),
    )
    return Dominated(board=board, key=dominated_strategies(game), slips=tuple(slips), traps=traps)


def _solution_question(board: Board, elimination: Elimination) -> Cells:
    game = board.game
    slips: list[tuple[str, tuple[Cell, ...]]] = []
    remaining = Remaining.all_of(game)
    for deletions in elimination.rounds[:-1]:
        remaining = remaining.without(deletion.strategy for deletion in deletions)
        slips.append(("stopped-too-soon", remaining.cells))
    slips.append(("weak-for-strict", iterated_deletion(game, weak=True).survivors.cells))
    slips += [] if game.zero_sum else [("best-joint-cell", (cell,)) for cell in best_joint_cells(game)]
    for name, misread in misread_dominations(game):
        if (mistaken := iterated_deletion(misread)).rounds:
            slips.append((name, mistaken.survivors.cells))
    return Cells(
        board=board,
        concept="survivors",
        key=elimination.survivors.cells,
        slips=tuple(slips),
        follows=(Link("survivors", ("order",)), Link("survivors", ("steps",))),
    )


def questions(game: Game, style: Style) -> dict[str, AnyQuestion]:
    board = style.board(game)
    elimination = iterated_deletion(board.game)
    steps = steps_of(elimination)
    asked: dict[str, AnyQuestion] = {
        "dominated": _dominated_question(board, elimination),
        "order": Order(board=board, key=steps),
        "steps": Order(board=board, key=steps, dominators=True),
        "solution": _solution_question(board, elimination),
    }
    if elimination.solved:
        key = board.game.payoffs(elimination.survivors.cells[0])
        asked["payoffs"] = Payoffs(board=board, key=key, follows=(Link("payoffs", ("solution",)),))
    return asked


def working(game: Game, style: Style) -> dict[str, object]:
    elimination = iterated_deletion(game)
    row, column = game.payoffs(elimination.survivors.cells[0])
    better = [cell for cell in game.cells if game.payoff(ROW, cell) > row and game.payoff(COLUMN, cell) > column]
    return {"elimination": elimination, "better_for_both": better if elimination.solved else []}


FAMILY = Family(
    name="dominance",
    summary="Games that iterated deletion of dominated strategies solves",
    title="Iterated deletion",
    order=10,
    defaults=Options(),
    drawn=Game,
    parts={
        "dominated": "The strategies that are dominated in the whole game",
        "order": "An order of deletion; any valid order is right",
        "steps": "An order of deletion, with a dominator for each step",
        "solution": "What survives",
        "payoffs": "The payoffs at the solution; needs a game in which one cell survives",
    },
    default_parts=("order", "solution"),
    levels={
        "easy": {"size": ["2x3", "3x2"], "rounds": [2, 3], "parts": ["dominated", "solution", "payoffs"]},
        "medium": {"size": "4x4", "rounds": [3, 4], "parts": ["order", "solution"]},
        "hard": {"size": "5x5", "rounds": [6, 7, 8], "parts": ["steps", "solution"]},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    candidates=candidates,
    shortcuts=shortcuts,
    difficulty=difficulty,
    questions=questions,
    working=working,
)
