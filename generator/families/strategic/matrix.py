"""Any matrix, drawn at random or given. All its parts are borrowed."""

from collections.abc import Iterator
from typing import Self

from generator import api
from generator.api import Range, Size, Stream, setting
from generator.planting.pieces import every_game
from generator.settings import payoffs_setting


class Options(api.Settings):
    size: Size = setting(Size(3, 3), api.size, "Rows x columns, from 2x2 to 10x10")
    payoffs: Range = payoffs_setting()
    zero_sum: bool = setting(False, api.flag, "Whether a cell holds the row player's payoff alone")


class AnyMatrix(api.MatrixProblem):
    name = "matrix"
    title = "Any matrix"
    summary = "A random matrix or your own, with any question about it"
    defaults = Options()
    default_parts = ("equilibria",)
    levels = {
        "easy": {"size": "2x2", "parts": ["dominant", "equilibria", "pareto"]},
        "medium": {"size": "3x3", "parts": ["solution", "equilibria", "pareto"]},
        "hard": {"size": ["3x4", "4x3"], "parts": ["equilibria", "mix", "rationalizable"]},
    }

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        matrices = [api.random_matrix(options.size, options.payoffs, stream) for _ in range(2 - options.zero_sum)]
        return cls(api.shuffled_game(options.size, stream, *matrices))

    @classmethod
    def candidates(cls, options: Options, stream: Stream) -> Iterator[Self]:
        return map(cls, every_game(options.size, options.payoffs, options.zero_sum, stream))

    def difficulty(self) -> dict[str, int]:
        return {"cells": len(self.game.cells)}
