"""A running course follows its files, and loses nothing when they change."""

import io
import shutil
import zipfile

import pytest

import gamedrill
from gamedrill.site.course.plan import parse_plan
from inputs.errors import InputError
from tests.gamedrill.site.course.support import PAST, CourseVisitor, hidden_fields, homework, plan, write_course
from tests.gamedrill.site.support import links_of, serving, text_of
from tests.support import DRAWN, FIXED, HEAD, RIGHT, ROSTER, rows_of, run

LARGER = DRAWN + 'size = "5x5"\n'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[assignment]\nfile = "a.toml"', "in double brackets"),
        ("[[assignment]]\nweight = 1", 'assignment 1: give it a line such as file = "hw1.toml"'),
        ('[[assignment]]\nfile = "a"\nwieght = 1', 'Did you mean "weight"'),
        ('[[assignment]]\nfile = "a"\nweight = -1', "weight: "),
        ('[[assignment]]\nfile = "a"\nopens = "1/2/2027"', "Write the year first"),
        ('[[assignment]]\nfile = "a"\n[[assignment]]\nfile = "./a"', 'assignment 2: "a" is listed twice'),
        ('[[assignment]]\nfile = "a"\ndrop_lowest = 1', "Move it above"),
        ('drop_lowest = { homwork = 1 }\n[[assignment]]\nfile = "a"\ngroup = "homework"', 'Did you mean "homework"'),
        ('drop_lowest = 1\n[[assignment]]\nfile = "a"\ngroup = "homework"', "say which group"),
    ],
)
def test_a_fault_in_the_plan_is_named(text, said):
    with pytest.raises(InputError) as error:
        parse_plan(text)
    assert said in str(error.value)


def test_a_new_course_is_served_and_added_up_with_nothing_else_to_set_up(tmp_path):
    run("init", "--course", "--out", tmp_path / "c")
    assert "would be replaced" in run("init", "--course", "--out", tmp_path / "c", status=2).output
    with serving(tmp_path / "c"):
        assert list(links_of(tmp_path / "c")) == ["s001", "s002", "s003"]
    links = links_of(tmp_path / "c")
    run("term", tmp_path / "c", "--out", tmp_path / "term")
    assert list(rows_of(tmp_path / "term/term.csv")[0])[:4] == ["student_id", "name", "hw1", "total"]
    assert links_of(tmp_path / "c") == links


@pytest.mark.parametrize("opens", ["false", '"2199-01-01"'])
def test_what_has_not_opened_is_the_same_as_what_does_not_exist(open_course, opens):
    exam = homework("exam", '[style]\ndominated = "strongly"\n')
    site = open_course(plan(hw1="", exam=f"opens = {opens}\nweight = 900"), hw1=homework("hw1"), exam=exam)
    site.hand_in("s001")
    site.act("a/hw1/switches/marks_out", to="on")
    pages = site.get("s001").text + site.client.get("/practice/dominance/x").text
    assert "100%" in pages and "Title of exam" not in pages and "/exam" not in pages and "strongly dom" not in pages
    for rule in (each for each in site.app.url_map.iter_rules() if each.endpoint.startswith("student.")):
        path = rule.rule.removeprefix("/s/<token>").replace("<int:number>", "1")
        send = site.client.get if "GET" in rule.methods else site.client.post
        hidden, absent = (send(site.link("s001") + path.replace("<assignment>", name)) for name in ("exam", "other"))
        assert (hidden.status_code, hidden.text) == (404, absent.text)
    site.edit("course.toml", plan(hw1="", exam='opens = "2020-01-01"'))
    assert site.hand_in("s001", assignment="exam").status_code == 303


def test_games_follow_the_file_until_a_student_has_seen_them(open_course):
    site = open_course(hw1=homework("hw1", body=DRAWN))
    first = site.sheet("s001").variant
    site.edit("hw1.toml", homework("hw1", body=LARGER))
    seen = site.sheet("s001")
    assert (seen.variant != first, list(site.course.faults())) == (True, [])
    site.get("s002", "/a/hw1")
    for _ in range(2):
        site.edit("hw1.toml", homework("hw1", body=DRAWN))
        assert site.sheet("s001") == seen
        assert "this would change their games" in text_of(site.staff.get("/staff"))
        site.restart()
    site.edit("hw1.toml", homework("hw1", body=LARGER))
    assert (site.sheet("s001"), list(site.course.faults())) == (seen, [])


