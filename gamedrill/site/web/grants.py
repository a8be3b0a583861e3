"""What staff can do for one student in one assignment: extend it, reopen it, redraw it, or excuse her."""

from datetime import datetime

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from gamedrill.render.rules import due_line
from gamedrill.site.hand_in.admission import admission
from gamedrill.site.web.context import about_one_assignment, assignment, course, watched
from gamedrill.site.web.staff import sheet_named
from gamedrill.site.web.staff_entry import only_staff, record, staff
from generator.assignment.marking_settings import read_moment
from grader.issued.sheets import Sheet
from grader.submissions.grants import Grant, Kind
from inputs.errors import InputError

blueprint = Blueprint("grants", __name__)
blueprint.before_request(only_staff)
about_one_assignment(blueprint)


def _grant(sheet: Sheet, values: dict[Kind, str]) -> None:
    """Store those that are new, so that a second click adds nothing to the log."""
    current = assignment()
    before = current.granted(sheet)
    current.store.grant(
        Grant(sheet.student.id, sheet.variant * (kind is Kind.REOPENING), kind, value, current.clock(), staff().name)
        for kind, value in values.items()
        if value != before.get(kind, "")
    )


def _done(sheet: Sheet, news: str) -> Response:
    """Say how things now stand, since a grant alone may not be enough to let her in."""
    now = watched()()
    closed = now.progress(now.sheets.get(sheet.student.id, sheet)).admission.closed
    state = f"Handing in is closed for them, and their page says: {closed}" if closed else "They can hand in now."
    flash(" ".join(filter(None, (news, due_line(now.policy.deadline, sheet.student.id), state))))
    return redirect(url_for("review.student", file=sheet.file), 303)


def _until() -> datetime | None:
    """Read the new due time, which is on the assignment's clock."""
    if not (text := request.form.get("until", "").strip()):
        return None
    until, deadline = read_moment(text.replace("T", " ")[:100]), assignment().policy.deadline
    if deadline.due and deadline.instant(until) <= deadline.instant(deadline.due):
        raise InputError(f"an extension has to end after the due time. {due_line(deadline, '')} Choose a later time.")
    return until


def _as_seen(file: str) -> Sheet:
    sheet = sheet_named(file)
    if request.form.get("variant") != sheet.variant:
        abort(409, "This student has been given new games since that page was opened, so nothing more has changed.")
    return sheet


@blueprint.post("/students/<file>/extension")
def extend(file: str) -> Response:
    """With no time, the extension that was granted on the site is taken back."""
    sheet, until = sheet_named(file), _until()
    _grant(sheet, {Kind.EXTENSION: until.isoformat() if until else ""})
    if until and watched()().policy.deadline.due_for(sheet.student.id) != until:
        return _done(sheet, "The assignment’s file gives this student a later time, and that one counts.")
    return _done(sheet, "The extension is saved." if until else "The extension is taken back.")


@blueprint.post("/students/<file>/reopen")
def reopen(file: str) -> Response:
    """Allow one attempt more than the page showed, whatever has closed her sheet."""
    current, sheet, until = assignment(), _as_seen(file), _until()
    made, student = request.form.get("attempts", type=int), sheet.student.id
    if request.form.get("to") == "closed":
        _grant(sheet, {Kind.REOPENING: ""})
        is_extended = Kind.EXTENSION in current.granted(sheet)
        return _done(
            sheet, "The reopening is taken back." + " The extension stays, unless you take that back too." * is_extended
        )
    if made != len(current.attempts(sheet)):
        abort(409, "This student has handed in since that page was opened, so nothing has changed. Look again.")
    deadline = current.policy.deadline.extended_by({student: until} if until else {})
    if deadline.lateness(student, current.clock()):
        raise InputError("the due time has passed. Say until when the sheet is to be open, with a time in the future.")
    extension = {Kind.EXTENSION: (deadline.due_for(student) or until).isoformat()} if until else {}
    _grant(sheet, {Kind.REOPENING: str(made + 1), **extension})
    is_unlimited = extension and not current.progress(sheet).admission.limit
    more = "until then, as often as the assignment allows" if is_unlimited else "for one more attempt"
    return _done(sheet, f"The sheet is open {more}.")


@blueprint.post("/students/<file>/redraw")
def redraw(file: str) -> Response:
    current, sheet, until = assignment(), _as_seen(file), _until()
    listed = next(each for each in course().listed if each.id == current.id and each.build)
    if listed.fault:
        raise InputError(f"no games can be drawn until this is fixed: {listed.fault}")
    policy = current.issued.extended_by({sheet.student.id: until} if until else {}).policy
    if admission(policy, sheet.student.id, 0, current.is_on("solutions_out"), current.clock()).closed:
        raise InputError(
            "this student could not hand in a new sheet. Say until when it is open, with a time in the future."
        )
    course().records.ask_for_redraw(current.id, sheet.student.id, sheet.variant)
    _grant(sheet, {Kind.EXTENSION: until.isoformat()} if until else {})
    record(f"New games were asked for {sheet.student.id} in {current.title}.")
    course().build_soon()
    if watched()().sheets.get(sheet.student.id, sheet).variant != sheet.variant:
        return _done(sheet, "The student has new games.")
    flash("The new games are being drawn. Open this page again in a moment.")
    return redirect(url_for("review.student", file=file), 303)


@blueprint.post("/students/<file>/excuse")
def excuse(file: str) -> Response:
    sheet, is_excused = sheet_named(file), request.form.get("to") == "on"
    _grant(sheet, {Kind.EXCUSE: "yes"} if is_excused else {Kind.EXCUSE: "", Kind.JOINED_LATE: ""})
    flash(f"This assignment {'is left out of' if is_excused else 'counts in'} the student’s total for the term.")
    return redirect(url_for("review.student", file=file), 303)
