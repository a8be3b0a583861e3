"""The term's gradebook: where each student stands in each assignment, and her total."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from gamedrill.commands.intake import still_extended
from gamedrill.site.course.course import Course, Listed
from gamedrill.site.course.namesakes import namesakes_in
from gamedrill.site.hand_in.assignment import LiveAssignment
from gamedrill.site.hand_in.marks import Marked
from grader.gradebooks.term import Score, TermTotal, term_total
from grader.issued.sheets import Sheet
from grader.results.model import PLACES
from grader.roster.students import Student
from grader.submissions.grants import Kind
from solver.exact import Exact, rounded

# With "open" she has handed in nothing, and still can. With "no sheet" her sheet has yet to be built.
Status = Literal["graded", "provisional", "missing", "open", "excused", "no sheet"]
UNSETTLED = ("provisional", "open", "no sheet")


class Standing(NamedTuple):
    """One student's result in one assignment. It has `marked` if the assignment is handed in on the site."""

    student: Student
    status: Status
    total: Exact
    max: Exact
    marked: Marked | None = None

    @property
    def has_total(self) -> bool:
        return self.status in ("graded", "provisional")


def marks_switch(listed: Listed) -> str:
    """Name the course's setting that releases the marks of work that was graded elsewhere."""
    return f"marks_out {listed.id}"


def excuse_switch(listed: Listed, student: str) -> str:
    """Name the course's setting that excuses a student from work that was graded elsewhere."""
    return f"excused {listed.id} {student}"


class Column:
    """One assignment that has opened."""

    def __init__(self, course: Course, listed: Listed) -> None:
        self._course, self.listed, self.id, self.title = course, listed, listed.id, listed.title
        self.assignment = listed.build() if listed.build else None
        self.max = self.assignment.max if self.assignment else listed.elsewhere.max if listed.elsewhere else 0
        self.weight = self.max if listed.planned.weight is None else listed.planned.weight

    @cached_property
    def marks_out(self) -> bool:
        """Whether students can see their marks."""
        if self.assignment:
            return self.assignment.shows_marks
        return bool(self._course.records.settings().get(marks_switch(self.listed)))

    def standings(self, students: Sequence[Student]) -> list[Standing]:
        if self.assignment:
            return list(self._on_the_site(self.assignment, students))
        results, settings = (
            self.listed.elsewhere.results if self.listed.elsewhere else {},
            self._course.records.settings(),
        )
        standings = []
        for student in students:
            status: Status = "missing"
            if result := results.get(student.id):
                status = "graded" if result.status == "graded" else "provisional"
            if settings.get(excuse_switch(self.listed, student.id)):
                status = "excused"
            standings.append(Standing(student, status, result.total if result else 0, self.max))
        return standings

    def _on_the_site(self, assignment: LiveAssignment, students: Sequence[Student]) -> Iterator[Standing]:
        sheets = [assignment.sheet_of(student, self._course.members) for student in students]
        everyone = iter(assignment.marks.of([sheet.student.id for sheet in sheets if sheet]))
        is_open, has_strays = assignment.is_open_to(""), any(each.is_open for each in assignment.marks.strays())
        extensions = assignment.marks.elsewhere.uploaded.extensions
        extended_elsewhere = extensions.keys() & still_extended(extensions, assignment.policy.deadline)
        for student, sheet in zip(students, sheets, strict=True):
            if not sheet:
                yield Standing(student, "no sheet", 0, self.max)
                continue
            marked = next(everyone)
            status: Status
            if Kind.EXCUSE in marked.granted:
                status = "excused"
            elif marked.result.status != "missing":
                status = marked.result.status
            elif sheet.student.id in extended_elsewhere or _can_hand_in(assignment, sheet, marked, is_open):
                status = "open"
            elif marked.open_items or has_strays:
                # Work that may be hers, or is for a sheet that was replaced, awaits a person.
                status = "provisional"
            else:
                status = "excused" if _joined_too_late(assignment, sheet, marked) else "missing"
            yield Standing(student, status, marked.result.total, self.max, marked)

    def score(self, standing: Standing) -> Score:
        share = None if standing.status == "excused" else Fraction(standing.total, self.max) if self.max else 0
        return Score(self.id, self.listed.planned.group, self.weight if self.max else 0, share)


