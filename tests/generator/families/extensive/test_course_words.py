"""Bargaining and poker use the course's names and currency, and read answers that repeat them."""

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.problems.style import Style
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, Status, mark_parts
from tests.generator.families.test_wording import plain_text

STYLE = Style(row_player="Ann", column_player="Bob", currency="Swiss francs")


def sheet(name, style=STYLE, **options):
    family = family_named(name)
    (chosen,) = family.combinations(family.choices(options))
    problem = family.draw(chosen, Stream("words"))
    return Asking(family, problem, style, Templates({}), list(Asking(family, problem).questions()))


@pytest.mark.parametrize(
    ("name", "options", "used"),
    [
        ("bargaining", {"kind": "ultimatum"}, ("Ann", "Bob", "Swiss francs")),
        ("bargaining", {"kind": "discounting"}, ("Ann", "Bob")),
        ("bargaining", {"kind": "pirates"}, ("Swiss francs",)),
        ("poker", {}, ("Ann", "Bob", "Swiss francs")),
    ],
)
def test_a_sheet_uses_the_words_of_the_course(name, options, used):
    asking = sheet(name, **options)
    assert all(word in plain_text(asking.statement()) for word in used)
    text = " ".join(plain_text(asking.prose(use, part)) for part in asking.parts for use in ("ask", "solve", "hint"))
    assert not any(word in text for word in ("coin", "chip", "pound", "first player", "second player"))
    assert "Ann" not in used or " A " not in text.replace(". A ", "")


def is_right(question, text):
    return mark_parts([Part("p.x", "x", question, 1, Rules())], {"p.x": text})["p.x"].status is Status.CORRECT


@pytest.mark.parametrize(("name", "part", "verb"), [("bargaining", "keeps", "keeps"), ("poker", "payoff", "earns")])
def test_an_answer_may_repeat_them(name, part, verb):
    question = sheet(name).question(part)
    assert is_right(question, f"Ann {verb} {question.model_answer} Swiss francs")


def test_the_right_amount_for_the_wrong_player_is_not_marked_right():
    question = sheet("bargaining", Style(row_player="Player 1", column_player="Player 2")).question("keeps")
    assert is_right(question, f"Player 1 keeps {question.model_answer}")
    assert not is_right(question, f"Player 2 keeps {question.model_answer}")
