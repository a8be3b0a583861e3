"""Decisions of format 1 about documents, whose formatting was then written out in another way."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from grader.decisions.subjects import core_of
from grader.results.model import ClassResult
from grader.results.records import Record
from grader.review.memory import Memory
from grader.review.model import Review

_DOCUMENTS = (".docx", ".html", ".htm", ".rtf")


def follow_documents(review: Review, record: Record, as_it_is_now: Callable[[str], ClassResult]) -> list[str]:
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
        if not is_same_file or _words(p.answer for p in then.parts.values()) != _words(
            m.answer for m in now.marks.values()
        ):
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
