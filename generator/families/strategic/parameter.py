"""Games with an unknown x in some payoffs: where a cell is an equilibrium, and where a strategy is dominated."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, Self

from generator import api
from generator.api import InputError, Problem, Range, Size, Stream, part, setting
from generator.planting.parameters import plant
from generator.prose.formulas import linear_tex
from generator.settings import payoffs_setting
from grader.answers.range import range_text
from grader.issued.prose import Span
from grader.judges.ranges import ParameterRange
from solver.formats.json_games import game_to_json
from solver.formats.parameter_games import as_parameter_game
from solver.intervals import Interval, Intervals
from solver.strategic.game import PLAYERS, Cell, Player, Strategy
from solver.strategic.parameter import Comparison, ParameterGame, domination_conditions, equilibrium_conditions


class Options(api.Settings):
    size: Size = setting(Size(3, 3), api.size, "Rows x columns, from 2x2 to 5x5")
    payoffs: Range = payoffs_setting()
    unknowns: int = setting(4, api.whole(1, 8), "How many payoffs depend on x")

    def check(self) -> None:
        if max(self.size) > 5:
            raise InputError(f'a {self.size} game has too many inequalities. Set size to "5x5" or smaller.')


class Condition(NamedTuple):
    """A comparison of two payoffs as the template shows it, with the x for which it holds."""

    player: Player
    better: Cell
    worse: Cell
    inequality: Span
    where: Span


def _ends(intervals: Intervals) -> int:
    return len({end for interval in intervals for end in interval[:2] if end is not None})


def _tex(game: ParameterGame, player: Player, cell: Cell) -> str:
    constant, slope = game.payoff(player, cell)
    terms = [(slope, "x"), (constant, "")]
    return linear_tex(terms[::-1] if slope < 0 else terms)


def _in_words(intervals: Intervals) -> Span:
    if intervals in ((), (Interval(),)):
        return Span("always" if intervals else "never")
    return Span(
        range_text(intervals).replace("≤", r"\le").replace("≥", r"\ge").replace(" or ", r"\text{ or }"), "maths"
    )


def _first_with_x(conditions: Iterable[Condition]) -> Condition:
    """Pick the condition that a hint starts from. If none holds x, that is the first."""
    return max(conditions, key=lambda condition: "x" in condition.inequality.text)


class GameWithUnknown(Problem):
    name = "parameter"
    title = "Games with an unknown"
    summary = "For which x a cell is an equilibrium, or a strategy is dominated"
    defaults = Options()
    levels = {
        "easy": {"size": "2x2", "unknowns": 4},
        "medium": {"size": "3x3", "unknowns": 4},
        "hard": {"size": "4x4", "unknowns": 6},
    }
    read = staticmethod(as_parameter_game)

    game: ParameterGame
    cell: Cell
    strategy: Strategy

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls(*plant(options.size, options.payoffs, options.unknowns, stream))

    @classmethod
    def from_game(cls, game: ParameterGame, options: Options, stream: Stream) -> Self:
        """Ask where the answer depends most on x."""
        strategies = [strategy for player in PLAYERS for strategy in game.game.strategies(player)]
        cell = max(stream.shuffled(game.game.cells), key=lambda each: min(_ends(game.where_equilibrium(each)), 2))
        strategy = max(stream.shuffled(strategies), key=lambda each: min(_ends(game.where_dominated(each)), 2))
        return cls(game, cell, strategy)

    def fits(self, options: Options) -> bool:
        return bool(_ends(self.where_equilibrium) and _ends(self.where_dominated))

    @cached_property
    def where_equilibrium(self) -> Intervals:
        return self.game.where_equilibrium(self.cell)

    @cached_property
    def where_dominated(self) -> Intervals:
        return self.game.where_dominated(self.strategy)

    @part("For which x a given cell is an equilibrium")
    def ask_equilibrium(self) -> api.Question:
        board = self.style.board(self.game.game)
        return ParameterRange(board=board, game=self.game, cell=self.cell, key=self.where_equilibrium)

    @part("For which x a given strategy is dominated")
    def ask_dominated(self) -> api.Question:
        board = self.style.board(self.game.game)
        return ParameterRange(board=board, game=self.game, strategy=self.strategy, key=self.where_dominated)

    def shortcuts(self) -> api.Shortcuts:
        game = self.game
        conditions = equilibrium_conditions(game.game, self.cell)
        columns = zip(*domination_conditions(game.game, self.strategy), strict=True)
        by_player = [game.where_any([[each for each in conditions if each[0] is p]], strict=False) for p in PLAYERS]
        by_column = [game.where_any([[each] for each in column], strict=True) for column in columns]
        return {
            "equilibrium": {"one-star": self.where_equilibrium in by_player},
            "dominated": {"judged-from-one-column": self.where_dominated in by_column},
        }

    def outcomes(self) -> int:
        """Allow about ten places for each end."""
        return 100

    def difficulty(self) -> dict[str, int]:
        return {
            "cells": len(self.game.game.cells),
            "payoffs with x": sum(bool(slope) for matrix in self.game.slopes for line in matrix for slope in line),
            "endpoints in the answers": _ends(self.where_equilibrium) + _ends(self.where_dominated),
        }

    def working(self) -> dict[str, object]:
        game = self.game

        def solved(comparison: Comparison, *, strict: bool) -> Condition:
            player, better, worse = comparison
            sign = ">" if strict else r"\ge"
            inequality = Span(f"{_tex(game, player, better)} {sign} {_tex(game, player, worse)}", "maths")
            return Condition(*comparison, inequality, _in_words(game.where_any([[comparison]], strict=strict)))

        conditions = [solved(each, strict=False) for each in equilibrium_conditions(game.game, self.cell)]
        rivals = [
            ([solved(each, strict=True) for each in group], _in_words(game.where_any([group], strict=True)))
            for group in domination_conditions(game.game, self.strategy)
        ]
        shown = game.game.shown_players
        entry_at = {cell: tuple(Span(_tex(game, p, cell), "maths") for p in shown) for cell in game.game.cells}
        return {
            "entry_at": entry_at,
            "entries": list(entry_at.values()),
            "asked_cell": self.cell,
            "asked_strategy": self.strategy,
            "conditions": conditions,
            "first_switch": _first_with_x(conditions),
            "equilibrium": _in_words(self.where_equilibrium),
            "rivals": rivals,
            "first_comparison": _first_with_x(each for group, _ in rivals for each in group),
            "dominated": _in_words(self.where_dominated),
        }

    def export(self) -> dict[str, object]:
        game = self.game.game
        texts = {
            name: [[_tex(self.game, player, (i, j)) for j in range(len(game.cols))] for i in range(len(game.rows))]
            for name, player in zip(("row_payoffs", "col_payoffs"), PLAYERS, strict=True)
        }
        cell = [game.rows[self.cell[0]], game.cols[self.cell[1]]]
        return {"game": game_to_json(game) | texts, "cell": cell, "strategy": game.label(self.strategy)}
