"""Uploading a roster, seeing what was read from it, and going back to an earlier one."""

import threading
from pathlib import Path

from flask import flash, redirect, request, send_file, url_for
from werkzeug import Response

from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.rosters import Rosters
from gamedrill.site.web.authoring.editing import Reply, for_the_instructor, plan_document, saved
from gamedrill.site.web.context import course
from gamedrill.site.web.limits import MAX_UPLOAD
from gamedrill.site.web.staff_entry import first_page, record, staff, staff_page
from grader.roster.identity import clean
from grader.roster.students import MAX_STUDENTS
from inputs.errors import InputError
from inputs.phrasing import counted

blueprint = for_the_instructor("roster", "/roster")

_KEEPING = threading.Lock()


def _rosters() -> Rosters:
    course().keep_up()
    return Rosters(course())


@blueprint.get("")
def page(fault: str = "") -> str:
    rosters = _rosters()
    return staff_page(
        "authoring/roster",
        versions=rosters.versions(),
        current=rosters.current,
        start=request.args.get("start"),
        most=MAX_UPLOAD // 10**6,
        most_students=f"{MAX_STUDENTS:,}",
        fault=fault,
    )


@blueprint.post("")
def upload() -> Reply:
    if not (file := request.files.get("roster")) or not file.filename:
        return page("no file was chosen. Choose the class list that you downloaded."), 400
    name = clean(file.filename)[-80:]
    try:
        stored = _rosters().hold(file.read(), name)
    except InputError as error:
        return page(f"{name}: {error}"), 400
    return redirect(url_for(".check", stored=stored, name=name, start=request.args.get("start")), 303)


@blueprint.get("/<stored>")
def check(stored: str, has_changed: bool = False) -> tuple[str, int]:
    """Without a `name`, it is an earlier roster."""
    rosters, name = _rosters(), request.args.get("name")
    try:
        reading = rosters.read(stored, name or "The earlier roster")
    except InputError as error:
        return page(str(error)), 400
    leaving, handed_in = {each.id for each in reading.leaving}, set[str]()
    for assignment in course().assignments() if leaving else ():
        handed_in |= {student for (student,) in assignment.store.rows("SELECT DISTINCT student FROM attempts")}
        marked = assignment.marks.of([each for each in leaving if each in assignment.sheets])
        handed_in |= {each.result.student.id for each in marked if each.handed_in or each.variants_answered}
    shown = staff_page(
        "authoring/roster-check",
        stored=stored,
        name=name,
        start=request.args.get("start"),
        state=rosters.state,
        reading=reading,
        handed_in=handed_in,
        has_changed=has_changed,
    )
    return shown, 409 if has_changed else 200


@blueprint.post("/<stored>")
def keep(stored: str) -> Reply:
    name = request.args.get("name")
    then = url_for("planning.choices", start=1) if "start" in request.args else first_page()
    with _KEEPING:
        if (rosters := _rosters()).current == stored:
            return redirect(then, 303)
        if request.form.get("state") != rosters.state:
            return check(stored, has_changed=True)
        if course().plan_fault:
            return page("the course’s settings cannot be read. Restore them first, from the course’s page."), 400
        reading = rosters.read(stored, name or "The earlier roster")
        what = f"{name} was uploaded" if name else "An earlier roster was restored"
        what += f", with {counted(len(reading.students), 'student')}."
        if (file := rosters.put_in_place(stored)) != course().plan.roster:
            moved = f"The roster is now the file {file}."
            reply = saved(plan_document(), lambda plan: plan.update(roster=file), moved, then, _refused, only_adds=True)
            if not isinstance(reply, Response):
                return reply
        rosters.record(stored, staff().name, what)
    record(f"{what} {len(reading.joining)} joined the class, and {len(reading.leaving)} left.")
    course().build_soon()
    flash(f"The roster is saved. It lists {counted(len(reading.students), 'student')}.")
    return redirect(then, 303)


def _refused(fault: Fault) -> str:
    return page(fault.message)


@blueprint.get("/<stored>/download")
def fetch(stored: str) -> Response:
    return send_file(
        _rosters().path(stored).resolve(), as_attachment=True, download_name=f"roster{Path(stored).suffix}"
    )
