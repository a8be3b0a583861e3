"""Marking compares a number's label with the prompt on its sheet."""

from functools import cache

import pytest

from tests.generator.stories.support import Issue, problem

MEAN = problem('story = "A stall sells 3 tonnes."', 'prompt = "What is its expected profit?"\nnumber = "21/2"')
AUCTION = problem('family = "auction"\nparts = ["price"]\nformat = "second-price"')
MARKET = '[[problem]]\nuse = "unequal-costs"'
issued = cache(Issue)


@pytest.mark.parametrize(
    ("text", "status"),
    [("21/2 dollars", "correct"), ("21/2 tonnes", "unreadable"), ("9", "wrong")],
)
def test_a_built_part_is_marked_by_its_prompt(text, status):
    mark = issued(MEAN).mark(text)
    assert (mark.status, mark.answer) == (status, text)


@pytest.mark.parametrize(
    ("settings", "fitting", "unfitting"),
    [
        (AUCTION, "the second highest bid is", "the highest bid is"),
        (AUCTION, "she pays", "everyone pays"),
        (MARKET, "p =", "x ="),
    ],
    ids=["bid", "payer", "letter"],
)
def test_a_price_is_not_another_amount_of_its_problem(settings, fitting, unfitting):
    issue = issued(settings)
    key = issue.question("price").model_answer
    statuses = [issue.marks(price=f"{label} {key}")["price"].status for label in (fitting, unfitting)]
    assert statuses == ["correct", "unreadable"]
