from fractions import Fraction
from itertools import combinations, permutations

import pytest

from grader.board import Board
from grader.judges.mistakes import EXPLANATIONS
from grader.judges.rules import Rules
from solver.strategic.game import PLAYERS, Game
from tests.support import GAMES, LATER_MISTAKES, mark, marked, questions_on, random_games

HALF = Fraction(1, 2)
WEAK = Game.numbered(((3, 1), (3, 0)), ((1, 2), (2, 1)))
DILEMMA = Game.numbered(((3, 0), (4, 1)), ((3, 4), (0, 1)))
DECOY = Game.numbered(((4, 6, 5), (3, 9, 4), (1, 0, 8)))


def is_complete_order(game, order):
    """The definition, written out apart from the solver."""
    left = [list(range(len(game.rows))), list(range(len(game.cols)))]

    def beaten(player, own):
        table = game.tables[player]
        return any(all(table[rival][j] > table[own][j] for j in left[1 - player]) for rival in left[player])

    for player, position in order:
        if position not in left[player] or not beaten(player, position):
            return False
        left[player].remove(position)
    return not any(beaten(player, position) for player in PLAYERS for position in left[player])


def test_an_order_gets_full_marks_exactly_when_it_is_right_by_the_definition():
    right = 0
    for game in [GAMES["twoways"], GAMES["chain"], *random_games(12, seed=5, largest=3)]:
        question, board = questions_on(game, "dominance")["order"], Board(game)
        everything = [strategy for player in PLAYERS for strategy in game.strategies(player)]
        for order in (order for length in range(min(5, len(everything))) for order in permutations(everything, length)):
            verdict = question.judge(question.read(board.strategies(order)), Rules(follow_through=1))
            assert (verdict.credit == 1) == is_complete_order(game, order)
            assert 0 <= verdict.credit <= 1
            assert verdict.reasons or verdict.credit == 1
            right += verdict.credit == 1
    assert right > 14


def test_each_wrong_cell_cancels_a_right_one():
    for game in random_games(15, seed=3, largest=3):
        question, board = questions_on(game, "equilibria")["equilibria"], Board(game)
        stable = {
            (i, j)
            for i, j in game.cells
            if all(game.payoff(0, (k, j)) <= game.payoff(0, (i, j)) for k in range(len(game.rows)))
            and all(game.payoff(1, (i, k)) <= game.payoff(1, (i, j)) for k in range(len(game.cols)))
        }
        for cells in (set(cells) for size in range(4) for cells in combinations(game.cells, size)):
            verdict = question.judge(question.read(board.cells(cells)), Rules())
            net = max(len(cells & stable) - len(cells - stable), 0)
            assert verdict.credit == (Fraction(net, len(stable)) if stable else not cells)
            assert all(verdict.reasons) and bool(verdict.reasons) == (cells != stable)


@pytest.mark.parametrize(
    ("part", "text", "score"),
    [
        ("order", "C3, R1", HALF),
        ("order", "R1, C3, C1, R3", Fraction(3, 4)),
        ("order", "R2, R3, C2", Fraction(1, 8)),
        ("order", "C3, R1, C1, R3, R2", Fraction(4, 5)),
        ("order", "C3, R1, C3, C1, R3", Fraction(4, 5)),
        ("order", "C3 (by C1), R1, C1, R3", Fraction(7, 8)),
        ("order", "none", 0),
        ("steps", "C3, R1, C1, R3", HALF),
    ],
)
def test_credit_for_steps(part, text, score):
    assert mark("chain", "dominance", part, text).score == score


