"""Students whose wrong answers are the right answers to someone else's sheet.

Each problem's games are dealt independently. So if nobody copied, the sheets that fit a student's wrong answers
to one problem say nothing about those that fit her answers to the next. A match on one problem weighs more the
fewer sheets share it, and a pair's weight is the sum over problems. Dealing the same games out again at random
gives the exact expected number of pairs, in the whole class, that weigh as much. That number bounds the chance
of any such pair, and is what is reported.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import log2
from typing import NamedTuple

from grader.judges.written import Essay
from grader.marking import Status
from grader.parallel import Mapper, in_turn
from grader.results.key_index import Answer, Key, KeyIndex, Sheets, answer_of, key_of
from grader.results.model import StudentResult
from grader.roster.students import Student

MAX_CHANCE = 0.04
_STEPS_PER_BIT = 2


@dataclass(frozen=True)
class Resemblance:
    student: Student
    source: Student
    parts: tuple[str, ...]
    chance: float


class Evidence(NamedTuple):
    """The keys of one sheet, and its student's wrong answers, both by part."""

    keys: dict[str, Key]
    wrong: dict[str, Answer]


class Comparison:
    """Takes each student's evidence in turn, and keeps it in little room."""

    def __init__(self, everyone: Iterable[Evidence] = ()) -> None:
        self.keys, self.wrong_answers = KeyIndex(), list[dict[str, Answer]]()
        for evidence in everyone:
            self.add(evidence)

    def add(self, evidence: Evidence) -> None:
        self.keys.add(evidence.keys)
        self.wrong_answers.append(evidence.wrong)


def compared(results: Sequence[StudentResult], mapper: Mapper = in_turn) -> Comparison:
    return Comparison(mapper(evidence_of, results, "Comparing answers"))


def resemblances(results: Sequence[StudentResult], comparison: Comparison) -> list[Resemblance]:
    """`results` has one entry for each sheet, missing students included, and `comparison` was made of those."""
    keys, others, wrong_answers = comparison.keys, len(results) - 1, comparison.wrong_answers
    expected: dict[int, float] = defaultdict(float)
    suspects = []
    for index, (result, wrong) in enumerate(zip(results, wrong_answers, strict=True)):
        everyone = ((1 << len(results)) - 1) ^ (1 << index)
        fits = {name: sheets for name, answer in wrong.items() if (sheets := keys.fitting(name, answer) & everyone)}
        groups, by_chance = {0: everyone}, {0: float(others)}
        for _, names in groupby(fits, key=lambda name: name.partition(".")[0]):
            levels = _levels([fits[name] for name in names], everyone)
            groups, by_chance = _refined(groups, levels), _convolved(by_chance, levels, others)
        for weight, pairs in by_chance.items():
            expected[weight] += pairs
        if weight := max(groups):
            source = groups[weight].bit_length() - 1
            suspects.append((weight, result, source, tuple(name for name in fits if fits[name] >> source & 1)))
    chances = {w: sum(pairs for other, pairs in expected.items() if other >= w) for w in {s[0] for s in suspects}}
    found = [
        Resemblance(result.student, results[source].student, parts, chances[weight])
        for weight, result, source, parts in suspects
        if chances[weight] < MAX_CHANCE
    ]
    return sorted(found, key=lambda resemblance: resemblance.chance)


def evidence_of(result: StudentResult) -> Evidence:
    questions = {part.name: part.question for part in result.paper.parts if not isinstance(part.question, Essay)}
    wrong = {
        name: answer_of(question, mark.read_as)
        for name, question in questions.items()
        if (mark := result.marks[name]).status in (Status.WRONG, Status.PARTIAL) and mark.read_as
    }
    return Evidence({name: key_of(question) for name, question in questions.items()}, wrong)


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
