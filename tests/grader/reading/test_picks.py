"""How named things, moves, selections, named numbers and thresholds are read. None means unreadable."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.problems.questions import vector
from grader.judges.general import Value
from grader.judges.moves import PileMove
from grader.judges.picks import PickOne, Picks, Selections
from solver.combinatorial.piles import Piles
from tests.generator.families.support import mark_of


def picks(options, key, kind=Picks, **fields):
    return kind(options=tuple(options), key=tuple(key), objections={}, hint="Look again.", **fields)


NUMBERS = picks(map(str, range(1, 21)), ["4", "8", "12"], words=("losing", "positions"), ignored=("0",))
LEAVES = picks("ABCDEF", "CF", words=("leaf", "leaves", "skipped"))
SQUARE = picks(["a1", "b1", "a2", "b2", "b3"], ["b2", "a2"], PickOne, words=("square",))
NIM = PileMove(position=Piles.nim((3, 4, 5)), hint="")
PILE = PileMove(position=Piles((21,), ((1, 2, 3),)), hint="")
CARDS = Selections(
    places=dict.fromkeys("JQK", ("call", "fold")),
    keys=(("fold", "call", "call"), ("fold", "fold", "call")),
    hints=("j", "q", "k"),
    spellings={"J": ("jack",)},
)
EDGES = Selections(places={"A": ("B", "C"), "C": ("A", "D")}, keys=(("C", "D"),), hints=("a", "c"))
SHARES = vector({"Left": 3, "Right": Fraction(1, 3)}, feedback="lr", slips={"payoffs-swapped": (Fraction(1, 3), 3)})
LEAST = Value(key=Fraction(1, 3), hint="", at_least=True, is_share=True)

SUM = Value(key=1, hint="", words=("nim", "sum"), signed=True)

READINGS = [
    (NUMBERS, "4, 8, 12", ["12 8 4", "0, 4, 8, 12", "losing-positions: 4 8 12", "{4,8,12}", "The losing positions are 4, 8 and 12.", "- 4\n- 8\n- 12", "four, eight, 12", "4; 8; 12 because each is a multiple of 4"]),
    (NUMBERS, "4, 24", ["24, 4"]),
    (NUMBERS, "none", ["None.", "there are no losing positions", "∅"]),
    (NUMBERS, None, ["4-8", "4 to 8", "4..8", "4, 8, ...", "4.5", "4/8", "-4", "4 or 8", "not 4", "multiples of 4", "4?", "none, 4"]),
    (LEAVES, "A, B, D, E", ["all but C and F", "every leaf except C, F"]),
    (LEAVES, "C, F", ["f and c", "CF", "Leaves C, F are skipped", "C is a leaf that is skipped, F too", "I think c, f"]),
    (LEAVES, "A, B", ["a and b", "a, b"]),
    (LEAVES, "A, B, C, D, E, F", ["all", "all of them are skipped"]),
    (LEAVES, "B", ["B is a skipped leaf"]),
    (LEAVES, "none", ["no one", "nothing is skipped"]),
    (LEAVES, None, ["a leaf", "a skipped one", "C because it is, and also F", "none, A", "there is a skipped leaf", "all of A", "C-F", "C to F", "Z", "bad", "every other"]),
    (SQUARE, "b2", ["B2", "b 2", "(b, 2)", "2b", "I would play the square b2", "$b_2$"]),
    (SQUARE, None, ["b2, a2", "b22", "(2, 2)", "b"]),
    (NIM, "take 2 from A", ["Take two from pile a.", "2 from A", "A: take 2", "from A, remove 2 counters", "A: 3 -> 1", "reduce A to 1", "reduce pile A from 3 to 1", "reduce A by 2", "(1, 4, 5)", "leave 1 4 5", "(3,4,5) → (1,4,5)", "take 2 from A, leaving 1", "take 2 from A leaving (1, 4, 5)", "take 2 from the pile of 3", "3 -> 1", "leave 1 in A", "leave A with 1", "take 2 from A so 1 is left"]),
    (NIM, "take 5 from C", ["take all of C", "empty pile C", "C -> 0", "take all 5 from C"]),
    (NIM, "none", ["no winning move", "There is none, because the nim-sum is 0"]),
    (NIM, None, ["leave all of C", "A 2", "take 2", "take 2 from pile 3", "take 2 from A, leaving 2", "(1, 4, 4)", "(3, 4, 5)", "take 2 from A or B", "take 2 from A and 1 from B", "A", "take 2.5 from A", "take -2 from A", "A: 4 -> 1"]),
    (PILE, "take 1", ["1", "Take one match", "leave 20", "21 -> 20", "remove 1, leaving 20", "take 1 from 21", "go to 20"]),
    (PILE, None, ["1 or 2", "1, 2", "take 1, leaving 19"]),
    (CARDS, "J: fold; Q: call; K: call", ["fold, call, call", "K call, Q call, jack fold", "fold with J, call with Q, call with K", "J → fold, Q → call, K → call", "fold with J; call with Q and K", "J: fold; Q, K: call"]),
    (CARDS, "K: call", ["K: call"]),
    (CARDS, None, ["fold, call", "J: fold, J: call", "J -> Q; Q -> call", "J: raise", "none"]),
    (EDGES, "A: C; C: D", ["A→C, C→D", "A-C; C-D", "A to C and C to D", "C: D, A: C", "AC, CD", "A -> C -> D"]),
    (EDGES, "C: D", ["C: D"]),
    (EDGES, None, ["A: D; C: A", "A, C, D"]),
    (SHARES, "Left: 3; Right: 1/3", ["3, 1/3", "right = 1/3, left = 3", "Left 3, Right 1/3", "left gets 3; right: one third", "Left gets 3 and Right gets 1/3"]),
    (SHARES, None, ["3", "Left -3 Right -1", "0: 3", "Left and Right get 3", "Left loses 3, Right 1"]),
    (LEAST, "1/3", ["1/3", "δ ≥ 1/3", "delta >= 1/3", r"$\delta \geq \frac{1}{3}$", "at least 1/3", "1/3 <= d < 1", "[1/3, 1)", "1/3 or more", "d = 1/3"]),
    (LEAST, "1/3", ["one third", "One-third", "a third", "1 third", "1 in 3", "1 out of 3", "1/6 + 1/6 = 1/3"]),
    (LEAST, "2/3", ["two thirds"]),
    (SUM, "1", ["nim-sum 1", "3 xor 2 = 1", "3 ⊕ 2 = 1"]),
    (LEAST, "1/2", ["50/50", "50:50", "fifty-fifty"]),
    (LEAST, "0.49", ["0.49 (2dp)", "49 percent"]),
    (SUM, "44", ["140-96=44", "£140 − £96 = £44", "(110-22)/2 = 44", "80% of 55 = 44", "22/0.5 = 44"]),
    (SUM, "-44", ["-£44", "£-44"]),
    (NUMBERS, "1, 2, 10, 11, 12", ["1-2, 10-12", "1, 2, 10 to 12", "1.0, 2.00, 10, 11, 12"]),
    (LEAVES, "C", ["C (14)", "C with 14 votes"]),
    (PILE, "take 3", ["3 (leaves 18)", "3, leaving 18"]),
    (SHARES, "Left: 3; Right: 3", ["Left = Right = 3", "Left, Right: 3", "3 for Left, 3 for Right", "Left - 3, Right - 3", "Left(3) Right(3)"]),
    (SUM, None, ["12 each", "6,6", "(8,9)", "6, 6", "17 out of 33", "15₁₀", "(£44)", "3.(3)", "3.3…", "loses 1", "pays 1", "the second player wins 1", "3 + 2", "one and a half", "1 or 2 + 1 = 3"]),
    (LEAST, None, ["δ ≤ 1/3", "d < 1/3", "at most 1/3", "4,000", "1/3 ≥ δ", "1/3 > d", "1:1"]),
]  # fmt: skip


@pytest.mark.parametrize(("question", "reading", "texts"), READINGS)
def test_readings(question, reading, texts):
    assert {text: mark_of(question, text).read_as for text in texts} == dict.fromkeys(texts, reading)


@pytest.mark.parametrize(
    ("question", "text", "score", "feedback"),
    [
        (NUMBERS, "4, 8", Fraction(2, 3), "Your answer is incomplete"),
        (NUMBERS, "4, 8, 12, 24", Fraction(2, 3), "24 is not one of the choices"),
        (SQUARE, "a2", 1, ""),
        (SQUARE, "none", 0, "is not “none”"),
        (NIM, "take 1 from A", 0, "can then take"),
        (NIM, "take 9 from A", 0, "do not allow"),
        (PILE, "take 5", 0, "do not allow"),
        (CARDS, "fold, fold, call", 1, ""),
        (CARDS, "J: call; K: call", Fraction(1, 3), "You gave no choice for Q. j"),
        (SHARES, "3, 0.33333333333333326", 1, ""),
        (SHARES, "Left: 3", Fraction(1, 2), "You gave no number for Right."),
        (SHARES, "0.33, 3", 0, "swapped the two players' payoffs"),
    ],
)
def test_marks(question, text, score, feedback):
    mark = mark_of(question, text)
    assert mark.score == score
    assert feedback in mark.feedback


WORDS = "take leave from to of all none A B C J a1 b2 call fold Left 0 1 3 12 1/2 -> , ; : ( ) - ≥ \0 ٣ ² pile left"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text(max_size=12))
def test_no_text_crashes_a_reader_and_a_reading_reads_back(text):
    for question in (NUMBERS, LEAVES, SQUARE, NIM, PILE, CARDS, EDGES, SHARES, LEAST):
        if (reading := mark_of(question, text).read_as) is not None:
            assert mark_of(question, reading).read_as == reading
