"""Exports are read back by independent readers, and answered from the matrices that they show."""

import json
import math
import re
import zipfile
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamedrill.lms.fields import target
from gamedrill.render.inline_maths import maths_html
from generator.catalogue import all_families
from grader.reading.numbers import Written
from tests.gamedrill.lms.readers import Page, read_canvas, read_moodle
from tests.support import FIXED, HEAD, TREE, run


def exported(course, body, system, variants=3, status=0, head=HEAD):
    out = course.folder / ("quiz.xml" if system == "moodle" else "quiz.zip")
    result = run(
        "export",
        course.write("a.toml", head + body),
        "--to",
        system,
        "--out",
        out,
        "--variants",
        variants,
        status=status,
    )
    if status:
        assert not out.exists()
        return result.stderr
    return (read_moodle if system == "moodle" else read_canvas)(out.read_bytes()), result.stderr


def problem(family, *lines):
    return "\n".join(["[[problem]]", f'id = "{family}"', f'family = "{family}"', *lines, ""])


def pools(course, body, system, **options):
    quiz, _ = exported(course, body, system, **options)
    return list(quiz.values()) if system == "moodle" else [questions for _, questions in quiz[1].values()]


BOTH = pytest.mark.parametrize("system", ["moodle", "canvas"])


@BOTH
def test_every_family_exports_with_pictures_that_have_words(course, system):
    found = pools(course, "".join(map(problem, all_families())), system, variants=2)
    assert len(found) >= len(all_families())
    for question in (question for pool in found for question in pool):
        assert question.controls
        assert re.search(r"[Vv]ariant [A-Z][A-Z0-9]{5}", question.text.text)
        assert "Answer:" in question.feedback.text
        assert not re.search(r"write “none”|[Ww]rite (each|it) as|tests' secret", question.text.text)
        assert all(len(picture["alt"]) > 20 for page in (question.text, question.feedback) for picture in page.pictures)
        last = {control.options[-1] for control in question.controls if control.kind == "ticks"}
        assert last <= {"none", "Yes, it is a correlated equilibrium"}


@BOTH
def test_equilibria_found_by_brute_force_in_the_shown_matrix_score_full_marks(course, system):
    (pool,) = pools(
        course,
        problem("equilibria", 'parts = ["equilibria"]', "count = [0, 1, 3]", 'size = "3x4"'),
        system,
        variants=20,
    )
    assert len({str(question.text.matrix) for question in pool}) == 20
    assert len({tuple(question.controls[0].options) for question in pool}) == 1
    counts = set()
    for question in pool:
        m = question.text.matrix
        stable = [
            f"(R{i + 1}, C{j + 1})"
            for i, j in product(range(3), range(4))
            if m[i][j][0] == max(row[j][0] for row in m) and m[i][j][1] == max(cell[1] for cell in m[i])
        ]
        options = question.controls[0].options
        stray = next(option for option in options if option not in stable)
        counts.add(len(stable))
        assert question.score(stable or ["none"]) == 1
        assert question.score([*stable, stray]) == (Fraction(2, 3) if len(stable) == 3 else 0)
        assert question.score(options) == question.score([]) == 0
    assert counts == {0, 1, 3}


def mix_in(question):
    ((_, a), (_, b)), ((_, c), (_, d)) = question.text.matrix
    return (d - c) / (a - b - c + d), (a - b) / (a - b - c + d)


MIXED = problem("mixed", 'parts = ["row_mix"]', 'size = "2x2"', "zero_sum = false")


def test_in_moodle_a_mix_is_right_however_it_is_rounded(course):
    for question in pools(course, MIXED, "moodle", variants=12)[0]:
        for places in (2, 3, 8):
            assert question.score(*(f"{float(x):.{places}f}" for x in mix_in(question))) == 1
            assert question.score(*(f"0.{int(x * 10**places):0{places}}" for x in mix_in(question))) == 1
        assert question.score(*map(str, mix_in(question))) == 1
        assert question.score(*(f"{float(x) + 0.02:.2f}" for x in mix_in(question))) == 0


def test_in_canvas_a_mix_is_chosen_from_all_simple_fractions(course):
    (pool,) = pools(course, MIXED, "canvas", variants=12)
    assert len({tuple(control.options) for question in pool for control in question.controls}) == 1
    assert all(question.score(*map(str, mix_in(question))) == 1 for question in pool)
    assert all(question.score("0", "1") == 0 for question in pool)


def test_in_canvas_numbers_too_varied_for_menus_are_typed(course):
    game = "game = { row_payoffs = [[500, 0], [-1, 30]], col_payoffs = [[0, 7], [22, 1]] }"
    (_, groups), warnings = exported(course, problem("mixed", game, 'parts = ["payoffs"]'), "canvas")
    ((_, (question,)),) = groups.values()
    assert "reworded" not in warnings
    for row, column in (("28.25", "5.5"), ("5000/177", "11/2"), (f"{5000 / 177:.9f}", " 5.500"), ("28,24", "5 1/2")):
        assert question.score(row, column) == 1
    assert (question.score("28.2", "5.5"), question.score("28.26", "5.51")) == (Fraction(1, 2), 0)


