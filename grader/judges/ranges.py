"""For which values of a variable something holds. A wrong answer is shown a value at which it fails."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.answers.forms import Chance, Form
from grader.answers.range import Range, RangeType, range_text
from grader.board import Board
from grader.judges import reasons
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.follow_through import Link, by_formula
from grader.judges.numbers import rounds_down, rounds_up
from grader.judges.rules import Rules
from grader.reading.numbers import Written
from solver.formulas.equality import round_points
from solver.formulas.grammar import parse_condition
from solver.formulas.inequalities import solutions
from solver.formulas.limits import FormulaError
from solver.formulas.printing import as_text
from solver.formulas.ranges import box_of, end_formula, intervals_of
from solver.intervals import Interval, Intervals, combined, ends_of, holds, samples
from solver.strategic.dominance import Remaining, dominators
from solver.strategic.game import Cell, Strategy
from solver.strategic.parameter import ParameterGame
from solver.surds import Real, Surd

_CUTS = 5


class RangeQuestion(Question[Range], frozen=True, kw_only=True):
    """An end may be rounded into the range, which is its safe side. Right ends, wrongly closed, earn half."""

    @cached_property
    def answer_type(self) -> RangeType:
        return RangeType.of("x")

    @property
    def wanted(self) -> Intervals:
        raise NotImplementedError

    @property
    def within(self) -> Interval:
        """The values that the variable can take. What an answer says of any others does not count."""
        return Interval()

    def decoys(self, chance: Chance) -> Iterable[Sequence[Real]]:
        """Give points of the same sort as the key's ends, in groups from the most alike."""
        raise NotImplementedError

    def why_not(self, x: Real) -> str:
        """Say what is wrong with an answer that differs from the key at `x`."""
        raise NotImplementedError

    @property
    def model_answer(self) -> str:
        return range_text(self.wanted, self.answer_type.variable)

    def form(self, chance: Chance) -> Form:
        cuts = set(ends_of(self.wanted)) - set(ends_of([self.within]))
        for spare in self.decoys(chance):
            while len(cuts) < _CUTS and (unused := [x for x in spare if x not in cuts]):
                cuts.add(unused[chance(len(unused))])
        return self.answer_type.form(Range(self.wanted, {}), list(cuts), self.within)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        key = self._clipped(self.wanted)
        if len(set(ends_of(key))) < len(ends_of(key)):  # a single point or gap, which would vanish
            return []
        flipped = tuple(Interval(low, high, not with_low, not with_high) for low, high, with_low, with_high in key)
        return [("open-closed-end", range_text(flipped if ends_of(key) else key, self.answer_type.variable))]

    def judge(self, answer: Range, rules: Rules) -> Verdict:
        key = self._clipped(self.wanted)
        given = self._as_meant(answer, key, rules)
        points = samples(ends_of((*given, *key)))
        differing = [x for x in (*points[::2], *points[1::2]) if holds(given, x) != holds(key, x)]
        if not differing:
            return RIGHT
        if [each[:2] for each in given] == [each[:2] for each in key]:
            reasons = (*self._rounding(answer, differing[0]), self.why_not(differing[0]))
            return Verdict(Fraction(1, 2), reasons, "open-closed-end")
        return Verdict(0, (self.why_not(differing[0]),))

    def agrees(self, answer: Range, key: Intervals, rules: Rules) -> bool:
        return self._as_meant(answer, self._clipped(key), rules) == self._clipped(key)

    def _rounding(self, answer: Range, end: Real) -> tuple[str, ...]:
        """Say so if the end that is in question was typed as a rounded decimal."""
        if end in ends_of(answer.intervals):
            return ()
        return (f"The rounded endpoint in your answer was read as {as_text(end_formula(end))}.",)

    def _clipped(self, intervals: Intervals) -> Intervals:
        return combined([each, self.within] for each in intervals)

    def _as_meant(self, answer: Range, key: Intervals, rules: Rules) -> Intervals:
        """Give the answer with the key's ends in place of the decimals that stand for them."""
        ends, places = ends_of(key), rules.decimal_places
        lows = [low for low, high, *_ in key if low not in (None, high)]
        highs = [high for low, high, *_ in key if high not in (None, low)]

        def exact(end: Real | None, alike: Sequence[Real | None], inwards: Callable[..., bool]) -> Real | None:
            if end is None or isinstance(end, Surd) or end in ends:
                return end
            typed = Written(end, answer.places.get(end, 0))
            meant = (x for x in ends if typed.stands_for(x, places) or (x in alike and inwards(typed, x, places)))
            return next(meant, end)

        return self._clipped(
            tuple(
                each._replace(low=exact(each.low, lows, rounds_up), high=exact(each.high, highs, rounds_down))
                for each in answer.intervals
            )
        )


