"""The decisions for one run of `grade`: those in the results folder and those on the site, kept in step."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from gamedrill.output import Output
from grader.decisions.model import Decision, Decisions, Key
from grader.issued.papers import Papers
from grader.parallel import in_turn
from grader.results.batch import Batch
from grader.results.model import ClassResult
from grader.results.records import Record
from grader.review.copies import add_copy, added_marks, lacking
from grader.review.memory import Memory
from grader.review.merging import with_the_site
from grader.review.model import Review, named
from grader.review.page_owners import PageOwners, cells_of, owners_in
from grader.review.reading import Reader, review_tables
from grader.review.upgrading import upgrade, upload_times_in
from grader.review.writing import Writer, replaced_table
from grader.roster.directory import Directory
from grader.submissions.attribution import Attempt
from grader.submissions.model import Receipt
from grader.submissions.site_database import Entry, add_unless_changed
from grader.submissions.stale_downloads import doubt_lost_extensions, doubt_lost_times, doubt_mismatches
from inputs.errors import InputError, at
from inputs.phrasing import listed, some_of
from inputs.tables.writing import to_csv

TABLE, REPLACED, MEMORY = "review.csv", "earlier-decisions.csv", ".review-memory.json"
_WORKBOOKS = ("review.xlsx", "review.xls", "review.ods")


def page_owners(output: Output, pages: Mapping[str, str]) -> PageOwners:
    """Give the ids that people have typed for scanned pages. `pages` gives the subjects by source."""
    rows = []
    for name in (TABLE, *_WORKBOOKS) if pages else ():
        if (data := output.take_in(name)) is not None:
            with at(output.folder / name):
                rows += cells_of(review_tables(data))
    return owners_in(rows, pages)


class Reviewing:
    """`log` is the site's, or None if its database is not among the submissions. `pages` is as for `page_owners`."""

    def __init__(
        self,
        output: Output,
        papers: Papers,
        directory: Directory,
        batch: Batch,
        earlier: Record | None,
        log: Sequence[Entry] | None,
        warnings: list[str],
        pages: Mapping[str, str],
    ) -> None:
        self._output, self._papers, self._log, self._warnings = output, papers, log, warnings
        self._memory = self._remembered(earlier)
        undecided: Callable[[str], ClassResult] = cache(
            lambda student: batch.grade([directory.students[student]], Decisions(), in_turn, [])
        )
        self.seen_notices, self._earlier = self._memory.seen_notices, earlier
        self._imported, self._upload_times = self._memory.imported, self._memory.upload_times
        self._extended, self.traces = self._memory.extended, batch.traces(self._memory.traces)
        # What the first table that was read lacks, before any workbook is added to it.
        self._lacking: list[Key] = []
        self._review = self._read(Reader(papers, directory, self._memory, undecided, warnings, pages))
        # Of a table and a workbook that disagree, it is known only now which one counts.
        self.page_owners = owners_in(
            [*(line.cells for line in self._review.lines.values()), *self._review.loose], pages
        )
        if earlier and self._memory.cells is None:
            warnings += upgrade(self._review, earlier, undecided)
        latest = {entry.decision.key: entry.decision for entry in log or ()}
        self._warn_of_what_is_lacking(latest)
        if log is None:
            self._bases = {key: line.base for key, line in self._review.lines.items() if line.base}
            self._news: list[Decision] = []
            self.decisions = Decisions(line.decision for line in self._review.lines.values())
            return
        self._bases = {key: each.stamp for key, each in latest.items() if not each.is_empty}
        merged = with_the_site(self._review, log, self._memory)
        self._news, self.decisions = merged.news, Decisions(merged.decisions.values())
        if merged.overruling:
            warnings.append(
                "The marks in review.csv replace the marks that were given on the site for "
                f"{named(each.key for each in merged.overruling)}."
            )

    def doubt_stale_downloads(self, inputs: Sequence[Attempt | Receipt]) -> None:
        """Adds doubts to the inputs that are at odds with those of earlier runs."""
        deadline = self._papers.policy.deadline
        if self._earlier and self._memory.cells is None:
            self._upload_times = upload_times_in(self._earlier, inputs, deadline)
        self._upload_times = doubt_mismatches(inputs, self._upload_times, deadline)
        doubt_lost_times(inputs, self._upload_times, deadline)
        self._extended = doubt_lost_extensions(inputs, self._extended, deadline)

    @contextmanager
    def telling_the_site(self, database: Path, students: Collection[str]) -> Iterator[None]:
        """Gives the site the table's decisions about `students`, and takes them back if the block fails."""
        log, now = self._log or (), datetime.now().astimezone()
        news = [Entry(each, now, made_on_the_site=False) for each in self._news if each.student in students]
        try:
            is_added = not news or add_unless_changed(database, news, len(log))
        except InputError as error:
            names = named(each.decision.key for each in news)
            self._warnings.append(f"The site does not have the marks in review.csv for {names}. {error}")
            news, is_added = [], True
        if not is_added:
            raise InputError("Someone has just changed a mark on the site that review.csv also changes. Grade again.")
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
        memory = replace(
            writer.memory(self._memory),
            upload_times=self._upload_times,
            extended=self._extended,
            imported=self._imported,
            traces=self.traces,
        )
        self._output.write(MEMORY, memory.encoded())
        if memory.replaced:
            self._output.write(REPLACED, to_csv(replaced_table(memory)))
        self._warn_of_idle_rows(result)

    def _remembered(self, earlier: Record | None) -> Memory:
        if data := self._output.take_in(MEMORY):
            with at(self._output.folder / MEMORY):
                return Memory.read(data)
        if data := self._output.take_in(REPLACED):
            self._output.remove(REPLACED)
            kept_as = self._keep(REPLACED, data, "earlier-decisions")
            self._warnings.append(
                f"{MEMORY} is missing, so a new {REPLACED} has been started. The old one is kept as {kept_as}."
            )
        return Memory.from_results(earlier) if earlier else Memory()

    def _read(self, reader: Reader) -> Review:
        review = None
        for name in (TABLE, *_WORKBOOKS):
            if (data := self._output.take_in(name)) is None:
                continue
            with at(self._output.folder / name):
                if not (tables := review_tables(data)):
                    raise InputError(
                        'the file needs the headings "student_id", "part" and "score", and at least one is missing. '
                        "Put the headings back. If you do not need what was typed in the file, you can move it out of "
                        "the folder instead."
                    )
                if review is None:
                    review = reader.read(tables, name)
                    self._lacking = lacking(review, self._memory)
                else:
                    self._add_copy(review, reader.read(tables, name), name)
            if name != TABLE:
                self._output.remove(name)
                kept_as = self._keep(name, data)
                self._warnings.append(f"What was typed into {name} is now in {TABLE}. The file is kept as {kept_as}.")
            elif tables[0].has_title:
                kept_as = self._keep(name, data)
                self._warnings.append(f"{name} had text above its headings, which is kept only in {kept_as}.")
        self._warn_of_other_copies()
        if review is None:
            self._lacking = lacking(Review(), self._memory)
        return review or Review()

    def _add_copy(self, review: Review, copy: Review, name: str) -> None:
        differences = add_copy(review, copy, self._memory)
        self._imported = self._imported | added_marks(copy)
        if differences.left_out:
            self._warnings.append(
                f"{name} has no mark for {named(differences.left_out)}, but an earlier workbook added marks there. "
                "Those marks still apply. If one of them was withdrawn, or was meant for another row, delete it in "
                f"{TABLE}."
            )
        if differences.replaced:
            self._warnings.append(f"{name} changes what {TABLE} had for {named(differences.replaced)}.")
        if differences.outdated:
            self._warnings.append(
                f"{name} is from an earlier run, and differs from {TABLE} for {named(differences.outdated)}. "
                f"Those rows stay as they are in {TABLE}, so change them there."
            )

    def _keep(self, name: str, data: bytes, stem: str = "review-imported") -> str:
        names = (f"{stem}-{number}{Path(name).suffix}" for number in count(1))
        kept_as = next(each for each in names if not (self._output.folder / each).exists())
        self._output.write(kept_as, data, lasting=True)
        return kept_as

    def _warn_of_other_copies(self) -> None:
        files = (path.name for path in sorted(self._output.folder.iterdir()) if path.is_file())
        copies = [name for name in files if "review" in name.lower() and not name.startswith((".", "~$"))]
        if others := [n for n in copies if n not in (TABLE, *_WORKBOOKS) and not n.startswith("review-imported-")]:
            self._warnings.append(
                f"Marks typed into {some_of(others)} are not read. To use those marks, save the file as "
                f"{listed((TABLE, *_WORKBOOKS), 'or')}."
            )

    def _warn_of_what_is_lacking(self, on_the_site: Collection[Key]) -> None:
        still = set(lacking(self._review, self._memory))
        keys = [key for key in self._lacking if key in still]
        said = f"{TABLE} is an older copy, or rows were deleted from it. It differs from what the last run had for"
        if back := [key for key in keys if key in on_the_site]:
            self._warnings.append(
                f"{said} {named(back)}. The decisions that the site has are restored, unless you have changed or "
                "emptied their rows. Check those rows."
            )
        if gone := [key for key in keys if key not in on_the_site]:
            self._warnings.append(
                f"{said} {named(gone)}. If you did not intend that, copy the missing entries back from {REPLACED}."
            )

    def _warn_of_idle_rows(self, result: ClassResult) -> None:
        added = {key for key, line in self._review.lines.items() if line.is_added and line.decision.decides}
        if idle := [item.key for item in result.review if item.key in added and not item.counts]:
            self._warnings.append(
                f"The new rows for {named(idle)} are about an attempt that does not count. {TABLE} shows which "
                "attempt counts."
            )
