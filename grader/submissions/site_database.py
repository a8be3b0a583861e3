"""The site's database: its stored format, and the attempts and decisions that grading reads from it."""

import json
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.decisions import subjects
from grader.decisions.model import LATE, NOTICE, Decision
from grader.digests import digest
from grader.issued.fresh import Fresh, from_text
from grader.roster.identity import Claim
from grader.submissions.grants import Grant, Kind
from grader.submissions.model import Origin, Submission
from inputs.errors import InputError, at
from solver.exact import simplest

FORMAT = 3
APPLICATION_ID = int.from_bytes(b"gdrl", "big")
MAGIC = b"SQLite format 3\0"

# Who may enter a site, and what its staff have done. A link that was revoked has no token.
ACCESS_TABLES = (
    "settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "links (student TEXT PRIMARY KEY, token TEXT UNIQUE)",
    "staff (name TEXT PRIMARY KEY, token TEXT UNIQUE, is_instructor INTEGER NOT NULL, account TEXT UNIQUE)",
    "signed_out (visit TEXT PRIMARY KEY)",
    "acts (time TEXT NOT NULL, made_by TEXT NOT NULL, text TEXT NOT NULL)",
)
# Attempts, decisions and grants are only ever added to.
_TABLES = (
    *ACCESS_TABLES,
    """drafts (student TEXT, variant TEXT, field TEXT, text TEXT NOT NULL, time TEXT NOT NULL, page TEXT NOT NULL,
        PRIMARY KEY (student, variant, field))""",
    "keys_seen (student TEXT, variant TEXT, time TEXT NOT NULL, PRIMARY KEY (student, variant))",
    """attempts (student TEXT, variant TEXT, number INTEGER, time TEXT NOT NULL, answers TEXT NOT NULL,
        fresh TEXT NOT NULL DEFAULT '', PRIMARY KEY (student, variant, number))""",
    """decisions (id INTEGER PRIMARY KEY, student TEXT NOT NULL, part TEXT NOT NULL, about TEXT NOT NULL,
        share TEXT, meant TEXT NOT NULL, comment TEXT NOT NULL, time TEXT NOT NULL,
        shown TEXT NOT NULL DEFAULT '', in_review_csv INTEGER NOT NULL DEFAULT 0, made_by TEXT NOT NULL DEFAULT '')""",
    """grants (student TEXT NOT NULL, variant TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL,
        time TEXT NOT NULL, made_by TEXT NOT NULL)""",
)
_INDEXES = ("decisions_of ON decisions (student)", "grants_of ON grants (student)", "grants_by_kind ON grants (kind)")
# The columns that each format added.
_ADDED = {
    2: ("decisions ADD shown TEXT NOT NULL DEFAULT ''", "decisions ADD in_review_csv INTEGER NOT NULL DEFAULT 0"),
    3: ("decisions ADD made_by TEXT NOT NULL DEFAULT ''", "attempts ADD fresh TEXT NOT NULL DEFAULT ''"),
}


class HandedIn(NamedTuple):
    """One attempt. They are numbered from 1 for each of a student's sheets."""

    student: str
    variant: str
    number: int
    time: datetime
    answers: dict[str, str]
    fresh: Fresh = ()

    @property
    def source(self) -> str:
        return f"the site, attempt {self.number} of {self.student}"

    def submission(self) -> Submission:
        fingerprint = digest(self.student, self.variant, str(self.number))
        origin = Origin(self.source, series="site", place=self.number, fingerprint=fingerprint)
        claims = [Claim("id", self.student)]
        return Submission(
            origin, dict(self.answers), claims, variant=self.variant, time=self.time, confirmed=True, fresh=self.fresh
        )


class Entry(NamedTuple):
    """A decision in the log. A later one with the same key takes its place."""

    decision: Decision
    time: datetime
    made_on_the_site: bool = True
    by: str = ""


class Contents(NamedTuple):
    assignment: str
    attempts: list[HandedIn]
    log: list[Entry]
    grants: list[Grant]


def connect(path: Path) -> sqlite3.Connection:
    """A commit returns only once it is on the disk. macOS needs `fullfsync` for that."""
    database = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
    try:
        database.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
    except BaseException:
        database.close()
        raise
    return database


def attempts_in(database: sqlite3.Connection, student: str | None = None) -> list[HandedIn]:
    rows = _rows(database, "SELECT student, variant, number, time, answers, fresh FROM attempts", student)
    return [
        HandedIn(who, variant, number, datetime.fromisoformat(time), _answers(answers), from_text(fresh))
        for who, variant, number, time, answers, fresh in rows
    ]


def _answers(stored: str) -> dict[str, str]:
    """Read an attempt's answers. All attempts share the parts' names, since a course keeps thousands in memory."""
    return {sys.intern(part): answer for part, answer in json.loads(stored).items()}