def test_sheets_that_were_written_as_files_are_never_drawn_again_unasked(open_course):
    site = open_course(plan(hw1='opens = "2199-01-01"'), hw1=homework("hw1", body=DRAWN))
    folder = site.folder
    gamedrill.build(folder / "hw1.toml", folder / "builds/hw1", roster=folder / "roster.csv", formats=["tex"])
    printed = (folder / "builds/hw1/students/s001.tex").read_bytes()
    site.course.build()
    site.edit("hw1.toml", homework("hw1", body=LARGER))
    assert (folder / "builds/hw1/students/s001.tex").read_bytes() == printed
    assert "this would change their games" in "".join(site.course.faults())


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("course.toml", "title = ", "course.toml"),
        ("roster.csv", "", "roster.csv"),
        ("hw1.toml", homework("hw1") + "sise = 3", "sise"),
        ("hw1.toml", homework("renamed"), "change the id back"),
        ("hw2.toml", homework("hw1"), 'also has the id "hw1"'),
    ],
)
def test_the_site_goes_on_while_a_file_is_spoilt(open_course, name, text, said):
    site = open_course(hw1=homework("hw1"), hw2=homework("hw2"))
    site.hand_in("s001")
    before = (site.folder / name).read_text()
    site.edit(name, text)
    assert said in text_of(site.staff.get("/staff"))
    assert (site.hand_in("s002").status_code, site.term["s001"]["total"], site.course.is_building) == (303, "15", False)
    site.edit(name, before)
    assert (list(site.course.faults()), site.term["s002"]["total"]) == ([], "15")


def test_a_change_to_a_file_that_an_assignment_uses_is_taken_up(open_course, tmp_path):
    question = 'story = "S"\n[[question]]\nid = "q"\nprompt = "How many?"\nnumber = "{}"\n'
    (tmp_path / "course").mkdir()
    (tmp_path / "course/own.toml").write_text(question.format(3))
    site = open_course(hw1=homework("hw1", body='[[problem]]\nid = "p"\nuse = "own.toml"\npoints = 2\n'))
    site.hand_in("s001", {"p.q": "4"})
    assert site.term["s001"]["total"] == "0"
    site.edit("own.toml", question.format(4))
    assert site.term["s001"]["total"] == "2"
    assert "follow-through has changed" in text_of(site.staff.get("/staff/log"))


def test_work_that_the_plan_no_longer_lists_is_pointed_out(open_course):
    site = open_course(hw1=homework("hw1"), hw2=homework("hw2"))
    site.hand_in("s001")
    site.edit("course.toml", plan(hw2=""))
    assert "builds/hw1 holds work that students handed in" in text_of(site.staff.get("/staff"))
    (site.folder / "hw1.toml").rename(site.folder / "first.toml")
    site.edit("course.toml", plan(first="", hw2=""))
    assert (site.term["s001"]["hw1"], site.course.left_out()) == ("15", [])


def test_a_student_who_leaves_and_returns_has_her_link_and_her_work(open_course):
    site = open_course()
    link = site.link("s002")
    site.hand_in("s002")
    site.edit("roster.csv", ROSTER.replace("s002,Student Two\n", ""))
    assert (site.client.get(link).status_code, list(site.term)) == (404, ["s001", "s003"])
    site.edit("roster.csv", ROSTER.replace("s002,", "S002,"))
    assert (site.link("s002"), site.term["s002"]["total"]) == (link, "15")


def test_a_student_who_is_added_keeps_everything_when_the_roster_lists_her(open_course):
    site = open_course(hw1=homework("hw1"), old=homework("old", PAST))
    others = site.sheet("s001")
    assert site.act("students", id="s004", name="Student Four").status_code == 303
    assert "in the class already" in site.act("students", id="S004").text
    link = site.link("s004")
    site.hand_in("s004")
    site.edit("roster.csv", ROSTER + "s005,Student Five\n")
    site.edit("roster.csv", ROSTER + "s004,Student Number Four\n")
    assert (site.link("s004"), site.sheet("s001")) == (link, others)
    # She joined too late for one, so it does not count against her unless she is given time for it.
    assert (site.term["s004"]["total"], site.term["s004"]["notes"]) == ("30", "old excused")
    site.on_page("s004", "extension", "old", until="2199-01-01")
    site.hand_in("s004", {"2a": "-3"}, "old")
    assert site.term["s004"]["total"] == "20"


