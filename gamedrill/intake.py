"""What a TA gives to `grade`, as attempts by known students and receipts for all else."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamedrill.progress import tracked
from grader.directory import Directory
from grader.gradebooks import Gradebook
from grader.papers import Papers
from grader.roster import Student, read_roster
from grader.submissions.attribution import Attempt, Attributor
from grader.submissions.collecting import collect
from grader.submissions.files import files_in
from grader.submissions.model import Receipt, Submission
from grader.submissions.timestamps import Clock, DateOrder, UnclearTimesError
from grader.submissions.worksheets import participants_in
from solver.errors import InputError, counted


@dataclass(frozen=True)
class Sources:
    """The files to read, and what the TA has said about them. A search of a folder passes over `leave_out`."""

    paths: Sequence[Path]
    leave_out: Collection[Path]
    roster: Path | None
    gradebook: Path | None
    column: str | None
    date_order: DateOrder | None
    headings: Mapping[str, str]
    timezone: str | None


@dataclass(frozen=True)
class Intake:
    """`directory` holds everyone who gets a row in the results. `column` is the one of `gradebook` to fill in."""

    inputs: list[Attempt | Receipt]
    directory: Directory
    gradebook: Gradebook | None
    column: int | None


def take_in(
    sources: Sources, from_site: Sequence[Submission], papers: Papers, warnings: list[str], progress: bool
) -> Intake:
    book = Gradebook(sources.gradebook) if sources.gradebook else None
    column = book.grade_column(sources.column, papers, warnings) if book else None
    lists = [read_roster(sources.roster, warnings)] if sources.roster else []
    attributor = Attributor(papers, _class_list(papers, lists + ([book.students()] if book else [])))
    leave_out = [*sources.leave_out, *filter(None, (sources.roster, sources.gradebook))]
    files = tracked(files_in(sources.paths, leave_out), "Reading submissions", progress)
    items = [*from_site, *collect(files, papers, sources.date_order, warnings)]
    clock = Clock(sources.date_order, papers.policy.deadline.timezone, sources.timezone)
    tables = filter(None, (Gradebook(sources.roster) if sources.roster else None, book))
    try:
        participants = {p.claim: p for t in tables for p in participants_in(t.table, str(t.path), clock, warnings)}
    except UnclearTimesError as error:
        raise InputError(str(error)) from None
    for item in items:
        if isinstance(item, Submission) and item.origin.claim in participants:
            participants[item.origin.claim].describe(item)
    inputs = [attributor.attribute(item) for item in items]
    warnings += _untimed(inputs, papers)
    return Intake(
        inputs, Directory([*attributor.directory.students.values(), *attributor.walk_ins.values()]), book, column
    )


def _class_list(papers: Papers, lists: Sequence[Sequence[Student]]) -> Directory:
    """The build's students, with the ids that other lists know them by. An exam's students are the first list's."""
    if papers.in_versions:
        students = {student.id: student for student in (lists[0] if lists else [])}
    else:
        students = {paper.student.id: paper.student for paper in papers.papers}
    for others in lists:
        directory = Directory(list(students.values()))
        for other in others:
            if student := directory.same_person(other):
                students[student.id] = students[student.id].with_aliases_of(other)
    return Directory(list(students.values()))


def _untimed(inputs: Sequence[Attempt | Receipt], papers: Papers) -> list[str]:
    deadline = papers.policy.deadline
    submissions = [item.submission for item in inputs if isinstance(item, Attempt)]
    from_canvas = [s for s in submissions if s.origin.claim and s.origin.claim.kind == "canvas"]
    untimed = sum(not s.time and not s.unread_time for s in submissions) - sum(not s.time for s in from_canvas)
    warnings = []
    if deadline.due and untimed:
        warnings.append(
            f"No time of handing in is known for {counted(untimed, 'submission')}, so none of those counts as late. "
            "For a Moodle zip, give its grading worksheet with --gradebook."
        )
    if (
        deadline.due
        and not (deadline.timezone or deadline.due.tzinfo)
        and any(s.time and s.time.tzinfo for s in submissions)
    ):
        warnings.append(
            "The due date has no time zone, so each time counts as its own clock showed it. Set timezone in [deadline]."
        )
    return warnings
