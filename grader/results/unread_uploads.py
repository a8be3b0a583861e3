"""Uploads that could not be read, such as scans. A person's marks for one land on the attempt that could be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.decisions import subjects
from grader.issued.policy import Policy
from grader.marking import mark_parts
from grader.results.lateness import by_the_clock
from grader.results.model import PLACES, StudentResult
from grader.results.notices import Notice, known_by
from grader.submissions.attribution import Attempt
from grader.submissions.model import Receipt, Submission
from inputs.phrasing import some_of
from solver.exact import rounded


@dataclass(frozen=True)
class UnreadUploads:
    """One student's files that were not graded, beside the attempt that was `chosen` and its result."""

    refused: Sequence[Receipt]
    chosen: Attempt
    counted: StudentResult
    policy: Policy
    rule: str

    def in_view_of_the_choice(self, receipt: Receipt, notice: Notice) -> Notice:
        """The file's notice. That of another upload stays closed only while the choice between the two is the same."""
        if not self._is_other_upload(receipt, self.chosen):
            return notice
        rule, read, unread = self.rule, self.chosen.submission, receipt.envelope
        facts = [rule, known_by(self.chosen)]
        clock = by_the_clock(self.policy.deadline, receipt.student_id, unread)
        facts += [str(clock.periods)] if rule == "best" else []
        later_by = self._later_by(unread, read)
        is_timelier = clock.periods < self.counted.periods_late
        is_rival = {"latest": later_by >= 0 or is_timelier, "first": later_by <= 0, "best": True}.get(rule, False)
        reason = (
            f"Not graded: {receipt.reason} The {rule} attempt counts, and the student also uploaded "
            f"{read.origin.source}. Any marks that you type are applied to that upload, so check which of the two "
            "should count."
        )
        reason += f" This file is {clock.words}." if clock.words else ""
        holds = notice.holds or is_rival or self.counted.has_marks_by_hand
        return Notice(subjects.of_notice(notice.subject, *facts), notice.source, reason, holds)

    def on_lowered(self, attempt: Attempt, result: StudentResult) -> Iterator[Notice]:
        """Where the best attempt counts, decisions that are meant for a scan must not cost this one its marks."""
        others = [each for each in self.refused if self._is_other_upload(each, attempt)]
        if self.policy.attempt != "best" or not others:
            return
        automatic = mark_parts(attempt.paper.parts, attempt.submission.answers)
        score = sum((result.marks if part in result.settled else automatic)[part].score or 0 for part in automatic)
        alone = self.policy.total(score * (1 - self.policy.deadline.share_for(result.clock.periods)), result.max)
        if alone > self.counted.total:
            files = sorted(each.known_by for each in others)
            yield Notice(
                subjects.of_notice("lowered", known_by(attempt), str(self.counted.total), *files),
                result.source,
                f"The best attempt counts. Without your decisions, this attempt would score {rounded(alone, PLACES)}, "
                "which is more than the student's total now. If your decisions were meant for "
                f"{some_of([each.source for each in others])}, empty those cells. If they were not, type a comment.",
            )

    def _is_other_upload(self, receipt: Receipt, attempt: Attempt) -> bool:
        """Whether the file may be an attempt, and is known not to have come together with `attempt`."""
        if not receipt.outcome.may_be_an_attempt:
            return False
        one, other = receipt.envelope.origin, attempt.origin
        is_apart = one.claim and other.claim and (one.download, one.late) != (other.download, other.late)
        return bool(is_apart or self._later_by(receipt.envelope, attempt.submission))

    def _later_by(self, one: Submission, other: Submission) -> float:
        """In seconds, or 0 if that is not known."""
        instant = self.policy.deadline.instant
        return instant(one.time) - instant(other.time) if one.time and other.time else 0
