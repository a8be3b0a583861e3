"""Mixes, trees, ranges, blanks and choices, each marked by its definition."""

from fractions import Fraction
from itertools import permutations, product

import pytest

from gamedrill.plugin import Choice, Value
from generator.asking import Asking
from generator.catalogue import family_named
from generator.problems.contents import stored
from generator.stream import Stream
from grader.answers.range import RangeType, range_text
from grader.judges.blanks import filled
from grader.reading.errors import UnreadableError
from solver.extensive.trees import strategic_form
from solver.intervals import holds
from solver.strategic.dominance import Remaining, dominated
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, Game
from solver.strategic.mixes import expected_payoff, payoffs_against
from tests.support import ENTRY, GAMES, LATER_MISTAKES, TREE, drawn_from, mark, marked, questions_on, random_games

HALF = Fraction(1, 2)
# Row's R1 goes with any mix that gives C1 at least 2/3.
CONTINUUM = Game.numbered(((2, 0), (1, 2)), ((1, 1), (0, 3)))


@pytest.mark.parametrize(("game", "family", "part", "text", "name"), LATER_MISTAKES)
def test_mistakes_are_named(game, family, part, text, name):
    assert mark(game, family, part, text).mistake == name


def test_a_pair_of_mixes_gets_full_marks_exactly_when_it_is_an_equilibrium():
    right = 0
    grid = [(Fraction(n, 4), 1 - Fraction(n, 4)) for n in range(5)]
    for game in [CONTINUUM, *random_games(25, seed=11, largest=2)]:
        mixing = questions_on(game, "mixed")["row_mix"].mixing
        for mixes in product(grid, grid):
            stable = all(
                max(payoffs_against(game, p, mixes[1 - p])) == expected_payoff(game, p, mixes) for p in PLAYERS
            )
            wanted = stable and not (mixing and all(1 in mix for mix in mixes))
            texts = [", ".join(map(str, each)) for each in (*mixes, [expected_payoff(game, p, mixes) for p in PLAYERS])]
            marks = marked(game, "mixed", dict(zip(("row_mix", "column_mix", "payoffs"), texts, strict=True)))
            assert (marks["row_mix"].score == marks["column_mix"].score == 1) == wanted
            assert marks["payoffs"].score == 1 or not wanted
            right += wanted
    assert right > 40


@pytest.mark.parametrize(
    ("text", "score"), [("0.9, 0.1", 1), (".66, .33", 1), ("C1: 3/4", 1), ("0.65, 0.35", 0), ("C1", 0)]
)
def test_any_point_of_a_continuum(text, score):
    assert marked(CONTINUUM, "mixed", {"row_mix": "R1", "column_mix": text})["column_mix"].score == score


def test_payoffs_may_be_worked_from_rounded_mixes_or_from_what_those_stand_for():
    game = Game.numbered(((3, 0), (3, 1)), ((2, 0), (0, 1)))
    for payoffs, score in (("3, 4/3", 1), ("3, 1.33", 1), ("3, 1.34", 1), ("3, 1.5", HALF)):
        assert (
            marked(game, "mixed", {"row_mix": ".67, .33", "column_mix": "1, 0", "payoffs": payoffs})["payoffs"].score
            == score
        )
    assert (
        marked("bluff", "mixed", {"row_mix": ".83, .17", "column_mix": ".56, .44", "value": "-0.3336"})["value"].score
        == 1
    )
    assert (
        "pure equilibrium"
        in mark(Game.numbered(((2, 0), (0, 1)), ((1, 0), (0, 2))), "mixed", "row_mix", "1, 0").feedback
    )


