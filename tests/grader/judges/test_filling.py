"""Reading and marking a game that is made from its story."""

from fractions import Fraction

import pytest

from grader.board import Board, Cast
from grader.judges.filling import FilledMatrix, FilledTree, Joined
from grader.judges.rules import Rules
from grader.reading.errors import UnreadableError
from solver.formats.json_trees import tree_from_json
from solver.strategic.game import Game

FIRST, SECOND = ((3, 0), (5, -1)), ((4, 6), (2, Fraction(1, 2)))
PRICES = ("$2", "$4")


def matrix(rows=("Up", "Down"), cols=("Left", "Right"), first=FIRST, second=SECOND):
    return FilledMatrix(board=Board(Game(rows, cols, first, second), ("Acme", "Bolt")))


def blind(fight, share, name="s"):
    return {"player": 2, "set": name, "moves": {"Fight": fight, "Share": share}}


DEMAND = {"chances": ["1/3", "2/3"], "moves": {"Boom": blind([-7, 13], [9, 9]), "Slump": blind([-14, -7], [0, 1])}}
TREE = FilledTree(cast=Cast(), tree=tree_from_json({"player": 1, "moves": {"Out": [0, 41], "Enter": DEMAND}}))
FOUR = {move: blind([1, 2], [3, 4], name) for move, name in zip("ABCD", "sstt", strict=True)}
JOINED = Joined(cast=Cast(), tree=tree_from_json({"player": 1, "moves": FOUR}))
ZERO_SUM, SHARED = matrix(second=None), matrix(("Work", "Shirk"), ("Work", "Shirk"))


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (matrix(), "3,4 0,6; 5,2 -1,1/2"),
        (matrix(), "(3, 4) (0, 6)\n(5, 2) (−1, ½)"),
        (matrix(), "3,4 0,6 / 5,2 -1,0.5"),
        (matrix(), "Up: (3,4), (0,6); Down: (5,2), (-1,0.5)"),
        (matrix(), "Row 2: (5,2), (-1,0.5); Row 1: (3,4), (0,6)"),
        (matrix(), "Left: (3,4), (5,2); Right: (0,6), (-1,0.5)"),
        (matrix(), "Up/Left: 3,4; (Up, Right) = (0,6); DL: Bolt 2, Acme 5; Right, Down -> -1, .5"),
        (matrix(), "Up: Left 3,4, Right 0,6; Down: Right -1,0.5, Left 5,2"),
        (matrix(), "| | Left | Right |\n|---|---|---|\n| Up | 3,4 | 0,6 |\n| Down | 5,2 | -1,0.5 |"),
        (matrix(), r"\begin{pmatrix} 3,4 & 0,6 \\ 5,2 & -1,\frac12 \end{pmatrix}"),
        (matrix(), "Bolt: 4, 6, 2, 0.5; Acme: 3, 0, 5, -1"),
        (SHARED, "Work Shirk\nWork 3,4 0,6\nShirk 5,2 -1,.5"),
        (SHARED, "WW: 3,4; WS: 0,6; Bolt Work, Acme Shirk: 5,2; SS: -1,.5"),
        (matrix(PRICES, PRICES, ((2, 4), (4, 2)), ((2, 0), (2, 4))), "($2, $2), ($4, $0); ($4, $2), ($2, $4)"),
        (matrix(PRICES, PRICES, ((2, 4), (4, 2)), ((2, 0), (2, 4))), "$4: 4,2 2,4\n($2, $4): 4, 0; $2/$2 = 2, 2"),
        (ZERO_SUM, "3 0; 5 -1"),
        (ZERO_SUM, "(3,-3), (0,0), (5,-5), (-1,1)"),
        (TREE, "a=(0,41), b=(-7,13), c=(9,9), d=(-14,-7), e=(0,1), p1=0.33, p2=66.7%"),
        (TREE, "(0,41), (-7,13), (9,9), (-14,-7), (0,1), 1/3, 2/3"),
        (TREE, "Boom: 1/3; Slump: 2/3; Out: 0,41; Enter, Boom, Fight: -7,13; c 9 9; e) 0,1; leaf d: -14,-7"),
        (JOINED, "{x1}, {x5, x4}, {x2, x3}"),
        (JOINED, "x2 and x3, x4 and x5"),
        (JOINED, "2-3; 4-5"),
        (JOINED, "Column cannot tell x2 and x3 apart. x4 and x5 are in the same information set"),
    ],
)
def test_the_right_game_is_read_however_it_is_typed(question, text):
    assert question.judge(question.read(text), Rules()).credit == 1


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (matrix(), "(3,4), (0,6)"),
        (matrix(), "3,4 0,6 5,2"),
        (matrix(), "top left: 3,4"),
        (matrix(), "(Up, Left): 3,4 or 5,2"),
        (matrix(), "(Up, Left): 3,4; (Up, Left): 5,2"),
        (matrix(), "(Up, Left) - 3,4"),
        (matrix(), "(Up, Left): 1,000"),
        (matrix(), "(Up, Down): 3,4"),
        (matrix(), "Bolt: 4, 6, 2, 0.5"),
        (ZERO_SUM, "(Up, Left): 2,5"),
        (TREE, "1/3, 2/3, (0,41), (-7,13), (9,9), (-14,-7), (5,7)"),
        (TREE, "p1: 0,33"),
        (JOINED, "x2 and x3 are not joined"),
        (JOINED, "x2 and x3 can be told apart"),
        (JOINED, "x2"),
    ],
)
def test_a_doubtful_answer_is_not_guessed_at(question, text):
    with pytest.raises(UnreadableError):
        question.read(text)


@pytest.mark.parametrize(
    ("question", "text", "credit", "mistake"),
    [
        (matrix(), "4,3 6,0 2,5 .5,-1", 0, "payoffs-swapped"),
        (matrix(), "3,4 5,2 0,6 -1,.5", Fraction(1, 2), "matrix-transposed"),
        (matrix(), "3, 0; 5, -1", Fraction(1, 2), "one-players-payoffs"),
        (matrix(), "3,3 0,0 5,5 -1,-1", Fraction(1, 2), "same-payoff-for-both"),
        (matrix(), "(Up, Left): 3, 7", Fraction(1, 8), None),
        (ZERO_SUM, "-3 0 -5 1", Fraction(1, 4), "payoffs-swapped"),
        (TREE, "a: 0, 41; p1: 1/3; p2: 0.7", Fraction(1, 4), None),
        (JOINED, "none", 0, "hidden-move-missed"),
        (JOINED, "{x2, x3, x4, x5}", 0, "same-actions-joined"),
        (JOINED, "x2 and x3", Fraction(1, 2), None),
    ],
)
def test_a_wrong_game_earns_its_share_and_its_mistake_is_named(question, text, credit, mistake):
    verdict = question.judge(question.read(text), Rules())
    assert (verdict.credit, verdict.mistake) == (credit, mistake)


@pytest.mark.parametrize("question", [matrix(), matrix(PRICES, PRICES), SHARED, ZERO_SUM, TREE, JOINED])
def test_the_standard_text_reads_back(question):
    assert all(map(question.answer_type.reads_back, question.answer_type.samples()))


def test_feedback_names_the_places_and_not_their_numbers():
    assert TREE.judge(TREE.read("a: 0, 40; b: 5; c: 9, 9"), Rules()).reasons[:3] == (
        "You gave nothing for d, e, p1 and p2.",
        "You gave only one payoff for b.",
        "Look again at a.",
    )
