"""Which of a student's files counts when they come by several ways, and whose they are."""

import pytest

from tests.grader.reviewing import BEST, DUE, ESSAY, PART, WRONG, open_rows, sent
from tests.support import FIXED, RIGHT, answer_file, rows_of, zipped


def test_an_upload_under_an_extension_comes_after_one_that_was_marked_late(course):
    course.build(DUE + FIXED)
    files = {"1/s001_LATE_7_80_a.txt": answer_file("s001", WRONG), "2/s001_7_95_a.txt": answer_file("s001")}
    course.grade(files)
    assert course.grades["s001"] == ("15", "graded")


@pytest.mark.parametrize("time", [{"submitted": "2026-03-04 10:00"}, {}])
def test_a_correction_by_e_mail_is_not_taken_to_be_older_than_a_late_upload(course, time):
    course.build(DUE + FIXED)
    course.grade({"s001_LATE_7_80_a.txt": answer_file("s001", WRONG)})
    course.review("s001", "late", score="0")
    graded = course.grade({"mail.txt": answer_file("s001", **time)})
    assert course.grades["s001"][1] == "provisional"
    assert any("Nothing shows whether" in row["reason"] for row in open_rows(course, graded))


def test_a_late_upload_comes_after_work_that_is_known_to_be_in_time(course):
    course.build(DUE + FIXED)
    course.grade({"s001_LATE_7_80_a.txt": answer_file("s001"), "z.txt": sent("2026-03-01 10:00", WRONG)})
    assert course.grades["s001"] == ("13.5", "graded")


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("s001_7_80_a.txt", "s001_7_95_a.txt"), ("Student One_7_assignsubmission_file/a.txt",) * 2],
)
def test_a_student_may_have_gone_back_to_a_file_that_she_saved_earlier(course, earlier, later):
    course.build()
    first, second = answer_file("s001", saved="2026-03-01 10:00"), answer_file("s001", WRONG, saved="2026-03-01 11:00")
    course.grade({f"1/{earlier}": second, f"2/{later}": first})
    assert course.grades["s001"][1] == "provisional"


def test_two_files_of_one_upload_go_by_when_they_were_saved(course):
    course.build()
    folder = "Student One_7_assignsubmission_file"
    first, second = answer_file("s001", WRONG, saved="2026-03-01 10:00"), answer_file("s001", saved="2026-03-01 11:00")
    course.grade({f"{folder}/b.txt": first, f"{folder}/a.txt": second})
    assert course.grades["s001"] == ("15", "graded")


def test_an_attempt_that_was_downloaded_twice_has_one_number(course):
    course.build()
    rows = ["student_id,Timestamp,2a", *(f"s001,2026-03-01 1{n}:00,{text}" for n, text in enumerate(("4", "-3", "5")))]
    course.grade({"form.csv": "\n".join(rows[:2]), "form (1).csv": "\n".join(rows)})
    course.review("s001", "attempt", score="2")
    assert (course.grade().to_review, course.grades["s001"]) == (0, ("5", "graded"))
    assert (course.grade({"form (2).csv": "\n".join(rows)}).to_review, course.grades["s001"]) == (0, ("5", "graded"))


