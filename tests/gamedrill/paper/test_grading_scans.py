"""Scanned pages become submissions, and whatever is in doubt goes to a person."""

import base64
import re

import pytest
from msgspec.structs import replace

import gamedrill
from gamedrill.paper import piles
from gamedrill.paper.readings import ReadPage
from gamedrill.paper.stored import keep_layouts, read_layouts
from tests.gamedrill.paper.grading_support import TWO_PAGES, as_key, file_of, pages_of, paper, picture, read_as_written
from tests.support import HEAD, workbook, write_rows, zipped

CLASS = "student_id,name\n11,Student One\n22,Student Two\n33,Student Three\n"
NO_CODE = ReadPage(1, fault="No code could be read.", picture=picture("blurred"))


@pytest.fixture
def exam(course, monkeypatch):
    monkeypatch.setattr(piles, "read_scans", read_as_written)
    course.build(TWO_PAGES, formats=["scan"])
    return course


@pytest.fixture
def versions(course, monkeypatch):
    monkeypatch.setattr(piles, "read_scans", read_as_written)
    course.build(TWO_PAGES, formats=["scan"], versions=2)
    course.write("class.csv", CLASS)
    return course


def on_page(course, source, **cells):
    rows = course.table("review.csv")
    (row,) = (row for row in rows if row["answer"].endswith(source))
    row.update(cells)
    write_rows(course.results / "review.csv", rows)


def shown_to(course, student):
    page = (course.results / f"feedback/{student}.html").read_text("utf-8")
    return {base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]*)"', page)}


def test_real_pages_are_joined_from_a_folder_and_a_zip_and_a_students_photo_is_left_whole(course):
    course.build(TWO_PAGES, formats=["scan", "pdf"])
    key, photo = course.out / "instructor/answer-sheets-key.pdf", (course.out / "students/s003.pdf").read_bytes()
    course.grade({"a.pdf": pages_of(key, 4, 1), "b.zip": zipped({"c.pdf": pages_of(key, 2)}), "s003.pdf": photo})
    pages = ["a.pdf, page 1", "a.pdf, page 2", "b.zip/c.pdf, page 1"]
    assert course.outcomes == dict.fromkeys(pages, "graded") | {"s003.pdf": "pdf-or-photo"}
    assert [part["status"] for part in course.parts("s001").values()] == ["correct"] * 3 + ["pending"]
    assert course.parts("s002")["dom.order"]["status"] == "pending"
    (row,) = (row for row in course.table("review.csv") if row["student_id"] == "s001")
    assert (row["scan_key"], (course.results / row["scan_picture"]).is_file()) == ("Key: It is a row minimum.", True)
    assert row["scan_picture"] in (course.results / "marking.html").read_text("utf-8")


def test_a_build_without_answer_sheets_looks_into_no_file(course):
    course.build()
    course.grade({"scan.pdf": b"%PDF-1.4"})
    assert course.outcomes == {"scan.pdf": "pdf-or-photo"}
    assert "scan_key" not in course.table("review.csv")[0]
    assert not (course.results / "pictures").exists()


def test_marks_for_pictures_outlast_a_new_name_and_further_scans(exam):
    first = paper(exam.out, "s001", solution=None)
    exam.grade({"a.pdf": file_of(*first, ReadPage(1, is_blank=True))})
    assert exam.outcomes["a.pdf, page 3"] == "ignored"
    exam.review("s001", "dom.solution", meant="(R2, C2)")
    exam.review("s001", "zero.why", score="2")
    (exam.inbox / "a.pdf").rename(exam.inbox / "z.pdf")
    assert not exam.grade({"b.pdf": file_of(*paper(exam.out, "s002"))}).warnings
    assert exam.grades["s001"] == ("14.5", "graded")
    assert shown_to(exam, "s001") == {name for page in first for name in page.pictures}
    for scan in range(2, 6):  # whichever picture's name comes first
        exam.grade({"again.pdf": file_of(*paper(exam.out, "s001", scan=scan))})
        assert exam.grades["s001"] == ("14.5", "provisional")
    on_page(exam, "z.pdf, page 1", meant="s001")
    on_page(exam, "again.pdf, page 2", meant="s001")
    exam.grade()
    assert (exam.parts("s001")["zero.why"]["score"], exam.parts("s001")["dom.solution"]["score"]) == (None, 5)
    assert exam.outcomes["z.pdf, page 2"] == "superseded"


