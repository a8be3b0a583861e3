"""Telling an export, as gamedrill wrote it, from any other file.

An export ends in a seal: a comment, which importers pass over, with the digest of all that comes before it.
The first release set no seal, so its exports are known by their layout.
"""

import hashlib
import os
import re
import struct
import zipfile
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

Origin = Literal["ours", "edited", "foreign"]

_LEAD = b"gamedrill export, sha256 "
_SEAL = re.compile(re.escape(_LEAD) + rb"[0-9a-f]{64}")
_ZIP_SEAL_SIZE = len(_LEAD) + 64
_TAIL = 4096
_MOODLE_START = b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n <question type="category">\n  <category>\n'
_CANVAS_FILES = re.compile(r"imsmanifest\.xml\n(g[0-9a-f]{24})/\1\.xml\n\1/assessment_meta\.xml(\nimages/.+)*")
_GRADESCOPE_FILES = re.compile(
    r"setup\.sh\nrun_autograder\nrequirements\.txt\nautograder\.py\nissued\.json(\n(solver|grader|generator)/.+\.py)+"
)
_NO_DATE = (1980, 1, 1, 0, 0, 0)


def sealed(content: bytes) -> bytes:
    """`content` is an XML document, or a zip with no comment."""
    seal = _LEAD + hashlib.sha256(content).hexdigest().encode()
    if content.startswith(b"PK"):
        return content[:-2] + struct.pack("<H", len(seal)) + seal
    return content + b"\n<!-- " + seal + b" -->\n"


def origin_of(path: Path) -> Origin:
    """A large file of someone else's is not read to its end."""
    with path.open("rb") as file:
        start = file.read(len(_MOODLE_START))
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL, 0))
        has_seal = _SEAL.search(file.read())
    if has_seal:
        content = path.read_bytes()
        is_zip = start.startswith(b"PK")
        bare = content[: -_ZIP_SEAL_SIZE - 2] + b"\0\0" if is_zip else content.rpartition(b"\n<!-- ")[0]
        return "ours" if sealed(bare) == content else "edited"
    is_ours = _is_unsealed_quiz(path.read_bytes()) if start == _MOODLE_START else _is_unsealed_zip(path)
    return "ours" if is_ours else "foreign"


def _is_unsealed_quiz(content: bytes) -> bool:
    """Each of its questions bears the code of its variant in its name and in its id."""
    try:
        quiz = ElementTree.fromstring(content)
    except ElementTree.ParseError:
        return False
    asked = [each for each in quiz if each.get("type") != "category" and each.findtext("name/text") != "Instructions"]
    labels = (f"{each.findtext('name/text')}\n{each.findtext('idnumber')}" for each in asked)
    is_as_written = content.endswith(b"</quiz>\n") and b"<!--" not in content
    return bool(asked) and is_as_written and all(re.search(r", variant (\w+)\n.+-\1$", label) for label in labels)


def _is_unsealed_zip(path: Path) -> bool:
    """A program that adds a file to a zip, or changes one, gives it a date."""
    try:
        with zipfile.ZipFile(path) as archive:
            members, comment = archive.infolist(), archive.comment
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
    names = "\n".join(member.filename for member in members)
    has_our_files = bool(_CANVAS_FILES.fullmatch(names) or _GRADESCOPE_FILES.fullmatch(names))
    return has_our_files and not comment and all(member.date_time == _NO_DATE for member in members)
