"""The class list: any table with an id column, or a course system's own export."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.identity import Claim, IdentityColumns
from grader.tables.reading import Row, Table, read_tables
from solver.errors import InputError, at, quoted

MAX_STUDENTS = 20_000
MAX_ID = 200
MAX_NAME = 200

_MANGLED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class Student(Struct, frozen=True, omit_defaults=True):
    """`aliases` are her logins, addresses and other ids."""

    id: str
    name: str = ""
    aliases: tuple[Claim, ...] = ()

    @property
    def claims(self) -> tuple[Claim, ...]:
        by_system = any(claim.text == self.id for claim in self.aliases)
        return self.aliases if by_system else (Claim("id", self.id), *self.aliases)

    def with_aliases_of(self, other: "Student") -> "Student":
        aliases = dict.fromkeys(claim for claim in (*self.aliases, *other.claims) if claim != ("id", self.id))
        return Student(self.id, self.name or other.name, tuple(aliases))

    def updated_from(self, newer: "Student") -> "Student":
        """The same id, with what a later list says. Aliases of a kind that it lacks are kept."""
        kinds = {claim.kind for claim in newer.aliases}
        kept = tuple(claim for claim in self.aliases if claim.kind not in kinds)
        return Student(self.id, newer.name or self.name, kept).with_aliases_of(newer)


def recognise_roster(headings: Sequence[str]) -> int:
    identity = IdentityColumns(headings)
    return len(identity.used) if identity.columns else 0


def read_roster(path: Path, warnings: list[str]) -> list[Student]:
    with at(path):
        tables = read_tables(path, recognise_roster)
        if not tables:
            raise InputError(
                'no column of student ids was found. Put headings in the first row, such as "student_id,name". '
                "A login or e-mail column will also do."
            )
        if len(tables) > 1:
            warnings.append(f"{path}: several sheets look like rosters. Only {quoted(tables[0].sheet)} is used.")
        if tables[0].encoding == "cp1252":
            warnings.append(f"{path} is not UTF-8, so it was read as Windows-1252. Check the names with accents.")
        return _students(tables[0])


def _students(table: Table) -> list[Student]:
    identity = IdentityColumns(table.headings)
    rows: dict[str, Row] = {}
    students = []
    for row in table.rows:
        if identity.is_furniture(row):
            continue
        with at(table.place(row)):
            table.check_width(row)
            student = _student(identity, row)
            if student.id in rows:
                raise InputError(
                    f"the id {quoted(student.id)} is also on {table.place(rows[student.id])}. "
                    "Delete one row, or give each student their own id."
                )
        rows[student.id] = row
        students.append(student)
    if not 0 < len(students) <= MAX_STUDENTS:
        raise InputError(f"it lists {len(students):,} students. List from 1 to {MAX_STUDENTS:,}, below the headings.")
    return students


def _student(identity: IdentityColumns, row: Row) -> Student:
    claims, name = identity.claims(row), identity.name(row)
    if not claims:
        raise InputError(f"{quoted(name) if name else 'this row'} has no id. Fill it in, or delete the row.")
    student_id = claims[0].text
    if _MANGLED_ID.fullmatch(student_id):
        raise InputError(
            f"a spreadsheet has rounded this id to {student_id}. Download the roster again, and use it unopened."
        )
    if len(student_id) > MAX_ID or len(name) > MAX_NAME:
        raise InputError(f"an id or a name is longer than {MAX_ID} characters. Check that this is the roster.")
    return Student(student_id, name, tuple(claim for claim in claims if claim != ("id", student_id)))
