"""The graphs of best responses in `commons`. The first player's amount goes up, and the others' total goes across."""

from collections.abc import Sequence
from fractions import Fraction

from generator.prose.pieces import label, spans
from grader.issued.prose import Axis, ChartFigure, Curve, Mark, Spans, Tick
from solver.exact import Exact, simplest
from solver.markets.commons import Commons

_MARGIN = Fraction(11, 10)


def response_graph(game: Commons, names: Sequence[str], units: str, others: Exact) -> ChartFigure:
    """Draw the first player's best response, with a dot where the others choose `others` in total."""
    own, room = game.best_response(0, others), game.room(game.costs[0])
    alone = game.best_response(0, 0)
    rivals = label(names[1]) if len(names) == 2 else "the others, in total"
    x = _axis(spans(f"{units} of ", rivals), others, room)
    y = _axis(spans(f"{units} of ", label(names[0])), own, alone)
    curve = Curve(((0, alone), (room, 0), (x.high, 0)), spans(label(names[0])), "bold")
    said = f"The best response of {names[0]} is {alone} to 0, and falls to 0 at {room}. It is {own} at {others}."
    return ChartFigure(x, y, (curve,), (Mark(others, own, spans("(", others, ", ", own, ")")),), said)


def equilibrium_graph(game: Commons, names: Sequence[str], units: str) -> ChartFigure:
    """Mark the equilibrium, and add the line that crosses the first player's best response there, if one line does."""
    own, rivals = game.equilibrium[0], len(names) - 1
    others = simplest(game.total - own)
    graph = response_graph(game, names, units, others)
    x, y, said = graph.x, graph.y, graph.description
    if rivals == 1:
        alone, room = game.best_response(1, 0), game.room(game.costs[1])
        x = _axis(x.label, others, game.room(game.costs[0]), alone)
        y = _axis(y.label, own, game.best_response(0, 0), room)
        line = Curve(((alone, 0), (0, room), (0, y.high)), spans(label(names[1])), "second")
        said += f" The best response of {names[1]} meets it there."
    elif len(set(game.costs)) == 1:
        line = Curve(((0, 0), (x.high, Fraction(x.high, rivals))), spans("All equal"), "second")
        said += " The line on which all choose the same amount meets it there."
    else:
        return graph
    return ChartFigure(x, y, (*graph.curves, line), graph.marks, said)


def _axis(name: Spans, *marked: Exact) -> Axis:
    return Axis(name, 0, _MARGIN * max(marked), tuple(Tick(each, spans(each)) for each in dict.fromkeys([*marked, 0])))
