"""The class's results, by the steps that `gamedrill grade` takes. A student is marked again only after a change."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.decisions.model import Decision, Decisions
from grader.issued.papers import Papers
from grader.parallel import in_turn
from grader.results.batch import Batch
from grader.results.model import ClassResult, Item, StudentResult
from grader.roster.directory import Directory
from grader.submissions.attribution import Attributor
from grader.submissions.model import Receipt
from grader.submissions.site_database import HandedIn


class Record(NamedTuple):
    """All that is stored about one student."""

    attempts: list[HandedIn]
    decisions: list[Decision]


class Marked(NamedTuple):
    """`subjects` tells, by matter, what a decision is about if it names no subject."""

    record: Record
    result: StudentResult
    subjects: Mapping[str, str]
    # The results of the attempts that were marked, oldest first.
    results: list[StudentResult]
    review: list[Item]
    receipts: list[Receipt]

    @property
    def attempts(self) -> list[HandedIn]:
        """Those at her current sheet."""
        return [each for each in self.record.attempts if each.variant == self.result.paper.variant]

    @property
    def open_items(self) -> list[Item]:
        return [item for item in self.review if item.is_open]


class Marks:
    def __init__(self, papers: Papers) -> None:
        self._papers, self._directory = papers, Directory([paper.student for paper in papers.papers])
        self._attributor = Attributor(papers, self._directory)
        self._known: dict[str, Marked] = {}
        self._lock = threading.Lock()

    def of(self, students: Sequence[str], attempts: Sequence[HandedIn], decisions: Sequence[Decision]) -> list[Marked]:
        records: dict[str, Record] = defaultdict(lambda: Record([], []))
        for attempt in attempts:
            records[attempt.student].attempts.append(attempt)
        for decision in decisions:
            records[decision.student].decisions.append(decision)
        with self._lock:
            known = {each: self._known[each] for each in students if each in self._known}
        stale = {each: records[each] for each in students if each not in known or known[each].record != records[each]}
        known |= self._marked(stale) if stale else {}
        with self._lock:
            self._known |= known
        return [known[each] for each in students]

    def _marked(self, records: dict[str, Record]) -> dict[str, Marked]:
        attempts = [each for record in records.values() for each in record.attempts]
        decisions = Decisions(each for record in records.values() for each in record.decisions)
        batch = Batch(self._papers, [self._attributor.attribute(each.submission()) for each in attempts])
        graded = batch.grade([self._directory.students[each] for each in records], decisions, in_turn, [])
        marked = {
            student: Marked(record, result, graded.subjects[student], graded.attempts.get(student, []), [], [])
            for (student, record), result in zip(records.items(), graded.students, strict=True)
        }
        for item in graded.review:
            marked[item.student_id].review.append(item)
        for receipt in graded.receipts:
            marked[receipt.student_id].receipts.append(receipt)
        return marked


def class_result(everyone: Sequence[Marked]) -> ClassResult:
    receipts = [receipt for each in everyone for receipt in each.receipts]
    return ClassResult([each.result for each in everyone], receipts, [i for each in everyone for i in each.review])
