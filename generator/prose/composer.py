"""Putting a template's values into its prose. They never pass through Markdown, so a name or a label stays text."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import dropwhile
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from generator.prose.formulas import linear_tex, number_tex
from generator.prose.jinja_runtime import safe
from generator.prose.markdown import SLOT
from generator.prose.pieces import label, spans, table
from grader.board import Board
from grader.issued.prose import Beside, Block, Figure, Items, MatrixFigure, Paragraph, Prose, Span, Spans, initials
from inputs.phrasing import possessive
from solver.exact import plain
from solver.formulas.grammar import expression
from solver.formulas.printing import as_text
from solver.formulas.tidying import tidied
from solver.formulas.tree import Formula
from solver.strategic.dominance import Deletion
from solver.strategic.game import COLUMN, ROW, Cell, Game, Player, Strategy

_FIGURES = frozenset(get_args(Figure))


class Phrase(Struct, frozen=True):
    spans: Spans


class Composer:
    """The helpers that a template may call, and the values that it has printed so far.

    A template defines standard terms only if `defining`. With `on_paper`, the sheet is laid out to be written on.
    """

    def __init__(
        self,
        game: Game | None,
        players: tuple[str, str],
        strictly: str,
        corner: bool,
        *,
        defining: bool = True,
        on_paper: bool = False,
    ) -> None:
        self.defining, self.on_paper = defining, on_paper
        self.game, self.players, self.strictly, self.corner = game, players, strictly, corner
        self.values: list[Spans | Figure] = []
        self.is_plain = False

    @property
    def board(self) -> Board:
        if self.game is None:
            raise ValueError("this problem has no matrix")
        return Board(self.game, self.players, self.strictly)

    def helpers(self) -> dict[str, object]:
        return ({"game": self.game} if self.game else {}) | {
            "players": self.players,
            "row": self.players[ROW],
            "column": self.players[COLUMN],
            "owned_by": list(map(_owned_by, self.players)),
            "strictly": self.strictly,
            "corner": self.corner,
            "defining": self.defining,
            "on_paper": self.on_paper,
            "shares_labels": bool(self.game) and self.board.shares_labels,
            "matrix": self.matrix,
            "cell": self.cell,
            "strategy": lambda player, position: Strategy(Player(player), position),
            "initials": initials(self.players),
            "listed": self.listed,
            "counted": lambda count, noun: self.phrase(count, f" {noun}" if count == 1 else f" {noun}s"),
            "comparisons": self.comparisons,
            "label": label,
            "table": table,
            "fraction": lambda number: Span(str(number), "number"),
            "linear": lambda coefficients, symbols: Span(linear_tex(zip(coefficients, symbols, strict=True)), "maths"),
            "expression": expression,
            "_composer": self,
        }

    def matrix(self, game: Game | None = None, margins: bool = False, **marks: Iterable[Any]) -> MatrixFigure:
        board = Board(game, self.players, self.strictly) if game else self.board
        fields: dict[str, Any] = {name: tuple(values) for name, values in marks.items()}
        return MatrixFigure(board, self.corner, margins=margins, **fields)

    def cell(self, cell: Cell) -> Phrase:
        return self.phrase("(", Strategy(ROW, cell[ROW]), ",\xa0", Strategy(COLUMN, cell[COLUMN]), ")")

    def listed(self, items: Iterable[object], last: str = " and ") -> Phrase:
        """Strategies, numbers or cells, with commas between them and `last` before the last."""
        values = [self.cell(item) if type(item) is tuple else item for item in items]
        joints = [*[", "] * (len(values) - 2), last, ""][-len(values) :] if values else []
        return self.phrase(*(piece for pair in zip(values, joints, strict=True) for piece in pair))

    def comparisons(self, deletion: Deletion) -> Phrase:
        """The printed numbers that show a strict domination, such as 5 > 3, 2 > 0."""
        game, player = self.board.game, deletion.strategy.player
        # In a zero-sum game the printed numbers are the negatives of Column's payoffs.
        factor, sign = (-1, "<") if game.single_entry and player is COLUMN else (1, ">")
        high, low = (game.tables[player][each.position] for each in (deletion.dominator, deletion.strategy))
        pairs = ([number_tex(game.number_text(factor * line[j])) for line in (high, low)] for j in deletion.against)
        return self.listed([Span(f"{better} {sign} {worse}", "maths") for better, worse in pairs], ", ")

    def phrase(self, *values: object) -> Phrase:
        return Phrase(tuple([span for value in values for span in self._spans(value)]))

    def _spans(self, value: object) -> Spans:
        if type(value) is str:
            return (Span(value),)
        if isinstance(value, Span):
            return (value,)
        if isinstance(value, Phrase):
            return value.spans
        if isinstance(value, Strategy):
            return (Span((self.game or self.board.game).label(value), "label"),)
        if isinstance(value, (int, Fraction)):
            return (Span(self.game.number_text(value) if self.game else plain(value), "number"),)
        if isinstance(value, Formula):
            return spans(as_text(tidied(value)) if self.is_plain else value)
        if isinstance(value, Figure):
            raise ValueError("a figure has to start its paragraph")
        return (Span(str(value)),)

    def printed(self, value: object) -> str:
        """Give a value as plain text, or else a numbered slot that holds it back from the Markdown parser."""
        if self.is_plain:
            return safe(value if type(value) is str else "".join([span.text for span in self._spans(value)]))
        self.values.append(value if type(value) in _FIGURES else self._spans(value))  # type: ignore[arg-type]
        return _slot(len(self.values) - 1)

    def filled(self, prose: Prose) -> Prose:
        """A figure stands at the start of a paragraph. The rest of that paragraph goes beside it."""
        return tuple(map(self._filled, prose))

    def _filled(self, block: Block) -> Block:
        if isinstance(block, Items):
            return replace(block, items=tuple(map(self.filled, block.items)))
        assert isinstance(block, Paragraph)
        first = SLOT.match(block.spans[0].text) if block.spans else None
        figure = self.values[int(first[1])] if first else None
        if not (first and isinstance(figure, Figure)):
            return Paragraph(self._filled_spans(block.spans))
        spans = (replace(block.spans[0], text=block.spans[0].text[first.end() :]), *block.spans[1:])
        caption = self._filled_spans(dropwhile(lambda span: not span.text.strip(), spans))
        return Beside(figure, (Paragraph(caption),)) if caption else figure

    def _filled_spans(self, spans: Iterable[Span]) -> Spans:
        filled: list[Span] = []
        for span in spans:
            if span.kind == "maths":
                pieces = [at.text if isinstance(at, Span) else _tex(self._held(at)) for at in _split_at_slots(span)]
                filled.append(replace(span, text="".join(pieces)))
                continue
            for piece in _split_at_slots(span):
                if isinstance(piece, Span):
                    filled.append(piece)
                elif span.bold or span.italic:
                    filled += [Span(each.text, each.kind, span.bold, span.italic) for each in self._held(piece)]
                else:
                    filled += self._held(piece)
        return _joined(filled)

    def _held(self, slot: int) -> Spans:
        value = self.values[slot]
        return value if isinstance(value, tuple) else self._spans(value)


@lru_cache(maxsize=64)
def _owned_by(name: str) -> str:
    return re.sub("'(s?)$", r"’\1", possessive(name))


@cache
def _slot(number: int) -> str:
    return safe(f"\ue000{number}\ue001")


@lru_cache(maxsize=4096)
def _split_at_slots(span: Span) -> tuple[Span | int, ...]:
    pieces = enumerate(SLOT.split(span.text))
    return tuple(int(text) if index % 2 else replace(span, text=text) for index, text in pieces if text)


def _tex(spans: Sequence[Span]) -> str:
    if len(spans) != 1 or spans[0].kind not in ("number", "maths"):
        raise ValueError("only a number or a formula can be put inside $...$")
    return number_tex(spans[0].text) if spans[0].kind == "number" else spans[0].text


def _joined(spans: Iterable[Span]) -> Spans:
    joined: list[Span] = []
    last = None
    for span in spans:
        if (
            span.kind == "text"
            and last
            and last.kind == "text"
            and last.bold == span.bold
            and last.italic == span.italic
        ):
            joined[-1] = last = Span(last.text + span.text, "text", span.bold, span.italic)
        elif span.text:
            joined.append(last := span)
    return tuple(joined)
