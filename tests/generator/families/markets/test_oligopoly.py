"""The keys of oligopoly.toml against the continuous solver, a search and published figures, and how they are marked."""

from fractions import Fraction
from itertools import product

import pytest

from generator.catalogue import family_named
from generator.families.markets.oligopoly import Oligopoly
from generator.problems.following import check_rules
from generator.stream import Stream
from grader.issued.encoding import decode, encode
from grader.judges import AnyQuestion
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from inputs.errors import InputError
from solver.continuous import solution
from solver.continuous.game import continuous_from_json
from solver.formulas.evaluation import evaluate
from solver.formulas.grammar import parse
from solver.markets.duopoly import duopoly_to_json
from tests.generator.families.support import asking, drawn, mark_of, questions
from tests.generator.families.test_wording import plain_text

HALF = Fraction(1, 2)
FAMILY = family_named("oligopoly")


def own(**game):
    return Oligopoly.from_game(FAMILY.read(game), FAMILY.defaults, Stream())


def allowed_options():
    values = {"kind": ["cournot", "bertrand"], "costs": ["equal", "unequal", "private"]}
    values |= dict.fromkeys(["differentiated", "leader", "cartel"], (False, True))
    for each in product(*values.values()):
        try:
            FAMILY.choices(options := dict(zip(values, each, strict=True)))
        except InputError:
            continue
        yield options


def keys(problem):
    """Each part's numbers. Those of the reaction functions are left as formulas."""
    found = {}
    for name, question in FAMILY.parts.items():
        if asked := question.ask(problem):
            key = [parse(judge.key) for judge in asked.judges] if name == "responses" else asked.key
            found[name] = [x for each in key for x in each] if isinstance(key, tuple) else key
    return found


def profit(market, firm, mine, other, cost=None):
    """From the statement, with no use of the family's formulas."""
    (a, b, d), costs = market.demands[firm], (market.first_cost, market.low)
    cost = costs[firm] if cost is None else cost
    if not market.sets_prices:
        return (a - b * mine - d * other - cost) * mine
    if not market.has_one_good:
        return (mine - cost) * (a - b * mine + d * other)
    ours, theirs = (mine, cost), (other, costs[1 - firm])
    return (mine - cost) * max(0, a - b * mine) * (HALF if ours == theirs else ours < theirs)


def is_best(paid, choice, least=0):
    rivals = [*range(0, 300, 7), *(choice + Fraction(n, 50) for n in (-50, -1, 1, 50))]
    return all(paid(choice) >= paid(each) for each in rivals if each >= least)


def check_keys(problem):
    market, key, letter = problem.game, keys(problem), problem.game.letter

    def profits(x, y):
        return [profit(market, 0, x, y), profit(market, 1, y, x)]

    def response(place, **at):
        return evaluate(key["responses"][place], {letter + name: value for name, value in at.items()})

    if market.is_private:
        x, (low, high), p = key["uninformed"], key["types"], market.chance
        assert is_best(lambda z: p * profit(market, 0, z, low) + (1 - p) * profit(market, 0, z, high), x)
        assert is_best(lambda z: profit(market, 1, z, x, market.low), low)
        assert is_best(lambda z: profit(market, 1, z, x, market.high), high)
        at = {"1": x + 1, "_L": low + 1, "_H": high + 2}
        assert is_best(lambda z: p * profit(market, 0, z, low + 1) + (1 - p) * profit(market, 0, z, high + 2), response(0, **at))  # fmt: skip
        assert is_best(lambda z: profit(market, 1, z, x + 1, market.low), response(1, **at))
        assert is_best(lambda z: profit(market, 1, z, x + 1, market.high), response(2, **at))
        return key
    x, y = key["equilibrium"]
    floors = (market.first_cost, market.low) if market.sets_prices and market.has_one_good else (0, 0)
    assert is_best(lambda z: profits(z, y)[0], x, floors[0]) and is_best(lambda z: profits(x, z)[1], y, floors[1])
    assert key["profits"] == profits(x, y)
    got = key.get("sales") or key["price"]
    pairs = zip((x, y), got if isinstance(got, list) else [got, got], (market.first_cost, market.low), strict=True)
    assert key["profits"] == [(z - c) * g if market.sets_prices else (g - c) * z for z, g, c in pairs]
    if "responses" in key:
        assert is_best(lambda z: profits(z, 3)[0], response(0, **{"2": 3}))
        assert is_best(lambda z: profits(3, z)[1], response(1, **{"1": 3}))
    if "leader" in key:
        lead, follow = key["leader"]
        assert follow == response(1, **{"1": lead}) and key["leader_profits"] == profits(lead, follow)
        assert is_best(lambda z: profits(z, max(0, response(1, **{"1": z})))[0], lead)
    if "discount" in key and "responses" not in key:
        agreed, bound, w = key["cartel"], key["deviation"], key["discount"] * market.survival
        assert is_best(lambda z: sum(profits(z, z)), agreed) and key["cartel_profits"] == profits(agreed, agreed)
        assert all(profits(Fraction(z, 2), agreed)[0] < bound for z in range(300))
        assert 0 < bound - profits(agreed - Fraction(1, 10**6), agreed)[0] < Fraction(1, 10**6)
        assert key["cartel_profits"][0] / (1 - w) == bound and not {"matrix", "deviation_profits"} & key.keys()
    elif "discount" in key:
        agreed, cheat = key["cartel"], key["deviation"]
        other = response(1, **{"1": agreed})
        assert is_best(lambda z: sum(profits(z, z)), agreed) and is_best(lambda z: profits(z, agreed)[0], cheat)
        assert key["cartel_profits"] == profits(agreed, agreed) and key["deviation_profits"] == profits(cheat, agreed)
        assert key["matrix"] == [*profits(agreed, agreed), *profits(agreed, other), *profits(cheat, agreed), *profits(x, y)]  # fmt: skip

        def holds(discount):
            w, once = discount * market.survival, (profits(cheat, agreed)[0], profits(agreed, other)[1])
            sums = zip(key["cartel_profits"], once, key["profits"], strict=True)
            return all(keep / (1 - w) >= gain + w * later / (1 - w) for keep, gain, later in sums)

        assert holds(key["discount"]) and not holds(key["discount"] - Fraction(1, 10**9))
    return key


