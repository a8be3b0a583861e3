"""A class that is shared between processes gets the same files, and no process is left behind."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
import pytest
from loky.backend.queues import Queue

from gamedrill import InputError
from gamedrill.running.workers import FEWEST_ITEMS, Workers
from tests.support import DRAWN, HEAD, rows_of, run, snapshot, write_rows

MANY = range(FEWEST_ITEMS)


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setenv("GAMEDRILL_WORKERS", "2")


def test_work_is_done_elsewhere_and_comes_back_in_order():
    with Workers(progress=False) as workers:
        results = list(workers(lambda item: (item, os.getpid()), MANY, ""))
    assert [item for item, _ in results] == list(MANY)
    assert os.getpid() not in {process for _, process in results}


def test_one_worker_or_two_write_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("gamedrill.running.workers.FEWEST_ITEMS", 1)
    assignment, written = tmp_path / "hw.toml", []
    # So few games exist for the last problem that most students draw again.
    assignment.write_text(HEAD + DRAWN + 'size = "2x2"\npayoffs = "0..2"\ncount = 0')
    roster = write_rows(tmp_path / "roster.csv", [{"student_id": f"s{n}", "name": f"Zoë {n}"} for n in range(18)])
    for count in "12":
        monkeypatch.setenv("GAMEDRILL_WORKERS", count)
        run("build", assignment, "--roster", roster, "--out", tmp_path / count / "build")
        keys = rows_of(tmp_path / count / "build/instructor/answers.csv")
        answers = [own | {"dom.solution": keys[0]["dom.solution"]} for own in keys]
        table = write_rows(tmp_path / "answers.csv", answers)
        run("grade", tmp_path / count / "build", table, "--out", tmp_path / count / "results", "--solutions")
        written.append(snapshot(tmp_path / count))
    assert len(written[0]) > 18 * 7
    assert written[0] == written[1]


def test_bad_input_in_a_worker_keeps_its_message():
    def job(item):
        raise InputError(f"item {item} is bad")

    with Workers(progress=False) as workers, pytest.raises(InputError, match=r"^item 0 is bad$"):
        list(workers(job, MANY, ""))


def test_a_worker_that_dies_is_reported_with_a_remedy():
    with Workers(progress=False) as workers, pytest.raises(InputError, match="GAMEDRILL_WORKERS set to 1"):
        list(workers(lambda item: os._exit(9), MANY, ""))


@pytest.mark.parametrize("count", ["0", "many", "65"])
def test_a_bad_number_of_workers_is_refused(monkeypatch, count):
    monkeypatch.setenv("GAMEDRILL_WORKERS", count)
    with Workers(progress=False) as workers, pytest.raises(InputError, match="a number from 1 to 64"):
        workers(str, MANY, "")


def test_workers_import_nothing_from_the_current_folder(tmp_path):
    for name in ("random", "select", "copy"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    script = (
        "from gamedrill.running.workers import Workers\nwith Workers(False) as w: print(sum(w(abs, range(99), '')))"
    )
    done = subprocess.run([sys.executable, "-P", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr, (tmp_path / "ran").exists()) == ("4851\n", "", False)


def test_a_process_that_may_have_no_children_works_alone(monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    with Workers(progress=False) as workers:
        assert set(workers(lambda item: os.getpid(), MANY, "")) == {os.getpid()}


SCRIPT = """
import os, signal, time
from gamedrill.running.workers import Workers

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
with Workers(progress=False) as workers:
    for process in workers(lambda item: time.sleep(item > 7 and 100) or os.getpid(), range(100), ""):
        print(process, flush=True)
"""


@pytest.mark.skipif(os.name == "nt", reason="the signals are POSIX's")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_workers_end_with_a_script_that_has_no_main_guard(tmp_path, stop):
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, tmp_path / "script.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as script:
        assert int(script.stdout.readline()) != script.pid
        script.send_signal(getattr(signal, stop))
        # The workers hold the pipe too, so it closes only when all have gone.
        script.communicate(timeout=60)


def test_workers_end_with_a_killed_parent_that_they_still_name_as_on_windows(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "sitecustomize.py").write_text("import os\nos.getppid = lambda parent=os.getppid(): parent")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    command = [sys.executable, tmp_path / "script.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as script:
        assert int(script.stdout.readline()) != script.pid
        children = psutil.Process(script.pid).children()
        script.kill()
        script.wait()
        try:
            script.communicate(timeout=60)
        finally:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()


def test_no_thread_of_the_pool_outlives_it(monkeypatch):
    feed, before = Queue._feed, set(threading.enumerate())
    monkeypatch.setenv("GAMEDRILL_WORKERS", "2")
    monkeypatch.setattr(Queue, "_feed", staticmethod(lambda *given: (feed(*given), time.sleep(0.1))))
    with Workers(False) as workers:
        assert sum(workers(abs, range(99), "")) == 4851
    assert set(threading.enumerate()) <= before
