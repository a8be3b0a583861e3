"""Where things lie in a build's folder, and opening one."""

from os import PathLike
from pathlib import Path

from gamedrill.output import restore
from grader.issued.sheets import Issued, from_json
from inputs.errors import InputError, at
from inputs.text import MEGABYTE, read_bytes

AnyPath = str | PathLike[str]

ISSUED = "instructor/issued.json"
SITE = "site"
DATABASE = f"{SITE}/site.db"
MAX_ISSUED = 4000 * MEGABYTE


def read_build(folder: Path) -> Issued:
    restore(folder)
    if not (folder / ISSUED).exists():
        raise InputError(
            f"{folder}: this is not a build, because it has no {ISSUED}. Give the folder that `gamedrill build` wrote."
        )
    with at(folder / ISSUED):
        return from_json(read_bytes(folder / ISSUED, MAX_ISSUED))
