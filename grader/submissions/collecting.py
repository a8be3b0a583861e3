"""Each file as submissions, or as a refusal that says why not."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from grader.digests import digest
from grader.issued.papers import Papers
from grader.roster.identity import clean
from grader.submissions.answer_file import parse_answer_file
from grader.submissions.answer_table import TableReader
from grader.submissions.blackboard import AttemptReceipt, read_receipt
from grader.submissions.documents import is_document, text_of
from grader.submissions.files import File, corrupt
from grader.submissions.model import Origin, Outcome, Refusal, Submission
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from inputs.tables.reading import Table
from inputs.tables.workbooks import is_workbook
from inputs.text import decode
from inputs.timestamps import Clock, DateOrder, UnclearTimesError

_OUR_PAGE = b'name="generator" content="gamedrill"'
_TIME_FILE = re.compile(r"(?:^|/)submitted/.+/timestamp\.txt$")
_EMPTY = "It is empty. Ask for it again."


def collect(
    files: Iterable[File | Refusal], papers: Papers, date_order: DateOrder | None, warnings: list[str]
) -> list[Submission | Refusal]:
    """Read files of which nothing more is known."""
    return Collector(TableReader(papers, Clock(date_order, papers.policy.deadline.timezone), warnings)).read(files)


class Collector:
    def __init__(self, tables: TableReader) -> None:
        self.tables, self.papers = tables, tables.papers
        # Blackboard's receipts by attempt, and the times in "timestamp.txt" by folder.
        self._receipts: dict[str, AttemptReceipt] = {}
        self._stamps: dict[str, str] = {}

    def read(self, files: Iterable[File | Refusal]) -> list[Submission | Refusal]:
        """A corrupt file is refused by itself, and the rest go on."""
        items: list[Submission | Refusal] = []
        for file in files:
            try:
                items += [file] if isinstance(file, Refusal) else list(self._contents(file))
            except UnclearTimesError:
                raise
            except InputError as error:
                items.append(corrupt(file.origin, error))
        with_files = {item.origin.claim for item in items if not _is_empty_text_box(item)}
        return [
            Refusal(item.origin, Outcome.IGNORED, "The text box was left empty, and a file was uploaded.")
            if _is_empty_text_box(item) and item.origin.claim in with_files
            else self._with_receipt(item)
            for item in items
        ]

    def _with_receipt(self, item: Submission | Refusal) -> Submission | Refusal:
        """Add what the course system has put beside a file: who uploaded it, and when."""
        origin = item.origin
        receipt = self._receipts.get(origin.attempt)
        item = replace(item, origin=receipt.describe(origin)) if receipt else item
        stamp = item.origin.stamp or self._stamps.get(_folder(origin))
        if not stamp:
            return item
        time = self.tables.clock.read_alone(stamp)
        timed = replace(item if isinstance(item, Submission) else Submission(item.origin), time=time)
        timed.unread_time = "" if time else stamp
        return timed if isinstance(item, Submission) else replace(item, envelope=timed)

    def _contents(self, file: File) -> Iterator[Submission | Refusal]:
        origin, data, reader = file.origin, file.data, self.tables
        if _OUR_PAGE in data[:2000]:
            reason = (
                "This is the sheet itself, which holds no answers. Ask for the file that its Download button gives."
            )
            yield Refusal(origin, Outcome.NO_ANSWERS, reason)
            return
        is_named_as_a_receipt = origin.attempt and PurePosixPath(origin.file_name).stem == origin.attempt
        if is_named_as_a_receipt and (receipt := read_receipt(decode(data))):
            yield from self._receipt_contents(origin, receipt)
            return
        if _TIME_FILE.search(origin.file_name) and not origin.claim:
            self._stamps[_folder(origin)] = clean(decode(data[:200]))
            yield Refusal(origin, Outcome.IGNORED, "It gives the time at which this folder was handed in.")
            return
        could_be_table = not is_document(data) and not origin.file_name.lower().endswith((".html", ".htm", ".rtf"))
        tables = reader.tables_in(file) if could_be_table else []
        if any(map(reader.has_answers, tables)):
            for table in filter(reader.has_answers, tables):
                yield from reader.submissions(table, file)
            return
        text = "" if is_workbook(data) else text_of(data, origin.file_name)
        submissions = parse_answer_file(text, origin, self.papers)
        if any(submission.answers or submission.assignment for submission in submissions):
            yield from submissions
        else:
            reason = _why_no_answers(file, text, tables, self.papers)
            yield Refusal(origin, Outcome.NO_ANSWERS, reason, tuple(submissions[0].claims))

    def _receipt_contents(self, origin: Origin, receipt: AttemptReceipt) -> Iterator[Submission | Refusal]:
        self._receipts[origin.attempt] = receipt
        # The receipt also shows the grade, which will differ in a later download.
        origin = replace(origin, fingerprint=digest(origin.attempt, receipt.typed, receipt.comment))
        if receipt.typed:
            text = text_of(receipt.typed.encode(), origin.file_name)
            yield from parse_answer_file(text, origin, self.papers)
        if receipt.comment:
            reason = f"The student wrote a comment on Blackboard, which was not marked: {quoted(receipt.comment, 300)}."
            yield Refusal(origin, Outcome.NO_ANSWERS, reason)
        elif not receipt.typed:
            yield Refusal(origin, Outcome.IGNORED, "It is Blackboard's receipt, which gives the name and the time.")


def _folder(origin: Origin) -> str:
    return origin.source.replace("\\", "/").rpartition("/")[0]


def _is_empty_text_box(item: Submission | Refusal) -> bool:
    """Where Moodle takes both text and files, it writes such a page for everyone who uploaded a file."""
    return isinstance(item, Refusal) and item.reason == _EMPTY and "_assignsubmission_onlinetext" in item.origin.source


def _why_no_answers(file: File, text: str, tables: list[Table], papers: Papers) -> str:
    part, name = papers.parts[0], file.origin.file_name.lower()
    if name.endswith("_link.html"):
        return "This is a link, not answers. Ask for the answer file."
    if tables or is_workbook(file.data) or name.endswith((".csv", ".tsv")):
        found = f" Its headings are {listed(map(quoted, tables[0].headings[:8]))}." if tables else ""
        return f'A table needs a "student_id" column, and columns such as "{part.number}" or "{part.name}".{found}'
    if not text.strip():
        return _EMPTY
    return (
        "No answers were found. Each answer needs a line that starts with the number of its part, such as "
        f'"{part.number}:".'
    )
