"""Downloads from Canvas, Blackboard and forms, and tables with foreign headings."""

from datetime import datetime, timedelta

import pytest

import gamedrill
from gamedrill import InputError
from gamedrill.output.builds import read_build
from grader.submissions.collecting import collect
from grader.submissions.files import files_in
from inputs.timestamps import read_time
from tests.support import DATA, DRAWN, FIXED, RIGHT, ROSTER, answer_file, rows_of, run, write_rows, zipped

CASES = DATA / "course_systems"
DUE = '\n[deadline]\ndue = "2026-10-31 20:00"\ntimezone = "America/New_York"\npenalty = "10%"\n'
PERFECT = {"1a": "(R1,C1), (R2,C3)", "2a": "1/3", "2b": "2/3", "3a": "6/5", "4a": "2<=x<=5"}


@pytest.fixture
def hw1(course):
    """Four students with the same 40 points to earn."""
    course.build((CASES / "fixed.toml").read_text("utf-8") + DUE, (CASES / "roster.csv").read_bytes(), head="")
    return course


def test_a_blackboard_zip_gives_names_and_times(hw1):
    graded = hw1.grade({"gradebook.zip": (CASES / "blackboard.zip").read_bytes()})
    assert (hw1.grades["s1"], hw1.grades["s2"]) == (("24", "graded"), ("40", "graded"))
    assert (graded.inputs, graded.to_review, graded.warnings) == ({"graded": 2, "ignored": 2}, 0, ())


def receipt(login, typed, comment="There are no student comments for this assignment.", zone="EDT"):
    return (
        f"Name: Student One ({login})\r\nAssignment: HW 3\r\nDate Submitted: Saturday, 31 October 2026 19:00:00 o'clock {zone}\r\n"
        f"Current Grade: Needs Grading\r\n\r\nSubmission Field:\r\n{typed}\r\n\r\nComments:\r\n{comment}\r\n\r\nFiles:\r\nNo files."
    )


def test_a_blackboard_receipt_gives_the_text_box_the_comment_the_whole_login_and_the_zone(course):
    course.build(DUE + FIXED, "student_id,name\ns_one,Student One\none,Other Person\n")
    name, typed = "HW_3_s_one_attempt_2026-10-31-19-00-00.txt", "<p>" + answer_file(None).replace("\n", "</p><p>")
    course.grade({name: receipt("s_one", typed)})
    assert course.grades == {"s_one": ("15", "graded"), "one": ("0", "missing")}
    course.grade({name: receipt("s_one", typed, "2a should be 4", zone="PDT").replace("\r\n", "\xa0\r\n")})
    assert course.grades["s_one"][0] == "13.5"
    assert any("2a should be 4" in row["reason"] for row in course.table("review.csv"))


def test_two_attempts_on_blackboard_are_not_joined(hw1):
    first, second = answer_file(None, {"2a": "1/3"}), answer_file(None, {"2b": "2/3"})
    hw1.grade({"HW1_s1_attempt_2026-10-28-10-00-00_a.txt": first, "HW1_s1_attempt_2026-11-04-10-00-00_a.txt": second})
    assert (sorted(hw1.outcomes.values()), hw1.grades["s1"]) == (["graded", "superseded"], ("3", "provisional"))


def test_a_file_on_blackboard_cannot_speak_for_a_classmate(hw1):
    hw1.grade({"HW1_s2_attempt_2026-10-30-10-00-00_a.txt": answer_file("s1", PERFECT)})
    assert list(hw1.outcomes.values()) == ["conflicting-identity"]


@pytest.mark.parametrize("change", [("", ""), (",1.0,", ",1,"), ("501,s1,", "501,,"), ("R1,C1", "R1\\,C1")])
def test_a_canvas_quizs_student_analysis_is_an_answer_table(hw1, change):
    hw1.grade({"quiz.csv": (CASES / "canvas-student-analysis.csv").read_text("utf-8").replace(*change)})
    assert hw1.grades["s1"] == ("40", "graded")


def test_a_student_in_two_sections_has_both_rows_filled_and_the_command_names_the_column(hw1):
    book, work = CASES / "canvas-student-twice.csv", hw1.write("a.txt", answer_file("s1", PERFECT))
    result = run("grade", hw1.out, work, "--out", hw1.results, "--gradebook", book, "--roster", book)
    assert [row["HW1 (77)"] for row in rows_of(hw1.results / "upload.csv")[2:]] == ["40", "", "40"]
    assert '"HW1 (77)" filled in' in result.output


def test_a_column_that_does_not_take_points_is_refused(hw1):
    with pytest.raises(InputError, match=r'"HW1 \(77\)" does not take points, but grades such as "incomplete"'):
        hw1.grade({"a.txt": answer_file("s1", PERFECT)}, gradebook=CASES / "canvas-complete-incomplete.csv")


