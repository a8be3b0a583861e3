import os

import pytest

import gamedrill
from gamedrill import InputError
from inputs.timestamps import read_time
from tests.support import DRAWN, FIXED, RIGHT, answer_file, snapshot, workbook, zipped

FULL, WRONG = ("15", "graded"), {**RIGHT, "2a": "4"}
TYPED = answer_file("s001")
PARAGRAPHS = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in TYPED.splitlines())
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n"
    '"One, Student",4101,s001,sone,A\n"Two, Student",4102,s002,stwo,A\n"Three, Student",4103,0429,sthree,A\n'
)
EMAILS = "student_id,name,email\ns001,Student One,one@x.edu\ns002,Student Two,two@x.edu\n0429,Student Two,three@x.edu\n"
ROW = '"C3, R1, C1, R3","(R2, C2)",-3'
DUE = '[deadline]\ndue = "2026-03-02 23:59"\ntimezone = "America/New_York"\npenalty = "10%"\n'
FORMS = {
    "a.txt": TYPED,
    "windows.txt": TYPED.replace("\n", "\r\n").encode("utf-16"),
    "names.txt": "Student ID = S001\nDOM.ORDER : C3, R1, C1, R3\ndom solution: R2C2\nzero: −3",
    "typed.md": "# Homework\n**Student:** s001\n\n1(a) C3\nR1\n\nC1, R3\nQ1b. (R2, C2)\n- 2a -3\n\nThanks,\nOne",
    "headings.txt": "id: s001\nProblem 1\n(a) 1. C3\n2. R1\n3. C1\n4. R3\n(b) R2, C2\nProblem 2\n(a) -3",
    "short.txt": "id: s001\n1. a) C3, R1, C1, R3\nb) R2, C2\n2. -3",
    "capitals.txt": "id: s001\nExercise 1. Deletion\nA) C3, R1\n---\nC1, R3\nB)R2, C2\nProblem 2. Zero-sum\n2a. -3",
    "wordy.md": "id: s001\n# Problem 1: Deletion\n**(a)**\n#1 C3\n#2 R1\n#3 C1\n#4 R3\nPart b: R2, C2\nAnswer to 2a: -3",
    "tight.txt": "id: s001\n1a)C3, R1, C1, R3\n1b-R2, C2\n2a=-3",
    "list.html": "<p>id: s001<p>Problem 1<ol type=a><li>C3, R1, C1, R3<li>R2 C2</ol><p>Problem 2<p>-3",
    "hyphen.docx": zipped({"word/document.xml": PARAGRAPHS.replace("-3", "</w:t><w:noBreakHyphen/><w:t>3")}),
    "s001_2026_03_02.txt": answer_file(None),
    "quoted.txt": "".join(f"> {line}\n" for line in TYPED.splitlines()),
    "box.html": "<html><title>x</title><p>student: s001</p><p>1a: C<sub>3</sub> &rarr; R1, C1, R3<br>1b:&nbsp;<s>R1</s> R2 C2</p>2a: -3",
    "word.docx": zipped({"word/document.xml": f"<w:document>{PARAGRAPHS}</w:document>"}),
    "mac.rtf": "{\\rtf1\\ansi " + TYPED.replace("\n", "\\par ") + "}",
    "s001.txt": answer_file(None),
    "table.csv": f"student_id,1a,dom.solution,2a\ns001,{ROW}\n",
    "table.xlsx": workbook([["Student ID", "1 (a)", "Q1b", 2], ["s001", RIGHT["1a"], RIGHT["1b"], -3]]),
    "google.csv": '"Timestamp","Username","1a. Delete them","1a. Delete them [Score]","Which pair? (1b)","2a) Maximin"\n'
    '"2026/03/02 2:05:09 PM EST","one@x.edu","C3, R1, C1, R3","-- / 0","(R2, C2)","\'-3"\n',
    "microsoft.csv": f"ID,Start time,Completion time,Email,Name,Points - 1a,1a,1b,2a\n429,3/2/26 14:00,3/2/26 14:05,ONE@x.edu,,0,{ROW}\n",
    "nested.zip": zipped({"inner.zip": zipped({"../../x/a.txt": TYPED})}),
}


