"""Users' files as text, in whichever encoding they were saved."""

import codecs
from pathlib import Path

from solver.errors import InputError, at

MEGABYTE = 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, unless it is larger than `limit` bytes. Errors leave the place to the caller."""
    if path.is_dir():
        raise InputError("this is a folder. Name a file instead.")
    try:
        with path.open("rb") as file:
            return within(file.read(limit + 1), limit)
    except FileNotFoundError:
        raise InputError("there is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"the file cannot be opened ({error.strerror}). Close it, or copy it.") from None


def within(data: bytes, limit: int) -> bytes:
    if len(data) > limit:
        raise InputError(f"it is larger than the limit of {limit // MEGABYTE} MB. Check that it is the right file.")
    return data


def read_text(path: Path, limit: int) -> str:
    with at(path):
        return decode(read_bytes(path, limit))


def encoding_of(data: bytes) -> str:
    """The encoding that a byte order mark or the bytes themselves point to."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    for zeros, others, encoding in (
        (start[1::2], start[::2], "utf-16-le"),
        (start[::2], start[1::2], "utf-16-be"),
    ):
        if zeros.count(0) > len(zeros) / 2 and others.count(0) <= len(others) / 10:
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text whose lines end in a line feed."""
    try:
        text = data.decode(encoding_of(data)).rstrip("\0\x1a")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("it is not a text file, or it is damaged. Save it again as plain text (UTF-8).")
    return text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
