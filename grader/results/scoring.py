"""One student's result: her answers marked, a person's decisions applied, and lateness charged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Literal

from grader.marking import Mark, mark_parts, status_for
from grader.papers import Paper, Papers
from grader.results.model import StudentResult
from grader.results.overrides import LATE, Entry, Overrides, digest
from grader.results.review import digest_seen
from grader.roster import Student
from grader.spread import Spread
from grader.submissions.attribution import Attempt
from grader.submissions.model import Submission
from solver.errors import counted
from solver.exact import Exact, plain, simplest


@dataclass
class Scorer:
    """`last_run` holds the digest of each answer as it was graded before, by student and part."""

    papers: Papers
    overrides: Overrides
    last_run: Mapping[tuple[str, str], str]
    seen: dict[tuple[str, str], str] = field(default_factory=dict)

    def results(self, attempts: Sequence[Attempt], spread: Spread) -> Iterator[StudentResult]:
        jobs = [(each.paper, self._meant(each.student, each.paper, each.submission.answers)) for each in attempts]
        for attempt, marks in zip(attempts, spread(_marked, jobs, "Marking"), strict=True):
            yield self._result(attempt.student, attempt.paper, attempt.submission, marks)

    def without_submission(self, student: Student, paper: Paper) -> StudentResult:
        return self._result(student, paper, None, _marked((paper, self._meant(student, paper, {}))))

    def _entries(self, student: Student, paper: Paper, answers: Mapping[str, str]) -> dict[str, Entry]:
        if not self.overrides.entries and not self.overrides.from_site:
            return {}
        seen = {part.name: digest(paper.variant, answers.get(part.name, "")) for part in self.papers.parts}
        return {name: entry for name in seen if (entry := self.overrides.entry(student.id, name, seen[name]))}

    def _meant(self, student: Student, paper: Paper, answers: Mapping[str, str]) -> dict[str, str]:
        entries = self._entries(student, paper, answers)
        return {**answers, **{name: entry["meant"] for name, entry in entries.items() if entry["meant"]}}

    def _result(
        self, student: Student, paper: Paper, submission: Submission | None, marks: dict[str, Mark]
    ) -> StudentResult:
        answers = submission.answers if submission else {}
        entries = self._entries(student, paper, answers)
        marks |= {name: _decided(marks[name], answers.get(name, ""), entry) for name, entry in entries.items()}
        outdated = tuple(
            n for n, e in entries.items() if e.decides and self._is_outdated(student, paper, n, marks[n], e)
        )
        score, most = sum(mark.score or 0 for mark in marks.values()), sum(mark.max for mark in marks.values())
        share_lost, lateness = self._lateness(student, submission)
        status: Literal["graded", "provisional", "missing"] = "graded"
        if outdated or any(mark.score is None for mark in marks.values()):
            status = "provisional"
        elif not submission and not any(entry.decides for entry in entries.values()):
            status = "missing"
        return StudentResult(
            student=student,
            paper=paper,
            marks=marks,
            status=status,
            total=self.papers.policy.total(score * (1 - share_lost), most),
            max=simplest(most),
            penalty=simplest(score * share_lost),
            lateness=lateness,
            source=submission.origin.source if submission else "",
            submitted=submission.time if submission else None,
            outdated=outdated,
        )

    def _is_outdated(self, student: Student, paper: Paper, part: str, mark: Mark, entry: Entry) -> bool:
        now = digest(paper.variant, mark.answer)
        typed_afresh = not entry["check"] and entry["answer"].split() == mark.answer.split() != []
        last_run = None if typed_afresh else self.last_run.get((student.id, part))
        seen = digest_seen(entry, student.id, part, now, last_run)
        if seen != now:
            self.seen[student.id, part] = seen
        return seen != now and bool(mark.max)

    def _lateness(self, student: Student, submission: Submission | None) -> tuple[Exact, str]:
        """The share of the score that is lost, and the reason in words."""
        deadline = self.papers.policy.deadline
        entry = self.overrides.entry(student.id, LATE)
        if entry and entry.share is not None:
            periods = min(entry.share, 1) if deadline.per == "once" else entry.share
            unit = "" if deadline.per == "once" else f" by {plain(periods)} {deadline.per}{'s' * (periods != 1)}"
            return min(periods * deadline.penalty, 1), f"late{unit}" if periods else ""
        if submission is None or deadline.due is None:
            return 0, ""
        if submission.time and (late := deadline.lateness(student.id, submission.time)):
            return deadline.share_lost(late), f"late by {_duration(late)}"
        if submission.origin.late and student.id not in deadline.extensions:
            return min(deadline.penalty, 1), "marked late by Canvas"
        return 0, ""


def _marked(job: tuple[Paper, Mapping[str, str]]) -> dict[str, Mark]:
    paper, answers = job
    return mark_parts(paper.parts, answers)


def _decided(mark: Mark, answer: str, entry: Entry) -> Mark:
    mark = replace(mark, answer=answer, comment=entry["comment"], by_hand=entry.decides)
    if entry.share is None:
        return mark
    # The machine's reasons stay only where they still explain the mark.
    stands = mark.score is not None and entry.share < 1 and mark.score < mark.max and mark.read_as is not None
    return replace(
        mark,
        score=simplest(entry.share * mark.max),
        status=status_for(entry.share),
        feedback=mark.feedback if stands else "",
        mistake=mark.mistake if entry.share < 1 else None,
    )


def _duration(late: timedelta) -> str:
    hours, minutes = divmod(late.seconds // 60, 60)
    units = [counted(n, unit) for n, unit in ((late.days, "day"), (hours, "hour"), (minutes, "minute")) if n]
    return " ".join(units[:2]) or "under a minute"