class GivenRange(RangeQuestion, frozen=True, kw_only=True, tag="given_range"):
    """`key` and `slips` are standard text. `variable` is a name, or a range such as `0 < d < 1`."""

    key: str
    variable: str
    slips: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    words: tuple[str, ...] = ()

    @cached_property
    def answer_type(self) -> RangeType:
        return RangeType.of(next(iter(box_of((self.variable,)))), self.words, in_percent=self.units.is_percent)

    @property
    def wanted(self) -> Intervals:
        return self._intervals(self.key)

    @property
    def within(self) -> Interval:
        return box_of((self.variable,))[self.answer_type.variable]

    def decoys(self, chance: Chance) -> Iterable[Sequence[Real]]:
        alike = [x for end in ends_of(self.wanted) or [0] for x in _like(end, chance)]
        slips = [end for _, slip in self.slips for end in ends_of(self._intervals(slip))]
        edges = ends_of([self.within])
        plain = [point[self.answer_type.variable] for point in round_points(box_of((self.variable,)))]
        return ([x for x in group if self.within.holds(x) and x not in edges] for group in (slips, alike, plain))

    def why_not(self, x: Real) -> str:
        fault = "should include" if holds(self.wanted, x) else "should not include"
        point = f"{self.answer_type.variable} = {as_text(end_formula(x))}"
        return f"Your answer {fault} {point}. {self.hint}".strip()

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [*self.slips, *RangeQuestion.mistaken_answers(self)]

    def judge(self, answer: Range, rules: Rules) -> Verdict:
        verdict = RangeQuestion.judge(self, answer, rules)
        given, key = self._as_meant(answer, self.wanted, rules), self.wanted
        if verdict != RIGHT and key and all(low is not None and low == high for low, high, *_ in (*given, *key)):
            # Single values make a list, in which each wrong one cancels a right one.
            net = sum(1 if each in key else -1 for each in given)
            verdict = verdict._replace(credit=Fraction(max(net, 0), len(key)))
        slips = (name for name, slip in self.slips if self.agrees(answer, self._intervals(slip), rules))
        return verdict if verdict == RIGHT else verdict._replace(mistake=next(slips, verdict.mistake))

    def followed(self, link: Link, readings: Sequence[Any]) -> Intervals | None:
        condition = by_formula(link, readings)
        with suppress(FormulaError):
            return solutions(condition, self.answer_type.variable, self.within) if condition else None
        return None

    def _intervals(self, text: str) -> Intervals:
        if text in ("none", f"all {self.answer_type.variable}"):
            return () if text == "none" else (Interval(),)
        return intervals_of(parse_condition(text), self.answer_type.variable)


def _like(end: Real, chance: Chance) -> list[Real]:
    """Give numbers that look like `end`, round a centre that is drawn so that `end` need not lie in the middle."""
    if isinstance(end, Surd):
        return [end * Fraction(above, below) for above in range(1, 4) for below in range(1, 4)]
    belows = [1] if end.denominator == 1 else range(max(end.denominator - 2, 2), end.denominator + 3)
    shift = chance(7) - 3
    return sorted({Fraction(end * below // 1 + shift + step, below) for below in belows for step in range(-3, 4)})


class ParameterRange(RangeQuestion, frozen=True, kw_only=True, tag="range"):
    """Where `cell` is an equilibrium, or else where `strategy` is dominated."""

    board: Board
    game: ParameterGame
    key: Intervals
    cell: Cell | None = None
    strategy: Strategy | None = None

    @property
    def wanted(self) -> Intervals:
        return self.key

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        """A dominator that is named has to be one somewhere in the range."""
        if not (worse := self.strategy):
            return ()
        games = [self.game.at(x) for x in samples(ends_of(self.key)) if holds(self.key, x) and not isinstance(x, Surd)]
        game, everything = self.board.game, Remaining.all_of(self.board.game)
        true = {game.label(better) for each in games for better in dominators(each, worse, everything)}
        return tuple(f"by {label}" for label in (*game.rows, *game.cols) if not any(t.startswith(label) for t in true))

    def decoys(self, chance: Chance) -> Iterable[Sequence[Real]]:
        ties = self.game.ties()
        return ties, sorted({x + step for x in (*ties, 0) for step in (-2, -1, 1, 2)})

    def why_not(self, x: Real) -> str:
        # The key's ends are rational, so an irrational end of the answer is wrong in a gap beside it too.
        if isinstance(x, Surd):
            return f"Check your answer at x = {as_text(end_formula(x))}."
        board = replace(self.board, game=self.game.at(x))
        if holds(self.key, x):
            fact = "neither player gains by switching" if self.cell else "the strategy is dominated"
            return f"Your answer should include x = {x}. At that value, {fact}."
        if self.cell:
            return f"Your answer should not include x = {x}. {reasons.not_equilibrium(board, self.cell)}"
        assert self.strategy
        return (
            f"Your answer should not include x = {x}. "
            f"{reasons.not_dominated(board, self.strategy, Remaining.all_of(board.game))}"
        )
