import json
from fractions import Fraction

import pytest

from inputs.errors import InputError
from inputs.text import decode
from solver.exact import exact, plain, rounded
from solver.formats.json_games import game_from_json, game_to_json
from tests.support import parse_games

GAME = '{"rows": ["Café", "B"], "cols": ["L", "R"], "row_payoffs": [[0.1, "1/3"], [-2, 7e-1]]}'


def test_payoffs_are_read_exactly_and_written_back():
    [game] = parse_games(GAME)
    assert game.row_payoffs == ((Fraction(1, 10), Fraction(1, 3)), (-2, Fraction(7, 10)))
    assert game.zero_sum
    assert game_from_json(json.loads(json.dumps(game_to_json(game)))) == game


@pytest.mark.parametrize(
    "text", [f"{GAME}\n\n{GAME}\n", f"[{GAME}, {GAME}]", f'{{"game": {GAME}}}\n' + GAME.replace(" ", "\n")]
)
def test_several_games_in_one_file(text):
    assert parse_games(text) == parse_games(GAME) * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    assert decode(f"Café{line_end}x{line_end}".encode(encoding)) == "Café\nx\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no game"),
        ('{"rows": [', "line 1, column 11"),
        ("[" * 100_000, "too many brackets"),
        (GAME + '\n{"row_payoffs": [[1, 2], [3]]}', "line 2: row_payoffs: row 2: it has 1 payoff, but row 1 has 2"),
        ('{"row_payoffs": [[1e999999999]]}', "not a number"),
        ('{"row_payoffs": [[NaN]]}', "not a number"),
        ('{"row_payoffs": [[true]]}', "not a number"),
        ('{"row_payoffs": [["1/0"]]}', "not a number"),
        ('{"row_payoffs": [[' + "9" * 5000 + "]]}", "at most 30 digits"),
        ('{"row_payoffs": [[1]], "column_payoffs": [[1]]}', 'Did you mean "col_payoffs"'),
        ('{"row_payoffs": [[1]], "row_payoffs": [[2]]}', "given twice"),
        ('{"row_payoffs": [[1, 2]], "col_payoffs": [[1], [2]]}', "1 rows of 2"),
        ('{"row_payoffs": [[1, 2]], "cols": ["A", "A"]}', "two strategies are called"),
        ('{"row_payoffs": [[1, 2]], "cols": ["A"]}', "payoffs need 2"),
        (json.dumps({"row_payoffs": [[0] * 101]}), "at most 100 strategies"),
        ("[[1, 2], [3, 4]]", "not a game"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_games_are_explained(text, message):
    with pytest.raises(InputError, match=message):
        parse_games(text)


@pytest.mark.parametrize(
    ("value", "text"), [("10", "10"), ("10/3", "3.33"), ("1/200", "0.01"), ("-1/8", "-0.13"), ("-1/999", "0")]
)
def test_rounding_takes_halves_away_from_zero(value, text):
    assert rounded(exact(value), 2) == text


def test_plain_numbers_lose_nothing():
    assert [plain(exact(text)) for text in ("3/20", "1/3", "20", "-5/2")] == ["0.15", "1/3", "20", "-2.5"]


@pytest.mark.parametrize("text", [f"```json\n{GAME}\n```\n", f"// made by hand\n{GAME}\n# the end"])
def test_comments_and_fences_around_a_game_are_passed_over(text):
    assert parse_games(text) == parse_games(GAME)
