"""The course's own settings, and its list of assignments."""

import re
import threading
from collections.abc import Callable
from functools import cache, wraps

from flask import redirect, request, url_for
from werkzeug import Response

from gamedrill.commands.banks import bank_names, bank_summary, bank_text
from gamedrill.commands.courses import bank_series, course_banks
from gamedrill.output import write_whole
from gamedrill.site.authoring.carrying import KINDS, add_to, for_next_term, uploaded
from gamedrill.site.authoring.documents import Document
from gamedrill.site.authoring.drafts import Additions, Names, copy_of, draft_from_bank, empty_draft, settings_in
from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.outline import Outline, taken_out, written_number
from gamedrill.site.authoring.starting import keep_versions
from gamedrill.site.course.plan import MAX_ASSIGNMENTS
from gamedrill.site.course.records import Outcome
from gamedrill.site.course.staleness import text_digest
from gamedrill.site.web.authoring.editing import Reply, for_the_instructor, plan_document, saved
from gamedrill.site.web.context import course
from gamedrill.site.web.limits import MAX_UPLOAD
from gamedrill.site.web.staff_entry import download, first_page, record, staff, staff_page
from generator import settings
from generator.toml import read_toml
from grader.roster.identity import clean
from inputs.errors import InputError
from inputs.phrasing import counted, quoted

MAX_LINE = 300

blueprint = for_the_instructor("planning", "/course")

_LAST_CHANGE = "last_change_of_the_plan"
_CHANGING = threading.Lock()


def once(view: Callable[[], Reply]) -> Callable[[], Reply]:
    """Have the second click of a double click lead where the first did, and change nothing."""

    def mark() -> str:
        files = [file.filename for _, file in request.files.items(multi=True)]
        return text_digest(repr((request.path, list(request.form.lists()), files, plan_document().text)))

    @wraps(view)
    def guarded() -> Reply:
        with _CHANGING:
            course().keep_up()
            last, _, then = course().records.settings().get(_LAST_CHANGE, "").partition(" ")
            if last == mark():
                return redirect(then, 303)
            if isinstance(reply := view(), Response):
                course().records.set(_LAST_CHANGE, f"{mark()} {reply.location or first_page()}")
            return reply

    return guarded


def _title_of(source: str) -> str:
    listed = next((each.title for each in course().listed if each.planned.source == source), source)
    return str(settings_in(course().folder / source).get("title", listed))


def _fields(outline: Outline) -> dict[str, str]:
    """Give the form's fields, as the file has them."""
    plan = outline.plan
    fields = {"title": plan.title, "total_column": plan.total_column}
    fields |= {f"drop:{group}": str(plan.drop_lowest.get(group, 0)) for group in outline.groups}
    for source in outline.entries:
        written = outline.settings(source)
        fields |= {f"{key}:{source}": str(written.get(key, "")) for key in ("weight", "group", "column")}
    fields |= {f"paper:{each.source}": "on" * each.paper for each in plan.assignments if each.file}
    return fields


@blueprint.get("")
def page(fault: Fault | None = None, field: str = "") -> str:
    current = course()
    current.keep_up()
    keep_versions(current)
    try:
        outline = Outline((document := plan_document()).text)
    except InputError as error:
        return staff_page("authoring/course-unreadable", fault=Fault.of(error))
    out = taken_out(document, outline.entries)
    return staff_page(
        "authoring/course",
        document=document,
        outline=outline,
        fields=_fields(outline),
        titles={source: _title_of(source) for source in (*outline.entries, *out)},
        taken_out=out,
        fault=fault,
        faulty=field,
    )


@blueprint.post("")
@once
def save() -> Reply:
    """Every button of the page sends all its fields, so that moving an assignment loses nothing that was typed."""
    document = plan_document()
    try:
        outline = Outline(document.text)
    except InputError:
        return page(), 400
    drops, said = dict(outline.plan.drop_lowest), []
    for field in _fields(outline):
        # A box that is not ticked is not sent.
        is_sent = field in request.form or (field.startswith("paper:") and f"was:{field}" in request.form)
        if is_sent and (typed := clean(request.form.get(field, ""))) != clean(request.form[f"was:{field}"]):
            try:
                said.append(_set(outline, drops, field, typed))
            except InputError as error:
                return page(Fault((), str(error)[:1].upper() + str(error)[1:]), field), 400
    action, _, source = request.form.get("do", "").partition(":")
    said += _rearranged(document, outline, drops, action, source)
    then = url_for(".choices" if action == "add" else ".page")
    if not said:
        return redirect(then, 303)
    outline.set_drops(drops)
    for group in sorted({group for group, count in drops.items() if count} - set(outline.groups)):
        said.append(f"No mark is dropped any more for {_group_name(group)}, because there are now no such assignments.")
    what = " ".join(said if len(said) <= 4 else [*said[:2], "Further settings were changed.", said[-1]])
    return saved(document, outline.text, what, then, page)


def _group_name(group: str) -> str:
    return f"assignments in the group {quoted(group)}" if group else "assignments without a group"


