"""Answer tables: a row for each submission and a column for each part, typed by hand or from a form."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.digests import digest
from grader.issued.papers import Papers
from grader.roster.columns import Columns, guessed_time, mostly
from grader.roster.identity import IdentityColumns, clean
from grader.submissions import canvas_quiz
from grader.submissions.files import File, corrupt
from grader.submissions.key_copies import rows_as_in_key
from grader.submissions.model import Origin, Outcome, Refusal, Submission
from grader.submissions.statuses import doubts_on_status, report_of_row
from inputs.errors import InputError
from inputs.grouping import grouped
from inputs.phrasing import listed, quoted
from inputs.tables.reading import Row, Table, heading_key, parse_tables
from inputs.tables.workbooks import is_workbook
from inputs.timestamps import Clock, Times, UnclearTimesError, looks_like_a_time

_TIMES = (
    *("lastmodifiedtime", "completiontime", "timestamp", "submitted", "submittedat", "submissiontime"),
    *("submissiondate", "datesubmitted", "completed", "time", "date"),
)
_NAMED_TIME = "timeofhandingin"
_VARIANTS = ("variant", "variantcode", "version", "examversion")
_STATUSES = ("status", "state", "submissionstatus")
_LATENESS = ("late", "islate", "lateness", "latenesshms")
_OF_NO_CONCERN = {"", "id", "starttime", "score", "totalscore", "totalpoints", "quizfeedback", "section", "name2"}
_ANOTHER_TIME = re.compile(r"start|due|deadline|exten|grade|marked|stat(?:us|e)|late")


@dataclass(frozen=True)
class TableReader:
    """With `passes_over_keys`, a copy of the build's key is used only if it was given by its own name."""

    papers: Papers
    clock: Clock
    warnings: list[str]
    columns: Columns = field(default_factory=Columns)
    passes_over_keys: bool = False

    def tables_in(self, file: File) -> list[Table]:
        """The file's tables, under the English headings that they are read by."""
        tables = [self._in_english(table, file.origin) for table in parse_tables(file.data, self._recognise)]
        if not tables and (is_workbook(file.data) or file.origin.file_name.lower().endswith((".csv", ".tsv"))):
            foreign = parse_tables(file.data, lambda headings: len(self._parts(headings)) if len(headings) > 1 else 0)
            tables = [self._in_english(table, file.origin) for table in foreign]
            return [table for table in tables if IdentityColumns(table.headings).columns]
        return tables

    def _renamed(self, headings: Sequence[str]) -> list[str]:
        return self.columns.renamed(
            canvas_quiz.plain_headings(headings) if canvas_quiz.is_analysis(headings) else headings
        )

    def _recognise(self, headings: Sequence[str]) -> int:
        if len(headings) < 2:
            return 0
        headings = self._renamed(headings)
        identity = IdentityColumns(headings)
        says_whose = identity.columns or {*map(heading_key, headings)} & {*_VARIANTS}
        return len(identity.used) + 10 * sum(bool(self.papers.part_headed(h)) for h in headings) if says_whose else 0

    def _parts(self, headings: Sequence[str]) -> dict[int, str]:
        used = IdentityColumns(headings).used
        return {i: part for i, h in enumerate(headings) if i not in used and (part := self.papers.part_headed(h))}

    def _in_english(self, table: Table, origin: Origin) -> Table:
        if canvas_quiz.is_analysis(table.headings):
            table = replace(table, rows=list(map(canvas_quiz.plain_row, table.rows)))
        table = replace(table, headings=self._renamed(table.headings))
        if not (parts := self._parts(table.headings)):
            return table
        if not origin.claim and table.column(_NAMED_TIME, *_TIMES) is None:
            table = self._with_time(table, parts, origin)
        return self.columns.with_identity(table, parts, origin.source, self.warnings)

    def _with_time(self, table: Table, parts: dict[int, str], origin: Origin) -> Table:
        """Look for a column of times, where no heading says that it is one."""
        headings = list(table.headings)
        found = [i for i in range(len(headings)) if i not in parts and mostly(table, i, looks_like_a_time)]
        # Microsoft Forms counts its responses, and then gives the times of starting and of finishing.
        if found[:2] == [1, 2] and heading_key(headings[0]) == "id":
            self.warnings.append(guessed_time(origin.source, headings[2]))
            return replace(table, headings=[headings[0], "Start time", "Completion time", *headings[3:]])
        found = [index for index in found if not _ANOTHER_TIME.search(heading_key(headings[index]))]
        if len(found) == 1:
            self.warnings.append(guessed_time(origin.source, headings[found[0]]))
            headings[found[0]] = "Timestamp"
        elif len(found) > 1 and self.papers.policy.deadline.due:
            choices = listed((quoted(headings[index], 80) for index in found), "or")
            raise UnclearTimesError(
                f"{origin.source}: the time of handing in could be under {choices}. Add --heading time=HEADING."
            )
        return replace(table, headings=headings)

    def has_answers(self, table: Table) -> bool:
        return any(map(self.papers.part_headed, table.headings))

    def submissions(self, table: Table, file: File) -> Iterator[Submission | Refusal]:
        origin, keys = file.origin, {heading_key(heading) for heading in table.headings}
        if keys >= {"total", "max", "status"}:
            yield Refusal(origin, Outcome.IGNORED, "These are grades, not answers.")
            return
        if not table.rows:
            yield Refusal(origin, Outcome.NO_ANSWERS, "The table has headings but no rows. Download it again.")
            return
        identity, parts = IdentityColumns(table.headings), self._parts(table.headings)
        as_in_key = rows_as_in_key(table, parts, self.papers) if self.passes_over_keys and not file.is_named else {}
        if 2 * sum(as_in_key.values()) > len(as_in_key):
            reason = (
                "It is a copy of the key, answers.csv. To grade it anyway, name the file itself in the command, and "
                "not its folder."
            )
            self.warnings.append(f"{origin.source} was not graded. {reason}")
            yield Refusal(origin, Outcome.NO_ANSWERS if origin.claim else Outcome.IGNORED, reason)
            return
        self._warn_of_columns(table, origin, identity, parts)
        # A table that a student uploaded cannot vouch for its own times.
        time_keys = [] if origin.claim else [_NAMED_TIME] if _NAMED_TIME in keys else _TIMES
        clocks = [table.column(key) for key in time_keys if key in keys]
        stamps = [next(filter(None, (row(column).strip("-") for column in clocks)), "") for row in table.rows]
        owners = [str(identity.claims(row)[:1]) for row in table.rows]
        times = self._times(stamps, owners, origin)
        variant, assignment = table.column(*_VARIANTS), table.column("assignment")
        status, lateness = (None if origin.claim else table.column(*known) for known in (_STATUSES, _LATENESS))
        after_a_gap = _after_a_gap(table, owners) if self.papers.policy.attempt != "latest" else set()
        for row, stamp, time in zip(table.rows, stamps, times, strict=True):
            here = _origin_of(row, table, origin)
            try:
                table.check_width(row)
            except InputError as error:
                yield corrupt(here, error, identity.claims(row))
                continue
            submission = Submission(
                here, {}, identity.claims(row), identity.name(row), clean(row(assignment)), clean(row(variant)), time
            )
            for column, part in parts.items():
                submission.add(part, row(column))
            submission.unread_time = "" if time else stamp
            submission.report = report_of_row("The table", clean(row(status)), clean(row(lateness)), self.clock)
            submission.doubts += doubts_on_status("The table", clean(row(status)))
            if row.line in after_a_gap:
                submission.doubts.append(
                    "The attempt's number shows that this student made an earlier attempt, which is not in the "
                    "table. Download every attempt, since the earlier one might count."
                )
            if as_in_key.get(row.line):
                submission.doubts.append(
                    "Its table has the headings of the key, answers.csv, and this row has exactly the same answers "
                    "as the key. Check that they are the student's own."
                )
            yield submission

    def _warn_of_columns(self, table: Table, origin: Origin, identity: IdentityColumns, parts: dict[int, str]) -> None:
        known = {*_OF_NO_CONCERN, *_TIMES, _NAMED_TIME, *_VARIANTS, *_STATUSES, *_LATENESS, "assignment", "attempt"}
        unused = [
            quoted(heading)
            for index, heading in enumerate(table.headings)
            if index not in {*parts, *identity.used}
            and heading_key(heading) not in known
            and not heading.startswith(("Points - ", "Feedback - "))
            and not heading.endswith(("[Score]", "[Feedback]"))
        ]
        if unused:
            self.warnings.append(
                f"{origin.source}: these columns were not used, because their headings are not parts: "
                f"{listed(unused[:20])}."
            )
        if absent := [f"{p.number} ({p.name})" for p in self.papers.parts if p.points and p.name not in parts.values()]:
            self.warnings.append(
                f"{origin.source} has no column for {listed(absent)}, so those answers count as blank."
            )

    def _times(self, stamps: list[str], owners: list[str], origin: Origin) -> Times:
        """An open order of day and month is asked for only if it changes something."""
        deadline = self.papers.policy.deadline

        def ranking(times: Times) -> dict[str, list[int]]:
            instants = [deadline.instant(time) if time else 0 for time in times]
            return grouped(sorted(range(len(times)), key=instants.__getitem__), owners.__getitem__)

        def matters(one: Times, other: Times) -> bool:
            return bool(deadline.due) or ranking(one) != ranking(other)

        return self.clock.read_column(stamps, origin.source, self.warnings, matters)


def _origin_of(row: Row, table: Table, origin: Origin) -> Origin:
    filled = (row(column) for column in range(len(row.cells)) if row(column))
    return replace(
        origin,
        source=f"{origin.source}, {table.place(row)}",
        file_name=origin.file_name if len(table.rows) == 1 else "",
        series=f"{origin.source} {table.sheet}",
        place=row.line,
        is_row=True,
        fingerprint=digest(*filled, *(origin.claim or ())),
    )


def _after_a_gap(table: Table, owners: list[str]) -> set[int]:
    """The lines of the numbered attempts for which the table does not have all of the student's earlier ones."""
    column, numbers = table.column("attempt"), defaultdict[str, dict[int, int]](dict)
    for row, owner in zip(table.rows, owners, strict=True):
        if re.fullmatch(r"\d{1,2}", row(column)):
            numbers[owner][row.line] = int(row(column))
    return {line for own in numbers.values() for line, n in own.items() if set(range(1, n)) - set(own.values())}