@pytest.mark.parametrize("name", FORMS)
def test_the_ways_of_handing_in(course, name):
    course.build(roster=EMAILS)
    graded = course.grade({name: FORMS[name]})
    assert course.grades == {"s001": FULL, "s002": ("0", "missing"), "0429": ("0", "missing")}
    assert graded.to_review == 0


def test_nothing_vanishes(course):
    course.build(DRAWN, EMAILS)
    bomb = zipped({"big.txt": b" " * 60_000_000})
    deep = zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"a.txt": TYPED})})})})
    files = {
        "good.txt": (TYPED, "graded"),
        "stranger.txt": (answer_file("s999"), "unknown-student"),
        "namesake.txt": (answer_file("Student Two"), "unknown-student"),
        "anonymous.txt": (answer_file(None), "unknown-student"),
        "old.txt": (answer_file("s002", assignment="hw2"), "other-assignment"),
        "borrowed.txt": (answer_file("s002", variant=course.sheets["s001"].variant), "other-variant"),
        "two.txt": (answer_file("s002", email="one@x.edu"), "conflicting-identity"),
        "scan.pdf": (b"%PDF-1.4", "pdf-or-photo"),
        "photo.txt": (b"\xff\xd8\xff\xe0", "pdf-or-photo"),
        "noise.txt": (bytes(range(256)), "corrupt"),
        "cut.zip": (zipped({"a.txt": TYPED})[:-30], "corrupt"),
        "newer.txt": (answer_file("s002", gamedrill=2), "corrupt"),
        "empty.txt": ("", "no-answers"),
        "sheet.html": ((course.out / "students/s002.html").read_bytes(), "no-answers"),
        "roster.csv": (EMAILS, "no-answers"),
        ".DS_Store": (b"\0", "ignored"),
    }
    course.grade({name: content for name, (content, _) in files.items()} | {"bomb.zip": bomb, "deep.zip": deep})
    packed = {"bomb.zip/big.txt": "corrupt", "deep.zip/a.zip/b.zip/c.zip": "corrupt"}
    assert course.outcomes == {name: outcome for name, (_, outcome) in files.items()} | packed
    assert all(row["reason"] for row in course.table("inputs.csv") if row["outcome"] != "graded")
    assert sum(row["reason"].startswith("Not graded") for row in course.table("review.csv")) == len(files)


def test_a_bad_row_is_refused_by_itself(course):
    course.build()
    course.grade({"t.csv": f"student_id,1a,1b,2a\ns001,C3,(R2,C2),-3\ns002,{ROW}\n"})
    assert course.outcomes == {"t.csv, line 2": "corrupt", "t.csv, line 3": "graded"}


