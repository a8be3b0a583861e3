"""The class's results, by the steps that `gamedrill grade` takes. A student is marked again only after a change."""

import pickle
import threading
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from gamedrill.site.hand_in.elsewhere import Elsewhere
from gamedrill.site.hand_in.store import START, Store
from grader.decisions.model import Decision, Decisions
from grader.issued.papers import Papers
from grader.parallel import Mapper, in_turn
from grader.results.batch import Batch
from grader.results.copying import compared
from grader.results.model import ClassResult, Item, StudentResult
from grader.roster.directory import Directory
from grader.submissions.attribution import Attributor, variant_key
from grader.submissions.grants import Grant, Kind, in_force
from grader.submissions.model import Receipt
from grader.submissions.site_database import HandedIn
from solver.exact import Exact


class Record(NamedTuple):
    """All that is stored about one student."""

    attempts: list[HandedIn]
    decisions: list[Decision]
    grants: list[Grant]


@dataclass(frozen=True)
class Marked:
    """`subjects` tells, by matter, what a decision is about if it names no subject."""

    record: Record
    result: StudentResult
    subjects: Mapping[str, str]
    # The results of the attempts that were marked, oldest first.
    results: list[StudentResult]
    review: list[Item]
    receipts: list[Receipt]
    # The number of her attempts, with those that were uploaded.
    handed_in: int

    @property
    def attempts(self) -> list[HandedIn]:
        """Those at her current sheet."""
        return [each for each in self.record.attempts if each.variant == self.result.paper.variant]

    @property
    def variants_answered(self) -> set[str]:
        """Give those of her sheets, past or present, that her work names, on the site or in an upload."""
        paper, uploaded = self.result.paper, {variant_key(each.envelope.variant) for each in self.receipts}
        named = {each for each in (paper.variant, *paper.former_variants) if variant_key(each) in uploaded}
        return named | {each.variant for each in self.record.attempts}

    @cached_property
    def open_items(self) -> list[Item]:
        return [item for item in self.review if item.is_open]

    @cached_property
    def granted(self) -> dict[Kind, str]:
        return in_force(self.record.grants, self.result.paper.variant)

    @cached_property
    def by_problem(self) -> dict[str, tuple[Exact, Exact]]:
        """The points that she earned and that she could have, in the parts that are settled."""
        points: dict[str, tuple[Exact, Exact]] = defaultdict(lambda: (0, 0))
        for name, mark in self.result.marks.items():
            if mark.score is not None:
                earned, most = points[problem := name.partition(".")[0]]
                points[problem] = earned + mark.score, most + mark.max
        return dict(points)

    @cached_property
    def remembered(self) -> dict[object, bytes]:
        """By job, what the class report has worked out from her result. It is packed, to save memory."""
        return {}

    def result_of(self, attempt: HandedIn) -> StudentResult | None:
        """An attempt that a later one has replaced may not have been marked."""
        return next((each for each in self.results if each.source == attempt.source), None)


