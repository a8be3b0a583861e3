"""Traffic against well-known answers, and against moving drivers about on the exported roads."""

from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import permutations, product

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.markets.traffic import BRAESS, Network, Road
from tests.generator.families.support import drawn, marked, prose_of, questions

PIGOU = {"network": "parallel", "times": "1; x", "drivers": 1}
PARADOX = {"times": "x/100; 45; 45; x/100; 0", "drivers": 4000}
UNEVEN = {"network": "parallel", "times": "10 + x/10; 25 + x/20", "drivers": 300}


def answers(options):
    return next(gamedrill.generate("traffic", options))["answers"]


def numbers(answer):
    return [Fraction(piece.split(": ")[1]) for piece in answer.split("; ")]


def route_times(game, flow):
    routes = [("SA", "AT"), ("SB", "BT"), ("SA", "AB", "BT")] if game["network"] == "braess" else "ABC"
    load = Counter()
    for route, drivers in zip(routes, flow, strict=False):
        load.update(dict.fromkeys(route, drivers))
    minutes = {name: Fraction(r["fixed"]) + Fraction(r["slope"]) * load[name] for name, r in game["roads"].items()}
    return [sum(minutes[road] for road in route) for route in routes[: len(flow)]]


def average(game, flow):
    return sum(drivers * time for drivers, time in zip(flow, route_times(game, flow), strict=True)) / game["drivers"]


def test_pigous_example():
    assert answers(PIGOU) == {
        "flow": "A: 0; B: 1",
        "time": "1",
        "optimum": "A: 1/2; B: 1/2",
        "best_time": "3/4",
        "anarchy": "4/3",
    }


def test_well_known_paradoxes():
    found = answers(PARADOX)
    assert (found["time"], found["new_time"], found["effect"]) == ("65", "80", "slower")
    assert (numbers(found["flow"]), numbers(found["new_flow"])) == ([2000, 2000], [0, 0, 4000])
    # The roads and the time of 83 are those of https://supernet.isenberg.umass.edu/visuals/transent/tsld013.htm
    found = answers({"times": "10x; 50 + x; 50 + x; 10x; 10 + x", "drivers": 6})
    assert (found["time"], found["new_time"], numbers(found["new_flow"])) == ("83", "92", [2, 2, 2])


@pytest.mark.parametrize(
    "options",
    [
        *({"effect": effect, "used": used} for effect in ("slower", "quicker") for used in (1, 2, 3)),
        {"effect": "unchanged", "used": 2},
        *({"network": "parallel", "roads": roads, "used": used} for roads, used in ((2, 2), (3, 2), (3, 3))),
    ],
)
def test_no_driver_gains_by_a_switch_and_no_switch_improves_the_optimum(options):
    for problem in gamedrill.generate("traffic", options, seed="tests", count=5):
        game, found = problem["game"], problem["answers"]
        for prefix in ("", "new_")[: 1 + ("effect" in options)]:
            flow, time = numbers(found[f"{prefix}flow"]), Fraction(found[f"{prefix}time"])
            assert sum(flow) == game["drivers"] < 1000
            assert all(number.denominator == 1 and number >= 0 for number in (*flow, time))
            assert all(t > time if n == 0 else t == time for n, t in zip(flow, route_times(game, flow), strict=True))
        assert sum(map(bool, flow)) == options["used"]
        if "effect" in options:
            change = time - Fraction(found["time"])
            assert (
                found["effect"] == options["effect"] == ("unchanged", "slower", "quicker")[(change > 0) - (change < 0)]
            )
        best = numbers(found["optimum"])
        assert (sum(best), average(game, best)) == (game["drivers"], Fraction(found["best_time"]))
        for source, target in permutations(range(len(best)), 2):
            moved = [drivers + Fraction((n == target) - (n == source), 100) for n, drivers in enumerate(best)]
            assert min(moved) < 0 or average(game, moved) > average(game, best)
        assert 1 < Fraction(found["anarchy"]) == time / average(game, best) <= Fraction(4, 3)


def test_small_networks_with_ties_have_no_other_equilibrium_and_no_better_flow():
    flows = [(upper, lower, 4 - upper - lower) for upper in range(5) for lower in range(5 - upper)]
    for roads in product((Road(0, 1), Road(4, 0)), repeat=5):
        if (network := Network(4, roads, BRAESS)).is_determinate:
            game = {
                "network": "braess",
                "drivers": 4,
                "roads": dict(zip(("SA", "AT", "SB", "BT", "AB"), map(vars, roads), strict=True)),
            }
            assert {f for f in flows if average(game, f) == min(route_times(game, f))} <= {network.equilibrium}
            assert min(average(game, flow) for flow in flows) >= network.best_time


