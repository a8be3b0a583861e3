"""A right answer beside a false statement does not earn full marks, and a true statement costs nothing."""

from dataclasses import replace
from fractions import Fraction

import pytest
from msgspec import structs

from grader.board import Board
from grader.judges.general import Value
from grader.judges.rules import Rules
from grader.judges.weak_order import WeakOrder
from grader.marking import Part, Status, mark_parts
from solver.strategic.game import Game
from tests.generator.families.support import drawn, mark_of, questions
from tests.support import ENTRY, TREE, mark, questions_on

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Row: AG, Column: DF", 1),
        ("Column plays D and F. Row plays A and G.", 1),
        ("AG for Row, DF for Column", 1),
        ("A, G (Row); D, F (Column)", 1),
        ("(Row, Column) = (AG, DF)", 1),
        ("Player 1: A, G; Player 2: D if A, F if B", 1),
        ("(AG, DF), with payoffs 3 for Row and 8 for Column", 1),
        ("Row: DF, Column: AG", None),
        ("Player 2 plays A and G; player 1 plays D and F", None),
        ("DF for Row, AG for Column", None),
        ("D, F (Row); A, G (Column)", None),
        ("(Row, Column) = (DF, AG)", None),
        ("Row: A, D; Column: G, F", None),
    ],
)
def test_an_action_given_to_the_wrong_player_goes_to_a_person(text, score):
    assert mark(TREE, "backward-induction", "strategies", text).score == score


def test_the_players_on_a_path_are_checked_too():
    texts = ("Row plays In, then Yield", "Row: In -> Column: Yield", "Column plays In, then Row plays Yield")
    assert [mark(ENTRY, "backward-induction", "path", text).score for text in texts] == [1, 1, None]


# R1 is strictly dominated by R2 and by R4, and only weakly by R3. Column has no dominated strategy.
GAME = Game.numbered(((1, 1), (2, 5), (7, 1), (5, 2)), ((1, 0), (0, 1), (1, 0), (0, 1)))
# Only a mix of R1 and R2 dominates R3.
SPREAD = Game.numbered(((4, 0), (0, 4), (1, 1)), ((1, 0), (0, 1), (0, 0)))


@pytest.mark.parametrize(
    ("game", "family", "part", "text", "score"),
    [
        (GAME, "dominance", "dominated", "Row: R1", 1),
        (GAME, "dominance", "dominated", "Column: R1", None),
        (SPREAD, "mixed-dominance", "rationalizable", "Row: C1, C2; Column: R1, R2", None),
        (GAME, "dominance", "dominated", "R1 is dominated by R4", 1),
        (GAME, "dominance", "dominated", "R1 is dominated by R2 and R4", 1),
        (GAME, "dominance", "dominated", "R1 is dominated by R3", HALF),
        (GAME, "dominance", "dominated", "R3 > R1", HALF),
        (GAME, "dominance", "dominated", "R1 is dominated by R2 and R3", HALF),
        (GAME, "weak-dominance", "weakly_dominated", "R1 is weakly dominated by R3", 1),
        (SPREAD, "mixed-dominance", "dominated", "R3 is dominated by R1 and R2", 1),
        (SPREAD, "mixed-dominance", "dominated", "R3 is dominated by R1", HALF),
    ],
)
def test_the_owner_and_the_dominator_of_a_strategy_are_checked(game, family, part, text, score):
    marked = mark(game, family, part, text)
    assert marked.score == score
    assert ("is dominated, but not by R" in marked.feedback) == (score == HALF)


def test_reading_an_answer_does_not_tell_whether_its_dominator_is_true():
    question = questions_on(GAME, "dominance")["dominated"]
    assert question.read("R1 is dominated by R3") == question.read("R1 is dominated by R2")


# The one equilibrium is (R2, C2), which pays 3 and 2.
SOLVABLE = Game.numbered(((1, 0), (2, 3)), ((1, 4), (0, 2)))
# The saddle point is (R2, C1), with the value 3. R1 holds a 3 too.
SADDLE = Game.numbered(((1, 3), (3, 5)))
# R1 is strictly dominated by R2 and weakly by R3, and C2 only weakly by C1.
WEAK = Game.numbered(((1, 1), (2, 5), (7, 1)), ((1, 0), (1, 1), (1, 0)))


