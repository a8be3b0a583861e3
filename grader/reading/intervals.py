"""Sets of values of x: `2 < x <= 5`, `x >= 3 or x < 0`, `[2, 5)`, `(-inf, 1] U {4}`, `all x`, `none`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.board import NO_GAME
from grader.reading.errors import UnreadableError
from grader.reading.normalise import check_limits, normalise
from grader.reading.numbers import read_number
from solver.exact import Exact
from solver.intervals import Interval, Intervals, combined

MAX_PIECES = 20
MAX_LENGTH = 400

_ADVICE = 'Write inequalities in x, or intervals, with "or" between alternatives. Or write "all" or "none".'
_PLAIN_NUMBER = r"(?:[-+] ?)?(?:\d+ \d+/\d+|\d+ ?/ ?\d+|\d*\.\d+|\d+)"
_NUMBER = rf"{_PLAIN_NUMBER}(?:,\d+)?"
_SPELLINGS = {
    r"\\?\b(?:leq?|leqslant)\b|<=|=<|⩽|≦|\b(?:is )?(?:at most|(?:less|smaller) than or equal to|no more than)\b": "≤",
    r"\\?\b(?:geq?|geqslant)\b|>=|⩾|≧|\b(?:is )?(?:at least|(?:greater|more|larger) than or equal to|no less "
    r"than)\b": "≥",
    r"\b(?:is )?(?:strictly )?(?:(?:less|smaller) than|below)\b": "<",
    r"\b(?:is )?(?:strictly )?(?:(?:greater|more|larger|bigger) than|above)\b": ">",
    r"\\?\b(?:infty|infinity|inf|oo)\b": "∞",
    r"\\?\bneq?\b|!=": "≠",
    r"\\?\bin\b|∈|\b(?:when|whenever|if|iff|only|for|the|it|is|values?|of|real|numbers?|must|be|such|that)\b|\.$": " ",
    r"(?<=[)\]}]) ?[u&] ?(?=[(\[{])|∪|∨": " or ",
}
_EVERYTHING = re.compile(r"(?:(?:all|any|every|always)(?: x)?|(?:x )?r|reals|all reals)")
_NOTHING = re.compile(r"none|no(?: x| solution)?|never|∅|\{ ?\}|empty(?: set)?")
_FLIPPED = str.maketrans("<>≤≥", "><≥≤")


class Range(NamedTuple):
    """`places` holds the decimal places that each end was written to."""

    intervals: Intervals
    places: dict[Exact, int]


def read_range(text: str) -> Range:
    check_limits(text)
    if len(text) > MAX_LENGTH:
        raise UnreadableError(f"This is longer than {MAX_LENGTH} characters. Give the result alone.")
    # "\cup" is normalised like "and", so it is taken out first.
    text = re.sub(r"(?<=\d)(?=\\)", " ", text.replace("\\cup", "∪"))
    text = re.sub(r"<_", "≤", re.sub(r"=>|>_", "≥", text))
    text = normalise(re.sub(r"(\\[lg]eq?)(?=[-\dx])", r"\1 ", text)).casefold()
    for spelling, sign in _SPELLINGS.items():
        text = re.sub(spelling, sign, text)
    text = " ".join(text.split())
    text = re.sub(r"^\{ ?x ?[|:] ?(.*)\}$|^(?:all|any) (x ?[<>≤≥≠].*)", lambda match: match[1] or match[2], text)
    text = re.sub(rf"({_NUMBER}) or (?:more|greater|higher)\b", r"≥ \1", re.sub(r", ?(?=x)", " and ", text))
    text = re.sub(rf"({_NUMBER}) or (?:less|smaller|lower)\b", r"≤ \1", text)
    if _EVERYTHING.fullmatch(text) or _NOTHING.fullmatch(text):
        return Range((Interval(),) if _EVERYTHING.fullmatch(text) else (), {})
    places: dict[Exact, int] = {}
    alternatives = [re.split(r" ?(?:\band\b|&) ?", each.strip()) for each in re.split(r"\bor\b", text)]
    if sum(map(len, alternatives)) > MAX_PIECES:
        raise UnreadableError(f"This has more than {MAX_PIECES} pieces. Simplify it.")
    if len(alternatives) == 1 and (excluded := re.fullmatch(rf"x ?≠ ?({_NUMBER})", text)):
        value = _end(excluded[1], places)
        return Range((Interval(None, value), Interval(value)), places)
    groups = [[interval for piece in pieces for interval in _conditions(piece, places)] for pieces in alternatives]
    # "x < 1 and x > 4" is nothing as it stands, and is often meant as "or".
    if any(not combined([group]) for group in groups):
        raise UnreadableError(f"No x meets all of these conditions at once. {_ADVICE}")
    return Range(combined(groups), places)


def _end(text: str, places: dict[Exact, int]) -> Exact | None:
    if "∞" in text:
        return None
    number = read_number(re.sub(r"(?<=\d),(?=\d\d?\b)", ".", text), NO_GAME)
    places[number.value] = number.places
    return number.value


def _conditions(piece: str, places: dict[Exact, int]) -> Iterator[Interval]:
    for number, joint in ((_PLAIN_NUMBER, ","), (_NUMBER, ";")):
        if match := re.fullmatch(
            rf"(?:x ?=? ?)?([(\[\]]) ?({number}|- ?∞) ?{joint} ?({number}|\+?∞) ?([)\]\[])", piece
        ):
            yield Interval(_end(match[2], places), _end(match[3], places), match[1] == "[", match[4] == "]")
            return
    if match := re.fullmatch(rf"x ?= ?({_NUMBER})|(?:x ?=? ?)?\{{ ?({_NUMBER}) ?\}}", piece):
        value = _end(match[1] or match[2], places)
        yield Interval(value, value, True, True)
        return
    end = rf"{_NUMBER}|[-+]?∞"
    match = re.fullmatch(rf"(?:(?:({end}) ?([<>≤≥]) ?)?x)? ?(?:([<>≤≥]) ?({end}))?", piece)
    if not match or not (match[2] or match[3]):
        raise UnreadableError(f"This could not be read as a set of values of x. {_ADVICE}")
    for sign, bound in ((match[2] and match[2].translate(_FLIPPED), match[1]), (match[3], match[4])):
        if sign and "∞" in bound and (sign in "<≤") == bound.startswith("-"):
            raise UnreadableError(f"No x lies beyond infinity. {_ADVICE}")
        if sign:
            value = _end(bound, places)
            yield Interval(None, value, False, sign == "≤") if sign in "<≤" else Interval(value, None, sign == "≥")
