"""The units of a story, as they stand beside the numbers of an answer: `40 tonnes`, `$258 million`, `72m`, `$9,801`."""

import re
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from grader.reading.errors import UnreadableError
from grader.reading.names import Names, lexicon_of
from grader.reading.normalise import check_limits
from grader.reading.vocabulary import stems_of
from inputs.phrasing import quoted
from solver.exact import MAX_DIGITS, Exact, plain

PERCENT = Fraction(1, 100)
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
CURRENCIES = "dollars?|pounds?|euros?|yen"

_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mil": 10**6, "bn": 10**9}
_SCALE_WORDS = SCALES | {f"{word}s": scale for word, scale in SCALES.items()} | _SHORT_SCALES
_WORD_AFTER = r"(?P<space> ?)(?P<word>[^\W\d_]+)(?![\w'])"
_UNIT = re.compile(rf"(?<=\d){_WORD_AFTER}")
_MOST_UNIT_WORDS = 3  # as in "Hong Kong dollars"
# A number that is the end of something longer, such as a fraction or a power, is `joined`.
_SCALED = re.compile(
    rf"""(?P<sign>[$£€¥]\ ?[-−]?)? (?P<joined>[/^.,]\ ?(?<!,\ )|(?<=\d)\ )? (?<!\d)(?P<number>\d*\.\d+|\d+)
    (?P<space>\ ?)(?P<word>{"|".join(_SCALE_WORDS)})(?![\w']) (?P<currency>(?:\ of)?\ (?:{CURRENCIES})\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_GROUPED = re.compile(
    rf"""(?P<sign>[$£€¥]-?)? (?<![\d.])(?<!\d,)(?P<number>[1-9]\d{{0,2}}(?:,\d{{3}})+)(?!,?\d)
    (?P<after>\.\d|\ (?:{CURRENCIES})\b)?""",
    re.VERBOSE,
)


class Plain(NamedTuple):
    """An answer with bare numbers. It `is_converted` if one of those is not the number that was typed."""

    text: str
    is_converted: bool = False


class Units(Struct, frozen=True, omit_defaults=True):
    """What a problem's wording says of the numbers in the answer to one of its parts."""

    # These may follow a number.
    words: tuple[str, ...] = ()
    # What 1 in the key is worth, such as a million, a hundredth or just 1. It is 0 if that is not known.
    scale: Exact = 0
    # Whether the question itself gives the scale, and not only the story.
    is_stated: bool = False
    # Whether the scale is known only of money, and the question might ask for something else.
    is_for_money: bool = False
    # All the scales that the wording mentions. An answer could be counted in any of them.
    mentioned: tuple[Exact, ...] = ()

    @property
    def is_percent(self) -> bool:
        return self.scale == PERCENT

    def taken_off(self, text: str, names: Names) -> Plain:
        """Leave out the units, and give each amount in the question's own scale. A word of a name is no unit."""
        if not (self.words or self.mentioned):
            return Plain(text)
        check_limits(text)
        lexicon, converted = lexicon_of(names), []

        def is_name(match: re.Match[str]) -> bool:
            word = match["word"].casefold()
            return not lexicon.atoms.isdisjoint(stems_of(word)) or bool(match["space"] and lexicon.abbreviated(word))

        def in_scale(match: re.Match[str]) -> str:
            word = match["word"].casefold()
            if is_name(match) or word in self.words or not set(self.mentioned) - {PERCENT}:
                return match[0]
            factor = self._factor(match, _SCALE_WORDS[word])
            converted.append(factor != 1)
            number = plain(Fraction(match["number"]) * factor) if factor != 1 else match["number"]
            return f"{match['sign'] or ''}{match['joined'] or ''}{number}{_gap_after(match)}"

        def without_unit(match: re.Match[str]) -> str:
            return _gap_after(match) if match["word"].casefold() in self.words and not is_name(match) else match[0]

        text = _SCALED.sub(in_scale, text)
        for _ in range(_MOST_UNIT_WORDS):
            text = _UNIT.sub(without_unit, text)
        return Plain(text, any(converted))

    def _factor(self, amount: re.Match[str], worth: int) -> Fraction:
        """Give what the number of an amount has to be multiplied by."""
        is_money = amount["sign"] or amount["currency"]
        is_known = self.scale and not self.is_percent and (is_money or not self.is_for_money)
        if is_known and (worth == self.scale or not (amount["joined"] or len(amount["number"]) > MAX_DIGITS)):
            return worth / Fraction(self.scale)
        raise UnreadableError(
            f"It is unclear how {quoted(amount['word'])} changes the number. "
            "Give only the number, in the units that the problem uses."
        )


def _gap_after(unit: re.Match[str]) -> str:
    """Keep `3m,5m` from becoming the decimal `3,5`."""
    return " " if re.match(r"[,.]\d", unit.string[unit.end() : unit.end() + 2]) else ""


def names_a_scale(text: str) -> bool:
    return bool(_SCALED.search(text))


def without_thousands(text: str) -> Plain:
    """Leave out the commas that cannot mark decimals, as in `$9,801`, `2,880,000` and `13,275.50`.

    They might still part the numbers of a list, except in a lone sum of money. In `€9,801` the comma might mark
    decimals after all, as it does in most countries that have the euro.
    """
    check_limits(text)
    text = text.replace("{,}", ",")

    def joined(match: re.Match[str]) -> str:
        is_grouped = match["sign"] or match["after"] or match["number"].count(",") > 1
        return match[0].replace(",", "") if is_grouped else match[0]

    bare = _GROUPED.sub(joined, text)
    is_one_sum = len(re.findall(r"\d[\d.]*", bare)) == 1 and re.search(rf"[$£¥]|{CURRENCIES}", bare)
    is_clear = is_one_sum and not re.search(r"(?<![\d,])\d+,\d{3} euro|€", text)
    return Plain(bare, bare != text and not is_clear)
