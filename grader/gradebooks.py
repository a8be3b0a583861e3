"""Filling in a course system's own downloaded gradebook, so that it can be uploaded again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.directory import Directory
from grader.identity import Claim, IdentityColumns
from grader.papers import Papers
from grader.results.model import PLACES, StudentResult
from grader.roster import Student, recognise_roster
from grader.tables.reading import Row, Table, heading_key, read_tables
from grader.tables.writing import csv_text, inert
from solver.errors import InputError, at, counted, listed, quoted, some_of
from solver.exact import Exact, exact, rounded

# Canvas guards a name as ="...". Nor does a cell that starts with a digit need a guard.
_HARMLESS = re.compile(r'="[^"]*"|\d.*')


@dataclass(frozen=True)
class System:
    """`sign` is a heading that only this system writes. `grades` matches a grade column and finds its title."""

    name: str
    sign: str
    grades: str
    maximum: str = "(?!)"
    left_out: tuple[str, ...] = ()


SYSTEMS = (
    System("Canvas", "sisloginid", r"(.*) \(\d+\)"),
    System("Moodle worksheet", "identifier", r"(Grade)"),
    System(
        "Brightspace",
        "endoflineindicator",
        r"(.*) Points Grade(?: <.*>)?",
        maximum=r"MaxPoints:([\d.,]+)",
        left_out=("lastname", "firstname", "email"),
    ),
    System(
        "Blackboard", ".*totalpts.*", r"(?!(?:Weighted )?Total \[)(.*?) \[Total Pts.*", maximum=r"Total Pts: ([\d.,]+)"
    ),
    System(
        "Moodle gradebook",
        "lastdownloadedfromthiscourse|.*real",
        r"(?!.* total \()(?:[\w ]+: )?(.*) \(Real\)",
        left_out=("lastdownloadedfromthiscourse",),
    ),
    System("table", ".*", r"(.*)"),
)


class Gradebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        with at(path):
            tables = read_tables(path, recognise_roster)
            if not tables:
                raise InputError("no column of ids, logins or addresses was found. Give the file as it was downloaded.")
        self.table: Table = tables[0]
        self.identity = IdentityColumns(self.table.headings)
        keys = [heading_key(heading) for heading in self.table.headings]
        self.system = next(system for system in SYSTEMS if any(re.fullmatch(system.sign, key) for key in keys))

    def _student_rows(self) -> Iterator[tuple[Row, list[Claim]]]:
        for row in self.table.rows:
            if not self.identity.is_furniture(row) and (claims := self.identity.claims(row)):
                yield row, claims

    def students(self) -> list[Student]:
        return [Student(c[0].text, self.identity.name(row), tuple(c)) for row, c in self._student_rows()]

    def grade_column(self, wanted: str | None, papers: Papers, warnings: list[str]) -> int:
        """The column that is asked for, or that bears the assignment's title or id, or the only one."""
        titles = {
            index: match[1]
            for index, heading in enumerate(self.table.headings)
            if index not in self.identity.used and (match := re.fullmatch(self.system.grades, heading.strip()))
        }
        names = {heading_key(wanted)} if wanted else papers.spellings_of_assignment
        found = [i for i, title in titles.items() if names & {heading_key(title), heading_key(self.table.headings[i])}]
        found = found or [index for index, title in titles.items() if names & _phrases(title)]
        if not found and not wanted and len(titles) == 1:
            found = list(titles)
            if (heading := self.table.headings[found[0]]) != "Grade":
                warnings.append(
                    f"Grades go into {quoted(heading, 80)}, the only grade column. Check that it is the one."
                )
        if len(found) != 1:
            choices = listed((quoted(self.table.headings[index], 80) for index in found or titles), "or")
            remedy = f"Add --column with {choices}" if choices else "Create the assignment there, and download it again"
            raise InputError(f"{self.path}: it is not clear which column is for this assignment. {remedy}.")
        return found[0]

    def _maximum(self, column: int, row: Row) -> Exact | None:
        in_heading = re.search(self.system.maximum, self.table.headings[column])
        points_rows = (r(column) for r in self.table.rows[:3] if r(0).casefold() == "points possible")
        text = in_heading[1] if in_heading else next(points_rows, row(self.table.column("maximumgrade")))
        number = re.fullmatch(r"(\d[\d.,]{0,15}?)(?:[.,](\d{1,2}|\d{4,5}|(?<=\.)\d{3}))?", text)
        return exact(f"{re.sub('[.,]', '', number[1])}.{number[2] or 0}") or None if number else None

    def filled(
        self, column: int, results: Sequence[StudentResult], directory: Directory, warnings: list[str]
    ) -> tuple[str, bytes]:
        """The file's name and content, with the grades of `results`. All other rows stay as they were."""
        waiting = {result.student.id: result for result in results}
        rows = {row.line: [*row.cells, *[""] * (len(self.table.headings) - len(row.cells))] for row in self.table.rows}
        commas = self.table.delimiter != "," and any(re.fullmatch(r"\d+,\d\d", c) for r in rows.values() for c in r)
        scales, excused, strangers, replaced = set(), [], [], 0
        for row, claims in self._student_rows():
            student = directory.only(claims)
            strangers += [] if student else [claims[0].text]
            if not student or not (result := waiting.pop(student.id, None)):
                continue
            if row(column).upper() in ("EX", "N/A") or row(self.table.column("gradecanbechanged")) == "No":
                excused.append(student.id)
                continue
            grade, maximum = result.total, self._maximum(column, row)
            if not maximum and result.max:
                scales.add("")
            elif maximum and result.max and rounded(maximum, PLACES) != rounded(result.max, PLACES):
                grade = Fraction(grade * maximum) / result.max
                scales.add(f"from {rounded(result.max, PLACES)} to its {rounded(maximum, PLACES)} points")
            old = row(column).replace(",", ".")
            replaced += bool(re.fullmatch(r"\d{1,9}(\.\d{1,9})?", old)) and rounded(exact(old), PLACES) != rounded(
                grade, PLACES
            )
            rows[row.line][column] = rounded(grade, PLACES).replace(".", "," if commas else ".")
        heading = quoted(self.table.headings[column], 80)
        warnings += [
            f"Grades are scaled to fit the gradebook's column {heading}, {scale}."
            if scale
            else f"The file does not show what {heading} is out of. Check that it is {rounded(results[0].max, PLACES)}."
            for scale in sorted(scales)
        ]
        warnings += [f"The upload replaces {counted(replaced, 'different grade')} in {heading}."] * bool(replaced)
        for ids, fate in (
            (excused, "Excused, not assigned or locked in the gradebook, and left so"),
            (strangers, "In the gradebook but not in this class, and left untouched"),
            (list(waiting), "Graded but not found in the gradebook, so not in the upload"),
        ):
            warnings += [f"{fate}: {some_of(ids)}."] * bool(ids)
        return self._saved(list(rows.values()))

    def _saved(self, rows: list[list[str]]) -> tuple[str, bytes]:
        table = self.table
        kept = [i for i, heading in enumerate(table.headings) if heading_key(heading) not in self.system.left_out]
        # The system has to find its ids as it wrote them, and would take a guard for part of a comment.
        verbatim = {column for _, column in self.identity.columns}
        verbatim |= {index for index, heading in enumerate(table.headings) if "feedback" in heading.lower()}
        lines = [
            [row[i] if i in verbatim or _HARMLESS.fullmatch(row[i]) else inert(row[i]) for i in kept] for row in rows
        ]
        for line in lines[:3]:  # Canvas indents this cell, and the reader has dropped the spaces
            line[0] = re.sub("^(?=Points Possible$)", "    ", line[0])
        quote_all = self.system.name == "Blackboard" and table.delimiter == ","
        text = csv_text([[table.headings[i] for i in kept], *lines], table.delimiter, quote_all=quote_all)
        encoding = (
            "utf-16"
            if table.encoding.startswith("utf-16")
            else "utf-8-sig"
            if table.encoding == "utf-8-sig"
            else "utf-8"
        )
        suffix = (
            self.path.suffix if table.delimiter == "\t" and self.path.suffix in (".xls", ".tsv", ".txt") else ".csv"
        )
        return f"upload{suffix}", text.encode(encoding)


def _phrases(title: str) -> set[str]:
    """Every run of whole words, so that "HW 3: Dominance" is found by "hw3" and "HW 30" is not."""
    words = [heading_key(word) for word in re.split(r"[\W_]+", title)[:20]]
    return {"".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)}
