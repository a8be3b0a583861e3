"""A build + submissions -> a folder of grades, feedback and things to review."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Literal

from gamedrill.commands.gradebook import ready_to_upload
from gamedrill.commands.hand_marks import MarkTables
from gamedrill.commands.intake import Sources, still_extended, take_in
from gamedrill.commands.reviewing import Reviewing, page_owners
from gamedrill.commands.scans import Scans, copy_pictures
from gamedrill.commands.uploads import SCANS, Uploaded, uploads_in
from gamedrill.output import Output, output_to
from gamedrill.output.builds import DATABASE, SITE, AnyPath, read_build
from gamedrill.paper.collating import Collated
from gamedrill.paper.piles import PileToRead
from gamedrill.paper.stored import read_layouts
from gamedrill.render.results import ResultPages
from gamedrill.running.workers import Workers
from grader.issued.papers import Papers
from grader.results import records
from grader.results.batch import Batch
from grader.results.between_runs import added_parts, moved_work
from grader.results.model import ClassResult
from grader.results.teams import unequal_totals
from grader.review.page_owners import PageOwners
from grader.review.writing import PICTURES
from grader.roster.directory import Directory
from grader.submissions.attribution import Attempt
from grader.submissions.grants import extensions_in
from grader.submissions.model import Receipt
from grader.submissions.site_database import Contents, is_database, read_database
from inputs.errors import InputError, at
from inputs.phrasing import counted, listed, quoted, some_of
from inputs.tables.writing import to_csv
from inputs.text import MEGABYTE, read_bytes

MAX_RESULTS = 2000 * MEGABYTE
MARKING_PAGE = "marking.html"


@dataclass(frozen=True)
class Grade:
    student_id: str
    name: str
    total: Fraction
    max: Fraction
    status: str


@dataclass(frozen=True)
class Graded:
    """`inputs` counts files and rows by outcome. `changes` says, by student id, how and why a total has changed."""

    folder: Path
    grades: tuple[Grade, ...]
    inputs: Mapping[str, int]
    to_review: int
    changes: Mapping[str, str]
    upload: Path | None
    warnings: tuple[str, ...]
    # The heading of the gradebook's column that was filled in.
    column: str | None = None


def grade(
    build: AnyPath,
    submissions: AnyPath | Iterable[AnyPath] | None = None,
    out: AnyPath | None = None,
    *,
    marks: AnyPath | Iterable[AnyPath] | None = None,
    solutions: bool = False,
    roster: AnyPath | None = None,
    gradebook: AnyPath | None = None,
    column: str | None = None,
    unsettled_as_zero: bool = False,
    missing_as_zero: bool = False,
    date_order: Literal["dmy", "mdy"] | None = None,
    headings: Mapping[str, str] | None = None,
    timezone: str | None = None,
    progress: bool = False,
) -> Graded:
    """Grade files, folders, zips and a site's database. What was typed into `out`/review.csv is applied and kept.

    `marks` are tables of marks that were given by hand. With those, no submissions are needed.
    """
    if out is None:
        raise TypeError("grade() needs `out`, the folder for the results")
    paths, folder, warnings = _paths(submissions), Path(out), list[str]()
    issued = read_build(Path(build))
    with ExitStack() as until_published, output_to(folder, "results") as output, Workers(progress) as workers:
        workers.expect(len(issued.sheets))
        database, site, paths = _from_the_site(paths, Path(build), issued.id, warnings)
        issued = issued.extended_by(extensions_in(site.grants))
        papers = issued.papers()
        earlier = _earlier_results(folder, papers)
        tables = MarkTables(_paths(marks), output, papers, issued.outlines, headings or {}, warnings)
        if submissions is None and not tables.files:
            raise InputError("there is nothing to grade. Give the submissions, or a table of marks with --marks.")
        ours = [Path(build, name) for name in ("instructor", "students", ".gamedrill", SITE)]
        sources = Sources(
            paths=paths,
            leave_out=[*ours, folder, folder / PICTURES, *output.earlier_files(), *tables.files],
            roster=Path(roster) if roster else None,
            gradebook=Path(gradebook) if gradebook else None,
            column=column,
            date_order=date_order,
            headings=headings or {},
            timezone=timezone,
            roles_found=tables.roles,
        )
        layouts, from_site = read_layouts(Path(build)), [each.submission() for each in site.attempts]
        with closing(PileToRead(layouts, folder / PICTURES, workers)) as pile:
            intake = take_in(sources, from_site, papers, warnings, progress, pile=pile if layouts else None)
        inputs, uploaded = intake.inputs, Uploaded()
        if database:
            uploaded = _add_uploads(inputs, database.parent, papers, Path(build), folder, warnings)
        hand_marks, directory = tables.read(intake.directory, has_class_list=bool(roster or gradebook))
        has_marks = any(each.marks for each in hand_marks.values())
        are_alone = not (has_marks or any(isinstance(each, Attempt) for each in inputs))
        scans = Scans(
            intake.pages,
            uploaded.pages,
            papers,
            layouts,
            directory,
            has_roster=bool(roster or gradebook),
            are_alone=are_alone,
        )

        def with_scans(owners: PageOwners) -> tuple[Batch, Directory, Collated]:
            found, everyone = scans.collated(owners)
            queries = [*uploaded.queries(papers), *found.queries]
            return Batch(papers, [*inputs, *found.inputs], hand_marks, queries), everyone, found

        batch, directory, collated = with_scans(owners := page_owners(output, scans.subjects))
        log = site.log if database else None
        reviewing = Reviewing(output, papers, directory, batch, earlier, log, warnings, scans.subjects)
        if reviewing.page_owners != owners:
            batch, directory, collated = with_scans(reviewing.page_owners)
        reviewing.doubt_stale_downloads(inputs)
        students = list(directory.students.values())
        result = batch.grade(students, reviewing.decisions, workers, warnings, reviewing.seen_notices, reviewing.traces)
        tables.write(result)

        changes = _write_tables(output, papers, result, earlier, warnings)
        warnings += [*unequal_totals(result.students), *scans.warnings(collated, reviewing.page_owners, result)]
        pages = ResultPages(issued, result, solutions)
        for name, page in pages.feedback_and_report(workers, folder / PICTURES):
            output.write(name, page)
        if scans.subjects:
            output.write(MARKING_PAGE, pages.marking(scans.names_to_check(collated, result)))
        upload = heading = None
        if intake.gradebook and intake.column is not None:
            extended = intake.still_extended | still_extended(uploaded.extensions, papers.policy.deadline)
            ready = ready_to_upload(result, site, extended, unsettled_as_zero, missing_as_zero, warnings)
            name, content = intake.gradebook.filled({intake.column: ready}, directory, warnings)
            output.write(name, content)
            upload, heading = folder / name, intake.gradebook.table.headings[intake.column]
        on_the_site = _known_only_to_the_site(result, site, uploaded)
        if database and database.resolve() == Path(build, DATABASE).resolve():
            until_published.enter_context(reviewing.telling_the_site(database, on_the_site))
        warnings += _unknown_to_the_course(Path(build), result, on_the_site)
        reviewing.write(result)
    warnings += output.warnings
    return Graded(
        folder=folder,
        grades=tuple(
            Grade(s.student.id, s.student.name, Fraction(s.total), Fraction(s.max), s.status) for s in result.students
        ),
        inputs=Counter(receipt.outcome.value for receipt in result.receipts),
        to_review=sum(item.is_open for item in result.review),
        changes=changes,
        upload=upload,
        warnings=tuple(warnings),
        column=heading,
    )


def _paths(given: AnyPath | Iterable[AnyPath] | None) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else [Path(each) for each in given or ()]


def _from_the_site(
    paths: list[Path], build: Path, assignment: str, warnings: list[str]
) -> tuple[Path | None, Contents, list[Path]]:
    """The site's database if it is among `paths`, what it holds, and the other paths.

    Extensions that were granted on the build's own site hold even if its database is not among them.
    """
    own = build / DATABASE
    paths = [own if path.resolve() == own.parent.resolve() else path for path in paths]
    databases = list({path.resolve(): path for path in paths if is_database(path)}.values())
    if len(databases) > 1:
        raise InputError(f"{listed(databases)} are all databases. Give only the latest one, which holds every attempt.")
    if not databases:
        site = read_database(own) if is_database(own) else Contents(assignment, [], [], [])
        if waiting := len(site.attempts):
            warnings.append(
                f"The site holds {counted(waiting, 'attempt')}, but this run leaves that out. To include it, add "
                f"this to the command: {own}"
            )
        elif any(not each.is_out for each in uploads_in(own.parent)):
            warnings.append(
                "Work was uploaded to the site, but this run leaves that out. To include it, add this to the "
                f"command: {own}"
            )
        return None, Contents(assignment, [], [], site.grants if site.assignment == assignment else []), paths
    site = read_database(databases[0])
    if site.assignment != assignment:
        raise InputError(f"{databases[0]}: it is for {quoted(site.assignment)}. Give that assignment's build.")
    return databases[0], site, [path for path in paths if not is_database(path)]


def _add_uploads(
    inputs: list[Attempt | Receipt], site: Path, papers: Papers, build: Path, results: Path, warnings: list[str]
) -> Uploaded:
    """Add what staff uploaded to the site to the `inputs`, and the pictures of its scans to the results."""
    uploaded = Uploaded.read(site, papers, build)
    uploaded.extend(inputs)
    inputs += uploaded.inputs
    warnings += [warning for each in uploaded.warnings.values() for warning in each]
    copy_pictures(uploaded.pages, site / SCANS, results / PICTURES)
    return uploaded


def _earlier_results(folder: Path, papers: Papers) -> records.Record | None:
    if not (folder / "results.json").exists():
        return None
    with at(folder / "results.json"):
        record = records.from_json(read_bytes(folder / "results.json", MAX_RESULTS))
    if record.assignment != papers.assignment:
        raise InputError(
            f"{folder} holds the results of {quoted(record.assignment)}. Choose another folder with --out."
        )
    return record


def _known_only_to_the_site(result: ClassResult, site: Contents, uploaded: Uploaded) -> set[str]:
    """The students who sent nothing in any other way."""
    sources = {each.source for each in site.attempts}
    sources |= {each.origin.source if isinstance(each, Attempt) else each.source for each in uploaded.inputs}
    sources |= {each.source for each in uploaded.pages}
    elsewhere = {each.student_id for each in result.receipts if each.source not in sources}
    return {each.student.id for each in result.students} - elsewhere


def _unknown_to_the_course(build: Path, result: ClassResult, on_the_site: Collection[str]) -> list[str]:
    others = [each.student.id for each in result.students if each.student.id not in on_the_site]
    is_in_a_course = any((folder / "site/course.db").exists() for folder in build.resolve().parents)
    if not (others and is_in_a_course and (build / DATABASE).exists()):
        return []
    return [
        f"The course's site does not have the files of {some_of(others)}, so its gradebook has neither that work "
        "nor its marks "
        "from review.csv. To make them count in the term's total, upload those files on the assignment's staff page."
    ]


def _write_tables(
    output: Output, papers: Papers, result: ClassResult, earlier: records.Record | None, warnings: list[str]
) -> dict[str, str]:
    """Write the grades and what has changed since the `earlier` run. Give each change to a total, by student."""
    record = records.record_of(papers.assignment, result)
    changes = records.changes_between(earlier, record) if earlier else []
    if earlier:
        warnings += [*added_parts(earlier, record), *moved_work(earlier, record)]
    parts = [part.name for part in papers.parts]
    output.write("grades.csv", to_csv(records.grade_rows(result.students, parts, bool(papers.policy.deadline.due))))
    output.write("results.json", records.to_json(record))
    output.write("inputs.csv", to_csv(records.input_rows(record)))
    output.write("changes.csv", to_csv([records.Change._fields, *changes]))
    totals = (each for each in changes if each.part == "total")
    return {c.student_id: f"{c.before or 'nothing'} -> {c.after or 'nothing'} ({c.why})" for c in totals}
