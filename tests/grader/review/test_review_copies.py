"""Copies of review.csv, from this run or an earlier one, undo nothing and move no mark without a word."""

import shutil

import openpyxl
import pytest

import gamedrill
from gamedrill import InputError
from tests.grader.reviewing import DUE, ESSAY, PART, edit, sent
from tests.support import FIXED, RIGHT, answer_file, workbook, write_rows


def as_workbook(course, rows, name="review.xlsx"):
    columns = list({column: None for row in rows for column in row})
    course.write(f"results/{name}", workbook([columns, *([row.get(c, "") for c in columns] for row in rows)]))


def as_table(course, rows):
    write_rows(course.results / "review.csv", rows)


def test_a_copy_under_another_name_is_reported(reviewed):
    shutil.copy(reviewed.results / "review.csv", reviewed.results / "review (1).csv")
    assert "review (1).csv are not read" in reviewed.grade().warnings[0]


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
    with pytest.raises(InputError, match=r"review.xlsx: .*different marks .* both marks are new"):
        course.grade()
    course.review("s002", PART, score="1")
    assert [grade.total for grade in course.grade().grades] == [2, 3, 0]


def test_the_table_alone_carries_its_decisions_to_another_folder(reviewed):
    (reviewed.folder / "other").mkdir()
    shutil.copy(reviewed.results / "review.csv", reviewed.folder / "other")
    graded = gamedrill.grade(reviewed.out, reviewed.inbox, reviewed.folder / "other")
    assert (graded.to_review, graded.warnings, graded.grades[0].status) == (0, (), "graded")


def test_a_score_is_undone_in_a_workbook_though_its_comment_stays(reviewed):
    (row,) = reviewed.table("review.csv")
    as_workbook(reviewed, [row | {"score": "", "comment": "Let me look again"}])
    assert (reviewed.grade().to_review, reviewed.table("review.csv")[0]["comment"]) == (1, "Let me look again")


@pytest.mark.parametrize("save", [as_workbook, as_table])
def test_a_spreadsheet_that_stayed_open_does_not_move_a_waiver_to_a_new_attempt(course, save):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-03 00:02", RIGHT | {"2a": "4"})})
    rows = [{"student_id": "s001", "part": "late", "score": "0"}]
    save(course, rows)
    course.grade({"b.txt": sent("2026-03-05 12:00")})
    save(course, rows)
    assert (course.grade().to_review, course.grades["s001"]) == (1, ("10.5", "provisional"))


def test_an_older_workbook_brings_back_no_mark_and_no_comment(reviewed):
    reviewed.review("s001", "2a", score="2", comment="Old", notes="A's note")
    reviewed.grade()
    first, second = reviewed.table("review.csv")
    reviewed.review("s001", PART, score="", comment="New")
    reviewed.grade()
    as_workbook(reviewed, [first | {"score": "4"}, second | {"notes": "B's note"}])
    assert "differs from review.csv for s001 zero.maximin" in reviewed.grade().warnings[1]
    assert reviewed.grades["s001"] == ("4", "graded")
    assert [reviewed.table("review.csv")[1][column] for column in ("comment", "notes")] == ["New", "A's note B's note"]


def test_every_sheet_of_a_workbook_is_read(reviewed):
    book = openpyxl.Workbook()
    for sheet, part in ((book.active, "1b"), (book.create_sheet(), "2a")):
        sheet.append(["student_id", "part", "score"])
        sheet.append(["s001", part, 1])
    book.save(reviewed.results / "review.xlsx")
    assert reviewed.grade().grades[0].total == 2


def test_an_older_table_saved_over_the_new_one_is_reported_and_loses_nothing(reviewed):
    older = (reviewed.results / "review.csv").read_bytes()
    reviewed.review("s001", "dom.order", score="3")
    reviewed.review("s001", "2a", score="2", comment="A careful comment")
    assert reviewed.grade().warnings == ()
    reviewed.write("results/review.csv", older)
    assert "the last run had for s001 dom.order and s001 zero.maximin" in reviewed.grade().warnings[0]
    kept = [(row["part"], row["score"], row["comment"]) for row in reviewed.table("earlier-decisions.csv")]
    assert kept == [("dom.order", "0", ""), ("dom.order", "3", ""), (PART, "2", "A careful comment")]


