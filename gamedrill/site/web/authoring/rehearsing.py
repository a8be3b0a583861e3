"""The site as a student sees it. The students' own pages answer, for a course of one made-up student."""

import copy
import re
import threading
from io import BytesIO

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from werkzeug import Response
from werkzeug.exceptions import Forbidden

from gamedrill.site.authoring.rehearsal import STUDENT, Rehearsal
from gamedrill.site.course.course import Course
from gamedrill.site.web.authoring.editing import assignment_document
from gamedrill.site.web.context import Site, course, site
from gamedrill.site.web.staff_entry import only_staff, only_the_instructor, staff_page
from inputs.errors import CheckError, InputError

blueprint = Blueprint("rehearsing", __name__, url_prefix="/staff/edit/as-a-student")

_ONE_AT_A_TIME = threading.Lock()
_SWITCHES = {"marks": "marks_out", "solutions": "solutions_out"}


@blueprint.before_request
def _only_hers() -> tuple[str, int] | None:
    """A student's forms lack the staff's token. The secret link in their address does the same work."""
    request.get_data()  # kept, to be passed on
    try:
        refusal = only_staff()
    except Forbidden:
        if not (request.endpoint == "rehearsing.pages" and "staff" in g):
            raise
        refusal = None
    if not refusal:
        only_the_instructor()
    return refusal


@blueprint.post("")
def enter() -> Response:
    """Go on where she left off, unless the assignment has changed or she asks for a fresh start."""
    name, to = assignment_document().name, request.form.get("to", "")
    rehearsal = Rehearsal.of(course(), name)
    with _ONE_AT_A_TIME:
        if to == "again" or not (rehearsal.about if to in _SWITCHES else rehearsal.is_current):
            try:
                rehearsal.set_up(name)
            except CheckError as error:
                raise InputError(str(error)) from None
        with rehearsal.opened() as made_up:
            (assignment,) = made_up.assignments()
            rest = f"s/{made_up.access.tokens()[STUDENT.id]}"
            if to in _SWITCHES:
                assignment.store.set(_SWITCHES[to], "on")
                rest += f"/a/{assignment.id}/{to}"
    return redirect(url_for(".pages", key=rehearsal.key, rest=rest), 303)


@blueprint.route("/<key>/<path:rest>", methods=["GET", "POST"])
def pages(key: str, rest: str) -> Response:
    rehearsal = Rehearsal(course(), key)
    with _ONE_AT_A_TIME:
        if not (re.fullmatch("[0-9a-f]+", key) and rehearsal.about):
            abort(403, "This view has ended. Open it again from the assignment’s Publish page.")
        with rehearsal.opened() as made_up:
            reply = _answered_by(made_up, request.script_root + request.path.removesuffix(f"/{rest}"), rest)
            if reply.mimetype == "text/html" and "<body" in (text := reply.get_data(as_text=True)):
                has_handed_in = any(each.store.attempts() for each in made_up.assignments())
                bar = staff_page("authoring/rehearsal", rehearsal=rehearsal, has_handed_in=has_handed_in)
                reply.set_data(re.sub(r"<body\b[^>]*>", lambda tag: tag[0] + bar, text, count=1))
    return reply


def _answered_by(made_up: Course, root: str, rest: str) -> Response:
    """Pass the request to a twin of this application, which serves the made-up course below `root`."""
    twin = copy.copy(current_app)
    twin.extensions = {"gamedrill": Site(made_up, site().typed_games)}
    body = request.get_data()
    paths = {"SCRIPT_NAME": root, "PATH_INFO": f"/{rest}"}
    environ = request.environ | {name: path.encode().decode("latin-1") for name, path in paths.items()}
    environ |= {"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body)), "HTTP_COOKIE": ""}
    return Response.from_app(twin.wsgi_app, environ, buffered=True)
