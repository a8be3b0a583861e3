"""A formula with a given key. It is right if it is the same function."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from grader.answers.forms import Chance, Form
from grader.answers.formula import FormulaType, point_text, where_differs
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.follow_through import Link, by_formula
from grader.judges.rules import Rules
from grader.reading.errors import UnreadableError
from solver.formulas.equality import value_at
from solver.formulas.grammar import parse
from solver.formulas.limits import TooHardError, limited
from solver.formulas.polynomials import Point
from solver.formulas.printing import as_text
from solver.formulas.ranges import end_formula
from solver.formulas.tree import Formula, has_decimals, names_in


class GivenFormula(Question[Formula], frozen=True, kw_only=True, tag="formula"):
    """`key` and `slips` are standard text. Each of `variables` is a name, or a range outside which nothing counts."""

    key: str
    variables: tuple[str, ...]
    slips: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    words: tuple[str, ...] = ()

    @property
    def answer_type(self) -> FormulaType:
        return FormulaType.of(self.variables, self.words)

    @property
    def model_answer(self) -> str:
        return self.key

    def form(self, chance: Chance) -> Form:
        return self.answer_type.form(parse(self.key), [parse(slip) for _, slip in self.slips])

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return list(self.slips)

    def judge(self, answer: Formula, rules: Rules) -> Verdict:
        key = parse(self.key)
        try:
            point = where_differs(answer, key, self.answer_type.box, rules.decimal_places)
        except TooHardError:
            raise UnreadableError("It cannot be decided automatically whether this formula is right.") from None
        if point is None:
            return RIGHT
        mistake = next((name for name, slip in self.slips if self.agrees(answer, parse(slip), rules)), None)
        if mistake or not (has_decimals(answer) and self.agrees(answer, key, Rules(decimal_places=1))):
            return Verdict(0, (_failing(answer, point), self.hint), mistake)
        if rules.decimal_places is None:
            return Verdict(0, ("A decimal in it is rounded, and this question wants exact numbers.",))
        return Verdict(0, (f"A decimal in it is rounded too far: give {rules.decimal_places} places, or a fraction.",))

    def judge_all(self, readings: Sequence[Formula], rules: Rules) -> Verdict | None:
        """Give the verdict on an unclear answer if no reading of it could earn anything, or else None."""
        with suppress(UnreadableError), limited():
            if not self.follows and not any(self.judge(reading, rules).credit for reading in readings):
                return Verdict(0, ("It can be read in more than one way, and none of them is right.", self.hint))
        return None

    def followed(self, link: Link, readings: Sequence[Any]) -> Formula | None:
        key = by_formula(link, readings)
        return key if key and set(names_in(key)) <= self.answer_type.box.keys() else None

    def agrees(self, answer: Formula, key: Formula, rules: Rules) -> bool:
        with suppress(TooHardError):
            return where_differs(answer, key, self.answer_type.box, rules.decimal_places) is None
        return False


def _failing(answer: Formula, point: Point) -> str:
    value = value_at(answer, point)
    fact = "has no value" if value is None else f"gives {as_text(end_formula(value))}, which is not right"
    return f"Try {point_text(point)}: there your formula {fact}."