@pytest.mark.parametrize("options", list(allowed_options()), ids=lambda options: "-".join(map(str, options.values())))
def test_drawn_keys_are_whole_and_survive_a_search_for_deviations(options):
    for seed in range(2):
        problem = Oligopoly.draw(FAMILY.options(FAMILY.choices(options), Stream()), Stream(seed))
        key = check_keys(problem)
        assert ("leader" in key, "discount" in key) == (options["leader"], options["cartel"])
        numbers = [each for name, each in key.items() if name not in ("responses", "discount")]
        assert all(x.denominator == 1 for each in numbers for x in (each if isinstance(each, list) else [each]))
        assert FAMILY.read(duopoly_to_json(problem.game)) == problem.game


OWN_MARKETS = [
    {"price": "130 - Q", "costs": 10, "survival": "0.9"},
    {"sales": "100 - 3P", "costs": 7, "survival": "0.8"},
    {"price": "250 - 0.5*(q1 + q2)", "costs": [10, 12]},
    {"price": ["100 - 2*q1 - q2", "101 - 2.1*q2 - 0.9*q1"], "costs": [7, 7]},
    {"sales": ["84 - 3p1 + 2p2", "80 - 3p2 + 1.9p1"], "costs": [12, 11]},
    {"sales": ["84 - 3p1 + 2p2", "70 - 4p2 + p1"], "costs": [12, [9, 2]], "chances": ["0.3", "0.7"]},
    {"sales": "100 - 3P", "costs": ["7.5", 4]},
]


@pytest.mark.parametrize("game", OWN_MARKETS)
def test_an_instructors_market_has_right_keys_which_its_rules_of_follow_through_give(game):
    assert ("discount" in check_keys(own(**game))) == (game in OWN_MARKETS[:5])
    asked = questions("oligopoly", own(**game))
    for name, question in asked.items():
        check_rules(name, question, asked.get, FAMILY.parts)
        assert all(mark_of(question, text).score != 1 for slip, text in question.mistaken_answers() if name != "matrix")


@pytest.mark.parametrize(
    ("game", "payoff"),
    [
        ({"price": "130 - 2Q", "costs": 10}, "(120 - 2*x - 2*y)*x"),
        ({"price": ["90 - 3q1 - q2", "90 - 3q2 - q1"], "costs": 6}, "(84 - 3*x - y)*x"),
        ({"sales": ["84 - 3p1 + 2p2", "84 - 3p2 + 2p1"], "costs": 12}, "(x - 12)*(84 - 3*x + 2*y)"),
    ],
)
def test_the_continuous_solver_finds_the_same(game, payoff):
    payoffs = [payoff, payoff.translate(str.maketrans("xy", "yx"))]
    solved, key = continuous_from_json({"choices": ["x >= 0", "y >= 0"], "payoffs": payoffs}), keys(own(**game))
    assert solution.equilibria(solved).single == tuple(key["equilibrium"])
    assert solution.led_by(solved, 0).single == tuple(key["leader"])
    assert solution.agreement(solved) == (key["cartel"], key["cartel"])
    assert solution.deviation(solved, 0) == (key["deviation"], key["cartel"])


