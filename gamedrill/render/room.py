"""The room that each part gets on paper."""

from fractions import Fraction
from typing import NamedTuple

from grader.answers.base import Control
from grader.issued.sheets import Issued, PartOutline
from grader.judges import AnyQuestion
from grader.judges.lettered import OneChoice, SeveralChoices
from grader.judges.written import Essay

# In a roomy layout, a part with the mean number of points gets the first number of lines. The second fills a page.
_USUAL, _MOST = 6, 26


class Room(NamedTuple):
    """A part's `control` on a screen. On paper it has ruled `lines` for the answer, below blank ones for `work`."""

    control: Control
    lines: int
    work: int


def lines_for_a_point(issued: Issued) -> Fraction:
    points = [part.points for outline in issued.current_outlines for part in outline.parts if part.points]
    return Fraction(_USUAL * len(points)) / sum(points) if points else Fraction(0)


def room_for(
    part: PartOutline, question: AnyQuestion, layout: str | None, for_a_point: Fraction, has_answer_sheet: bool
) -> Room:
    """Give a part its room. The instructor's own `lines` go before the layout, and choosing a letter takes no work."""
    control = Control("written", lines=part.lines) if isinstance(question, Essay) else question.control
    least = control.lines
    if part.room is not None:
        whole = part.room
    elif layout == "roomy" and not isinstance(question, OneChoice | SeveralChoices):
        whole = max(least, min(round(part.points * for_a_point), _MOST))
    else:
        whole = least
    lines = min(least, whole) if layout == "roomy" and not isinstance(question, Essay) else whole
    return Room(control, 0, whole) if has_answer_sheet else Room(control, lines, whole - lines)
