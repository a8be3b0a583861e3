import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import gamedrill
from gamedrill import InputError
from gamedrill.commands.banks import bank_text
from gamedrill.output.builds import read_build
from gamedrill.render.formats import Renderer
from generator.issuing.dealing import Dealer
from grader.issued.encoding import encode
from grader.issued.sheets import Sheet, pack
from grader.parallel import in_turn
from grader.roster.students import Student
from tests.support import DRAWN, FIXED, HEAD, PUBLISHED, ROSTER, answer_file, rows_of, snapshot

EXTRA = '[[problem]]\nid = "zero"\nfamily = "saddle"\n'
LATE_STUDENT = ROSTER + "s000,Student Zero\n"


def test_every_published_game_makes_a_sheet_that_is_graded_by_its_published_facts(course):
    body, answers = "", {}
    for number, case in enumerate(PUBLISHED):
        course.write(f"{number}.json", json.dumps(case["game"]))
        body += f'[[problem]]\nid = "g{number}"\nfamily = "equilibria"\ngame = "{number}.json"\n'
        body += f'[[problem]]\nid = "d{number}"\nfamily = "dominance"\nparts = ["solution"]\ngame = "{number}.json"\n'
    course.build(body, "student_id\ns1")
    for number, case in enumerate(PUBLISHED):
        game = course.games["s1", f"g{number}"]
        rows, cols = (dict(zip(case["game"][side], getattr(game, side), strict=True)) for side in ("rows", "cols"))
        answers[f"g{number}"] = (
            ", ".join(f"({rows[r]}, {cols[c]})" for r, c in case["facts"]["pure_equilibria"]) or "none"
        )
        left_rows, left_cols = case["facts"]["survivors"]
        answers[f"d{number}"] = f"{{{', '.join(map(rows.get, left_rows))}}} x {{{', '.join(map(cols.get, left_cols))}}}"
    course.grade({"a.txt": answer_file("s1", answers)})
    assert [part["status"] for part in course.parts("s1").values()] == ["correct"] * 2 * len(PUBLISHED)


def test_the_same_bytes_on_any_run_and_hash_seed(course):
    course.write("hw.toml", HEAD + DRAWN + EXTRA)
    course.write("roster.csv", ROSTER)
    for hash_seed in "12":
        command = [sys.executable, "-m", "gamedrill", "build", "hw.toml", "--roster", "roster.csv", "--out", hash_seed]
        subprocess.run(command, cwd=course.folder, env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True)
    assert snapshot(course.folder / "1") == snapshot(course.folder / "2")
    assert {f"students/s001.{kind}" for kind in ("html", "tex", "pdf")} <= snapshot(course.folder / "1").keys()


@pytest.mark.parametrize("fresh_folder", [False, True])
def test_a_new_student_or_problem_moves_no_other_game(course, fresh_folder):
    course.build(DRAWN)
    games, variants = course.games, {id_: sheet.variant for id_, sheet in course.sheets.items()}
    course.out = course.folder / "other" if fresh_folder else course.out
    course.build(EXTRA + DRAWN, LATE_STUDENT)
    assert games.items() < course.games.items()
    assert all(course.sheets[id_].variant == variant for id_, variant in variants.items())


def test_issued_games_outlive_a_change_of_generator(course, monkeypatch):
    course.build(DRAWN)
    games = course.games
    monkeypatch.setattr("generator.stream._WORDS", 2)
    course.build(DRAWN + "points = 3")
    assert course.games == games
    monkeypatch.setattr("generator.problems.family.Family.draw", None)
    assert course.grade().grades[0].max == 13


@pytest.mark.parametrize(
    ("head", "body", "message"),
    [
        (HEAD, DRAWN + "count = 3", 'in problem "ne", count was 2 and is now 3'),
        (HEAD, DRAWN + 'style.row_labels = "A"', "row_labels was R and is now A"),
        (HEAD, DRAWN.replace('"equilibria"', '"saddle"'), "family was equilibria"),
        (HEAD, DRAWN.replace('"ne"', '"nash"'), "renamed or replaced"),
        (HEAD.replace("secret", "other"), DRAWN, "the seed has changed"),
        (HEAD.replace("hw3", "hw4"), DRAWN, 'holds the assignment "hw3"'),
    ],
)
def test_a_change_to_issued_games_needs_force(course, head, body, message):
    course.build(DRAWN)
    before, games = snapshot(course.out), course.games
    with pytest.raises(InputError, match=message):
        course.build(body, head=head)
    assert snapshot(course.out) == before
    course.build(body, head=head, force=True)
    assert games["s001", "ne"] not in course.games.values()
    assert (course.games["s001", "dom"] == games["s001", "dom"]) == (head == HEAD)


def test_printed_numbers_keep_their_meaning(course):
    course.build()
    built = course.build(
        EXTRA.replace("zero", "new") + FIXED.replace('"dominance"', '"dominance"\nparts = ["solution"]')
    )
    assert "keep the numbers" in built.warnings[0]
    course.grade({"a.txt": answer_file("s001")})
    parts = course.parts("s001")
    assert [(parts[name]["score"], parts[name]["max"]) for name in ("dom.order", "dom.solution", "zero.maximin")] == [
        (0, 0),
        (10, 10),
        (5, 5),
    ]


