"""Finding nearby assignment files and builds that have an assignment's id and seed, and so its games."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gamedrill.output.builds import ISSUED
from generator.assignment.reading import Assignment, has_id_and_seed_of
from inputs.errors import InputError
from inputs.phrasing import some_of

# An issued set gives its seed's digest after its id, its title and its course, which are short.
_OPENING_BYTES = 8192


def twin_warnings(assignment: Assignment, out: Path) -> Iterator[str]:
    if twins := [*_twin_files(assignment), *twin_builds(assignment, out)]:
        yield (
            f"This assignment has the same id and seed as {some_of([_shown(path) for path in twins])}, so any problem "
            "that they share has the same games in both. If one of them is for practice, build it with --practice. "
            "Otherwise, give one of them another seed."
        )


def _nearby(assignment: Assignment, pattern: str) -> set[Path]:
    """Matches in the assignment's folder and the folders in it. If we are run from one folder up, there too."""
    if assignment.path is None:
        return set()
    home = assignment.path.parent
    roots = [home, home.parent] if home.parent == Path.cwd().resolve() else [home]
    return {path for root in roots for depth in ("", "*/") for path in _found(root, depth + pattern)}


def _found(folder: Path, pattern: str) -> Iterator[Path]:
    with suppress(OSError):
        yield from (path.resolve() for path in folder.glob(pattern) if path.is_file())


def _twin_files(assignment: Assignment) -> Iterator[Path]:
    for path in sorted(_nearby(assignment, "*.toml") - {assignment.path}):
        with suppress(InputError, OSError):  # a fault in another file does not concern this build
            if has_id_and_seed_of(path, assignment):
                yield path


def twin_builds(assignment: Assignment, out: Path) -> Iterator[Path]:
    found = _nearby(assignment, f"*/{ISSUED}") | set(_found(out.resolve().parent, f"*/{ISSUED}"))
    digest = assignment.seed_digest.encode()
    for path in sorted(found - {(out / ISSUED).resolve()}):
        with suppress(OSError), path.open("rb") as file:
            if digest in file.read(_OPENING_BYTES):
                yield path.parents[1]


def _shown(path: Path) -> str:
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if here in path.parents else path)
