"""`grade --marks`: tables of marks that were given by hand."""

import pytest

import gamedrill
from inputs.errors import InputError
from tests.support import FIXED, HEAD, RIGHT, answer_file, run, workbook

TABLE = "student_id,1a,1b,2a\ns001,5,2.5,0\ns002,1,,4\n"
MISSING = ("0", "missing")


def by_hand(course, *tables, **options):
    paths = [course.write(f"marks-{number}.csv", table) for number, table in enumerate(tables)]
    return gamedrill.grade(course.out, out=course.results, marks=paths, **options)


def open_rows(course):
    return [(row["student_id"], row["part"]) for row in course.table("review.csv") if "Settled" not in row["reason"]]


def test_needs_no_submission_and_a_blank_is_no_zero(course):
    course.build()
    run("grade", course.out, "--marks", course.write("marks.csv", TABLE + "s003,,-,\n"), "--out", course.results)
    assert course.grades == {"s001": ("7.5", "graded"), "s002": ("5", "provisional"), "s003": MISSING}
    assert open_rows(course) == [("s002", "dom.solution")]
    assert "<b>2.5</b> of 5" in (course.results / "feedback/s001.html").read_text("utf-8")


def test_nothing_to_grade_is_an_error(course):
    course.build()
    with pytest.raises(InputError, match="nothing to grade"):
        gamedrill.grade(course.out, out=course.results)


@pytest.mark.parametrize(
    "table",
    [
        "Marks for the midterm\n\nStudent ID;Name;Q1(a);Q1(b);Q2;Total\nS001;Student One;5;2,5;0;7,5\n",
        "id,dom.order,dom.solution,zero,Room\ns001,100%,2.5/5,0,12\n",
        "student_id,Problem 1 (10 pts),Problem 2 /5\ns001,7.5,0\nAverage,7.5,0\n",
        "student_id,1a,1b,1,2\ns001,5,2.5,7.5,0\ns002,,,0,\n",
        "student_id,dom,zero\nout of,100,20\ns001,75,0\n",
        'Name,1.0,2.0\n"One, Student",7.5,0\n',
        workbook([["student_id", 1, 2], ["s001", 7.5, 0]]),
    ],
)
def test_tables_as_people_keep_them(course, table):
    course.build()
    by_hand(course, table)
    assert course.grades == {"s001": ("7.5", "graded"), "s002": MISSING, "s003": MISSING}


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("student_id,1a\ns009,5\n", 'line 2: "s009" does not match exactly one student'),
        ("student_id,1a,3a\ns001,5,1\n", '"3a" holds numbers'),
        ("student_id,1a\ns001,6\ns002,absent\n", '(?s)line 2: column "1a": .*too high.*line 3.*is not a mark'),
        ("student_id,1a,1\ns001,5,7\n", "its parts add up to 5"),
        ("student_id,1a\ns001,5\nS001,4\n", 'line 3: "s001" is also on line 2'),
        ("student_id,1a,dom.order\ns001,5,5\n", "is also for 1a"),
        ("student_id,name,1a\ns001,Student Two,5\n", "more than one student"),
        ("student_id,1a\n,5\n", "no id"),
        ("student_id,variant,1a\ns001,XYZ,5\n", "does not have the variant"),
        ("student_id,total,max,status,1a\ns001,0,15,missing,0\n", "grades that gamedrill wrote"),
        ("who,1a\ns001,5\n", "--heading id=HEADING"),
    ],
)
def test_faults_are_named_and_change_nothing(course, table, fault):
    course.build()
    by_hand(course, TABLE)
    with pytest.raises(InputError, match=fault):
        by_hand(course, table)
    assert course.grades["s001"] == ("7.5", "graded")


def test_a_heading_can_be_named(course):
    course.build()
    by_hand(course, "who,1,2\ns001,5,1\n", headings={"id": "who"})
    assert course.grades["s001"] == ("6", "graded")


def test_each_marker_may_have_a_table(course):
    course.build()
    by_hand(course, "student_id,1,2\ns001,7,\n", "student_id,2\ns001,1\n")
    assert course.grades["s001"] == ("8", "graded")
    assert "marked as a whole, and got 7 of 10" in course.parts("s001")["dom.order"]["feedback"]
    with pytest.raises(InputError, match="gives another mark for 2a"):
        by_hand(course, "student_id,2\ns001,2\n", "student_id,2\ns001,1\n")


