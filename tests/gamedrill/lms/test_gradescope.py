"""The autograder, as Gradescope calls it. `.ci/autograder` also runs its setup.sh, on Python 3.10."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gamedrill.lms import autograder
from gamedrill.output.builds import read_build
from tests.support import FIXED, RIGHT, answer_file, run, zipped

ROSTER = "student_id,name,email\ns001,One,One@example.edu\ns002,Two,two@example.edu\ns003,Three,\n"
DEADLINE = '[deadline]\ndue = 2026-03-02T23:59:00\ntimezone = "Europe/London"\npenalty = "10%"\n'


def metadata(*addresses, time="2026-03-02T14:05:09.120000-08:00"):
    return {"created_at": time, "users": [{"id": 7, "name": "Any", "email": each} for each in addresses]}


def upload(course, files, *addresses, **options):
    shutil.rmtree(course.inbox)
    course.inbox.mkdir()
    for name, content in files.items():
        course.write(f"in/{name}", content)
    return autograder.results(read_build(course.out).papers(), course.inbox, metadata(*addresses, **options))


def seen_at_once(results):
    return [results["output"], *(test for test in results["tests"] if test.get("visibility", "visible") == "visible")]


def test_the_bundles_own_script_marks_an_upload(course):
    course.build(roster=ROSTER)
    result = run("export", course.out, "--to", "gradescope", "--out", course.folder / "g.zip")
    assert "points to 15" in result.stdout
    assert "s003 cannot be marked" in result.stderr
    root, archive = course.folder / "autograder", zipfile.ZipFile(course.folder / "g.zip")
    assert {archive.getinfo(name).external_attr >> 16 & 0o777 for name in ("setup.sh", "run_autograder")} == {0o755}
    assert not any(b"tests' secret" in archive.read(name) for name in archive.namelist())
    archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    course.write("autograder/submission/a.txt", answer_file("s001", RIGHT | {"1a": "C3, R1"}))
    course.write("autograder/submission_metadata.json", json.dumps(metadata("one@EXAMPLE.edu")))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "run_autograder"], cwd=root, env={"PATH": path}, check=True)
    results = json.loads((root / "results/results.json").read_text())
    assert (results["score"], results["output_format"]) == (12.5, "text")
    assert [(t.get("score"), t.get("max_score")) for t in results["tests"]] == [(None, None), (2.5, 5), (5, 5), (5, 5)]
    assert "stopped too soon" in results["tests"][1]["output"]


def test_nothing_seen_at_once_tells_right_from_wrong(course):
    course.build(roster=ROSTER)
    right, wrong = (
        upload(course, {"a.txt": answer_file("s001", RIGHT | {"2a": x})}, "one@example.edu") for x in ("-3", "-4")
    )
    assert (right["score"], wrong["score"]) == (15, 10)
    assert str(seen_at_once(right)).replace("-3", "-4") == str(seen_at_once(wrong))


def test_an_unreadable_answer_is_reported_at_once(course):
    course.build(roster=ROSTER)
    results = upload(
        course, {"a.txt": answer_file("", RIGHT | {"1b": "(3, 3)"}), "work.pdf": "%PDF-"}, "one@example.edu"
    )
    output, reading = seen_at_once(results)
    assert "1b could NOT be read" in output
    assert (results["score"], reading["status"]) == (10, "failed")
    assert '"work.pdf" was not read' in reading["output"]


def test_wrong_uploads_are_reported_at_once_and_name_nobody_else(course):
    course.build(roster=ROSTER)
    theirs = course.sheets["s002"].variant
    for files, address, reason in [
        ({}, "one", "No answers were found"),
        ({"a.pdf": "%PDF-"}, "one", "a PDF or a photo"),
        ({"a.txt": b"\x00\x01\x02\xff" * 50}, "one", "was not read"),
        ({"a.html": (course.out / "students/s001.html").read_bytes()}, "one", "Download button"),
        ({"a.txt": answer_file("s001", assignment="hw4")}, "one", 'is for "hw4"'),
        ({"a.txt": answer_file("", variant=theirs)}, "one", "not your sheet"),
        ({"a.txt": answer_file("s002")}, "one", "another student"),
        ({"a.txt": answer_file("s001")}, "s001", "s001@example.edu"),
        ({"a.txt": answer_file("s001"), "b.txt": "2a: 7"}, "one", "different answers to 2a"),
        ({"a.txt": answer_file("", name="Two")}, "one", "another student"),
        ({"a.txt": answer_file("s001", email="two@example.edu")}, "one", "another student"),
        ({"a.csv": "1a,1b\nC3,R2"}, "one", '"student_id" column'),
        ({"key.csv": (course.out / "instructor/answers.csv").read_bytes()}, "one", "not your sheet"),
    ]:
        results = upload(course, files, f"{address}@example.edu")
        assert (results["score"], results["visibility"]) == (0, "visible")
        assert reason in results["output"]
        assert "s002" not in json.dumps(results)


@pytest.mark.parametrize(
    ("files", "addresses"),
    [
        ({"a.zip": zipped({"hw/a.txt": answer_file("").encode("utf-16"), "__MACOSX/._a": "x"})}, ["one@example.edu"]),
        ({"1.txt": "1a: C3, R1, C1, R3\n1b: R2 C2", "2.txt": "1a:\n2a: -3"}, ["one@example.edu"]),
        ({"a.txt": answer_file("s002")}, ["one@example.edu", "two@example.edu"]),
        ({"a.txt": answer_file("s003")}, []),
        (
            {"a.txt": answer_file("s001"), "old.txt": answer_file("s001", {"2a": "9"}, assignment="hw2")},
            ["one@example.edu"],
        ),
        ({"a.txt": answer_file("s001"), "b.txt": "1b: (R2,C2)"}, ["one@example.edu"]),
        (
            {
                "a.txt": answer_file("s001", saved="2026-03-02T10:00:00Z"),
                "b.txt": answer_file("s001", {"2a": "9"}, saved="2026-03-02T09:00:00Z"),
            },
            ["one@example.edu"],
        ),
    ],
)
def test_zips_several_files_groups_and_trial_runs_are_marked(course, files, addresses):
    course.build(roster=ROSTER)
    assert upload(course, files, *addresses)["score"] == 15


def test_lateness_goes_by_gradescopes_clock_alone(course):
    course.build(DEADLINE + FIXED, roster=ROSTER)
    files = {"a.txt": answer_file("s001", submitted="2026-03-01 10:00")}
    in_time, late = (
        upload(course, files, "one@example.edu", time=f"2026-03-02T{t}-08:00") for t in ("15:59:59", "16:00:00")
    )
    assert (in_time["score"], late["score"]) == (15, 13.5)
    assert sum(test.get("score", 0) for test in late["tests"]) == 13.5


@pytest.mark.parametrize("options", [{"roster": ROSTER}, {"versions": 1}])
def test_an_extension_holds_also_in_an_exam(course, options):
    course.build(DEADLINE + "extensions = { s002 = 2026-03-09T23:59:00 }\n" + FIXED, **options)
    for student, address, score in (("s002", "two", 15), ("s001", "one", 13.5)):
        files = {"a.txt": answer_file(student)}
        assert upload(course, files, f"{address}@example.edu", time="2026-03-03T10:00:00.12Z")["score"] == score


def test_text_under_no_part_fails_the_first_test(course):
    course.build(roster=ROSTER)
    results = upload(course, {"a.txt": "first one: C3, R1\n2a: -3"}, "one@example.edu")
    assert (results["score"], results["tests"][0]["status"]) == (5, "failed")


def test_written_parts_are_left_to_a_person(course):
    course.build(FIXED + '[[problem.written]]\nid = "why"\nprompt = "Why?"\nanswer = "Secret."', roster=ROSTER)
    said = run("export", course.out, "--to", "gradescope", "--out", course.folder / "g.zip").stdout
    assert "points to 12.5" in said
    assert "2b (2.5)" in said
    results = upload(course, {"a.txt": answer_file("s001", RIGHT | {"2b": "My <b>reason</b>"})}, "one@example.edu")
    assert results["score"] == sum(test.get("max_score", 0) for test in results["tests"]) == 12.5
    assert "My <b>reason</b>" in results["tests"][0]["output"]
    assert "Secret" not in json.dumps(results)


def test_an_exam_is_marked_by_the_version_that_it_names(course):
    course.build(versions=2)
    assert upload(course, {"a.txt": answer_file("x", variant="b")}, "any@example.edu")["score"] == 15
    assert "A and B" in upload(course, {"a.txt": answer_file("x")}, "any@example.edu")["output"]
