"""Padding never earns marks for an answer that means something else."""

from functools import cache

import pytest

from grader.judges.general import Value
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.strategic.game import Game
from tests.generator.stories.support import Issue, problem
from tests.grader.reviewing import PART, open_rows
from tests.support import RIGHT, answer_file, mark

FALL = "By how much does her profit fall?"
MORE = "How much more does she get when she moves first than when both choose at once?"
MAXIMIN = "What is the maximin, that is, the largest payoff that Row can guarantee?"
PREMIUM = "What is the largest premium, in dollars, that she would pay?"
MEAN = "What is her expected gain, after the fee?"
NAMED = problem("""family = "equilibria"
parts = ["equilibria"]
[problem.game]
players = ["Indeed", "Monster"]
rows = ["Buy", "Definitely buy"]
cols = ["Sell", "Wait"]
row_payoffs = [[3, 2], [1, 0]]
col_payoffs = [[3, 1], [2, 0]]""")
issued = cache(Issue)


def status(prompt, text, key=4):
    part = Part("p.a", "1a", Value(key=key), 1, Rules(), lambda: prompt)
    return mark_parts([part], {"p.a": text})["p.a"].status


@pytest.mark.parametrize(
    ("prompt", "fitting", "unfitting"),
    [
        (FALL, "it is clearly 4", "her profit is clearly 4"),
        (FALL, "it comes to 4", "her profit comes to 4"),
        ("What is the price?", "the price is simply 4", "the quantity is simply 4"),
        ("What is the smallest wage?", "clearly the lowest wage is 4", "clearly the highest wage is 4"),
        ("How many minutes does it take?", "4 minutes, of course", "4 drivers, of course"),
        ("With that bonus, what is the wage?", "with that bonus, 4", "with a bonus of 4"),
        ("What is the profit with that wage and that bonus?", "4 with that wage and that bonus", "that bonus of 4"),
        (MORE, "clearly 4", "she gets 4 when she moves first"),
        ("What does she gain with a pool, instead of without a pool?", "clearly 4", "4 without a pool"),
        (MAXIMIN, "4 in the worst case", "4 whatever Row does"),
        (MAXIMIN, "Row can guarantee 4", "4 is the largest payoff"),
        (MEAN, "4 on average", "4 for certain"),
        (PREMIUM, "she is willing to pay 4", "she is willing to accept 4"),
        ("What does she get in the first round?", "4 in the first round", "eventually 4"),
        ("What price does the winner pay?", "the winner clearly pays 4", "the winner takes home 4"),
    ],
)
def test_padding_hides_no_other_meaning(prompt, fitting, unfitting):
    assert [status(prompt, text) for text in (fitting, unfitting)] == ["correct", "unreadable"]


@pytest.mark.parametrize(
    ("text", "fitting", "unfitting"),
    [
        ("it must be at least 4", "What is the smallest wage?", "What is the payoff of the firm with the lowest cost?"),
        ("it must be at least 4", "Find the least bonus.", "How often does at least one tenant call?"),
        ("she would pay up to 4", PREMIUM, "How much does the highest bidder pay?"),
        ("4 per unit", "What is Wheat’s new price?", "What is the revenue at this price?"),
        ("4 in the worst case", MAXIMIN, "What is the profit of the firm that offers a guarantee?"),
    ],
)
def test_a_word_of_the_prompt_allows_padding_only_if_it_describes_the_amount(text, fitting, unfitting):
    assert [status(prompt, text) for prompt in (fitting, unfitting)] == ["correct", "unreadable"]


@pytest.mark.parametrize("text", ["4 guaranteed", "Row's worst case is 4", "Row gets 4 no matter what"])
def test_the_minimax_is_not_a_guarantee(text):
    assert [status("What is the minimax?", each) for each in ("clearly 4", text)] == ["correct", "unreadable"]


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("By how much does the total in equilibrium fall short of the best total?", "4 in total in equilibrium"),
        ("How much larger is the profit then than it is in equilibrium?", "it is higher in equilibrium by 4"),
        ("How much higher is her expected profit?", "4 on average"),
        (FALL, "he gets 4 less"),
    ],
)
def test_a_comparison_allows_no_padding_from_its_prompt(prompt, text):
    assert [status(prompt, each) for each in ("clearly 4", text)] == ["correct", "unreadable"]


@pytest.mark.parametrize(
    ("prompt", "fitting", "unfitting"),
    [
        (MEAN, "her gain is 4 on average", "you pay 4 on average"),
        ("What is her utility without insurance?", "it is 4 without insurance", "she pays 4 without insurance"),
        ("Which quantity does she choose in winter?", "she chooses 4 in winter", "she gets 4 in winter"),
    ],
)
def test_padding_from_the_prompt_allows_only_words_of_the_question_beside_it(prompt, fitting, unfitting):
    assert [status(prompt, text) for text in (fitting, unfitting)] == ["correct", "unreadable"]


def test_a_bound_is_no_phrase_to_repeat():
    assert status("On how many days does she win at least once?", "at least 4") == "unreadable"


@pytest.mark.parametrize(
    ("key", "fitting", "unfitting"),
    [
        (-3, "on average -3", "on average - 3"),
        (-3, "clearly -3", "-clearly 3"),
        (4, "8/2 on average", "8 on average /2"),
        (4, "3 2/2 on average", "3 (on average) 2/2"),
    ],
)
def test_no_new_number_is_made_by_leaving_padding_out(key, fitting, unfitting):
    assert [status(MEAN, text, key) for text in (fitting, unfitting)] == ["correct", "unreadable"]


def test_padding_after_a_denial_may_be_a_hedge():
    pennies = Game.numbered(((1, 0), (0, 1)), ((0, 1), (1, 0)))
    texts = ("clearly none", "none, of course", "nothing for certain", "no obviously pure equilibrium")
    statuses = [mark(pennies, "equilibria", "equilibria", text).status for text in texts]
    assert statuses == ["correct", "correct", "unreadable", "unreadable"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(Buy, Sell), of course", "correct"),
        ("clearly (Definitely-buy, Sell)", "unreadable"),
        ("clearly Monster plays Buy and Indeed plays Sell", "unreadable"),
        ("clearly Buy, Indeed Sell", "unreadable"),
    ],
)
def test_no_word_of_a_name_is_padding(text, expected):
    assert issued(NAMED).marks(equilibria=text)["equilibria"].status == expected


def test_a_padded_tree_counts_towards_the_students_own_game():
    issue = issued('[[problem]]\nuse = "hidden-factory"')
    tree = issue.question("tree").model_answer
    marks = [issue.marks(tree=text, joined="none", subgames="4") for text in (tree, f"clearly {tree}")]
    assert [each["subgames"].status for each in marks] == ["partial", "partial"]


@pytest.mark.parametrize("decision", [{"score": "2"}, {"meant": "4"}])
def test_a_decision_stands_when_its_answer_becomes_readable(course, monkeypatch, decision):
    course.build()
    with monkeypatch.context() as patch:
        patch.setattr("grader.judges.wordy.without_padding", lambda text, *_, **__: text)
        graded = course.grade({"a.txt": answer_file("s001", RIGHT | {"2a": "clearly -3"})})
        assert [row["part"] for row in open_rows(course, graded)] == [PART]
    course.review("s001", PART, **decision)
    for _ in range(2):
        course.grade()
        assert course.parts("s001")[PART]["score"] == int(decision.get("score", 0))
