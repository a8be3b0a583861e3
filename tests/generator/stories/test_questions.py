"""An instructor's own questions: their keys, mistakes, follow-through, choices and pools."""

from collections import Counter
from fractions import Fraction

import pytest

from generator.stories.texts import plain_text
from inputs.errors import InputError
from tests.generator.stories.support import ADVERTS, Issue, problem

MARKET = "numbers = { a = 180, c = 30 }"
CHOICES = """choices = ["It rises.", "It falls", "It stays at $\\\\frac{1}{2}$", "None of these"]
right = "It falls"
mistakes = { "It rises." = "Supply has grown." }"""


def letter_of(issue, text, student=0, part="uu"):
    question = issue.question(part, student)
    return question.options[question.texts.index(text)]


def test_her_mistake_is_named_in_her_own_words():
    issue = Issue(ADVERTS)
    cost = issue.numbers()["c"]
    mark = issue.marks(saving=str(2 * cost))["saving"]
    assert (mark.score, mark.mistake) == (0, "ads.saving: 2*c")
    assert mark.feedback.endswith(" That is the gain of both firms together.")
    assert plain_text(issue.written().parts["saving"].solution).endswith(f"and save {cost}.")


@pytest.mark.parametrize(
    ("keys", "answer", "status"),
    [
        ('number = "(a - c)/3"', "50", "correct"),
        ('number = "a/7"', "25.71", "correct"),
        ('number = "a/7"', "25", "wrong"),
        ('number = "sqrt(c)"', "5.48", "correct"),
        ('number = "sqrt(c)"', "√30", "correct"),
        ("number = 0.35", "7/20", "correct"),
        ('number = "c"\nunits = "tonnes"', "30 tonnes", "correct"),
        ('number = "c"\nprompt = "How many boats go out?"', "30 boats", "correct"),
        ('number = "c"\nprompt = "She has <<a>> million. How many million are left?"', "$30 million", "correct"),
        ('number = "c"\nprompt = "She has <<a>> million. How many million are left?"', "30000000", "correct"),
        ('number = "c*10^6"\nprompt = "She has <<a>> million. What is left?"', "30 million", "unreadable"),
        ('number = "c"\nprompt = "She has <<a>> less. What is left?"', "30 less", "unreadable"),
        ('number = "c"\nprompt = "What percentage vote?"', "30%", "correct"),
        ('number = "c"\nprompt = "What percentage vote?"', "40%", "wrong"),
        ('number = "c"', "30%", "wrong"),
        ('formula = "(a - c - y)/2"\nvariables = ["y"]', "75 - 0.5y", "correct"),
        ('formula = "x = (a - c - y)/2"\nvariables = "y"', "75 - y", "wrong"),
        ('formula = "max(0, (a - c - y)/2)"\nvariables = ["0 <= y <= a - c"]', "75 - y/2", "correct"),
        ('range = "c <= t < a"\nvariables = ["t"]', "[30, 180)", "correct"),
        ('range = "c <= t < a"\nvariables = ["t"]', "30 < t < 180", "partial"),
        ('range = "d >= c/a"\nvariables = ["0 < d < 1"]', "1/6 <= d < 1", "correct"),
        ('range = "t > a and c > a"\nvariables = ["t"]', "none", "correct"),
        ('range = "c/(1 - d) >= a"\nvariables = ["0 < d < 1"]', "d >= 5/6", "correct"),
        ('range = "all"\nvariables = ["t"]', "all", "correct"),
    ],
)
def test_an_answer_is_marked_against_her_key(keys, answer, status):
    assert Issue(problem(MARKET, keys)).mark(answer).status == status


def test_the_sheet_states_the_range_outside_which_nothing_counts():
    prompt = Issue(problem(MARKET, 'formula = "y"\nvariables = ["0 <= y <= a - c"]')).prompt()
    assert prompt == "What? Give a formula in y, for 0 ≤ y ≤ 150."