@pytest.mark.parametrize(("typed", "total"), [({"score": "0"}, "15"), ({"comment": "No"}, "10")])
def test_a_waiver_raises_the_question_for_an_attempt_that_it_would_make_the_best(course, typed, total):
    course.build(BEST + DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-03 10:00", WRONG)})
    course.review("s001", "late", score="0")
    graded = course.grade({"b.txt": sent("2026-03-06 10:00")})
    (row,) = open_rows(course, graded)
    assert (row["part"], "b.txt" in row["answer"], course.grades["s001"]) == ("late", True, ("10", "provisional"))
    course.review("s001", "late", **typed)
    assert (course.grade().to_review, course.grades["s001"]) == (0, (total, "graded"))


@pytest.mark.parametrize(("order", "status"), [("C3, R1, C1, R3", "provisional"), ("R1", "graded")])
def test_a_mark_raises_the_question_for_a_later_attempt_only_if_it_could_win(course, order, status):
    course.build(BEST + FIXED.replace("points = 5", "points = 10"))
    course.grade({"a.txt": sent("2026-03-01 10:00", WRONG | {"1a": "R1"})})
    course.review("s001", PART, score="10")
    course.grade({"b.txt": sent("2026-03-01 11:00", RIGHT | {"1a": order, "2a": "5"})})
    assert course.grades["s001"] == ("15", status)


@pytest.mark.parametrize("clue", ["variant", "name", "file name"])
def test_a_file_with_a_classmates_id_is_also_listed_for_the_student_whom_it_points_to(course, clue):
    course.build()
    book = course.write("book.csv", "student_id,hw3\ns001,\ns002,\ns003,\n")
    fields = {"variant": {"variant": course.sheets["s001"].variant}, "name": {"name": "Student One"}}.get(clue, {})
    stray = {"s001.txt" if clue == "file name" else "work.txt": answer_file("s002", **fields)}
    graded = course.grade(stray, gradebook=book, missing_as_zero=True)
    assert [row["hw3"] for row in rows_of(graded.upload)] == ["", "", "0"]
    course.grade({"older.txt": answer_file("s001", WRONG)})
    assert course.grades["s001"] == ("10", "provisional")
    course.review("s001", "", comment="It is not hers")
    course.grade()
    assert course.grades["s001"] == ("10", "graded")


def test_scans_with_no_time_are_pointed_out(course):
    course.build(DUE + FIXED)
    assert "The time of handing in is not known for 1 submission" in course.grade({"s001.pdf": "%PDF-1"}).warnings[0]


FIRST_HALF, SECOND_HALF = {"1a": RIGHT["1a"], "1b": RIGHT["1b"]}, {"2a": RIGHT["2a"]}


@pytest.mark.parametrize("folders", ["12", "21"])
@pytest.mark.parametrize("name", ["s001_7_{}_q.txt", "Student One_7_assignsubmission_file/{}.txt"])
def test_files_of_two_downloads_are_not_joined(course, folders, name):
    course.build(BEST + FIXED)
    earlier, later = folders
    files = {(earlier, 80): FIRST_HALF | {"1b": "(R1, C1)"}, (later, 95): FIRST_HALF, (later, 96): SECOND_HALF}
    course.grade({f"{folder}/{name.format(n)}": answer_file("s001", each) for (folder, n), each in files.items()})
    assert course.grades["s001"] == ("15", "graded")


@pytest.mark.parametrize(("other", "status"), [("(R1, C1)", "provisional"), (RIGHT["1b"], "graded")])
def test_files_of_one_upload_that_could_be_joined_in_two_ways_go_to_a_person(course, other, status):
    course.build(BEST + FIXED)
    files = {80: FIRST_HALF | {"1b": other}, 81: FIRST_HALF, 82: SECOND_HALF}
    course.grade({f"s001_7_{n}_q.txt": answer_file("s001", each) for n, each in files.items()})
    assert course.grades["s001"][1] == status


def test_a_charge_comes_back_when_a_grace_period_covers_the_work(course):
    course.build(DUE + FIXED)
    course.grade({"a.txt": sent("2026-03-03 00:09")})
    course.review("s001", "late", score="0.5")
    course.grade()
    course.build(DUE + "grace_minutes = 15\n" + FIXED)
    course.grade()
    assert course.grades["s001"] == ("15", "provisional")


@pytest.mark.parametrize(
    ("change", "status"), [("extensions = { s001 = 2026-03-10 }\n", "provisional"), ("", "graded")]
)
def test_an_earlier_releases_charge_on_work_with_no_time_is_pointed_out(course, change, status):
    course.build(DUE + FIXED)
    course.grade({"s001_LATE_7_80_a.txt": answer_file("s001")})
    (course.results / ".review-memory.json").unlink()
    course.write("results/review.csv", "student_id,part,score\ns001,late,3\n")
    course.build(DUE + change + FIXED)
    assert any("applied when you gave s001" in each for each in course.grade().warnings)
    assert course.grades["s001"] == ("10.5", status)


@pytest.mark.parametrize(("time", "status"), [("2026-03-02 10:00", "provisional"), ("2026-03-08 10:00", "graded")])
def test_text_under_no_part_is_asked_about_in_an_attempt_that_could_be_the_best(course, time, status):
    course.build(BEST + DUE + FIXED)
    mislabelled = FIRST_HALF | {"1b": "(R1, C1)", "3a": "-3"}
    course.grade({"a.txt": sent("2026-03-01 10:00", WRONG), "b.txt": sent(time, mislabelled)})
    assert course.grades["s001"] == ("10", status)


def with_picture(picture):
    lines = [f"<p>{line}</p>" for line in answer_file("s001").splitlines()]
    return f'<html><body>{"".join(lines)}<p>2b: <img src="{picture}"></p></body></html>'


@pytest.mark.parametrize("rule", ["latest", "best"])
def test_an_upload_that_differs_only_in_a_picture_is_another_attempt(course, rule):
    course.build(BEST.replace("best", rule) + ESSAY)
    name = "Student One_7_assignsubmission_file/a.html"
    course.grade({"hw.zip": zipped({name: with_picture("old.png")})})
    course.review("s001", "zero.why", score="1")
    course.grade()
    assert course.grades["s001"] == ("13.5", "graded")
    course.grade({"hw (1).zip": zipped({name: with_picture("new.png")})})
    assert course.grades["s001"][1] == "provisional"


def test_a_waiver_does_not_pass_to_an_upload_with_a_new_picture(course):
    course.build(DUE + ESSAY)
    course.grade({"hw.zip": zipped({"s001_LATE_7_80_a.html": with_picture("old.png")})})
    course.review("s001", "late", score="0")
    course.grade()
    graded = course.grade({"hw.zip": zipped({"s001_LATE_7_95_a.html": with_picture("new.png")})})
    assert "late" in [row["part"] for row in open_rows(course, graded)]
    assert course.grades["s001"] == ("11.25", "provisional")


def test_a_second_file_with_the_same_answers_does_not_hide_its_text_under_no_part(course):
    course.build()
    course.grade({"a.txt": answer_file("s001", WRONG | {"3a": "-3"}), "b.txt": answer_file("s001", WRONG)})
    assert course.grades["s001"] == ("10", "provisional")


@pytest.mark.parametrize(("name", "content"), [("q2.pdf", b"%PDF-1"), ("q2.txt", "2a: -3")])
def test_an_anonymous_uploaders_other_files_are_hers_too(course, name, content):
    course.build()
    folder = "Participant_11_assignsubmission_file"
    graded = course.grade({f"{folder}/a.txt": answer_file("s001", FIRST_HALF), f"{folder}/{name}": content})
    assert [row["student_id"] for row in open_rows(course, graded)] == ["s001"]
    assert course.grades["s001"] == ("10", "provisional")


@pytest.mark.parametrize("points", [10, 40])
def test_written_parts_do_not_hide_that_a_paper_is_for_another_version(course, points):
    drawn = '[[problem]]\nid = "zero"\nfamily = "saddle"\npoints = 20\nparts = ["maximin"]\n'
    written = f'[[problem]]\nid = "w"\npoints = {points}\nwritten = {{ id = "why", prompt = "Why?" }}\n'
    course.build(drawn + written, versions=4)
    keys = {row["variant"]: row[PART] for row in rows_of(course.out / "instructor/answers.csv")}
    other = next(key for key in keys.values() if key != keys["A"])
    course.grade({"a.txt": answer_file("s001", {"1a": other, "2a": "Because."}, variant="A")})
    course.review("s001", "w.why", score="90%")
    graded = course.grade()
    assert "Check its version" in open_rows(course, graded)[0]["reason"]
    assert course.grades["s001"][1] == "provisional"


@pytest.mark.parametrize(
    ("rule", "zip_name", "grade"),
    [("best", "b", ("12.5", "graded")), ("latest", "b", ("10", "provisional")), ("latest", "a", ("10", "provisional"))],
)
def test_a_mark_for_a_photo_stays_with_its_upload(course, rule, zip_name, grade):
    course.build(BEST.replace("best", rule) + FIXED.replace("points = 5", "points = 10"))
    first = {"s001_7_80_a.txt": answer_file("s001", FIRST_HALF | {"1b": "(R1, C1)"}), "s001_7_81_p.pdf": b"%PDF-1"}
    course.grade({"a.zip": zipped(first)})
    course.review("s001", "", comment="Marked")
    course.review("s001", PART, score="7.5")
    course.grade()
    assert course.grades["s001"] == ("12.5", "graded")
    course.grade({f"{zip_name}.zip": zipped({"s001_7_95_a.txt": answer_file("s001", FIRST_HALF)})})
    assert course.grades["s001"] == grade
    course.review("s001", PART, check="")
    course.review("s001", "", comment="It is meant for both uploads")
    for _ in range(2):
        course.grade()
        assert course.grades["s001"] == ("12.5" if rule == "best" else "17.5", "graded")


def test_a_mark_for_a_scan_does_not_pass_to_a_blank_in_the_upload_that_replaced_it(course):
    course.build()
    course.grade({"a.zip": zipped({"onestudent_7_80_a.pdf": b"%PDF-1"})})
    course.review("s001", PART, score="5")
    course.grade()
    graded = course.grade({"a.zip": zipped({"onestudent_7_95_a.txt": answer_file("s001", FIRST_HALF)})})
    assert ([row["part"] for row in open_rows(course, graded)], course.grades["s001"]) == (
        [PART],
        ("10", "provisional"),
    )


@pytest.mark.parametrize(("points", "status"), [(5, "provisional"), (0, "graded")])
def test_a_blank_in_the_latest_attempt_matters_only_if_the_part_has_points(course, points, status):
    course.build(FIXED.replace("points = 5", f"points = {points}"))
    course.grade({"a.txt": sent("2026-03-01 10:00"), "b.txt": sent("2026-03-01 11:00", FIRST_HALF)})
    assert course.grades["s001"] == ("10", status)
