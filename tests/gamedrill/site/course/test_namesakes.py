"""When the roster corrects an id, nothing that stands under either id is lost."""

import pytest

import gamedrill
from tests.gamedrill.site.authoring.test_uploads import upload
from tests.gamedrill.site.course.support import LATER, PAST, hidden_fields, homework, plan
from tests.support import ROSTER, answer_file

CORRECTED = ROSTER.replace("s001", "s010")


def join(site):
    return site.act("namesakes", **hidden_fields(site.staff.get("/staff/students").text, "/namesakes"), to="one")


def uploaded(site):
    upload(site, answer_file("s001"), "a.txt")


def uploaded_by_variant(site):
    upload(site, answer_file("", variant=site.sheet("s001").variant), "a.txt")


def examined(site):
    folder = site.folder
    (folder / "exam.toml").write_text(homework("exam"))
    gamedrill.build(folder / "exam.toml", folder / "exam", versions=1, formats=["html"])
    (folder / "typed.csv").write_text("student_id,variant,2a\ns001,A,-3\n")
    gamedrill.grade(folder / "exam", folder / "typed.csv", folder / "results")
    site.edit("course.toml", plan(hw1="") + '[[assignment]]\nresults = "results"\n')


def excused(site):
    site.on_page("s001", "excuse", to="on")


@pytest.mark.parametrize("work", [uploaded, uploaded_by_variant, examined, excused])
def test_work_of_any_kind_follows_a_corrected_id(open_course, work):
    site = open_course(hw1=homework("hw1", PAST))
    work(site)
    before = site.term["s001"]
    site.edit("roster.csv", CORRECTED)
    assert "may also be s001" in site.term["s010"]["notes"]
    join(site)
    assert site.term["s001"] == before


def test_a_newcomer_is_not_excused_while_a_file_may_be_hers(open_course):
    site = open_course(hw1=homework("hw1", PAST))
    upload(site, answer_file("s040"), "a.txt")
    site.edit("roster.csv", ROSTER + "s004,Student Four\n")
    assert site.term["s004"]["notes"] == "hw1 provisional"


@pytest.mark.parametrize(
    ("action", "given", "taken_back"), [("excuse", {"to": "on"}, {"to": ""}), ("extension", {"until": LATER}, {})]
)
def test_joining_never_drops_what_staff_gave_the_newer_id(open_course, action, given, taken_back):
    site = open_course(hw1=homework("hw1", PAST))
    uploaded(site)
    site.edit("roster.csv", CORRECTED)
    site.act(f"a/hw1/students/s010/{action}", **given)
    assert "Remove them" in join(site).text
    site.act(f"a/hw1/students/s010/{action}", **taken_back)
    join(site)
    assert site.term["s001"]["total"] == "15"


def test_an_account_in_the_course_system_follows_the_join(open_course):
    site = open_course()
    site.hand_in("s001")
    site.edit("roster.csv", CORRECTED)
    site.course.records.change("INSERT INTO lti_accounts VALUES ('here', '7', '', '[]', 's010', '')")
    join(site)
    assert site.course.records.rows("SELECT student FROM lti_accounts") == [("s001",)]
