"""Moodle's grading worksheet, which knows what its zip does not: who handed in, when, how, and in which team."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from grader.digests import digest
from grader.roster.directory import resembles
from grader.roster.identity import Claim, IdentityColumns, clean
from grader.submissions.model import Origin, Outcome, Refusal, Report, Submission
from grader.submissions.statuses import doubts_on_status, is_understood, report_of_status, stage
from inputs.grouping import grouped
from inputs.phrasing import quoted, some_of
from inputs.tables.reading import Table, heading_key
from inputs.timestamps import Clock


@dataclass(frozen=True)
class Participant:
    """One row of a worksheet. `label` is such as "Participant 7", and `stamp` is the time as it is written there."""

    claim: Claim
    label: str
    name: str
    team: str
    stamp: str
    time: datetime | None
    report: Report | None
    doubts: tuple[str, ...]

    def described(self, upload: Submission) -> Submission:
        """One of this participant's uploads, with what Moodle knows of it."""
        unread_time = "" if self.time else self.stamp
        doubts = [*upload.doubts, *self.doubts]
        return replace(upload, time=self.time, unread_time=unread_time, report=self.report, doubts=doubts)

    def with_envelope(self, refusal: Refusal) -> Refusal:
        return replace(refusal, envelope=self.described(Submission(refusal.origin)))

    @property
    def extension(self) -> Report | None:
        """What holds also for work that was handed in some other way."""
        return replace(self.report, is_late=None, late_by=None) if self.report and self.report.is_extended else None


class Participants:
    """Those of all the worksheets that were given. Of two rows with one number, the later holds."""

    def __init__(self, participants: Iterable[Participant]) -> None:
        self.by_claim = {participant.claim: participant for participant in participants}
        self._teams = grouped((each for each in self.by_claim.values() if each.team), lambda each: each.team)

    def team_of(self, origin: Origin) -> list[Participant]:
        """The members, if the file lies in a team's folder. Its name has lost some punctuation."""
        if not origin.claim or origin.claim.kind != "moodle":
            return []
        participant = self.by_claim.get(origin.claim)
        if participant and heading_key(participant.name) == heading_key(origin.name):
            return []
        alike = [team for team in self._teams if heading_key(team) == heading_key(origin.name)]
        teams = [team for team in alike if team == origin.name] or alike
        return self._teams[teams[0]] if len(teams) == 1 else []

    def without_upload(self, origins: Iterable[Origin]) -> Iterator[Refusal]:
        """Those who have handed in, says the worksheet, though none of these files is theirs."""
        seen = {origin.claim for origin in origins}
        reason = (
            "The worksheet shows a submission, but its file is not among the files that you gave. Download the zip "
            "again."
        )
        for each in self.by_claim.values():
            if each.stamp and each.claim not in seen:
                origin = Origin(
                    each.label, claim=each.claim, name=each.name, fingerprint=digest(each.label, each.stamp)
                )
                yield each.with_envelope(Refusal(origin, Outcome.NO_ANSWERS, reason))

    def uploader_of(self, origin: Origin) -> Participant | None:
        """A team's number can equal a participant's, so the folder's name has to fit too."""
        participant = self.by_claim.get(origin.claim) if origin.claim else None
        if participant and (resembles(origin.name, participant.name) or resembles(origin.name, participant.label)):
            return participant
        return None


def contradictions(participants: Iterable[Participant]) -> list[str]:
    """A warning if two worksheets differ on when, or whether, someone has handed in."""
    said = defaultdict(set)
    for each in participants:
        report = each.report and (bool(each.report.is_late), each.report.extended_until)
        said[each.name or each.label, each.claim].add((each.time, report, each.doubts))
    names = [name for (name, _), versions in said.items() if len(versions) > 1]
    warning = (
        "The two worksheets differ for {}. The worksheet that you give with --gradebook is used, so make sure that "
        "it is the newer one."
    )
    return [warning.format(some_of(names))] if names else []


def participants_in(
    table: Table, source: str, clock: Clock, has_deadline: bool, warnings: list[str]
) -> list[Participant]:
    """The rows of a worksheet. Any other table has none."""
    identity = IdentityColumns(table.headings)
    rows = [(claim, row) for row in table.rows for claim in identity.claims(row) if claim.kind == "moodle"]
    label_at, time_at = dict(identity.columns).get("moodle"), table.column("timeofhandingin", "lastmodifiedsubmission")
    status_at, team_at = table.column("status"), table.column("group")
    if rows and status_at is None and table.column("moodleparticipant") is not None:
        warnings.append(
            f"gamedrill cannot tell which column of {source} shows drafts and extensions. Name that column with "
            "--heading status=HEADING."
        )
    stamps = [row(time_at).strip("-") for _, row in rows]
    times = clock.read_column(stamps, source, warnings, lambda *_: has_deadline)
    stages = Counter(stage(clean(row(status_at))) for (_, row), stamp in zip(rows, stamps, strict=True) if stamp)
    participants = []
    for (claim, row), stamp, time in zip(rows, stamps, times, strict=True):
        status = clean(row(status_at))
        report = report_of_status("Moodle", status, clock) if status else None
        doubts = doubts_on_status("Moodle", status)
        if status and not is_understood(status) and 2 * stages[stage(status)] <= stages.total():
            doubts.append(
                f"Moodle gives its status as {quoted(stage(status), 80)}, but most submissions have a different "
                "status. If it is only a draft, decide whether it should count."
            )
        name, team = identity.name(row), clean(row(team_at))
        participants.append(Participant(claim, row(label_at), name, team, stamp, time, report, tuple(doubts)))
    return participants
