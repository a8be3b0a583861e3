"""The samples were saved by LibreOffice 7.4."""

import struct

import pytest

from grader.roster.students import read_roster
from inputs.errors import InputError
from inputs.tables.workbooks import sheets_of
from tests.support import DATA, zipped

SAMPLES = DATA / "workbooks"
XLS = (SAMPLES / "answers.xls").read_bytes()


def cell(text="", repeats=1):
    kind = ' office:value-type="string"' if text else ""
    return (
        f'<table:table-cell table:number-columns-repeated="{repeats}"{kind}><text:p>{text}</text:p></table:table-cell>'
    )


def row(*cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(cells)}</table:table-row>'


def ods(*rows, kind="spreadsheet", manifest="<manifest/>"):
    content = (
        f'<office:document-content><table:table table:name="S">{"".join(rows)}</table:table></office:document-content>'
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "content.xml": content, "META-INF/manifest.xml": manifest})


@pytest.mark.parametrize("name", ["answers.xls", "answers.ods"])
def test_a_workbook_serves_as_roster_and_as_answer_table(course, name):
    content = (SAMPLES / name).read_bytes()
    assert sheets_of(content)["Answers"][-1] == (
        5,
        ["s002", "Student Two", "R1 → C1", "(R1, C1)", "0.3", "2026-03-03T00:00:00"],
    )
    course.build(roster=content)
    course.grade({"all.zip": zipped({name: content})})
    assert course.grades == {"s001": ("15", "graded"), "s002": ("0.63", "graded")}
    assert list(course.outcomes) == [f"all.zip/{name}, sheet Answers, row {number}" for number in (4, 5)]


@pytest.mark.parametrize(("name", "error"), [("cells.xls", "#ERROR!"), ("cells.ods", "#NAME?")])
def test_a_percentage_keeps_its_sign_and_an_error_is_not_an_empty_cell(name, error):
    ((_, cells),) = sheets_of((SAMPLES / name).read_bytes())["Sheet"]
    assert cells[:4] == ["33.3333333333333%", error, "0.25", "4101234567"]


def test_moodles_own_spreadsheet():
    students = read_roster(SAMPLES.parent / "course_systems/moodle/gradebook.ods", [])
    assert (len(students), students[0].id, students[0].name) == (11, "1008", "Abe Absent")


def test_a_million_empty_rows_below_the_table_do_not_count():
    book = ods(row(cell("id"), cell(repeats=16_383)), row(cell("7")), row(cell(repeats=16_384), repeats=1_048_574))
    assert sheets_of(book) == {"S": [(1, ["id"]), (2, ["7"])]}


def with_last_cell_at(row, column):
    record = b"\xfd\0\x0a\0"
    return XLS.replace(record + struct.pack("<HH", 4, 3), record + struct.pack("<HH", row, column))


REFUSED = {
    "far corner": (
        ods(row(cell("id")), row(cell(), repeats=90_000), row(cell(repeats=1000), cell("x"))),
        "far from the table",
    ),
    "repeated cells": (ods(row(cell("x", 2_000_000_000), repeats=2_000_000_000)), "far from the table"),
    "repeated text": (ods(row(cell("x" * 10_000, 1000), repeats=1000)), "far from the table"),
    "repeated spaces": (ods(row(cell('<text:s text:c="2000000000"/>'))), "far from the table"),
    "broken": (ods("<"), "cannot be read as a workbook"),
    "locked": (ods(manifest="<manifest:encryption-data/>"), "password"),
    "a text document": (ods(kind="text"), "OpenDocument"),
    "stray cell": (with_last_cell_at(65_535, 80), "far from the table"),
    "more than memory holds": (with_last_cell_at(65_535, 1400), "cannot be read as a workbook"),
    "cut short": (XLS[:1000] + XLS[-1024:], "cannot be read as a workbook"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_workbook_past_a_limit_or_damaged_is_refused(course, content, message):
    with pytest.raises(InputError, match=message):
        read_roster(course.write("roster", content), [])


def test_a_workbook_that_unpacks_to_too_much_is_refused(course):
    with pytest.raises(InputError, match="unpacks to more than 100 MB"):
        read_roster(course.write("roster", ods(" " * 105_000_000)), [])
