"""How the class did. These figures describe marks and never decide one, so they may be floats."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, starmap

from grader.marking import Mark, Part, Status
from grader.results.model import StudentResult

BINS = 10
EXAMPLES = 3


@dataclass(frozen=True)
class PartStatistics:
    """`mean` is a share of the part's points. `discrimination` is its correlation with the rest of the sheet."""

    part: Part
    mean: float | None
    discrimination: float | None
    statuses: Counter[Status]


@dataclass(frozen=True)
class MistakeStatistics:
    name: str
    students: int
    examples: list[tuple[StudentResult, Part, Mark]]


def histogram(results: Sequence[StudentResult]) -> list[int]:
    """Students in each tenth of full marks. Full marks go into the top tenth."""
    bins = Counter(min(Fraction(BINS * r.total) // r.max, BINS - 1) for r in results if r.max)
    return [bins[index] for index in range(BINS)]


def part_statistics(results: Sequence[StudentResult], parts: Sequence[Part]) -> list[PartStatistics]:
    totals = [sum(float(mark.score or 0) for mark in result.marks.values()) for result in results]
    return [_statistics(part, [result.marks[part.name] for result in results], totals) for part in parts]


def _statistics(part: Part, marks: Sequence[Mark], totals: Sequence[float]) -> PartStatistics:
    settled = [(float(m.score), total) for m, total in zip(marks, totals, strict=True) if m.score is not None]
    scores, rest = [score for score, _ in settled], [total - score for score, total in settled]
    varies = len(scores) > 2 and len(set(scores)) > 1 and max(rest) - min(rest) > 1e-9
    return PartStatistics(
        part,
        statistics.fmean(scores) / float(part.points) if scores else None,
        statistics.correlation(scores, rest) if varies else None,
        Counter(mark.status for mark in marks),
    )


def commonest_mistakes(results: Sequence[StudentResult]) -> list[MistakeStatistics]:
    cases: dict[str, dict[str, tuple[StudentResult, str]]] = defaultdict(dict)
    for result in results:
        for part, mark in result.marks.items():
            if mark.mistake:
                cases[mark.mistake].setdefault(result.student.id, (result, part))
    found = [
        MistakeStatistics(name, len(each), list(starmap(_example, islice(each.values(), EXAMPLES))))
        for name, each in cases.items()
    ]
    return sorted(found, key=lambda mistake: (-mistake.students, mistake.name))


def _example(result: StudentResult, name: str) -> tuple[StudentResult, Part, Mark]:
    return result, next(part for part in result.paper.parts if part.name == name), result.marks[name]
