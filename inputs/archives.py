"""Zip files, read in memory and within limits. Nothing is ever unpacked to disk."""

import io
import lzma
import zipfile
import zlib
from contextlib import suppress
from typing import NamedTuple

from inputs.errors import InputError
from inputs.text import check_size, read_within

MAX_MEMBERS = 20_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)
_NAME_IS_UTF8 = 0x800
_ENCRYPTED = 0x1


class Member(NamedTuple):
    name: str
    info: zipfile.ZipInfo


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise InputError("the zip file or document is damaged or incomplete. Download it again.") from None
        self.members = [Member(_name(info), info) for info in self._zip.infolist() if info.filename[-1:] not in "/\\"]
        if len(self.members) > MAX_MEMBERS:
            raise InputError(f"it holds more than {MAX_MEMBERS:,} files. Split it up.")
        self.names = {member.name: member for member in self.members}
        self.unpacked_size = sum(member.info.file_size for member in self.members)

    def read(self, member: Member, limit: int) -> bytes:
        if member.info.flag_bits & _ENCRYPTED:
            raise InputError("it is locked with a password. Unpack it, and use the unpacked folder instead.")
        # Other methods cannot be stopped part of the way through a block that expands without bound.
        if member.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is packed by an unusual method. Unpack it, and use the unpacked folder instead.")
        check_size(member.info.file_size, limit)
        try:
            with self._zip.open(member.info) as file:
                return read_within(file, limit)
        except _DAMAGE:
            raise InputError("it is damaged inside the zip file. Download the zip file again.") from None


def _name(info: zipfile.ZipInfo) -> str:
    """Some programs write UTF-8 names without saying so."""
    name = info.filename
    if not info.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")
