"""A script that takes a workbook on standard input, and gives its sheets' values as a pickle on standard output.

The library lays each sheet out in full, and ends the whole process when a damaged file asks for more memory than there
is. So it runs apart from the grader, and imports nothing of it.
"""

import io
import pickle
import sys
from contextlib import suppress
from typing import Any

MAX_MEMORY = 1500 * 2**20
TOO_MANY_CELLS = 3


def values_in(data: bytes, max_cells: int, *, visible_first: bool) -> dict[str, dict[int, list[Any]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {}
    listed = sorted(book.sheets_metadata, key=lambda sheet: visible_first and sheet.visible != SheetVisibleEnum.Visible)
    for name in (sheet.name for sheet in listed if sheet.typ == SheetTypeEnum.WorkSheet):
        sheet = book.get_sheet_by_name(name)
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > max_cells:
            sys.exit(TOO_MANY_CELLS)
        rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
        sheets[name] = {number: row for number, row in rows if any(value != "" for value in row)}
    return sheets


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower limit is in force already, or the system has none
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    values = values_in(sys.stdin.buffer.read(), int(sys.argv[1]), visible_first=sys.argv[2] == "True")
    pickle.dump(values, sys.stdout.buffer)
