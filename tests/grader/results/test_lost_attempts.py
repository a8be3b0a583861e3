"""An attempt that an earlier run had is gone, as when a new download takes the place of an earlier one."""

import shutil

import pytest

from tests.grader.reviewing import DUE, ESSAY, WRONG, open_rows, sent
from tests.support import FIXED, RIGHT, answer_file, rows_of, zipped

WORSE = WRONG | {"1b": "(R1, C1)"}


def build(course, rule):
    course.build(f'[marking]\nattempt = "{rule}"\n{DUE}{FIXED}')


def upload(name, answers):
    return zipped({name: answer_file("s001", answers)})


@pytest.mark.parametrize("has_memory", [True, False])
@pytest.mark.parametrize(
    ("rule", "name", "answers", "status"),
    [
        ("best", "s001_7_95_a.txt", WORSE, "provisional"),
        ("best", "s001_LATE_7_95_a.txt", WRONG, "provisional"),
        ("best", "s001_7_95_a.txt", RIGHT, "graded"),
        ("best", "s001_7_95_a.txt", WRONG, "graded"),
        ("first", "s001_7_95_a.txt", RIGHT, "provisional"),
        ("first", "s001_7_80_a.txt", WRONG, "graded"),
        ("latest", "s001_7_95_a.txt", WORSE, "graded"),
    ],
)
def test_the_total_waits_while_an_attempt_that_might_count_is_gone(course, has_memory, rule, name, answers, status):
    build(course, rule)
    course.grade({"all.zip": upload("s001_7_80_a.txt", WRONG)})
    if not has_memory:
        (course.results / ".review-memory.json").unlink()
    for _ in range(2):
        course.grade({"all.zip": upload(name, answers)})
        assert course.grades["s001"][1] == status


@pytest.mark.parametrize("rule", ["best", "first"])
def test_the_rule_changes_after_the_attempt_has_gone(course, rule):
    build(course, "latest")
    course.grade({"all.zip": (earlier := upload("s001_7_80_a.txt", RIGHT))})
    course.grade({"all.zip": upload("s001_7_95_a.txt", WRONG)})
    build(course, rule)
    (row,) = open_rows(course, course.grade())
    assert ("s001_7_80_a.txt" in row["answer"], course.grades["s001"]) == (True, ("10", "provisional"))
    assert (course.grade({"earlier.zip": earlier}).to_review, course.grades["s001"]) == (0, ("15", "graded"))


def test_a_comment_closes_the_notice_for_that_attempt_alone(course):
    build(course, "best")
    course.grade({"all.zip": upload("s001_7_80_a.txt", RIGHT)})
    course.grade({"all.zip": upload("s001_7_90_a.txt", WRONG)})
    course.review("s001", "", comment="That was a classmate's file")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("10", "graded"))
    (row,) = open_rows(course, course.grade({"all.zip": upload("s001_7_95_a.txt", WORSE)}))
    assert "s001_7_90_a.txt" in row["answer"]


def test_two_other_attempts_do_not_make_up_for_the_one_that_is_gone(course):
    build(course, "best")
    course.grade({"a.txt": sent("2026-03-01 10:00")})
    course.grade(
        {"a.txt": sent("2026-03-01 11:00", WRONG), "b.txt": sent("2026-03-01 12:00", RIGHT | {"1b": "(R1, C1)"})}
    )
    assert course.grades["s001"][1] == "provisional"


def test_a_later_attempt_is_not_missed_where_the_first_counts(course):
    build(course, "first")
    course.grade({"a.txt": sent("2026-03-01 10:00", WRONG), "b.txt": sent("2026-03-01 11:00")})
    course.grade({"b.txt": sent("2026-03-01 12:00", WORSE)})
    assert course.grades["s001"] == ("10", "graded")


@pytest.mark.parametrize("rule", ["best", "latest"])
def test_a_student_whose_only_attempt_is_gone_is_given_no_zero(course, rule):
    build(course, rule)
    book = course.write("book.csv", "student_id,hw3\ns001,\ns002,\ns003,\n")
    course.grade({"a.txt": sent("2026-03-01 10:00")})
    graded = course.grade({"a.txt": answer_file("s002")}, gradebook=book, missing_as_zero=True)
    assert [row["hw3"] for row in rows_of(graded.upload)] == ["", "15", "0"]


def test_an_attempt_on_a_sheet_that_was_redrawn_is_not_missed(course):
    build(course, "first")
    course.grade({"a.txt": answer_file("s001", WRONG, variant=course.sheets["s001"].variant)})
    course.build(f'[marking]\nattempt = "first"\n{DUE}{FIXED}', redraw=["s001"])
    course.grade({"a.txt": answer_file("s001", variant=course.sheets["s001"].variant)})
    assert course.grades["s001"] == ("15", "graded")


@pytest.mark.parametrize(("left_out", "status"), [("b.txt", "provisional"), ("a.txt", "graded")])
def test_a_source_is_left_out_where_the_latest_attempt_counts(course, left_out, status):
    build(course, "latest")
    course.grade({"a.txt": sent("2026-03-01 10:00", WRONG), "b.txt": sent("2026-03-01 11:00")})
    course.grade({left_out: answer_file("s002")})
    assert course.grades["s001"][1] == status


def test_an_older_zip_from_canvas_takes_the_place_of_the_newer(course):
    build(course, "latest")
    course.grade({"all.zip": upload("s001_7_95_a.txt", RIGHT)})
    course.grade({"all.zip": upload("s001_7_80_a.txt", WRONG)})
    assert course.grades["s001"] == ("10", "provisional")


@pytest.mark.parametrize(
    ("rule", "numbers", "status"),
    [("first", "2", "provisional"), ("best", "13", "provisional"), ("best", "12", "graded"), ("latest", "2", "graded")],
)
def test_a_quiz_report_lacks_an_attempt_by_its_own_numbers(course, rule, numbers, status):
    build(course, rule)
    heading = "name,id,sis_id,section,section_id,submitted,attempt,501: 2a. Value?,5.0,n correct,n incorrect,score\n"
    rows = (f"Student One,7,s001,A,9,2026-03-01 1{n}:00:00 UTC,{n},4,0.0,0,1,0\n" for n in numbers)
    course.grade({"quiz.csv": heading + "".join(rows)})
    assert course.grades["s001"][1] == status


def test_answers_with_no_variant_meet_a_build_that_was_made_afresh(course):
    course.build()
    course.build(redraw=["s001"])
    course.grade({"a.txt": answer_file("s001")})
    course.review("s001", "", comment="It is for the new sheet")
    assert course.grade().to_review == 0
    shutil.rmtree(course.out)
    course.build()
    assert "another sheet" in open_rows(course, course.grade())[0]["reason"]
    assert course.grades["s001"][1] == "provisional"


def test_marks_by_hand_are_pointed_out_when_two_ids_are_swapped(course):
    course.build(ESSAY, roster=None, versions=1)
    table = "student_id,variant,2a\n{},A,-3\n{},A,4\n"
    course.grade({"exam.csv": table.format("s001", "s002")})
    course.review("s001", "2b", score="1")
    assert not any("counted for a classmate" in each for each in course.grade().warnings)
    graded = course.grade({"exam.csv": table.format("s002", "s001")})
    assert any("count for s001 counted for a classmate" in each for each in graded.warnings)
