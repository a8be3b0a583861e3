"""A formula in some variables, such as `75 - y/2`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from grader.answers.base import AnswerType, Control
from grader.answers.forms import Form, Number, UnfairError
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.maths import factors_in, in_language, spellings_of, with_brackets
from grader.reading.names import Names
from grader.reading.normalise import normalise
from grader.reading.numbers import Written
from grader.reading.tokens import Tag
from grader.reading.vocabulary import VOCABULARY
from solver.formulas import tree
from solver.formulas.cells import Box
from solver.formulas.equality import telling_points, value_at
from solver.formulas.grammar import AmbiguousError, parse
from solver.formulas.limits import FormulaError, limited
from solver.formulas.polynomials import Point
from solver.formulas.printing import as_text
from solver.formulas.ranges import box_of
from solver.formulas.rounding import counterexample_to_rounded
from solver.formulas.tree import Formula, Name, has_decimals
from solver.surds import Real, Surd

_WORDS = """function formula expression reaction optimal quantity output price profit expected total produce produces
    make makes set sets charge charges unit units given simplifies so then thus hence therefore think believe"""
_FILLER = (Tag.FILLER, Tag.CHOOSE, Tag.PAYOFF, Tag.RESULT, Tag.FOR, Tag.BY, Tag.AGAINST)
_PREPOSITIONS = ("by", "of", "in", "on", "at", "to", "from", "for", "with", "per", "vs")
# Over kinds of token: w is a word, p a preposition, and n a name such as y, x* or BR(y). A sentence may mention names,
# as "the best response to y is" does. A preposition after a name could be an operation, as in "y by 2".
_SENTENCE = re.compile(r"(?:[wpn,]*w(?:[wp,]|(?<=[wp])n,)*|[p,]*(?:(?<=p)n,)?)(?P<maths>.*?)(?:[wp]*w)?")
_PLAYER = re.compile(
    r"(?i)\b(?:firm|player|crew|country|bidder) ?(?:\d|(?-i:[A-Z]))\b(?! ?[-+*/^]|\(|[.,]\d)(?:'s)?|\b\w+'s\b"
)
_TOKEN = re.compile(r"[^\W\d]\w*(?:\(\w+\)|\*(?= ))?|[\d.]*\d|\S")
_LABEL = re.compile(r"([^\W\d][\w']*) ?\*? ?(?:[(\[][\w ,'*|]*[)\]])? ?\*?")
_PROVISO = re.compile(r"(?i)(?:,? (?:for|if|when|where)|,) ([^,;<>≤≥]{1,30}[<>≤≥][^,;]{1,40}?)\.?$")
_STEP = re.compile(r"(?i)[,;]? ?(?:→|∴|\n|\b(?:so|hence|thus|therefore|giving|gives)\b),? ?")


class SeveralReadingsError(UnreadableError):
    """An answer such as `1/2y`, which is one of `readings`."""

    def __init__(self, message: str, readings: tuple[Formula, ...]) -> None:
        super().__init__(message)
        self.readings = readings


@contextmanager
def as_unreadable() -> Iterator[None]:
    """Pass a fault in a student's formula on as a hint."""
    try:
        yield
    except FormulaError as error:
        hint = str(error)[:1].upper() + str(error)[1:].rstrip(".") + "."
        if isinstance(error, AmbiguousError) and error.readings:
            raise SeveralReadingsError(hint, error.readings) from None
        raise UnreadableError(hint) from None


