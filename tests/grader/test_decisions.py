"""A decision in review.csv applies while its subject stands, and nothing that was typed is dropped without a word."""

import shutil

import pytest

import gamedrill
from gamedrill import InputError
from tests.support import FIXED, RIGHT, answer_file, workbook, write_rows

DUE = '[deadline]\ndue = "2026-03-02 23:59"\ntimezone = "Europe/London"\npenalty = "10%"\n'
ESSAY = FIXED + 'written = { id = "why", prompt = "Why?" }\n'
PART = "zero.maximin"


def sent(time, answers=RIGHT, student="s001"):
    return answer_file(student, answers, submitted=time)


def open_rows(course, graded):
    return course.table("review.csv")[: graded.to_review]


def edit(course, change):
    rows = course.table("review.csv")
    change(rows)
    write_rows(course.results / "review.csv", rows)


@pytest.mark.parametrize("graded_between", [True, False])
@pytest.mark.parametrize(("settle", "total"), [({"score": ""}, "1.5"), ({"check": ""}, "15"), ({"score": "2"}, "12")])
def test_a_waiver_stays_with_its_attempt(course, graded_between, settle, total):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-03 00:02")})
    course.review("s001", "late", score="0")
    if graded_between:
        assert course.grade().grades[0].total == 15
    course.write("in/a.txt", sent("2026-03-11 12:00"))
    for _ in range(2):
        assert "The attempt has changed" in open_rows(course, course.grade())[0]["reason"]
        assert course.grades["s001"] == ("1.5", "provisional")
    course.review("s001", "late", **settle)
    for _ in range(2):
        assert (course.grade().to_review, course.grades["s001"]) == (0, (total, "graded"))


def test_a_waiver_can_be_typed_along_with_the_work_that_it_is_for(course):
    course.build(DUE + FIXED)
    course.grade({"b.txt": sent("2026-03-01 12:00", student="s002")})
    course.review("s001", "late", score="0")
    course.grade({"a.txt": sent("2026-03-04 12:00")})
    assert course.grades["s001"] == ("15", "graded")


def test_a_charge_comes_back_to_review_when_the_due_time_moves_and_stands_when_it_moves_back(course):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-04 12:00")})
    course.review("s001", "late", score="3")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("10.5", "graded"))
    course.build(DUE + "extensions = { s001 = 2026-03-09 }\n" + FIXED)
    assert (course.grade().to_review, course.grades["s001"]) == (1, ("15", "provisional"))
    course.build(DUE + FIXED)
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("10.5", "graded"))


def test_a_closed_notice_follows_its_entry_through_a_second_download(course):
    course.build()
    heading, first, second = "id,variant,2a\n", "s001,AAAAAA,-3\n", "s002,BBBBBB,-3\n"
    book = course.write("book.csv", "Student,ID,SIS User ID,Homework 3 (1)\nOne,1,s001,\nTwo,2,s002,\n")
    course.grade({"form.csv": heading + "s003,,-3\n" + first})
    course.review("s001", "", comment="Not hers")
    course.grade()
    graded = course.grade({"form.csv": heading + first + second}, gradebook=book, missing_as_zero=True)
    assert [(row["student_id"], row["comment"]) for row in course.table("review.csv")] == [
        ("s002", ""),
        ("s001", "Not hers"),
    ]
    assert (graded.to_review, [row["Homework 3 (1)"] for row in course.table("upload.csv")]) == (1, ["0", ""])


def test_a_closed_notice_opens_again_when_its_file_is_replaced(course):
    course.build()
    course.grade({"s001.pdf": "%PDF-1 first"})
    course.review("s001", "", comment="An empty page")
    assert course.grade().to_review == 0
    assert course.grade({"s001.pdf": "%PDF-1 second"}).to_review == 1
    assert [row["comment"] for row in course.table("review.csv")] == ["", "An empty page"]


