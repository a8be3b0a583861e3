"""The files that an instructor can take away, each made by a job. They hold what the command line would write."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from msgspec import Struct

from gamedrill.commands.exporting import export
from gamedrill.output.builds import read_build
from gamedrill.paper.printing import boxed_parts, print_sheets
from gamedrill.paper.stored import keep_layouts, read_layouts
from gamedrill.render.formats import FORMATS, Rendered, Renderer, glyph_warnings
from gamedrill.render.joining import join
from gamedrill.render.legibility import legibility_warnings
from gamedrill.render.marking_guide import write_marking_guide
from gamedrill.running.workers import Workers
from gamedrill.site.authoring.jobs import Work
from gamedrill.site.course.plan import read_plan
from gamedrill.site.course.records import LOCK, Records
from gamedrill.site.course.upkeep import bring_up_to_date
from grader.issued.sheets import Issued, Sheet
from inputs.errors import InputError
from inputs.sources import noting

# All that a download needs of a build.
_BUILD_FILES = ("instructor/issued.json", "instructor/answers.csv")


class Made(Struct):
    """`next_step` says what to do with the file."""

    next_step: str = ""
    warnings: list[str] = []


class Download(NamedTuple):
    """`make` writes the file from a build, if it `is_of_the_class`, and otherwise from the assignment's file."""

    title: str
    about: str
    file: str
    make: Callable[[Work, Path, Path], Made]
    is_of_the_class: bool = True


def _rendered(
    work: Work, issued: Issued, formats: list[str], made: Made, *, has_answer_sheet: bool = False
) -> Iterator[tuple[Sheet, Rendered]]:
    sheets, characters, tiny_figures = issued.current_sheets, {}, {}
    with Workers(progress=False) as workers:
        boxed = boxed_parts(issued, mapper=workers) if has_answer_sheet else frozenset()
        renderer = Renderer(issued, formats, has_answer_sheet=has_answer_sheet, boxed=boxed)
        for done, pair in enumerate(zip(sheets, workers(renderer, sheets, ""), strict=True), 1):
            sheet, rendered = pair
            characters[sheet.student.id] = set(rendered.summary.characters)
            tiny_figures[sheet.student.id] = rendered.summary.tiny_figures
            work.report("Writing the sheets", done / len(sheets))
            yield pair
    made.warnings += [*glyph_warnings(characters, formats), *legibility_warnings(tiny_figures)]


def _for_the_printer(work: Work, build: Path, out: Path, *, has_answer_sheet: bool = False) -> Made:
    made, paths = Made(), []
    for sheet, rendered in _rendered(work, read_build(build), ["pdf"], made, has_answer_sheet=has_answer_sheet):
        paths.append(build / f"{sheet.file}.pdf")
        paths[-1].write_bytes(rendered.sheets["pdf"])
    join(paths, out)
    return made


def _zipped(folder: str, work: Work, build: Path, out: Path) -> Made:
    made = Made()
    with zipfile.ZipFile(out, "w") as archive:
        for sheet, rendered in _rendered(work, read_build(build), list(FORMATS), made):
            for name, content in (rendered.sheets if folder == "students" else rendered.solutions).items():
                entry = zipfile.ZipInfo(f"{folder}/{sheet.file}.{name}")
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return made


def _answer_sheets(work: Work, build: Path, out: Path, *, is_key: bool = False) -> Made:
    work.report("Writing the answer sheets")
    blank, key = (build / "blank.pdf", out) if is_key else (out, build / "key.pdf")
    with Workers(progress=False) as workers:
        printed = print_sheets(read_build(build), blank, key, mapper=workers)
    keep_layouts(build, printed.layouts)
    return Made(warnings=printed.warnings)


def _marking_guide(work: Work, build: Path, out: Path) -> Made:
    work.report("Writing the marking guide")
    with Workers(progress=False) as workers:
        write_marking_guide(read_build(build), out, workers)
    return Made()


def _key(work: Work, build: Path, out: Path) -> Made:
    shutil.copyfile(build / "instructor/answers.csv", out)
    return Made()


