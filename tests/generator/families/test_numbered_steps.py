"""The solutions on dynamics, information and combinatorial games come in numbered steps, in the course's words."""

import re
from dataclasses import replace

import pytest

from generator.asking import Asking
from generator.catalogue import all_families
from generator.problems.style import Style
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.issued.prose import Items
from solver.strategic.game import Game
from tests.generator.families.support import asking, drawn, mark_of
from tests.generator.families.test_wording import plain_text, problem_of, sheet_text

SUBJECTS = ("dynamics", "information", "combinatorial")
NAMES = [name for name, family in all_families().items() if family.kind.__module__.split(".")[2] in SUBJECTS]
STYLE = Style(row_player="Ann", column_player="Bob", currency="rupees")


def in_course(name, parts, options=None, style=STYLE):
    family = all_families()[name]
    return Asking(family, family.restored(drawn(name, options)), style, Templates({}), parts)


def steps_in(prose):
    return [len(block.items) for block in prose if isinstance(block, Items) and block.start]


@pytest.mark.parametrize("name", NAMES)
def test_a_part_that_is_asked_alone_is_solved_in_steps_of_its_own(name):
    entry, stream = problem_of(name, all_families()[name].levels["medium"]), Stream("steps")
    problem = entry.deal(entry.options(stream), stream, choosy=False).problem
    for part in entry.points:
        solution = entry.asking(problem, Templates({}), [part]).prose("solve", part)
        assert min(steps_in(solution), default=0) > 1, part
        assert not re.search(r"found above|As before", plain_text(solution)), part


@pytest.mark.parametrize("parts", [["kind"], ["kind", "discount"]])
def test_a_repeated_game_does_not_say_which_kind_it_is(parts):
    text = sheet_text(asking("repeated", drawn("repeated"), parts), parts[-1])
    assert not re.search("(?i)cooperate|defect", text) and "ilemma" not in text.partition("Which kind")[0]


def test_a_statement_leaves_out_the_rules_that_only_the_familys_own_parts_need():
    assert "again and again" not in sheet_text(in_course("repeated", ["kind"]), "kind")
    assert "mutant" not in sheet_text(in_course("evolution", ["pareto"], {"kind": "symmetric"}), "pareto")
    assert "mutant" in sheet_text(in_course("evolution", ["pareto", "stable"], {"kind": "symmetric"}), "stable")


def test_a_minimax_tree_is_played_by_the_courses_players():
    asked = in_course("alpha-beta", ["move"])
    text = sheet_text(asked, "move") + plain_text(asked.prose("solve", "move"))
    assert "best for Ann" in text
    assert not re.search(r"\b(Max|Min) (?!node)[a-z]", text)
    question = asked.question("move")
    assert mark_of(question, f"Ann goes {question.model_answer}").score == 1


def test_a_player_called_left_does_not_hide_the_move_left():
    question = in_course("alpha-beta", ["move"], style=replace(STYLE, row_player="Left")).question("move")
    assert sorted(mark_of(question, move).score for move in ("left", "right")) == [0, 1]


def test_an_amount_against_nature_may_be_in_the_courses_currency():
    question = in_course("decisions", ["information"]).question("information")
    assert mark_of(question, f"{question.model_answer} rupees").score == 1


def test_a_mixed_minmax_value_comes_from_the_two_lines_that_cross():
    family, stream = all_families()["repeated-matrix"], Stream("lines")
    game = Game.numbered(((4, 0), (0, 0), (1, 3)), ((0, 1), (1, 0), (2, 2)))
    problem = family.kind.from_game(family.read(game), replace(family.defaults, minmax="mixed"), stream)
    solution = plain_text(Asking(family, problem, STYLE, Templates({}), ["minmax"]).prose("solve", "minmax"))
    assert r"3 - 2q = 4q. So q = \frac{1}{2}" in solution
