"""Replacing many files all at once or not at all.

Each draft waits in a hidden folder beside its file, so it is on the same disk and behind the same permissions. The
user's folders themselves are never moved. A journal lists the steps before the first is taken. Each sets a file aside
and moves its draft in. Unless the last step was taken, all are undone, if need be by the next run.
"""

import os
import secrets
import shutil
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import msgspec

from gamedrill.output.files import HIDDEN, delete, flush, followed, start_draft, state_of
from gamedrill.output.manifest import is_inside
from inputs.errors import InputError
from inputs.phrasing import some_of

_JOURNAL = f"{HIDDEN}/journal.json"
# Before there was a journal, a run set whole top-level entries aside here.
_SET_ASIDE_WHOLE = f"{HIDDEN}/old"


class Step(msgspec.Struct):
    """One file's state `before` and `after`, where None is no file. With `keeps_copy`, the earlier one is kept."""

    name: str
    before: str | None
    after: str | None
    keeps_copy: bool = False


class _Journal(msgspec.Struct):
    run: str
    steps: list[Step]


class ChangedError(Exception):
    """The name of a file that was saved just as it was about to be replaced."""


class Swap:
    def __init__(self, folder: Path, warnings: list[str], run: str = "") -> None:
        self._folder, self._warnings, self._run = folder, warnings, run or secrets.token_hex(3)
        self._holders: dict[tuple[Path, str], Path] = {}
        self._made: list[Path] = []

    def _beside(self, path: Path, purpose: str) -> Path:
        if (key := (path.parent, purpose)) not in self._holders:
            hidden = path.parent if path.parent.name == HIDDEN else path.parent / HIDDEN
            self._holders[key] = hidden / f"{purpose}-{self._run}"
        return self._holders[key] / path.name

    def _target(self, step: Step) -> Path:
        """A file is written through a link, but to remove it is to remove the link."""
        return followed(self._folder / step.name) if step.after else self._folder / step.name

    def _make(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make(folder.parent)
            folder.mkdir()
            self._made.append(folder)

    def draft(self, name: str) -> Path:
        """Where to write the draft of that file."""
        target = followed(self._folder / name)
        draft = self._beside(target, "new")
        self._make(draft.parent)
        start_draft(draft, target)
        return draft

    def take(self, steps: list[Step]) -> None:
        """Take all the steps, or raise and leave the files as they were."""
        journal = self.draft(_JOURNAL)
        journal.write_bytes(msgspec.json.encode(_Journal(self._run, steps)))
        flush(journal)
        with _uninterrupted():
            journal.rename(self._folder / _JOURNAL)
            try:
                for step in steps:
                    self._take(step)
            finally:
                self.settle(steps)

    def _take(self, step: Step) -> None:
        target = self._target(step)
        aside = self._beside(target, "old")
        if os.path.lexists(target):
            self._make(aside.parent)
            target.rename(aside)
        if state_of(aside) != step.before:
            raise ChangedError(step.name)
        if step.after:
            self._beside(target, "new").rename(target)

    def _was_taken(self, step: Step) -> bool:
        target = self._target(step)
        return target.exists() != (step.after is None) and not self._beside(target, "new").exists()

    def settle(self, steps: Sequence[Step]) -> None:
        """Finish the journal's steps if the last was taken, and otherwise undo them."""
        asides = {step.name: self._beside(self._target(step), "old") for step in steps}
        if all(map(self._was_taken, steps[-1:])):
            copies = {step.name: asides[step.name] for step in steps if step.keeps_copy}
            self._keep("gamedrill cannot tell whether anyone had edited {}", copies)
        else:
            copies = {step.name: asides[step.name] for step in steps if not self._undo(step, asides[step.name])}
            self._keep("An earlier run was interrupted, and {} changed after that", copies)
        (self._folder / _JOURNAL).unlink()

    def _undo(self, step: Step, aside: Path) -> bool:
        """Whether the step is undone. It is not if someone has saved the file since."""
        target = self._target(step)
        was_set_aside = os.path.lexists(aside)
        if (was_set_aside or step.before is None) and step.after and state_of(target) == step.after:
            delete(target)
        if was_set_aside and not os.path.lexists(target):
            aside.rename(target)
        return not os.path.lexists(aside)

    def _keep(self, reason: str, copies: dict[str, Path]) -> None:
        """Move these earlier files to a private folder. The warning names the most recently saved first."""
        names = [name for name, path in copies.items() if os.path.lexists(path)]
        if not names:
            return
        names.sort(key=lambda name: -copies[name].lstat().st_mtime)
        kept = next(path for number in count(1) if not (path := self._folder / HIDDEN / f"kept-{number}").exists())
        kept.mkdir(0o700)
        for name in names:
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(copies[name], kept / name)
        self._warnings.append(f"{reason.format(some_of(names, 5))}. What was there before is kept in {kept}.")

    def put_back_whole(self) -> None:
        """Undo a run that had no journal. Folders go back, but a file that is in place may have been typed into."""
        old = self._folder / _SET_ASIDE_WHOLE
        for entry in list(old.iterdir()):
            target = self._folder / entry.name
            if entry.is_dir() and os.path.lexists(target):
                self._keep("An earlier run was interrupted, so {} is put back", {entry.name: target})
            if not os.path.lexists(target):
                entry.rename(target)
        self._keep("An earlier run was interrupted after it had replaced {}", {e.name: e for e in old.iterdir()})
        old.rmdir()

    def tidy(self, names: Iterable[str] = ()) -> None:
        """Clear away what any run has left beside this run's files and those `names`, unless it is still needed."""
        if is_unsettled(self._folder):
            return
        folders = {"", *(name.rpartition("/")[0] for name in names)}
        used = {self._folder / name / HIDDEN for name in folders} | {each.parent for each in self._holders.values()}
        leftovers = [path for hidden in used for kind in ("new*", "old-*", "trash") for path in hidden.glob(kind)]
        for path in leftovers:
            with suppress(OSError):  # a file that is open on Windows goes with a later run
                delete(path)
        for folder in [*used, *reversed(self._made)]:
            with suppress(OSError):
                folder.rmdir()


def is_unsettled(folder: Path) -> bool:
    """Whether a run is changing the folder, or was cut short while it did."""
    return (folder / _JOURNAL).exists() or (folder / _SET_ASIDE_WHOLE).is_dir()


def recover(folder: Path, warnings: list[str]) -> None:
    """Settle what a crash has left. The caller holds the folder's lock."""
    if (folder / _SET_ASIDE_WHOLE).is_dir():
        Swap(folder, warnings).put_back_whole()
    if (folder / _JOURNAL).exists():
        journal = _read_journal(folder / _JOURNAL)
        swap = Swap(folder, warnings, journal.run)
        swap.settle(journal.steps)
        swap.tidy()


def _read_journal(path: Path) -> _Journal:
    with suppress(msgspec.DecodeError, UnicodeError):
        journal = msgspec.json.decode(path.read_bytes(), type=_Journal)
        if journal.run.isalnum() and all(is_inside(step.name) for step in journal.steps):
            return journal
    raise InputError(
        f"{path}: it is damaged, so a run that was interrupted cannot be undone. Keep a copy of the whole folder, and "
        "then delete this file."
    )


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
