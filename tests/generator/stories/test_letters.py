"""A story whose matrix or tree has letters that stay unknown."""

import pytest

from generator.stories.texts import plain_text
from inputs.errors import InputError
from tests.generator.stories.support import Issue, problem

# A worker shirks for a gain of x, and loses her wage w if she is inspected.
INSPECTION = """family = "matrix"
numbers = { w = "6..12" }
game.rows = ["Work", "Shirk"]
game.cols = ["Inspect", "Trust"]
game.payoffs = [["w, 8", "w, 10"], ["x, 3", "w + x, 0"]]
"""
ENTRY = """family = "tree"
unknowns = ["a", "b"]
game.tree = '''
Row
  Out: 3, 5
  Enter: Column
    Fight: -1, 4
    Share: a, b
'''
"""
SHIRKS = 'range = "equilibrium(Shirk, Inspect)"\nvariables = ["x"]'
MIX = 'formula = "mix(Inspect)"\nvariables = ["0 < x < w"]\nhint = "Try <<mix(Trust)>>."'


def test_each_student_gets_the_range_and_the_formula_for_her_own_numbers():
    issue = Issue(problem(INSPECTION + 'unknowns = ["x > 0"]', SHIRKS, MIX), 3)
    assert list(issue.entry.points) == ["uu", "vv"]
    assert "a tie does not count as a gain" in issue.prompt()
    assert "give the same expected payoff" in plain_text(issue.written().parts["vv"].solution)
    for student in range(3):
        wage = issue.numbers(student)["w"]
        marks = issue.marks(student, uu=f"x >= {wage}", vv=f"x/{wage}")
        assert [mark.score for mark in marks.values()] == [5, 5]
        assert issue.mark(f"x > {wage}", student).score == 2.5


def test_a_letter_may_be_declared_by_the_questions_alone():
    issue = Issue(problem(INSPECTION, SHIRKS, MIX))
    assert "x can be any real number" in plain_text(issue.written().statement)


def test_a_requirement_has_to_hold_for_all_values_of_the_letters():
    issue = Issue(problem(INSPECTION + 'unknowns = ["0 < x < 10"]\nrequire = "pure_equilibria == 0"', SHIRKS), 3)
    assert {issue.numbers(student)["w"] for student in range(3)} == {10, 11, 12}


def test_one_of_two_letters_is_asked_about_for_some_value_of_the_other():
    issue = Issue(problem(ENTRY, *(f'range = "played(Enter, Share)"\nvariables = ["{x}"]' for x in "ab")))
    assert [issue.question(part).model_answer for part in ("uu", "vv")] == ["a > 3", "b > 4"]
    assert "at least one choice of b" in issue.prompt() and "however ties are broken" in issue.prompt()


@pytest.mark.parametrize(
    ("settings", "question", "reason"),
    [
        (INSPECTION, 'formula = "mix(Inspect)"\nvariables = ["x > 0"]', r"It is so for 0 < x < \d+\."),
        (INSPECTION + 'parts = ["equilibria"]', SHIRKS, "needs a game whose payoffs are all numbers"),
        (INSPECTION + 'parts = ["matrix"]', SHIRKS, "needs a game whose payoffs are all numbers"),
        (INSPECTION + 'unknowns = ["x > 1"]', MIX, "goes beyond"),
        (INSPECTION + 'unknowns = ["x"]', 'number = "pure_equilibria"', "depends on x"),
        (INSPECTION + 'unknowns = ["x"]', 'right = { Yes = "dominant(Shirk)", No = "w > 0" }', "depends on x"),
        (INSPECTION.replace("w + x", "w + z"), SHIRKS, '"z" is not known'),
        (INSPECTION, 'range = "played(Work)"\nvariables = ["x"]', "a fact of a tree"),
        (ENTRY.replace("3, 5", "b, 5"), 'range = "played(Enter)"\nvariables = ["a"]', "Put b among the numbers"),
    ],
)
def test_what_cannot_be_asked_is_refused_with_a_remedy(settings, question, reason):
    with pytest.raises(InputError, match=reason):
        Issue(problem(settings, question))
