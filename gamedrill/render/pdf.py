"""PDF and PNG from Typst source, with no TeX installed."""

from collections.abc import Iterable
from functools import cache
from tempfile import TemporaryDirectory

import typst

_PROBE = '#set document(date: datetime(year: 2000, month: 1, day: 1))\n#set text(font: "New Computer Modern")\n'


@cache
def _compiler() -> typst.Compiler:
    """Its root is a folder that is gone again, so a template can read no file."""
    with TemporaryDirectory(prefix="gamedrill-") as root:
        return typst.Compiler(root=root)


def quoted(text: str) -> str:
    """As a Typst string."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def compiled(source: str) -> bytes:
    """Typst reuses a layout only for equal content from the same place in the source.

    Under `eval` all content has one place, so what sheets have in common is laid out once.
    """
    pdf = _compiler().compile(input=f'#eval({quoted(source)}, mode: "markup")'.encode(), format="pdf")
    assert isinstance(pdf, bytes)
    return pdf


def picture(source: str) -> bytes:
    """One page as PNG, a little finer than a screen."""
    png = _compiler().compile(input=source.encode(), format="png", ppi=144)
    assert isinstance(png, bytes)
    return png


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
