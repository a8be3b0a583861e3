"""Downloads from a running Moodle 4.4, through grading and back."""

from datetime import datetime, timedelta

import pytest

import gamedrill
from gamedrill.building import read_build
from gamedrill.intake import Sources, take_in
from grader.submissions.attribution import Attempt
from tests.support import DATA

MOODLE = DATA / "course_systems/moodle"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moodle") / "build"
    gamedrill.build(MOODLE / "assignment.toml", folder, roster=MOODLE / "roster.csv", formats=("html",))
    return folder


def taken_in(build, *paths, **options):
    """Each student's submission, by the start of her address."""
    defaults = {"roster": None, "gradebook": None, "column": None, "date_order": None, "headings": {}, "timezone": None}
    sources = Sources(paths or [MOODLE / "submissions.zip"], (), **defaults | options)
    inputs = take_in(sources, [], read_build(build).papers(), [], False).inputs
    return {each.student.id.partition("@")[0]: each.submission for each in inputs if isinstance(each, Attempt)}


@pytest.mark.parametrize("option", ["gradebook", "roster"])
def test_the_worksheet_says_who_is_late_extended_or_unfinished(build, option):
    work = taken_in(build, **{option: MOODLE / "worksheet.csv"})
    late = {name: each.report.late_by for name, each in work.items() if each.report.is_late}
    assert late == {"sean": timedelta(hours=15, minutes=22)}
    assert (work["ada"].report.is_late, work["ada"].time) == (False, datetime(2026, 12, 24, 23, 30))
    extended = {name: each.report.extended_until for name, each in work.items() if each.report.is_extended}
    assert extended == {"ext": datetime(2026, 12, 28, 23, 59)}
    assert {name: each.doubts for name, each in work.items() if each.doubts} == {
        "draft": ['Moodle gives its status as "Draft (not submitted)". It was graded. Decide whether it should count.']
    }


def test_a_worksheet_from_another_zone_still_says_who_was_in_time(build):
    ada = taken_in(build, gradebook=MOODLE / "worksheet-from-berlin.csv")["ada"]
    assert (ada.time, ada.report.is_late) == (datetime(2026, 12, 25, 0, 30), False)
