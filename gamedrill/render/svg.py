"""Drawn figures as SVG, each with the same in words for a screen reader."""

import re
from functools import lru_cache
from html import escape

from gamedrill.render.drawing import Drawing, Point, Text
from gamedrill.render.inline_maths import maths_html
from gamedrill.render.layouts import drawing_of
from gamedrill.render.symbols import as_symbol
from gamedrill.render.words import words_html
from grader.issued.prose import BoardFigure, ChartFigure, GraphFigure, PlotFigure, Span, TreeFigure

_UNIT = 16
_NAMES = {
    BoardFigure: "Board",
    ChartFigure: "Plot",
    GraphFigure: "Diagram",
    PlotFigure: "Plot",
    TreeFigure: "Game tree",
}
# SVG has no tags for scripts. Each is shifted, and then a space of no width shifts the line back.
_TSPANS = {
    "<i>": '<tspan font-style="italic">',
    "</i>": "</tspan>",
    "<u>": '<tspan text-decoration="underline">',
    "</u>": "</tspan>",
    "<sub>": '<tspan font-size="70%" dy="3">',
    "</sub>": '</tspan><tspan dy="-3">&#8203;</tspan>',
    "<sup>": '<tspan font-size="70%" dy="-5">',
    "</sup>": '</tspan><tspan dy="5">&#8203;</tspan>',
}


def figure_html(figure: BoardFigure | ChartFigure | GraphFigure | PlotFigure | TreeFigure) -> str:
    content = f'{_svg(drawing_of(figure))}<div class="unseen">{words_html(figure)}</div>'
    return f'<div class="figure" tabindex="0" role="group" aria-label="{_NAMES[type(figure)]}">{content}</div>'


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{_UNIT * x:.1f},{_UNIT * y:.1f}" for x, y in points)


def _svg(drawing: Drawing) -> str:
    shapes = []
    for polygon in drawing.shapes:
        square = f' data-square="{escape(polygon.action)}"' * bool(polygon.action)
        shapes.append(f'<polygon class="{polygon.fill}" points="{_points(polygon.points)}"{square}/>')
    for line in drawing.lines:
        points = _points(line.points)
        shape = f'<polyline class="{line.style}" points="{points}"/>'
        hit = f'<polyline class="hit" points="{points}"/>'
        shapes.append(f'<g data-action="{escape(line.action)}">{shape}{hit}</g>' if line.action else shape)
    shapes += [
        f'<circle class="{c.fill}" cx="{_UNIT * c.x:.1f}" cy="{_UNIT * c.y:.1f}" r="{_UNIT * c.radius:.1f}"/>'
        for c in drawing.circles
    ]
    shapes += map(_text, drawing.texts)
    size = f'viewBox="0 0 {_UNIT * drawing.width:.0f} {_UNIT * drawing.height:.0f}"'
    style = f'style="width: {drawing.width:.1f}em; min-width: {0.7 * drawing.width:.1f}em"'
    return f'<svg class="drawing" {size} {style} aria-hidden="true">{"".join(shapes)}</svg>'


@lru_cache(maxsize=4096)
def _text(text: Text) -> str:
    anchor = {0.0: "start", 1.0: "end"}.get(text.anchor, "middle")
    place = f'x="{_UNIT * text.x:.1f}" y="{_UNIT * (text.y + 0.32):.1f}" text-anchor="{anchor}"'
    place += ' class="faint"' * text.faint
    return f"<text {place}>{''.join(map(_span, text.spans))}</text>"


def _span(span: Span) -> str:
    text = escape(span.text.replace("-", "−") if span.kind == "number" else span.text)
    if symbol := as_symbol(span):
        text = f"<i>{symbol[0]}</i>" + (f"<sub>{symbol[1]}</sub>" if symbol[1] else "")
    elif span.kind == "maths":
        text = maths_html(span.text)
    text = re.sub("<[^>]+>", lambda tag: _TSPANS[tag[0]], text)
    return f'<tspan font-weight="bold">{text}</tspan>' if span.bold else text
