"""The text of an answer file, also when it was saved as a web page or by a word processor."""

import html
import re
from html.parser import HTMLParser

from grader.archives import Archive, is_zip
from solver.errors import InputError
from solver.formats.text import MEGABYTE, decode, within

MAX_TEXT = 5 * MEGABYTE

_BODIES = ("word/document.xml", "content.xml")
_MARKUP = re.compile(r"<(?:!doctype|html|body|div|p|br|pre|span|table|ul|ol)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_BLOCKS = {"p", "div", "br", "li", "tr", "pre", "hr", "table", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_HIDDEN = {"script", "style", "title", "annotation", "del", "s", "strike"}


def is_document(data: bytes) -> bool:
    return is_zip(data) and any(body in Archive(data).names for body in _BODIES)


def text_of(data: bytes, file_name: str) -> str:
    if is_document(data):
        archive = Archive(data)
        body = next(archive.names[name] for name in _BODIES if name in archive.names)
        return _document_text(decode(archive.read(body, MAX_TEXT)))
    text = decode(within(data, MAX_TEXT))
    if text.startswith("{\\rtf"):
        return _rich_text(text)
    if file_name.lower().endswith((".html", ".htm")) or _MARKUP.match(text.lstrip()):
        return _page_text(text)
    return text


def _document_text(xml: str) -> str:
    """Word and OpenDocument text, without what tracked changes have deleted."""
    xml = re.sub(r"<(w:delText|w:instrText)\b[^<>]*>[^<]*", "", xml)
    xml = re.sub(r"</(?:w:p|text:p|text:h)>|<(?:w:br|w:cr|text:line-break)\b[^<>]*>", "\n", xml)
    xml = re.sub(r"<(?:w:tab|text:tab|text:s)\b[^<>]*>", " ", xml)
    # A fraction made with the equation editor.
    return html.unescape(re.sub(r"<[^<>]*>", "", xml.replace("</m:num>", "/").replace("<m:sup>", "^")))


def _rich_text(text: str) -> str:
    from striprtf.striprtf import rtf_to_text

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

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.hidden += tag in _HIDDEN
        attributes = dict(attrs)
        if tag == "img":
            self.handle_data(f" {attributes.get('data-equation-content') or '[picture]'} ")
        self.handle_data(
            "\n" if tag in _BLOCKS else {"td": " ", "th": " ", "sup": "^", "mfrac": "[fraction]"}.get(tag, "")
        )

    def handle_endtag(self, tag: str) -> None:
        self.hidden = max(self.hidden - (tag in _HIDDEN), 0)
        self.handle_data("\n" if tag in _BLOCKS - {"br"} else "")

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.pieces.append(data)
