"""The economics banks make one term."""

from collections import Counter

from gamedrill.commands.banks import bank_names
from tests.built_in import bank_named


def problems(bank):
    return bank_named(bank).problems


def test_the_final_is_worth_100_points():
    assert sum(sum(problem.points.values()) for problem in problems("economics-final")) == 100


def test_no_concept_question_or_story_is_set_twice_in_the_term():
    banks = [bank for bank in bank_names() if bank.startswith("economics-")]
    stories = [problem for bank in banks for problem in problems(bank) if problem.story.questions]
    times = Counter((problem.id, question) for problem in stories for question in problem.story.questions)
    assert set(times.values()) == {1}
