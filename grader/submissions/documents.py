"""The text of an answer file, also when it was saved as a web page or by a word processor."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from string import ascii_lowercase

from grader.archives import Archive, is_zip
from solver.errors import InputError
from solver.formats.text import MEGABYTE, decode, within

MAX_TEXT = 5 * MEGABYTE

# No reader knows these words, so the answer that they fall in goes to a person.
_STRUCK = "[struck-through text:]"
_BODY = "word/document.xml"
_WORD_MARKUP = {
    r"<w:(?:delText|instrText)\b[^<>]*>[^<]*": "",
    r"</w:p>|<w:(?:br|cr)\b[^<>]*>": "\n",
    r"<w:tab\b[^<>]*>": " ",
    r"<w:noBreakHyphen\b[^<>]*>": "-",
    r'<w:d?strike(?: w:val="(?:1|true|on)")? ?/>': _STRUCK,
    r"<w:sym\b[^<>]*>": "[symbol]",
    r"</m:num>": "/",
    r'<m:sup>|<w:vertAlign w:val="superscript" ?/>': "^",
    r"<[^<>]*>": "",
}
_MARKUP = re.compile(r"<(?:!doctype|html|body|div|p|br|pre|span|table|ul|ol)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_BLOCKS = {"p", "div", "br", "li", "tr", "pre", "hr", "table", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_HIDDEN = {"script", "style", "title", "annotation", "del", "s", "strike"}


def is_document(data: bytes) -> bool:
    return is_zip(data) and _BODY in Archive(data).names


def text_of(data: bytes, file_name: str) -> str:
    if is_document(data):
        archive = Archive(data)
        return _document_text(decode(archive.read(archive.names[_BODY], MAX_TEXT)))
    text = decode(within(data, MAX_TEXT))
    if text.startswith("{\\rtf"):
        return _rich_text(text)
    if file_name.lower().endswith((".html", ".htm")) or _MARKUP.match(text.lstrip()):
        return _page_text(text)
    return text


def _document_text(xml: str) -> str:
    """A Word document's text, without what tracked changes have deleted."""
    for markup, text in _WORD_MARKUP.items():
        xml = re.sub(markup, text, xml)
    return html.unescape(xml)


def _rich_text(text: str) -> str:
    from striprtf.striprtf import rtf_to_text

    text = re.sub(r"\\strike(?:d1?|1)?(?![a-z0-9])", f"{{{_STRUCK}}}", text)
    try:
        return str(rtf_to_text(text, errors="replace")).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except (LookupError, ValueError, TypeError):
        raise InputError("the rich text is damaged. Save it again as plain text.") from None


def _page_text(text: str) -> str:
    page = _Page()
    try:
        page.feed(text)
        page.close()
    except AssertionError:  # how the standard parser refuses a malformed declaration
        raise InputError("the web page is damaged. Copy its text into a plain text file.") from None
    return "".join(page.pieces)


class _Page(HTMLParser):
    """What a text box shows. Struck-out text is left out, and an equation gives its LaTeX."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.hidden = 0
        self.letters: list[Iterator[str]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.hidden += tag in _HIDDEN
        attributes = dict(attrs)
        if "line-through" in (attributes.get("style") or ""):
            self.handle_data(_STRUCK)
        if tag in ("ol", "ul"):
            lettered = attributes.get("type") in ("a", "A") or "-alpha" in (attributes.get("style") or "")
            self.letters.append(iter(ascii_lowercase if lettered else ""))
        if tag == "li" and self.letters and (letter := next(self.letters[-1], "")):
            self.handle_data(f"\n({letter}) ")
            return
        if tag == "img":
            self.handle_data(f" {attributes.get('data-equation-content') or '[picture]'} ")
        self.handle_data(
            "\n" if tag in _BLOCKS else {"td": " ", "th": " ", "sup": "^", "mfrac": "[fraction]"}.get(tag, "")
        )

    def handle_endtag(self, tag: str) -> None:
        if tag in ("ol", "ul") and self.letters:
            self.letters.pop()
        self.hidden = max(self.hidden - (tag in _HIDDEN), 0)
        self.handle_data("\n" if tag in _BLOCKS - {"br"} else "")

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.pieces.append(data)
