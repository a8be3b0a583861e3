"""Rules for a whole submission: which one counts, what lateness costs, and how the total is rounded."""

from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil, floor
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from solver.exact import Exact, simplest

MAX_ATTEMPTS = 100

_PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}


class Deadline(Struct, frozen=True):
    """Times without an offset, here and in submissions, are on the course's clock, `timezone`."""

    due: datetime | None = None
    timezone: str | None = None
    penalty: Exact = 0
    per: Literal["day", "hour", "once"] = "day"
    grace_minutes: int = 0
    extensions: dict[str, datetime] = {}

    def due_for(self, student_id: str) -> datetime | None:
        return self.extensions.get(student_id, self.due)

    def instant(self, time: datetime) -> float:
        """Seconds on one scale for all times. With no time zone known, each is taken as its clock showed it."""
        zone = ZoneInfo(self.timezone) if self.timezone else self.due.tzinfo if self.due else None
        if zone is None:
            return time.replace(tzinfo=ZoneInfo("UTC")).timestamp()
        return (time if time.tzinfo else time.replace(tzinfo=zone)).timestamp()

    def lateness(self, student_id: str, time: datetime) -> timedelta | None:
        """How long after the due time `time` is, or None if it is in time. The due minute is in time."""
        due = self.due_for(student_id)
        if due is None:
            return None
        late = timedelta(seconds=self.instant(time.replace(second=0, microsecond=0)) - self.instant(due))
        return late if late > timedelta(minutes=self.grace_minutes) else None

    def share_lost(self, lateness: timedelta) -> Exact:
        """The penalty for each day or hour begun, up to everything."""
        periods = 1 if self.per == "once" else -(-lateness // _PERIODS[self.per])
        return min(self.penalty * periods, 1)


class Policy(Struct, frozen=True):
    attempt: Literal["latest", "best", "first"] = "latest"
    round_to: Exact | None = None
    rounding: Literal["nearest", "up", "down"] = "nearest"
    deadline: Deadline = Deadline()
    # Only the site can hold a student to this.
    max_attempts: int | None = None

    def total(self, score: Exact, most: Exact) -> Exact:
        """Rounding never takes a total past full marks, nor takes anything from full marks."""
        if not self.round_to or score >= most:
            return simplest(score)
        steps = Fraction(score) / self.round_to
        whole = {"up": ceil(steps), "down": floor(steps), "nearest": floor(steps + Fraction(1, 2))}[self.rounding]
        return simplest(min(whole * self.round_to, most))