def _can_hand_in(assignment: LiveAssignment, sheet: Sheet, marked: Marked, is_open: bool) -> bool:
    """Tell whether a student still has time. `is_open` says whether those with no terms of their own have."""
    has_own_terms = marked.granted or assignment.policy.deadline.is_extended(sheet.student.id)
    if assignment.on_paper and (is_open or has_own_terms):
        return assignment.is_open_to(sheet.student.id)
    return not assignment.progress(sheet).admission.closed if has_own_terms else is_open


def _joined_too_late(assignment: LiveAssignment, sheet: Sheet, marked: Marked) -> bool:
    """Tell whether a student joined after handing in had closed, and was given no time to do the work."""
    was_given_time = Kind.REOPENING in marked.granted or assignment.policy.deadline.is_extended(sheet.student.id)
    return Kind.JOINED_LATE in marked.granted and not was_given_time


@dataclass(frozen=True)
class Row:
    student: Student
    standings: Sequence[Standing]
    term: TermTotal
    # Why some of her work may be missing from the row altogether.
    doubts: Sequence[str] = ()

    @property
    def is_final(self) -> bool:
        return not (self.doubts or any(each.status in UNSETTLED for each in self.standings))

    @property
    def share(self) -> Exact | None:
        total, most, _ = self.term
        return Fraction(total, most) if total is not None and most else None


def columns_of(course: Course) -> list[Column]:
    return [Column(course, each) for each in course.opened]


def row_of(course: Course, student: Student, columns: Sequence[Column], standings: Sequence[Standing]) -> Row:
    scores = [column.score(each) for column, each in zip(columns, standings, strict=True)]
    return Row(student, standings, term_total(scores, course.plan.drop_lowest))


class Term:
    """The gradebook of the whole class, or of some `students`. Work that is missing counts as 0."""

    def __init__(self, course: Course, students: Sequence[Student] | None = None) -> None:
        students = [each.student for each in course.members.values()] if students is None else students
        self.columns = columns_of(course)
        self.standings = [column.standings(students) for column in self.columns]
        self.rows = [
            row_of(course, student, self.columns, [each[place] for each in self.standings])
            for place, student in enumerate(students)
        ]
        self.gaps = [f"{each.planned.source} cannot be read" for each in course.unreadable]
        self.namesakes = namesakes_in(course)
        twins = {pair.newer.student.id: [f"may also be {pair.earlier.student.id}"] for pair in self.namesakes}
        if self.gaps or twins:
            self.rows = [replace(row, doubts=self.gaps + twins.get(row.student.id, [])) for row in self.rows]

    def table(self) -> Iterator[list[str]]:
        """Give the rows of term.csv. A cell is empty where there is no mark, and the notes say why."""
        own = ["student_id", "name", "total", "max", "percent", "status", "notes"]
        ids = [f"{each.id} (assignment)" if each.id in own else each.id for each in self.columns]
        yield [*own[:2], *ids, *own[2:]]
        for row in self.rows:
            total, most, dropped = row.term
            pairs = list(zip(self.columns, row.standings, strict=True))
            notes = [f"{column.id} {each.status}" for column, each in pairs if each.status != "graded"]
            notes += [f"{column.id} dropped" for column in self.columns if column.id in dropped]
            yield [
                row.student.id,
                row.student.name,
                *(rounded(each.total, PLACES) if each.has_total else "" for each in row.standings),
                "" if total is None else rounded(total, PLACES),
                rounded(most, PLACES),
                "" if row.share is None else rounded(100 * row.share, PLACES),
                "final" if row.is_final else "provisional",
                "; ".join([*notes, *row.doubts]),
            ]