@pytest.mark.parametrize(
    ("family", "settings", "points"),
    [
        ("mixed-dominance", 'parts = ["dominated", "mix"]\nweights = [0, 1]', [10]),
        ("mixed-dominance", 'parts = ["mix"]\nweights = [9, 1]\nwritten = { id = "why", prompt = "Why?" }', [1]),
        ("dominance", 'parts = ["order", "steps", "solution"]\nweights = [1, 8, 1]', [9, 1]),
    ],
)
def test_the_points_of_what_is_left_out_go_to_the_parts_that_are_like_it(course, family, settings, points):
    (_, groups), _ = exported(course, problem(family, settings), "canvas", variants=1)
    assert [worth for worth, _ in groups.values()] == points


@BOTH
def test_one_winning_move_is_recast_as_all_of_them(course, system):
    ((question,),) = pools(course, problem("nim", 'piles = "1 3 3"', 'parts = ["move"]'), system)
    assert question.score([f"take 1 from {pile}" for pile in "ABC"]) == 1
    assert "Which moves win" in question.text.text
    assert "Find a winning move" not in question.text.text


@BOTH
def test_an_action_may_be_called_none(course, system):
    tree = {"player": 1, "moves": {"none": [2, 2], "much": {"player": 2, "moves": {"fight": [0, 0], "give": [2, 1]}}}}
    course.write("tree.json", json.dumps(tree))
    ((question,),) = pools(
        course, problem("backward-induction", 'game = "tree.json"', 'parts = ["strategies"]'), system
    )
    assert (question.score(["none", "much", "give"]), question.score(["none of these"])) == (1, 0)


