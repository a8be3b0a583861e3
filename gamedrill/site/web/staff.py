"""The staff's pages: who has handed in, releases, links, and the report."""

from flask import Blueprint, abort, flash, get_flashed_messages, redirect, request, session, url_for
from werkzeug import Response

from gamedrill.render.results import ResultPages, feedback_page
from gamedrill.render.rules import due_line
from gamedrill.site.hand_in.course import SWITCHES
from gamedrill.site.hand_in.marks import class_result
from gamedrill.site.hand_in.store import new_secret
from gamedrill.site.web.context import course, page, site
from gamedrill.site.web.staff_entry import only_staff, sign_in
from grader.issued.sheets import Sheet
from grader.parallel import in_turn
from grader.results.records import grade_rows
from inputs.tables.writing import to_csv

blueprint = Blueprint("staff", __name__, url_prefix="/staff")
blueprint.before_request(only_staff)


def staff_page(name: str, /, **values: object) -> str:
    return page(name, course=course(), form_token=session["form_token"], news=get_flashed_messages(), **values)


def sheet_named(file: str) -> Sheet:
    """Addresses use the name of a student's files, since an id can hold anything."""
    found = next((sheet for sheet in course().sheets.values() if sheet.file == file), None)
    return found or abort(404, "There is no such student in this build.")


def _download(name: str, content: bytes, kind: str) -> Response:
    return Response(content, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"})


@blueprint.get("")
def overview() -> str:
    current = course()
    everyone = current.everyone()
    return staff_page(
        "staff",
        everyone=everyone,
        to_review=sum(len(each.open_items) for each in everyone),
        due=due_line(current.issued.policy.deadline, ""),
        links=current.links(),
        typed_games=site().typed_games,
    )


@blueprint.post("/switches/<name>")
def switch(name: str) -> Response:
    if name not in SWITCHES:
        abort(404)
    course().store.set(name, "on" * (request.form.get("to") == "on"))
    return redirect(url_for(".overview", _anchor=name), 303)


@blueprint.post("/students/<file>/link")
def link(file: str) -> Response:
    is_new = request.form.get("to") == "new"
    course().store.set_token(sheet_named(file).student.id, new_secret() if is_new else None)
    course().write_links()
    flash("The earlier link no longer works." + " Send the student the new one." * is_new)
    return redirect(url_for("review.student", file=file), 303)


@blueprint.post("/new-key")
def new_key() -> Response:
    course().store.set("staff_secret", new_secret())
    course().write_links()
    sign_in()
    flash("There is a new staff link, and everyone else is signed out.")
    return redirect(url_for(".overview"), 303)


@blueprint.post("/sign-out")
def sign_out() -> Response:
    session.clear()
    return redirect(url_for("practice.home"), 303)


@blueprint.get("/report.html")
def report() -> str:
    return ResultPages(course().issued, class_result(course().everyone()), solutions=True).report(in_turn)


@blueprint.get("/feedback/<file>.html")
def feedback(file: str) -> str:
    sheet = sheet_named(file)
    return feedback_page(course().issued, True, (course().marked(sheet.student.id).result, sheet))


@blueprint.get("/links.csv")
def links() -> Response:
    return _download("links.csv", course().links_csv(), "text/csv")


@blueprint.get("/grades.csv")
def grades() -> Response:
    papers, results = course().issued.papers(), [each.result for each in course().everyone()]
    rows = grade_rows(results, [part.name for part in papers.parts], bool(papers.policy.deadline.due))
    return _download("grades.csv", to_csv(rows), "text/csv")


@blueprint.get("/backup.db")
def backup() -> Response:
    name = f"site-{course().clock():%Y-%m-%d-%H%M}.db"
    return _download(name, course().store.backup(), "application/vnd.sqlite3")
