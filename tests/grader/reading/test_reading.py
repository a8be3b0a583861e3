import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.problems.questions import pick_one
from grader.answers.cells import Cells
from grader.answers.dominations import Step
from grader.answers.number import Number
from grader.answers.responses import Responses
from grader.answers.sequence import Deletions
from grader.answers.vector import Vector
from grader.board import Board
from grader.judges.filling import FilledMatrix
from grader.judges.general import Value
from grader.reading.errors import UnreadableError
from grader.reading.normalise import MAX_LENGTH
from grader.reading.numbers import Written
from grader.reading.units import Units
from solver.strategic.game import PLAYERS, ROW, Game
from tests.grader.reading.test_picks import CARDS, LEAST, LEAVES, NIM
from tests.support import CASES, DATA, GAMES, MORE_CASES, TREE, mark, questions_on


def game_with(rows, cols, zero_sum=False):
    rows, cols = tuple(rows.split(", ")), tuple(cols.split(", "))
    zeros = ((0,) * len(cols),) * len(rows)
    return Game(rows, cols, zeros, None if zero_sum else zeros)


def read_as(shape, game, text):
    """None if it is unreadable."""
    family, part = {
        "Cells": ("equilibria", "equilibria"),
        "Deletions": ("dominance", "order"),
        "Best responses": ("equilibria", "best_responses"),
        "Numbers": ("saddle", "maximin"),
        "Lists": ("saddle", "row_minima"),
        "Payoffs": ("dominance", "payoffs"),
        "Mixes": ("mixed", "row_mix"),
        "Values of x": ("parameter", "equilibrium"),
        "Trees": ("backward-induction", "strategies"),
        "Blanks": ("construct", "payoffs"),
    }[shape]
    return mark(
        {"Payoffs": DILEMMA, "Blanks": DILEMMA, "Values of x": WITH_X, "Trees": TREE}.get(shape, game),
        family,
        part,
        text,
    ).read_as


NUMBERED = game_with("R1, R2, R3", "C1, C2, C3")
DILEMMA = Game.numbered(((3, 0), (4, 1)), ((3, 4), (0, 1)))
WITH_X = {"row_payoffs": [["x", 0], [2, 0]]}
BOARDS = [
    Board(game_with(rows, cols), players)
    for rows, cols, players in [
        ("R1, R2, R3, R4, R5, R6, R7, R8, R9, R10", "C1, C2, C10", ("Row", "Column")),
        ("Up, Middle, Down", "Left, Right", ("Firm A", "Firm B")),
        ("Pay, Not Pay", "Pay, Not Pay", ("Row", "Column")),
        ("A, B, I", "X, Y, T", ("Player 1", "Player 2")),
        ("Yes, No", "In, Out, Don't", ("Row", "Column")),
        ("High price, High, Tit-for-tat", "Größe, 合作, A & B", ("Hawks", "Doves")),
    ]
]


REASONED = {
    "Reasons for a number": Value(key=75),
    "Reasons for a name": pick_one("ABC", "B", words="wins winner"),
}


def read_by(question, text):
    try:
        return question.show(question.read(text))
    except UnreadableError:
        return None


def documented_examples():
    shape, game = "", NUMBERED
    pages = DATA.parents[1] / "docs" / "answers.md", DATA / "answer_forms.md"
    for line in "".join(page.read_text("utf-8") for page in pages).splitlines():
        if line.startswith("## "):
            shape, game = line[3:], NUMBERED
        elif labels := re.match(r"In a game with rows `(.*?)` and columns `(.*?)`", line):
            game = game_with(*labels.groups())
        elif line.startswith("| `"):
            typed, reading = re.fullmatch(r"\| `(.*?)` \| (?:`(.*)`|unreadable.*) \|", line).groups()
            yield pytest.param(shape, game, typed, reading, id=typed)


