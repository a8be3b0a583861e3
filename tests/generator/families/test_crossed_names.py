"""A course's names that could be taken for the other player's usual name."""

import pytest

from generator.problems.style import Style
from generator.problems.two_players import two_players


@pytest.mark.parametrize(
    ("names", "usual", "is_used"),
    [
        (("Bob", "Ann"), ("A", "B"), False),
        (("Firm 2", "Firm 1"), ("Firm 1", "Firm 2"), False),
        (("Ann", "Bob"), ("A", "B"), True),
        (("Buyer", "Seller"), ("A", "B"), True),
    ],
)
def test_names_are_used_only_if_the_usual_ones_cannot_be_read_the_wrong_way_round(names, usual, is_used):
    assert two_players(Style(row_player=names[0], column_player=names[1]), usual, "xy") == (names if is_used else usual)
