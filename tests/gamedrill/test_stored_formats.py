"""What a release stored opens whole in every later one."""

import shutil
from contextlib import closing

import pytest

import gamedrill
from gamedrill.building import read_build
from gamedrill.hand_in.course import Courses
from tests.support import DATA, rows_of


@pytest.fixture(params=sorted(DATA.glob("format_*")), ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return request.param


def test_a_stored_class_regrades_to_the_same_marks(stored, tmp_path):
    graded = gamedrill.grade("build", "submissions", "results", solutions=True)
    assert (graded.to_review, graded.changes) == (0, {})
    for name in ("grades.csv", "review.csv"):
        assert rows_of(tmp_path / "results" / name) == rows_of(stored / "results" / name)


def test_a_stored_assignment_builds_again_with_the_same_games(stored, tmp_path):
    assert gamedrill.build("assignment.toml", "build", roster="roster.csv").new == 0
    now, then = (
        [
            (sheet.variant, [bytes(game) for game in sheet.games.values()])
            for sheet in read_build(folder / "build").sheets
        ]
        for folder in (tmp_path, stored)
    )
    assert now == then


def test_a_stored_site_has_its_links_drafts_and_marks(stored, tmp_path):
    shutil.copytree("site", "build/site")
    gamedrill.grade("build", "build/site/site.db", "from-site")
    assert rows_of(tmp_path / "from-site/grades.csv") == rows_of(stored / "site/grades.csv")
    course = Courses(tmp_path / "build", "http://localhost")()
    with closing(course.store) as store:
        assert course.links() == {row["student_id"]: row["link"] for row in rows_of(stored / "site/links.csv")}
        assert store.draft("s2", course.sheets["s2"].variant)["ne.why"].text == "Zoë’s draft"
        assert store.key_seen("s1", course.sheets["s1"].variant)
        assert course.is_on("marks_out")


def test_a_stored_sheet_of_every_family_is_marked_as_before_and_builds_again(stored, tmp_path):
    """Its table holds the key, and a mistaken student's answers."""
    gamedrill.grade("every-family/build", "every-family/answers.csv", "every", solutions=True)
    assert rows_of(tmp_path / "every/grades.csv") == rows_of(stored / "every-family/grades.csv")
    gamedrill.build("every-family/assignment.toml", "every-family/build", roster="roster.csv", formats=["html"])
    gamedrill.grade("every-family/build", "every-family/answers.csv", "again")
    assert rows_of(tmp_path / "again/grades.csv") == rows_of(stored / "every-family/grades.csv")