def test_a_corrected_table_replaces_the_last_and_a_run_without_one_keeps_it(course):
    course.build()
    by_hand(course, TABLE)
    graded = by_hand(course, "student_id,1a,1b,2a\ns001,5,2.5,1\n")
    assert graded.changes["s001"] == "7.5 of 15 -> 8.5 of 15 (marked in the table of marks)"
    assert "had marks for s002 1a and s002 2a" in graded.warnings[0]
    again = course.grade({"s003.txt": answer_file("s003")})
    assert "still apply" in again.warnings[0]
    assert course.grades == {"s001": ("8.5", "graded"), "s002": MISSING, "s003": ("15", "graded")}


def test_a_table_among_the_submissions_is_never_read_as_answers(course):
    course.build()
    course.grade(marks=course.write("in/marks.csv", TABLE))
    course.grade()
    assert course.parts("s001")["zero.maximin"]["answer"] == ""


def test_review_goes_before_the_table_but_not_silently(course):
    course.build()
    by_hand(course, TABLE)
    course.review("s002", "dom.solution", score="3")
    course.review("s001", "2a", score="4")
    by_hand(course, TABLE)
    assert (course.grades["s001"], course.grades["s002"]) == (("11.5", "provisional"), ("8", "graded"))
    course.review("s001", "", comment="Marked again.")
    by_hand(course, TABLE)
    assert course.grades["s001"] == ("11.5", "graded")
    by_hand(course, TABLE.replace("2.5,0", "2.5,5"))
    assert course.grades["s001"] == ("11.5", "provisional")


def test_changed_points_are_asked_about(course):
    course.build()
    by_hand(course, TABLE)
    course.build(FIXED.replace("points = 5", "points = 10"))
    by_hand(course)
    assert course.parts("s002")["zero.maximin"]["score"] == 8
    with pytest.raises(InputError, match="out of 5 at the last run"):
        by_hand(course, TABLE)
    for out_of, score in ((5, 8), (10, 4)):
        by_hand(course, TABLE.replace("2a", f"2a (out of {out_of})"))
        assert course.parts("s002")["zero.maximin"]["score"] == score


def test_marks_join_submissions_and_are_doubted_when_the_answer_changes(course):
    course.build()
    marks = course.write("marks.csv", "student_id,1a,2a\ns001,3,\ns002,3,\n")
    files = {"s001.txt": answer_file("s001"), "s002.txt": answer_file("s002", RIGHT | {"2a": ""})}
    course.grade(files, marks=marks)
    assert (course.grades["s001"], course.grades["s002"]) == (("13", "graded"), ("8", "provisional"))
    for _ in range(2):
        course.grade({"s001.txt": answer_file("s001", RIGHT | {"1a": "C3"})}, marks=marks)
        assert any(
            "has changed since that mark was given. Correct the table" in row["reason"]
            for row in course.table("review.csv")
        )


def test_lateness_is_charged_by_a_row_of_review(course):
    course.build(head=HEAD + '[deadline]\ndue = "2026-03-01 12:00"\npenalty = "20%"\nper = "day"\n')
    assert "does not count as late" in by_hand(course, TABLE).warnings[0]
    course.review("s001", "late", score="1")
    by_hand(course, TABLE)
    assert course.grades["s001"] == ("6", "graded")


def test_the_gradebook_gets_only_finished_marks(course):
    course.build()
    book = "Student,ID,SIS User ID,SIS Login ID,Homework 3 (1)\nPoints Possible,,,,15\n"
    book += "Student One,1,s001,a,\nStudent Two,2,s002,b,\n"
    upload = by_hand(course, TABLE, gradebook=course.write("canvas.csv", book)).upload
    assert [line.rpartition(",")[2] for line in upload.read_text("utf-8").splitlines()[2:]] == ["7.5", ""]


def test_an_exam_in_versions(course):
    course.build(versions=2)
    by_hand(course, "student_id,version,1,2\n7,b,10,2\n8,,4,1\n")
    assert course.grades == {"7": ("12", "graded"), "8": ("5", "graded")}
    assert "Version <b>B</b>" in (course.results / "feedback/7.html").read_text("utf-8")
    assert "<b>1</b> of 5" in (course.results / "feedback/8.html").read_text("utf-8")
    course.grade({"7.txt": answer_file("007", variant="A")}, roster=course.write("r.csv", "id,name\n007,Some One\n"))
    assert course.grades == {"007": ("12", "provisional")}
    with pytest.raises(InputError, match='no version "C"'):
        by_hand(course, "student_id,version,1\n7,C,10\n")
