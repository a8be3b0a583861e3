"""The pieces from which a type of answer builds its grids, with the way from an answer to bubbles and back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from typing import Any, Generic, NamedTuple, TypeVar

from grader.answers.forms import none_beside
from grader.answers.paper import Filled, Grid, Rule
from grader.reading.errors import UnreadableError
from inputs.phrasing import quoted

Answer = TypeVar("Answer")
Other = TypeVar("Other")
# The number of the option that is chosen in each place, or None where nothing is.
Chosen = tuple[int | None, ...]

_IN_ONE_LIST = 16
_LONGEST_ACROSS = 4


class NoRoomError(Exception):
    """The grids have no bubbles for this answer."""


@dataclass(frozen=True)
class Bubbles(Generic[Answer]):
    """Grids for an answer. `fill` may raise NoRoomError. `read` gets no double marks, and may raise UnreadableError."""

    instruction: str
    grids: tuple[Grid, ...]
    fill: Callable[[Answer], Filled]
    read: Callable[[Filled], Answer]

    def converted(self, to_own: Callable[[Other], Answer], from_own: Callable[[Answer], Other]) -> "Bubbles[Other]":
        """Use the same grids for another kind of answer."""
        return Bubbles(self.instruction, self.grids, lambda x: self.fill(to_own(x)), lambda x: from_own(self.read(x)))


class Panel(NamedTuple):
    """A grid, and the item that each of its bubbles stands for, row by row."""

    grid: Grid
    items: tuple[Any, ...]


def table(title: str, rows: Iterable[str], columns: Iterable[str], items: Iterable[Any], rule: Rule = "any") -> Panel:
    return Panel(Grid(title, tuple(rows), tuple(columns), rule), tuple(items))


def numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def listing(
    items: Iterable[Other], label: Callable[[Other], str] = str, title: str = "", rule: Rule = "any"
) -> list[Panel]:
    """Give a bubble for each item. Short labels run across the page, and longer ones down it."""
    every = list(items)
    is_across = all(len(label(item)) <= _LONGEST_ACROSS for item in every)
    runs = (every[start : start + _IN_ONE_LIST] for start in range(0, len(every), _IN_ONE_LIST))
    return [
        table(title, [""], map(label, run), run, rule) if is_across else table(title, map(label, run), [""], run, rule)
        for run in runs
    ]


def marked(instruction: str, panels: Sequence[Panel]) -> Bubbles[tuple[Any, ...]]:
    """Ask for some of the panels' items. They are read in the order in which they are printed."""
    spots = [
        dict(zip(items, product(range(len(grid.rows)), range(len(grid.columns))), strict=True))
        for grid, items in panels
    ]

    def fill(items: tuple[Any, ...]) -> Filled:
        if not all(any(item in each for each in spots) for item in items):
            raise NoRoomError
        return tuple(frozenset(each[item] for item in items if item in each) for each in spots)

    def read(filled: Filled) -> tuple[Any, ...]:
        return tuple(item for each, dark in zip(spots, filled, strict=True) for item in each if each[item] in dark)

    return Bubbles(instruction, tuple(panel.grid for panel in panels), fill, read)


def or_none(bubbles: Bubbles[tuple[Other, ...]], label: str = "") -> Bubbles[tuple[Other, ...]]:
    """Add a bubble for the empty answer, since a blank is no answer at all."""
    label = label or none_beside([text for grid in bubbles.grids for text in (*grid.rows, *grid.columns)])

    def fill(answer: tuple[Other, ...]) -> Filled:
        if answer:
            return (*bubbles.fill(answer), frozenset())
        return (*(frozenset() for _ in bubbles.grids), frozenset({(0, 0)}))

    def read(filled: Filled) -> tuple[Other, ...]:
        if not any(filled):
            raise UnreadableError(f"A grid is blank, and its bubble for {quoted(label)} is not filled either.")
        if filled[-1] and any(filled[:-1]):
            raise UnreadableError(f"The bubble for {quoted(label)} is filled, but so are other bubbles.")
        return () if filled[-1] else bubbles.read(filled[:-1])

    return Bubbles(bubbles.instruction, (*bubbles.grids, Grid("", (label,), ("",), "any")), fill, read)


def any_of(panels: Sequence[Panel], things: str = "bubble") -> Bubbles[tuple[Any, ...]]:
    return or_none(marked(f"Fill every {things} that belongs in your answer.", panels))


def one_of(panels: Sequence[Panel]) -> Bubbles[Any]:
    def only(items: tuple[Any, ...]) -> Any:
        if len(items) > 1:
            raise UnreadableError("Several bubbles are filled, but the question asks for only one.")
        return items[0]

    return marked("Fill one bubble.", panels).converted(lambda item: (item,), only)


def one_in_each(
    places: Sequence[tuple[str, Sequence[str]]], instruction: str = "Fill one bubble in each row."
) -> Bubbles[Chosen]:
    """Give each place a row of its options. Neighbours with the same options share a grid."""
    panels = []
    for options, run in groupby(range(len(places)), lambda n: places[n][1]):
        own = list(run)
        rows = (places[n][0] for n in own)
        panels.append(table("", rows, options, product(own, range(len(options))), "one-in-a-row"))
    return marked(instruction, panels).converted(
        lambda chosen: tuple(pair for pair in enumerate(chosen) if pair[1] is not None),
        lambda pairs: tuple(map(dict(pairs).get, range(len(places)))),
    )


def side_by_side(instruction: str, pieces: Sequence[Bubbles[Answer]]) -> Bubbles[tuple[Answer, ...]]:
    """Ask for an answer to each of `pieces`."""

    def fill(answers: tuple[Answer, ...]) -> Filled:
        return tuple(dark for piece, answer in zip(pieces, answers, strict=True) for dark in piece.fill(answer))

    def read(filled: Filled) -> tuple[Answer, ...]:
        rest = iter(filled)
        return tuple(piece.read(tuple(next(rest) for _ in piece.grids)) for piece in pieces)

    return Bubbles(instruction, tuple(grid for piece in pieces for grid in piece.grids), fill, read)


def in_columns(
    instruction: str, labels: Mapping[Other, str], count: int, rule: Rule
) -> Bubbles[tuple[tuple[Other, ...], ...]]:
    """Ask for up to `count` sets of items, each in a column of its own. An empty column is passed over."""
    panel = table("", labels.values(), numbered(count), product(labels, range(count)), rule)

    def sets(pairs: tuple[tuple[Other, int], ...]) -> tuple[tuple[Other, ...], ...]:
        return tuple(sorted({tuple(item for item, own in pairs if own == column) for _, column in pairs}))

    return marked(instruction, [panel]).converted(
        lambda answer: tuple((item, column) for column, items in enumerate(answer) for item in items), sets
    )
