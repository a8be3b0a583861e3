"""What a TA gives to `grade`, as attempts by known students and receipts for all else."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from gamedrill.paper.collating import Page
from gamedrill.paper.piles import Pile, split_off_pages
from gamedrill.running.progress import tracked
from grader.gradebooks.filling import Gradebook
from grader.issued.papers import Papers
from grader.issued.policy import Deadline
from grader.roster.columns import Columns
from grader.roster.directory import Directory
from grader.roster.identity import Claim
from grader.roster.students import Student, read_class_list, students_in
from grader.submissions.answer_table import TableReader
from grader.submissions.attribution import Attempt, Attributor
from grader.submissions.collecting import Collector
from grader.submissions.files import files_in
from grader.submissions.model import Outcome, Receipt, Refusal, Report, Submission
from grader.submissions.namesakes import doubt_shared_ids
from grader.submissions.stale_downloads import never_given
from grader.submissions.teams import for_each_member
from grader.submissions.worksheets import Participant, Participants, contradictions, participants_in
from inputs.errors import InputError
from inputs.phrasing import counted, quoted
from inputs.timestamps import Clock, DateOrder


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
    # The roles in `headings` that a table of marks has a column for.
    roles_found: Collection[str] = ()


@dataclass(frozen=True)
class Intake:
    """`directory` holds everyone who gets a row in the results. `column` is the one of `gradebook` to fill in."""

    inputs: list[Attempt | Receipt]
    directory: Directory
    gradebook: Gradebook | None
    column: int | None
    # The students with an extension that has not ended yet.
    still_extended: set[str]
    # What a course system says of those whom it has given an extension.
    extensions: dict[str, Report]
    # Scanned pages, which have still to be sorted into papers.
    pages: list[Page]


def take_in(
    sources: Sources,
    from_site: Sequence[Submission],
    papers: Papers,
    warnings: list[str],
    progress: bool,
    *,
    shown_from: Path | None = None,
    owners: Mapping[str, str] | None = None,
    pile: Pile | None = None,
) -> Intake:
    """Read the roster, the gradebook and the submissions, and find out whose each submission is.

    `owners` gives, by source, the students whom a person has named. Only with a `pile` are scans looked into.
    """
    clock = _clock(sources, papers)
    columns = Columns(sources.headings, set() if papers.in_versions else {paper.student.id for paper in papers.papers})
    columns.found.update(sources.roles_found)
    lists, tables, book, column = [], {}, None, None
    if sources.roster:
        _, tables[sources.roster] = read_class_list(sources.roster, columns, warnings)
        lists.append(students_in(tables[sources.roster], sources.roster, warnings))
    if sources.gradebook:
        book = Gradebook(sources.gradebook, columns, warnings)
        column = book.grade_column(sources.column, papers, warnings)
        tables[sources.gradebook] = book.in_english
        lists.append(book.students())
    attributor = Attributor(papers, _class_list(papers, lists))
    files = files_in(sources.paths, [*sources.leave_out, *tables], shown_from, pile.add if pile else None)
    collector = Collector(TableReader(papers, clock, warnings, columns, passes_over_keys=True))
    items = [*from_site, *collector.read(tracked(files, "Reading submissions", progress))]
    columns.check_all_were_found()
    participants: list[Participant] = []
    for path, table in tables.items():
        participants += participants_in(table, str(path), clock, bool(papers.policy.deadline.due), warnings)
    moodle = Participants(participants)
    warnings += contradictions(participants)
    items = [_owned(item, owners or {}) for item in _with_worksheets(items, moodle, attributor)]
    inputs = _with_owners([attributor.attribute(item) for item in items])
    inputs += never_given(moodle.without_upload(item.origin for item in items), inputs, attributor)
    inputs, pages = split_off_pages(inputs, pile.read() if pile else {}, owners or {})
    attempts = [each for each in inputs if isinstance(each, Attempt)]
    doubt_shared_ids(attempts, papers.in_versions)
    directory = _everyone(attributor, attempts, moodle)
    extensions = _extensions(moodle, directory)
    # An extension on Moodle holds also for work that came by a form or by e-mail.
    for attempt in attempts:
        attempt.submission.report = attempt.submission.report or extensions.get(attempt.student.id)
    warnings += _untimed(inputs, papers)
    warnings[:] = dict.fromkeys(warnings)  # one file may be both the roster and the gradebook
    return Intake(
        inputs, directory, book, column, still_extended(extensions, papers.policy.deadline), extensions, pages
    )


def _owned(item: Submission | Refusal, owners: Mapping[str, str]) -> Submission | Refusal:
    """Put a person's word in place of all that the file says about whose it is. Its variant still has to fit."""
    if not (student := owners.get(item.origin.source)):
        return item
    origin, claim = replace(item.origin, claim=None, name="", file_name=""), Claim("id", student)
    if isinstance(item, Refusal):
        return replace(item, origin=origin, claims=(claim,))
    return replace(item, origin=origin, claims=[claim], name="")


