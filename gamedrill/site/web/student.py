"""A student's own pages. Her link is her only credential, and no address names a student."""

import logging
import sqlite3
from collections.abc import Mapping
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from werkzeug import Response

from gamedrill.render.formats import Renderer
from gamedrill.render.results import feedback_page
from gamedrill.render.view import sheet_view
from gamedrill.site.hand_in.admission import Admission
from gamedrill.site.hand_in.course import ClosedError
from gamedrill.site.web.answers import posted, posted_under, reading, readings_html
from gamedrill.site.web.context import course, page, refuse_link, site
from gamedrill.site.web.drafts import other_texts, save_draft
from gamedrill.site.web.limits import MAX_ANSWER, STUDENT
from grader.digests import digest
from grader.issued.sheets import Sheet
from grader.marking import Part, is_blank
from grader.submissions.site_database import HandedIn

blueprint = Blueprint("student", __name__, url_prefix="/s/<token>")

_CHANGED = "Your draft has changed in another tab or on another device. Look over the newer text, and hand in again."
_REPLACED = "Your sheet has been replaced since this page was opened. Reload the page to see the new one."


@blueprint.url_value_preprocessor
def _find_sheet(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.token = (values or {}).pop("token")
    g.sheet = course().sheets.get(course().store.holder_of(g.token) or "")
    if not g.sheet:
        refuse_link("This link does not work. Check that you copied all of it, or ask your instructor for a new one.")
    site().meter.admit(STUDENT, g.sheet.student.id)


@blueprint.url_defaults
def _own_link(endpoint: str, values: dict[str, Any]) -> None:
    values["token"] = g.token


def _sheet() -> Sheet:
    sheet: Sheet = g.sheet
    return sheet


def _parts() -> list[Part]:
    """Those that her sheet shows."""
    issued = course().issued
    dropped = {f"{outline.id}.{part.id}" for outline in issued.outlines for part in outline.parts if part.dropped}
    return [part for part in issued.paper_of(_sheet()).parts if part.name not in dropped]


def _posted(parts: list[Part]) -> dict[str, str]:
    """Her answers, and the marks of her rough work."""
    return posted({*(part.name for part in parts), *(f"rough {each.number}" for each in course().issued.outlines)})


def _too_long(parts: list[Part], fields: Mapping[str, str]) -> str:
    numbers = {part.name: part.number for part in parts}
    long = next((numbers.get(name, name) for name, text in fields.items() if len(text) > MAX_ANSWER), None)
    return f"Your answer to {long} has more than {MAX_ANSWER:,} characters. Shorten it." if long else ""


def _pdf() -> Path:
    return (course().folder / "students" / f"{_sheet().file}.pdf").absolute()


def _terms(parts: list[Part], admission: Admission, attempts_made: int) -> str:
    """A digest of what one more attempt would mean. A page sends back the one that it has shown her."""
    points = (f"{part.number} {part.name} {part.points}" for part in parts)
    rules = admission.share_lost, admission.limit, attempts_made, course().issued.policy.attempt
    return digest(_sheet().variant, *map(str, rules), *points)


def _sheet_page(unsent: Mapping[str, str] | None = None, refusal: str = "") -> str:
    """Once it is closed, the page shows what she handed in last."""
    current, sheet, parts = course(), _sheet(), _parts()
    attempts, admission = current.attempts(sheet), current.admission(sheet)
    opened, draft = current.clock().isoformat(), current.store.draft(sheet.student.id, sheet.variant)
    answers = {name: saved.text for name, saved in draft.items()}
    answers |= (attempts[-1].answers if attempts and admission.closed else {}) | dict(unsent or {})
    return page(
        "sheet",
        sheet=sheet_view(current.issued, sheet, solved=False),
        answers=answers,
        attempts=attempts,
        has_changes=any(answers.get(name, "") != text for each in attempts[-1:] for name, text in each.answers.items()),
        admission=admission,
        counting=current.issued.policy.attempt,
        refusal=refusal,
        opened=opened,
        others=other_texts(draft, (part.name for part in parts)),
        terms=_terms(parts, admission, len(attempts)),
        longest=MAX_ANSWER,
        was_replaced=not attempts and bool(current.store.attempts(sheet.student.id)),
        marks_out=current.is_on("marks_out"),
        solutions_out=current.may_see_solutions(sheet),
        has_pdf=_pdf().is_file(),
    )


@blueprint.get("")
def sheet() -> str:
    return _sheet_page()


@blueprint.get("/sheet.pdf")
def pdf() -> Response:
    """It is sent from memory, so that a slow download holds no file open."""
    if not _pdf().is_file():
        abort(404, "This assignment has no PDF. Print the page instead.")
    return send_file(BytesIO(_pdf().read_bytes()), download_name=_pdf().name)


@blueprint.post("/draft")
def draft() -> dict[str, object]:
    """With `save`, the fields are stored as well as read. So are her `other` texts, until they are `settled`."""
    parts, own = _parts(), _sheet()
    fields, names = _posted(parts), [part.name for part in parts]
    if request.form.get("variant") != own.variant:
        abort(409, _REPLACED)
    displaced, others = {}, {}
    if request.form.get("save"):
        fitting = {name: text for name, text in fields.items() if len(text) <= MAX_ANSWER}
        offered = [(name, text) for name, text in posted_under("other", names) if len(text) <= MAX_ANSWER]
        displaced = save_draft(course(), own, fitting, _opened(), offered, posted_under("settled", names))
        others = other_texts(course().store.draft(own.student.id, own.variant), fields.keys() & names)
    if fault := _too_long(parts, fields):
        abort(413, fault)
    return {"readings": readings_html(parts, fields), "displaced": displaced, "others": others}


def _opened() -> str:
    return request.form.get("opened", "")[:40]


@blueprint.post("/hand-in")
def hand_in() -> Response | str | tuple[str, int]:
    """Anything doubtful is put to her first, unless she has `confirmed` it. So are `terms` that have changed."""
    current, own, parts = course(), _sheet(), _parts()
    fields = _posted(parts)
    answers = {part.name: fields.get(part.name, "") for part in parts}
    if request.form.get("variant") != own.variant:
        return _sheet_page(refusal="Your sheet was replaced after you opened it. This is the new one."), 409
    if fault := _too_long(parts, fields):
        return _sheet_page(fields, fault), 413
    if newer := current.saved_elsewhere(own, answers, _opened()):
        unopposed = {name: text for name, text in fields.items() if name not in newer}
        save_draft(current, own, unopposed, _opened(), [(name, answers[name]) for name in newer])
        return _sheet_page(refusal=_CHANGED), 409
    if all(map(is_blank, answers.values())):
        return _sheet_page(refusal="Every part is blank. Answer at least one."), 400
    # The terms that she is asked about and those that she gets go by one reading of the clock.
    now = current.clock()
    try:
        if warning := _warning(parts, answers, now):
            save_draft(current, own, fields, _opened())
            return warning
        attempt = current.hand_in(own, answers, now)
    except ClosedError as error:
        save_draft(current, own, fields, _opened())
        return _sheet_page(fields, f"{error} These answers are kept as a draft, which your instructor can see."), 403
    except sqlite3.Error as error:
        logging.error("An attempt could not be stored: %s", error)
        return _sheet_page(
            fields, "The site could not store it. Try again, and tell your instructor if this lasts."
        ), 503
    return redirect(url_for(".receipt", number=attempt.number), 303)


def _warning(parts: list[Part], answers: Mapping[str, str], now: datetime) -> str | None:
    """The page that asks her first, if there is reason to."""
    current, own, is_confirmed = course(), _sheet(), bool(request.form.get("confirmed"))
    if is_confirmed and "terms" not in request.form:
        return None
    readings = ((part, reading(part, answers[part.name])) for part in parts)
    doubtful = [(part, each.fault) for part, each in readings if each.fault or is_blank(answers[part.name])]
    others = other_texts(current.store.draft(own.student.id, own.variant), answers)
    attempts, admission = current.attempts(own), current.admission(own, now)
    terms = _terms(parts, admission, len(attempts))
    # A second click repeats her last attempt, and so costs nothing on any terms.
    is_repeat = bool(attempts) and answers.items() <= attempts[-1].answers.items()
    terms_changed = request.form.get("terms", terms) != terms and not is_repeat
    has_doubts = bool(doubtful or others or admission.share_lost) and not is_confirmed
    if admission.closed or not (has_doubts or terms_changed):
        return None
    return page(
        "confirm",
        doubtful=doubtful,
        undecided=[part for part in parts if part.name in others],
        admission=admission,
        attempts=attempts,
        counting=current.issued.policy.attempt,
        terms=terms,
        terms_changed=terms_changed,
        answers=answers,
        form=request.form,
    )


def receipt_code(attempt: HandedIn) -> str:
    """Staff see the same code, so a student can point to the very attempt."""
    return digest(attempt.student, attempt.time.isoformat(), *attempt.answers.values()).upper()


@blueprint.get("/receipts/<int:number>")
def receipt(number: int) -> str:
    current, own = course(), _sheet()
    attempt = next((each for each in current.attempts(own) if each.number == number), None)
    if attempt is None:
        abort(404, "You have no attempt with that number. Your sheet lists those that you have made.")
    deadline = current.issued.policy.deadline
    late = deadline.lateness(own.student.id, attempt.time)
    return page(
        "receipt",
        title=current.issued.title,
        student=own.student,
        attempt=attempt,
        code=receipt_code(attempt),
        share_lost=deadline.share_lost(late) if late else 0,
        parts=[(part, reading(part, attempt.answers.get(part.name, ""))) for part in _parts()],
    )


@blueprint.get("/marks")
def marks() -> str:
    current, own = course(), _sheet()
    if not current.is_on("marks_out"):
        abort(403, "The marks are not out yet. Your sheet will link to them when they are.")
    return feedback_page(current.issued, current.shows_solutions(own), (current.marked(own.student.id).result, own))


@blueprint.get("/solutions")
def solutions() -> bytes:
    if not course().shows_solutions(_sheet()):
        abort(403, "The solutions are not out yet. Your sheet will link to them when they are.")
    return Renderer(course().issued, ["html"])(_sheet()).solutions["html"]
