"""Formulas with given keys. One is right if it is the same function."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec import field
from msgspec.structs import replace

from grader.answers.forms import Chance, Form, Number
from grader.answers.formula import FormulaType, point_text, where_differs
from grader.answers.formulas import FormulasType, Several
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

    @cached_property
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
            raise UnreadableError("This formula is too complicated to be checked automatically.") from None
        if point is None:
            return RIGHT
        mistake = next((name for name, slip in self.slips if self.agrees(answer, parse(slip), rules)), None)
        if mistake or not (has_decimals(answer) and self.agrees(answer, key, Rules(decimal_places=1))):
            return Verdict(0, (_failing(answer, point), self.hint), mistake)
        if rules.decimal_places is None:
            return Verdict(0, ("Your formula has a rounded decimal, but this question needs exact numbers.",))
        return Verdict(
            0,
            (
                "A number in your formula is rounded too much. "
                f"Give at least {rules.decimal_places} decimal places, or a fraction.",
            ),
        )

    def judge_all(self, readings: Sequence[Formula], rules: Rules) -> Verdict | None:
        """Give the verdict on an unclear answer if no reading of it could earn anything, or else None."""
        with suppress(UnreadableError), limited():
            if not self.follows and not any(self.judge(reading, rules).credit for reading in readings):
                return Verdict(
                    0, ("Your formula can be read in more than one way, but none of these is right.", self.hint)
                )
        return None

    def followed(self, link: Link, readings: Sequence[Any]) -> Formula | None:
        key = by_formula(link, readings)
        return key if key and set(names_in(key)) <= self.answer_type.box.keys() else None

    def agrees(self, answer: Formula, key: Formula, rules: Rules) -> bool:
        with suppress(TooHardError):
            return where_differs(answer, key, self.answer_type.box, rules.decimal_places) is None
        return False


class GivenFormulas(Question[Several], frozen=True, kw_only=True, tag="formulas"):
    """A formula for each of `names`, each of which earns its share. A slip is a mistake's whole answer.

    Each of `judges` has its own follow-through rule, if any. The one link of the whole lists the parts that those take.
    """

    names: tuple[str, ...]
    judges: tuple[GivenFormula, ...]
    slips: tuple[tuple[str, tuple[str, ...]], ...] = ()
    hint: str = ""
    # Other ways of writing a name.
    spellings: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def all_names(self) -> list[str]:
        return list(self.names)

    @cached_property
    def answer_type(self) -> FormulasType:
        return FormulasType.of(self.names, [judge.answer_type for judge in self.judges], self.spellings)

    @property
    def model_answer(self) -> str:
        return self.show(tuple(parse(judge.key) for judge in self.judges))

    def form(self, chance: Chance) -> Form:
        fields: list[Number] = []
        for place, (name, judge) in enumerate(zip(self.names, self.judges, strict=True)):
            form = replace(judge, slips=tuple((slip, texts[place]) for slip, texts in self.slips)).form(chance)
            fields += [Number(f"{name} at{x.label[2:]}", x.key) for x in form.fields if isinstance(x, Number)]
        return Form(tuple(fields), "Work out the formulas, and give their values at these points.")

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.show(tuple(map(parse, slip)))) for name, slip in self.slips]

    def judge(self, answer: Several, rules: Rules) -> Verdict:
        said = []
        for name, judge, given in zip(self.names, self.judges, answer, strict=True):
            if given is None:
                said.append(f"You gave no formula for {name}.")
            elif not (verdict := judge.judge(given, rules)).credit:
                said.append(f"For {name}, {verdict.reasons[0][0].lower()}{verdict.reasons[0][1:]}")
        if not said:
            return RIGHT
        slips = (name for name, slip in self.slips if self.agrees(answer, tuple(map(parse, slip)), rules))
        return Verdict(1 - Fraction(len(said), len(answer)), (*said, self.hint), next(slips, None))

    def followed(self, link: Link, readings: Sequence[Any]) -> Several | None:
        keys = tuple(
            judge.followed(judge.follows[0], readings_for(judge.follows[0], link, readings))
            if judge.follows
            else parse(judge.key)
            for judge in self.judges
        )
        return keys if all(keys) else None

    def agrees(self, answer: Several, key: Several, rules: Rules) -> bool:
        triples = zip(self.judges, answer, key, strict=True)
        return all(given and wanted and judge.agrees(given, wanted, rules) for judge, given, wanted in triples)


def readings_for(rule: Link, whole: Link, readings: Sequence[Any]) -> list[Any]:
    """Pick the answers that `rule` takes from those that `whole` takes."""
    return [readings[whole.parts.index(part)] for part in rule.parts]


def _failing(answer: Formula, point: Point) -> str:
    value = value_at(answer, point)
    fact = "is undefined" if value is None else f"gives {as_text(end_formula(value))}, which is not right"
    return f"At {point_text(point)}, your formula {fact}."
