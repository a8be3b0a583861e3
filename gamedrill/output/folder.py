"""An output folder, where a run replaces or removes only what gamedrill wrote and nobody has edited since."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from gamedrill.output.files import HIDDEN, NOT_A_FILE, copy_permissions, digest_of, flush, followed, state_of
from gamedrill.output.manifest import FORMAT, UNKNOWN, Manifest, list_name, manifest_name, read_manifest
from gamedrill.output.swap import ChangedError, Step, Swap, is_unsettled, recover
from inputs.errors import InputError, at
from inputs.phrasing import some_of
from inputs.tables.reading import MAX_FILE
from inputs.text import read_bytes


class _Job(NamedTuple):
    """A run reads its `record` and carries it on. That file shows the folder to be ours even without a manifest."""

    record: str
    always_written: tuple[str, ...] = ()


_JOBS = {
    "build": _Job("instructor/issued.json", ("instructor/answers.csv", "instructor/students.csv")),
    "results": _Job("results.json", ("grades.csv", "report.html", "inputs.csv", "changes.csv")),
    "demo": _Job("assignment.toml"),
    "demo-submissions": _Job("assignment.toml"),
}

# Why files may not be replaced, and the remedy.
_NOT_OURS = "gamedrill did not write {names}, and will not replace {them}. Move {them}, or choose another --out."
_EDITED = "{names} {has} been edited since gamedrill wrote {them}. Move or delete {them}, and run this again."
_GRADES_EDITED = (
    "{names} has been edited since gamedrill wrote it, but marks are changed in review.csv. Enter your changes there, "
    "move or delete {names}, and grade again."
)
_SAVED_MEANWHILE = "{names} changed while gamedrill was running. Run this again, so that the change is included."
_NO_ROOM_FOR_FILE = "{names} should be a file, but is a folder or a broken link. Move {them}, or repair the link."
_NO_ROOM_FOR_FOLDER = "{names} should be a folder, but is a file or a broken link. Move {them}, or repair the link."


class Output:
    def __init__(self, folder: Path, job: str) -> None:
        self.folder, self._job = folder, job
        self.warnings: list[str] = []
        recover(folder, self.warnings)
        manifest = read_manifest(folder, job)
        self._record, always_written = _JOBS.get(job, _Job(""))
        self._is_unlisted = manifest is None and (folder / self._record).is_file()
        self._earlier = manifest or Manifest(FORMAT, {}, {})
        self._in_any_case = {name.casefold(): name for name in self._earlier.files}
        self._swap = Swap(folder, self.warnings)
        self._drafts: dict[str, Path] = {}
        self._digests: dict[str, str] = {}
        self._kept: dict[str, str] = {}
        self._lasting: set[str] = set()
        self._removed: set[str] = set()
        self._taken_in: dict[str, str | None] = {}
        self.expect(always_written)

    def expect(self, names: Iterable[str]) -> None:
        """Refuse now, before any long work, if files that this run is going to write may not be replaced."""
        self._check({name: self._state(name) for name in names})

    def keep(self, names: Iterable[str]) -> bool:
        """Let these files stand for this run too, and say so, if all are still as the last run wrote them."""
        written = {name: self._earlier.files.get(name, UNKNOWN) for name in names}
        if is_intact := all(self._state(name) == digest for name, digest in written.items()):
            self._kept |= written
        return is_intact

    def take_in(self, name: str) -> bytes | None:
        """Read a file that people are meant to edit, if it is there.

        It may then be replaced or removed, as long as nobody saves it again before the run ends.
        """
        with at(self.folder / name):
            content = read_bytes(self.folder / name, MAX_FILE) if (self.folder / name).exists() else None
        self._taken_in.setdefault(name, None if content is None else digest_of(content))
        return content

    def stage(self, name: str, *, lasting: bool = False) -> Path:
        """Where to put a file until it is published. A later run clears it away, unless it is `lasting`."""
        if self._obstacle(name):
            self.expect([name])
        self._drafts[name] = self._swap.draft(name)
        self._digests.pop(name, None)
        if lasting:
            self._lasting.add(name)
        return self._drafts[name]

    def write(self, name: str, content: bytes | str, *, lasting: bool = False) -> Path:
        path = self.stage(name, lasting=lasting)
        path.write_bytes(data := content if isinstance(content, bytes) else content.encode(errors="replace"))
        self._digests[name] = digest_of(data)
        return path

    def path_of(self, name: str) -> Path:
        """Give the place where a file of this run can be read now, whether it was written or kept."""
        return self._drafts.get(name) or self.folder / name

    def remove(self, name: str) -> None:
        self._removed.add(name)

    def earlier_files(self) -> list[Path]:
        """The top-level files and folders that earlier runs wrote."""
        names = [HIDDEN, *self._earlier.files, *self._earlier.lasting]
        return [self.folder / top for top in {name.partition("/")[0] for name in names}]

    def _state(self, name: str) -> str | None:
        return state_of(followed(self.folder / name))

    def _earlier_name(self, name: str) -> str:
        """On Windows and macOS, names that differ only in case are one file."""
        other = self._in_any_case.get(name.casefold(), name)
        with suppress(OSError):
            if other != name and (self.folder / other).samefile(self.folder / name):
                return other
        return name

    def _as_written(self, name: str) -> str | None:
        """The digest that the file had when gamedrill wrote it. It has none if someone else did."""
        lasting = self._earlier.lasting.get(name, UNKNOWN if self._is_unlisted else None)
        return self._earlier.files.get(self._earlier_name(name), lasting)

    def _obstacle(self, name: str) -> tuple[str, str] | None:
        """The refusal and the name, if the file or a folder on the way to it is something else."""
        path, refusal = self.folder / name, _NO_ROOM_FOR_FILE
        while name and not os.path.lexists(path):
            name, path, refusal = name.rpartition("/")[0], path.parent, _NO_ROOM_FOR_FOLDER
        fits = path.is_file() if refusal == _NO_ROOM_FOR_FILE else path.is_dir()
        return None if fits else (refusal, name)

    def _objection(self, name: str, state: str | None) -> str | None:
        if name in self._taken_in:
            return None if state == self._taken_in[name] else _SAVED_MEANWHILE
        written = self._as_written(name)
        if state is None or written in (state, UNKNOWN) or (written and name == self._record):
            return None
        return _NOT_OURS if written is None else _GRADES_EDITED if name == "grades.csv" else _EDITED

    def _check(self, states: Mapping[str, str | None]) -> None:
        refusals: dict[str, set[str]] = defaultdict(set)
        for name, state in states.items():
            refusal, culprit = self._obstacle(name) or (self._objection(name, state), name)
            if refusal:
                refusals[refusal].add(culprit)
        if refusals:
            raise self._refusal(refusals)

    def _refusal(self, refusals: Mapping[str, set[str]]) -> InputError:
        sentences = []
        for refusal, names in refusals.items():
            them, has = ("it", "has") if len(names) == 1 else ("them", "have")
            sentences.append(refusal.format(names=some_of(sorted(names)), them=them, has=has))
        return InputError(f"{self.folder}: {' '.join(sentences)} This run has changed nothing.")

    def _step(self, name: str, before: str | None, after: str | None) -> Step:
        is_accounted_for = name in self._taken_in or before in (None, self._as_written(name))
        return Step(name, before, after, keeps_copy=not is_accounted_for)

    def _stale(self) -> tuple[list[Step], dict[str, str]]:
        """The files that are no longer written: the steps that remove ours, and the earlier digests of the edited."""
        steps, edited = [], {}
        current = {self._earlier_name(name) for name in self._drafts} | self._removed | self._kept.keys()
        for name in sorted(self._earlier.files.keys() - current):
            state, written = state_of(self.folder / name), self._earlier.files[name]
            if state not in (None, NOT_A_FILE) and written in (state, UNKNOWN):
                steps.append(Step(name, state, None, keeps_copy=written == UNKNOWN))
            elif state:
                edited[name] = written
        return steps, edited

    def _manifest_steps(self, written: Mapping[str, str], edited: Mapping[str, str]) -> Iterator[Step]:
        lasting = {**self._earlier.lasting, **edited}
        manifest = Manifest(
            FORMAT,
            files={name: digest for name, digest in written.items() if name not in self._lasting},
            lasting={name: lasting[name] for name in lasting.keys() - written.keys() if (self.folder / name).exists()}
            | {name: written[name] for name in self._lasting},
        )
        if listed := state_of(self.folder / list_name(self._job)):
            yield Step(list_name(self._job), listed, None)
        name, content = manifest_name(self._job), manifest.encoded()
        self._swap.draft(name).write_bytes(content)
        yield Step(name, self._state(name), digest_of(content))

    def publish(self) -> None:
        written = {name: self._digests.get(name) or state_of(draft) or UNKNOWN for name, draft in self._drafts.items()}
        states = {name: self._state(name) for name in sorted(written.keys() | self._removed)}
        changing = {name: state for name, state in states.items() if state != written.get(name)}
        self._check(changing)
        steps, edited = self._stale()
        for name, state in changing.items():
            steps.append(step := self._step(name, state, written.get(name)))
            if not step.after and (self.folder / name).is_symlink():
                step.before = NOT_A_FILE
            if step.after and name in (*self._taken_in, self._record):
                flush(self._drafts[name])
            if step.after and step.before:
                copy_permissions(self.folder / name, self._drafts[name])
        steps += self._manifest_steps(self._kept | written, edited)
        # What people type into comes last. Once they can see the new file, the run stands and is never undone.
        steps.sort(key=lambda step: (step.after is not None, step.name in self._taken_in))
        try:
            self._swap.take(steps)
        except ChangedError as error:
            raise self._refusal({_SAVED_MEANWHILE: {str(error)}}) from None
        if edited:
            self.warnings.append(
                f"These files stay in {self.folder} because someone has edited them, but they are no longer updated: "
                f"{some_of(list(edited))}."
            )

    def tidy(self) -> None:
        self._swap.tidy(self._earlier.files)


@contextmanager
def output_to(folder: Path, job: str) -> Iterator[Output]:
    """Publishes what was written if the block ends well. `job` keeps one folder's builds and results apart."""
    lock = folder / HIDDEN / "lock"
    made = [path for path in (lock, *lock.parents) if not path.exists()]
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock, timeout=0):
            output = Output(folder, job)
            try:
                yield output
                output.publish()
                made = []
            finally:
                output.tidy()
    except Timeout:
        made = []
        raise InputError(
            f"{folder}: another gamedrill command is writing to this folder. Wait for it to finish."
        ) from None
    except OSError as error:
        raise InputError(
            f"{folder}: the files could not be written ({error.strerror}: {error.filename or folder}), so nothing has "
            "changed. Close any that are open, check the free space, or choose another folder with --out."
        ) from None
    finally:
        for path in made:
            with suppress(OSError):
                path.unlink() if path == lock else path.rmdir()


def restore(folder: Path) -> None:
    """Undo a change that a crash cut short, before the folder is read."""
    if is_unsettled(folder):
        with FileLock(folder / HIDDEN / "lock"):
            recover(folder, [])
