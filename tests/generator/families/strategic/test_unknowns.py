"""Games with letters. Every fact is compared with the ordinary solver's, on the game with values put in."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.prose.templating import Templates
from generator.stories.facts import facts_of
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from inputs.errors import InputError
from solver.formulas.evaluation import evaluate, is_true
from solver.formulas.grammar import expression, parse
from solver.formulas.limits import NoValueError
from solver.formulas.printing import as_text
from solver.strategic.game import Game
from solver.surds import square_root
from solver.unknowns.conditions import projected
from solver.unknowns.reading import letter_game_to_json

FAMILY = family_named("unknowns")
FACTS = FAMILY.kind.named_facts
DOMINANCE = ("dominant", "dominated", "weakly_dominant", "weakly_dominated")
# Payoffs are so small that every tie falls on this grid.
HALVES = [Fraction(n, 2) for n in range(-7, 12)]


def problem_of(table, *asked):
    return FAMILY.kind(FAMILY.read(table).narrowed(asked))


def at(value, point):
    """Give a game's table with values in place of its letters."""
    if isinstance(value, dict):
        return {k: v if k in ("player", "set") else at(v, point) for k, v in value.items() if k != "unknowns"}
    return [at(each, point) for each in value] if isinstance(value, list) else str(evaluate(parse(str(value)), point))


def ordinary(table, point):
    kind = family_named("tree" if "moves" in table else "matrix").kind
    return kind(kind.read(at(table, point)))


def compare(table, references, points, *asked):
    """Check each fact at each point, and give the names of those that were not refused."""
    problem, found = problem_of(table, *asked), {}
    wording = Asking(FAMILY, problem, templates=Templates({})).wording
    for name, *labels in references:
        try:
            found[name, *labels] = FACTS[name].find(problem, *labels)
        except NoValueError:
            assert name in ("mix", "mixed_payoff", "payoff")
        else:
            assert wording(f"explain_{name}", *labels)
    for point in points:
        plain = ordinary(table, point)
        for (name, *labels), formula in found.items():
            value = (is_true if FACTS[name].is_condition else evaluate)(formula, point)
            assert value == facts_of(type(plain))[name].find(plain, *labels), (table, name, labels, point)
    return {name for name, *_ in found}


def random_matrix(chance, terms, rows, cols):
    def matrix():
        return [[chance.choice([*terms, 0, 1, 2, 3, 0, 1, 2, 3]) for _ in range(cols)] for _ in range(rows)]

    table = {"row_payoffs": matrix()} | ({"col_payoffs": matrix()} if chance.randrange(4) else {})
    table["row_payoffs"][0][0] = terms[0]
    return table


@pytest.mark.parametrize("letters", ["x", "ab"])
def test_conditions_in_a_matrix(letters):
    chance = Random(letters)
    terms, values = (["x", "2 - x", "x + 1"], HALVES) if letters == "x" else (["a", "b"], range(-1, 5))
    points = [dict(zip(letters, each, strict=True)) for each in product(values, repeat=len(letters))]
    references = [("pure_equilibria",), *product(("equilibrium", "pareto"), ("R1", "R2"), ("C2",))]
    references += product(DOMINANCE, ("R1", "C2"))
    for _ in range(8):
        compare(random_matrix(chance, terms, chance.choice([2, 3]), chance.choice([2, 3])), references, points)


def test_mixes_and_payoffs_in_a_matrix_are_right_wherever_they_are_given():
    chance, given = Random(2), set()
    references = [("mix", "R1"), ("mix", "R2"), ("mix", "C2"), ("mixed_payoff", "1"), ("payoff", "2")]
    for _ in range(60):
        table, low = random_matrix(chance, ["x", "2*x", "3 - x"], chance.choice([2, 2, 3]), 2), chance.randrange(-2, 4)
        points = [{"x": low + Fraction(n, 4)} for n in range(1, 5)]
        given |= compare(table, references, points, f"{low} < x <= {low + 1}")
    assert given == {"mix", "mixed_payoff", "payoff"}


def random_tree(chance, terms):
    def leaf():
        return [chance.choice([*terms, 0, 1, 2, 3]) for _ in range(2)]

    hidden = {"set": 1} if chance.randrange(2) else {}
    first = {"player": 2, "moves": {"L": [terms[0], 1], "M": leaf()}} | hidden
    # The second node lists its moves in the other order.
    second = {"player": 2, "moves": {"M": leaf(), "L": {"player": 1, "moves": {"U": leaf(), "V": leaf()}}}} | hidden
    top = {"chances": ["1/2", "1/2"]} if chance.randrange(3) == 0 else {"player": 1}
    return {"player": 1, "moves": {"Out": leaf(), "In": top | {"moves": {"A": first, "B": second}}}}


@pytest.mark.parametrize("letters", ["x", "ab"])
def test_facts_of_a_tree(letters):
    chance, given = Random(letters), set()
    terms, values = (["x", "2 - x"], HALVES) if letters == "x" else (["a", "b"], range(-1, 4))
    points = [dict(zip(letters, each, strict=True)) for each in product(values, repeat=len(letters))]
    references = [("played", "Out"), ("played", "In", "L"), ("perfect_equilibria",), ("pure_equilibria",)]
    for _ in range(8):
        table = random_tree(chance, terms)
        compare(table, references, points)
        assert FAMILY.read(letter_game_to_json(FAMILY.read(table))).table == FAMILY.read(table).table
        if letters == "x":
            given |= compare(table, [("payoff", "1")], [{"x": x} for x in HALVES if x > 2], "x > 2")
    assert given or letters != "x"