def test_without_a_solution_the_arithmetic_is_shown():
    assert (
        plain_text(Issue(problem(MARKET, 'number = "(a - c)/3"')).written().parts["uu"].solution) == "(180 - 30)/3 = 50"
    )


@pytest.mark.parametrize(
    ("first", "second", "right", "own"),
    [
        ('number = "(a - c)/3"', 'number = "a - 2*uu"', ("50", "80"), ("40", "100")),
        ('number = "(a - c)/3"', 'number = "80"\nfollows = "a - 2*answer(uu)"', ("50", "80"), ("40", "100")),
        ('formula = "75 - y/2"\nvariables = "y"', 'number = "uu(c)"', ("75 - y/2", "60"), ("90 - y/2", "75")),
        ('number = "c"', 'formula = "uu*y"\nvariables = "y"', ("30", "30y"), ("3", "3y")),
        ('number = "c"', 'range = "t > uu"\nvariables = "t"', ("30", "t > 30"), ("3", "t > 3")),
        ('number = "c"', 'right = { Yes = "uu > 9", No = "uu <= 9" }', ("30", "yes"), ("3", "no")),
    ],
)
def test_a_key_that_uses_an_earlier_answer_follows_through(first, second, right, own):
    issue = Issue(problem(MARKET, first, second))
    assert [m.score for m in issue.marks(uu=right[0], vv=right[1]).values()] == [5, 5]
    assert [m.score for m in issue.marks(uu=own[0], vv=own[1]).values()] == [0, Fraction(5, 2)]
    assert [m.score for m in issue.marks(uu=right[0], vv=own[1]).values()] == [5, 0]


PENNIES = 'family = "matrix"\ngame = { rows = ["Up", "Down"], cols = ["Left", "Right"], payoffs = [["3, 0", "0, 1"], ["0, 2", "1, 0"]] }\n'


def test_a_key_may_use_a_fact_or_the_answer_to_a_part_of_the_family():
    issue = Issue(problem(PENNIES + 'parts = ["row_mix"]', 'number = "90*answer(row_mix, Up)"', 'number = "mix(Left)"'))
    assert (issue.question("uu").key, issue.question("vv").key) == (60, Fraction(1, 4))
    assert issue.marks(row_mix="1/3, 2/3", uu="30")["uu"].status == "partial"


def test_a_question_with_the_name_of_a_familys_part_is_not_taken_for_it():
    issue = Issue(problem(PENNIES + 'parts = ["best_responses", "equilibria"]', 'id = "best_responses"\nnumber = 4'))
    marks = issue.marks(best_responses="3", equilibria="(Up, Left)")
    assert [mark.status for mark in marks.values()] == ["wrong", "wrong"]


def test_the_right_choice_falls_on_each_letter_alike():
    issue = Issue(problem("", CHOICES), 150)
    letters = Counter(issue.question(student=n).model_answer for n in range(150))
    assert letters.keys() == set("ABC") and min(letters.values()) > 30
    assert {letter_of(issue, "None of these", n) for n in range(150)} == {"D"}
    assert not issue.issuer.warnings


def test_a_choice_is_answered_by_its_letter_or_its_words():
    issue = Issue(problem("", CHOICES))
    right, wrong = letter_of(issue, "It falls"), letter_of(issue, "It rises.")
    assert f"{right}. It falls" in issue.prompt()
    for answer in (
        right,
        f"({right.lower()})",
        "it falls.",
        f"{right}. It falls",
        f"{right}, because the demand is lower",
    ):
        assert issue.mark(answer).status == "correct", answer
    for answer in (f"{right} - It falls", f"{right} is correct", f"{right}, since none would deviate"):
        assert issue.mark(answer).status == "correct", answer
    for answer in (wrong, "It rises", "none", "It stays at 1/2"):
        assert issue.mark(answer).status == "wrong", answer
    for answer in (f"{right}. It rises", f"{right} or {wrong}", "It never falls", "not it falls", "2", "E"):
        assert issue.mark(answer).status == "unreadable", answer
    assert issue.mark(wrong).feedback == f"{wrong} is not right. Supply has grown."


