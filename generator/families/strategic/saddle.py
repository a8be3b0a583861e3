"""Zero-sum games with exactly the number of saddle points asked for.

Saddle points share one value and fill a rectangle of rows and columns, so that rectangle is planted. A game
has none when some threshold parts an entry of every row from an entry of every column.
"""

from dataclasses import dataclass

from generator import settings
from generator.planting.hiding import hide
from generator.planting.pieces import every_game, random_matrix, shuffled_game, stars_around
from generator.planting.shortcuts import cell_shortcuts, lucky_mistakes
from generator.planting.sketch import Sketch
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.settings import Range, Size, setting
from generator.stream import Stream
from grader.judges.follow_through import Link
from grader.judges.mistakes import misread_games
from grader.judges.numbers import Margin, SecurityLevel
from grader.judges.sets import Cells
from inputs.errors import InputError
from inputs.phrasing import counted, listed
from solver.formats.game_files import Source, as_game
from solver.strategic.equilibria import pure_equilibria, starred_cells
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game, transposed
from solver.strategic.saddle import column_maxima, maximin, minimax, row_minima, saddle_points


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(4, 4), settings.size, "Rows x columns, from 2x2 to 10x10")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    saddles: int = setting(1, settings.whole(0, 10**6), "The number of saddle points: 0, 1 or more")


def _rectangles(size: Size) -> list[Size]:
    return [Size(rows, cols) for rows in range(1, size.rows + 1) for cols in range(1, size.cols + 1)]


def _fitting(options: Options) -> list[Size]:
    """Other rows need an entry below the value, and other columns one above it."""
    return [
        shape
        for shape in _rectangles(options.size)
        if shape.rows * shape.cols == options.saddles
        and options.payoffs.levels > (shape.rows < options.size.rows) + (shape.cols < options.size.cols)
    ]


def check(options: Options) -> None:
    possible = sorted({0, *(shape.rows * shape.cols for shape in _rectangles(options.size))})
    if options.saddles not in possible:
        raise InputError(
            f"no {options.size} game has exactly {options.saddles} saddle points, because saddle points fill a "
            f"rectangle of rows and columns. Set saddles to {listed(possible, 'or')}."
        )
    if options.saddles and not _fitting(options):
        raise InputError(
            f"a {options.size} game with {counted(options.saddles, 'saddle point')} needs entries below and above "
            f'their value. Set payoffs = "{options.payoffs.low}..{options.payoffs.low + 2}" or wider.'
        )


def _typical(low: int, high: int, below: int, above: int, stream: Stream) -> int:
    """A value as it would fall among random entries, with `below` of them under it and `above` over it."""
    return sorted(stream.between(low, high) for _ in range(below + above + 1))[below]


def plant(options: Options, stream: Stream) -> Game:
    size, (low, high) = options.size, options.payoffs
    if not options.saddles:
        matrix = random_matrix(size, options.payoffs, stream)
        threshold = _typical(low, high - 1, size.rows - 1, size.cols - 1, stream)
        above, below = stars_around([], size, stream)
        for cells, least, most in ((above, threshold + 1, high), (below, low, threshold)):
            for row, col in sorted(cells):
                matrix[row][col] = stream.between(least, most)
        return shuffled_game(size, stream, matrix)
    shape, sketch = stream.choice(_fitting(options)), Sketch(size, options.payoffs, True, stream)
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


def confirms(options: Options, game: Game) -> bool:
    return len(saddle_points(game)) == options.saddles


def shortcuts(game: Game) -> Shortcuts:
    asked, saddles = questions(game, Style()), saddle_points(game)
    lucky = {
        part: lucky_mistakes(question.key, question.slips + getattr(question, "traps", ()))
        for part, question in asked.items()
    }
    # Where there is a saddle point, the two levels are equal.
    for part in ("maximin", "minimax"):
        del lucky[part]["maximin-minimax-swapped"]
    lucky["saddles"] |= cell_shortcuts(game, saddles)
    return lucky