def test_a_second_answer_or_an_unknown_part_goes_to_a_person(course):
    course.build()
    course.grade({"a.txt": TYPED + "2a: 4\ndom.solutoin: R1 C1\n"})
    assert course.grades["s001"] == ("10", "provisional")
    assert "is not a part of this assignment" in course.table("review.csv")[1]["reason"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "id: s001\n1.1: C3, R1, C1, R3\n1.2: R2 C2\n2a: -3"},
        {"a.txt": TYPED + "Thanks\nPS sorry, 2a should be 4"},
        {
            "a.html": TYPED.replace("\n", "<br>").replace(
                "1b:", '1b: <span style="text-decoration: line-through">R1 C1</span>'
            )
        },
        {"a.rtf": "{\\rtf1 " + TYPED.replace("\n", "\\par ").replace("R3", "R3 {\\strike R2}") + "}"},
        {"a.docx": zipped({"word/document.xml": PARAGRAPHS.replace("R3", "R3 <w:strike/>R2")})},
        {"s002.txt": TYPED},
        {"a.txt": answer_file("s001", {"2a": "-3"}), "s001.jpg": "x"},
        {"a.txt": TYPED, "form.csv": f"Timestamp,id,1a,1b,2a\n2026-03-09 10:00,s001,{ROW}"},
        {"form.csv": f"Timestamp,id,1a,1b,2a\n5. März,s001,{ROW}"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_whatever_could_change_a_mark_holds_the_total_until_a_person_has_looked(course, files):
    course.build(DUE + FIXED)
    for_others = int("s002.txt" in files)
    assert course.grade(files).to_review == 1 + for_others
    assert course.grades["s001"][1] == "provisional"
    part = course.table("review.csv")[0]["part"]
    course.review("s001", part, marker="mine")
    assert course.grade().to_review == 1 + for_others
    course.review("s001", part, **({"score": "0"} if part else {"comment": "Seen"}))
    assert course.grade().to_review == for_others
    assert course.grades["s001"][1] == "graded"


def test_a_mistyped_id_does_not_displace_a_classmates_work(course):
    course.build()
    course.grade({"t.csv": f"student_id,name,1a,1b,2a\ns001,Student One,{ROW}\ns001,Student Two,R1,R1 C1,0\n"})
    assert list(course.outcomes.values()) == ["graded", "conflicting-identity"]


def test_files_of_one_upload_are_one_attempt_and_cannot_set_their_own_time(course):
    course.build(DUE + FIXED, CANVAS)
    first, *rest = TYPED.splitlines()[1:]
    course.grade({"one_4101_1_a.txt": first, "one_4101_2_b.txt": "\n".join(["submitted: 2026-04-01", *rest])})
    assert course.grades["s001"] == FULL
    assert list(course.outcomes.values()) == ["graded", "graded"]


def test_a_folder_that_holds_the_build_and_the_results_grades_neither(course):
    course.build()
    course.write("a.txt", answer_file("s001", WRONG))
    for _ in range(2):
        graded = gamedrill.grade(course.out, course.folder, course.results)
        assert [grade.total for grade in graded.grades] == [10, 0, 0]


@pytest.mark.parametrize(("roster", "outcome"), [("0429\n0430", "graded"), ("0429\n00429", "unknown-student")])
def test_lost_leading_zeros_match_only_when_unique(course, roster, outcome):
    course.build(roster=f"student_id\n{roster}")
    graded = course.grade({"t.csv": f"student_id,1a,1b,2a\n429,{ROW}\n"})
    assert list(course.outcomes.values()) == [outcome]
    assert any('"429" is taken to be "0429"' in warning for warning in graded.warnings) == (outcome == "graded")


def test_a_canvas_zip(course):
    course.build(DUE + FIXED, CANVAS)
    download = {
        "onestudent_4101_900_answers-1.txt": answer_file(None, WRONG),
        "onestudent_4101_1000_answers.txt": answer_file(None),
        "twostudent_LATE_4102_text.html": "<p>" + answer_file(None).replace("\n", "</p><p>"),
        "threestudent_4103_77_hw.txt": answer_file("s001"),
    }
    course.grade({"submissions.zip": zipped(download)})
    assert course.grades == {"s001": FULL, "s002": ("13.5", "graded"), "0429": ("0", "missing")}
    assert course.outcomes["submissions.zip/threestudent_4103_77_hw.txt"] == "conflicting-identity"
    course.review("s002", "late", score="3")
    course.grade()
    assert course.grades["s002"] == ("10.5", "graded")


def test_a_moodle_zip_takes_ids_and_times_from_the_worksheet(course):
    course.build(DUE + FIXED, EMAILS)
    download = {
        "Student One_11_assignsubmission_file/sub/answers.txt": answer_file(None),
        "Student Two_12_assignsubmission_onlinetext_/onlinetext.html": answer_file(None).replace("\n", "<br>"),
        "Participant_13_assignsubmission_file_answers.txt": answer_file(None, WRONG),
    }
    course.grade({"moodle.zip": zipped(download)})
    assert sorted(course.outcomes.values()) == ["graded", "unknown-student", "unknown-student"]
    worksheet = "Identifier,Full name,Email address,Grade,Last modified (submission)\n" + "".join(
        f'Participant {number},,{box}@x.edu,,"Monday, {day} March 2026, 2:05 PM"\n'
        for number, box, day in ((11, "one", 2), (12, "two", 4), (13, "three", 2))
    )
    course.grade(roster=course.write("worksheet.csv", worksheet))
    assert course.grades == {"s001": FULL, "s002": ("12", "graded"), "0429": ("10", "graded")}


def form(*rows):
    return "Timestamp,student_id,2a\n" + "".join(f"{time},{student},{answer}\n" for time, student, answer in rows)


@pytest.mark.parametrize(("attempt", "answer"), [("latest", "1"), ("first", "2"), ("best", "-3")])
def test_which_attempt_counts(course, attempt, answer):
    course.build(f'[marking]\nattempt = "{attempt}"\n' + FIXED)
    times = {"1": "14/3/2026 9:00", "2": "2/3/2026 9:00", "-3": "3/3/2026 9:00", "": "15/3/2026 9:00"}
    course.grade({"form.csv": form(*((time, "s001", given) for given, time in times.items()))})
    assert course.parts("s001")["zero.maximin"]["answer"] == answer
    assert sorted(course.outcomes.values()) == ["graded", "superseded", "superseded", "superseded"]


def test_files_are_ordered_by_what_they_say_and_never_by_modification_time(course):
    course.build(DUE + FIXED)
    files = {
        "a.txt": answer_file("s001", saved="2026-04-02T10:00:00Z"),
        "b.txt": answer_file("s001", WRONG, saved="2026-04-01T10:00:00Z"),
        "c.txt": answer_file("s002"),
        "d.txt": answer_file("s002", WRONG),
    }
    course.grade(files)
    assert (course.grades["s001"], course.grades["s002"][1]) == (FULL, "provisional")
    assert [(row["student_id"], row["reason"][:13]) for row in course.table("review.csv")] == [
        ("s002", "Nothing shows")
    ]
    before = snapshot(course.results)
    for name, time in (("a.txt", 1), ("c.txt", 2**31 - 1)):
        os.utime(course.inbox / name, (time, time))
    course.grade()
    assert snapshot(course.results) == before


@pytest.mark.parametrize(
    ("extra", "time", "total"),
    [
        ("", "2026-03-02 23:59:59", "5"),
        ("", "2026-03-03 00:00:00", "4.5"),
        ("", "2026-03-03 04:30:00 UTC", "5"),
        ("", "2026/03/02 9:30:00 PM PST", "4.5"),
        ("", "2026-03-04 00:30", "4"),
        ("", "2026-06-01 12:00", "0"),
        ("grace_minutes = 30\n", "2026-03-03 00:29", "5"),
        ('per = "once"\n', "2026-06-01 12:00", "4.5"),
        ('per = "hour"\n', "2026-03-03 02:10", "3.5"),
        ("extensions = { S001 = 2026-03-04 }\n", "2026-03-04 23:00", "5"),
        ("extensions = { s002 = 2026-03-04 }\n", "2026-03-04 23:00", "4"),
    ],
)
def test_lateness(course, extra, time, total):
    course.build(DUE + extra + FIXED)
    course.grade({"form.csv": form((time, "s001", "-3"))})
    assert course.grades["s001"] == (total, "graded")


def test_day_and_month_order_is_decided_for_the_column_or_asked_for(course):
    course.build(DUE + FIXED)
    rows = [("3/2/2026 14:05", "s001", "-3")]
    with pytest.raises(InputError, match="--date-order"):
        course.grade({"form.csv": form(*rows)})
    assert course.grade(date_order="mdy").grades[0].total == 5
    rows.append(("2/4/2026 14:05", "s002", "-3"))
    assert course.grade({"form.csv": form(*rows, ("13/2/2026 9:00", "s003", "1"))}).grades[1].total == 0
    assert course.grade({"form.csv": form(*rows, ("2/13/2026 9:00", "s003", "1"))}).grades[1].total == 5


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2026/03/02 12:05:09\u202fAM GMT+5:30", "2026-03-02T00:05:09+05:30"),
        ("2026-03-02T14:05:09.120000-08:00", "2026-03-02T14:05:09-08:00"),
        ("02.03.26 14:05", "2026-03-02T14:05:00"),
        ("Mar 2, 2026 at 12:05pm", "2026-03-02T12:05:00"),
        ("46083.5", "2026-03-02T12:00:00"),
        ("2026-02-30 10:00", None),
        ("yesterday", None),
    ],
)
def test_times(text, time):
    found = read_time(text, "dmy", None)
    assert (found and found.isoformat()) == time
