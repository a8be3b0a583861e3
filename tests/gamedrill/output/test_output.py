"""An output folder loses nothing that a person has put there."""

import errno
import json
import os
import shutil
import stat
import tempfile
from itertools import count
from pathlib import Path

import pytest

import gamedrill
from gamedrill import InputError
from gamedrill.output import output_to, write_whole
from gamedrill.render.results import ResultPages
from tests.support import DATA, ROSTER, answer_file, rows_of, run, snapshot

MORE_STUDENTS = ROSTER + "s004,Student Four\n"
FIRST = {"grades.csv": "1", "feedback/a.html": "a", "feedback/gone.html": "gone", "review.csv": "open"}
SECOND = {"grades.csv": "2", "feedback/a.html": "A", "feedback/b.html": "b", "review.csv": "settled"}


def publish(folder, files, meanwhile=lambda: None):
    with output_to(folder, "results") as output:
        output.take_in("review.csv")
        meanwhile()
        for name, text in files.items():
            output.write(name, text)
    return output.warnings


def visible(folder):
    return {name: content.decode() for name, content in snapshot(folder).items() if ".gamedrill" not in name}


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def append(path, text="my note\n"):
    path.write_bytes(path.read_bytes() + text.encode())
    return path.read_bytes()


@pytest.fixture
def graded(course):
    course.build()
    course.grade({"a.txt": answer_file("s001")})
    course.write("in/b.txt", answer_file("s002"))
    return course


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "out", FIRST)
    return tmp_path / "out"


# Other people's files, and edits


def test_a_first_grading_refuses_her_own_files_before_it_reads_any_submission(course):
    course.build()
    course.write("results/grades.csv", "mine")
    course.write("results/report.html", "mine too")
    with pytest.raises(InputError, match=r"did not write grades\.csv and report\.html.*another --out"):
        gamedrill.grade(course.out, course.folder / "no such folder", course.results)
    assert {path.name: path.read_text() for path in course.results.iterdir()} == {
        "grades.csv": "mine",
        "report.html": "mine too",
    }


@pytest.mark.parametrize("name", ["instructor/answers.csv", "students/s002.html", "students", "students/s001.html/x"])
def test_a_first_build_refuses_her_own_file_and_leaves_no_trace(course, name):
    course.write(f"build/{name}", "mine")
    before = set(course.out.rglob("*"))
    with pytest.raises(InputError, match=name.removesuffix("/x")):
        course.build()
    assert set(course.out.rglob("*")) == before
    assert (course.out / name).read_text() == "mine"


def test_her_own_files_may_sit_beside_ours(course):
    course.build()
    notes = [course.write(name, "mine") for name in ("results/notes.txt", "results/feedback/s999.html")]
    course.grade({"a.txt": answer_file("s001")})
    course.grade()
    assert [path.read_text() for path in notes] == ["mine", "mine"]


def test_an_edited_grades_file_is_refused_and_she_is_sent_to_review(graded):
    append(graded.results / "grades.csv")
    before = snapshot(graded.results)
    result = run("grade", graded.out, graded.inbox, "--out", graded.results, status=2)
    assert "marks are changed in review.csv" in " ".join(result.stderr.split())
    assert snapshot(graded.results) == before
    (graded.results / "grades.csv").rename(graded.results / "my grades.csv")
    graded.grade()
    assert graded.grades["s002"] == ("15", "graded")


def test_every_edited_sheet_is_named(course):
    course.build(formats=("tex",))
    for name in ("s001", "s003"):
        append(course.out / f"students/{name}.tex")
    before = snapshot(course.out)
    with pytest.raises(InputError, match=r"students/s001\.tex and students/s003\.tex have been edited"):
        course.build(roster=MORE_STUDENTS, formats=("tex",))
    assert snapshot(course.out) == before


def test_an_edited_file_that_is_no_longer_written_stays(out):
    (out / "feedback/gone.html").write_text("edited")
    assert "feedback/gone.html" in publish(out, SECOND)[0]
    assert publish(out, SECOND) == []
    assert visible(out) == SECOND | {"feedback/gone.html": "edited"}
    with pytest.raises(InputError, match=r"gone\.html has been edited"):
        publish(out, FIRST)


def test_only_a_file_that_was_taken_in_or_is_ours_can_be_removed(out):
    (out / "review.xlsx").write_text("marks")
    with pytest.raises(InputError, match=r"did not write review\.xlsx"), output_to(out, "other") as output:
        output.remove("review.xlsx")
    with output_to(out, "other") as output:
        assert output.take_in("review.xlsx") == b"marks"
        output.remove("review.xlsx")
    assert visible(out) == FIRST