def difficulty(game: Game) -> dict[str, int]:
    levels = (maximin(game), minimax(game))
    return {
        "entries": len(game.cells),
        "entries equal to the maximin or minimax": sum(x in levels for row in game.row_payoffs for x in row),
    }


def read(source: Source) -> Game:
    game = as_game(source)
    if not game.zero_sum:
        raise InputError(
            'saddle points are asked of zero-sum games. Leave out "col_payoffs", or use family = "equilibria".'
        )
    return game.with_payoffs(game.row_payoffs, None)


def questions(game: Game, style: Style) -> dict[str, Margin | SecurityLevel | Cells]:
    board = style.board(game)
    minima, maxima = row_minima(game), column_maxima(game)
    row_maxima, column_minima = tuple(map(max, game.row_payoffs)), tuple(map(min, transposed(game.row_payoffs)))
    square = len(minima) == len(maxima)
    lower, upper = maximin(game), minimax(game)
    at_a_level = tuple(cell for cell in game.cells if game.payoff(ROW, cell) in (lower, upper))
    return {
        "row_minima": Margin(
            board=board,
            player=ROW,
            key=minima,
            slips=(
                ("minima-maxima-swapped", row_maxima),
                *[("wrong-axis", column_minima), ("wrong-axis", maxima)] * square,
            ),
        ),
        "column_maxima": Margin(
            board=board,
            player=COLUMN,
            key=maxima,
            slips=(("column-maximises", column_minima), *[("wrong-axis", row_maxima), ("wrong-axis", minima)] * square),
        ),
        "maximin": SecurityLevel(
            board=board,
            name="maximin",
            key=lower,
            slips=(
                ("maximin-minimax-swapped", upper),
                ("largest-entry", max(maxima)),
                ("smallest-row-minimum", min(minima)),
                ("minima-maxima-swapped", min(row_maxima)),
                ("wrong-axis", max(column_minima)),
            ),
            follows=(Link("largest", ("row_minima",)),),
        ),
        "minimax": SecurityLevel(
            board=board,
            name="minimax",
            key=upper,
            slips=(
                ("maximin-minimax-swapped", lower),
                ("largest-column-maximum", max(maxima)),
                ("smallest-entry", min(minima)),
                ("column-maximises", max(column_minima)),
                ("wrong-axis", min(row_maxima)),
            ),
            follows=(Link("smallest", ("column_maxima",)),),
        ),
        "saddles": Cells(
            board=board,
            concept="saddles",
            key=saddle_points(game),
            slips=tuple((name, cells) for name, misread in misread_games(game) if (cells := pure_equilibria(misread))),
            traps=(
                ("value-taken-for-saddle", at_a_level),
                ("one-star", (*starred_cells(game, ROW), *starred_cells(game, COLUMN))),
            ),
            follows=(
                Link("saddles_by_values", ("maximin", "minimax")),
                Link("saddles_by_margins", ("row_minima", "column_maxima")),
            ),
        ),
    }


def working(game: Game, style: Style) -> dict[str, object]:
    return {
        "minima": row_minima(game),
        "maxima": column_maxima(game),
        "maximin": maximin(game),
        "minimax": minimax(game),
        "saddles": saddle_points(game),
    }


FAMILY = Family(
    name="saddle",
    summary="Zero-sum games with no saddle point, one or several",
    title="Saddle points",
    order=90,
    defaults=Options(),
    drawn=Game,
    parts={
        "row_minima": "The smallest entry of each row",
        "column_maxima": "The largest entry of each column",
        "maximin": "The largest row minimum",
        "minimax": "The smallest column maximum",
        "saddles": "All saddle points",
    },
    default_parts=("maximin", "minimax", "saddles"),
    levels={
        "easy": {"size": "3x3", "saddles": [0, 1, 1], "parts": ["row_minima", "column_maxima", "saddles"]},
        "medium": {"size": "4x4", "saddles": [0, 1, 1, 2]},
        "hard": {"size": "5x5", "payoffs": "-9..9", "saddles": [0, 1, 2, 3, 4]},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    candidates=lambda options, stream: every_game(options.size, options.payoffs, True, stream),
    shortcuts=shortcuts,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=read,
)