@pytest.mark.parametrize("save", [as_workbook, as_table])
@pytest.mark.parametrize(("part", "score", "total"), [("late", "0", "10"), ("2a", "5", "10.5")])
def test_a_row_that_is_added_to_an_older_copy_waits_if_the_work_has_changed(course, save, part, score, total):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-03 00:02"), "b.txt": sent("2026-03-01 10:00", {"2a": "hmm"}, "s002")})
    older = course.table("review.csv")
    course.review("s002", PART, score="1")
    course.grade({"a.txt": sent("2026-03-05 12:00", RIGHT | {"2a": "4"})})
    save(course, [older[0] | {"score": "1"}, {"student_id": "s001", "part": part, "score": score}])
    assert "so the new rows are not applied" in course.grade().warnings[0]
    assert (course.grade().to_review, course.grades["s001"]) == (1, ("7", "provisional"))
    edit(course, lambda rows: rows[0].update(check=""))
    assert (course.grade().to_review, course.grades["s001"]) == (0, (total, "graded"))


def test_a_row_that_is_added_after_the_work_has_changed_is_told_what_it_is_about(course):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-03 00:02")})
    course.grade({"a.txt": sent("2026-03-05 12:00"), "b.txt": sent("2026-03-05 12:00", student="s002")})
    as_workbook(course, [{"student_id": student, "part": "late", "score": "0"} for student in ("s001", "s002")])
    about_rows = [each for each in course.grade().warnings if "the work that the last run showed" in each]
    assert (len(about_rows), "s001" in about_rows[0], course.grades["s001"]) == (1, True, ("15", "graded"))
    assert course.grade().warnings == ()


def test_a_second_tas_workbook_does_not_make_the_table_an_older_copy(course):
    course.build()
    course.grade({f"{n}.txt": answer_file(f"s00{n}", {"2a": "hmm"}) for n in (1, 2)})
    first, second = course.table("review.csv")
    course.review("s001", PART, score="1")
    course.review("s002", PART, comment="Ask the other TA")
    course.grade()
    as_workbook(course, [first, second | {"score": 3}])
    graded = course.grade()
    assert [grade.total for grade in graded.grades] == [1, 3, 0]
    assert not any("older copy" in each for each in graded.warnings)


@pytest.mark.parametrize("save", [as_workbook, as_table])
def test_marks_for_a_scan_that_are_added_to_an_older_copy_stay_off_the_work_that_replaced_it(course, save):
    course.build()
    course.grade({"s001.pdf": "%PDF-1", "b.txt": answer_file("s002", {"2a": "hmm"})})
    older = course.table("review.csv")
    (course.inbox / "s001.pdf").unlink()
    course.review("s002", PART, score="1")
    course.grade({"a.txt": answer_file("s001")})
    save(course, [*older, *({"student_id": "s001", "part": number, "score": "1"} for number in RIGHT)])
    assert any("so the new rows are not applied" in each for each in course.grade().warnings)
    assert (course.grade().to_review >= len(RIGHT), course.grades["s001"]) == (True, ("15", "provisional"))


def test_a_score_that_is_saved_again_after_a_reweighting_keeps_its_share(course):
    course.build()
    course.grade({"a.txt": answer_file("s001", {"2a": "4"})})
    rows = [{"student_id": "s001", "part": "2a", "score": "4"}]
    as_table(course, rows)
    course.grade()
    course.build(FIXED.replace("points = 5", "points = 10"))
    assert course.grade().grades[0].total == 8
    as_table(course, rows)
    graded = course.grade()
    assert (graded.grades[0].total, "taken to be out of 5" in graded.warnings[0]) == (8, True)


@pytest.mark.parametrize("save", [as_workbook, as_table])
@pytest.mark.parametrize(("score", "is_doubted"), [("4", True), ("7", False)])
def test_a_new_score_that_would_fit_an_earlier_weight_is_told_its_scale(course, save, score, is_doubted):
    course.build()
    course.grade({"a.txt": answer_file("s001", {"2a": "4"})})
    course.build(FIXED.replace("points = 5", "points = 10"))
    course.grade()
    course.grade()
    save(course, [{"student_id": "s001", "part": "2a", "score": score}])
    graded = course.grade()
    assert graded.grades[0].total == int(score)
    assert any("worth 5 at an earlier run" in each for each in graded.warnings) == is_doubted


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("late", {"score": "2"}),
        (PART, {"score": ""}),
        (PART, {"score": "", "comment": ""}),
        (PART, {"comment": "A careful comment"}),
        (PART, {"notes": "Ask the instructor"}),
    ],
)
def test_every_change_that_an_older_table_undoes_is_reported(course, part, change):
    course.build(DUE + ESSAY)
    course.grade({"a.txt": sent("2026-03-05 12:00", RIGHT | {"2a": "4"})})
    course.review("s001", "late", score="0")
    course.review("s001", PART, score="1", comment="Near")
    course.grade()
    older = (course.results / "review.csv").read_bytes()
    course.review("s001", part, **change)
    assert course.grade().warnings == ()
    course.write("results/review.csv", older)
    (warning,) = course.grade().warnings
    assert f"the last run had for s001 {part}." in warning
    assert course.grade().warnings == ()


