"""Tables with foreign headings. Their columns get English ones, by what the TA says or by what they hold."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.roster.identity import IdentityColumns
from inputs.errors import InputError, unknown
from inputs.phrasing import quoted
from inputs.tables.reading import Table, heading_key
from inputs.timestamps import looks_like_a_time

# The heading that each role is read as. The gradebook finds its grade column by the heading that it has.
ROLES = {
    "id": "Student ID",
    "login": "Username",
    "email": "Email address",
    "name": "Name",
    "participant": "Moodle participant",
    "variant": "Variant",
    "time": "Time of handing in",
    "status": "Status",
    "group": "Group",
    "grade": None,
    "maximum": "Maximum Grade",
}

# What Moodle's translations call the columns that their contents do not give away.
_TRANSLATIONS = {
    **dict.fromkeys(("statut", "estado", "stato"), "Status"),
    **dict.fromkeys(("gruppe", "groupe", "grupo", "gruppo", "groep", "grupp"), "Group"),
}
_ADDRESS = re.compile(r" *[^@\s]{1,200}@[^@\s.]{1,100}\.[^@\s]{1,100} *")


def could_be_headings(cells: Sequence[str]) -> int:
    """Recognise a header in any language: it holds words, and no address."""
    return 0 if any(map(_ADDRESS.fullmatch, cells)) else sum(bool(re.search(r"[^\W\d_]", cell)) for cell in cells)


@dataclass(frozen=True)
class Columns:
    """`named` gives a heading for each role that the TA has named. `ids` are those of the class.

    `found` gathers the named roles that some table has had a column for.
    """

    named: Mapping[str, str] = field(default_factory=dict)
    ids: Collection[str] = ()
    found: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        for role, heading in self.named.items():
            if role not in ROLES:
                raise InputError(f"--heading: {unknown('role', role, ROLES)}")
            if not heading_key(heading):
                raise InputError(f"--heading {role} does not name a column. Write it as {role}=HEADING.")

    def check_all_were_found(self) -> None:
        for role, heading in self.named.items():
            if role not in self.found:
                raise InputError(
                    f"--heading {role}: none of the tables has a column {quoted(heading, 80)}. Check its spelling."
                )

    def renamed(self, headings: Sequence[str]) -> list[str]:
        """Apply what the TA has said. A column that had the same heading gives way."""
        keys, renamed = [heading_key(heading) for heading in headings], list(headings)
        for role, heading in self.named.items():
            key, english = heading_key(heading), ROLES[role]
            # Canvas's "ID" is its own number, whatever another table means by that.
            if key in keys and not (key == "id" and "sisloginid" in keys):
                self.found.add(role)
                if english:
                    renamed = ["" if heading_key(other) == heading_key(english) else other for other in renamed]
                    renamed[keys.index(key)] = english
        return renamed

    def of_class_list(self, table: Table, source: str, warnings: list[str]) -> Table:
        """A roster or a gradebook under English headings."""
        table = replace(table, headings=self.renamed(table.headings))
        if worksheet := _worksheet_headings(table):
            if (time_at := table.column("timeofhandingin")) is not None:
                worksheet[time_at] = table.headings[time_at]
            elif "Last modified (submission)" in worksheet:
                guessed = table.headings[worksheet.index("Last modified (submission)")]
                warnings.append(guessed_time(source, guessed))
            table = replace(table, headings=worksheet)
        elif _ends_with_time_of_download(table):
            table = _with_heading(table, -1, "Last downloaded from this course")
        return self.with_identity(table, (), source, warnings)

    def with_identity(self, table: Table, taken: Collection[int], source: str, warnings: list[str]) -> Table:
        """Where no heading says who a row is about, look for a column of addresses, or of the class's ids."""
        identity = IdentityColumns(table.headings)
        if any(kind != "moodle" for kind, _ in identity.columns):
            return table
        free = [i for i in range(len(table.headings)) if i not in taken and i not in identity.used]
        # A column of small numbers may be a count of the rows.
        ids = [
            i for i in free if mostly(table, i, lambda cell: cell in self.ids and not re.fullmatch(r"\d{1,3}", cell))
        ]
        addresses = [i for i in free if mostly(table, i, _ADDRESS.fullmatch)]
        if len(addresses) > 1 or len(ids) > 1:
            role, found = ("email", addresses) if len(addresses) > 1 else ("id", ids)
            one, other = (quoted(table.headings[i], 80) for i in found[:2])
            raise InputError(
                f"both {one} and {other} could be the column that identifies the student. Add --heading {role}=HEADING."
            )
        for index in addresses:
            table = _with_heading(table, index, "Email address")
        for index in set(ids) - set(addresses):
            warnings.append(
                f"{source}: the column {quoted(table.headings[index], 80)} is taken to hold the students' ids. If "
                "another column does, add --heading id=HEADING."
            )
            table = _with_heading(table, index, "Student ID")
        return table


