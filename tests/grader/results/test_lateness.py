from datetime import datetime, timedelta

import pytest

from grader.issued.policy import Deadline
from grader.results.lateness import by_the_clock, described
from grader.submissions.model import Origin, Report, Submission


def deadline(due, zone="Europe/London", **rules):
    return Deadline(datetime.fromisoformat(due), zone, penalty=1, **rules)


def found(rules, time, report=None):
    return by_the_clock(rules, "s", Submission(Origin(""), time=datetime.fromisoformat(time), report=report))


@pytest.mark.parametrize(("due", "days"), [("2026-03-09 23:59", 0), ("2026-03-02 23:59", 4)])
def test_the_later_of_an_extension_and_the_deadline_counts(due, days):
    rules = deadline(due, extensions={"s": datetime(2026, 3, 4, 23, 59)})
    assert found(rules, "2026-03-08 12:00").periods == days


@pytest.mark.parametrize(
    ("due", "time", "per", "periods"),
    [
        ("2026-10-31 20:00", "2026-11-01 19:30", "day", 1),
        ("2026-10-31 20:00", "2026-11-02 00:30+00:00", "day", 1),
        ("2026-10-31 20:00", "2026-11-01 20:01", "day", 2),
        ("2026-10-31 20:00", "2026-11-01 19:30", "hour", 25),
        ("2026-03-07 20:00", "2026-03-08 20:30", "day", 2),
        ("2026-11-01 01:30", "2026-11-01 01:10-05:00", "day", 1),
    ],
)
def test_days_go_by_the_courses_clock_and_hours_by_the_time_that_passed(due, time, per, periods):
    assert found(deadline(due, "America/New_York", per=per), time).periods == periods


def moodle(**said):
    return Report("Moodle", "its words", **said)


@pytest.mark.parametrize(
    ("time", "report", "days", "has_row", "holds"),
    [
        ("03-03 10:00", moodle(is_late=True, late_by=timedelta(hours=10, minutes=1)), 1, False, False),
        ("03-04 00:20", moodle(is_late=True, late_by=timedelta(days=1)), 2, False, False),
        ("03-02 23:59", moodle(is_late=True, late_by=timedelta(seconds=30)), 0, False, False),
        ("03-03 00:30", moodle(is_late=False), 0, True, True),
        ("03-02 23:30", moodle(is_late=True, late_by=timedelta(minutes=31)), 0, True, True),
        ("03-04 00:30", moodle(is_late=True, late_by=timedelta(hours=23, minutes=31)), 1, True, True),
        ("03-05 10:00", moodle(is_late=False, is_extended=True, extended_until=datetime(2026, 3, 6)), 0, True, False),
        ("03-06 10:00", moodle(is_late=True, is_extended=True, extended_until=datetime(2026, 3, 6)), 1, True, False),
        ("03-05 10:00", moodle(is_extended=True), 0, True, True),
        ("03-05 10:00", moodle(), 3, False, False),
    ],
)
def test_where_a_course_system_disagrees_nobody_is_charged_unasked(time, report, days, has_row, holds):
    late = found(deadline("2026-03-02 23:59"), f"2026-{time}", report)
    assert (late.periods, bool(late.doubt), late.holds) == (days, has_row, holds)


def test_work_that_is_marked_late_is_not_said_to_have_a_time():
    clock = by_the_clock(deadline("2026-03-02 23:59"), "s", Submission(Origin("", late=True)))
    assert described(clock, None) == "It is not known when it was handed in, but it is marked late by Canvas."
