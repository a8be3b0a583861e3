"""Long work that the instructor asks for. It is done one job at a time, in a process that gives way to the site.

A job's progress and its end are stored, so that any tab and any later visit can show them.
"""

import logging
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec
from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from gamedrill.running.priority import give_way
from gamedrill.site.course.scratch import SCRATCH, Sources, have_changed, sources_of
from inputs.errors import CheckError, InputError

_JOBS = f"{SCRATCH}/jobs"
_SECONDS_BETWEEN_REPORTS = 0.5
CUT_SHORT = "This task was interrupted, perhaps because the site was stopped. Start it again."

# A function at the top of a module. It takes a `Work` and the job's arguments, and gives what JSON can hold.
Task = Callable[..., object]


class Job(Struct, frozen=True):
    """`share` is how much of it is done, if that is known. It `has_ended` with either a `result` or a `fault`."""

    task: str
    arguments: tuple[str, ...]
    started: datetime
    number: int = 0
    doing: str = "Waiting to start"
    share: float | None = None
    has_ended: bool = False
    result: Any = None
    fault: str = ""
    sources: Sources = {}


class Work:
    """What a task has at hand: the `course`'s folder, and an empty `folder` for the files that it makes."""

    def __init__(self, course: Path, job: Job) -> None:
        self.course, self.folder, self.job = course, _folder(course, job.number), job
        self._reported = -_SECONDS_BETWEEN_REPORTS

    def report(self, doing: str, share: float | None = None) -> None:
        is_due = doing != self.job.doing or time.monotonic() - self._reported >= _SECONDS_BETWEEN_REPORTS
        self.job = replace(self.job, doing=doing, share=share)
        if is_due:
            self._reported = time.monotonic()
            _store(self.course, self.job)

    def depends_on(self, stamps: Mapping[Path, str]) -> None:
        """The result is out of date once one of these files changes. `noting` collects their stamps."""
        self.job = replace(self.job, sources=self.job.sources | sources_of(stamps, self.course))


class Jobs:
    """A course's jobs, by name. Starting one again replaces its last result."""

    def __init__(self, course: Path) -> None:
        self._course, self._looking, self._working = course, threading.RLock(), threading.Lock()
        self._under_way: dict[int, threading.Thread] = {}

    def latest(self, name: str) -> Job | None:
        with self._looking:
            job = _stored(self._course, "name", name)
            if job and not job.has_ended and job.number not in self._under_way:
                return replace(job, has_ended=True, fault=CUT_SHORT)
        return job

    def start(self, name: str, task: Task, *arguments: str) -> None:
        """Nothing is started while a job of that name is under way, so a double click is one job."""
        with self._looking:
            if earlier := self.latest(name):
                if not earlier.has_ended:
                    return
                shutil.rmtree(self.folder_of(earlier), ignore_errors=True)
            job = Job(f"{task.__module__}:{task.__name__}", arguments, datetime.now().astimezone())
            query = "REPLACE INTO jobs (name, job) VALUES (?, ?) RETURNING number"
            ((number,),) = _rows(self._course, query, name, msgspec.json.encode(job))
            self._under_way[number] = threading.Thread(target=self._see_through, args=(number,), daemon=True)
            self._under_way[number].start()

    def wait(self) -> None:
        """Return when all that has been started has ended."""
        for thread in list(self._under_way.values()):
            thread.join()

    def folder_of(self, job: Job) -> Path:
        return _folder(self._course, job.number)

    def is_out_of_date(self, job: Job) -> bool:
        return have_changed(job.sources, self._course)

    def _see_through(self, number: int) -> None:
        try:
            with self._working:
                in_another_process(self._course, number)
        finally:
            with self._looking:
                del self._under_way[number]


def in_another_process(course: Path, number: int) -> None:
    subprocess.run([sys.executable, "-P", "-m", "gamedrill.site.authoring.jobs", course, str(number)], check=False)


def carry_out(course: Path, number: int) -> None:
    """The lock keeps it waiting for any job that has outlived an earlier run of the site."""
    with FileLock(course / _JOBS / "working.lock"):
        if not (job := _stored(course, "number", number)):
            return
        work, result, fault = Work(course, job), None, ""
        try:
            work.folder.mkdir(exist_ok=True)
            result = resolve_name(job.task)(work, *job.arguments)
        except (InputError, CheckError, OSError) as error:
            fault = str(error)[:1].upper() + str(error)[1:]
        except Exception as error:
            logging.exception("A fault in %s", job.task)
            fault = f"It failed ({type(error).__name__}: {error})."
        _store(course, replace(work.job, has_ended=True, result=result, fault=fault))


def _folder(course: Path, number: int) -> Path:
    return course / _JOBS / str(number)


def _stored(course: Path, column: str, value: object) -> Job | None:
    rows = _rows(course, f"SELECT number, job FROM jobs WHERE {column} = ?", value)
    return next((replace(msgspec.json.decode(job, type=Job), number=number) for number, job in rows), None)


def _store(course: Path, job: Job) -> None:
    _rows(course, "UPDATE jobs SET job = ? WHERE number = ?", msgspec.json.encode(job), job.number)


def _rows(course: Path, query: str, *values: object) -> list[Any]:
    """Jobs have a database of their own, so that their reports never keep a student waiting."""
    (course / _JOBS).mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(course / _JOBS / "jobs.db", timeout=30, isolation_level=None)) as database:
        columns = "number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, job BLOB"
        database.execute(f"CREATE TABLE IF NOT EXISTS jobs ({columns})")
        return database.execute(query, values).fetchall()


if __name__ == "__main__":
    give_way()
    with suppress(KeyboardInterrupt):
        carry_out(Path(sys.argv[1]), int(sys.argv[2]))
