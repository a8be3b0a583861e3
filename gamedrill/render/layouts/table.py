"""A table, with a rule under its headings and another beside its first column."""

from itertools import accumulate

from gamedrill.render.drawing import Box, Drawing, Line, Text, spans_width
from grader.issued.prose import TableFigure


def table_drawing(figure: TableFigure) -> Drawing:
    spans = (span for row in figure.rows for cell in row for span in cell)
    has_fractions = any(span.kind != "text" and ("/" in span.text or "frac" in span.text) for span in spans)
    height = 1.9 if has_fractions else 1.5
    widths = [max(map(spans_width, column)) + 1.1 for column in zip(*figure.rows, strict=True)]
    lefts = list(accumulate(widths, initial=0.0))
    right, bottom = lefts[-1], height * len(figure.rows)
    drawing = Drawing(right, bottom + 0.2)
    drawing.boxes += [Box(lefts[j], i * height, widths[j], height) for i, j in figure.marked]
    drawing.lines += [Line(((0, height), (right, height))), Line(((lefts[1], 0), (lefts[1], bottom)))]
    for i, row in enumerate(figure.rows):
        drawing.texts += [
            Text(lefts[j] + widths[j] / 2 if j else 0.3, (i + 0.5) * height, cell, 0.5 if j else 0)
            for j, cell in enumerate(row)
            if cell
        ]
    return drawing
