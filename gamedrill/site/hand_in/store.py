"""Writing the site's database. Each method returns only once its change is on the disk."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from grader.decisions.model import Decision
from grader.submissions import site_database as stored
from grader.submissions.site_database import Entry, HandedIn
from inputs.errors import InputError
from inputs.phrasing import quoted


def new_secret() -> str:
    """128 bits, in letters and digits that no mail program or spreadsheet breaks up."""
    return secrets.token_hex(16)


class Saved(NamedTuple):
    """A field of a draft. A `page` is known by the time at which it was opened."""

    text: str
    time: datetime
    page: str


class Store:
    """It keeps a rollback journal and not a write-ahead log, so that the one file holds everything."""

    def __init__(self, path: Path, assignment: str) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        self._lock = threading.Lock()
        with stored.opening(path):
            self._database = stored.connect(path)
            try:
                self._prepare(assignment)
            except BaseException:
                self.close()
                raise

    def _prepare(self, assignment: str) -> None:
        with self._writing() as database:
            if not database.execute("SELECT * FROM sqlite_master").fetchone():
                for table in stored.TABLES:
                    database.execute(f"CREATE TABLE {table}")
                database.execute(f"PRAGMA application_id = {stored.APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {stored.FORMAT}")
                first = {"assignment": assignment, "staff_secret": new_secret(), "cookie_key": new_secret()}
                database.executemany("INSERT INTO settings VALUES (?, ?)", first.items())
            stored.bring_up_to_date(database)
        if (theirs := self.settings()["assignment"]) != assignment:
            raise InputError(f"it holds answers to {quoted(theirs)}, not {quoted(assignment)}. Move it elsewhere.")

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _rows(self, query: str, *values: str) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()

    def _change(self, statement: str, *values: str | None) -> None:
        with self._writing() as database:
            database.execute(statement, values)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """One writer at a time, among processes too. It commits at the end, or else changes nothing."""
        with self._lock, self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database

    def settings(self) -> dict[str, str]:
        return dict(self._rows("SELECT name, value FROM settings"))

    def set(self, name: str, value: str) -> None:
        self._change("REPLACE INTO settings VALUES (?, ?)", name, value)

    def tokens(self) -> dict[str, str | None]:
        """By student. A revoked link has none."""
        return dict(self._rows("SELECT student, token FROM links"))

    def add_links(self, students: Iterable[str]) -> None:
        """For those who never had one."""
        with self._writing() as database:
            database.executemany("INSERT OR IGNORE INTO links VALUES (?, ?)", ((s, new_secret()) for s in students))

    def set_token(self, student: str, token: str | None) -> None:
        self._change("UPDATE links SET token = ? WHERE student = ?", token, student)

    def holder_of(self, token: str) -> str | None:
        return dict(self._rows("SELECT token, student FROM links WHERE token = ?", token)).get(token)

    def draft(self, student: str, variant: str) -> dict[str, Saved]:
        rows = self._rows(
            "SELECT field, text, time, page FROM drafts WHERE student = ? AND variant = ?", student, variant
        )
        return {field: Saved(text, datetime.fromisoformat(time), page) for field, text, time, page in rows}

    def save_draft(self, student: str, variant: str, fields: Mapping[str, str], now: datetime, page: str) -> None:
        """Fields that are not given stay, so a second tab never wipes the first one's work."""
        with self._writing() as database:
            _save_draft(database, student, variant, fields, now, page)

    def key_seen(self, student: str, variant: str) -> datetime | None:
        """When she first opened the solutions to that sheet."""
        rows = self._rows("SELECT time FROM keys_seen WHERE student = ? AND variant = ?", student, variant)
        return datetime.fromisoformat(rows[0][0]) if rows else None

    def see_key(self, student: str, variant: str, now: datetime) -> None:
        self._change("INSERT OR IGNORE INTO keys_seen VALUES (?, ?, ?)", student, variant, now.isoformat())

    def attempts(self, student: str | None = None) -> list[HandedIn]:
        with self._lock:
            return stored.attempts_in(self._database, student)

    def hand_in(
        self, student: str, variant: str, answers: Mapping[str, str], now: datetime, admit: Callable[[int], None]
    ) -> HandedIn:
        """`admit` raises if one who has made that many attempts may make no more. No attempt can come between.

        Answers that repeat the last attempt are that attempt, so a second click or a retry costs nothing.
        """
        with self._writing() as database:
            earlier = [each for each in stored.attempts_in(database, student) if each.variant == variant]
            if earlier and earlier[-1].answers == answers:
                return earlier[-1]
            admit(len(earlier))
            # Attempts keep their order even if the clock is set back.
            time = max([now, *(each.time + timedelta(microseconds=1) for each in earlier)])
            attempt = HandedIn(student, variant, len(earlier) + 1, time, dict(answers))
            row = (*attempt[:3], time.isoformat(), json.dumps(answers))
            database.execute("INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", row)
            _save_draft(database, student, variant, answers, now, "")
        return attempt

    def log(self, student: str | None = None) -> list[Entry]:
        with self._lock:
            return stored.log_in(self._database, student)

    def decisions(self, student: str | None = None) -> list[Decision]:
        """Those in force."""
        latest = {entry.decision.key: entry.decision for entry in self.log(student)}
        return [each for each in latest.values() if not each.is_empty]

    def decide(self, decisions: Iterable[Decision], now: datetime) -> None:
        with self._writing() as database:
            stored.add_to_log(database, (Entry(each, now) for each in decisions))

    def backup(self) -> bytes:
        with self._lock, closing(sqlite3.connect(":memory:")) as copy:
            self._database.backup(copy)
            return copy.serialize()


def _save_draft(
    database: sqlite3.Connection, student: str, variant: str, fields: Mapping[str, str], now: datetime, page: str
) -> None:
    """Text that has not changed keeps its time."""
    database.executemany(
        """INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (student, variant, field)
        DO UPDATE SET text = excluded.text, time = excluded.time, page = excluded.page WHERE text != excluded.text""",
        ((student, variant, field, text, now.isoformat(), page) for field, text in fields.items()),
    )
