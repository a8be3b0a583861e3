"""Each file as submissions, or as a refusal that says why not."""

from collections.abc import Iterable, Iterator

from grader.papers import Papers
from grader.submissions.answer_file import parse_answer_file
from grader.submissions.answer_table import TableReader
from grader.submissions.documents import is_document, text_of
from grader.submissions.files import File, corrupt
from grader.submissions.model import Outcome, Refusal, Submission
from grader.submissions.timestamps import Clock, DateOrder, UnclearTimesError
from grader.tables.reading import Table, parse_tables
from grader.tables.workbooks import is_workbook
from solver.errors import InputError, listed, quoted

_OUR_PAGE = b'name="generator" content="gamedrill"'


def collect(
    files: Iterable[File | Refusal], papers: Papers, date_order: DateOrder | None, warnings: list[str]
) -> Iterator[Submission | Refusal]:
    """A corrupt file is refused by itself, and the rest go on."""
    tables = TableReader(papers, Clock(date_order, papers.policy.deadline.timezone), warnings)
    for file in files:
        if isinstance(file, Refusal):
            yield file
            continue
        try:
            yield from list(_contents(file, papers, tables))
        except InputError as error:
            yield corrupt(file.origin, error)
        except UnclearTimesError as error:
            raise InputError(str(error)) from None


def _contents(file: File, papers: Papers, reader: TableReader) -> Iterator[Submission | Refusal]:
    origin, data = file.origin, file.data
    if _OUR_PAGE in data[:2000]:
        reason = "This is the sheet itself, which holds no answers. Ask for the file that its Download button gives."
        yield Refusal(origin, Outcome.NO_ANSWERS, reason)
        return
    could_be_table = not is_document(data) and not origin.file_name.lower().endswith((".html", ".htm", ".rtf"))
    tables = parse_tables(data, reader.recognise) if could_be_table else []
    if any(map(reader.has_answers, tables)):
        for table in filter(reader.has_answers, tables):
            yield from reader.submissions(table, origin)
        return
    text = "" if is_workbook(data) else text_of(data, origin.file_name)
    submissions = parse_answer_file(text, origin, papers)
    if any(submission.answers or submission.assignment for submission in submissions):
        yield from submissions
    else:
        reason = _why_no_answers(file, text, tables, papers)
        yield Refusal(origin, Outcome.NO_ANSWERS, reason, tuple(submissions[0].claims))


def _why_no_answers(file: File, text: str, tables: list[Table], papers: Papers) -> str:
    part, name = papers.parts[0], file.origin.file_name.lower()
    if name.endswith("_link.html"):
        return "This is a link, not answers. Ask for the answer file."
    if tables or is_workbook(file.data) or name.endswith((".csv", ".tsv")):
        found = f" Its headings are {listed(map(quoted, tables[0].headings[:8]))}." if tables else ""
        return f'A table needs a "student_id" column, and columns such as "{part.number}" or "{part.name}".{found}'
    if not text.strip():
        return "It is empty. Ask for it again."
    return f'No answers were found. Each needs a line that starts with its part, such as "{part.number}:".'
