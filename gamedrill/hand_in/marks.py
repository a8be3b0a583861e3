"""The class's results, by the steps that `gamedrill grade` takes. A student is marked again only after a change."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from grader.directory import Directory
from grader.papers import Papers
from grader.results.batch import COULD_BE_BEST, Batch
from grader.results.model import ClassResult, Notice, StudentResult
from grader.results.overrides import Overrides
from grader.results.scoring import Scorer
from grader.results.site_decisions import add_decisions
from grader.spread import in_turn
from grader.submissions.attribution import Attempt, Attributor
from grader.submissions.model import Receipt
from grader.submissions.site_database import Decision, HandedIn


class Record(NamedTuple):
    """All that is stored about one student."""

    attempts: list[HandedIn]
    decisions: list[Decision]


class Marked(NamedTuple):
    """`rivals` are the results of other attempts that could still turn out best."""

    record: Record
    result: StudentResult
    rivals: list[StudentResult]
    receipts: list[Receipt]
    open_notices: list[Notice]

    @property
    def attempts(self) -> list[HandedIn]:
        """Those at her current sheet."""
        return [each for each in self.record.attempts if each.variant == self.result.paper.variant]

    @property
    def unsettled(self) -> list[tuple[str, str]]:
        """Each part and answer that awaits a person."""
        marks = (each for result in (self.result, *self.rivals) for each in result.marks.items())
        return list(dict.fromkeys((name, mark.answer) for name, mark in marks if mark.score is None))

    @property
    def notices(self) -> list[Notice]:
        """Without those that marking her rivals' answers settles."""
        return [notice for notice in self.open_notices if not notice.reason.endswith(COULD_BE_BEST)]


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
        attempts, overrides = [each for record in records.values() for each in record.attempts], Overrides()
        add_decisions(overrides, [each for record in records.values() for each in record.decisions])
        inputs = [self._attributor.attribute(attempt.submission()) for attempt in attempts]
        students, scorer = [self._directory.students[each] for each in records], Scorer(self._papers, overrides, {})
        graded = Batch(scorer, []).grade(students, inputs, in_turn)
        marked = {each.student.id: Marked(records[each.student.id], each, [], [], []) for each in graded.students}
        if self._papers.policy.attempt == "best":
            for other in scorer.results([each for each in inputs if isinstance(each, Attempt)], in_turn):
                own = marked[other.student.id]
                if other.source != own.result.source and other.total + other.unsettled > own.result.total:
                    own.rivals.append(other)
        for receipt in graded.receipts:
            marked[receipt.student_id].receipts.append(receipt)
        for notice in graded.open_notices:
            marked[notice.student_id].open_notices.append(notice)
        return marked


def class_result(everyone: Sequence[Marked]) -> ClassResult:
    notices = [notice for each in everyone for notice in each.open_notices]
    return ClassResult([each.result for each in everyone], [r for e in everyone for r in e.receipts], notices, notices)
