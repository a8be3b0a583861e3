"""Marking in continuous games, and the facts that an instructor's formulas may name."""

import subprocess
import sys
from fractions import Fraction

import pytest

from generator.catalogue import family_named
from generator.families.markets.continuous import Continuous
from generator.stream import Stream
from grader.answers.forms import UnfairError
from grader.issued.encoding import decode, encode
from grader.judges import AnyQuestion
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from inputs.errors import InputError
from solver.formulas.printing import as_text
from tests.generator.families.support import asking, questions

HALF = Fraction(1, 2)


def own(*payoffs, choices=("x >= 0", "y >= 0"), players=("Korea", "Japan"), **options):
    family = family_named("continuous")
    game = family.read({"players": list(players), "choices": list(choices), "payoffs": list(payoffs)})
    return Continuous.from_game(game, family.options(family.choices(options), Stream()), Stream())


def cournot(top=150, other=None, **details):
    return own(f"({top} - x - y)*x", f"({other or top} - x - y)*y", **details)


def marks(problem, **answers):
    asked = questions("continuous", problem)
    parts = [Part(f"p.{name}", name, decode(encode(asked[name]), AnyQuestion), 1, Rules()) for name in answers]
    return list(mark_parts(parts, {f"p.{name}": text for name, text in answers.items()}).values())


@pytest.mark.parametrize(
    ("part", "text", "score", "mistake"),
    [
        ("responses", "x = (150 - y)/2, y = (150 - x)/2", 1, None),
        ("responses", "x = max(0, 75 - y/2), y = max(75 - 0.5x, 0)", 1, None),
        ("responses", "x = 75 - y, y = 75 - x", 0, "total-for-own-payoff"),
        ("responses", "x = 150 - y, y = 150 - x", 0, "payoff-set-to-zero"),
        ("equilibrium", "x = 50, y = 50", 1, None),
        ("equilibrium", "x* = y* = 50", 1, None),
        ("equilibrium", "(x, y) = (50, 50)", 1, None),
        ("equilibrium", "Korea makes x = 50 and Japan makes y = 50", 1, None),
        ("equilibrium", "Korea: y = 50, Japan: x = 50", None, None),
        ("equilibrium", "37.5, 37.5", 0, "optimum-for-equilibrium"),
        ("equilibria", "x = 50", 1, None),
        ("leader", "Japan 37.5, Korea 75", 1, None),
        ("leader", "follower 37.5, leader 75", 1, None),
        ("leader_payoffs", "the follower gets 1406.25 and the leader 2812.5", 1, None),
        ("leader", "x = 75, y = 50", HALF, None),
        ("leader", "x = 50, y = 50", 0, "simultaneous-for-leader"),
        ("leader", "x = 37.5, y = 75", 0, "wrong-leader"),
        ("optimum", "x = 75, y = 0", 1, None),
        ("optimum", "x = 8.33, y = 200/3", 1, None),
        ("optimum", "x = 80, y = -5", 0, None),
        ("optimum", "x = 37.5, y = 40", 0, None),
        ("optimum", "x = 50, y = 50", 0, "equilibrium-for-optimum"),
        ("payoffs", "2500 each", 1, None),
        ("leader_payoffs", "2812.5, 1406.25", 1, None),
        ("deviation", "x = 56.25", 1, None),
        ("deviation_payoffs", "Korea 3164.06, Japan 2109.38", 1, None),
    ],
)
def test_cournot(part, text, score, mistake):
    (mark,) = marks(cournot(), **{part: text})
    assert (mark.score, mark.mistake) == (score, mistake)


def test_a_quiz_asks_for_the_even_one_of_many_optima():
    form = questions("continuous", cournot())["optimum"].form(None)
    assert ([field.key for field in form.fields], form.task[-6:]) == ([37.5, 37.5], "x = y.")