def test_a_build_joins_a_course_with_its_links_attempts_and_marks(course, open_site, open_course, tmp_path):
    single = open_site()
    single.hand_in("s001", RIGHT | {"2a": "4"})
    single.decide("s001", "2a", score="2")
    link = single.link("s001")
    single.host.close()
    shutil.copytree(course.out, tmp_path / "course/old/build")
    site = open_course(plan(hw3=""), hw3=HEAD + FIXED)
    assert 'add build = "old/build"' in "".join(site.course.faults())
    site.edit("course.toml", plan(hw3='build = "old/build"'))
    assert site.term["s001"]["total"] == "12"
    assert (site.folder / "old/build/students/s001.html").exists()
    site.close()
    shutil.rmtree(site.folder / "site")
    site.start()
    assert site.link("s001") == link


def test_a_backup_is_restored_by_unpacking_it(open_course, tmp_path):
    site = open_course(hw1=homework("hw1", body=DRAWN + FIXED.replace('"dom"', '"other"')))
    site.hand_in("s001", {"zero.maximin": "-3"})
    site.act("students", id="s004")
    (site.folder / "Thumbs.db").write_text("not a database" * 9)
    run("backup", site.folder, "--out", tmp_path / "b.zip")
    with site.staff.get("/staff/backup.zip") as reply:
        (tmp_path / "c.zip").write_bytes(reply.data)
    for name in "bc":
        with zipfile.ZipFile(tmp_path / f"{name}.zip") as archive:
            archive.extractall(tmp_path / name)
        restored = CourseVisitor(tmp_path / name)
        assert (restored.term, restored.link("s004")) == (site.term, site.link("s004"))
        assert restored.sheet("s001") == site.sheet("s001")
        restored.close()


def test_a_backup_says_what_it_lacks(tmp_path):
    write_course(tmp_path / "c", plan(hw1="").replace("roster.csv", "../class.csv"))
    assert "../class.csv" in run("backup", tmp_path / "c", "--out", tmp_path / "b.zip").output
    assert "own folder" in run("backup", tmp_path / "c", "--out", tmp_path / "c/b.zip", status=2).output


def test_no_total_is_final_while_an_assignment_cannot_be_read_and_a_hidden_one_is_pointed_out(open_course):
    site = open_course(hw1=homework("hw1"), hw2=homework("hw2"))
    for name in ("hw1", "hw2"):
        site.hand_in("s001", assignment=name)
    site.edit("course.toml", plan(hw1="", typo=""))
    assert (site.term["s001"]["status"], site.term["s001"]["notes"]) == ("provisional", "typo.toml cannot be read")
    assert (
        "The gradebook was not filled in"
        in site.act("gradebook", gradebook=(io.BytesIO(b"id,hw1\ns001,\n"), "a.csv")).text
    )
    site.edit("course.toml", plan(hw1="", hw2="opens = false"))
    assert "builds/hw2 holds work that students handed in" in text_of(site.staff.get("/staff/gradebook"))


@pytest.mark.parametrize(("to", "student", "total"), [("one", "s001", "15"), ("two", "s010", "0")])
def test_a_corrected_id_is_put_to_staff(open_course, to, student, total):
    site = open_course()
    site.hand_in("s001")
    link, roster = site.link("s001"), ROSTER.replace("s001", "s010")
    site.edit("roster.csv", roster)
    assert "may also be s001" in site.term["s010"]["notes"]
    site.act("namesakes", **hidden_fields(site.staff.get("/staff/students").text, "/namesakes"), to=to)
    site.edit("roster.csv", roster + "s004,Student Four\n")
    site.restart()
    assert (len(site.term), site.term[student]["total"], site.link(student) == link) == (4, total, to == "one")
    assert "may also be" not in site.term[student]["notes"]
    site.edit("roster.csv", ROSTER + "s010,Somebody Else\n")
    assert ("two ids of one student" in "".join(site.course.faults())) == (to == "one")


def test_an_id_that_passes_to_another_name_is_pointed_out(open_course):
    site = open_course()
    site.edit("roster.csv", ROSTER.replace("Student Three", "Somebody Else"))
    assert "now belongs to Somebody Else" in text_of(site.staff.get("/staff"))


def test_a_file_that_is_refused_keeps_its_name_and_staff_keep_their_own_links(open_course):
    refusal = open_course().act("gradebook", gradebook=(io.BytesIO(b"a,b"), "marks.csv"))
    assert (refusal.status_code, "marks.csv: " in refusal.text, "/staff/gradebook" in refusal.text) == (400, True, True)