@pytest.mark.parametrize("correction", [{"student_id": "s002"}, {"part": "1b"}, {"score": ""}])
def test_a_mark_that_a_corrected_workbook_no_longer_has_is_reported(course, correction):
    course.build()
    course.grade({f"{n}.txt": answer_file(f"s00{n}", RIGHT | {"2a": "4"}) for n in (1, 2)})
    row = {"student_id": "s001", "part": "2a", "score": "5"}
    for _ in range(2):
        as_workbook(course, [row])
        assert not any("has no mark" in each for each in course.grade().warnings)
    as_workbook(course, [row | correction])
    assert f"review.xlsx has no mark for s001 {PART}," in course.grade().warnings[0]
    course.review("s001", PART, score="")
    course.grade()
    as_workbook(course, [row | correction])
    assert not any("has no mark" in each for each in course.grade().warnings)


@pytest.mark.parametrize(("has_column", "comment"), [(True, ""), (False, "Harsh")])
def test_a_comment_is_deleted_in_a_workbook_by_emptying_its_cell(reviewed, has_column, comment):
    reviewed.review("s001", "dom.order", comment="Harsh")
    reviewed.grade()
    (row,) = reviewed.table("review.csv")
    del row["comment"]
    as_workbook(reviewed, [row | {"comment": ""} if has_column else row])
    reviewed.grade()
    assert reviewed.table("review.csv")[0]["comment"] == comment


def test_earlier_decisions_outlast_the_loss_of_the_memory(reviewed):
    reviewed.review("s001", "dom.order", score="3")
    reviewed.grade()
    earlier = reviewed.table("earlier-decisions.csv")
    (reviewed.results / ".review-memory.json").unlink()
    assert "kept as earlier-decisions-1.csv" in reviewed.grade().warnings[0]
    reviewed.review("s001", "dom.order", score="4")
    assert (reviewed.grade().warnings, reviewed.table("earlier-decisions-1.csv")) == ((), earlier)
    assert [row["score"] for row in reviewed.table("earlier-decisions.csv")] == ["3"]


def test_a_comment_that_was_deleted_can_be_typed_again_in_a_workbook(reviewed):
    for comment in ("See me", "", "See me"):
        as_workbook(reviewed, [row | {"comment": comment} for row in reviewed.table("review.csv")])
        reviewed.grade()
        assert reviewed.parts("s001")["dom.order"]["comment"] == comment


def test_a_deleted_comment_that_only_an_added_row_has_again_is_reported(reviewed):
    added = {"student_id": "s001", "part": "1a", "score": "", "comment": "See me"}
    as_workbook(reviewed, [added])
    reviewed.grade()
    reviewed.review("s001", "dom.order", comment="")
    reviewed.grade()
    as_workbook(reviewed, [added])
    assert any("differs from review.csv for s001 dom.order" in each for each in reviewed.grade().warnings)


@pytest.mark.parametrize("save", [as_table, as_workbook])
@pytest.mark.parametrize(("first", "change", "total"), [("5", {"out_of": "20"}, "5"), ("10%", {"score": "10"}, "20")])
def test_a_change_of_scale_alone_changes_the_mark(reviewed, save, first, change, total):
    reviewed.review("s001", "dom.order", score=first)
    reviewed.grade()
    reviewed.build(FIXED.replace('"dominance"', '"dominance"\npoints = 40'))
    reviewed.grade()
    old = reviewed.table("review.csv")
    save(reviewed, [row | change for row in old])
    reviewed.grade()
    assert (reviewed.grades["s001"][0], reviewed.table("earlier-decisions.csv")[-1]["score"]) == (total, first)
    save(reviewed, old)
    assert any("s001 dom.order" in each for each in reviewed.grade().warnings)


def test_a_part_that_is_removed_and_put_back_does_not_make_the_table_an_older_copy(course):
    course.build(ESSAY)
    course.grade({"a.txt": answer_file("s001", RIGHT | {"2b": "Because."})})
    course.review("s001", "zero.why", score="2")
    course.grade()
    course.build(FIXED, force=True)
    course.grade()
    course.build(ESSAY.replace("points = 5", "points = 10"), force=True)
    assert not [each for each in course.grade().warnings if "older copy" in each]
    assert course.parts("s001")["zero.why"]["score"] == 4
