"""Users' files as text, in whichever encoding they were saved."""

import codecs
import io
from pathlib import Path
from typing import IO, NamedTuple

from inputs.errors import InputError, at
from inputs.sources import note

MEGABYTE = 2**20

# Each with its rank where several fit, as they often do for a short file.
_ENCODINGS = {"utf_16": 0, "utf_32": 0, "utf_8": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}


class Decoded(NamedTuple):
    """Text whose lines end in a line feed, and Python's name for the encoding that it came in."""

    text: str
    encoding: str


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, unless it is larger than `limit` bytes. Errors leave the place to the caller."""
    note(path)
    if path.is_dir():
        raise InputError("this is a folder. Name a file instead.")
    try:
        check_size(path.stat().st_size, limit)
        with path.open("rb") as file:
            return read_within(file, limit)
    except FileNotFoundError:
        raise InputError("there is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(
            f"the file cannot be opened ({error.strerror}). Close it in any other program, or use a copy of it."
        ) from None


def read_within(stream: IO[bytes], limit: int) -> bytes:
    """Read a stream in pieces, since asking for `limit` bytes at once would reserve them all."""
    data = io.BytesIO()
    while piece := stream.read(MEGABYTE):
        data.write(piece)
        check_size(data.tell(), limit)
    return data.getvalue()


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"it is larger than the limit of {limit // MEGABYTE} MB. Check that it is the right file.")


def within(data: bytes, limit: int) -> bytes:
    check_size(len(data), limit)
    return data


def read_text(path: Path, limit: int) -> str:
    with at(path):
        return decode(read_bytes(path, limit))


def decode(data: bytes) -> str:
    return decoded(data).text


def decoded(data: bytes) -> Decoded:
    from charset_normalizer import from_bytes

    # A short file of mathematical signs looks like noise to the library, hence the high threshold.
    matches = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=2.0, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS[match.encoding], default=None)
    if match is None or "\0" in (text := str(match).rstrip("\0\x1a")):
        raise InputError("it is not a text file, or it is damaged. Save it again as plain text (UTF-8).")
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, "utf-8-sig" if match.bom and match.encoding == "utf_8" else codecs.lookup(match.encoding).name)
