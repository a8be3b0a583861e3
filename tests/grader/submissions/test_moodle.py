"""Downloads from a running Moodle 4.4, through grading and back."""

import zipfile
from datetime import datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

import gamedrill
from gamedrill.commands.intake import Sources, take_in
from gamedrill.output.builds import read_build
from grader.submissions.attribution import Attempt
from tests.grader.reviewing import DUE
from tests.support import DATA, FIXED, answer_file, rows_of, write_rows, zipped

MOODLE = DATA / "course_systems/moodle"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moodle") / "build"
    gamedrill.build(MOODLE / "assignment.toml", folder, roster=MOODLE / "roster.csv", formats=("html",))
    return folder


def taken_in(build, *paths, **options):
    """Each student's submission, by the start of her address."""
    defaults = {"roster": None, "gradebook": None, "column": None, "date_order": None, "headings": {}, "timezone": None}
    sources = Sources(paths or [MOODLE / "submissions.zip"], (), **defaults | options)
    inputs = take_in(sources, [], read_build(build).papers(), [], False).inputs
    return {each.student.id.partition("@")[0]: each.submission for each in inputs if isinstance(each, Attempt)}


@pytest.mark.parametrize("option", ["gradebook", "roster"])
def test_the_worksheet_says_who_is_late_extended_or_unfinished(build, option):
    work = taken_in(build, **{option: MOODLE / "worksheet.csv"})
    late = {name: each.report.late_by for name, each in work.items() if each.report.is_late}
    assert late == {"sean": timedelta(hours=15, minutes=22)}
    assert (work["ada"].report.is_late, work["ada"].time) == (False, datetime(2026, 12, 24, 23, 30))
    extended = {name: each.report.extended_until for name, each in work.items() if each.report.is_extended}
    assert extended == {"ext": datetime(2026, 12, 28, 23, 59)}
    assert {name: each.doubts for name, each in work.items() if each.doubts} == {
        "draft": ['Moodle gives its status as "Draft (not submitted)". It was graded. Decide whether it should count.']
    }


def test_a_worksheet_from_another_zone_still_says_who_was_in_time(build):
    ada = taken_in(build, gradebook=MOODLE / "worksheet-from-berlin.csv")["ada"]
    assert (ada.time, ada.report.is_late) == (datetime(2026, 12, 25, 0, 30), False)


def graded(build, out, zip_name="submissions.zip", book="worksheet.csv", **options):
    return gamedrill.grade(build, MOODLE / zip_name, out, gradebook=MOODLE / book, **options)


def statuses(result):
    return {each.student_id.partition("@")[0]: (each.total, each.status) for each in result.grades}


def uploaded(result, column="Grade"):
    return {row["Email address"].partition("@")[0]: row[column] for row in rows_of(result.upload)}


IN_TIME = {"ada": "24", "zoe": "16", "li": "24", "sam1": "24", "sam2": "16", "noid": "24", "text": "24"}


@pytest.mark.parametrize("book", ["worksheet.csv", "worksheet-with-comments.csv"])
def test_a_worksheet_goes_back_with_its_grades_and_without_the_comments(build, tmp_path, book):
    result = graded(build, tmp_path, book=book)
    assert (IN_TIME | {"sean": "21.6", "ext": "24", "absent": ""}).items() <= uploaded(result).items()
    assert statuses(result)["draft"] == (24, "provisional")
    for before, after in zip(rows_of(MOODLE / book), rows_of(result.upload), strict=True):
        del before["Feedback comments"], before["Online text"]
        assert after == before | {"Grade": after["Grade"]}


def test_the_empty_text_boxes_of_those_who_uploaded_files_are_ignored(build, tmp_path):
    assert graded(build, tmp_path).inputs == {"graded": 10, "ignored": 9}


def test_an_empty_text_box_with_nothing_beside_it_goes_to_a_person(course):
    course.build()
    course.grade({"m.zip": zipped({"Student One_7_assignsubmission_onlinetext/onlinetext.html": "<body></body>"})})
    assert list(course.outcomes.values()) == ["no-answers"]