@pytest.mark.parametrize(("shape", "game", "typed", "reading"), list(documented_examples()))
def test_documented_forms(shape, game, typed, reading):
    questions = {"Moves": NIM, "Named things": LEAVES, "Choices": CARDS, "Thresholds": LEAST, **REASONED}
    questions["Units and thousands"] = Value(key=75, units=Units(scale=1000, is_stated=True, mentioned=(1000,)))
    questions["A game from its story"] = FilledMatrix(board=Board(game))
    question = questions.get(shape)
    assert (read_by(question, typed) if question else read_as(shape, game, typed)) == reading


@pytest.mark.parametrize("case", CASES["answers"], ids=lambda c: c["text"])
def test_labelled_cases(case):
    result = mark(case["game"], case["family"], case["part"], case["text"])
    assert result.status in case["status"]
    assert result.mistake or "mistake" not in case
    assert (result.read_as is None) == (result.status in ("blank", "unreadable"))


def test_answers_written_without_sight_of_the_reader():
    cases = MORE_CASES["answers"]
    assert [c for c in cases if mark(c["game"], c["family"], c["part"], c["text"]).status not in c["status"]] == []


@pytest.mark.parametrize(
    ("shape", "text", "reading"),
    [
        ("Cells", "I think the answer is R2 and C3", "(R2, C3)"),
        ("Cells", "NE = {(R1,C1);(R2,C3)}", "(R1, C1), (R2, C3)"),
        ("Cells", "There are two Nash equilibria: (R1, C1) and (R2, C3).", "(R1, C1), (R2, C3)"),
        ("Cells", "2 NE: R1C1, R2C3", "(R1, C1), (R2, C3)"),
        ("Cells", "1) (R1,C1)\n2) (R2,C3)", "(R1, C1), (R2, C3)"),
        ("Cells", "- R1, C1\n- R2, C3", "(R1, C1), (R2, C3)"),
        ("Cells", "\\{(\\text{R1}, \\mathrm{C}_1)\\}", "(R1, C1)"),
        ("Cells", "\\left( R_2^*, C_3^* \\right)", "(R2, C3)"),
        ("Cells", "<R2, C3>", "(R2, C3)"),
        ("Cells", "（Ｒ２，Ｃ３）", "(R2, C3)"),
        ("Cells", "**(R2, C3)** is the only one", "(R2, C3)"),
        ("Cells", "(Row, Column) = (R2, C3)", "(R2, C3)"),
        ("Cells", "(R2, C3) = (0, 0)", "(R2, C3)"),
        ("Cells", "(R2, C3) because neither player wants to deviate", "(R2, C3)"),
        ("Cells", "The saddle point is at row 2, col 3 with value -3", "(R2, C3)"),
        ("Cells", "None, since maximin ≠ minimax", "none"),
        ("Cells", "The game doesn't have any pure equilibria", "none"),
        ("Cells", "\\emptyset", "none"),
        ("Cells", "there are 0 saddle points", "none"),
        ("Cells", "(R2, C3) because it is stable, and (R1, C1)", None),
        ("Cells", "(R2, C3), (4, 5)", None),
        ("Cells", "(R2, C3) is not an equilibrium", None),
        ("Cells", "all except (R1, C1)", None),
        ("Cells", "none, maybe (R1, C1)", None),
        ("Cells", "(R1, C1), no, (R2, C3)", None),
        ("Cells", "(R1, R2), (C1, C2)", None),
        ("Cells", "R1, C1 and C2", None),
        ("Cells", "R2", None),
        ("Cells", "0", None),
        ("Cells", "the first one", None),
        ("Cells", "no idea", None),
        ("Cells", "no answer", None),
        ("Cells", "no mixed equilibrium", None),
        ("Cells", "N/A", None),
        ("Cells", "-", None),
        ("Cells", "(R2, C3)?", None),
        ("Deletions", "Round 1: C3 and R1\nRound 2: C1", "C3, R1, C1"),
        ("Deletions", "(1) C3 (2) R1", "C3, R1"),
        ("Deletions", "C3 > R1 > C1 > R3", "C3, R1, C1, R3"),
        ("Deletions", "C3R1C1R3", "C3, R1, C1, R3"),
        ("Deletions", "C_3 \\to R_1", "C3, R1"),
        ("Deletions", "Column 3, Row 1", "C3, R1"),
        ("Deletions", "C3, R1, C1, R3 → (R2, C2)", "C3, R1, C1, R3"),
        ("Deletions", "(C3, R1), (C1, R3)", "C3, R1, C1, R3"),
        ("Deletions", "C3, R1, C1, R3 so R2 and C2 remain", "C3, R1, C1, R3"),
        ("Deletions", "C3 < C2", "C3 is dominated by C2"),
        ("Deletions", "C2 dominates C3, so delete C3", "C3 is dominated by C2"),
        ("Deletions", "Delete C3 because C2 dominates it, then R1", "C3 is dominated by C2; R1"),
        ("Deletions", "Eliminate C3 because it is dominated by C2", "C3 is dominated by C2"),
        ("Deletions", "R1 is dominated by R2 and R3", "R1 is dominated by R2"),
        ("Deletions", "R2 dominates R1 and R3", "R1 is dominated by R2; R3 is dominated by R2"),
        ("Deletions", "No strategy is strictly dominated", "none"),
        ("Deletions", "C3 -> R1 -> C1 -> R3 -> R2,C2", "C3, R1, C1, R3"),
        ("Deletions", "C3, R1, C1, R3. So Row plays R2 and Column plays C2", "C3, R1, C1, R3"),
        ("Deletions", "C2 eliminates C3, then delete R1 with R2", "C3 is dominated by C2; R1 is dominated by R2"),
        ("Deletions", "R2 (by R1, R3), C2 by C1/C3", "R2 is dominated by R1; C2 is dominated by C1"),
        ("Deletions", "R1 is dominated by R2, and so is R3", "R1 is dominated by R2; R3"),
        ("Deletions", "R1 is dominated by R2 and R3 too", "R1 is dominated by R2; R3"),
        ("Deletions", "C3, because C2 is always better for Column", "C3"),
        ("Deletions", "(i) the third column (ii) 1st row", "C3, R1"),
        ("Deletions", "First Column deletes C3", "C3"),
        ("Deletions", "Rows: none. Columns: none", "none"),
        ("Deletions", "C3 (by C2), R3 (by R2), R1, C1", "C3 is dominated by C2; R3 is dominated by R2; R1; C1"),
        ("Deletions", "C3, R1, C1, R3, R2, C2", None),
        ("Deletions", "C3, R1, C1, R3 leaving (R1, C1)", None),
        ("Deletions", "C3: C2; R1: R2", None),
        ("Deletions", "C3 is dominated by C2 in R1, R2 and R3", None),
        ("Deletions", "R1 second, C3 first", None),
        ("Deletions", "C3, R1 in any order", None),
        ("Deletions", "C3 is the best strategy", None),
        ("Deletions", "Row has a dominated strategy, Column has none", None),
        ("Deletions", "No columns are dominated", None),
        ("Cells", "No saddle point (maximin 0 < minimax 2)", "none"),
        ("Cells", "No, there is an equilibrium", None),
        ("Cells", "(R2, C2) is eliminated", None),
        ("Cells", "~~(R2, C2)~~", None),
        ("Cells", "one of (R1, C1), (R2, C2)", None),
        ("Cells", "(R2, C2) and one other", None),
        ("Cells", "two equilibria: (R2, C2)", None),
        ("Best responses", "Row: R3-C1; Column: C2-R1", "R3 against C1; C2 against R1"),
        ("Best responses", "Row: R3 -> C1", None),
        ("Lists", "0,3,1\nmaximin 3", None),
        ("Payoffs", "Row 4, Column 3", "Row: 4, Column: 3"),
        ("Payoffs", "C1: 3, R1: 4", "Row: 4, Column: 3"),
        ("Payoffs", "3 from Column", None),
        ("Deletions", "R2 is dominant", None),
        ("Deletions", "R2 dominates", None),
        ("Deletions", "R2 dominates C1", None),
        ("Deletions", "R2 and C2 survive", None),
        ("Deletions", "C3 or R1", None),
        ("Deletions", "none for Row", None),
        ("Best responses", "Row's best response to C1 is R2", "R2 against C1"),
        ("Best responses", "R2 is the best response to C1 and C2", "R2 against C1; R2 against C2"),
        ("Best responses", "C1 -> R2, C2 -> R1, R1 -> C3", "R2 against C1; R1 against C2; C3 against R1"),
        ("Best responses", "R1 against R2", None),
        ("Numbers", "The maximin value is negative 3.", "-3"),
        ("Numbers", "–3", "-3"),
        ("Numbers", "three", "3"),
        ("Numbers", "+3", "3"),
        ("Numbers", "-3.5E+00", "-3.5"),
        ("Numbers", "3 (R2)", "3"),
        ("Numbers", "maximin = minimax = 3", "3"),
        ("Numbers", "1/3 ≈ 0.33", "1/3"),
        ("Numbers", "-1\\frac{1}{2}", "-3/2"),
        ("Numbers", "v = -½", "-1/2"),
        ("Numbers", "12.5%", "0.125"),
        ("Numbers", "minimax = 3", None),
        ("Numbers", "maximin - 3", None),
        ("Numbers", "3²", None),
        ("Numbers", "1 +3", None),
        ("Numbers", "3 + 3", None),
        ("Numbers", "> 3", None),
        ("Numbers", "not 3", None),
        ("Numbers", "3, 4", None),
        ("Numbers", "1/2/2026", None),
        ("Numbers", "01. Feb", None),
        ("Numbers", "46024", None),
        ("Numbers", "1" * 31, None),
        ("Numbers", "-31e+29", None),
        ("Numbers", "__import__('os')", None),
        ("Lists", "0 -3 -1", "R1: 0, R2: -3, R3: -1"),
        ("Lists", "1, 2 and 3", "R1: 1, R2: 2, R3: 3"),
        ("Lists", "0\n3\n1", "R1: 0, R2: 3, R3: 1"),
        ("Lists", "Row 1: 0, Row 2: 3, Row 3: 1", "R1: 0, R2: 3, R3: 1"),
        ("Lists", "0 (R2), 3 (R1)", "R1: 3, R2: 0"),
        ("Lists", "C1: 0, C2: 3, C3: 1", None),
        ("Lists", "R1 - 3, R2 - 4, R3 - 5", None),
        ("Lists", "- 3\n- 4\n- 5", None),
        ("Payoffs", "3 for Row and 4 for Column", "Row: 3, Column: 4"),
        ("Payoffs", "(R2, C2) pays (3, 4)", "Row: 3, Column: 4"),
        ("Payoffs", "(1,5; 2)", "Row: 1.5, Column: 2"),
        ("Payoffs", "3", None),
        ("Payoffs", "(R2, C2)", None),
    ],
)
def test_more_forms(shape, text, reading):
    assert read_as(shape, NUMBERED, text) == reading


