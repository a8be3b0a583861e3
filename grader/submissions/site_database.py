"""The site's database: its stored format, and the attempts and decisions that grading reads from it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.identity import Claim
from grader.submissions.model import Origin, Submission
from solver.errors import InputError, at
from solver.exact import Exact, simplest

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"gdrl", "big")
MAGIC = b"SQLite format 3\0"

# Attempts and decisions are only ever added to. A link that was revoked has no token.
TABLES = (
    "settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "links (student TEXT PRIMARY KEY, token TEXT UNIQUE)",
    """drafts (student TEXT, variant TEXT, field TEXT, text TEXT NOT NULL, time TEXT NOT NULL, page TEXT NOT NULL,
        PRIMARY KEY (student, variant, field))""",
    "keys_seen (student TEXT, variant TEXT, time TEXT NOT NULL, PRIMARY KEY (student, variant))",
    """attempts (student TEXT, variant TEXT, number INTEGER, time TEXT NOT NULL, answers TEXT NOT NULL,
        PRIMARY KEY (student, variant, number))""",
    """decisions (id INTEGER PRIMARY KEY, student TEXT NOT NULL, part TEXT NOT NULL, about TEXT NOT NULL,
        share TEXT, meant TEXT NOT NULL, comment TEXT NOT NULL, time TEXT NOT NULL)""",
)


class HandedIn(NamedTuple):
    """One attempt. They are numbered from 1 for each of a student's sheets."""

    student: str
    variant: str
    number: int
    time: datetime
    answers: dict[str, str]

    def submission(self) -> Submission:
        origin = Origin(f"the site, attempt {self.number} of {self.student}", series="site", place=self.number)
        claims = [Claim("id", self.student)]
        return Submission(origin, dict(self.answers), claims, variant=self.variant, time=self.time, confirmed=True)


class Decision(NamedTuple):
    """What staff made of a part, of lateness, or with no `part` of a notice.

    `about` is the digest of the answer that they saw, or the notice's source and reason on a line each.
    """

    student: str
    part: str
    about: str
    share: Exact | None = None
    meant: str = ""
    comment: str = ""


class Contents(NamedTuple):
    assignment: str
    attempts: list[HandedIn]
    decisions: list[Decision]


def attempts_in(database: sqlite3.Connection, student: str | None = None) -> list[HandedIn]:
    rows = _rows(database, "SELECT student, variant, number, time, answers FROM attempts", student)
    return [
        HandedIn(who, variant, number, datetime.fromisoformat(time), json.loads(answers))
        for who, variant, number, time, answers in rows
    ]


def decisions_in(database: sqlite3.Connection, student: str | None = None) -> list[Decision]:
    """The latest on each matter, oldest first. One that says nothing withdraws those before it."""
    latest: dict[tuple[str, str, str], Decision] = {}
    query = "SELECT student, part, about, share, meant, comment FROM decisions"
    for who, part, about, share, meant, comment in _rows(database, query, student):
        latest.pop((who, part, about), None)
        if share or meant or comment:
            latest[who, part, about] = Decision(who, part, about, share and simplest(Fraction(share)), meant, comment)
    return list(latest.values())


def _rows(database: sqlite3.Connection, query: str, student: str | None) -> sqlite3.Cursor:
    if student is None:
        return database.execute(f"{query} ORDER BY rowid")
    return database.execute(f"{query} WHERE student = ? ORDER BY rowid", (student,))


def check_format(database: sqlite3.Connection) -> None:
    application, version = (database.execute(f"PRAGMA {n}").fetchone()[0] for n in ("application_id", "user_version"))
    if application != APPLICATION_ID:
        raise InputError("this database is not one that `gamedrill serve` made. Check the name.")
    if version > FORMAT:
        raise InputError("a newer gamedrill made this database. Upgrade gamedrill to open it.")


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
    """As it stood at one moment, even while the site is running."""
    with opening(path), closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
        database.execute("BEGIN")
        check_format(database)
        settings = dict(database.execute("SELECT name, value FROM settings"))
        return Contents(settings.get("assignment", ""), attempts_in(database), decisions_in(database))
