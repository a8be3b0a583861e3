"""The record of what a job has written into a folder."""

from pathlib import Path

import msgspec

from gamedrill.output.files import HIDDEN
from inputs.errors import InputError

FORMAT = 2
# In place of a digest, for a file that gamedrill wrote without noting one.
UNKNOWN = ""


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    """Digests, by file name. A run clears away the `files` that it does not write again, but not the `lasting` ones."""

    files: dict[str, str]
    lasting: dict[str, str]

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="sorted"), indent=1)


def manifest_name(job: str) -> str:
    return f"{HIDDEN}/{job}-files.json"


def list_name(job: str) -> str:
    """The first format, which is a list of names."""
    return f"{HIDDEN}/{job}-files.txt"


def is_inside(name: str) -> bool:
    """Whether the name stays within its folder."""
    return bool(name) and "\0" not in name and not Path(name).anchor and ".." not in Path(name).parts


def read_manifest(folder: Path, job: str) -> Manifest | None:
    """The job's manifest in either format, or None if it has none that can be read."""
    manifest, names = _decoded(folder / manifest_name(job)), folder / list_name(job)
    if names.is_file():
        files = dict.fromkeys(names.read_text("utf-8", "replace").splitlines(), UNKNOWN)
        manifest = Manifest(FORMAT, files, manifest.lasting if manifest else {})
    if manifest:
        manifest.files = {name: digest for name, digest in manifest.files.items() if is_inside(name)}
    return manifest


def _decoded(path: Path) -> Manifest | None:
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Versioned).format > FORMAT:
            raise InputError(
                f"{path}: a newer version of gamedrill wrote this folder. Upgrade gamedrill, or choose another "
                "folder with --out."
            )
        return msgspec.json.decode(content, type=Manifest)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return None
