"""Which stars and underscores mark emphasis. The rest are printed, as in `2*x + 3*y` and `(p*, q*)`."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter

_LONGEST_RUN = 3
_NEVER_BEFORE_AN_OPENING = ")]}^’”!?%"
_NEVER_AFTER_AN_OPENING = ")]},;:"
_NEVER_BEFORE_A_CLOSING = "([{^"
_SYLLABLE = re.compile(r"[^\W\d_]{2}")
_SYMBOL = re.compile(r"[\w$'′]+")
_LETTERS = re.compile(r"[^\W\d_]+")


class _Run(NamedTuple):
    """Marks side by side. `start` and `end` are places in the paragraph, and `depth` counts the brackets round it."""

    marks: list[Delimiter]
    start: int
    end: int
    depth: int


def keep_literal_marks(state: StateInline) -> None:
    """Take from Markdown's pairing every mark that does not stand round a phrase."""
    # Maths and code count as one sign each, and a line break as a space.
    pieces = [t.content if t.type == "text" else " " if t.type.endswith("break") else "$" for t in state.tokens]
    text = "".join(pieces)
    # Each run that may open emphasis, with the number of its marks that still wait to be closed.
    opened: list[tuple[_Run, int]] = []
    for run in _runs(state.delimiters, pieces):
        closes, left = False, len(run.marks)
        while left and opened and _closes(run, opened[-1][0], text):
            opener, waiting = opened[-1]
            # Three marks are bold and italic together, so only they may pair with another number.
            if waiting != left and _LONGEST_RUN not in (waiting, left) and not _is_starred(opener, run, text):
                break
            opened.pop()
            if waiting > left:
                opened.append((opener, waiting - left))
            for mark in opener.marks:
                mark.open = True
            closes, left = True, max(left - waiting, 0)
        if not closes and _may_open(run, text):
            opened.append((run, left))
        for mark in run.marks:
            mark.open, mark.close = False, closes


def _is_starred(opener: _Run, run: _Run, text: str) -> bool:
    """Whether one word in italics is followed by a star of its own, as in `*p**`."""
    return len(opener.marks) < len(run.marks) and bool(_SYMBOL.fullmatch(text, opener.end, run.start))


def _runs(marks: list[Delimiter], pieces: list[str]) -> Iterator[_Run]:
    places = [0, *accumulate(map(len, pieces))]
    depths = list(accumulate(sum(map(piece.count, "([{")) - sum(map(piece.count, ")]}")) for piece in pieces))
    for _, numbered in groupby(enumerate(marks), lambda each: (each[1].marker, each[1].token - each[0])):
        run = [mark for _, mark in numbered]
        yield _Run(run, places[run[0].token], places[run[-1].token + 1], depths[run[0].token])


def _sides(run: _Run, text: str) -> tuple[str, str]:
    return text[run.start - 1 : run.start] or " ", text[run.end : run.end + 1] or " "


def _is_in_a_word(character: str) -> bool:
    """Chinese and Japanese have no spaces, so a word may end at any of their characters."""
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"


def _may_open(run: _Run, text: str) -> bool:
    before, after = _sides(run, text)
    if not run.marks[0].open or len(run.marks) > _LONGEST_RUN or after in _NEVER_AFTER_AN_OPENING:
        return False
    if _is_in_a_word(before):  # as in un*fair*
        return bool(_SYLLABLE.fullmatch(text[run.start - 2 : run.start]) and _SYLLABLE.match(text, run.end))
    return before not in _NEVER_BEFORE_AN_OPENING and not (before == after and before in "'\"")


def _closes(run: _Run, opener: _Run, text: str) -> bool:
    before, after = _sides(run, text)
    if not run.marks[0].close or run.marks[0].marker != opener.marks[0].marker or len(run.marks) > _LONGEST_RUN:
        return False
    if before in _NEVER_BEFORE_A_CLOSING or run.depth > opener.depth:
        return False
    # Emphasis may take the start of a word or its end. In its middle, the stars are a product.
    ends_in_a_word = [_is_in_a_word(_sides(opener, text)[0]), _is_in_a_word(after)]
    return not any(ends_in_a_word) or (
        not all(ends_in_a_word) and bool(_LETTERS.fullmatch(text, opener.end, run.start))
    )
