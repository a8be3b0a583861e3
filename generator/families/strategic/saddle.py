"""Zero-sum games with exactly the number of saddle points asked for.

Saddle points share one value and fill a rectangle of rows and columns, so that rectangle is planted. A game
has none when some threshold parts an entry of every row from an entry of every column.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

from generator import api
from generator.api import COLUMN, ROW, Game, InputError, Range, Size, Stream, part, setting
from generator.planting.hiding import hide
from generator.planting.pieces import every_game, stars_around
from generator.planting.shortcuts import cell_shortcuts, lucky_mistakes
from generator.planting.sketch import Sketch
from generator.settings import payoffs_setting
from grader.judges.follow_through import Link
from grader.judges.mistakes import misread_games
from grader.judges.numbers import Margin, SecurityLevel
from grader.judges.sets import Cells
from inputs.phrasing import counted, listed
from solver.exact import Exact
from solver.formats.game_files import Source, as_game
from solver.strategic.equilibria import all_stars, pure_equilibria
from solver.strategic.game import PLAYERS, Cell, transposed
from solver.strategic.saddle import column_maxima, row_minima, saddle_points


class Options(api.Settings):
    size: Size = setting(Size(4, 4), api.size, "Rows x columns, from 2x2 to 10x10")
    payoffs: Range = payoffs_setting()
    saddles: int = setting(1, api.whole(0, 10**6), "The number of saddle points: 0, 1 or more")

    @property
    def rectangles(self) -> list[Size]:
        return [Size(rows + 1, cols + 1) for rows in range(self.size.rows) for cols in range(self.size.cols)]

    @property
    def fitting(self) -> list[Size]:
        """The rectangles to plant. Other rows need an entry below the value, and other columns one above it."""
        return [
            shape
            for shape in self.rectangles
            if shape.rows * shape.cols == self.saddles
            and self.payoffs.levels > (shape.rows < self.size.rows) + (shape.cols < self.size.cols)
        ]

    def check(self) -> None:
        possible = sorted({0, *(shape.rows * shape.cols for shape in self.rectangles)})
        if self.saddles not in possible:
            raise InputError(
                f"no {self.size} game has exactly {self.saddles} saddle points, because saddle points fill a "
                f"rectangle of rows and columns. Set saddles to {listed(possible, 'or')}."
            )
        if self.saddles and not self.fitting:
            raise InputError(
                f"a {self.size} game with {counted(self.saddles, 'saddle point')} needs entries below and above "
                f'their value. Set payoffs = "{self.payoffs.low}..{self.payoffs.low + 2}" or wider.'
            )


def _without_saddles(options: Options, stream: Stream) -> Game:
    size, (low, high) = options.size, options.payoffs
    matrix = api.random_matrix(size, options.payoffs, stream)
    # It falls as a value would among random entries: above one for each other row, below one for each other column.
    threshold = sorted(stream.between(low, high - 1) for _ in range(sum(size) - 1))[size.rows - 1]
    above, below = stars_around([], size, stream)
    for cells, least, most in ((above, threshold + 1, high), (below, low, threshold)):
        for row, col in sorted(cells):
            matrix[row][col] = stream.between(least, most)
    return api.shuffled_game(size, stream, matrix)


def _with_saddles(options: Options, stream: Stream) -> Game:
    size, (low, high) = options.size, options.payoffs
    shape, sketch = stream.choice(options.fitting), Sketch(size, options.payoffs, True, stream)
    other_rows, other_cols = range(shape.rows, size.rows), range(shape.cols, size.cols)
    saddles = [(row, col) for row in range(shape.rows) for col in range(shape.cols)]
    inequalities = []
    for player in PLAYERS:
        # No other line does better against the rectangle, and each does worse somewhere in line with it.
        for line in range(shape[player], size[player]):
            inequalities += sketch.beats(player, 0, line, range(shape[player.other]), 0)
            inequalities += sketch.beats(player, 0, line, [stream.below(shape[player.other])], 1)
    value = stream.between(low + bool(other_rows), high - bool(other_cols))
    sketch.fixed = {sketch.lines[ROW][row][col] for row, col in saddles}
    if other_rows and other_cols and stream.below(16):
        # A decoy, equal to the value and yet no saddle point.
        sketch.fixed.add(sketch.lines[ROW][stream.choice(other_rows)][stream.choice(other_cols)])
    sketch.values[:] = [value] * len(sketch.values)
    sketch.hold_to(inequalities)
    sketch.loosen(place for place in range(len(sketch.values)) if place not in sketch.fixed)
    hide(sketch, saddles)
    return sketch.game()


class SaddlePoints(api.MatrixProblem):
    name = "saddle"
    title = "Saddle points"
    summary = "Zero-sum games with no saddle point, one or several"
    defaults = Options()
    default_parts = ("maximin", "minimax", "saddles")
    levels = {
        "easy": {"size": "3x3", "saddles": [0, 1, 1], "parts": ["row_minima", "column_maxima", "saddles"]},
        "medium": {"size": "4x4", "saddles": [0, 1, 1, 2]},
        "hard": {"size": "5x5", "payoffs": "-9..9", "saddles": [0, 1, 2, 3, 4]},
    }

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls(_with_saddles(options, stream) if options.saddles else _without_saddles(options, stream))

    @classmethod
    def candidates(cls, options: Options, stream: Stream) -> Iterator[Self]:
        return map(cls, every_game(options.size, options.payoffs, True, stream))

    @staticmethod
    def read(source: Source) -> Game:
        if not (game := as_game(source)).zero_sum:
            raise InputError(
                'saddle points are asked of zero-sum games. Leave out "col_payoffs", or use family = "equilibria".'
            )
        return game.with_payoffs(game.row_payoffs, None)

    def fits(self, options: Options) -> bool:
        return len(self.saddles) == options.saddles

    @cached_property
    def minima(self) -> tuple[Exact, ...]:
        return row_minima(self.game)

    @cached_property
    def maxima(self) -> tuple[Exact, ...]:
        return column_maxima(self.game)

    @property
    def maximin(self) -> Exact:
        return max(self.minima)

    @property
    def minimax(self) -> Exact:
        return min(self.maxima)

    @cached_property
    def saddles(self) -> tuple[Cell, ...]:
        return saddle_points(self.game)

    @cached_property
    def _row_maxima(self) -> tuple[Exact, ...]:
        return tuple(map(max, self.game.row_payoffs))

    @cached_property
    def _column_minima(self) -> tuple[Exact, ...]:
        return tuple(map(min, transposed(self.game.row_payoffs)))

    def _at_a_level(self) -> tuple[Cell, ...]:
        levels = (self.maximin, self.minimax)
        return tuple(cell for cell in self.game.cells if self.game.payoff(ROW, cell) in levels)

    def _wrong_axis(self, *margins: tuple[Exact, ...]) -> list[tuple[str, tuple[Exact, ...]]]:
        return [("wrong-axis", margin) for margin in margins if len(self.minima) == len(self.maxima)]

    @part("The smallest entry of each row")
    def ask_row_minima(self) -> Margin:
        slips = (("minima-maxima-swapped", self._row_maxima), *self._wrong_axis(self._column_minima, self.maxima))
        return Margin(board=self.board, player=ROW, key=self.minima, slips=slips)

    @part("The largest entry of each column")
    def ask_column_maxima(self) -> Margin:
        slips = (("column-maximises", self._column_minima), *self._wrong_axis(self._row_maxima, self.minima))
        return Margin(board=self.board, player=COLUMN, key=self.maxima, slips=slips)

    @part("The largest row minimum")
    def ask_maximin(self) -> SecurityLevel:
        slips = (
            ("maximin-minimax-swapped", self.minimax),
            ("largest-entry", max(self.maxima)),
            ("smallest-row-minimum", min(self.minima)),
            ("minima-maxima-swapped", min(self._row_maxima)),
            ("wrong-axis", max(self._column_minima)),
        )
        follows = (Link("largest", ("row_minima",)),)
        return SecurityLevel(board=self.board, name="maximin", key=self.maximin, slips=slips, follows=follows)

    @part("The smallest column maximum")
    def ask_minimax(self) -> SecurityLevel:
        slips = (
            ("maximin-minimax-swapped", self.maximin),
            ("largest-column-maximum", max(self.maxima)),
            ("smallest-entry", min(self.minima)),
            ("column-maximises", max(self._column_minima)),
            ("wrong-axis", min(self._row_maxima)),
        )
        follows = (Link("smallest", ("column_maxima",)),)
        return SecurityLevel(board=self.board, name="minimax", key=self.minimax, slips=slips, follows=follows)

    @part("All saddle points")
    def ask_saddles(self) -> Cells:
        game = self.game
        return Cells(
            board=self.board,
            concept="saddles",
            key=self.saddles,
            slips=tuple((name, cells) for name, misread in misread_games(game) if (cells := pure_equilibria(misread))),
            traps=(("value-taken-for-saddle", self._at_a_level()), ("one-star", tuple(c for _, c in all_stars(game)))),
            follows=(
                Link("saddles_by_values", ("maximin", "minimax")),
                Link("saddles_by_margins", ("row_minima", "column_maxima")),
            ),
        )

    def shortcuts(self) -> api.Shortcuts:
        margins = {"row_minima": self.ask_row_minima(), "column_maxima": self.ask_column_maxima()}
        lucky = {name: lucky_mistakes(margin.key, margin.slips) for name, margin in margins.items()}
        # The first slip swaps the two levels, which are equal wherever there is a saddle point.
        for level in (self.ask_maximin(), self.ask_minimax()):
            lucky[level.name] = lucky_mistakes(level.key, level.slips[1:])
        cells = self.ask_saddles()
        lucky["saddles"] = lucky_mistakes(cells.key, cells.slips + cells.traps) | cell_shortcuts(self.game, cells.key)
        return lucky

    def outcomes(self) -> int:
        return len(self.game.cells)

    def difficulty(self) -> dict[str, int]:
        return {"entries": len(self.game.cells), "entries equal to the maximin or minimax": len(self._at_a_level())}
