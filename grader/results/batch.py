"""Grading a class: each student's attempts are gathered, one is chosen, and every input gets a receipt."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from grader.marking import is_blank
from grader.papers import Paper
from grader.results.model import ClassResult, Notice, StudentResult
from grader.results.overrides import LATE
from grader.results.scoring import Scorer
from grader.roster import Student
from grader.submissions.attribution import Attempt
from grader.submissions.model import Outcome, Receipt, Submission
from solver.errors import listed
from solver.exact import Exact


@dataclass
class Batch:
    scorer: Scorer
    warnings: list[str]
    result: ClassResult = field(default_factory=ClassResult)

    def grade(
        self,
        students: Sequence[Student],
        inputs: Sequence[Attempt | Receipt],
        track: Callable[[Sequence[Student]], Iterable[Student]] = iter,
    ) -> ClassResult:
        papers = self.scorer.papers
        own = {} if papers.in_versions else {paper.student.id: paper for paper in papers.papers}
        attempts = defaultdict(list)
        for item in inputs:
            if isinstance(item, Attempt):
                attempts[item.student.id].append(item)
        receipts: dict[int, Receipt] = {}
        for student in track(students):
            paper = own.get(student.id) or Paper(student, "", papers.parts)
            found = attempts[student.id]
            graded = self._chosen(found, receipts) if found else self.scorer.result(student, paper, None)
            self.result.students.append(graded)
        self.result.receipts = [item if isinstance(item, Receipt) else receipts[id(item)] for item in inputs]
        self.result.notices += [
            Notice(receipt.student_id, receipt.source, f"Not graded: {receipt.reason}")
            for receipt in self.result.receipts
            if receipt.outcome.needs_a_person
        ]
        return self.result

    def _chosen(self, attempts: list[Attempt], receipts: dict[int, Receipt]) -> StudentResult:
        rule = self.scorer.papers.policy.attempt
        # A submission with nothing in it never displaces one with answers.
        in_order, order_is_known = self._oldest_first([a for a in attempts if _answered(a.submission)] or attempts)
        candidates = {"latest": in_order[-1:], "first": in_order[:1], "best": in_order[::-1]}[rule]
        results = [self.scorer.result(a.student, a.paper, a.submission) for a in candidates]
        chosen, result = max(zip(candidates, results, strict=True), key=lambda pair: pair[1].total)
        submission, source = chosen.submission, chosen.submission.origin.source
        doubts = list(submission.doubts)
        others = [a.submission for a in in_order if _answered(a.submission) != _answered(submission)]
        if others and not order_is_known and rule != "best":
            doubts.append(
                f"Nothing shows whether this is the {rule} submission. It was graded, and not "
                f"{listed(other.origin.source for other in others[:5])}. Remove those that should not count."
            )
        doubts += [
            f"It leaves {listed(sorted(lost))} blank, but {other.origin.source}, which does not count, answers that."
            for other in others[:5]
            if (lost := _answered(other).keys() - _answered(submission).keys())
        ]
        doubts += [
            f"{other.source} could be the best submission, once its unreadable or written answers are marked."
            for other in results
            if other is not result and other.total + _unsettled(other) > result.total + _unsettled(result)
        ]
        doubts += self._doubts_on_lateness(chosen, result)
        self.result.notices += [Notice(chosen.student.id, source, doubt) for doubt in doubts]
        self.warnings += [f"{source}: {note}" for note in chosen.notes]
        for attempt in attempts:
            outcome = Outcome.GRADED if attempt is chosen else Outcome.SUPERSEDED
            reason = " ".join(attempt.notes) if attempt is chosen else f"The {rule} submission counts: {source}."
            receipts[id(attempt)] = Receipt(attempt.submission.origin.source, chosen.student.id, outcome, reason)
        return result

    def _oldest_first(self, attempts: list[Attempt]) -> tuple[list[Attempt], bool]:
        """By the best evidence that all of them have. Files' modification times are no evidence."""
        deadline = self.scorer.papers.policy.deadline
        submissions = [attempt.submission for attempt in attempts]
        one_series = len({s.origin.series for s in submissions}) == 1 and bool(submissions[0].origin.series)
        all_timed = all(s.time or s.saved for s in submissions)

        def evidence(attempt: Attempt) -> tuple[float, ...]:
            submission = attempt.submission
            times = [submission.time or submission.saved, submission.saved] if all_timed else []
            instants = (deadline.instant(time) if time else 0 for time in times)
            return (submission.origin.late, *instants, submission.origin.place if one_series else 0)

        in_order = sorted(attempts, key=evidence)
        end = in_order[0 if self.scorer.papers.policy.attempt == "first" else -1]
        tied = [a for a in in_order if evidence(a) == evidence(end)]
        return in_order, all(_answered(a.submission) == _answered(end.submission) for a in tied)

    def _doubts_on_lateness(self, attempt: Attempt, result: StudentResult) -> list[str]:
        deadline, submission = self.scorer.papers.policy.deadline, attempt.submission
        settled = (attempt.student.id, LATE) in self.scorer.overrides.entries
        if settled or not deadline.penalty or not submission.origin.late or result.lateness.startswith("late by"):
            return []
        unit = "hour" if deadline.per == "hour" else "day"
        remedy = f'To charge otherwise, add a row with the part "late" and the {unit}s late as its score.'
        if attempt.student.id in deadline.extensions:
            return [f"Canvas marks it late but gives no time. There is an extension, so nothing is charged. {remedy}"]
        if deadline.per != "once":
            return [f"Canvas marks it late but gives no time, so one {deadline.per} is charged. {remedy}"]
        return []


def _answered(submission: Submission) -> dict[str, list[str]]:
    return {part: answer.split() for part, answer in submission.answers.items() if not is_blank(answer)}


def _unsettled(result: StudentResult) -> Exact:
    return sum(mark.max for mark in result.marks.values() if mark.score is None)
