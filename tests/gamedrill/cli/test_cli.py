import json
import re

import pytest

import gamedrill
from generator.catalogue import all_families
from tests.support import DATA, ENTRY, PUBLISHED, rows_of, run

GAME = '{"rows": ["[red]Up", "Down"], "cols": ["L", "R"], "row_payoffs": [[3, 1], [4, 2]]}'


def test_solve_gives_the_published_facts():
    lines = run("solve", DATA / "published_games.jsonl", "--json").stdout.splitlines()
    for case, facts in zip(PUBLISHED, map(json.loads, lines), strict=True):
        assert sorted(facts["pure_equilibria"]) == sorted(case["facts"]["pure_equilibria"])
        assert all(facts.get(key) == case["facts"].get(key) for key in ("survivors", "rounds", "maximin", "minimax"))


def test_solve_shows_its_working():
    output = run("solve", "-", stdin=GAME).stdout
    assert "Round 1: Row's [red]Up is dominated by Down: 4 > 3, 2 > 1" in output
    assert "maximin = 2, minimax = 2" in output
    assert run("solve", DATA / "published_games.jsonl").stdout.count("Survivors") == len(PUBLISHED)


def test_trees_and_mixes_in_the_terminal_and_through_gambits_formats(course):
    tree = course.write("entry.json", json.dumps(ENTRY))
    assert "(In, Yield)" in run("solve", tree, "--mixed").stdout.partition("subgame-perfect")[2]
    for name in ("entry.efg", "entry.nfg"):
        run("convert", tree, course.folder / name)
        facts = json.loads(run("solve", course.folder / name, "--mixed", "--json").stdout)
        assert [["1", "0"], ["1/2", "1/2"]] in facts["extreme_equilibria"]
    assert "already exists" in run("convert", tree, course.folder / "entry.efg", status=2).stderr
    assert "The value is 1/2" in run("solve", "-", "--mixed", stdin="1,0\n0,1").stdout


@pytest.mark.parametrize("family", all_families())
def test_generate_shows_every_family(family):
    answers = json.loads(run("generate", family, "--seed", "x", "--json").stdout)["answers"]
    shown = run("generate", family, "--seed", "x").stdout
    assert all(f"{part}: {answer}" in shown for part, answer in answers.items())


def test_generate_feeds_solve():
    drawn = run(
        "generate", "equilibria", "--seed", "x", "--count", 12, "--set", "count=[0,3]", "--set", "size=3x4", "--json"
    )
    solved = run("solve", "-", "--json", stdin=drawn.stdout).stdout.splitlines()
    assert {len(json.loads(line)["pure_equilibria"]) for line in solved} == {0, 3}


def test_generate_tells_the_seed_that_it_chose():
    first = run("generate", "saddle")
    assert run("generate", "saddle", "--seed", first.stderr.split()[-1]).stdout == first.stdout
    assert "maximin: " in first.stdout


def test_list():
    catalogue = json.loads(run("list", "--json").stdout)
    dominance = next(family for family in catalogue["families"] if family["name"] == "dominance")
    assert list(dominance["options"]) == ["size", "payoffs", "rounds", "zero_sum"]
    assert {"dominated", "order", "solution", "payoffs"} <= set(dominance["parts"])
    assert all(bank in run("list").stdout for bank in catalogue["banks"])
    assert 'payoffs = "0..9"' in run("list", "saddle").stdout


def test_init_writes_a_secret_seed_and_a_next_step_that_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("init", "--out", "other")
    next_step = run("init", "philosophy").stdout.partition("Next: gamedrill")[2].split()
    assert gamedrill.load("assignment.toml").seed != gamedrill.load("other/assignment.toml").seed
    assert "Built 3 sheets" in run(*next_step, "--format", "html").stdout
    assert "already exists" in run("init", status=2).stderr