def test_a_worksheet_from_another_zone_charges_nobody_whom_moodle_has_in_time(build, tmp_path):
    totals = statuses(graded(build, tmp_path, book="worksheet-from-berlin.csv"))
    assert {name: totals[name] for name in IN_TIME} == {name: (int(n), "provisional") for name, n in IN_TIME.items()}


def test_the_zone_of_a_download_can_be_given(build, tmp_path):
    result = graded(build, tmp_path, book="worksheet-from-berlin.csv", timezone="Europe/Berlin")
    assert (IN_TIME | {"sean": "21.6"}).items() <= uploaded(result).items()
    work = taken_in(build, gradebook=MOODLE / "worksheet-from-berlin.csv", timezone="Europe/Berlin")
    assert work["ext"].report.extended_until == datetime(2026, 12, 28, 23, 59, tzinfo=ZoneInfo("Europe/London"))


@pytest.mark.parametrize("book", ["gradebook.csv", "gradebook.xlsx", "gradebook.ods"])
def test_a_gradebook_goes_back_as_csv_with_only_the_filled_rows_and_its_time_of_download(build, tmp_path, book):
    result = graded(build, tmp_path, book=book, roster=MOODLE / "worksheet.csv")
    column = "Assignment: Dominance and equilibrium (Real)"
    assert (result.upload.name, result.column) == ("upload.csv", column)
    grades = uploaded(result, column)
    assert (IN_TIME | {"sean": "21.6"}).items() <= grades.items()
    assert grades.keys() == {name for name, (_, status) in statuses(result).items() if status == "graded"}
    downloaded = {row["Email address"]: row for row in rows_of(MOODLE / "gradebook.csv")}
    for row in rows_of(result.upload):
        assert row.pop("Last downloaded from this course").startswith("179821")
        assert row.items() - downloaded[row["Email address"]].items() == {(column, row[column])}


def test_the_list_of_participants_serves_as_a_roster(build, tmp_path):
    result = graded(build, tmp_path, roster=MOODLE / "participants.csv")
    assert IN_TIME.items() <= uploaded(result).items()
    assert "teacher" not in statuses(result)


def test_an_anonymous_row_is_filled_for_the_student_whom_its_file_names(build, tmp_path):
    result = graded(build, tmp_path, "anonymous.zip", "anonymous-worksheet.csv")
    assert {row["Identifier"]: row["Grade"] for row in rows_of(result.upload) if row["Grade"]} == {
        "Participant 9": "24"
    }
    assert result.inputs == {"graded": 1, "unknown-student": 1, "ignored": 2}


def test_two_anonymous_participants_with_one_id_go_to_a_person(course):
    course.build()
    files = {f"Participant_{number}_assignsubmission_file/a.txt": answer_file("s001") for number in (7, 9)}
    book = MOODLE / "anonymous-worksheet.csv"
    result = course.grade({"m.zip": zipped(files)}, gradebook=book, unsettled_as_zero=True)
    assert course.grades["s001"][1] == "provisional"
    assert not any(row["Grade"] for row in rows_of(result.upload))


def test_a_teams_file_never_counts_for_the_participant_with_its_number(build, tmp_path):
    result = graded(build, tmp_path, "teams.zip", "teams-worksheet.csv", missing_as_zero=True)
    inputs = {row["student_id"].partition("@")[0]: row["outcome"] for row in rows_of(tmp_path / "inputs.csv")}
    assert inputs == {"ada": "graded", **dict.fromkeys(("zoe", "sam1", "sam2"), "other-variant")}
    # Ada's total waits too, since this assignment on Moodle had another due date.
    assert statuses(result)["ada"] == (24, "provisional")
    assert {name for name, grade in uploaded(result).items() if not grade} == {"ada", "zoe", "sam1", "sam2"}
    assert (uploaded(result)["draft"], uploaded(result)["text"]) == ("0", "0")


