import re

import pytest

from gamedrill import InputError
from tests.support import FIXED, RIGHT, ROSTER, answer_file, snapshot, workbook, write_rows

UNCLEAR = {**RIGHT, "2a": "1/2 or so"}
PART = "zero.maximin"


@pytest.fixture
def unclear(course):
    course.build()
    course.grade({"a.txt": answer_file("s001", UNCLEAR), "b.txt": answer_file("s002")})
    return course


def test_an_unreadable_answer_has_no_score_until_a_person_gives_one(unclear):
    assert unclear.parts("s001")[PART]["score"] is None
    assert unclear.grades["s001"] == ("10", "provisional")
    unclear.review("s001", PART, score="2,5", comment="Half right", initials="TA")
    assert unclear.grade().changes == {"s001": "10 of 15 -> 12.5 of 15 (marked in review.csv)"}
    for _ in range(2):
        assert not unclear.grade().changes
    assert unclear.grades["s001"] == ("12.5", "graded")
    assert [(row["score"], row["initials"]) for row in unclear.table("review.csv")] == [("2,5", "TA")]
    assert "Half right" in (unclear.results / "feedback/s001.html").read_text("utf-8")


@pytest.mark.parametrize(("score", "shown", "total"), [("3.125", "3.13", "13.13"), ("2.675", "2.68", "12.68")])
def test_changes_are_rounded_as_the_grades_are(unclear, score, shown, total):
    unclear.review("s001", PART, score=score)
    assert unclear.grade().changes == {"s001": f"10 of 15 -> {total} of 15 (marked in review.csv)"}
    assert unclear.grades["s001"] == (total, "graded")
    assert [row["after"] for row in unclear.table("changes.csv") if row["part"] == PART] == [f"{shown} of 5"]


def test_any_part_can_be_overridden_also_for_a_missing_student(unclear):
    unclear.review("s002", "1b", score="0")
    unclear.review("s003", "dom.order", score="50%")
    unclear.grade()
    assert [unclear.grades[student] for student in ("s002", "s003")] == [("10", "graded"), ("2.5", "provisional")]


def test_the_answer_that_was_meant_is_marked(unclear):
    unclear.review("s001", PART, meant="-7")
    unclear.grade()
    part = unclear.parts("s001")[PART]
    assert (part["answer"], part["read_as"], part["score"], part["mistake"]) == (
        "1/2 or so",
        "-7",
        0,
        "smallest-row-minimum",
    )


@pytest.mark.parametrize(("settle", "total"), [({"check": ""}, "11"), ({"score": "4"}, "14"), ({"score": ""}, "15")])
def test_a_mark_is_flagged_when_its_answer_changes(unclear, settle, total):
    unclear.review("s001", PART, score="1")
    unclear.write("in/a.txt", answer_file("s001"))
    for _ in range(2):
        assert unclear.grade().to_review == 1
        assert unclear.grades["s001"] == ("15", "provisional")
        assert "has changed" in unclear.table("review.csv")[0]["reason"]
    unclear.review("s001", PART, **settle)
    assert unclear.grade().to_review == 0
    assert unclear.grades["s001"] == (total, "graded")


def test_marks_survive_a_trip_through_excel(course):
    ids = ["0429", "429", "1234567890123456789"]
    course.build(roster="student_id\n" + "\n".join(ids))
    course.grade({f"{n}.txt": answer_file(id_, {"2a": "=1/2 ¿?"}) for n, id_ in enumerate(ids)})
    rows = course.table("review.csv")
    assert {row["answer"] for row in rows} == {"'=1/2 ¿?"}
    for row, saved_id, score in zip(rows, ("429", "429", "1,23457E+18"), ("1,5", "2", "3"), strict=True):
        row.update(student_id=saved_id, answer="02. Jan ¿", score=score)
    path = write_rows(course.results / "review.csv", rows, delimiter=";")
    path.write_bytes(path.read_text("utf-8").encode("cp1252") + b";;;;\r\n")
    assert course.grade().to_review == 0
    assert [course.grades[id_][0] for id_ in ids] == ["1.5", "2", "3"]


def test_a_review_saved_as_a_workbook_is_taken_in(unclear):
    unclear.write("results/review.xlsx", workbook([["student_id", "part", "score"], ["s001", "2a", 4]]))
    for _ in range(2):
        assert unclear.grade().grades[0].total == 14
    assert [path.name for path in unclear.results.glob("*.xlsx")] == ["review-imported-1.xlsx"]
    (row,) = unclear.table("review.csv")
    unclear.write("results/review.xlsx", workbook([list(row), list((row | {"score": ""}).values())]))
    assert unclear.grade().grades[0].status == "provisional"