@pytest.mark.parametrize(
    ("rows", "cols", "text", "reading"),
    [
        ("A, B", "X, Y", "AX, BY", "(A, X), (B, Y)"),
        ("A, B", "S, T", "bs, at", "(A, T), (B, S)"),
        ("A, B", "X, Y", "(B, Y) is a Nash equilibrium", "(B, Y)"),
        ("N, S", "E, W", "NE = (S, W)", "(S, W)"),
        ("Yes, No", "In, Out", "(No, In)", "(No, In)"),
        ("Yes, No", "In, Out", "No equilibrium", "none"),
        ("Stag, Stay", "Left, Right", "(Sta, Left)", None),
        ("Stag, Hare", "Stag, Hare", "SS and HH", "(Stag, Stag), (Hare, Hare)"),
        ("Stag, Hare", "Stag, Hare", "both Stag, and both Hare", "(Stag, Stag), (Hare, Hare)"),
        ("Stag, Hare", "Stag, Hare", "both (Stag, Hare) and (Hare, Stag)", "(Stag, Hare), (Hare, Stag)"),
        ("High price, Low price", "Left, Right", "R: high-price, C: Left", "(High price, Left)"),
        ("A, B", "a, b", "(b, A)", "(A, b)"),
        ("Up, Down", "Left, Right", "(R1, C2)", "(Up, Right)"),
        ("R2, R1", "C1, C2", "row 1, column 1", None),
    ],
)
def test_labels_that_look_like_words(rows, cols, text, reading):
    assert read_as("Cells", game_with(rows, cols), text) == reading