def test_a_canvas_groups_upload_is_pointed_out(hw1):
    graded = hw1.grade({"teamblue_501_77_a.txt": answer_file(None, PERFECT)}, roster=CASES / "canvas-student-twice.csv")
    assert any('under the name "teamblue"' in warning for warning in graded.warnings)


@pytest.mark.parametrize(("day", "grade"), [("30. Oktober", "100"), ("1. November", "90")])
def test_a_german_worksheet_gives_the_student_the_time_and_the_maximum(hw1, day, grade):
    text = (CASES / "german-worksheet.csv").read_text("utf-8").replace("30. Oktober", day)
    download = zipped({"A. Park-Lee_801_assignsubmission_file/a.txt": answer_file(None, PERFECT)})
    graded = hw1.grade({"m.zip": download}, gradebook=hw1.write("book.csv", text))
    assert rows_of(graded.upload) == [rows_of(hw1.folder / "book.csv")[0] | {"Bewertung": grade}]
    assert graded.column == "Bewertung"
    assert any('"Zuletzt geändert (Abgabe)" is taken to be the time' in warning for warning in graded.warnings)


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Zeitstempel,E-Mail-Adresse", "01.11.2026 10:00:00,ada@example.edu"),
        ("Marca temporal,Dirección de correo", "1/11/2026 10:00:00,ada@example.edu"),
        ("Horodateur,Numéro d'étudiant", "01/11/2026 10:00:00,s1"),
        ("ID,Heure de début,Heure de fin,Adresse de messagerie", "1,30/10/26 9:00,1/11/26 10:00,ada@example.edu"),
    ],
)
def test_a_foreign_form_is_read_by_its_contents(hw1, headings, row):
    graded = hw1.grade({"form.csv": f"{headings},1a\n{row},R1 C1; R2 C3\n"}, date_order="dmy")
    assert hw1.grades["s1"] == ("9", "graded")
    assert any("is taken to be the time of handing in" in warning for warning in graded.warnings)


def test_columns_that_their_contents_do_not_settle_are_named(hw1):
    form = hw1.write("form.csv", "Beginn,Ende,Wer,Mit,1a\n2026-10-30 9:00,2026-11-01 9:00,s1,s2,R1 C1; R2 C3\n")
    command = ("grade", hw1.out, form, "--out", hw1.results)
    assert '"Beginn" or "Ende". Add --heading time=' in run(*command, status=2).output
    result = run(*command, "--heading", "time=Ende", "--heading", "id=Wer")
    assert hw1.grades["s1"] == ("9", "graded")
    assert "is taken to" not in result.output


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (("--heading", "time"), "an equals sign"),
        (("--heading", "tiem=Zeit"), 'Did you mean "time"?'),
        (("--heading", "time=Zeit"), 'none of the tables has a column "Zeit"'),
        (("--timezone", "Berlin"), "not a time zone"),
    ],
)
def test_a_mistyped_option_is_refused(hw1, option, message):
    assert message in run("grade", hw1.out, hw1.inbox, "--out", hw1.results, *option, status=2).output


def test_a_zone_is_given_only_to_times_that_name_none(hw1):
    rows = "2026-11-01 00:30,s1,R1 C1; R2 C3\n2026-11-01 00:30 UTC,s2,R1 C1; R2 C3\n"
    hw1.grade({"form.csv": "Timestamp,student_id,1a\n" + rows}, timezone="Europe/Berlin")
    assert (hw1.grades["s1"][0], hw1.grades["s2"][0]) == ("10", "9")


def test_a_date_that_contradicts_the_given_order_is_reported(hw1):
    form = "Timestamp,student_id,1a\n10/11/2026 9:00,s1,R1 C1; R2 C3\n28/2/2027,s2,R1 C1\n"
    with pytest.raises(InputError, match='month comes first, but that is impossible in "28/2/2027"'):
        hw1.grade({"form.csv": form}, date_order="mdy")
    graded = hw1.grade({"form.csv": form + "10/30/2026 9:00,s3,R1 C1\n"}, date_order="mdy")
    assert (hw1.grades["s1"], hw1.grades["s2"][1]) == (("10", "graded"), "provisional")
    assert any("28/2/2027" in warning for warning in graded.warnings)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("viernes, 30 de octubre de 2026, 10:00", datetime(2026, 10, 30, 10)),
        ("mercredi 1er juillet 2026 à 9:05", datetime(2026, 7, 1, 9, 5)),
        ("Mo., 2. März 2026, 14:05", datetime(2026, 3, 2, 14, 5)),
        ("2. marraskuuta 2026, 14:05", None),
    ],
)
def test_foreign_months_are_read_or_left_unread_but_never_mistaken(text, time):
    assert read_time(text, "dmy", None) == time


