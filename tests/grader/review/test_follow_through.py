"""A TA is told when later parts rest on an answer that could not be read."""

import pytest

from tests.generator.stories.support import problem
from tests.support import answer_file

SQUARED = problem("points = 6", "number = 99", 'number = "uu^2"', "number = 5")
ENTRY = problem("""family = "tree"
points = 6
parts = ["tree", "strategies"]
game = { tree = "Ann\\n Out: 0, 72\\n Enter: Bob\\n  Share: 12, 36\\n  Fight: -24, 42" }
""")
TOLD = "Follow-through credit in 1b may depend on this answer."


@pytest.mark.parametrize(
    ("body", "part", "answers", "meant", "credit"),
    [
        (SQUARED, "p.uu", {"1a": "71 utils", "1b": "5041", "1c": "4"}, "71", 1),
        (ENTRY, "p.tree", {"1a": "a: 0, 72z; b: 12, 36; c: -24, 3", "1b": "Enter, Share"}, "0,72 12,36 -24,3", 1.5),
    ],
)
def test_the_row_names_the_later_part_until_the_answer_is_typed(course, body, part, answers, meant, credit):
    course.build(body)
    course.grade({"a.txt": answer_file("s001", answers)})
    assert TOLD in course.table("review.csv")[0]["reason"]
    course.review("s001", part, score="0")
    course.grade()
    assert TOLD in course.table("review.csv")[0]["reason"]
    course.review("s001", part, score="", meant=meant)
    course.grade()
    assert "Follow-through" not in course.table("review.csv")[0]["reason"]
    assert list(course.parts("s001").values())[1]["score"] == credit


@pytest.mark.parametrize("later", ["9801", ""])
def test_nothing_is_said_where_no_credit_is_at_stake(course, later):
    course.build(SQUARED)
    course.grade({"a.txt": answer_file("s001", {"1a": "71 utils", "1b": later, "1c": "4"})})
    assert "Follow-through" not in course.table("review.csv")[0]["reason"]