def test_ignoring_a_bound_is_named():
    problem = cournot(150, 60)
    assert marks(problem, equilibrium="x = 80, y = -10")[0].mistake == "bound-ignored"
    assert marks(problem, equilibrium="x = 80, y = 0")[0].mistake == "only-cut-back"


def test_later_parts_follow_from_the_students_own_responses_and_choices():
    responses = "x = (100 - y)/2, y = max(0, (100 - x)/2)"
    answers = {"equilibrium": "33.33, 33.33", "leader": "x = 100, y = 0", "payoffs": "2777.72, 2777.72"}
    assert [mark.score for mark in marks(cournot(), responses=responses, **answers)] == [0, HALF, 0, HALF]
    responses = "x = (180 - y)/2, y = (180 - x)/2"
    answers = {"equilibrium": "60, 61", "leader": "60, 60", "leader_payoffs": "1800, 1800", "deviation": "71.25"}
    assert [mark.score for mark in marks(cournot(), responses=responses, **answers)] == [0, 0, HALF, HALF, HALF]


def test_irrational_choices_are_right_exactly_or_rounded():
    problem = own("x*(5 - y) - x^3/3", "x*y - y^2/2", players=("Firm 1", "Firm 2"))
    for text in ("x = (√21 - 1)/2, y = 1.79", "(sqrt(21)/2 - 1/2, 1.791)", "Firm 1: 1.79; Firm 2: 1.79"):
        assert marks(problem, equilibrium=text)[0].score == 1
    assert "rounded too much" in marks(problem, equilibrium="1.8, 1.79")[0].feedback


def test_any_equilibrium_of_the_demand_game_is_right():
    choices = ("0 <= x <= 100", "0 <= y <= 100")
    problem = own("if(x + y <= 100, x, 0)", "if(x + y <= 100, y, 0)", choices=choices)
    texts = ("30, 70", "100, 100", "0, 100", "30, 60", "70, 70")
    assert [marks(problem, equilibrium=text)[0].score for text in texts] == [1, 1, 1, 0, 0]
    asked = questions("continuous", problem)
    assert "payoffs" not in asked
    assert "more than one equilibrium" in problem.obstacle("payoffs")
    with pytest.raises(UnfairError):
        asked["equilibrium"].form(None)


def test_a_response_with_cases_may_be_written_with_min():
    problem = own("8x - x^2 - 10max(0, x - y)", "6y - y^2")
    assert marks(problem, responses="x = min(y, 4), y = 3")[0].score == 1
    assert marks(problem, responses="x = y, y = 3")[0].score == HALF


def test_hidden_payoffs_are_only_in_the_solution():
    sheet = asking("continuous", cournot(show_payoffs=False), ["equilibrium"])
    assert "150" not in repr((sheet.statement(), sheet.prose("ask", "equilibrium"), sheet.prose("hint", "equilibrium")))
    assert "(150 - x - y) x" in repr(sheet.prose("solve", "equilibrium"))


def test_facts():
    facts = cournot(150, 120).facts()
    asked = [("equilibrium", "x"), ("leader", "y"), ("optimum", "x"), ("payoff", "Japan"), ("leader_payoff", "Korea")]
    assert [facts[name](label) for name, label in asked] == [60, 15, 75, 900, 4050]
    assert (as_text(facts["response"]("y")), facts["interior"](), facts["equilibria"]()) == ("(120 - x)/2", True, 1)
    assert facts.keys() == Continuous.named_facts.keys()
    assert not cournot(150, 60).facts()["interior"]()
    with pytest.raises(InputError, match="China"):
        facts["payoff"]("China")


def test_sympy_is_loaded_only_to_solve():
    code = "import sys, grader.marking, generator.families.markets.continuous; print('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


def test_a_scale_that_the_game_does_not_mention_is_not_a_unit():
    scores = [marks(cournot(150, 120), payoffs=f"3600 {unit}, 900 {unit}")[0].score for unit in ("euros", "million")]
    assert scores == [1, None]
