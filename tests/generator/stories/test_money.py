"""Amounts in a story's currency."""

import re

import pytest

from generator.stories.library import library
from generator.stories.money import in_currency

STORY = "It costs <<money(max(a, b))>>, and earns <<money(c)>> million. Answer in <<currency>>."


@pytest.mark.parametrize(
    ("currency", "expected"),
    [
        ("dollars", "It costs $<<max(a, b)>>, and earns $<<c>> million. Answer in dollars."),
        ("Euros", "It costs €<<max(a, b)>>, and earns €<<c>> million. Answer in Euros."),
        ("rupees", "It costs <<max(a, b)>> rupees, and earns <<c>> million rupees. Answer in rupees."),
    ],
)
def test_an_amount_has_a_sign_before_it_or_a_name_after_it(currency, expected):
    assert in_currency({STORY: [STORY, 3]}, currency, ()) == {expected: [expected, 3]}


def test_a_story_keeps_its_own_signs_and_the_names_of_its_numbers():
    text = "$<<a>> dollars, <<currency>> and <<money(2)>>"
    assert in_currency(text, "euros", ("currency", "money")) == text


def test_no_problem_in_the_library_names_a_currency():
    assert [name for name, path in library().items() if re.search("dollar|pound|euro", path.read_text("utf-8"))] == []
