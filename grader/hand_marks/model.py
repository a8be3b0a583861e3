"""The marks in the tables, as a results folder keeps them from one run to the next."""

import msgspec
from msgspec import Struct

from grader.issued.encoding import decode, encode
from inputs.errors import InputError
from solver.exact import Exact

FORMAT = 1


class Seen(Struct, frozen=True):
    """What a student had handed in when a mark was first applied: her sheet, and a digest of any answer."""

    sheet: str = ""
    answer: str = ""


class HandMark(Struct, frozen=True):
    """`share` is of the part's points. With `is_for_problem`, it is that of a mark for the whole problem."""

    share: Exact
    place: str
    is_for_problem: bool = False
    seen: Seen | None = None


class Marked(Struct, frozen=True):
    """One student's marks by part, from the rows at `places`. Her cells for the parts in `blank` are empty."""

    name: str
    variant: str
    places: tuple[str, ...]
    marks: dict[str, HandMark]
    blank: tuple[str, ...]


class HandMarks(Struct, frozen=True):
    """`out_of` says what the marks for each part or problem were last out of."""

    format: int = FORMAT
    files: tuple[str, ...] = ()
    out_of: dict[str, Exact] = {}
    students: dict[str, Marked] = {}

    @classmethod
    def read(cls, data: bytes) -> "HandMarks":
        try:
            marks = decode(data, HandMarks)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise InputError("this file is damaged. Delete it, and grade again with --marks.") from None
        if marks.format > FORMAT:
            raise InputError("a newer version of gamedrill wrote this file. Upgrade gamedrill.")
        return marks

    def encoded(self) -> bytes:
        return encode(self) + b"\n"
