"""Follow-through rules as a family writes them, which is as arithmetic on `answer_to`, and as a build stores them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from grader.judges.follow_through import Link, Source, source_name
from grader.judges.rules import Rules
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact, simplest
from solver.formulas.grammar import expression
from solver.formulas.printing import as_text
from solver.formulas.tree import Call, Formula, Name, Number, Operand, as_formula, nodes, rewritten

Follows = Formula | Sequence[Formula] | None


@dataclass(frozen=True)
class _Earlier(Name):
    part: str
    position: int
    at: tuple[tuple[str, Formula], ...]


def answer_to(part: str, position: int = 0, /, **at: Operand) -> Formula:
    """Stand for the student's answer to another part, as in `follows=100 - 2 * answer_to("price")`.

    `position` picks one number of a vector. For a formula, `at` gives values to its variables.
    """
    if not isinstance(position, int):
        raise InputError(f"answer_to takes a position from 0, and not {quoted(position)}.")
    return _Earlier("answer", part, position, tuple((name, as_formula(value)) for name, value in at.items()))


def links(follows: Follows, *, for_number: bool = False) -> tuple[Link, ...]:
    rules = [follows] if isinstance(follows, Formula) else follows or ()
    if not all(isinstance(rule, Formula) for rule in rules):
        raise InputError('follows cannot be text. Write it as expression("y >= a", a=answer_to("price")).')
    return tuple((for_number and _linear_link(rule)) or _formula_link(rule) for rule in rules)


def check_rules(name: str, question: Any, ask: Callable[[str], Any], parts: Collection[str]) -> None:
    """Refuse a rule of the part `name` that does not lead from the other parts' keys to its own."""
    for link in question.follows:
        if strangers := [each for each in link.parts if each not in parts or each == name]:
            raise InputError(f"the part {quoted(name)} follows from {quoted(strangers[0])}, which is no other part.")
        if all(sources := list(map(ask, link.parts))):
            key = question.followed(link, [source.read(source.model_answer) for source in sources])
            if key is None or not question.agrees(question.read(question.model_answer), key, Rules()):
                raise InputError(
                    f"in the part {quoted(name)}, `follows` does not give the key when the earlier answers are right. "
                    "Check its arithmetic, positions and variables. For a range it has to be a condition."
                )


def _linear_link(rule: Formula) -> Link | None:
    """Store a rule that is linear in one part's numbers as its coefficients, which needs no grammar to grade."""
    parts = {node.part for node in nodes(rule) if isinstance(node, _Earlier)}
    terms = _terms(rule) if len(parts) == 1 else None
    return Link("linear", tuple(parts), tuple(map(simplest, terms))) if terms else None


def _terms(rule: Formula) -> list[Exact] | None:
    """Give the constant and then a coefficient for each position, or None if the rule is not linear."""
    match rule:
        case Number(value):
            return [value]
        case _Earlier(position=position, at=()):
            return [*[0] * (position + 1), 1]
        case Call("negative", (argument,)):
            terms = _terms(argument)
            return terms and [-term for term in terms]
        case Call(sign, (left, right)) if (first := _terms(left)) and (second := _terms(right)):
            if sign in ("+", "-"):
                return [a + b if sign == "+" else a - b for a, b in zip_longest(first, second, fillvalue=0)]
            if sign == "*" and 1 in (len(first), len(second)):
                return [a * b for a in first for b in second]
            if sign == "/" and len(second) == 1 and second[0]:
                return [Fraction(a, second[0]) for a in first]
    return None


def _formula_link(rule: Formula) -> Link:
    parts: list[str] = []
    sources: list[Source] = []

    def named(node: Formula) -> Formula:
        if not isinstance(node, _Earlier):
            return node
        if node.part not in parts:
            parts.append(node.part)
        at = {name: as_text(rewritten(value, named)) for name, value in node.at}
        sources.append(Source(parts.index(node.part), node.position, at))
        return Name(source_name(len(sources) - 1))

    text = as_text(rewritten(rule, named))
    expression(text)  # A rule that is past the limits fails now, and not when it is graded.
    return Link("formula", tuple(parts), formula=text, sources=tuple(sources))
