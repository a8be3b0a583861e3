"""The key of each form is what our own grader, or brute force, calls right."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from generator.asking import Asking
from generator.catalogue import all_families, family_named
from generator.stream import Stream
from grader.answers.forms import Menu, Ticks, UnfairError
from grader.judges.rules import Rules
from grader.marking import Part, Status, mark_parts
from solver.strategic.equilibria import pure_equilibria


def is_right(question, text):
    return mark_parts([Part("p.q", "1a", question, 1, Rules())], {"p.q": text})["p.q"].status is Status.CORRECT


def forms_of(name, seeds, **given):
    family = family_named(name)
    choices = family.choices(given)
    for stream in map(Stream, range(seeds)):
        drawn = family.draw(family.options(choices, stream), stream, choosy=False)
        for part, question in Asking(family, drawn).questions().items():
            try:
                yield part, question, question.form(stream.below)
            except UnfairError:
                continue


@pytest.mark.parametrize("name", all_families())
def test_a_form_that_is_not_recast_is_marked_as_our_grader_marks(name):
    levels = [{k: v for k, v in level.items() if k != "parts"} for level in family_named(name).levels.values()]
    found = [each for level in levels for each in forms_of(name, 1, **level)]
    assert found
    for part, question, form in found:
        first = form.fields[0]
        assert len(set(map(type, form.fields))) == 1
        if isinstance(first, Ticks):
            assert len(set(first.options)) == len(first.options) > 2
        if form.task:
            continue
        if isinstance(first, Ticks) and part == "solution":
            rows, cols = (", ".join(each for each in first.right if each[0] == letter) for letter in "RC")
            assert is_right(question, f"{{{rows}}} × {{{cols}}}")
        elif isinstance(first, Ticks):
            assert is_right(question, "; ".join(first.right))
            others = [each for each in first.options[:-1] if each not in first.right]
            assert not any(is_right(question, "; ".join({*first.right, each} - {"none"})) for each in others[:6])
        elif isinstance(first, Menu):
            rest = [field.right for field in form.fields[1:]]
            assert [each for each in first.options if is_right(question, ", ".join([each, *rest]))] == [first.right]
        else:
            assert is_right(question, "; ".join(field.root or str(field.key) for field in form.fields))


@pytest.mark.parametrize(
    ("name", "asked", "options"),
    [
        ("construct", "payoffs", {"goal": ["equilibrium", "no-equilibrium", "solvable"]}),
        ("backward-induction", "threat", {"threat": True}),
    ],
)
def test_candidates_are_right_just_where_the_definition_says_and_their_number_varies(name, asked, options):
    counts = Counter()
    for question, (ticks,) in ((q, form.fields) for part, q, form in forms_of(name, 24, **options) if part == asked):
        right = [each for each in ticks.options[:-1] if is_right(question, each)]
        assert ticks.right == (tuple(right) or ("none",))
        counts[len(right)] += 1
    assert {0, 1, 2} <= set(counts)


def test_the_pieces_of_a_range_are_right_at_every_point_and_hide_its_ends():
    for question, (ticks,) in (
        (q, form.fields) for part, q, form in forms_of("parameter", 12) if part == "equilibrium"
    ):
        assert len(ticks.options) == 12
        pieces = {piece: question.read(piece).intervals[0] for piece in ticks.options[:-1]}
        for x in (Fraction(n, 6) for n in range(-90, 90)):
            (piece,) = (text for text, interval in pieces.items() if interval.holds(x))
            assert (piece in ticks.right) == (question.cell in pure_equilibria(question.game.at(x)))


def test_where_a_tree_has_ties_all_that_any_equilibrium_does_is_ticked():
    for part, question, form in forms_of("backward-induction", 8, ties=True):
        if part == "strategies":
            nodes = list(question.tree.infosets.values())
            perfect = {frozenset(nodes[n].actions[a] for n, (_, a) in enumerate(plan)) for plan in question.key}
            assert set(form.fields[0].right) == set().union(*perfect)
            assert len(perfect) < len(list(product(*(node.actions for node in nodes))))
        elif part in ("path", "payoffs") and form.task:
            (ticks,) = form.fields
            assert ticks.right == tuple(each for each in ticks.options if is_right(question, each))
