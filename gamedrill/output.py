"""An output folder that changes all at once or not at all.

New files gather in `.gamedrill/new`. To publish, each top-level entry is moved to `.gamedrill/old` and its
successor moved in. If `old` is ever found left behind, the change was cut short and is undone.
"""

import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from grader.tables.reading import MAX_FILE
from solver.errors import InputError, at
from solver.formats.text import read_bytes

_CONTROL = ".gamedrill"


class Output:
    def __init__(self, folder: Path, job: str) -> None:
        self.folder = folder
        self._new, self._old, self._trash = (folder / _CONTROL / name for name in ("new", "old", "trash"))
        self._manifest = folder / _CONTROL / f"{job}-files.txt"
        self._written: list[str] = []
        self._removed: list[str] = []
        self.warnings: list[str] = []

    def take_in(self, name: str) -> bytes | None:
        """The content of a file that people are meant to edit, if it is there. It may then be replaced or removed."""
        with at(self.folder / name):
            return read_bytes(self.folder / name, MAX_FILE) if (self.folder / name).exists() else None

    def stage(self, name: str, *, lasting: bool = False) -> Path:
        """Where to put a file until it is published. A later run clears it away, unless it is `lasting`."""
        path = self._new / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self._written += [] if lasting else [name]
        return path

    def write(self, name: str, content: bytes | str, *, lasting: bool = False) -> Path:
        path = self.stage(name, lasting=lasting)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
        return path

    def remove(self, name: str) -> None:
        self._removed.append(name)

    def _earlier_names(self) -> set[str]:
        return set(self._manifest.read_text("utf-8", "replace").splitlines()) if self._manifest.is_file() else set()

    def earlier_files(self) -> list[Path]:
        """The top-level files and folders that the last run wrote."""
        return [self.folder / top for top in {_CONTROL, *(name.partition("/")[0] for name in self._earlier_names())}]

    def recover(self) -> None:
        if self._old.is_dir():
            for entry in self._old.iterdir():
                _delete(self.folder / entry.name)
                entry.rename(self.folder / entry.name)
            self._old.rmdir()

    def tidy(self) -> None:
        for leftover in (self._new, self._trash):
            shutil.rmtree(leftover, ignore_errors=True)

    def _keep_other_files(self, ours: set[str]) -> None:
        """What someone else put into one of our folders stays there. What an earlier run wrote goes."""
        for entry in [entry for entry in self._new.iterdir() if (self.folder / entry.name).is_dir()]:
            if not entry.is_dir():
                raise InputError(f"{self.folder / entry.name} is a folder, where a file has to go. Rename it.")
            for path in sorted((self.folder / entry.name).rglob("*")):
                name = path.relative_to(self.folder).as_posix()
                if name not in ours and (path.is_symlink() or not path.is_dir()) and not (self._new / name).exists():
                    (self._new / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(path, self._new / name, follow_symlinks=False)

    def publish(self) -> None:
        earlier = self._earlier_names()
        self._keep_other_files(earlier)
        stale = {name for name in earlier if "/" not in name and (self.folder / name).is_file()} | set(self._removed)
        names = sorted({entry.name for entry in self._new.iterdir()} | stale)
        with _uninterrupted():
            self._old.mkdir()
            try:
                for name in names:
                    if os.path.lexists(self.folder / name):
                        (self.folder / name).rename(self._old / name)
                    if (self._new / name).exists():
                        (self._new / name).rename(self.folder / name)
                self._old.rename(self._trash)
            finally:
                self.recover()
            self._manifest.write_text("\n".join(sorted(self._written)), "utf-8")


@contextmanager
def output_to(folder: Path, job: str) -> Iterator[Output]:
    """Publishes what was written if the block ends well. `job` keeps one folder's builds and results apart."""
    is_new, output = not folder.exists(), Output(folder, job)
    try:
        (folder / _CONTROL).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _CONTROL / "lock", timeout=0):
            output.recover()
            output.tidy()
            try:
                yield output
                output.publish()
                is_new = False
            finally:
                output.tidy()
    except Timeout:
        is_new = False
        raise InputError(f"{folder}: another gamedrill is writing here. Wait for it to finish.") from None
    except OSError as error:
        raise InputError(
            f"{folder}: the files could not be written ({error.strerror}: {error.filename or folder}), so nothing has "
            "changed. Close any that are open, check the free space, or choose another folder with --out."
        ) from None
    finally:
        if is_new:
            shutil.rmtree(folder / _CONTROL, ignore_errors=True)
            with suppress(OSError):
                folder.rmdir()


def write_whole(path: Path, content: bytes) -> None:
    """One file. An earlier one stays until the new one is complete."""
    draft = path.with_name(f".gamedrill-{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path}: it could not be written ({error.strerror}). Close it, check the free space, or choose another."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def restore(folder: Path) -> None:
    """Undo a change that a crash cut short, before the folder is read."""
    if (folder / _CONTROL / "old").is_dir():
        with FileLock(folder / _CONTROL / "lock"):
            Output(folder, "").recover()


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
