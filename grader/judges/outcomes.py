"""Two numbers of a continuous game: both players' choices, or both payoffs."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.answers import forms
from grader.answers.forms import Chance, Form, UnfairError
from grader.answers.outcome import OutcomeType
from grader.answers.roots import nearly
from grader.answers.vector import Filling
from grader.judges.base import RIGHT, Verdict
from grader.judges.blanks import Fill
from grader.judges.each_rule import by_each_rule
from grader.judges.follow_through import Link
from grader.judges.numbers import too_coarse
from grader.judges.rules import Rules
from grader.reading.names import Names
from grader.reading.numbers import Written
from solver.exact import Exact
from solver.formulas.equality import value_at
from solver.formulas.evaluation import evaluate, is_true
from solver.formulas.grammar import parse, parse_condition
from solver.formulas.tree import Formula, substituted
from solver.surds import Real

_STEP = Fraction(1, 10**12)


class Curve(Struct, frozen=True):
    """Right answers in which the choice at `along` meets the condition, and the formula gives the other one."""

    along: int
    condition: str
    formula: str


class _Root(NamedTuple):
    """A key from a student's own responses: `gap` is zero at its first choice, and `reply` gives its second."""

    gap: Callable[[Exact], Real | None]
    reply: Formula


class Outcome(Fill, frozen=True, kw_only=True, tag="outcome"):
    """Any of `points` is right, and so is any point of `curves`. `key` only comes close to the first of `points`.

    For each link called "each", `rules` has a rule for each of the two numbers. The links "crossing" and "leading" take
    a pair of best responses, and the second has the leader's payoff as its formula.
    """

    points: tuple[tuple[str, str], ...]
    curves: tuple[Curve, ...] = ()
    exact_slips: tuple[tuple[str, tuple[str, str]], ...] = ()
    rules: tuple[tuple[Link, Link], ...] = ()
    # Whether both choose the same in the first of `points`, and in no other right answer. If not, it is the largest.
    is_even: bool = False

    @property
    def model_answer(self) -> str:
        return self.answer_type.show([(text,) for text in self.points[0]])

    @cached_property
    def answer_type(self) -> OutcomeType:
        return OutcomeType(Names.listing(self.all_names, self.spellings, self.words), self.names)

    def form(self, chance: Chance) -> Form:
        (x, y), task = self.all_names, ""
        if self.curves or len(self.points) > 1:
            which = (
                f"{x} = {y}"
                if self.is_even
                else f"the largest {x}. If there is a tie, give the one with the largest {y}"
            )
            task = f"If several answers are right, give the one with {which}."
        if self.curves and not self.is_even:
            raise UnfairError("it has many right answers, and a box for a number takes only one")
        boxes = zip(self.all_names, self.key, self.points[0], strict=True)
        return Form(tuple(forms.Number(n, key, root=t if "sqrt" in t else "") for n, (key,), t in boxes), task)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.answer_type.show([(text,) for text in slip])) for name, slip in self.exact_slips]

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        given = [numbers[0] for numbers in answer if numbers]
        if len(given) == 2 and any(self._is_on(curve, given, rules) for curve in self.curves):
            return RIGHT
        key = max(map(_values, self.points), key=lambda key: sum(_fitting(answer, key, rules)))
        if self.agrees(answer, key, rules):
            return RIGHT
        mistake = next((name for name, slip in self.exact_slips if self.agrees(answer, _values(slip), rules)), None)
        if self.curves:
            # One number alone shows nothing where so many are right.
            return Verdict(0, self.hints[:1], mistake)
        exact: Any = tuple((number,) for number in key)
        wrong = zip(answer, exact, _fitting(answer, key, rules), strict=True)
        coarse = tuple(filter(None, (too_coarse(n[0], x, rules) for n, (x,), is_right in wrong if n and not is_right)))
        verdict = Fill.judge(replace(self, key=exact), answer, rules)
        return Verdict(verdict.credit, coarse or verdict.reasons, mistake)

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        if link.rule == "each":
            return by_each_rule(self.rules[self.follows.index(link)], link, readings)
        (first, reply), (x, y) = readings[0], self.all_names
        if reply is None or (first is None and link.rule == "crossing"):
            return None
        if link.rule == "crossing":
            gap = substituted(first, {y: reply}) - parse(x)
            return _Root(lambda at: value_at(gap, {x: at}), reply)
        paid = substituted(parse(link.formula), {y: reply})
        rise = substituted(paid, {x: parse(x) + _STEP}) - substituted(paid, {x: parse(x) - _STEP})
        return _Root(lambda at: value_at(rise, {x: at}), reply)

    def agrees(self, answer: Filling, key: Any, rules: Rules) -> bool:
        if isinstance(key, _Root):
            x = _zero_near(key.gap, nearly(answer[0][0].value)) if answer[0] else None
            key = (x, None if x is None else value_at(key.reply, {self.all_names[0]: x}))
        return None not in key and all(_fitting(answer, key, rules))

    def _is_on(self, curve: Curve, given: list[Written], rules: Rules) -> bool:
        """Say whether the two numbers are those of some point of the curve, each perhaps rounded."""
        letter, own, other = self.all_names[curve.along], given[curve.along], given[1 - curve.along]
        meant: list[Any] = [own.value]
        if own.places:
            meant += [Fraction(own.value).limit_denominator(most) for most in (10, 100)]
            meant += [own.value + Fraction(n, 10 ** (own.places + 1)) for n in range(-9, 10)]
        for x in meant:
            if own.stands_for(x, rules.decimal_places) and is_true(parse_condition(curve.condition), {letter: x}):
                y = value_at(parse(curve.formula), {letter: x})
                if y is not None and other.stands_for(y, rules.decimal_places):
                    return True
        return False


def _values(texts: Sequence[str]) -> tuple[Real, ...]:
    return tuple(evaluate(parse(text)) for text in texts)


def _fitting(answer: Filling, key: Sequence[Real], rules: Rules) -> list[bool]:
    return [bool(n and n[0].stands_for(x, rules.decimal_places)) for n, x in zip(answer, key, strict=True)]


def _zero_near(gap: Callable[[Exact], Real | None], start: Exact) -> Exact | None:
    """Take one step of Newton's method, which is exact for a straight line and close enough for a rounded answer."""
    here, beside = gap(start), gap(start + _STEP)
    if here is None or beside is None:
        return None
    # The scale keeps the small difference of two irrational numbers.
    height, rise = nearly(here * 10**30), nearly(beside * 10**30) - nearly(here * 10**30)
    return start - _STEP * Fraction(height, rise) if rise else None
