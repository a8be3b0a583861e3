"""How late an attempt is by the clock, and where a course system's word on that calls for a person."""

from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from grader.issued.policy import Deadline
from grader.submissions.model import Report, Submission
from inputs.phrasing import counted, quoted
from solver.exact import Exact, plain

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_CHECK = "Check the due date. If the times in the download are in another time zone, add --timezone."


class Lateness(NamedTuple):
    """`periods` are the days or hours to charge. A `doubt` is for a person, and may hold the total back."""

    periods: Exact = 0
    words: str = ""
    doubt: str = ""
    holds: bool = False

    def doubted(self, doubt: str, *, holds: bool) -> "Lateness":
        return self._replace(doubt=doubt, holds=holds)


def unit_of(deadline: Deadline) -> str:
    return "hour" if deadline.per == "hour" else "day"


def described(clock: Lateness, time: datetime | None) -> str:
    if time:
        return f"Its time of handing in shows that it is {clock.words or 'in time'}."
    return "It is not known when it was handed in" + (f", but it is {clock.words}." if clock.words else ".")


def as_decided(deadline: Deadline, periods: Exact) -> Lateness:
    amount = "" if deadline.per == "once" else f" by {plain(periods)} {deadline.per}{'' if periods == 1 else 's'}"
    return Lateness(periods, f"late{amount}" if periods else "")


def by_the_clock(deadline: Deadline, student: str, submission: Submission | None) -> Lateness:
    """Where the sources disagree, the lesser charge is made until a person decides."""
    if submission is None or deadline.due is None:
        return Lateness()
    report = submission.report or (Report("Canvas", "late", is_late=True) if submission.origin.late else None)
    if submission.time is None:
        found = _untimed(deadline, student, submission.unread_time, report)
    elif report is None:
        found = _charged(deadline, deadline.lateness(student, submission.time))
    else:
        found = _reported(deadline, student, submission.time, report)
    return found if deadline.penalty else found.doubted("", holds=False)


def _charged(deadline: Deadline, late: timedelta | None) -> Lateness:
    return Lateness(deadline.periods(late), f"late by {_duration(late)}") if late else Lateness()


def _untimed(deadline: Deadline, student: str, unread_time: str, report: Report | None) -> Lateness:
    if unread_time:
        return Lateness(
            doubt=f"The time {quoted(unread_time)} could not be read, so no late penalty is taken.", holds=True
        )
    if not (report and report.is_late):
        return Lateness()
    said = f"{report.system} marks it late but gives no time"
    if deadline.is_extended(student):
        return Lateness(doubt=f"{said}. The student has an extension, so no late penalty is taken.")
    charge = "the penalty" if deadline.per == "once" else f"the penalty for one {unit_of(deadline)}"
    return Lateness(1, f"marked late by {report.system}", f"{said}, so {charge} is taken.")


def _reported(deadline: Deadline, student: str, time: datetime, report: Report) -> Lateness:
    said = f"{report.system} says {quoted(report.words, 200)}"
    unextended = _charged(deadline, deadline.lateness(student, time))
    if report.extended_until:
        latest = max(filter(None, (report.extended_until, deadline.due_for(student))), key=deadline.instant)
        late = replace(deadline, extensions={student: latest}).lateness(student, time)
    else:
        late = deadline.lateness(student, time)
    ours = _charged(deadline, late)
    clash = f"{said}, but by this assignment's deadline it is {ours.words or 'in time'}"
    if late and (report.is_late is False or (report.is_extended and not report.extended_until)):
        return Lateness(doubt=f"{clash}. {_CHECK} No late penalty is taken for now.", holds=True)
    if report.is_late and (theirs := _differing(deadline, late, report.late_by)):
        lesser = min(ours, theirs, key=lambda each: each.periods)
        if lesser is ours and deadline.is_extended(student):
            return ours.doubted(f"{clash}, because the student has an extension.", holds=False)
        so_far = "The smaller of the two penalties" if lesser.periods else "No late penalty"
        return lesser.doubted(f"{clash}. {_CHECK} {so_far} is taken for now.", holds=True)
    if ours.periods != unextended.periods:
        return ours.doubted(
            f"{said}. That extension is applied, although the assignment does not list it.", holds=False
        )
    return ours


def _differing(deadline: Deadline, ours: timedelta | None, theirs: timedelta | None) -> Lateness | None:
    """What to charge for work that a course system calls late, if that is not what we would charge."""
    if theirs is None:
        return None if ours else Lateness(1)
    if theirs < timedelta(minutes=deadline.grace_minutes + 1) and not ours:
        return None
    # A course system gives only the two largest units, such as days and hours.
    if ours and abs(ours - theirs) < (_HOUR if theirs >= _DAY else 2 * _MINUTE):
        return None
    charged = _charged(deadline, theirs)
    return None if charged.periods == _charged(deadline, ours).periods else charged


def _duration(late: timedelta) -> str:
    hours, minutes = divmod(late.seconds // 60, 60)
    units = [counted(n, unit) for n, unit in ((late.days, "day"), (hours, "hour"), (minutes, "minute")) if n]
    return " ".join(units[:2]) or "under a minute"
