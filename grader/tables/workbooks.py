"""Excel workbooks as rows of text."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date
from typing import Any

from grader.archives import Archive, is_zip
from solver.errors import InputError
from solver.formats.text import MEGABYTE

MAX_CELLS = 5_000_000
MAX_UNPACKED = 100 * MEGABYTE

Grid = list[tuple[int, list[str]]]


def is_workbook(data: bytes) -> bool:
    return is_zip(data) and "xl/workbook.xml" in Archive(data).names


def refuse_other_office_formats(data: bytes) -> None:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old Office file, or has a password. Save it as .xlsx, .docx, CSV or plain text.")
    if is_zip(data) and (b"vnd.oasis.opendocument" in data[:200] or "Index/Document.iwa" in Archive(data).names):
        raise InputError("it is an OpenDocument, Numbers or Pages file. Save it as .xlsx, .docx, CSV or plain text.")


def sheets_of(data: bytes) -> dict[str, Grid]:
    """Each sheet's rows that hold something, with their numbers."""
    archive = Archive(data)
    if archive.unpacked_size > MAX_UNPACKED:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED // MEGABYTE} MB. Save the one sheet as CSV.")
    sheets = [member for member in archive.members if member.name.startswith("xl/worksheets/")]
    has_formulas = any(re.search(rb"<(?:\w+:)?f[ >]", archive.read(sheet, MAX_UNPACKED)) for sheet in sheets)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            values, typed = (_workbook(data, results=True), _workbook(data, results=not has_formulas))
            return {v.title: list(_rows(v, t)) for v, t in zip(values.worksheets, typed.worksheets, strict=True)}
    except InputError:
        raise
    except Exception as error:  # the library raises all kinds on a damaged file
        raise InputError(f"it cannot be read as a workbook ({error}). Save it again as .xlsx or CSV.") from None


def _workbook(data: bytes, *, results: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)


def _rows(values: Any, typed: Any) -> Iterator[tuple[int, list[str]]]:
    """A formula gives its stored result, or its own text if it has none. It is never worked out."""
    cells_seen = 0
    for sheet in (values, typed):
        sheet.reset_dimensions()
    for number, (row, as_typed) in enumerate(zip(values.rows, typed.rows, strict=True), 1):
        cells_seen += len(row) + 1
        if cells_seen > MAX_CELLS:
            raise InputError(f"a sheet spans more than {MAX_CELLS:,} cells. Delete stray cells far from the table.")
        pairs = zip(row, as_typed, strict=True)
        texts = [_text(other if cell.value is None and cell.data_type == "n" else cell) for cell, other in pairs]
        if any(text.strip() for text in texts):
            yield number, texts


def _text(cell: Any) -> str:
    """As the spreadsheet shows it, but with all its digits."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)
    if cell.number_format.endswith("%"):
        return f"{100 * value:.15g}%"
    if not float(value).is_integer():
        return f"{value:.15g}"
    return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
