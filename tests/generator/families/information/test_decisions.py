"""Decisions against nature, against the definitions worked out afresh and against published examples."""

import random
from fractions import Fraction
from itertools import product
from math import isqrt, sqrt

import pytest

import gamedrill
from gamedrill import InputError
from generator.prose.templating import Templates
from solver.intervals import holds
from tests.generator.families.support import mark_of
from tests.generator.families.test_wording import debris_in, problem_of
from tests.support import marked, questions_on

TABLE = {
    "payoffs": [[16, 100, 4], [25, 36, 49], [9, 25, 49], [0, 1, 144]],
    "chances": ["0.5", "0.3", "0.2"],
    "optimism": "0.6",
    "act": "A",
}


def hurwicz(row, optimism):
    return optimism * max(row) + (1 - optimism) * min(row)


def check_keys(game):
    rows = dict(zip(game["acts"], game["payoffs"], strict=True))
    chances, own, asked = list(map(Fraction, game["chances"])), rows[game["act"]], questions_on(game, "decisions")
    states = range(len(chances))

    def mean(row):
        return sum(chances[s] * row[s] for s in states)

    regrets = {
        act: tuple(max(other[s] - row[s] for other in rows.values()) for s in states) for act, row in rows.items()
    }
    criteria = {
        "maximin": lambda act: min(rows[act]),
        "maximax": lambda act: max(rows[act]),
        "hurwicz": lambda act: hurwicz(rows[act], Fraction(game["optimism"])),
        "laplace": lambda act: sum(rows[act]),
        "minimax_regret": lambda act: -max(regrets[act]),
        "best_value": lambda act: mean(rows[act]),
    }
    if "best_utility" in asked:
        criteria["best_utility"] = lambda act: mean(list(map(isqrt, rows[act])))
        utility = mean(list(map(isqrt, own)))
        keys = [asked[part].key for part in ("utility", "certainty_equivalent", "risk_premium")]
        assert keys == [utility, utility**2, mean(own) - utility**2]
    if "pooled" in asked:
        pooled = sum(chances[s] * chances[t] * sqrt((own[s] + own[t]) / 2) for s, t in product(states, states))
        assert float(asked["pooled"].key) == pytest.approx(pooled)
    for (part, score), act in product(criteria.items(), rows):
        assert mark_of(asked[part], act).score == (score(act) == max(map(score, rows)))
    beaten = [a for a in rows if any(b != rows[a] and all(b[s] >= rows[a][s] for s in states) for b in rows.values())]
    assert asked["dominated"].model_answer == (", ".join(beaten) or "none")
    assert asked["regrets"].key == tuple(regrets.values())
    assert asked["expected_values"].key == tuple((mean(row),) for row in rows.values())
    # Knowing the state, one takes the act that loses nothing, so information is worth the least expected regret.
    assert asked["information"].key == min(map(mean, regrets.values()))
    wanted = asked["hurwicz_range"].wanted
    for optimism in {*(Fraction(n, 24) for n in range(25)), *(end for each in wanted for end in each[:2])}:
        assert holds(wanted, optimism) == all(hurwicz(own, optimism) >= hurwicz(row, optimism) for row in rows.values())


@pytest.mark.parametrize("options", [{}, {"squares": True}, {"acts": 6, "states": 5, "squares": [False, True]}])
def test_drawn_tables_have_the_right_keys_and_criteria_that_disagree(options):
    for problem in gamedrill.generate("decisions", options, count=10):
        check_keys(problem["game"])
        assert problem["answers"]["maximin"] != problem["answers"]["maximax"]


def tied_tables(count):
    source = random.Random(2)
    for _ in range(count):
        acts, payoffs = list("ABCD"[: source.randint(2, 4)]), source.choice([(0, 1, 4), (-2, 0, 1, 3), (9,)])
        yield {
            "acts": acts,
            "payoffs": [source.choices(payoffs, k=3) for _ in acts],
            "chances": source.choice([["1/3"] * 3, ["0", "1/4", "3/4"]]),
            "optimism": source.choice(["0", "1/2", "1"]),
            "act": source.choice(acts),
        }


def test_an_instructors_tables_with_ties_have_the_right_keys():
    for game in tied_tables(50):
        check_keys(game)


def test_tables_with_ties_are_worded_cleanly():
    for game in tied_tables(5):
        assert debris_in(problem_of("decisions", {"game": game}), Templates({}), seeds=1) == set()


