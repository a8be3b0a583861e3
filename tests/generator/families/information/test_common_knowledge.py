"""The puzzles against possible worlds: a player knows what holds in every world that looks the same."""

from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations, product

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.information.common_knowledge import Children, Line
from tests.generator.families.support import drawn, marked, prose_of, questions

NAME = "common-knowledge"
MUDDY = {"players": 5, "muddy": 3, "announcement": "some"}
LINE = {"puzzle": "line", "hats": "3 2", "worn": "RRR"}
GUESSING = {"puzzle": "guessing", "top": 100, "factor": "2/3", "steps": 2, "bound": 1}


def child_knows(child, world, worlds):
    return (*world[:child], not world[child], *world[child + 1 :]) not in worlds


def first_yes(faces, counts):
    worlds = {world for world in product((False, True), repeat=len(faces)) if sum(world) in counts}
    for number in range(1, len(faces) + 1):
        said = {world: [child for child in range(len(faces)) if child_knows(child, world, worlds)] for world in worlds}
        if said[faces]:
            return number, tuple("ABCDEFGH"[child] for child in said[faces])
        worlds = {world for world in worlds if not said[world]}
    raise AssertionError("nobody ever knew")


def first_in_each_line(players, red, blue):
    worlds = {w for w in map("".join, product("RB", repeat=players)) if w.count("R") <= red and w.count("B") <= blue}
    first = dict.fromkeys(worlds)
    for place in range(players):
        views = {world[place:] for world in worlds}
        sure = {world for world in worlds if not {"R" + world[place + 1 :], "B" + world[place + 1 :]} <= views}
        first |= dict.fromkeys(sure, place)
        worlds -= sure
    return first


def test_every_announcement_to_four_children():
    for counts in (each for size in range(1, 5) for each in combinations(range(5), size)):
        for faces in product((False, True), repeat=4):
            if sum(faces) in counts:
                children = Children(faces, counts)
                assert (len(children.rounds()), children.first_to_know()) == first_yes(faces, counts)


def test_drawn_children():
    for problem in gamedrill.generate(NAME, count=15):
        game = problem["game"]
        number, who = first_yes(tuple(child in game["muddy"] for child in game["children"]), game["counts"])
        assert problem["answers"] == {"round": str(number), "who": ", ".join(who)}


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_every_line(players):
    for red, blue in product(range(1, 8), repeat=2):
        for worn, first in first_in_each_line(players, red, blue).items() if red + blue > players else ():
            assert Line(worn, (red, blue)).first() == first


def test_drawn_guessing_games_step_by_step():
    for problem in gamedrill.generate(NAME, {"puzzle": "guessing", "steps": [2, 5], "top": [10, 1000]}, count=20):
        game = problem["game"]
        left = [Fraction(game["top"])]
        while len(left) < 20:
            left.append(left[-1] * Fraction(game["factor"]))
        expected = left[game["steps"]], left[game["steps"]] / 2, sum(guess >= game["bound"] for guess in left)
        assert tuple(map(Fraction, problem["answers"].values())) == expected


@pytest.mark.parametrize(
    ("options", "answers"),
    [
        (MUDDY | {"players": 3}, {"round": "3", "who": "A, B, C"}),
        (LINE, {"first": "C"}),
        (LINE | {"hats": "3 3"}, {"first": "none"}),
        (GUESSING, {"largest": "400/9", "level": "200/9", "below": "12"}),
    ],
)
def test_well_known_answers(options, answers):
    assert next(gamedrill.generate(NAME, options))["answers"] == answers


@pytest.mark.parametrize(
    ("options", "part", "answer", "score", "mistake"),
    [
        (MUDDY, "round", "in the third round", 1, None),
        (MUDDY, "round", "2", 0, "only-silent-rounds-counted"),
        (
            MUDDY | {"muddy": 2, "announcement": "at-most", "players": 3},
            "round",
            "2",
            0,
            "one-round-for-each-muddy-child",
        ),
        (LINE, "first", "player C knows first", 1, None),
        (LINE, "first", "B", 0, None),
        (LINE, "first", "nobody", 0, "earlier-answers-ignored"),
        (GUESSING, "largest", "about 44.44", 1, None),
        (GUESSING, "largest", "66.67", 0, "one-step-of-reasoning-short"),
        (GUESSING, "level", "44.44", 0, "level-0-at-the-top"),
        (GUESSING, "below", "after 12 rounds", 1, None),
    ],
)
def test_marks(options, part, answer, score, mistake):
    mark = marked(NAME, options, part, answer)
    assert (mark.score, mark.mistake) == (score, mistake)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"top": 100}, 'puzzle = "guessing"'),
        ({"muddy": 9}, "raise players"),
        ({"muddy": 8, "announcement": "between"}, "Lower muddy"),
        ({"puzzle": "line", "worn": "RRB"}, 'hats = "3 2"'),
        ({"puzzle": "line", "hats": "4 4"}, "one to spare"),
        (LINE | {"worn": "BBB"}, "too few hats"),
        (LINE | {"worn": "RGB"}, "R or B"),
        ({"puzzle": "guessing", "bound": 5}, "top and factor"),
        (GUESSING | {"factor": "9/10"}, "within 15 rounds"),
        (GUESSING | {"factor": 1}, "simple fraction"),
    ],
)
def test_impossible_options(options, remedy):
    with pytest.raises(InputError, match=remedy):
        gamedrill.generate(NAME, options)


@pytest.mark.parametrize(("puzzle", "part"), [("muddy", "round"), ("line", "first"), ("guessing", "below")])
def test_answers_vary(puzzle, part):
    answers = Counter(problem["answers"][part] for problem in gamedrill.generate(NAME, {"puzzle": puzzle}, count=60))
    assert max(answers.values()) < 22


FAMILY = family_named("common-knowledge")
prose = partial(prose_of, FAMILY)


@pytest.mark.parametrize("parts", [("below", "largest"), ("largest", "below")])
def test_a_round_is_defined_where_it_is_first_used(parts):
    assert ["rule out" in prose(GUESSING, f"ask_{part}", parts) for part in parts] == [True, False]


def test_a_rounded_guess_keeps_its_zeros():
    options = GUESSING | {"top": 10, "factor": "4/7", "steps": 5}
    assert "about 0.30" in prose(options, "solve_level", ["level"])
    assert marked(NAME, options, "level", "about 0.30").score == 1


@pytest.mark.parametrize(("options", "is_fixed"), [({}, False), (MUDDY, True), (LINE, True), (GUESSING, True)])
def test_which_options_fix_the_game(options, is_fixed):
    assert FAMILY.is_fixed(FAMILY.options(FAMILY.choices(options), Stream("tests"))) == is_fixed


@pytest.mark.parametrize(
    ("options", "answers", "score"), [(GUESSING, {"largest": "60", "level": "30"}, Fraction(1, 2))]
)
def test_follow_through(options, answers, score):
    asked = questions(FAMILY.name, drawn(FAMILY.name, options))
    parts = [Part(f"p.{name}", name, asked[name], 1, Rules()) for name in answers]
    marks = mark_parts(parts, {f"p.{name}": text for name, text in answers.items()})
    assert marks[parts[-1].name].score == score


def test_each_kind_of_child_needs_only_one_total_ruled_out():
    solution = prose(MUDDY, "solve_round", ("round",))
    assert all(f"A {kind} child can answer yes as soon as" in solution for kind in ("muddy", "clean"))
