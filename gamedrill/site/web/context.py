"""What every view has at hand: the site, what it serves, the assignment in question, and a way to make a page."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NoReturn

from flask import Blueprint, abort, current_app, g, request, url_for

from gamedrill.render import html
from gamedrill.render.results import score_text
from gamedrill.render.rules import percent
from gamedrill.render.symbols import answer_spans
from gamedrill.site.course.course import Course
from gamedrill.site.hand_in.assignment import LiveAssignment
from gamedrill.site.hand_in.watching import Watched
from gamedrill.site.host import Host
from gamedrill.site.web.limits import WRONG_LINKS, Meter
from gamedrill.site.wording import in_site_words
from generator.problems.style import Style
from generator.prose.templating import Templates
from grader.issued.prose import Span
from inputs.phrasing import counted, listed, separator

# In a course, this comes before the rest of each address that is about one assignment.
IN_A_COURSE = "/a/<assignment>"


@dataclass
class Site:
    """One that is only for practice has no `host`."""

    host: Host | None
    typed_games: bool
    meter: Meter = field(default_factory=Meter)


def site() -> Site:
    found: Site = current_app.extensions["gamedrill"]
    return found


def host() -> Host:
    return site().host or abort(404, "This site is for practice only. It was started without a course or a build.")


def is_course() -> bool:
    return isinstance(site().host, Course)


def course() -> Course:
    served = host()
    return served if isinstance(served, Course) else abort(404)


def about_one_assignment(blueprint: Blueprint) -> None:
    """Have the blueprint's views take their assignment from the address, and keep it in the addresses they make."""

    @blueprint.url_value_preprocessor
    def take(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.assignment_id = (values or {}).pop("assignment", None)

    @blueprint.url_defaults
    def keep(endpoint: str, values: dict[str, Any]) -> None:
        if is_course():
            values.setdefault("assignment", g.get("assignment_id"))
        else:
            values.pop("assignment", None)


def watched() -> Watched:
    """For a student, one that has not opened is the same as one that does not exist."""
    builds = host().watched(for_students="staff" not in g)
    found = builds.get(g.assignment_id) if is_course() else next(iter(builds.values()))
    return found or abort(404, "There is no such assignment.")


def assignment() -> LiveAssignment:
    """The same throughout a request."""
    if "assignment" not in g:
        g.assignment = watched()()
    current: LiveAssignment = g.assignment
    return current


def _opened() -> list[LiveAssignment]:
    served = site().host
    return served.assignments(for_students=True) if served else []


def style() -> Style:
    """Practice follows the conventions of the latest assignment that students know of."""
    latest = next((each.issued for each in reversed(_opened())), None)
    return Style(cells=latest.cells, dominated=latest.dominated) if latest else Style()


def takes_typed_games() -> bool:
    return site().typed_games and not any(each.is_on("no_typed_games") and each.is_open for each in _opened())


def refuse_link(message: str) -> NoReturn:
    site().meter.admit(WRONG_LINKS, request.remote_addr or "")
    abort(404, message)


def _when(time: datetime, of: LiveAssignment | None = None) -> str:
    shown = (of or g.get("assignment") or host()).clock(time)
    return f"{shown:%A} {shown.day} {shown:%B %Y, %H:%M:%S} ({shown.tzname()})"


def page(name: str, /, **values: object) -> str:
    """Render one of the templates in site/, or one whose name has its folder."""
    return Templates({}).render(
        f"{name}.html" if "/" in name else f"site/{name}.html",
        html.finalize,
        url=url_for,
        section="staff" if "staff" in g else request.blueprint,
        in_course=is_course(),
        own_page=g.get("own_page", ""),
        was_posted=request.method == "POST",
        request_form=request.form if "staff" in g else {},
        typeset=answer_spans,
        label=lambda text: (Span(text, "label"),),
        clickable=html.clickable,
        number=score_text,
        percent=percent,
        counted=counted,
        listed=listed,
        separator=separator,
        when=_when,
        in_site_words=in_site_words,
        **values,
    )