def test_a_published_table():
    # Recomputed from figures reported for this source:
    # https://spicelogic.com/docs/DecisionTreeAnalyzer/intro/decision-making-under-uncertainty-rules-497
    asked = questions_on({"payoffs": [[80, 100, 120], [60, 110, 140], [-20, 120, 200]], "optimism": "3/5"}, "decisions")
    published = {
        "maximin": ("A", 80),
        "maximax": ("C", 200),
        "laplace": ("B", Fraction(310, 3)),
        "hurwicz": ("C", 112),
        "minimax_regret": ("B", 60),
    }
    for part, (act, score) in published.items():
        assert (asked[part].key, asked[part].figures[act]) == ((act,), (score,))


def test_a_published_lottery():
    # Recomputed from figures reported for this source: https://ameblo.jp/meitou-songoku/entry-12594257383.html
    asked = questions_on({"payoffs": [[100, 400]], "chances": ["1/2", "1/2"]}, "decisions")
    assert [asked[part].key for part in ("utility", "certainty_equivalent", "risk_premium")] == [15, 225, 25]
    assert [mark_of(asked["pooled"], text).score for text in ("15.41", "7.5 + sqrt(250)/2", "15")] == [1, 1, 0]
    assert "maximin" not in asked


def test_the_largest_total_and_the_largest_payoff_are_little_better_than_a_guess():
    answers = [problem["answers"] for problem in gamedrill.generate("decisions", count=80)]
    for part, guess in product(("maximin", "hurwicz", "minimax_regret", "best_value"), ("laplace", "maximax")):
        assert sum(each[part] == each[guess] for each in answers) <= 0.4 * len(answers), (part, guess)


def test_ignoring_risk_or_taking_the_largest_square_is_little_better_than_a_guess():
    answers = [problem["answers"] for problem in gamedrill.generate("decisions", {"squares": True}, count=50)]
    for part, guess in (("best_utility", "best_value"), ("best_value", "maximax"), ("hurwicz", "maximax")):
        assert 0 < sum(each[part] == each[guess] for each in answers) <= 0.34 * len(answers), (part, guess)


def test_a_pooled_utility_with_several_roots_is_one_fraction():
    question = questions_on({"payoffs": [[144, 1, 4]], "chances": ["0.2", "0.5", "0.3"]}, "decisions")["pooled"]
    assert question.model_answer.count("/") == 1
    assert [mark_of(question, text).score for text in (question.model_answer, "4.12", "4.2")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [
        ([["1,000", 200], [3, 2]], '"1,000" is read as two payoffs.* write 1000, with no comma'),
        ([["1,000", "2,500"], ["3,000", "2,000"]], "payoffs: each cell has to be one number with no comma"),
        ([[200, "1,000"], [3, 2]], '"1,000"'),
    ],
)
def test_a_comma_that_marks_thousands_is_blamed(payoffs, message):
    with pytest.raises(InputError, match=message):
        problem_of("decisions", {"game": {"payoffs": payoffs}})


ROWS = ("9, 0, 140", "0, 64, 95", "16, 75, 95", "25, 99, 0")
NAMED = ("{}: {}", "{} {}", "{} = ({})", "{} - {}", "act {}: {}", "{} | {}")
SPELLINGS = {
    ("regrets", 1): [
        *(joint.join(map(form.format, "ABCD", ROWS)) for form in NAMED for joint in ("; ", "\n")),
        *("; ".join(ROWS), ", ".join(ROWS), "\n".join(ROWS).replace(",", ""), ";".join(ROWS).replace(" ", "")),
        *("[[9,0,140],[0,64,95],[16,75,95],[25,99,0]]", "d: 25,99,0; c: 16,75,95; b: 0,64,95; a: 9,0,140"),
    ],
    ("regrets", Fraction(1, 4)): ["A: 9, 0, 140"],
    ("regrets", Fraction(11, 12)): ["; ".join(ROWS).replace("99", "98")],
    ("regrets", None): ["9 0 16 25; 0 64 75 99; 140 95 95 0", "A -9, 0, 140", "A: 9, 0", "A: 9, 0, 140?"],
    ("dominated", 1): [
        *("C", "c", "act C", "row C", "C is dominated by B", "B dominates C", "C (by B)", "C, dominated by B", "C < B"),
        *("B > C", "C is weakly dominated", "all but A, B, D", "C (B dominates it)", "only C", "C (B)"),
    ],
    ("dominated", 0): ["none", "no act is dominated", "C, D"],
    ("dominated", None): ["C is dominated by A", "C or D"],
    ("maximin", 1): [
        "B",
        "b",
        "Act B",
        "row B",
        "B (25)",
        "B = 25",
        "maximin chooses B",
        "B, because its minimum is 25",
    ],
    ("maximin", None): ["25", "B or C", "B (36)"],
    ("minimax_regret", 1): ["B", "C", "B (max regret 95)"],
    ("hurwicz_range", 1): ["none"],
    ("expected_values", 1): ["38.8, 33.1, 21.8, 29.1", "EV(A)=38.8, EV(B)=33.1, EV(C)=21.8, EV(D)=29.1"],
    ("information", 1): ["32.5", "EVPI = 32.5", "71.3 - 38.8 = 32.5", "£32.50"],
    ("utility", 1): ["5.4", "EU(A) = 5.4", "27/5", "the expected utility of A is 5.4"],
    ("certainty_equivalent", 1): ["29.16", "CE = 29.16", "5.4^2 = 29.16", "$29.16"],
}