def log_in(database: sqlite3.Connection, student: str | None = None) -> list[Entry]:
    """Every decision that was ever made, oldest first."""
    query = "SELECT student, part, about, share, meant, comment, shown, time, in_review_csv, made_by FROM decisions"
    return [
        Entry(
            Decision(who, matter, subject, value and simplest(Fraction(value)), meant, comment, shown),
            datetime.fromisoformat(time),
            not in_table,
            by,
        )
        for who, matter, subject, value, meant, comment, shown, time, in_table, by in _rows(database, query, student)
    ]


def add_to_log(database: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    for each, time, on_the_site, by in entries:
        value = None if each.value is None else str(each.value)
        row = (each.student, each.matter, each.subject, value, each.meant, each.comment, time.isoformat(), each.shown)
        database.execute(
            "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, not on_the_site, by)
        )


def grants_in(database: sqlite3.Connection, student: str | None = None) -> list[Grant]:
    rows = _rows(database, "SELECT student, variant, kind, value, time, made_by FROM grants", student)
    return [
        Grant(who, variant, Kind(kind), value, datetime.fromisoformat(time), by)
        for who, variant, kind, value, time, by in rows
    ]


def _rows(database: sqlite3.Connection, query: str, student: str | None) -> sqlite3.Cursor:
    if student is None:
        return database.execute(f"{query} ORDER BY rowid")
    return database.execute(f"{query} WHERE student = ? ORDER BY rowid", (student,))


def _format_of(database: sqlite3.Connection) -> int:
    application, version = (database.execute(f"PRAGMA {n}").fetchone()[0] for n in ("application_id", "user_version"))
    if application != APPLICATION_ID:
        raise InputError(
            "this is not the database of an assignment. Give the file site/site.db from the assignment's build folder."
        )
    if version > FORMAT:
        raise InputError("a newer gamedrill made this database. Upgrade gamedrill to open it.")
    return int(version)


def bring_up_to_date(database: sqlite3.Connection) -> None:
    """Checks the format, and upgrades an earlier one. Call it within a transaction."""
    if (version := _format_of(database)) == FORMAT:
        return
    for column in (each for added_in, columns in _ADDED.items() if added_in > version for each in columns):
        database.execute(f"ALTER TABLE {column}")
    create(database)
    if version == 1:
        log = [
            each for entry in log_in(database) for each in _tied(entry, attempts_in(database, entry.decision.student))
        ]
        database.execute("DELETE FROM decisions")
        add_to_log(database, log)


def create(database: sqlite3.Connection) -> None:
    """Add whatever the database lacks of today's tables."""
    for kind, definitions in (("TABLE", _TABLES), ("INDEX", _INDEXES)):
        for definition in definitions:
            database.execute(f"CREATE {kind} IF NOT EXISTS {definition}")
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT}")


def _tied(entry: Entry, attempts: Sequence[HandedIn]) -> list[Entry]:
    """An entry of format 1, with its subject. A ruling on lateness was about the attempts made by then."""
    old = entry.decision
    if old.matter == NOTICE:
        source, _, reason = old.subject.partition("\n")
        seen = {subjects.of_notice_by_words(source, reason): source}
    elif old.matter == LATE:
        made = [each for each in attempts if each.time <= entry.time]
        made = [each for each in made if each.variant == made[-1].variant]
        seen = {subjects.of_attempt(each.variant, each.time, each.answers): each.source for each in made}
        seen = seen or {subjects.of_attempt("", None, {}): ""}
    else:
        answers = ((each.variant, each.answers.get(old.matter, "")) for each in attempts)
        seen = {old.subject: next((text for v, text in answers if subjects.of_answer(v, text) == old.subject), "")}
    return [entry._replace(decision=replace(old, subject=subject, shown=shown)) for subject, shown in seen.items()]


@contextmanager
def opening(path: Path) -> Iterator[None]:
    with at(path):
        try:
            yield
        except (sqlite3.Error, ValueError) as error:
            raise InputError(f"it cannot be opened ({error}). If it is damaged, restore it from a backup.") from None


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_database(path: Path) -> Contents:
    """As it stood at one moment, even while the site is running. The file itself is not upgraded."""
    with opening(path), closing(connect(path)) as stored, closing(sqlite3.connect(":memory:")) as database:
        stored.backup(database)
        bring_up_to_date(database)
        settings = dict(database.execute("SELECT name, value FROM settings"))
        return Contents(settings.get("assignment", ""), attempts_in(database), log_in(database), grants_in(database))


def add_unless_changed(path: Path, entries: Sequence[Entry], length: int, own: Sequence[Entry] = ()) -> bool:
    """Adds to the log, unless others have decided the same things since it had that `length`.

    A database of an earlier format is refused. That release's site may still be running, and would misread the new one.
    """
    keys = {each.decision.key for each in entries}
    with opening(path), closing(connect(path)) as database, database:
        database.execute("BEGIN IMMEDIATE")
        if _format_of(database) < FORMAT:
            raise InputError(
                "an older version of gamedrill last ran this site. Start the site with the present version, and then "
                "grade again."
            )
        if any(each.decision.key in keys and each not in own for each in log_in(database)[length:]):
            return False
        add_to_log(database, entries)
    return True
