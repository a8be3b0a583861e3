"""Decisions of format 1, which wrote documents out in another way, and did not record what was in a scan."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import PureWindowsPath

from grader.decisions.model import ATTEMPT, LATE
from grader.decisions.subjects import UNKNOWN, circumstances_of, core_of
from grader.issued.policy import Deadline
from grader.results.attempts import joined
from grader.results.model import ClassResult
from grader.results.records import Record
from grader.review.memory import Memory
from grader.review.model import Review
from grader.submissions.attribution import Attempt
from grader.submissions.files import MOODLE_MARK
from grader.submissions.model import Receipt
from grader.submissions.stale_downloads import by_uploader, upload_key
from inputs.grouping import grouped
from inputs.phrasing import some_of

_DOCUMENTS = (".docx", ".html", ".htm", ".rtf")


def upgrade(review: Review, record: Record, as_it_is_now: Callable[[str], ClassResult]) -> Iterator[str]:
    """Ties the decisions in `review` to today's subjects where `record` allows it, and gives warnings."""
    if students := _follow_documents(review, record, as_it_is_now):
        yield (
            f"This version of gamedrill shows the formatting in the documents of {some_of(students)} differently. The "
            "words are the same, so your marks still apply."
        )
    if students := _doubt_scans(review, record, as_it_is_now):
        yield (
            f"Some files of {some_of(students)} could not be read, and the last run did not record their contents. "
            "The files still have the same names, so your marks still apply. If you have downloaded them again, check "
            "that none was replaced."
        )
    if students := _charged_without_a_time(review, record):
        yield (
            f"The last run did not record which due time applied when you gave {some_of(students)} a late penalty. If "
            "the due time has changed since then, correct those rows."
        )


def upload_times_in(record: Record, inputs: Sequence[Attempt | Receipt], deadline: Deadline) -> dict[str, int]:
    """The times of the last run's uploads to Moodle. It took no fingerprints, so files go by names and answers."""
    uploads, times = by_uploader(inputs), {}
    uploaded = (each for each in inputs if isinstance(each, Attempt) and each.origin.claim in uploads)
    attempts = grouped(uploaded, lambda each: each.student.id)
    files = grouped(record.inputs, lambda each: each.student_id)
    for then in record.students:
        own = attempts[then.student_id]
        if not (own and (claim := own[0].origin.claim) and then.submitted and MOODLE_MARK in then.source):
            continue
        words = _words(part.answer for part in then.parts.values())
        now = (_words(whole.submission.answers.get(part, "") for part in then.parts) for whole, _ in joined(own))
        given = Counter(_name(each.origin.source) for each in uploads[claim])
        key = upload_key(uploads[claim])
        is_same = words in now and given <= Counter(_name(each.source) for each in files[then.student_id])
        times[key if is_same else key.split()[0]] = int(deadline.instant(datetime.fromisoformat(then.submitted)))
    return times


def _charged_without_a_time(review: Review, record: Record) -> list[str]:
    """The students whose charge for lateness no clock can check."""
    rulings = (line.decision for line in review.lines.values() if line.decision.matter == LATE)
    charged = {each.student for each in rulings if each.value}
    return [each.student_id for each in record.students if each.student_id in charged and not each.submitted]


def _doubt_scans(review: Review, record: Record, as_it_is_now: Callable[[str], ClassResult]) -> list[str]:
    """Reopens marks for blanks where an unread file has a new name. Gives the students whose files have none."""
    known, unchanged = {(each.student_id, _name(each.source)) for each in record.inputs}, []
    for key, line in review.lines.items():
        student, matter, core = key
        if not line.decision.decides or matter in (LATE, ATTEMPT) or circumstances_of(line.decision.subject):
            continue
        now = as_it_is_now(student)
        subject = now.subjects[student][matter]
        if core_of(subject) != core or not circumstances_of(subject):
            continue
        unread = (each for each in now.receipts if each.student_id == student and each.outcome.needs_a_person)
        if all((student, _name(each.source)) in known for each in unread):
            unchanged.append(student)
        else:
            review.lines[key] = replace(line, decision=replace(line.decision, subject=core + UNKNOWN))
    return list(dict.fromkeys(unchanged))


def _name(source: str) -> str:
    return PureWindowsPath(source).name


def _follow_documents(review: Review, record: Record, as_it_is_now: Callable[[str], ClassResult]) -> list[str]:
    """Keeps decisions with a document that has the same name and the same words. Gives the students concerned."""
    before, followed = Memory.from_results(record).subjects, []
    decided = {line.decision.student for line in review.lines.values() if not line.decision.is_empty}
    for then in (each for each in record.students if each.student_id in decided):
        student = then.student_id
        if not then.source.lower().endswith(_DOCUMENTS):
            continue
        (now,) = as_it_is_now(student).students
        time = now.submitted.isoformat() if now.submitted else None
        is_same_file = (now.source, now.paper.variant, time) == (then.source, then.variant, then.submitted)
        words = _words(part.answer for part in then.parts.values())
        if not is_same_file or words != _words(mark.answer for mark in now.marks.values()):
            continue
        for matter, old in before[student].items():
            new = core_of(now.subjects.get(matter, old))
            if new != old and (line := review.lines.pop((student, matter, old), None)):
                review.lines[student, matter, new] = replace(line, decision=replace(line.decision, subject=new))
                followed.append(student)
    return list(dict.fromkeys(followed))


def _words(answers: Iterable[str]) -> list[str]:
    """Each answer's letters, digits and signs, without the marks that stand for formatting."""
    return [re.sub(r"\[[a-z -]+[:\]]|[\s\]^_()]", "", answer) for answer in answers]
