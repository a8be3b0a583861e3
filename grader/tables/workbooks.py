"""Excel and OpenDocument workbooks as grids of text."""

import io
import re
from collections.abc import Iterator
from datetime import date

from grader.archives import Archive, is_zip
from solver.errors import InputError
from solver.formats.text import MEGABYTE

MAX_CELLS = 5_000_000
MAX_UNPACKED = 200 * MEGABYTE

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_REFERENCE = re.compile(rb"""\br=["']([A-Z]{1,3})([0-9]{1,7})["'][^<>]*(?<!/)>""")


def is_workbook(data: bytes) -> bool:
    if not is_zip(data):
        return data.startswith(_OLD_OFFICE)
    return b"opendocument.spreadsheet" in data[:200] or "xl/workbook.xml" in Archive(data).names


def sheets_of(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    if is_zip(data):
        _check_size(Archive(data))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = [(n, workbook.get_sheet_by_name(n).to_python(skip_empty_area=False)) for n in workbook.sheet_names]
    except CalamineError as error:
        raise InputError(
            f"it cannot be read as a workbook ({error}). Save it again as .xlsx or CSV, without a password."
        ) from None
    for name, grid in grids:
        yield name, [[_text(value) for value in line] for line in grid]


def _check_size(archive: Archive) -> None:
    """One stray cell in a far corner would make the reader lay out every cell before it."""
    if archive.unpacked_size > MAX_UNPACKED:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED // MEGABYTE} MB. Save the one sheet as CSV.")
    for member in archive.members:
        if member.name.startswith("xl/worksheets/"):
            cells = _REFERENCE.findall(archive.read(member, MAX_UNPACKED))
            letters = max((column for column, _ in cells), key=lambda column: (len(column), column), default=b"")
            width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
            if width * max((int(row) for _, row in cells), default=0) > MAX_CELLS:
                raise InputError(f"a sheet spans more than {MAX_CELLS:,} cells. Delete stray cells far from the table.")


def _text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return value.isoformat() if isinstance(value, date) else str(value)