def test_a_missing_page_is_pending_and_its_zero_goes_when_it_comes(exam):
    one, two = paper(exam.out, "s001")
    exam.grade({"a.pdf": file_of(one)})
    assert "do not include page 2" in exam.table("review.csv")[0]["reason"]
    exam.review("s001", "zero.why", score="0")
    exam.grade()
    assert exam.grades["s001"] == ("12.5", "graded")
    exam.grade({"b.pdf": file_of(two)})
    assert exam.grades["s001"] == ("12.5", "provisional")


def test_a_second_scan_replaces_the_first_only_if_they_agree_or_a_person_says_so(exam):
    def scan(student, number, **answers):
        return paper(exam.out, student, scan=number, written=False, **answers)

    torn = replace(scan("s003", 2)[0], areas=(), fault="A corner is torn.")
    again = [scan("s001", 2)[0], scan("s002", 2, solution="(R1, C1)")[0], torn]
    files = {"a.pdf": file_of(*(page for each in ("s001", "s002", "s003") for page in scan(each, 1)))}
    exam.grade(files | {"copy.pdf": files["a.pdf"], "b.pdf": file_of(*again)})
    assert list(exam.grades.values()) == [("12.5", "graded"), ("7.5", "provisional"), ("0", "provisional")]
    assert len(exam.outcomes) == 15
    on_page(exam, "a.pdf, page 5", meant="s003")
    exam.grade()
    assert exam.grades["s003"] == ("12.5", "graded")


def test_nobody_is_missing_while_a_page_is_nobodys(exam):
    exam.grade({"a.pdf": file_of(*paper(exam.out, "s001", written=False), NO_CODE)})
    assert [status for _, status in exam.grades.values()] == ["graded", "provisional", "provisional"]
    on_page(exam, "a.pdf, page 3", meant="s002")
    assert not exam.grade().warnings
    assert [status for _, status in exam.grades.values()] == ["graded", "provisional", "missing"]
    rows = [row for row in exam.table("review.csv") if row["student_id"] == "s002"]
    assert [row["scan_picture"] for row in rows] == [f"pictures/{NO_CODE.picture}"] * 4


def test_a_page_of_another_sheet_or_with_other_choices_is_not_marked(exam):
    pages = {each: paper(exam.out, each, written=False) for each in ("s001", "s002", "s003")}
    practice = [replace(page, code=replace(page.code, assignment="hw3-practice")) for page in pages["s003"]]
    exam.build(TWO_PAGES, formats=["scan"], redraw=["s002"])
    layout = read_layouts(exam.out)[pages["s001"][0].code.layout]
    order, *others = layout.areas
    grids = tuple(replace(grid, rows=grid.rows[::-1]) for grid in order.form.grids)
    earlier = replace(layout, areas=(replace(order, form=replace(order.form, grids=grids)), *others))
    keep_layouts(exam.out, {earlier.digest: earlier})
    pages["s001"][0] = replace(pages["s001"][0], code=replace(pages["s001"][0].code, layout=earlier.digest))
    exam.grade({"a.pdf": file_of(*pages["s001"], *pages["s002"], *practice)})
    assert sorted(exam.outcomes.values()) == ["graded"] * 2 + ["other-assignment"] * 2 + ["other-variant"] * 2
    assert exam.parts("s001")["dom.order"]["status"] == "pending"
    assert list(exam.grades.values()) == [("7.5", "provisional"), ("0", "provisional"), ("0", "provisional")]


def test_a_paper_with_nothing_on_it_is_no_final_zero(exam):
    exam.grade({"a.pdf": file_of(*paper(exam.out, "s001", written=False, order="", solution="", maximin=""))})
    assert exam.grades["s001"] == ("0", "provisional")