def test_a_teams_file_without_the_worksheet_goes_to_a_person(build):
    work = taken_in(build, MOODLE / "teams.zip")
    assert work.keys() == {"ada"}
    assert 'under the name "Team A"' in work["ada"].doubts[0]


@pytest.mark.parametrize("student", [None, "zoe@example.invalid"])
def test_a_teams_answers_count_for_all_members_who_had_the_same_questions(course, student):
    course.build(FIXED, (MOODLE / "roster.csv").read_bytes())
    download = zipped({"Team A_36_assignsubmission_file/a.txt": answer_file(student)})
    result = course.grade({"m.zip": download}, gradebook=MOODLE / "teams-worksheet.csv")
    assert {name: grade for name, grade in uploaded(result).items() if grade} == {"ada": "24", "zoe": "24"}


def test_an_extension_also_covers_work_that_came_by_a_form(build, tmp_path):
    form = tmp_path / "form.csv"
    form.write_text(
        "Timestamp,Email,2a\n2026-12-27 10:00,ext@example.invalid,4\n2026-12-27 10:00,ada@example.invalid,0\n"
    )
    work = taken_in(build, form, roster=MOODLE / "worksheet.csv")
    assert (work["ext"].report.is_late, work["ext"].report.extended_until) == (None, datetime(2026, 12, 28, 23, 59))
    assert work["ada"].report is None


def test_a_worksheet_in_french_is_read_by_its_layout(build, tmp_path):
    text = (MOODLE / "worksheet-with-comments.csv").read_text("utf-8-sig").partition("\n")[2]
    words = {"Submitted for grading": "Remis pour évaluation", "Draft (not submitted)": "Brouillon (non remis)"}
    words |= {
        "Extension granted until": "Prolongation accordée jusqu’au ",
        "15 hours 22 mins late": "15 heures en retard",
    }
    words |= {"December": "décembre", "Thursday": "jeudi", "Friday": "vendredi", "Monday": "lundi", "Yes": "Oui"}
    for english, french in words.items():
        text = text.replace(english, french)
    headings = "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,Modifiable,Remise,Texte,Notation,Commentaire"
    book = tmp_path / "feuille.csv"
    book.write_text(f"{headings}\n{text}", "utf-8")
    work = taken_in(build, gradebook=book)
    assert (work["sean"].time, work["sean"].report.is_late) == (datetime(2026, 12, 25, 15, 21), None)
    assert work["ext"].report.extended_until == datetime(2026, 12, 28, 23, 59)
    assert [name for name, each in work.items() if each.doubts] == ["draft"]
    first = rows_of(graded(build, tmp_path / "results", book=book).upload)[0]
    assert (first["Note"], [*first][-2:]) == ("24", ["Remise", "Notation"])


def test_the_worksheet_of_another_assignment_settles_nothing(build):
    work = taken_in(build, gradebook=MOODLE / "teams-worksheet.csv")
    assert "sean" in work
    assert all(not each.time and "has no row with this upload's number" in each.doubts[0] for each in work.values())


