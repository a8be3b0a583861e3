"""A build keeps the sheets that have not changed, and gives just what it would if it kept nothing."""

import json
import shutil

import pytest

import gamedrill
from gamedrill.commands import build_files
from gamedrill.output import reuse
from gamedrill.render.formats import Renderer
from generator.issuing import spares
from inputs.errors import InputError
from inputs.sources import noting
from inputs.text import read_text
from tests.support import DRAWN, HEAD, ROSTER, snapshot

OWN = DRAWN + '[[problem]]\nid = "own"\nfamily = "equilibria"\ngame = "game.json"\nstory = "Two shops."\n'
GAME = {"row_payoffs": [[2, 0], [0, 1]], "col_payoffs": [[1, 0], [0, 2]]}
WITH_TEMPLATES = HEAD + 'templates = "mine"\n'
EVERYONE = ["s001", "s002", "s003"]


@pytest.fixture
def work(course, monkeypatch):
    """The students whose sheets were solved, and those whose files were written, since the first build."""
    course.write("game.json", json.dumps(GAME))
    (course.folder / "mine").mkdir()
    course.build(OWN, head=WITH_TEMPLATES)
    solved, written, solve, render = [], [], spares.written_sheet, Renderer.__call__
    monkeypatch.setattr(spares, "written_sheet", lambda *args: solved.append(args[2].student.id) or solve(*args))
    monkeypatch.setattr(Renderer, "__call__", lambda self, s: written.append(s.student.id) or render(self, s))
    return solved, written


def rebuilt(course, body=OWN, head=WITH_TEMPLATES, **changes):
    return course.build(body, head=head, **changes)


@pytest.mark.parametrize(
    ("changes", "files", "solved", "written"),
    [
        ({}, {}, [], []),
        ({"roster": ROSTER + "s000,New Student\n"}, {}, ["s000"], ["s000"]),
        ({"roster": ROSTER.replace("Two", "Too")}, {}, [], ["s002"]),
        ({"roster": ROSTER.replace("s002,Student Two\n", "")}, {}, [], []),
        ({"redraw": ["s003"]}, {}, ["s003"], ["s003"]),
        ({"formats": ["html", "tex"]}, {}, [], EVERYONE),
        ({"body": OWN + "# A comment\n"}, {}, EVERYONE, []),
        ({"body": OWN.replace("shops", "farms")}, {}, EVERYONE, EVERYONE),
        ({"body": OWN + "points = 3\n"}, {}, EVERYONE, EVERYONE),
        ({"force": True}, {"game.json": json.dumps(GAME).replace("2", "3")}, EVERYONE, EVERYONE),
        ({}, {"mine/head.html": "<meta charset='utf-8'>"}, EVERYONE, EVERYONE),
    ],
)
def test_only_what_has_changed_is_done_again(course, work, changes, files, solved, written):
    for name, content in files.items():
        course.write(name, content)
    before = shutil.copytree(course.out, course.folder / "far/away/before")
    warnings = rebuilt(course, **changes).warnings
    assert work == (solved, written)
    kept = snapshot(course.out)

    shutil.rmtree(course.out)
    before.rename(course.out)
    (course.out / reuse.NOTES).unlink()
    assert rebuilt(course, **changes).warnings == warnings
    assert snapshot(course.out) == kept


def test_a_changed_game_file_is_still_refused(course, work):
    course.write("game.json", json.dumps(GAME).replace("2", "3"))
    with pytest.raises(InputError, match="already issued"):
        rebuilt(course)


def test_a_deleted_file_comes_back_and_an_edited_one_is_refused(course, work):
    before = snapshot(course.out)
    (course.out / "instructor/solutions/s002.html").unlink()
    rebuilt(course)
    assert (snapshot(course.out), work) == (before, ([], ["s002"]))
    (course.out / "students/s001.html").write_text("my notes")
    with pytest.raises(InputError, match=r"s001\.html"):
        rebuilt(course)


