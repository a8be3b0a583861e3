"""Who is staff. The secret link is traded for a cookie, and each form carries a token that no other site can know."""

import hashlib
import hmac

from flask import Blueprint, abort, redirect, request, session, url_for
from werkzeug import Response

from gamedrill.site.hand_in.store import new_secret
from gamedrill.site.web.context import course, page, refuse_link

blueprint = Blueprint("entry", __name__, url_prefix="/staff")


def _secret() -> str:
    return course().store.settings()["staff_secret"]


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _proof() -> str:
    """A new secret ends every earlier session."""
    return hashlib.sha256(_secret().encode()).hexdigest()


def sign_in() -> None:
    session.permanent = True
    session.update(staff=_proof(), form_token=session.get("form_token") or new_secret())


def only_staff() -> tuple[str, int] | None:
    if not _same(session.get("staff", ""), _proof()):
        return page("staff-entry"), 403
    if request.method == "POST":
        from_here = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
        if not from_here or not _same(request.form.get("form_token", ""), session["form_token"]):
            abort(403, "This did not come from a staff page, so nothing has changed. Open the page again, and retry.")
    return None


@blueprint.get("/key/<secret>")
def by_link(secret: str) -> Response:
    if not _same(secret, _secret()):
        refuse_link("This is not the staff link. The current one is in site/staff-link.txt, in the build’s folder.")
    sign_in()
    return redirect(url_for("staff.overview"), 303)


@blueprint.post("/key")
def by_form() -> Response:
    return by_link(request.form.get("secret", "").strip().rpartition("/")[2])
