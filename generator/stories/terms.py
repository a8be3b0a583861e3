"""A formula as an instructor writes it, which may name her numbers, facts of the game, and answers to other parts."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from solver.exact import MAX_DIGITS, decimal_places, exact, plain
from solver.formulas.evaluation import evaluate, is_true
from solver.formulas.grammar import FUNCTIONS, ROUNDINGS, parse, parse_condition
from solver.formulas.limits import MAX_LENGTH
from solver.formulas.ranges import end_formula
from solver.formulas.tree import Call, Comparison, Formula, Name, Number, has_decimals, names_in, nodes
from solver.surds import Real, Surd

ANSWER = "answer"
RESERVED = (*FUNCTIONS, "and", "or", "not")
NAME = r"[^\W\d]\w*"

_SIGNS = str.maketrans("−–×·÷", "--**/")
_TOO_LARGE = 10**MAX_DIGITS


@dataclass(frozen=True)
class Vocabulary:
    """What a formula may name. `facts` says of each whether it is a condition. `letters` stay unknown."""

    numbers: tuple[str, ...] = ()
    letters: tuple[str, ...] = ()
    facts: Mapping[str, bool] = field(default_factory=dict)
    # The parts whose answers it may use, and those of them that it may name by their ids alone.
    parts: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()


class Reference(NamedTuple):
    """A fact such as `dominant(Up)`, or an answer such as `answer(price)`."""

    name: str
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Term:
    """In `formula`, a name stands in for each of the `references`."""

    text: str
    formula: Formula
    references: Mapping[str, Reference] = field(default_factory=dict)

    @property
    def names(self) -> set[str]:
        """The names that it holds, also within the brackets of a reference."""
        within = (text for reference in self.references.values() for text in reference.arguments)
        return {*names_in(self.formula), *re.findall(NAME, " ".join(within))}

    @property
    def names_an_answer(self) -> bool:
        return any(reference.name == ANSWER for reference in self.references.values())

    def filled(self, numbers: Mapping[str, Formula], look_up: Callable[[Reference], Formula | bool]) -> Formula:
        """Put in the numbers and the references. A case that does not arise is left out, and never looked up."""

        def put(node: Formula) -> Formula:
            match node:
                case Name(name) if name in self.references:
                    found = look_up(self.references[name])
                    return Number(int(found)) if isinstance(found, bool) else found
                case Name(name):
                    return numbers.get(name, node)
                case Comparison(_, (Name(name) as fact, _)) if name in self.references and _is_condition(put(fact)):
                    return put(fact)
                case Call("if", (condition, then, otherwise)) if not names_in(known := put(condition)):
                    return put(then if is_true(known) else otherwise)
                case Call("and" | "or" as word, (left, right)) if not names_in(known := put(left)):
                    return put(right) if is_true(known) == (word == "and") else known
                case Call(function, (value, *_)) if function in ROUNDINGS and set(names_in(put(value))) - {ANSWER}:
                    raise InputError(f"in {quoted(self.text)}, a letter that stays unknown cannot be rounded.")
                case Call() | Comparison():
                    return replace(node, arguments=tuple(map(put, node.arguments)))
            return node

        return put(self.formula)


def read_term(value: object, vocabulary: Vocabulary, *, is_condition: bool = False) -> Term:
    text = formula_text(value)
    source, references = _with_stand_ins(text, vocabulary)
    formula = (parse_condition if is_condition else parse)(source)
    for name in names_in(formula):
        if name not in (*references, *vocabulary.numbers, *vocabulary.letters):
            raise _not_known(text, name, vocabulary)
    return Term(text, formula, references)


def formula_text(value: object) -> str:
    """Give a formula, or a number that was typed without quotes, as text with plain signs."""
    if isinstance(value, Decimal):
        return plain(exact(value)) if "E" in str(value) or not value.is_finite() else str(value)
    if type(value) not in (str, int) or not str(value).strip():
        raise InputError(f'{quoted(value)} is not valid. Write a number, or a formula in quotes such as "a - 2*c".')
    return str(value).strip().translate(_SIGNS)


def arguments_in(text: str) -> list[str]:
    """Split a text at the commas that stand outside brackets and quotes."""
    pieces, depth = [""], 0
    for token in re.findall(r'"[^"]*"|.', text, re.DOTALL):
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces]


def value_of(formula: Formula) -> Real:
    """Work out a formula that has no letters left, and refuse a value that is too long for a sheet."""
    return usable(evaluate(formula))


def usable(value: Real) -> Real:
    for node in nodes(end_formula(value)) if type(value) is not int or abs(value) >= _TOO_LARGE else ():
        if isinstance(node, Number) and node.value >= _TOO_LARGE:
            raise InputError(f"it comes to a number of more than {MAX_DIGITS} digits, which is too large for a sheet.")
    return value


def spelt(value: Real, *, as_decimal: bool) -> Formula:
    """Give the formula that spells a value: as a decimal if that is wanted and exact, or else as a fraction."""
    if isinstance(value, Surd) or not as_decimal or not (places := decimal_places(value)):
        return end_formula(value)
    return Number(value, places) if value > 0 else -Number(-value, places)


def worked_out(formula: Formula) -> Formula:
    """Spell the value of a formula without letters. It is a decimal if the formula holds one."""
    return spelt(value_of(formula), as_decimal=has_decimals(formula))


def _is_condition(formula: Formula) -> bool:
    return isinstance(formula, Comparison) or (isinstance(formula, Call) and formula.function in ("and", "or", "not"))


def _with_stand_ins(text: str, vocabulary: Vocabulary) -> tuple[str, dict[str, Reference]]:
    """Put a name in place of each reference, since the grammar knows no labels. Her own names come first."""
    source, place, references = "", 0, dict[str, Reference]()
    while len(text) <= MAX_LENGTH and (word := re.compile(NAME).search(text, place)):
        name, end = word[0], word.end()
        is_own = name in (*vocabulary.numbers, *vocabulary.letters, *RESERVED)
        is_answer = name in (ANSWER, *vocabulary.questions) and bool(vocabulary.parts)
        if is_own or not (is_answer or name in vocabulary.facts):
            source, place = source + text[place:end], end
            continue
        arguments, end = _bracketed(text, end)
        # A question's id is short for its answer.
        reference = (
            Reference(ANSWER, (name, *arguments)) if is_answer and name != ANSWER else Reference(name, arguments)
        )
        stand_in = re.sub(r"\W", "_", text[word.start() : end])
        while references.setdefault(stand_in, reference) != reference:
            stand_in += "_"
        is_condition = not is_answer and vocabulary.facts[name]
        source += text[place : word.start()] + (f"({stand_in} = 1)" if is_condition else f"{stand_in} ")
        place = end
    return (source + text[place:]).rstrip(), references


def _bracketed(text: str, start: int) -> tuple[tuple[str, ...], int]:
    """Give what stands in the brackets that open at `start`, if any do, and the place after them."""
    depth = 0
    for token in re.compile(r'"[^"]*"|[()]').finditer(text, start) if text[start : start + 1] == "(" else ():
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            inside = arguments_in(text[start + 1 : token.start()])
            return tuple(each.strip("\"'") for each in inside if each), token.end()
    return (), start


def _not_known(text: str, name: str, vocabulary: Vocabulary) -> InputError:
    own: Collection[str] = (*vocabulary.numbers, *vocabulary.letters)
    if re.search(r"\b(?:floor|ceil|ceiling|int)\(", text):
        remedy = "To round to a whole number, write round_up(a/b), round_down(a/b) or round(a/b)."
    elif len(name) > 1 and all(letter in own for letter in name):
        remedy = f"For a product, write {'*'.join(name)}."
    elif own:
        remedy = f"The names that can be used here are {listed(own)}. Correct it, or add it to numbers."
    else:
        remedy = "Add it to numbers, before any formula that uses it."
    facts = f" The facts of the game are {listed(vocabulary.facts)}." if vocabulary.facts and len(name) > 3 else ""
    return InputError(f"in {quoted(text)}, {quoted(name)} is not known. {remedy}{facts}")
