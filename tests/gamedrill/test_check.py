"""Each check is shown to fail on a planted fault."""

import pytest

from tests.support import DRAWN, HEAD, run


def checked(course, status, body=DRAWN):
    return run("check", course.write("hw.toml", HEAD + body), "--seeds", 6, status=status).stdout


def test_a_sound_assignment_passes_and_is_described(course):
    output = checked(
        course, 0, DRAWN + 'count = [1, 2]\n[[problem]]\nid = "essay"\nwritten = { id = "a", prompt = "Why?" }'
    )
    assert output.count("passed on 6 seeds\n  6 different games") == 2
    assert "drawn with count = 1" in output
    assert "the commonest" in output


@pytest.mark.parametrize(
    ("target", "fault", "message"),
    [
        ("generator.families.equilibria.has_tied_responses", lambda game: True, "The solver refused"),
        ("grader.kinds.sets.Cells.read", lambda self, text: (), "the key to solution"),
        ("grader.kinds.order.Order.read", lambda self, text: self.key, '"qwerty" earns marks in order'),
        ("grader.kinds.sets.Cells.mistake", lambda *_: None, "is not recognised in"),
        ("gamedrill.render.latex.prose", None, "does not render"),
    ],
)
def test_a_planted_fault_fails_with_its_seed(course, monkeypatch, target, fault, message):
    monkeypatch.setattr(target, fault)
    output = checked(course, 1)
    assert message in output
    assert "  seed 0: " in output


def test_it_needs_an_assignment_or_all():
    assert "either" in run("check", status=2).stderr
