"""Publishing an assignment: checking it, opening it, and taking it away as files."""

from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

import msgspec
from filelock import FileLock, Timeout
from flask import abort, flash, redirect, request, send_file, url_for
from tomlkit import TOMLDocument
from werkzeug import Response

from gamedrill.render.rules import due_line
from gamedrill.site.authoring import checks, downloads
from gamedrill.site.authoring.downloads import DOWNLOADS
from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.jobs import Job
from gamedrill.site.authoring.readiness import Readiness
from gamedrill.site.course.handing_out import DOWNLOADED
from gamedrill.site.course.plan import parse_plan
from gamedrill.site.course.records import LOCK
from gamedrill.site.web.authoring.editing import Reply, assignment_document, for_the_instructor, plan_document, saved
from gamedrill.site.web.authoring.progress import jobs
from gamedrill.site.web.context import course, site
from gamedrill.site.web.staff import set_switch
from gamedrill.site.web.staff_entry import record, staff_page
from inputs.errors import InputError
from inputs.file_names import FileNames

blueprint = for_the_instructor("publishing", "/publish")

_SECONDS_FOR_A_BUILD = 10

T = TypeVar("T")


class Shown(NamedTuple, Generic[T]):
    """A job as the page shows it. It has a `result` only if that is for the files as they are now."""

    name: str
    job: Job | None = None
    is_out_of_date: bool = False
    result: T | None = None


def _job_name(kind: str, file: str) -> str:
    return f"{kind} {file}"


def _shown(kind: str, file: str, result: type[T]) -> Shown[T]:
    name = _job_name(kind, file)
    if not (job := jobs().latest(name)) or not job.has_ended:
        return Shown(name, job)
    is_out_of_date = jobs().is_out_of_date(job)
    return Shown(
        name, job, is_out_of_date, None if is_out_of_date or job.fault else msgspec.convert(job.result, result)
    )


def _back(file: str, section: str | None = None) -> str:
    return url_for(".page", file=file, _anchor=section)


@blueprint.get("")
def page(refusal: Fault | None = None) -> str:
    course().keep_up()
    is_building, document = course().is_building, assignment_document()
    state = Readiness.of(course(), document)
    return staff_page(
        "authoring/publish",
        document=document,
        plan=plan_document(),
        state=state,
        is_building=is_building,
        check=_shown("check", document.name, checks.Verdict),
        seeds=checks.SEEDS,
        downloads=[(kind, each, _shown(kind, document.name, downloads.Made)) for kind, each in DOWNLOADS.items()],
        due=due_line(state.assignment.policy.deadline, "") if state.assignment else "",
        now=datetime.now().astimezone(state.zone),
        refusal=refusal,
        typed_games=site().typed_games,
    )


@blueprint.post("/check")
def check() -> Response:
    name = assignment_document().name
    jobs().start(_job_name("check", name), checks.check, name)
    return redirect(_back(name, "check"), 303)


@blueprint.post("/opening")
def opening() -> Reply:
    state = Readiness.of(course(), assignment_document())
    name, plan = state.listed.planned.file, plan_document()
    try:
        opens, what = _opening(state)
    except InputError as error:
        return page(Fault.of(error)), 400
    if state.listed.planned.opens == opens:
        return redirect(_back(name), 303)

    def edit(tables: TOMLDocument) -> None:
        places = {each.file: place for place, each in enumerate(parse_plan(plan.text).assignments)}
        if name not in places:
            raise InputError("the course no longer lists this assignment.")
        value = opens if isinstance(opens, bool) else f"{opens:%Y-%m-%d %H:%M}"
        tables["assignment"][places[name]]["opens"] = value

    reply = saved(plan, edit, what, _back(name), page)
    course().build_soon()
    return reply


def _opening(state: Readiness) -> tuple[bool | datetime, str]:
    """Give what she has chosen, and a sentence that says so."""
    choice = request.form.get("to")
    if choice == "draft":
        return False, f"{state.title} is a draft again."
    if not state.assignment:
        raise InputError(
            "the assignment cannot open yet. It needs at least one problem, and every error in it has to be corrected."
        )
    if choice == "now":
        return True, f"{state.title} is open."
    try:
        time = datetime.strptime(request.form.get("at", "")[:16], "%Y-%m-%dT%H:%M")
    except ValueError:
        raise InputError("choose the day and the time at which it should open.") from None
    if time <= datetime.now().astimezone(state.zone).replace(tzinfo=None):
        raise InputError("that time has passed. Choose a later one, or open it now.")
    if time.year > 2200:
        raise InputError("that is too far ahead. Check the year.")
    return time, f"{state.title} opens on {time:%A} {time.day} {time:%B %Y at %H:%M}."


@blueprint.post("/typed-games")
def typed_games() -> Response:
    name = assignment_document().name
    build = next(each.build for each in course().listed if each.planned.file == name)
    set_switch((build or abort(409, "It has no sheets yet. Open it first."))(), "no_typed_games")
    return redirect(_back(name, "lab"), 303)


@blueprint.post("/new-games")
def agree() -> Reply:
    """Take up a change that was made in a text editor. The file stays as it is."""
    document = assignment_document()
    if not Readiness.of(course(), document).needs_consent:
        return redirect(_back(document.name), 303)
    reply = saved(document, lambda _: document.text, "The class gets new games.", _back(document.name), page)
    course().build_soon()
    return reply


@blueprint.post("/downloads/<kind>")
def prepare(kind: str) -> Response:
    name = assignment_document().name
    if kind not in DOWNLOADS:
        abort(404)
    if not _shown(kind, name, downloads.Made).result:
        jobs().start(_job_name(kind, name), downloads.make, name, kind)
    return redirect(_back(name, f"download-{kind}"), 303)


@blueprint.get("/downloads/<kind>")
def download(kind: str) -> Response:
    """No build can come between seeing that the file is up to date and noting that its games are out."""
    name, chosen = assignment_document().name, DOWNLOADS.get(kind) or abort(404)
    try:
        with FileLock(course().folder / LOCK, timeout=_SECONDS_FOR_A_BUILD):
            course().keep_up()
            listed = next(each for each in course().listed if each.planned.file == name)
            shown = _shown(kind, name, downloads.Made)
            if not (shown.job and shown.result and (listed.build or not chosen.is_of_the_class)):
                flash("Nothing was downloaded, since that file has to be made again first.")
                return redirect(_back(name), 303)
            if listed.build and chosen.is_of_the_class:
                listed.build.store.set(DOWNLOADED, "on")
    except Timeout:
        abort(503, "Sheets are being made at the moment. Go back, and download it in a minute.")
    file = f"{FileNames().new(listed.id)}-{chosen.file}"
    record(f"{file} was downloaded.")
    return send_file((jobs().folder_of(shown.job) / chosen.file).absolute(), as_attachment=True, download_name=file)