def test_forced_renumbering_says_that_old_sheets_no_longer_fit(course):
    course.build(DRAWN, versions=2)
    assert "new numbers" in course.build(EXTRA + DRAWN, versions=2, force=True).warnings[0]


def test_tex_in_labels_and_stories(course):
    game = "game = { rows = ['$s_1$', '$\\alpha$'], row_payoffs = [[1, 0], [2.5, '1/3']] }\nstory = '$\\unknown x$'"
    assert "printed as it was typed" in course.build(EXTRA + game).warnings[0]
    course.grade({"a.txt": answer_file("s001", {"1c": "(\\alpha, C_2)"})})
    assert course.parts("s001")["zero.saddles"]["read_as"] == "(α, C2)"
    assert ">2.5<" in (course.out / "students/s001.html").read_text("utf-8")


def test_redraw_changes_one_student_and_retires_the_old_sheet(course):
    course.build(DRAWN)
    games, old_variant = course.games, course.sheets["s002"].variant
    course.build(DRAWN, redraw=["s002"])
    assert {student for (student, problem), game in course.games.items() if game != games[student, problem]} == {"s002"}
    redrawn = course.games
    course.build(DRAWN)
    assert course.games == redrawn
    course.grade({"a.txt": answer_file("s002", variant=old_variant)})
    assert "earlier sheet" in course.table("inputs.csv")[0]["reason"]
    assert course.grade({"a.txt": answer_file("s002", {"1b": "R1 C1"})}).grades[1].status == "provisional"
    with pytest.raises(InputError, match='--redraw: "s9" does not match'):
        course.build(DRAWN, redraw=["s9"])


def test_a_student_who_leaves_and_returns_has_the_same_games(course):
    course.build(DRAWN, redraw=["s003"])
    games = course.games
    course.build(DRAWN, ROSTER.replace("s003,Student Three\n", ""))
    assert not (course.out / "students/s003.html").exists()
    assert [grade.student_id for grade in course.grade().grades] == ["s001", "s002"]
    course.build(DRAWN)
    assert course.games == games


def test_a_roster_that_lost_its_leading_zeros_keeps_the_games(course):
    course.build(DRAWN, "student_id\n0429\n0430")
    games = course.games
    assert "taken to be" in course.build(DRAWN, "student_id\n429\n430").warnings[0]
    assert course.games == games


def test_no_two_students_share_a_game_while_there_are_enough(course):
    tiny = '[[problem]]\nid = "ne"\nfamily = "equilibria"\nsize = "2x2"\npayoffs = "0..1"\n'
    assert not course.build(tiny, "student_id\na\nb").warnings
    assert len(set(course.games.values())) == 2
    assert "too few different games" in course.build(tiny, "student_id\na\nb\nc").warnings[0]


