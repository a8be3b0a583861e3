"""Each check is shown to fail on a planted fault."""

import json
import re
import shutil
from itertools import count

import pytest

from gamedrill import load
from gamedrill.commands.checking import check
from gamedrill.plugin import Game, Value
from generator.catalogue import family_named
from grader.judges.base import RIGHT
from grader.judges.sets import Cells
from grader.marking import Mark, Status
from grader.parallel import in_turn
from solver.formats.json_games import game_from_json
from tests.support import DRAWN, HEAD, run

COUNT = count()


def change_family(monkeypatch, name, **changes):
    family = family_named(name)
    for method, change in changes.items():
        if method in family.parts:
            monkeypatch.setitem(family.parts, method, family.parts[method]._replace(ask=change))
        else:
            monkeypatch.setattr(family.kind, method, change)


def checked(course, status, body=DRAWN, seeds=6):
    return run("check", course.write("hw.toml", HEAD + body), "--seeds", seeds, status=status).stdout


def one_problem(family, **options):
    return f'[[problem]]\nid = "p"\nfamily = "{family}"\n' + "".join(f"{k} = {v!r}\n" for k, v in options.items())


def test_a_sound_assignment_passes_and_is_described(course):
    output = checked(
        course, 0, DRAWN + 'count = [1, 2]\n[[problem]]\nid = "essay"\nwritten = { id = "a", prompt = "Why?" }'
    )
    assert output.count("passed on 6 seeds\n  Games: 6 different, 0 duplicates") == 2
    assert "essay: passed on 6 seeds\n\n" in output
    assert re.search(r"Drawn with: count = \d \(\d+%\); count = \d", output)
    assert "Difficulty: rounds always 4; " in output
    assert re.search(r"Mistakes recognised: .*stopped-too-soon", output)
    assert re.search(r"Where it falls:\n( +\d+%){2,4}\n", output)
    assert "\nAll checks passed" in output


def test_it_reports_duplicates_and_parts_that_can_be_guessed(course):
    output = checked(course, 0, one_problem("equilibria", size="2x2", payoffs="0..1", count=0), seeds=20)
    assert "Games: 2 different, 18 duplicates" in output
    assert 'the key is "none" (100%)' in output
    assert "this part can be guessed" in output


def test_it_shows_a_shortcut_that_works(course):
    output = checked(course, 0, one_problem("dominance", rounds=1))
    assert "best payoff sums 100%" in output


@pytest.mark.parametrize(
    ("target", "fault", "message"),
    [
        (
            "generator.families.strategic.equilibria.has_tied_responses",
            lambda game: True,
            "does not meet its options",
        ),
        ("grader.judges.sets.Cells.read", lambda self, text: (), "the key to dom.solution"),
        ("grader.issued.sheets._AskedPart.question", property(lambda self: 1 / 0), "marking fails"),
        (
            "grader.marking._unread",
            lambda part, text, error: Mark(text, Status.CORRECT, 1, 1),
            '"qwerty" earns marks in order',
        ),
        ("generator.issuing.trials._marked", lambda part, text: Mark(text, Status.PARTIAL, 1, 2), '"" earns marks'),
        ("grader.judges.sets.Cells.mistake", lambda *_: None, "is not recognised in solution"),
        ("grader.judges.order.Order._mistake", lambda *_: None, "is not recognised in order"),
        ("grader.judges.sets.Cells.mistake", lambda *_: "counts-added", "is taken for counts-added in solution"),
        ("gamedrill.render.html.prose", None, "the html sheet cannot be made"),
        ("gamedrill.render.latex.prose", None, "the tex sheet cannot be made"),
        ("gamedrill.render.pdf.compiled", lambda source: 1 / 0, "the pdf sheet cannot be made"),
    ],
)
def test_a_planted_fault_fails_with_its_seed(course, monkeypatch, target, fault, message):
    monkeypatch.setattr(target, fault)
    output = checked(course, 1, seeds=2)
    assert re.search(f"  seed 0: .*{re.escape(message)}", output)
    assert "FAILED: dom" in output or "FAILED: ne" in output


