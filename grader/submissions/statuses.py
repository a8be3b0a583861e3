"""What a course system says in words about a submission: that it is late, extended, or only a draft."""

import re
from dataclasses import replace
from datetime import timedelta

from grader.submissions.model import Report
from inputs.phrasing import quoted
from inputs.timestamps import Clock, looks_like_a_time

_SECONDS = {"year": 365 * 86400, "week": 7 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_LENGTH = re.compile(rf"(\d{{1,6}}) ({'|'.join(_SECONDS)})")
_UNFINISHED = re.compile(
    r"\b(?:draft|reopened|in progress|no submission|no attempt|(?:not|never) (?:yet )?submitted|unsubmitted)\b"
)
_IN_TIME = re.compile(r"submitted for grading|\b(?:on|in)[- ]time\b|\bnot late\b")
_LATE = re.compile(r"(?<!not )\blate\b")
_EXTENDED = re.compile(r"(?<!no )\bexten(?:sion|ded)\b(?! (?:denied|refused|requested))")
_YES, _NO = ("yes", "y", "true", "late"), ("no", "n", "false", "0")


def report_of_status(system: str, words: str, clock: Clock) -> Report:
    """Read a status such as "Submitted for grading - 2 hours late". In any language, a date in it ends an extension."""
    text = words[:500].casefold()
    dates = (piece.partition(": ")[2] for piece in text.split(" - "))
    date = next(filter(looks_like_a_time, dates), "")
    is_late = True if _LATE.search(text) else False if _IN_TIME.search(text) else None
    seconds = sum(int(count) * _SECONDS[unit] for count, unit in _LENGTH.findall(text))
    return Report(
        system,
        words,
        is_late,
        late_by=timedelta(seconds=seconds) if is_late and seconds else None,
        is_extended=bool(_EXTENDED.search(text) or (date and is_late is None)),
        extended_until=clock.read_alone(date),
    )


def report_of_row(system: str, status: str, lateness: str, clock: Clock) -> Report | None:
    """Read a table's cells under "Status" and "Late". None if they say nothing about time."""
    report = report_of_status(system, status, clock)
    if lateness:
        other = _report_of_lateness(system, lateness, clock)
        report = replace(
            report if report.is_extended else other,
            words="; ".join(filter(None, (status, other.words))),
            is_late=report.is_late or other.is_late,
            late_by=report.late_by or other.late_by,
        )
    return report if report.is_late is not None or report.is_extended else None


def _report_of_lateness(system: str, cell: str, clock: Clock) -> Report:
    """Read a cell under the heading "Late": yes, no, or hours, minutes and seconds."""
    words = f"Late: {cell}"
    if length := re.fullmatch(r"(\d{1,6}):(\d\d):(\d\d)", cell):
        late_by = timedelta(hours=int(length[1]), minutes=int(length[2]), seconds=int(length[3]))
        return Report(system, words, bool(late_by), late_by or None)
    if cell.casefold() in (*_YES, *_NO):
        return Report(system, words, cell.casefold() in _YES)
    if re.match(r"[1-9]", cell):
        return Report(system, words, True, report_of_status(system, f"{cell} late", clock).late_by)
    return report_of_status(system, cell, clock)


def stage(status: str) -> str:
    """How far the work has got, without what is said about its time and its grade."""
    return status.partition(" - ")[0]


def is_understood(status: str) -> bool:
    return bool(_UNFINISHED.search(status.casefold()) or _IN_TIME.search(status.casefold()))


def doubts_on_status(system: str, status: str) -> list[str]:
    if not _UNFINISHED.search(status.casefold()):
        return []
    return [f"{system} gives its status as {quoted(stage(status), 80)}. It was graded. Decide whether it should count."]
