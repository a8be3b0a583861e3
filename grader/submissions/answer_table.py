"""Answer tables: a row for each submission and a column for each part, typed by hand or from a form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.digests import digest
from grader.identity import IdentityColumns, clean
from grader.papers import Papers
from grader.submissions.files import corrupt
from grader.submissions.model import Origin, Outcome, Refusal, Submission
from grader.submissions.timestamps import Clock, Times
from grader.tables.reading import Table, heading_key
from solver.errors import InputError, listed, quoted

_TIMES = (
    *("lastmodifiedtime", "completiontime", "timestamp", "submitted", "submittedat", "submissiontime"),
    *("submissiondate", "datesubmitted", "completed", "time", "date"),
)
_VARIANTS = ("variant", "variantcode", "version", "examversion")
_OF_NO_CONCERN = {"", "id", "starttime", "score", "totalscore", "totalpoints", "quizfeedback", "section", "name2"}


@dataclass(frozen=True)
class TableReader:
    papers: Papers
    clock: Clock
    warnings: list[str]

    def recognise(self, headings: Sequence[str]) -> int:
        if len(headings) < 2:
            return 0
        identity = IdentityColumns(headings)
        says_whose = identity.columns or {*map(heading_key, headings)} & {*_VARIANTS}
        return len(identity.used) + 10 * sum(bool(self.papers.part_headed(h)) for h in headings) if says_whose else 0

    def has_answers(self, table: Table) -> bool:
        return any(map(self.papers.part_headed, table.headings))

    def submissions(self, table: Table, origin: Origin) -> Iterator[Submission | Refusal]:
        keys = {heading_key(heading) for heading in table.headings}
        if keys >= {"total", "max", "status"}:
            yield Refusal(origin, Outcome.IGNORED, "These are grades, not answers.")
            return
        if not table.rows:
            yield Refusal(origin, Outcome.NO_ANSWERS, "The table has headings but no rows. Download it again.")
            return
        identity = IdentityColumns(table.headings)
        parts = {
            i: part
            for i, h in enumerate(table.headings)
            if i not in identity.used and (part := self.papers.part_headed(h))
        }
        self._warn_of_columns(table, origin, identity, parts)
        # A table that a student uploaded cannot vouch for its own times.
        clocks = [] if origin.claim else [table.column(key) for key in _TIMES if key in keys]
        stamps = [next(filter(None, (row(column).strip("-") for column in clocks)), "") for row in table.rows]
        times = self._times(stamps, [str(identity.claims(row)[:1]) for row in table.rows], origin)
        variant, assignment = table.column(*_VARIANTS), table.column("assignment")
        for row, stamp, time in zip(table.rows, stamps, times, strict=True):
            series = f"{origin.source} {table.sheet}"
            here = replace(origin, source=f"{origin.source}, {table.place(row)}", series=series, place=row.line)
            here = replace(here, fingerprint=digest(*(row(column) for column in range(len(row.cells)) if row(column))))
            here = here if len(table.rows) == 1 else replace(here, file_name="")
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
            yield submission

    def _warn_of_columns(self, table: Table, origin: Origin, identity: IdentityColumns, parts: dict[int, str]) -> None:
        known = {*_OF_NO_CONCERN, *_TIMES, *_VARIANTS, "assignment"}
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
                f"{origin.source}: these columns name no part and were not used: {listed(unused[:20])}."
            )
        if absent := [f"{p.number} ({p.name})" for p in self.papers.parts if p.points and p.name not in parts.values()]:
            self.warnings.append(f"{origin.source} has no column for {listed(absent)}, which count as blank.")

    def _times(self, stamps: list[str], owners: list[str], origin: Origin) -> Times:
        """An open order of day and month is asked for only if it changes something."""
        deadline = self.papers.policy.deadline

        def ranking(times: Times) -> dict[str, list[int]]:
            return _ranking([deadline.instant(time) if time else 0 for time in times], owners)

        def matters(one: Times, other: Times) -> bool:
            return bool(deadline.due) or ranking(one) != ranking(other)

        return self.clock.read_column(stamps, origin.source, self.warnings, matters)


def _ranking(instants: list[float], owners: list[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for index in sorted(range(len(instants)), key=instants.__getitem__):
        rows[owners[index]].append(index)
    return rows