def test_published_stackelberg():
    """Recomputed from figures reported for https://ios23.classes.ryansafner.com/files/practice/3.2-practice-answers."""
    key = keys(own(price="200 - 2Q", costs=[8, 8]))
    assert (key["leader"], key["leader_profits"]) == ([48, 24], [2304, 1152])
    assert (key["equilibrium"], key["price"], key["profits"]) == ([32, 32], 72, [2048, 2048])


def test_published_differentiated_bertrand():
    """Recomputed from figures reported for
    https://transtutors.com/questions/4-bertrand-competition-with-differentiated-products-2-points-the-bertrand--10637620.htm."""
    asked = questions("oligopoly", own(sales=["84 - 3p1 + 2p2", "84 - 3p2 + 2p1"], costs=12))
    assert asked["responses"].model_answer == "p1 = 20 + p2/3, p2 = 20 + p1/3"


@pytest.mark.parametrize("p", [Fraction(1, 4), HALF, Fraction(2, 3)])
def test_published_incomplete_information(p):
    """Recomputed from figures reported for
    https://github.com/LeetaH666/Notes/blob/0b0e54c961e491a32eaf0ef95d824b4b76f4c6df/docs/courses/game_theory/5_games_of_incomplete_information.md.

    There the price starts at 1 with probability p, or else at 2. That is a start of 2, with a cost of 1 for the informed
    firm if demand is low, and the mean cost p for the other.
    """
    key = keys(own(price="2 - Q", costs=[str(p), [1, 0]], chances=[str(p), str(1 - p)]))
    assert (key["uninformed"], key["types"]) == ((2 - p) / 3, [1 - (2 - p) / 6, HALF - (2 - p) / 6])


def test_the_textbooks_discount_factor_is_for_a_market_that_never_closes():
    assert keys(drawn("oligopoly", {"cartel": True, "may_close": False}))["discount"] == Fraction(9, 17)
    assert len({keys(drawn("oligopoly", {"cartel": True}, seed))["discount"] for seed in range(8)}) > 3


UNEQUAL, CARTEL = own(price="120 - Q", costs=[10, 20]), own(price="130 - Q", costs=10, survival="0.9")
PRIVATE = own(price="120 - Q", costs=[10, [4, 16]], chances=["1/3", "2/3"])
RIGHT = {
    (UNEQUAL, "responses"): [
        "q1 = (110 - q2)/2, q2 = (100 - q1)/2",
        "q_1 = 55 - 0.5q_2; q_2 = 50 - 0.5q_1",
        "BR1(q2) = 55 - q2/2, BR2(q1) = 50 - q1/2",
        "Firm 1: 55 - Q2/2; Firm 2: 50 - Q1/2",
        "q₁ = 55 − q₂/2, q₂ = max(0, 50 − q₁/2)",
        r"$q_{1}=\frac{110-q_{2}}{2}$, $q_{2}=\frac{100-q_{1}}{2}$",
    ],
    (UNEQUAL, "equilibrium"): ["(40,30)", "q1* = 40 and q2* = 30", "Firm 2 makes 30, Firm 1 makes 40", "1: 40, 2: 30"],
    (UNEQUAL, "price"): ["P* = 50", "$50", "p=120-70=50", "50 dollars per unit"],
    (UNEQUAL, "profits"): ["π2 = 900, π1 = 1600", "Firm 1: $1,600; Firm 2: $900", "profit 1 = 1600, profit 2 = 900"],
    (UNEQUAL, "leader"): ["leader 60, follower 20", "follower 20, leader 60"],
    (UNEQUAL, "leader_profits"): ["follower 400, leader 1800"],
    (CARTEL, "equilibrium"): ["40 each", "q1=q2=40", "both make 40"],
    (CARTEL, "cartel"): ["30 each", "q1 = q2 = 30", "each firm makes 30 units", "60/2 = 30"],
    (CARTEL, "deviation"): ["q1 = 45", "Firm 1 should produce 45 units"],
    (CARTEL, "deviation_profits"): ["loyal firm 1350, cheater 2025"],
    (CARTEL, "matrix"): [
        "1800,1800; 1350,2025; 2025,1350; 1600,1600",
        "Keep: (1800, 1800), (1350, 2025); Cheat: (2025, 1350), (1600, 1600)",
        "CC: 1600,1600; KK: 1800,1800; KC: 1350,2025; CK: 2025,1350",
        "| | Keep | Cheat |\n| Keep | 1800, 1800 | 1350, 2025 |\n| Cheat | 2025, 1350 | 1600, 1600 |",
    ],
    (CARTEL, "discount"): ["δ ≥ 10/17", "delta >= 0.588", "0.59", "at least 10/17"],
    (PRIVATE, "responses"): [
        "q1 = 55 - qL/6 - qH/3, qL = 58 - q1/2, qH = 52 - q1/2",
        "q_1 = (110 - q_L/3 - 2q_H/3)/2; high: (104 - q_1)/2; low: (116 - q_1)/2",
    ],
    (PRIVATE, "types"): ["118/3, 100/3", "high cost 33.33, low cost 39.33", "q2H = 33.33, q2L = 39.33"],
}


