"""Filling in a course system's downloaded gradebook with the whole term."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gamedrill.site.course.course import Course
from gamedrill.site.course.plan import PLAN
from gamedrill.site.course.term import UNSETTLED, Column, Standing, Status, Term
from grader.gradebooks.filling import Gradebook
from grader.roster.columns import Columns
from grader.roster.directory import Directory
from inputs.errors import InputError
from inputs.phrasing import listed, quoted, some_of

_WHY_LEFT = {
    "provisional": "whose work still needs review",
    "missing": "who handed in nothing. To give them 0, ask for missing work to count as zero",
    "open": "who can still hand in",
    "excused": "whose work is excused",
    "no sheet": "for whom there is no sheet yet",
}


class Upload(NamedTuple):
    """`filled` says which assignment went into which column."""

    name: str
    content: bytes
    filled: list[str]


def filled_gradebook(course: Course, term: Term, path: Path, missing_as_zero: bool, warnings: list[str]) -> Upload:
    """Fill in each column that clearly belongs to an assignment. Only marks that are final go in."""
    if doubts := [*(f"{gap}, so correct that first." for gap in term.gaps), *map(str, term.namesakes)]:
        raise InputError(" ".join(("The gradebook was not filled in, because some marks may be missing.", *doubts)))
    book = Gradebook(path, Columns(), warnings)
    wanted = [
        (column.title, _names(column), standings)
        for column, standings in zip(term.columns, term.standings, strict=True)
    ]
    if heading := course.plan.total_column:
        wanted.append(("The term's total", [heading], _totals(term)))
    claims: dict[int, list[tuple[str, list[Standing]]]] = defaultdict(list)
    unplaced: list[tuple[str, list[Standing]]] = []
    for title, names, standings in wanted:
        try:
            column = book.column_titled(names)
        except InputError as error:
            warnings.append(str(error))
        else:
            (unplaced if column is None else claims[column]).append((title, standings))
    unplaced += [each for column in list(claims) if len(claims[column]) > 1 for each in claims.pop(column)]
    remedy = (
        "In the course system, give the column the assignment's title. Or the instructor can type its heading under "
        f'"Gradebook column" in Course settings, which is the setting "column" in {PLAN}.'
    )
    if not claims:
        raise InputError(" ".join((f"{path.name}: no column can be filled in.", *warnings, remedy)))
    if unplaced:
        warnings.append(f"No column clearly belongs to {listed(quoted(title, 100) for title, _ in unplaced)}. {remedy}")
    results = {column: _ready(*claim, missing_as_zero, warnings) for column, (claim,) in claims.items()}
    name, content = book.filled(results, Directory([row.student for row in term.rows]), warnings)
    warnings[:] = dict.fromkeys(warnings)
    filled = [f"{title} is in {quoted(book.table.headings[at], 200)}." for at, ((title, _),) in claims.items()]
    return Upload(name, content, filled)


def _names(column: Column) -> list[str]:
    return [column.listed.planned.column] if column.listed.planned.column else [column.id, column.title]


def _totals(term: Term) -> list[Standing]:
    return [
        Standing(
            row.student,
            "excused" if row.term.total is None else "graded" if row.is_final else _holding_back(row.standings),
            row.term.total or 0,
            row.term.max,
        )
        for row in term.rows
    ]


def _holding_back(standings: Sequence[Standing]) -> Status:
    return next((each.status for each in standings if each.status in UNSETTLED), "provisional")


def _ready(title: str, standings: Sequence[Standing], missing_as_zero: bool, warnings: list[str]) -> list[Standing]:
    ready = ("graded", "missing") if missing_as_zero else ("graded",)
    for status, why in _WHY_LEFT.items():
        if status not in ready and (ids := [each.student.id for each in standings if each.status == status]):
            warnings.append(f"{title} is not filled in for {some_of(ids)}, {why}.")
    return [each for each in standings if each.status in ready]
