"""A student's pages for one assignment: her sheet, handing it in, her receipts, her marks and the solutions."""

import logging
import sqlite3
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from werkzeug import Response

from gamedrill.render.formats import Renderer
from gamedrill.render.results import feedback_page
from gamedrill.render.view import sheet_view
from gamedrill.site.course.topics import practice_for
from gamedrill.site.hand_in.assignment import ON_PAPER, ClosedError, Progress
from gamedrill.site.hand_in.openings import note_opened
from gamedrill.site.hand_in.tries import Tries
from gamedrill.site.web.answers import Reading, posted, posted_under, reading, receipt_code
from gamedrill.site.web.context import about_one_assignment, assignment, host, is_course, page, takes_typed_games
from gamedrill.site.web.drafts import other_texts, save_draft
from gamedrill.site.web.limits import MAX_ANSWER
from gamedrill.site.web.standalone import with_links
from gamedrill.site.web.student_entry import by_own_link, student
from grader.digests import digest
from grader.issued.fresh import Fresh, as_text
from grader.issued.sheets import Sheet
from grader.marking import Part, is_blank
from grader.submissions.grants import Kind

blueprint = Blueprint("student", __name__)
about_one_assignment(blueprint)
by_own_link(blueprint)

_CHANGED = "Your draft has changed in another tab or on another device. Check the newer answers, and hand in again."
_REPLACED = "Your sheet has been replaced since this page was opened. Reload the page to see the new one."


@blueprint.before_request
def _find_sheet() -> None:
    found = assignment().sheet_of(student(), host().members)
    g.sheet = found or abort(
        404, "Your sheet is still being made. Try again in a minute. If it is still not ready, tell your instructor."
    )


@blueprint.before_request
def _keep_to_paper() -> Response | None:
    """What is done on paper has no sheet here, and nothing to hand in."""
    if not assignment().on_paper or request.endpoint in ("student.marks", "student.solutions", "student.receipt"):
        return None
    return redirect(g.own_page, 303) if request.endpoint == "student.sheet" else abort(403, ON_PAPER)


def _sheet() -> Sheet:
    sheet: Sheet = g.sheet
    return sheet


def _progress() -> Progress:
    return assignment().progress(_sheet())


def _parts(games: Fresh) -> list[Part]:
    """Those that her sheet shows."""
    current = assignment()
    return [part for part in current.issued.paper_of(_sheet()).renewed(games).parts if part.name in current.asked]


def _code(games: Fresh) -> str:
    """Give what a page sends back to show which games it has."""
    return f"{_sheet().variant} {as_text(games)}".strip()


def _posted() -> dict[str, str]:
    """Her answers, and the marks of her rough work."""
    rough = (f"rough {each.number}" for each in assignment().issued.outlines)
    return posted({*assignment().asked, *rough})


def _too_long(fields: Mapping[str, str]) -> str:
    numbers = assignment().papers.numbers
    long = next((numbers.get(name, name) for name, text in fields.items() if len(text) > MAX_ANSWER), None)
    return f"Your answer to {long} has more than {MAX_ANSWER:,} characters. Shorten it." if long else ""


def _pdf() -> Path:
    return (assignment().folder / "students" / f"{_sheet().file}.pdf").absolute()


def _terms(progress: Progress) -> str:
    """A digest of what one more attempt would mean. A page sends back the one that it has shown her."""
    current, admission = assignment(), progress.admission
    points = (f"{current.papers.numbers[name]} {name} {points}" for name, points in current.asked.items())
    rules = admission.share_lost, admission.limit, len(progress.attempts), current.policy.attempt
    return digest(_sheet().variant, *map(str, rules), *points)


def _sheet_page(unsent: Mapping[str, str] | None = None, refusal: str = "") -> str:
    """Once it is closed, the page shows what she handed in last."""
    current, sheet, progress = assignment(), _sheet(), _progress()
    attempts, games, parts = progress.attempts, progress.shown_games, _parts(progress.shown_games)
    current.note_seen()
    note_opened(current.store, sheet.variant)
    draft = current.store.draft(sheet.student.id, sheet.variant)
    answers = {name: saved.text for name, saved in draft.items()}
    answers |= (attempts[-1].answers if attempts and progress.admission.closed else {}) | dict(unsent or {})
    last = attempts[-1].answers if attempts and attempts[-1].fresh == games else {}
    return page(
        "sheet",
        sheet=sheet_view(current.issued, sheet.renewed(games), solved=False, is_only_view=True),
        code=_code(games),
        answers=answers,
        progress=progress,
        policy=current.policy,
        tries=Tries(current, progress),
        has_changes=any(answers.get(name, "") != text for name, text in last.items()),
        refusal=refusal,
        opened=progress.now.isoformat(),
        others=other_texts(draft, (part.name for part in parts)),
        terms=_terms(progress),
        longest=MAX_ANSWER,
        was_replaced=not attempts and bool(current.store.attempts(sheet.student.id)),
        marks_out=current.is_on("marks_out") or (current.policy.mark_at_once and bool(attempts)),
        has_pdf=is_course() or _pdf().is_file(),
    )


