"""The term's gradebook, on the site and from the command."""

import base64
import io
import re

import gamedrill
from tests.gamedrill.site.course.support import FUTURE, PAST, homework, plan
from tests.gamedrill.site.support import ESSAY, text_of
from tests.support import FIXED, RIGHT, rows_of, run

THIRD, TWO_THIRDS = {"2a": "-3"}, RIGHT | {"2a": "4"}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Title of hw1 (11),HW 2: trees (12),hw20 (13),Term (14)
    Points Possible,,,,,30,15,15,100
"One, Student",1,s001,one,A,,,7,
"Two, Student",2,s002,two,A,,3,7,
"""


def test_weights_and_the_lowest_dropped(open_course, tmp_path):
    weekly = 'group = "weekly"\nweight = 10'
    entries = {"hw1": weekly, "hw2": weekly, "hw3": weekly, "exam": "weight = 30"}
    site = open_course(plan("drop_lowest = { weekly = 1 }", **entries), **{name: homework(name) for name in entries})
    for name, answers in zip(entries, (RIGHT, THIRD, TWO_THIRDS, THIRD), strict=True):
        site.hand_in("s001", answers, name)
    site.hand_in("s002")
    assert list(site.term["s001"].values())[2:] == [
        "15",
        "5",
        "10",
        "5",
        "26.67",
        "50",
        "53.33",
        "final",
        "hw2 dropped",
    ]
    assert (site.term["s002"]["total"], site.term["s002"]["status"], site.term["s002"]["hw2"]) == (
        "10",
        "provisional",
        "",
    )
    run("term", site.folder, "--out", tmp_path / "out")
    assert rows_of(tmp_path / "out/term.csv") == list(site.term.values())
    assert "26.67" in text_of(site.staff.get("/staff/gradebook"))
    assert "26.67 of 50" in text_of(site.staff.get("/staff/students/s001"))


def test_a_student_is_told_of_no_mark_that_is_not_out(open_course):
    site = open_course(plan("drop_lowest = 1", hw1="", hw2=""), hw1=homework("hw1"), hw2=homework("hw2"))
    site.hand_in("s001", THIRD)
    site.act("a/hw1/switches/marks_out", to="on")
    pages = set()
    for answers in (RIGHT, {"2a": "4"}):
        site.hand_in("s001", answers, "hw2")
        pages.add(re.sub(r"(Receipt \d[,.] ?)+", "", text_of(site.get("s001"))))
    assert len(pages) == 1 and "33.3%" in pages.pop()


def test_the_topics_show_each_students_share(open_course):
    site = open_course(hw1=homework("hw1"), hw2=homework("hw2"))
    for student, name, answers in (("s001", "hw1", RIGHT), ("s001", "hw2", THIRD), ("s002", "hw1", THIRD)):
        site.hand_in(student, answers, name)
    page = site.staff.get("/staff/topics").text
    assert re.findall(r"[\d.]+%", text_of(page)) == ["33.3%", "100%"]
    topic = text_of(site.staff.get(re.search(r'href="(/staff/topics\?.*?)"', page)[1]))
    assert "Student Two0 of 10 0% Student One10 of 20 50%" in topic


def test_the_course_systems_file_gets_final_marks_in_their_own_columns(open_course, tmp_path):
    files = {"hw1": homework("hw1"), "hw2": homework("hw2", body=ESSAY), "hw3": homework("hw3", PAST)}
    site = open_course(plan('total_column = "Term"', **dict.fromkeys(files, "")), **files)
    for student, name, answers in (
        ("s001", "hw1", THIRD),
        ("s001", "hw2", THIRD),
        ("s002", "hw2", {"2b": "As it is."}),
    ):
        site.hand_in(student, answers, name)
    (tmp_path / "canvas.csv").write_text(CANVAS)
    said = run("term", site.folder, "--out", tmp_path / "out", "--gradebook", tmp_path / "canvas.csv").output
    rows = [list(row.values())[5:] for row in rows_of(tmp_path / "out/upload.csv")]
    assert rows == [["30", "15", "15", "100"], ["10", "2.5", "7", "16.67"], ["", "3", "7", ""]]
    assert 'No column clearly belongs to "Title of hw3"' in said and "s002, whose work still needs review" in said
    page = site.act("gradebook", gradebook=(io.BytesIO(CANVAS.encode()), "../é grades.csv")).text
    assert base64.b64decode(re.search('base64,(.*?)"', page)[1]) == (tmp_path / "out/upload.csv").read_bytes()
    assert "no column can be filled in" in site.act("gradebook", gradebook=(io.BytesIO(b"id,x\ns001,\n"), "a.csv")).text


def test_no_total_is_written_while_an_assignment_cannot_be_read(open_course, tmp_path):
    site = open_course(plan(hw1="", hw2=""), hw1=homework("hw1"))
    assert "hw2.toml" in run("term", site.folder, "--out", tmp_path / "out", status=2).output
    assert not (tmp_path / "out/term.csv").exists()


def test_an_exam_that_was_graded_elsewhere_counts_and_is_shown_once_it_is_released(open_course):
    site = open_course(hw1=homework("hw1", FUTURE))
    folder = site.folder
    (folder / "exam.toml").write_text(homework("exam", body=FIXED.replace("points = 5", 'points = "10/3"')))
    gamedrill.build(folder / "exam.toml", folder / "exam", versions=1, formats=["html"])
    for answer, total in (("4", "0"), ("-3", "3.33")):
        (folder / "typed.csv").write_text(f"student_id,variant,2a\nS001,A,{answer}\ns009,A,-3\n")
        gamedrill.grade(folder / "exam", folder / "typed.csv", folder / "results")
        site.edit("course.toml", plan(hw1="") + '[[assignment]]\nresults = "results"\ntitle = "Midterm"\n')
        assert site.term["s001"]["exam"] == total
    assert "s009, who do not match" in text_of(site.staff.get("/staff"))
    assert ("3.33" in site.get("s001").text, site.get("s001", "/results/exam").status_code) == (False, 404)
    site.act("results/exam/marks", to="on")
    assert "3.33 of 13.33" in text_of(site.get("s001", "/results/exam"))
    assert site.get("s002", "/results/exam").status_code == 404
    site.act("results/exam/students/s002/excuse", to="on")
    assert "exam excused" in site.term["s002"]["notes"]
