import codecs
import io

import openpyxl
import pytest

from grader.roster.students import read_roster
from inputs.errors import InputError
from inputs.tables.workbooks import sheets_of
from inputs.tables.writing import inert
from tests.support import workbook, zipped

CLEAN = 'student_id,name\n0429,"Müller, Zoë"\ns002,Student Two\n'
SEMICOLONS = "student_id;name\n0429;Müller, Zoë\ns002;Student Two\n"
SAVED = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16 with tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows-1252": SEMICOLONS.encode("cp1252"),
    "sep line": "sep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title rows": "Class list, spring\n\n,,\nName\n" + CLEAN,
    "empty rows and columns": ';;;\n;student_id;name;\n;0429;"Müller, Zoë";\n;;;\n;s002;Student Two;\n;;;\n',
    "headings": CLEAN.replace("student_id,name", " STUDENT ID , Full-Name"),
    "padding": 'student_id, name\n 0429\xa0, "Müller, Zoë" \ns002 , Student  Two\n',
    "decomposed": CLEAN.replace("ü", "u\u0308"),
    "kept as text": CLEAN.replace("0429", '="0429"'),
    "fenced": f"```csv\n{CLEAN}```\n",
    "repeated header": CLEAN.replace("s002", "student_id,name\ns002"),
    "xlsx": workbook([["Class list"], [], ["Name", "Student ID"], ["Müller, Zoë", "0429"], ["Student Two", "s002"]]),
    "xlsx in one column": workbook([[line] for line in CLEAN.splitlines()]),
}
EXPORTS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,PS 1 (9001)\n,,,,,Manual Posting\n    Points Possible,,,,,10.00\n"
        f'"One, Student",4101,00731,sone,A,8.5\n"Two, Student",4102,,stwo,A,\n"Student, Test",4999,,{"0a" * 20},A,\n',
        [("00731", "One, Student"), ("stwo", "Two, Student")],
    ),
    "moodle": (
        '"First name",Surname,"ID number","Email address",Groups\nStudent,One,00731,a@x.edu,1\nStudent,Two,,b@x.edu,1\n',
        [("00731", "Student One"), ("b@x.edu", "Student Two")],
    ),
    "moodle worksheet": (
        'Identifier,"Full name","Email address",Grade\n"Participant 5512","Student One",a@x.edu,\n',
        [("a@x.edu", "Student One")],
    ),
    "blackboard": (
        '"Last Name","First Name","Username","Student ID"\n"One","Student","sone","00731"\n',
        [("00731", "Student One")],
    ),
    "brightspace": ("OrgDefinedId,Username,End-of-Line Indicator\n#00731,#sone,#\n", [("00731", "")]),
}


def students_in(course, content):
    return [(student.id, student.name) for student in read_roster(course.write("roster", content), [])]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(course, content):
    assert students_in(course, content) == [("0429", "Müller, Zoë"), ("s002", "Student Two")]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", ":"])
def test_a_table_of_one_column_may_declare_a_delimiter_that_it_never_uses(course, delimiter):
    assert students_in(course, f"sep={delimiter}\nstudent_id\ns001\ns002\n") == [("s001", ""), ("s002", "")]


@pytest.mark.parametrize(("content", "students"), EXPORTS.values(), ids=EXPORTS)
def test_course_systems_exports(course, content, students):
    assert students_in(course, content) == students


def test_two_students_with_one_name_stay_two_and_a_workbooks_number_is_an_id(course):
    assert students_in(course, workbook([["id", "name"], [7, "Kim"], [8.0, "Kim"]])) == [("7", "Kim"), ("8", "Kim")]


def test_a_workbooks_cells_read_as_they_are_shown():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append([0.5, 429, "#NAME?", "=1/3", 4101234567, 0.1 + 0.2])
    for cell, number_format in {"A1": "0%", "B1": "0000", "E1": "[h]:mm"}.items():
        book.active[cell].number_format = number_format
    book.save(buffer)
    assert sheets_of(buffer.getvalue()) == {"Sheet": [(1, ["50%", "0429", "#NAME?", "=1/3", "#VALUE!", "0.3"])]}


def far_corner():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in range(1, 400):
        book.active[f"XFD{row}"] = "x"
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "0429,Again\n", 'line 4: the id "0429" is also on line 2'),
        (CLEAN + ",Nobody\n", 'line 4: "Nobody" has no id'),
        (CLEAN + "s003,Three, Student\n", "line 4: it has 3 cells, but the table has only 2 headings"),
        (CLEAN + 's003,"Three\ns004,Four\n', "line 4: a quote"),
        (CLEAN + "1.23457E+15,Long\n", "a spreadsheet has rounded"),
        ("name\nOne\n", "no column of student ids"),
        ("", "no column of student ids"),
        ("student_id,name\n", "lists 0 students"),
        ("student_id\n" + "x\n" * 100_100, "at most 100,000 rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\2", "not a text file"),
        (workbook([["student_id"]])[:-99], "damaged"),
        (b"\xd0\xcf\x11\xe0" + b"\1" * 600, "old Office file"),
        (zipped({"xl/workbook.xml": "<"}), "cannot be read as a workbook"),
        (far_corner(), "far from the table"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_a_bad_table_gets_a_message_that_names_the_cause(course, content, message):
    with pytest.raises(InputError, match=message):
        students_in(course, content)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1/2", "@SUM(A1)", " =1", "\t=1", "1/2"])
def test_formulas_and_dates_are_guarded(text):
    assert inert(text) == f"'{text}"


def test_numbers_and_ids_are_not_guarded():
    assert [inert(text) for text in ("-2.5", "0429", "(R1, C1)")] == ["-2.5", "0429", "(R1, C1)"]
