"""Filling in a course system's own downloaded gradebook, so that it can be uploaded again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Protocol

from grader.gradebooks.course_systems import could_be_another, mentioning, system_of, titled
from grader.issued.papers import Papers
from grader.results.model import PLACES
from grader.roster.columns import Columns
from grader.roster.directory import Directory
from grader.roster.identity import IdentityColumns
from grader.roster.students import Student, is_summary, read_class_list
from inputs.errors import InputError
from inputs.phrasing import counted, listed, quoted, some_of
from inputs.tables.reading import MAX_FILE, Row, csv_rows, heading_key
from inputs.tables.workbooks import is_workbook
from inputs.tables.writing import csv_text, inert
from inputs.text import decode, read_bytes
from solver.exact import Exact, exact, rounded

_POINTS = re.compile(r"-?\d{1,9}(?:[.,]\d{1,9})*")
_NO_GRADE = re.compile(r"-?|needs (?:grading|marking).*|in progress.*|missing|mi", re.IGNORECASE)
_EXCUSED = re.compile(r"ex|n/a|excused|exempt(?:ed)?", re.IGNORECASE)
_NOT_IN_POINTS = re.compile(r"(?:in)?complete|pass|fail|[A-F][-+]?", re.IGNORECASE)


class Total(Protocol):
    """What a gradebook needs of a student's result."""

    @property
    def student(self) -> Student: ...
    @property
    def total(self) -> Exact: ...
    @property
    def max(self) -> Exact: ...


