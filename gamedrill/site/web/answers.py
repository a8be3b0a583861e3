"""Answers as a request carries them, and how each is being read."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from flask import abort, request

from gamedrill.site.web.context import page
from grader.digests import digest
from grader.judges.base import Question
from grader.judges.written import Essay
from grader.marking import Part, is_blank
from grader.reading.errors import UnreadableError
from grader.submissions.site_database import HandedIn


class Reading(NamedTuple):
    """Nothing in it tells whether the answer is right. A blank or a written answer has neither field."""

    read_as: str = ""
    fault: str = ""


def posted(known: Collection[str]) -> dict[str, str]:
    """The fields of the posted form that are `known`, with plain line ends."""
    if request.mimetype not in ("application/x-www-form-urlencoded", "multipart/form-data"):
        abort(415, "Send the answers as a form.")
    return {name: _plain(text) for name, text in request.form.items() if name in known}


def posted_under(prefix: str, known: Iterable[str]) -> list[tuple[str, str]]:
    """Every text that was posted under the prefix and a `known` name, with that name."""
    return [(name, _plain(text)) for name in known for text in request.form.getlist(f"{prefix} {name}")]


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def reading(part: Part, text: str) -> Reading:
    if is_blank(text) or isinstance(part.question, Essay):
        return Reading()
    question: Question[Any] = part.question
    try:
        return Reading(read_as=question.show(question.read(text)))
    except UnreadableError as error:
        return Reading(fault=str(error))


def receipt_code(attempt: HandedIn) -> str:
    """Staff see the same code, so a student can point to the very attempt."""
    return digest(attempt.student, attempt.time.isoformat(), *attempt.answers.values()).upper()


def readings_html(parts: Iterable[Part], answers: Mapping[str, str]) -> dict[str, str]:
    return {
        part.name: page("reading", reading=reading(part, answers[part.name])) for part in parts if part.name in answers
    }
