"""The values of a variable for which something holds: `2 < x <= 5`, `(-inf, 1] U {4}`, `d >= sqrt(2)/2`, `none`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from grader.answers.base import AnswerType, Control
from grader.answers.forms import Form, ticks
from grader.answers.formula import as_unreadable
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.maths import in_language, spellings_of, with_brackets
from grader.reading.names import Names
from inputs.phrasing import quoted
from solver.formulas.evaluation import evaluate
from solver.formulas.grammar import parse_condition
from solver.formulas.inequalities import solutions
from solver.formulas.limits import MAX_LENGTH
from solver.formulas.printing import as_text
from solver.formulas.ranges import condition_of, end_formula, ends_in, intervals_of
from solver.formulas.tree import Call, Comparison, Formula, Number, nodes, uses
from solver.intervals import Interval, Intervals, ends_of, holds, samples
from solver.surds import Real, Surd, square_root

MAX_PIECES = 20
_MOST_STEPS = 4

# These are part of the answer, though elsewhere they would hedge or begin a reason.
_OWN_WORDS = """or, except, but, between, above, below, less, smaller, lower, more, greater, larger, bigger, higher,
    than, at least, at most, inclusive, exclusive, real, lies, such, exceeds, as long as, provided"""
# While a range is rewritten, this sign stands for its variable.
_X = "□"
# These would be normalised into something else: "\cup" into "and", and "=>" into an arrow.
_FRAGILE = {r"\\cup": "∪", r"<_|\\le(?:q|qslant)?(?![a-wyz])": "≤", r"=>|>_|\\ge(?:q|qslant)?(?![a-wyz])": "≥"}
_END = r"(?:(?!\b(?:and|or|to)\b)[^<>≤≥=≠□])+?"
_SPELLINGS = {
    r"\bleq?\b|<=|=<|⩽|≦|\b(?:at most|(?:less|smaller) than or equal to|no more than)\b": "≤",
    r"\bgeq?\b|>=|⩾|≧|\b(?:at least|(?:greater|more|larger) than or equal to|no less than)\b": "≥",
    r"\b(?:strictly )?(?:(?:less|smaller) than|below)\b": "<",
    r"\b(?:strictly )?(?:(?:greater|more|larger|bigger) than|above|exceeds)\b": ">",
    r"\\?\b(?:infty|infinity|inf|oo)\b": "∞",
    r"\\?\bneq?\b|!=": "≠",
    r"\\?\bin\b|∈|\.$": " ",
    r"\b(?:as long as|provided)\b": " ",
    r"\b(?:both|when|whenever|if|iff|only|for|the|it|is|lies|values?|of|real|numbers?|must|be|such|that)\b": " ",
    # Between two intervals, "&" lists them.
    r"(?<=[)\]}]) ?(?:u|&(?![^&∪]*?[<>≤≥])(?= ?\{|[^&∪]*[,;])) ?(?=[(\[{])|∪|∨": " or ",
    r"&|∧": " and ",
}
_PHRASES = {
    r"^\{ ?□ ?[|:] ?(.*)\}$": r"\1",
    r"^(?:all|any|every) (?:□ )?(?:except|but) (?:□ ?= ?)?(?=[^<>≤≥□]*$)": "□ ≠ ",
    r"^(?:all|any|every) (?=□ ?\S)": "",
    rf"(?:□ )?(?:between|from) ({_END}) (?:and|to) ({_END}),? \(?inclusive\)?$": r"\1 ≤ □ ≤ \2",
    rf"(?:□ )?(?:between|from) ({_END}) (?:and|to) ({_END}),? \(?exclusive\)?$": r"\1 < □ < \2",
    rf"(?:□ )?strictly between ({_END}) and ({_END})$": r"\1 < □ < \2",
    r"(?:□ ?=? ?)?([-+\d.(][-+\d./() ]*(?:,\d+)?) or (?:more|greater|higher)\b": r"□ ≥ \1",
    r"(?:□ ?=? ?)?([-+\d.(][-+\d./() ]*(?:,\d+)?) or (?:less|smaller|lower)\b": r"□ ≤ \1",
    r", ?(?=□)": " and ",
}
_SO = re.compile(r"(?i)(?<=[\w)])[,;.]? ?(?:→|\b(?:so|hence|thus|therefore)\b),? ?")
_EVERYTHING = re.compile(r"(?:all|any|every|always)(?: □)?|(?:□ )?r|(?:all )?reals")
_NOTHING = re.compile(r"none|no(?: □| solution)?|never|∅|\{ ?\}|empty(?: set)?")
_INTERVALS = [re.compile(rf"(?:□ ?=? ?)?([(\[\]])([^{joint}]+){joint}([^{joint}]+)([)\]\[])") for joint in ";,"]
_INFINITE_ENDS = re.compile(r"^- ?∞ ?[<≤]|^\+?∞ ?[>≥]|[<≤] ?\+?∞$|[>≥] ?- ?∞$")


class Range(NamedTuple):
    """`places` holds the decimal places that each end was written to."""

    intervals: Intervals
    places: dict[Real, int]


def range_text(intervals: Intervals, variable: str = "x", places: dict[Real, int] | None = None) -> str:
    """An end keeps its decimal `places` if it has two or more, since it may then be rounded."""

    def spelt(end: Real) -> Formula:
        written = (places or {}).get(end, 0)
        if isinstance(end, Surd) or written < 2:
            return end_formula(end)
        return -Number(-end, written) if end < 0 else Number(end, written)

    if intervals in ((), (Interval(),)):
        return f"all {variable}" if intervals else "none"
    return as_text(condition_of(intervals, variable, spelt))


class RangeType(AnswerType[Range], frozen=True):
    variable: str
    # Whether the variable is a percentage, so that `30%` is 30.
    in_percent: bool = False
    has_amounts = True

    @classmethod
    def of(cls, variable: str, words: tuple[str, ...] = (), *, in_percent: bool = False) -> "RangeType":
        return cls(Names(((variable,),), (*words, *re.split(r",\s+", _OWN_WORDS))), variable, in_percent)

    def claim(self, text: str) -> Claim:
        for spelling, sign in _FRAGILE.items():
            text = re.sub(spelling, f" {sign} ", text)
        return AnswerType.claim(self, with_brackets(re.sub(r"(?<=\d)(?=\\)", " ", text)))

    def parse(self, claim: Claim) -> Range:
        for token in (token for reason in claim.reasons for token in reason.tokens):
            if token.word.startswith(("includ", "exclu", "end", "equal", "larg", "small", "great", "high", "low")):
                raise UnreadableError(f"It is unclear how {quoted(token.text)} changes the range.")
        *working, result = [claim.text] if claim.is_none else _SO.split(claim.text)
        if claim.is_none or _NOTHING.fullmatch(text := self._in_signs(result)):
            found = Range((), {})
        elif _EVERYTHING.fullmatch(text):
            found = Range((Interval(),), {})
        else:
            with as_unreadable():
                found = self._range(self._condition(text))
        if len(working) > _MOST_STEPS:
            raise UnreadableError("Your answer has too many steps of working. Give only the final result.")
        for step in working:
            with as_unreadable():
                if solutions(self._condition(self._in_signs(step)), self.variable, Interval()) != found.intervals:
                    raise UnreadableError(f"{quoted(step)} does not seem to lead to your final answer.")
        return found

    def _condition(self, text: str) -> Formula:
        if re.fullmatch(r"□ ?=[^<>≤≥≠]*", text):
            text = text.replace(" and □", " or □")  # a list of single values
        pieces = re.split(r" ?\b(and|or)\b ?", text)
        if len(pieces) > 2 * MAX_PIECES:
            raise UnreadableError(f"Your answer joins more than {MAX_PIECES} conditions. Simplify it.")
        pieces[::2] = map(self._as_comparison, pieces[::2])
        text = " ".join(pieces).replace(_X, f" {self.variable.replace('_', '')} ")
        return parse_condition(in_language(text, [self.variable], ("and", "or")))

    def show(self, answer: Range) -> str:
        return range_text(answer.intervals, self.variable, answer.places)

    @property
    def control(self) -> Control:
        return Control("keys", ((self.variable, "<", "≤", ">", "≥", "or"),))

    def form(self, key: Range, cuts: Sequence[Real] = (), within: Interval | None = None) -> Form:
        """Offer the pieces into which the key's ends cut the line. Further `cuts` hide those ends."""
        line = within or Interval()
        pieces = []
        for low, high in pairwise([None, *sorted({*ends_of((*key.intervals, line)), *cuts}), None]):
            pieces += [Interval(low, high), *([] if high is None else [Interval(high, high, True, True)])]
        points = {piece: x for piece, x in zip(pieces, samples(ends_of(pieces)), strict=True) if line.holds(x)}
        right = [piece for piece, x in points.items() if holds(key.intervals, x)]
        task = "Choose every part of the number line where this is true."
        return ticks(points, right, lambda piece: range_text((piece,), self.variable), task)

    def samples(self) -> list[Range]:
        sets = [(), (Interval(),), (Interval(2, 5, False, True),), (Interval(square_root(Fraction(1, 2)), None, True),)]
        return [Range(each, {}) for each in (*sets, (Interval(None, Fraction(-1, 2)), Interval(4, 4, True, True)))]

    @property
    def _advice(self) -> str:
        return (
            f'Write an inequality such as "1 < {self.variable} <= 2", or an interval such as "(1, 2]". '
            'Join several with "or". You can also write "all" or "none".'
        )

    def _in_signs(self, text: str) -> str:
        """Turn words into signs, and leave out those that add nothing."""
        if len(text) > MAX_LENGTH:
            raise UnreadableError(f"This is longer than {MAX_LENGTH} characters. Give only the final result.")
        text = text.casefold().replace(_X, "?")
        for spelling, sign in _SPELLINGS.items():
            text = re.sub(spelling, sign, text)
        variable = spellings_of([self.variable])
        unneeded = set(self.names.words).difference(re.split(r",\s+", _OWN_WORDS))

        def word(match: re.Match[str]) -> str:
            return _X if match[0].rstrip("*") in variable else " " if match[0] in unneeded else match[0]

        text = re.sub(r"[^\W\d]\w*(?:\*(?! ?[\w(]))?", word, text)
        shift = 0 if self.in_percent else -2
        text = " ".join(re.sub(r"(\d*\.?\d+) ?%", lambda match: f"{Decimal(match[1]).scaleb(shift):f}", text).split())
        for phrase, signs in _PHRASES.items():
            text = re.sub(phrase, signs, text)
        return text

    def _as_comparison(self, piece: str) -> str:
        """Rewrite an interval, a single value in braces, or a bound without its variable."""
        match = next(filter(None, (pattern.fullmatch(piece) for pattern in _INTERVALS)), None)
        if match and _X not in match[2] + match[3]:
            low, high = ("≤" if match[1] == "[" else "<"), ("≤" if match[4] == "]" else "<")
            piece = f"{match[2].strip()} {low} {_X} {high} {match[3].strip()}"
        piece = re.sub(r"^(?:□ ?=? ?)?\{(.*)\}$", r"□ = \1", piece)
        piece = _X + piece if _X not in piece and piece.startswith(tuple("<>≤≥")) else piece
        finite = _INFINITE_ENDS.sub("", piece).strip()
        if "∞" in finite:
            raise UnreadableError(f"The infinity sign is in the wrong place. {self._advice}")
        if _X not in piece or not re.search("[<>≤≥=≠]", piece):
            raise UnreadableError(f"This could not be read as a set of values of {self.variable}. {self._advice}")
        return f"({_X} < 0 or {_X} ≥ 0)" if finite == _X else finite

    def _range(self, condition: Formula) -> Range:
        ends = ends_in(condition, self.variable)
        if not all(uses(end, "sqrt") or re.fullmatch(r"-?[\d.]+|-?\d+/\d+|-\(\d+/\d+\)", as_text(end)) for end in ends):
            raise UnreadableError(
                "Finish the calculation. Give each endpoint as a single number. You may use a square root in it."
            )
        if uses(condition, "or") and "≠" in as_text(condition):
            raise UnreadableError(
                'It is unclear what "or" means together with "≠". Write the allowed values as inequalities.'
            )
        # "x < 1 and x > 4" is nothing as it stands, and is often meant as "or".
        for node in nodes(condition):
            is_joint = isinstance(node, Comparison) or (isinstance(node, Call) and node.function == "and")
            if is_joint and not intervals_of(node, self.variable):
                raise UnreadableError(
                    f"No value of {self.variable} meets all of these conditions at once. {self._advice}"
                )
        decimals = (end for end in ends if not uses(end, "sqrt") and "." in as_text(end))
        places = {evaluate(end): len(as_text(end).partition(".")[2]) for end in decimals}
        return Range(intervals_of(condition, self.variable), places)
