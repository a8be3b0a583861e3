"""Decisions on the site: each can be seen and undone, and review.csv is another view of them."""

import html
import re
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from unittest.mock import patch

import pytest

import gamedrill
from gamedrill.output import Output
from gamedrill.site.hand_in.assignment import LiveAssignment
from grader.submissions.site_database import connect
from tests.gamedrill.site.support import ESSAY, text_of
from tests.support import FIXED, HEAD, RIGHT, answer_file, write_rows

DUE = '[deadline]\ndue = "2026-03-02 23:59"\ntimezone = "UTC"\npenalty = "10%"\n'
WRITTEN = RIGHT | {"2b": "Because."}


@pytest.fixture
def set_clock(monkeypatch):
    def to(**after):
        now = datetime(2026, 3, 2, 23, 59, tzinfo=UTC) + timedelta(**after)
        monkeypatch.setattr(LiveAssignment, "clock", lambda _, time=None: time or now)

    return to


def total(site):
    """That of s001, which `grade` and the site must agree on."""
    course = site.course
    gamedrill.grade(course.out, course.out / "site/site.db", course.results)
    assert site.staff.get("/staff/grades.csv").data == (course.results / "grades.csv").read_bytes()
    return course.grades["s001"]


def press(site, button, page="students/s001", **typed):
    """Posts the hidden fields of the last form on the page that has that button."""
    forms = re.findall(r"(?s)<form .*?</form>", site.staff.get(f"/staff/{page}").text)
    form = [each for each in forms if f">{button}</button>" in each][-1]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return site.staff.post("/staff/students/s001/decide", data={k: html.unescape(v) for k, v in hidden} | typed)


def test_a_waiver_stays_with_its_attempt(open_site, set_clock):
    site = open_site(DUE)
    set_clock(minutes=3)
    site.hand_in("s001", {"2a": "-3"})
    press(site, "Save the lateness", score="0")
    set_clock(days=3)
    site.hand_in("s001")
    assert total(site) == ("10.5", "provisional")
    assert "Another attempt counts now" in text_of(site.staff.get("/staff/review"))
    press(site, "Save the lateness", "review", comment="The penalty stands")
    assert total(site) == ("10.5", "graded")
    press(site, "Save the choice", score="1")
    assert (total(site), site.course.table("grades.csv")[0]["late_penalty"]) == (("5", "graded"), "0")


def test_a_charge_does_not_follow_a_student_to_a_new_sheet(course, open_site, set_clock):
    site = open_site(DUE)
    set_clock(days=1)
    site.hand_in("s001")
    press(site, "Save the lateness", score="3")
    assert total(site) == ("10.5", "graded")
    course.build(head=HEAD + DUE + "extensions = { s001 = 2026-03-09 }\n", redraw=["s001"])
    site.hand_in("s001")
    assert total(site) == ("15", "graded")
    assert "Decisions that do not apply now Lateness" in text_of(site.staff.get("/staff/students/s001"))


def test_a_ruling_from_a_page_that_showed_an_earlier_attempt_is_refused(open_site, set_clock):
    site = open_site(DUE)
    set_clock(minutes=3)
    site.hand_in("s001", {"2a": "4"})
    about = re.search(r'value="late">\n.*value="(\w+)"', site.staff.get("/staff/students/s001").text)[1]
    set_clock(days=9)
    site.hand_in("s001")
    page = site.act("students/s001/decide", part="late", about=about, score="0")
    assert (page.status_code, "has another attempt" in page.text, total(site)[0]) == (400, True, "1.5")


def test_a_mark_for_another_attempt_can_be_seen_and_undone(open_site):
    site = open_site('[marking]\nattempt = "best"\n', ESSAY)
    site.hand_in("s001", RIGHT | {"2b": "Good"})
    site.hand_in("s001", RIGHT)
    press(site, "Save", "review", score="0")
    assert total(site) == ("12.5", "graded")
    assert "0 of 2.5, by hand, in another attempt" in text_of(site.staff.get("/staff/students/s001"))
    press(site, "Take it back")
    assert total(site) == ("12.5", "provisional")
    assert re.search(r"“Good”: score 0.* “Good”: taken back", text_of(site.staff.get("/staff/students/s001")))


def test_a_closed_notice_can_be_opened_again(course, open_site):
    site = open_site()
    site.hand_in("s001")
    course.build(redraw=["s001"])
    site.hand_in("s001", {"2a": "-3"})
    press(site, "Close the notice", comment="Seen")
    assert total(site) == ("5", "graded")
    press(site, "Take it back")
    assert total(site) == ("5", "provisional")


