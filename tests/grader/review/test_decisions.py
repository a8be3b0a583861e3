"""A decision in review.csv applies while its subject stands, and nothing that was typed is dropped without a word."""

import pytest

from gamedrill import InputError
from grader.digests import digest
from tests.grader.reviewing import DUE, ESSAY, PART, edit, open_rows, sent
from tests.support import FIXED, RIGHT, answer_file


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
    graded = course.grade({"form.csv": heading + first + second + "s003,,-3\n"}, gradebook=book, missing_as_zero=True)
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


@pytest.mark.parametrize("check", [{}, {"check": ""}])
def test_a_copied_row_is_scored_out_of_its_own_part(reviewed, check):
    edit(reviewed, lambda rows: rows.append(rows[0] | {"part": "2a", "score": "2"} | check))
    assert "taken to be out of 2" in reviewed.grade().warnings[0]
    assert (reviewed.grade().warnings, reviewed.grades["s001"]) == ((), ("2", "graded"))


def test_a_new_row_may_state_its_own_scale_and_is_told_how_it_was_taken(reviewed):
    reviewed.review("s001", "2a", score="50", out_of="100")
    assert "taken to be out of 100" in reviewed.grade().warnings[0]
    assert reviewed.grades["s001"] == ("1", "graded")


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
def test_text_typed_over_a_cell_is_kept_and_reported_once(reviewed, column):
    reviewed.review("s001", "dom.order", **{column: "C3, R1"})
    assert f"the {column} cell was changed" in reviewed.grade().warnings[0]
    assert reviewed.grade().warnings == ()
    assert [(row["answer"], row["typed_over"]) for row in reviewed.table("review.csv")] == [("hmm", "C3, R1")]


def test_a_score_beside_what_was_meant_is_reported(reviewed):
    reviewed.review("s001", "dom.order", meant="C3, R1, C1, R3")
    assert "the row also has a score" in reviewed.grade().warnings[0]
    assert (reviewed.grades["s001"][0], reviewed.table("review.csv")[0]["meant"]) == ("0", "C3, R1, C1, R3")


def test_notes_outside_the_rows_are_kept(reviewed):
    path = reviewed.results / "review.csv"
    path.write_text(f"Marked on Monday\n{path.read_text()}done up to here\n")
    assert "review-imported-1.csv" in reviewed.grade().warnings[0]
    assert "Marked on Monday" in (reviewed.results / "review-imported-1.csv").read_text()
    assert reviewed.table("review.csv")[-1]["student_id"] == "done up to here"


def test_without_its_check_column_no_mark_is_confirmed(reviewed):
    reviewed.grade({"a.txt": answer_file("s001", {"1a": "C3, R1, C1, R3"})})
    edit(reviewed, lambda rows: [row.pop("check") for row in rows])
    assert (reviewed.grade().to_review, reviewed.grades["s001"]) == (1, ("10", "provisional"))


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


def test_a_new_attempt_does_not_escape_an_overruled_mark_where_the_best_counts(course):
    course.build('[marking]\nattempt = "best"\n' + FIXED)
    course.grade({"a.txt": sent("2026-03-01 10:00")})
    course.review("s001", "2a", score="0", comment="Copied")
    course.grade({"b.txt": sent("2026-03-01 11:00", RIGHT | {"2a": "-3.0"})})
    assert course.grades["s001"] == ("15", "provisional")
    course.review("s001", PART, score="0")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("10", "graded"))


def test_a_charge_on_work_that_claims_to_be_in_time_is_asked_about_when_the_file_changes(course):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-01 10:00", RIGHT | {"2a": "4"})})
    course.review("s001", "late", score="3")
    course.grade({"a.txt": sent("2026-03-01 10:00")})
    assert course.grades["s001"] == ("15", "provisional")


def test_a_chosen_attempt_that_is_left_out_holds_the_total(course):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-01 12:00"), "b.txt": sent("2026-03-04 12:00")})
    course.review("s001", "attempt", score="1")
    (course.inbox / "a.txt").unlink()
    assert (course.grade().to_review, course.grades["s001"]) == (1, ("12", "provisional"))


