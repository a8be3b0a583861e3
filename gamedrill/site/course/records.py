"""A course's own database: its students, who may enter, and the state of each build.

What is handed in lies in each build's own database, so that a build can join or leave a course whole.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from gamedrill.output.builds import SITE
from gamedrill.site.database import Database
from grader.roster.directory import Directory, resembles
from grader.roster.students import Student
from grader.submissions.site_database import ACCESS_TABLES
from inputs.errors import InputError
from inputs.file_names import FileNames
from inputs.phrasing import quoted

RECORDS = f"{SITE}/course.db"
# Held while anything is built.
LOCK = f"{SITE}/building.lock"
FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"gdrc", "big")
_TABLES = (
    *ACCESS_TABLES,
    "students (id TEXT PRIMARY KEY, place INTEGER NOT NULL, student TEXT NOT NULL, file TEXT NOT NULL, state TEXT)",
    "outcomes (source TEXT PRIMARY KEY, outcome TEXT NOT NULL)",
    "versions (file TEXT NOT NULL, time TEXT NOT NULL, made_by TEXT NOT NULL, what TEXT NOT NULL, text TEXT NOT NULL)",
    "consents (file TEXT PRIMARY KEY, digest TEXT NOT NULL)",
    "redraws (assignment TEXT, student TEXT, variant TEXT, PRIMARY KEY (assignment, student, variant))",
    """lti_accounts (place TEXT, account TEXT, name TEXT NOT NULL, claims TEXT NOT NULL, student TEXT,
        doubt TEXT NOT NULL, PRIMARY KEY (place, account), UNIQUE (place, student))""",
    """lti_columns (place TEXT, assignment TEXT, title TEXT NOT NULL, most REAL NOT NULL, address TEXT NOT NULL,
        fault TEXT NOT NULL, tries INTEGER NOT NULL, retry_at REAL NOT NULL, PRIMARY KEY (place, assignment))""",
    """lti_marks (place TEXT, assignment TEXT, account TEXT, mark TEXT NOT NULL, fault TEXT NOT NULL,
        tries INTEGER NOT NULL, retry_at REAL NOT NULL, PRIMARY KEY (place, assignment, account))""",
)


class Enrolled(NamedTuple):
    """A student who is on the roster, was added on the site, or has left. She keeps her id for the whole term."""

    student: Student
    file: str
    state: Literal["roster", "added", "left"]


class Outcome(Struct, frozen=True):
    """What came of last reading the roster, or of building an assignment.

    `stamps` are those of the files that were read, by their paths from the course's folder. `terms` is a digest of
    what else it depended on, and `students` one of the class.
    """

    stamps: dict[str, str] = {}
    terms: str = ""
    students: str = ""
    fault: str = ""
    warnings: tuple[str, ...] = ()
    id: str = ""
    title: str = ""
    # The build's folder. It is empty while there is nothing that students could be shown.
    build: str = ""


class Records(Database):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / RECORDS)

    def _prepare(self, database: sqlite3.Connection, is_new: bool) -> None:
        if is_new:
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT}")
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise InputError("this is not the database of a course. Restore it from a backup.")
        if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise InputError("a newer version of gamedrill made this database. Upgrade gamedrill to open it.")
        for table in _TABLES:
            database.execute(f"CREATE TABLE IF NOT EXISTS {table}")

    def version(self) -> object:
        """Give a value that changes whenever anything is stored, by this process or another."""
        with self.reading() as database:
            return database.execute("PRAGMA data_version").fetchone()[0], database.total_changes

    def everyone(self) -> list[Enrolled]:
        """In the roster's order, and then those who were added or have left."""
        with self.reading() as database:
            return _everyone(database)

    def students(self) -> list[Student]:
        return [each.student for each in self.everyone() if each.state != "left"]

    def enrol(self, roster: Sequence[Student], warnings: list[str]) -> None:
        """Take the class from a roster. Those who were added on the site stay, until a roster has listed them."""
        with self.writing() as database:
            known = {each.student.id: each for each in _everyone(database)}
            listed = {student.id for student in roster}
            unclaimed = Directory([each.student for id_, each in known.items() if id_ not in listed])
            _check_ids_are_free(roster, known)
            files, enrolled = FileNames(each.file for each in known.values()), []
            for student, match in zip(roster, unclaimed.same_people(roster), strict=True):
                same = student if student.id in known else match
                if before := known.pop(same.id, None) if same else None:
                    if student.name and before.student.name and not resembles(student.name, before.student.name):
                        warnings.append(
                            f"The id {quoted(student.id)} belonged to {before.student.name}, and it now belongs to "
                            f"{student.name}, who gets its link and its marks. If they are two different people, "
                            "correct the id."
                        )
                    enrolled.append(Enrolled(before.student.updated_from(student), before.file, "roster"))
                else:
                    enrolled.append(Enrolled(student, files.new(student.id), "roster"))
            enrolled += [each if each.state == "added" else each._replace(state="left") for each in known.values()]
            _save(database, enrolled)

    def add(self, student: Student) -> Enrolled:
        """Add a student who is not on the roster, or bring back one who has left."""
        with self.writing() as database:
            everyone = {each.student.id: each for each in _everyone(database)}
            directory = Directory([each.student for each in everyone.values()])
            matches = {match.student.id for match in map(directory.find, student.claims) if match}
            if present := [id_ for id_ in sorted(matches) if everyone[id_].state != "left"]:
                raise InputError(f"that id or address belongs to {quoted(present[0])}, who is in the class already.")
            if student.id in everyone:
                before = everyone[student.id]
                added = Enrolled(before.student.updated_from(student), before.file, "added")
            elif matches:
                raise InputError(f"that may be {quoted(min(matches))}, who has left. To bring them back, use that id.")
            else:
                added = Enrolled(student, FileNames(each.file for each in everyone.values()).new(student.id), "added")
            _save(database, list((everyone | {student.id: added}).values()))
        return added

    def join(self, earlier: str, newer: str) -> None:
        """Let the `earlier` student be known by the `newer` one's ids too, and take her place on the roster."""
        with self.writing() as database:
            everyone = {each.student.id: each for each in _everyone(database)}
            kept = everyone.pop(earlier)
            everyone[newer] = Enrolled(kept.student.updated_from(everyone[newer].student), kept.file, "roster")
            for table, column in (("students", "id"), ("links", "student")):
                database.execute(f"DELETE FROM {table} WHERE {column} = ?", (newer,))
            # If both have an account in a course system, the newer one's is matched afresh at its next launch.
            database.execute("UPDATE OR IGNORE lti_accounts SET student = ? WHERE student = ?", (earlier, newer))
            database.execute("UPDATE lti_accounts SET student = NULL WHERE student = ?", (newer,))
            _save(database, list(everyone.values()))

    def remove(self, student: str) -> None:
        """Only one who was added on the site can be removed there. Her work stays."""
        self.change("UPDATE students SET state = 'left' WHERE id = ? AND state = 'added'", student)

    def outcomes(self) -> dict[str, Outcome]:
        rows = self.rows("SELECT source, outcome FROM outcomes")
        return {source: msgspec.json.decode(outcome, type=Outcome) for source, outcome in rows}

    def save_outcome(self, source: str, outcome: Outcome) -> None:
        self.change("REPLACE INTO outcomes VALUES (?, ?)", source, msgspec.json.encode(outcome).decode())

    def allow_new_games(self, file: str, digest: str) -> None:
        """Record that the instructor agrees to new games for the class. The file's next build uses this up."""
        self.change("REPLACE INTO consents VALUES (?, ?)", file, digest)

    def consent(self, file: str) -> str:
        return next((digest for (digest,) in self.rows("SELECT digest FROM consents WHERE file = ?", file)), "")

    def forget_consent(self, file: str, digest: str) -> None:
        self.change("DELETE FROM consents WHERE file = ? AND digest = ?", file, digest)

    def ask_for_redraw(self, assignment: str, student: str, variant: str) -> None:
        """The request names the sheet that is to go, so that it can never be carried out twice."""
        self.change("INSERT OR IGNORE INTO redraws VALUES (?, ?, ?)", assignment, student, variant)

    def redraws(self, assignment: str) -> list[tuple[str, str]]:
        return self.rows("SELECT student, variant FROM redraws WHERE assignment = ? ORDER BY 1, 2", assignment)

    def forget_redraws(self, assignment: str, redraws: Sequence[tuple[str, str]]) -> None:
        with self.writing() as database:
            rows = ((assignment, *each) for each in redraws)
            database.executemany("DELETE FROM redraws WHERE assignment = ? AND student = ? AND variant = ?", rows)


def _check_ids_are_free(roster: Sequence[Student], known: Mapping[str, Enrolled]) -> None:
    """Refuse a newcomer under another id of a listed student, since work that is stored under it would pass to her."""
    listed = (known[each.id].student for each in roster if each.id in known)
    holders = {claim.text: each for each in listed for claim in each.aliases if claim.kind == "id"}
    for student in roster:
        if student.id not in known and (holder := holders.get(student.id)):
            raise InputError(
                f"the roster lists both {quoted(student.id)} and {quoted(holder.id)}, which are two ids of one student "
                "in this course. Keep one of them, and give any other student an id that has not been used."
            )


def _everyone(database: sqlite3.Connection) -> list[Enrolled]:
    rows = database.execute("SELECT student, file, state FROM students ORDER BY place")
    return [Enrolled(msgspec.json.decode(student, type=Student), file, state) for student, file, state in rows]


def _save(database: sqlite3.Connection, everyone: Sequence[Enrolled]) -> None:
    rows = (
        (student.id, place, msgspec.json.encode(student).decode(), file, state)
        for place, (student, file, state) in enumerate(everyone)
    )
    database.executemany("REPLACE INTO students VALUES (?, ?, ?, ?, ?)", rows)