def test_an_overruled_mark_comes_back_when_the_answer_changes(open_site):
    site = open_site()
    site.hand_in("s001", RIGHT | {"2a": "4"})
    site.decide("s001", "2a", score="5")
    site.hand_in("s001", RIGHT | {"2a": "5"})
    assert total(site) == ("10", "provisional")
    press(site, "Save", "review", score="0")
    assert total(site) == ("10", "graded")
    press(site, "Save the choice", score="1")
    assert total(site) == ("15", "graded")


def test_staff_choose_between_a_late_attempt_and_a_better_one(open_site, set_clock):
    site = open_site(DUE)
    set_clock(days=-1)
    site.hand_in("s001")
    set_clock(days=5)
    site.hand_in("s001", RIGHT | {"2a": "-3.0"})
    assert total(site) == ("7.5", "provisional")
    assert press(site, "Save the choice", "review", score="3").status_code == 400
    press(site, "Save the choice", "review", score="1")
    assert total(site) == ("15", "graded")


def test_a_score_from_a_page_that_showed_other_points_is_refused(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    was = re.search(r'name="was" value="(\w+)"', site.staff.get("/staff/review").text)[1]
    course.build(ESSAY.replace("points = 5", "points = 20"))
    assert "points have changed" in site.decide("s001", "2b", score="2", was=was).text
    assert "only one of the two" in site.decide("s001", "2a", score="2", meant="-3").text
    assert site.store.decisions() == []


def test_a_rounded_score_never_replaces_the_exact_one(course, open_site):
    site = open_site(body=ESSAY.replace("points = 5", "points = 6"))
    site.hand_in("s001", WRITTEN)
    site.decide("s001", "2b", score="1")
    course.build(ESSAY)
    total(site)
    assert course.table("review.csv")[0]["score"] == "0.83"
    course.review("s001", "zero.why", comment="From the table")
    total(site)
    site.decide("s001", "2b", score="0.83", comment="From the site")
    assert [each.value for each in site.store.decisions()] == [Fraction(1, 3)]


def test_changes_in_both_views_are_both_kept(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    site.decide("s001", "2b", score="1")
    total(site)
    course.review("s001", "zero.why", comment="From the table")
    site.decide("s001", "2b", score="2")
    assert (total(site), course.parts("s001")["zero.why"]["comment"]) == (("14.5", "graded"), "From the table")
    course.review("s001", "zero.why", score="")
    assert total(site) == ("12.5", "provisional")


def test_an_old_copy_of_the_table_does_not_undo_later_marks(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    site.decide("s001", "2b", score="1")
    total(site)
    old = course.table("review.csv")
    site.decide("s001", "2b", score="2")
    total(site)
    write_rows(course.results / "review.csv", old)
    assert total(site) == ("14.5", "graded")


def test_a_deleted_row_comes_back_from_the_site_with_a_warning(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    site.decide("s001", "2b", score="1")
    total(site)
    course.write("results/review.csv", "student_id,part,score\n")
    graded = gamedrill.grade(course.out, course.out / "site/site.db", course.results)
    assert ("that the site has are restored" in graded.warnings[0], course.grades["s001"][0]) == (True, "13.5")


def test_a_run_that_fails_leaves_the_sites_marks_as_they_were(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    site.decide("s001", "2b", score="1")
    total(site)
    course.review("s001", "zero.why", score="2")
    course.review("s001", "dom.order", score="0")
    before = site.store.decisions()
    with patch.object(Output, "publish", side_effect=PermissionError), pytest.raises(gamedrill.InputError):
        total(site)
    assert site.store.decisions() == before
    course.review("s001", "zero.why", score="1")
    course.review("s001", "dom.order", score="")
    assert total(site) == ("13.5", "graded")


def test_a_backup_is_not_written_and_takes_no_mark_from_the_table(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    backup = shutil.copy(course.out / "site/site.db", course.folder / "backup.db")
    before = backup.read_bytes()
    total(site)
    course.review("s001", "zero.why", score="1")
    total(site)
    assert gamedrill.grade(course.out, backup, course.results).grades[0].total == Fraction(27, 2)
    assert backup.read_bytes() == before


def test_marks_for_work_that_the_site_lacks_stay_in_the_table(course, open_site):
    site = open_site(body=FIXED)
    sources = [course.out / "site/site.db", course.write("in/a.txt", answer_file("s001", {"2a": "hmm"}))]
    gamedrill.grade(course.out, sources, course.results)
    course.review("s001", "zero.maximin", score="1")
    assert gamedrill.grade(course.out, sources, course.results).grades[0].total == 1
    assert site.store.decisions() == []


def test_a_commit_reaches_the_disk_on_macos_too(tmp_path):
    with closing(connect(tmp_path / "site.db")) as database:
        assert [database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("fullfsync", "synchronous")] == [1, 3]


def test_a_second_results_folder_is_told_when_it_overrules_the_first(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    total(site)
    shutil.copytree(course.results, course.folder / "other")
    course.review("s001", "zero.why", score="2")
    total(site)
    course.results = course.folder / "other"
    course.review("s001", "zero.why", score="1")
    assert "replace the marks" in gamedrill.grade(course.out, course.out / "site", course.results).warnings[0]


def graded_with_the_table_left_open(site):
    """Grades, and puts back the table as it was typed, as a spreadsheet that stayed open does when it saves."""
    table = site.course.results / "review.csv"
    typed = table.read_bytes()
    total(site)
    table.write_bytes(typed)


def warnings_of(course):
    return " ".join(gamedrill.grade(course.out, course.out / "site/site.db", course.results).warnings)


@pytest.mark.parametrize(
    ("part", "cells"),
    [
        ("late", {"score": "0"}),
        ("zero.why", {"score": "2"}),
        ("dom.order", {"score": "0", "comment": "Copied"}),
        ("dom.order", {"comment": "Well done"}),
    ],
)
def test_a_table_that_stayed_open_does_not_bring_back_what_the_site_took_back(
    course, open_site, set_clock, part, cells
):
    site = open_site(DUE, body=ESSAY)
    set_clock(hours=3)
    site.hand_in("s001", WRITTEN)
    total(site)
    course.review("s001", part, **cells)
    graded_with_the_table_left_open(site)
    press(site, "Take it back")
    assert (total(site), site.store.decisions()) == (("11.25", "provisional"), [])


def test_a_table_that_stayed_open_leaves_a_later_mark_and_comment_on_the_site(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    total(site)
    course.review("s001", "zero.why", score="1", comment="Thin")
    graded_with_the_table_left_open(site)
    site.decide("s001", "2b", score="2", comment="Good")
    assert (total(site), course.parts("s001")["zero.why"]["comment"]) == (("14.5", "graded"), "Good")


@pytest.mark.parametrize("is_left_open", [False, True])
def test_a_mark_changed_in_the_table_and_taken_back_on_the_site_is_warned_of(course, open_site, is_left_open):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    total(site)
    course.review("s001", "zero.why", score="1")
    (graded_with_the_table_left_open if is_left_open else total)(site)
    press(site, "Take it back")
    course.review("s001", "zero.why", score="2")
    assert ("replace the marks" in warnings_of(course), total(site)) == (True, ("14.5", "graded"))


def test_marking_an_answer_that_the_site_has_opened_again_is_no_cause_for_a_warning(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    site.decide("s001", "2b", score="1")
    total(site)
    press(site, "Take it back")
    total(site)
    course.review("s001", "zero.why", score="2")
    assert (warnings_of(course), total(site)) == ("", ("14.5", "graded"))


def test_work_that_is_older_than_a_part_waits_for_a_person(course, open_site):
    site = open_site(body=FIXED)
    site.hand_in("s001")
    total(site)
    course.build(ESSAY)
    assert "s001 was handed in before you added zero.why" in warnings_of(course)
    assert total(site) == ("12.5", "provisional")
    site.hand_in("s001", RIGHT | {"2b": ""})
    assert total(site) == ("12.5", "graded")


def test_a_backup_that_lacks_the_latest_attempt_holds_the_total_back(course, open_site, set_clock):
    site = open_site(DUE)
    set_clock(days=-2)
    site.hand_in("s001", RIGHT | {"2a": "4"})
    backup = course.write("backup.db", site.staff.get("/staff/backup.db").data)
    set_clock(days=-1)
    site.hand_in("s001")
    assert total(site) == ("15", "graded")
    gamedrill.grade(course.out, backup, course.results)
    assert course.grades["s001"] == ("10", "provisional")
    assert total(site) == ("15", "graded")
