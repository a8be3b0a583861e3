"""Prepares an `.ods` file for python-calamine, which trusts its size and drops percent signs and error values."""

import io
import re
import zipfile
from xml.parsers import expat

from inputs.archives import Archive
from inputs.errors import InputError

_CELL = re.compile(rb"<table:table-cell\b[^<>]*>")
_ERROR_VALUE = re.compile(rb'office:string-value=""|calcext:value-type="error"')
_PERCENTAGE = b'office:value-type="percentage"'
_NUMBER = re.compile(rb'office:value="([^"]*)"')


def prepared(archive: Archive, max_bytes: int, max_cells: int) -> bytes | None:
    """The workbook with such cells as text. None if its repeated rows and cells pass the limits."""
    try:
        names = ("mimetype", "content.xml", "META-INF/manifest.xml")
        parts = {name: archive.read(archive.names[name], max_bytes) for name in names}
        if b"encryption-data" in parts["META-INF/manifest.xml"]:
            raise InputError("it is locked with a password. Save it again without one.")
        _Measure(max_bytes, max_cells).take(parts["content.xml"])
        parts["content.xml"] = _CELL.sub(_as_shown, parts["content.xml"])
    except _TooLargeError:
        return None
    except (KeyError, ValueError, expat.ExpatError):
        raise InputError("it cannot be read as a workbook. Save it again as .xlsx or CSV.") from None
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)
    return buffer.getvalue()


def _as_shown(cell: re.Match[bytes]) -> bytes:
    """Without its empty value, an error such as `#NAME?` is read from the text that the cell shows."""
    tag = _ERROR_VALUE.sub(b"", cell[0])
    if _PERCENTAGE not in tag:
        return tag
    tag = tag.replace(_PERCENTAGE, b'office:value-type="string"')
    return _NUMBER.sub(lambda number: b'office:string-value="%.15g%%"' % (100 * float(number[1])), tag)


class _TooLargeError(Exception):
    pass


class _Measure:
    """Counts what the sheets span once their repeats are written out. Empty cells past the last value do not count."""

    def __init__(self, max_characters: int, max_cells: int) -> None:
        self.characters_left, self.cells_left = max_characters, max_cells
        self.row = self.column = self.height = self.width = 0
        self.row_repeats = self.cell_repeats = 1

    def take(self, content: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._spend(len(text.strip()))
        parser.Parse(content, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.cells_left -= self.height * self.width
            self.row = self.height = self.width = 0
        elif tag == "table:table-row":
            self.row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.row_repeats, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column += self.cell_repeats
            if "office:value-type" in attributes or "table:formula" in attributes:
                self.height, self.width = self.row, max(self.width, self.column)
                self._spend(len(attributes.get("office:string-value", "")))
        elif tag == "text:s":
            self._spend(abs(int(attributes.get("text:c", 1))))

    def _spend(self, characters: int) -> None:
        self.characters_left -= characters * self.row_repeats * self.cell_repeats
        if self.characters_left < 0 or self.height * self.width > self.cells_left:
            raise _TooLargeError
