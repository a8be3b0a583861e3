"""Reading what a person typed into `review.csv`."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from grader.digests import digest as digest
from grader.directory import Directory
from grader.identity import Claim, clean
from grader.papers import Papers
from grader.results.model import PLACES, Notice
from grader.tables.reading import Row, Table, heading_key, read_tables
from solver.errors import InputError, at, quoted
from solver.exact import Exact, exact, rounded, simplest

COLUMNS = ("student_id", "part", "answer", "reason", "score", "comment", "meant", "out_of", "name", "check")
# A row for this "part" gives, as its score, the number of days or hours late.
LATE = "late"
SETTLED = "Settled"

_SCORE = r"\+?(\d{0,9}[.,]?\d{1,20}(?:E[-+]0\d)?) ?(?:(%)|(?:/|out of) ?(\d{1,9}(?:[.,]\d{1,9})?))?"


@dataclass(frozen=True)
class Entry:
    """A row that a person has written in. `share` is the score as a share of the part's points.

    The cells `from_site` were filled in on the site, which keeps them. They are not copied into `review.csv`.
    """

    cells: Mapping[str, str]
    share: Exact | None = None
    out_of: str = ""
    from_site: frozenset[str] = frozenset()

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def typed(self) -> dict[str, str]:
        return {column: text for column, text in self.cells.items() if column not in self.from_site}

    @property
    def decides(self) -> bool:
        return self.share is not None or bool(self["meant"])

    def is_about(self, notice: Notice) -> bool:
        return self["answer"] == notice.source and self["reason"][:25] == notice.reason[:25]

    @property
    def decision(self) -> str:
        return digest(str(self.share), self["meant"])


@dataclass
class Overrides:
    """`loose` rows name no part of a current student. They are kept, and not applied.

    An entry `from_site` holds for one answer alone, so its key ends with that answer's digest.
    """

    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)
    loose: list[Entry] = field(default_factory=list)
    extra_columns: list[str] = field(default_factory=list)
    from_site: dict[tuple[str, str, str], Entry] = field(default_factory=dict)

    def entry(self, student_id: str, part: str, seen: str = "") -> Entry | None:
        """A mark in `review.csv` goes before the site's. A comment there is added to the site's mark."""
        typed, site = self.entries.get((student_id, part)), self.from_site.get((student_id, part, seen))
        if not (typed and site) or typed.decides:
            return typed or site
        cells = {**typed.cells, **site.cells, "comment": typed["comment"] or site["comment"]}
        return Entry(cells, site.share, from_site=site.from_site - typed.cells.keys())

    def read(self, path: Path, papers: Papers, directory: Directory, warnings: list[str]) -> None:
        """Add the rows of `path`. They replace those of any file read before."""
        with at(path):
            tables = read_tables(path, _recognise)
            if not tables:
                raise InputError(
                    'the headings "student_id", "part" and "score" are not all there. Put them back, or delete '
                    "the file to give up what was typed in it."
                )
            table, lines = tables[0], dict[tuple[str, str], str]()
            for row in table.rows:
                with at(table.place(row)):
                    table.check_width(row)
                    self._add(self._cells(table, row), papers, directory, lines, table.place(row), warnings)

    def _cells(self, table: Table, row: Row) -> dict[str, str]:
        ours = {heading_key(column): column for column in COLUMNS}
        names = [ours.get(heading_key(h)) or h.strip() or f"column {i}" for i, h in enumerate(table.headings, 1)]
        cells = {name: text for index, name in enumerate(names) if (text := row(index))}
        self.extra_columns += [name for name in cells if name not in (*COLUMNS, *self.extra_columns)]
        return cells

    def _add(
        self,
        cells: dict[str, str],
        papers: Papers,
        directory: Directory,
        lines: dict[tuple[str, str], str],
        place: str,
        warnings: list[str],
    ) -> None:
        entry = Entry(cells)
        points = {part.name: part.points for part in papers.parts}
        part = LATE if entry["part"].lower() == LATE else papers.part_named(entry["part"]) or ""
        student_id = _student_id(entry, part, directory)
        if (student_id, part) not in lines and entry["reason"].startswith(SETTLED):
            self.entries.pop((student_id, part), None)  # so that emptying a mark in a later file undoes it
        if not any(entry[column] for column in ("score", "comment", "meant", *self.extra_columns)):
            return
        if part == LATE and not entry["score"]:
            part = ""
        if not student_id or (part != LATE and part not in points):
            if entry["score"] or entry["meant"]:
                fault = f"student {quoted(entry['student_id'])}" if not student_id else f"part {quoted(entry['part'])}"
                fault = (
                    f"there is no {fault}"
                    if entry["part"]
                    else "a score needs a row of its own, with a part such as 1a"
                )
                warnings.append(f"review.csv, {place}: {fault}, so the row is kept but not applied.")
            self.loose += [] if entry in self.loose else [entry]
            return
        entry = scored(entry, None if part == LATE else points[part])
        key = (student_id, part)
        earlier = self.entries.get(key) if key in lines else None
        if earlier and earlier.decides and entry.decides and earlier.decision != entry.decision:
            raise InputError(f"{lines[key]} gives another mark to {quoted(student_id)} for {part}. Delete one row.")
        if earlier:
            leading = entry if entry.decides else earlier
            comments = dict.fromkeys(filter(None, (earlier["comment"], entry["comment"])))
            merged = {**earlier.cells, **entry.cells, **leading.cells, "comment": " ".join(comments)}
            entry = Entry(merged, leading.share, leading.out_of)
        self.entries[key], lines[key] = entry, place


def _recognise(headings: Sequence[str]) -> int:
    keys = set(map(heading_key, headings))
    return len(keys & set(map(heading_key, COLUMNS))) if keys >= {"studentid", "part", "score"} else 0


def _student_id(entry: Entry, part: str, directory: Directory) -> str:
    """The check cell tells whose row it was before a spreadsheet changed the id."""
    text = clean(entry["student_id"])
    for student in directory.lookalikes(text):
        if entry["check"].startswith(digest(student.id, part)):
            return student.id
    match = directory.find(Claim("id", text))
    return match.student.id if match else ""


def scored(entry: Entry, points: Exact | None) -> Entry:
    """A score keeps its share of the part if the part is reweighted later. Lateness has no points."""
    if not entry["score"]:
        return entry
    if points is None:
        return Entry(entry.cells, _number(entry["score"], None))
    with at("out_of"):
        out_of = _number(entry["out_of"], None) if entry["out_of"] else points
    if rounded(out_of, PLACES) == rounded(points, PLACES) or not out_of:
        out_of = points
    score = _number(entry["score"], out_of)
    if rounded(score, PLACES) == rounded(out_of, PLACES):
        score = out_of
    if out_of and score > out_of:
        raise InputError(f"the score {entry['score']} is too high. Give from 0 to {rounded(out_of, PLACES)}.")
    return Entry(entry.cells, simplest(Fraction(score) / out_of) if out_of else 0, rounded(out_of, PLACES))


def _number(text: str, out_of: Exact | None) -> Exact:
    """`2.5`, `2,5`, `50%`, or `3/5` for three out of five."""
    match = re.fullmatch(_SCORE, unicodedata.normalize("NFKC", text))
    if not match:
        raise InputError(
            f"{quoted(text)} is not a score. Write a number from 0 up, such as 2.5. (A spreadsheet turns 1/2 into "
            'a date.) To have an answer marked, type it under "meant".'
        )
    number = exact(match[1].replace(",", "."))
    if match[2] and out_of is None:
        raise InputError(f"{quoted(text)} will not do here. For lateness, give the number of days or hours.")
    if match[2] and out_of is not None:
        return simplest(Fraction(number * out_of, 100))
    if match[3] and (out_of is None or rounded(out_of, PLACES) != rounded(exact(match[3].replace(",", ".")), PLACES)):
        raise InputError(f"{quoted(text)} could be a fraction of a point or a share of the part. Write a decimal.")
    return number