@blueprint.get("")
def sheet() -> str:
    return _sheet_page()


@blueprint.get("/sheet.pdf")
def pdf() -> Response:
    """It is sent from memory, so that a slow download holds no file open."""
    current, progress = assignment(), _progress()
    if not (is_course() or _pdf().is_file()):
        abort(404, "This assignment has no PDF. Print the page instead.")
    current.note_seen()
    note_opened(current.store, _sheet().variant)
    if _pdf().is_file() and not (progress.shown_games or Kind.EXTENSION in progress.granted):
        content = _pdf().read_bytes()
    else:
        content = Renderer(current.issued).file(_sheet().renewed(progress.shown_games), "pdf", solved=False)
    return send_file(BytesIO(content), download_name=f"{current.id}.pdf" if is_course() else _pdf().name)


@blueprint.post("/draft")
def draft() -> dict[str, object]:
    """With `save`, the fields are stored as well as read. So are her `other` texts, until they are `settled`."""
    progress, own = _progress(), _sheet()
    fields, names = _posted(), list(assignment().asked)
    if request.form.get("variant") != _code(progress.fresh):
        abort(409, _REPLACED)
    displaced, others = {}, {}
    if request.form.get("save"):
        fitting = {name: text for name, text in fields.items() if len(text) <= MAX_ANSWER}
        offered = [(name, text) for name, text in posted_under("other", names) if len(text) <= MAX_ANSWER]
        displaced = save_draft(assignment(), progress, fitting, _opened(), offered, posted_under("settled", names))
        others = other_texts(assignment().store.draft(own.student.id, own.variant), fields.keys() & names)
    if fault := _too_long(fields):
        abort(413, fault)
    shown = {part.name: page("reading", reading=each) for part, each in _readings(fields, progress)}
    return {"readings": shown, "displaced": displaced, "others": others}


def _readings(answers: Mapping[str, str], progress: Progress) -> list[tuple[Part, Reading]]:
    """Read her answers, and note those that leave no doubt, so that handing them in need not open her sheet."""
    readings = [(part, reading(part, answers[part.name])) for part in _parts(progress.fresh) if part.name in answers]
    for part, each in readings:
        if not (each.fault or is_blank(answers[part.name])):
            progress.note_as_clear(part.name, answers[part.name])
    return readings


def _opened() -> str:
    return request.form.get("opened", "")[:40]


@blueprint.post("/hand-in")
def hand_in() -> Response | str | tuple[str, int]:
    """Anything doubtful is put to her first, unless she has `confirmed` it. So are `terms` that have changed."""
    current, progress = assignment(), _progress()
    fields = _posted()
    answers = {name: fields.get(name, "") for name in current.asked}
    if request.form.get("variant") != _code(progress.fresh):
        return _sheet_page(refusal="Your sheet was replaced after you opened it. This is the new one."), 409
    if fault := _too_long(fields):
        return _sheet_page(fields, fault), 413
    if newer := progress.saved_elsewhere(answers, _opened()):
        unopposed = {name: text for name, text in fields.items() if name not in newer}
        save_draft(current, progress, unopposed, _opened(), [(name, answers[name]) for name in newer])
        return _sheet_page(refusal=_CHANGED), 409
    if all(map(is_blank, answers.values())):
        return _sheet_page(refusal="Every part is blank. Answer at least one."), 400
    try:
        if warning := _warning(answers, progress):
            save_draft(current, progress, fields, _opened())
            return warning
        attempt = progress.hand_in(answers)
    except ClosedError as error:
        save_draft(current, progress, fields, _opened())
        return _sheet_page(fields, f"{error} These answers are kept as a draft, which your instructor can see."), 403
    except sqlite3.Error as error:
        logging.error("An attempt could not be stored: %s", error)
        return _sheet_page(
            fields, "The site could not save your answers. Try again, and tell your instructor if this keeps happening."
        ), 503
    return redirect(url_for(".receipt", number=attempt.number), 303)


