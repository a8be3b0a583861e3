"""A figure as lines, shapes and labels. Lengths are in ems, and y runs down."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from grader.issued.prose import BLANK, Span, Spans

PAGE_WIDTH = 38.0
MAX_HEIGHT = 36.0
STAR = Span("{}^{*}", "maths")

_BESIDE_SCALE = 0.85
_BLANK_WIDTH = 3.1

Point = tuple[float, float]


class Line(Struct, frozen=True, cache_hash=True):
    """A branch of a tree carries the `action` that a click on it chooses."""

    points: tuple[Point, ...]
    style: Literal["rule", "branch", "struck", "gone", "dotted", "bold", "second"] = "rule"
    action: str = ""


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    fill: Literal["open", "shaded", "solid"]


class Shape(NamedTuple):
    """A polygon. A square of a board carries the `action` that a click on it chooses."""

    points: tuple[Point, ...]
    fill: Literal["open", "shaded", "solid"]
    action: str = ""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Text(Struct, frozen=True, cache_hash=True, gc=False):
    """`anchor` is the point of the text that lies at (x, y): 0 its left end, 0.5 its middle, 1 its right end."""

    x: float
    y: float
    spans: Spans
    anchor: float = 0.5
    faint: bool = False


@dataclass
class Drawing:
    width: float = 0
    height: float = 0
    boxes: list[Box] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    circles: list[Circle] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    @property
    def scale(self) -> float:
        return min(1, PAGE_WIDTH / self.width, MAX_HEIGHT / self.height)

    @property
    def scale_beside_prose(self) -> float | None:
        """None if it leaves too little room for prose beside it."""
        fits = self.width * _BESIDE_SCALE <= 0.58 * PAGE_WIDTH and self.height * _BESIDE_SCALE <= MAX_HEIGHT
        return _BESIDE_SCALE if fits else None


@lru_cache(maxsize=4096)
def width_of(text: str) -> float:
    """A generous estimate, since the fonts are not at hand."""
    return sum(
        1 if unicodedata.east_asian_width(c) in "WF" or c in "MWm@%" else 0.78 if c.isupper() or c in "-&#w" else 0.53
        for c in text
    )


@lru_cache(maxsize=4096)
def spans_width(spans: Spans) -> float:
    return sum(
        _BLANK_WIDTH if span == BLANK else width_of(re.sub(r"\\frac|(?<=\\)[a-z]+|[{}]", "", span.text))
        for span in spans
    )
