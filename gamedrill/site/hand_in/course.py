"""A build and its database. The build may be made again while the site runs."""

import logging
import threading
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path

from gamedrill.output.builds import DATABASE, ISSUED, SITE, read_build
from gamedrill.site.hand_in.admission import Admission, admission
from gamedrill.site.hand_in.marks import Marked, Marks
from gamedrill.site.hand_in.store import Store
from grader.issued.sheets import Issued, Sheet
from grader.submissions.site_database import HandedIn
from inputs.errors import InputError
from inputs.tables.writing import to_csv

LINKS, STAFF_LINK = f"{SITE}/links.csv", f"{SITE}/staff-link.txt"
SWITCHES = ("marks_out", "solutions_out", "no_typed_games")


class ClosedError(Exception):
    """Why an attempt was not taken."""


class Course:
    """One state of the build."""

    def __init__(self, folder: Path, issued: Issued, store: Store, address: str) -> None:
        self.folder, self.issued, self.store, self.address = folder, issued, store, address
        self.sheets = {sheet.student.id: sheet for sheet in issued.current_sheets}
        self.papers = issued.papers()
        self._marks = Marks(self.papers)
        # Held from checking a posted decision until it is stored.
        self.deciding = threading.Lock()

    def clock(self, time: datetime | None = None) -> datetime:
        """Give the time, by default now, in the course's zone. A course with none goes by this computer's."""
        return (time or datetime.now()).astimezone(self.issued.policy.deadline.zone)

    def is_on(self, switch: str) -> bool:
        return bool(self.store.settings().get(switch))

    @property
    def is_open(self) -> bool:
        """Whether anyone could still hand in."""
        policy, solutions_out, now = self.issued.policy, self.is_on("solutions_out"), self.clock()
        students = ("", *policy.deadline.extensions)
        return any(not admission(policy, each, 0, solutions_out, now).closed for each in students)

    def attempts(self, sheet: Sheet) -> list[HandedIn]:
        """Those at her current sheet."""
        return [each for each in self.store.attempts(sheet.student.id) if each.variant == sheet.variant]

    def _admission_after(self, sheet: Sheet, now: datetime) -> Callable[[int], Admission]:
        """Give her admission as a function of the number of attempts that she has made."""
        solutions_out = self.is_on("solutions_out")
        key_seen = bool(self.store.key_seen(sheet.student.id, sheet.variant))
        return lambda made: admission(self.issued.policy, sheet.student.id, made, solutions_out, now, key_seen)

    def admission(self, sheet: Sheet, now: datetime | None = None) -> Admission:
        return self._admission_after(sheet, now or self.clock())(len(self.attempts(sheet)))

    def may_see_solutions(self, sheet: Sheet) -> bool:
        return self.is_on("solutions_out") and bool(self.admission(sheet).closed)

    def shows_solutions(self, sheet: Sheet) -> bool:
        """If so, that is recorded, and no later extension reopens her sheet."""
        if may := self.may_see_solutions(sheet):
            self.store.see_key(sheet.student.id, sheet.variant, self.clock())
        return may

    def saved_elsewhere(self, sheet: Sheet, fields: Mapping[str, str], page: str) -> dict[str, str]:
        """The text of those `fields` that another page has changed since `page` was opened."""
        try:
            opened = datetime.fromisoformat(page).astimezone()
        except (ValueError, OverflowError):
            return {}
        draft = self.store.draft(sheet.student.id, sheet.variant)
        newer = {name: saved.text for name, saved in draft.items() if saved.page != page and saved.time > opened}
        return {name: text for name, text in newer.items() if text and fields.get(name, text) != text}

    def hand_in(self, sheet: Sheet, answers: Mapping[str, str], now: datetime) -> HandedIn:
        """Her answer to a part that has been dropped is carried along, in case it is put back."""
        earlier, admission_after = self.attempts(sheet), self._admission_after(sheet, now)

        def admit(made: int) -> None:
            if closed := admission_after(made).closed:
                raise ClosedError(closed)

        answers = {**(earlier[-1].answers if earlier else {}), **answers}
        return self.store.hand_in(sheet.student.id, sheet.variant, answers, now, admit)

    def marked(self, student: str) -> Marked:
        return self._marks.of([student], self.store.attempts(student), self.store.decisions(student))[0]

    def everyone(self) -> list[Marked]:
        return self._marks.of(list(self.sheets), self.store.attempts(), self.store.decisions())

    def links(self) -> dict[str, str]:
        """By student. One that was revoked is empty."""
        tokens = self.store.tokens()
        return {each: f"{self.address}/s/{tokens[each]}" if tokens.get(each) else "" for each in self.sheets}

    @property
    def staff_link(self) -> str:
        return f"{self.address}/staff/key/{self.store.settings()['staff_secret']}"

    def links_csv(self) -> bytes:
        rows = [["student_id", "name", "email", "link"]]
        for student_id, link in self.links().items():
            student = self.sheets[student_id].student
            email = next((claim.text for claim in student.claims if claim.kind == "email"), "")
            rows.append([student_id, student.name, email, link])
        return to_csv(rows)

    def write_links(self) -> None:
        """The database has them all, so a file that a spreadsheet holds open only earns a warning."""
        for name, content in ((LINKS, self.links_csv()), (STAFF_LINK, f"{self.staff_link}\n".encode())):
            try:
                (self.folder / name).touch(mode=0o600)
                (self.folder / name).write_bytes(content)
            except OSError as error:
                logging.warning("%s is out of date: it could not be written (%s).", self.folder / name, error.strerror)


class Courses:
    """Gives the course as its build now stands."""

    def __init__(self, folder: Path, address: str) -> None:
        self._folder, self._address, self._lock = folder, address, threading.Lock()
        self._stamp, issued = self._stamp_now(), _read(folder)
        self.store = Store(folder / DATABASE, issued.id)
        self._course = self._opened(issued)

    def _stamp_now(self) -> tuple[int, ...] | None:
        try:
            status = (self._folder / ISSUED).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _opened(self, issued: Issued) -> Course:
        course = Course(self._folder, issued, self.store, self._address)
        self.store.add_links(course.sheets)
        course.write_links()
        return course

    def __call__(self) -> Course:
        with self._lock:
            if (stamp := self._stamp_now()) not in (self._stamp, None):
                try:
                    issued = _read(self._folder)
                    if issued.id != self._course.issued.id:
                        raise InputError(f"{self._folder} now holds another assignment.")
                    self._course = self._opened(issued)
                except InputError as error:
                    logging.warning("%s The site goes on with the earlier build.", error)
                self._stamp = stamp
            return self._course


def _read(folder: Path) -> Issued:
    issued = read_build(folder)
    if issued.in_versions:
        raise InputError(
            f"{folder} is an exam in versions, which has no students to give links to. Build it with --roster, or "
            "leave it out for practice alone."
        )
    return issued
