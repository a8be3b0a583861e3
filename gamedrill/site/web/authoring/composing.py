"""An assignment's page, with its problems in order, and the page of its settings."""

from collections.abc import Collection
from contextlib import suppress

from flask import abort, jsonify, redirect, request, url_for

from gamedrill.site.authoring.documents import Document
from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.listing import StatedProblem, stated_problems
from gamedrill.site.authoring.setting_fields import Sent, assignment_faults, assignment_fields, changes_in
from gamedrill.site.authoring.splicing import with_problem_moved, with_settings, without_problem
from gamedrill.site.course.handing_out import is_handed_out
from gamedrill.site.web.authoring.editing import Reply, assignment_document, for_the_instructor, previewed, saved
from gamedrill.site.web.context import course
from gamedrill.site.web.staff_entry import staff_page
from generator.toml import read_toml
from inputs.errors import InputError

blueprint = for_the_instructor("composing", "/assignment")


def problems_of(document: Document) -> list[StatedProblem]:
    return stated_problems(document.text, (document.folder / document.name).parent)


def printed_numbers(document: Document) -> dict[str, int]:
    """Give the number of each problem that students may have seen, also of one that has been removed."""
    build = next((each.build for each in course().listed if each.planned.file == document.name), None)
    if not (build and is_handed_out(build.folder, build().id)):
        return {}
    return {outline.id: outline.number for outline in build().issued.outlines}


def address_of(document: Document) -> str:
    return url_for("composing.page", file=document.name)


def sent() -> Sent:
    return request.form.to_dict(flat=False)


def shown(template: str, document: Document, **values: object) -> str:
    """Render a page about the assignment."""
    tables = read_toml(document.text)
    title = str(tables.get("title") or tables.get("id") or document.name)
    return staff_page(f"authoring/{template}", document=document, assignment_title=title, **values)


def placed(fault: Fault | None, fields: Collection[str], problem: str = "") -> dict[str, str]:
    """Give a fault's message by its field. One that lies in another problem than the page's belongs to no field."""
    if fault and fault.problem not in ("", problem):
        return {"": fault.with_problem}
    return {fault.best_of(fields): fault.message} if fault else {}


def _listing(document: Document, fault: Fault | None = None) -> str:
    try:
        problems = problems_of(document)
    except InputError as error:
        return staff_page("authoring/unreadable-assignment", document=document, fault=Fault.of(error).message)
    numbers, faults = printed_numbers(document), placed(fault, ())
    return shown("assignment", document, problems=problems, printed=numbers, faults=faults)


@blueprint.route("", methods=["GET", "POST"])
def page() -> Reply | str:
    document = assignment_document()
    return previewed(document, lambda _: document.text) if "preview" in request.form else _listing(document)


@blueprint.post("/move")
def move() -> Reply:
    """Put a problem before or after another. If it is there already, as after a double click, it stays."""
    document, form = assignment_document(), request.form
    problems, is_up = {each.id: each for each in problems_of(document)}, "before" in form
    moving, other = problems.get(form["problem"]), problems.get(form["before" if is_up else "after"])
    if not (moving and other):
        abort(404, "One of these problems has been removed since you opened this page. Open the assignment again.")
    start, to = moving.position, (min if is_up else max)(moving.position, other.position)
    return saved(
        document,
        lambda _: document.text if start == to else with_problem_moved(document.text, start, to),
        f"“{moving.title}” was moved {'up' if is_up else 'down'}.",
        address_of(document),
        lambda fault: _listing(document, fault),
    )


@blueprint.post("/remove")
def remove() -> Reply:
    document = assignment_document()
    going = next((each for each in problems_of(document) if each.id == request.form["problem"]), None)
    if not going:
        return redirect(address_of(document), 303)
    if printed_numbers(document) and len(problems_of(document)) == 1:
        return _listing(
            document, Fault((), "Students may have seen this sheet, so it has to keep at least one problem.")
        ), 400
    if going.id in printed_numbers(document) and "is_sure" not in request.form:
        return shown("removing-problem", document, problem=going), 409
    return saved(
        document,
        lambda _: without_problem(document.text, going.position),
        f"“{going.title}” was removed. You can bring it back under “Earlier versions”.",
        address_of(document),
        lambda fault: _listing(document, fault),
    )


@blueprint.route("/settings", methods=["GET", "POST"])
def settings() -> Reply | str:
    document = assignment_document()
    groups = assignment_fields(read_toml(document.text))
    fields = [each for group in groups.values() for each in group]

    def own_faults() -> dict[str, str]:
        with suppress(InputError):
            found = assignment_faults(read_toml(edit(None)))
            return {each.name: found[each.name] for each in fields if each.name in found}
        return {}

    def form(fault: Fault | None = None) -> str:
        faults = own_faults() | placed(fault, [each.name for each in fields]) if fault else {}
        return shown("assignment-settings", document, groups=groups, faults=faults)

    def edit(_: object) -> str:
        return with_settings(document.text, changes_in(fields, sent()))

    if request.method != "POST":
        return form()
    if "preview" in request.form:
        reply, faults = previewed(document, edit), own_faults()
        return jsonify(reply.get_json() | {"others": faults}) if len(faults) > 1 else reply
    return saved(document, edit, "The settings were changed.", address_of(document), form)
