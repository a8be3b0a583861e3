"""Coming in from a course system, and the staff's page about that."""

import threading
from datetime import UTC, datetime

from flask import Blueprint, abort, current_app, flash, make_response, redirect, request, url_for
from flask.blueprints import BlueprintSetupState
from werkzeug import Response

from gamedrill.site.course.platform import Platform, origin_of
from gamedrill.site.lti.accounts import Accounts
from gamedrill.site.lti.connection import registration
from gamedrill.site.lti.handshake import Handshakes, RefusalError
from gamedrill.site.lti.launch import Launch
from gamedrill.site.lti.posting import Posting
from gamedrill.site.web.context import course, page, site
from gamedrill.site.web.limits import Allowance
from gamedrill.site.web.staff_entry import first_page, only_staff, record, sign_in, staff_page
from inputs.errors import InputError
from inputs.phrasing import quoted

blueprint = Blueprint("lti", __name__)
_entry = Blueprint("entry", __name__, url_prefix="/lti")
_staff = Blueprint("staff", __name__, url_prefix="/staff/lti")
_staff.before_request(only_staff)
blueprint.register_blueprint(_entry)
blueprint.register_blueprint(_staff)

# For each address, which a whole class may share.
_LAUNCHES = Allowance(6_000, 30)
_admitting = threading.Lock()


@blueprint.record_once
def _prepare(state: BlueprintSetupState) -> None:
    state.app.extensions["lti"] = Handshakes(state.app.extensions["gamedrill"].host.records)


def _handshakes() -> Handshakes:
    found: Handshakes = current_app.extensions["lti"]
    return found


def _platform() -> Platform:
    return course().plan.lti or abort(404, "This site is not connected to a course system.")


def _addresses() -> dict[str, str]:
    return {name: f"{course().address}/lti/{name}" for name in ("login", "launch", "keys")}


@_entry.before_request
def _only_if_configured() -> None:
    _platform()
    site().meter.admit(_LAUNCHES, request.remote_addr or "")


@_entry.errorhandler(RefusalError)
def _refused(error: RefusalError) -> tuple[str, int]:
    return page("error", message=str(error), status=403), 403


@_entry.get("/keys")
def keys() -> dict[str, object]:
    return {"keys": registration(_platform(), course().records).get_jwks()}


@_entry.route("/login", methods=["GET", "POST"])
def login() -> Response:
    if request.headers.get("Sec-Fetch-Dest") not in ("iframe", "frame"):
        return _handshakes().begin(_platform(), _addresses()["launch"])
    # Browsers keep cookies from frames, so this one page may be framed, and it leads to a window.
    passed_on = {name: request.values.get(name) for name in ("iss", "client_id", "login_hint", "lti_message_hint")}
    response = make_response(page("lti-window", passed_on=passed_on))
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'self'; img-src data:; form-action 'none'; base-uri 'none'; "
        f"frame-ancestors {origin_of(_platform().address)}"
    )
    return response


@_entry.post("/launch")
def launch() -> Response | str:
    platform = _platform()
    if "error" in request.form:
        reason = quoted(request.form.get("error_description") or request.form["error"], 300)
        raise RefusalError(f"{platform.name} did not sign you in, and said {reason}. Open the link there again.")
    launched = _handshakes().finish(platform, request.form.get("state", ""), request.form.get("id_token", ""))
    _check_course(platform, launched)
    Posting(course(), platform).note_address(launched.columns_address)
    accounts = Accounts(course(), platform)
    with _admitting:
        member = accounts.staff_for(launched)
    if member:
        if not member.token:
            raise RefusalError("Your access to the staff’s pages was revoked. Ask the instructor to let you in again.")
        sign_in(member)
        return redirect(first_page(), 303)
    if launched.role != "student":
        raise RefusalError(
            f"This site is only for the course’s students and staff, and {platform.name} does not list you as either."
        )
    if not (student := accounts.student_for(launched)):
        return page("lti-waiting", platform=platform)
    if not (link := course().links().get(student)):
        raise RefusalError("Your page on this site is closed. Ask your instructor to open it again.")
    return redirect(link, 303)


def _check_course(platform: Platform, launched: Launch) -> None:
    context = launched.context
    if platform.context_id and context.id == platform.context_id:
        return
    message = f"This site is not connected to the {platform.name} course that you came from."
    if launched.role == "instructor" and context.id:
        raise RefusalError(
            f"{message} To connect it to {quoted(context.title or context.id, 200)}, write this line under [lti] in "
            f"course.toml, and open the link again: context_id = {quoted(context.id, 255)}"
        )
    raise RefusalError(f"{message} Tell your instructor.")


@_staff.get("")
def overview() -> str:
    current = course()
    if not (platform := current.plan.lti):
        return staff_page("lti", platform=None, addresses=_addresses())
    accounts, posting = Accounts(current, platform).all().values(), Posting(current, platform)
    matched = {each.student for each in accounts}
    return staff_page(
        "lti",
        platform=platform,
        addresses=_addresses(),
        waiting=[each for each in accounts if not each.student],
        matched=[each for each in accounts if each.student],
        unmatched=[each for id_, each in current.members.items() if id_ not in matched],
        has_gradebook=bool(posting.address),
        columns=list(filter(None, map(posting.progress, posting.assignments()))),
        moment=lambda seconds: datetime.fromtimestamp(seconds, UTC),
    )


@_staff.post("/match")
def bind() -> Response:
    accounts, student = Accounts(course(), _platform()), request.form.get("student", "").strip()
    if student not in course().members:
        raise InputError(f"{quoted(student)} is not the id of a student in the class. Go back, and choose one.")
    accounts.bind(account := request.form.get("account", ""), student)
    label = accounts.all()[account].label
    record(f"{student} was matched to the {_platform().name} account of {label}.")
    flash(f"{label} now comes in as {student}. Tell them to open the link in {_platform().name} again.")
    return redirect(url_for(".overview"), 303)


@_staff.post("/undo")
def unbind() -> Response:
    student = request.form.get("student", "")
    Accounts(course(), _platform()).unbind(request.form.get("account", ""), student)
    record(f"The match of {student} to an account in {_platform().name} was undone, and the earlier link was stopped.")
    flash(f"The match is undone, and the earlier link of {student} no longer works. Check what was handed in with it.")
    return redirect(url_for(".overview"), 303)


@_staff.post("/retry")
def retry() -> Response:
    Posting(course(), _platform()).retry_now()
    flash("The site will try again within a minute. Load this page again to see how that went.")
    return redirect(url_for(".overview"), 303)
