"""How labels and very long words are set, in every format."""

import re
from functools import lru_cache
from itertools import pairwise

from generator.prose.maths import is_allowed
from grader.issued.prose import Span, Spans
from solver.formulas.grammar import FUNCTIONS, expression
from solver.formulas.limits import FormulaError
from solver.formulas.printing import GREEK, as_tex

_SYMBOL = re.compile(r"([A-Za-z])([0-9]{0,3})")

# Labels may hold letters, slashes and dashes, so it takes more than those to make a formula.
_OF_A_FORMULA = re.compile(r"\^|sqrt\(|[\w)]\*[\w(]|[a-zα-ω)]/\(?\d|\d/\(|\d[a-zα-ω]\d? [-+] | [-+] \d*[a-zα-ω]\d?\b")
_BETWEEN_FORMULAS = re.compile(r"((?:[;:]|,(?![^(]*\))) )")
_NAME_OR_NUMBER = re.compile(
    r"((?<!\w)(?:[A-Zk-z][0-9]{1,3}|[A-Za-z]_(?:[A-Za-z]|[0-9]{1,3}))(?!\w)"
    r"|(?<![\w/.^])(?:-[0-9]+(?:[./][0-9]+)?|[0-9]+/[0-9]+)(?![\w/^]))"
)

_LONG_WORD = re.compile(r"[!-~]{30,}")
# A piece of one ends after signs, as in an address, or else after twelve letters.
_PIECE = re.compile(r"[^\W_]{1,12}[\W_]{0,3}|\S{1,3}")


def unbreakable_pieces(text: str) -> list[str]:
    """Cut `text` inside each word that might not fit a line, at the places where a line may end."""
    cuts = [piece.end() for word in _LONG_WORD.finditer(text) for piece in _PIECE.finditer(text, *word.span())]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)]) if start < end] or [text]


def as_symbol(span: Span) -> tuple[str, str] | None:
    """Split a label such as `R1` into its italic letter and its subscript. A word is set as it stands."""
    match = _SYMBOL.fullmatch(span.text) if span.kind == "label" else None
    return (match[1], match[2]) if match else None


@lru_cache(maxsize=1024)
def label_spans(label: str) -> Spans:
    """Set each action of a plan such as `C1/C2` as it is set alone."""
    pieces = re.split("(/)", label) if re.fullmatch(r"[A-Za-z][0-9]+(/[A-Za-z][0-9]+)+", label) else [label]
    return tuple(Span(piece, "label") for piece in pieces)


@lru_cache(maxsize=512)
def answer_spans(answer: str) -> Spans:
    """Set an answer's formulas as maths, and its labels such as `R1` as they are in the matrix."""
    if not _OF_A_FORMULA.search(answer):
        return _plain_spans(answer)
    spans: Spans = ()
    for piece in _BETWEEN_FORMULAS.split(answer):
        tex = _tex_of(piece)
        spans += (Span(tex, "maths"),) if tex else _plain_spans(piece)
    return spans


def _tex_of(text: str) -> str:
    """Give the TeX of a formula or a condition in single letters, or nothing if the text is not one."""
    words = re.findall(r"[^\W\d_]{2,}", text)
    if not all(word in (*FUNCTIONS, *GREEK.values(), "and", "or") for word in words) or not re.search(r"[^\W_]", text):
        return ""
    try:
        tex = as_tex(expression(text))
    except FormulaError:
        return ""
    return tex if is_allowed(tex) else ""


def _plain_spans(text: str) -> Spans:
    """A square such as `b2` stays plain, and so do the 2/3 in `t^2/3` and the -1 in `2^-1`."""
    pieces = enumerate(_NAME_OR_NUMBER.split(text))
    return tuple(_name_or_number(piece) if index % 2 else Span(piece) for index, piece in pieces if piece)


def _name_or_number(text: str) -> Span:
    letter, _, subscript = text.partition("_")
    if subscript:
        return Span(f"{letter}_{{{subscript}}}", "maths")
    return Span(text, "label" if text[0].isalpha() else "number")
