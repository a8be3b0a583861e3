"""How labels are set, in every format."""

import re
from collections.abc import Sequence

from generator.prose.document import Span, Spans

_SYMBOL = re.compile(r"([A-Za-z])([0-9]{0,3})")


def as_symbol(label: str) -> tuple[str, str] | None:
    """`R1` is set as an italic letter with a subscript. A word is set as it stands."""
    match = _SYMBOL.fullmatch(label)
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