MISTAKES = [
    ("compass", "equilibria", "equilibria", "(3, 4), (9, 1)", "payoffs-for-strategies"),
    ("compass", "equilibria", "equilibria", "(Up, Left), (Middle, Right)", "wrong-players-payoffs"),
    ("compass", "equilibria", "equilibria", "(Middle, Right)", "best-joint-cell"),
    ("compass", "equilibria", "equilibria", "(Down, Right)", "only-one-found"),
    ("bill", "equilibria", "equilibria", "(Pay, Pay)", "one-star"),
    ("tie", "equilibria", "equilibria", "(R1, C1)", "tie-rules-out"),
    ("chain", "dominance", "order", "C3, R1", "stopped-too-soon"),
    ("chain", "dominance", "solution", "{R2, R3} x {C1, C2}", "stopped-too-soon"),
    ("chain", "dominance", "order", "R1, C3, C1, R3", "deleted-too-early"),
    ("chain", "dominance", "dominated", "C3, R1", "deleted-too-early"),
    ("chain", "dominance", "order", "C2, R1, R2, C3", "column-maximises"),
    ("chain", "dominance", "solution", "(R3, C1)", "column-maximises"),
    ("chain", "dominance", "steps", "C3 dominates C2", "column-maximises"),
    ("bill", "dominance", "dominated", "Row's Not Pay, Column's Pay", "dominant-for-dominated"),
    ("chain", "dominance", "order", "R2", "judged-from-one-column"),
    (DILEMMA, "dominance", "dominated", "R2, C2", "dominant-for-dominated"),
    (DILEMMA, "dominance", "solution", "(R1, C1)", "best-joint-cell"),
    (WEAK, "dominance", "dominated", "R2", "weak-for-strict"),
    (WEAK, "dominance", "order", "R2, C1", "weak-for-strict"),
    ("bill", "dominance", "payoffs", "(5, 7)", "payoffs-swapped"),
    ("gap", "saddle", "maximin", "2", "maximin-minimax-swapped"),
    ("gap", "saddle", "minimax", "0", "maximin-minimax-swapped"),
    ("below", "saddle", "maximin", "4", "largest-entry"),
    ("below", "saddle", "maximin", "-7", "smallest-row-minimum"),
    ("below", "saddle", "minimax", "4", "largest-column-maximum"),
    ("below", "saddle", "minimax", "-7", "smallest-entry"),
    ("below", "saddle", "minimax", "-5", "column-maximises"),
    ("below", "saddle", "row_minima", "-1, 4, 2", "minima-maxima-swapped"),
    ("below", "saddle", "row_minima", "-6, -7, -5", "wrong-axis"),
    (DECOY, "saddle", "saddles", "(R1, C1), (R2, C3)", "value-taken-for-saddle"),
]


@pytest.mark.parametrize(("game", "family", "part", "text", "name"), MISTAKES)
def test_mistakes_are_named(game, family, part, text, name):
    assert mark(game, family, part, text).mistake == name


def test_finding_nothing_is_not_taken_for_a_misconception():
    assert mark("chain", "dominance", "dominated", "none").mistake is None


def test_every_named_mistake_has_a_case():
    assert {case[-1] for case in MISTAKES + LATER_MISTAKES} == set(EXPLANATIONS)


@pytest.mark.parametrize(
    ("game", "family", "part", "text", "reason"),
    [
        ("compass", "equilibria", "equilibria", "(Middle, Right)", "Row would switch to Down and get 9 instead of 8"),
        ("chain", "dominance", "solution", "(R3, C1)", "Column would switch to C2 and change the entry from 9 to 1"),
        ("chain", "dominance", "steps", "R2 dominates R1", "against C3, R1 gives 6 and R2 gives 5"),
        ("chain", "dominance", "dominated", "R3", "against C1 it gives 9, and no other strategy does better"),
        ("below", "saddle", "maximin", "-6", "-6 is the minimum of R2, but another row has a larger minimum"),
        ("below", "saddle", "row_minima", "-3, -5, -7", "R2 has an entry smaller than -5"),
        ("below", "saddle", "saddles", "(R2, C2)", "not the smallest in its row, which also contains -6"),
    ],
)
def test_reasons_come_from_the_game(game, family, part, text, reason):
    assert reason in mark(game, family, part, text).feedback