@pytest.mark.parametrize(
    ("asked", "true", "false"),
    [
        (
            (SOLVABLE, "equilibria", "equilibria"),
            [
                "(R2, C2) with payoffs (3, 2)",
                "1. (R2, C2) = (3,2)",
                "(R2, C2), Column gets 2 and Row gets 3",
                "(R2, C2) because a switch gives 0",
            ],
            ["(R2, C2) with payoffs (1, 1)", "(R2, C2) = (2, 3)", "(R2, C2) with value 7", "Payoffs 3, 9 at (R2, C2)"],
        ),
        (
            (SADDLE, "saddle", "saddles"),
            ["(R2, C1), value 3", "v = 3 at (R2, C1)", "(R2, C1) with payoffs (3, -3)", "(R2, C1), value 3,0"],
            ["(R2, C1), value 7", "(R2, C1), value -3", "v = 1 at (R2, C1)"],
        ),
        (
            (SADDLE, "saddle", "maximin"),
            ["3, in R2", "3 at (R2, C1)", "max(R1: 1, R2: 3) = 3", "3 because R1 gives less"],
            ["3, in R1", "3 (row 1)", "3 at (R2, C2)"],
        ),
        ((SADDLE, "saddle", "minimax"), ["3 (C1)"], ["3 (C2)"]),
        (
            (SOLVABLE, "dominance", "payoffs"),
            ["(3, 2) at (R2, C2)", "Row 3, Column 2"],
            ["(3, 2) at (R1, C1)", "R1: 3, C2: 2"],
        ),
        (
            (TREE, "backward-induction", "strategies"),
            ["(AG, DF) with payoffs (3, 8)", "(AG, DF), payoff 8 for Column and 3 for Row"],
            ["(AG, DF) with payoffs (8, 3)", "(AG, DF), payoff 77"],
        ),
        ((TREE, "backward-induction", "path"), ["A, D, giving (3, 8)"], ["A, D, giving (5, 5)"]),
        (
            (WEAK, "weak-dominance", "weakly_dominated"),
            [
                "R1 and C2 are weakly dominated",
                "R1 is strictly dominated by R2, and C2 is weakly dominated by C1",
                "Strictly: R1. Weakly: C2",
                "C2 (weakly), R1 (strictly)",
            ],
            [
                "R1 and C2 are strictly dominated",
                "Strictly: C2. Weakly: R1",
                "R1 is strictly dominated by R3; C2 is weakly dominated by C1",
            ],
        ),
    ],
)
def test_a_false_remark_sends_a_right_answer_to_a_person(asked, true, false):
    expected = dict.fromkeys(true, 1) | dict.fromkeys(false)
    assert {text: mark(*asked, text).score for text in expected} == expected


def test_a_deletion_is_strict_or_not_in_what_is_left_by_then():
    board = Board(WEAK)
    question = WeakOrder(board=board, key=(), unlike="")
    texts = ("C2 weakly, R1 strictly, R2 strictly", "C2 strictly, R1 strictly, R2 strictly")
    assert [mark_of(question, text).score for text in texts] == [1, None]


def test_the_payoffs_of_three_players_are_checked():
    question = questions("three-player", drawn("three-player", {}))["equilibria"]
    (first, *others), game = question.key, question.game
    paid = [game.payoff(player, first) for player in range(3)]
    texts = (f"{question.show((*others, first))} with payoffs ({paid[0]}, {paid[1]}, {x})" for x in (paid[2], 99))
    assert [mark_of(question, text).score for text in texts] == [1, None]


def auction():
    """B wins, and pays 96 for what is worth 140 to her."""
    return questions("auction", drawn("auction", {"values": "96 140 50", "format": "english"}))


