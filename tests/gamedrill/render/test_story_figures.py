"""Figures that stand in for a game's payoffs, and charts over any ranges."""

from fractions import Fraction
from xml.etree.ElementTree import fromstring

import pytest

from gamedrill.render import html
from gamedrill.render.layouts import drawing_of
from gamedrill.render.words import plain_words
from grader.issued.prose import Axis, ChartFigure, Curve, Mark, Span, Tick, TreeFigure
from solver.extensive.trees import Node, Tree
from solver.strategic.game import COLUMN, ROW

PLAYERS = ("Entrant", "Incumbent")


def maths(*formulas):
    return tuple(Span(tex, "maths") for tex in formulas)


def entry_game(events=("Boom", "Slump")):
    reply = Node(None, COLUMN, 1, ("Fight", "Share"), (Node((-71, 72)), Node((73, 74))))
    chance = Node(actions=events, children=(reply, reply), chances=(Fraction(5, 17), Fraction(12, 17)))
    return Tree(Node(None, ROW, 0, ("Stay out", "Enter"), (Node((75, 76)), chance)))


def texts(figure):
    return ["".join(span.text for span in text.spans) for text in drawing_of(figure).texts]


@pytest.mark.parametrize("events", [("Boom", "Slump"), ("5/17", "12/17")])
def test_a_tree_shows_and_says_only_what_stands_in_for_its_numbers(events):
    entries = ((), maths("2x - 1", "x^2"), (), (Span("z", "label"),), ())
    figure = TreeFigure(entry_game(events), PLAYERS, entries=entries, branches=(maths("1 - p"), ()))
    shown = " ".join(texts(figure)) + plain_words(figure) + "".join(fromstring(html.prose((figure,))).itertext())
    assert "7" not in shown
    assert "(2x - 1, x^2)" in texts(figure)
    assert "with probability 1 − p" in plain_words(figure)
    assert "Fight: payoffs 2x − 1, x^(2). Share: payoffs blank, blank." in plain_words(figure)
    assert "Fight: leaf z." in plain_words(figure)


def test_names_go_to_decision_nodes_in_the_order_of_a_walk():
    figure = TreeFigure(entry_game(), PLAYERS, names=("1", "2", "3"))
    places = {text.spans[0].text: text for text in drawing_of(figure).texts if text.spans[0].bold}
    assert places["1"].x < places["2"].x == places["3"].x
    assert places["2"].y < places["3"].y
    assert "Entrant chooses at node 1:" in plain_words(figure)


def test_long_actions_take_two_lines_in_a_tree_that_is_too_wide():
    node = Node((1, 2))
    for depth in range(4):
        actions = (f"Build a large factory {depth}", f"Wait for another year {depth}", "Quit")
        node = Node(None, (ROW, COLUMN)[depth % 2], depth, actions, (Node((0, 0)), node, Node((0, 0))))
    figure = TreeFigure(Tree(node), PLAYERS)
    assert "Build a large" in texts(figure)
    assert drawing_of(figure).scale > 0.75


def test_a_chart_cuts_off_what_lies_outside_its_ranges():
    axis = Axis(maths("q_1"), 10, 20, (Tick(10), Tick(15), Tick(Fraction(151, 10)), Tick(30)))
    arch = Curve(((0, 0), (15, 30), (30, 0)), (), "bold")
    valley = Curve(((10, 15), (15, 5), (20, 15)), (), "second")
    figure = ChartFigure(axis, axis, (arch, valley), (Mark(15, 15), Mark(0, 0)), "Two curves.")
    drawing = drawing_of(figure)
    assert [line.style for line in drawing.lines if line.style in ("bold", "second")] == ["second", "second"]
    assert len(drawing.circles) == 1
    assert sorted(texts(figure)) == ["10", "10", "15", "15", "q_1", "q_1"]
