"""An export replaces only an earlier export that nobody has changed."""

import zipfile

import pytest

from gamedrill.commands import exporting
from gamedrill.lms import files
from tests.support import DATA, FIXED, HEAD, run, snapshot, zipped

UNSEALED = DATA / "unsealed_exports"
HER_QUESTION = b' <question type="essay">\n  <name>\n   <text>Mine</text>\n  </name>\n </question>\n</quiz>'
NAMES = {"moodle": "quiz.xml", "canvas": "quiz.zip", "gradescope": "quiz.zip"}


def export(course, system, status=0):
    source, options = course.write("a.toml", HEAD + FIXED), ["--variants", 1]
    if system == "gradescope":
        roster = course.write("people.csv", "student_id,name,email\ns1,Ann,ann@example.edu\n")
        run("build", source, "--roster", roster, "--out", course.folder / "built")
        source, options = course.folder / "built", []
    return run("export", source, "--to", system, "--out", course.folder / NAMES[system], *options, status=status)


def unsealed(system):
    if system == "gradescope":
        return files.zipped(dict.fromkeys((UNSEALED / "gradescope-files.txt").read_text().split(), b""))
    return (UNSEALED / ("moodle.xml" if system == "moodle" else "canvas.zip")).read_bytes()


def refusal(course, system):
    out = course.folder / NAMES[system]
    before = out.read_bytes()
    error = " ".join(export(course, system, status=2).stderr.split())
    assert out.read_bytes() == before
    assert out.name in error
    assert "Choose another name with --out" in error
    return error


@pytest.mark.parametrize(
    ("system", "content"),
    [
        ("moodle", b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n' + HER_QUESTION + b"\n"),
        ("moodle", unsealed("moodle").replace(b"</quiz>", HER_QUESTION)),
        ("moodle", unsealed("moodle")[:400]),
        ("moodle", b""),
        ("canvas", zipped({"s001.txt": "1a: R1"})),
        ("canvas", zipped({"imsmanifest.xml": "<manifest/>"})),
        ("canvas", b"PK and no zip"),
        ("gradescope", zipped({"setup.sh": "", "run_autograder": ""})),
    ],
    ids=range(8),
)
def test_her_own_file_is_refused(course, system, content):
    (course.folder / NAMES[system]).write_bytes(content)
    assert "is not an unchanged export" in refusal(course, system)


@pytest.mark.parametrize("system", NAMES)
def test_an_export_replaces_one_without_a_seal_and_then_its_own(course, system):
    out = course.folder / NAMES[system]
    out.write_bytes(unsealed(system))
    export(course, system)
    first = out.read_bytes()
    export(course, system)
    assert out.read_bytes() == first != unsealed(system)


def test_an_edited_quiz_is_refused_even_without_its_comment(course):
    export(course, "moodle")
    out = course.folder / "quiz.xml"
    out.write_bytes(out.read_bytes().replace(b"Homework 3", b"Homework 4"))
    assert "changed since" in refusal(course, "moodle")
    out.write_bytes(b"".join(out.read_bytes().splitlines(keepends=True)[:-1]))
    assert "is not an unchanged export" in refusal(course, "moodle")


@pytest.mark.parametrize("is_sealed", [True, False])
def test_a_zip_that_she_added_to_is_refused(course, is_sealed):
    out = course.folder / "quiz.zip"
    out.write_bytes(unsealed("canvas"))
    if is_sealed:
        export(course, "canvas")
    with zipfile.ZipFile(out, "a") as archive:
        archive.writestr("images/mine.png", "a picture")
    assert ("changed since" in refusal(course, "canvas")) == is_sealed


def test_the_refusal_comes_before_the_work(course):
    out = course.write("quiz.xml", "mine")
    error = run("export", course.folder / "missing.toml", "--to", "moodle", "--out", out, status=2).stderr
    assert "quiz.xml" in error


def test_a_file_that_appears_during_the_work_is_kept(course, monkeypatch):
    def saving_meanwhile(*_):
        course.write("quiz.xml", "mine")
        return b"<quiz/>"

    monkeypatch.setattr(exporting, "moodle_xml", saving_meanwhile)
    export(course, "moodle", status=2)
    assert snapshot(course.folder)["quiz.xml"] == b"mine"
