"""Fill in the missing payoffs so that a game has a stated property. Any numbers that give it are right."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase
from typing import Any

from generator import settings
from generator.planting import deletions
from generator.planting.classes import classic_game
from generator.planting.odds import closest
from generator.planting.pieces import first_found, random_matrix
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.settings import Range, Size, setting
from generator.stream import Stream
from grader.board import Board
from grader.issued.prose import Span
from grader.judges import AnyQuestion
from grader.judges.blanks import Construction, Goal, filled, shortfall
from inputs.errors import InputError
from solver.exact import Exact
from solver.formats.json_games import game_to_json
from solver.strategic.dominance import iterated_deletion
from solver.strategic.equilibria import all_stars, pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Game, Player

_CHOICES_OF_BLANKS = 12

Blank = tuple[Player, Cell]


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(3, 3), settings.size, "Rows x columns, from 2x2 to 4x4")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    goal: Goal = setting(
        "equilibrium",
        settings.one_of("equilibrium", "no-equilibrium", "solvable", "dilemma"),
        "equilibrium (a given cell is the only pure one), no-equilibrium, solvable (by deletion) or dilemma",
    )
    blanks: int = setting(4, settings.whole(2, 8), "How many payoffs are missing")


@dataclass(frozen=True)
class Puzzle:
    """`game` holds one way to fill the blanks."""

    game: Game
    blanks: tuple[Blank, ...]
    goal: Goal
    cell: Cell


def check(options: Options) -> None:
    if options.goal == "dilemma" and options.size != (2, 2):
        raise InputError('a dilemma is a 2x2 game. Set size = "2x2".')
    if max(options.size) > 4:
        raise InputError('the game is too large to build by hand. Set size to "4x4" or smaller.')
    if options.payoffs.levels < 6:
        raise InputError('strict comparisons need room. Set payoffs = "0..5" or wider.')


def _cell(game: Game) -> Cell:
    return (*pure_equilibria(game), (0, 0))[0]


def _has(game: Game, goal: Goal, cell: Cell) -> bool:
    return shortfall(Board(game), goal, cell) is None


def _lazy_fills(game: Game, goal: Goal, cell: Cell) -> dict[str, Callable[[Blank], Exact]]:
    """Ways to fill a blank that take no thought, the laziest first."""
    payoffs = [payoff for table in game.tables[: 2 - game.single_entry] for line in table for payoff in line]
    low, high = min(payoffs) - 1, max(payoffs) + 1
    fills: dict[str, Callable[[Blank], Exact]] = {
        "one low number throughout": lambda blank: low,
        "one high number throughout": lambda blank: high,
        "one middling number throughout": lambda blank: (low + high) // 2,
    }
    if goal == "no-equilibrium":
        return fills | {
            "high for the row player only": lambda blank: low if blank[0] else high,
            "high for the column player only": lambda blank: high if blank[0] else low,
        }
    return fills | {
        "high at the target only": lambda blank: high if blank[1] == cell else low,
        "high in each player's target strategy": lambda blank: high if blank[1][blank[0]] == cell[blank[0]] else low,
    }


def _works(puzzle: Puzzle, fill: Callable[[Blank], Exact]) -> bool:
    return _has(filled(puzzle.game, {blank: fill(blank) for blank in puzzle.blanks}), puzzle.goal, puzzle.cell)


def shortcuts(puzzle: Puzzle) -> Shortcuts:
    fills = _lazy_fills(puzzle.game, puzzle.goal, puzzle.cell)
    return {"payoffs": {name: _works(puzzle, fill) for name, fill in fills.items()}}


def around(game: Game, options: Options, stream: Stream) -> Puzzle:
    cell = _cell(game)
    if (options.goal == "dilemma" and len(game.cells) != 4) or not _has(game, options.goal, cell):
        raise InputError(f'the game has to meet goal = "{options.goal}" as it stands. Change its payoffs, or the goal.')
    places = list(product(PLAYERS[: 2 - game.single_entry], game.cells))
    fills = list(_lazy_fills(game, options.goal, cell).values())

    def attempt() -> Puzzle:
        blanks = sorted(stream.shuffled(places)[: options.blanks], key=lambda blank: blank[::-1])
        return Puzzle(game, tuple(blanks), options.goal, cell)

    def laziness(puzzle: Puzzle) -> int:
        return next((len(fills) - n for n, fill in enumerate(fills) if _works(puzzle, fill)), 0)

    return closest(attempt, laziness, _CHOICES_OF_BLANKS)


def _game(options: Options, stream: Stream) -> Game:
    size, payoffs = options.size, options.payoffs
    if options.goal == "dilemma":
        return classic_game("dilemma", payoffs, stream)
    if options.goal == "solvable":
        return deletions.plant(deletions.Options(size, payoffs), stream)
    return first_found(
        lambda: Game.numbered(*(tuple(map(tuple, random_matrix(size, payoffs, stream))) for _ in PLAYERS)),
        lambda game: len(pure_equilibria(game)) == (options.goal == "equilibrium"),
    )


def questions(puzzle: Puzzle, style: Style) -> dict[str, AnyQuestion]:
    game = puzzle.game
    question = Construction(
        board=style.board(game),
        names=(tuple(ascii_lowercase[: len(puzzle.blanks)]),),
        key=tuple((game.payoff(*blank),) for blank in puzzle.blanks),
        blanks=puzzle.blanks,
        goal=puzzle.goal,
        cell=puzzle.cell,
    )
    return {"payoffs": question}


def _entries(puzzle: Puzzle) -> list[tuple[Span, ...]]:
    game, letters = puzzle.game, dict(zip(puzzle.blanks, ascii_lowercase, strict=False))
    return [
        tuple(
            Span(letters[player, cell], "label", bold=True)
            if (player, cell) in letters
            else Span(game.number_text(game.payoff(player, cell)), "number")
            for player in PLAYERS[: 2 - game.single_entry]
        )
        for cell in game.cells
    ]


def working(puzzle: Puzzle, style: Style) -> dict[str, object]:
    return {
        "entries": _entries(puzzle),
        "goal": puzzle.goal,
        "target": puzzle.cell,
        "stars": all_stars(puzzle.game),
        "elimination": iterated_deletion(puzzle.game),
    }


def export(puzzle: Puzzle) -> dict[str, Any]:
    game = puzzle.game
    blanks = {
        letter: [player + 1, game.rows[i], game.cols[j]]
        for letter, (player, (i, j)) in zip(ascii_lowercase, puzzle.blanks, strict=False)
    }
    return {"game": game_to_json(game), "blanks": blanks, "goal": puzzle.goal}


FAMILY = Family(
    name="construct",
    summary="Fill in payoffs so that a game has a stated property",
    title="Build a game",
    order=80,
    defaults=Options(),
    drawn=Puzzle,
    parts={"payoffs": "Any numbers for the blanks that give the game the property"},
    default_parts=("payoffs",),
    levels={
        "easy": {"size": "2x2", "goal": ["equilibrium", "dilemma"], "blanks": 3},
        "medium": {"size": "3x3", "goal": ["equilibrium", "no-equilibrium"], "blanks": 4},
        "hard": {"size": "4x4", "goal": ["no-equilibrium", "solvable"], "blanks": 6},
    },
    check=check,
    plant=lambda options, stream: around(_game(options, stream), options, stream),
    confirms=lambda options, puzzle: (
        _has(puzzle.game, options.goal, puzzle.cell) and len(puzzle.blanks) == options.blanks
    ),
    shortcuts=shortcuts,
    outcomes=lambda puzzle: 2 ** len(puzzle.blanks),  # each blank high or low
    difficulty=lambda puzzle: {"cells": len(puzzle.game.cells), "blanks": len(puzzle.blanks)},
    questions=questions,
    working=working,
    around=around,
    own_options=("goal", "blanks"),
    export=export,
)
