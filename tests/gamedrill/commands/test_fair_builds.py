"""Students get equal work and keys of their own, and practice gives nothing away."""

from pathlib import Path

import pytest
from msgspec.structs import replace

import gamedrill
from gamedrill import InputError
from gamedrill.output.builds import ISSUED, read_build
from generator.assignment.reading import parse_assignment
from generator.issuing.issuer import Issuer
from generator.issuing.shared_keys import shared_key_warnings
from grader.issued.sheets import to_json
from grader.roster.students import Student
from tests.support import DRAWN, FIXED, HEAD, ROSTER, answer_file, rows_of, run, snapshot


def problem(family, options):
    return f'[[problem]]\nid = "p"\nfamily = "{family}"\n' + options.replace("; ", "\n")


def test_no_target_lies_deeper_than_the_layers_that_are_known():
    problems = list(gamedrill.generate("knowledge-layers", {"rounds": 5, "known": 1}, count=20))
    assert {(each["layers_known"], each["answers"]["layers"]) for each in problems} == {(1, "0"), (1, "1")}


@pytest.mark.parametrize("winnable", [False, True])
def test_even_the_smallest_nim_can_avoid_the_endgame(winnable):
    options = {"largest": 3, "misere": True, "endgame": False, "winnable": winnable}
    assert all(sorted(each["game"]["piles"])[1] > 1 for each in gamedrill.generate("nim", options, count=20))


@pytest.mark.parametrize(
    ("family", "options", "remedy"),
    [
        ("nim", {"endgame": True}, "misere = true"),
        ("nim", {"endgame": True, "misere": True, "winnable": False}, "leave winnable out"),
        ("nim", {"endgame": False, "piles": "1 2 3"}, "remove piles"),
        ("knowledge-layers", {"rounds": 4, "known": 4}, "Lower known"),
    ],
)
def test_impossible_options_for_equal_work_say_what_would_work(family, options, remedy):
    with pytest.raises(InputError, match=remedy):
        gamedrill.generate(family, options)


def test_setting_an_option_that_an_older_build_did_not_know_is_a_change(course):
    body = problem("nim", "misere = true\n")
    course.build(body)
    issued = read_build(course.out)
    recipe = {name: value for name, value in issued.outlines[0].recipe.items() if name != "endgame"}
    older = to_json(replace(issued, outlines=(replace(issued.outlines[0], recipe=recipe),)))
    (course.out / ISSUED).write_bytes(older)
    with pytest.raises(InputError, match="endgame was not set and is now false"):
        course.build(body + "endgame = false")
    assert course.build(body).new == 0


@pytest.mark.parametrize("versions", [2, 35])
@pytest.mark.parametrize(
    ("family", "options", "part"),
    [
        ("backward-induction", 'shape = "entry"; threat = true', "strategies"),
        ("doors", "uneven = false", "stay"),
        ("doors", "uneven = false; doors = 3", "switch"),
        ("bargaining", 'kind = "pirates"; margins = 1', "split"),
        ("equilibria", "count = 0", "equilibria"),
    ],
)
def test_one_key_for_the_whole_class_is_warned_of(course, family, options, part, versions):
    (warning,) = (w for w in course.build(problem(family, options), versions=versions).warnings if "one key" in w)
    assert 'Problem "p"' in warning
    assert f'"{part}"' in warning


@pytest.mark.parametrize(
    "body",
    [
        FIXED,
        problem("nim", 'piles = "3 4 5"'),
        problem("bargaining", 'kind = "pirates"; margins = 1; pie = 100'),
        problem("backward-induction", 'shape = "entry"; threat = true; drop = ["strategies", "path"]'),
    ],
)
def test_an_own_game_or_a_dropped_part_may_have_one_key(course, body):
    assert course.build(body).warnings == ()


def test_a_few_students_who_agree_in_one_part_by_chance_raise_no_warning():
    agreed = 0
    for seed in range(8):
        assignment = parse_assignment(f'id = "a"\nseed = "{seed}"\n' + problem("knowledge-layers", ""), Path())
        sheets = Issuer(assignment).issue([Student("A"), Student("B")]).sheets
        agreed += len({sheet.problems["p"].parts["whose"].question.key for sheet in sheets}) == 1
        assert list(shared_key_warnings(assignment, sheets)) == []
    assert agreed


def games_in(folder):
    return {bytes(game) for sheet in read_build(folder).sheets for game in sheet.games.values()}


