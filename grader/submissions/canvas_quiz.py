"""The "Student Analysis" of a Canvas quiz, as an ordinary answer table."""

import re
from collections.abc import Sequence

from grader.roster.identity import clean
from inputs.tables.reading import Row, heading_key

_QUESTION = re.compile(r"\s*\d+: (.*)", re.DOTALL)
_OF_USE = {
    "name": "Name",
    "id": "Canvas user id",
    "sisid": "SIS User ID",
    "submitted": "Submitted",
    "attempt": "Attempt",
}


def is_analysis(headings: Sequence[str]) -> bool:
    if not any(map(_QUESTION.match, headings)):
        return False
    keys = set(map(heading_key, headings))
    return keys >= {"ncorrect", "nincorrect"} or keys >= {"id", "sectionid"}


def plain_headings(headings: Sequence[str]) -> list[str]:
    """Canvas puts its own number before each question, and follows it with a column that is headed by its points."""
    return [
        clean(question[1]) if (question := _QUESTION.match(heading)) else _OF_USE.get(heading_key(heading), "")
        for heading in headings
    ]


def plain_row(row: Row) -> Row:
    """In a response of several pieces, Canvas puts a backslash before each of the student's own commas."""
    return Row(row.line, [cell.replace("\\,", ",") for cell in row.cells])
