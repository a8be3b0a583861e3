"""Assignment + roster -> a folder of sheets, keys and the issued set."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from gamedrill.commands.banks import PUBLIC_SEED
from gamedrill.commands.build_files import write_build
from gamedrill.commands.neighbours import twin_warnings
from gamedrill.output import output_to
from gamedrill.output.builds import DATABASE, ISSUED, AnyPath, read_build
from gamedrill.output.files import digest_of, state_of
from gamedrill.output.reuse import NOTES, Notes, program_digest, read_notes, sources_digest
from gamedrill.paper import ANSWER_SHEETS, ANSWER_SHEETS_KEY, SCAN
from gamedrill.render.formats import FORMATS
from gamedrill.running.workers import Workers
from generator.assignment.reading import Assignment, read_assignment
from generator.issuing.issuer import Issuer
from generator.issuing.shared_keys import shared_key_warnings
from grader.issued.encoding import encode
from grader.issued.sheets import Issued, to_json
from grader.roster.students import MAX_STUDENTS, Student, read_roster
from grader.submissions.site_database import is_database, read_database
from inputs.errors import InputError, unknown
from inputs.phrasing import listed, some_of
from inputs.sources import noting


@dataclass(frozen=True)
class Built:
    """`new` counts the sheets that this build issued for the first time."""

    folder: Path
    sheets: int
    new: int
    warnings: tuple[str, ...]


def load(path: AnyPath) -> Assignment:
    """Read and check an assignment file."""
    return read_assignment(Path(path))


def build(
    assignment: Assignment | AnyPath,
    out: AnyPath,
    *,
    roster: AnyPath | None = None,
    versions: int | None = None,
    formats: Collection[str] = FORMATS,
    redraw: Collection[str] = (),
    force: bool = False,
    practice: bool = False,
    progress: bool = False,
) -> Built:
    """Build for the students in `roster`, or in `versions` versions. Games already issued in `out` are kept.

    With `practice`, the same problems get other games than in the real build.
    """
    with noting() as stamps:
        assignment = assignment if isinstance(assignment, Assignment) else load(assignment)
    for name in formats or [""]:
        if name not in (*FORMATS, SCAN):
            raise unknown("format", name, (*FORMATS, SCAN))
    warnings = list(seed_warnings(assignment))
    students = _students(roster, versions, warnings)
    if practice:
        assignment = assignment.for_practice()
    else:
        warnings += twin_warnings(assignment, Path(out))
    issuer = Issuer(assignment, None, force, warnings)
    # A plug-in may read anything, so its sheets are always solved again.
    sources = "" if force or assignment.uses_plugins else sources_digest(stamps, roster is None, practice)
    return build_for(
        students, issuer, Path(out), formats, redraw, in_versions=roster is None, progress=progress, sources=sources
    )


def build_for(
    students: Sequence[Student],
    issuer: Issuer,
    folder: Path,
    formats: Collection[str],
    redraw: Collection[str],
    *,
    in_versions: bool = False,
    progress: bool = False,
    sources: str = "",
) -> Built:
    """Have the `issuer` add to what the folder holds, and write the result there.

    `sources` is a digest of what the assignment was read from. If the last build had the same, its sheets stand.
    """
    assignment, warnings = issuer.assignment, issuer.warnings
    with output_to(folder, "build") as output, Workers(progress) as workers:
        issuer.earlier = earlier = read_build(folder) if (folder / ISSUED).exists() else None
        notes = read_notes(folder)
        issuer.is_unchanged |= bool(sources) and (sources, state_of(folder / ISSUED)) == (notes.sources, notes.issued)
        issued = issuer.issue(students, in_versions=in_versions, redraw=redraw, mapper=workers)
        warnings += shared_key_warnings(assignment, issued.current_sheets)
        if earlier and (gone := [name for name in formats_in(folder) if name not in formats]):
            warnings.append(f"The earlier {listed(gone)} files could be out of date now, so they are removed.")
        warnings += _voided_attempts(folder, earlier, issued) if earlier else []
        output.expect([ANSWER_SHEETS, ANSWER_SHEETS_KEY] if SCAN in formats else [])
        written = write_build(issued, output, formats, workers, assignment.style.id_pattern, notes.sheets)
        output.write(ISSUED, stored := to_json(issued))
        output.write(NOTES, encode(Notes(program_digest(), sources, digest_of(stored), written.reusable)))
        warnings += written.warnings
    warnings += output.warnings
    known = {sheet.student.id for sheet in earlier.sheets} if earlier else set()
    return Built(folder, len(students), sum(s.student.id not in known for s in issued.sheets), tuple(warnings))


def formats_in(folder: Path) -> list[str]:
    """Give the formats that a build was last written in."""
    formats = [name for name in FORMATS if any(folder.glob(f"students/*.{name}"))]
    return [*formats, SCAN] if (folder / ANSWER_SHEETS).exists() else formats


def seed_warnings(assignment: Assignment) -> Iterator[str]:
    if assignment.seed == PUBLIC_SEED:
        yield (
            "This assignment still has the bank's public seed, so students could work out the key. Write a "
            "secret seed of your own."
        )


def _voided_attempts(folder: Path, earlier: Issued, issued: Issued) -> Iterator[str]:
    replaced = {sheet.variant for sheet in earlier.current_sheets} - {sheet.variant for sheet in issued.sheets}
    attempts = read_database(folder / DATABASE).attempts if replaced and is_database(folder / DATABASE) else []
    if students := sorted({each.student for each in attempts if each.variant in replaced}):
        yield f"The work that {some_of(students)} handed in on the site no longer counts. Ask them to hand in again."


def _students(roster: AnyPath | None, versions: int | None, warnings: list[str]) -> list[Student]:
    if roster is not None and versions is None:
        return read_roster(Path(roster), warnings)
    if roster is not None or versions is None:
        raise InputError("give either --roster FILE, to make a sheet for each student, or --versions N, for an exam.")
    if not 1 <= versions <= MAX_STUDENTS:
        raise InputError(f"--versions: ask for 1 to {MAX_STUDENTS:,} versions.")
    return [Student(_version_name(index)) for index in range(versions)]


def _version_name(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    earlier, last = divmod(index, len(ascii_uppercase))
    return (_version_name(earlier - 1) if earlier else "") + ascii_uppercase[last]
