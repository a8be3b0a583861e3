"""Prose as blocks of spans. A span's text is never markup, apart from TeX that `maths` has allowed."""

from typing import Literal

from msgspec import Struct

from grader.board import Board
from solver.game import Cell, Player, Strategy

SpanKind = Literal["text", "label", "number", "maths", "code"]


class Span(Struct, frozen=True, array_like=True, omit_defaults=True):
    text: str
    kind: SpanKind = "text"
    bold: bool = False
    italic: bool = False


Spans = tuple[Span, ...]


class Paragraph(Struct, frozen=True, tag="paragraph"):
    spans: Spans


class Items(Struct, frozen=True, tag="items", omit_defaults=True):
    """A list, numbered from `start` or else bulleted."""

    items: "tuple[Prose, ...]"
    start: int | None = None


class MatrixFigure(Struct, frozen=True, tag="matrix", omit_defaults=True):
    """`gone` were struck out earlier and `struck` just now. `margins` shows row minima and column maxima."""

    board: Board
    corner: bool = False
    gone: tuple[Strategy, ...] = ()
    struck: tuple[Strategy, ...] = ()
    stars: tuple[tuple[Player, Cell], ...] = ()
    boxed: tuple[Cell, ...] = ()
    margins: bool = False


class Beside(Struct, frozen=True, tag="beside"):
    """A figure and the prose that explains it, kept together."""

    figure: MatrixFigure
    prose: "Prose"


Block = Paragraph | Items | MatrixFigure | Beside
Prose = tuple[Block, ...]
