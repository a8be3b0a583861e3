"""Right numbers that are given as another player's, and initials that cross a game's letters."""

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.problems.style import Style
from generator.stories.directions import owner_in
from grader.board import Board
from grader.judges.general import Value
from grader.judges.numbers import SecurityLevel
from grader.judges.rules import Rules
from grader.judges.whose import Owner
from grader.marking import Part, mark_parts
from solver.strategic.game import Game
from tests.generator.families.support import drawn, mark_of

CROSSED = ("Yves", "Xena")


def asked(name, options, part, players=("Row", "Column")):
    family, style = family_named(name), Style(row_player=players[0], column_player=players[1])
    return Asking(family, family.restored(drawn(name, options)), style).question(part)


def scores(question, *texts):
    return [mark_of(question, text.format(question.model_answer)).score for text in texts]


@pytest.mark.parametrize(
    ("name", "options", "part"),
    [
        ("bargaining", {}, "keeps"),
        ("bargaining", {"kind": "discounting"}, "endless"),
        ("commons", {"players": 2}, "response"),
        ("commons", {"unequal": True}, "profit"),
        ("continuous", {}, "deviation"),
        ("oligopoly", {"costs": "private"}, "uninformed"),
        ("tree-matrix", {}, "row_count"),
        ("saddle", {}, "maximin"),
    ],
)
def test_the_first_players_number_given_as_the_seconds_goes_to_a_person(name, options, part):
    question = asked(name, options, part)
    assert scores(question, "Player 2 gets {}", "{} for the second player", "P2: {}", "{} (Colum)") == [None] * 4
    assert scores(question, "{}", "Player 1 gets {}", "{} because player 2 accepts") == [1] * 3


def test_names_initials_and_roles_say_whose_number_it_is():
    question = asked("bargaining", {}, "keeps", ("Bob", "Ann"))
    assert scores(question, "A gets {}", "a gets {}", "the second gets {}", "{} as player 2") == [None] * 4
    assert scores(question, "Bob keeps {}", "A payoff of {}", "player 2 accepts, so player 1 gets {}") == [1] * 3
    assert scores(question, "Player 2 gets 1") == [0]


def test_a_number_that_all_share_may_be_anybodys_but_is_no_total():
    each, total = (asked("commons", {"players": 2}, part) for part in ("equilibrium", "optimum"))
    assert scores(each, "Player 2 fishes {}", "total = {}") == [1, None]
    assert scores(total, "Player 2 fishes {}", "q1 = {}", "total = {}") == [None, None, 1]


def test_follow_through_is_not_given_for_the_other_players_number():
    parts = [
        Part(f"p.{name}", name, asked("bargaining", {"pies": "100 25"}, name), 1, Rules())
        for name in ("offers", "keeps")
    ]
    marks = [mark_parts(parts, {"p.offers": "30", "p.keeps": f"Player {n} gets 70"})["p.keeps"] for n in (1, 2)]
    assert [mark.status for mark in marks] == ["partial", "unreadable"]


@pytest.mark.parametrize(
    ("prompt", "player"),
    [
        ("If Ann cheats, what does Bob earn?", 1),
        ("What is Firm 1's profit?", 0),
        ("What is a fair price?", None),
        ("How much more does Ann earn than Bob?", None),
    ],
)
def test_a_storys_question_is_about_the_one_player_whom_it_names(prompt, player):
    owner = owner_in(prompt, (("Ann",), ("Bob",)))
    assert (owner and owner.player) == player


def test_letters_that_could_be_the_other_players_initials_go_to_a_person():
    question = asked("continuous", {}, "equilibrium", CROSSED)
    (x,), (y,) = question.key
    assert scores(question, f"Y = {x}, X = {y}", f"X = {x}, Y = {y}", f"y = {x}, x = {y}", f"Y: {x}") == [None] * 4
    assert scores(question, f"y = {y}, x = {x}", f"Xena {y}, Yves {x}", "x = 1, y = 2", "Y = 1, X = 1") == [1, 1, 0, 0]
    assert scores(asked("continuous", {}, "equilibrium"), f"Y = {y}, X = {x}", f"Y = {x}, X = {y}") == [1, 0]


@pytest.mark.parametrize(
    ("name", "options", "part", "doubtful", "right"),
    [
        ("commons", {"unequal": True}, "profit", ["cost {}", "{} in costs"], ["profit is {} after costs"]),
        ("commons", {"unequal": True}, "profit", ["total {}"], ["total profit of A is {}", "{} (B earns less)"]),
        ("commons", {"players": 2}, "response", ["total {}"], ["{}, so the total is 50", "{} (taking B as fixed)"]),
        ("commons", {"players": 2}, "optimum", ["{} for B"], ["{} (split between A and B)"]),
        ("continuous", {}, "deviation", ["the total is {}"], ["x = {}"]),
        ("oligopoly", {"costs": "private"}, "uninformed", ["total {}"], ["{}, using firm 2's expected output"]),
        ("vcg", {}, "total", ["Player 1 gets {}", "A gets {}"], ["a total of {}", "{} altogether"]),
        ("vcg", {}, "revenue", ["Player 1 gets {}"], ["the seller gets {}", "{} (all from A)"]),
        ("mean-payoff", {}, "value", ["Min gets {}", "{} for Min"], ["Max gets {}", "Min can hold it to {}"]),
        ("bargaining", {}, "keeps", ["{}, which B keeps"], ["{} (B gets the rest)", "{}, so B gets 8"]),
        ("opponent-models", {}, "random_payoff", ["the opponent gets {}"], ["{} against a random opponent"]),
        # C wins this auction.
        ("auction", {}, "price", ["Player 2 pays {}", "Row pays {}", "P1: {}"], ["{} (bid by A)", "cost {}"]),
    ],
)
def test_a_label_for_another_number_goes_to_a_person_but_a_remark_does_not(name, options, part, doubtful, right):
    assert scores(asked(name, options, part), *doubtful, *right) == [None] * len(doubtful) + [1] * len(right)


def test_a_vertex_is_not_read_as_the_initial_of_min():
    assert scores(asked("mean-payoff", {}, "value", ("Bob", "Ann")), "A: {}", "Ann gets {}") == [1, None]


@pytest.mark.parametrize("players", [("Bob", "Ann"), ("Firm B", "Firm A")])
@pytest.mark.parametrize(
    ("name", "options", "part"),
    [
        ("alpha-beta", {}, "value"),
        ("bargaining", {"kind": "discounting"}, "endless"),
        ("mean-payoff", {}, "value"),
        ("tree-matrix", {}, "row_count"),
    ],
)
def test_an_answer_may_name_its_owner_as_the_sheet_does(name, options, part, players):
    own, other = players
    assert scores(asked(name, options, part, players), own + ": {}", own + ": 97", other + ": {}") == [1, 0, None]


@pytest.mark.parametrize(("text", "score"), [("pW = 40", 1), ("pR = 40", None), ("p_R = 40", None)])
def test_a_players_initial_may_be_a_subscript(text, score):
    question = Value(key=40, owner=Owner(1, (("Rye",), ("Wheat",))))
    assert mark_of(question, text).score == score


@pytest.mark.parametrize(("verb", "score"), [(" pays", 1), (" gets", None), (" wins", None), ("'s payoff is", None)])
def test_column_does_not_receive_the_minimax(verb, score):
    board = Board(Game(("R1", "R2"), ("C1", "C2"), ((4, 5), (1, 2))))
    assert mark_of(SecurityLevel(board=board, name="minimax", key=4), f"Column{verb} 4").score == score
