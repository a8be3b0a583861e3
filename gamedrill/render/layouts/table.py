"""A table, with a rule under its headings and another beside its first column."""

import re
from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from gamedrill.render.drawing import PAGE_WIDTH, Box, Drawing, Line, Text, spans_width
from grader.issued.prose import Span, Spans, TableFigure

_MARGINS = 1.1
_LINE = 1.25
# What a part's number leaves of the page.
_ROOM = PAGE_WIDTH - 1
# A line may end after a space, and after any character of Chinese or Japanese.
_BREAK = re.compile("(?<=[ \u3001-\u9fff])")


def _words(cell: Spans) -> list[Spans]:
    """The pieces that stay on one line, each with the space after it."""
    words: list[Spans] = [()]
    for span in cell:
        first, *others = _BREAK.split(span.text) if span.kind in ("text", "code") else [span.text]
        words[-1] += (replace(span, text=first),)
        words += [(replace(span, text=text),) for text in others]
    return words


def _tidied(line: Spans) -> Spans:
    """Join the words of a line, and drop the space at its end."""
    spans: list[Span] = []
    for span in (span for span in line if span.text):
        if spans and span.kind == "text" and replace(spans[-1], text=span.text) == span:
            spans[-1] = replace(span, text=spans[-1].text + span.text)
        else:
            spans.append(span)
    spans[-1:] = [replace(span, text=span.text.rstrip(" ")) for span in spans[-1:]]
    return tuple(span for span in spans if span.text)


def _wrapped(cell: Spans, room: float) -> list[Spans]:
    if spans_width(cell) <= room:
        return [cell]
    lines: list[Spans] = []
    for word in _words(cell):
        if lines and spans_width(_tidied(lines[-1] + word)) <= room:
            lines[-1] += word
        else:
            lines.append(word)
    return [line for line in map(_tidied, lines) if line]


def _room(columns: Sequence[Sequence[Spans]]) -> float:
    """The greatest width of a line at which the table fits the page. A word is never broken."""
    most = [max(map(spans_width, column)) for column in columns]
    least = [max(spans_width(_tidied(word)) for cell in column for word in _words(cell)) for column in columns]
    room = _ROOM
    while room > 5 and sum(max(a, min(b, room)) + _MARGINS for a, b in zip(least, most, strict=True)) > _ROOM:
        room -= 0.5
    return room


def table_drawing(figure: TableFigure) -> Drawing:
    spans = (span for row in figure.rows for cell in row for span in cell)
    has_fractions = any(span.kind != "text" and ("/" in span.text or "frac" in span.text) for span in spans)
    height, line_height = (1.9, _LINE + 0.2) if has_fractions else (1.5, _LINE)
    room = _room(list(zip(*figure.rows, strict=True))) if figure.wraps else None
    rows = [[_wrapped(cell, room) if room else [cell] for cell in row] for row in figure.rows]
    columns = list(zip(*rows, strict=True))
    widths = [max(spans_width(line) for lines in column for line in lines) + _MARGINS for column in columns]
    are_wrapped = [any(len(lines) > 1 for lines in column) for column in columns]
    # A column of sentences is set flush left. Numbers stay centred, even under a heading of several lines.
    are_flush = [any(len(lines) > 1 for lines in column[1:]) for column in columns]
    heights = [height + line_height * (max(map(len, row)) - 1) + (0.3 if any(are_wrapped) else 0) for row in rows]
    lefts, tops = list(accumulate(widths, initial=0.0)), list(accumulate(heights, initial=0.0))
    right, bottom = lefts[-1], tops[-1]
    drawing = Drawing(right, bottom + 0.2)
    drawing.boxes += [Box(lefts[j], tops[i], widths[j], heights[i]) for i, j in figure.marked]
    drawing.lines += [Line(((0, tops[1]), (right, tops[1]))), Line(((lefts[1], 0), (lefts[1], bottom)))]
    for i, row in enumerate(rows):
        for j, lines in enumerate(row):
            x, anchor = (lefts[j] + widths[j] / 2, 0.5) if j and not are_flush[j] else (lefts[j] + 0.3, 0)
            drawing.texts += [
                Text(x, tops[i] + height / 2 + number * line_height, line, anchor)
                for number, line in enumerate(lines)
                if line
            ]
    return drawing