def marks(problem, **answers):
    asked = questions("oligopoly", problem)
    parts = [Part(f"p.{name}", name, decode(encode(asked[name]), AnyQuestion), 1, Rules()) for name in answers]
    return list(mark_parts(parts, {f"p.{name}": text for name, text in answers.items()}).values())


@pytest.mark.parametrize(("problem", "part"), RIGHT, ids=[part for _, part in RIGHT])
def test_right_answers_as_students_type_them(problem, part):
    question = FAMILY.parts[part].ask(problem)
    assert [text for text in RIGHT[problem, part] if mark_of(question, text).score != 1] == []


@pytest.mark.parametrize(
    ("problem", "part", "text", "score", "mistake"),
    [
        (UNEQUAL, "responses", "q1 = 60 - q2/2, q2 = 60 - q1/2", 0, "unit-cost-left-out"),
        (UNEQUAL, "responses", "q1 = 110 - q2, q2 = 100 - q1", 0, "profit-set-to-zero"),
        (UNEQUAL, "equilibrium", "36.67, 33.33", 0, "rival-given-own-cost"),
        (UNEQUAL, "equilibrium", "40, 35", HALF, None),
        (UNEQUAL, "profits", "2000, 1500", 0, "revenue-for-profit"),
        (UNEQUAL, "price", "50 or 80", None, None),
        (CARTEL, "cartel", "60", 0, "total-for-each"),
        (CARTEL, "matrix", "1800,1800; 1350,2025; 2025,1350; 1350,1350", Fraction(3, 4), "both-deviate-from-cartel"),
        (CARTEL, "discount", "9/17", 0, "closing-left-out"),
        (PRIVATE, "types", "122/3, 98/3", 0, "cost-taken-as-known"),
        (PRIVATE, "uninformed", "36", 0, "chances-swapped"),
    ],
)
def test_wrong_and_hedged_answers(problem, part, text, score, mistake):
    (mark,) = marks(problem, **{part: text})
    assert (mark.score, mark.mistake) == (score, mistake)


def test_one_slip_is_carried_through_the_cartel_to_the_discount_factor():
    answers = {"equilibrium": "40, 40", "cartel": "32", "deviation": "44"}
    answers |= {"matrix": "1792,1792; 1408,1936; 1936,1408; 1600,1600", "discount": "10/21"}
    assert [mark.score for mark in marks(CARTEL, **answers)] == [1, 0, HALF, Fraction(5, 8), HALF]
    assert marks(CARTEL, **answers | {"discount": "0.3"})[-1].score == 0


def test_the_types_follow_from_the_students_own_reaction_functions():
    responses = "q1 = 55 - qL/3 - qH/6, qL = 58 - q1/2, qH = 52 - q1/2"
    scores = [mark.score for mark in marks(PRIVATE, responses=responses, uninformed="36", types="40, 34")]
    assert scores == [Fraction(2, 3), HALF, HALF]


