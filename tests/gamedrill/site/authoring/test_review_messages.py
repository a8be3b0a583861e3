"""The review queue and the roster's page give the command's messages with remedies that the site has."""

import pytest
from msgspec.structs import replace

from gamedrill.paper.readings import ReadArea
from gamedrill.paper.scanning import read_scans
from gamedrill.paper.stored import LAYOUTS
from tests.gamedrill.paper.grading_support import as_key, paper
from tests.gamedrill.site.authoring import test_scans, test_upload_messages
from tests.gamedrill.site.authoring.setting_up import upload_roster
from tests.gamedrill.site.authoring.test_upload_messages import GERMAN, NOON, plain, sent
from tests.gamedrill.site.authoring.test_uploads import CLASS, DUE, ZIP, worksheet
from tests.gamedrill.site.course.support import hidden_fields, homework
from tests.support import RIGHT, answer_file, zipped

shared_site, site, on_paper = test_upload_messages.shared_site, test_upload_messages.site, test_scans.site

ONE, TWO = answer_file("s001"), answer_file("s001", RIGHT | {"2a": "4"})
MOODLE = "{}_assignsubmission_file/{}".format
SPLIT = {
    MOODLE("Student One_1", f"{number}.txt"): answer_file("s001", answers)
    for number, answers in enumerate(({"1a": "R1"}, {"2a": "-3"}, {"2a": "4"}))
}
IN_TIME = worksheet("Submitted for grading")[0].getvalue().decode()
TEAM = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (submission)\n"
    f"Participant 1,Student One,one@example.invalid,Submitted for grading,Red,,15,{NOON}\n"
    f"Participant 2,Student Two,two@example.invalid,Submitted for grading,Red,,15,{NOON}\n"
)


def queue(site):
    return plain(site.staff.get("/staff/review"))


@pytest.mark.parametrize(
    ("files", "class_list", "words"),
    [
        ({"a.txt": answer_file("")}, "", "which student it is from. Say whose it is."),
        ({"nobody_77_88_a.txt": answer_file("")}, "", "gradebook or worksheet under “The class list”."),
        ({"a.txt": answer_file("x9")}, "", "Say whose it is, or add the student to the roster."),
        ({"a.txt": answer_file("s001", name="Student Two")}, "", "and correct the id in the file. Then upload"),
        ({"a.txt": answer_file("s001", name="Student Two")}, "", "correct the file. Then upload it again"),
        ({f"{n}.txt": answer_file("s001", name=n) for n in ("Al Ek", "Bo Yu")}, "", "people, correct the id in the"),
        ({"a.txt": answer_file("s001", variant="ZZZZ")}, "", "is not a variant of this assignment"),
        ({"a.txt": answer_file("s001", variant="ZZZZ")}, "", "remove it in the file. Then upload it again"),
        ({"a.txt": ONE, "b.txt": TWO}, "", "choose it on the student's page."),
        ({"s001.pdf": "%PDF-"}, "", "read it, and type the marks on the student's page."),
        ({MOODLE("Student One_1", "a.txt"): ONE}, IN_TIME, "upload it again, and fill in “The time zone”."),
        ({MOODLE("Student One_1", "a.txt"): ONE}, TEAM, "is not in the upload. Download the zip again."),
        ({MOODLE("Red_9", "a.txt"): answer_file("", variant="ZZZZ")}, TEAM, "student, type the marks on the student's"),
        ({MOODLE("Red_9", "a.txt"): ONE}, "", "a column of groups under “The class list”."),
        (SPLIT, "", "others from the zip."),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_notice_names_a_remedy_on_the_site(site, files, class_list, words):
    sent(site, zipped(files), "in.zip", class_list=class_list)
    assert words in queue(site)


def test_a_students_page_says_how_to_mark_the_rest_of_a_team(site):
    sent(site, zipped({"redteam_77_88_a.txt": ONE}), "in.zip")
    assert "Type their marks on their own pages." in plain(site.staff.get("/staff/a/hw1/students/s001"))


def test_a_score_that_cannot_be_read_points_to_the_other_box(site):
    sent(site, answer_file("s001", {"2a": "?!x"}), "a.txt")
    form = hidden_fields(site.staff.get("/staff/review").text, "/decide")
    reply = site.act("a/hw1/students/s001/decide", **form, score="half")
    assert "such as 2.5. To have an answer marked, type it in the box for what was meant." in plain(reply)


@pytest.mark.parametrize("lost", ["in.zip", "class list/list.csv"])
def test_a_lost_file_is_to_be_restored_or_taken_out(site, lost):
    sent(site, ZIP, "in.zip", class_list=IN_TIME)
    (site.folder / "builds/hw1/site/uploads/1" / lost).unlink()
    site.restart()
    text = queue(site)
    assert "no longer on the server. Restore it from a backup." in text
    assert "take that upload out" in text
    assert "whose work it is" not in text


def test_a_student_who_has_left_has_only_to_be_put_back(open_course):
    site = open_course()
    site.edit("roster.csv", CLASS)
    assert "put the student back on the roster. " in sent(site, answer_file("s003"), "a.txt")


def test_a_decision_that_lowers_the_best_attempt_is_to_be_taken_back(open_course):
    site = open_course(roster=CLASS, hw1=homework("hw1", f'[marking]\nattempt = "best"\n{DUE}'))
    sent(site, zipped({"studentone_77_88_a.txt": ONE, "studentone_LATE_77_89_b.pdf": "%PDF-"}), "in.zip")
    form = site.staff.get("/staff/a/hw1/students/s001").text
    site.act("a/hw1/students/s001/decide", **hidden_fields(form[form.index("<h2>Marks") :], "/decide"), score="0")
    assert "take them back on the student's page. If they were not, close this notice." in queue(site)


def test_notices_about_scans_name_remedies_on_the_site(on_paper):
    first, second = paper(on_paper.build, "s001")
    test_scans.scan(
        on_paper,
        replace(first, code=replace(first.code, assignment="hw2")),
        replace(second, code=replace(second.code, sheet="ZZZZ")),
        *as_key(paper(on_paper.build, "s002")),
        *(
            replace(page, areas=tuple(ReadArea(each.part) for each in page.areas))
            for page in paper(on_paper.build, "s003")
        ),
    )
    text = queue(on_paper)
    for words in ("upload it there", "is not a current sheet", "You can close this", "remove these pages"):
        assert words in text
    (on_paper.build / LAYOUTS).write_text("{")
    on_paper.restart()
    assert "prepare “Answer sheets” again" in queue(on_paper)


def test_a_damaged_scan_is_to_be_uploaded_again(on_paper, monkeypatch):
    monkeypatch.setattr(test_scans.piles, "read_scans", read_scans)
    sent(on_paper, b"%PDF-1.4 cut short", "scan.pdf")
    on_paper.app.extensions["jobs"].wait()
    assert "Upload it again, or scan the pages again." in queue(on_paper)


def test_the_rosters_page_asks_for_headings(site):
    roster = "a,chosen\nx@example.invalid,one@example.invalid\n"
    assert "Give the right column the heading “Email”" in plain(upload_roster(site, roster))
    assert "lists 1 student" in plain(upload_roster(site, roster.replace("chosen", "Email")))
    assert "the heading “Time of handing in”" in plain(upload_roster(site, GERMAN))
