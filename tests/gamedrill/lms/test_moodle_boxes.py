"""What Moodle makes of a typed number, and what its review says that a part is worth."""

import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamedrill.lms.moodle import _cloze
from grader.answers.forms import Number
from grader.reading.numbers import Written
from tests.gamedrill.lms.readers import read_moodle
from tests.gamedrill.lms.test_quizzes import pools, problem

SADDLE = "game = { row_payoffs = [[3, 5, 4, 6, 7], [1, 9, 0, 2, 2], [2, 0, 8, 1, 1]] }"


def question_with(field):
    text = f"<questiontext><text>{{1:{field}}}</text></questiontext><name><text>Box</text></name>"
    category = '<question type="category"><category><text>All</text></category></question>'
    return read_moodle(f'<quiz>{category}<question type="cloze">{text}</question></quiz>')["All"][0]


def box(key, places=2):
    return question_with(_cloze(Number("", Fraction(key)), places))


def test_a_fraction_is_not_taken_for_its_numerator(course):
    assert question_with("NUMERICAL:=3:0").score("3/4") == 1
    ((question,),) = pools(course, problem("saddle", SADDLE, 'parts = ["maximin"]'), "moodle")
    assert (question.score("3"), question.score("3/4")) == (1, 0)
    assert "a fraction in lowest terms" in question.text.text


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("3", "3|+3| 3 |3.|3.0|3,0|3.00|3.000000", "3/4|3 1/2|3:4|3+1|3 or 4|30|-3|3.5|3.01|3.0000/4|13|"),
        ("0", "0|0.0|0.00|.0", "0.01|10|."),
        ("40", "40|40.0", "4|400"),
        ("3/4", "3/4|3 / 4|0.75|.75|0,75|0.750", "3|0.7|0.8|0.75/2|3/40|-3/4"),
        ("-2/3", "-2/3|-0.67|-0.66|-.667|-0,6667|-0.666666667", "2/3|0.67|-0.7|-0.65|-2"),
        ("3/2", "3/2|1 1/2|1.5|1.50", "1|2|11/2"),
    ],
)
def test_a_box_takes_the_usual_spellings_of_its_key_and_no_other_number(key, right, wrong):
    question = box(key)
    assert [text for text in right.split("|") if not question.score(text)] == []
    assert [text for text in wrong.split("|") if question.score(text)] == []
    assert question.controls[0].options[0] == key


@given(st.fractions(-50, 50, max_denominator=30000), st.integers(2, 3), st.integers(0, 5))
def test_a_box_takes_the_decimals_that_our_grader_takes(key, asked, further):
    question, places = box(key, asked), asked + further
    unit = Fraction(1, 10**places)
    for step in (-1, 0, 1, 2):
        value = (key // unit + step) * unit
        typed = f"{float(value):.{places}f}"
        if value and Written(value, places).stands_for(key, asked):
            assert question.score(typed) == 1
        assert not question.score(typed) or abs(value - key) <= Fraction(1, 10**asked)


@pytest.mark.parametrize(
    ("parts", "points", "worths"),
    [
        (["column_maxima", "maximin"], 4, ["5 marks, scaled to 2 points"] * 2),
        (["row_minima", "maximin"], 6, ["3 points"] * 2),
        (["maximin", "minimax", "saddles"], 10, ["1 mark, scaled to 3.33 points"] * 3),
    ],
)
def test_a_review_shows_each_part_out_of_what_its_heading_says(course, parts, points, worths):
    ((question,),) = pools(course, problem("saddle", SADDLE, f"parts = {parts}", f"points = {points}"), "moodle")
    stated = dict(re.findall(r"(1[a-z]) \((.*?)\)", question.text.text))
    assert {number: float(worth.split()[0]) for number, worth in stated.items()} == question.out_of
    assert list(stated.values()) == worths
    total = sum(question.out_of.values())
    assert (f"marked out of {total}," in question.text.text) == (total != points)


def test_a_threshold_may_be_rounded_up_in_a_quiz_too():
    number = Number("", Fraction(1, 3), is_threshold=True)
    question = question_with(_cloze(number, 2))
    assert [question.score(text) for text in ("0.34", "0.334", "0.33", "0.35", "0.4")] == [1, 1, 1, 0, 0]
    assert box("1/3").score("0.34") == 0
