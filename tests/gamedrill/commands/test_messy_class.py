"""A class of 300 through grading, review, regrading and upload."""

import re

from benchmarks.copying import measure
from gamedrill.commands.banks import bank_text
from tests.support import answer_file, rows_of, workbook, write_rows, zipped

DEADLINE = '\n[deadline]\ndue = "2026-03-02 23:59"\ntimezone = "Europe/London"\npenalty = "25%"\nextensions = { 0110 = 2026-03-20 }\n'
IDS = [f"{number:04}" for number in range(300)]


def gradebook():
    rows = (f'"{n}, Student",{7000 + n},{id_},login{n},A,\n' for n, id_ in enumerate(IDS))
    return "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (55)\n    Points Possible,,,,,24\n" + "".join(rows)


def hand_in(course, keys):
    """The files, and the outcome that each file or row should have. Each group is a range of students."""
    canvas, files, expected = {}, {}, {}

    def upload(n, content, outcome="graded", late="", upload_id=5, name="answers.txt"):
        canvas[member := f"{n}student_{late}{7000 + n}_{upload_id}_{name}"] = content
        expected[f"canvas.zip/{member}"] = outcome

    for n in range(100):
        upload(n, answer_file(IDS[n], keys[n]), late="LATE_" * (n >= 90))
    for n in range(10):
        upload(n, answer_file(IDS[n], keys[n + 1]), "superseded", upload_id=4)
    for n in range(280, 285):
        upload(n, b"\xff\xd8\xff", "pdf-or-photo", name="photo.jpg")
    for n in range(285, 290):
        upload(n, b"\0\1\2" * 99, "corrupt")
    files["canvas.zip"] = zipped(canvas)

    form = [
        {"Timestamp": f"{14 if n < 111 else 1}/3/2026 9:00", "Student ID": str(n), **keys[n]} for n in range(100, 180)
    ]
    form.append({"Timestamp": "28/2/2026 9:00", "Student ID": "150", **keys[0]})
    form.append({"Timestamp": "28/2/2026 9:00", "Student ID": "9999", **keys[0]})
    files["form.csv"] = write_rows(course.folder / "form", form, delimiter=";").read_text("utf-8").encode("utf-16")
    expected |= {
        f"form.csv, line {n + 2}": outcome
        for n, outcome in enumerate(["graded"] * 80 + ["superseded", "unknown-student"])
    }

    files["typed.xlsx"] = workbook(
        [["Homework 1"], ["login", *keys[0]], *([f"LOGIN{n}", *keys[n].values()] for n in range(180, 230))]
    )
    expected |= {f"typed.xlsx, sheet Sheet, row {n + 3}": "graded" for n in range(50)}

    for n in range(230, 280):
        answers = keys[n] | {"ne.equilibria": "=HYPERLINK(1) ¿"} if n < 240 else keys[17] if n == 279 else keys[n]
        files[f"mail/{n}.txt"] = answer_file(IDS[n], answers).replace("\n", "\r\n").encode("cp1252")
        expected[f"mail/{n}.txt"] = "graded"
    files["mail/old.txt"], expected["mail/old.txt"] = answer_file(IDS[290], assignment="hw0"), "other-assignment"
    return files, expected


def test_a_messy_class(course, monkeypatch):
    monkeypatch.setenv("GAMEDRILL_WORKERS", "1")  # more would write the same bytes, as test_workers.py shows
    assignment = bank_text("starter", "messy") + DEADLINE
    course.build(assignment, gradebook(), head="")
    keys = [{k: v for k, v in row.items() if "." in k} for row in rows_of(course.out / "instructor/answers.csv")]
    files, expected = hand_in(course, keys)
    book = course.write("gradebook.csv", gradebook())

    graded = course.grade(files, gradebook=book)
    assert course.outcomes == expected
    grades = dict.fromkeys(IDS[:280], ("24", "graded")) | dict.fromkeys(IDS[280:], ("0", "missing"))
    grades |= dict.fromkeys(IDS[90:100], ("18", "graded")) | dict.fromkeys(IDS[100:110], ("0", "graded"))
    grades |= dict.fromkeys(IDS[230:240], ("16", "provisional")) | {IDS[279]: course.grades[IDS[279]]}
    assert course.grades == grades
    assert [row["HW1 (55)"] for row in rows_of(graded.upload)[1:]] == [t * (s == "graded") for t, s in grades.values()]
    report = (course.results / "report.html").read_text("utf-8")
    resemblances = report.partition("Fits the sheet of")[2].partition("</table>")[0]
    assert re.findall(r"<bdi>(\d+)", resemblances) == [IDS[279], IDS[17]]
    assert all((course.results / link).is_file() for link in re.findall(r'href="(.*?)"', report))

    review = course.table("review.csv")
    assert graded.to_review == len(review) == 10 + 10 + 12
    for row in review:
        number = int(row["student_id"] or 0)
        row["student_id"] = row["student_id"].lstrip("0")
        row.update(
            {"comment": "Seen"}
            if row["part"] in ("", "late")
            else {"score": "4"}
            if number < 235
            else {"meant": keys[number]["ne.equilibria"]}
        )
    write_rows(course.results / "review.csv", review, delimiter="\t")
    course.build(assignment, gradebook() + '"300, Student",7300,0300,login300,A,\n', head="")

    graded = course.grade({"mail/280.txt": answer_file(IDS[280], keys[280])}, gradebook=book, missing_as_zero=True)
    assert course.outcomes == expected | {"mail/280.txt": "graded"}
    assert graded.to_review == 0
    assert set(graded.changes) == {*IDS[230:240], IDS[280], "0300"}
    grades |= dict.fromkeys(IDS[230:235], ("20", "graded")) | dict.fromkeys([*IDS[235:240], IDS[280]], ("24", "graded"))
    uploaded = [total for total, _ in grades.values()]
    assert [row["HW1 (55)"] for row in rows_of(graded.upload)[1:]] == uploaded
    assert any("are not in the gradebook" in warning and "0300" in warning for warning in graded.warnings)


def test_honest_classes_seldom_raise_an_alarm_and_copiers_are_found():
    alarms, caught = measure(classes=8, size=40, skills=(0, 50))
    assert alarms == 0
    assert caught >= 6
