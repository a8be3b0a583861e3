"""Trees typed as an indented outline."""

import pytest

from inputs.errors import InputError
from solver.formats.game_files import as_game, as_tree
from solver.formats.tree_outlines import outline_table
from tests.support import parse_games

ENTRY = {
    "players": ["Entrant", "Incumbent"],
    "player": 1,
    "moves": {"Out": ["0", "2"], "In": {"player": 2, "moves": {"Fight": ["-1", "-1"], "Share": ["1", "1"]}}},
}
UNSURE = """
Entrant
  Stay out: 0, M
  Enter: Nature
    Boom (p): Incumbent [unsure]
      Fight: -c, min(a, b) - c
      Share: (a + b)/2, (a - b)
    Slump (deep) ((1 - p)/1): Incumbent [Unsure]
      Share: (max(a, b), 0)
      Fight: -2*c, -c
"""


@pytest.mark.parametrize(
    "text",
    [
        "Entrant\n  Out: 0, 2\n  In: Incumbent\n    Fight: -1, -1\n    Share: 1, 1",
        "Entrant:\r\n\tOut: (0,2)\r\n\tIn: Incumbent:\r\n\t\tFight: [−1; –1]\r\n\t\tShare: 1 1\r\n",
        "# Entry\nEntrant moves\n- Out -> 0, 2 # safe\n- In → Incumbent chooses\n  * Fight => -1, -1\n  * Share: 1, 1",
        "Entrant\nOut: 0, 2\n\n In: Incumbent\n     Fight: -1, -1\n    Share: 1, 1",
        "Entrant\n├── Out: 0, 2\n└── In: Incumbent\n    ├── Fight: -1, -1\n    └── Share: 1, 1",
        "Entrant\n  Out:\n    0, 2\n  In\n    Incumbent\n      Fight: -1, -1\n      Share: 1, 1",
    ],
)
def test_the_ways_in_which_people_type_one_tree(text):
    assert outline_table(text) == ENTRY
    assert parse_games(text) == [as_tree(ENTRY)] == [as_tree({"tree": text})]


def test_formulas_stay_as_they_were_typed():
    chance = outline_table(UNSURE)["moves"]["Enter"]
    assert chance["chances"] == ["p", "(1 - p)/1"]
    assert chance["moves"]["Boom"]["moves"] == {"Fight": ["-c", "min(a, b) - c"], "Share": ["(a + b)/2", "(a - b)"]}
    assert chance["moves"]["Slump (deep)"]["moves"]["Share"] == ["max(a, b)", "0"]
    assert chance["moves"]["Boom"]["set"] == chance["moves"]["Slump (deep)"]["set"]


def test_chances_may_be_percentages():
    table = outline_table("Chance\n A (12.5%): 0, 0\n B [probability 1/2]: 0, 0\n C (q%): 1, 1\n D (p = 0.1): 1, 1")
    assert table["chances"] == ["1/8", "1/2", "(q)/100", "0.1"]


def test_the_order_of_the_players():
    text = "B\n x: A\n  y: 1, 2"
    assert outline_table(text)["players"] == ["B", "A"]
    assert outline_table(text, ["A", "B"])["player"] == 2
    assert outline_table("2\n x: 1\n  y: 1, 2")["players"] == ["Player 1", "Player 2"]
    assert outline_table("Player 2\n x: A\n  y: 1, 2", ["A", "B"])["player"] == 2


def test_a_matrix_may_name_its_players():
    payoffs = {"row_payoffs": [[1, 0], [0, 1]]}
    assert as_game(payoffs | {"players": ["A", "B"]}) == as_game(payoffs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("Out: 0, 2", "line 1: begin with the player"),
        ("A\n x: B\n y: 1, 1", "line 2: this player has no actions"),
        ("A\n x: 1, 1\n x: 2, 2", "line 3: this node already has an action"),
        ("A\n x: B\n  y: C3\n   z: 1, 1", "line 3: .* third player"),
        ("A\n x: 1,000, 2", "line 2: .* not two payoffs"),
        ("A\n x: 5", "line 2: .* neither two payoffs nor a player"),
        ("A\n x: 1, two", 'line 2: "two" is not a number'),
        ("A\n x: 1, 1\n    y: 2, 2", "line 3: this line is indented further than line 2"),
        ("A\n  x: B\n    y: 1, 1\n   z: 2, 2", "line 4: the indentation of this line is between"),
        ("Chance\n x: 1, 1", "line 2: .* its probability"),
        ("A\n x: B [s]\n  l: 1, 1\n y: B [t]\n  l: 1, 1", r"line 2: no other node .* \[s\]"),
        ("A\n x: B [s]\n  l: 1, 1\n y: B [s]\n  r: 1, 1", "line 4: .* need the same actions"),
        ("A\n x: A [s]\n  l: 1, 1\n y: A [s]\n  l: 1, 1", "line 4: .* forgotten"),
        ("A [s]\n x: A [s]\n  x: 1, 1", "line 2: .* forgotten"),
        ("A\n" + "".join(f"{' ' * n}x: A\n" for n in range(1, 200)), "100 levels"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        as_tree({"tree": text})
