"""The folk theorem's picture: the feasible payoffs, and those of them that are individually rational."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from generator.prose.pieces import spans
from grader.board import Board
from grader.issued.prose import Axis, ChartFigure, Curve, Mark, Tick
from solver.dynamics.folk import region
from solver.dynamics.twice import Pair
from solver.strategic.game import COLUMN, ROW, Player


def region_chart(board: Board, corners: Sequence[Pair], floor: Pair, points: Mapping[str, Pair]) -> ChartFigure:
    """Draw the hull with these `corners`, its part above `floor`, and some named `points`."""

    def axis(player: Player) -> Axis:
        ticks = [floor[player], *sorted(corner[player] for corner in corners)]
        numbers = ticks + [point[player] for point in points.values()]
        room = Fraction(max(numbers) - min(numbers) or 1, 10)
        name = spans(f"{board.owned_by(player)} average payoff")
        return Axis(name, min(numbers) - room, max(numbers) + room, tuple(map(Tick, dict.fromkeys(ticks))))

    def told(pairs: Sequence[Pair]) -> str:
        return ", ".join(f"({x}, {y})" for x, y in pairs)

    across, up, rational = axis(ROW), axis(COLUMN), region(corners, floor)
    curves = [
        Curve(((floor[ROW], up.low), (floor[ROW], up.high)), (), "rule"),
        Curve(((across.low, floor[COLUMN]), (across.high, floor[COLUMN])), (), "rule"),
        Curve((*corners, corners[0]), spans("feasible"), "second"),
    ]
    said = "None is individually rational."
    if rational:
        curves.append(Curve((*rational, rational[0]), spans("also rational"), "bold"))
        said = f"The individually rational ones have the corners {told(rational)}."
    marks = tuple(Mark(x, y, spans(name), guides=False) for name, (x, y) in points.items())
    return ChartFigure(
        across, up, tuple(curves), marks, f"The feasible payoffs have the corners {told(corners)}. {said}"
    )
