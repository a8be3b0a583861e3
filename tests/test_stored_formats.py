"""What a release stored opens whole in every later one."""

import shutil
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

import gamedrill
from gamedrill.output.builds import read_build
from gamedrill.site.hand_in.watching import Watched
from gamedrill.site.host import SingleBuild
from grader.judges import AnyQuestion
from tests.gamedrill.site.course.support import CourseVisitor
from tests.gamedrill.site.support import links_of, text_of
from tests.support import DATA, Course, rows_of, run, write_rows


@pytest.fixture(params=[DATA / "format_1"], ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return request.param


def test_a_stored_class_regrades_to_the_same_marks(stored, tmp_path):
    graded = gamedrill.grade("build", "submissions", "results", solutions=True)
    assert (graded.to_review, graded.changes) == (0, {})
    assert rows_of(tmp_path / "results/grades.csv") == rows_of(stored / "results/grades.csv")
    for now, then in zip(*(rows_of(folder / "results/review.csv") for folder in (tmp_path, stored)), strict=True):
        assert now.pop("check").startswith(then.pop("check"))
        assert now == then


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
    with closing(SingleBuild(tmp_path / "build", "http://localhost")) as host:
        course, store = host.build(), host.build.store
        assert host.links() == {row["student_id"]: row["link"] for row in rows_of(stored / "site/links.csv")}
        assert store.draft("s2", course.sheets["s2"].variant)["ne.why"].text == "Zoë’s draft"
        assert store.key_seen("s1", course.sheets["s1"].variant)
        assert course.is_on("marks_out")


@pytest.mark.parametrize("stored", sorted(DATA.glob("format_*")), ids=lambda path: path.name, indirect=True)
def test_a_stored_sheet_of_every_family_is_marked_as_before_and_builds_again(stored, tmp_path):
    """Its table holds the key, and a mistaken student's answers."""
    gamedrill.grade("every-family/build", "every-family/answers.csv", "every", solutions=True)
    assert rows_of(tmp_path / "every/grades.csv") == rows_of(stored / "every-family/grades.csv")
    gamedrill.build("every-family/assignment.toml", "every-family/build", roster="roster.csv", formats=["html"])
    gamedrill.grade("every-family/build", "every-family/answers.csv", "again")
    assert rows_of(tmp_path / "again/grades.csv") == rows_of(stored / "every-family/grades.csv")


def test_the_newest_sample_holds_every_kind_of_question():
    sheets = read_build(max(DATA.glob("format_*")) / "every-family/build").sheets
    parts = (part for sheet in sheets for problem in sheet.problems.values() for part in problem.parts.values())
    assert {type(part.question) for part in parts} == set(get_args(AnyQuestion))


@pytest.mark.parametrize("sample", sorted(DATA.glob("format_*/course")), ids=lambda path: path.parent.name)
def test_a_stored_course_opens_whole_and_gives_the_same_term(sample, tmp_path):
    folder = shutil.copytree(sample, tmp_path / "course")
    run("term", folder, "--out", tmp_path / "term")
    assert rows_of(tmp_path / "term/term.csv") == rows_of(sample / "term.csv")
    with closing(CourseVisitor(folder)) as site:
        assert (list(site.course.faults()), links_of(folder)) == ([], links_of(sample))
        receipts = [text_of(site.get("s001", f"/a/hw1/receipts/{number}")) for number in (1, 2)]
        assert "2a 99" in receipts[0] and "earns 5 of 5" in receipts[1]
        assert "1 June 2199" in text_of(site.get("s002", "/a/hw2"))
        _, ta = site.course.access.staff()
        log = text_of(site.signed_in(site.course.link_of(ta)).get("/staff/log?find=First+TA"))
        assert "An extension until 2199-06-01" in log and "Half of it is there." in log


@pytest.mark.parametrize("stored", sorted(DATA.glob("format_*/paper")), ids=lambda p: p.parent.name, indirect=True)
def test_a_stored_exam_keeps_its_scans_and_its_marks_by_hand(stored, tmp_path):
    """One paper is a file, one was uploaded to the site, and one has its marks from a table that is now gone."""
    graded = gamedrill.grade("build", ["in", "build/site/site.db"], "results")
    assert (graded.to_review, graded.changes) == (0, {})
    assert rows_of(tmp_path / "results/grades.csv") == rows_of(stored / "results/grades.csv")
    read_again = gamedrill.grade("build", "in", "elsewhere")
    assert read_again.grades[0].total == 7.5


@pytest.fixture(params=sorted(DATA.glob("decisions/format_*")), ids=lambda path: path.name)
def decided(request, tmp_path, monkeypatch):
    """A class with marks, rulings on lateness and closed notices, both in review.csv and on the site."""
    monkeypatch.chdir(tmp_path)
    course = Course(Path())
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    return course


def regraded(course):
    gamedrill.grade("build", ["in", "build/site/site.db"], "results")
    return course.grades


@pytest.mark.parametrize("is_served_first", [False, True])
def test_stored_decisions_keep_their_marks_and_their_subjects(decided, is_served_first):
    if is_served_first:
        Watched(Path("build")).store.close()
    comments = {row["comment"] for row in decided.table("review.csv")}
    for _ in range(2):
        assert {student: total for student, (total, _) in regraded(decided).items()} == {
            "s001": "12.5",  # waived in review.csv
            "s002": "8.75",  # charged more than by the clock
            "s003": "12.5",  # the mark was for another answer
            "s004": "8",  # marked from a PDF
            "s005": "14.5",  # waived and marked on the site
            "s006": "10.15",  # the waiver was for an earlier attempt
            "s007": "1.75",  # a notice was closed on the site
        }
        assert [decided.grades[each][1] for each in ("s001", "s004", "s005", "s007")] == ["graded"] * 4
        assert [decided.grades[each][1] for each in ("s003", "s006")] == ["provisional"] * 2
        assert comments <= {row["comment"] for row in decided.table("review.csv")}


@pytest.mark.parametrize("decided", [DATA / "decisions/format_1"], indirect=True)
def test_grading_leaves_a_database_as_it_is_while_an_earlier_release_may_be_serving_it(decided):
    database = Path("build/site/site.db")
    before = database.read_bytes()
    regraded(decided)
    decided.review("s005", "dom.order", score="0")
    warnings = gamedrill.grade("build", ["in", database], "results").warnings
    assert any("s005 dom.order" in each and "Start the site with the present version" in each for each in warnings)
    assert (database.read_bytes(), decided.grades["s005"]) == (before, ("9.5", "graded"))
    with closing(Watched(Path("build")).store) as store:
        assert regraded(decided)["s005"] == ("9.5", "graded")
        assert [each.value for each in store.decisions("s005") if each.matter == "dom.order"] == [0]


def test_a_stored_waiver_does_not_cover_work_that_came_after_it(decided):
    late = Path("in/1.txt")
    late.write_text(late.read_text().replace("03-03", "03-11"))
    assert regraded(decided)["s001"] == ("1.25", "provisional")


def test_stored_rows_that_are_in_doubt_can_be_confirmed(decided):
    regraded(decided)
    rows = decided.table("review.csv")
    write_rows(decided.results / "review.csv", [row | {"check": ""} for row in rows])
    assert [regraded(decided)[each] for each in ("s002", "s003")] == [("8.75", "graded"), ("11", "graded")]


@pytest.mark.parametrize("is_renamed", [False, True])
def test_stored_marks_do_not_pass_unremarked_to_a_scan_that_has_replaced_theirs(decided, is_renamed):
    (scan,) = Path("in").glob("*.pdf")
    scan.unlink()
    scan.with_stem(scan.stem + " (2)" * is_renamed).write_bytes(b"%PDF-2")
    warnings = gamedrill.grade("build", ["in", "build/site/site.db"], "results").warnings
    is_told = any("s004" in each and "check that none was replaced" in each for each in warnings)
    assert is_told != (decided.grades["s004"][1] == "provisional")
    assert regraded(decided)["s004"] == (("8", "graded") if is_told else ("0", "provisional"))
    assert not (is_told and is_renamed)
