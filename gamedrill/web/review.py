"""Marking by hand: the queue of what needs a person, and each student's own page."""

from collections.abc import Mapping
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from gamedrill.hand_in.marks import Marked
from gamedrill.render.rules import due_line
from gamedrill.render.view import PartView, ProblemView, sheet_view
from gamedrill.web.answers import posted, reading
from gamedrill.web.context import course
from gamedrill.web.limits import MAX_ANSWER
from gamedrill.web.staff import sheet_named, staff_page
from gamedrill.web.staff_entry import only_staff
from gamedrill.web.student import receipt_code
from generator.issued import Sheet
from grader.marking import Mark
from grader.results.model import PLACES
from grader.results.overrides import LATE, Entry, digest, scored
from grader.submissions.site_database import Decision
from solver.errors import InputError
from solver.exact import rounded

blueprint = Blueprint("review", __name__, url_prefix="/staff")
blueprint.before_request(only_staff)

_ON_A_PAGE = 10
_FIELDS = ("part", "about", "score", "meant", "comment", "back")


class Item(NamedTuple):
    """One answer to mark. `about` ties a decision to it, and `form` holds what was decided or typed."""

    sheet: Sheet
    problem: ProblemView
    part: PartView
    mark: Mark
    about: str
    form: Mapping[str, str]


def _items(marked: Marked) -> list[Item]:
    sheet = course().sheets[marked.result.student.id]
    decisions = {(each.part, each.about): each for each in marked.record.decisions}
    items = []
    for problem in sheet_view(course().issued, sheet, solved=True).problems:
        for part in problem.parts:
            mark = marked.result.marks[part.name]
            about = digest(sheet.variant, mark.answer)
            decided = decisions.get((part.name, about), Decision("", "", ""))
            score = "" if decided.share is None else rounded(decided.share * mark.max, PLACES)
            form = {"score": score, "meant": decided.meant, "comment": decided.comment}
            items.append(Item(sheet, problem, part, mark, about, form))
    return items


@blueprint.get("/review")
def queue() -> str:
    """Part by part, so that one question is marked for the whole class before the next."""
    everyone = course().everyone()
    order = list(everyone[0].result.marks)
    waiting = sorted(((each, part) for each in everyone for part in each.unsettled), key=lambda w: order.index(w[1]))
    start = min(max(request.args.get("skip", 0, type=int), 0), max(len(waiting) - 1, 0))
    shown = waiting[start : start + _ON_A_PAGE]
    return staff_page(
        "review",
        items=[item for each, part in shown for item in _items(each) if item.part.name == part],
        start=start,
        waiting=len(waiting),
        notices=[notice for each in everyone for notice in each.open_notices],
    )


@blueprint.get("/students/<file>")
def student(file: str) -> str:
    current, sheet = course(), sheet_named(file)
    marked = current.marked(sheet.student.id)
    return staff_page(
        "staff-student",
        sheet=sheet,
        result=marked.result,
        items=_items(marked),
        attempts=[(each, receipt_code(each)) for each in marked.record.attempts],
        draft=current.store.draft(sheet.student.id, sheet.variant),
        link=current.links()[sheet.student.id],
        due=due_line(current.issued.policy.deadline, sheet.student.id),
        periods_late=next((each.share for each in marked.record.decisions if each.part == LATE), None),
    )


@blueprint.post("/students/<file>/decide")
def decide(file: str) -> Response | tuple[str, int]:
    """A form with nothing in it withdraws the decision."""
    sheet, form = sheet_named(file), dict.fromkeys(_FIELDS, "") | posted(_FIELDS)
    marked = course().marked(sheet.student.id)
    item = next((item for item in _items(marked) if item.part.name == form["part"]), None)
    if not item and form["part"] not in ("", LATE):
        abort(404, "That part is no longer on the sheet. Open the page again.")
    try:
        decision = _decision(sheet, item, form)
    except InputError as error:
        if not item:
            raise
        return staff_page("review-one", item=item._replace(form=form), error=str(error), back=form["back"]), 400
    course().store.decide(decision, course().clock())
    if item:
        mark = course().marked(sheet.student.id).result.marks[item.part.name]
        outcome = (
            "still awaits a score"
            if mark.score is None
            else f"has {rounded(mark.score, PLACES)} of {rounded(mark.max, PLACES)}"
        )
        flash(f"Saved: {item.part.number} of {sheet.student.name or sheet.student.id} {outcome}.")
    else:
        flash("Saved.")
    skip = form["back"].removeprefix("queue")
    is_queue = form["back"].startswith("queue") and skip.isdecimal()
    return redirect(url_for(".queue", skip=skip) if is_queue else url_for(".student", file=file), 303)


def _decision(sheet: Sheet, item: Item | None, form: Mapping[str, str]) -> Decision:
    if any(len(text) > MAX_ANSWER for text in form.values()):
        raise InputError(f"a box can hold {MAX_ANSWER:,} characters. Shorten it.")
    if item and item.about != form["about"]:
        raise InputError("the student has handed in another answer since that page was opened. This is the new one.")
    if item and form["meant"]:
        (part,) = (part for part in course().issued.paper_of(sheet).parts if part.name == item.part.name)
        if not (meant := reading(part, form["meant"])).read_as:
            raise InputError(f"what was meant cannot be marked. {meant.fault or 'Give a score.'}")
    entry = scored(Entry({"score": form["score"]}), item.mark.max if item else None)
    return Decision(sheet.student.id, form["part"], form["about"], entry.share, form["meant"], form["comment"])