def test_a_new_row_about_an_attempt_that_does_not_count_is_reported(course):
    course.build('[marking]\nattempt = "best"\n' + DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-01 12:00"), "b.txt": sent("2026-03-09 12:00")})
    course.review("s001", "late", score="2")
    assert "an attempt that does not count" in course.grade().warnings[0]


@pytest.mark.parametrize(
    ("name", "total"), [("hw_s001_attempt_2026-03-04-12-00-00_a.pdf", "12"), ("s001_LATE_7_8_a.pdf", "13.5")]
)
def test_marks_for_a_late_scan_are_not_final_until_its_lateness_is_decided(course, name, total):
    course.build(DUE + FIXED, "student_id,Canvas ID,name\ns001,7,s001\n")
    course.grade({name: "%PDF-1"})
    for number in RIGHT:
        course.review("s001", number, score="5")
    course.review("s001", "", comment="Marked")
    assert ([row["part"] for row in open_rows(course, course.grade())], course.grades["s001"]) == (
        ["late"],
        ("15", "provisional"),
    )
    course.review("s001", "late", score="2" if total == "12" else "1")
    assert (course.grade().to_review, course.grades["s001"]) == (0, (total, "graded"))


@pytest.mark.parametrize(
    ("then", "status"), [("-3 [struck-through text:]4", "graded"), ("3 [struck-through text:]4", "provisional")]
)
def test_a_mark_of_format_1_stays_with_a_document_whose_words_are_the_same(course, then, status):
    course.build()
    course.grade({"a.html": '<p>id: s001</p><p>2a: -3 <span style="text-decoration: line-through">4</span></p>'})
    results = (course.results / "results.json").read_text("utf-8")
    course.write("results/results.json", results.replace(course.parts("s001")[PART]["answer"], then))
    check = f"{digest('s001', PART)}-{digest(course.sheets['s001'].variant, then)}"
    course.review("s001", PART, answer=then, score="5", check=check)
    (course.results / ".review-memory.json").unlink()
    assert [course.grade().grades[0].status for _ in range(2)] == [status] * 2


def with_picture(name, day=1):
    return f'<p>id: s001</p><p>submitted: 2026-03-0{day} 10:00</p><p>2a: <img src="{name}.png"></p>'


def test_a_mark_for_a_picture_stays_with_its_file(course):
    course.build()
    course.grade({"a.html": with_picture("right")})
    course.review("s001", PART, score="5")
    assert [course.grade().grades[0].status for _ in range(2)] == ["graded"] * 2
    assert (
        "its file or its sheet has changed"
        in open_rows(course, course.grade({"a.html": with_picture("x")}))[0]["reason"]
    )
    assert course.grades["s001"] == ("0", "provisional")


def test_the_pictures_of_two_attempts_get_a_mark_each(course):
    course.build('[marking]\nattempt = "best"\n' + FIXED)
    graded = course.grade({"a.html": with_picture("right"), "b.html": with_picture("wrong", day=2)})
    assert [row["answer"] for row in open_rows(course, graded)] == ["[picture]"] * 2
    edit(course, lambda rows: [row.update(score=score) for row, score in zip(rows, "14", strict=True)])
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("4", "graded"))


@pytest.mark.parametrize("graded_between", [True, False])
@pytest.mark.parametrize("files", [{}, {"s001.pdf": "%PDF-1 first"}])
def test_a_file_that_arrives_after_marks_were_given_holds_the_total(course, files, graded_between):
    course.build(ESSAY)
    course.grade({"a.txt": answer_file("s001", RIGHT | {"2b": "See my scan."}), **files})
    course.review("s001", "zero.why", score="0")
    if graded_between:
        assert [course.grade().grades[0].status for _ in range(2)] == ["graded"] * 2
    for _ in range(2):
        assert "before this file was listed" in open_rows(course, course.grade({"s001.pdf": "%PDF-1 new"}))[0]["reason"]
        assert course.grades["s001"] == ("12.5", "provisional")
    course.review("s001", "", comment="Nothing new")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("12.5", "graded"))


def test_a_scan_that_arrives_after_marks_for_a_paper_holds_the_total(course):
    course.build()
    course.grade({"b.txt": answer_file("s002")})
    for number in RIGHT:
        course.review("s001", number, score="1")
    assert course.grade().grades[0].status == "graded"
    assert [course.grade({"s001.pdf": "%PDF-1"}).grades[0].status for _ in range(2)] == ["provisional"] * 2


def test_a_changed_prompt_is_reported_once(course):
    assert course.build(ESSAY).warnings == course.build(ESSAY).warnings == ()
    assert 'The prompt of "zero.why" has changed' in course.build(ESSAY.replace("Why?", "Why not?")).warnings[0]
    assert course.build(ESSAY.replace("Why?", "Why not?")).warnings == ()


@pytest.mark.parametrize("per", ["day", "hour", "once"])
def test_work_that_canvas_marks_late_gets_a_row_whatever_the_penalty(course, per):
    course.build(DUE + f'per = "{per}"\n' + FIXED, "student_id,Canvas ID,name\ns001,7,s001\n")
    graded = course.grade({"s001_LATE_7_8_a.txt": answer_file("s001")})
    assert ([row["part"] for row in open_rows(course, graded)], graded.grades[0].total) == (["late"], 13.5)