def uploads():
    with zipfile.ZipFile(MOODLE / "submissions.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_scan_that_is_late_or_a_draft_is_held_after_it_is_marked(build, tmp_path):
    scans = {n.replace(".txt", ".pdf"): b"%PDF-1" for n in uploads() if n.endswith(("sean.txt", "draft.txt"))}
    (tmp_path / "scans.zip").write_bytes(zipped(scans))
    graded(build, tmp_path / "out", tmp_path / "scans.zip")
    rows = [row | {"comment": "Marked"} for row in rows_of(tmp_path / "out/review.csv") if "PDF" in row["reason"]]
    parts = ("1a", "1b", "2a", "2b", "2c", "3a")
    rows += [{"student_id": row["student_id"], "part": part, "score": "100%"} for row in rows for part in parts]
    write_rows(tmp_path / "out/review.csv", rows)
    result = statuses(graded(build, tmp_path / "out", tmp_path / "scans.zip"))
    assert (result["sean"], result["draft"]) == ((24, "provisional"), (24, "provisional"))


def test_nobody_gets_zero_whose_upload_is_newer_than_the_zip(build, tmp_path):
    (tmp_path / "old.zip").write_bytes(zipped({name: data for name, data in uploads().items() if "_20_" not in name}))
    cells = uploaded(graded(build, tmp_path / "out", tmp_path / "old.zip", missing_as_zero=True))
    assert (cells["sean"], cells["absent"]) == ("", "0")


@pytest.mark.parametrize("rule", ["best", "first", "latest"])
@pytest.mark.parametrize("change", [b"\n3a: none", b"\nsaved: 2026-12-25 15:20"])
def test_two_downloads_with_one_late_time_go_to_a_person(course, rule, change):
    rules = (MOODLE / "assignment.toml").read_text("utf-8") + f'[marking]\nattempt = "{rule}"\n'
    course.build(rules, (MOODLE / "roster.csv").read_bytes(), head="")
    first = {name: data for name, data in uploads().items() if name.endswith("sean.txt")}
    course.grade({"1.zip": zipped(first), "2.zip": zipped(first)}, roster=MOODLE / "worksheet.csv")
    assert course.grades["sean@example.invalid"] == ("21.6", "graded")
    second = {name: data + change for name, data in first.items()}
    course.grade({"2.zip": zipped(second)}, roster=MOODLE / "worksheet.csv")
    assert any("it has the same time as" in row["reason"] for row in course.table("review.csv"))
    assert course.grades["sean@example.invalid"][1] == "provisional"


def worksheet_with(tmp_path, *changes):
    text = (MOODLE / "worksheet.csv").read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "fresh.csv").write_text(text, "utf-8")
    return tmp_path / "fresh.csv"


ADA = 'ada@example.invalid,"Submitted for grading",,24.00,Yes,"Thursday, 24 December 2026, 11:'


def test_a_fresh_worksheet_shows_that_the_zip_has_an_earlier_upload(build, tmp_path):
    graded(build, tmp_path / "out")
    fresh = worksheet_with(tmp_path, (f"{ADA}30", f"{ADA}50"))
    for _ in range(2):
        totals = statuses(graded(build, tmp_path / "out", book=fresh))
        assert (totals["ada"], totals["li"]) == ((24, "provisional"), (24, "graded"))
    files = {name: data + b"\n" * ("Ada" in name) for name, data in uploads().items()}
    (tmp_path / "new.zip").write_bytes(zipped(files))
    assert statuses(graded(build, tmp_path / "out", tmp_path / "new.zip", fresh))["ada"] == (24, "graded")


def test_a_worksheet_from_another_zone_is_no_sign_of_new_uploads(build, tmp_path):
    before = statuses(graded(build, tmp_path, book="worksheet-from-berlin.csv", timezone="Asia/Tokyo"))
    for _ in range(2):
        after = statuses(graded(build, tmp_path))
        assert (before["ada"], after["ada"]) == ((24, "graded"),) * 2


def test_work_by_e_mail_waits_for_an_upload_that_is_not_in_the_zip(build, tmp_path):
    files = {("mail.txt" if name.endswith("ada.txt") else name): data for name, data in uploads().items()}
    (tmp_path / "old.zip").write_bytes(zipped({name: data for name, data in files.items() if "Ada" not in name}))
    assert statuses(graded(build, tmp_path / "out", tmp_path / "old.zip"))["ada"] == (24, "provisional")


def test_uploads_that_were_taken_out_of_their_folders_wait_only_if_they_are_late(build, tmp_path):
    files = {name.partition("/")[2]: data for name, data in uploads().items() if name.endswith(("ada.txt", "sean.txt"))}
    (tmp_path / "flat.zip").write_bytes(zipped(files))
    totals = statuses(graded(build, tmp_path / "out", tmp_path / "flat.zip"))
    assert (totals["ada"], totals["sean"]) == ((24, "graded"), (24, "provisional"))