def test_words_whose_meaning_depends_on_the_game():
    assert read_as("Deletions", game_with("A, B", "X, Y"), "Y is a dominated strategy") == "Y"
    assert mark("compass", "dominance", "dominated", "Middle for R").read_as == "Middle"
    assert mark("chain", "dominance", "order", "C2 < C3").status == "unreadable"
    assert mark("chain", "saddle", "row_minima", "R1 - 0, R2 - 3, R3 - 1").status == "correct"
    assert mark("cycle", "dominance", "solution", "All strategies survive.").status == "correct"


def test_brackets_that_could_be_an_accountants_minus_go_to_a_person():
    assert mark("below", "saddle", "maximin", "(3)").status == "unreadable"
    assert mark("chain", "saddle", "maximin", "(3)").status == "correct"


def test_one_cell_is_not_answered_with_a_list():
    assert mark("chain", "dominance", "solution", "(R2, C2), (R3, C1)").status == "unreadable"


def test_a_comma_is_not_guessed_at_where_payoffs_run_to_thousands():
    with pytest.raises(UnreadableError, match="thousands"):
        Value(key=1, board=Board(Game.numbered(((1500, 0), (0, 1))))).read("1,500")


@pytest.mark.parametrize(
    ("text", "hint"),
    [("R2 " * 350_000, "10,000 characters"), ("(" * 9 + "R2" + ")" * 9, "8 levels")],
    ids=["long", "deep"],
)
def test_limits(text, hint):
    for family in ("dominance", "saddle", "equilibria"):
        for question in questions_on("chain", family).values():
            with pytest.raises(UnreadableError, match=hint):
                question.read(text)