@pytest.mark.parametrize(
    ("score", "message"),
    [("6", "too high"), ("-1", "not a score"), ("2-Jan", "date"), ("1/2", "Write the points as a decimal")],
)
def test_a_bad_score_stops_the_run_and_loses_nothing(unclear, score, message):
    unclear.review("s001", PART, score=score)
    before = snapshot(unclear.results)
    with pytest.raises(InputError, match=f"review.csv: line 2: .*{message}"):
        unclear.grade()
    assert snapshot(unclear.results) == before


def test_a_row_for_nobody_is_kept_and_applies_once_the_student_is_added(unclear):
    unclear.review("s004", "1a", score="5")
    assert "kept but not applied" in unclear.grade().warnings[0]
    unclear.build(roster=ROSTER + "s004,Student Four\n")
    assert unclear.grade().grades[3].total == 5


def test_reweighting_and_dropping_keep_a_persons_share(unclear):
    unclear.review("s001", PART, score="4")
    unclear.grade()
    unclear.build(FIXED.replace("points = 5", "points = 10"))
    for _ in range(2):
        assert unclear.grade().grades[0].total == 18
    unclear.build(FIXED + "drop = true")
    assert "the part was dropped" in unclear.grade().changes["s001"]
    assert [row["max"] for row in unclear.table("grades.csv")] == ["10"] * 3
    unclear.build()
    assert unclear.grade().grades[0].total == 14


def test_a_written_answer_waits_for_a_person(course):
    course.build(
        '[[problem]]\nid = "essay"\npoints = 10\nwritten = ['
        + "".join(f'{{ id = "{i}", prompt = "Why?" }},' for i in "xyz")
        + "]"
    )
    course.grade({"a.txt": answer_file("s001", {"1a": "Because.", "1b": "So.", "1c": "Thus."})})
    assert {part["status"] for part in course.parts("s001").values()} == {"pending"}
    assert {part["status"] for part in course.parts("s002").values()} == {"blank"}
    for part in "xyz":
        course.review("s001", f"essay.{part}", score="3.33")
    assert course.grade().grades[0].total == 10


@pytest.mark.parametrize(
    ("rule", "total"),
    [
        ("", "2.5"),
        ('round_total_to = 1\nround_total = "down"', "2"),
        ("round_total_to = 2", "2"),
        ("round_total_to = 1", "3"),
    ],
)
def test_the_total_is_rounded_once_by_the_instructors_rule(course, rule, total):
    course.build(f"[marking]\n{rule}\n{FIXED}")
    course.grade({"a.txt": answer_file("s001", {"1a": "C3, R1"}), "b.txt": answer_file("s002")})
    assert [course.grades[student][0] for student in ("s001", "s002")] == [total, "15"]


def test_feedback_shows_solutions_only_when_asked(course):
    course.build()
    course.grade({"a.txt": answer_file("s001", {"1b": "(R3, C1)"})})
    page = course.results / "feedback/s001.html"
    solution = "(<i>R</i><sub>2</sub>, <i>C</i><sub>2</sub>)"
    assert "would switch" in page.read_text("utf-8")
    assert solution not in page.read_text("utf-8")
    course.grade(solutions=True)
    assert solution in page.read_text("utf-8")


def test_another_assignments_results_are_not_replaced(unclear):
    unclear.build(head='id = "hw4"\nseed = "x"\n', force=True)
    with pytest.raises(InputError, match='results of "hw3"'):
        unclear.grade()


def test_the_reports_figures(course):
    course.build()
    course.grade(
        {
            f"{n}.txt": answer_file(f"s00{n}", dict(list(RIGHT.items())[:n]) | ({"2a": "-7"} if n == 2 else {}))
            for n in (1, 2, 3)
        }
    )
    report = re.sub(r"\s*<[^>]*>\s*", " ", (course.results / "report.html").read_text("utf-8"))
    report = " ".join(report.split())
    assert "10 mean, of 15" in report
    # Part 1b scores 0, 5, 5 and the rest 5, 5, 10, which correlate at exactly one half.
    assert "1b dom.solution 67% 0.50 2 0 0 1 0" in report
    assert "smallest-row-minimum (1 student)" in report
