"""Fill in the missing payoffs so that a game has a stated property. Any numbers that give it are right."""

from collections.abc import Callable
from itertools import product
from string import ascii_lowercase
from typing import Self

from generator import api
from generator.api import Game, InputError, Problem, Range, Size, Stream, part, random_matrix, setting
from generator.planting import deletions
from generator.planting.classes import classic_game
from generator.settings import payoffs_setting
from grader.board import Board
from grader.issued.prose import Span
from grader.judges.blanks import Construction, Goal, filled, shortfall
from solver.exact import Exact
from solver.formats.game_files import as_game
from solver.formats.json_games import game_to_json
from solver.strategic.dominance import iterated_deletion
from solver.strategic.equilibria import all_stars, pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Player

_CHOICES_OF_BLANKS = 12

Blank = tuple[Player, Cell]
Filler = Callable[[Blank], Exact]


class Options(api.Settings):
    size: Size = setting(Size(3, 3), api.size, "Rows x columns, from 2x2 to 4x4")
    payoffs: Range = payoffs_setting()
    goal: Goal = setting(
        "equilibrium",
        api.one_of("equilibrium", "no-equilibrium", "solvable", "dilemma"),
        "equilibrium (a given cell is the only pure one), no-equilibrium, solvable (by deletion) or dilemma",
    )
    blanks: int = setting(4, api.whole(2, 8), "How many payoffs are missing")

    def check(self) -> None:
        if self.goal == "dilemma" and self.size != (2, 2):
            raise InputError('a dilemma is a 2x2 game. Set size = "2x2".')
        if max(self.size) > 4:
            raise InputError('the game is too large to build by hand. Set size to "4x4" or smaller.')
        if self.payoffs.levels < 6:
            raise InputError('strict comparisons need room. Set payoffs = "0..5" or wider.')


def _planted(options: Options, stream: Stream) -> Game:
    size, payoffs = options.size, options.payoffs
    if options.goal == "dilemma":
        return classic_game("dilemma", payoffs, stream)
    if options.goal == "solvable":
        return deletions.plant(deletions.Options(size, payoffs), stream)
    return api.first_found(
        lambda: Game.numbered(*(tuple(map(tuple, random_matrix(size, payoffs, stream))) for _ in PLAYERS)),
        lambda game: len(pure_equilibria(game)) == (options.goal == "equilibrium"),
    )


def _has(game: Game, goal: Goal, cell: Cell) -> bool:
    return shortfall(Board(game), goal, cell) is None


def _lazy_fills(game: Game, goal: Goal, cell: Cell) -> dict[str, Filler]:
    """List the ways to fill a blank that take no thought, the laziest first."""
    payoffs = [game.entry(player, each) for player in PLAYERS for each in game.cells]
    low, high = min(payoffs) - 1, max(payoffs) + 1
    fills: dict[str, Filler] = {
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


class Puzzle(Problem):
    """`game` holds one way to fill the blanks. `cell` is the one that the goal names, if it names any."""

    name = "construct"
    title = "Build a game"
    summary = "Fill in payoffs so that a game has a stated property"
    defaults = Options()
    levels = {
        "easy": {"size": "2x2", "goal": ["equilibrium", "dilemma"], "blanks": 3},
        "medium": {"size": "3x3", "goal": ["equilibrium", "no-equilibrium"], "blanks": 4},
        "hard": {"size": "4x4", "goal": ["no-equilibrium", "solvable"], "blanks": 6},
    }
    read = staticmethod(as_game)
    own_options = ("goal", "blanks")

    game: Game
    blanks: tuple[Blank, ...]
    goal: Goal
    cell: Cell

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls.from_game(_planted(options, stream), options, stream)

    @classmethod
    def from_game(cls, game: Game, options: Options, stream: Stream) -> Self:
        """Choose blanks that the laziest ways of filling them do not solve."""
        goal, cell = options.goal, next(iter(pure_equilibria(game)), (0, 0))
        if (goal == "dilemma" and len(game.cells) != 4) or not _has(game, goal, cell):
            raise InputError(f'the game has to meet goal = "{goal}" as it stands. Change its payoffs, or the goal.')
        places, fills = list(product(game.shown_players, game.cells)), _lazy_fills(game, goal, cell).values()

        def blanks() -> tuple[Blank, ...]:
            return tuple(sorted(stream.shuffled(places)[: options.blanks], key=lambda blank: blank[::-1]))

        def laziness(puzzle: Puzzle) -> int:
            return next((len(fills) - n for n, fill in enumerate(fills) if puzzle.is_solved_by(fill)), 0)

        return api.closest(lambda: cls(game, blanks(), goal, cell), laziness, _CHOICES_OF_BLANKS)

    def fits(self, options: Options) -> bool:
        return _has(self.game, options.goal, self.cell) and len(self.blanks) == options.blanks

    def is_solved_by(self, fill: Filler) -> bool:
        return _has(filled(self.game, {blank: fill(blank) for blank in self.blanks}), self.goal, self.cell)

    @property
    def letters(self) -> dict[Blank, str]:
        return dict(zip(self.blanks, ascii_lowercase, strict=False))

    @part("Any numbers for the blanks that give the game the property")
    def ask_payoffs(self) -> api.Question:
        return Construction(
            board=self.style.board(self.game),
            names=(tuple(self.letters.values()),),
            key=tuple((self.game.payoff(*blank),) for blank in self.blanks),
            blanks=self.blanks,
            goal=self.goal,
            cell=self.cell,
        )

    def shortcuts(self) -> api.Shortcuts:
        fills = _lazy_fills(self.game, self.goal, self.cell)
        return {"payoffs": {name: self.is_solved_by(fill) for name, fill in fills.items()}}

    def outcomes(self) -> int:
        """Count a high and a low guess for each blank."""
        return 1 << len(self.blanks)

    def difficulty(self) -> dict[str, int]:
        return {"cells": len(self.game.cells), "blanks": len(self.blanks)}

    def working(self) -> dict[str, object]:
        game, letters = self.game, self.letters

        def shown(player: Player, cell: Cell) -> Span:
            if (player, cell) in letters:
                return Span(letters[player, cell], "label", bold=True)
            return Span(game.number_text(game.payoff(player, cell)), "number")

        entry_at = {cell: tuple(shown(player, cell) for player in game.shown_players) for cell in game.cells}
        return {
            "entry_at": entry_at,
            "entries": list(entry_at.values()),
            "target": self.cell,
            "stars": all_stars(game),
            "elimination": iterated_deletion(game),
        }

    def export(self) -> dict[str, object]:
        game = self.game
        blanks = {letter: [p + 1, game.rows[i], game.cols[j]] for (p, (i, j)), letter in self.letters.items()}
        return {"game": game_to_json(game), "blanks": blanks, "goal": self.goal}
