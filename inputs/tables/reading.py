"""CSV, TSV and workbooks, as people and course systems save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from inputs.errors import InputError
from inputs.tables.workbooks import is_workbook, refuse_other_office_formats, sheets_of
from inputs.text import MEGABYTE, decoded, read_bytes

MAX_FILE = 50 * MEGABYTE
MAX_ROWS = 100_000
MAX_COLUMNS = 2_000
MAX_TITLE_ROWS = 50

# How many of a row's cells are headings that the caller knows. Zero if the row will not do as the header.
Recogniser = Callable[[Sequence[str]], int]

_RULE = re.compile(r"[-=_`~ ]{3,}")
_DELIMITERS = ",;\t|"
_NO_PART_OF_A_KEY = re.compile(r"[\W_]+")
_SEPARATOR_LINE = re.compile(r'\s*"?sep=(\\t|.)"?[,;\t ]*\n', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def __call__(self, column: int | None) -> str:
        """The text of a cell, without the padding and the guards that spreadsheets and course systems add."""
        text = self.cells[column].strip() if column is not None and column < len(self.cells) else ""
        if re.fullmatch(r'="[^"]*"', text):
            return text[2:-1]
        return text[1:] if re.match(r"'\s*[-=+@\d(]", text) else text


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[Row]
    delimiter: str = ","
    encoding: str = "utf-8"
    sheet: str = ""
    # Whether there is text above the headings.
    has_title: bool = False

    def column(self, *keys: str) -> int | None:
        """The first column with one of `keys`, which are in order of preference."""
        present = [heading_key(heading) for heading in self.headings]
        return next((present.index(key) for key in keys if key in present), None)

    def place(self, row: Row) -> str:
        return f"sheet {self.sheet}, row {row.line}" if self.sheet else f"line {row.line}"

    def check_width(self, row: Row) -> None:
        extra = row.cells[len(self.headings) :]
        split_bracket = any(cell.count("(") > cell.count(")") for cell in row.cells)
        if not self.sheet and (any(cell.strip() for cell in extra) or (extra and split_bracket)):
            raise InputError(
                f"it has {len(row.cells)} cells, but the table has only {len(self.headings)} headings. Put double "
                "quotes around any cell that contains "
                f"{'a tab' if self.delimiter.isspace() else repr(self.delimiter)}."
            )


def heading_key(heading: str) -> str:
    """`Student ID`, `student_id` and ` STUDENT-ID ` are one heading."""
    return _key(heading[:300])


@lru_cache(maxsize=1024)
def _key(heading: str) -> str:
    return _NO_PART_OF_A_KEY.sub("", unicodedata.normalize("NFKC", heading).casefold())


def read_tables(path: Path, recognise: Recogniser, *, visible_first: bool = False) -> list[Table]:
    return parse_tables(read_bytes(path, MAX_FILE), recognise, visible_first=visible_first)


def parse_tables(data: bytes, recognise: Recogniser, *, visible_first: bool = False) -> list[Table]:
    """The text's table, or that of each sheet of a workbook. None, if no header is recognised."""
    refuse_other_office_formats(data)
    if not is_workbook(data):
        return _text_tables(*decoded(data), recognise)
    tables = []
    for name, grid in sheets_of(data, visible_first=visible_first).items():
        rows = [Row(*row) for row in grid]
        score, index = _best_header(rows, recognise)
        if score:
            tables.append(_table(rows, index, sheet=name))
        elif all(not _has_text(row.cells[1:]) for row in rows):
            # A CSV file that a spreadsheet opened in one column, and saved.
            tables += _text_tables("\n".join(row.cells[0] for row in rows), "utf-8", recognise)
    return tables


def _text_tables(text: str, encoding: str, recognise: Recogniser) -> list[Table]:
    csv.field_size_limit(MAX_FILE)
    declared = _SEPARATOR_LINE.match(text)
    if declared:
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    delimiters = (declared[1].replace("\\t", "\t").strip('"') if declared else "") + _DELIMITERS
    # With a delimiter that the text lacks it is one column, whichever that delimiter is. So only the first is tried.
    absent = [each for each in dict.fromkeys(delimiters) if each not in text]
    tried = (each for each in delimiters if each not in absent[1:])
    found = [(_best_header(csv_rows(text[:MEGABYTE], each), recognise), each) for each in tried]
    (score, index), delimiter = max(found, key=lambda candidate: candidate[0][0])
    if not score:
        return []
    rows = list(islice(csv_rows(text, delimiter), MAX_ROWS + MAX_TITLE_ROWS + 2))
    _check_quotes(text, delimiter, rows)
    return [_table(rows, index, delimiter=delimiter, encoding=encoding)]


def csv_rows(text: str, delimiter: str, *, keep_spaces: bool = False) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=not keep_spaces)
    line = 1
    for cells in reader:
        if _has_text(cells):
            yield Row(line, cells)
        line = reader.line_num + 1


def _check_quotes(text: str, delimiter: str, rows: Sequence[Row]) -> None:
    """A quote that is never closed would swallow the rows below it."""
    lines = text.split("\n")
    for row in rows:
        if breaks := sum(cell.count("\n") for cell in row.cells):
            record = "\n".join(lines[row.line - 1 : row.line + breaks])
            record = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', record)
            try:
                list(csv.reader(io.StringIO(record), delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error:
                raise InputError(f'line {row.line}: a quote (") is never closed. Close it, or remove it.') from None


def _has_text(cells: Sequence[str]) -> bool:
    return any(map(str.strip, cells))


def _best_header(rows: Iterable[Row], recognise: Recogniser) -> tuple[int, int]:
    scores = [recognise(row.cells[: MAX_COLUMNS + 1]) for row in islice(rows, MAX_TITLE_ROWS + 1)]
    best = max(scores, default=0)
    return best, scores.index(best) if scores else 0


def _table(rows: Sequence[Row], index: int, **source: str) -> Table:
    headings = rows[index].cells
    if "sheet" in source:
        width = min(max(len(row.cells) for row in rows), MAX_COLUMNS)
        headings = headings + [""] * (width - len(headings))
    # Tables that were pasted one below another repeat their header, or have a rule between them.
    body = [
        row for row in rows[index + 1 :] if row.cells != rows[index].cells and not _RULE.fullmatch("".join(row.cells))
    ]
    if len(body) > MAX_ROWS or len(headings) > MAX_COLUMNS:
        raise InputError(f"a table can have at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. Split it up.")
    return Table(headings, body, has_title=index > 0, **source)