def test_build_names_every_pdf_that_it_writes_for_the_instructor(tmp_path):
    run("init", "--out", tmp_path)
    built = run("build", tmp_path / "assignment.toml", "--versions", 1, "--format", "pdf,scan", "--out", tmp_path / "b")
    written = sorted(path.name for path in tmp_path.glob("b/instructor/*.pdf"))
    assert sorted(re.findall(r"[\w-]+\.pdf", built.stdout)) == written and "all-sheets.pdf" in written


def test_the_demo_names_files_that_exist_and_can_run_again(tmp_path):
    run("demo", "--out", tmp_path)
    named = re.findall(rf"{re.escape(str(tmp_path))}\S+", run("demo", "--out", tmp_path).stdout)
    assert len(named) > 4
    assert all((tmp_path / name).is_file() for name in named)
    assert {row["status"] for row in rows_of(tmp_path / "results/grades.csv")} == {"graded", "provisional", "missing"}
    (tmp_path / "assignment.toml").write_text("mine")
    assert "would replace" in run("demo", "--out", tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve nowhere.json", "nowhere.json: there is no such file"),
        ("generate saddle --set size", "OPTION=VALUE"),
        ("generate saddle --count -1", "count"),
        ("init nash", "Choose from"),
        ("build assignment.toml --out b", "either --roster"),
        ("build assignment.toml --versions 0 --out b", "--versions"),
        ("build assignment.toml --versions 2 --out b --format docx", "Choose from: html, tex, pdf"),
        ("build assignment.toml --versions 2 --out roster.csv", "could not be written"),
        ("grade in in --out r", "this is not a build"),
        ("grade build nowhere --out r", "nowhere: there is no such file"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(course, monkeypatch, arguments, message):
    course.build()
    monkeypatch.chdir(course.folder)
    result = run(*arguments.split(), status=2)
    assert message in result.stderr
    assert not result.stdout


def test_the_python_api():
    assert all(getattr(gamedrill, name).__name__ == name for name in gamedrill.__all__)
    assert gamedrill.solve({"row_payoffs": [[0.1, "1/3"], [0, 0]]})["maximin"] == "1/10"


def test_three_players_get_their_pure_facts(course):
    # Each gains 1 by keeping its money, and loses 2 for each other player who does.
    payoffs = "0 0 0  1 -2 -2  -2 1 -2  -1 -1 -4  -2 -2 1  -1 -4 -1  -4 -1 -1  -3 -3 -3"
    labels = '{ "Give" "Keep" } ' * 3
    game = course.write("gifts.nfg", f'NFG 1 R "" {{ "a" "b" "c" }} {{ {labels}}} {payoffs}')
    shown = run("solve", game, "--mixed").stdout
    assert "Round 1: Player 3's Give is dominated by Keep" in shown
    assert "(Keep, Keep, Keep) with payoffs (-3, -3, -3)" in shown
    assert "Mixed facts need a game of two players" in shown
    for name in ("again.nfg", "again.json"):
        run("convert", game, course.folder / name)
        assert json.loads(run("solve", course.folder / name, "--json").stdout)["survivors"] == [["Keep"]] * 3
    assert "3 players" in run("convert", game, course.folder / "again.efg", status=2).stderr
    course.build('[[problem]]\nid = "p"\nfamily = "three-player"\ngame = "gifts.nfg"')


def test_solve_takes_a_continuous_game():
    game = {"players": ["A", "B"], "choices": ["x >= 0", "y >= 0"], "payoffs": ["(12-x-y)*x", "(12-x-y)*y"]}
    output = run("solve", "-", stdin=json.dumps(game)).stdout
    assert "x = 4, y = 4, with payoffs 16 and 16" in output
    assert "x = 6, y = 3, with payoffs 18 and 9" in output


def test_solve_names_a_file_that_it_cannot_read(tmp_path):
    (tmp_path / "photo.json").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    for name, message in (("photo.json", "it is not a text file"), ("gone.json", "there is no such file")):
        assert f"{name}: {message}" in run("solve", tmp_path / name, status=2).stderr