def test_a_solution_shows_each_step_that_no_earlier_one_has():
    def solved(*parts):
        return plain_text(asking("oligopoly", CARTEL, parts).prose("solve", parts[-1]))

    assert solved("discount").count("Set the derivative") == 3
    assert solved("profits", "discount").count("Set the derivative") == 1
    assert solved("matrix", "discount").count("Set the derivative") == 0


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ({"costs": 1}, "just one kind of demand"),
        ({"price": "100 - Q^2", "costs": 1}, "price: .* not a straight line"),
        ({"price": "100 - x", "costs": 1}, "price: .* not a straight line"),
        ({"price": "100 + Q", "costs": 1}, "price: .* fall with"),
        ({"price": "100 - 2q1 - q2", "costs": 1}, "give one for each firm"),
        ({"sales": ["9 - p1 - p2", "9 - p1 - p2"], "costs": 1}, "sales: .* rise less steeply"),
        ({"sales": ["9 - p1 + p2", "9 - p2 + p1"], "costs": 1}, "sales: .* rise less steeply"),
        ({"price": "100 - Q"}, "costs: give each"),
        ({"price": "100 - Q", "costs": [[1, 2], 3]}, "Only the second"),
        ({"price": "100 - Q", "costs": [0, 60]}, "costs: a firm would sell nothing"),
        ({"price": "100 - Q", "costs": [0, [1, 2]], "chances": ["1/2", "1/3"]}, "chances: .* sum of 1"),
        ({"price": "100 - Q", "costs": 1, "survival": 0}, "survival: "),
        ({"price": "100 - Q", "costs": 1, "players": ["1", "2"]}, "players: "),
        ({"sales": "100 - P", "costs": [0, 50]}, 'so far apart .* "continuous"'),
        ({"sales": "100 - P", "costs": 100}, "nobody would buy"),
        ({"price": "Q = 100 - P", "costs": 1}, "does not give the price"),
        ({"price": ["p2 = 9 - 2q2 - q1", "p1 = 9 - 2q1 - q2"], "costs": 1}, "does not give the price of this firm"),
    ],
)
def test_a_faulty_market_is_refused_with_its_field(game, words):
    with pytest.raises(InputError, match=words):
        FAMILY.read(game)


@pytest.mark.parametrize(
    "players", [["A", "B"], ["Coke", "Pepsi"], ["Leader", "Follower"], ["Low", "High"], ["P", "Q"]]
)
def test_keys_read_back_under_the_instructors_names(players):
    for game in (OWN_MARKETS[0], OWN_MARKETS[5]):
        asked = (part.ask(own(**game, players=players)) for part in FAMILY.parts.values())
        assert {mark_of(question, question.model_answer).score for question in asked if question} == {1}


def test_a_cartel_that_a_firm_is_better_off_without_has_no_discount_factor(course):
    problem = '[[problem]]\nid = "p"\nfamily = "oligopoly"\nparts = ["discount"]\n'
    with pytest.raises(InputError, match="but no discount factor below 1"):
        course.build(problem + 'game = { price = "120 - Q", costs = [10, 20] }')


def test_her_market_may_be_written_in_a_storys_numbers(course):
    course.build(
        '[[problem]]\nid = "p"\nfamily = "oligopoly"\nparts = ["equilibrium"]\n'
        'numbers = { c = "5..60", a = "c + 90" }\ngame = { price = "a - Q", costs = ["c", "c + 3"] }'
    )
    assert len({problem.game for problem in course.games.values()}) == 3
    assert all(keys(problem)["equilibrium"] == [31, 28] for problem in course.games.values())


def test_a_demand_may_be_written_as_an_equation():
    assert own(price="P = 100 - q", costs=10).game == own(price="100 - Q", costs=10).game
    named, bare = ["q1 = 84 - 3p1 + 2p2", "Q_2 = 80 - 3p2 + p1"], ["84 - 3p1 + 2p2", "80 - 3p2 + p1"]
    assert own(sales=named, costs=10).game == own(sales=bare, costs=10).game


def test_a_cartel_in_the_price_of_one_good():
    market = own(sales="100 - P", costs=20)
    assert [keys(market)[name] for name in ("cartel", "deviation", "discount")] == [60, 1600, HALF]
    assert marks(market, deviation="800")[0].mistake == "market-still-shared"
    assert [mark.score for mark in marks(market, cartel="50", deviation="1500")] == [0, HALF]
    assert "$" not in plain_text(asking("oligopoly", market, ["discount"]).prose("solve", "discount"))
    assert "no way to cheat is best" in market.obstacle("matrix")
    assert "their costs differ" in own(sales="100 - P", costs=[20, 25]).obstacle("discount")


def test_the_response_to_two_types_is_multiplied_out():
    assert questions("oligopoly", PRIVATE)["responses"].model_answer.startswith("q1 = 55 - q_L/6 - q_H/3,")


def test_the_graph_marks_the_constants_first():
    graph = UNEQUAL.working()["graph"]()
    assert (graph.x.ticks[0].at, graph.y.ticks[0].at) == (55, 50)


def test_the_working_has_fractions_as_the_answer_does():
    text = plain_text(asking("oligopoly", own(price="100 - 0.5Q", costs=[10, 25]), ["cartel"]).prose("solve", "cartel"))
    assert r"\frac{165}{4}" in text and "41.25" not in text


def test_a_scale_that_the_market_does_not_mention_is_not_a_unit():
    assert marks(UNEQUAL, profits="1600 million, 900 million")[0].score is None