def test_a_lasting_file_outlives_later_runs_and_is_still_ours(out):
    for text in ("one", "two"):
        with output_to(out, "other") as output:
            output.write(".memory.json", text, lasting=True)
        with output_to(out, "other"):
            pass
        assert (out / ".memory.json").read_text() == text


def test_an_issued_set_that_was_changed_is_carried_on_and_a_copy_is_kept(course):
    course.build()
    changed = append(course.out / "instructor/issued.json", "\n")
    built = course.build(roster=MORE_STUDENTS)
    assert built.new == 1
    assert "issued.json" in built.warnings[0]
    assert (course.out / ".gamedrill/kept-1/instructor/issued.json").read_bytes() == changed


def test_the_demo_and_init_leave_her_changes_alone(tmp_path):
    run("demo", "--out", tmp_path)
    for name in ("roster.csv", "submissions/s001.txt"):
        edited = append(tmp_path / name)
        assert f"{name} has been edited" in " ".join(run("demo", "--out", tmp_path, status=2).stderr.split())
        assert (tmp_path / name).read_bytes() == edited
        (tmp_path / name).unlink()
    before = snapshot(tmp_path)
    run("init", "--out", tmp_path, status=2)
    assert snapshot(tmp_path) == before


# Folders from earlier releases


@pytest.mark.parametrize("manifest", [{"results-files.txt": "\n".join(FIRST)}, {}, {"results-files.json": "{"}])
def test_a_folder_without_digests_goes_on_working_and_keeps_a_copy(out, manifest):
    (out / ".gamedrill/results-files.json").unlink()
    for name, text in {**{f".gamedrill/{k}": v for k, v in manifest.items()}, "results.json": "{}"}.items():
        (out / name).write_text(text)
    for name in ("grades.csv", "feedback/gone.html"):
        (out / name).write_text("edited")
    (warning,) = publish(out, SECOND)
    kept = out / ".gamedrill/kept-1"
    assert "grades.csv" in warning and str(kept) in warning
    assert (kept / "grades.csv").read_text() == "edited"
    assert ((kept if "results-files.txt" in manifest else out) / "feedback/gone.html").read_text() == "edited"
    assert mode_of(kept) == 0o700
    assert publish(out, FIRST | {"feedback/gone.html": "edited"}) == []
    (out / "grades.csv").write_text("edited again")
    with pytest.raises(InputError, match="has been edited"):
        publish(out, SECOND)


def test_an_edit_in_stored_results_is_not_lost(tmp_path):
    shutil.copytree(DATA / "format_1", tmp_path, dirs_exist_ok=True)
    edited = append(tmp_path / "results/grades.csv")
    graded = gamedrill.grade(tmp_path / "build", tmp_path / "submissions", tmp_path / "results")
    assert any("grades.csv" in warning for warning in graded.warnings)
    assert (tmp_path / "results/.gamedrill/kept-1/grades.csv").read_bytes() == edited


def test_a_manifest_from_a_newer_release_is_refused(out):
    (out / ".gamedrill/results-files.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="newer version"):
        publish(out, SECOND)


def test_a_manifest_cannot_reach_outside_its_folder(out):
    (outside := out.parent / "thesis.txt").write_text("mine")
    (out / ".gamedrill/results-files.txt").write_text("\n".join([*FIRST, "../thesis.txt", str(outside)]))
    publish(out, SECOND)
    assert outside.read_text() == "mine"


def test_marks_typed_after_an_earlier_releases_crash_are_kept(out):
    (out / ".gamedrill/old").mkdir()
    for name in ("review.csv", "grades.csv"):
        (out / name).rename(out / ".gamedrill/old" / name)
    (out / "review.csv").write_text("typed")
    with output_to(out, "other") as output:
        assert output.take_in("review.csv") == b"typed"
    assert visible(out) == FIRST | {"review.csv": "typed"}
    assert (out / ".gamedrill/kept-1/review.csv").read_text() == "open"


# Typing while a run is under way, or after it has crashed


def test_marks_saved_while_grade_runs_are_kept_and_used_by_the_next_run(graded, monkeypatch):
    report = ResultPages.feedback_and_report

    def report_while_a_mark_is_saved(*arguments):
        graded.review("s001", "dom.order", score="1")
        return report(*arguments)

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"review\.csv changed while"):
        patch.setattr(ResultPages, "feedback_and_report", report_while_a_mark_is_saved)
        graded.grade()
    assert [row["score"] for row in rows_of(graded.results / "review.csv")] == ["1"]
    graded.grade()
    assert graded.grades["s001"][0] == "11"