class Marks:
    """The marks for one state of the build and of the extensions."""

    def __init__(self, papers: Papers, store: Store, elsewhere: Elsewhere) -> None:
        self._papers, self._store, self.elsewhere = papers, store, elsewhere
        self._lock, self._position = threading.Lock(), START
        # How often each student's record has been seen to change, and her marks with that count at the time.
        self._changes: Counter[str] = Counter()
        self._known: dict[str, tuple[int, Marked]] = {}

    @cached_property
    def _attributor(self) -> Attributor:
        return Attributor(self._papers, Directory([paper.student for paper in self._papers.papers]))

    @cached_property
    def _everyone(self) -> set[str]:
        return {paper.student.id for paper in self._papers.papers}

    def take_over(self, earlier: "Marks", students: Collection[str]) -> None:
        """Keep what was worked out for those `students`, whose sheets and terms are as they were."""
        with earlier._lock:
            self._position, self._changes = earlier._position, earlier._changes.copy()
            self._known = {each: known for each, known in earlier._known.items() if each in students}

    def stale(self, students: Collection[str]) -> dict[str, int]:
        """Give those who have to be marked afresh, each with her count of changes."""
        with self._lock:
            changed, self._position = self._store.changed_since(self._position)
            # A decision on a page that is nobody's can bear on anyone's total.
            self._changes.update(changed | (self._everyone if "" in changed else set()))
            counts = {each: self._changes[each] for each in students}
            return {each: count for each, count in counts.items() if self._known.get(each, (None,))[0] != count}

    def unprepared(self, students: Collection[str]) -> list[str]:
        """Give those for whom `prepare` has something to do."""
        stale = self.stale(students)
        return [each for each in students if each in stale or not self._known[each][1].remembered]

    def prepare(self, students: Collection[str]) -> None:
        """Mark them before anyone asks, and do their share of the topics and of the report's check for copying."""
        marked = self.of(students)
        for each in marked:
            _ = each.by_problem
        compared([each.result for each in marked], remembering(marked))

    def of(self, students: Collection[str]) -> list[Marked]:
        stale = self.stale(students)
        marked = self._marked({each: self._record(each) for each in stale}) if stale else {}
        with self._lock:
            self._known |= {each: (stale[each], marked[each]) for each in stale}
            return [marked.get(each) or self._known[each][1] for each in students]

    def strays(self) -> list[Item]:
        """Give the notices about uploaded files and rows that belong to nobody, and about scanned pages."""
        inputs, queries = self.elsewhere.about([""]), self.elsewhere.queries
        if not (inputs or queries):
            return []
        batch = Batch(self._papers, inputs, queries=queries)
        return batch.grade([], Decisions(self._store.decisions("")), in_turn, []).review

    def _record(self, student: str) -> Record:
        return Record(self._store.attempts(student), self._store.decisions(student), self._store.grants(student))

    def _marked(self, records: dict[str, Record]) -> dict[str, Marked]:
        attempts = [each for record in records.values() for each in record.attempts]
        on_pages = self._store.decisions("") if (queries := self.elsewhere.queries) else []
        decisions = Decisions([*on_pages, *(each for record in records.values() for each in record.decisions)])
        inputs = [self._attributor.attribute(each.submission()) for each in attempts]
        self.elsewhere.uploaded.extend(inputs)
        batch = Batch(self._papers, [*inputs, *self.elsewhere.about(records)], queries=queries)
        graded = batch.grade([self._attributor.directory.students[each] for each in records], decisions, in_turn, [])
        marked = {
            student: Marked(
                record,
                result,
                graded.subjects[student],
                graded.attempts.get(student, []),
                [],
                [],
                graded.attempt_counts.get(student, 0),
            )
            for (student, record), result in zip(records.items(), graded.students, strict=True)
        }
        # A file that only points to one of these students belongs to someone else.
        for item in (each for each in graded.review if each.student_id in marked):
            marked[item.student_id].review.append(item)
        for receipt in (each for each in graded.receipts if each.student_id in marked):
            marked[receipt.student_id].receipts.append(receipt)
        return marked


def remembering(everyone: Sequence[Marked]) -> Mapper:
    """Give a mapper over their results, which does a job again only for those who have been marked afresh."""
    by_student = {each.result.student.id: each.remembered for each in everyone}

    def mapper(job: Callable[[Any], Any], items: Sequence[Any], description: str) -> Iterator[Any]:
        for result in items:
            if job not in (known := by_student[result.student.id]):
                known[job] = zlib.compress(pickle.dumps(job(result)), 1)
            yield pickle.loads(zlib.decompress(known[job]))

    return mapper


def class_result(everyone: Sequence[Marked]) -> ClassResult:
    receipts = [receipt for each in everyone for receipt in each.receipts]
    return ClassResult([each.result for each in everyone], receipts, [i for each in everyone for i in each.review])
