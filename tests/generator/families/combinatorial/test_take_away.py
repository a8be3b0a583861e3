"""Subtraction games against the definition, searched from the top down."""

from collections import Counter
from functools import cache
from itertools import product

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.stream import Stream
from tests.generator.families.support import drawn, mark_of, marked, questions

GAME_OF_21 = {"moves": "1 2 3", "pile": 21}
WITH_GAPS = {"moves": "1 3 4", "pile": 18}


@cache
def mover_wins(pile, moves, misere):
    left = [pile - amount for amount in moves if amount <= pile]
    return not all(mover_wins(after, moves, misere) for after in left) if left else misere


@pytest.mark.parametrize(
    ("options", "answers"),
    [
        (GAME_OF_21, ["4, 8, 12, 16, 20", "first", "take 1"]),
        ({**GAME_OF_21, "misere": True}, ["1, 5, 9, 13, 17, 21", "second", "none"]),
        (WITH_GAPS, ["2, 7, 9, 14, 16", "first", "take 4"]),
        ({"moves": "1 2 3 4 5 6 7 8 9 10", "pile": 100}, ["11, 22, 33, 44, 55, 66, 77, 88, 99", "first", "take 1"]),
    ],
)
def test_well_known_answers(options, answers):
    (problem,) = gamedrill.generate("take-away", options)
    assert list(problem["answers"].values()) == answers


@pytest.mark.parametrize(("misere", "winnable", "choices"), list(product([False, True], [False, True], [2, 4])))
def test_every_answer_is_marked_as_a_search_says(misere, winnable, choices):
    for seed in range(6):
        position = drawn("take-away", {"misere": misere, "winnable": winnable, "choices": choices}, seed)
        (pile,), (moves,), asked = position.sizes, position.takes, questions("take-away", position)
        assert mover_wins(pile, moves, misere) == winnable
        assert asked["losing"].key == tuple(str(n) for n in range(1, pile + 1) if not mover_wins(n, moves, misere))
        assert mark_of(asked["winner"], "the first player").score == winnable
        assert mark_of(asked["move"], "none").score == (not winnable)
        for amount in range(1, 12):
            wins = amount in moves and not mover_wins(pile - amount, moves, misere)
            assert mark_of(asked["move"], f"take {amount} counters").score == wins


@pytest.mark.parametrize(
    ("options", "part", "answer", "mistake"),
    [
        (WITH_GAPS, "losing", "5, 10, 15", "gaps-in-moves-ignored"),
        (WITH_GAPS, "move", "3", "gaps-in-moves-ignored"),
        ({"moves": "1 2", "pile": 6}, "losing", "1 2 4 5", "winning-piles-listed"),
        (GAME_OF_21, "losing", "1 5 9 13 17 21", "last-move-reversed"),
        ({**GAME_OF_21, "misere": True}, "move", "leave 20", "last-move-reversed"),
    ],
)
def test_named_mistakes(options, part, answer, mistake):
    mark = marked("take-away", options, part, answer)
    assert (mark.score, mark.mistake) == (0, mistake)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"moves": "1 2 2"}, "moves: a number is given twice"),
        ({"choices": 4, "most": 3}, "most = 4"),
        ({"largest": 9}, "largest: a pile of 7 is too small"),
        ({"moves": "1 9", "pile": 5}, "or lower moves"),
        ({**GAME_OF_21, "winnable": False}, "the first player always wins"),
    ],
)
def test_impossible_options_say_what_would_work(options, remedy):
    with pytest.raises(InputError, match=remedy):
        gamedrill.generate("take-away", options)


def test_games_vary_and_each_move_wins_about_as_often_as_none():
    positions = [drawn("take-away", seed=seed) for seed in range(200)]
    places = Counter(tuple(after.value() < 0 for after in each.moves().values()) for each in positions)
    assert len(set(positions)) > 150
    assert all(30 < times < 70 for _, times in places.most_common(4))


@pytest.mark.parametrize(("options", "is_fixed"), [({"moves": "1 2 3", "pile": 21}, True), ({"pile": 21}, False)])
def test_a_game_is_fixed_only_if_nothing_is_left_to_draw(options, is_fixed):
    family = family_named("take-away")
    assert family.is_fixed(family.options(family.choices(options), Stream("tests"))) == is_fixed


def test_the_table_of_piles_comes_in_rows_of_ten_so_that_it_fits_a_phone():
    family = family_named("take-away")
    problem = family.kind(drawn("take-away", {"moves": "4 8 9 10", "pile": 23}))
    assert [len(strip.rows[0]) - 1 for strip in problem.working()["strips"]] == [10, 10, 4]