def test_a_file_that_appears_while_a_run_is_under_way_is_kept(tmp_path):
    with pytest.raises(InputError, match=r"review\.csv changed while"):
        publish(tmp_path, FIRST, lambda: (tmp_path / "review.csv").write_text("typed"))
    assert visible(tmp_path) == {"review.csv": "typed"}


def test_a_save_in_the_midst_of_publishing_is_kept(out, monkeypatch):
    rename = Path.rename

    def rename_and_save(path, target):
        if path == out / "grades.csv":
            (out / "review.csv").write_text("typed")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", rename_and_save)
    with pytest.raises(InputError, match=r"review\.csv changed while"):
        publish(out, SECOND)
    assert visible(out) == FIRST | {"review.csv": "typed"}


def crashes(out, monkeypatch):
    """Copies of the folder as a kill would leave it, before and after each move or deletion of a run."""
    copies, numbers = [], count()

    def copying(real):
        def step(*arguments, **options):
            result = real(*arguments, **options)
            copies.append(shutil.copytree(out, out.with_name(f"crash-{next(numbers)}")))
            return result

        return step

    with monkeypatch.context() as patch:
        for name in ("rename", "unlink"):
            patch.setattr(Path, name, copying(getattr(Path, name)))
        publish(out, SECOND)
    return copies


def test_a_crash_at_any_step_leaves_one_run_or_the_other(out, monkeypatch):
    outcomes = []
    for folder in crashes(out, monkeypatch):
        with output_to(folder, "other"):
            outcomes.append(visible(folder))
        assert publish(folder, SECOND) == []
        assert snapshot(folder).keys() - snapshot(out).keys() == {".gamedrill/other-files.json"}
    assert outcomes == [FIRST] * outcomes.count(FIRST) + [SECOND] * outcomes.count(SECOND)
    assert outcomes.count(FIRST) > 8 and SECOND in outcomes


def test_marks_typed_after_a_crash_at_any_step_are_taken_in_with_the_run_that_she_saw(out, monkeypatch):
    for folder in crashes(out, monkeypatch):
        seen = SECOND if visible(folder).get("review.csv") == "settled" else FIRST
        (folder / "review.csv").write_text("typed")
        with output_to(folder, "other") as output:
            assert output.take_in("review.csv") == b"typed"
        assert visible(folder) == seen | {"review.csv": "typed"}


@pytest.mark.parametrize("name", ["grades.csv", "feedback/b.html"])
def test_any_other_edit_after_a_crash_is_kept(out, monkeypatch, name):
    for folder in crashes(out, monkeypatch):
        (folder / name).write_text("edited")
        with pytest.raises(InputError, match=name):
            publish(folder, SECOND)
        assert (folder / name).read_text() == "edited"


def test_a_damaged_journal_is_reported(out):
    (out / ".gamedrill/journal.json").write_text(json.dumps({"run": "../..", "steps": []}))
    with pytest.raises(InputError, match=r"journal\.json: it is damaged"):
        publish(out, SECOND)


# Permissions and links


def test_permissions_are_kept_and_the_key_is_never_open_to_others(course, monkeypatch):
    course.build()
    (course.out / "instructor").chmod(0o700)
    (course.out / "students/s001.html").chmod(0o640)
    exposed, rename = set(), Path.rename

    def look_and_rename(path, target):
        for each in filter(Path.is_file, course.out.rglob("*")):
            on_the_way = [each, *(course.out / parent for parent in each.relative_to(course.out).parents[:-1])]
            if all(mode_of(step) & 0o077 for step in on_the_way):
                exposed.add(each.name)
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", look_and_rename)
    course.build(roster=MORE_STUDENTS.replace("One", "Uno"))
    assert "s004.html" in exposed
    assert not exposed & {"answers.csv", "issued.json"}
    assert "Uno" in (course.out / "students/s001.html").read_text("utf-8")
    assert (mode_of(course.out / "instructor"), mode_of(course.out / "students/s001.html")) == (0o700, 0o640)


def test_the_draft_of_a_private_file_is_private_from_the_start(out):
    (out / "grades.csv").chmod(0o600)
    with output_to(out, "results") as output:
        assert mode_of(output.stage("grades.csv")) == 0o600


