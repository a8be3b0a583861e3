"""Numbers that are labelled as another kind of amount, and payments that are written with a minus sign."""

import pytest
from msgspec.structs import replace

from generator.problems.questions import vector
from grader.judges.general import Value
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts

QUANTITY = Value(key=45, words=("units", "firm", "each"))
# A family may allow the same words in all of its parts, and rule some of them out in one.
OUTPUT = Value(key=45, words=("quantity", "price", "profit"), other_things=("price", "profit ="))
PROFIT = Value(key=45, words=("profit", "pounds"))
REVENUE = Value(key=11, words=("revenue", "pay", "total"))
SURPLUS = Value(key=11, words=("pay", "price", "surplus"), other_things=("price #",))
UNKNOWN = Value(key=45)


def marked(question, text):
    return mark_parts([Part("p.a", "1a", question, 1, Rules())], {"p.a": text})["p.a"]


@pytest.mark.parametrize("question", [QUANTITY, OUTPUT])
@pytest.mark.parametrize("text", ["profit 45", "Profits are £45", "a profit of 45", "45 profit", "payoff: 45"])
def test_the_right_number_with_another_label_goes_to_a_person(question, text):
    mark = marked(question, text)
    assert mark.score is None
    assert "the question asks for something else" in mark.feedback


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (QUANTITY, "quantity 45"),
        (QUANTITY, "output is 45"),
        (OUTPUT, "to maximise profit: 45"),
        (OUTPUT, "45, because it gives the highest profit"),
        (PROFIT, "payoff 45"),
        (PROFIT, "profit after the cost is 45"),
        (UNKNOWN, "profit 45"),
        (replace(SURPLUS, key=45), "value - price = 45"),
    ],
)
def test_a_label_that_fits_or_is_only_a_reason_keeps_the_marks(question, text):
    assert marked(question, text).score == 1


def test_the_name_of_a_blank_is_a_label_that_fits():
    question = vector({"profit": 3, "price": 4}, words="units")
    assert marked(question, "profit 3, price 4").score == 1


def test_a_wrong_number_is_wrong_whatever_its_label():
    assert marked(QUANTITY, "profit 44").score == 0


def test_the_right_payment_with_a_minus_sign_goes_to_a_person():
    mark = marked(REVENUE, "-11")
    assert mark.score is None
    assert "Write a payment as a positive number" in mark.feedback


@pytest.mark.parametrize(("question", "text"), [(REVENUE, "-12"), (SURPLUS, "-11"), (PROFIT, "-45"), (QUANTITY, "-45")])
def test_other_negative_numbers_are_wrong(question, text):
    assert marked(question, text).score == 0
