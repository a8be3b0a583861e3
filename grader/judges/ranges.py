"""For which x something holds. A wrong answer is shown an x at which it fails."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from grader.answers.base import Control
from grader.answers.forms import Chance, Form, ticks
from grader.judges import reasons
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.numbers import rounds_down, rounds_up
from grader.judges.rules import Rules
from grader.reading.intervals import Range, read_range
from grader.reading.numbers import Written
from solver.exact import Exact
from solver.intervals import Interval, Intervals, holds, samples
from solver.strategic.dominance import Remaining
from solver.strategic.game import Cell, Strategy
from solver.strategic.parameter import ParameterGame

_CUTS = 5


def range_text(intervals: Intervals) -> str:
    def piece(interval: Interval) -> str:
        low, high, with_low, with_high = interval
        if low is None:
            return "all x" if high is None else f"x {'≤' if with_high else '<'} {high}"
        if high is None:
            return f"x {'≥' if with_low else '>'} {low}"
        return f"x = {low}" if low == high else f"{low} {'≤' if with_low else '<'} x {'≤' if with_high else '<'} {high}"

    return " or ".join(map(piece, intervals)) or "none"


class ParameterRange(Question[Range], frozen=True, kw_only=True, tag="range"):
    """Where `cell` is an equilibrium, or else where `strategy` is dominated.

    An end may be rounded into the range, which is its safe side. Right ends, wrongly closed, earn half.
    """

    game: ParameterGame
    key: Intervals
    cell: Cell | None = None
    strategy: Strategy | None = None

    @property
    def model_answer(self) -> str:
        return range_text(self.key)

    @property
    def control(self) -> Control:
        return Control("keys", (("x", "<", "≤", ">", "≥", "or"),))

    def form(self, chance: Chance) -> Form:
        """The line is cut at the key's ends, and at other points of the same sort, which hide them."""
        cuts, ties = set(samples(self.key)[1::2]), self.game.ties()
        nearby = sorted({x + step for x in (*ties, 0) for step in (-2, -1, 1, 2)})
        for spare in (ties, nearby):
            while len(cuts) < _CUTS and (unused := [x for x in spare if x not in cuts]):
                cuts.add(unused[chance(len(unused))])
        pieces = []
        for low, high in pairwise([None, *sorted(cuts), None]):
            pieces += [Interval(low, high)] + [Interval(high, high, True, True)] * (high is not None)
        right = [piece for piece, x in zip(pieces, samples(pieces), strict=True) if holds(self.key, x)]
        return ticks(
            pieces, right, lambda piece: range_text((piece,)), "Choose every piece of the number line where that holds."
        )

    def mistaken_answers(self) -> list[tuple[str, str]]:
        ends = [end for interval in self.key for end in interval[:2] if end is not None]
        if len(set(ends)) < len(ends):  # a single point or gap, which would vanish
            return []
        flipped = tuple(Interval(low, high, not with_low, not with_high) for low, high, with_low, with_high in self.key)
        return [("open-closed-end", range_text(flipped))]

    def read(self, text: str) -> Range:
        return read_range(text)

    def show(self, answer: Range) -> str:
        return range_text(answer.intervals)

    def judge(self, answer: Range, rules: Rules) -> Verdict:
        given = self._unrounded(answer, rules.decimal_places)
        points = samples((*given, *self.key))
        differing = [x for x in (*points[::2], *points[1::2]) if holds(given, x) != holds(self.key, x)]
        if not differing:
            return RIGHT
        if [each[:2] for each in given] == [each[:2] for each in self.key]:
            return Verdict(Fraction(1, 2), (self._at(differing[0]),), "open-closed-end")
        return Verdict(0, (self._at(differing[0]),))

    def _unrounded(self, answer: Range, places: int | None) -> Intervals:
        """The answer, with the key's ends in place of the decimals that stand for them."""
        ends = samples(self.key)[1::2]
        lows = [low for low, high, *_ in self.key if low not in (None, high)]
        highs = [high for low, high, *_ in self.key if high not in (None, low)]

        def exact(end: Exact | None, alike: Sequence[Exact | None], inwards: Callable[..., bool]) -> Exact | None:
            if end is None or end in ends:
                return end
            typed = Written(end, answer.places.get(end, 0))
            meant = (x for x in ends if typed.stands_for(x, places) or (x in alike and inwards(typed, x, places)))
            return next(meant, end)

        return tuple(
            each._replace(low=exact(each.low, lows, rounds_up), high=exact(each.high, highs, rounds_down))
            for each in answer.intervals
        )

    def _at(self, x: Exact) -> str:
        board = replace(self.board, game=self.game.at(x))
        if holds(self.key, x):
            fact = "neither player gains by a switch" if self.cell else "it is dominated"
            return f"Try x = {x}, which your answer leaves out: there {fact}."
        if self.cell:
            return f"Try x = {x}. {reasons.not_equilibrium(board, self.cell)}"
        assert self.strategy
        return f"Try x = {x}. {reasons.not_dominated(board, self.strategy, Remaining.all_of(board.game))}"