@pytest.mark.parametrize(("part", "score"), SPELLINGS)
def test_answers_as_students_type_them(part, score):
    question, texts = questions_on(TABLE, "decisions")[part], SPELLINGS[part, score]
    assert {text: mark_of(question, text).score for text in texts} == dict.fromkeys(texts, score)


@pytest.mark.parametrize("text", ["a <= 5/24", "0 ≤ α ≤ 5/24", "[0, 5/24]", "alpha is at most 5/24", "a <= 0.208"])
def test_a_range_of_optimism_as_students_type_it(text):
    assert mark_of(questions_on(TABLE | {"act": "B"}, "decisions")["hurwicz_range"], text).score == 1


@pytest.mark.parametrize(
    "answers",
    [
        {"regrets": "9 0 14; 0 64 95; 16 75 95; 25 99 0", "minimax_regret": "A"},
        {"expected_values": "28.8, 33.1, 21.8, 29.1", "best_value": "B"},
        {"expected_values": "28.8, 33.1, 21.8, 29.1", "information": "38.2"},
        {"utility": "5", "certainty_equivalent": "25"},
        {"certainty_equivalent": "25", "risk_premium": "13.8"},
    ],
)
def test_an_earlier_error_is_followed_through(answers):
    *_, last = marked(TABLE, "decisions", answers).values()
    assert last.score == Fraction(1, 2)


@pytest.mark.parametrize(
    ("part", "text", "mistake"),
    [
        ("dominated", "B", "dominating-act-given"),
        ("maximin", "D", "best-for-worst"),
        ("regrets", "84 0 96; 24 13 0; 40 24 0; 144 143 0", "regret-along-rows"),
        ("information", "71.3", "nothing-taken-off"),
        ("certainty_equivalent", "5.4", "left-as-utility"),
        ("risk_premium", "-9.64", "premium-made-negative"),
    ],
)
def test_mistakes_are_named(part, text, mistake):
    assert mark_of(questions_on(TABLE, "decisions")[part], text).mistake == mistake


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"payoffs": [[1, 2, 3], [1, 2]]}, "payoffs: row 2: give a list of 3 numbers"),
        ({"payoffs": [[1, 2, 3]] * 9}, "payoffs: a table can have up to 8 acts"),
        ({"chances": [0.33, 0.33, 0.33]}, "chances: the probabilities have to add up to 1"),
        ({"optimism": 60}, "optimism: this is the weight on the best payoff"),
        ({"acts": ["A", "B"]}, "acts: give a list of 4 names"),
        ({"acts": [10, 20, 30, 40], "act": "10"}, "acts: names like .* could be misread"),
        ({"act": "Q"}, 'act: there is no act "Q"'),
        ({"chance": []}, 'Did you mean "chances"'),
    ],
)
def test_a_faulty_table_is_refused_with_its_place(change, message):
    with pytest.raises(InputError, match=message):
        questions_on(TABLE | change, "decisions")


def test_payoffs_and_chances_may_be_formulas_in_a_storys_numbers(course):
    problem = '[[problem]]\nid = "p"\nfamily = "decisions"\nnumbers = { r = "3..9" }\nparts = ["risk_premium"]\n'
    game = '[problem.game]\npayoffs = [[0, "r^2"]]\nchances = ["1 - 1/r", "1/r"]\n'
    course.build(problem + game)
    for case in course.games.values():
        assert case.decision.risk_premium(0) == isqrt(case.decision.best[0]) - 1
    with pytest.raises(InputError, match="payoffs that are all squares"):
        course.build(problem + game.replace("r^2", "2 * r^2"))
