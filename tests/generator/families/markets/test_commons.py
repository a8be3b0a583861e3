"""The commons against well-known answers, and against trying other amounts."""

from fractions import Fraction
from functools import partial
from itertools import product

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.markets.commons import Commons
from tests.generator.families.support import drawn, mark_of, marked, prose_of, questions, working

DUOPOLY = {"kind": "cournot", "price": "30 1", "costs": "0 0"}
POND = {"price": "130 2", "costs": "10 10 10"}
UNEQUAL = {"kind": "cournot", "price": "100 1", "costs": "10 40"}
LARGE = {"kind": "cournot", "price": "120 1", "costs": "0 0"}


def profit(game, cost, mine, others):
    return mine * (game["price"]["top"] - game["price"]["slope"] * (mine + others) - cost)


def is_best(game, cost, mine, others):
    """Profit is concave, so an amount that beats its neighbours beats all."""
    near = (mine + step for step in (Fraction(1, 1000), Fraction(-1, 1000)) if mine + step >= 0)
    return mine >= 0 and all(profit(game, cost, other, others) < profit(game, cost, mine, others) for other in near)


def test_the_well_known_duopoly():
    found = next(gamedrill.generate("commons", DUOPOLY))["answers"]
    assert [found[part] for part in ("equilibrium", "profit", "optimum", "loss")] == ["10", "100", "15", "25"]


@pytest.mark.parametrize(("players", "unequal"), list(product(range(2, 6), (False, True))))
def test_every_answer_meets_its_definition(players, unequal):
    for problem in gamedrill.generate("commons", {"players": players, "unequal": unequal}, seed="tests", count=10):
        game, found = problem["game"], problem["answers"]
        costs, amounts = game["costs"], [int(piece.split()[-1]) for piece in found["equilibrium"].split(";")]
        amounts *= players // len(amounts)
        response, own, optimum, loss = (int(found[part]) for part in ("response", "profit", "optimum", "loss"))
        choices = [(cost, mine, sum(amounts) - mine) for cost, mine in zip(costs, amounts, strict=True)]
        assert all(is_best(game, *choice) for choice in choices)
        assert is_best(game, costs[0], response, int(game["others"]))
        assert own == profit(game, *choices[0]) < 1000
        most, total = max((profit(game, cost, total, 0), total) for cost in costs for total in range(150))
        assert (optimum, loss) == (total, most - sum(profit(game, *choice) for choice in choices))
        assert 0 < loss < 1000
        assert ("fee" in found) != unequal
        if not unequal:
            share = Fraction(optimum, players)
            assert is_best(game, costs[0] + Fraction(found["fee"]), share, optimum - share)


def test_firms_that_are_priced_out_make_nothing():
    game = {"price": {"top": 12, "slope": 2}}
    for costs in product(range(0, 12, 2), repeat=3):
        amounts = Commons(12, 2, costs).equilibrium
        assert all(is_best(game, cost, mine, sum(amounts) - mine) for cost, mine in zip(costs, amounts, strict=True))


