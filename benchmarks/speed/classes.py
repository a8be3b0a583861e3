"""Building and grading whole classes with two workers. Each student hands in a file, with the demo's slips."""

import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.commands import watched
from benchmarks.speed.figure import Figure
from gamedrill.commands.simulation import answers_to
from gamedrill.output.builds import read_build
from generator.stream import Stream

ASSIGNMENT = Path(__file__).with_name("six_problems.toml")
SMALL, LARGE = 500, 5000
MOST_TIMES, MOST_MEGABYTES = 11, 500
# Each job, and its seconds for the small class.
TARGETS = {
    "Build, HTML and LaTeX": 10,
    "Build, with PDF": 30,
    "Grade, with feedback and report": 5,
    "Add one student, HTML and LaTeX": 2,
    "Add one student, with PDF": 2,
}


def write_roster(folder, students):
    roster = folder / "roster.csv"
    roster.write_text("student_id,name\n" + "".join(f"s{n:05},Student {n}\n" for n in range(students)))
    return roster


def hand_in(build, folder):
    papers, stream = read_build(build).papers(), Stream("benchmark")
    folder.mkdir()
    for paper in papers.papers:
        answers = answers_to(paper.parts, stream.between(45, 98), stream)
        lines = {"assignment": papers.assignment, "variant": paper.variant, "student": paper.student.id, **answers}
        (folder / f"{paper.student.id}.txt").write_text("".join(f"{k}: {v}\n" for k, v in lines.items()), "utf-8")


def _digest(*folders):
    """Of every file's name and bytes."""
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            digest.update(f"{path.relative_to(folder)}\0".encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.digest()


def _runs(students, folder, workers=2):
    """The run of each job, and a digest of all that they wrote."""
    folder.mkdir()
    plain, full, answers, results = (folder / name for name in ("plain/build", "full/build", "answers", "results"))
    build = ("build", ASSIGNMENT, "--roster", write_roster(folder, students), "--out")
    runs = [watched(*build, plain, "--format", "html,tex", workers=workers), watched(*build, full, workers=workers)]
    hand_in(plain, answers)
    runs.append(watched("grade", plain, answers, "--out", results, workers=workers))
    write_roster(folder, students + 1)
    runs += [watched(*build, plain, "--format", "html,tex", workers=workers), watched(*build, full, workers=workers)]
    digest = _digest(plain, full, results)
    shutil.rmtree(folder)
    return dict(zip(TARGETS, runs, strict=True)), digest


def figures():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "class")
        repeats, (digest, *_) = zip(*(_runs(SMALL, folder) for _ in range(3)), strict=True)
        small = {}
        for job, most in TARGETS.items():
            least, small[job], greatest = sorted(runs[job].seconds for runs in repeats)
            measured = f"{small[job]:.1f} s (median of three, {least:.1f} to {greatest:.1f})"
            yield Figure(f"{job}, {SMALL} students", measured, f"{most} s", small[job] <= most)
        alone, same = _runs(SMALL, folder, workers=1)
        times = ", ".join(f"{run.seconds:.1f} s" for run in alone.values())
        measured = f"{times}; {'the same' if same == digest else 'DIFFERENT'} bytes"
        yield Figure("Those five with one worker", measured, "the same bytes", same == digest)
        for job, run in _runs(LARGE, folder)[0].items():
            times = run.seconds / small[job]
            yield Figure(
                f"{job}, {LARGE:,} students",
                f"{run.seconds:.0f} s ({times:.1f}x), {run.megabytes:.0f} MB",
                f"{MOST_TIMES}x, {MOST_MEGABYTES} MB",
                times <= MOST_TIMES and run.megabytes < MOST_MEGABYTES,
            )
