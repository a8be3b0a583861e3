"""A sheet as the page templates see it, whatever the format."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import filterfalse

from msgspec.structs import replace

from gamedrill.render.key_notes import other_answers
from gamedrill.render.pictures import with_files
from gamedrill.render.room import Room, lines_for_a_point, room_for
from gamedrill.render.rules import due_line, marking_line
from grader.issued.prose import Block, Items, MatrixFigure, Paragraph, PictureFile, Prose, Span
from grader.issued.sheets import Issued, IssuedPart, Outline, PartOutline, Sheet
from grader.judges.on_paper import form_of
from grader.judges.written import Essay
from solver.exact import Exact, decimal_places, rounded

_FINEST_SHARE = 12
_ONLY_THE_ANSWER_SHEET = Paragraph(
    (
        Span("Give all your answers on the answer sheet. Only the answer sheet is marked.", bold=True),
        Span(" You may use these pages for your working, but nothing that you write on them is marked."),
        Span(" The answer sheet says how to give each answer."),
        Span(" If your answer is “none”, say so there, because a blank earns no points."),
    )
)


_as_json = lru_cache(maxsize=256)(partial(json.dumps, ensure_ascii=False))


@dataclass
class PartView:
    """`control` and `groups`, in JSON, say how the page helps to answer it. `out_of` is its points as a bare number.

    On paper it gets ruled `lines`, below blank ones for `work`. On a screen a written part gets `rows`.
    `others` says which answers are right besides `answer`.
    """

    name: str
    number: str
    letter: str
    points: str
    prompt: Prose
    solution: Prose
    answer: str
    out_of: str
    others: str
    # Feedback and solutions have no use for the room, so it is worked out only if a template asks.
    _find_room: Callable[[], Room]

    @cached_property
    def _room(self) -> Room:
        return self._find_room()

    @property
    def control(self) -> str:
        return self._room.control.kind

    @property
    def groups(self) -> str:
        return _as_json(self._room.control.groups)

    @property
    def rows(self) -> int:
        return self._room.control.lines

    @property
    def lines(self) -> int:
        return self._room.lines

    @property
    def work(self) -> int:
        return self._room.work

    @property
    def ends_in_a_list(self) -> bool:
        """Tell whether the solution does. A page may end inside a list, which can be long."""
        return any(isinstance(block, Items) for block in self.solution[-1:])


@dataclass(frozen=True)
class ProblemView:
    number: int
    title: str
    points: str
    marking: str
    statement: Prose
    parts: Sequence[PartView]
    out_of: str


@dataclass(frozen=True)
class SheetView:
    """Unless it is `solved`, it gives no answer and no solution, so no template can print one.

    Worked solutions have no `layout` and no `cover`.
    """

    assignment: str
    title: str
    course: str
    student_id: str
    name: str
    variant: str
    file: str
    in_versions: bool
    paper: str
    points: str
    due: str
    instructions: Prose
    marking: str
    problems: Sequence[ProblemView]
    solved: bool
    layout: str
    cover: bool
    out_of: str
    has_answer_sheet: bool


@lru_cache(maxsize=256)
def points_text(points: Exact) -> str:
    return f"{rounded(points, 2)} point{'' if points == 1 else 's'}"


@lru_cache(maxsize=256)
def _share_text(points: Exact, whole: Exact) -> str:
    """Give a part's points. Where they have no short decimal, as with 3.33, give its share of the problem's instead."""
    if decimal_places(points, 2) is None and 1 < (share := Fraction(points) / whole).denominator <= _FINEST_SHARE:
        return f"{share} of {points_text(whole)}"
    return points_text(points)


def sheet_view(
    issued: Issued,
    sheet: Sheet,
    *,
    solved: bool,
    is_only_view: bool = False,
    has_answer_sheet: bool = False,
    boxed: frozenset[str] = frozenset(),
) -> SheetView:
    """Give what a sheet shows. One that `has_answer_sheet` sends the student there, and has no lines for answers.

    The `boxed` parts have a box there in place of their bubbles, so their prompts still say how to write the answer.
    With `is_only_view`, no other view of this sheet follows, so solutions that it does not show are not decoded.
    """
    written = sheet.unsolved_problems if is_only_view and not (solved or has_answer_sheet) else sheet.problems
    asked = [(o, parts) for o in issued.current_outlines if (parts := [p for p in o.parts if not p.dropped])]
    questions = {o.id: [written[o.id].parts[part.id].question for part in parts] for o, parts in asked}
    usual = next((rules for rules, _ in Counter(outline.rules for outline, _ in asked).most_common()), None)
    under_usual = [question for outline, _ in asked if outline.rules == usual for question in questions[outline.id]]
    for_a_point = lines_for_a_point(issued) if issued.layout else Fraction(0)
    marking = partial(marking_line, has_answer_sheet=has_answer_sheet)

    def part_view(outline: Outline, part: PartOutline) -> PartView:
        posed = written[outline.id].parts[part.id]
        may_have_bubbles = has_answer_sheet and f"{outline.id}.{part.id}" not in boxed
        if may_have_bubbles and posed.prompt_for_bubbles and form_of(posed.question).grids:
            posed = replace(posed, prompt=posed.prompt_for_bubbles)
        find_room = partial(room_for, part, posed.question, issued.layout, for_a_point, has_answer_sheet)
        return _part_view(outline, part, posed, find_room, solved, issued.pictures)

    problems = [
        ProblemView(
            number=outline.number,
            title=written[outline.id].title or outline.title,
            points=points_text(sum(part.points for part in parts)),
            marking="" if outline.rules == usual else marking(outline.rules, questions[outline.id]),
            statement=with_files(written[outline.id].statement, issued.pictures),
            parts=[part_view(outline, part) for part in parts],
            out_of=rounded(sum(part.points for part in parts), 2),
        )
        for outline, parts in asked
    ]
    points = sum(part.points for _, parts in asked for part in parts)
    return SheetView(
        assignment=issued.id,
        title=issued.title,
        course=issued.course,
        student_id="" if issued.in_versions else sheet.student.id,
        name=sheet.student.name,
        variant=sheet.variant,
        file=sheet.file,
        in_versions=issued.in_versions,
        paper=issued.paper,
        points=points_text(points),
        due=due_line(issued.policy.deadline, sheet.student.id),
        instructions=(*with_files(issued.instructions, issued.pictures), *[_ONLY_THE_ANSWER_SHEET] * has_answer_sheet),
        marking=marking(usual, under_usual) if usual else "",
        problems=problems,
        solved=solved,
        layout="" if solved else issued.layout or "",
        cover=issued.cover and not solved,
        out_of=rounded(points, 2),
        has_answer_sheet=has_answer_sheet,
    )


def _is_empty_grid(block: Block) -> bool:
    """Tell whether this is only room for an answer, which a solution does not need."""
    return isinstance(block, MatrixFigure) and not any(block.payoffs.values())


def _part_view(
    outline: Outline,
    part: PartOutline,
    posed: IssuedPart,
    find_room: Callable[[], Room],
    solved: bool,
    pictures: Mapping[str, PictureFile],
) -> PartView:
    is_written = isinstance(posed.question, Essay)
    return PartView(
        name=f"{outline.id}.{part.id}",
        number=f"{outline.number}{part.letter}",
        letter=part.letter,
        points=_share_text(part.points, sum(each.points for each in outline.parts)),
        prompt=with_files(tuple(filterfalse(_is_empty_grid, posed.prompt)) if solved else posed.prompt, pictures),
        _find_room=find_room,
        out_of=rounded(part.points, 2),
        solution=with_files(posed.solution, pictures) if solved else (),
        answer=posed.question.model_answer if solved and not is_written else "",
        others=other_answers(posed.question) if solved else "",
    )
