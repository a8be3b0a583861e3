"""What kind of game it is, whatever scale its payoffs are on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import prod

from generator.planting.classes import Options, as_matrix, bent, check, planter
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.shortcuts import best_joint_cells
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.stream import Stream
from grader.board import Board
from grader.judges import AnyQuestion
from grader.judges.general import YES_OR_NO, Choice, Strategies
from grader.judges.sets import Cells
from solver.exact import Exact
from solver.formats.json_games import game_to_json
from solver.strategic import classes
from solver.strategic.classes import payoff_list
from solver.strategic.dominance import dominant, dominated_strategies
from solver.strategic.equilibria import all_stars, best_responses, is_strict, pure_equilibria
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game, Player, Strategy, transposed

# In a larger game the shortcuts seldom work, so fewer are compared.
_CELLS_WEIGHED = 120
_NAMES = {
    "dilemma": "Prisoner’s Dilemma",
    "coordination": "coordination",
    "chicken": "chicken",
    "other": "none of these",
}
_SPELLINGS = {
    "dilemma": ("pd", "dilemma", "prisoner dilemma"),
    "coordination": ("co-ordination", "stag hunt", "battle of the sexes"),
    "chicken": ("hawk-dove", "hawk dove"),
    "other": ("none", "other", "neither", "none of the above", "none of them"),
}


@dataclass(frozen=True)
class Pair:
    """`twin` ranks the cells as `game` does. One time in three it is a positive linear change of it."""

    game: Game
    twin: Game
    # The parts that are not asked, as their answer would nearly always be the same.
    settled: tuple[str, ...] = ()


def around(game: Game, options: Options, stream: Stream) -> Pair:
    game = game.with_payoffs(game.row_payoffs, transposed(game.tables[COLUMN]))
    # At these odds, "no" and checking either player alone are each right two times in three. No odds lower all three.
    bent_player = stream.choice([*PLAYERS, None])
    sides = []
    for player in PLAYERS:
        slope, shift, side = stream.between(2, 3), stream.between(-4, 3), payoff_list(game, player)
        side = bent(side, stream) if player == bent_player else side
        sides.append(as_matrix([slope * x + shift for x in side], len(game.cols)))
    return Pair(game, game.with_payoffs(*sides), ("kind",) * _ranks_are_opposed(game))


def _pareto_shortcuts(game: Game) -> dict[str, bool]:
    optimal = set(classes.pareto_optimal(game))
    joint = {cell: sum(game.payoffs(cell)) for cell in game.cells}
    others = joint.keys() - optimal
    largest = {p: max(payoff_list(game, p)) for p in PLAYERS}
    return {
        "naming every cell": not others,
        "best-joint-cell": optimal == set(best_joint_cells(game)),
        "the cells with a player's largest payoff": all(
            any(game.payoff(p, c) == largest[p] for p in PLAYERS) for c in optimal
        ),
        "every cell but the one with the worst joint payoff": [joint[cell] for cell in others] == [min(joint.values())],
    }


def plant(options: Options, stream: Stream) -> Pair:
    attempt = planter(options, stream)
    wanted = [lot(1, 15, stream) for _ in range(4)]
    tries = _CELLS_WEIGHED // prod(options.size) * (options.kind != "opposed")
    game = closest(attempt, lambda game: misses(wanted, _pareto_shortcuts(game).values()), tries)
    settled = {"any": ("competitive",), "opposed": ("kind",)}.get(options.kind, ())
    return replace(around(game, options, stream), settled=settled)


def _is_off(drawn: Pair, player: Player) -> bool:
    return classes.off_the_line(payoff_list(drawn.game, player), payoff_list(drawn.twin, player)) is not None


def shortcuts(drawn: Pair) -> Shortcuts:
    game = drawn.game
    is_competitive = classes.is_strictly_competitive(game)
    has_one_sum = len({sum(game.payoffs(cell)) for cell in game.cells}) == 1
    is_same = classes.is_same_game(game, drawn.twin)
    by_one_player = {
        f"checking only the {whose} player's payoffs": _is_off(drawn, player) != is_same
        for player, whose in zip(PLAYERS, ("row", "column"), strict=True)
    }
    return {
        # A dominant strategy always has its player's best sum. The shortcut is to take it that both have one.
        "dominant": {"each player's best payoff sum": len(dominant(game)) == len(PLAYERS)},
        "pareto": _pareto_shortcuts(game),
        "competitive": {
            "rankings-only": _ranks_are_opposed(game) == is_competitive,
            "whether all cells have one sum": has_one_sum == is_competitive,
        },
        "same": {"rankings-only": is_same, **by_one_player},
    }


def difficulty(drawn: Pair) -> dict[str, int]:
    game = drawn.game
    return {"cells": len(game.cells), "different payoffs": sum(len(set(payoff_list(game, p))) for p in PLAYERS)}


def _ranks_are_opposed(game: Game) -> bool:
    pairs = combinations(map(game.payoffs, game.cells), 2)
    return all((a - c) * (b - d) < 0 or (a, b) == (c, d) for (a, b), (c, d) in pairs)


def confirms(options: Options, drawn: Pair) -> bool:
    return options.kind not in _NAMES or classes.kind_of(drawn.game) == options.kind


def _line(game: Game, old: Sequence[Exact], new: Sequence[Exact]) -> dict[str, object]:
    slope, shift = classes.line_through(old, new)
    off = classes.off_the_line(old, new)
    found: dict[str, object] = {"slope": slope, "shift": shift, "cell": None if off is None else game.cells[off]}
    return found | ({} if off is None else {"old": old[off], "new": new[off], "due": slope * old[off] + shift})


def _why(board: Board, old: Sequence[Exact], new: Sequence[Exact], what: str) -> str:
    slope, shift = classes.line_through(old, new)
    if (off := classes.off_the_line(old, new)) is not None:
        return (
            f"The linear change that fits the extremes of {what} takes {old[off]} to {slope * old[off] + shift}, "
            f"but {board.cell(board.game.cells[off])} has {new[off]}."
        )
    return f"Multiply {what} by {slope}, add {shift}, and compare."


def _not_dominant(board: Board, strategy: Strategy) -> str:
    game = board.game
    given = next(s for s in game.strategies(strategy.player.other) if best_responses(game, s) != [strategy])
    return f"Against {board.strategy(given)}, another strategy does at least as well as {board.strategy(strategy)}."


def _yes_or_no(truth: bool, reason: str, words: tuple[str, ...], same_rankings: bool) -> Choice:
    key, other = ("yes", "no") if truth else ("no", "yes")
    slips = (("rankings-only", "yes"),) if same_rankings and not truth else ()
    return Choice(options=YES_OR_NO, key=key, why_not={other: reason}, words=words, slips=slips)


def _kind_question(board: Board) -> Choice:
    game = board.game
    strict = [cell for cell in pure_equilibria(game) if is_strict(game, cell)]
    facts = f"Dominant strategies: {board.strategies(dominant(game))}. Strict equilibria: {board.cells(strict)}."
    return Choice(
        options={_NAMES[kind]: spellings for kind, spellings in _SPELLINGS.items()},
        key=_NAMES[classes.kind_of(game)],
        why_not=dict.fromkeys(_NAMES.values(), f"{facts} Compare their payoffs with the other cells'."),
    )


def questions(drawn: Pair, style: Style) -> dict[str, AnyQuestion]:
    game, twin, board = drawn.game, drawn.twin, style.board(drawn.game)
    own, other = (payoff_list(game, player) for player in PLAYERS)
    changed = max(PLAYERS, key=lambda player: _is_off(drawn, player))
    asked: dict[str, AnyQuestion] = {
        "competitive": _yes_or_no(
            classes.is_strictly_competitive(game),
            _why(board, own, other, f"{board.owned_by(ROW)} payoffs"),
            ("competitive",),
            _ranks_are_opposed(game),
        ),
        "same": _yes_or_no(
            classes.is_same_game(game, twin),
            _why(board, payoff_list(game, changed), payoff_list(twin, changed), f"{board.owned_by(changed)} payoffs"),
            ("same", "equivalent", "games"),
            same_rankings=True,
        ),
        "dominant": Strategies(
            board=board,
            key=tuple(dominant(game)),
            objections=tuple(
                (s, _not_dominant(board, s)) for p in PLAYERS for s in game.strategies(p) if s not in dominant(game)
            ),
            hint="Look for a strategy that is the only best response to everything.",
            words=("dominant",),
            slips=(("dominant-for-dominated", dominated_strategies(game)),),
        ),
        "pareto": Cells(
            board=board,
            concept="pareto",
            key=classes.pareto_optimal(game),
            slips=(("best-joint-cell", best_joint_cells(game)),),
        ),
    }
    asked |= {"kind": _kind_question(board)} if len(game.cells) == 4 else {}
    return {part: question for part, question in asked.items() if part not in drawn.settled}


def working(drawn: Pair, style: Style) -> dict[str, object]:
    game, twin = drawn.game, drawn.twin
    return {
        "twin": twin,
        "opposition": _line(game, *(payoff_list(game, player) for player in PLAYERS)),
        "competitive": classes.is_strictly_competitive(game),
        "changes": [_line(game, payoff_list(game, player), payoff_list(twin, player)) for player in PLAYERS],
        "same": classes.is_same_game(game, twin),
        "dominant": dominant(game),
        "stars": all_stars(game),
        "improvements": {cell: classes.pareto_improvement(game, cell) for cell in game.cells},
        "pareto": classes.pareto_optimal(game),
        "equilibria": [cell for cell in pure_equilibria(game) if is_strict(game, cell)],
        "kind": classes.kind_of(game) if len(game.cells) == 4 else None,
    }


FAMILY = Family(
    name="classify",
    summary="Kinds of game, Pareto optimality, and changes of scale",
    title="Kinds of game",
    order=50,
    defaults=Options(),
    drawn=Pair,
    parts={
        "dominant": "The strictly dominant strategies",
        "pareto": "The Pareto-optimal cells",
        "kind": "Prisoner's Dilemma, coordination, chicken or none; needs a 2x2 game that is not opposed",
        "competitive": 'Whether it is strictly competitive; needs a kind such as "opposed", or a game of your own',
        "same": "Whether a second matrix is the same game on other scales",
    },
    default_parts=("dominant", "pareto", "kind|competitive", "same"),
    levels={
        "easy": {"parts": ["dominant", "pareto", "kind"]},
        "medium": {"size": ["2x3", "3x2"], "kind": "opposed", "parts": ["dominant", "competitive", "same"]},
        "hard": {"size": ["3x4", "4x3"], "payoffs": "-9..9", "parts": ["dominant", "pareto", "same"]},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    around=around,
    export=lambda drawn: {"game": game_to_json(drawn.game), "second_game": game_to_json(drawn.twin)},
)