@pytest.mark.parametrize(
    ("game", "family", "part", "text", "reading"),
    [
        ("chain", "mixed-dominance", "rationalizable", "R2 because it is best, C2 because it is best", "R2, C2"),
        ("chain", "mixed-dominance", "rationalizable", "Row: all; Column: C1", None),
        ("chain", "mixed-dominance", "rationalizable", "R1-R3, C1", None),
        ("tie", "mixed-dominance", "rationalizable", "All strategies.", "R1, R2, C1, C2"),
        ("tie", "weak-dominance", "lost", "(R2, C2); (R1, C1) survives", None),
        ("bluff", "mixed", "row_mix", "p = 1/4, 1-p = 3/4", "High: 1/4, Low: 3/4"),
        ("bluff", "mixed", "row_mix", "1:3", None),
        ("bill", "classify", "competitive", "No, it is strictly competitive", None),
        ("bill", "construct", "payoffs", "Let a = 1,000", None),
        (ENTRY, "tree-matrix", "row_count", "2*2", None),
        (ENTRY, "tree-matrix", "row_count", "2 x 2 = 4", "4"),
        (ENTRY, "tree-matrix", "subgames", "1 and the whole game", None),
        (ENTRY, "backward-induction", "threat", "Out, Fight if In", "(Out, Fight)"),
        (TREE, "backward-induction", "strategies", "(BG, DF) is a SPE", "(BG, DF)"),
    ],
)
def test_what_could_be_misread(game, family, part, text, reading):
    assert mark(game, family, part, text).read_as == reading


def test_expected_payoffs_follow_through():
    assert (
        marked("bluff", "mixed", {"row_mix": "1/2, 1/2", "column_mix": "1/2, 1/2", "value": "0"})["value"].score == HALF
    )


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("1/2 R1 + 1/2 R2", 1),
        ("0.4, 0.6, 0", 1),
        ("2/5, 2/5, 1/5", 1),
        ("0.25, 0.75, 0", 0),
        ("R1", 0),
        ("1, 1, 0", None),
        ("0.00, 0.99, 0.00", 0),
    ],
)
def test_any_dominating_mix(text, score):
    assert (
        mark(Game.numbered(((4, 0), (0, 4), (1, 1)), ((1, 0), (0, 1), (0, 0))), "mixed-dominance", "mix", text).score
        == score
    )


def test_a_weak_order_is_right_exactly_when_each_step_is_and_the_second_ends_elsewhere():
    for seed in range(4):
        family = family_named("weak-dominance")
        game = stored(family.draw(family.options(family.choices({"size": "2x3"}), Stream()), Stream(seed)))
        complete = []
        for order in (
            o for n in range(1, 4) for o in permutations([s for p in PLAYERS for s in game.strategies(p)], n)
        ):
            left, valid = Remaining.all_of(game), True
            for strategy in order:
                valid &= strategy in [deletion.strategy for deletion in dominated(game, left, weak=True)]
                left = left.without([strategy])
            text = ", ".join(map(game.label, order))
            valid = valid and not dominated(game, left, weak=True)
            assert (mark(game, "weak-dominance", "order", text).score == 1) == valid
            complete += [(text, left)] * valid
        for (first, one), (second, other) in product(complete, complete):
            assert marked(game, "weak-dominance", {"order": first, "other_order": second})["other_order"].score == (
                one != other
            )


@pytest.mark.parametrize(
    ("part", "text", "score"),
    [
        ("strategies", "(AG, DF)", 1),
        ("strategies", "The SPE is: Row plays a and g; Column plays d, f", 1),
        ("strategies", "ADFG", 1),
        ("strategies", "(AG, DE)", HALF),
        ("strategies", "A, D", HALF),
        ("strategies", "(AG, DF); (BG, DF)", None),
        ("strategies", "A or B", None),
        ("path", "A -> D, with payoffs (3, 8)", 1),
        ("path", "B, F", 0),
        ("path", "(AG, DF)", 0),
        ("payoffs", "(3, 8)", 1),
        ("threat", "(AG, DF)", 0),
    ],
)
def test_answers_on_a_tree(part, text, score):
    assert mark(TREE, "backward-induction", part, text).score == score


def test_a_threat_is_any_equilibrium_of_the_matrix_that_is_not_perfect():
    form = strategic_form(stored(drawn_from(TREE, "backward-induction")))
    right = [
        cell
        for cell in form.cells
        if mark(TREE, "backward-induction", "threat", f"{form.rows[cell[0]]}, {form.cols[cell[1]]}").score
    ]
    assert len(right) == len(pure_equilibria(form)) - 1 > 0
    assert set(right) < set(pure_equilibria(form))