def test_versions_are_joined_by_id_and_a_person_says_whose_the_rest_are(versions):
    roster, exam = versions.folder / "class.csv", versions
    own, other = paper(exam.out, "A", "11", written=False), paper(exam.out, "A", "22", written=False, solution="")
    third = paper(exam.out, "B", "33", written=False)
    wrong = [replace(other[0], student_id="11"), replace(third[0], student_id="3?", id_doubt="A digit is faint.")]
    exam.grade({"a.pdf": file_of(*wrong, *own, other[1], replace(third[1], student_id="34"))}, roster=roster)
    assert {status for _, status in exam.grades.values()} == {"provisional"}
    assert shown_to(exam, "11") == {own[1].picture}
    for number, student in ((1, "22"), (2, "33"), (6, "33")):
        on_page(exam, f"a.pdf, page {number}", meant=student)
    for _ in range(2):
        graded = exam.grade(roster=roster)
        assert (graded.to_review, graded.warnings) == (0, ())
        assert exam.grades == {"11": ("12.5", "graded"), "22": ("7.5", "graded"), "33": ("12.5", "graded")}
    assert shown_to(exam, "22") == {page.picture for page in other}


@pytest.mark.parametrize("as_workbook", [False, True])
def test_a_page_with_a_wrong_id_and_no_row_can_be_given_one(versions, as_workbook):
    versions.grade({"a.pdf": file_of(*paper(versions.out, "A", "11", written=False))})
    assert versions.grades == {"11": ("12.5", "graded")}
    sources = [row["source"] for row in versions.table("inputs.csv")]
    rows = [{"student_id": "", "part": "", "score": "", "answer": each, "meant": "12"} for each in sources]
    if as_workbook:
        versions.write("results/review.xlsx", workbook([list(rows[0]), *(list(row.values()) for row in rows)]))
    else:
        write_rows(versions.results / "review.csv", rows)
    versions.grade()
    (versions.inbox / "a.pdf").rename(versions.inbox / "b.pdf")
    versions.grade()
    assert versions.grades == {"12": ("12.5", "graded")}


def test_an_older_edition_of_a_version_is_not_marked(versions):
    pages = paper(versions.out, "A", "11")
    versions.build(TWO_PAGES.replace("[9, 1, 7]", "[8, 1, 7]"), formats=["scan"], versions=2, force=True)
    versions.grade({"a.pdf": file_of(*pages)}, roster=versions.folder / "class.csv")
    assert set(versions.outcomes.values()) == {"other-variant"}
    assert versions.grades["11"] == ("0", "provisional")


def test_a_scan_is_never_late(exam):
    exam.build(TWO_PAGES, head=HEAD + '[deadline]\ndue = "2020-01-01"\npenalty = "50%"\n', formats=["scan"])
    file = exam.write("onestudent_LATE_12_34_scan.pdf", file_of(*paper(exam.out, "s001", written=False)))
    assert not gamedrill.grade(exam.out, file, exam.results).warnings
    assert exam.grades["s001"] == ("12.5", "graded")


@pytest.mark.parametrize("scanned_later", [False, True])
def test_a_page_that_is_passed_over_for_another_with_its_id_is_still_asked_about(versions, scanned_later):
    exam, roster = versions, versions.folder / "class.csv"
    own = file_of(*paper(exam.out, "A", "" if scanned_later else "11", written=False, solution=""))
    other = {"b.pdf": file_of(*paper(exam.out, "A", "11", scan=2, written=False))}
    exam.grade({"a.pdf": own} | ({} if scanned_later else other), roster=roster)
    assert exam.grades["22"] == ("0", "provisional")
    on_page(exam, "a.pdf, page 1", meant="11")
    if scanned_later:
        on_page(exam, "a.pdf, page 2", meant="11")
    exam.grade(other, roster=roster)
    assert {status for _, status in exam.grades.values()} == {"provisional"}
    on_page(exam, "b.pdf, page 1", meant="22")
    on_page(exam, "page 2" if not scanned_later else "b.pdf, page 2", meant="22")
    assert exam.grade(roster=roster).to_review == 0
    assert exam.grades == {"11": ("7.5", "graded"), "22": ("12.5", "graded"), "33": ("0", "missing")}


def test_a_classmates_work_on_a_photocopy_is_neither_shown_nor_dropped(exam):
    own, other = paper(exam.out, "s001"), paper(exam.out, "s001", scan=2, solution="(R1, C1)")
    exam.grade({"a.pdf": file_of(*own), "b.pdf": file_of(*other)})
    assert shown_to(exam, "s001") == set()
    for number in (1, 2):
        on_page(exam, f"a.pdf, page {number}", meant="s001")
    exam.grade()
    assert shown_to(exam, "s001") == {name for page in own for name in page.pictures}
    assert exam.grades["s002"] == ("0", "provisional")
    on_page(exam, "b.pdf, page 1", comment="Marked by hand")
    exam.grade()
    assert exam.grades["s002"] == ("0", "missing")