def guessed_time(source: str, heading: str) -> str:
    return (
        f"{source}: the column {quoted(heading, 80)} is taken to be the time of handing in. If another column is, add "
        "--heading time=HEADING."
    )


def mostly(table: Table, column: int, fits: Callable[[str], object]) -> bool:
    """Whether more than half of a column's filled cells fit."""
    cells = [cell for cell in _cells(table, column) if cell]
    return 2 * sum(bool(fits(cell)) for cell in cells) > len(cells)


def _cells(table: Table, column: int) -> list[str]:
    return [row(column % len(table.headings)) for row in table.rows]


def _with_heading(table: Table, column: int, heading: str) -> Table:
    headings = list(table.headings)
    headings[column] = heading
    return replace(table, headings=headings)


def _ends_with_time_of_download(table: Table) -> bool:
    """Know Moodle's gradebook in any language by its last column, which counts seconds."""
    cells, last = _cells(table, -1), len(table.headings) - 1
    if last < 3 or last in IdentityColumns(table.headings).used or not cells:
        return False
    return all(re.fullmatch(r"[12]\d{9}", cell) for cell in cells) and int(max(cells)) - int(min(cells)) < 3600


def _worksheet_headings(table: Table) -> list[str] | None:
    """Know a foreign Moodle worksheet by its layout, which is the same in every language.

    It starts with numbered participants. The grade is followed by the maximum, and that, two or three columns on, by
    the times of handing in and of grading. What lies between and after those is the online text and the comments.
    """
    if table.column("maximumgrade") is not None and table.column("identifier") is not None:
        return None
    labels = {match[1] if (match := re.fullmatch(r"(\D+)\d+", cell)) else "" for cell in _cells(table, 0)}
    if len(labels) != 1 or (len(label := labels.pop()) < 5 and label.isascii()):
        return None
    columns = [set(_cells(table, index)) for index in range(len(table.headings))]
    times = [i for i, cells in enumerate(columns) if all(cell == "-" or looks_like_a_time(cell) for cell in cells)]
    maxima = [
        index
        for index, cells in enumerate(columns)
        if len(cells) == 1 and re.fullmatch(r"[\d.,]+", min(cells)) and index > 2 and {index + 2, index + 3} & {*times}
    ]
    if not maxima or heading_key(table.headings[0]) == "studentid":
        return None
    handed_in, *graded = (index for index in times if index > maxima[-1])
    headings = [_TRANSLATIONS.get(heading_key(heading), heading) for heading in table.headings[:handed_in]]
    headings += ["Last modified (submission)", *["Feedback comments"] * (len(columns) - handed_in - 1)]
    headings[0], headings[maxima[-1] - 1], headings[maxima[-1]] = "Moodle participant", "Grade", "Maximum Grade"
    if graded:
        headings[graded[0]] = "Last modified (grade)"
    # Only with anonymous marking does the status come second, in place of the name.
    if maxima[-1] > 3 and headings[1] != "Status":
        headings[1] = "Full name"
    return headings
