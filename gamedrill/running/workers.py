"""A large class's work, shared between processes. The results are the same with any number of them."""

import gc
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from typing import Self

from gamedrill.running.progress import tracked
from grader.parallel import Item, Result
from inputs.errors import InputError
from inputs.phrasing import quoted

MOST_WORKERS = 8
# For fewer items, starting the processes costs more than they save.
FEWEST_ITEMS = 60
_CHUNK = 8
# The current folder may hold students' files, so no module is looked for there. Typst keeps to one thread.
_ENVIRONMENT = {"PYTHONSAFEPATH": "1", "RAYON_NUM_THREADS": "1"}


class Workers:
    """A `Mapper`. Its processes start with the first long job, and end with the `with` block."""

    def __init__(self, progress: bool) -> None:
        self._progress = progress
        self._pool: Executor | None = None
        self._count = 0
        self._callers_threads = set(threading.enumerate())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._pool:
            with _ctrl_c_ignored():
                self._pool.shutdown(kill_workers=True)  # type: ignore[call-arg]
                # Loky does not wait for this thread. Cut off by the program's end, it is reported as a leak.
                for thread in set(threading.enumerate()) - self._callers_threads:
                    if thread.name == "QueueFeederThread":
                        thread.join(timeout=1)
            self._pool = None

    def expect(self, items: int) -> None:
        """Start the processes, if that many items are worth it. They get ready while the caller goes on."""
        if items >= FEWEST_ITEMS and not self._count:
            self._count = _wanted()
            self._pool = _started(self._count) if self._count > 1 else None

    def __call__(
        self, job: Callable[[Item], Result], items: Sequence[Item], description: str, *, has_large_results: bool = False
    ) -> Iterator[Result]:
        self.expect(len(items))
        chunk = 1 if has_large_results else _CHUNK
        results = self._shared(self._pool, job, items, chunk) if self._pool else map(job, items)
        return tracked(results, description, self._progress, len(items))

    def _shared(
        self, pool: Executor, job: Callable[[Item], Result], items: Sequence[Item], chunk: int
    ) -> Iterator[Result]:
        """Only a few chunks are under way at a time, so finished work never piles up."""
        import cloudpickle  # type: ignore[import-untyped]

        under_way: deque[Future[bytes]] = deque()
        pickled = cloudpickle.dumps(job)
        try:
            for start in range(0, len(items), chunk):
                under_way.append(pool.submit(_each, pickled, pickle.dumps(items[start : start + chunk])))
                if len(under_way) > 3 * self._count:
                    yield from pickle.loads(under_way.popleft().result())
            while under_way:
                yield from pickle.loads(under_way.popleft().result())
        except BrokenExecutor:
            raise InputError(
                "a worker process was stopped, perhaps for lack of memory, so nothing has changed. "
                "Try again with the environment variable GAMEDRILL_WORKERS set to 1."
            ) from None


def _wanted() -> int:
    if given := os.environ.get("GAMEDRILL_WORKERS"):
        if given not in map(str, range(1, 65)):
            raise InputError(f"GAMEDRILL_WORKERS: {quoted(given)} is not a number from 1 to 64. Set it to one.")
        return int(given)
    from loky import cpu_count

    return min(int(cpu_count()), MOST_WORKERS)


def _started(count: int) -> Executor | None:
    """Loky's workers do not run the caller's script again. Where the system refuses them, there are none."""
    from multiprocessing import current_process

    from loky import ProcessPoolExecutor

    if current_process().daemon:
        return None
    try:
        with _ctrl_c_ignored(), _inheriting(_ENVIRONMENT):
            pool: Executor = ProcessPoolExecutor(count, initializer=_prepare, initargs=(os.getpid(),), env=_ENVIRONMENT)
            pool.submit(int)  # they start with the first job
    except (OSError, NotImplementedError):
        return None
    return pool


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """Processes that start meanwhile ignore it from their first moment."""
    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    try:
        yield
    finally:
        if before is not None:
            signal.signal(signal.SIGINT, before)


@contextmanager
def _inheriting(variables: Mapping[str, str]) -> Iterator[None]:
    """For the pool's own helper processes, which cannot be given an environment."""
    added = {name: value for name, value in variables.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


def _prepare(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    import_module("gamedrill.render.results")
    gc.set_threshold(50_000)  # as the command does


def _end_with(parent: int) -> None:
    """Watch the parent itself, since on Windows a process goes on naming a parent that has ended."""
    import psutil  # type: ignore[import-untyped]

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.TimeoutExpired):
                process.wait(timeout=0.5)
                break
    os._exit(1)


_loaded = lru_cache(maxsize=1)(pickle.loads)


def _each(job: bytes, items: bytes) -> bytes:
    """Items are pickled here, since loky's own way is much slower. A worker loads each job only once."""
    return pickle.dumps(list(map(_loaded(job), pickle.loads(items))))
