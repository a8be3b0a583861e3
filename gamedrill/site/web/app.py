"""The Flask application: its blueprints, its files, and what holds for every response."""

import hashlib
import logging
import sqlite3
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, g, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

import templates
from gamedrill.site.course.course import Course
from gamedrill.site.web import (
    grants,
    home,
    lab,
    lti,
    people,
    play,
    practice,
    queue,
    review,
    staff,
    staff_entry,
    student,
    term,
)
from gamedrill.site.web.authoring.pages import blueprints as authoring_blueprints
from gamedrill.site.web.context import IN_A_COURSE, Site, page
from gamedrill.site.web.limits import MAX_BODY
from grader.digests import digest
from inputs.errors import InputError

_HEADERS = {
    # Figures carry their sizes as inline styles, and the pages that `grade` also writes carry their own style sheets.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_KINDS = {".css": "text/css", ".js": "text/javascript"}
_ASSETS = {path.name: path for path in Path(templates.__file__).parent.glob("*/*") if path.suffix in _KINDS}


class _App(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """With the route in place of the address, which may be someone's link."""
        logging.error("A fault in %s %s", request.method, request.url_rule, exc_info=exc_info)


def create_app(site: Site, *, https: bool = False) -> Flask:
    app = _App(__name__, static_folder=None)
    app.extensions["gamedrill"] = site
    app.url_map.strict_slashes = False
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY, MAX_FORM_MEMORY_SIZE=MAX_BODY)
    if site.host:
        key = site.host.access.database.settings()["cookie_key"]
        app.config.update(
            SECRET_KEY=key,
            # Cookies do not tell ports apart, so each site on a computer has a name of its own.
            SESSION_COOKIE_NAME=f"gamedrill-staff-{digest(key)}",
            SESSION_COOKIE_SAMESITE="Lax",
            SESSION_COOKIE_SECURE=https,
            PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
        )
    is_course = isinstance(site.host, Course)
    for module in (practice, play, lab, staff_entry, people, queue, *((home, lti, term) if is_course else ())):
        app.register_blueprint(module.blueprint)
    for blueprint in authoring_blueprints() if is_course else ():
        app.register_blueprint(blueprint)
    for module, prefix in ((student, "/s/<token>"), (staff, "/staff"), (review, "/staff"), (grants, "/staff")):
        app.register_blueprint(module.blueprint, url_prefix=prefix + IN_A_COURSE * is_course)
    app.add_url_rule("/assets/<name>", "asset", _asset)
    app.after_request(_with_headers)
    app.teardown_request(site.meter.settle)
    for kind in (HTTPException, InputError, sqlite3.Error):
        app.register_error_handler(kind, _refusal)
    return app


def _asset(name: str) -> Response:
    """It is sent from memory, so that replies that wait their turn hold no files open."""
    path = _ASSETS.get(name) or abort(404)
    content = path.read_bytes()
    return send_file(BytesIO(content), _KINDS[path.suffix], etag=hashlib.sha256(content).hexdigest())


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "asset":
        response.headers["Cache-Control"] = "no-store"
    return response


def _as_sentence(text: str) -> str:
    """Begin with a capital, unless the text begins with the name of a file."""
    return text if "." in text.partition(" ")[0] else text[:1].upper() + text[1:]


def _refusal(error: Exception) -> tuple[str | dict[str, str], int, list[tuple[str, str]]]:
    """In words, as a page or, for the pages' scripts, as JSON."""
    status, message, headers = 400, _as_sentence(str(error)), []
    if isinstance(error, sqlite3.Error):
        logging.error("The database failed: %s", error)
        status, message = (
            503,
            "The site could not reach its records. Try again, and tell your instructor if this keeps happening.",
        )
    elif isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or ""
        headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
        if message == RequestEntityTooLarge.description:
            most = request.max_content_length
            message = f"That is more than the {most:,} bytes that can be sent at once. Go back, and shorten it."
    is_script = request.accept_mimetypes.best == "application/json"
    shown = staff_entry.staff_page if "staff" in g else page
    return {"error": message} if is_script else shown("error", message=message, status=status), status, headers
