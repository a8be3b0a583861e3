"""A board of squares or of hexagons, with letters along its top and numbers down its side."""

from math import cos, pi, sin, sqrt
from string import ascii_lowercase

from gamedrill.render.drawing import Circle, Drawing, Line, Point, Shape, Text
from grader.issued.prose import BLACK, EMPTY, GONE, WHITE, BoardFigure, Span
from solver.combinatorial.squares import square_name

_CELL = 2.3
_MARGIN = 1.5


def board_drawing(figure: BoardFigure) -> Drawing:
    rows, cols, is_hex = len(figure.rows), len(figure.rows[0]), figure.hexagonal
    radius, sides = (_CELL / sqrt(3), 6) if is_hex else (_CELL / sqrt(2), 4)
    half_height, row_height = (radius, 1.5 * radius) if is_hex else (_CELL / 2, _CELL)

    def centre(i: int, j: int) -> Point:
        return _MARGIN + _CELL * (j + 0.5 + i / 2 * is_hex), _MARGIN + half_height + i * row_height

    def corners(i: int, j: int) -> tuple[Point, ...]:
        """A hexagon's go clockwise from its top."""
        (x, y), first = centre(i, j), -pi / 2 if is_hex else pi / 4
        angles = (first + 2 * pi * n / sides for n in range(sides))
        return tuple((round(x + radius * cos(angle), 3), round(y + radius * sin(angle), 3)) for angle in angles)

    right, bottom = centre(rows - 1, cols - 1)
    drawing = Drawing(right + _CELL / 2 + 0.3, bottom + half_height + 0.3)
    drawing.texts += [Text(centre(0, j)[0], 0.6, (Span(ascii_lowercase[j]),)) for j in range(cols)]
    starts = [centre(i, 0) for i in range(rows)]
    drawing.texts += [Text(x - _CELL / 2 - 0.7, y, (Span(str(number)),)) for number, (x, y) in enumerate(starts, 1)]
    for i, row in enumerate(figure.rows):
        for j, content in enumerate(row):
            name, outline = square_name(i, j), corners(i, j)
            if content == GONE and name not in figure.marked:
                drawing.circles.append(Circle(*centre(i, j), 0.05, "solid"))
                continue
            drawing.shapes.append(Shape(outline, "shaded" if name in figure.marked else "open", name))
            if content in (BLACK, WHITE):
                drawing.circles.append(Circle(*centre(i, j), 0.75, "solid" if content == BLACK else "open"))
            elif content not in (EMPTY, GONE):
                drawing.texts.append(Text(*centre(i, j), (Span(content, bold=True),)))
    if is_hex:
        for i, ends in ((0, (5, 0, 1)), (rows - 1, (4, 3, 2))):
            zigzag = dict.fromkeys(corners(i, j)[n] for j in range(cols) for n in ends)
            drawing.lines.append(Line(tuple(zigzag), "bold"))
        for j, flank in ((0, (5, 4)), (cols - 1, (1, 2))):
            drawing.lines.append(Line(tuple(corners(i, j)[n] for i in range(rows) for n in flank), "second"))
    return drawing
