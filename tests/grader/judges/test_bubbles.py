"""What particular bubbles say, and which say nothing."""

from fractions import Fraction

import pytest

from generator.problems.questions import number
from grader.answers.groups import Groups
from grader.answers.number_grids import CHARACTERS
from grader.judges.on_paper import filled_for, fits, form_of, text_of
from grader.judges.written import Essay
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from solver.strategic.game import Game
from solver.surds import square_root
from tests.generator.families.support import drawn, mark_of, questions
from tests.support import questions_on

# Deletion goes C3, R1, C1, R3, and leaves (R2, C2).
SOLVABLE = Game.numbered(((0, 2, 6), (4, 3, 5), (9, 1, 7)), None)
DILEMMA = Game.numbered(((3, 0), (5, 1)), ((3, 5), (0, 1)))
NONE = [(0, 0)]


def dark(*grids):
    return tuple(map(frozenset, grids))


def spelt(text):
    return [(CHARACTERS.index(character), column) for column, character in enumerate(text) if character != " "]


@pytest.mark.parametrize(
    ("bubbled", "text"),
    [("12", "12"), ("     -3", "-3"), (" -22/7", "-22/7"), ("2/4", "1/2"), (".5", "0.5"), ("0.330", "0.330"), ("", "")],
)
def test_a_number_may_start_in_any_column_and_keeps_its_places(bubbled, text):
    assert text_of(number(1), dark(spelt(bubbled))) == text


@pytest.mark.parametrize(
    "bubbled", ["1 2", "1 1/2", "- 3", "1/2/3", "1.2.3", "1.5/2", "1/0", "3-", "--3", "/2", "5.", "-"]
)
def test_a_number_is_never_guessed(bubbled):
    with pytest.raises(UnreadableError, match="The bubbles give"):
        text_of(number(1), dark(spelt(bubbled)))


@pytest.mark.parametrize(("key", "bubbled", "score"), [("1.103", "1.10", 1), ("2.001", "2.00", 1), ("1/3", "0.330", 0)])
def test_last_zeros_count_as_they_do_in_text(key, bubbled, score):
    question = number(Fraction(key))
    assert filled_for(question, bubbled) == dark(spelt(bubbled))
    assert mark_of(question, text_of(question, dark(spelt(bubbled)))).score == score


def test_each_number_of_a_mix_keeps_its_last_zeros():
    question = questions("mixed", drawn("mixed"))["row_mix"]
    assert text_of(question, dark(spelt("0.40"), spelt(".60"))) == "R1: 0.40, R2: 0.60"


def test_two_characters_in_a_column_are_a_double_mark():
    with pytest.raises(UnreadableError, match="Several bubbles"):
        text_of(number(1), dark(spelt("1") + spelt("7")))


@pytest.mark.parametrize("key", [12345678, square_root(2)])
def test_a_key_that_does_not_fit_has_the_same_grid_as_any_other(key):
    assert form_of(number(key)) == form_of(number(-123456))
    assert fits(number(-123456)) and not fits(number(key))


def test_cells_are_shaped_like_the_matrix_and_a_blank_is_not_none():
    question = questions_on(DILEMMA, "equilibria")["equilibria"]
    matrix, none = form_of(question).grids
    assert (matrix.rows, matrix.columns, none.rows) == (("R1", "R2"), ("C1", "C2"), ("none",))
    assert text_of(question, dark([(1, 0), (0, 1)], [])) == "(R1, C2), (R2, C1)"
    assert [text_of(question, dark([], own)) for own in ([], NONE)] == ["", "none"]
    with pytest.raises(UnreadableError, match="so are other bubbles"):
        text_of(question, dark([(1, 1)], NONE))


@pytest.mark.parametrize("filled", [dark([(2, 0)], []), dark([(0, 0)])])
def test_the_bubbles_of_another_form_are_refused(filled):
    with pytest.raises(UnreadableError, match="may have changed"):
        text_of(questions_on(DILEMMA, "equilibria")["equilibria"], filled)


@pytest.mark.parametrize("part", ["solution", "order", "steps"])
def test_the_form_does_not_tell_how_far_deletion_goes(part):
    stuck = Game.numbered(((0, 2, 6), (4, 1, 5), (1, 1, 4)), None)
    first, second = (questions_on(game, "dominance")[part] for game in (SOLVABLE, stuck))
    assert first.model_answer.count("C") != second.model_answer.count("C")
    assert form_of(first) == form_of(second)


def test_deletions_are_read_round_by_round():
    question = questions_on(SOLVABLE, "dominance")["order"]
    assert form_of(question).grids[0].columns == ("1", "2", "3", "4")
    assert text_of(question, dark([(0, 1), (2, 3)], [(2, 0), (0, 2)], [])) == "C3, R1, C1, R3"


def test_strategies_share_a_round_only_if_each_is_dominated_at_its_start():
    question = questions_on(DILEMMA, "dominance")["order"]
    assert mark_of(question, text_of(question, dark([(0, 0)], [(0, 0)], []))).score == 1
    # C1 is dominated only once R1 has gone, though R1 is printed first.
    question = questions_on(SOLVABLE, "dominance")["order"]
    assert mark_of(question, text_of(question, dark([(0, 1), (2, 3)], [(2, 0), (0, 1)], []))).score < 1


def test_weak_deletions_may_not_share_a_step():
    question = questions("weak-dominance", drawn("weak-dominance"))["order"]
    with pytest.raises(UnreadableError, match="order is unclear"):
        text_of(question, dark([(0, 0)], [(0, 0)], []))


def test_each_group_of_nodes_has_a_column_in_any_order():
    bubbles = Groups(Names((("x1", "x2", "x3", "x4"),))).bubbles
    assert bubbles.read(dark([(0, 1), (3, 1), (1, 0), (2, 0)], [])) == ((0, 3), (1, 2))
    assert bubbles.fill(((1, 2),)) == dark([(1, 0), (2, 0)], [])
    with pytest.raises(UnreadableError, match="Only one node"):
        bubbles.read(dark([(0, 0)], []))


def test_written_parts_and_long_lists_of_numbers_get_a_box():
    tall = Game.numbered(tuple((n, -n) for n in range(5)), None)
    for question in (Essay("Because."), questions_on(tall, "saddle")["row_minima"]):
        assert not form_of(question).grids and form_of(question).lines > 1
        assert fits(question) and filled_for(question, question.model_answer) is None