def _set(outline: Outline, drops: dict[str, int], field: str, typed: str) -> str:
    """Take up one field, and say in a sentence what has changed."""
    key, _, owner = field.partition(":")
    if len(typed) > MAX_LINE:
        raise InputError(f"this can have at most {MAX_LINE} characters. Shorten it.")
    if key == "drop":
        drops[owner] = settings.whole(0, MAX_ASSIGNMENTS)(typed or "0")
        return f"The total now leaves out {counted(drops[owner], 'mark')} among {_group_name(owner)}."
    if key == "paper":
        outline.set(key, True if typed else "", owner)
        return f"{quoted(_title_of(owner))} is now done {'on paper' if typed else 'on the site'}."
    if key == "title" and not typed:
        raise InputError("give the course a name.")
    if key == "weight" and typed:
        settings.amount(typed)
    outline.set(key, written_number(typed) if key == "weight" else typed, owner or None)
    name = {"title": "course’s name", "total_column": "total’s column", "column": "gradebook column"}.get(key, key)
    subject = f"The {name} of {quoted(_title_of(owner))}" if owner else f"The {name}"
    return f"{subject} is now {typed if key == 'weight' else quoted(typed)}." if typed else f"{subject} was cleared."


def _rearranged(document: Document, outline: Outline, drops: dict[str, int], action: str, source: str) -> list[str]:
    if action in ("up", "down") and source in outline.entries:
        outline.move(source, -1 if action == "up" else 1)
        return [f"{quoted(_title_of(source))} was moved {action}."]
    if action == "out" and source in outline.entries:
        del outline.entries[source]
        return [f"{quoted(_title_of(source))} was taken out. Its file and all work for it are kept."]
    if action == "back" and (out := taken_out(document, outline.entries).get(source)):
        if (group := out.planned.group) not in outline.groups and group in out.last.plan.drop_lowest:
            drops[group] = out.last.plan.drop_lowest[group]
        outline.entries[source] = out.last.entries[source]
        return [f"{quoted(_title_of(source))} was put back as it was."]
    return []


@cache
def _described(bank: str) -> tuple[str, str]:
    """Give a bank's title with its length, and its summary without the remarks for the command line."""
    tables, summary = read_toml(bank_text(bank)), re.sub("(; build it|, with comments) .*", "", bank_summary(bank))
    return f"{tables['title']} ({counted(len(tables['problem']), 'problem')})", summary


@blueprint.get("/add")
def choices(fault: Fault | None = None) -> str:
    course().keep_up()
    return staff_page(
        "authoring/course-add",
        document=plan_document(),
        is_starting="start" in request.args,
        banks={name: _described(name) for name in bank_names()},
        series=bank_series(),
        own={each.file: _title_of(each.file) for each in course().plan.assignments if each.file},
        kinds=",".join((".zip", *KINDS)),
        most=MAX_UPLOAD // 10**6,
        fault=fault,
    )


def _chosen(names: Names) -> Additions:
    form, current = request.form, course()
    match form.get("from"):
        case "nothing":
            if not 0 < len(title := clean(form.get("title", ""))) <= MAX_LINE:
                raise InputError(f"give the assignment a title, of up to {MAX_LINE} characters.")
            return Additions([empty_draft(names, title)])
        case "bank":
            return Additions([draft_from_bank(names, bank) for bank in course_banks(form["bank"])])
        case "copy":
            if planned := next((each for each in current.plan.assignments if each.file == form["file"] != ""), None):
                return Additions([copy_of(names, current.folder, planned)])
            raise InputError("that assignment is no longer in the course. Choose another.")
        case "upload":
            return uploaded([(file.filename or "", file.read()) for file in request.files.getlist("files")], names)
    raise InputError("choose one of the ways to add an assignment below.")


@blueprint.post("/add")
@once
def add() -> Reply:
    current, document = course(), plan_document()
    try:
        outline, additions = Outline(document.text), _chosen(Names(current))
        if len(outline.entries) + len(additions.drafts) > MAX_ASSIGNMENTS:
            raise InputError(f"a course can have at most {MAX_ASSIGNMENTS} assignments. Take some out first.")
        add_to(outline, additions)
        for name, content in additions.files.items():
            write_whole(current.folder / name, content)
        for draft in additions.drafts:
            Document(current.folder, current.records, draft.file, "").save(
                draft.text, staff().name, "The assignment was created."
            )
            # Until it has been read, this gives the course's page its title.
            current.records.save_outcome(draft.file, Outcome(title=draft.title))
    except InputError as error:
        return choices(Fault((), str(error)[:1].upper() + str(error)[1:])), 400
    first, *others = additions.drafts
    what = f"{len(additions.drafts)} drafts were added." if others else f"{quoted(first.title)} was added as a draft."
    then = first_page() if others or additions.notes else url_for("composing.page", file=first.file)
    reply = saved(document, outline.text, what, then, choices, only_adds=True)
    if not isinstance(reply, Response):
        return reply
    current.build_soon()
    if additions.notes:
        record(" ".join(additions.notes))
        return Response(staff_page("authoring/course-added", notes=additions.notes), mimetype="text/html")
    return reply


@blueprint.get("/next-term.zip")
def next_term() -> Response:
    course().keep_up()
    return download("next-term.zip", for_next_term(course().folder, course().plan), "application/zip")
