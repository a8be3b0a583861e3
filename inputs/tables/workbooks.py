"""Workbooks as rows of text.

python-calamine reads `.xls` and `.ods`. openpyxl reads `.xlsx`, where it also tells a cell's format, error and formula.
"""

import io
import pickle
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import starmap, zip_longest
from typing import Any, cast

from inputs.archives import Archive, is_zip
from inputs.errors import InputError
from inputs.tables import calamine_process, excel_97, opendocument
from inputs.text import MEGABYTE

MAX_CELLS = 5_000_000
MAX_UNPACKED = 100 * MEGABYTE
MAX_SECONDS = 60

Grid = list[tuple[int, list[str]]]
_Values = dict[str, dict[int, list[object]]]

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_TOO_MANY_CELLS = f"it spans more than {MAX_CELLS:,} cells. Delete any filled cells that are far from the table."


def is_workbook(data: bytes) -> bool:
    return _is_xls(data) or _is_ods(data) or (is_zip(data) and "xl/workbook.xml" in Archive(data).names)


def _is_xls(data: bytes) -> bool:
    def has_stream(name: str) -> bool:
        return f"{name}\0".encode("utf-16-le") in data

    return (
        data.startswith(_OLD_OFFICE) and any(map(has_stream, ("Workbook", "Book"))) and not has_stream("WordDocument")
    )


def _is_ods(data: bytes) -> bool:
    return _opendocument_type(data).startswith(b"spreadsheet")


def _opendocument_type(data: bytes) -> bytes:
    if not is_zip(data) or not (member := (archive := Archive(data)).names.get("mimetype")):
        return b""
    return archive.read(member, MEGABYTE).partition(b"vnd.oasis.opendocument.")[2]


def refuse_other_office_formats(data: bytes) -> None:
    if is_workbook(data):
        return
    if data.startswith(_OLD_OFFICE):
        raise InputError("it is an old Office file, or has a password. Save it as .xlsx, .docx, CSV or plain text.")
    if _opendocument_type(data) or (is_zip(data) and "Index/Document.iwa" in Archive(data).names):
        raise InputError("it is an OpenDocument, Numbers or Pages file. Save it as .xlsx, .docx, CSV or plain text.")


def sheets_of(data: bytes, *, visible_first: bool = False) -> dict[str, Grid]:
    """Each sheet's rows that hold something, with their numbers."""
    if _is_xls(data):
        return _as_text(_xls_values(data, visible_first))
    archive = Archive(data)
    if archive.unpacked_size > MAX_UNPACKED:
        raise InputError(
            f"it unpacks to more than {MAX_UNPACKED // MEGABYTE} MB. Save only the sheet that you need, as a CSV file."
        )
    if not _is_ods(data):
        return _xlsx_sheets(data, archive, visible_first)
    if not (book := opendocument.prepared(archive, MAX_UNPACKED, MAX_CELLS)):
        raise InputError(_TOO_MANY_CELLS)
    return _as_text(_calamine_values(book, visible_first))


def _as_text(sheets: _Values) -> dict[str, Grid]:
    return {
        name: [(number, texts) for number, row in rows.items() if "".join(texts := list(map(_value_text, row))).strip()]
        for name, rows in sheets.items()
    }


def _xls_values(data: bytes, visible_first: bool) -> _Values:
    sheets = _calamine_values(data, visible_first)
    if (copy := excel_97.marked_copy(data)) != data:
        for rows, marked_rows in zip(sheets.values(), _calamine_values(copy, visible_first).values(), strict=False):
            for number, marked in marked_rows.items():
                rows[number] = list(starmap(excel_97.as_shown, zip_longest(rows.get(number, ()), marked, fillvalue="")))
    return {name: dict(sorted(rows.items())) for name, rows in sheets.items()}


def _calamine_values(data: bytes, visible_first: bool) -> _Values:
    command = [sys.executable, calamine_process.__file__, str(MAX_CELLS), str(visible_first)]
    try:
        output = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True).stdout
    except subprocess.SubprocessError as error:
        if getattr(error, "returncode", None) == calamine_process.TOO_MANY_CELLS:
            raise InputError(_TOO_MANY_CELLS) from None
        raise InputError(
            "it cannot be read as a workbook: it is damaged or too large, or has a password. "
            "Save it again as .xlsx or CSV."
        ) from None
    return cast(_Values, pickle.loads(output))


def _xlsx_sheets(data: bytes, archive: Archive, visible_first: bool) -> dict[str, Grid]:
    sheets = [member for member in archive.members if member.name.startswith("xl/worksheets/")]
    has_formulas = any(re.search(rb"<(?:\w+:)?f[ >]", archive.read(sheet, MAX_UNPACKED)) for sheet in sheets)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            values, typed = (_workbook(data, results=True), _workbook(data, results=not has_formulas))
            pairs = list(zip(values.worksheets, typed.worksheets, strict=True))
            if visible_first:
                pairs.sort(key=lambda pair: pair[0].sheet_state != "visible")
            return {v.title: list(_rows(v, t)) for v, t in pairs}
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
            raise InputError(_TOO_MANY_CELLS)
        pairs = zip(row, as_typed, strict=True)
        texts = [_text(other if cell.value is None and cell.data_type == "n" else cell) for cell, other in pairs]
        if any(text.strip() for text in texts):
            yield number, texts


def _text(cell: Any) -> str:
    """As the spreadsheet shows it, but with all its digits."""
    value = cell.value
    if type(value) in (int, float):
        if cell.number_format.endswith("%"):
            return f"{100 * value:.15g}%"
        if float(value).is_integer() and set(cell.number_format) == {"0"}:
            return _value_text(value).zfill(len(cell.number_format))
    return _value_text(value)


def _value_text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, date):
        return (value if isinstance(value, datetime) else datetime.combine(value, time())).isoformat()
    return "" if value is None else str(value)