def test_feedback_does_not_state_the_answer():
    for game in random_games(40, seed=8, largest=4):
        board = Board(game)
        for family, part in (("equilibria", "equilibria"), ("dominance", "solution")):
            key = questions_on(game, family)[part].key
            for text in ["", "none", *(board.cell(cell) for cell in game.cells if cell not in key)]:
                assert not any(board.cell(cell) in mark(game, family, part, text).feedback for cell in key)
    assert mark("chain", "dominance", "solution", " ").feedback == "No answer was given."


@pytest.mark.parametrize(
    ("game", "family", "answers"),
    [
        ("chain", "dominance", {"order": "C2, R1, R2, C3", "solution": "(R3, C1)"}),
        ("chain", "dominance", {"solution": "(R3, C1)", "payoffs": "9"}),
        ("below", "saddle", {"row_minima": "-1, -6, -7", "maximin": "-1"}),
        ("below", "saddle", {"column_maxima": "3, 4, 2", "minimax": "2"}),
        ("below", "saddle", {"maximin": "-3", "minimax": "2", "saddles": "none"}),
        ("tie", "equilibria", {"best_responses": "R2 vs C1; C1 vs R2; C1 vs R1", "equilibria": "(R2, C1)"}),
    ],
)
def test_follow_through(game, family, answers):
    last = list(answers)[-1]
    followed = marked(game, family, answers)[last]
    assert (followed.score, followed.status) == (HALF, "partial")
    assert "follows correctly from your answer to 1" in followed.feedback
    assert marked(game, family, answers, follow_through=1)[last].score == 1
    assert marked(game, family, answers, follow_through=0)[last].score == 0
    assert marked(game, family, answers, all_or_nothing=True)[last].score == 0
    assert marked(game, family, dict.fromkeys(answers, "") | {last: answers[last]})[last].score == 0


@pytest.mark.parametrize(
    ("family", "answers"),
    [
        ("saddle", {"row_minima": "99 99 99", "maximin": "99"}),
        ("saddle", {"maximin": "99", "minimax": "77", "saddles": "none"}),
        ("equilibria", {"best_responses": "R1 vs C1, C1 vs R1", "equilibria": "R1 C1"}),
    ],
)
def test_nothing_follows_from_what_was_no_attempt(family, answers):
    assert marked("chain", family, answers)[list(answers)[-1]].score == 0


def test_an_answer_that_does_not_follow_earns_nothing():
    assert marked("chain", "dominance", {"order": "C2, R1, R2, C3", "solution": "(R1, C1)"})["solution"].score == 0


def test_all_or_nothing():
    assert mark("compass", "equilibria", "equilibria", "(Up, Left)", all_or_nothing=True).status == "wrong"


@pytest.mark.parametrize(
    ("text", "score"), [("(3, 4), (9, 1)", HALF), ("(3, 4)", HALF / 2), ("(8, 8)", 0), ("(2, 3)", None)]
)
def test_credit_for_payoffs_in_place_of_strategies(text, score):
    assert mark("compass", "equilibria", "equilibria", text, payoffs_credit=HALF).score == score


def test_the_rounding_rule_is_explained():
    thirds = Game.numbered(((Fraction(1, 3), 1), (0, 2)))
    assert mark(thirds, "saddle", "maximin", "0.33").score == 1
    assert "2 decimal places" in mark(thirds, "saddle", "maximin", "0.3").feedback
    assert "exact" in mark(thirds, "saddle", "maximin", "0.33", decimal_places=None).feedback


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("3", 1),
        ("(3, -3)", 1),
        ("3,-3", 1),
        ("Column pays Row 3", 1),
        ("Row wins 3 and Column loses 3", 1),
        ("Row 1, Column -3", 0),
        ("-3,3", 0),
        ("Column gets -3", 1),
        ("(3, 3)", 0),
        ("-3", 0),
    ],
)
def test_a_zero_sum_payoff(text, score):
    assert mark("chain", "dominance", "payoffs", text).score == score
