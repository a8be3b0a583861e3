"""Fair division against a cake that is counted crumb by crumb."""

from fractions import Fraction
from itertools import permutations

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.stream import Stream
from tests.generator.families.support import drawn, mark_of, marked, questions

# The cut is at 16 cm, and the chooser takes the right piece, worth 11 of her 14.
TWO = {"values": "6 9 3 / 1 6 7"}
# P has exactly her due and ties with Q, Q has her due but envies R, and R falls short and envies P.
THREE = {"values": "4 4 4 / 1 7 10 / 9 1 2", "owners": "P Q R"}
CONTENT = {"values": "5 1 1 / 1 5 1 / 1 1 5", "owners": "P Q R"}


def crumbs(row):
    return [Fraction(points, 12) for points in row for _ in range(12)]


@pytest.mark.parametrize("stretches", [3, 5, 8])
def test_cut_and_choose_by_trying_every_cut(stretches):
    for problem in gamedrill.generate("fair-division", {"stretches": stretches}, count=10):
        cutter, chooser = (crumbs(problem["game"]["points"][role]) for role in ("cutter", "chooser"))
        whole = sum(cutter)
        (cut,) = (cm for cm in range(len(cutter)) if 2 * sum(cutter[:cm]) == whole)
        (less, _), (more, side) = sorted([(sum(chooser[:cut]), "left"), (sum(chooser[cut:]), "right")])
        assert less < more
        assert problem["answers"] == {"cut": str(cut), "choice": side, "worth": str(more)}


@pytest.mark.parametrize("fairness", ["envy-free", "proportional", "neither"])
@pytest.mark.parametrize(("players", "stretches"), [(3, 3), (3, 8), (4, 4), (4, 7)])
def test_a_division_by_the_definitions(players, stretches, fairness):
    options = {"players": players, "stretches": stretches, "fairness": fairness}
    for problem in gamedrill.generate("fair-division", options, count=3):
        points, owners = problem["game"]["points"], problem["game"]["owners"]
        worth = {
            (p, q): sum(x for x, o in zip(points[p], owners, strict=True) if o == q) for p in points for q in points
        }
        short = [p for p in points if worth[p, p] * players < sum(points[p])]
        envy = [f"{p} envies {q}" for p, q in permutations(points, 2) if worth[p, q] > worth[p, p]]
        assert problem["answers"] == {
            "shares": "; ".join(f"{p}: {worth[p, p]}" for p in points),
            "short": ", ".join(short) or "none",
            "envy": ", ".join(envy) or "none",
        }
        assert fairness == ("neither" if short else "proportional" if envy else "envy-free")


@pytest.mark.parametrize(
    ("values", "answers"),
    [
        ("10 1 2 / 1 5 5", ("39/5", "right", "207/20")),
        ("2 2 / 3 0", ("12", "left", "3")),
        ("0 0 4 / 1 1 2", ("30", "left", "3")),
    ],
)
def test_own_cakes_worked_by_hand(values, answers):
    (problem,) = gamedrill.generate("fair-division", {"values": values})
    assert tuple(problem["answers"].values()) == answers


@pytest.mark.parametrize(
    ("options", "part", "score", "texts"),
    [
        (TWO, "cut", 1, ["16", "16 cm", "16cm", "She cuts at 16 cm from the left end.", "x = 16", "16.0"]),
        (TWO, "cut", None, ["16 cm from the right", "16 or 20", "12-24"]),
        (TWO, "choice", 1, ["right", "The right piece.", "R", "the chooser takes the right-hand one"]),
        (TWO, "choice", 0, ["left"]),
        (TWO, "choice", None, ["not the left", "either", "the longer one"]),
        (TWO, "worth", 1, ["11", "11 points", "The right piece is worth 11 points to her"]),
        (THREE, "shares", 1, ["4, 7, 2", "R: 2, P: 4, Q: 7", "P gets 4 points, Q gets 7 and R gets 2", "p=4 q=7 r=2"]),
        (THREE, "short", 1, ["R", "only r falls short", "Player R", "R, because 2 < 4"]),
        (THREE, "short", 0, ["none", "nobody", "No one falls short."]),
        (THREE, "short", None, ["P and Q are proportional"]),
        (THREE, "short", 0, ["all but R"]),
        (THREE, "envy", 1, ["Q envies R, R envies P", "r envies p and q envies r.", "Q->R; R -> P"]),
        (THREE, "envy", Fraction(1, 2), ["Q is envious of R"]),
        (THREE, "envy", 0, ["R envies Q", "no envy", "nobody envies anyone", "None, it is envy-free"]),
        (THREE, "envy", 0, ["envy-free"]),
        (CONTENT, "envy", 1, ["envy-free", "It is envy free.", "Nobody, the division is envy-free", "none"]),
        (CONTENT, "envy", None, ["not envy-free", "It isn't envy-free", "P is envy-free"]),
        (THREE, "envy", None, ["Q, R", "R envies P and Q", "R is envied by Q", "Q envies R envies P"]),
    ],
)
def test_typed_answers(options, part, score, texts):
    question = questions("fair-division", drawn("fair-division", options))[part]
    assert {text: mark_of(question, text).score for text in texts} == dict.fromkeys(texts, score)


