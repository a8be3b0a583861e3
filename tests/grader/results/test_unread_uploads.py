"""A student hands in twice, and one of the two uploads is a scan."""

import pytest

from tests.grader.reviewing import BEST, DUE, PART, WRONG, open_rows
from tests.support import FIXED, answer_file


def on_blackboard(day, name):
    return f"hw3_s001_attempt_2026-03-0{day}-10-00-00_{name}"


@pytest.mark.parametrize("rule", ["first", "best", "latest"])
@pytest.mark.parametrize(("typed", "total"), [({"score": "0"}, "15"), ({"comment": "The scan is blank"}, "10.5")])
def test_marks_may_be_for_a_scan_that_came_before_the_late_attempt(course, rule, typed, total):
    course.build(BEST.replace("best", rule) + DUE + FIXED)
    course.grade({on_blackboard(1, "scan.pdf"): "%PDF-1", on_blackboard(5, "a.txt"): answer_file("s001", WRONG)})
    course.review("s001", PART, score="5")
    course.review("s001", "", comment="Marked from the scan")
    (row,) = open_rows(course, course.grade())
    assert (row["part"], "scan.pdf" in row["reason"], course.grades["s001"][1]) == ("late", True, "provisional")
    course.review("s001", "late", **typed)
    assert (course.grade().to_review, course.grades["s001"]) == (0, (total, "graded"))


@pytest.mark.parametrize(("rule", "days_that_hold"), [("first", {1}), ("best", {1, 3}), ("latest", {3})])
@pytest.mark.parametrize("day", [1, 2, 3])
def test_a_scan_holds_the_total_back_if_it_might_be_the_attempt_that_counts(course, rule, days_that_hold, day):
    course.build(BEST.replace("best", rule) + FIXED)
    course.grade({on_blackboard(day, "scan.pdf"): "%PDF-1", on_blackboard(2, "a.txt"): answer_file("s001", WRONG)})
    assert course.grades["s001"] == ("10", "provisional" if day in days_that_hold else "graded")
    course.review("s001", "", comment="It says the same")
    course.grade()
    assert course.grades["s001"] == ("10", "graded")


def mark_a_later_scan(course, rule, day):
    course.build(BEST.replace("best", rule) + DUE + FIXED)
    course.grade({on_blackboard(1, "a.txt"): answer_file("s001", WRONG), on_blackboard(day, "scan.pdf"): "%PDF-1"})
    course.review("s001", PART, score="5")
    course.review("s001", "", comment="Marked from the scan")
    return course.grade()


def test_a_scan_that_scores_less_does_not_displace_the_best_attempt(course):
    mark_a_later_scan(course, "best", 6)
    course.review("s001", "late", score="4")
    (row,) = open_rows(course, course.grade())
    assert ("this attempt would score 10" in row["reason"], course.grades["s001"]) == (True, ("9", "provisional"))
    course.review("s001", "late", score="")
    course.review("s001", PART, score="")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("10", "graded"))


@pytest.mark.parametrize("rule", ["first", "best"])
def test_marks_for_a_scan_wait_when_the_rule_changes(course, rule):
    assert (mark_a_later_scan(course, "latest", 2).to_review, course.grades["s001"]) == (0, ("15", "graded"))
    course.build(BEST.replace("best", rule) + DUE + FIXED)
    (row,) = open_rows(course, course.grade())
    assert (f"The {rule} attempt counts" in row["reason"], course.grades["s001"][1]) == (True, "provisional")


def test_marks_for_a_scan_wait_when_the_other_attempt_is_chosen(course):
    mark_a_later_scan(course, "latest", 2)
    course.review("s001", "attempt", score="1")
    course.grade()
    assert course.grades["s001"][1] == "provisional"


def test_a_scan_that_was_too_late_to_be_the_best_comes_back_under_an_extension(course):
    course.build(BEST + DUE + FIXED)
    course.grade({on_blackboard(1, "a.txt"): answer_file("s001", WRONG), on_blackboard(9, "scan.pdf"): "%PDF-1"})
    course.review("s001", "", comment="Too late to help")
    assert course.grade().to_review == 0
    course.build(BEST + DUE + "extensions = { s001 = 2026-03-10 }\n" + FIXED)
    assert (course.grade().to_review, course.grades["s001"]) == (1, ("10", "provisional"))


def test_a_scan_in_time_holds_back_the_total_of_a_late_copy(course):
    course.build(DUE + FIXED)
    course.grade({on_blackboard(1, "scan.pdf"): "%PDF-1", on_blackboard(5, "a.txt"): answer_file("s001")})
    assert course.grades["s001"] == ("10.5", "provisional")
