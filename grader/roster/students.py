"""The class list: any table with an id column, or a course system's own export."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.roster.columns import Columns, could_be_headings
from grader.roster.identity import Claim, IdentityColumns, clean
from inputs.errors import InputError, at
from inputs.phrasing import quoted
from inputs.tables.reading import Row, Table, read_tables

MAX_STUDENTS = 20_000
MAX_ID = 200
MAX_NAME = 200

_MANGLED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(?:(?:class|grand|overall) )?(?:totals?|totale|totaal|gesamt|summe|anzahl|average|median)(?:[ :=(].*)?"
    r"|(?:count|sum|mean|n|students|enrolled) ?[:=].*|count|\d+ (?:students?|participants?|rows?|records?)\b.*"
    r"|(?:number of|end of|generated|printed|exported|downloaded|page \d)[ :].*",
    re.IGNORECASE,
)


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
    return len(identity.used) if identity.columns and could_be_headings(headings) else 0


def read_roster(path: Path, warnings: list[str]) -> list[Student]:
    return students_in(read_class_list(path, Columns(), warnings)[1], path, warnings)


def read_class_list(path: Path, columns: Columns, warnings: list[str]) -> tuple[Table, Table]:
    """A roster's or a gradebook's table as it came, and under the English headings that it is read by."""
    with at(path):
        tables = read_tables(path, lambda headings: recognise_roster(columns.renamed(headings)), visible_first=True)
        tables = tables or read_tables(path, could_be_headings, visible_first=True)
        in_english = columns.of_class_list(tables[0], str(path), warnings) if tables else None
        if not in_english or not recognise_roster(in_english.headings):
            raise InputError(
                'no column of student ids was found. Put headings in the first row, such as "student_id,name". You '
                "can also use a column of logins or e-mail addresses."
            )
    if len(tables) > 1:
        warnings.append(f"{path}: several sheets look like rosters. Only {quoted(tables[0].sheet)} is used.")
    if tables[0].encoding == "cp1252":
        warnings.append(
            f"{path} is not saved as UTF-8, so it was read as Windows-1252. Check that names with accents look right."
        )
    return tables[0], in_english


def is_summary(identity: IdentityColumns, row: Row) -> bool:
    """Whether a row sums the list up, as "Total: 2 students" does, in place of naming a student."""
    first, *rest = [row(column) for column in range(len(row.cells)) if row(column)] or [""]
    claims = identity.claims(row)
    is_about_someone = claims and claims[0].text != clean(first) and not re.fullmatch(r"[\d.,]{1,3}", claims[0].text)
    return bool(_SUMMARY.fullmatch(first[:200])) and not is_about_someone and not any("@" in cell for cell in rest)


def students_in(table: Table, path: Path, warnings: list[str]) -> list[Student]:
    identity = IdentityColumns(table.headings)
    listed: dict[str, tuple[Student, Row]] = {}
    for row in table.rows:
        if identity.is_furniture(row):
            continue
        if is_summary(identity, row):
            text = quoted(" ".join(row.cells).strip())
            warnings.append(f"{path}: {table.place(row)}, {text}, is not a student, and is left out.")
            continue
        with at(path), at(table.place(row)):
            table.check_width(row)
            student = _student(identity, row)
            first, first_row = listed.setdefault(student.id, (student, row))
            # Canvas can list one student in two sections.
            if first_row is not row and not (first == student and "canvas" in dict(student.claims)):
                raise InputError(
                    f"the id {quoted(student.id)} is also on {table.place(first_row)}. "
                    "Delete one row, or give each student their own id."
                )
    if not 0 < len(listed) <= MAX_STUDENTS:
        raise InputError(
            f"{path}: the roster lists {len(listed):,} students. List from 1 to {MAX_STUDENTS:,} students, below the "
            "headings."
        )
    return [student for student, _ in listed.values()]


def _student(identity: IdentityColumns, row: Row) -> Student:
    claims, name = identity.claims(row), identity.name(row)
    if not claims:
        raise InputError(f"{quoted(name) if name else 'this row'} has no id. Fill it in, or delete the row.")
    student_id = claims[0].text
    if _MANGLED_ID.fullmatch(student_id):
        raise InputError(
            f"a spreadsheet has rounded this id to {student_id}. Download the roster again, and do not open it in a "
            "spreadsheet first."
        )
    if len(student_id) > MAX_ID or len(name) > MAX_NAME:
        raise InputError(f"an id or a name is longer than {MAX_ID} characters. Check that this is the roster.")
    return Student(student_id, name, tuple(claim for claim in claims if claim != ("id", student_id)))
