"""Numbers as people write them."""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from grader.reading.errors import UnreadableError
from grader.reading.normalise import normalise
from grader.reading.vocabulary import NUMBER_WORDS, ORDINALS
from inputs.phrasing import quoted
from solver.exact import MAX_DIGITS, Exact, rounded, simplest
from solver.surds import Real, sign

# A computer's own decimals are wrong in their last places.
MOST_PLACES = 10

_PARTS = {"half": 2, "halves": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if n > 2 and word != "last"}
_COUNT = rf"\d{{1,9}}|{'|'.join(NUMBER_WORDS)}"
_SPELT_FRACTION = re.compile(rf"\b(?:a )?(a|{_COUNT})[ -]({'|'.join(_PARTS)})s?\b(?! (?:row|col|p[il]))", re.IGNORECASE)
_ODDS = re.compile(rf"(?<![\w./])({_COUNT}) (?:chances? )?(?:in|out of) ({_COUNT})(?![\w/]|\.\d)", re.IGNORECASE)
_EVEN_CHANCE = re.compile(r"\b(?:50 ?[-/:] ?50|fifty[- ]fifty|half(?! of))\b", re.IGNORECASE)
_TOO_LONG = re.compile(rf"\d{{{MAX_DIGITS + 1}}}")
_NOTES = re.compile(r"[£€]|\(?(?:to )?\b\d ?d\.?p\b\.?\)?")
_MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(
    rf"\d{{1,2}}[-./ ]{{0,2}}(?:{_MONTH})[a-z]{{0,6}}\.?(?:[-./ ]\d{{2,4}})?|(?:{_MONTH})[a-z]{{0,6}}[-. ]\d{{1,4}}"
    r"|(?:\d{1,2}[-./]\d{1,2}[-./]\d{2}(?:\d\d)?|\d{4}[-./]\d{1,2}[-./]\d{1,2})(?:[ T]\d\d?:[\d:]{2,5})?",
    re.IGNORECASE,
)


class Written(NamedTuple):
    """A number, with the decimal places that it was written to."""

    value: Exact
    places: int = 0

    def stands_for(self, exact: Real, least_places: int | None) -> bool:
        """Whether it equals `exact`, or has enough places and `exact` rounds or cuts to it."""
        if self.value == exact or least_places is None or self.places < max(least_places, 1):
            return self.value == exact
        if self.places > MOST_PLACES:
            return bool(-1 < (exact - self.value) * 10**MOST_PLACES < 1)
        scale = 10**self.places
        size = exact * sign(exact) * scale
        return self.value * exact >= 0 and abs(self.value) * scale in (size // 1, (2 * size + 1) // 2)

    def __str__(self) -> str:
        return rounded(self.value, self.places) if self.places else str(self.value)


class Notation(NamedTuple):
    """Whether `0,5` is one number, whether `1 1/2` is, and whether `Row 2` is a row and not Row's payoff."""

    commas: bool = False
    mixed: bool = False
    positions: bool = True


@cache
def number_pattern(notation: Notation) -> re.Pattern[str]:
    comma = r"|(?<!\d,)\d+,\d+(?!,?\d)" if notation.commas else ""
    whole = r"\d+" if notation.mixed else "(?!)"
    return re.compile(
        rf"""(?:(?P<whole>{whole})[ ](?=\d+/))? (?P<above>\d+)[ ]?/[ ]?(?P<below>0*[1-9][0-9]*)(?!\.?\d)
        | (?P<decimal>\d*\.\d+{comma}|\d+) (?:e(?P<exponent>[-+][012]\d)(?!\d))? (?P<percent>[ ]?(?:%|per[ ]?cent\b))?
        | (?P<word>(?a:{"|".join(NUMBER_WORDS)}))(?![^\W\d]|[- ]sum)""",
        re.VERBOSE | re.IGNORECASE,
    )


def written_in(number: re.Match[str]) -> Written:
    """Give the value of a match. Its standard text has to be within the limit too, or it would not read back."""
    if not _TOO_LONG.search(number[0]) and not _TOO_LONG.search(str(written := _value(number))):
        return written
    raise UnreadableError(f"A number has more than {MAX_DIGITS} digits.")


def _value(number: re.Match[str]) -> Written:
    if number["word"]:
        return Written(NUMBER_WORDS.index(number["word"].lower()))
    if number["decimal"]:
        whole, _, decimals = number["decimal"].replace(",", ".").partition(".")
        places, digits = (
            len(decimals) + (2 if number["percent"] else 0) - int(number["exponent"] or 0),
            whole + decimals,
        )
        return Written(simplest(int(digits) / Fraction(10) ** places) if places else int(digits), max(places, 0))
    return Written(simplest(int(number["whole"] or 0) + Fraction(int(number["above"]), int(number["below"]))))


def in_digits(text: str, *, is_one: bool, is_share: bool = False, dollars: bool = False) -> str:
    """Normalise a text of numbers, and write `two thirds` as `2/3`. A share may also be `1 in 3`, `50/50` or `half`."""

    def whole(count: str) -> object:
        return int(count) if count.isdecimal() else NUMBER_WORDS.index(count.lower()) if len(count) > 1 else 1

    def fraction(match: re.Match[str]) -> str:
        # In a list, "2 third" may only say which one is meant.
        is_plain = match[0].isascii() and (is_one or not match[1].isdecimal())
        return f"{whole(match[1])}/{_PARTS[match[2].lower()]}" if is_plain else match[0]

    text = _SPELT_FRACTION.sub(fraction, normalise(_NOTES.sub("", text), dollars=dollars))
    if is_share and text.isascii():
        text = _ODDS.sub(lambda odds: f"{whole(odds[1])}/{whole(odds[2])}", text)
    if _DATE.fullmatch(text):
        raise changed_to_a_date(text)
    if re.match(r"- \d.*\n- ", text):
        raise UnreadableError("A dash at the start of a line could be a minus sign. Do not use dashes to make a list.")
    text = re.sub(r"(?i)\b(?:max|min)\w* ?[(\[{][^)\]}]{0,200}", lambda inside: inside[0].replace(",", ", "), text)
    return _EVEN_CHANCE.sub("1/2", text) if is_share else text


def refuse_thousands(text: str) -> None:
    if re.search(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?!\d)", text):
        raise UnreadableError("The comma could mark decimals or thousands. Write 1.5 or 1500, not 1,500.")


def changed_to_a_date(text: str) -> UnreadableError:
    return UnreadableError(
        f"{quoted(text.strip())} looks like a date. A spreadsheet may have turned a fraction into a date. Check which "
        "number was typed before the spreadsheet changed it."
    )
