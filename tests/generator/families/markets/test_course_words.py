"""The course's names and currency in the markets, and the numbering of their solutions' steps."""

from dataclasses import replace
from functools import cache

import pytest

from generator.catalogue import family_named
from generator.problems.style import Style
from grader.issued.prose import Items, Paragraph
from tests.generator.families.support import asking, drawn, mark_of
from tests.generator.families.test_wording import plain_text

COURSE = Style(row_player="Rose", column_player="Colin", currency="rupees")


@cache
def game_of(name):
    if name == "commons":
        return drawn(name, {"kind": "cournot", "price": "100 1", "costs": "10 40"})
    if name == "coalitions":
        return family_named(name).read({"pie": 50, "disagreement": [30, 0]})
    family = family_named(name)
    market = {"price": "100 - Q", "costs": [10, 40]}
    game = {"choices": ["x >= 0", "y >= 0"], "payoffs": ["(90 - x - y)*x", "(60 - x - y)*y"]}
    return family.kind.from_game(family.read(market if name == "oligopoly" else game), family.defaults, None)


def sheet(name, style, *parts):
    return replace(asking(name, game_of(name), parts), style=style)


# A family, a part with a number for each player, the usual names, and the key.
PAIRS = [
    ("commons", "equilibrium", ("A", "B"), (40, 10)),
    ("coalitions", "nash", ("A", "B"), (40, 10)),
    ("oligopoly", "equilibrium", ("Firm 1", "Firm 2"), (40, 10)),
    ("oligopoly", "profits", ("Firm 1", "Firm 2"), (1600, 100)),
    ("continuous", "equilibrium", ("Player 1", "Player 2"), (40, 10)),
    ("continuous", "payoffs", ("Player 1", "Player 2"), (1600, 100)),
]


@pytest.mark.parametrize(("name", "part", "usual", "key"), PAIRS)
def test_the_names_of_the_course_are_printed_and_read(name, part, usual, key):
    asked = sheet(name, COURSE, part)
    text = plain_text((asked.statement(), *(asked.prose(use, part) for use in ("ask", "hint", "solve"))))
    assert "Rose" in text and "Colin" in text and f"{usual[1]} " not in text
    answers = [
        f"Colin {key[1]}, Rose {key[0]}",
        f"{usual[1]}: {key[1]}; {usual[0]}: {key[0]}",
        f"Colin {key[0]}, Rose {key[1]}",
    ]
    assert [mark_of(asked.question(part), answer).score for answer in answers] == [1, 1, 0]


@pytest.mark.parametrize(("name", "part", "usual", "key"), PAIRS)
@pytest.mark.parametrize(
    "names", [("1", "2"), ("I", "II"), ("y", "x"), ("B", "A"), ("Firm 2", "Firm 1"), ("Firm", "Union"), ("P2", "P1")]
)
def test_awkward_names_never_spoil_a_right_answer(name, part, usual, key, names):
    asked = sheet(name, Style(row_player=names[0], column_player=names[1]), part)
    first, second = asked.problem.player_names
    question = asked.question(part)
    for answer in (question.model_answer, f"{second}: {key[1]}; {first}: {key[0]}", f"{key[0]}, {key[1]}"):
        assert mark_of(question, answer).score == 1, answer


def test_a_game_keeps_the_names_that_it_gives():
    family = family_named("oligopoly")
    market = family.read({"players": ["Red", "Blue"], "price": "100 - Q", "costs": 10})
    assert family.kind.from_game(market, family.defaults, None).worded(COURSE).player_names == ("Red", "Blue")


@pytest.mark.parametrize(
    ("name", "part", "answer"),
    [
        ("commons", "profit", "Rose makes 1600 rupees"),
        ("oligopoly", "price", "50 rupees"),
        ("oligopoly", "profits", "1600 rupees, 100 rupees"),
        ("continuous", "payoffs", "Rose 1600 rupees, Colin 100 rupees"),
        ("coalitions", "nash", "Rose gets x = 40 rupees and Colin gets y = 10 rupees"),
    ],
)
def test_the_currency_of_the_course_may_stand_in_an_answer(name, part, answer):
    assert mark_of(sheet(name, COURSE, part).question(part), answer).score == 1


def test_steps_from_several_macros_make_one_list_and_a_single_step_has_no_number():
    (alone,) = sheet("oligopoly", Style(), "price").prose("solve", "price")
    assert isinstance(alone, Items) and (alone.start, len(alone.items)) == (1, 6)
    (after,) = sheet("oligopoly", Style(), "equilibrium", "price").prose("solve", "price")
    assert isinstance(after, Paragraph)