@pytest.mark.parametrize("choices", [("A", "B", "C"), ("Firm A", "Firm B", "Both"), ("a", "b"), ("A wins", "B wins")])
def test_no_letter_of_the_sheet_is_a_word_in_a_choice(choices):
    issue = Issue(problem("", f"choices = {list(choices)}\nright = '{choices[1]}'"), 6)
    for n in range(6):
        assert set(issue.question(student=n).options).isdisjoint("ABC")
        assert (issue.mark(choices[1], n).status, issue.mark(choices[0], n).status) == ("correct", "wrong")


@pytest.mark.parametrize("choices", [("2", "1/2", "-2", "2.5", "12"), ("Yes", "Yes, but only once", "No", "No one")])
def test_a_choice_is_not_taken_for_another_that_it_holds(choices):
    issue = Issue(problem("", f"choices = {list(choices)}\nright = '{choices[0]}'"))
    assert [issue.mark(text).read_as for text in choices] == [letter_of(issue, text) for text in choices]


def test_a_list_of_right_choices_asks_for_all_unless_she_says_otherwise():
    keys = 'choices = ["Red", "Green", "Blue", "Grey"]\nright = ["Red", "Blue"]'
    issue = Issue(problem("", keys))
    assert "Choose all that apply" in issue.prompt()
    assert [issue.mark(text).score for text in ("blue and red", "Red", "Red, Grey", "all")] == [10, 5, 0, 0]
    issue = Issue(problem("", keys + "\nseveral = false"))
    assert "Choose one" in issue.prompt() and [issue.mark(text).score for text in ("Red", "Blue", "Grey")] == [
        10,
        10,
        0,
    ]


def test_conditions_decide_the_right_choice_and_every_sheet_asks_alike():
    one = 'choices = ["Yes", "No"]\nright = { Yes = "k > 5", No = "k <= 5" }'
    many = 'right = { Even = "whole(k/2)", Large = "k > 5" }'
    issue = Issue(problem('numbers = { k = "1..10" }', one, many), 10)
    for n in range(10):
        k = issue.numbers(n)["k"]
        true = [word for word, holds in (("Even", k % 2 == 0), ("Large", k > 5)) if holds]
        marks = issue.marks(n, uu="yes" if k > 5 else "no", vv=", ".join(true) or "none")
        assert [mark.score for mark in marks.values()] == [5, 5]
        assert "Choose one" in issue.prompt("uu", n) and "Choose all" in issue.prompt("vv", n)


def test_numbers_are_drawn_again_if_two_choices_come_to_the_same():
    issue = Issue(problem('numbers = { k = "1..4" }', 'choices = ["<<k*k>>", "<<2*k>>"]\nright = "<<2*k>>"'), 3)
    assert {issue.numbers(n)["k"] for n in range(3)} == {1, 3, 4}


def test_a_pool_gives_each_student_some_of_its_questions():
    issue = Issue(problem("pool = 2", *(f'prompt = "Say {n}."\nnumber = {n}' for n in range(5))), 40)
    drawn = [[issue.question(part, n).key for part in ("q1", "q2")] for n in range(40)]
    assert all(first != second for first, second in drawn) and {key for pair in drawn for key in pair} == set(range(5))
    assert issue.prompt("q2", 7) == f"Say {drawn[7][1]}."
    assert issue.marks(7, q1=str(drawn[7][0]))["q1"].score == 5


