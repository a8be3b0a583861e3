"""Reading the students' rows in tables of marks. All their faults are reported at once."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from grader.decisions.scores import PLACES, Score, look_alike, plain_number, value_of
from grader.hand_marks.model import HandMark, Marked
from grader.hand_marks.tables import TOTALS, VARIANTS, MarkColumn, MarkTable
from grader.issued.papers import Papers
from grader.roster.directory import Directory, resembles
from grader.roster.identity import Claim, clean
from grader.roster.students import Student
from grader.submissions.attribution import variant_key
from inputs.errors import InputError, at
from inputs.phrasing import listed, quoted
from inputs.tables.reading import Row
from solver.exact import Exact, rounded

_FAULTS_SHOWN = 20
_NO_MARK = ("", "-", "–", "—")


class RowReader:
    """With `takes_anyone`, as in an exam in versions with no roster, an id that is not known is a new student's."""

    def __init__(self, papers: Papers, directory: Directory, takes_anyone: bool, warnings: list[str]) -> None:
        self._papers, self._directory, self._takes_anyone, self._warnings = papers, directory, takes_anyone, warnings
        self._by_variant = {variant_key(paper.variant): paper for paper in papers.papers}
        self._newcomers: dict[str, Student] = {}

    def read(self, tables: Iterable[MarkTable]) -> dict[str, Marked]:
        """Give the marks by student id. A student may be in several tables, but in each only once."""
        students, faults = dict[str, Marked](), []
        for table in tables:
            places: dict[str, str] = {}
            for row in table.table.rows:
                place = f"{table.source}, {table.table.place(row)}"
                try:
                    with at(place):
                        self._add(students, places, table, row, place)
                except InputError as error:
                    faults.append(str(error))
        if faults:
            more = [f"There are {len(faults) - _FAULTS_SHOWN:,} more."] * (len(faults) > _FAULTS_SHOWN)
            raise InputError("\n".join([*faults[:_FAULTS_SHOWN], *more]))
        return students

    def _add(self, students: dict[str, Marked], places: dict[str, str], table: MarkTable, row: Row, place: str) -> None:
        table.table.check_width(row)
        try:
            student = self._student(table.identity.claims(row), table.identity.name(row), place)
        except InputError:
            if all(row(column.at) in _NO_MARK for column in table.columns):
                return
            raise
        if (first := places.setdefault(student.id, table.table.place(row))) != table.table.place(row):
            raise InputError(f"{quoted(student.id)} is also on {first}. Keep one row, or correct the id.")
        marks = _marks_in(row, table.columns, place)
        blank = dict.fromkeys(part for column in table.columns for part in column.target.parts if part not in marks)
        variant = self._variant(clean(row(table.table.column(*VARIANTS))), student)
        marked = Marked(student.name, variant, (place,), marks, tuple(blank))
        students[student.id] = self._joined(students[student.id], marked) if student.id in students else marked
        self._check_total(row(table.table.column(*TOTALS)), row, table.columns, place)

    def _student(self, claims: Sequence[Claim], name: str, place: str) -> Student:
        directory = self._directory
        matches = [match for match in map(directory.find, claims) if match]
        named = directory.named(name) or (directory.named(claims[0].text) if claims and not matches else None)
        found = {match.student for match in matches} | ({named} if named and matches else set())
        if len(found) > 1:
            ids = listed(sorted(quoted(each.id) for each in found))
            raise InputError(f"the row matches more than one student: {ids}. Correct its id or its name.")
        if found:
            student = found.pop()
            if not resembles(name, student.name):
                raise InputError(
                    f"the id in this row belongs to {quoted(student.name)}, but the name is {quoted(name)}. Correct "
                    "the id or the name."
                )
            if all(match.guessed for match in matches):
                self._warnings.append(f"{place}: {quoted(claims[0].text)} is taken to be {quoted(student.id)}.")
            return student
        if named and not (claims and name):
            self._warnings.append(f"{place}: this row is matched to {quoted(named.id)} by name alone.")
            return named
        if not claims:
            raise InputError("this row has marks but no id. Add the student's id, or delete the row.")
        text = claims[0].text
        if re.fullmatch(r"\d(?:[.,]\d+)?E\+?\d+", text, re.IGNORECASE):
            raise InputError(
                f"a spreadsheet has rounded the id to {text}. Format the column as text, and type the id again."
            )
        if not self._takes_anyone:
            hint = f" It may be {quoted(named.id)}." if named else ""
            raise InputError(
                f"{quoted(text)} does not match exactly one student on the roster.{hint} Correct the id, or add the "
                "student."
            )
        return self._newcomers.setdefault(text.casefold().lstrip("0"), Student(text, name))

    def _variant(self, text: str, student: Student) -> str:
        if text in _NO_MARK:
            return ""
        paper = self._by_variant.get(variant_key(text))
        if self._papers.in_versions and not paper:
            versions = listed((each.variant for each in self._papers.papers), "or")
            raise InputError(f"there is no version {quoted(text)}. Write {versions}.")
        if not paper or not (self._papers.in_versions or paper.student.id == student.id):
            raise InputError(
                f"{quoted(student.id)} does not have the variant {quoted(text)}. Correct the variant, or empty the "
                "cell."
            )
        return paper.variant

    def _joined(self, one: Marked, other: Marked) -> Marked:
        if one.variant and other.variant and one.variant != other.variant:
            raise InputError(f"{one.places[0]} gives this student version {one.variant}. Correct one of the two.")
        for part, mark in other.marks.items():
            if (earlier := one.marks.get(part, mark)).share != mark.share:
                raise InputError(
                    f"{earlier.place} gives another mark for {self._papers.numbers[part]}. Keep only one of the two "
                    "marks."
                )
        marks = other.marks | one.marks
        blank = tuple(part for part in dict.fromkeys(one.blank + other.blank) if part not in marks)
        return Marked(one.name or other.name, one.variant or other.variant, one.places + other.places, marks, blank)

    def _check_total(self, total: str, row: Row, columns: Sequence[MarkColumn], place: str) -> None:
        filled = [column for column in columns if row(column.at) not in _NO_MARK]
        parts = {column.target.name for column in filled}
        addends = [c for c in filled if not (c.target.is_problem and parts & c.target.parts.keys())]
        with suppress(InputError):
            added = sum(plain_number(row(column.at)) for column in addends)
            if not look_alike(plain_number(total), added):
                self._warnings.append(
                    f"{place}: the marks add up to {rounded(added, PLACES)}, not {total}. The total is not used."
                )


