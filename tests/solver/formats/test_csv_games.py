from fractions import Fraction

import pytest

from inputs.errors import InputError
from tests.support import parse_games

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "row_payoffs", "col_payoffs"),
    [
        (";L;R\nU;-0,5;1,5\nD;2,5;-1,5", ((-HALF, 3 * HALF), (5 * HALF, -3 * HALF)), None),
        ("1,5;2\n3;-1,5", ((3 * HALF, 2), (3, -3 * HALF)), None),
        ('"-0,5","1,0"\n"2,0","0,5"', ((-HALF, 1), (2, HALF)), None),
        ("(0,5; 1);(2; 0)\n(1; 1,5);(0; 0)", ((HALF, 2), (1, 0)), ((1, 0), (3 * HALF, 0))),
        ("3,3;0,5\n5,0;1,1", ((3, 0), (5, 1)), ((3, 5), (0, 1))),
        (";1;2\n1;3, 1;0,5\n2;1,5;2,2", ((3, 0), (1, 2)), ((1, 5), (5, 2))),
        ("3,1\t2,2\n1,1\t4,2", ((3, 2), (1, 4)), ((1, 2), (1, 2))),
        (",Min,Mid,Max\nMin,1,2,0\nMax,3,1,2", ((1, 2, 0), (3, 1, 2)), None),
    ],
)
def test_a_comma_is_read_as_the_other_cells_show(text, row_payoffs, col_payoffs):
    (game,) = parse_games(text)
    assert game.row_payoffs == row_payoffs
    assert game.col_payoffs == col_payoffs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",L,R,Row min\nU,3,1,1\nD,2,4,2", 'the column "Row min" looks like a calculation'),
        (",L,R,Row minimum\nU,3,1,1\nD,2,4,2\nColumn maximum,3,4,", "looks like a calculation"),
        (",L,R\nU,3,1\nD,2,4\nCol. max,3,4", 'the row "Col. max" looks like a calculation'),
        (";L;R;Zeilenminimum\nU;3;-0,5;-0,5\nD;2;4;2", "looks like a calculation"),
        (",L,R,\nU,3,1,1\nD,2,4,2", "the column without a name looks like a calculation"),
        (",L,R,Probability\nU,3,1,0.5\nD,2,4,0.5", "looks like a calculation"),
        ("0,5;1,5\n2,5;1,25", '"0,5" could be one number or a pair'),
        ("0,5;1,0\n2,0;1,5", "could be one number or a pair"),
        ("0,5\t1,5\n2,5\t0,25", "could be one number or a pair"),
        ("3,1;2\n1,1;0,2", "some cells hold one payoff"),
        ('"1,000","2,500"\n"3,000","1,200"', "more than one way"),
        ("-0,5;1.000\n2;3", "more than one way"),
        (",L,R\nU,2²,1\nD,0,3", 'line 2: "2.2" is not a payoff'),
        ("1,2x,3\n4,5,6\n7,8,9", 'line 1: "2x" is not a payoff'),
        ("1,2,3\n4x,5,6\n7,8,9", 'line 2: "4x" is not a payoff'),
        ('U,"1, 2","3, x"\nM,"1, 2","0, 0"\nD,"4, 4","0, 1"', 'line 1: "3, x" is not a payoff'),
    ],
)
def test_a_matrix_that_could_be_taken_for_another_game_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        parse_games(text)


@pytest.mark.parametrize(("text", "pairs"), [("3,1;2,2\n1,1;4,2", (1, 2)), ("0,3;1,0\n2,0;0,7", (3, 0))])
def test_cells_that_are_probably_pairs_are_read_so_with_a_warning(text, pairs, caplog):
    (game,) = parse_games(text)
    assert (game.col_payoffs[0], "could be one number or a pair" in caplog.text) == (pairs, True)


@pytest.mark.parametrize(
    ("text", "shape", "warning"),
    [
        (",Rain,Sun\nLow,1,5\nHigh,5,1\nAverage,3,3", (3, 2), '"Average" is read as a strategy'),
        (",L,R,min\nU,3,1,1\nD,2,4,2\nmax,3,4,2", (3, 3), '"max" is read as a strategy'),
        (",Worst case,L,R\nU,1,3,1\nD,2,2,4", (2, 3), '"Worst case" is read as a strategy'),
        (",L,R\nMaximin,1,1\nBold,0,4", (2, 2), '"Maximin" is read as a strategy'),
        ("In/Fight,1,2\nOut,0,3", (2, 2), '"In/Fight" is read as payoffs'),
        ("None,0,0\n1,2,3\n2,4,1", (3, 2), '"None" is read as payoffs'),
    ],
)
def test_a_label_that_could_name_a_strategy_does_so_with_a_warning(text, shape, warning, caplog):
    (game,) = parse_games(text)
    assert (len(game.row_payoffs), len(game.row_payoffs[0])) == shape
    assert warning in caplog.text


@pytest.mark.parametrize(
    "text", ["Row/Col,1,2\nU,0,-1\nD,3,4", "Bid,10,20\n10,0,-1\n20,3,4", "A \\ B,5,6\n1,0,-1\n2,3,4", "U,0,-1\nD,3,4"]
)
def test_numbers_beside_a_corners_heading_name_the_columns(text, caplog):
    (game,) = parse_games(text)
    assert (game.row_payoffs, caplog.text) == (((0, -1), (3, 4)), "")
