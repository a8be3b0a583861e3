"""A build's notes for the next one, which then solves and writes only the sheets that have changed.

The notes are never needed. If they are missing, or anything that they rest on differs, all is done again.
"""

import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec

from gamedrill.output.files import digest_of, state_of
from inputs.sources import stamp_of

# They hold the keys, so they lie with the instructor's files.
NOTES = "instructor/.notes.json"
_PACKAGES = ("gamedrill", "generator", "grader", "inputs", "problem_banks", "solver", "templates")


class Summary(msgspec.Struct, array_like=True):
    """A sheet's model answers, and what may print badly: its rare characters, and its tiny figures by problem."""

    answers: list[str]
    characters: str
    tiny_figures: dict[int, float]


class Notes(msgspec.Struct):
    """All are digests: of gamedrill itself, of the files that the assignment was read from, and of the issued set.

    `sheets` goes by a digest of all that a sheet's files were made from.
    """

    program: str = ""
    sources: str = ""
    issued: str = ""
    sheets: dict[str, Summary] = {}


def read_notes(folder: Path) -> Notes:
    """Give the notes in a build's folder, if this very program wrote them."""
    try:
        notes = msgspec.json.decode((folder / NOTES).read_bytes(), type=Notes)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return Notes()
    return notes if notes.program == program_digest() else Notes()


@cache
def program_digest() -> str:
    """Give a digest of gamedrill's code and templates, so that an upgrade's corrections reach every sheet."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        for path in sorted(map(str, Path(str(files(package))).rglob("*.*"))):
            if not path.endswith(".pyc") and Path(path).is_file():
                digest.update(Path(path).read_bytes())
    return digest.hexdigest()


def sources_digest(stamps: Mapping[Path, str], *terms: object) -> str:
    """Give a digest of files that were read with these stamps. It is empty if one has changed since."""
    contents = [
        sorted(each.name for each in path.iterdir()) if path.is_dir() else state_of(path.resolve()) for path in stamps
    ]
    is_current = stamps and all(stamp_of(path) == stamp for path, stamp in stamps.items())
    return digest_of(msgspec.json.encode([contents, terms])) if is_current else ""
