"""How the class did. These figures describe marks and never decide one, so they may be floats."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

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


def part_statistics(results: Sequence[StudentResult], part: Part) -> PartStatistics:
    marks = [(result, result.marks[part.name]) for result in results]
    settled = [(result, float(mark.score)) for result, mark in marks if mark.score is not None]
    scores = [score for _, score in settled]
    rest = [sum(float(m.score or 0) for name, m in result.marks.items() if name != part.name) for result, _ in settled]
    varies = len(scores) > 2 and len(set(scores)) > 1 and max(rest) - min(rest) > 1e-9
    return PartStatistics(
        part,
        statistics.fmean(scores) / float(part.points) if scores else None,
        statistics.correlation(scores, rest) if varies else None,
        Counter(mark.status for _, mark in marks),
    )


def commonest_mistakes(results: Sequence[StudentResult]) -> list[MistakeStatistics]:
    cases: dict[str, dict[str, tuple[StudentResult, Part, Mark]]] = defaultdict(dict)
    for result in results:
        for part in result.paper.parts:
            if (mark := result.marks[part.name]).mistake:
                cases[mark.mistake].setdefault(result.student.id, (result, part, mark))
    found = [MistakeStatistics(name, len(each), list(each.values())[:EXAMPLES]) for name, each in cases.items()]
    return sorted(found, key=lambda mistake: (-mistake.students, mistake.name))
