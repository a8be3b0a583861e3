"""The page on which the instructor writes a problem of her own."""

import hashlib
import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

import msgspec
from flask import abort, jsonify, redirect, request, url_for

from gamedrill.output import write_whole
from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.guarding import is_within
from gamedrill.site.authoring.own.actions import act
from gamedrill.site.authoring.own.drafts import Draft, draft_from
from gamedrill.site.authoring.own.draws import samples_of
from gamedrill.site.authoring.own.examples import examples
from gamedrill.site.authoring.own.opening import draft_of, unshown
from gamedrill.site.authoring.own.parts import Table, offers
from gamedrill.site.authoring.own.placing import placed
from gamedrill.site.authoring.own.problems import OwnProblem
from gamedrill.site.authoring.worker import BusyError, worked_out_if_free
from gamedrill.site.web import context
from gamedrill.site.web.authoring.editing import Reply, assignment_document, for_the_instructor, saved
from gamedrill.site.web.staff_entry import staff_page
from generator.prose.pictures import MAX_FILE, prepared
from generator.stories.library import library
from inputs.errors import CheckError, InputError
from inputs.text import MEGABYTE

blueprint = for_the_instructor("own", "/own")


@blueprint.get("")
def page() -> str:
    problem = _problem()
    if problem.id is not None and problem.place is None:
        abort(404, "The assignment has no such problem. It may have been taken out.")
    opened, example = problem.opened(), examples().get(request.args.get("example", ""))
    return _form(problem, opened, draft_of(example) if example and not problem.id else opened)


@blueprint.post("")
def save() -> Reply:
    problem = _problem()
    try:
        opened, typed = msgspec.json.decode(request.form["opened"], type=Draft), draft_from(request.form.items())
        focus = act(typed, request.form["do"], lambda: problem.new_question_id(typed)) if "do" in request.form else None
    except (ValueError, LookupError):
        abort(400, "This form is out of date, so nothing has changed. Open the page again.")
    if focus is not None:
        return jsonify(html=context.page("authoring/own-fields", **_fields(problem, typed)), focus=focus)
    title = f" “{typed.title}”" if typed.title else ""
    what = f"The problem{title} was {'changed' if problem.id else 'added'}."
    return _answered(problem, opened, typed, lambda: problem.edited(opened, typed), what, _assignment_page(problem))


@blueprint.post("/copy")
def copy() -> Reply:
    problem = _problem()
    if problem.place is None or ("use" in problem.table and not _is_from_the_library(problem)):
        abort(409, "This problem no longer comes from the library. Open the assignment again.")
    what = "The library’s problem was replaced by a copy of your own."
    then = url_for("own.page", file=problem.document.name, problem=problem.id)
    return _answered(problem, Draft(), Draft(), problem.copied, what, then)


@blueprint.post("/picture")
def picture() -> Reply:
    """Keep a picture beside the assignment. Its name rests on its content, so that it replaces no other."""
    document, upload = assignment_document(), request.files["picture"]
    if len(content := upload.read(MAX_FILE + 1)) > MAX_FILE:
        raise InputError(f"a picture can be at most {MAX_FILE // MEGABYTE} MB. Save it at a smaller size.")
    prepared(content)
    stem = "-".join(re.findall(r"[a-z0-9]+", PurePosixPath(upload.filename or "").stem.lower()))[:40] or "picture"
    name = f"pictures/{stem}-{hashlib.sha256(content).hexdigest()[:12]}.{'png' if content[1:4] == b'PNG' else 'jpg'}"
    if not is_within(path := (document.folder / document.name).parent / name, document.folder):
        raise InputError(
            "the picture would be saved outside the course’s folder. Move the assignment into that folder."
        )
    write_whole(path, content)
    return jsonify(name=name)


def _problem() -> OwnProblem:
    document = assignment_document()
    builds = (each.build for each in context.course().listed if each.planned.file == document.name)
    issued = [outline for build in builds if build for outline in build().issued.outlines]
    return OwnProblem(document, request.args.get("problem"), issued)


def _is_from_the_library(problem: OwnProblem) -> bool:
    return str(problem.table.get("use")).partition("#")[0].strip() in library()


def _assignment_page(problem: OwnProblem) -> str:
    return url_for("composing.page", file=problem.document.name)


def _answered(
    problem: OwnProblem, opened: Draft, typed: Draft, make: Callable[[], Table], what: str, then: str
) -> Reply:
    """Preview or save the table that `make` gives."""
    document = problem.document
    family = problem.table.get("family") if typed.game.kind == opened.game.kind else typed.game.kind

    def refused(fault: Fault) -> str:
        own = f"problem {(len(problem.tables) if problem.place is None else problem.place) + 1}"
        is_hers = fault.problem in ("", own)
        return _form(problem, opened, typed, placed(fault, typed, family) if is_hers else ("", fault.with_problem))

    turn = request.form.get("preview", type=int)
    try:
        table = make()
        if turn:
            preview, draws = worked_out_if_free(partial(samples_of, problem.proposal(table), str(table["id"]), turn))
            return jsonify(html=context.page("authoring/own-preview", preview=preview, draws=draws))
        text = problem.text_with(table)
    except BusyError:
        return jsonify(busy=True)
    except (InputError, CheckError) as error:
        field, message = placed(Fault.of(error), typed, family)
        return jsonify(field=field, fault=message) if turn else (refused(Fault.of(error)), 400)
    if request.form.get("digest") != document.digest and problem.is_added(table):
        return redirect(then, 303)
    return saved(document, text, what, then, refused, only_adds=not problem.id)


def _fields(problem: OwnProblem, draft: Draft, fault: tuple[str, str] = ("", "")) -> dict[str, object]:
    own_kind = draft_of(problem.table).game.kind
    kinds = ["matrix", "tree", "continuous", *(["kept"] if "kept" in (own_kind, draft.game.kind) else [])]
    families = {kind: problem.table.get("family") if kind == own_kind else kind for kind in kinds}
    parts = {kind: offers(family, list(draft.parts.get(kind, ()))) for kind, family in families.items()}
    return {"draft": draft, "offers": parts, "fault_field": fault[0], "fault": fault[1]}


def _form(problem: OwnProblem, opened: Draft, typed: Draft, fault: tuple[str, str] = ("", "")) -> str:
    return staff_page(
        "authoring/own-used" if "use" in problem.table and "opened" not in request.form else "authoring/own",
        document=problem.document,
        problem=problem,
        back=_assignment_page(problem),
        is_from_the_library=_is_from_the_library(problem),
        opened=msgspec.json.encode(opened).decode(),
        unshown=unshown(problem.table),
        **_fields(problem, typed, fault),
    )