@pytest.mark.parametrize(
    ("options", "part", "answer", "score", "mistake"),
    [
        (UNEVEN, "flow", "B: 100 drivers, A: 200 drivers", 1, None),
        (UNEVEN, "flow", "150, 150", 0, "drivers-split-evenly"),
        (UNEVEN, "flow", "100 on B, 200 on A", 1, None),
        (UNEVEN, "time", "It takes 30 minutes", 1, None),
        (UNEVEN, "optimum", "200, 100", 0, "selfish-flow-for-optimum"),
        (PIGOU, "anarchy", "1.33", 1, None),
        (PIGOU, "anarchy", "0.75", 0, "anarchy-upside-down"),
        (PARADOX, "new_time", "40", 0, "old-traffic-on-new-route"),
        (PARADOX, "new_flow", "upper: 0, lower: 0, zigzag: 4,000", None, None),
        (PARADOX, "new_flow", "0, 0, 4,000", None, None),
        (PARADOX, "effect", "the trip takes longer", 1, None),
        (PARADOX, "effect", "not slower", None, None),
        (PARADOX, "effect", "faster", 0, "new-road-must-help"),
        (PARADOX | {"drivers": 6000}, "new_flow", "0, 0, 6000", 0, "everyone-on-the-new-road"),
    ],
)
def test_marking(options, part, answer, score, mistake):
    mark = marked("traffic", options, part, answer)
    assert (mark.score, mark.mistake) == (score, mistake)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"drivers": 100}, "needs both"),
        ({"times": "1; x", "drivers": 1}, 'network = "parallel"'),
        (PIGOU | {"times": "x"}, "2 or 3"),
        (PIGOU | {"times": "1; x^2"}, '"10 + 2x"'),
        (PIGOU | {"times": "1; x/0"}, '"10 + 2x"'),
        (PIGOU | {"times": "1; 1"}, "Put x in another"),
        (PIGOU | {"times": "0; x"}, "more than 0"),
        (PARADOX | {"times": "x; x; x; x; 0"}, "at most 999"),
        ({"roads": 3}, 'network = "parallel"'),
        ({"network": "parallel", "effect": "slower"}, 'network = "braess"'),
        ({"network": "parallel", "used": 3}, "Change used"),
        ({"effect": "unchanged", "used": 3}, "Leave out used"),
    ],
)
def test_impossible_options_say_what_would_work(options, remedy):
    with pytest.raises(InputError) as error:
        gamedrill.generate("traffic", options)
    assert remedy in str(error.value)


def test_answers_vary_and_the_new_road_may_help():
    found = [problem["answers"] for problem in gamedrill.generate("traffic", seed="tests", count=40)]
    assert 12 < sum(each["effect"] == "slower" for each in found) < 28
    for part in ("flow", "time", "new_flow", "new_time"):
        assert len({each[part] for each in found}) > 20


FAMILY = family_named("traffic")
prose = partial(prose_of, FAMILY)


@pytest.mark.parametrize("answer", ["u = 0, l = 0, z = 4000", "z: 4000; ℓ: 0; u: 0", "top 0, bottom 0, zig-zag 4000"])
def test_routes_have_short_names(answer):
    assert marked("traffic", PARADOX, "new_flow", answer).score == 1


def test_the_rounded_price_of_anarchy_is_accepted():
    options = PIGOU | {"times": "1; 0.355x + 0.645"}
    assert "about 1.10" in prose(options, "solve_anarchy", ["anarchy"])
    assert marked("traffic", options, "anarchy", "1.10").score == 1


def test_working_is_skipped_only_where_it_came_earlier():
    assert "Write" in prose(UNEVEN, "solve_time", ["time", "flow"])
    assert "Write" not in prose(UNEVEN, "solve_time", ["flow", "time"])


@pytest.mark.parametrize(("options", "is_fixed"), [({}, False), (PIGOU, True)])
def test_which_options_fix_the_game(options, is_fixed):
    assert FAMILY.is_fixed(FAMILY.options(FAMILY.choices(options), Stream("tests"))) == is_fixed


@pytest.mark.parametrize(
    ("options", "answers", "score"),
    [
        (UNEVEN, {"flow": "150, 150", "time": "25"}, Fraction(1, 2)),
        (UNEVEN, {"flow": "150, 150", "time": "26"}, 0),
        (PARADOX, {"new_flow": "1000, 1000, 2000", "new_time": "60"}, Fraction(1, 2)),
        (PIGOU, {"time": "3/2", "anarchy": "2"}, Fraction(1, 2)),
    ],
)
def test_follow_through(options, answers, score):
    asked = questions(FAMILY.name, drawn(FAMILY.name, options))
    parts = [Part(f"p.{name}", name, asked[name], 1, Rules()) for name in answers]
    marks = mark_parts(parts, {f"p.{name}": text for name, text in answers.items()})
    assert marks[parts[-1].name].score == score


@pytest.mark.parametrize(("parts", "is_told"), [(["flow", "time"], False), (["flow", "new_flow"], True)])
def test_the_new_road_is_mentioned_only_if_a_part_needs_it(parts, is_told):
    assert [" new" in prose(PARADOX, macro, parts) for macro in ("statement", "ask_flow")] == [is_told] * 2
