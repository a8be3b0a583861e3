"""Prose as blocks of spans. A span's text is never markup, apart from TeX that `maths` has allowed."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from grader.board import Board
from solver.exact import Exact
from solver.extensive.trees import Tree
from solver.strategic.game import Cell, Strategy
from solver.strategic.saddle import column_maxima, row_minima

SpanKind = Literal["text", "label", "number", "maths", "code"]


class Span(Struct, frozen=True, array_like=True, omit_defaults=True, cache_hash=True, gc=False):
    text: str
    kind: SpanKind = "text"
    bold: bool = False
    italic: bool = False


Spans = tuple[Span, ...]
# Room in a figure for a student to write one payoff or chance.
BLANK = Span("____")


@lru_cache(maxsize=1024)
def number_span(text: str) -> Span:
    """Give a number as a span. Equal numbers share one, which the writers' caches then find at once."""
    return Span(text, "number")


class Paragraph(Struct, frozen=True, tag="paragraph", cache_hash=True):
    spans: Spans


class Items(Struct, frozen=True, tag="items", omit_defaults=True):
    """A list, numbered from `start` or else bulleted."""

    items: "tuple[Prose, ...]"
    start: int | None = None


class MatrixFigure(Struct, frozen=True, tag="matrix", omit_defaults=True, cache_hash=True):
    """`gone` were struck out earlier and `struck` just now. `margins` shows row minima and column maxima.

    `entries` stand in for each cell's payoffs, with a span for each player. A cell with none is left empty.
    `third` names the player who chooses this matrix, and her strategy.
    """

    board: Board
    corner: bool = False
    gone: tuple[Strategy, ...] = ()
    struck: tuple[Strategy, ...] = ()
    stars: tuple[tuple[int, Cell], ...] = ()
    boxed: tuple[Cell, ...] = ()
    margins: bool = False
    entries: tuple[Spans, ...] = ()
    third: tuple[str, str] | None = None

    @property
    def payoffs(self) -> Mapping[Cell, Spans]:
        return _payoffs(self.board, self.entries)

    @property
    def starred(self) -> Mapping[Cell, tuple[int, ...]]:
        """The players who have a star in each cell that has one."""
        players: dict[Cell, tuple[int, ...]] = {}
        for player, cell in self.stars:
            players[cell] = (*players.get(cell, ()), player)
        return players

    @property
    def extremes(self) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
        """The row minima and the column maxima in the margins, each with whether it is its player's best."""
        game = self.board.game
        minima, maxima = (row_minima(game), column_maxima(game)) if self.margins else ((), ())
        return (
            [(game.number_text(value), value == max(minima)) for value in minima],
            [(game.number_text(value), value == min(maxima)) for value in maxima],
        )


@lru_cache(maxsize=16)
def _payoffs(board: Board, entries: tuple[Spans, ...]) -> Mapping[Cell, Spans]:
    """A worked solution shows one matrix many times, with other marks."""
    game = board.game
    tables = [game.row_payoffs] if game.col_payoffs is None else [game.row_payoffs, game.col_payoffs]
    numbers = ([number_span(game.number_text(x)) for line in table for x in line] for table in tables)
    return dict(zip(game.cells, entries or zip(*numbers, strict=True), strict=True))


class TreeFigure(Struct, frozen=True, tag="tree", omit_defaults=True, cache_hash=True):
    """`chosen` pairs information sets with actions. `ringed` nodes are counted in the order of a walk.

    The last three fields follow a walk too, and each is either empty or complete. `entries` stand in for each leaf's
    payoffs, with a span for each player. `branches` stand in for the chances, one chance node after another. Where
    either has no spans, there are blanks to write in. `names` has a short name, or "", for each decision node.
    """

    tree: Tree
    players: tuple[str, str]
    chosen: tuple[tuple[int, int], ...] = ()
    ringed: tuple[int, ...] = ()
    # Whether the leaves show letters in place of payoffs.
    lettered: bool = False
    entries: tuple[Spans, ...] = ()
    branches: tuple[Spans, ...] = ()
    names: tuple[str, ...] = ()


def initials(players: tuple[str, str]) -> tuple[str, str, str]:
    """The letters in a tree's circles: each player's, and then that of chance."""
    for first, second in ((name[0].upper() for name in players), (name.split()[-1] for name in players)):
        if first != second and len(first) == len(second) == 1:
            return first, second, "*" if "N" in (first, second) else "N"
    return "1", "2", "N"


