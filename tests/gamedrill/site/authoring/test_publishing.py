"""Checking an assignment, trying it, opening it and downloading it."""

import io
import re
import zipfile

import pytest

from tests.gamedrill.site.authoring.publishing import LARGER, PAGE, downloaded, page, press, quick_jobs, save  # noqa: F401
from tests.gamedrill.site.course.support import PAST, hidden_fields, homework, plan
from tests.gamedrill.site.support import NAMES, text_of
from tests.support import DRAWN, RIGHT, ROSTER, run, snapshot

DRAFT = plan(hw1="opens = false  # not yet")
STORY = '[[problem]]\nid = "p"\nstory = "There are {{n}}."\nnumbers = {{ n = "1..50" }}\n{more}\n[[problem.question]]\nid = "q"\nprompt = "How many?"\nnumber = "{key}"\n'


@pytest.mark.parametrize(
    ("key", "more", "said"),
    [
        ("n", "", "It is ready. No fault was found."),
        ("min(n, 2)", "", "It is ready, with some advice. Problem 1. In (a), the guess “2” is right on"),
        ("n", 'require = ["n > 50"]', "It is not ready."),
    ],
)
def test_the_check_gives_a_plain_verdict_for_one_text(open_course, key, more, said):
    text = homework("hw1", body=STORY.format(key=key, more=more))
    site = open_course(DRAFT, hw1=text)
    site.act("edit/publish/check?file=hw1.toml")
    site.app.extensions["jobs"].wait()
    site.restart()
    assert said in page(site)
    assert ("problem=p" in site.staff.get(f"{PAGE}?file=hw1.toml").text) == ("No fault" not in said)
    site.edit("hw1.toml", homework("hw1"))
    assert "changed since it was checked" in page(site) and "has not been checked yet" in page(site)


def test_a_draft_with_no_problem_is_no_fault_and_cannot_be_opened(open_course):
    site = open_course(DRAFT, hw1=homework("hw1", body=""))
    assert (list(site.course.faults()), site.course.listed[0].title) == ([], "Title of hw1")
    assert "It has no problem yet" in page(site)
    assert site.act("edit/publish/opening?file=hw1.toml", to="now").status_code == 400
    site.edit("course.toml", plan(hw1=""))
    assert "the assignment has no problems" in "".join(site.course.faults())


def test_it_opens_now_or_later_and_goes_back_with_its_work(open_course):
    site = open_course(DRAFT)
    for at in ("", "2020-01-01T09:00", "9999-01-01T09:00"):
        reply = press(site, "opening", to="time", at=at)
        assert (reply.status_code, f'value="{at}"' in reply.text) == (400, True)
    press(site, "opening", to="time", at="2199-01-01T09:00")
    assert "opens on Tuesday 1 January 2199 at 09:00" in page(site) and site.get("s001", "/a/hw1").status_code == 404
    press(site, "opening", to="now")
    assert site.act("edit/publish/opening?file=hw1.toml", to="now", digest="stale").status_code == 303
    site.hand_in("s001")
    press(site, "opening", to="draft")
    assert (site.get("s001", "/a/hw1").status_code, (site.folder / "course.toml").read_text()) == (404, DRAFT)
    press(site, "opening", to="now")
    assert site.term["s001"]["hw1"] == "15"


def test_what_speaks_against_opening_is_said(open_course):
    site = open_course(DRAFT, "", hw1=homework("hw1", PAST))
    assert all(each in page(site) for each in ("has not been checked yet", "no students yet", "due time has passed"))


@pytest.mark.parametrize(("opens", "roster", "settings"), [("false", "", PAST), ("true", ROSTER, "")])
def test_as_a_student_she_is_marked_and_nothing_real_is_touched(open_course, opens, roster, settings):
    site = open_course(plan(hw1=f"opens = {opens}"), roster, hw1=homework("hw1", settings))
    before = snapshot(site.folder / "builds")
    home = site.act("edit/as-a-student?file=hw1.toml").location
    assert "made-up student" in (shown := text_of(site.staff.get(home))) and "Open now Title of hw1" in shown
    sheet = site.staff.get(f"{home}/a/hw1").text
    assert site.staff.get(re.search('href="([^"]*site.css)"', sheet)[1]).status_code == 200
    answers = hidden_fields(sheet, "/hand-in") | {NAMES[part]: text for part, text in (RIGHT | {"2a": "4"}).items()}
    team = site.course.access.add_staff("A TA")
    for other in (site.client, site.signed_in(site.course.link_of(team))):
        assert {other.get(home).status_code, other.post(f"{home}/a/hw1/hand-in", data=answers).status_code} == {403}
    assert site.staff.post("/staff/edit/as-a-student?file=hw1.toml", data={"to": "again"}).status_code == 403
    assert "See it marked" in site.staff.post(f"{home}/a/hw1/hand-in", data=answers, follow_redirects=True).text
    marks = text_of(site.staff.get(site.act("edit/as-a-student?file=hw1.toml", to="marks").location))
    assert "made-up student" in marks and re.search(r"10 (of|/) 15", marks)
    assert site.act("edit/as-a-student?file=hw1.toml").location == home
    assert snapshot(site.folder / "builds") == before
    assert save(site, homework("hw1", body=DRAWN)) is None
    assert "has changed since this sheet was made" in site.staff.get(home).text
    assert "Not handed in yet" in site.staff.get(site.act("edit/as-a-student?file=hw1.toml").location).text


