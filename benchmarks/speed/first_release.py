"""Building and grading a class side by side with the first release, which is taken from git."""

import compileall
import io
import shutil
import subprocess
import tarfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed.classes import ASSIGNMENT, SMALL, hand_in, write_roster
from benchmarks.speed.commands import CHECKOUT, seconds_of
from benchmarks.speed.figure import Figure

COMMIT = "fb05d55"
TIMES_AS_FAST = 1.5
_JOBS = ("Build, HTML and LaTeX", "Build, with PDF", "Grade, with feedback and report")


def _unpacked(folder):
    archive = subprocess.run(["git", "archive", COMMIT], cwd=CHECKOUT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    compileall.compile_dir(folder, quiet=1)
    return folder


def _times(source, folder):
    folder.mkdir()
    plain, full, answers = folder / "plain/build", folder / "full/build", folder / "answers"
    build = ("build", ASSIGNMENT, "--roster", write_roster(folder, SMALL), "--out")
    times = [seconds_of(source, *build, plain, "--format", "html,tex"), seconds_of(source, *build, full)]
    hand_in(plain, answers)
    times.append(seconds_of(source, "grade", plain, answers, "--out", folder / "results"))
    shutil.rmtree(folder)
    return times


def figures():
    """The two take turns, so that a slow spell of the machine hits both."""
    with TemporaryDirectory() as scratch:
        sources = _unpacked(Path(scratch, "source")), CHECKOUT
        rounds = [[_times(source, Path(scratch, "class")) for source in sources] for _ in range(3)]
    for index, job in enumerate(_JOBS):
        then, now = (median(each[side][index] for each in rounds) for side in (0, 1))
        measured = f"{now:.1f} s; the first release {then:.1f} s ({then / now:.2f}x)"
        yield Figure(f"{job}, {SMALL} students", measured, f"{TIMES_AS_FAST}x", then / now >= TIMES_AS_FAST)