SPELLINGS = st.sampled_from(
    [
        str,
        str.lower,
        lambda label: re.sub(r"(\d+)$", r"_{\1}", label),
        lambda label: label.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")),
        lambda label: f"\\text{{{label}}}",
        lambda label: f'"{label}"',
    ]
)


@given(st.data(), st.sampled_from(BOARDS), SPELLINGS)
def test_any_set_of_cells_reads_back(data, board, spell):
    cells = data.draw(st.lists(st.sampled_from(board.game.cells), min_size=1, max_size=6, unique=True))
    pair = data.draw(
        st.sampled_from(["({}, {})", "[{};{}]", "{}/{}", "{} - {}", "$\\langle {}, {} \\rangle$", "{}, {}"])
    )
    joint = data.draw(st.sampled_from([", ", "; ", " and ", " & ", "\n"]))
    frame = data.draw(st.sampled_from(["{}", "{{{}}}", "The equilibria are {}.", "Answer: {}"]))
    text = frame.format(joint.join(pair.format(spell(board.game.rows[i]), spell(board.game.cols[j])) for i, j in cells))
    assert Cells(board.names()).read(text) == tuple(sorted(cells))


@given(st.data(), st.sampled_from(BOARDS))
def test_any_order_reads_back(data, board):
    everything = [strategy for player in PLAYERS for strategy in board.game.strategies(player)]
    form = data.draw(
        st.sampled_from(["{0}", "{0} is dominated by {1}", "{1} dominates {0}", "{0} (by {1})", "{0} < {1}"])
    )
    steps, texts = [], []
    for strategy in data.draw(st.permutations(everything))[: data.draw(st.integers(1, len(everything) - 1))]:
        rival = data.draw(st.sampled_from([r for r in board.game.strategies(strategy.player) if r != strategy]))
        steps.append(Step(strategy, None if form == "{0}" else rival))
        texts.append(form.format(board.strategy(strategy), board.strategy(rival)))
    joint = data.draw(st.sampled_from([", ", "; ", " -> ", ", then ", "\n"]))
    assert Deletions(board.names()).read(joint.join(texts)) == tuple(steps)