class Curve(Struct, frozen=True):
    points: tuple[tuple[Exact, Exact], ...]
    label: Spans
    style: Literal["rule", "bold", "second"]


class PlotFigure(Struct, frozen=True, tag="plot"):
    """Curves over x from 0 to 1, with one point marked. `y_ticks` are the least y, that point's, and the greatest."""

    x_label: Spans
    y_label: Spans
    y_ticks: tuple[Exact, Exact, Exact]
    point: tuple[Exact, Exact]
    curves: tuple[Curve, ...]
    description: str


class Tick(Struct, frozen=True, omit_defaults=True):
    """Without a `label`, it shows its number."""

    at: Exact
    label: Spans = ()


class Axis(Struct, frozen=True):
    """Of two ticks whose labels would meet, only the earlier is shown."""

    label: Spans
    low: Exact
    high: Exact
    ticks: tuple[Tick, ...]


class Mark(Struct, frozen=True, omit_defaults=True):
    """A dot. With `guides`, dotted lines join it to the axes."""

    x: Exact
    y: Exact
    label: Spans = ()
    guides: bool = True


class ChartFigure(Struct, frozen=True, tag="chart"):
    """Curves and points over any ranges. What lies outside them is cut off.

    A plain curve has its label at its end, and a heavy one is named in a legend. `description` gives all that the
    figure shows, for those who cannot see it.
    """

    x: Axis
    y: Axis
    curves: tuple[Curve, ...]
    marks: tuple[Mark, ...]
    description: str


class TableFigure(Struct, frozen=True, tag="table", omit_defaults=True):
    """The first row and the first column are headings. `marked` cells are shaded.

    With `wraps`, long cells take several lines, so that the table fits the page.
    """

    rows: tuple[tuple[Spans, ...], ...]
    marked: tuple[Cell, ...] = ()
    wraps: bool = False


EMPTY, GONE, BLACK, WHITE = ".", "#", "b", "w"


class BoardFigure(Struct, frozen=True, tag="board", omit_defaults=True):
    """A character for each square: one of the four above, or a sign to print. `marked` names shaded squares.

    On a hexagonal board each row starts half a cell further right. Its top and bottom are solid, and its sides dashed.
    """

    rows: tuple[str, ...]
    hexagonal: bool = False
    marked: tuple[str, ...] = ()


class Vertex(Struct, frozen=True, omit_defaults=True):
    """Its place is in ems, with y running down. `label` goes inside it, and has room for two characters."""

    x: float
    y: float
    label: Spans = ()
    shape: Literal["circle", "square", "dot", "none"] = "circle"
    above: Spans = ()
    below: Spans = ()
    shaded: bool = False
    faint: bool = False


class Edge(Struct, frozen=True, omit_defaults=True):
    """Between vertices, by their positions. `bend` bulges it to its left, by that share of its length.

    The label lies a share `along` it, on its outer side. That is the left of a straight one, or the right with `below`.
    """

    start: int
    end: int
    label: Spans = ()
    style: Literal["branch", "bold", "second", "gone", "dotted"] = "branch"
    arrow: bool = True
    bend: float = 0
    along: float = 0.5
    below: bool = False


class GraphFigure(Struct, frozen=True, tag="graph"):
    """Its spans hold no maths. `description` gives all that it shows, for those who cannot see it."""

    vertices: tuple[Vertex, ...]
    edges: tuple[Edge, ...]
    description: str


Figure = MatrixFigure | TreeFigure | PlotFigure | ChartFigure | TableFigure | BoardFigure | GraphFigure


class Beside(Struct, frozen=True, tag="beside"):
    """A figure and the prose that explains it, kept together."""

    figure: Figure
    prose: "Prose"


class PictureFile(Struct, frozen=True):
    """A JPEG in red, green and blue, or a PNG with a palette. Its size is in pixels."""

    data: bytes
    width: int
    height: int

    @property
    def kind(self) -> str:
        return "png" if self.data.startswith(b"\x89PNG") else "jpeg"


class Picture(Struct, frozen=True, tag="picture", omit_defaults=True):
    """An instructor's picture. A build stores its `file` once, under `digest`, and puts it here only to show it."""

    digest: str
    description: str
    file: PictureFile | None = None


Block = Paragraph | Items | Figure | Beside | Picture
Prose = tuple[Block, ...]