@pytest.mark.parametrize(
    ("options", "part", "answer", "mistake"),
    [
        (TWO, "cut", "18", "cake-cut-at-half-length"),
        (TWO, "cut", "24", "cake-cut-for-chooser"),
        (TWO, "worth", "13", "cut-stretch-counted-whole"),
        (TWO, "worth", "7", "chooser-given-half"),
        (TWO, "worth", "9", "piece-valued-by-cutter"),
        (THREE, "short", "P, R", "exact-due-called-short"),
        (THREE, "short", "Q, R", "envy-taken-for-short"),
        (THREE, "envy", "P envies Q, R envies P, R envies Q", "envy-across-players"),
        (THREE, "envy", "P envies R, Q envies R, R envies P", "equal-share-envied"),
    ],
)
def test_named_mistakes(options, part, answer, mistake):
    mark = marked("fair-division", options, part, answer)
    assert mark.score < 1
    assert mark.mistake == mistake


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"players": 4, "stretches": 3}, "Raise it to 4"),
        ({"fairness": "envy-free"}, "players = 3 or 4"),
        ({"values": "1 2 3 / 1 2"}, "the same length"),
        ({"values": "0 0 / 1 2"}, "none all 0"),
        ({"values": "2 0 2 / 1 2 3"}, "more than one cut"),
        ({"values": "1 2 3 / 2 4 6"}, "Change the second row"),
        ({"values": THREE["values"]}, "each of the 3 stretches"),
        ({**THREE, "owners": "P P Q"}, "no stretch goes to R"),
        ({**THREE, "owners": "P Q S"}, "S has no row"),
        ({**THREE, "owners": "A B C"}, "P, Q, R or S"),
        ({**TWO, "owners": "P Q P"}, "3 or 4 rows"),
    ],
)
def test_impossible_options(options, remedy):
    with pytest.raises(InputError, match=remedy):
        gamedrill.generate("fair-division", options)


def test_answers_vary():
    cakes = [drawn("fair-division", seed=seed) for seed in range(100)]
    assert len(set(cakes)) == 100
    assert len({cake.cut for cake in cakes}) > 9
    assert 35 < sum(cake.takes_left for cake in cakes) < 65
    assert 35 < sum(cake.takes_left == (2 * cake.cut > cake.length) for cake in cakes) < 70


def test_feedback_keeps_other_answers_back():
    assert not any(map(str.isdigit, marked("fair-division", TWO, "choice", "left").feedback))
    assert "7" not in marked("fair-division", THREE, "short", "Q").feedback
    assert "7" not in marked("fair-division", THREE, "envy", "Q envies P").feedback


def test_none_is_not_offered_as_a_piece():
    assert questions("fair-division", drawn("fair-division"))["choice"].control.groups == (("left", "right"),)


@pytest.mark.parametrize("options", [{}, TWO, THREE])
def test_a_game_is_fixed_just_if_all_draws_are_alike(options):
    family = family_named("fair-division")
    alike = all(drawn("fair-division", options, seed) == drawn("fair-division", options) for seed in range(1, 6))
    assert family.is_fixed(family.options(family.choices(options), Stream("tests", 0))) == alike