@pytest.mark.parametrize(
    ("part", "texts", "score"),
    [
        ("price", ["96", "B pays 96", "b pays £96", "A price of 96", "96, A's value", "96 because A gets nothing"], 1),
        ("price", ["A pays 96", "a pays 96", "Bidder C pays £96", "96, paid by A"], HALF),
        ("surplus", ["A surplus of 44", "B gets 44", "B's surplus is 44"], 1),
        ("surplus", ["A gets 44", "A's surplus is 44", "44 for C"], HALF),
        ("price", ["A pays 140"], 0),
        ("price", ["96 (B)", "B, 96", "96 by B"], 1),
        ("price", ["96 (A)", "C, £96", "96 by C", "A: 96", "A = 96"], None),
        ("price", ["B gets 96", "B receives 96", "B wins and A pays 96"], None),
        ("price", ["B gets it for 96", "A would bid 96"], 1),
        ("surplus", ["B pays 44", "A: 44", "A will bid 44"], None),
    ],
)
def test_the_wrong_bidder_costs_half_and_a_doubtful_one_goes_to_a_person(part, texts, score):
    assert [mark_of(auction()[part], text).score for text in texts] == [score] * len(texts)


def test_the_bidder_is_checked_in_a_build_whose_price_does_not_store_her():
    parts = [Part(f"p.{name}", name, question, 1, Rules()) for name, question in auction().items()]
    parts = [
        replace(part, question=structs.replace(part.question, winners=())) if part.name == "p.price" else part
        for part in parts
    ]
    assert [mark_parts(parts, {"p.price": f"{name} pays 96"})["p.price"].score for name in "AB"] == [HALF, 1]


def test_a_large_key_is_no_date():
    question = Value(key=40000, hint="")
    assert [mark_of(question, text).score for text in ("40000", "41000")] == [1, 0]


@pytest.mark.parametrize(("in_cells", "status"), [(True, Status.UNREADABLE), (False, Status.WRONG)])
def test_only_a_spreadsheets_cell_can_be_a_date(in_cells, status):
    part = Part("p.q", "1a", Value(key=HALF, hint=""), 1, Rules())
    assert mark_parts([part], {"p.q": "46024"}, in_cells=in_cells)["p.q"].status is status


def test_a_typed_number_is_marked_and_the_same_in_a_table_goes_to_a_person(course):
    course.build()
    course.grade({"a.txt": "id: s001\n2a: 46024", "b.csv": "id,2a\ns002,46024"})
    assert [course.parts(each)["zero.maximin"]["status"] for each in ("s001", "s002")] == ["wrong", "unreadable"]


# R3 and C3 go, and the other four cells are left. In the second game the players share their labels.
FOUR_LEFT = Game.numbered(((3, 1, 2), (1, 3, 2), (0, 0, 0)), ((1, 3, 0), (3, 1, 0), (2, 2, 0)))
SHARING = replace(FOUR_LEFT, rows=("A", "B", "D"), cols=("A", "B", "D"))


@pytest.mark.parametrize(
    ("game", "text", "score"),
    [
        (FOUR_LEFT, "R1, C1, R2, C2", 1),
        (FOUR_LEFT, "R1 C1 R2 C2", 1),
        (FOUR_LEFT, "R1, C1, R2 and C2 survive", 1),
        (FOUR_LEFT, "R1, R2, C1, C2", 1),
        (FOUR_LEFT, "{R1, R2}, {C1, C2}", 1),
        (FOUR_LEFT, "Row: R1, R2; Column: C1, C2", 1),
        (FOUR_LEFT, "R1 and R2 for Row, C1 and C2 for Column", 1),
        (FOUR_LEFT, "R1C1, R1C2, R2C1, R2C2", 1),
        (FOUR_LEFT, "(R1, C1), (R2, C2)", HALF),
        (FOUR_LEFT, "R1, R2, C1", HALF),
        (FOUR_LEFT, "R1, C1; R2, C2", None),
        (FOUR_LEFT, "R1, R2, R3", None),
        (FOUR_LEFT, "Row: C1, C2; Column: R1, R2", None),
        (SHARING, "Row: A, B; Column: A, B", 1),
        (SHARING, "(A, A), (A, B), (B, A), (B, B)", 1),
        (SHARING, "A, B, A, B", None),
        (SHARING, "{A, B}, {A, B}", None),
    ],
)
def test_a_plain_list_of_the_survivors_stands_for_their_cells(game, text, score):
    assert mark(game, "dominance", "solution", text).score == score