@given(st.data(), st.sampled_from(BOARDS), st.sampled_from(["; ", ", ", "\n"]))
def test_any_best_responses_read_back(data, board, joint):
    star = st.tuples(st.sampled_from(PLAYERS), st.sampled_from(board.game.cells))
    stars = data.draw(st.lists(star, min_size=1, max_size=6, unique=True))
    assert Responses(board.names()).read(joint.join(board.response(*star) for star in stars)) == tuple(sorted(stars))


NUMBER_FORMS = st.sampled_from(
    [
        str,
        lambda x: str(x).replace("-", "−").replace("/", "⁄"),
        lambda x: f"${'-' * (x < 0)}\\frac{{{abs(x.numerator)}}}{{{x.denominator}}}$",
        lambda x: f"{'-' * (x < 0)}{abs(x) // 1} {(abs(x) % 1).numerator}/{x.denominator}",
    ]
)
FRACTIONS = st.fractions(-999, 999, max_denominator=99)


@given(FRACTIONS, NUMBER_FORMS, st.sampled_from(["{}", "v = {}", "The value is {}.", "({})"]))
def test_any_number_reads_back(number, form, frame):
    assert Number(BOARDS[0].names()).read(frame.format(form(number))).value == number


@given(st.lists(FRACTIONS, min_size=3, max_size=3), NUMBER_FORMS, st.sampled_from([", ", "; ", ",", "\n"]))
def test_any_list_reads_back(numbers, form, joint):
    assert [n.value for n in Vector(BOARDS[1].names(), ROW).read(joint.join(map(form, numbers)))] == numbers


@pytest.mark.parametrize(
    ("typed", "exact", "places", "right"),
    [
        (".33", "1/3", 2, True),
        ("0.66", "2/3", 2, True),
        ("0.67", "2/3", 2, True),
        ("-0.67", "-2/3", 2, True),
        ("0.34", "1/3", 2, False),
        ("0.330", "1/3", 2, False),
        ("0.33", "-1/3", 2, False),
        ("0.3", "1/3", 2, False),
        ("0.33", "1/3", 3, False),
        ("0.33", "1/3", None, False),
        ("33/100", "1/3", 2, False),
        ("0.5", "1/2", None, True),
    ],
)
def test_rounding_rule(typed, exact, places, right):
    assert Number(BOARDS[0].names()).read(typed).stands_for(Fraction(exact), places) is right
    assert Written(Fraction(exact)).stands_for(Fraction(exact), places)


@pytest.mark.parametrize("unit", ["R1 ", "(R1, C1), ", "1, ", "Row ", "because ", "\\text{}", "- ", "R1 > ", "a"])
def test_the_longest_answers_allowed_are_read_or_refused(unit):
    text = unit * (MAX_LENGTH // len(unit))
    assert all(mark(GAMES["chain"], "dominance", part, text).status != "correct" for part in ("order", "payoffs"))


def test_a_probability_for_each_player_is_not_marked_as_one_wrong_mix():
    game = Game.numbered(((3, 0), (0, 1)), ((0, 1), (2, 0)))
    assert mark(game, "mixed", "row_mix", "p=2/3,q=1/3").status == "correct"
    assert mark(game, "mixed", "column_mix", "p=2/3, q=1/4").status == "unreadable"
