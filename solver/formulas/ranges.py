"""Conditions on one variable, such as `0 < d ≤ 1/2`, as the intervals that they describe, and back."""

from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import pairwise

from inputs.phrasing import quoted
from solver.formulas.cells import Box
from solver.formulas.evaluation import evaluate, is_true
from solver.formulas.grammar import parse, parse_condition
from solver.formulas.limits import FormulaError, TooHardError, limited
from solver.formulas.printing import as_text
from solver.formulas.tidying import tidied
from solver.formulas.tree import Comparison, Formula, Name, as_formula, call, names_in, nodes, uses
from solver.intervals import Interval, Intervals, where
from solver.surds import MAX_ROOTS, Real, Surd, roots_in

MAX_VARIABLES = 6


def ends_in(condition: Formula, variable: str) -> list[Formula]:
    """Give what the variable is compared with. Raise FormulaError unless it stands alone, against numbers."""
    ends = []
    for node in nodes(condition):
        for pair in pairwise(node.arguments) if isinstance(node, Comparison) else ():
            others = [side for side in pair if side != Name(variable)]
            if not others or any(map(names_in, others)):
                raise FormulaError(
                    f"{quoted(as_text(node))} is not solved for {variable}. Put {variable} alone on one side of each "
                    "inequality, and a number on the other."
                )
            ends += others
    if uses(condition, "whole"):
        raise FormulaError("a range is made of intervals, so it cannot use whole(...). Leave that condition out.")
    return ends


@lru_cache(maxsize=1024)
def intervals_of(condition: Formula, variable: str) -> Intervals:
    with limited():
        ends = list(map(evaluate, ends_in(condition, variable)))
        # Any two ends can then be compared.
        if any(2 * len(roots_in(end)) > MAX_ROOTS for end in ends):
            raise TooHardError(
                f"an end of a range can contain at most {MAX_ROOTS // 2} different square roots. Simplify it."
            )
        return where(lambda x: is_true(condition, {variable: x}), ends)


def end_formula(end: Real) -> Formula:
    return tidied(as_formula(end)) if isinstance(end, Surd) else as_formula(end)


def condition_of(intervals: Intervals, variable: str, spelt: Callable[[Real], Formula] = end_formula) -> Formula:
    """Give the condition for some intervals, which are neither nothing nor the whole line."""

    def piece(interval: Interval) -> Formula:
        low, high, with_low, with_high = interval
        name, above, below = Name(variable), "≤" if with_low else "<", "≤" if with_high else "<"
        if low is None:
            assert high is not None
            return Comparison((below,), (name, spelt(high)))
        if high is None:
            return Comparison(("≥" if with_low else ">",), (name, spelt(low)))
        if low == high:
            return Comparison(("=",), (name, spelt(low)))
        return Comparison((above, below), (spelt(low), name, spelt(high)))

    return reduce(lambda left, right: call("or", left, right), map(piece, intervals))


@lru_cache(maxsize=1024)
def box_of(variables: tuple[str, ...]) -> Box:
    """Read the variables of a question, each a name such as `y` or a range such as `0 <= y <= 150`."""
    box = dict(map(_variable, variables))
    if not 0 < len(box) == len(variables) <= MAX_VARIABLES:
        raise FormulaError(f"a question needs from 1 to {MAX_VARIABLES} variables. Name each of them once.")
    return box


def _variable(text: str) -> tuple[str, Interval]:
    if text.isidentifier():
        return as_text(parse(text)), Interval()
    condition = parse_condition(text)
    names = names_in(condition)
    intervals = intervals_of(condition, names[0]) if len(names) == 1 else ()
    if len(intervals) == 1:
        low, high = intervals[0][:2]
        if (low is None or low != high) and not any(isinstance(end, Surd) for end in (low, high)):
            return names[0], intervals[0]
    raise FormulaError(
        f"{quoted(text)} is not an interval for one variable, with whole numbers or fractions at its ends. Write it "
        'like "0 <= y <= 150".'
    )
