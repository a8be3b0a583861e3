"""Formulas and ranges as students type them, and the marks that they get."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, strategies

from gamedrill.plugin import InputError, answer_to, expression, formula, number, range_of, vector
from generator.stream import Stream
from grader.answers.forms import UnfairError
from grader.answers.formula import FormulaType
from grader.answers.range import RangeType
from grader.issued.encoding import decode, encode
from grader.judges import AnyQuestion
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.formulas.equality import value_at
from solver.formulas.grammar import parse
from solver.formulas.limits import FormulaError
from solver.formulas.printing import as_tex, as_text
from solver.formulas.tidying import tidied
from tests.solver.formulas.support import ARITHMETIC, random_formula

HALF = Fraction(1, 2)


def marks(questions, answers, places=2):
    """Mark with the questions as a build stores them."""
    rules = Rules(decimal_places=places)
    parts = [Part(f"p.{name}", name, decode(encode(q), AnyQuestion), 1, rules) for name, q in questions.items()]
    return list(mark_parts(parts, {f"p.{n}": text for n, text in zip(questions, answers, strict=True)}).values())


def mark(question, text, places=2):
    return marks({"q": question}, [text], places)[0]


RESPONSE = formula("(150 - y)/2", "0 <= y <= 150", slips={"rival-output-ignored": "75"}, words="tonnes korea")
RIGHT = r"""
75 - 0.5y | 75-y/2 | 75 − ½y | 75 - 0,5y | 75 - .5*Y | 0.5(150 - y) | 1/2 (150 - y) | (1/2)·[150 – y] | (150 - y) ÷ 2
75 - y×2**-1 | 75 - 2⁻¹y | $\frac{150-y}{2}$ | 75 - \frac12 y | \(\dfrac{1}{2}\left(150 - y\right)\) | 75 - 0{,}5 \cdot y
74 1/2 + (1 - y)/2 | 74½ + (1 - y)/2 | 75 - 50y/100 | max(0,75-y/2) | \max\{0, 75 - y/2\} | max(0; 75 - 0,5y)
x = 75 - y/2 | BR(y) = 75 - y/2 | x* = 75 - y*/2 | x^*(y) = 75 - y/2 | BR_{1}(y)=75-y/2 | 75 - y/2 = x | = 75 - y/2
x = (150 - y)/2 = 75 - 0.5y | '-y/2 + 75 | The best response is 75 - y/2. | Firm 1's best response to y is x = 75 - y/2
Korea should produce (150 - y)/2 tonnes | best response: 75 - y/2 | Given y, x = 75 - y/2 | an output of 75 - y/2
150 - 2x - y = 0, so x = 75 - y/2 | 2x = 150 - y => x = 75 - y/2 | 75 - y/2, because the first-order condition holds
I think it is 75 - y/2 | 75 - y/2, since 150 - 2x - y = 0 | 75 - y/2 because it is (150 - y)/2
The best response BR(y) is 75 - y/2 | 75 - √(y²)/2 | Firm 2 (150 - y)/2 | (150 - y)/sqrt4
"""
WRONG = (
    "150 - y/2 | 75 + y/2 | 75 | x = y | 75 - 0.49y | 75.01 - y/2 | max(1, 75 - y/2) | 1/0 | 150 - 1/2y | 74 1/2 - y/2"
)
FOR_A_PERSON = r"""
75 - 1/2y | 1/2(150 - y) | 75 - x/2 | 75 - y2 | 75 - y/2 or 150 - y | maybe 75 - y/2 | not 75 - y/2 | 75 - y/2?
75 - y/2 = 150 - y | y = 75 - y/2 | 2x = 150 - y | x = 75 - y/2, so x = 50 | half of 150 - y | minus 75 - y/2 | y by 2 | a third of y
75 - y/2 because the best response is 150 - y | 75 - y/2 minus 3 | 75 - y/2, and 0 otherwise
75 - y/2 if y < 10 | 75 - y/2, 50 | x > 75 - y/2 | 75 - y/2 + | (150 - y/2 | none | 7,500/100 - y/2 | max(0, 75 - 0,5y)
75 - √y^2/2 | 75 - y^1/2 | \sqrt[3]{y} | 0.5 x (150 - y) | loses 75 - y/2 | 75 - y/2 + 0sqrt(y - 100) | 75 - y/2 squared
"""


def cases(table):
    return [case.strip() for line in table.strip().splitlines() for case in line.split(" | ")]


@pytest.mark.parametrize(
    ("text", "score"),
    [(text, score) for table, score in ((RIGHT, 1), (WRONG, 0), (FOR_A_PERSON, None)) for text in cases(table)],
)
def test_spellings_of_a_best_response(text, score):
    assert mark(RESPONSE, text).score == score


@pytest.mark.parametrize(
    ("variables", "text", "reading"),
    [
        ("x, y", "2xy - x(1-y) + xsqrt(y)", "2x*y - x(1 - y) + x*sqrt(y)"),
        ("p", "p(1-p) = p - p²", "p(1 - p)"),
        ("p", "0.33p = p/3", "p/3"),
        ("p", "|p - 1| + p¹⁰", "abs(p - 1) + p^10"),
        ("q_1, q_2", r"q_1q_2 + q₂ - Q1 + 2q_{1}q_{2}", "q_1*q_2 + q_2 - q_1 + 2q_1*q_2"),
        ("q, Q", "Q - q", "Q - q"),
        ("delta", r"δ + \delta^{2}/(1 - d) + Delta", "delta + delta^2/(1 - delta) + delta"),
        ("δ, d", "delta - d", "δ - d"),
        ("b, y", "by + 1", "b*y + 1"),
        ("a", "the answer is a - 1", "a - 1"),
        ("y", r"\frac{\sqrt{2}}{1 + \frac{1}{y^{2}}} + 2√3 - √y", "sqrt(2)/(1 + 1/y^2) + 2sqrt(3) - sqrt(y)"),
        ("y", r"y^2\frac{1}{3}", "y^2*(1/3)"),
    ],
)
def test_read_as(variables, text, reading):
    assert mark(formula("1", variables), text).read_as == reading


def test_any_formula_is_read_from_its_text_and_from_its_tex():
    source, kind, point = Random(6), FormulaType.of(("x", "y")), {"x": Fraction(7, 3), "y": 5}
    for _ in range(200):
        key = tidied(random_formula(source, 3, (*ARITHMETIC, "sqrt", "max")))
        assert kind.read(as_text(key)) == key
        assert value_at(kind.read(as_tex(key)), point) == value_at(key, point)
    for kind in (FormulaType.of(("q_2", "δ")), RangeType.of("delta")):
        assert [kind.read(kind.show(sample)) for sample in kind.samples()] == kind.samples()


@pytest.mark.parametrize(
    ("key", "text", "places", "score"),
    [
        *(
            ("(100 - 2y)/3", text, 2, 1)
            for text in ("33.33 - 0.67y", "33.333 - 0.66y", "0.67(50 - y)", "0.33(100 - 2y)")
        ),
        *(("(100 - 2y)/3", text, 2, 0) for text in ("33.3 - 0.67y", "33.33 - 0.68y", "33.34 - 0.67y", "33 - 2y/3")),
        ("y/3", "0.33y", 3, 0),
        ("y/3", "0.33y", None, 0),
        ("y/3", "0.3333333333333333y", 2, 1),
        ("y/4", "0.25y", None, 1),
        ("y/sqrt(2)", "0.71y", 2, 1),
        ("y/sqrt(2)", "y/1.41", 2, 1),
        ("7/(22 + 13y)", "0.32/(1 + 0.59y)", 2, 1),
        ("max(0, (100 - y)/3)", "max(0, 33.33 - 0.33y)", 2, 1),
        ("max(0, (100 - y)/3)", "33.33 - 0.33y", 2, 0),
        ("(150 - y)/3", "0.33(150.5 - y)", 2, None),
    ],
)
def test_rounded_decimals(key, text, places, score):
    assert mark(formula(key, "0 <= y <= 120"), text, places).score == score


def test_feedback_gives_a_failing_value_and_never_the_key():
    assert mark(RESPONSE, "150 - y").feedback == "At y = 60, your formula gives 90, which is not right."
    assert mark(formula("y/3", "y"), "0.3y").feedback.startswith("A number in your formula is rounded too much")
    assert '"x" cannot be used in this answer. Use only numbers and y.' in mark(RESPONSE, "75 - x/2").feedback
    assert "Add brackets" in mark(RESPONSE, "75 - 1/2y").feedback
    asked = formula("y", "y", slips={"halved": "y/2"}, explanations={"halved": "It was halved."})
    assert mark(asked, "0.5y").mistake == "halved"


def test_rules_may_be_any_arithmetic_in_several_earlier_answers():
    price, amount = answer_to("price"), answer_to("amounts", 1)
    questions = {
        "price": number(10),
        "amounts": vector({"A": 3, "B": 4, "C": 5}),
        "share": number(Fraction(40, 11), follows=price * amount / (price + 1)),
        "floor": number(2, follows=expression("max(0, p - 2q)", p=price, q=amount)),
        "double": number(8, follows=2 * amount),
    }
    assert [link.rule for name in ("share", "double") for link in questions[name].follows] == ["formula", "linear"]
    assert [m.score for m in marks(questions, ["9", "3, 5, 5", "4.5", "0", "10"])][2:] == [HALF] * 3
    assert [m.score for m in marks(questions, ["-1", "3, 5, 5", "4.5", "1", "9"])][2:] == [0] * 3


def test_formulas_and_ranges_follow_through_and_are_followed():
    response, margin = answer_to("response"), answer_to("margin")
    questions = {
        "margin": number(150),
        "response": formula("(150 - y)/2", "y", follows=expression("(m - y)/2", m=margin)),
        "reply": number(55, follows=answer_to("response", y=40)),
        "own": number(0, follows=answer_to("response", y=margin)),
        "total": formula("75 + y/2", "y", follows=expression("x + y", x=response)),
        "active": range_of("y < 150", "y >= 0", follows=expression("y < m", m=margin)),
    }
    scores = [m.score for m in marks(questions, ["180", "90 - y/2", "70", "0", "90 + 0.5y", "0 <= y < 180"])]
    assert scores == [0, HALF, HALF, 1, HALF, HALF]
    scores = [m.score for m in marks(questions, ["180", "1/(y - 40)", "70", "1/140", "90", "y <= 180"])]
    assert scores == [0, 0, 0, HALF, 0, 0]


def test_a_quiz_asks_for_values_that_show_every_case_and_slip():
    fields = (
        formula("max(0, (150 - y)/2)", "y >= 0", slips={"kink": "if(y < 1, 0, max(0, 75 - y/2))"}).form(None).fields
    )
    values = {Fraction(field.label.removeprefix("At y = ")): field.key for field in fields}
    assert all(key == max(0, (150 - y) / 2) for y, key in values.items())
    assert min(values) < 1 and max(values) > 150
    roots = formula("sqrt(y)", "y >= 0").form(None).fields
    assert [field.label for field in roots] == [f"At y = {field.key**2}" for field in roots]
    with pytest.raises(UnfairError):
        formula("sqrt(2)y", "y > 0").form(None)


GOLDEN = range_of(
    "d >= (sqrt(5) - 1)/2", "0 < d < 1", slips={"too-patient": "d >= 1/2"}, explanations={"too-patient": "!"}
)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        *(
            (text, 1)
            for text in cases(r"""
                d >= (sqrt(5) - 1)/2 | D ≥ (√5 − 1)/2 | $d \geq \frac{\sqrt{5}-1}{2}$ | 2/(1 + sqrt5) <= d < 1
                [(√5 - 1)/2, 1) | d ∈ [sqrt(1.25) - 0.5; 1] | d >= 0.62 | d >= 0.61 | d >= 0.619 | d ≥ 0,618 | at least 62%
                d is between 0.62 and 1 inclusive | for all d >= 0.618 | 0.62 or more
                d ≥ \frac{1}{2} & \frac{1}{1} > d ≥ 0.62 | d* >= 0.62
            """)
        ),
        *((text, HALF) for text in ("d > (sqrt(5) - 1)/2", "(0.62, 1)", "strictly between 0.62 and 1")),
        *(
            (text, 0)
            for text in ("d >= 0.6", "d >= 0.63", "d >= 309/500", "d <= 0.62", "d >= sqrt(5)/2", "all", "none")
        ),
        *(
            (text, None)
            for text in cases("""
                x >= 0.62 | d^2 + d >= 1 | d >= √5d | 0.62 | d between 0.62 and 1 | d >= sqrt(-1) | d >= 1 - 0.38
                maybe d >= 0.62 | d >= 0.62 or 0.5 | d > ∞ | d >= sqrt2 + sqrt3 - sqrt5 | d >= 0.62 or not | 1 < 2 | d ≠ 1 or d ≠ 0
            """)
        ),
    ],
)
def test_a_range_that_ends_at_a_root(text, score):
    assert mark(GOLDEN, text).score == score


def test_a_wrong_range_is_shown_a_value_and_its_slip():
    wrong = mark(GOLDEN, "d >= 0.5")
    assert wrong.mistake == "too-patient"
    assert wrong.feedback.startswith("Your answer should not include d = 11/20.")
    assert mark(GOLDEN, "d ≥ 0.62").read_as == "d ≥ 0.62"


@pytest.mark.parametrize(
    ("key", "variable"),
    [("d >= (sqrt(5) - 1)/2", "0 < d < 1"), ("d > 1/3", "0 <= d <= 1"), ("d < 2 or d = 7", "d"), ("none", "d > 0")],
)
def test_a_quiz_offers_pieces_that_hide_the_ends_of_a_range(key, variable):
    asked = range_of(key, variable)
    for seed in range(4):
        (ticks,) = asked.form(Stream(seed).below).fields
        assert len(ticks.options) >= 12
        assert mark(asked, " or ".join(ticks.right)).score == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: formula("(a - y)/2", "y"), '"a" is not known. Use only y'),
        (lambda: formula("3/2y", "y"), "Add brackets"),
        (lambda: formula("sqrt(y - 900)", "y"), "give the range of its variables"),
        (lambda: range_of("2d > 1", "d"), "not solved for d"),
    ],
)
def test_a_bad_key_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_key_is_tidied():
    key = formula(expression("(a - c - b*y)/2", a=180, c=30, b=Fraction(-3, 2)), "y").model_answer
    assert (key, parse(key)) == ("(150 + 3y/2)/2", tidied(parse(key)))


PIECES = cases(r"""
    y | d | x | 1 | 2 | 0 | 99 | 0.33 | 1/2 | 0,5 | + | - | * | / | ^ | ( | ) | , | = | < | >= | ≠ | [ | ] | { | } | ² | ½ | √ | ∞
    sqrt( | abs( | min( | max( | if( | whole( | \frac{ | }{ | \sqrt{ | \delta | sqrt(2) | sqrt(y) | (1 - y) | 75 - y/2 | ^99
    d > | , 0) | y < 1, | d < 1 or d | d > 0 and d | not | all | is | so | between | % | ; | ٣ | ⟦ | □ | İ
""")


def check_any_text(text):
    """Nothing but our own errors is raised, and whatever is read is shown in a way that reads back."""
    with suppress(FormulaError):
        tree = expression(text)
        assert expression(as_text(tree)) == tree
        as_tex(tidied(tree))
        value_at(tree, {"x": 0, "y": 2, "d": HALF})
    for question in (RESPONSE, GOLDEN):
        first = mark(question, text)
        if first.score is not None and first.read_as and "more than one way" not in first.feedback:
            again = mark(question, first.read_as)
            assert (again.read_as, again.score) == (first.read_as, first.score) or again.score is None
        if first.score == 1 and question is RESPONSE and "." not in first.read_as:
            assert value_at(question.read(text), {"y": Fraction(1000, 13)}) in (Fraction(475, 13), None)


@given(strategies.lists(strategies.sampled_from(PIECES), max_size=12))
def test_any_text_gets_a_mark_or_a_hint(pieces):
    check_any_text("".join(pieces))
