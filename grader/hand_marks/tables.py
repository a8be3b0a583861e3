"""Finding the tables of marks in a file, and what each of their columns holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from grader.decisions.scores import PLACES, look_alike, plain_number
from grader.hand_marks.headings import Target, Targets
from grader.roster.columns import Columns
from grader.roster.identity import IdentityColumns
from inputs.errors import InputError, at
from inputs.phrasing import quoted, some_of
from inputs.tables.reading import Row, Table, heading_key, read_tables
from solver.exact import Exact, rounded

VARIANTS = ("variant", "variantcode", "version", "examversion")
TOTALS = ("total", "totalscore", "totalpoints", "totalmarks", "sum")
_OF_NO_CONCERN = re.compile(
    r"(?:sub)?total.*|sum|max.*|outof|percent(?:age)?|grade|score|sections?|group|tutorial|room|seat|year|date|no|nr|"
    r"row|id|status|submission.*|comments?|notes?|remarks?"
)
_MAXIMA = re.compile(r"max(?:imum)?(?:points|marks?|score)?|outof|(?:points|marks)(?:possible|available)?|fullmarks")
_SUMMARY = re.compile(r"(?:class)?(?:average|avg|mean|median)|totals?|sum|min(?:imum)?|sd|stdev|stddev|count")


class MarkColumn(NamedTuple):
    at: int
    heading: str
    target: Target
    out_of: Exact


@dataclass(frozen=True)
class MarkTable:
    """`table` has only the students' rows."""

    source: str
    table: Table
    identity: IdentityColumns
    columns: Sequence[MarkColumn]


@dataclass(frozen=True)
class TableFinder:
    """`former` says what the marks for each part or problem were out of in earlier runs."""

    targets: Targets
    renaming: Columns
    former: Mapping[str, Exact]
    warnings: list[str]

    def tables_in(self, path: Path) -> list[MarkTable]:
        with at(path):
            if not (tables := read_tables(path, self._recognise)):
                raise InputError(
                    'no table of marks was found. It needs a column headed "student_id", and a column for each part '
                    'or problem, with a heading such as "1a" or "2". If the ids have another heading, add --heading '
                    "id=HEADING."
                )
            return [self._laid_out(replace(t, headings=self.renaming.renamed(t.headings)), str(path)) for t in tables]

    def _recognise(self, headings: Sequence[str]) -> int:
        used = IdentityColumns(headings := self.renaming.renamed(headings)).used
        return sum(bool(self.targets.headed(h)) for i, h in enumerate(headings) if i not in used) if used else 0

    def _laid_out(self, table: Table, source: str) -> MarkTable:
        if {"total", "max", "status"} <= set(map(heading_key, table.headings)):
            raise InputError(
                "this is a table of grades that gamedrill wrote, and it gives 0 to students who handed in nothing. "
                "Copy the marks that were given by hand into a separate table."
            )
        identity = IdentityColumns(table.headings)
        maxima = [row for row in table.rows if _is_labelled(row, identity, _MAXIMA)]
        rows = [row for row in table.rows if row not in maxima and not _is_labelled(row, identity, _SUMMARY)]
        table, columns, others = replace(table, rows=rows), dict[str, MarkColumn](), []
        for index, heading in enumerate(table.headings):
            if index in identity.used or heading_key(heading) in VARIANTS:
                continue
            if not (found := self.targets.headed(heading)):
                others.append(index)
                continue
            target, stated = found
            with at(f"column {quoted(heading)}"):
                if twin := columns.get(target.name):
                    raise InputError(
                        f"the column {quoted(twin.heading)} is also for {target.number}. Keep only one of the two "
                        "columns."
                    )
                # A row of maxima below the students' may be their highest marks.
                if stated is None and maxima and maxima[0](index) and not (rows and rows[0].line < maxima[0].line):
                    stated = plain_number(maxima[0](index))
                out_of = self._out_of(target, stated, source) if any(row(index) for row in rows) else target.points
            columns[target.name] = MarkColumn(index, heading, target, out_of)
        self._check_unused(table, others, source)
        return MarkTable(source, table, identity, list(columns.values()))

    def _out_of(self, target: Target, stated: Exact | None, source: str) -> Exact:
        points, former = rounded(target.points, PLACES), self.former.get(target.name, target.points)
        if not target.points:
            self.warnings.append(f"{source}: {target.number} has no points now, so its marks are not used.")
        elif stated is None and former != target.points:
            then = rounded(former, PLACES)
            raise InputError(
                f"{target.number} is now worth {points}, but its marks were out of {then} at the last run. To say "
                f'what the marks are out of, change the column\'s heading to "{target.number} (out of {then})" or '
                f'"{target.number} (out of {points})".'
            )
        elif stated == 0:
            raise InputError(f"marks cannot be out of 0. {target.number} is worth {points}.")
        elif stated and not look_alike(stated, target.points):
            self.warnings.append(
                f"{source}: the marks for {target.number} are out of {rounded(stated, PLACES)}, but it is worth "
                f"{points}, so the marks are scaled to fit."
            )
            return stated
        return target.points

    def _check_unused(self, table: Table, indices: Sequence[int], source: str) -> None:
        """Refuse a column of numbers that names no part, since they may be marks."""
        unused = []
        for index in indices:
            heading, cells = table.headings[index], [row(index) for row in table.rows if row(index)]
            key = heading_key(heading)
            if not cells or _OF_NO_CONCERN.fullmatch(key) or (not key and (index == 0 or heading.strip())):
                continue
            name = quoted(heading) if key else f"number {index + 1}"
            if any(re.fullmatch(r"[-+]?[\d.,]+%?", cell) for cell in cells):
                raise InputError(
                    f"the column {name} holds numbers, but its heading is not a part or a problem. Change the heading "
                    'to a number from the sheet, such as "1a" or "2", or to "notes" if the column holds no marks. To '
                    "record lateness, use review.csv."
                )
            unused.append(name)
        if unused:
            self.warnings.append(
                f"{source}: these columns were not used, because their headings are not parts: {some_of(unused)}."
            )


def _is_labelled(row: Row, identity: IdentityColumns, label: re.Pattern[str]) -> bool:
    """Tell whether a row has such a label in place of a student. One who is called Max has an id as well."""
    cells = [heading_key(row(index)) for index in identity.used if row(index)]
    return bool(cells) and all(map(label.fullmatch, cells))
