"""Grading a class: each student's attempts are gathered, one is chosen, and every input gets a receipt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from grader.marking import Status, mark_parts
from grader.papers import Paper
from grader.policy import Policy
from grader.results.attempts import answered, joined, oldest_first
from grader.results.model import PLACES, ClassResult, Notice, StudentResult
from grader.results.overrides import LATE
from grader.results.scoring import Scorer
from grader.roster import Student
from grader.spread import Spread
from grader.submissions.attribution import Attempt
from grader.submissions.model import Outcome, Receipt
from solver.errors import listed, quoted, some_of
from solver.exact import rounded

COULD_BE_BEST = "could be the best submission, once its unreadable or written answers are marked."

_MOST_VERSIONS_TRIED = 10
_BETTER_BY = Fraction(2, 5)


class _Choice(NamedTuple):
    """One student's attempts, each with its files. The one that counts is among `candidates`."""

    groups: list[tuple[Attempt, list[Attempt]]]
    in_order: list[Attempt]
    rivals: list[Attempt]
    candidates: list[Attempt]

    @classmethod
    def among(cls, files: list[Attempt], policy: Policy) -> "_Choice":
        groups = joined(files)
        attempts = [attempt for attempt, _ in groups]
        # A submission with nothing in it never displaces one with answers.
        in_order, rivals = oldest_first([a for a in attempts if answered(a.submission)] or attempts, policy)
        candidates = {"latest": in_order[-1:], "first": in_order[:1], "best": in_order[::-1]}[policy.attempt]
        return cls(groups, in_order, rivals, candidates)


@dataclass
class Batch:
    scorer: Scorer
    warnings: list[str]
    result: ClassResult = field(default_factory=ClassResult)

    def grade(self, students: Sequence[Student], inputs: Sequence[Attempt | Receipt], spread: Spread) -> ClassResult:
        papers = self.scorer.papers
        own = {} if papers.in_versions else {paper.student.id: paper for paper in papers.papers}
        attempts = defaultdict(list)
        for item in inputs:
            if isinstance(item, Attempt):
                attempts[item.student.id].append(item)
        receipts: dict[int, Receipt] = {}
        choices = {s.id: _Choice.among(attempts[s.id], papers.policy) for s in students if attempts[s.id]}
        marked = self.scorer.results([each for choice in choices.values() for each in choice.candidates], spread)
        for student in students:
            if choice := choices.get(student.id):
                graded = self._chosen(choice, list(islice(marked, len(choice.candidates))), receipts)
            else:
                paper = own.get(student.id) or Paper(student, "", papers.papers[0].load)
                graded = self.scorer.without_submission(student, paper)
            self.result.students.append(graded)
        self.result.receipts = [item if isinstance(item, Receipt) else receipts[id(item)] for item in inputs]
        self._notice_refusals()
        self._hold_totals()
        return self.result

    def _notice_refusals(self) -> None:
        """A file that was not graded holds a total back if it could hold the answers that are missing."""
        with_blanks = {
            result.student.id
            for result in self.result.students
            if any(mark.status is Status.BLANK and mark.max for mark in result.marks.values())
        }
        self.result.notices += [
            Notice(r.student_id, r.source, f"Not graded: {r.reason}", holds=r.student_id in with_blanks)
            for r in self.result.receipts
            if r.outcome.needs_a_person
        ]

    def _hold_totals(self) -> None:
        result = self.result
        comments = [entry for entry in self.scorer.overrides.loose if entry["comment"]]
        result.open_notices = [n for n in result.notices if not any(entry.is_about(n) for entry in comments)]
        held = {notice.student_id for notice in result.open_notices if notice.holds}
        result.students = [
            replace(each, status="provisional") if each.status == "graded" and each.student.id in held else each
            for each in result.students
        ]

    def _chosen(self, choice: _Choice, results: list[StudentResult], receipts: dict[int, Receipt]) -> StudentResult:
        policy, (groups, in_order, rivals, candidates) = self.scorer.papers.policy, choice
        chosen, result = max(zip(candidates, results, strict=True), key=lambda pair: pair[1].total)
        doubts = [*chosen.submission.doubts, *self._doubts_on_choice(chosen, in_order, rivals)]
        doubts += [
            f"{other.source} {COULD_BE_BEST}"
            for other in results
            if other.total + other.unsettled > result.total + result.unsettled
        ]
        doubts += self._doubts_on_version(chosen, result)
        self.result.notices += [Notice(chosen.student.id, result.source, doubt) for doubt in doubts]
        self.result.notices += self._notices_on_lateness(chosen)
        for attempt, pieces in groups:
            for piece in pieces:
                source = piece.submission.origin.source
                if attempt is chosen:
                    self.warnings += [f"{source}: {note}" for note in piece.notes]
                    outcome, reason = Outcome.GRADED, " ".join(piece.notes)
                else:
                    outcome, reason = Outcome.SUPERSEDED, f"The {policy.attempt} submission counts: {result.source}."
                receipts[id(piece)] = Receipt(source, chosen.student.id, outcome, reason)
        return result

    def _doubts_on_choice(self, chosen: Attempt, attempts: list[Attempt], rivals: list[Attempt]) -> Iterator[str]:
        papers = self.scorer.papers
        if rivals and papers.policy.attempt != "best":
            yield (
                f"Nothing shows whether this is the {papers.policy.attempt} submission. It was graded, and not "
                f"{some_of([rival.submission.origin.source for rival in rivals])}. Remove those that should not count."
            )
        for other in attempts[-5:]:
            source = other.submission.origin.source
            if other.paper is not chosen.paper:
                yield f"This id is also on {source}, for version {other.paper.variant}. One may be mistyped."
            elif chosen.submission.confirmed and other.submission.confirmed:
                continue
            elif lost := answered(other.submission).keys() - answered(chosen.submission).keys():
                numbers = listed(sorted(papers.numbers[part] for part in lost))
                yield f"It leaves {numbers} blank, but {source}, which does not count, answers that."

    def _doubts_on_version(self, attempt: Attempt, result: StudentResult) -> Iterator[str]:
        papers = self.scorer.papers
        needed = sum(mark.score or 0 for mark in result.marks.values()) + _BETTER_BY * result.max
        if papers.in_versions and len(papers.papers) <= _MOST_VERSIONS_TRIED and 0 < needed <= result.max:
            for paper in papers.papers:
                score = sum(mark.score or 0 for mark in mark_parts(paper.parts, attempt.submission.answers).values())
                if score >= needed:
                    yield f"As version {paper.variant} it would score {rounded(score, PLACES)}. Check its version."

    def _notices_on_lateness(self, attempt: Attempt) -> list[Notice]:
        deadline, submission, student = self.scorer.papers.policy.deadline, attempt.submission, attempt.student.id
        if not deadline.penalty or self.scorer.overrides.entry(student, LATE) or submission.time:
            return []
        unit = "hour" if deadline.per == "hour" else "day"
        if submission.unread_time:
            doubt = f"The time {quoted(submission.unread_time)} could not be read, so nothing is charged."
        elif submission.origin.late and student in deadline.extensions:
            doubt = "Canvas marks it late but gives no time. There is an extension, so nothing is charged."
        elif submission.origin.late and deadline.per != "once":
            doubt = f"Canvas marks it late but gives no time, so one {unit} is charged."
        else:
            return []
        reason = f"{doubt} To charge otherwise, type the {unit}s late as the score."
        return [Notice(student, submission.origin.source, reason, holds=bool(submission.unread_time), part=LATE)]