def practise(course, **options):
    options = options if "versions" in options else {"roster": course.folder / "roster.csv", **options}
    out = options.pop("out", course.folder / "practice")
    return gamedrill.build(course.folder / "assignment.toml", out, formats=["html"], practice=True, **options)


def test_practice_draws_other_games_and_the_same_ones_each_time(course):
    course.build(DRAWN)
    command = ("build", course.folder / "assignment.toml", "--roster", course.folder / "roster.csv", "--practice")
    result = run(*command, "--format", "html", "--out", course.folder / "practice")
    assert "Built 3 practice sheets" in result.stdout
    assert "warning" not in result.output.lower()
    assert not games_in(course.out) & games_in(course.folder / "practice")
    assert "Homework 3 (practice)" in (course.folder / "practice/students/s001.html").read_text("utf-8")
    before = snapshot(course.folder / "practice/students")
    assert (practise(course).new, snapshot(course.folder / "practice/students")) == (0, before)
    assert course.build(DRAWN).warnings == ()


def test_practice_avoids_the_real_games_where_there_are_few(course):
    course.build(problem("nim", "count = 2; largest = 5"), versions=8)
    assert practise(course, versions=8).warnings == ()
    assert len(games_in(course.out) | games_in(course.folder / "practice")) == 16


def test_practice_says_which_games_it_cannot_change(course):
    course.build(FIXED + problem("nim", ""))
    (warning,) = practise(course).warnings
    assert 'give away "dom" and "zero":' in warning


@pytest.mark.parametrize("force", [False, True])
def test_practice_and_the_real_build_never_replace_each_other(course, force):
    course.build(DRAWN)
    practise(course)
    before = snapshot(course.folder)
    with pytest.raises(InputError, match='holds the real build of "hw3"'):
        practise(course, out=course.out, force=force)
    course.out = course.folder / "practice"
    with pytest.raises(InputError, match="Add --practice"):
        course.build(DRAWN, force=force)
    assert snapshot(course.folder) == before


@pytest.mark.parametrize("options", [{}, {"versions": 2}], ids=str)
def test_practice_answers_are_not_graded_against_the_real_build(course, options):
    course.build(DRAWN, **options)
    practice = practise(course, **options).folder
    key = practice / "instructor/answers.csv"
    assert {grade.total for grade in gamedrill.grade(practice, key, course.folder / "marks").grades} == {20}
    assert 'data-assignment="hw3-practice"' in next((practice / "students").iterdir()).read_text("utf-8")
    downloaded = answer_file("s001", {"2a": "none"}, assignment="hw3-practice", variant=rows_of(key)[0]["variant"])
    course.grade({"table.csv": key.read_bytes(), "s001.txt": downloaded})
    assert course.outcomes.pop("s001.txt") == "other-assignment"
    assert set(course.outcomes.values()) == {"other-assignment", "other-variant"}


@pytest.mark.parametrize("name", ["mock.toml", "old/assignment.toml"])
def test_a_neighbouring_file_with_the_same_id_and_seed_is_warned_of(course, name):
    course.write(name, HEAD.replace("Homework 3", "Mock") + DRAWN)
    (warning,) = course.build(DRAWN).warnings
    assert str(course.folder / name) in warning
    assert "--practice" in warning
    assert practise(course).warnings == ()


def test_a_neighbouring_build_with_the_same_id_and_seed_is_warned_of(course):
    course.build(DRAWN, head=HEAD.replace("Homework 3", "試" * 300) + f'course = "{"験" * 300}"\n')
    exam, course.out = course.out, course.folder / "mock"
    (warning,) = course.build(DRAWN).warnings
    assert f"{exam}," in warning


def test_a_copied_folder_is_noticed_from_the_folder_above(course, monkeypatch):
    for name in ("exam", "mock"):
        course.write(f"{name}/assignment.toml", HEAD + DRAWN)
    monkeypatch.chdir(course.folder)
    built = gamedrill.build(
        "mock/assignment.toml", "mock/build", roster=course.write("r.csv", ROSTER), formats=["html"]
    )
    assert f"same id and seed as {Path('exam/assignment.toml')}," in built.warnings[0]


def test_other_neighbours_raise_no_warning(course):
    course.write("other-seed.toml", HEAD.replace("secret", "other") + DRAWN)
    course.write("other-id.toml", HEAD.replace("hw3", "hw4") + DRAWN)
    course.write("broken.toml", b"\xff\x00 = [")
    course.write("odd.toml", "id = [1]\nseed = 2")
    course.write("folder.toml/instructor/issued.json", "")
    assert course.build(DRAWN).warnings == ()
    assert course.build(DRAWN).warnings == ()