@pytest.mark.parametrize(
    ("heading", "cell", "said"),
    [
        ("Status", "Late", (True, None, False)),
        ("Status", "on time", (False, None, False)),
        ("Status", "Extension granted", (None, None, True)),
        ("Status", "Finished", None),
        ("Late?", "no", (False, None, False)),
        ("Late", "2 days", (True, timedelta(days=2), False)),
        ("Lateness (H:M:S)", "25:30:00", (True, timedelta(hours=25.5), False)),
        ("Lateness (H:M:S)", "00:00:00", (False, None, False)),
    ],
)
def test_a_table_can_say_that_work_is_late_or_extended(hw1, heading, cell, said):
    form = hw1.write("form.csv", f"student_id,{heading},2a\ns1,{cell},1/3\n")
    (submission,) = collect(files_in([form], ()), read_build(hw1.out).papers(), None, [])
    report = submission.report
    assert (report and (report.is_late, report.late_by, report.is_extended)) == said


def test_an_unfinished_attempt_at_a_quiz_goes_to_a_person(hw1):
    hw1.grade({"quiz.csv": "student_id,State,2a\ns1,In progress,1/3\ns2,Finished,1/3\n"})
    assert (hw1.grades["s1"][1], hw1.grades["s2"][1]) == ("provisional", "graded")


@pytest.mark.parametrize("folder", ["submitted/s2", "submitted/s2/hw1"])
@pytest.mark.parametrize("given", ["submitted", "{}", "{}/answers.txt"])
def test_a_folder_under_submitted_names_the_student(hw1, folder, given):
    hw1.write(f"{folder}/answers.txt", answer_file(None, PERFECT))
    gamedrill.grade(hw1.out, hw1.folder / given.format(folder), hw1.results)
    assert hw1.grades["s2"] == ("40", "graded")


def test_a_folder_under_submitted_gives_its_time_and_shows_up_a_wrong_id(hw1):
    files = {"s1/hw1/answers.txt": answer_file(None, PERFECT), "s1/hw1/timestamp.txt": "2026-11-01 09:00:00.123456 UTC"}
    files["s2/hw1/answers.txt"] = answer_file("s3", PERFECT)
    hw1.grade({f"submitted/{name}": text for name, text in files.items()})
    assert (hw1.grades["s1"], hw1.grades["s3"]) == (("36", "graded"), ("40", "provisional"))


@pytest.mark.parametrize(
    ("one", "other", "status"),
    [
        ("Ada Park", "Ben Park", "provisional"),
        ("", "", "provisional"),
        ("Zoë A. Müller", '"Muller, Zoe"', "graded"),
    ],
)
def test_two_exam_papers_with_one_id_go_to_a_person_unless_the_names_agree(course, one, other, status):
    course.build(versions=2)
    course.grade({"papers.csv": f"student_id,name,variant,2a\n17,{one},A,-3\n17,{other},A,4\n"})
    assert course.grades["17"][1] == status


@pytest.mark.parametrize("name", ["answers.csv", "old/copy of key.csv", "key.zip"])
def test_a_copy_of_the_key_is_graded_only_when_it_is_named(course, name):
    course.build(DRAWN)
    key = (course.out / "instructor/answers.csv").read_bytes()
    course.build(DRAWN, redraw=["s003"])
    graded = course.grade({name: zipped({"answers.csv": key}) if name.endswith(".zip") else key})
    assert {grade.status for grade in graded.grades} == {"missing"}
    assert any("a copy of the key" in warning for warning in graded.warnings)
    assert gamedrill.grade(course.out, course.write("answers.csv", key), course.results).grades[0].total == 20


def test_a_row_of_the_key_that_was_left_in_a_typed_table_goes_to_a_person(course):
    course.build()
    rows = rows_of(course.out / "instructor/answers.csv")
    write_rows(course.inbox / "typed.csv", [row | {"zero.maximin": "4"} for row in rows[:2]] + rows[2:])
    course.grade()
    assert list(course.grades.values()) == [("10", "graded"), ("10", "graded"), ("15", "provisional")]


@pytest.mark.parametrize(
    "row", ["Total: 3 students", "Total,3", ",Total: 3", "3 students,", "Generated on 2 March 2026"]
)
def test_a_rosters_summary_is_not_a_student(course, row):
    built = course.build(roster=ROSTER + row)
    assert list(course.sheets) == ["s001", "s002", "s003"]
    assert any("line 5" in warning and "is not a student" in warning for warning in built.warnings)


def test_a_student_may_have_a_name_like_a_summary(course):
    course.build(roster="name,student_id\nCount,s001\nTotal Okafor,s002\n")
    assert course.grade({"a.txt": answer_file("s002", RIGHT)}).grades[1].total == 15


def test_an_exam_paper_whose_name_is_not_that_of_its_id_goes_to_a_person(course):
    course.build(versions=2)
    papers = "student_id,name,variant,2a\ns1,Ben Ortis,A,-3\ns3,C. Novak,A,-3\n"
    course.grade({"papers.csv": papers}, roster=CASES / "roster.csv")
    assert (course.grades["s1"][1], course.grades["s3"][1]) == ("provisional", "graded")