def test_a_paper_waits_while_a_page_with_a_doubtful_id_may_be_its_own(versions):
    exam, roster = versions, versions.folder / "class.csv"
    own, other = paper(exam.out, "A", "11", written=False), paper(exam.out, "A", "22", written=False, solution="")
    wrong = [replace(own[0], student_id="1?", id_doubt="A digit is faint."), replace(other[0], student_id="11")]
    third = paper(exam.out, "A", "33", written=False)
    exam.grade({"a.pdf": file_of(*wrong, own[1], other[1], *third)}, roster=roster)
    assert (exam.grades["11"][1], exam.grades["33"][1]) == ("provisional", "graded")
    assert other[0].picture not in shown_to(exam, "11")
    on_page(exam, "a.pdf, page 1", meant="11")
    on_page(exam, "a.pdf, page 2", meant="22")
    assert exam.grade(roster=roster).to_review == 0
    assert (exam.grades["11"], exam.grades["22"]) == (("12.5", "graded"), ("7.5", "graded"))


def test_a_mark_from_a_table_stands_when_its_page_is_scanned_later_unless_it_is_a_zero(exam):
    marks = exam.write("marks.csv", "student_id,2b\ns001,2\ns002,0\n")
    firsts, seconds = zip(paper(exam.out, "s001"), paper(exam.out, "s002"), strict=True)
    exam.grade({"a.pdf": file_of(*firsts)}, marks=marks)
    exam.grade({"b.pdf": file_of(*seconds)}, marks=marks)
    assert (exam.grades["s001"], exam.grades["s002"]) == (("14.5", "graded"), ("12.5", "provisional"))


def test_two_papers_that_are_given_to_one_student_are_not_shown_to_her(versions):
    versions.grade({"a.pdf": file_of(*paper(versions.out, "A"), *paper(versions.out, "A", scan=2))})
    for number in range(1, 5):
        on_page(versions, f"a.pdf, page {number}", meant="11")
    versions.grade()
    assert (versions.grades["11"][1], shown_to(versions, "11")) == ("provisional", set())


def test_a_warning_tells_of_an_id_that_was_typed_for_a_picture_that_has_gone(versions):
    versions.grade({"a.pdf": file_of(paper(versions.out, "A", "11")[0])})
    on_page(versions, "a.pdf, page 1", meant="22")
    versions.grade()
    warnings = versions.grade({"a.pdf": file_of(paper(versions.out, "A", "11", scan=2)[0])}).warnings
    assert any('gives a page to "22", but that page is no longer among the scans' in each for each in warnings)
    rows = [row | {"check": ""} for row in versions.table("review.csv") if row["meant"]]
    write_rows(versions.results / "review.csv", rows)
    versions.grade()
    assert list(versions.grades) == ["22"]


@pytest.mark.parametrize("name", ["a.pdf", "renamed.pdf"])
def test_totals_wait_when_a_page_whose_id_was_typed_is_saved_again(versions, name):
    exam, roster = versions, versions.folder / "class.csv"
    exam.grade({"a.pdf": file_of(*paper(exam.out, "A", "11", written=False))}, roster=roster)
    sources = [row["source"] for row in exam.table("inputs.csv")]
    rows = [{"student_id": "", "part": "", "score": "", "answer": each, "meant": "22"} for each in sources]
    write_rows(exam.results / "review.csv", [row | {"comment": "By the name"} for row in rows])
    exam.grade(roster=roster)
    assert exam.grades["22"] == ("12.5", "graded")
    (exam.inbox / "a.pdf").unlink()
    for _ in range(3):
        exam.grade({name: file_of(*paper(exam.out, "A", "11", scan=2, written=False))}, roster=roster)
        assert [status for _, status in exam.grades.values()] == ["provisional", "provisional", "missing"]
    assert name != "a.pdf" or not shown_to(exam, "11")
    rows = [row for row in exam.table("review.csv") if row["meant"]]
    rows = [row | {"check": "", "answer": row["answer"].replace("a.pdf", name)} for row in rows]
    write_rows(exam.results / "review.csv", rows)
    exam.grade(roster=roster)
    assert (exam.grades["11"][0], exam.grades["22"]) == ("0", ("12.5", "graded"))


