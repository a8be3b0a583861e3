"""How formatting is written in plain text, whichever kind of document it came from."""

import re
from collections.abc import Iterable
from string import ascii_lowercase

from inputs.errors import InputError

MAX_NESTING = 150

STRUCK, HIDDEN = "struck-through text", "hidden text"

# What these stand for depends on their neighbours, so `finished` settles it.
SUBSCRIPT, _FRACTION_EDGE = "\ufdd0", "\ufdd1"
# A list's automatic label lies between these, as only the answers around it tell whether it stands for a part.
_LABEL_START, _LABEL_END = "\ufdd2", "\ufdd3"

_LEFT_OUT = ("picture", "handwriting", "equation", "symbol", "footnote", "endnote", "comment", "embedded document")
_ONE_TERM = re.compile(r"[-−]?(?:\d*[.,]?\d+|[^\W\d]\w*)|[*∗′']+|\([^()]*\)")
_UNDERLINED = {"<": "≤", ">": "≥", "+": "±"}
_ROMAN = ((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def note(kind: str, text: str | None = None) -> str:
    """What plain text cannot show. No reader of answers knows these words, so the answer goes to a person."""
    if text is None:
        return f"[{kind}]"
    return "\n".join(f"[{kind}: {line}]" if line.strip() else line for line in text.split("\n"))


def leaves_something_out(text: str) -> bool:
    """Whether it holds a note such as `[picture]`, which reads the same whatever it stands for."""
    return "[" in text and any(note(kind) in text for kind in _LEFT_OUT)


def fraction(numerator: str, denominator: str) -> str:
    return f"{_FRACTION_EDGE}{_term(numerator)}/{_term(denominator)}{_FRACTION_EDGE}"


def superscript(text: str) -> str:
    return _in_place(text, "" if text.strip() in ("st", "nd", "rd", "th", "′", "'") else "^")


def subscript(text: str) -> str:
    return _in_place(text, SUBSCRIPT)


def root(radicand: str, degree: str = "") -> str:
    return f"({radicand})^(1/{_term(degree)})" if degree.strip() else f"√({radicand})"


def underlined(text: str) -> str:
    """People underline `<` to make `≤`."""
    sign = text.strip()
    return text.replace(sign, _UNDERLINED[sign]) if sign in _UNDERLINED else text


def matrix(rows: Iterable[Iterable[str]]) -> str:
    return "; ".join(", ".join(row) for row in rows)


def list_number(number: int, style: str) -> str:
    """`style` shows the first of its kind: `1`, `a`, `A`, `i` or `I`."""
    if style in ("a", "A") and 0 < number <= len(ascii_lowercase):
        text = ascii_lowercase[number - 1]
    elif style in ("i", "I") and 0 < number < 90:
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    else:
        text = str(number)
    return text.upper() if style.isupper() else text


def list_label(label: str) -> str:
    return f"{_LABEL_START}{label} {_LABEL_END}"


def with_list_labels(text: str) -> str:
    return text.replace(_LABEL_START, "").replace(_LABEL_END, "")


def without_list_labels(text: str) -> str:
    return with_list_labels(re.sub(f"{_LABEL_START}[^{_LABEL_START}{_LABEL_END}]*{_LABEL_END}", "", text))


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,6}", text) else default


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"its formatting lies more than {MAX_NESTING} levels deep. Save it again as plain text.")


def finished(text: str) -> str:
    """A subscript joins a name, as in `R1`. A fraction stays apart from its neighbours, as in `1 1/5`."""
    text = re.sub(rf"(?<=[^\W\d]){SUBSCRIPT}", "", text).replace(SUBSCRIPT, "_")
    return re.sub(rf"(?<=[\w.,]){_FRACTION_EDGE}+(?=[\w(]|[-−.]\d)", " ", text).replace(_FRACTION_EDGE, "")


def _term(text: str) -> str:
    text = finished(text).strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _in_place(text: str, sign: str) -> str:
    """Spaces and punctuation that were raised or lowered by accident stay as they are."""
    core = text.strip(" \xa0\n,;")
    return text.replace(core, sign + _term(core), 1) if core else text
