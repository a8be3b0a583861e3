"""An answer as tokens: strategies, numbers, players, and the words and signs of the vocabulary."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from grader.board import Board
from grader.reading.errors import UnreadableError
from grader.reading.labels import LETTER, Candidates, Labels, any_of, labels_of, squashed, unambiguous
from grader.reading.normalise import check_limits, normalise
from grader.reading.vocabulary import NUMBER_WORDS, ORDINALS, VOCABULARY, Tag
from inputs.phrasing import quoted
from solver.exact import MAX_DIGITS, Exact, simplest
from solver.strategic.game import COLUMN, ROW, Player


@dataclass(frozen=True, slots=True)
class Token:
    tag: Tag
    text: str
    candidates: Candidates = ()
    # For a strategy, the player last named, and whether the name stood right beside it.
    player: Player | None = None
    beside_player: bool = False
    value: Exact = 0
    places: int = 0


_TAGS = {squashed(phrase): tag for phrase, tag in VOCABULARY.items()}
_PHRASES = {
    first: any_of(phrase for phrase in VOCABULARY if phrase[0] == first)
    for first in {phrase[0] for phrase in VOCABULARY}
}
_WORD = re.compile(rf"{LETTER}+(?:'t\b)?")
_POSITION = re.compile(r" ?#?(\d{1,3})(?![\d/]|\.\d)")
_NTH_LINE = re.compile(rf"({'|'.join(ORDINALS)}) (?:(row)|column|col)\b(?! ?\d)", re.IGNORECASE)
_ARTICLE = re.compile(
    r"(?<=\b(?:is|as|be) )a (?:str|dom|payoff|value|uni|sol|best|tie|equ|SP|spe|sub|NE)|(?<=\bhas )a "
)
_SIGN = re.compile(r"(-|\+|minus |negative ) ?", re.IGNORECASE)
_SIGN_MAY_FOLLOW = {Tag.COMMA, Tag.STOP, Tag.COLON, Tag.EQUALS, Tag.OPEN, Tag.ARROW}
_NUMBER = rf"""
    (?: (?:(?P<whole>\d+)[ ](?=\d+/)MIXED)? (?P<above>\d+)[ ]?/[ ]?(?P<below>\d+)
      | (?P<decimal>\d+(?:POINT\d+)?|\.\d+)(?:e(?P<exponent>[-+][012]\d)(?!\d))?(?P<percent>[ ]?%)?
      | (?P<word>{"|".join(NUMBER_WORDS)})(?!{LETTER}|[- ]sum)
    )"""
_SPELT_OUT_NONE = re.compile(r"(?:0|zero) (?:equilibria|saddle|pure|nash)", re.IGNORECASE)
_STANDS_ALONE = re.compile(r" ?(?:$|[,;.&)\]}\n]|and\b|[A-Z]{2}\b)")


def tokens_of(
    text: str,
    board: Board,
    *,
    decimal_comma: bool = False,
    mixed: bool = False,
    positions: bool = True,
    strings: bool = False,
) -> list[Token]:
    """With `decimal_comma`, `0,5` is one number; with `mixed`, so is `1 1/2`. With `positions`, `Row 2` is a row.

    With `strings`, a word made of one-letter labels is those labels, as a strategy in a tree is.
    """
    return list(_tokens(text, labels_of(board), decimal_comma, mixed, positions and not strings, strings))


@lru_cache(maxsize=1024)
def _tokens(text: str, labels: Labels, decimal_comma: bool, mixed: bool, positions: bool, strings: bool) -> list[Token]:
    """A class writes the same short answers many times over."""
    check_limits(text)
    text = normalise(text)
    check_limits(text)
    number = _NUMBER.replace("POINT", "[.,]" if decimal_comma else r"\.")
    number = number.replace("MIXED", "" if mixed else "(?!)")
    return _Lexer(text, labels, re.compile(number, re.VERBOSE | re.IGNORECASE), positions, strings).run()


def _length(tokens: list[Token]) -> int:
    return sum([len(token.text) for token in tokens])


class _Lexer:
    def __init__(self, text: str, labels: Labels, number: re.Pattern[str], positions: bool, strings: bool) -> None:
        self.text, self.labels, self.number, self.positions = text, labels, number, positions
        self.strings, self.at = strings, 0
        self.tokens: list[Token] = []

    def run(self) -> list[Token]:
        while self.at < len(self.text):
            if self.text[self.at] == " ":
                self.at += 1
                continue
            # The longest reading wins, and of equals the first.
            readings = (
                self.article(),
                self.label(),
                self.string(),
                self.nth_line(),
                self.player(),
                self.signed_number(),
                self.phrase(),
                self.word(),
            )
            found = max(filter(None, readings), key=_length, default=None) or [Token(Tag.UNKNOWN, self.text[self.at])]
            self.tokens += found
            self.at += _length(found)
        return self.tokens

    def article(self) -> list[Token]:
        """In "is a dominated strategy", the "a" is no strategy called A."""
        return [Token(Tag.FILLER, "a")] if _ARTICLE.match(self.text, self.at) else []

    def string(self) -> list[Token]:
        """A word of the vocabulary, such as "be", is labels only in capitals or where no sentence goes on from it."""
        match = _WORD.match(self.text, self.at) if self.strings else None
        if not match or not (letters := self.labels.spelt_out(match[0])):
            return []
        word, rest = match[0], self.text[match.end() : match.end() + 3]
        is_word = word.lower() in VOCABULARY or self.labels.player(word) is not None
        if is_word and (
            re.match(" ?[:=]", rest) or not (word.isupper() or _STANDS_ALONE.match(self.text, match.end()))
        ):
            return []
        return [Token(Tag.STRATEGY, letter, found) for letter, found in zip(word, letters, strict=True)]

    def nth_line(self) -> list[Token]:
        match = _NTH_LINE.match(self.text, self.at)
        number = ORDINALS.get(match[1].lower()) if match else None
        # "First Row deletes R1" goes on to name the strategy.
        if not (match and number) or self.tag_after(match.end()) in (Tag.DELETE, Tag.CHOOSE, Tag.STRATEGY, Tag.COLON):
            return []
        candidates = self.labels.numbered(ROW if match[2] else COLUMN, number)
        return [Token(Tag.STRATEGY if candidates else Tag.UNKNOWN, match[0], candidates)]

    def tag_after(self, end: int) -> Tag | None:
        start = end + (self.text[end : end + 1] == " ")
        if self.labels.label_pattern.match(self.text, start) or self.text.startswith("'s", start):
            return Tag.STRATEGY
        word = re.match(r"\w+|\S", self.text[start : start + 20])
        return VOCABULARY.get(word[0].lower()) if word else None

    def label(self) -> list[Token]:
        match = self.labels.label_pattern.match(self.text, self.at)
        if not match:
            return []
        candidates = self.labels.named(match[0])
        runs_on = match[0][-1].isalpha() and self.text[match.end() : match.end() + 1].isdigit()
        return [Token(Tag.STRATEGY, match[0], candidates)] if unambiguous(candidates) and not runs_on else []

    def player(self) -> list[Token]:
        """A player's name, or `Row 2` for the second row."""
        match = self.labels.player_pattern.match(self.text, self.at)
        if not match or (player := self.labels.player(match[0])) is None:
            return []
        number = _POSITION.match(self.text, match.end())
        if number and self.positions and match[0].lower() in ("row", "column", "col", "col."):
            label = self.labels.label_pattern.match(self.text, number.start(1))
            if not label:
                candidates = self.labels.numbered(player, int(number[1]))
                return [Token(Tag.STRATEGY if candidates else Tag.UNKNOWN, match[0] + number[0], candidates)]
        return [Token(Tag.PLAYER, match[0], player=player)]

    def signed_number(self) -> list[Token]:
        sign = _SIGN.match(self.text, self.at)
        if (sign and not self.is_sign(sign)) or _SPELT_OUT_NONE.match(self.text, self.at):
            return []
        match = self.number.match(self.text, sign.end() if sign else self.at)
        if not match or (match[0][0] == "." and self.text[self.at - 1 : self.at].isalnum()):
            return []
        text = self.text[self.at : match.end()]
        value, places = _value(match)
        negative = sign and sign[1] != "+"
        return [Token(Tag.NUMBER, text, value=simplest(-value if negative else value), places=places)]

    def is_sign(self, sign: re.Match[str]) -> bool:
        """A dash is a minus sign only where it cannot be a separator or a bullet."""
        if sign[1] not in "+-" or not self.tokens:
            return True
        spaced_off, previous = sign[0].endswith(" "), self.tokens[-1]
        if previous.tag in _SIGN_MAY_FOLLOW or previous.text in ("'", '"', "*", "is"):
            return not (spaced_off and previous.text == "\n")
        return self.text[self.at - 1] == " " and not spaced_off

    def phrase(self) -> list[Token]:
        pattern = _PHRASES.get(self.text[self.at].lower())
        match = pattern.match(self.text, self.at) if pattern else None
        if not match or (tag := _TAGS.get(squashed(match[0]).lower())) is None:
            return []
        word = match[0]
        if word.isalpha() and " " not in word and word.lower() not in VOCABULARY:
            return []  # a phrase with its spaces left out, such as "ane"
        if len(word) == 1 and word.isalpha() and unambiguous(found := self.labels.abbreviated(word)):
            return [Token(Tag.STRATEGY, word, found)]
        # With rows A, B and columns X, Y, the word "BY" is a cell unless a sentence goes on from it.
        if word.isalpha() and _STANDS_ALONE.match(self.text, match.end()):
            return self.glued(word, abbreviations=False) or [Token(tag, word)]
        return [Token(tag, word)]

    def word(self) -> list[Token]:
        match = _WORD.match(self.text, self.at)
        if not match:
            return []
        word = match[0]
        initial = {"r": ROW, "c": COLUMN}.get(word.lower())
        if digits := re.match(r"\d{1,3}", self.text[match.end() : match.end() + 3]):
            found = self.labels.numbered(initial, int(digits[0])) if initial is not None and not self.strings else ()
            return [Token(Tag.STRATEGY if found else Tag.UNKNOWN, word + digits[0], found)]
        found, glued = self.labels.abbreviated(word), self.glued(word)
        if unambiguous(found) and not self.labels.glued(word, abbreviations=False):
            return [Token(Tag.STRATEGY, word, found)]
        if initial is not None:
            return [Token(Tag.PLAYER, word, player=initial)]
        return glued if glued and not found else [Token(Tag.UNKNOWN, word, found)]

    def glued(self, word: str, *, abbreviations: bool = True) -> list[Token]:
        halves = self.labels.glued(word, abbreviations=abbreviations)
        if not halves:
            return []
        return [Token(Tag.STRATEGY, word, halves[0]), Token(Tag.STRATEGY, "", halves[1])]


def _value(number: re.Match[str]) -> tuple[Exact, int]:
    """The number's value, and the decimal places that it was written to."""
    if number["word"]:
        spelling = number["word"].lower()
        if spelling not in NUMBER_WORDS:
            raise UnreadableError(f"{quoted(number[0])} could not be read. Write the number in digits.")
        return NUMBER_WORDS.index(spelling), 0
    if any(len(digits) > MAX_DIGITS for digits in re.findall(r"\d+", number[0])):
        raise UnreadableError(f"A number has more than {MAX_DIGITS} digits. Write a shorter one.")
    if number["decimal"]:
        whole, _, decimals = number["decimal"].replace(",", ".").partition(".")
        places = len(decimals) + (2 if number["percent"] else 0) - int(number["exponent"] or 0)
        return int(whole + decimals) / Fraction(10) ** places, max(places, 0)
    if not int(number["below"]):
        raise UnreadableError(f"{quoted(number[0])} divides by zero. Check the fraction.")
    return int(number["whole"] or 0) + Fraction(int(number["above"]), int(number["below"])), 0
