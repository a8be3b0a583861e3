"""A question on an answer sheet: its form, the bubbles for an answer, and the answer that some bubbles give."""

from typing import Any

from grader.answers.bubbles import Bubbles, NoRoomError
from grader.answers.paper import Filled, Grid, PaperForm
from grader.judges.base import Question
from grader.judges.written import Essay
from grader.reading.errors import UnreadableError

Asked = Question[Any] | Essay

MOST_ROWS, MOST_COLUMNS = 16, 24
# For all the grids of one part. That is enough bubbles for four numbers.
MOST_GRIDS, MOST_LABELS, MOST_BUBBLES = 16, 80, 400

_FEWEST_LINES, _LINES_FOR_A_TABLE = 2, 6


def form_of(question: Asked) -> PaperForm:
    """Give the grids of a question, or a box if it has none or they would be too large."""
    bubbles = _bubbles(question)
    return PaperForm(bubbles.instruction, bubbles.grids) if bubbles else box_for(question)


def box_for(question: Asked) -> PaperForm:
    """Give a box to write the answer in. A written part does not know its own `lines`, so it gets a usual number."""
    # An answer with no lines of its own is one that a problem sheet has written into a figure.
    lines = 0 if isinstance(question, Essay) else question.control.lines
    return PaperForm("Write your answer in the box.", (), max(lines or _LINES_FOR_A_TABLE, _FEWEST_LINES))


def fits(question: Asked) -> bool:
    """Tell whether the model answer can be given on the question's form. A box holds any answer.

    If one student's does not fit, the whole class needs a box, or hers would tell her something about her key.
    """
    return not _bubbles(question) or filled_for(question, question.model_answer) is not None


def filled_for(question: Asked, text: str) -> Filled | None:
    """Give the bubbles that say `text`, or None if the form has none that do."""
    if isinstance(question, Essay) or not (bubbles := _bubbles(question)):
        return None
    if not text.strip():
        return tuple(frozenset() for _ in bubbles.grids)
    try:
        filled = bubbles.fill(question.read(text))
        return filled if text_of(question, filled) else None
    except (NoRoomError, UnreadableError):
        return None


def text_of(question: Asked, filled: Filled) -> str:
    """Give the standard text of the answer, or "" for a blank. Raise UnreadableError if there is no one answer."""
    if not any(filled):
        return ""
    bubbles = _bubbles(question)
    if isinstance(question, Essay) or not bubbles or not _are_on(bubbles.grids, filled):
        raise UnreadableError(
            "These bubbles do not match the question. It may have changed since the sheet was printed."
        )
    if any(map(_is_double, bubbles.grids, filled)):
        raise UnreadableError("Several bubbles are filled, but the question asks for only one.")
    answer = bubbles.read(filled)
    text = question.show(answer)
    if (read := question.read(text)) != answer and not _says_all(bubbles, read, answer):
        raise UnreadableError("The filled bubbles do not give one clear answer.")
    return text


def _bubbles(question: Asked) -> Bubbles[Any] | None:
    bubbles = None if isinstance(question, Essay) else question.bubbles
    return bubbles if bubbles and _suit_a_page(bubbles.grids) else None


def _suit_a_page(grids: tuple[Grid, ...]) -> bool:
    return (
        0 < len(grids) <= MOST_GRIDS
        and all(0 < len(grid.rows) <= MOST_ROWS and 0 < len(grid.columns) <= MOST_COLUMNS for grid in grids)
        and sum(bool(label) for grid in grids for label in (*grid.rows, *grid.columns)) <= MOST_LABELS
        and sum(len(grid.rows) * len(grid.columns) for grid in grids) <= MOST_BUBBLES
    )


def _are_on(grids: tuple[Grid, ...], filled: Filled) -> bool:
    return len(grids) == len(filled) and all(
        0 <= row < len(grid.rows) and 0 <= column < len(grid.columns)
        for grid, dark in zip(grids, filled, strict=True)
        for row, column in dark
    )


def _is_double(grid: Grid, dark: frozenset[tuple[int, int]]) -> bool:
    rows, columns = {row for row, _ in dark}, {column for _, column in dark}
    most = {"any": len(dark), "one": 1, "one-in-a-row": len(rows), "one-in-a-column": len(columns)}
    return len(dark) > most[grid.rule]


def _says_all(bubbles: Bubbles[Any], read: Any, answer: Any) -> bool:
    """Tell whether a reading keeps all of `answer`. It may add what a blank implies, such as the rest of a mix."""
    try:
        return all(given in (kept, frozenset()) for given, kept in zip(*map(bubbles.fill, (answer, read)), strict=True))
    except NoRoomError:
        return False