class Gradebook:
    """`table` is the file as it came, and `in_english` the same rows under the headings that they are read by."""

    def __init__(self, path: Path, columns: Columns, warnings: list[str]) -> None:
        self.path, self._named = path, columns.named.get("grade")
        self.table, self.in_english = read_class_list(path, columns, warnings)
        self.identity = IdentityColumns(self.in_english.headings)
        self.system = system_of([*self.table.headings, *self.in_english.headings])

    @cached_property
    def _points_rows(self) -> list[Row]:
        return [row for row in self.table.rows[:3] if "pointspossible" in map(heading_key, row.cells)]

    def _entries(self) -> Iterator[tuple[Row, Student]]:
        for row in self.table.rows:
            claims = self.identity.claims(row)
            if claims and not self.identity.is_furniture(row) and not is_summary(self.identity, row):
                yield row, Student(claims[0].text, self.identity.name(row), tuple(claims))

    def students(self) -> list[Student]:
        return [student for _, student in self._entries()]

    def grade_column(self, wanted: str | None, papers: Papers, warnings: list[str]) -> int:
        """The column that is asked for, or that bears the assignment's title or id, or the only one."""
        return self._in_points(self._column_named(wanted or self._named, papers, warnings))

    def column_titled(self, names: Sequence[str]) -> int | None:
        """Give the one column that clearly bears one of `names`, if there is one."""
        free = {i: heading.strip() for i, heading in enumerate(self.table.headings) if i not in self.identity.used}
        titles = {i: title for i in free if (title := self.system.title_in(self.in_english.headings[i]))}
        found = sorted({*titled({i: free[i] for i in titles}, names), *titled(titles, names)})
        found = found or [i for i in mentioning(titles, names) if not could_be_another(titles, i, names)]
        return self._in_points(found[0]) if len(found) == 1 else None

    def _in_points(self, column: int) -> int:
        words = [row(column) for row, _ in self._entries() if _NOT_IN_POINTS.fullmatch(row(column))]
        if words or self.in_english.column("scale") is not None:
            raise InputError(
                f"{self.path}: the column {quoted(self.table.headings[column], 80)} does not take points, but grades "
                f"{f'such as {quoted(words[0])}' if words else 'from a scale'}. Set the assignment to be graded in "
                "points and download it again, or leave out --gradebook and work from grades.csv."
            )
        return column

    def _column_named(self, wanted: str | None, papers: Papers, warnings: list[str]) -> int:
        free = {i: heading.strip() for i, heading in enumerate(self.table.headings) if i not in self.identity.used}
        titles = {i: title for i in free if (title := self.system.title_in(self.in_english.headings[i]))}
        headings = free if wanted == self._named and wanted else {i: free[i] for i in titles}
        names = [wanted] if wanted else [papers.assignment, papers.title]
        found = [i for i, heading in headings.items() if heading == wanted]
        found = found or sorted({*titled(headings, names), *titled(titles, names)})
        if not found and (found := mentioning(titles, names)) and not wanted:
            if len(found) > 1 or could_be_another(titles, found[0], names):
                raise self._which_column(list(titles))
            warnings.append(
                f"The grades go into {quoted(free[found[0]], 80)}, the only column that mentions this assignment. If "
                "that is the wrong column, name the right one with --column."
            )
        if not found and not wanted and len(titles) == 1:
            found = list(titles)
            if heading_key(titles[found[0]]) != "grade":
                warnings.append(
                    f"The grades go into {quoted(free[found[0]], 80)}, the only grade column. Check that it is the "
                    "right column."
                )
        if len(found) != 1:
            raise self._which_column(found or list(titles))
        return found[0]

    def _which_column(self, candidates: list[int]) -> InputError:
        choices = listed((quoted(self.table.headings[index], 200) for index in candidates), "or")
        remedy = (
            f"Add --column with {choices}"
            if choices
            else "Create the assignment in your course system and download the gradebook again, or add --heading "
            "grade=HEADING"
        )
        return InputError(f"{self.path}: it is not clear which column is for this assignment. {remedy}.")

    def _maximum(self, column: int, row: Row) -> Exact | None:
        in_heading = re.search(self.system.maximum, self.table.headings[column], re.IGNORECASE)
        points_rows = (r(column) for r in self._points_rows)
        text = in_heading[1] if in_heading else next(points_rows, row(self.in_english.column("maximumgrade")))
        number = re.fullmatch(r"(\d[\d.,]{0,15}?)(?:[.,](\d{1,2}|\d{4,5}|(?<=\.)\d{3}))?", text)
        return exact(f"{re.sub('[.,]', '', number[1])}.{number[2] or 0}") or None if number else None

    def filled(
        self, results: Mapping[int, Sequence[Total]], directory: Directory, warnings: list[str]
    ) -> tuple[str, bytes]:
        """The file's name and content, with the `results` for each column. Every other cell stays as it was."""
        return self._saved({each: self._grades(each, results[each], directory, warnings) for each in results})

    def _grades(
        self, column: int, results: Sequence[Total], directory: Directory, warnings: list[str]
    ) -> dict[int, str]:
        """Give the text to put into the column, by line."""
        heading, grades = quoted(self.table.headings[column], 80), {}
        scales, replaced = set(), set()
        for result, row in self._rows_to_fill(column, results, directory, warnings):
            grade, maximum, out_of = result.total, self._maximum(column, row), rounded(result.max, PLACES)
            if not maximum and result.max:
                scales.add(
                    f"The gradebook does not show how many points {heading} is out of. Check that it is out of "
                    f"{out_of}."
                )
            elif maximum and result.max and (points := rounded(maximum, PLACES)) != out_of:
                grade = Fraction(grade * maximum) / result.max
                scales.add(
                    f"The grades are out of {out_of}, so they are scaled to the {points} points of the gradebook's "
                    f"column {heading}."
                )
            grades[row.line] = rounded(grade, PLACES)
            old = row(column).replace(",", ".")
            if re.fullmatch(r"\d{1,9}(\.\d{1,9})?", old) and rounded(exact(old), PLACES) != grades[row.line]:
                replaced.add(result.student.id)
        warnings += sorted(scales)
        if replaced:
            number = counted(len(replaced), "different grade")
            warnings.append(f"The upload replaces {number} in {heading}, for {some_of(sorted(replaced))}.")
        return grades

    def _rows_to_fill(
        self, column: int, results: Sequence[Total], directory: Directory, warnings: list[str]
    ) -> list[tuple[Total, Row]]:
        """A student who is listed twice, as in two sections, has both rows filled or neither."""
        entries, rows_of, left = list(self._entries()), defaultdict(list), defaultdict(list)
        for (row, entry), student in zip(entries, directory.same_people([e for _, e in entries]), strict=True):
            if student:
                rows_of[student.id].append(row)
            elif [claim.kind for claim in entry.claims] == ["moodle"]:
                left["No graded upload shows who these participants are, so their rows are left unchanged"].append(
                    entry.id
                )
            else:
                left[
                    "These people are in the gradebook but not in this class, so their rows are left unchanged"
                ].append(entry.id)
        to_fill, changeable = [], self.in_english.column("gradecanbechanged")
        for result in results:
            rows, student_id = rows_of[result.student.id], result.student.id
            if not rows:
                left["These students were graded but are not in the gradebook, so the upload leaves them out"].append(
                    student_id
                )
            elif any(_EXCUSED.fullmatch(row(column)) or row(changeable) == "No" for row in rows):
                left[
                    "These students are excused, not assigned or locked in the gradebook, so their rows are left "
                    "unchanged"
                ].append(student_id)
            elif words := [
                r(column) for r in rows if not (_POINTS.fullmatch(r(column)) or _NO_GRADE.fullmatch(r(column)))
            ]:
                fate = (
                    "The gradebook has something other than points for these students, so their rows are left unchanged"
                )
                left[fate].append(f"{student_id} ({quoted(words[0])})")
            else:
                to_fill += [(result, row) for row in rows]
        warnings += [f"{fate}: {some_of(ids)}." for fate, ids in left.items()]
        return to_fill

    def _saved(self, columns: Mapping[int, Mapping[int, str]]) -> tuple[str, bytes]:
        table, rows = self.table, self._cells_as_written()
        decimal_mark = "," if self._has_decimal_commas() else "."
        for column, grades in columns.items():
            for line, grade in grades.items():
                rows[line][column] = grade.replace(".", decimal_mark)
        if self.system.blank_erases:
            rows = {line: cells for line, cells in rows.items() if any(line in each for each in columns.values())}
        both_headings = zip(table.headings, self.in_english.headings, strict=True)
        kept = [
            index
            for index, headings in enumerate(both_headings)
            if index in columns or not any(heading_key(heading) in self.system.left_out for heading in headings)
        ]
        lines = [[cells[index] for index in kept] for cells in (table.headings, *rows.values())]
        text = csv_text(lines, table.delimiter, quote_all=self.system.name == "Blackboard" and table.delimiter == ",")
        encoding = next((name for name in ("utf-16", "utf-8-sig") if table.encoding.startswith(name)), "utf-8")
        keeps_ending = table.delimiter == "\t" and self.path.suffix in (".xls", ".tsv", ".txt")
        return f"upload{self.path.suffix if keeps_ending else '.csv'}", text.encode(encoding)

    def _has_decimal_commas(self) -> bool:
        """Between commas, only a worksheet's own maximum shows it."""
        table, maximum = self.table, self.in_english.column("maximumgrade")
        cells = (cell for row in table.rows for cell in ([row(maximum)] if table.delimiter == "," else row.cells))
        return any(re.fullmatch(r"\d+,\d\d", cell) for cell in cells)

    def _cells_as_written(self) -> dict[int, list[str]]:
        """Each row's cells by its line, with the spaces in front that the reader of tables drops."""
        table = self.table
        rows = {row.line: [*row.cells, *[""] * (len(table.headings) - len(row.cells))] for row in table.rows}
        if table.sheet:
            # A name is mere text in a workbook, but could be run as a formula in CSV. No system imports names.
            for cells in rows.values():
                for index in self.identity.names:
                    cells[index] = inert(cells[index])
        elif not is_workbook(data := read_bytes(self.path, MAX_FILE)):
            for line, cells in csv_rows(decode(data), table.delimiter, keep_spaces=True):
                if [cell.lstrip(" ") for cell in cells] == [cell.lstrip(" ") for cell in rows.get(line, [])]:
                    rows[line] = cells
        return rows