def threat(chances=("p", "1 - p"), unknowns=("0 <= p <= 1",)):
    types = {"Hard": {"player": 2, "moves": {"Defy": [-10, 4], "Yield": [2, -8]}}, "Soft": [2, -4]}
    moves = {"Wait": [0, 0], "Threaten": {"chances": list(chances), "moves": types}}
    return {"player": 1, "moves": moves, "unknowns": list(unknowns)}


def test_a_letter_among_the_chances():
    points = [{"p": Fraction(n, 12)} for n in range(13)]
    assert compare(threat(), [("played", "Threaten"), ("payoff", "1")], points) == {"played", "payoff"}
    assert as_text(FACTS["played"].find(problem_of(threat()), "Threaten")) == "p < 1/6"
    with pytest.raises(NoValueError, match="fails for p = 1/6"):
        FACTS["payoff"].find(problem_of(threat()), "2")


def test_an_end_at_a_square_root_is_closed_for_an_equilibrium_and_open_for_domination():
    problem = problem_of({"row_payoffs": [["x^2", 5], [2, 0]], "col_payoffs": [[1, 0], [0, 1]], "unknowns": ["x > 0"]})
    assert as_text(FACTS["equilibrium"].find(problem, "R1", "C1")) == "x ≥ sqrt(2)"
    assert not is_true(FACTS["dominant"].find(problem, "R1"), {"x": square_root(2)})


def test_one_letter_of_two_is_asked_about_only_if_it_has_a_range_of_its_own():
    box = problem_of({"row_payoffs": [["a", "b"], [0, 0]], "unknowns": ["0 <= b <= 5"]}).game.box
    for condition, wanted in {
        "a > 1 and b = 5 or a < -1 and b > 5": "a > 1",
        "if(a >= 2, 1, 0) + if(b >= 0, 1, 0) = 1": "a < 2",
    }.items():
        assert as_text(projected(expression(condition), "a", box)) == wanted
    with pytest.raises(InputError, match="Put b among the numbers"):
        projected(expression("a > b"), "a", box)


def test_a_mix_is_refused_with_the_range_that_would_do():
    table = {"row_payoffs": [["x", 0], [2, 1], [1, -1]], "col_payoffs": [[0, 1], ["5 - x", 0], [9, 9]]}
    for asked in ("x", "2 <= x < 5", "x > 6"):
        with pytest.raises(NoValueError, match="It is so for 2 < x < 5"):
            FACTS["mix"].find(problem_of(table, asked), "C1")
    assert as_text(FACTS["mix"].find(problem_of(table, "2 < x < 5"), "C1")) == "1/(x - 1)"


def test_a_mix_in_two_letters():
    table = {"row_payoffs": [["a + b", 0], [0, "b"]], "unknowns": ["a > 0", "b > 0"]}
    points = [{"a": a, "b": b} for a, b in product((1, 2, 7), repeat=2)]
    assert compare(table, [("mix", "C1"), ("payoff", "2")], points) == {"mix", "payoff"}
    assert not compare(table | {"unknowns": ["b > 0"]}, [("mix", "C1")], [])


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (threat(unknowns=["p"]), "can be negative"),
        (threat(chances=["p", "1/2"]), "do not add up to 1"),
        ({"row_payoffs": [["1/x", 0], [0, 1]], "unknowns": ["x >= 0"]}, "has no value"),
        ({"row_payoffs": [["sqrt(x)", 0], [0, 1]]}, "has no value"),
        ({"row_payoffs": [["2^x", 0], [0, 1]]}, "exponent"),
        ({"row_payoffs": [["if(x > 0, 1, 0)", 0], [0, 1]]}, "may jump"),
        ({"row_payoffs": [[1, 0], [0, 1]]}, "no payoff or chance holds a letter"),
        ({"row_payoffs": [["x", 0], [0]]}, "but row 1 has"),
        ({"row_payoffs": [["x", [1]], [0, 1]]}, "row 1"),
        ({"row_payoffs": [["x"] * 7] * 2}, "up to 6x6"),
        ({"row_payoffs": [["x", 0], [0, 1]], "unknowns": "x"}, "write a list"),
        (Game.numbered(((1, 0), (0, 1))), "no payoff holds a letter"),
    ],
)
def test_a_game_that_will_not_do_is_refused(table, reason):
    with pytest.raises(InputError, match=reason):
        FAMILY.read(table)


def test_drawn_keys_are_right_and_a_wrong_mix_is_followed_through():
    for seed, level in enumerate([*FAMILY.levels.values()] * 2):
        problem = FAMILY.draw(FAMILY.options(FAMILY.choices(level), Stream()), Stream(seed))
        table = {k: v for k, v in problem.export()["game"].items() if k.endswith("payoffs")}
        questions = Asking(FAMILY, problem).questions()
        for x in HALVES:
            plain = ordinary(table, {"x": x})
            facts = facts_of(type(plain))
            is_unique = facts["pure_equilibria"].find(plain) == 1
            assert any(each.holds(x) for each in questions["unique"].wanted) == is_unique
            if is_true(expression(problem.mixing), {"x": x}):
                assert evaluate(parse(questions["mix_formula"].key), {"x": x}) == facts["mix"].find(plain, "C1")
                assert evaluate(parse(questions["payoff_formula"].key), {"x": x}) == facts["mixed_payoff"].find(
                    plain, "1"
                )
        left, right = map(parse, table["row_payoffs"][1])
        mix = parse("1/(x^2 + 17)")
        answers = {"p.mix_formula": as_text(mix), "p.payoff_formula": as_text(mix * left + (1 - mix) * right)}
        parts = [Part(f"p.{name}", name, questions[name], 1, Rules()) for name in ("mix_formula", "payoff_formula")]
        assert [mark.score > 0 for mark in mark_parts(parts, answers).values()] == [False, True]
