"""The members of a team share a file, but each has decisions of her own."""

from collections.abc import Iterable, Iterator

from grader.results.model import StudentResult
from inputs.grouping import grouped
from inputs.phrasing import some_of


def unequal_totals(results: Iterable[StudentResult]) -> Iterator[str]:
    """Warns where a mark by hand or a ruling on lateness gives the same work different totals."""
    graded = (each for each in results if each.source and each.status == "graded")
    teams = grouped(graded, lambda each: (each.source, tuple(mark.answer for mark in each.marks.values())))
    for (source, _), members in teams.items():
        is_decided = any(each.has_marks_by_hand or each.periods_late != each.clock.periods for each in members)
        if is_decided and len({each.total for each in members}) > 1:
            yield (
                f"{some_of([each.student.id for each in members])} share {source}, but their totals differ. Each row "
                "of review.csv applies to one student only. If a mark is meant for the whole team, add a row for each "
                "member."
            )
