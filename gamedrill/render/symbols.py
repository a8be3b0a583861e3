"""How labels and very long words are set, in every format."""

import re
from collections.abc import Sequence
from itertools import pairwise

from grader.issued.prose import Span, Spans

_SYMBOL = re.compile(r"([A-Za-z])([0-9]{0,3})")

_LONG_WORD = re.compile(r"[!-~]{30,}")
# A piece of one ends after signs, as in an address, or else after twelve letters.
_PIECE = re.compile(r"[^\W_]{1,12}[\W_]{0,3}|\S{1,3}")


def unbreakable_pieces(text: str) -> list[str]:
    """Cut `text` inside each word that might not fit a line, at the places where a line may end."""
    cuts = [piece.end() for word in _LONG_WORD.finditer(text) for piece in _PIECE.finditer(text, *word.span())]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)]) if start < end] or [text]


def as_symbol(span: Span) -> tuple[str, str] | None:
    """Split a label such as `R1` into its italic letter and its subscript. A word is set as it stands."""
    match = _SYMBOL.fullmatch(span.text) if span.kind == "label" else None
    return (match[1], match[2]) if match else None


def answer_spans(answer: str) -> Spans:
    """A model answer, with labels such as `R1` set as they are in the matrix. A square such as `b2` stays plain."""
    pieces: Sequence[str] = re.split(
        r"((?<!\w)[A-Zk-z][0-9]{1,3}(?!\w)|(?<![\w/.])(?:-[0-9]+(?:[./][0-9]+)?|[0-9]+/[0-9]+)(?![\w/]))", answer
    )
    return tuple(
        Span(piece, "text" if index % 2 == 0 else "label" if piece[0].isalpha() else "number")
        for index, piece in enumerate(pieces)
        if piece
    )
