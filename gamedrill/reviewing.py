"""The decisions for one run of `grade`: those in the results folder and those on the site, kept in step."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path

from gamedrill.output import Output
from grader.decisions.model import Decision, Decisions
from grader.directory import Directory
from grader.papers import Papers
from grader.results.batch import Batch
from grader.results.model import ClassResult
from grader.results.records import Record
from grader.review.memory import Memory
from grader.review.merging import add_copy, with_the_site
from grader.review.model import Check, Review
from grader.review.reading import Reader, review_table
from grader.review.writing import Writer
from grader.spread import in_turn
from grader.submissions.site_database import Entry, add_unless_changed
from grader.tables.writing import to_csv
from solver.errors import InputError, at, listed, some_of

TABLE, MEMORY = "review.csv", ".review-memory.json"
_WORKBOOKS = ("review.xlsx", "review.xls", "review.ods")


class Reviewing:
    """`log` is the site's, or None if its database is not among the submissions."""

    def __init__(
        self,
        output: Output,
        papers: Papers,
        directory: Directory,
        batch: Batch,
        earlier: Record | None,
        log: Sequence[Entry] | None,
        warnings: list[str],
    ) -> None:
        self._output, self._papers, self._log, self._warnings = output, papers, log, warnings
        self._memory = self._remembered(earlier)
        undecided: Callable[[str], ClassResult] = cache(
            lambda student: batch.grade([directory.students[student]], Decisions(), in_turn, [])
        )
        self._review = self._read(Reader(papers, directory, self._memory, undecided, warnings))
        if log is None:
            self._bases = {key: line.base for key, line in self._review.lines.items() if line.base}
            self._news: list[Decision] = []
            self.decisions = Decisions(line.decision for line in self._review.lines.values())
            return
        latest = {entry.decision.key: entry.decision for entry in log}
        self._bases = {key: each.stamp for key, each in latest.items() if not each.is_empty}
        merged = with_the_site(self._review, log)
        self._news, self.decisions = merged.news, Decisions(merged.decisions.values())
        if merged.overruling:
            warnings.append(f"review.csv overrules the site's marks for {_named(merged.overruling)}.")
        self._warn_of_deleted_rows()

    @contextmanager
    def telling_the_site(self, database: Path, students: Collection[str]) -> Iterator[None]:
        """Gives the site the table's decisions about `students`, and takes them back if the block fails."""
        log, now = self._log or (), datetime.now().astimezone()
        news = [Entry(each, now, made_on_the_site=False) for each in self._news if each.student in students]
        try:
            is_added = not news or add_unless_changed(database, news, len(log))
        except InputError as error:
            lacking = _named([each.decision for each in news])
            self._warnings.append(f"The site does not have the marks in review.csv for {lacking}. {error}")
            news, is_added = [], True
        if not is_added:
            raise InputError("A mark that review.csv changes was changed on the site just now. Grade again.")
        for each, *_ in news:
            self._bases.pop(each.key, None)
            self._bases |= {} if each.is_empty else {each.key: each.stamp}
        try:
            yield
        except BaseException:
            before = {entry.decision.key: entry for entry in log}
            restored = [
                before.get(each.key, Entry(each.withdrawn(), now, False))._replace(time=now) for each, *_ in news
            ]
            if restored:
                add_unless_changed(database, restored, len(log), own=news)
            raise

    def write(self, result: ClassResult) -> None:
        writer = Writer(self._papers, result, self._review, self._bases)
        self._output.write(TABLE, to_csv(writer.table()))
        self._output.write(MEMORY, writer.memory(self._memory).encoded())

    def _remembered(self, earlier: Record | None) -> Memory:
        if data := self._output.take_in(MEMORY):
            with at(self._output.folder / MEMORY):
                return Memory.read(data)
        return Memory.from_results(earlier) if earlier else Memory()

    def _read(self, reader: Reader) -> Review:
        review = Review()
        for name in (TABLE, *_WORKBOOKS):
            if (data := self._output.take_in(name)) is None:
                continue
            with at(self._output.folder / name):
                table = review_table(data)
                if table is None:
                    raise InputError(
                        'the headings "student_id", "part" and "score" are not all there. Put them back, or move '
                        "the file away to give up what was typed in it."
                    )
                if name == TABLE:
                    review = reader.read(table, name)
                else:
                    add_copy(review, reader.read(table, name), name, self._memory, self._warnings)
            if name != TABLE:
                self._output.remove(name)
                kept_as = self._keep(name, data)
                self._warnings.append(f"What was typed into {name} is now in {TABLE}. The file is kept as {kept_as}.")
            elif table.has_title:
                kept_as = self._keep(name, data)
                self._warnings.append(f"{name} had text above its headings, which is kept only in {kept_as}.")
        self._warn_of_other_copies()
        return review

    def _keep(self, name: str, data: bytes) -> str:
        names = (f"review-imported-{number}{Path(name).suffix}" for number in count(1))
        kept_as = next(each for each in names if not (self._output.folder / each).exists())
        self._output.write(kept_as, data, lasting=True)
        return kept_as

    def _warn_of_other_copies(self) -> None:
        files = (path.name for path in sorted(self._output.folder.iterdir()) if path.is_file())
        copies = [name for name in files if "review" in name.lower() and not name.startswith((".", "~$"))]
        if others := [n for n in copies if n not in (TABLE, *_WORKBOOKS) and not n.startswith("review-imported-")]:
            self._warnings.append(
                f"Marks typed into {some_of(others)} are not read. Save them as {listed((TABLE, *_WORKBOOKS), 'or')}."
            )

    def _warn_of_deleted_rows(self) -> None:
        shown = (
            Decision(row.student, row.matter, c.subject)
            for row in self._memory.rows
            if (c := Check.read(row.check)).base
        )
        if back := [each for each in shown if each.key not in self._review.lines and each.key in self._bases]:
            self._warnings.append(
                f"The rows for {_named(back)} were gone from review.csv, and have come back from the site. "
                "To take a decision back, empty what was typed in its row."
            )


def _named(decisions: Sequence[Decision]) -> str:
    return some_of([f"{each.student} {each.matter or 'notice'}" for each in decisions])
