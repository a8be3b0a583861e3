"""From an empty folder to a course with a name and a roster."""

import io
import re

import openpyxl
import pytest

from gamedrill.site.authoring.starting import is_empty
from tests.gamedrill.site.authoring.setting_up import confirm, new_course, settings_of, text_of, upload_roster
from tests.gamedrill.site.course.support import hidden_fields
from tests.gamedrill.site.support import serving
from tests.support import ROSTER, run

LATER = "student_id,name,email\ns002,Student Two,two@example.edu\ns003,Student Three,\ns004,<b>Four</b>,\n"


@pytest.fixture
def site(tmp_path):
    with new_course(tmp_path / "new") as site:
        yield site


def test_a_new_folder_becomes_a_course_that_starts_again_with_the_same_link(tmp_path):
    said = []
    for _ in range(2):
        with serving(tmp_path / "new") as server:
            said.append(server.said.replace(server.address, ""))
    secret = (tmp_path / "new/site/staff-link.txt").read_text().strip().rpartition("/")[2]
    assert said[0] == said[1]
    assert said[0].startswith("The site is at /\n")
    assert f"/staff/key/{secret}\n" in said[0]
    assert "roster" not in said[0]


@pytest.mark.parametrize(
    ("name", "expected"), [(".DS_Store", True), ("Thumbs.db", True), ("notes.txt", False), (".gamedrill-1", False)]
)
def test_hidden_files_leave_a_folder_empty(tmp_path, name, expected):
    (tmp_path / name).touch()
    assert is_empty(tmp_path) is expected


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").touch()
    assert "this is not a build" in run("serve", tmp_path, "--port", 0, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_her_link_leads_to_the_start_until_the_course_has_a_name(site):
    assert site.client.get("/staff").status_code == 403
    page = site.staff.get("/staff", follow_redirects=True)
    form = hidden_fields(page.text, "/start")
    assert site.staff.post("/staff/edit/start", data=form | {"title": " "}).status_code == 400
    for _ in range(2):
        reply = site.staff.post("/staff/edit/start", data=form | {"title": 'Games "101"'})
        assert reply.location == "/staff/edit/roster?start=1"
    assert settings_of(site) == {"title": 'Games "101"'}
    site.restart()
    shown = text_of(site.staff.get("/staff"))
    assert "Upload the roster" in shown
    assert "has to be corrected" not in shown


def test_only_the_instructor_reaches_these_pages(open_course):
    site = open_course()
    assistant = site.signed_in(site.course.link_of(site.course.access.add_staff("TA")))
    for path in ("start", "course", "course/add", "course/next-term.zip", "roster", "versions"):
        assert assistant.get(f"/staff/edit/{path}").status_code == 403
        assert site.staff.get(f"/staff/edit/{path}").status_code == 200
    assert "/edit/" not in assistant.get("/staff").text


def test_a_roster_is_shown_before_it_is_kept(site):
    page = upload_roster(site, LATER + "Total: 3 students,,\n")
    assert "class list.csv lists 3 students" in text_of(page)
    assert "two@example.edu" in page.text
    assert "<b>Four" not in page.text
    assert re.search("class list.csv: .* is not a student", text_of(page))
    assert not site.course.members
    assert [confirm(site, page).status_code for _ in range(2)] == [303, 303]
    assert list(site.course.members) == ["s002", "s003", "s004"]
    assert text_of(site.staff.get("/staff/edit/roster")).count("was uploaded") == 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("colour,size\nred,4\n", "class list.csv: no column of student ids"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("wer,sonst\na@b.example,c@d.example\n", "the heading “Email”"),
    ],
)
def test_a_file_that_is_no_roster_changes_nothing(open_course, content, words):
    site = open_course()
    reply = upload_roster(site, content)
    assert reply.status_code == 400
    assert words in text_of(reply)
    assert (site.folder / "roster.csv").read_text() == ROSTER


def test_a_guessed_column_is_reported_without_the_command_lines_flag(site):
    headings = "ID,Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgegeben\n"
    row = 'Teilnehmer/in801,Student One,one@example.edu,Abgegeben,,"100,00",Ja,"Freitag, 30. Oktober 2026, 10:00"\n'
    text = text_of(upload_roster(site, headings + row))
    assert "is taken to be the time of handing in." in text
    assert "--heading" not in text


def test_a_later_roster_says_who_joins_and_leaves_and_can_be_undone(open_course):
    site = open_course()
    site.hand_in("s001")
    link, mark = site.link("s001"), site.term["s001"]["hw1"]
    page = upload_roster(site, LATER)
    assert re.search("would leave.*s001Student OneHas handed in.*would join.*s004.*The whole list", text_of(page))
    confirm(site, page)
    assert list(site.term) == ["s002", "s003", "s004"]
    earlier = re.search(r'href="([^"]+)">View or restore', site.staff.get("/staff/edit/roster").text)[1]
    confirm(site, site.staff.get(earlier))
    assert (site.folder / "roster.csv").read_text() == ROSTER
    assert (site.link("s001"), site.term["s001"]["hw1"]) == (link, mark)


def test_a_roster_that_changed_meanwhile_is_not_replaced_unseen(open_course):
    site = open_course()
    page = upload_roster(site, LATER)
    site.edit("roster.csv", ROSTER + "s009,Late Comer\n")
    again = confirm(site, page)
    assert again.status_code == 409
    assert "Late Comer" in again.text
    assert confirm(site, again).status_code == 303


def test_a_workbook_stays_the_roster_when_earlier_settings_are_restored(open_course):
    site, book, content = open_course(), openpyxl.Workbook(), io.BytesIO()
    for row in (("Student ID", "Name"), ("w1", "From a workbook")):
        book.active.append(row)
    book.save(content)
    confirm(site, upload_roster(site, content.getvalue(), "../export.XLSX"))
    assert (site.folder / "roster.xlsx").read_bytes() == content.getvalue()
    earlier = re.search(r'href="([^"]+)">Compare', site.staff.get("/staff/edit/versions").text)[1]
    confirm(site, site.staff.get(earlier))
    assert settings_of(site)["roster"] == "roster.xlsx"
    assert list(site.course.members) == ["w1"]
