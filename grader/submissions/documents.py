"""The text of an answer file, also when it was saved as a web page or by a word processor."""

import re

from inputs.archives import Archive, is_zip
from inputs.documents.pages import page_text
from inputs.documents.rich_text import rich_text
from inputs.documents.word import BODY, word_text
from inputs.text import MEGABYTE, decode, within

MAX_TEXT = 5 * MEGABYTE

_MARKUP = re.compile(r"<(?:!doctype|html|body|div|p|br|pre|span|table|ul|ol)(?:\s[^<>]*)?/?>", re.IGNORECASE)


def is_document(data: bytes) -> bool:
    return is_zip(data) and BODY in Archive(data).names


def text_of(data: bytes, file_name: str) -> str:
    if is_document(data):
        return word_text(Archive(data), MAX_TEXT)
    text = decode(within(data, MAX_TEXT))
    if text.startswith("{\\rtf"):
        return rich_text(text)
    if file_name.lower().endswith((".html", ".htm")) or _MARKUP.match(text.lstrip()):
        return page_text(text)
    return text