def test_a_comment_releases_the_totals_that_wait_for_a_page_that_has_gone(exam):
    own = paper(exam.out, "s001", written=False)
    exam.grade({"a.pdf": file_of(*own, NO_CODE)})
    on_page(exam, "page 3", meant="s001")
    exam.grade()
    exam.grade({"a.pdf": file_of(*own)})
    assert exam.grades["s001"] == ("12.5", "provisional")
    on_page(exam, "(an earlier scan)", comment="It was scrap paper")
    for _ in range(2):
        exam.grade()
        assert exam.grades["s001"] == ("12.5", "graded")


@pytest.mark.parametrize(
    "fault", [{"student_id": "", "id_doubt": "No bubble is filled."}, {"student_id": "19"}, {"code": None, "areas": ()}]
)
def test_a_page_that_could_be_anyones_holds_back_its_version_until_it_is_placed(versions, fault):
    exam, roster = versions, versions.folder / "class.csv"
    own, other = paper(exam.out, "A", "11", written=False), paper(exam.out, "A", "22", written=False, solution="")
    wrong = [replace(own[0], **fault), replace(other[0], student_id="11")]
    exam.grade({"a.pdf": file_of(*wrong, own[1], other[1], *paper(exam.out, "B", "33", written=False))}, roster=roster)
    assert [status for _, status in exam.grades.values()] == ["provisional", "provisional", "graded"]
    on_page(exam, "a.pdf, page 1", meant="11")
    exam.grade(roster=roster)
    assert exam.grades["11"][1] == "provisional"


def test_the_key_counts_on_its_own_but_not_among_students_pages(exam):
    assert not exam.grade({"key.pdf": file_of(*as_key(paper(exam.out, "s001", written=False)))}).warnings
    assert exam.grades["s001"] == ("12.5", "graded")
    warnings = exam.grade({"a.pdf": file_of(*paper(exam.out, "s002", written=False))}).warnings
    assert any("pages belong to the answer key" in each for each in warnings)
    assert (exam.grades["s001"][0], exam.grades["s002"]) == ("0", ("12.5", "graded"))


def test_an_id_that_was_typed_in_a_trial_gives_no_final_marks_later(versions):
    exam, roster = versions, versions.folder / "class.csv"
    exam.grade({"key.pdf": file_of(*as_key(paper(exam.out, "A", "99", written=False)))}, roster=roster)
    for number in (1, 2):
        on_page(exam, f"key.pdf, page {number}", meant="11")
    exam.grade(roster=roster)
    assert exam.grades["11"] == ("12.5", "graded")
    exam.grade({"a.pdf": file_of(*paper(exam.out, "A", "22", written=False))}, roster=roster)
    assert (exam.grades["11"][1], exam.grades["22"][1]) == ("provisional", "graded")


def test_handwritten_names_are_shown_while_someone_on_the_roster_has_no_paper(versions):
    def graded(student):
        pages = [replace(page, id_picture=picture(student)) for page in paper(versions.out, "A", student)]
        warnings = versions.grade({f"{student}.pdf": file_of(*pages)}, roster=versions.folder / "class.csv").warnings
        return sum("Check the handwritten names" in each for each in warnings), (
            versions.results / "marking.html"
        ).read_text("utf-8")

    graded("11")
    count, page = graded("22")
    assert (count, bool(re.search(f"Student Two.*\n<img[^>]*{picture('22')}", page))) == (1, True)
    count, page = graded("33")
    assert (count, picture("22") in page) == (0, False)


def test_the_key_does_not_fill_the_gaps_in_a_table_of_marks(exam):
    marks = exam.write("marks.csv", "student_id,1a,1b,2a,2b\ns001,1,,1,1\n")
    key = as_key([page for each in ("s001", "s002") for page in paper(exam.out, each, written=False)])
    for options in ({"marks": marks}, {}):
        warnings = exam.grade({"key.pdf": file_of(*key)}, **options).warnings
        assert any("pages belong to the answer key" in each for each in warnings)
        assert (exam.grades["s001"], exam.grades["s002"]) == (("3", "provisional"), ("0", "missing"))
