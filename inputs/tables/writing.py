"""CSV that a spreadsheet opens without running or rewriting anything."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?|-")
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_BECOMES_A_DATE = re.compile(r"\d{1,2}[/-]\d{1,2}")


def inert(text: str) -> str:
    """`text` with an apostrophe in front, if it could be taken for a formula or a date. The reader removes it."""
    text = text.replace("\0", "")
    risky = (_FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text)) or _BECOMES_A_DATE.fullmatch(text)
    return f"'{text}" if risky else text


def to_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """Excel needs a byte order mark to read UTF-8, so text beyond ASCII gets one."""
    text = csv_text([inert(cell) for cell in row] for row in rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def csv_text(rows: Iterable[Sequence[str]], delimiter: str = ",", *, quote_all: bool = False) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return buffer.getvalue()
