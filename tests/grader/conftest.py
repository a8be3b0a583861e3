import pytest

from tests.support import FIXED, answer_file


@pytest.fixture
def reviewed(course):
    """1a is worth 10, 2a is worth 2, and s001's 1a has a row."""
    course.build(FIXED.replace("points = 5", "points = 2").replace('"dominance"', '"dominance"\npoints = 20'))
    course.grade({"a.txt": answer_file("s001", {"1a": "hmm", "2a": "4"})})
    course.review("s001", "dom.order", score="0")
    course.grade()
    return course
