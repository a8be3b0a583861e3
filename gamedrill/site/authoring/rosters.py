"""Rosters that come from a browser. Each waits until she has seen what was read, and none that was used is lost."""

import hashlib
import re
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gamedrill.output import write_whole
from gamedrill.output.builds import SITE
from gamedrill.site.authoring.documents import OUTSIDE_THE_SITE, Document, Version
from gamedrill.site.authoring.guarding import is_within
from gamedrill.site.course.course import Course
from gamedrill.site.course.records import RECORDS, Records
from gamedrill.site.course.staleness import ROSTER, digest_of
from gamedrill.site.wording import in_site_words
from grader.roster.columns import Columns
from grader.roster.identity import IdentityColumns
from grader.roster.students import Student, read_class_list, students_in
from inputs.errors import InputError
from inputs.sources import stamp_of
from inputs.tables.reading import MAX_FILE
from inputs.tables.workbooks import is_workbook
from inputs.text import read_bytes

# Each roster lies here under its digest. The text of its row among the versions is that name.
_STORE = f"{SITE}/rosters"
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SECONDS_TO_DECIDE = 24 * 60 * 60
_STORING = threading.Lock()


class Reading(NamedTuple):
    """What a roster holds, and how it would change the class."""

    students: list[Student]
    warnings: list[str]
    joining: list[Student]
    leaving: list[Student]


class Rosters:
    def __init__(self, course: Course) -> None:
        self._course, self._store = course, course.folder / _STORE

    def versions(self) -> list[Version]:
        """Newest first. A roster that was put in place outside the site becomes one now."""
        self._keep_found(self._course.plan.roster)
        return self._versions()

    def _versions(self) -> list[Version]:
        return Document(self._course.folder, self._course.records, ROSTER, "").versions()

    def _keep_found(self, file: str) -> None:
        with _STORING, suppress(InputError):
            stored = self._stored(read_bytes(self._course.folder / file, MAX_FILE), file)
            if stored not in (each.text for each in self._versions()):
                self.record(stored, OUTSIDE_THE_SITE, f"{Path(file).name} was found in the course’s folder.")

    def record(self, stored: str, by: str, what: str) -> None:
        now = datetime.now().astimezone().isoformat()
        self._course.records.change("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", ROSTER, now, by, what, stored)

    @property
    def current(self) -> str:
        """Give the stored name of the roster that is in use, if there is one."""
        with suppress(InputError):
            file = self._course.plan.roster
            return _name_of(read_bytes(self._course.folder / file, MAX_FILE), file)
        return ""

    @property
    def state(self) -> str:
        """Give a text that changes when the roster or the class does."""
        return f"{self.current} {digest_of(self._course.records.students())}"

    def hold(self, content: bytes, name: str) -> str:
        """Store an upload, and give its name there. Those that she did not keep are cleared away after a day."""
        with _STORING:
            used = {each.text for each in self._versions()}
            for path in self._store.glob("*"):
                if path.name not in used and time.time() - path.stat().st_mtime > _SECONDS_TO_DECIDE:
                    path.unlink()
            return self._stored(content, name)

    def _stored(self, content: bytes, name: str) -> str:
        if not (path := self._store / _name_of(content, name)).exists():
            write_whole(path, content)
        return path.name

    def path(self, stored: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{32}\.[a-z]+", stored) or not (self._store / stored).is_file():
            raise InputError("that roster is no longer here. Upload it again.")
        return self._store / stored

    def read(self, stored: str, name: str) -> Reading:
        """Messages call the file by `name`."""
        path, warnings = self.path(stored), list[str]()
        try:
            _, table = read_class_list(path, Columns(), warnings)
            students = students_in(table, path, warnings)
        except InputError as error:
            raise InputError(_for_the_page(str(error), path, name)) from None
        if any(map(IdentityColumns(table.headings).is_test_student, table.rows)):
            warnings.append("Canvas’s Test Student is not a real student, and is left out.")
        before, after = ({each.id: each for each in part} for part in self._before_and_after(students, warnings))
        return Reading(
            students,
            [_for_the_page(each, path, name) for each in warnings],
            [each for id_, each in after.items() if id_ not in before],
            [each for id_, each in before.items() if id_ not in after],
        )

    def _before_and_after(self, roster: Sequence[Student], warnings: list[str]) -> tuple[list[Student], list[Student]]:
        """Try the roster on a copy of the records, so that students are matched just as they will be."""
        with TemporaryDirectory() as folder:
            write_whole(Path(folder, RECORDS), self._course.records.backup())
            with closing(Records(Path(folder))) as copy:
                before = copy.students()
                copy.enrol(roster, warnings)
                return before, copy.students()

    def put_in_place(self, stored: str) -> str:
        """Write the roster as it came, and give its file. That is the plan's, unless the kind of file has changed."""
        folder, file, kind = self._course.folder, self._course.plan.roster, Path(stored).suffix
        self._keep_found(file)
        if _kind_of(file) != kind or not is_within(folder / file, folder):
            self._keep_found(file := f"roster{kind}")
        if stamp_of(folder / file) and not is_within(folder / file, folder):
            raise InputError(f"{file} is a link to a file outside the course’s folder. Remove the link, and try again.")
        write_whole(folder / file, self.path(stored).read_bytes())
        return file


def _kind_of(name: str) -> str:
    return suffix if (suffix := Path(name).suffix.lower()) in _WORKBOOKS else ".csv"


def _name_of(content: bytes, name: str) -> str:
    kind = _kind_of(name).replace(".csv", ".xlsx") if is_workbook(content) else ".csv"
    return hashlib.sha256(content).hexdigest()[:32] + kind


def _for_the_page(message: str, path: Path, name: str) -> str:
    return in_site_words(message.replace(str(path), name))
