import re

import pytest

from gamedrill import InputError
from tests.support import answer_file, workbook

ROSTER = "student_id,name,email,login\n" + "".join(f"00{n},Student {n},u{n}@x.edu,u{n}\n" for n in (1, 2, 3))
# Student 1 has 10 of 15, student 2 awaits review, and student 3 is missing. The cell to fill holds GRADE.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW 30 (1),HW 3: games (2),Final Score\r\n,,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,15.00,(read only)\r\n"
    '"1, Student",41,001,u1,A,4.00,GRADE,80.00\r\n"2, Student",42,002,u2,A,EX,7.00,70.00\r\n"3, Student",43,003,u3,A,,,0.00\r\n'
)
BOOKS = {
    "canvas": (CANVAS, "10", "utf-8-sig"),
    "moodle worksheet": (
        "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)\r\n"
        "Participant 7,Student 1,u1@x.edu,GRADE,100.00,-\r\nParticipant 8,Student 2,u2@x.edu,,100.00,-\r\n",
        "66.67",
        "utf-8",
    ),
    "blackboard": (
        '"Last Name","First Name","Username","Total [Total Pts: up to 30 Score] |1","PS [Total Pts: 3,000 Score] |2"\r\n"1","Student","u1","","GRADE"\r\n',
        "2000",
        "utf-8",
    ),
    "blackboard with tabs": ("Last Name\tUsername\tPS [Total Pts: 15 Score] |2\r\nŁ\tu1\tGRADE\r\n", "10", "utf-16"),
    "brightspace": (
        "OrgDefinedId,Username,PS Points Grade <Numeric MaxPoints:3>,End-of-Line Indicator\r\n#001,#u1,GRADE,#\r\n#002,#u2,,#\r\n",
        "2",
        "utf-8",
    ),
}


@pytest.fixture
def upload(course):
    course.build(roster=ROSTER)
    course.write("in/a.txt", answer_file("001", {"1b": "R2 C2", "2a": "-3"}))
    course.write("in/b.txt", answer_file("002", {"1a": "?", "2a": "-3"}))

    def fill(book, encoding="utf-8", **options):
        graded = course.grade(gradebook=course.write("book.csv", book.replace("GRADE", "").encode(encoding)), **options)
        return graded.upload.read_bytes(), " ".join(graded.warnings)

    return fill


@pytest.mark.parametrize(("book", "grade", "encoding"), BOOKS.values(), ids=BOOKS)
def test_only_the_settled_grade_changes(upload, book, grade, encoding):
    content, warnings = upload(book, encoding)
    assert content == book.replace("GRADE", grade).encode(encoding)
    assert "not filled in for 002" in warnings
    assert ("scaled" in warnings) == (grade != "10")


def test_unsettled_and_missing_count_as_zero_only_when_asked(upload):
    content, warnings = upload(CANVAS, unsettled_as_zero=True, missing_as_zero=True)
    assert b"EX,5,70.00" in content
    assert b"u3,A,,0,0.00" in content
    assert "replaces 1 different grade" in warnings
    assert re.search(r"different grade in .*, for 002\.", warnings)


def test_an_excused_student_stays_excused_and_an_unread_one_is_not_missing(course, upload):
    course.write("in/003.pdf", "%PDF-")
    content, _ = upload(CANVAS, column="HW 30", missing_as_zero=True)
    assert b"u3,A,,,0.00" in content
    assert b"u2,A,EX" in upload(CANVAS, column="HW 30", unsettled_as_zero=True)[0]


def test_nobody_gets_zero_while_a_file_has_no_owner(course, upload):
    course.write("in/c.txt", answer_file(None))
    content, warnings = upload(CANVAS, missing_as_zero=True)
    assert b"u3,A,,,0.00" in content
    assert "003, because review.csv lists files" in warnings


def test_an_unclear_column_is_asked_for(upload):
    with pytest.raises(InputError, match=r'--column with "HW 30 \(1\)" or "Quiz \(2\)"'):
        upload(CANVAS.replace("HW 3: games", "Quiz"))


def with_columns(*titles):
    headings = ",".join(f"{title} ({number})" for number, title in enumerate(titles, 71))
    return f"Student,ID,SIS User ID,SIS Login ID,Section,{headings}\r\nOne,41,001,u1,A{',' * len(titles)}\r\n"


