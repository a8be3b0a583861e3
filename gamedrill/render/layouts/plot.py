"""Curves over the unit interval, with their labels at the right."""

from gamedrill.render.drawing import Circle, Drawing, Line, Point, Text, spans_width
from grader.issued.prose import PlotFigure, Span
from solver.exact import Exact

_LEFT, _TOP, _WIDTH, _HEIGHT = 2.6, 2.6, 12.0, 10.0
_LINE = 1.25


def plot_drawing(figure: PlotFigure) -> Drawing:
    low, _, high = figure.y_ticks
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT

    def at(x: Exact, y: Exact) -> Point:
        return _LEFT + _WIDTH * float(x), bottom - _HEIGHT * (float(y - low) / float(high - low) if high > low else 0.5)

    x, y = at(*figure.point)
    drawing = Drawing(right + 0.8 + max(spans_width(curve.label) for curve in figure.curves), bottom + 3.1)
    drawing.lines += [
        Line(((_LEFT, _TOP), (_LEFT, bottom), (right, bottom), (right, _TOP)), "gone"),
        Line(((_LEFT, y), (x, y), (x, bottom)), "dotted"),
        *(Line(tuple(at(*point) for point in curve.points), curve.style) for curve in figure.curves),
    ]
    drawing.circles.append(Circle(x, y, 0.28, "solid"))
    drawing.texts += [Text(_LEFT - 2, 0.7, figure.y_label, 0), Text(_LEFT + _WIDTH / 2, bottom + 2.4, figure.x_label)]
    for tick in dict.fromkeys((figure.point[0], 0, 1)):
        if tick == figure.point[0] or abs(at(tick, low)[0] - x) > 1:
            drawing.texts.append(Text(at(tick, low)[0], bottom + 1, (Span(str(tick), "number"),)))
    for tick in dict.fromkeys((figure.point[1], low, high)):
        if tick == figure.point[1] or abs(at(0, tick)[1] - y) > _LINE:
            drawing.texts.append(Text(_LEFT - 0.4, at(0, tick)[1], (Span(str(tick), "number"),), 1))
    # A plain line has its label at its end, moved apart from the others. A heavy one is named in a legend.
    floor = _TOP - _LINE
    for curve in sorted((curve for curve in figure.curves if curve.label), key=lambda curve: at(*curve.points[-1])[1]):
        if curve.style == "rule":
            floor = max(at(*curve.points[-1])[1], floor + _LINE)
            drawing.texts.append(Text(right + 0.4, floor, curve.label, 0))
        else:
            floor = max(floor + 1.5, _TOP + 0.4 * _HEIGHT)
            drawing.lines.append(Line(((right + 0.7, floor), (right + 2.2, floor)), curve.style))
            drawing.texts.append(Text(right + 2.5, floor, curve.label, 0))
            drawing.width = max(drawing.width, right + 2.7 + spans_width(curve.label))
    drawing.height = max(drawing.height, floor + 1)
    return drawing
