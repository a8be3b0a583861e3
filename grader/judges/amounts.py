"""Numbers that are not right as they were read, but may be in other units or in another country's notation."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations, product
from typing import Any

from grader.answers.range import Range
from grader.answers.roots import nearly
from grader.judges.base import Question
from grader.judges.measures import is_paid
from grader.judges.numbers import NumberQuestion
from grader.reading import cues
from grader.reading.errors import UnreadableError
from grader.reading.numbers import Written
from grader.reading.units import PERCENT, names_a_scale
from inputs.phrasing import quoted
from solver.formulas.tree import Formula, Number, names_in, nodes
from solver.intervals import ends_of

# Two amounts are of one size if neither is this many times the other.
_SAME_SIZE = 10
# Shares and percentages are too close together for that, so one has to be about the key itself.
_SAME_SHARE = Fraction(103, 100)
_FOR_A_MINUS = re.compile(rf"(?i)\( ?[$£€]?\d+(?:\.\d+)? ?\)|\b(?:{'|'.join(cues.FALLING)})\b")
_SPLIT = re.compile(r"(?<![\d.])(?=(\d{1,3})([,.])(\d{1,9})(?![\d/]))")


def as_counted(question: Question[Any], text: str, answer: Any) -> Any:
    """Where a question itself says that it counts in thousands or the like, the right amount in full stands for it."""
    scale = question.units.scale
    if not (isinstance(question, NumberQuestion) and question.units.is_stated and scale > 1) or names_a_scale(text):
        return answer
    return Written(question.key) if answer.value == question.key * scale else answer


def check_amounts(question: Question[Any], text: str, answer: Any) -> None:
    """Raise UnreadableError if an answer that has lost marks may only have been counted or written in another way."""
    if 99 < sum(_sizes_in(answer)) < 101 and sum(_sizes_in(question.read(question.model_answer))) == 1:
        raise UnreadableError("These numbers look like percentages. Write % after each, or give fractions.")
    splits = _SPLIT.findall(text)
    if not (given := set(_sizes_in(answer))) or not (splits or question.units.mentioned):
        return
    wanted = set(_sizes_in(question.read(question.model_answer)))
    for before, mark, after in splits:
        meanings = {Fraction(f"{before}.{after}")} if mark == "," else set()
        meanings |= {Fraction(before + after)} if len(after) == 3 and int(before) else set()
        if meanings & wanted - given:
            sign = "comma" if mark == "," else "point"
            raise UnreadableError(
                f"The {sign} in {quoted(before + mark + after)} may mark decimals or thousands. "
                "Write decimals like 1.5, and thousands like 1500."
            )
    for one, other in permutations({1, *question.units.mentioned}, 2):
        is_share = PERCENT in (one, other)
        if is_share and 1 not in (one, other):
            continue
        spread = _SAME_SHARE if is_share else _SAME_SIZE
        strangers = [size * one / other for size in given if not _is_among([size], wanted, spread)]
        if _is_among(strangers, wanted, spread):
            raise UnreadableError("This may be the right amount in other units. Use the units of the problem.")


def check_signs(question: Question[Any], text: str, answer: Any) -> None:
    """Raise UnreadableError if a word, or an accountant's brackets, may stand for a minus sign that is missing."""
    asks_for_a_fall = isinstance(answer, Written) and not {*cues.FALLING}.isdisjoint(question.answer_type.names.words)
    if not (asks_for_a_fall or _FOR_A_MINUS.search(text)):
        return
    given, wanted = (list(_numbers_in(each)) for each in (answer, question.read(question.model_answer)))
    missing = [key.value for key in wanted if not any(number.stands_for(key.value, 1) for number in given)]
    opposites = [n.value for n in given if any(n._replace(value=-n.value).stands_for(key, 1) for key in missing)]
    if any(value > 0 for value in opposites) and _FOR_A_MINUS.search(text):
        raise UnreadableError(
            "A word or a pair of brackets here may stand for a minus sign. Write a negative number like -3."
        )
    if opposites and asks_for_a_fall:
        raise UnreadableError(
            "The minus sign here may just mean that the amount is a decrease. "
            "Write the size of a decrease as a positive number."
        )


def check_payment(question: Question[Any], answer: Any) -> None:
    """Raise UnreadableError if the right payment has a minus sign, as it would in the payer's own accounts."""
    if not (isinstance(question, NumberQuestion) and question.key > 0):
        return
    is_opposite = answer._replace(value=-answer.value).stands_for(question.key, 1)
    if is_opposite and is_paid(question.answer_type.names.words, question.other_things):
        raise UnreadableError(
            "The minus sign may just mean that the amount is paid. Write a payment as a positive number."
        )


def is_copied(sources: Iterable[tuple[Question[Any], Any]], answer: Any) -> bool:
    """Tell whether an answer follows from earlier ones with no work: it is 0, or numbers stand in for formulas.

    Zeros count as work only where they are looked up in a game, or a single one comes from numbers other than 0.
    """
    earlier = list(sources)
    given, taken = list(_sizes_in(answer)), [set(_sizes_in(reading)) for _, reading in earlier]
    is_looked_up = not any(taken) or any(question.matrix for question, _ in earlier)
    if set(given) == {0} and ({0} in taken or (len(given) > 1 and not is_looked_up)):
        return True
    bare = (question for question, reading in earlier if _letters_in(reading) == {False})
    return any(True in _letters_in(question.read(question.model_answer)) for question in bare)


def _letters_in(answer: Any) -> set[bool]:
    """Say of each formula in an answer whether it holds a letter."""
    formulas = answer if type(answer) is tuple else (answer,)
    return {bool(names_in(each)) for each in formulas if isinstance(each, Formula)}


def _numbers_in(answer: Any) -> Iterator[Written]:
    if isinstance(answer, Written):
        yield Written(nearly(answer.value), answer.places)
    elif isinstance(answer, tuple):
        yield from (number for each in answer for number in _numbers_in(each))


def _is_among(sizes: list[Fraction], others: set[Fraction], spread: Fraction | int) -> bool:
    return any(size < other * spread and other < size * spread for size, other in product(sizes, others))


def _sizes_in(answer: Any) -> Iterator[Fraction]:
    """Go through the numbers of an answer of any type, without their signs."""
    if isinstance(answer, Written):
        yield abs(Fraction(nearly(answer.value)))
    elif isinstance(answer, Range):
        yield from (abs(Fraction(nearly(end))) for end in ends_of(answer.intervals))
    elif isinstance(answer, Formula):
        yield from (abs(Fraction(node.value)) for node in nodes(answer) if isinstance(node, Number))
    elif isinstance(answer, tuple):
        yield from (size for each in answer for size in _sizes_in(each))
