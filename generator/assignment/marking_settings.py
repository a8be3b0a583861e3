"""The `[marking]` and `[deadline]` tables, as the grader's rules and policy."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from generator import settings
from generator.settings import Kind, of_kind, setting
from grader.issued.policy import MAX_ATTEMPTS, MAX_FRESH_TRIES, Deadline, Hints, Policy
from grader.judges.rules import Rules
from inputs.errors import InputError, at
from inputs.phrasing import quoted
from inputs.timestamps import possible_orders, read_time
from solver.exact import Exact

WHOLE_SUBMISSION = ("attempt", "max_attempts", "mark_at_once", "fresh_tries", "hints", "round_total_to", "round_total")


@of_kind(Kind(hint="A number from 1 to 10, or the word exact"))
def _places(value: object) -> int | None:
    if str(value).lower() == "exact":
        return None
    try:
        return settings.whole(1, 10)(value)
    except InputError:
        raise InputError(
            f'{quoted(value)} is not valid. Write a number of decimal places from 1 to 10, or "exact".'
        ) from None


@of_kind(settings.kind_of(settings.share))
def _follow_through(value: object) -> Exact:
    return Rules().follow_through * value if isinstance(value, bool) else settings.share(value)


def read_moment(value: object, hour: time = time(23, 59)) -> datetime:
    """Read a date with its time. A date alone means that day at `hour`."""
    if isinstance(value, str) and len(orders := possible_orders([value])) == 1:
        moment = read_time(value, orders[0], None)
        has_unknown_zone = (
            moment and not moment.tzinfo and re.search(r"\d(?: ?[ap]m)? [a-z]{3,5}$", value, re.IGNORECASE)
        )
        if moment and not has_unknown_zone:
            value = moment if ":" in value or moment.time() != time() else moment.date()
    if not isinstance(value, date) or not 1990 <= value.year <= 2200:
        raise InputError(f'{quoted(value)} is not valid. Write the year first, as in "2026-03-02 23:59".')
    return value if isinstance(value, datetime) else datetime.combine(value, hour)


@of_kind(Kind("moment"))
def _due(value: object) -> datetime:
    return read_moment(value)


def _zone(value: object) -> str:
    wanted = str(value).strip().replace(" ", "_").lower()
    found = [zone for zone in sorted(available_timezones()) if wanted in (zone.lower(), zone.lower().split("/")[-1])]
    if not found:
        raise InputError(f'{quoted(value)} is not a time zone. Name one by its city, as in "America/New_York".')
    return ZoneInfo(min(found, key=len)).key


@of_kind(Kind("table"))
def _extensions(value: object) -> tuple[tuple[str, datetime], ...]:
    extensions = []
    for student, moment in settings.table(value).items():
        with at(student):
            if isinstance(moment, dict):
                raise InputError('if an id has a dot in it, put it in quotes, as in "a.b@example.edu" = "2026-03-05".')
            extensions.append((student, read_moment(moment)))
    return tuple(extensions)


@dataclass(frozen=True)
class MarkingTable:
    all_or_nothing: bool = setting(False, settings.flag, "Whether a part earns either all of its points or none")
    follow_through: Exact = setting(
        Rules().follow_through,
        _follow_through,
        "The share of the lost marks that an answer gets back if it follows correctly from the student’s own earlier "
        "error",
        label="Credit for following through",
    )
    payoffs_credit: Exact | None = setting(
        None,
        settings.share,
        "The share of the points that an answer earns if it gives payoffs instead of strategies. If you give no "
        "share, a person decides",
        label="Credit for payoffs",
    )
    decimal_places: int | None = setting(2, _places, "How many decimal places a rounded answer needs")
    attempt: Literal["latest", "best", "first"] = setting(
        "latest",
        settings.one_of("latest", "best", "first"),
        "Which work is marked if a student hands in more than once",
        label="The attempt that counts",
    )
    max_attempts: int | None = setting(
        None,
        settings.whole(1, MAX_ATTEMPTS),
        "How many times a student may hand in. If you give no number, there is no limit",
        label="Attempts allowed",
    )
    mark_at_once: bool = setting(
        False,
        settings.flag,
        "Whether students see which answers are right as soon as they hand in. This needs a limit on attempts, unless "
        "the first attempt is the one that counts",
    )
    fresh_tries: int = setting(
        0, settings.whole(0, MAX_FRESH_TRIES), "How many times a student may start again with new games"
    )
    hints: Hints = setting(
        "never",
        settings.one_of("never", "after-a-try", "always"),
        "When students may see hints",
        words={"after-a-try": "After a try"},
    )
    round_total_to: Exact | None = setting(
        None,
        settings.amount,
        "Totals are rounded to a multiple of this number, such as 0.5. If you give none, they are not rounded",
    )
    round_total: Literal["nearest", "up", "down"] = setting(
        "nearest",
        settings.one_of("nearest", "up", "down"),
        "Whether a total is rounded up, down or to the nearest multiple",
        label="Direction of rounding",
    )

    @property
    def rules(self) -> Rules:
        return Rules(self.all_or_nothing, self.follow_through, self.payoffs_credit, self.decimal_places)


@dataclass(frozen=True)
class DeadlineTable:
    due: datetime | None = setting(None, _due, "The day and the time by which students have to hand in")
    timezone: str | None = setting(
        None, _zone, "The course’s time zone, named by a large city such as London or New York", label="Time zone"
    )
    penalty: Exact = setting(
        0,
        settings.share,
        "The share of the score that is taken off for late work. If there is no penalty, the site does not accept "
        "late work",
        label="Penalty for late work",
    )
    per: Literal["day", "hour", "once"] = setting(
        "day",
        settings.one_of("day", "hour", "once"),
        "Whether the penalty grows as the work gets later",
        label="The penalty is taken",
        words={"day": "For each day or part of a day", "hour": "For each hour or part of an hour"},
    )
    grace_minutes: int = setting(
        0,
        settings.whole(0, 10**5),
        "Work that is late by no more than this many minutes counts as on time",
        label="Minutes of grace",
    )
    extensions: tuple[tuple[str, datetime], ...] = setting((), _extensions, "Later deadlines for some students")


def policy_of(marking: MarkingTable, table: DeadlineTable) -> Policy:
    if table.due is None and (table.penalty or table.extensions):
        raise InputError('deadline: a penalty or an extension needs a due date. Add due = "2026-03-02 23:59".')
    deadline = Deadline(
        table.due, table.timezone, table.penalty, table.per, table.grace_minutes, dict(table.extensions)
    )
    with at("marking"):
        _check_tries(marking)
    tries = marking.max_attempts, marking.mark_at_once, marking.fresh_tries, marking.hints
    return Policy(marking.attempt, marking.round_total_to, marking.round_total, deadline, *tries)


def _check_tries(marking: MarkingTable) -> None:
    if marking.mark_at_once and not marking.max_attempts and marking.attempt != "first":
        raise InputError(
            "mark_at_once needs a limit on attempts, or students could try every answer. Add max_attempts = 3."
        )
    if marking.fresh_tries and not marking.mark_at_once:
        raise InputError("fresh_tries needs each try to be marked at once. Add mark_at_once = true.")
    if marking.hints == "after-a-try" and not marking.mark_at_once:
        raise InputError('hints = "after-a-try" shows which answers are wrong. Add mark_at_once = true.')
    if marking.fresh_tries and marking.attempt == "first":
        raise InputError('fresh_tries has no effect when only the first attempt counts. Write attempt = "best".')