def test_downloads_have_the_bytes_that_the_command_line_gives(open_course, tmp_path):
    site = open_course(DRAFT, hw1=homework("hw1", body=LARGER))
    press(site, "downloads/gradescope")
    assert "Upload a roster that has those addresses" in page(site)
    site.edit("roster.csv", "student_id,name,email\ns001,Student One,a@example.edu\ns002,Student Two,b@example.edu\n")
    site.edit("hw1.toml", homework("hw1", body=DRAWN))
    file, out = site.folder / "hw1.toml", tmp_path / "out"
    run("build", file, "--roster", site.folder / "roster.csv", "--out", out)
    assert downloaded(site, "pdf") == (out / "instructor/all-sheets.pdf").read_bytes()
    assert downloaded(site, "key") == (out / "instructor/answers.csv").read_bytes()
    for kind, folder in (("students", "students"), ("solutions", "instructor/solutions")):
        with zipfile.ZipFile(io.BytesIO(downloaded(site, kind))) as archive:
            assert {n.removeprefix(f"{kind}/"): archive.read(n) for n in archive.namelist()} == snapshot(out / folder)
    for kind, source, name in (("moodle", file, "m.xml"), ("canvas", file, "c.zip"), ("gradescope", out, "g.zip")):
        run("export", source, "--to", kind, "--out", tmp_path / name)
        assert downloaded(site, kind) == (tmp_path / name).read_bytes()


@pytest.mark.parametrize("opens", ["false", '"2199-01-01"'])
def test_sheets_that_were_downloaded_are_the_ones_that_students_get(open_course, opens):
    text = homework("hw1", body=DRAWN)
    site = open_course(plan(hw1=f"opens = {opens}"), hw1=text)
    with zipfile.ZipFile(io.BytesIO(downloaded(site, "students"))) as archive:
        printed = archive.read("students/s001.pdf")
    assert "have been downloaded" in save(site, homework("hw1", body=LARGER))
    site.edit("hw1.toml", homework("hw1", body=LARGER))
    assert "A change is waiting for you" in page(site)
    site.edit("hw1.toml", text)
    site.edit("roster.csv", ROSTER + "s000,Student Zero\n")
    assert "has changed since this was last prepared" in page(site)
    site.restart()
    press(site, "opening", to="now")
    assert site.get("s001", "/a/hw1/sheet.pdf").data == printed


def test_a_file_that_is_out_of_date_is_not_given_out(open_course):
    site = open_course(DRAFT, hw1=homework("hw1", body=DRAWN))
    press(site, "downloads/key")
    assert save(site, homework("hw1", body=LARGER)) is None
    assert site.staff.get(f"{PAGE}/downloads/key?file=hw1.toml").status_code == 303
    assert save(site, homework("hw1", body=DRAWN)) is None


@pytest.mark.parametrize(("more", "said"), [("", "No fault was found"), ('drop = ["kind"]', "best payoff sums”")])
def test_a_story_of_the_library_gets_advice_only_once_she_has_changed_it(open_course, more, said):
    site = open_course(DRAFT, hw1=homework("hw1", body=f'[[problem]]\nuse = "arms-race"\n{more}'))
    press(site, "check")
    assert said in page(site)


def test_typed_in_games_can_be_switched_off_where_she_publishes(open_course):
    site = open_course()
    for to, said, is_off in (
        ("on", "would solve a game from this assignment", True),
        ("off", "cannot type in their own games", False),
    ):
        assert said in page(site)
        press(site, "typed-games", to=to)
        assert site.course.watched()["hw1"]().is_on("no_typed_games") == is_off