def test_an_upgrade_does_everything_again(course, work, monkeypatch):
    monkeypatch.setattr(reuse, "program_digest", lambda: "a later release")
    rebuilt(course)
    assert work == (EVERYONE, EVERYONE)


def test_an_issued_set_that_was_restored_from_a_backup_is_solved_again(course, work):
    backup = (course.out / "instructor/issued.json").read_bytes()
    rebuilt(course, OWN.replace("shops", "farms"))
    (course.out / "instructor/issued.json").write_bytes(backup)
    rebuilt(course, OWN.replace("shops", "farms"))
    assert all("farms" in str(sheet.problems["own"].statement) for sheet in course.sheets.values())


def test_a_redrawn_version_gets_new_problems(course):
    course.build(DRAWN, versions=2)
    before = course.sheets
    course.build(DRAWN, versions=2, redraw=["B"])
    assert [course.sheets[name].problems == before[name].problems for name in "AB"] == [True, False]


def test_an_assignment_that_was_loaded_earlier_is_not_taken_for_its_file(course, work):
    path = course.write("assignment.toml", WITH_TEMPLATES + OWN.replace("shops", "farms"))
    loaded = gamedrill.load(path)
    for assignment, word in ((loaded, "farms"), (course.write(path.name, WITH_TEMPLATES + OWN), "shops")):
        gamedrill.build(assignment, course.out, roster=course.folder / "roster.csv", formats=["html"])
        assert word in (course.out / "students/s001.html").read_text("utf-8")


def test_a_file_that_is_saved_during_a_build_gives_no_digest(course):
    path = course.write("assignment.toml", HEAD)
    with noting() as stamps:
        read_text(path, 1000)
    assert reuse.sources_digest(stamps)
    path.write_text(HEAD + DRAWN)
    assert reuse.sources_digest(stamps) == ""


def test_a_pdf_that_lacks_a_font_is_written_again_and_the_rest_are_joined_as_they_are(course, monkeypatch):
    roster = ROSTER.replace("Two", "Ŧwo")
    monkeypatch.setattr(build_files.pdf, "lacking", lambda characters: {"Ŧ"} & set(characters))
    course.build(roster=roster, formats=["pdf"])
    before, written, render = snapshot(course.out), [], Renderer.__call__
    monkeypatch.setattr(Renderer, "__call__", lambda self, s: written.append(s.student.id) or render(self, s))
    course.build(roster=roster, formats=["pdf"])
    assert (written, snapshot(course.out)) == (["s002"], before)


def _story(condition):
    question = '[[problem.question]]\nid = "q"\nprompt = "What is twice that?"\nnumber = "2*a"\n'
    return (
        f'[[problem]]\nid = "p"\nstory = "<<a>>"\nnumbers = {{ a = "1..9999" }}\nrequire = ["{condition}"]\n{question}'
    )


@pytest.mark.parametrize("spelling", ["s002", "S002"])
def test_the_numbers_of_a_returning_student_must_meet_a_condition_that_was_added_meanwhile(course, spelling):
    course.build(_story("a > 0"))
    changed = _story(f"a != {course.sheets['s002'].problems['p'].parts['q'].question.key // 2}")
    for body in (_story("a > 0"), changed):
        course.build(body, ROSTER.replace("s002,Student Two\n", ""))
    with pytest.raises(InputError, match="the numbers of s002 do not meet"):
        course.build(changed, ROSTER.replace("s002", spelling))
    course.build(changed, ROSTER.replace("s002", spelling), redraw=["s002"])


def test_the_fresh_games_of_a_student_who_has_left_do_not_block_a_new_condition(course):
    head = HEAD + "[marking]\nmark_at_once = true\nmax_attempts = 2\nfresh_tries = 1\n"
    course.build(_story("a > 0"), head=head)
    changed = _story(f"a != {course.sheets['s002'].spares[0].problems['p'].parts['q'].question.key // 2}")
    for body in (_story("a > 0"), changed):
        course.build(body, ROSTER.replace("s002,Student Two\n", ""), head)
    with pytest.raises(InputError, match="the numbers of s002 do not meet"):
        course.build(changed, head=head)
