"""One number: `3`, `maximin = −1/3`, `140 - 96 = £44`, `δ ≥ 0.5`."""

import re
from fractions import Fraction

from grader.answers import forms
from grader.answers.base import AnswerType
from grader.answers.bubbles import Bubbles
from grader.answers.number_grids import HOW, number_grid
from grader.answers.roots import without_roots
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names, lexicon_of
from grader.reading.normalise import check_limits
from grader.reading.numbers import Notation, Written, in_digits, refuse_thousands
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, PUNCTUATION, Tag, matches, pieces, refuse, tagged, without, worded
from grader.reading.working import written
from solver.exact import Exact, simplest

BESIDE_NUMBERS = (Tag.NAME, Tag.PLAYER, Tag.WORKING, Tag.PAYOFF, Tag.RESULT, Tag.EXTREME, Tag.BY, Tag.ARROW)
SAMPLES = [Written(0), Written(12), Written(-3), Written(Fraction(-22, 7)), Written(Fraction(5, 8), 3)]

_GRAMMAR = grammar_of(*BESIDE_NUMBERS, subject=Tag.NUMBER)
_FOR_EACH = grammar_of(*BESIDE_NUMBERS, Tag.BOTH, subject=Tag.NUMBER)
_LEVELS = {"maxmin": "maximin", "lowervalue": "maximin", "minmax": "minimax", "uppervalue": "minimax"}
_BOUNDS = ("max", "minimum", "maximum")
_DOUBTFUL = {
    r"\d[cp]\W*$": "The letter after the number could mean cents or pence.",
    r"\d[₀-₉_]": "It is unclear what the subscript after the number means.",
    r"^\s*\([£€$][\d.,]+\)\s*$": "The brackets may stand for a minus sign, as in a spreadsheet.",
    r"\d\.\d*\(\d+\)|\.\d ?(?:…|\.\.|r\b|recurring)": (
        "Write a recurring decimal as a fraction, or with more decimal places."
    ),
    r"(?<![\d./-])(?:[3-9]!|\d+…|\d+\.\.\.)\s*$": "The symbol after the number could change its value. Leave it out.",
}
_LETTER = r"(?:[^\W\d]|delta)\*?"
_LOWER_BOUND = re.compile(
    rf"""(?:≤|<=?)\ ?{_LETTER}(?:\ ?(?:≤|<=?)\ ?1)?\W*$ | ,\ ?1\ ?[)\]]\W*$ | ^\[ | \bor\ (?:more|higher|above)\b
    | (?:\b{_LETTER}\ ?)?(?:≥|>=?|\bat\ least\b)(?=\ ?[\d.(])(?<!\d[>≥])(?<!\d\ [>≥]) | \b{_LETTER}\ ?=""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_LEAST_COUNT = re.compile(r">(?!=) ?[\d.]+\D*$|^\W*[\d.]+ ?<(?!=)|(?:≥|>=) ?\d*\.\d+\D*$")
# What a number is called, as in "q* = 30", "V/C = 2/5" and "E[u1] = 3". A lone capital could be somebody else.
_CALLED = re.compile(
    r"(?<![\w/*^])(?<![-+*/] )(?<![-+])(?:(?!r\d|c\d|u\d|p\d)[^\W\dA-Z](?:\d|[A-Z])?\*?|[A-Za-z]/[A-Za-z]) ?="
    r"|(?<![\w/*^])(?<![-+*/] )(?<![-+])(?:EU|EV|CE|E[(\[][uU][)\]]) ?=|\b[A-Za-z](?=[(\[][A-Za-z])"
)
# The middle of "x = 1/(1 + d) = 2/3", which cannot be checked.
_IN_LETTERS = re.compile(r"= ?(?=[^=]{0,60}[^\W\dx])(?:[\d.()]|[^\W\d](?![^\W\d])| ?[-+*/^×] ?){3,60} ?=(?= ?[-\d])")


class Number(AnswerType[Written], frozen=True):
    # Whether it is a least value, so that `x ≥ 1/3` will do.
    is_threshold: bool = False
    # Whether it is a probability or a share, which `1 in 3` can give.
    is_share: bool = False
    # Whether it is one side's gain, so that an answer that speaks of the other side, or of paying, is refused.
    is_signed: bool = False
    # "maximin" or "minimax", if it is one of those. An answer may not call it the other.
    level: str = ""
    # Whether it cannot run to thousands, so that `1,500` is one and a half.
    is_small: bool = False
    # Whether it is a percentage, so that `30%` is 30.
    in_percent: bool = False
    # Whether it is a least whole number, so that `k > 4` is not 4.
    is_least_count: bool = False
    has_amounts = True

    @property
    def grammar(self) -> Grammar:
        return _FOR_EACH if self.names.is_matrix or "each" in self.names.words else _GRAMMAR

    @property
    def advice(self) -> str:
        return "Write one number: a whole number, a decimal or a fraction."

    def reading(self, text: str) -> tuple[Claim, Written]:
        plain = without_roots(text)
        claim, number = AnswerType.reading(self, plain.text)
        return claim._replace(is_tentative=True) if plain.is_rough else claim, plain.exactly(number)

    def claim(self, text: str) -> Claim:
        check_limits(text)
        for pattern, doubt in _DOUBTFUL.items():
            if re.search(pattern, text):
                raise UnreadableError(doubt)
        text = in_digits(text, is_one=True, is_share=self.is_share)
        if self.is_least_count and _NO_LEAST_COUNT.search(text):
            raise UnreadableError(
                "You gave an inequality, but the question asks for the smallest whole number that works."
            )
        text = _LOWER_BOUND.sub(" ", text) if self.is_threshold else text
        return claim_in(uncalled(text, self.names), self.names, self.grammar, Notation(commas=True, mixed=True))

    def parse(self, claim: Claim) -> Written:
        tokens = claim.tokens
        if not self.is_small:
            refuse_thousands(claim.text)
        if not self.names.is_matrix and re.search(r"(?<![\d.])(\d+),\1(?!\d)|\(\d+,\d+\)", claim.text):
            raise UnreadableError(
                "The comma could be a decimal comma, or it could separate two numbers. Write decimals like 2.5."
            )
        names_the_other = {token.player for token in tagged(tokens, Tag.PLAYER)} == {1}
        if self.is_signed and (worded(tagged(tokens, Tag.PAYOFF), ("pays",)) or names_the_other):
            raise UnreadableError("It is unclear whether the number is a gain or a loss. Use a minus sign for a loss.")
        spellings = (re.sub("[- ]", "", token.word) for token in tagged(tokens, Tag.EXTREME))
        levels = {_LEVELS.get(word, word) for word in spellings} & {"maximin", "minimax"}
        if self.level and levels and self.level not in levels:
            raise UnreadableError(f"You gave the {levels.pop()}, but the question asks for the {self.level}.")
        refuse(tagged(tokens, Tag.NONE) + tagged(without(tokens, *PROSE, *PUNCTUATION)[-1:], Tag.AND))
        if not self.is_threshold:
            # "3 at a minimum" is only a bound, though "3 is the minimum" is not.
            bounds = pieces("NUMBER [PROSE COMMA OPEN]* EXTREME (?=[CLOSE STOP]* $)", tokens)
            refuse([end for *words, end in bounds if end.word in _BOUNDS and not worded(words, ("is", "the"))])
        numbers = list(map(written, tagged(tokens, Tag.NUMBER)))
        if not numbers:
            raise UnreadableError("Your answer does not contain a number.")
        is_worked = tagged(tokens, Tag.WORKING, Tag.THEN, Tag.EQUALS, Tag.OPEN)
        is_repeated = len(set(numbers)) < len(numbers) and not (
            self.names.is_matrix or "each" in self.names.words or is_worked
        )
        best = min(numbers, key=lambda number: (number.places > 0, -number.places))
        if (
            is_repeated
            or matches("NUMBER COLON NUMBER", tokens)
            or not all(n.stands_for(best.value, 1) for n in numbers)
        ):
            raise UnreadableError("Your answer contains several numbers.")
        # In "3/4 = 75%" the two are equal, and the last shows how they are counted.
        if self.in_percent and re.search(r"(?i)(?:%|per ?cent)\D*$", claim.text):
            return Written(simplest(best.value * Fraction(100)), max(best.places - 2, 0))
        return best

    def show(self, answer: Written) -> str:
        return str(answer)

    def form(self, key: Exact) -> forms.Form:
        return forms.Form((forms.Number("", key, is_threshold=self.is_threshold),))

    @property
    def bubbles(self) -> Bubbles[Written | None]:
        return number_grid("", f"Fill in the {'percentage' if self.in_percent else 'number'}, {HOW}.")

    def samples(self) -> list[Written]:
        return SAMPLES


def uncalled(text: str, names: Names) -> str:
    """Leave out the letters by which numbers are called."""

    def rest(called: re.Match[str]) -> str:
        is_known = called[0].rstrip(" =").lower() in names.words or lexicon_of(names).named(called[0].rstrip(" ="))
        return called[0] if is_known else "=" if called[0].endswith("=") else ""

    return _CALLED.sub(rest, _IN_LETTERS.sub("=", text)) if "=" in text else text