def point_text(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def where_differs(answer: Formula, key: Formula, box: Box, least_places: int | None) -> Point | None:
    """Give a point at which `answer` is not `key`, or None. Its decimals may be rounded, as those of a number may."""

    def stands_for(decimal: tree.Number, exact: Real) -> bool:
        return Written(decimal.value, decimal.places).stands_for(exact, least_places)

    return counterexample_to_rounded(answer, key, box, least_places, stands_for)


class FormulaType(AnswerType[Formula], frozen=True):
    """Each of `variables` is a name, or a range such as `0 <= y <= 150`."""

    variables: tuple[str, ...]
    has_amounts = True

    @classmethod
    def of(cls, variables: tuple[str, ...], words: tuple[str, ...] = ()) -> "FormulaType":
        return cls(Names((tuple(box_of(variables)),), (*words, *_WORDS.split())), variables)

    @property
    def box(self) -> Box:
        return box_of(self.variables)

    def claim(self, text: str) -> Claim:
        """Also refuse a reason that only states a different formula, as "because it is 150 - y" does."""
        text = self._without_own_range(with_brackets(text))
        claim = AnswerType.claim(self, text)
        for reason in re.split(r"(?i)\b(?:because|since)\b", normalise(text))[1:3]:
            try:
                rival = self.parse(claim._replace(text=reason))
            except UnreadableError:
                continue
            with as_unreadable():
                if tree.names_in(rival) and where_differs(rival, self.parse(claim), self.box, 1) is not None:
                    raise UnreadableError(
                        "Your explanation contains a different formula from your answer. Give only one formula."
                    )
        return claim

    def parse(self, claim: Claim) -> Formula:
        sides = [self._without_prose(side) for side in self._last_step(claim.text)]
        forms = [side for place, side in enumerate(sides) if side and not self._is_label(side, place, len(sides))]
        if not forms or claim.is_none:
            raise UnreadableError(
                f"Your answer does not contain a formula. Write one, such as {as_text(self.samples()[0])}."
            )
        try:
            with as_unreadable(), limited():
                # The exact form stands for the chain.
                first, *others = sorted((parse(in_language(form, self.box)) for form in forms), key=has_decimals)
                if any(where_differs(other, first, self.box, 1) is not None for other in others):
                    raise UnreadableError("The two sides of your equation are not equal. Give only the final formula.")
        except SeveralReadingsError as error:
            raise error if len(forms) == 1 else UnreadableError(str(error)) from None
        return first

    def show(self, answer: Formula) -> str:
        return as_text(answer)

    @property
    def control(self) -> Control:
        return Control("keys", ((*self.box, "+", "-", "*", "/", "^", "(", ")", "sqrt("),))

    def form(self, key: Formula, slips: Iterable[Formula] = ()) -> Form:
        """Ask for its values at a few points, which are enough to show each of its cases and each of `slips`."""
        values = {point_text(point): value_at(key, point) for point in telling_points(key, slips, self.box)}
        fields = [Number(f"At {at}", x) for at, x in values.items() if x is not None and not isinstance(x, Surd)]
        if len(fields) < max(len(values), 2):
            raise UnfairError("its formula has too few values that a box for a number could hold")
        return Form(tuple(fields), "Work out the formula, and give its value at each of these points.")

    def samples(self) -> list[Formula]:
        x, y = Name(next(iter(self.box))), Name(list(self.box)[-1])
        return [(10 - x) / 3, 3 * x * (1 - y), x**2 / (1 + y) - 4, tree.call("max", 0, 5 - tree.call("sqrt", 2) * x)]

    def _without_own_range(self, text: str) -> str:
        """Leave out the end of `15/(x + 1) for x > 14`, if that is just the range that the question gives."""
        if proviso := _PROVISO.search(text):
            with suppress(FormulaError, UnreadableError):
                if box_of((in_language(normalise(proviso[1]), self.box),)).items() <= self.box.items():
                    return text[: proviso.start()]
        return text

    def _last_step(self, text: str) -> list[str]:
        """Give the sides of `x = 75 - y/2` in `150 - 2x - y = 0, so x = 75 - y/2`. Unsolved equations are working."""
        *earlier, last = (re.split(r"[=≈]", step) for step in _STEP.split(text))
        is_working = all(len(step) > 1 and not any(map(self._is_name, step)) for step in earlier)
        return last if earlier and is_working and len(last) > 1 else re.split(r"[=≈]", text)

    def _is_label(self, side: str, place: int, count: int) -> bool:
        """Say whether a side only names the formula, as `BR(y)` or `x*` does before an equals sign."""
        return (place < count - 1 or (place > 0 and side.rstrip("*").isalnum())) and self._is_name(side)

    def _is_name(self, side: str) -> bool:
        match = _LABEL.fullmatch(self._without_prose(side))
        return match is not None and factors_in(match[1], spellings_of(self.box)) is None

    def _without_prose(self, text: str) -> str:
        """Drop the words before and after the maths, if none of them could change its meaning."""
        text = _PLAYER.sub(" player ", text).strip(" '\"").rstrip(" .!;,")
        tokens = list(_TOKEN.finditer(text))
        sentence = _SENTENCE.fullmatch("".join(self._kind(token[0]) for token in tokens))
        assert sentence
        start, end = sentence.span("maths")
        return text[tokens[start].start() : tokens[end - 1].end()] if start < end else ""

    def _kind(self, token: str) -> str:
        """Give the letter that stands for a token in _SENTENCE."""
        word = token.casefold()
        if re.fullmatch(r"[^\W\d]\d?\*?|\w+ ?\(\w+\)", token) or factors_in(token, spellings_of(self.box)) is not None:
            return "n"
        if word in _PREPOSITIONS:
            return "p"
        is_known = word in self.names.words or VOCABULARY.get(word) in _FILLER
        if word == ":" or (is_known and word.isalpha() and word not in ("loses", "pays")):
            return "w"
        return "," if word == "," else "?"
