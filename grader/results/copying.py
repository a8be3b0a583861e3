"""Students whose wrong answers are the right answers to someone else's sheet.

Each problem's games are dealt independently. So if nobody copied, the sheets that fit a student's wrong answers
to one problem say nothing about those that fit her answers to the next. A match on one problem weighs more the
fewer sheets share it, and a pair's weight is the sum over problems. Dealing the same games out again at random
gives the exact expected number of pairs, in the whole class, that weigh as much. That number bounds the chance
of any such pair, and is what is reported.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import log2
from typing import Any

from grader.kinds.base import Question
from grader.kinds.order import Order
from grader.kinds.written import Essay
from grader.marking import Part, Status
from grader.papers import Paper
from grader.results.model import StudentResult
from grader.roster import Student

MAX_CHANCE = 0.04
_STEPS_PER_BIT = 2

# A set of sheets, one bit for each.
Sheets = int


@dataclass(frozen=True)
class Resemblance:
    student: Student
    source: Student
    parts: tuple[str, ...]
    chance: float


class _Keys:
    """Finds the sheets on which an answer would be right."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._sheets: dict[tuple[str, object], Sheets] = defaultdict(int)
        self._orders: dict[tuple[str, object], list[tuple[int, Order]]] = defaultdict(list)
        for index, paper in enumerate(papers):
            for part in paper.parts:
                question = part.question
                if isinstance(question, Order):
                    self._orders[part.name, frozenset(step.strategy for step in question.key)].append((index, question))
                elif not isinstance(question, Essay):
                    self._sheets[part.name, _as_read(question)] |= 1 << index

    def fitting(self, part: Part, read_as: str) -> Sheets:
        if not isinstance(part.question, Order):
            return self._sheets.get((part.name, read_as), 0)
        steps = part.question.read(read_as)
        candidates = self._orders.get((part.name, frozenset(step.strategy for step in steps)), [])
        return sum(1 << index for index, question in candidates if question.is_valid(steps))


def _as_read(question: Question[Any]) -> str:
    return question.show(question.read(question.model_answer))


def resemblances(results: Sequence[StudentResult]) -> list[Resemblance]:
    """`results` has one entry for each sheet, missing students included."""
    keys, others = _Keys([result.paper for result in results]), len(results) - 1
    expected: dict[int, float] = defaultdict(float)
    suspects = []
    for index, result in enumerate(results):
        everyone = ((1 << len(results)) - 1) ^ (1 << index)
        fits = {
            part.name: sheets
            for part in result.paper.parts
            if (mark := result.marks[part.name]).status in (Status.WRONG, Status.PARTIAL) and mark.read_as
            if (sheets := keys.fitting(part, mark.read_as) & everyone)
        }
        groups, by_chance = {0: everyone}, {0: float(others)}
        for _, names in groupby(fits, key=lambda name: name.partition(".")[0]):
            levels = _levels([fits[name] for name in names], everyone)
            groups, by_chance = _refined(groups, levels), _convolved(by_chance, levels, others)
        for weight, pairs in by_chance.items():
            expected[weight] += pairs
        if weight := max(groups):
            suspects.append((weight, result, groups[weight].bit_length() - 1, fits))
    chances = {w: sum(pairs for other, pairs in expected.items() if other >= w) for w in {s[0] for s in suspects}}
    found = [
        Resemblance(
            result.student, results[source].student, tuple(n for n in fits if fits[n] >> source & 1), chances[weight]
        )
        for weight, result, source, fits in suspects
        if chances[weight] < MAX_CHANCE
    ]
    return sorted(found, key=lambda resemblance: resemblance.chance)


def _levels(fits: list[Sheets], everyone: Sheets) -> list[tuple[int, Sheets]]:
    """The sheets that fit exactly none, one, two... of a problem's wrong parts, each with its weight."""
    at_least = [everyone] + [0] * (len(fits) + 1)
    for sheets in fits:
        at_least = [everyone] + [more | (fewer & sheets) for fewer, more in pairwise(at_least)]
    return [
        (round(_STEPS_PER_BIT * log2(everyone.bit_count() / these.bit_count())), these & ~beyond)
        for these, beyond in pairwise(at_least)
        if these & ~beyond
    ]


def _refined(groups: dict[int, Sheets], levels: list[tuple[int, Sheets]]) -> dict[int, Sheets]:
    refined: dict[int, Sheets] = defaultdict(int)
    for total, members in groups.items():
        for weight, sheets in levels:
            if members & sheets:
                refined[total + weight] |= members & sheets
    return refined


def _convolved(by_chance: dict[int, float], levels: list[tuple[int, Sheets]], others: int) -> dict[int, float]:
    convolved: dict[int, float] = defaultdict(float)
    for weight, sheets in levels:
        share = sheets.bit_count() / others
        for total, pairs in by_chance.items():
            convolved[total + weight] += pairs * share
    return convolved