def test_a_path_and_payoffs_follow_from_the_students_own_strategies():
    marks = marked(ENTRY, "backward-induction", {"strategies": "Out, Fight", "path": "Out", "payoffs": "0, 2"})
    assert [marks[part].score for part in ("path", "payoffs")] == [HALF, HALF]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("(0,2) (0,2)\n(-1,-1) (1,1)", 1),
        ("0,2; 0,2; -1,-1; 1,1", 1),
        ("(In, Yield): 1, 1; out/fight = (0, 2)", HALF),
        ("0 2 0 2 -1 -1 1 0", Fraction(3, 4)),
        ("0 2 0 2", None),
    ],
)
def test_filling_in_a_matrix(text, score):
    assert mark(ENTRY, "tree-matrix", "matrix", text).score == score


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("2 < x <= 5", "2 < x ≤ 5"),
        ("5 ≥ X > 2", "2 < x ≤ 5"),
        ("x>2 and x\\leq5", "2 < x ≤ 5"),
        ("$x \\in (2, 5]$", "2 < x ≤ 5"),
        ("]2; 5,5]", "2 < x ≤ 11/2"),
        ("(-\\infty, -1/2] \\cup \\{4\\}", "x ≤ -1/2 or x = 4"),
        ("(-inf,0) U [0,1]", "x ≤ 1"),
        ("when x is at least 3.", "x ≥ 3"),
        ("{x | x => 6}", "x ≥ 6"),
        ("x >_ 1, x < 6", "1 ≤ x < 6"),
        ("6 or more", "x ≥ 6"),
        ("x ≠ 1", "x < 1 or x > 1"),
        ("for all x", "all x"),
        ("never", "none"),
        ("x < 1 and x > 4", None),
        ("3", None),
        ("not x > 3", None),
        ("x > 2*3", None),
        ("x > " + "9" * 40, None),
        ("x > 1 or " * 30 + "x > 1", None),
    ],
)
def test_ranges(text, reading):
    try:
        assert range_text(RangeType.of("x").read(text).intervals) == reading
    except UnreadableError:
        assert reading is None


def test_a_range_holds_exactly_where_the_game_at_that_x_has_the_property():
    family = family_named("parameter")
    for seed in range(25):
        drawn = stored(family.draw(family.defaults, Stream(seed)))
        asked = Asking(family, family.restored(drawn)).questions()
        for x in (Fraction(n, 2) for n in range(-24, 25)):
            game = drawn.game.at(x)
            assert holds(asked["equilibrium"].key, x) == (drawn.cell in pure_equilibria(game))
            assert holds(asked["dominated"].key, x) == (drawn.strategy in [each.strategy for each in dominated(game)])


def test_any_game_with_the_property_is_right():
    puzzle = stored(drawn_from(GAMES["bill"], "construct"))
    right = 0
    for values in product((-1, 3, 9), repeat=4):
        game = filled(puzzle.game, dict(zip(puzzle.blanks, values, strict=True)))
        score = mark(
            "bill", "construct", "payoffs", ", ".join(f"{n} = {v}" for n, v in zip("abcd", values, strict=True))
        ).score
        assert score == (pure_equilibria(game) == (puzzle.cell,))
        right += score
    assert 1 < right < 81


@pytest.mark.parametrize(
    ("part", "text", "reading"),
    [
        ("competitive", "Yes, it is strictly competitive.", "yes"),
        ("competitive", "It isn't, because the payoffs are not linear", "no"),
        ("competitive", "yes and no", None),
        ("competitive", "probably", None),
        ("kind", "a prisoners' dilemma", "Prisoner’s Dilemma"),
        ("kind", "not chicken", None),
        ("dominant", "Row's Not Pay is strictly dominant; Column: none", "Row's Not Pay"),
        ("pareto", "(Not Pay, Pay) is Pareto optimal", "(Not Pay, Pay)"),
    ],
)
def test_choices_and_lists(part, text, reading):
    assert mark("bill", "classify", part, text).read_as == reading


def test_a_plug_in_may_give_its_words_and_spellings_as_lists():
    assert Choice(options={"up": ["high"], "down": []}, key="up", why_not={}, words=["go"]).read("go high") == "up"
    assert Value(key=3, words=["apples"]).read("3 apples").value == 3