def test_marks_for_a_scan_come_back_when_another_scan_arrives(course):
    course.build()
    course.grade({"s001.pdf": "%PDF-1 first"})
    for number in RIGHT:
        course.review("s001", number, score="4")
    assert course.grade().grades[0].status == "graded"
    course.grade({"s001.pdf": "%PDF-1 second"})
    assert course.grades["s001"] == ("0", "provisional")


def test_an_essay_of_an_attempt_that_could_be_the_best_comes_up(course):
    course.build('[marking]\nattempt = "best"\n' + ESSAY + "weights = { maximin = 1, why = 4 }\n")
    good, junk = RIGHT | {"2a": "4", "2b": "Good"}, RIGHT | {"2b": "Junk"}
    course.grade({"1.txt": sent("2026-03-01 10:00", good), "2.txt": sent("2026-03-01 11:00", junk)})
    course.review("s001", "zero.why", score="0")
    assert [row["answer"] for row in open_rows(course, course.grade())] == ["Good"]
    assert course.grades["s001"] == ("11", "provisional")
    course.review("s001", "zero.why", score="4")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("14", "graded"))


@pytest.fixture
def marked(course):
    """1a is worth 10, 2a is worth 2, and s001's 1a has a row."""
    course.build(FIXED.replace("points = 5", "points = 2").replace('"dominance"', '"dominance"\npoints = 20'))
    course.grade({"a.txt": answer_file("s001", {"1a": "hmm", "2a": "4"})})
    course.review("s001", "dom.order", score="0")
    course.grade()
    return course


@pytest.mark.parametrize("check", [{}, {"check": ""}])
def test_a_copied_row_is_scored_out_of_its_own_part(marked, check):
    edit(marked, lambda rows: rows.append(rows[0] | {"part": "2a", "score": "2"} | check))
    assert "taken to be out of 2" in marked.grade().warnings[0]
    assert (marked.grade().warnings, marked.grades["s001"]) == ((), ("2", "graded"))


def test_a_new_row_may_state_its_own_scale_and_is_told_how_it_was_taken(marked):
    marked.review("s001", "2a", score="50", out_of="100")
    assert "taken to be out of 100" in marked.grade().warnings[0]
    assert marked.grades["s001"] == ("1", "graded")


def test_a_share_stays_exact_through_reweighting(course):
    course.build(ESSAY.replace("points = 5", "points = 10\nweights = { maximin = 2, why = 1 }"))
    course.grade({"a.txt": answer_file("s001", {"2b": "So."})})
    course.review("s001", "zero.why", score="2")
    course.grade()
    course.build(ESSAY.replace("points = 5", "points = 300\nweights = { maximin = 2, why = 1 }"))
    assert [course.grade().grades[0].total for _ in range(2)] == [60, 60]


def test_a_score_for_a_dropped_part_is_refused(course):
    course.build(FIXED + "drop = true")
    course.grade({"a.txt": answer_file("s001")})
    course.review("s001", "2a", score="3")
    with pytest.raises(InputError, match="line 2: the part is dropped"):
        course.grade()


@pytest.mark.parametrize("column", ["answer", "reason", "name"])
def test_text_typed_over_a_cell_is_kept_and_reported_once(marked, column):
    marked.review("s001", "dom.order", **{column: "C3, R1"})
    assert f"the {column} cell was changed" in marked.grade().warnings[0]
    assert marked.grade().warnings == ()
    assert [(row["answer"], row["typed_over"]) for row in marked.table("review.csv")] == [("hmm", "C3, R1")]


def test_a_score_beside_what_was_meant_is_reported(marked):
    marked.review("s001", "dom.order", meant="C3, R1, C1, R3")
    assert "a score goes before it" in marked.grade().warnings[0]
    assert (marked.grades["s001"][0], marked.table("review.csv")[0]["meant"]) == ("0", "C3, R1, C1, R3")