def _marks_in(row: Row, columns: Sequence[MarkColumn], place: str) -> dict[str, HandMark]:
    """A problem's mark gives each of its parts the same share. Beside the parts' own marks, it has to be their sum."""
    marks: dict[str, HandMark] = {}
    for column in sorted(columns, key=lambda each: each.target.is_problem):
        target, text = column.target, row(column.at)
        if text in _NO_MARK or not target.points:
            continue
        with at(f"column {quoted(column.heading)}"):
            share, parts = _share(text, column.out_of), {name: each for name, each in target.parts.items() if each}
            # A formula that adds up the parts' empty cells gives 0, which is no mark.
            has_own_columns = target.is_problem and any(each.target.name in parts for each in columns)
            if marks.keys().isdisjoint(parts) and (share or not has_own_columns):
                marks |= dict.fromkeys(parts, HandMark(share, place, target.is_problem))
                continue
            added = sum(marks[name].share * points for name, points in parts.items() if name in marks)
            # Each of the marks may have been rounded.
            if abs(Fraction(added) - share * target.points) > Fraction(len(parts) + 1, 2 * 10**PLACES):
                raise InputError(
                    f"problem {target.number} has the mark {text}, but the marks of its parts add up to "
                    f"{rounded(added, PLACES)}. Give either the problem's mark or the marks of its parts, and empty "
                    "the other cells."
                )
    return marks


def _share(text: str, out_of: Exact) -> Exact:
    try:
        Score.read(text)
    except InputError:
        raise InputError(
            f"{quoted(text)} is not a mark. Write a number from 0 to {rounded(out_of, PLACES)}, or leave the cell "
            "empty if there is no mark."
        ) from None
    return value_of(text, "", out_of) or 0
