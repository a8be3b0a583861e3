"""What may stand round a single number, and what makes one doubtful. Each function gives the text that is left."""

import re
from collections.abc import Collection

from grader.reading.errors import UnreadableError
from grader.reading.normalise import check_limits, normalise, unhyphenated

_LONGEST_WORKING = 300
_TERM = r"[\d\s./()%]"
_SIGN = r"[*×x·+⊕^-]|xor|of|\\oplus|\\cdot"
_WORKING = re.compile(rf"[\s(-]*\d{_TERM}*(?:(?:{_SIGN}){_TERM}+)+=|[\d.]+ ?/ ?\d+\.\d+ ?=", re.IGNORECASE)
_NOTES = re.compile(r"[£€]|\(?(?:to )?\b\d ?d\.?p\b\.?\)?")
_DOUBTFUL = {
    r"\d[₀-₉_]": "A subscript could be a base. Give the number in ordinary digits.",
    r"^\s*\([£€$][\d.,]+\)\s*$": "A spreadsheet may have put brackets for a minus sign.",
    r"\d\.\d*\(\d+\)|\.\d ?(?:…|\.\.|r\b|recurring)": "Give a recurring decimal as a fraction, or to more places.",
}
_DOUBTFUL_ALONE = {
    r"\d ?: ?\d": "These could be odds.",
    r"(?<![\d.])(\d+),\1(?!\d)|\d,\d+,\d|\(\d+,\d+\)": "A comma here could mark decimals, or part several numbers.",
}
_ODDS = re.compile(r"(?<![\d./])(\d+) (?:chances? )?(?:in|out of) (\d+)(?![\d/]|\.\d)")
_UNKNOWN = r"(?:[^\W\d]|delta)\*?"
_LOWER_BOUNDS = (
    re.compile(rf"(?:≤|<=?) ?{_UNKNOWN}(?: ?(?:≤|<=?) ?1)?\W*$|, ?1 ?[)\]]\W*$|^\[", re.IGNORECASE),
    re.compile(rf"(?:\b{_UNKNOWN} ?)?(?:≥|>=?|\bat least\b)(?= ?[\d.])|\b{_UNKNOWN} ?=", re.IGNORECASE),
    re.compile(r"\bor (?:more|higher|above)\b", re.IGNORECASE),
)


def without_working(text: str, words: Collection[str], advice: str, *, has_matrix: bool) -> str:
    """The result in `140 - 96 = £44`. The working is not checked."""
    check_limits(text)
    for pattern, doubt in (_DOUBTFUL if has_matrix else _DOUBTFUL | _DOUBTFUL_ALONE).items():
        if re.search(pattern, text):
            raise UnreadableError(f"{doubt} {advice}")
    text = re.sub(r" ?per ?cent\b", "%", _NOTES.sub("", unhyphenated(text, words)))
    working = _WORKING.match(normalise(text)) if len(text) < _LONGEST_WORKING else None
    return normalise(text)[working.end() :] if working else text


def without_odds(text: str) -> str:
    check_limits(text)
    return _ODDS.sub(r"\1/\2", re.sub(r"(?i)\b(?:50 ?[-/:] ?50|fifty[- ]fifty)\b", "1/2", text))


def without_lower_bound(text: str) -> str:
    """The number in `δ ≥ 1/3`, `at least 1/3`, `1/3 ≤ δ < 1` or `[1/3, 1)`."""
    check_limits(text)
    text = normalise(re.sub(r"\\(g|l)eq?(?![a-z])", lambda sign: "≥" if sign[1] == "g" else "≤", text))
    for frame in _LOWER_BOUNDS:
        text = frame.sub(" ", text)
    return text
