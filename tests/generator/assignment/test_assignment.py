from fractions import Fraction

import pytest

import gamedrill
from gamedrill import InputError
from generator.prose.markdown import parse
from generator.prose.maths import is_allowed
from grader.issued.prose import Items, Paragraph, Span
from tests.support import DRAWN, HEAD

DOM = '[[problem]]\nid = "dom"\nfamily = "dominance"\n'
COORDINATION = "game = { row_payoffs = [[2, 0], [0, 1]], col_payoffs = [[1, 0], [0, 2]] }\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD, "[[problem]]"),
        ('id = "hw"\n' + DOM, '"seed" is missing'),
        (HEAD + "titel = 1\n" + DOM, 'Did you mean "title"'),
        (HEAD + DOM + "size = 4x4", "line 7, column 9). Write each setting as name = value, with text in quotes"),
        (HEAD + DOM + "size = “4x4”", "curly quotes"),
        (HEAD + DOM + 'story = "$\\le$"', "single quotes"),
        (HEAD + DOM + "rounds = " + "[" * 5000, "nest too deeply"),
        (HEAD + DOM + "points = " + "9" * 5000, "too many digits"),
        (HEAD + DOM + "rounds = 9", 'problem 1 ("dom"): a 4x4 game takes at most 6 rounds'),
        (HEAD + DOM + 'story = "$\\frac{1}{2}$"', "a backslash was lost"),
        (HEAD + DOM + 'story = "$a \\times b$"', "a backslash was lost"),
        (HEAD + DOM + "zero_sum = True", "in small letters"),
        (HEAD + DOM + "game = { row_payoffs = [[1/2]] }", '"1/2"'),
        (HEAD + DOM + "game = {\nrow_payoffs = 1 }", "on one line"),
        (HEAD + DOM + "size = [3, 4]", 'size = "3x4"'),
        (HEAD + DOM + "rounds = true", "rounds: "),
        (HEAD + DOM + "points = -1", "points: "),
        (HEAD + DOM + "points = nan", "points: "),
        (HEAD + DOM + DOM.replace('"dom"', '"DOM"'), "an earlier problem has this id"),
        (HEAD + DOM.replace('"dom"', '"a.b"'), "letters, digits"),
        (HEAD + DOM + 'parts = ["ordre"]', 'Did you mean "order"'),
        (HEAD + DOM + "parts = []", "parts: ask from 1"),
        (HEAD + DOM + "weights = { payoffs = 2 }", 'weights: there is no part "payoffs"'),
        (HEAD + DOM + "weights = [0, 0]", "are all zero"),
        (HEAD + DOM + 'game = "nowhere.json"', "nowhere.json: there is no such file"),
        (HEAD + DOM + COORDINATION + "rounds = 2", "rounds cannot be used when you give your own game"),
        (HEAD + DOM + COORDINATION + 'parts = ["payoffs"]', "cannot be asked of this game"),
        (HEAD + DOM.replace("dominance", "saddle") + COORDINATION, "zero-sum"),
        (HEAD + DOM + 'style.row_labels = "Up, Down"', "the game needs 4"),
        (HEAD + DOM + 'style.row_labels = "1, 2, 3, 4"', "could be misread"),
        (HEAD + DOM + 'marking.attempt = "best"', "whole assignment"),
        (HEAD + '[style]\nrow_player = "Column"\n' + DOM, "both players"),
        (HEAD + "[marking]\nfollow_through = 50\n" + DOM, '"50%"'),
        (HEAD + '[deadline]\ndue = "2/3/2026"\n' + DOM, "year first"),
        (HEAD + '[deadline]\npenalty = "10%"\n' + DOM, "needs a due date"),
        (HEAD + '[deadline]\ntimezone = "Mars"\n' + DOM, "not a time zone"),
        (HEAD + 'templates = "mine"\n' + DOM, "there is no folder"),
    ],
    ids=lambda text: text[-30:],
)
def test_errors_name_the_place_and_the_remedy(course, text, message):
    with pytest.raises(InputError) as error:
        gamedrill.load(course.write("hw.toml", text))
    assert message in str(error.value)
    assert "hw.toml: " in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(course, encoding):
    text = (HEAD.replace("Homework", "Übung") + DRAWN).replace("\n", "\r\n")
    assert gamedrill.load(course.write("hw.toml", text.encode(encoding))).title == "Übung 3"


@pytest.mark.parametrize(
    "due", ['"14/03/2026 23:59"', '"March 14, 2026 11:59 pm"', '"2026-03-14"', "2026-03-14", "2026-03-14T23:59:00"]
)
def test_a_due_date_in_any_form_that_has_one_meaning(course, due):
    assignment = gamedrill.load(course.write("hw.toml", f"{HEAD}deadline.due = {due}\n{DOM}"))
    assert str(assignment.policy.deadline.due) == "2026-03-14 23:59:00"


def test_points_are_shared_exactly(course):
    body = (
        DOM + 'points = 0.1\nparts = ["dominated", "order", "solution"]\nweights = { order = 4 }\ndrop = ["solution"]'
    )
    (problem,) = gamedrill.load(course.write("hw.toml", HEAD + body)).problems
    assert problem.points == {"dominated": Fraction(1, 60), "order": Fraction(1, 15), "solution": 0}


def test_markdown_keeps_money_and_markup_as_text():
    text = r"Pay $5 or $10. <b>A_B</b> &amp; [x](y) $\input{secret}$ # 1"
    assert parse(text) == (Paragraph((Span(text),)),)
    first, second = parse("*Let* $p \\le \\frac{1}{2}$.\n\n- one\n- two")
    assert first.spans[0] == Span("Let", italic=True)
    assert Span(r"p \le \frac{1}{2}", "maths") in first.spans
    assert isinstance(second, Items)


@pytest.mark.parametrize("text", ["- " * 3000 + "x", "*" * 9000 + "x" + "*" * 9000, "*a " * 2000 + "x" + " a*" * 2000])
def test_deep_markdown_stays_flat_text(text):
    (paragraph,) = parse(text)
    assert "x" in "".join(span.text for span in paragraph.spans)


@pytest.mark.parametrize(
    "tex", [r"\input{x}", "^^41", "a^b^c", r"\frac{1}", "{a", "a}", "a & b", "#1", "50%", r"\left( a", r'\text{"}']
)
def test_maths_that_could_do_harm_or_fail_is_not_allowed(tex):
    assert not is_allowed(tex)