def test_a_fault_on_one_seed_is_found_and_generate_gives_its_game(course, monkeypatch):
    game = json.loads(run("generate", "equilibria", "--seed", 4, "--json").stdout)["game"]
    judge = Cells.judge

    def too_kind(self, answer, rules):
        is_the_one = json.dumps(self.board.game.row_payoffs) == json.dumps(game["row_payoffs"])
        return RIGHT._replace(credit=0) if is_the_one else judge(self, answer, rules)

    monkeypatch.setattr(Cells, "judge", too_kind)
    assert re.findall(r"seed (\d+): ", checked(course, 1, one_problem("equilibria"))) == ["4"]


def test_a_failure_gives_a_command_that_draws_its_game_again(course, monkeypatch):
    seen = []
    monkeypatch.setattr(Cells, "judge", lambda self, *_: seen.append(self.board.game) or RIGHT._replace(credit=0))
    output = checked(course, 1, one_problem("equilibria", size=["3x3", "3x4", "5x4"], count=[1, 2]), seeds=1)
    monkeypatch.undo()
    arguments = re.search("again: gamedrill (.*)", output)[1].split()
    assert game_from_json(json.loads(run(*arguments, "--json").stdout)["game"]) == seen[0]


def test_a_mistake_that_finds_nothing_is_lucky_where_there_is_nothing_to_find(course):
    cycle = "game = { row_payoffs = [[1, 0], [0, 1]], col_payoffs = [[0, 1], [1, 0]] }"
    ((_, (trial,)),) = check(load(course.write("hw.toml", HEAD + one_problem("equilibria") + cycle)), 1, in_turn)
    assert trial.lucky["equilibria"]["tie-rules-out"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {
                "draw": classmethod(lambda cls, *_: cls(Game.numbered(((next(COUNT), 0), (0, 1))))),
                "fits": lambda *_: True,
            },
            "two different",
        ),
        ({"shortcuts": lambda game: {"sadles": {}}}, 'name "sadles", which is not a part'),
        (
            {"maximin": lambda _: Value(key=1, slips=(("mine", 2),))},
            'the slip "mine", which neither',
        ),
    ],
)
def test_a_familys_own_slips_are_named(course, monkeypatch, change, message):
    change_family(monkeypatch, "saddle", **change)
    assert message in checked(course, 1, one_problem("saddle", parts=["maximin"]), seeds=1)


@pytest.mark.parametrize("name", ["feedback.html", "report.html"])
def test_a_fault_in_a_page_of_results_shows_before_grading(course, name):
    assignment = course.write("hw.toml", 'templates = "mine"\n' + HEAD + DRAWN)
    course.write(f"mine/{name}", "\n<< nothing >>")
    assert f"FAILED: your template pages/{name}, line 2" in run("check", assignment, "--seeds", 1, status=1).stdout
    course.write(f"mine/{name}", "<% if %>")
    assert f"{name}, line 1" in run("build", assignment, "--versions", 1, "--out", course.out, status=2).stderr


def test_the_last_line_says_if_latex_was_not_tried(course, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert checked(course, 0, seeds=1).endswith("but LaTeX could not be compiled here.\n")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_that_does_not_compile_fails(course):
    course.write("mine/sheet.tex", r"\documentclass{article}\begin{document}\nosuchcommand\end{document}")
    assignment = course.write("hw.toml", 'templates = "mine"\n' + HEAD + DRAWN)
    assert "FAILED in pdflatex: ! Undefined control sequence" in run("check", assignment, "--seeds", 1, status=1).stdout


@pytest.mark.parametrize("fault", ["game", "key"])
def test_build_issues_nothing_that_fails_its_verification(course, monkeypatch, fault):
    if fault == "game":
        change_family(monkeypatch, "dominance", fits=lambda *_: False)
    else:
        monkeypatch.setattr(Cells, "read", lambda self, text: ())
    result = run("build", course.write("hw.toml", HEAD + DRAWN), "--versions", 2, "--out", course.out, status=1)
    assert "Nothing was written" in result.stderr
    assert not course.out.exists()


def test_it_needs_an_assignment_or_all():
    assert "either" in run("check", status=2).stderr


def test_a_game_of_your_own_need_not_have_a_pure_equilibrium(course):
    pennies = "game = { rows = ['H', 'T'], cols = ['L', 'R'], row_payoffs = [[1, -1], [-1, 1]] }"
    assert "All checks passed" in checked(course, 0, one_problem("dominance") + pennies, seeds=1)
