import pytest

from gamedrill import InputError
from tests.support import answer_file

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
        "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade),Feedback comments\r\n"
        'Participant 7,Student 1,u1@x.edu,GRADE,100.00,-,"- good, so far"\r\nParticipant 8,Student 2,u2@x.edu,,100.00,-,\r\n',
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
    assert "untouched for 002" in warnings
    assert ("scaled" in warnings) == (grade != "10")


def test_unsettled_and_missing_count_as_zero_only_when_asked(upload):
    content, warnings = upload(CANVAS, unsettled_as_zero=True, missing_as_zero=True)
    assert b"EX,5,70.00" in content
    assert b"u3,A,,0,0.00" in content
    assert "replaces 1 different grade" in warnings


def test_an_excused_student_stays_excused_and_an_unread_one_is_not_missing(course, upload):
    course.write("in/003.pdf", "%PDF-")
    content, _ = upload(CANVAS, column="HW 30", missing_as_zero=True)
    assert b"u3,A,,,0.00" in content
    assert b"u2,A,EX" in upload(CANVAS, column="HW 30", unsettled_as_zero=True)[0]


def test_nobody_gets_zero_while_a_file_has_no_owner(course, upload):
    course.write("in/c.txt", answer_file(None))
    content, warnings = upload(CANVAS, missing_as_zero=True)
    assert b"u3,A,,,0.00" in content
    assert "003, who may have sent" in warnings


def test_a_moodle_gradebook_loses_its_staleness_column_and_its_formulas(upload):
    book = "First name,Email address,Assignment: PS (Real),Course total (Real),Last downloaded from this course\r\n=cmd(),u1@x.edu,-,-,17\r\n"
    assert (
        upload(book)[0]
        == b"First name,Email address,Assignment: PS (Real),Course total (Real)\r\n'=cmd(),u1@x.edu,10,-\r\n"
    )


def test_an_unclear_column_is_asked_for(upload):
    with pytest.raises(InputError, match=r'--column with "HW 30 \(1\)" or "Quiz \(2\)"'):
        upload(CANVAS.replace("HW 3: games", "Quiz"))