def test_notes_outside_the_rows_are_kept(marked):
    path = marked.results / "review.csv"
    path.write_text(f"Marked on Monday\n{path.read_text()}done up to here\n")
    assert "review-imported-1.csv" in marked.grade().warnings[0]
    assert "Marked on Monday" in (marked.results / "review-imported-1.csv").read_text()
    assert marked.table("review.csv")[-1]["student_id"] == "done up to here"


def test_a_copy_under_another_name_is_reported(marked):
    shutil.copy(marked.results / "review.csv", marked.results / "review (1).csv")
    assert "review (1).csv are not read" in marked.grade().warnings[0]


def test_a_workbook_and_the_table_are_both_heard(course):
    course.build()
    course.grade({f"{n}.txt": answer_file(f"s00{n}", {"2a": "hmm"}) for n in (1, 2)})
    for student in ("s001", "s002"):
        course.review(student, PART, score="1")
    course.grade()
    first, second = course.table("review.csv")
    course.write(
        "results/review.xlsx", workbook([list(first), list(first.values()), list((second | {"score": 3}).values())])
    )
    course.review("s001", PART, score="2")
    course.review("s002", PART, score="4")
    with pytest.raises(InputError, match=r"review.xlsx: .*another mark .* both are new"):
        course.grade()
    course.review("s002", PART, score="1")
    assert [grade.total for grade in course.grade().grades] == [2, 3, 0]


def test_without_its_check_column_no_mark_is_confirmed(marked):
    marked.grade({"a.txt": answer_file("s001", {"1a": "C3, R1, C1, R3"})})
    edit(marked, lambda rows: [row.pop("check") for row in rows])
    assert (marked.grade().to_review, marked.grades["s001"]) == (1, ("10", "provisional"))


def test_a_paper_is_provisional_until_all_its_marks_are_in(course):
    course.build()
    course.grade({"b.txt": answer_file("s002")})
    course.review("s001", "1a", score="5")
    assert [row["part"] for row in open_rows(course, course.grade())] == ["dom.solution", PART]
    assert course.grades["s001"] == ("5", "provisional")
    course.review("s001", "dom.solution", score="0")
    course.review("s001", PART, score="2")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("7", "graded"))


@pytest.mark.parametrize(("settle", "total"), [({"score": "1"}, "15"), ({"comment": "The rule stands"}, "0")])
def test_a_late_attempt_that_displaces_a_better_one_goes_to_a_person(course, settle, total):
    course.build(DUE + FIXED)
    graded = course.grade({"a.txt": sent("2026-03-01 12:00"), "b.txt": sent("2026-03-22 12:00")})
    assert ([row["part"] for row in open_rows(course, graded)], course.grades["s001"]) == (
        ["attempt"],
        ("0", "provisional"),
    )
    course.review("s001", "attempt", **settle)
    assert (course.grade().to_review, course.grades["s001"]) == (0, (total, "graded"))
    assert course.grade({"c.txt": sent("2026-03-23 12:00")}).to_review == 1
    assert course.grades["s001"] == ("0", "provisional")


def test_a_late_attempt_that_does_better_needs_nobody(course):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-01 12:00", RIGHT | {"2a": "4"}), "b.txt": sent("2026-03-03 12:00")})
    assert course.grades["s001"] == ("13.5", "graded")


def test_an_attempt_that_does_not_exist_cannot_be_chosen(course):
    course.build()
    course.grade({"a.txt": answer_file("s001")})
    course.review("s001", "attempt", score="2")
    assert "no attempt with that number" in open_rows(course, course.grade())[0]["reason"]


def test_the_table_alone_carries_its_decisions_to_another_folder(marked):
    (marked.folder / "other").mkdir()
    shutil.copy(marked.results / "review.csv", marked.folder / "other")
    graded = gamedrill.grade(marked.out, marked.inbox, marked.folder / "other")
    assert (graded.to_review, graded.warnings, graded.grades[0].status) == (0, (), "graded")
