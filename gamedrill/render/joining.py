"""Sheets joined into one PDF for the printer, with one sheet in memory at a time.

PDF libraries keep every page until they save. Typst's files are plain enough to copy object by object instead:
each has one cross-reference table, one list of pages, and no object streams.
"""

import re
from array import array
from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

_REFERENCE = re.compile(rb"(\d+) 0 R")
# Brackets match too, so that nothing inside a string is taken for a reference.
_TOKEN = re.compile(rb"(\d++) 0 R|/StructParents? \d+|\\.|[()]", re.DOTALL)


class _Sheet:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        table = int(data.rpartition(b"startxref")[2].split()[0])
        entries, _, trailer = data[table:].partition(b"trailer")
        offsets = enumerate(re.findall(rb"(\d{10}) \d{5} ([fn])", entries))
        starts = sorted((int(offset), number) for number, (offset, use) in offsets if use == b"n")
        self._objects = {number: data[start:end] for (start, number), (end, _) in pairwise([*starts, (table, 0)])}
        catalogue = self.object(int(_entry(trailer, rb"/Root (\d+)")))
        self.page_list = int(_entry(catalogue, rb"/Pages (\d+)"))
        self.pages = list(map(int, _REFERENCE.findall(_entry(self.object(self.page_list), rb"/Kids ?\[([^]]*)"))))

    def object(self, number: int) -> bytes:
        return self._objects[number].partition(b"obj")[2].rpartition(b"endobj")[0].strip()


def _entry(dictionary: bytes, pattern: bytes) -> bytes:
    found = re.search(pattern, dictionary)
    assert found, pattern
    return found[1]


class _Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._offsets = file, array("Q")
        self._shared: dict[bytes, int] = {}
        file.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    def reserve(self) -> int:
        self._offsets.append(0)
        return len(self._offsets)

    def write(self, body: bytes, number: int | None = None) -> int:
        number = number or self.reserve()
        self._offsets[number - 1] = self._file.tell()
        self._file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
        return number

    def share(self, body: bytes) -> int:
        """Write a font or an image once, however many sheets hold it."""
        digest = sha256(body).digest()
        if digest not in self._shared:
            self._shared[digest] = self.write(body)
        return self._shared[digest]

    def finish(self, catalogue: int) -> None:
        table, size = self._file.tell(), len(self._offsets) + 1
        self._file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self._file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets)
        self._file.write(b"trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, catalogue, table))


def _copy_pages(sheet: _Sheet, writer: _Writer, parent: int) -> list[int]:
    """Copy the pages and all that they refer to, but not their tags, under new numbers."""
    numbers = {sheet.page_list: parent} | {page: writer.reserve() for page in sheet.pages}

    def copied(old: int) -> int:
        if old not in numbers:
            numbers[old] = writer.share(renumbered(sheet.object(old)))
        return numbers[old]

    def renumbered(body: bytes) -> bytes:
        depth = 0

        def replaced(token: re.Match[bytes]) -> bytes:
            nonlocal depth
            depth += (token[0] == b"(") - (token[0] == b")")
            if depth or token[0] == b")":
                return token[0]
            return b"%d 0 R" % copied(int(token[1])) if token[1] else b""

        dictionary, keyword, stream = body.partition(b"\nstream\n")
        return _TOKEN.sub(replaced, dictionary) + keyword + stream

    return [writer.write(renumbered(sheet.object(page)), numbers[page]) for page in sheet.pages]


def _references(numbers: Sequence[int]) -> bytes:
    return b" ".join(b"%d 0 R" % number for number in numbers)


def join(paths: Sequence[Path], target: Path) -> None:
    """If any sheet has several pages, each starts on a new leaf, for printing on both sides."""
    two_sided = any(len(_Sheet(path).pages) > 1 for path in paths)
    with target.open("wb") as file:
        writer = _Writer(file)
        root, nodes, count = writer.reserve(), [], 0
        for sheet in map(_Sheet, paths):
            node = writer.reserve()
            pages = _copy_pages(sheet, writer, node)
            if two_sided and len(pages) % 2:
                size = _entry(sheet.object(sheet.pages[-1]), rb"(/MediaBox ?\[[^]]*])")
                pages.append(writer.write(b"<</Type/Page/Parent %d 0 R/Resources<<>>%b>>" % (node, size)))
            body = b"<</Type/Pages/Parent %d 0 R/Count %d/Kids[%b]>>" % (root, len(pages), _references(pages))
            nodes.append(writer.write(body, node))
            count += len(pages)
        writer.write(b"<</Type/Pages/Count %d/Kids[%b]>>" % (count, _references(nodes)), root)
        writer.finish(writer.write(b"<</Type/Catalog/Pages %d 0 R>>" % root))
