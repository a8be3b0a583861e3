"""All equilibria, switches and stability: how answers are read and marked, and what a profile's look tells."""

from collections import Counter
from fractions import Fraction

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.problems.style import Style
from generator.prose.templating import Templates
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.strategic.game import Game, transposed
from tests.generator.families.support import drawn, mark_of, questions
from tests.generator.families.test_wording import plain_text

BATTLE = Game(("Up", "Down"), ("West", "East"), ((2, 0), (0, 1)), ((1, 0), (0, 2)))
PURE, MIXED = "(Up, West); (Down, East)", "(2/3 Up + 1/3 Down, 1/3 West + 2/3 East)"


def symmetric(*rows, labels=("Hawk", "Dove", "Crow")):
    return Game(labels[: len(rows)], labels[: len(rows)], rows, transposed(rows))


HAWKS = symmetric((-1, 4), (0, 2))


def asking(game, parts=(), **style):
    family = family_named("matrix")
    return Asking(family, family.restored(game), Style(**style), Templates({}), parts)


@pytest.mark.parametrize(
    ("text", "score", "mistake"),
    [
        (f"{MIXED}; {PURE}", 1, None),
        (f"{PURE}; ((2/3, 1/3), (1/3, 2/3))", 1, None),
        (f"{PURE}\n(.67U + .33D, .33W + .66E)", 1, None),
        (f"{PURE}; ((1/3)West + (2/3)East, (2/3)Up + (1/3)Down)", 1, None),
        (f"{PURE}; Row plays Up with probability 2/3 and Down 1/3, Column plays West 1/3 and East 2/3", 1, None),
        (f"{PURE}; {MIXED}; (0.67 Up + 0.33 Down, 0.33 West + 0.67 East)", 1, None),
        (PURE, Fraction(2, 3), "mixed-equilibria-missed"),
        (MIXED, Fraction(1, 3), "pure-equilibria-missed"),
        (f"{PURE}; (0.7 Up + 0.3 Down, 0.3 West + 0.7 East)", Fraction(2, 3), None),
        (f"{PURE}; (1/3 Up + 2/3 Down, 2/3 West + 1/3 East)", Fraction(1, 3), "own-payoffs-for-own-mix"),
        (f"{PURE}; {MIXED}; (Up, East); (Down, West)", Fraction(1, 3), None),
        ("(2 Up + -1 Down, West)", 0, None),
        ("none", 0, None),
        # Each of these could give one probability for each player, or payoffs.
        (f"{PURE}; (2/3, 1/3)", None, None),
        (f"{PURE}; p = 2/3, q = 1/3", None, None),
        ("(2, 1), (1, 2)", None, None),
        ("(Up, Down)", None, None),
        ("Up; West", None, None),
        (f"{PURE}; {MIXED}, both play 1/2 Up + 1/2 Down", None, None),
    ],
)
def test_a_list_of_equilibria_is_marked_item_by_item(text, score, mistake):
    mark = mark_of(asking(BATTLE).question("all_equilibria"), text)
    assert (mark.score, mark.mistake) == (score, mistake)


def test_the_pure_equilibria_follow_through_from_the_students_own():
    asked = asking(BATTLE).questions(["equilibria", "all_equilibria"])
    parts = [Part(f"p.{name}", name, question, 6, Rules()) for name, question in asked.items()]
    answers = {"p.equilibria": "(Up, West)", "p.all_equilibria": f"(Up, West); {MIXED}"}
    assert mark_parts(parts, answers)["p.all_equilibria"].score == 5


def test_the_control_is_the_same_for_one_equilibrium_and_for_three():
    dilemma = BATTLE.with_payoffs(((3, 0), (5, 1)), ((3, 5), (0, 1)))
    one, three = (asking(game).question("all_equilibria") for game in (dilemma, BATTLE))
    assert (len(one.key), len(three.key), one.control) == (1, 3, three.control)
    assert [len(each.form(None).fields[0].options) for each in (one, three)] == [9, 9]


def test_a_tie_may_give_an_equilibrium_in_which_just_one_player_mixes():
    game = Game.numbered(((1, 1), (2, 0), (0, 2)), ((1, 1), (0, 1), (0, 1)))
    sheet = asking(game, ["all_equilibria"])
    assert sheet.question("all_equilibria").model_answer == "(R3, C2); (R1, 1/2 C1 + 1/2 C2)"
    assert "Here this gives (R1, 1/2 C1 + 1/2 C2)" in plain_text(sheet.prose("solve", "all_equilibria"))


def test_a_continuum_is_not_asked_for():
    assert asking(symmetric((1, 1), (1, 0))).question("all_equilibria") is None


@pytest.mark.parametrize(
    ("game", "key"),
    [
        (HAWKS, "2/3 Hawk + 1/3 Dove"),
        (symmetric((4, 0), (3, 3)), "Hawk; Dove"),
        (symmetric((1, 1), (1, 0)), "Hawk"),
        (symmetric((1, 0), (1, 2)), "Dove"),
        (symmetric((1, 2), (1, 2)), "none"),
        (symmetric((0, -1, 1), (1, 0, -1), (-1, 1, 0)), "none"),
        # Dove and Crow fail alone, but get in as an even mix.
        (symmetric((1, 1, 1), (1, 0, 3), (1, 3, 0)), "none"),
    ],
)
def test_the_stable_strategies(game, key):
    assert asking(game).question("stable").model_answer == key


def test_stability_needs_one_order_of_strategies_and_takes_mixes_only_of_two():
    assert asking(Game(HAWKS.rows, HAWKS.rows[::-1], HAWKS.row_payoffs, HAWKS.col_payoffs)).question("stable") is None
    larger = asking(symmetric((0, -1, 1), (1, 0, -1), (-1, 1, 0))).question("stable")
    assert mark_of(larger, "1/3 Hawk + 1/3 Dove + 1/3 Crow").score is None
    stag = mark_of(asking(symmetric((4, 0), (3, 3))).question("stable"), "Hawk, Dove, 3/4 Hawk + 1/4 Dove")
    assert (stag.score, stag.mistake) == (Fraction(1, 2), "equilibrium-taken-as-stable")


def test_profiles_are_not_lettered_like_the_players():
    question = asking(HAWKS, row_player="A", column_player="B").question("switchers")
    assert list(question.places) == list("WXYZ")
    assert mark_of(question, question.model_answer.replace("both", "A and B").replace("neither", "nobody")).score == 1


@pytest.mark.parametrize("size", ["2x2", "3x3"])
def test_whether_a_profile_is_mixed_does_not_tell_who_would_switch(size):
    verdicts = {True: Counter(), False: Counter()}
    for seed in range(60):
        question = questions("all-equilibria", drawn("all-equilibria", {"size": size}, seed))["switchers"]
        assert 0 < question.keys[0].count("neither") < 4
        for (row, _), verdict in zip(question.profiles, question.keys[0], strict=True):
            verdicts[1 in row][verdict] += 1
    for counts in verdicts.values():
        assert len(counts) == 4
        assert max(counts.values()) < 0.45 * counts.total()


def test_the_parts_are_solved_again_on_a_students_own_game():
    own = symmetric((-2, 4), (0, 2))
    for part, question in asking(HAWKS).questions(["all_equilibria", "stable", "column_payoff_formulas"]).items():
        assert question.on(own).model_answer == asking(own).question(part).model_answer != question.model_answer
    level = asking(HAWKS).question("switchers").on(symmetric((1, 1), (1, 1)))
    assert level.keys == (("neither",) * 4,)
