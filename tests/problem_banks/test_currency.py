"""The library's stories in the currency of a course."""

import pytest

from generator.stories.texts import plain_text
from tests.generator.stories.support import Issue


@pytest.mark.parametrize(
    ("style", "amount"),
    [
        ("", "${} million"),
        ('currency = "euros"', "€{} million"),
        ('currency = "rupees"', "{} million rupees"),
        ('currency = "Swiss francs"', "{} million Swiss francs"),
    ],
)
def test_a_story_prints_the_currency_and_reads_it_in_an_answer(style, amount):
    issue = Issue(f'[style]\n{style}\n[[problem]]\nuse = "adverts"\nparts = ["ban"]\nweights = [1]')
    assert amount.format(issue.numbers()["market"]) in plain_text(issue.written().statement)
    key = issue.question("ban").key
    assert [issue.marks(ban=amount.format(tax))["ban"].score for tax in (key, key + 1000)] == [12, 0]
