"""An assignment or a build -> one file for a course system."""

from pathlib import Path

from gamedrill.commands.building import load, seed_warnings
from gamedrill.lms import gradescope
from gamedrill.lms.canvas import Package, fits
from gamedrill.lms.moodle import moodle_xml
from gamedrill.lms.quiz import Quiz
from gamedrill.lms.seals import origin_of, sealed
from gamedrill.output import write_whole
from gamedrill.output.builds import ISSUED, read_build
from inputs.errors import InputError, at
from inputs.phrasing import counted
from solver.exact import rounded

DEFAULT_VARIANTS = 20

_SUFFIXES = {"moodle": ".xml", "canvas": ".zip", "gradescope": ".zip"}


def export(source: Path, system: str, out: Path, variants: int | None, warnings: list[str]) -> str:
    """Write the file, and say what it holds and what to do with it."""
    suffix = _SUFFIXES[system]
    if out.suffix.lower() != suffix or out.is_dir():
        raise InputError(f"--out: {system.title()} takes a {suffix} file. Give a name such as {system}{suffix}.")
    if any((folder.parent / ISSUED).exists() for folder in out.resolve().parents if folder.name == "students"):
        raise InputError(
            "--out: this file holds the key, but the files in that folder are handed out to students. Choose another "
            "folder."
        )
    _check_replaceable(out)
    if system == "gradescope":
        content, summary, next_step = _autograder(source, variants, warnings)
    else:
        content, summary, next_step = _quiz(source, system, variants or DEFAULT_VARIANTS, warnings)
    # A file may have been saved there in the meantime.
    _check_replaceable(out)
    write_whole(out, sealed(content))
    return f"Wrote {out}: {summary}. It holds the key, so keep it from students.\n{next_step}"


def _check_replaceable(out: Path) -> None:
    """Only an export that is still as gamedrill wrote it may be replaced."""
    try:
        if not out.exists():
            return
        origin = origin_of(out) if out.is_file() else "foreign"
    except OSError as error:
        fault = f"it could not be read ({error.strerror})"
    else:
        if origin == "ours":
            return
        fault = (
            "it has been changed since gamedrill exported it"
            if origin == "edited"
            else "it already exists, and it is not an unchanged export from gamedrill"
        )
    raise InputError(f"{out}: {fault}, so it was not replaced. Choose another name with --out, or move the file away.")


def _autograder(build: Path, variants: int | None, warnings: list[str]) -> tuple[bytes, str, str]:
    if variants:
        raise InputError(
            "--variants is for Moodle and Canvas. Gradescope marks the sheets of a build, so leave out --variants."
        )
    if build.is_file():
        raise InputError(
            f"{build}: Gradescope marks the sheets of a build. Run `gamedrill build`, and give its folder."
        )
    issued = read_build(build)
    with at(build):
        content = gradescope.bundle(issued, warnings)
    next_step = f"Upload it to a Programming Assignment, under Configure Autograder. {gradescope.outline(issued)}"
    return content, f"an autograder for {counted(len(issued.current_sheets), 'sheet')}", next_step


def _quiz(path: Path, system: str, variants: int, warnings: list[str]) -> tuple[bytes, str, str]:
    if path.is_dir():
        raise InputError(
            f"{path}: {system.title()} gives each student a game itself. Give the assignment file, not a folder."
        )
    assignment = load(path)
    warnings += seed_warnings(assignment)
    with at(path):
        pools = Quiz(assignment, warnings, fits if system == "canvas" else None).pools(variants)
        content = Package(assignment).zip(pools) if system == "canvas" else moodle_xml(assignment, pools)
    held = counted(len(pools), "group") if system == "canvas" else counted(len(pools), "category", "categories")
    questions, points = sum(len(pool.items) for pool in pools), rounded(sum(pool.points for pool in pools), 2)
    next_step = {
        "canvas": "Import it under Settings, Import Course Content, QTI .zip file. Results are hidden from students "
        "until you change the quiz's settings to let them see their responses.",
        "moodle": "Import it into the question bank as Moodle XML. Then add one random question from each category to "
        "a quiz. Give each question the points that are shown in its category's name.",
    }
    return content, f"{counted(questions, 'question')} in {held}, for {points} points", next_step[system]