@pytest.mark.parametrize(
    ("options", "games"),
    [
        # The counts come from trying every matrix.
        ('family = "equilibria"\nsize = "2x2"\npayoffs = "0..2"\ncount = 0', 2 * 3**4),
        ('family = "saddle"\nsize = "2x3"\npayoffs = "0..2"', 138),
        ('family = "dominance"\nsize = "2x2"\npayoffs = "0..3"\nzero_sum = true', 40),
    ],
)
def test_every_game_is_dealt_before_any_is_dealt_twice(course, monkeypatch, options, games):
    # The last games have to be found by going through all matrices, and not by luck in many further draws.
    monkeypatch.setattr("generator.issuing.dealing._MANY_DRAWS", 10)
    assignment = gamedrill.load(course.write("a.toml", f'{HEAD}[[problem]]\nid = "p"\n{options}'))
    blank = [Sheet(Student(f"{number:03}"), "", "") for number in range(games + 1)]
    earlier = list(Dealer(assignment, blank[: games // 2], True).completed(in_turn))
    dealer = Dealer(assignment, earlier + blank[games // 2 :], True)
    dealt = [bytes(sheet.games["p"]) for sheet in dealer.completed(in_turn)]
    assert len(set(dealt[:-1])) == games
    assert dealt[: games // 2] == [bytes(sheet.games["p"]) for sheet in earlier]
    assert dealer.repeats == {"p": 1}


@pytest.mark.parametrize(
    ("old", "new", "job"),
    [('"rows"', '"rpws"', "build"), ('{"id":"dom"', '{"id":"dpm"', "grade"), ('"packed":"e', '"packed":"f', "grade")],
)
def test_damage_deep_in_a_build_is_reported(course, old, new, job):
    course.build()
    stored = course.out / "instructor/issued.json"
    stored.write_text(stored.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=r"instructor/issued\.json: it is damaged"):
        getattr(course, job)()


def test_numbers_as_labels_are_replaced(course):
    game = 'game = { rows = ["1", "$2"], cols = ["a", "b"], row_payoffs = [[1, 0], [0, 1]] }'
    assert "relabelled" in course.build(EXTRA + game).warnings[0]
    assert course.games["s001", "zero"].rows == ("R1", "R2")
    assert "</sub> for $2. <i>C</i>" in (course.out / "students/s001.html").read_text("utf-8")


def test_unsafe_ids_and_ids_that_differ_in_case_get_files_of_their_own(course):
    ids = ["ab", "AB", "../../x", "a/b", "a_b", "CON", ".", "李雷", "x" * 150]
    course.build(DRAWN, "student_id\n" + "\n".join(ids))
    gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results)
    assert course.grades == dict.fromkeys(ids, ("20", "graded"))
    for folder in (course.out / "students", course.results / "feedback"):
        assert len({path.name.casefold() for path in folder.iterdir() if path.is_file()}) == len(ids)


def test_students_files_hold_no_seed_and_nothing_that_depends_on_the_key(course):
    course.build(
        bank_text("philosophy", "unguessable").partition('[[problem]]\nid = "know"')[0],
        head="",
        formats=("html", "tex", "pdf"),
    )
    assert not any(b"unguessable" in content for content in snapshot(course.out).values())
    issued = read_build(course.out)
    stored = json.loads(encode(issued.sheets[0].problems))
    for problem in stored.values():
        for part in problem["parts"].values():
            key = part["question"]["key"]
            is_numeric = part["question"]["kind"] in ("margin", "payoffs", "security_level")
            other = ([77] * len(key) if isinstance(key, list) else 77) if is_numeric else key[:1]
            part["question"]["key"], part["solution"] = other, []
    rendered = Renderer(issued)(replace(issued.sheets[0], packed=pack(stored)))
    assert rendered.summary.answers != Renderer(issued, [])(issued.sheets[0]).summary.answers
    for kind in ("html", "tex", "pdf"):
        assert rendered.sheets[kind] == (course.out / f"students/s001.{kind}").read_bytes()


def test_an_exam_in_versions(course):
    course.build(DRAWN, versions=2)
    first, second = (
        {k: v for k, v in row.items() if "." in k} for row in rows_of(course.out / "instructor/answers.csv")
    )
    files = {
        "1.txt": answer_file("s001", first, variant="A"),
        "2.txt": answer_file("s002", second, version="b"),
        "3.txt": answer_file("s003", first),
    }
    course.grade(files)
    assert course.grades == {"s001": ("20", "graded"), "s002": ("20", "graded"), "s003": ("0", "missing")}
    assert course.outcomes["3.txt"] == "other-variant"
    course.grade({"3.txt": answer_file("S003", first, variant="B")})
    assert "As version A it would score 20" in course.table("review.csv")[0]["reason"]
    course.write("in/3.txt", files["3.txt"])
    graded = course.grade(roster=course.write("names.csv", ROSTER))
    assert [(grade.name, grade.status) for grade in graded.grades][1:] == [
        ("Student Two", "graded"),
        ("Student Three", "missing"),
    ]


@pytest.mark.parametrize("job", ["build", "grade"])
@pytest.mark.parametrize("fault", [KeyboardInterrupt, PermissionError])
def test_a_run_cut_short_at_any_step_leaves_the_earlier_output_whole(course, monkeypatch, job, fault):
    course.build()
    course.grade({"a.txt": answer_file("s001")})
    course.write("in/b.txt", answer_file("s002"))
    folder, again = (
        (course.out, lambda: course.build(roster=LATE_STUDENT)) if job == "build" else (course.results, course.grade)
    )
    before, steps = snapshot(folder), 0

    def failing(real):
        def step(path, *arguments):
            nonlocal left
            if ".gamedrill" in f"{path}{arguments[0]!s:.300}" and (left := left - 1) == -1:
                raise fault
            return real(path, *arguments)

        return step

    monkeypatch.setattr(Path, "rename", failing(Path.rename))
    monkeypatch.setattr(Path, "write_bytes", failing(Path.write_bytes))
    while True:
        left = steps
        try:
            again()
            break
        except (KeyboardInterrupt, InputError):
            assert snapshot(folder) == before
            steps += 1
    assert steps > 10
    assert snapshot(folder) != before


def test_a_crash_while_publishing_is_undone_by_the_next_command(course):
    course.build()
    (course.out / ".gamedrill/old").mkdir()
    (course.out / "instructor").rename(course.out / ".gamedrill/old/instructor")
    assert course.grade({"a.txt": answer_file("s001")}).grades[0].total == 15


def test_other_files_in_the_folder_are_kept_and_our_stale_ones_go(course):
    course.build(formats=("html", "tex"))
    notes = course.write("build/students/notes/mine.txt", "mine")
    assert "earlier tex files" in course.build(formats=("html",)).warnings[0]
    assert notes.read_text() == "mine"
    assert not (course.out / "students/s001.tex").exists()


@pytest.mark.parametrize(
    ("content", "message"), [("{", "damaged"), ('{"format": 1}', "damaged"), ('{"format": 99}', "newer")]
)
def test_a_build_that_cannot_be_read_is_never_replaced(course, content, message):
    course.build()
    path = course.write("build/instructor/issued.json", content)
    for action in (course.build, course.grade):
        with pytest.raises(InputError, match=message):
            action()
    assert path.read_text() == content