@given(st.fractions(-50, 50, max_denominator=3000), st.integers(2, 6), st.integers(0, 4))
def test_the_tolerance_takes_all_that_our_grader_takes_and_little_more(key, asked, further):
    found, places = target(key, asked), asked + further
    low, high, unit = Fraction(found.low), Fraction(found.high), Fraction(1, 10**places)
    nearby = (Written((key // unit + step) * unit, places) for step in (-1, 0, 1, 2))
    assert low <= key <= high
    assert all(low <= each.value <= high for each in nearby if each.stands_for(key, asked))
    assert high - low <= (0 if key.denominator == 1 else Fraction(24, 10 ** (min(asked, 3) + 1)))


def test_an_order_is_recast_as_rounds_and_weights_follow_the_points(course):
    quiz, warnings = exported(
        course, FIXED.replace('family = "dominance"', 'family = "dominance"\nweights = [3, 1]'), "moodle"
    )
    assert list(quiz) == [f"$course$/top/Homework 3/Problem {name}" for name in ("1 (10 points)", "2 (5 points)")]
    (question,), (saddle,) = quiz.values()
    rounds = ["round 2", "none: it survives", "round 4", "round 3", "none: it survives", "round 1"]
    assert question.score(*rounds, "(R2, C2)") == saddle.score("-3") == 1
    assert question.score(*rounds, "(R1, C1)") == Fraction(3, 4)
    assert saddle.score("-3.01") == 0
    assert "Part 1a (dom.order) is reworded" in warnings


@BOTH
def test_a_part_with_many_right_answers_is_left_out_by_name(course, system):
    flat = "game = { row_payoffs = [[1, 1], [1, 1]] }"
    quiz, warnings = exported(course, problem("mixed", flat, "points = 9"), system)
    assert all(f"(mixed.{part}) is left out" in warnings for part in ("row_mix", "column_mix"))
    if system == "canvas":
        ((points, (question,)),) = quiz[1].values()
        assert (points, question.score("1")) == (9, 1)
    (course.folder / "quiz.xml").unlink(missing_ok=True)
    error = exported(course, problem("weak-dominance", 'parts = ["order"]'), "moodle", status=2)
    assert "nothing is left to export" in error


def test_canvas_has_a_group_for_each_part_whose_solution_stands_alone(course):
    course.write("tree.json", json.dumps(TREE))
    (settings, groups), _ = exported(course, problem("backward-induction", 'game = "tree.json"'), "canvas")
    assert sum(points for points, _ in groups.values()) == Fraction(settings["points_possible"]) == 10
    assert settings["hide_results"] == "always"
    strategies, path, payoffs = (questions[0] for _, questions in groups.values())
    assert strategies.score("A", "D", "F", "G") == path.score("A, D") == payoffs.score("3", "8") == 1
    assert (strategies.score("A", "D", "E", "G"), path.score("B, E")) == (Fraction(3, 4), 0)
    for question in (strategies, path, payoffs):
        assert "payoffs 2, 10" in question.text.pictures[0]["alt"]
        assert "(chosen)" not in question.text.pictures[0]["alt"]
        assert "(chosen)" in question.feedback.pictures[0]["alt"]


@BOTH
def test_users_text_stays_text(course, system):
    rows, cols = ["=a}b#c~d", "%50%<b>x</b>&"], ["back\\", "{1:SA:=x}]]>&lt"]
    game = {"rows": rows, "cols": cols, "row_payoffs": [[1, 1], [0, 0]], "col_payoffs": [[1, 1], [1, 1]]}
    course.write("game.json", json.dumps(game))
    story = "<script>x</script> {1:NUMERICAL:=5} {#1} ]]> [a] &amp; $5"
    body = problem(
        "dominance", 'game = "game.json"', 'parts = ["dominated"]', f"story = '{story}'", 'title = "a/b <i>\\u0001"'
    )
    ((question,),) = pools(course, body, system)
    (control,) = question.controls
    assert control.options == [*rows, *cols, "none"]
    assert control.key == [rows[1]]
    assert story in question.text.text
    assert not {"script", "b"} & {tag for page in (question.text, question.feedback) for tag, _ in page.elements}


@BOTH
def test_a_written_part_is_an_essay_with_its_game(course, system):
    written = '[[problem.written]]\nid = "why"\nprompt = "Why?"\nanswer = "For this reason."\n'
    *_, essays = pools(course, problem("saddle") + written, system)
    assert [(each.kind[:5], len(each.text.tables)) for each in essays] == [("essay", 1)] * 3
    assert "For this reason." in essays[0].feedback.text
    assert "For this reason." not in essays[0].text.text


def test_more_variants_only_add_and_none_is_a_printed_sheets(course):
    body = problem("saddle")
    few, many = ([q.text.matrix for q in pools(course, body, "moodle", variants=n)[0]] for n in (3, 6))
    assert many[:3] == few
    course.build(body, versions=3)
    printed = [[[(x,) for x in row] for row in game.row_payoffs] for game in course.games.values()]
    assert not any(matrix in printed for matrix in many)


def test_the_largest_matrix_fits_canvas_and_too_long_a_story_is_refused(course):
    large = problem("equilibria", 'size = "10x10"', 'payoffs = "-999..999"', 'style = { cells = "corner" }')
    assert "Shorten its story" in exported(course, large + f'story = "{"word " * 2000}"', "canvas", status=2)
    assert len(pools(course, large, "canvas", variants=1)[0][0].controls[0].options) == 101


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("a.toml --to moodle --out a.toml", "takes a .xml file"),
        ("a.toml --to gradescope --out g.zip", "Run `gamedrill build`"),
        ("build --to canvas --out c.zip", "Give the assignment file"),
        ("build --to gradescope --out g.zip --variants 3", "leave out --variants"),
        ("build --to gradescope --out g.zip", 'column "email"'),
        ("a.toml --to moodle --out build/students/m.xml", "handed out to students"),
        ("a.toml --to moodle --out a.toml/m.xml", "could not be written"),
    ],
)
def test_mistaken_commands_say_what_would_work(course, monkeypatch, arguments, remedy):
    course.build()
    course.write("a.toml", HEAD + FIXED)
    monkeypatch.chdir(course.folder)
    assert remedy in run("export", *arguments.split(), status=2).stderr


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{1}{3}", "1/3"),
        (r"-\frac{1}{3}p + 2(1 - p) \le \frac{a + b}{2}", "−(1/3)p + 2(1 − p) ≤ (a + b)/2"),
        (r"x > -2", "x > −2"),
        (r"\frac{1}{2} \cdot 4 = \sqrt{x + 1}", "1/2 · 4 = √(x + 1)"),
        (r"\frac{1}{2p}", "1/(2p)"),
        (r"3\frac{1}{2}", "3(1/2)"),
        (r"\left(\frac{1}{2}, 1\right)", "(1/2, 1)"),
    ],
)
def test_a_formula_on_one_line_keeps_its_meaning(tex, text):
    assert Page(maths_html(tex)).text == text


def test_canvas_takes_a_threshold_that_is_rounded_up(course):
    assignment = course.write("a.toml", HEAD + problem("repeated", 'parts = ["discount"]'))
    run("export", assignment, "--to", "canvas", "--out", course.folder / "quiz.zip")
    with zipfile.ZipFile(course.folder / "quiz.zip") as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))
    items = [list(map(Fraction, re.findall(r"<varequal[^>]*>([\d.]+)<", item))) for item in text.split("<item ")[1:]]
    assert all(Fraction(math.ceil(keys[0] * 100), 100) in keys for keys in items)
    assert any(len(keys) > 1 for keys in items)