@pytest.mark.parametrize(
    ("settings", "keys", "message"),
    [
        ("", "", "needs just one key"),
        ("", 'number = 1\nformula = "y"', "needs just one key"),
        ("", 'formula = "y"', '"variables" is missing'),
        ("", 'number = 1\nsoluton = "x"', 'Did you mean "solution"'),
        (MARKET, 'formula = "y"\nvariables = ["a"]', "does not name one new letter"),
        (MARKET, 'formula = "y + z"\nvariables = ["y"]', '"z" is not known'),
        (MARKET, 'range = "s < t"\nvariables = ["s", "t"]', "a range has one letter"),
        (MARKET, 'number = "1/(c - 30)"', "number: .*divides by zero"),
        (MARKET, 'number = 1\nmistakes = { "1/(c - 30)" = "No." }', "mistakes: .*divides by zero"),
        (MARKET, 'number = "uu"', '"uu" is not known'),
        ("", 'choices = ["Yes", "No"]\nright = "Maybe"', 'right: there is no choice "Maybe"'),
        ("", 'choices = ["Yes", "No"]', '"right" is missing'),
        ("", 'choices = ["Yes", "yes"]\nright = "Yes"', "read the same"),
        ("", 'choices = ["Yes"]\nright = "Yes"', "give 2 to 10"),
        ("pool = 2", "number = 1", "pool: it has only 1 question"),
        ('pool = 1\ndrop = ["uu"]', "number = 1", "is drawn from a pool"),
        (PENNIES, 'number = "answer(equilibria)"', "is not one number or formula"),
        (PENNIES, 'number = "answer(row_mix, Up)"', 'uses the answer to "row_mix". Add that to parts'),
    ],
)
def test_a_faulty_question_is_refused_with_its_place(settings, keys, message):
    with pytest.raises(InputError, match=message):
        Issue(problem(settings, keys), 0)


def test_a_rule_that_does_not_give_the_key_is_refused():
    with pytest.raises(InputError, match=r'question "vv": .*does not give the key'):
        Issue(problem(MARKET, "number = 50", 'number = 80\nfollows = "a - uu"'), 0)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("round_up(a/2)", "4"),
        ("round_up(a - 1)", "6"),
        ("round_down(-a/2)", "-4"),
        ("round(-a/2)", "-4"),
        ("round(a/3, 2)", "233/100"),
        ("round_up(sqrt(a))", "3"),
    ],
)
def test_a_key_may_be_rounded(key, value):
    issue = Issue(problem("numbers = { a = 7 }", f'number = "{key}"'))
    assert issue.mark(value).score == issue.mark(value).max


def test_a_rounded_key_follows_an_earlier_answer():
    marks = Issue(problem("", 'number = "7/2"', 'number = "round_up(uu)"')).marks(uu="4.2", vv="5")
    assert marks["vv"].score == marks["vv"].max / 2


@pytest.mark.parametrize(
    ("question", "remedy"),
    [('number = "ceil(a/2)"', "write round_up"), ('formula = "round(y)"\nvariables = "y"', "cannot be rounded")],
)
def test_rounding_that_cannot_be_done_is_explained(question, remedy):
    with pytest.raises(InputError, match=remedy):
        Issue(problem("numbers = { a = 7 }", question))


def test_text_prints_a_sum_of_rounded_numbers():
    issue = Issue(problem("numbers = { a = 7 }", 'prompt = "Is it <<round(a/2) + round(a/3)>>?"\nnumber = 1'))
    assert issue.prompt() == "Is it 6?"


@pytest.mark.parametrize(
    ("answer", "share"),
    [("x = 0, x = 12", 1), ("x = 12 and x = 0", 1), ("x = 12", 0.5), ("x = 12 or x = 5", 0), ("0 <= x <= 12", 0)],
)
def test_each_single_value_of_a_range_earns_its_share(answer, share):
    mark = Issue(problem("", 'range = "x*(x - 12) = 0"\nvariables = "x"')).mark(answer)
    assert mark.score == share * mark.max


def test_feedback_says_what_a_rounded_end_stands_for():
    issue = Issue(problem("", 'range = "16*q > 7"\nvariables = "q"'))
    assert "was read as 7/16" in issue.mark("q >= 0.44").feedback
    assert "was read as" not in issue.mark("q >= 7/16").feedback
    assert "Solve it for" in plain_text(issue.written().parts["uu"].solution)