def test_answers_that_are_typed_up_from_a_late_scan_wait_for_a_ruling(build, tmp_path):
    files = uploads()
    name = next(each for each in files if each.endswith("sean.txt"))
    files |= {"typed.txt": files.pop(name), name.replace(".txt", ".pdf"): b"%PDF-1"}
    (tmp_path / "in.zip").write_bytes(zipped(files))
    assert statuses(graded(build, tmp_path / "out", tmp_path / "in.zip"))["sean"] == (24, "provisional")
    rows = rows_of(tmp_path / "out/review.csv")
    write_rows(tmp_path / "out/review.csv", [row | {"score": "1"} for row in rows if "copied from" in row["reason"]])
    assert statuses(graded(build, tmp_path / "out", tmp_path / "in.zip"))["sean"] == (Fraction("21.6"), "graded")


def test_a_closed_doubt_about_a_later_time_comes_back_when_the_time_moves_again(build, tmp_path):
    out = tmp_path / "out"
    graded(build, out)
    fresh = worksheet_with(tmp_path, (f"{ADA}30", f"{ADA}40"))
    graded(build, out, book=fresh)
    write_rows(out / "review.csv", [row | {"comment": "Checked"} for row in rows_of(out / "review.csv")])
    assert statuses(graded(build, out, book=fresh))["ada"] == (24, "graded")
    fresh = worksheet_with(tmp_path, (f"{ADA}30", f"{ADA}50"))
    assert statuses(graded(build, out, book=fresh))["ada"] == (24, "provisional")


def test_a_fresh_zip_shows_that_the_worksheet_has_an_earlier_time(build, tmp_path):
    out, saved = tmp_path / "out", b"\nsaved: 2026-12-24 23:45"
    graded(build, out)
    (tmp_path / "new.zip").write_bytes(zipped({n: data + saved * ("Ada" in n) for n, data in uploads().items()}))
    for _ in range(2):
        totals = statuses(graded(build, out, tmp_path / "new.zip"))
        assert (totals["ada"], totals["li"]) == ((24, "provisional"), (24, "graded"))
    fresh = worksheet_with(tmp_path, (f"{ADA}30", f"{ADA}50"))
    assert statuses(graded(build, out, tmp_path / "new.zip", fresh))["ada"] == (24, "graded")


def zip_with(path, whose, more):
    path.write_bytes(zipped({name: data + more * name.endswith(whose) for name, data in uploads().items()}))
    return path


@pytest.mark.parametrize(
    ("more", "minute", "status"),
    [(b"", 30, "graded"), (b"", 50, "provisional"), (b"\nor not", 30, "provisional"), (b"\nor not", 50, "graded")],
)
def test_stale_downloads_are_told_from_results_that_have_no_memory(build, tmp_path, more, minute, status):
    out = tmp_path / "out"
    graded(build, out)
    (out / ".review-memory.json").unlink()
    fresh = worksheet_with(tmp_path, (f"{ADA}30", f"{ADA}{minute}"))
    for _ in range(2):
        graded(build, out, zip_with(tmp_path / "new.zip", "ada.txt", more), fresh)
        doubted = {row["student_id"][:3] for row in rows_of(out / "review.csv") if "earlier run" in row["reason"]}
        assert doubted == ({"ada"} if status == "provisional" else set())


@pytest.mark.parametrize(("whose", "minute"), [("sean", 30), ("ada", 50)])
def test_taking_one_of_two_zips_away_does_not_settle_whose_the_time_is(build, tmp_path, whose, minute):
    out, second = tmp_path / "out", zip_with(tmp_path / "2.zip", f"{whose}.txt", b"\n")
    gamedrill.grade(build, [MOODLE / "submissions.zip", second], out, gradebook=MOODLE / "worksheet.csv")
    fresh = worksheet_with(tmp_path, (f"{ADA}30", f"{ADA}{minute}"))
    assert statuses(graded(build, out, book=fresh))[whose][1] == "provisional"