def _exported(system: str, work: Work, source: Path, out: Path) -> Made:
    work.report("Writing the questions")
    warnings: list[str] = []
    try:
        return Made(export(source, system, out, None, warnings).rpartition("from students.\n")[2], warnings)
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{source}: ")) from None


def _autograder(work: Work, build: Path, out: Path) -> Made:
    students = (sheet.student for sheet in read_build(build).current_sheets)
    if not any("@" in claim.text for student in students for claim in student.claims):
        raise InputError(
            "Gradescope identifies students by their e-mail addresses. Upload a roster that has those addresses."
        )
    return _exported("gradescope", work, build, out)


DOWNLOADS = {
    "pdf": Download("All the sheets", "One PDF for the printer.", "all-sheets.pdf", _for_the_printer),
    "students": Download(
        "Each student’s sheet",
        "A zip with a PDF, a web page and a LaTeX file for each student.",
        "students.zip",
        partial(_zipped, "students"),
    ),
    "scan": Download(
        "Answer sheets",
        "One PDF with each student’s pages of bubbles and boxes, to fill in on paper and scan.",
        "answer-sheets.pdf",
        _answer_sheets,
    ),
    "scan-questions": Download(
        "Questions for the answer sheets",
        "One PDF for the printer. It has no lines for answers, and says that only the answer sheet is marked.",
        "questions.pdf",
        partial(_for_the_printer, has_answer_sheet=True),
    ),
    "scan-key": Download(
        "Answer sheets, filled in",
        "The same pages with the right answers. Print and scan one as a test.",
        "answer-sheets-key.pdf",
        partial(_answer_sheets, is_key=True),
    ),
    "solutions": Download(
        "Worked solutions", "A zip with the solutions to every sheet.", "solutions.zip", partial(_zipped, "solutions")
    ),
    "key": Download("The key", "A spreadsheet with every student’s right answers.", "answers.csv", _key),
    "guide": Download(
        "Marking guide", "A page of points and keys for each sheet.", "marking-guide.pdf", _marking_guide
    ),
    "gradescope": Download("Gradescope", "An autograder that marks these sheets.", "gradescope.zip", _autograder),
    "moodle": Download(
        "Moodle",
        "A quiz in which Moodle picks a game for each student.",
        "moodle.xml",
        partial(_exported, "moodle"),
        False,
    ),
    "canvas": Download(
        "Canvas",
        "A quiz in which Canvas picks a game for each student.",
        "canvas.zip",
        partial(_exported, "canvas"),
        False,
    ),
}


def make(work: Work, name: str, kind: str) -> Made:
    """Make one download of the assignment in the file `name`."""
    download = DOWNLOADS[kind]
    if not download.is_of_the_class:
        try:
            with noting() as stamps:
                return download.make(work, work.course / name, work.folder / download.file)
        finally:
            work.depends_on({path: stamp for path, stamp in stamps.items() if work.folder not in path.parents})
    try:
        build = _copy_build(work, name, work.folder / "build")
        made = download.make(work, work.folder / "build", work.folder / download.file)
        # Scans of answer sheets are read by the layouts that the site's own build has.
        if layouts := read_layouts(work.folder / "build"):
            with FileLock(work.course / LOCK):
                keep_layouts(build, layouts)
        return made
    finally:
        shutil.rmtree(work.folder / "build", ignore_errors=True)


def _copy_build(work: Work, name: str, copy: Path) -> Path:
    """Copy the site's own build, and give its folder. Working from a copy keeps other builds from waiting."""
    work.report("Drawing the games")
    bring_up_to_date(work.course, read_plan(work.course), wanted=name)
    with closing(Records(work.course)) as records, FileLock(work.course / LOCK):
        outcome = records.outcomes().get(name)
        if outcome:
            work.depends_on({work.course / path: stamp for path, stamp in outcome.stamps.items()})
        if not (outcome and outcome.build) or outcome.fault:
            raise InputError(
                (outcome and outcome.fault)
                or "sheets can be made only when the assignment has problems and the course has students."
            )
        (copy / "instructor").mkdir(parents=True)
        for file in _BUILD_FILES:
            shutil.copyfile(work.course / outcome.build / file, copy / file)
        return work.course / outcome.build
