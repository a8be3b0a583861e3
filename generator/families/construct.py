"""Fill in the missing payoffs so that a game has a stated property. Any numbers that give it are right."""

from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase
from typing import Any

from generator import settings
from generator.family import Family
from generator.planting import first_found, random_matrix, shuffled_game
from generator.prose.document import Span
from generator.settings import Range, Size, setting
from generator.stream import Stream
from generator.style import Style
from grader.board import Board
from grader.kinds import AnyQuestion
from grader.kinds.blanks import Construction, Goal, filled, shortfall
from solver.dominance import iterated_deletion
from solver.equilibria import all_stars, pure_equilibria
from solver.errors import InputError
from solver.formats.json_games import game_to_json
from solver.game import PLAYERS, Cell, Game, Player

_CHOICES_OF_BLANKS = 12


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
    blanks: tuple[tuple[Player, Cell], ...]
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


def _lazy_fills(puzzle: Puzzle) -> int:
    """How many ways of filling it succeed that take no thought: one number throughout, or high just at the cell."""
    game, blanks = puzzle.game, puzzle.blanks
    payoffs = [game.payoff(player, cell) for player, cell in product(PLAYERS, game.cells)]
    low, high = min(payoffs) - 1, max(payoffs) + 1
    fills = [dict.fromkeys(blanks, value) for value in (low, (low + high) // 2, high)]
    fills.append({blank: high if blank[1] == puzzle.cell else low for blank in blanks})
    return sum(_has(filled(game, fill), puzzle.goal, puzzle.cell) * (3 if n < 3 else 1) for n, fill in enumerate(fills))


def around(game: Game, options: Options, stream: Stream) -> Puzzle:
    if (options.goal == "dilemma" and len(game.cells) != 4) or not _has(game, options.goal, _cell(game)):
        raise InputError(f'the game has to meet goal = "{options.goal}" as it stands. Change its payoffs, or the goal.')
    places = list(product(PLAYERS[: 2 - game.single_entry], game.cells))
    choices = (
        sorted(stream.shuffled(places)[: options.blanks], key=lambda blank: blank[::-1])
        for _ in range(_CHOICES_OF_BLANKS)
    )
    return min((Puzzle(game, tuple(blanks), options.goal, _cell(game)) for blanks in choices), key=_lazy_fills)


def plant(options: Options, stream: Stream) -> Puzzle:
    def attempt() -> Game:
        return shuffled_game(
            options.size, stream, *(random_matrix(options.size, options.payoffs, stream) for _ in PLAYERS)
        )

    return around(first_found(attempt, lambda game: _has(game, options.goal, _cell(game))), options, stream)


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
    defaults=Options(),
    drawn=Puzzle,
    parts={"payoffs": "Any numbers for the blanks that give the game the property"},
    default_parts=("payoffs",),
    check=check,
    plant=plant,
    confirms=lambda options, puzzle: (
        _has(puzzle.game, options.goal, puzzle.cell) and len(puzzle.blanks) == options.blanks
    ),
    shortcuts=lambda puzzle: {"payoffs": {"one number throughout": _lazy_fills(puzzle) >= 3}},
    questions=questions,
    working=working,
    around=around,
    own_options=("goal", "blanks"),
    export=export,
)