def test_late_work_waits_if_the_worksheet_with_its_extension_is_left_out(build, tmp_path):
    text = next(data for name, data in uploads().items() if name.endswith("ext.txt"))
    (tmp_path / "mail.txt").write_bytes(b"submitted: 2026-12-26 10:00\n" + text)
    given = build, tmp_path / "mail.txt", tmp_path / "out"
    assert statuses(gamedrill.grade(*given, roster=MOODLE / "worksheet.csv"))["ext"] == (24, "graded")
    for _ in range(2):
        assert statuses(gamedrill.grade(*given))["ext"] == (Fraction("19.2"), "provisional")


@pytest.mark.parametrize("rule", ["best", "first"])
@pytest.mark.parametrize("folders", ["12", "21"])
@pytest.mark.parametrize("has_scan", [False, True])
def test_a_late_upload_with_the_same_answers_does_not_make_the_earlier_one_late(course, rule, folders, has_scan):
    rules = (MOODLE / "assignment.toml").read_text("utf-8") + f'[marking]\nattempt = "{rule}"\n'
    course.build(rules, (MOODLE / "roster.csv").read_bytes(), head="")
    ((name, data),) = ((name, data) for name, data in uploads().items() if name.endswith("sean.txt"))
    second = {name: data, name.replace(".txt", ".pdf"): b"%PDF-1"} if has_scan else {name: data + b"\n"}
    zips = dict(zip((f"{each}.zip" for each in folders), map(zipped, ({name: data}, second)), strict=True))
    course.grade(zips, roster=MOODLE / "worksheet.csv")
    assert any("it has the same time as" in row["reason"] for row in course.table("review.csv"))
    assert course.grades["sean@example.invalid"] == ("21.6", "provisional")


@pytest.mark.parametrize("minute", [30, 50])
def test_two_worksheets_that_differ_are_pointed_out(build, tmp_path, minute):
    fresh = worksheet_with(tmp_path, (f"{ADA}30", f"{ADA}{minute}"))
    warnings = graded(build, tmp_path / "out", roster=fresh).warnings
    assert any("worksheets differ for Ada" in each for each in warnings) == (minute == 50)


@pytest.mark.parametrize("is_on_moodle", [False, True])
@pytest.mark.parametrize(("year", "cell"), [(2026, "0"), (2099, "")])
def test_nobody_gets_zero_whose_extension_is_running(course, is_on_moodle, year, cell):
    extension = "" if is_on_moodle else f"extensions = {{ s001 = {year}-03-09 }}\n"
    course.build(DUE + extension + FIXED)
    status = "No submission" + f" - Extension granted until: Monday, 9 March {year}, 11:59 PM" * is_on_moodle
    row = {"Identifier": "Participant 7", "Full name": "Student One", "ID number": "s001", "Status": status}
    row |= {"Grade": "", "Maximum Grade": "15.00", "Last modified (submission)": "-"}
    book = write_rows(course.folder / "worksheet.csv", [row])
    result = course.grade({"a.txt": answer_file("s002")}, gradebook=book, missing_as_zero=True)
    assert rows_of(result.upload)[0]["Grade"] == cell
    assert any("can still hand in" in each for each in result.warnings) == (not cell)


def test_late_work_waits_when_the_worksheet_is_left_out_of_a_later_run(build, tmp_path):
    before = statuses(graded(build, tmp_path))
    after = statuses(gamedrill.grade(build, MOODLE / "submissions.zip", tmp_path))
    assert (before["sean"][1], after["sean"][1], after["ada"]) == ("graded", "provisional", before["ada"])


def test_a_mark_for_one_member_of_a_team_is_pointed_out(course):
    course.build(FIXED, (MOODLE / "roster.csv").read_bytes())
    download = {"m.zip": zipped({"Team A_36_assignsubmission_file/a.txt": answer_file(None)})}
    for student, is_told in (("ada", True), ("zoe", False)):
        course.grade(download, roster=MOODLE / "teams-worksheet.csv")
        course.review(f"{student}@example.invalid", "2a", score="1")
        warnings = course.grade(roster=MOODLE / "teams-worksheet.csv").warnings
        assert any("their totals differ" in each for each in warnings) == is_told
