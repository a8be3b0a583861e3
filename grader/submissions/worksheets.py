"""Moodle's grading worksheet, which knows what its zip does not: when each participant handed in, and how."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.identity import Claim, IdentityColumns, clean
from grader.submissions.model import Report, Submission
from grader.submissions.statuses import doubts_on_status, is_understood, report_of_status, stage
from grader.submissions.timestamps import Clock
from grader.tables.reading import Table
from solver.errors import quoted


@dataclass(frozen=True)
class Participant:
    """One row of a worksheet. `stamp` is the time of handing in, as it is written there."""

    claim: Claim
    name: str
    team: str
    stamp: str
    time: datetime | None
    report: Report | None
    doubts: Sequence[str]

    def describe(self, submission: Submission) -> None:
        """Put what Moodle knows on one of this participant's uploads."""
        submission.time, submission.unread_time = self.time, "" if self.time else self.stamp
        submission.report = self.report
        submission.doubts += self.doubts

    def extend(self, submission: Submission) -> None:
        """An extension holds also for work that she handed in some other way."""
        if self.report and self.report.is_extended and not submission.report:
            submission.report = replace(self.report, is_late=None, late_by=None)


def participants_in(table: Table, source: str, clock: Clock, warnings: list[str]) -> list[Participant]:
    """The rows of a worksheet. Any other table has none."""
    identity = IdentityColumns(table.headings)
    rows = [(claim, row) for row in table.rows for claim in identity.claims(row) if claim.kind == "moodle"]
    time_at, status_at, team_at = (table.column(key) for key in ("lastmodifiedsubmission", "status", "group"))
    stamps = [row(time_at).strip("-") for _, row in rows]
    times = clock.read_column(stamps, source, warnings)
    stages = Counter(stage(clean(row(status_at))) for (_, row), stamp in zip(rows, stamps, strict=True) if stamp)
    participants = []
    for (claim, row), stamp, time in zip(rows, stamps, times, strict=True):
        status = clean(row(status_at))
        report = report_of_status("Moodle", status, clock) if status else None
        doubts = doubts_on_status("Moodle", status)
        if status and not is_understood(status) and 2 * stages[stage(status)] <= stages.total():
            doubts.append(
                f"Moodle gives its status as {quoted(stage(status), 80)}, which is not that of most submissions. "
                "If it is only a draft, decide whether it should count."
            )
        participants.append(Participant(claim, identity.name(row), clean(row(team_at)), stamp, time, report, doubts))
    return participants