def _clock(sources: Sources, papers: Papers) -> Clock:
    deadline = papers.policy.deadline
    if sources.timezone:
        try:
            ZoneInfo(sources.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InputError(
                f"--timezone: {quoted(sources.timezone)} is not a time zone. Give one such as Europe/Berlin."
            ) from None
        if deadline.due and not deadline.zone:
            raise InputError(
                "--timezone needs the course's own time zone too. Set timezone in [deadline], and build again."
            )
    return Clock(sources.date_order, deadline.timezone, sources.timezone)


def _class_list(papers: Papers, lists: Sequence[Sequence[Student]]) -> Directory:
    """The build's students, with the ids that other lists know them by. An exam's students are the first list's."""
    if papers.in_versions:
        students = {student.id: student for student in (lists[0] if lists else [])}
    else:
        students = {paper.student.id: paper.student for paper in papers.papers}
    for others in lists:
        for other, student in zip(others, Directory(list(students.values())).same_people(others), strict=True):
            if student:
                students[student.id] = students[student.id].with_aliases_of(other)
    return Directory(list(students.values()))


def _with_worksheets(
    items: Iterable[Submission | Refusal], moodle: Participants, attributor: Attributor
) -> Iterator[Submission | Refusal]:
    """Add what Moodle's worksheet says about each of its uploads."""
    for item in items:
        if members := moodle.team_of(item.origin):
            yield from for_each_member(item, members, attributor)
        elif participant := moodle.uploader_of(item.origin):
            is_known = bool(attributor.directory.only([participant.claim]))
            # The worksheet's address outweighs a name, which the roster may spell otherwise.
            name = "" if is_known else participant.name
            origin = replace(item.origin, name=name, is_anonymous=not (is_known or name))
            placed = replace(item, origin=origin)
            yield participant.described(placed) if isinstance(placed, Submission) else participant.with_envelope(placed)
        elif isinstance(item, Submission) and moodle.by_claim and item.origin.is_from_moodle:
            doubt = (
                "The worksheet has no row with this upload's number and name, so it is not known whether it is late "
                "or a draft. Download the zip and the worksheet again, from the same assignment."
            )
            yield replace(item, doubts=[*item.doubts, doubt])
        else:
            yield item


def _with_owners(inputs: Sequence[Attempt | Receipt]) -> list[Attempt | Receipt]:
    """A file that names nobody belongs to the student whom its uploader's other files name."""
    students = defaultdict(set)
    for each in inputs:
        if isinstance(each, Attempt) and each.origin.claim:
            students[each.origin.claim].add(each.student.id)
    owners = {claim: min(ids) for claim, ids in students.items() if len(ids) == 1}
    return [
        replace(each, student_id=owners.get(each.envelope.origin.claim, ""))
        if isinstance(each, Receipt) and not each.student_id and each.envelope.origin.claim
        else each
        for each in inputs
    ]


def _everyone(attributor: Attributor, attempts: Sequence[Attempt], moodle: Participants) -> Directory:
    """The class, and those who walked into an exam. A worksheet's row without an address is known by its upload."""
    students = {each.id: each for each in (*attributor.directory.students.values(), *attributor.walk_ins.values())}
    numbers = defaultdict(set)
    for attempt in attempts:
        participant = moodle.uploader_of(attempt.origin)
        if participant and not attributor.directory.only([participant.claim]):
            numbers[attempt.student.id].add(participant.claim)
    for student_id, claims in numbers.items():
        if len(claims) == 1:
            students[student_id] = students[student_id].with_aliases_of(Student(student_id, aliases=tuple(claims)))
    return Directory(list(students.values()))


def _extensions(moodle: Participants, directory: Directory) -> dict[str, Report]:
    return {
        student.id: participant.extension
        for participant in moodle.by_claim.values()
        if participant.extension and (student := directory.only([participant.claim]))
    }


def still_extended(on_moodle: Mapping[str, Report], deadline: Deadline) -> set[str]:
    """Give the students with an extension that has not ended yet."""
    ends = [*deadline.extensions.items(), *((student, each.extended_until) for student, each in on_moodle.items())]
    now = deadline.instant(datetime.now().astimezone())
    return {student for student, end in ends if end and deadline.instant(end) > now}


def _untimed(inputs: Sequence[Attempt | Receipt], papers: Papers) -> list[str]:
    deadline = papers.policy.deadline
    if not deadline.due:
        return []
    scans = (each.envelope for each in inputs if isinstance(each, Receipt) and each.outcome is Outcome.PDF_OR_PHOTO)
    submissions = [*(each.submission for each in inputs if isinstance(each, Attempt)), *scans]
    untimed = [s.origin.claim for s in submissions if not s.time and not s.unread_time]
    warnings = []
    if count := sum(not claim or claim.kind != "canvas" for claim in untimed):
        warnings.append(
            f"The time of handing in is not known for {counted(count, 'submission')}, so that work does not count as "
            "late. For a Moodle zip, give its grading worksheet with --gradebook. For a table, name the column with "
            "--heading time=HEADING."
        )
    if not deadline.zone and any(s.time and s.time.tzinfo for s in submissions):
        warnings.append(
            "The due date has no time zone, so every time is taken as it is written, whatever its zone. Set timezone "
            "in [deadline]."
        )
    return warnings
