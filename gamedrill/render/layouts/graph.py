"""Vertices where the family put them, and edges between their rims. The drawing is cropped to what it holds."""

from cmath import rect
from math import pi

from msgspec.structs import replace

from gamedrill.render.drawing import Circle, Drawing, Line, Point, Shape, Text, spans_width
from grader.issued.prose import Edge, GraphFigure, Spans, Vertex

_RADII = {"circle": 0.85, "square": 0.8, "dot": 0.16, "none": 0.7}
_BEND = 0.16
_PIECES = 16
_ARROW = 0.55


def _point(z: complex) -> Point:
    return round(z.real, 3), round(z.imag, 3)


def _place(vertex: Vertex) -> complex:
    return complex(vertex.x, vertex.y)


def _is_inside(z: complex, vertex: Vertex) -> bool:
    off = z - _place(vertex)
    return (max(abs(off.real), abs(off.imag)) if vertex.shape == "square" else abs(off)) < _RADII[vertex.shape]


def _course(figure: GraphFigure, edge: Edge) -> tuple[list[complex], complex, complex]:
    """Its points from rim to rim, where its label belongs, and the side on which. Opposite edges bend apart."""
    start, end = figure.vertices[edge.start], figure.vertices[edge.end]
    a, b = _place(start), _place(end)
    if edge.start == edge.end:
        outward = a - sum(map(_place, figure.vertices)) / len(figure.vertices) or -1j
        side = outward / abs(outward)
        pulls = [a + side * rect(3.2, angle) for angle in (-pi / 5, pi / 5)]
    else:
        side = (b - a) / abs(b - a) * -1j
        has_twin = any((other.start, other.end) == (edge.end, edge.start) for other in figure.edges)
        bend = (edge.bend or _BEND * has_twin) * abs(b - a)
        pulls = [a + (b - a) * share + side * bend for share in (1 / 3, 2 / 3)]
        side *= -1 if bend < 0 or (not bend and edge.below) else 1

    def at(t: float) -> complex:
        return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * pulls[0] + t * pulls[1]) + t**3 * b

    outside = [n / 400 for n in range(401) if not (_is_inside(at(n / 400), start) or _is_inside(at(n / 400), end))]
    first, last = (outside[0], outside[-1]) if outside else (0.4, 0.6)
    pieces = _PIECES if edge.start == edge.end or bend else 1
    return [at(first + (last - first) * n / pieces) for n in range(pieces + 1)], at(edge.along), side


def _beside(z: complex, side: complex, spans: Spans, gap: float, faint: bool) -> Text:
    """A text whose box just clears a line through `z`."""
    reach = gap + abs(side.real) * spans_width(spans) / 2 + abs(side.imag) * 0.5
    return Text(*_point(z + side * reach), spans, faint=faint)


def graph_drawing(figure: GraphFigure) -> Drawing:
    drawing = Drawing()
    for edge in figure.edges:
        points, middle, side = _course(figure, edge)
        if edge.arrow:
            tip, points = points[-1], [z for z in points if abs(z - points[-1]) > _ARROW] or points[:1]
            back = (points[-1] - tip) / abs(points[-1] - tip) * _ARROW
            barbs = (tip + back * rect(1, angle) for angle in (-0.38, 0.38))
            drawing.shapes.append(Shape(tuple(map(_point, (tip, *barbs))), "solid"))
            points.append(tip + 0.9 * back)
        drawing.lines.append(Line(tuple(map(_point, points)), edge.style))
        if edge.label:
            drawing.texts.append(_beside(middle, side, edge.label, 0.25, edge.style == "gone"))
    for vertex in figure.vertices:
        z, radius = _place(vertex), _RADII[vertex.shape]
        if vertex.shape == "square":
            corners = (z + radius * corner for corner in (1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j))
            drawing.shapes.append(Shape(tuple(map(_point, corners)), "shaded" if vertex.shaded else "open"))
        elif vertex.shape != "none":
            circle = Circle(vertex.x, vertex.y, radius, "shaded" if vertex.shaded else "open")
            drawing.circles.append(circle._replace(fill="solid") if vertex.shape == "dot" else circle)
        if vertex.label:
            drawing.texts.append(Text(vertex.x, vertex.y, vertex.label, faint=vertex.faint))
        for note, side in ((vertex.above, -1j), (vertex.below, 1j)):
            drawing.texts += [_beside(z, side, note, radius + 0.15, vertex.faint)] if note else []
    return _cropped(drawing)


def _cropped(drawing: Drawing) -> Drawing:
    boxes = [(x, y, 0.1, 0.1) for line in drawing.lines for x, y in line.points]
    boxes += [(x, y, 0.1, 0.1) for shape in drawing.shapes for x, y in shape.points]
    boxes += [(c.x, c.y, c.radius, c.radius) for c in drawing.circles]
    boxes += [(text.x, text.y, spans_width(text.spans) / 2, 0.7) for text in drawing.texts]
    left, top = min(x - w for x, _, w, _ in boxes) - 0.2, min(y - h for _, y, _, h in boxes) - 0.2

    def moved(points: tuple[Point, ...]) -> tuple[Point, ...]:
        return tuple((x - left, y - top) for x, y in points)

    return Drawing(
        max(x + w for x, _, w, _ in boxes) - left + 0.2,
        max(y + h for _, y, _, h in boxes) - top + 0.2,
        shapes=[shape._replace(points=moved(shape.points)) for shape in drawing.shapes],
        lines=[replace(line, points=moved(line.points)) for line in drawing.lines],
        circles=[c._replace(x=c.x - left, y=c.y - top) for c in drawing.circles],
        texts=[replace(text, x=text.x - left, y=text.y - top) for text in drawing.texts],
    )
