"""One warm process of low priority that reads assignments and draws previews, so that students never wait for those."""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

from gamedrill.running.priority import give_way
from inputs.errors import CheckError, InputError

T = TypeVar("T")

SECONDS_FOR_A_PREVIEW, SECONDS_FOR_SAVING = 10, 30
# Each job that waits holds one of the server's few threads.
_MOST_PREVIEWS_WAITING = 2


class BusyError(Exception):
    """Too many previews are waiting already. The page asks again in a moment."""


class Worker:
    """It does one job at a time. A job that runs out of time is ended with the process, and another process starts."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._places = threading.Semaphore(_MOST_PREVIEWS_WAITING)
        self._start()

    def _start(self) -> None:
        # In a group of its own, it leaves Ctrl-C to the site.
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, process_group=0)
        self._is_warm = False

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()

    def run(self, job: Callable[[], T], seconds: float) -> T:
        with self._turn:
            if self._process.poll() is not None:
                self._restart()
            try:
                result, error = self._exchange(job, seconds)
            except (EOFError, OSError, pickle.UnpicklingError):
                self._restart()
                raise InputError(
                    f"drawing these games was stopped, because it took longer than the limit of {seconds:g} seconds. "
                    "Choose smaller games, or fewer conditions."
                ) from None
        if error:
            raise error
        return cast(T, result)

    def run_if_free(self, job: Callable[[], T], seconds: float) -> T:
        if not self._places.acquire(blocking=False):
            raise BusyError
        try:
            return self.run(job, seconds)
        finally:
            self._places.release()

    def _restart(self) -> None:
        self.close()
        self._start()

    def _exchange(self, job: Callable[[], object], seconds: float) -> tuple[object, Exception | None]:
        process = self._process
        assert process.stdin
        assert process.stdout
        self._is_warm = self._is_warm or pickle.load(process.stdout)
        timer = threading.Timer(seconds, process.kill)
        timer.daemon = True
        timer.start()
        try:
            process.stdin.write(pickle.dumps(job))
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        finally:
            timer.cancel()
        return result, error


_workers: list[Worker] = []


@contextmanager
def with_a_worker() -> Iterator[None]:
    """Within the block, jobs go to a worker. Outside it they are done in this process, with no limit of time."""
    _workers.append(worker := Worker())
    try:
        yield
    finally:
        _workers.remove(worker)
        worker.close()


def worked_out(job: Callable[[], T]) -> T:
    """Do a job that has to be done, such as reading a text before it is saved."""
    return _workers[-1].run(job, SECONDS_FOR_SAVING) if _workers else job()


def worked_out_if_free(job: Callable[[], T]) -> T:
    """Do a job for a preview, or raise BusyError."""
    return _workers[-1].run_if_free(job, SECONDS_FOR_A_PREVIEW) if _workers else job()


def _answer(job: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((job(), None))
    except InputError as error:
        return pickle.dumps((None, InputError(str(error))))
    except CheckError as error:
        return pickle.dumps((None, error))
    except Exception:
        return pickle.dumps((None, RuntimeError(traceback.format_exc())))


def _serve() -> None:
    """Answer jobs until the site closes the pipe. What a plug-in prints stays out of the answers."""
    give_way()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    from gamedrill.site.authoring.previews import warm_up

    warm_up()
    answer = pickle.dumps(True)
    with suppress(EOFError, BrokenPipeError):
        while True:
            answers.write(answer)
            answers.flush()
            answer = _answer(pickle.load(sys.stdin.buffer))
    os._exit(0)


if __name__ == "__main__":
    _serve()
