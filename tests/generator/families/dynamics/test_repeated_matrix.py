"""Any matrix, played twice or for ever. Brute force on the whole tree and truncated sums say what is right."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import dist

import pytest

import gamedrill
from gamedrill import InputError
from gamedrill.render.drawing import spans_width
from gamedrill.render.layouts.chart import chart_drawing
from generator.asking import Asking
from generator.catalogue import family_named
from generator.prose.templating import Templates
from generator.stories.games import unfolded
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.dynamics import folk, for_ever, twice
from solver.dynamics.twice import Plan
from solver.strategic.game import PLAYERS, Game
from tests.generator.families.support import asking, drawn, mark_of, questions
from tests.generator.families.test_wording import debris_in, problem_of
from tests.support import random_games

FAMILY = family_named("repeated-matrix")
# https://github.com/drvinceknight/Year_3_game_theory_course/blob/61bcd62fc20a6ae7315a1ed1cbd466fcc4f60544/Content/Chapter_09_Finitely_Repeated_Games.md
PUBLISHED = {
    "rows": ["r1", "r2"],
    "cols": ["s1", "s2", "s3"],
    "payoffs": [["2, 3", "0, 2", "1, 4"], ["0, 1", "1, 2", "0, 0"]],
    "plan": {"first": "r1, s1", "second": "r1, s3", "after_column": "r2, s2"},
}
PRICES = {
    "rows": ["Keep", "Cut"],
    "cols": ["Keep", "Cut"],
    "payoffs": [["6, 5", "0, 8"], ["9, 0", "2, 3"]],
    "discount": "3/4",
    "cycle": ["Keep, Cut", "Cut, Keep"],
    "plan": {"first": "Keep, Keep", "second": "Cut, Cut", "after_row": "Keep, Cut", "after_column": "Cut, Keep"},
    "averages": ["5, 4", "1, 7", "7, 5", "3, 6.5", "2, 4"],
}
SMALL = [game for game in random_games(150, largest=3) if min(len(game.rows), len(game.cols)) > 1][:40]


def own(table, **options):
    chosen = FAMILY.options(FAMILY.choices(options, checked=False), Stream())
    problem = FAMILY.kind.from_game(FAMILY.read(unfolded(table)), chosen, Stream())
    return Asking(FAMILY, problem, templates=Templates({})).questions()


def moved(cell, player, action):
    return (action, cell[1]) if player == 0 else (cell[0], action)


def is_nash(game, cell):
    others = ((p, moved(cell, p, a)) for p in PLAYERS for a in range(len(game.labels(p))))
    return all(game.payoff(p, other) <= game.payoff(p, cell) for p, other in others)


def is_perfect_on_the_tree(game, first, second):
    """Try every subgame, and in the whole game every change of both rounds at once."""
    for p in PLAYERS:
        for now, later in product(range(len(game.labels(p))), repeat=2):
            start = moved(first, p, now)
            gets = game.payoff(p, start) + game.payoff(p, moved(second[start], p, later))
            if gets > game.payoff(p, first) + game.payoff(p, second[first]):
                return False
    return all(is_nash(game, cell) for cell in second.values())


def test_subgame_perfection_agrees_with_the_whole_tree():
    verdicts = Counter()
    for game in SMALL:
        stream, stable = Stream("plans"), [cell for cell in game.cells if is_nash(game, cell)]
        for _ in range(40):
            plan = Plan(stream.choice(game.cells), *(stream.choice(stable * 9 + game.cells) for _ in range(3)))
            i, j = plan.first
            second = {(a, b): plan[3 if b != j else 2 if a != i else 1] for a, b in game.cells}
            verdicts[verdict := twice.is_perfect(game, plan)] += 1
            assert verdict == is_perfect_on_the_tree(game, plan.first, second)
    assert min(verdicts.values()) > 200


def test_sustained_cells_are_those_that_any_second_round_sustains():
    found = 0
    for game in [*SMALL, *(drawn("repeated-matrix", seed=seed).game for seed in range(3))]:
        stable = [cell for cell in game.cells if is_nash(game, cell)]
        if len(stable) ** len(game.cells) <= 512:
            seconds = [dict(zip(game.cells, each, strict=True)) for each in product(stable, repeat=len(game.cells))]
            starts = {c for c in game.cells if any(is_perfect_on_the_tree(game, c, second) for second in seconds)}
            assert set(twice.sustained(game)) == starts - set(stable)
            found += len(starts - set(stable))
    assert found > 5


def test_the_published_plan_is_subgame_perfect():
    keys = {name: question.model_answer for name, question in own(PUBLISHED).items()}
    assert keys["plan_payoffs"] == "(3, 7)"
    assert keys["deviators"] == "W: neither; X: neither; Y: neither; Z: neither"
    assert "(r1, s1)" in keys["sustained"]


@pytest.mark.parametrize("text", ["(r1, s1) then (r1, s3)", "(r1, s1), followed by (r1, s3)", "(r1,s1) -> (r1,s3)"])
def test_a_sustained_cell_with_its_reward_goes_to_a_person(text):
    assert mark_of(own(PUBLISHED)["sustained"], text).score is None


def played_out(problem, player, discount, rounds, deviation):
    """Sum 150 rounds of a trigger plan, in the first of which the player takes the action `deviation`."""
    agreed, punishment = problem.trigger
    first = moved(agreed, player, deviation)
    cells = [first, *[punishment] * (rounds if first != agreed else 0), *[agreed] * 150][:150]
    return sum(problem.game.payoff(player, cell) * float(discount) ** t for t, cell in enumerate(cells))


def best_change(problem, player, discount, rounds):
    totals = [played_out(problem, player, discount, rounds, a) for a in range(len(problem.game.labels(player)))]
    kept = totals.pop(problem.trigger.agreed[player])
    return max(totals) - kept


@pytest.mark.parametrize("seed", range(15))
def test_keys_for_ever_agree_with_truncated_sums(seed):
    problem = drawn("repeated-matrix", {"cycle_length": [1, 2, 3, 4], "rounds": [1, 3], "payoffs": "-4..9"}, seed)
    asked, game, discount = questions("repeated-matrix", problem), problem.game, problem.discount
    cycle = (problem.cycle * 150)[:150]
    totals = [sum(game.payoff(p, cell) * float(discount) ** t for t, cell in enumerate(cycle)) for p in PLAYERS]
    assert list(asked["cycle"].keys[0]) == pytest.approx(totals)
    for part, rounds in (("grim", 150), ("limited", problem.rounds)):
        changes = [best_change(problem, p, discount, rounds) for p in PLAYERS]
        assert list(asked[part].keys[0]) == pytest.approx(changes, abs=1e-9)
    assert max(best_change(problem, p, asked["least_discount"].key, 150) for p in PLAYERS) == pytest.approx(0, abs=1e-6)
    deters = [k for k in range(1, 7) if all(best_change(problem, p, problem.patience, k) < 1e-9 for p in PLAYERS)]
    assert asked["fewest_rounds"].key == deters[0]
    sums = {tuple(map(sum, zip(game.payoffs(a), game.payoffs(b), strict=True))) for a in game.cells for b in game.cells}
    assert asked["totals"].key == tuple(n for n, pair in zip("ABCDE", problem.totals, strict=True) if pair in sums)


def test_a_punishment_that_just_cancels_the_gain_is_enough():
    assert for_ever.fewest_rounds([for_ever.Stake(7, 4, 0)], Fraction(1, 2)) == 2
    assert for_ever.fewest_rounds([for_ever.Stake(8, 4, 0)], Fraction(1, 2)) is None


def is_an_average(points, target):
    """Any average of points in the plane is one of at most three."""

    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    on_a_segment = any(side(a, b, target) == 0 and a <= target <= b for a in points for b in points)
    triangles = ([side(a, b, target), side(b, c, target), side(c, a, target)] for a, b, c in combinations(points, 3))
    return on_a_segment or any(min(sides) > 0 or max(sides) < 0 for sides in triangles)


def test_the_region_holds_just_the_averages_above_the_floor():
    for game in SMALL[:20]:
        points = sorted(set(map(game.payoffs, game.cells)))
        corners, floor = folk.hull(points), tuple(folk.minmax(game, p, is_mixed=False) for p in PLAYERS)
        region, stream = folk.region(corners, floor), Stream("points")
        for _ in range(25):
            target = tuple(stream.choice(points)[p] + Fraction(stream.between(-1, 1), 2) for p in PLAYERS)
            assert folk.is_feasible(corners, target) == is_an_average(points, target)
            if folk.is_above(target, floor):
                assert (bool(region) and is_an_average(region, target)) == is_an_average(points, target)


def test_no_mix_on_a_grid_punishes_harder_than_the_mixed_minmax_value():
    for game, player in product(SMALL[:15], PLAYERS):
        table, value = game.tables[player], folk.minmax(game, player, is_mixed=True)
        grid = [w for w in product(range(7), repeat=len(table[0])) if sum(w) == 6]

        def held_to(weights, table=table):
            return max(
                Fraction(sum(w * x for w, x in zip(weights, line, strict=True))) / sum(weights) for line in table
            )

        assert held_to(folk.punishing_mix(game, player)) == value <= min(map(held_to, grid))
        assert folk.minmax(game, player, is_mixed=False) == min(held_to(w) for w in grid if 6 in w)


def test_individual_rationality_may_be_measured_in_three_ways():
    table = {"payoffs": [["4, 4", "0, 3", "1, 0"], ["3, 0", "2, 2", "0, 0"]], "averages": ["1, 1", "2, 2", "3, 3"]}
    assert own(table)["folk"].key == ("C",)
    assert own(table, minmax="mixed")["minmax"].keys == ((Fraction(2, 3), 2),)
    assert "folk" not in own(table, floor="equilibrium")
    cournot = {"payoffs": [["5, 5", "1, 6", "0, 0"], ["6, 1", "3, 3", "1, 1"], ["0, 0", "1, 1", "-1, -1"]]}
    cournot["averages"] = ["2, 2", "4, 4"]
    assert (own(cournot)["folk"].key, own(cournot, floor="equilibrium")["folk"].key) == (("A", "B"), ("B",))


RIGHT = {
    "cycle": [
        *("(108/7, 128/7)", "108/7, 128/7", "108/7 128/7", "15.43, 18.29", "15,43; 18,29", "15.429 and 18.286"),
        *("Row: 108/7, Column: 128/7", "Column 128/7, Row 108/7", "Row gets 15.43 and Column gets 18.29"),
        *("108/7 for Row, 128/7 for Column", "u1 = 108/7, u2 = 128/7", "V = (108/7, 128/7)", "15 3/7, 18 2/7"),
        *("Player 1: 108/7; Player 2: 128/7", "Row's total is 108/7, Column's total is 128/7"),
    ],
    "grim": [
        *("-9, -3", "(−9, −3)", "Row: -9, Column: -3", "Row loses 9, Column loses 3", "Column: -3; Row: -9"),
        *("-9 for Row and -3 for Column", "Row -9, Column -3", "change: -9, -3"),
    ],
    "limited": ["-9/4, 3/8", "-2.25, +0.375", "Row loses 2.25 and Column gains 0.375"],
    "least_discount": ["3/5", "0.6", "δ = 3/5", "delta >= 0.6", "at least 60%"],
    "fewest_rounds": ["3", "k = 3", "three rounds", "k >= 3", "3 periods", "at least 3"],
    "minmax": ["2, 3", "minmax = (2, 3)", "Row 2, Column 3", "v1 = 2, v2 = 3", "Row's minmax is 2, Column's minmax is 3"],
    "deviators": [
        *("W: Row; X: neither; Y: Row; Z: Column", "Row, neither, Row, Column", "w row, x nobody, y row, z column"),
        *("W: Row\nX: none\nY: Row\nZ: Column", "W and Y: Row; X: neither; Z: Column"),
        *("Z: Column, Y: Row, X: no one, W: Row", "W - Row, X - neither, Y - Row, Z - Column"),
        "At W Row, at X neither, at Y Row deviates, at Z Column deviates",
    ],
    "folk": ["A, D", "a and d", "AD", "D; A", "{A, D}", "points A and D", "only A and D", "A (5, 4) and D (3, 6.5)"],
}  # fmt: skip


@pytest.fixture(scope="module")
def prices():
    return own(PRICES)


@pytest.mark.parametrize(("part", "text"), [(part, text) for part, texts in RIGHT.items() for text in texts])
def test_right_answers_are_read_as_students_type_them(prices, part, text):
    assert mark_of(prices[part], text).score == 1


@pytest.mark.parametrize(
    ("part", "text", "score", "mistake"),
    [
        ("cycle", "27/7, 32/7", 0, "average-for-total"),
        ("cycle", "128/7, 108/7", 0, "payoffs-swapped"),
        ("cycle", "108/7, 18", Fraction(1, 2), None),
        ("cycle", "108/7 or 128/7", None, None),
        ("grim", "9, 3", 0, "change-reversed"),
        ("grim", "15, 17", 0, "total-for-change"),
        ("least_discount", "3/7", 0, "easier-player-checked"),
        ("fewest_rounds", "2", 0, "losses-not-discounted"),
        ("fewest_rounds", "2 or 3", None, None),
        ("deviators", "both, neither, Row, Column", Fraction(3, 4), "second-round-ignored"),
        ("folk", "A, C, D", Fraction(1, 2), "feasibility-not-checked"),
        ("folk", "A or D", None, None),
    ],
)
def test_wrong_and_hedged_answers(prices, part, text, score, mistake):
    mark = mark_of(prices[part], text)
    assert (mark.score, mark.mistake) == (score, mistake)


def test_the_region_follows_from_the_students_own_minmax_values(prices):
    parts = [Part(f"p.{name}", name, prices[name], 2, Rules()) for name in ("minmax", "folk")]
    marks = mark_parts(parts, {"p.minmax": "0, 0", "p.folk": "A, B, D, E"})
    assert "follow-through" in marks["p.folk"].feedback


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        ({"delta": 0.9}, 'no field "delta".* payoffs, .*discount, .*agreed, punishment'),
        ({"discount": 1}, "discount: .* between 0 and 1"),
        ({"plan": {"first": "Keep, Keep"}}, 'plan: "second" is missing'),
        ({"cycle": ["Keep, Cot"]}, 'cycle: there is no column "Cot"'),
        ({"agreed": "Keep, Keep"}, "are used together"),
        ({"agreed": "Keep, Keep", "punishment": "Keep, Cut"}, "has to be a Nash equilibrium"),
        ({"averages": ["1, 2, 3"]}, "averages: .*two payoffs"),
    ],
)
def test_a_faulty_game_is_refused_by_its_field(change, remedy):
    with pytest.raises(InputError, match=remedy):
        own(PRICES | change)


@pytest.mark.parametrize(
    "game",
    [
        PUBLISHED,
        PRICES | {"averages": ["20, 20", "6, 5", "9, 0"]},
        {"row_payoffs": [[0, 0], [0, 0]]},
        {"row_payoffs": [[1, -1, "1/3"], [-1, 1, 0], [0, "-0.5", 2]]},
        {"payoffs": [["3000, 3", "0, 2"], ["4000, 0", "1000, 1"]]},
    ],
)
@pytest.mark.parametrize("minmax", ["pure", "mixed"])
def test_games_with_ties_or_few_equilibria_are_worded_in_full(game, minmax):
    assert debris_in(problem_of("repeated-matrix", {"game": game, "minmax": minmax}), Templates({}), seeds=1) == set()


def test_a_zero_sum_game_still_has_a_minmax_value_for_each_player():
    question = own({"row_payoffs": [[1, -1], [-1, 1]]})["minmax"]
    assert (question.model_answer, mark_of(question, "1, -1").score) == ("(1, 1)", Fraction(1, 2))


def test_what_generate_prints_keeps_the_plan_and_the_candidates():
    printed = next(gamedrill.generate("repeated-matrix"))
    again = own(printed)
    for part in ("plan_payoffs", "deviators", "cycle", "grim", "least_discount", "folk"):
        assert again[part].model_answer == printed["answers"][part]


def test_payoffs_and_the_discount_may_be_formulas(course):
    course.build("""
        [[problem]]
        id = "p"
        family = "repeated-matrix"
        parts = ["grim"]
        numbers = { t = "4..9", d = ["1/2", "3/4"] }
        game = { payoffs = [["3, 3", "0, t"], ["t, 0", "1, 1"]], discount = "d" }
    """)
    for problem in course.games.values():
        assert problem.discount in (Fraction(1, 2), Fraction(3, 4))
        assert problem.game in [Game.numbered(((3, 0), (t, 1)), ((3, t), (0, 1))) for t in range(4, 10)]


@pytest.fixture(scope="module")
def draws():
    options = [{}, {"size": "3x4", "equilibria": 3}, {"payoffs": "-3..4"}]
    return [asking("repeated-matrix", drawn("repeated-matrix", options[n % 3], n)).problem for n in range(30)]


def test_one_plan_fails_only_in_round_1_and_one_only_in_round_2(draws):
    for problem in draws:
        game = problem.game
        kinds = {
            (any(d.pays for d in problem.deviations(plan)[0]), all(is_nash(game, cell) for cell in plan[1:]))
            for plan in problem.plans
        }
        assert kinds == {(False, True), (True, True), (False, False)}


def test_the_punishment_does_not_give_the_minmax_values_away(draws):
    for problem, player in product(draws, PLAYERS):
        lowest = min(map(max, zip(*problem.game.tables[player], strict=True)))
        assert problem.minmax[player] == lowest < problem.game.payoff(player, problem.trigger.punishment)


def test_plotted_pairs_lie_apart_and_each_label_is_nearest_to_its_own_dot(draws):
    for problem in draws:
        drawing = chart_drawing(problem.chart)
        dots = [(dot.x, dot.y) for dot in drawing.circles]
        assert all(dist(*two) > 1.2 for two in combinations(dots, 2))
        for dot, text in zip(dots, drawing.texts[-len(dots) - 2 : -2], strict=True):
            middle = text.x + (0.5 - text.anchor) * spans_width(text.spans), text.y
            assert min(dots, key=lambda each, middle=middle: dist(each, middle)) == dot
