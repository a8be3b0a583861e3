"""Sums of subtraction games against a search of the whole sum, which uses no nim-sum."""

from collections import Counter
from functools import cache

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.stream import Stream
from tests.generator.families.support import drawn, mark_of, marked, questions, working

SMALL = {"moves": "1 4 5 / 1 2", "piles": "7 5"}


def successors(sizes, rules):
    return {
        (n, amount): (*sizes[:n], size - amount, *sizes[n + 1 :])
        for n, size in enumerate(sizes)
        for amount in rules[n]
        if amount <= size
    }


@cache
def value_of(sizes, rules):
    reached = {value_of(after, rules) for after in successors(sizes, rules).values()}
    return min(set(range(len(reached) + 1)) - reached)


def test_taking_1_4_or_5_has_period_8():
    position = drawn("grundy", {"moves": "1 4 5", "largest": 25})
    values = [value for (value,) in questions("grundy", position)["values"].key]
    assert values == ([0, 1, 0, 1, 2, 3, 2, 3] * 4)[: position.sizes[0] + 1]
    assert len(set(position.takes)) == 3


def test_the_sum_in_fergusons_game_theory():
    options = {"moves": "1 2 3 / 1 2 3 4 5 / 1 2 3 4 5 6 7", "piles": "9 10 14"}
    assert marked("grundy", options, "total", "3").score == 1
    assert marked("grundy", options, "move", "take 1 from C").score == 1


@pytest.mark.parametrize(
    "options",
    [{"largest": 9}, {"count": 2, "choices": 4, "winnable": True}, {"count": 2, "choices": 2, "winnable": False}],
)
def test_every_answer_is_marked_as_a_search_says(options):
    for seed in range(6):
        position = drawn("grundy", options, seed)
        sizes, rules, asked = position.sizes, position.takes, questions("grundy", position)
        total, values = value_of(sizes, rules), [value_of((n,), rules[:1]) for n in range(sizes[0] + 1)]
        assert options.get("winnable", total > 0) == (total > 0)
        assert mark_of(asked["values"], ",".join(map(str, values))).score == 1
        assert [n for n in range(8) if mark_of(asked["total"], f"g = {n}").score] == [total]
        assert mark_of(asked["move"], "none").score == (total == 0)
        for (n, amount), after in successors(sizes, rules).items():
            assert mark_of(asked["move"], f"take {amount} from {'ABC'[n]}").score == (value_of(after, rules) == 0)


@pytest.mark.parametrize(
    ("part", "answer", "mistake"),
    [
        ("values", "0 1 2 3 4 5 6 7", "mex-as-largest-plus-one"),
        ("values", "0 1 0 1 1 1 1 1", "grundy-only-win-or-lose"),
        ("total", "5", "grundy-values-added"),
        ("total", "2", "sizes-for-grundy-values"),
        ("move", "take 2 from A", "sizes-for-grundy-values"),
    ],
)
def test_named_mistakes(part, answer, mistake):
    mark = marked("grundy", SMALL, part, answer)
    assert mark.score < 1
    assert mark.mistake == mistake


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"moves": "1 2 1 3"}, 'Put "/" between the piles'),
        ({"moves": "1/2/3/4/5"}, "moves"),
        ({**SMALL, "piles": "3 4 5"}, "2 lists for 3 piles"),
        ({"most": 3}, "most: it leaves too few"),
        ({**SMALL, "winnable": False}, "Leave winnable out"),
        ({"moves": "2 3 / 4", "piles": "1 3"}, "piles: the piles are too small"),
    ],
)
def test_impossible_options_say_what_would_work(options, remedy):
    with pytest.raises(InputError, match=remedy):
        gamedrill.generate("grundy", options)


def test_games_vary_and_each_value_is_about_as_common():
    positions = [drawn("grundy", seed=seed) for seed in range(120)]
    totals = Counter(questions("grundy", position)["total"].key for position in positions)
    assert len(set(positions)) == 120
    assert all(18 < totals[total] < 42 for total in range(4))


@pytest.mark.parametrize(("options", "is_fixed"), [(SMALL, True), ({**SMALL, "moves": "1 4 5"}, False)])
def test_a_game_is_fixed_only_if_nothing_is_left_to_draw(options, is_fixed):
    family = family_named("grundy")
    assert family.is_fixed(family.options(family.choices(options), Stream("tests"))) == is_fixed


@pytest.mark.parametrize("sizes", [(12, 13), (25, 3, 14)])
def test_the_strips_hold_every_value_and_mark_each_piles_own(sizes):
    position = drawn("grundy", {"piles": str(sizes)})
    cells, marked_cells = {}, set()
    for strip in working("grundy", position)["strips"]:
        (_, *headings), *rows = [["".join(span.text for span in cell) for cell in row] for row in strip.rows]
        for letter, *values in rows:
            cells |= {(letter, int(size)): int(value) for size, value in zip(headings, values, strict=True) if value}
        marked_cells |= {(rows[row - 1][0], int(headings[column - 1])) for row, column in strip.marked}
    assert marked_cells == set(zip("ABC", sizes, strict=False))
    assert cells == {(pile.letter, size): value for pile in position.piles for size, value in enumerate(pile.values)}