def _warning(answers: Mapping[str, str], progress: Progress) -> str | None:
    """The page that asks her first, if there is reason to."""
    current, own, is_confirmed = assignment(), _sheet(), bool(request.form.get("confirmed"))
    attempts, admission, terms = progress.attempts, progress.admission, _terms(progress)
    # A second click repeats her last attempt, and so costs nothing on any terms.
    is_repeat = any(answers.items() <= last.answers.items() and last.fresh == progress.fresh for last in attempts[-1:])
    terms_changed = request.form.get("terms", terms) != terms and not is_repeat
    if admission.closed or (is_confirmed and not terms_changed):
        return None
    unread = {name: text for name, text in answers.items() if not progress.is_known_as_clear(name, text)}
    readings = _readings(unread, progress) if unread else []
    doubtful = [(part, each.fault) for part, each in readings if each.fault or is_blank(answers[part.name])]
    others = other_texts(current.store.draft(own.student.id, own.variant), answers)
    if not (doubtful or others or admission.share_lost or terms_changed):
        return None
    return page(
        "confirm",
        doubtful=doubtful,
        undecided=[part for part in _parts(progress.fresh) if part.name in others],
        progress=progress,
        policy=current.policy,
        terms=terms,
        terms_changed=terms_changed,
        answers=answers,
        form=request.form,
    )


@blueprint.post("/fresh-games")
def fresh_games() -> Response:
    """A second click finds her tries no longer used up, and so takes nothing more."""
    progress = _progress()
    if request.form.get("variant") == _code(progress.fresh):
        Tries(assignment(), progress).take_offer()
    return redirect(url_for(".sheet"), 303)


@blueprint.get("/receipts/<int:number>")
def receipt(number: int) -> str:
    current, own = assignment(), _sheet()
    attempt = next((each for each in current.attempts(own) if each.number == number), None)
    if attempt is None:
        abort(404, "You have no attempt with that number. Your sheet lists those that you have made.")
    deadline = current.policy.deadline
    late = deadline.lateness(own.student.id, attempt.time)
    return page(
        "receipt",
        title=current.title,
        student=own.student,
        attempt=attempt,
        code=receipt_code(attempt),
        share_lost=deadline.share_lost(late) if late else 0,
        result=current.marked(own.student.id).result_of(attempt) if current.policy.mark_at_once else None,
        parts=[(part, reading(part, attempt.answers.get(part.name, ""))) for part in _parts(attempt.fresh)],
    )


def _links(progress: Progress, *, but: str) -> dict[str, str]:
    links = {"My course": g.own_page} if is_course() else {}
    links |= {} if assignment().on_paper else {"My sheet": url_for(".sheet")}
    links |= {"My marks": url_for(".marks")} if assignment().is_on("marks_out") else {}
    links |= {"Worked solutions": url_for(".solutions")} if progress.may_see_solutions and progress.key_seen else {}
    return {text: address for text, address in links.items() if text != but} | {"Practice": url_for("practice.home")}


@blueprint.get("/marks")
def marks() -> str:
    """Her marks come with the solutions only once she has chosen to open those."""
    current, progress = assignment(), _progress()
    if not (current.is_on("marks_out") or (current.shows_marks and progress.attempts)):
        abort(403, "The marks are not out yet. Your sheet will link to them when they are.")
    current.note_seen()
    result = current.marked(_sheet().student.id).result
    # One who has still to sit the paper must not see its questions.
    own = None if current.on_paper and not (result.source or result.has_marks_by_hand) else _sheet()
    solved, pictures = progress.may_see_solutions and bool(progress.key_seen), current.pictures
    shown = feedback_page(current.issued, solved, (result, own), pictures if current.is_on("marks_out") else None)
    practice = practice_for(current.issued.current_outlines, result.marks, takes_typed_games())
    return with_links(shown, _links(progress, but="My marks"), practice)


@blueprint.get("/solutions")
def solutions() -> str:
    """They are for the games of the attempt that counts."""
    current, progress = assignment(), _progress()
    if not progress.may_see_solutions:
        abort(403, "The solutions are not out yet. Your sheet will link to them when they are.")
    current.note_seen()
    progress.see_solutions()
    games = current.marked(_sheet().student.id).result.paper.fresh
    shown = Renderer(current.issued).file(_sheet().renewed(games), "html", solved=True)
    return with_links(shown.decode(), _links(progress, but="Worked solutions"))
