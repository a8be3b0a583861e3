"""A version of an exam keeps its letter when it is built again, and no paper passes to the new games unseen."""

import pytest

from tests.grader.reviewing import ESSAY, WRONG
from tests.support import HEAD, RIGHT, answer_file

EXAM = ESSAY + '[[problem]]\nid = "ne"\nfamily = "equilibria"\n'
OTHER_SEED = {"head": HEAD.replace("secret", "other secret"), "force": True}


@pytest.mark.parametrize("change", [OTHER_SEED, {"redraw": ["A"]}])
def test_a_paper_is_held_when_its_version_is_built_again_with_other_games(course, change):
    course.build(EXAM, versions=2)
    course.grade({"a.txt": answer_file("s001", RIGHT | {"2b": "Because."}, variant="A")})
    course.review("s001", "zero.why", score="1")
    for _ in range(2):
        course.grade()
        assert course.grades["s001"][1] == "graded"
        course.build(EXAM, versions=3)
    course.build(EXAM, versions=3, **change)
    for _ in range(2):
        course.grade()
        assert course.grades["s001"][1] == "provisional"
        assert course.parts("s001")["zero.why"]["score"] is None
        assert any("built again with other games" in row["reason"] for row in course.table("review.csv"))
        course.write("in/a.txt", (course.inbox / "a.txt").read_text().replace("(R2, C2)", "R2, C2") + "\n")


def test_a_version_that_is_built_back_as_it_was_has_its_marks_again(course):
    course.build(EXAM, versions=2)
    course.grade({"a.txt": answer_file("s001", RIGHT | {"2b": "Because."}, variant="A")})
    course.review("s001", "zero.why", score="1")
    course.grade()
    before = course.grades
    for change in (OTHER_SEED, {"force": True}) * 2:
        course.build(EXAM, versions=2, **change)
        course.grade()
        assert (course.grades == before) == (change is not OTHER_SEED)


@pytest.mark.parametrize(("student", "variant"), [("s011", "A"), ("s001", "B")])
def test_a_paper_stays_held_when_its_id_or_its_letter_is_corrected(course, student, variant):
    course.build(EXAM, versions=2)
    course.grade({"a.txt": answer_file("s001", variant="A")})
    course.build(EXAM, versions=2, **OTHER_SEED)
    course.grade({"a.txt": answer_file(student, variant=variant)})
    assert course.grades[student][1] == "provisional"


def test_a_paper_for_the_new_games_is_held_when_the_old_ones_come_back(course):
    course.build(EXAM, versions=2)
    course.grade({"a.txt": answer_file("s001", variant="A"), "b.txt": answer_file("s002", variant="A")})
    course.build(EXAM, versions=2, **OTHER_SEED)
    course.grade({"b.txt": answer_file("s002", WRONG, variant="A")})
    course.build(EXAM, versions=2, force=True)
    course.grade()
    assert [course.grades[each][1] for each in ("s001", "s002")] == ["graded", "provisional"]


def test_a_corrected_letter_raises_no_doubt_where_nothing_was_built_again(course):
    course.build(EXAM, versions=2)
    for variant in "BA":
        course.grade({"a.txt": answer_file("s001", variant=variant)})
    assert course.grades["s001"][1] == "graded"
