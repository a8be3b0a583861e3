"""What all the pages that edit a file share: who may, the live preview, and saving without losing anything."""

import difflib
from collections.abc import Callable
from functools import partial

from flask import Blueprint, abort, flash, jsonify, redirect, request, url_for
from tomlkit import TOMLDocument
from werkzeug import Response

from gamedrill.site.authoring.consequences import consequences_of
from gamedrill.site.authoring.documents import ChangedMeanwhileError, Document, Version
from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.listing import former_ids
from gamedrill.site.authoring.overlaps import are_unrelated
from gamedrill.site.authoring.previews import Preview, Proposal
from gamedrill.site.authoring.replacing import are_replaced, with_problems_replaced
from gamedrill.site.authoring.worker import BusyError, worked_out, worked_out_if_free
from gamedrill.site.course.plan import PLAN, parse_plan
from gamedrill.site.course.staleness import text_digest
from gamedrill.site.web.context import course, page
from gamedrill.site.web.staff_entry import only_staff, only_the_instructor, staff, staff_page
from generator.assignment.reading import Assignment
from inputs.errors import CheckError, InputError

# It changes the file's tables in place, or else gives its whole new text.
Edit = Callable[[TOMLDocument], str | None]
Reply = Response | tuple[str, int]


def for_the_instructor(name: str, prefix: str = "") -> Blueprint:
    """Make a blueprint under /staff/edit that only the instructor reaches."""
    blueprint = Blueprint(name, __name__, url_prefix=f"/staff/edit{prefix}")
    blueprint.before_request(only_staff)
    blueprint.before_request(only_the_instructor)
    blueprint.before_request(_replace_only_once)
    return blueprint


def _replace_only_once() -> Response | None:
    """After the first click of two, the address names a problem that has gone."""
    if request.method == "POST" and "file" in request.args and (problems := request.form.getlist("replacing")):
        document = assignment_document()
        if request.form.get("digest") != document.digest and are_replaced(document, problems):
            return redirect(url_for("composing.page", file=document.name), 303)
    return None


def plan_document() -> Document:
    return Document.opened(course().folder, course().records, PLAN)


def assignment_document() -> Document:
    """Give the file that the address names with `file`. It has to be one that course.toml lists."""
    current, name = course(), request.args.get("file")
    current.keep_up()
    if not name or name not in (each.file for each in current.plan.assignments):
        abort(404, "The course has no such assignment. It may have been taken out.")
    return Document.opened(current.folder, current.records, name)


def checked(document: Document, text: str) -> Assignment | None:
    """Read a new text for the file. That of course.toml gives no assignment."""
    if document.name == PLAN:
        parse_plan(text)
        return None
    proposal = proposed(document, text)
    return worked_out(proposal.read_to_send) or proposal.read()


def proposed(document: Document, text: str) -> Proposal:
    return Proposal(text, document.text, document.folder, document.name)


def _edited(document: Document, edit: Edit | str) -> str:
    if isinstance(edit, str):
        return edit
    tables = document.parsed()
    text = edit(tables)
    return tables.as_string() if text is None else text


def previewed(document: Document, edit: Edit, problem: str | None = None) -> Response:
    """Answer a form's script with a sample of what the form would give, or with the fault in it. Nothing is saved."""

    def preview(student: int) -> Preview:
        proposal = proposed(document, _edited(document, edit))
        return worked_out_if_free(partial(proposal.preview, student, problem))

    return preview_reply(preview, is_whole=problem is None)


def preview_reply(preview: Callable[[int], Preview], *, is_whole: bool = False) -> Response:
    """Answer with the preview for the student whose number the form's script has sent."""
    try:
        shown = preview(request.form.get("preview", 1, type=int))
    except BusyError:
        return jsonify(busy=True)
    except (InputError, CheckError) as error:
        fault = Fault.of(error)
        return jsonify(field=fault.field, fault=fault.with_problem if is_whole else fault.message)
    return jsonify(html=page("authoring/preview", preview=shown, is_whole=is_whole))


def saved(
    document: Document, edit: Edit | str, what: str, then: str, refused: Callable[[Fault], str], only_adds: bool = False
) -> Reply:
    """Save an edit, and go on to the address `then`. `what` says in a sentence what it does.

    The form has to send the `digest` of the file that it showed. She is asked first if what she edits has changed
    since, or if the edit would change games that are out or their marks. `refused` gives the form with its fault.
    An edit that is a whole text also replaces a file that does not parse. One that `only_adds` can overwrite nothing.
    """
    if request.form.get("digest") != document.digest and not only_adds:
        if _is_made(document, edit):
            return redirect(then, 303)
        if not _is_apart(document, edit):
            return _changed_meanwhile(document, then)
    try:
        text = _edited(document, edit)
        assignment = checked(document, text)
        effects = consequences_of(course(), document.name, assignment, text) if assignment else None
        if effects and effects.replaceable and set(request.form.getlist("replacing")) == effects.replaceable.keys():
            folder = (document.folder / document.name).parent
            taken = {*effects.issued_ids, *former_ids(document)}
            text = with_problems_replaced(text, folder, effects.replaceable, taken)
            assignment, what = (
                checked(document, text),
                f"{what} It replaces the old problem, and counts as a new problem.",
            )
            effects = consequences_of(course(), document.name, assignment, text) if assignment else None
        if effects and request.form.get("agreed") != effects.agreement:
            return _asked("consequences", then, {"agreed": effects.agreement}, effects=effects)
        document.save(text, staff().name, what)
        if effects and effects.consent:
            course().records.allow_new_games(document.name, effects.consent)
    except InputError as error:
        return refused(Fault.of(error)), 400
    except ChangedMeanwhileError:
        now = Document.opened(document.folder, document.records, document.name)
        return redirect(then, 303) if now.text == text else _changed_meanwhile(now, then)
    course().keep_up()
    flash(f"Saved. {what}")
    return redirect(then, 303)


def _is_made(document: Document, edit: Edit | str) -> bool:
    """Whether the file already is as the edit would leave it, as after the first click of two."""
    try:
        return _edited(document, edit) == document.text
    except InputError:
        return False


def _since_opened(document: Document) -> tuple[str, list[Version]]:
    """Give the text that the form was made from, if it is known, and the versions after it, oldest first."""
    versions = document.versions()
    for place, version in enumerate(versions):
        if text_digest(version.text) == request.form.get("digest"):
            return version.text, versions[:place][::-1]
    return "", versions[:1]


def _is_apart(document: Document, edit: Edit | str) -> bool:
    """Whether the edit is to other parts of an assignment than those that have changed since the form was opened."""
    seen, _ = _since_opened(document)
    try:
        return document.name != PLAN and bool(seen) and are_unrelated(seen, document.text, _edited(document, edit))
    except InputError:
        return False


def _changed_meanwhile(document: Document, back: str) -> Reply:
    seen, since = _since_opened(document)
    changes = differences(seen, document.text)
    return _asked("changed-meanwhile", back, {"digest": document.digest}, since=since, changes=changes)


def differences(before: str, after: str) -> list[str]:
    """Give the lines that differ, with a few around them. Each begins with +, - or a space, or is a gap."""
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2)
    return ["…" if line.startswith("@@") else line for line in list(lines)[3:]]


def _asked(template: str, back: str, answer: dict[str, str], **values: object) -> Reply:
    """Give a page that holds all that she typed, and sends it again with her `answer` if she agrees."""
    typed = [(name, value) for name, value in request.form.items(multi=True) if name not in answer]
    again = request.script_root + request.full_path
    return staff_page(f"authoring/{template}", typed=[*typed, *answer.items()], again=again, back=back, **values), 409
