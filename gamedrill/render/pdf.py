"""PDF from Typst source, with no TeX installed."""

import atexit
import io
import logging
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

_PROBE = '#set document(date: datetime(year: 2000, month: 1, day: 1))\n#set text(font: "New Computer Modern")\n'


@cache
def _compiler() -> typst.Compiler:
    """Its root is an empty folder, so a template can read no file."""
    root = TemporaryDirectory(prefix="gamedrill-")
    atexit.register(root.cleanup)
    return typst.Compiler(root=root.name)


def compiled(source: str) -> bytes:
    pdf = _compiler().compile(input=source.encode(), format="pdf")
    assert isinstance(pdf, bytes)
    return pdf


def compiles(source: str) -> bool:
    try:
        compiled(source)
    except typst.TypstError:
        return False
    return True


def lacking(characters: Iterable[str]) -> set[str]:
    """The characters that no font on this computer has. PDF/A refuses them, which is how they are found."""
    candidates = sorted(c for c in set(characters) if not c.isascii() and c.isprintable())
    if not candidates:
        return set()
    try:
        source = f'{_PROBE}#"{" ".join(candidates)}"'
        _compiler().compile(input=source.encode(), format="pdf", pdf_standards="a-2b")
    except typst.TypstError:
        half = len(candidates) // 2
        return lacking(candidates[:half]) | lacking(candidates[half:]) if half else set(candidates)
    return set()


def joined(paths: Sequence[Path]) -> bytes:
    """One PDF of all. If any sheet has several pages, each starts on a new leaf, for printing on both sides."""
    from pypdf import PdfReader, PdfWriter

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    writer, sheets = PdfWriter(), [PdfReader(io.BytesIO(path.read_bytes())) for path in paths]
    two_sided = any(len(sheet.pages) > 1 for sheet in sheets)
    for sheet in sheets:
        for page in sheet.pages:
            writer.add_page(page, excluded_keys=("/StructParents",))
        if two_sided and len(sheet.pages) % 2:
            writer.add_blank_page()
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()