@pytest.mark.parametrize(
    "titles",
    [
        ("Assignment 3", "HW3 corrections"),
        ("Problem set 03", "HW3: second chance"),
        ("Third problem set", "HW3 resubmission"),
        ("HW3", "Homework 3"),
        ("HW 3.1", "HW 3.2"),
    ],
)
def test_a_column_that_could_be_for_other_work_is_never_picked(upload, titles):
    with pytest.raises(InputError) as error:
        upload(with_columns(*titles))
    assert f'--column with "{titles[0]} (71)" or "{titles[1]} (72)"' in str(error.value)
    assert upload(with_columns(*titles), column=titles[0])[0].endswith(b"A,10,\r\n")


def test_the_assignments_own_title_outweighs_a_mention_and_a_mention_is_pointed_out(upload):
    assert upload(with_columns("HW3 corrections", "Homework 3"))[0].endswith(b"A,,10\r\n")
    assert '"HW 3: games (2)", the only column that mentions' in upload(CANVAS)[1]


def test_cells_go_back_as_they_came(upload):
    notes = ["- sits in front", "=late twice", "  indented", "'-1", "3/4", "@office"]
    headings = ",".join(f"Notes {number}" for number in range(len(notes)))
    book = (
        f"Student,ID,SIS User ID,SIS Login ID,Section,{headings},HW3 (2)\r\nOne,41,001,u1,A,{','.join(notes)},GRADE\r\n"
    )
    assert upload(book)[0] == book.replace("GRADE", "10").encode()


def test_a_name_in_a_workbook_does_not_become_a_formula(course, upload):
    book = course.write("book.xlsx", workbook([["Name", "Email", "HW3"], ["@SUM(1)", "u1@x.edu", None]]))
    assert course.grade(gradebook=book).upload.read_bytes() == b"Name,Email,HW3\r\n'@SUM(1),u1@x.edu,10\r\n"


def test_a_remark_in_the_grades_cell_is_kept_and_a_placeholder_is_not(upload):
    content, warnings = upload("Username,HW3\r\nu1,see dean\r\n")
    assert content.endswith(b"u1,see dean\r\n")
    assert '001 ("see dean")' in warnings
    assert upload("Username,HW3\r\nu1,Needs Grading\r\n")[0].endswith(b"u1,10\r\n")


def test_a_stranger_with_a_like_id_does_not_get_the_grade(upload):
    content, warnings = upload("Student ID,HW3\r\n1,\r\n001,\r\n")
    assert content == b"Student ID,HW3\r\n1,\r\n001,10\r\n"
    assert "not in this class, so their rows are left unchanged: 1." in warnings


def test_a_foreign_moodle_gradebook_is_known_by_its_contents(upload):
    head = "Nombre,Apellido(s),Dirección de correo,Tarea: HW3 (Valor),Total del curso (Valor),Última descarga\r\n"
    rows = "Student,1,u1@x.edu,{},-,1798212125\r\n"
    book = head + rows.format("-") + "Student,3,u3@x.edu,-,-,1798212125\r\n"
    assert upload(book)[0] == (head + rows.format("10")).encode()


def test_a_column_of_the_classs_ids_is_found_or_named(course):
    course.build()
    book = course.write("book.csv", "Nr,Kennung,Punkte,Notiz\r\n1,s001,,\r\n2,s002,,\r\n")
    graded = course.grade({"a.txt": answer_file("s001")}, gradebook=book, headings={"grade": "Punkte"})
    assert graded.upload.read_bytes() == b"Nr,Kennung,Punkte,Notiz\r\n1,s001,15,\r\n2,s002,,\r\n"
    assert any('"Kennung" is taken to hold' in warning for warning in graded.warnings)
    named = course.grade(gradebook=book, column="Punkte", headings={"id": "Kennung"})
    assert not any("Kennung" in warning for warning in named.warnings)


@pytest.mark.parametrize(
    "book",
    [
        "IDENTIFIER,EMAIL ADDRESS,MAXIMUM GRADE,GRADE\r\nParticipant 7,u1@x.edu,30,\r\n",
        "ID,Student,SIS Login ID,HW3 （2）\r\n,Points Possible,,30\r\n41,One,u1,\r\n",
    ],
)
def test_the_case_the_brackets_and_the_order_of_headings_make_no_difference(course, upload, book):
    assert course.grade(gradebook=course.write("book.csv", book)).upload.read_bytes().endswith(b",20\r\n")
