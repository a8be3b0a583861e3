"""What every view has at hand: the site, its course, and a way to make a page."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NoReturn

from flask import abort, current_app, g, request, url_for

from gamedrill.render import html
from gamedrill.render.results import score_text
from gamedrill.render.rules import percent
from gamedrill.render.symbols import answer_spans
from gamedrill.site.hand_in.course import Course, Courses
from gamedrill.site.web.limits import WRONG_LINKS, Meter
from generator.problems.style import Style
from generator.prose.templating import Templates
from grader.issued.prose import Span
from inputs.phrasing import counted


@dataclass
class Site:
    """Without a build there are no `courses`."""

    courses: Courses | None
    typed_games: bool
    meter: Meter = field(default_factory=Meter)


def site() -> Site:
    found: Site = current_app.extensions["gamedrill"]
    return found


def course() -> Course:
    """The same throughout a request."""
    courses = site().courses
    if not courses:
        abort(404, "This site is for practice only. It was started without a build.")
    if "course" not in g:
        g.course = courses()
    current: Course = g.course
    return current


def style() -> Style:
    return Style(cells=course().issued.cells, dominated=course().issued.dominated) if site().courses else Style()


def takes_typed_games() -> bool:
    return site().typed_games and not (site().courses and course().is_on("no_typed_games") and course().is_open)


def refuse_link(message: str) -> NoReturn:
    site().meter.admit(WRONG_LINKS, request.remote_addr or "")
    abort(404, message)


def _when(time: datetime) -> str:
    shown = course().clock(time)
    return f"{shown:%A} {shown.day} {shown:%B %Y, %H:%M:%S} ({shown.tzname()})"


def page(name: str, /, **values: object) -> str:
    return Templates({}).render(
        f"site/{name}.html",
        html.finalize,
        url=url_for,
        section=request.blueprint,
        typeset=answer_spans,
        label=lambda text: (Span(text, "label"),),
        clickable=html.clickable,
        number=score_text,
        percent=percent,
        counted=counted,
        when=_when,
        **values,
    )
