"""A family's template as prose. Values never pass through Markdown, so a name or a label stays text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import dropwhile
from typing import Any

from jinja2 import Undefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup
from msgspec.structs import replace

from generator.prose.document import Beside, Block, Figure, Items, MatrixFigure, Paragraph, Prose, Span, Spans, initials
from generator.prose.formulas import linear_tex, number_tex
from generator.prose.markdown import SLOT, parse
from generator.templating import Templates
from grader.board import Board
from solver.game import COLUMN, PLAYERS, ROW, Cell, Game, Player, Strategy


@dataclass(frozen=True)
class Phrase:
    spans: Spans


class Composer:
    """The helpers that a template may call, and the values that it has printed so far."""

    def __init__(self, board: Board, corner: bool) -> None:
        self.board, self.corner = board, corner
        self.values: list[Phrase | Figure] = []

    def helpers(self) -> dict[str, object]:
        board = self.board
        return {
            "game": board.game,
            "players": board.players,
            "row": board.players[ROW],
            "column": board.players[COLUMN],
            "owned_by": [re.sub("'(s?)$", r"’\1", board.owned_by(player)) for player in PLAYERS],
            "strictly": board.strictly,
            "corner": self.corner,
            "shares_labels": board.shares_labels,
            "matrix": self.matrix,
            "cell": self.cell,
            "strategy": lambda player, position: Strategy(Player(player), position),
            "initials": initials(board.players),
            "listed": self.listed,
            "label": lambda text: Span(text, "label"),
            "fraction": lambda number: Span(str(number), "number"),
            "linear": lambda coefficients, symbols: Span(linear_tex(zip(coefficients, symbols, strict=True)), "maths"),
            "_composer": self,
        }

    def matrix(self, game: Game | None = None, margins: bool = False, **marks: Iterable[Any]) -> MatrixFigure:
        board = replace(self.board, game=game) if game else self.board
        fields: dict[str, Any] = {name: tuple(values) for name, values in marks.items()}
        return MatrixFigure(board, self.corner, margins=margins, **fields)

    def cell(self, cell: Cell) -> Phrase:
        return self.phrase("(", Strategy(ROW, cell[ROW]), ",\xa0", Strategy(COLUMN, cell[COLUMN]), ")")

    def listed(self, items: Iterable[object], last: str = " and ") -> Phrase:
        """Strategies, numbers or cells, with commas between them and `last` before the last."""
        values = [self.cell(item) if type(item) is tuple else item for item in items]
        joints = [*[", "] * (len(values) - 2), last, ""][-len(values) :] if values else []
        return self.phrase(*(piece for pair in zip(values, joints, strict=True) for piece in pair))

    def phrase(self, *values: object) -> Phrase:
        return Phrase(tuple(span for value in values for span in self._spans(value)))

    def _spans(self, value: object) -> Spans:
        if isinstance(value, Phrase):
            return value.spans
        if isinstance(value, Span):
            return (value,)
        if isinstance(value, Strategy):
            return (Span(self.board.game.label(value), "label"),)
        if isinstance(value, int | Fraction):
            return (Span(self.board.number(value), "number"),)
        return (Span(str(value)),)

    def slot(self, value: object) -> str:
        self.values.append(value if isinstance(value, Figure) else self.phrase(value))
        return f"\ue000{len(self.values) - 1}\ue001"

    def filled(self, prose: Prose) -> Prose:
        """A figure stands at the start of a paragraph. The rest of that paragraph goes beside it."""
        return tuple(self._filled(block) for block in prose)

    def _filled(self, block: Block) -> Block:
        if isinstance(block, Items):
            return replace(block, items=tuple(map(self.filled, block.items)))
        assert isinstance(block, Paragraph)
        first = SLOT.match(block.spans[0].text) if block.spans else None
        figure = self.values[int(first[1])] if first else None
        if not (first and isinstance(figure, Figure)):
            return Paragraph(_joined(piece for span in block.spans for piece in self._pieces(span)))
        spans = (replace(block.spans[0], text=block.spans[0].text[first.end() :]), *block.spans[1:])
        rest = dropwhile(lambda span: not span.text.strip(), spans)
        caption = _joined(piece for span in rest for piece in self._pieces(span))
        return Beside(figure, (Paragraph(caption),)) if caption else figure

    def _pieces(self, span: Span) -> Iterator[Span]:
        if span.kind == "maths":
            yield replace(span, text=SLOT.sub(lambda slot: _tex(self._phrase(slot[1])), span.text))
            return
        for index, text in enumerate(SLOT.split(span.text)):
            pieces = self._phrase(text) if index % 2 else (Span(text, span.kind),)
            yield from (Span(piece.text, piece.kind, span.bold, span.italic) for piece in pieces)

    def _phrase(self, slot: str) -> Spans:
        value = self.values[int(slot)]
        if isinstance(value, Figure):
            raise ValueError("a figure has to start its paragraph")
        return value.spans


def _tex(spans: Sequence[Span]) -> str:
    if len(spans) != 1 or spans[0].kind not in ("number", "maths"):
        raise ValueError("only a number or a formula can be put inside $...$")
    return number_tex(spans[0].text) if spans[0].kind == "number" else spans[0].text


def _joined(spans: Iterable[Span]) -> Spans:
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else None
        if last and last.kind == span.kind == "text" and (last.bold, last.italic) == (span.bold, span.italic):
            joined[-1] = replace(last, text=last.text + span.text)
        elif span.text:
            joined.append(span)
    return tuple(joined)


@pass_context
def _as_slot(context: Context, value: object) -> object:
    """What a macro returns is Markdown already."""
    return value if isinstance(value, Markup | Undefined) else context["_composer"].slot(value)


class FamilyProse:
    """Calls the macros of `templates/families/<family>.md` for one game."""

    def __init__(self, templates: Templates, family: str, board: Board, corner: bool, values: Mapping[str, object]):
        self._templates, self._name = templates, f"families/{family}.md"
        self._composer = Composer(board, corner)
        with templates.blamed(self._name):
            template = templates.environment(_as_slot).get_template(self._name)
            self._module = template.make_module({**self._composer.helpers(), **values})

    def __call__(self, macro: str) -> Prose:
        self._composer.values.clear()
        with self._templates.blamed(self._name):
            return self._composer.filled(parse(str(getattr(self._module, macro)())))
