"""Attempts that an earlier run was given and this one is not. A course system's zip holds only the last upload."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

from grader.decisions import subjects
from grader.digests import digest
from grader.issued.papers import variant_and_edition
from grader.issued.policy import Deadline, Policy
from grader.marking import is_blank
from grader.results.attempts import joined
from grader.results.choosing import Choice
from grader.results.model import StudentResult
from grader.results.notices import Notice
from grader.results.records import StudentRecord
from grader.submissions.attribution import Attempt

_GONE = (
    "The {rule} attempt counts. An earlier run had this attempt, but it is now missing or has changed. Grade again "
    "with all the submissions. Include the earlier zip files, because each zip holds only the last upload. If you "
    "removed or corrected this attempt yourself, type a comment."
)
_OTHER_SHEET = (
    "This work has no variant code, and an earlier run marked it against another sheet. Grade with the build that "
    "this student was given. If this is the right build, type a comment."
)


class Trace(Struct, frozen=True):
    """Enough of an attempt to know it again. `answers` has a digest for each part that is not blank."""

    source: str
    variant: str
    answers: dict[str, str]
    time: datetime | None
    is_marked_late: bool
    # A digest of its files, and of what their names say about when they came.
    upload: str = ""
    # The number that a course system gave the file, which is larger for later uploads.
    place: int = 0

    @classmethod
    def of(cls, attempt: Attempt) -> "Trace":
        work, origin = attempt.submission, attempt.origin
        answers, place = _digests(work.answers), origin.place if origin.claim and not origin.is_row else 0
        return cls(origin.source, attempt.paper.sheet_id, answers, work.time, origin.late, _upload(attempt), place)

    @classmethod
    def of_record(cls, record: StudentRecord) -> "Trace":
        answers = _digests({name: part.answer for name, part in record.parts.items()})
        time = datetime.fromisoformat(record.submitted) if record.submitted else None
        return cls(record.source, record.variant, answers, time, bool(record.lateness))


def with_new_traces(earlier: Sequence[Trace], files: list[Attempt]) -> list[Trace]:
    """One trace for each upload that any run has had."""
    attempts = (each for each, _ in joined(files))
    return list({(each.variant, each.upload): each for each in (*earlier, *map(Trace.of, attempts))}.values())


def on_lost_attempts(
    earlier: Sequence[Trace], choice: Choice | None, chosen: Attempt | None, result: StudentResult, policy: Policy
) -> Iterator[Notice]:
    """A notice for each attempt that is gone, and might count in place of `chosen` if it were here."""
    if not earlier or (choice and choice.is_by_hand):
        return
    attempts = choice.attempts if choice else []
    uploads = set(map(_upload, attempts))
    gone = [then for then in earlier if then.upload not in uploads]
    present = list(map(Trace.of, attempts)) if gone else []
    for then in gone:
        if then.variant != result.paper.sheet_id or not then.answers.keys() & result.marks.keys():
            continue
        if any(_is_as_good(now, then, result, policy.deadline) for now in present):
            continue
        if chosen is None or _might_count(then, Trace.of(chosen), result, policy):
            subject = subjects.of_notice("lost", policy.attempt, then.variant, *sorted(then.answers.values()))
            yield Notice(subject, then.source, _GONE.format(rule=policy.attempt))


def on_another_sheet(earlier: Sequence[Trace], chosen: Attempt) -> Iterator[Notice]:
    """Point out work that an earlier run marked against another sheet, where the work itself cannot show that."""
    if not earlier or chosen.submission.variant or chosen.paper.former_variants:
        return
    upload, variant = _upload(chosen), chosen.paper.variant
    if any(then.upload == upload and variant_and_edition(then.variant)[0] != variant for then in earlier):
        yield Notice(subjects.of_notice("another sheet", upload, variant), chosen.origin.source, _OTHER_SHEET)


def _upload(attempt: Attempt) -> str:
    work, origin = attempt.submission, attempt.origin
    return digest(origin.fingerprint, str(origin.late), str(work.time) if work.confirmed else origin.stamp)


def _digests(answers: Mapping[str, str]) -> dict[str, str]:
    return {part: digest(part, *answer.split()) for part, answer in answers.items() if not is_blank(answer)}


def _is_as_good(now: Trace, then: Trace, result: StudentResult, deadline: Deadline) -> bool:
    """Whether it has the same answers, and costs nothing more for lateness."""
    may_be_later = now.is_marked_late > then.is_marked_late or (
        now.time and not (then.time and deadline.instant(now.time) <= deadline.instant(then.time))
    )
    is_alike = all(now.answers.get(part) == then.answers.get(part) for part in result.marks)
    return is_alike and not (may_be_later and result.periods_late)


def _might_count(then: Trace, chosen: Trace, result: StudentResult, policy: Policy) -> bool:
    if policy.attempt != "best":
        instant = policy.deadline.instant
        is_known_later = (
            instant(chosen.time) < instant(then.time) if then.time and chosen.time else 0 < chosen.place < then.place
        )
        return is_known_later if policy.attempt == "latest" else not is_known_later
    return bool(result.periods_late) or any(
        (mark.score or 0) < (mark.max if part in then.answers else 0)
        for part, mark in result.marks.items()
        if then.answers.get(part) != chosen.answers.get(part)
    )