@pytest.mark.parametrize(
    ("options", "part", "answer", "score", "mistake"),
    [
        (POND, "response", "30", 0, "rival-output-ignored"),
        (POND, "equilibrium", "15 hours each", 1, None),
        (POND, "equilibrium", "10", 0, "cartel-share-for-equilibrium"),
        (POND, "equilibrium", "20", 0, "duopoly-formula-for-more"),
        (POND, "equilibrium", "45", 0, "group-total-for-own-amount"),
        (POND, "profit", "£450", 1, None),
        (POND, "profit", "600", 0, "unit-cost-left-out"),
        (POND, "optimum", "H = 30", 1, None),
        (POND, "optimum", "45", 0, "selfish-total-for-optimum"),
        (POND, "optimum", "60", 0, "margin-driven-to-zero"),
        (POND, "loss", "15", 0, "amounts-for-lost-profit"),
        (POND, "fee", "$40 per hour", 1, None),
        (POND, "fee", "60", 0, "whole-margin-as-fee"),
        (UNEQUAL, "equilibrium", "firm B makes 10 units, firm A makes 40", 1, None),
        (UNEQUAL, "equilibrium", "30, 20", 0, "rivals-given-own-cost"),
        (LARGE, "profit", "1600", 1, None),
        (LARGE | {"price": "600 1"}, "profit", "40000", 1, None),
        (LARGE, "profit", "1,600", None, None),
    ],
)
def test_marking(options, part, answer, score, mistake):
    mark = marked("commons", options, part, answer)
    assert (mark.score, mark.mistake) == (score, mistake)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"price": "30 1"}, "needs both"),
        ({"costs": "1 2"}, "needs both"),
        (POND | {"costs": "5 130"}, "Lower the costs"),
    ],
)
def test_impossible_options_say_what_would_work(options, remedy):
    with pytest.raises(InputError, match=remedy):
        gamedrill.generate("commons", options)


def test_answers_vary():
    found = [problem["answers"] for problem in gamedrill.generate("commons", seed="tests", count=100)]
    for part in ("response", "equilibrium", "optimum", "loss"):
        assert len({each[part] for each in found}) > 20


FAMILY = family_named("commons")
prose = partial(prose_of, FAMILY)


@pytest.mark.parametrize("answer", ["qA = 40, qB = 10", "q2 = 10, q1 = 40", "q_A = 40; q_B = 10", "hA: 40, hB: 10"])
def test_amounts_may_be_named_as_in_textbooks(answer):
    assert marked("commons", UNEQUAL, "equilibrium", answer).score == 1


def test_each_belongs_only_where_one_players_amount_is_asked():
    asked = questions("commons", drawn("commons", POND))
    assert mark_of(asked["equilibrium"], "15 per crew").score == 1
    for part, unit in (("optimum", "each"), ("optimum", "per crew"), ("loss", "each")):
        assert mark_of(asked[part], f"{asked[part].key} {unit}").status == "unreadable"


@pytest.mark.parametrize("part", ["response", "optimum", "fee"])
def test_a_supposition_holds_for_one_part(part):
    assert "For this part only" in prose(POND, f"ask_{part}", [part, "profit"])


@pytest.mark.parametrize(("options", "is_fixed"), [({}, False), (POND, True)])
def test_which_options_fix_the_game(options, is_fixed):
    assert FAMILY.is_fixed(FAMILY.options(FAMILY.choices(options), Stream("tests"))) == is_fixed


@pytest.mark.parametrize(
    ("options", "answers", "score"),
    [
        (POND, {"optimum": "24", "fee": "56"}, Fraction(1, 2)),
        (POND, {"optimum": "24", "fee": "32"}, Fraction(1, 2)),
        (POND, {"profit": "400", "loss": "600"}, Fraction(1, 2)),
    ],
)
def test_follow_through(options, answers, score):
    asked = questions(FAMILY.name, drawn(FAMILY.name, options))
    parts = [Part(f"p.{name}", name, asked[name], 1, Rules()) for name in answers]
    marks = mark_parts(parts, {f"p.{name}": text for name, text in answers.items()})
    assert marks[parts[-1].name].score == score


@pytest.mark.parametrize(("options", "point"), [(DUOPOLY, (10, 10)), (UNEQUAL, (10, 40)), (POND, (30, 15))])
def test_the_two_lines_of_the_graph_cross_at_the_equilibrium(options, point):
    graph = working("commons", drawn("commons", options))["equilibrium_graph"]()
    assert [(mark.x, mark.y) for mark in graph.marks] == [point]
    assert len(graph.curves) == 2
    for (x0, y0), (x1, y1), *_ in (curve.points for curve in graph.curves):
        assert (point[0] - x0) * (y1 - y0) == (point[1] - y0) * (x1 - x0)
    assert "ChartFigure" in prose(options, "solve_equilibrium", ["equilibrium"])
