"""Rich text. The library keeps only the letters, so formatting is first written in among them."""

import re

from inputs.documents import notation
from inputs.errors import InputError

# The library does not tell where an effect ends, so only its start is marked.
_BEFORE = {
    r"strike(?:d1?|1)?": notation.note(f"{notation.STRUCK}:"),
    r"v1?": notation.note(f"{notation.HIDDEN}:"),
    r"deleted1?|mvf": notation.note("deleted text:"),
    r"super|up[4-9]|up[1-9]\d": "^",
    r"sub|dn[4-9]|dn[1-9]\d": notation.SUBSCRIPT,
    r"mmath": notation.note("equation"),
    r"(?:\*\\)?(?:pict|shppict|shp|object|NeXTGraphic)": notation.note("picture"),
    r"(?:\*\\)?footnote": notation.note("footnote"),
    r"\*\\annotation": notation.note("comment"),
}
_CONTROL_WORD = re.compile(r"\\\\|\\(?:" + "|".join(f"({words})" for words in _BEFORE) + r")(?![a-zA-Z0-9])")
_LIST_LABEL = re.compile(r"\{\\(?:listtext|pntext)\b([^{}]{0,500})\}")
_UNDERLINED_SIGN = re.compile(r"(\\ul(?:\\[a-z]+-?\d*){0,9}\s{1,3})([<>+])(?=\s?(?:\}|\\ulnone|\\ul0))")


def rich_text(source: str) -> str:
    notes = list(_BEFORE.values())
    source = _CONTROL_WORD.sub(
        lambda word: f"{{{notes[word.lastindex - 1]}}}{word[0]}" if word.lastindex else word[0], source
    )
    source = re.sub(r"(?<!\\)\\cell(?![a-z])", r"\\line", source)
    source = _UNDERLINED_SIGN.sub(lambda match: match[1] + notation.underlined(match[2]), source)
    text = _letters(_LIST_LABEL.sub(_list_label, source))
    return notation.finished(re.sub(r"(?:\[picture\])+", "[picture]", text))  # one is often stored in two forms


def _list_label(group: re.Match[str]) -> str:
    """An item's number or letter, but not its bullet."""
    label = _letters(f"{{{group[1]}}}").strip()
    return f"{{{notation.list_label(label)}}}" if re.fullmatch(r"[\w .()]*[\d.):]", label, re.ASCII) else "{}"


def _letters(source: str) -> str:
    from striprtf.striprtf import rtf_to_text

    try:
        return str(rtf_to_text(source, errors="replace")).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except (LookupError, ValueError, TypeError):
        raise InputError("the rich text is damaged. Save it again as plain text.") from None