@pytest.fixture
def elsewhere(tmp_path):
    """On another disk, where there is one."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else tmp_path) as name:
        yield Path(name)


def test_a_linked_folder_is_written_through(course, elsewhere):
    course.build(formats=("html", "tex"))
    shutil.move(course.out / "students", elsewhere)
    (course.out / "students").symlink_to(elsewhere / "students")
    course.build(roster=MORE_STUDENTS)
    assert (course.out / "students").is_symlink()
    assert sorted(path.name for path in (elsewhere / "students").iterdir()) == [f"s00{n}.html" for n in (1, 2, 3, 4)]
    (elsewhere / "students").rename(elsewhere / "unplugged")
    with pytest.raises(InputError, match="students should be a folder, but is a file or a broken link"):
        course.build(roster=MORE_STUDENTS)


def test_a_linked_file_is_written_through(out, elsewhere):
    shutil.move(out / "review.csv", elsewhere / "shared.csv")
    (out / "review.csv").symlink_to(elsewhere / "shared.csv")
    publish(out, SECOND)
    assert (out / "review.csv").is_symlink()
    assert [(path.name, path.read_text()) for path in elsewhere.iterdir()] == [("shared.csv", "settled")]
    with output_to(out, "other") as output:
        output.take_in("review.csv")
        output.remove("review.csv")
    assert not (out / "review.csv").is_symlink()
    assert (elsewhere / "shared.csv").read_text() == "settled"


def test_an_export_keeps_its_link_and_permissions_and_respects_read_only(tmp_path):
    (real := tmp_path / "real.xml").write_text("earlier")
    real.chmod(0o640)
    (link := tmp_path / "quiz.xml").symlink_to(real)
    write_whole(link, b"later")
    assert (link.is_symlink(), real.read_text(), mode_of(real)) == (True, "later", 0o640)
    real.chmod(0o440)
    with pytest.raises(InputError, match="read-only"):
        write_whole(link, b"latest")
    assert snapshot(tmp_path) == {"real.xml": b"later", "quiz.xml": b"later"}


def test_a_name_that_changes_only_in_case_is_the_same_file_where_the_disk_says_so(tmp_path):
    publish(tmp_path, {"AB.html": "earlier"})
    if not (tmp_path / "ab.html").exists():
        (tmp_path / "ab.html").hardlink_to(tmp_path / "AB.html")
    publish(tmp_path, {"ab.html": "later"})
    assert (tmp_path / "ab.html").read_text() == "later"


# Windows


@pytest.fixture
def open_files(monkeypatch):
    """Imposes the rules of Windows. Files that are added to this set are open in another program."""
    held = set()

    def refuse(path, *, deleting):
        is_read_only = deleting and os.path.lexists(path) and not os.lstat(path).st_mode & stat.S_IWUSR
        if is_read_only or any(each.is_relative_to(path) for each in held):
            raise PermissionError(errno.EACCES, "Access is denied", str(path))

    def unlink(path, real=os.unlink, **options):
        refuse(path, deleting=True)
        real(path, **options)

    def replace(path, target, real=os.replace):
        refuse(path, deleting=False)
        refuse(target, deleting=True)
        real(path, target)

    def rename(path, target):
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, "The file exists", str(target))
        replace(path, target)

    for function in (unlink, replace, rename):
        monkeypatch.setattr(os, function.__name__, function)
    monkeypatch.delattr(os, "chown")
    return held


def test_read_only_files_do_not_stop_grading_on_windows(graded, open_files):
    protected = [graded.write("results/feedback/notes.txt", "mine"), graded.results / "feedback/s001.html"]
    for path in protected:
        path.chmod(0o444)
    for score in ("1", "2", "3"):
        graded.review("s001", "dom.order", score=score, comment=f"Look number {score}")
        graded.grade()
        assert graded.grades["s001"][0] == f"1{score}"
        assert f"Look number {score}" in protected[1].read_text("utf-8")
    assert [mode_of(path) for path in protected] == [0o444, 0o444]
    assert not [name for name in snapshot(graded.results) if "/old-" in name or "/new-" in name]


@pytest.mark.parametrize("name", FIRST)
def test_a_file_that_is_open_on_windows_is_named_and_nothing_changes(out, open_files, name):
    (out / "feedback/a.html").chmod(0o444)
    before = snapshot(out)
    open_files.add(out / name)
    with pytest.raises(InputError, match=f"{name}.*Close any that are open"):
        publish(out, SECOND)
    assert snapshot(out) == before
    open_files.clear()
    publish(out, SECOND)
    assert visible(out) == SECOND


def test_an_open_file_that_does_not_change_is_no_obstacle_on_windows(out, open_files):
    open_files.add(out / "feedback/a.html")
    publish(out, FIRST | {"grades.csv": "2"})
    assert visible(out) == FIRST | {"grades.csv": "2"}
