"""Marking by hand: the queue of what needs a person, and each student's own page."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from gamedrill.hand_in.marks import Marked
from gamedrill.render.results import score_text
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
from grader.results.overrides import LATE, Entry, digest, scored
from grader.submissions.site_database import Decision
from solver.errors import InputError, quoted

blueprint = Blueprint("review", __name__, url_prefix="/staff")
blueprint.before_request(only_staff)

_ON_A_PAGE = 10
_FIELDS = ("part", "about", "was", "score", "meant", "comment", "back")


class Item(NamedTuple):
    """One answer to mark. `about` is its digest, and `form` holds what was decided or typed."""

    sheet: Sheet
    problem: ProblemView
    part: PartView
    mark: Mark
    about: str
    form: Mapping[str, str]
    is_rival: bool

    @property
    def was(self) -> str:
        """Tells whether someone else has decided it since the page was opened."""
        return digest(*self.form.values())


def _items(marked: Marked) -> list[Item]:
    """The answers of the attempt that counts, and then the other answers of its rivals."""
    sheet = course().sheets[marked.result.student.id]
    decisions = {(each.part, each.about): each for each in marked.record.decisions}
    parts = [(each, part) for each in sheet_view(course().issued, sheet, solved=True).problems for part in each.parts]
    items: dict[tuple[str, str], Item] = {}
    for result, (problem, part) in product((marked.result, *marked.rivals), parts):
        mark = result.marks[part.name]
        key = (part.name, about := digest(sheet.variant, mark.answer))
        decided = decisions.get(key, Decision("", "", ""))
        score = "" if decided.share is None else score_text(decided.share * mark.max)
        form = {"score": score, "meant": decided.meant, "comment": decided.comment}
        items.setdefault(key, Item(sheet, problem, part, mark, about, form, result is not marked.result))
    return list(items.values())


@blueprint.get("/review")
def queue() -> str:
    """Part by part, so that one question is marked for the whole class before the next."""
    everyone = course().everyone()
    order = list(everyone[0].result.marks)
    waiting = [(each, part, answer) for each in everyone for part, answer in each.unsettled]
    waiting.sort(key=lambda each: order.index(each[1]))
    start = min(max(request.args.get("skip", 0, type=int), 0), max(len(waiting) - 1, 0))
    shown = waiting[start : start + _ON_A_PAGE]
    return staff_page(
        "review",
        items=[i for each, *key in shown for i in _items(each) if [i.part.name, i.mark.answer] == key],
        start=start,
        waiting=len(waiting),
        notices=[notice for each in everyone for notice in each.notices],
    )


@blueprint.get("/students/<file>")
def student(file: str) -> str:
    current, sheet = course(), sheet_named(file)
    marked = current.marked(sheet.student.id)
    return staff_page(
        "staff-student",
        sheet=sheet,
        result=marked.result,
        items=[item for item in _items(marked) if not item.is_rival],
        key_seen=current.store.key_seen(sheet.student.id, sheet.variant),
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
    items = [item for item in _items(course().marked(sheet.student.id)) if item.part.name == form["part"]]
    item = next((each for each in items if each.about == form["about"]), items[0] if items else None)
    if not item and form["part"] not in ("", LATE):
        abort(404, "That part is no longer on the sheet. Open the page again.")
    try:
        decision = _decision(sheet, item, form)
    except InputError as error:
        if not item:
            raise
        return staff_page("review-one", item=item, typed=form, error=str(error)), 400
    course().store.decide(decision, course().clock())
    total = score_text(course().marked(sheet.student.id).result.total)
    flash(f"Saved. {sheet.student.name or sheet.student.id} now has a total of {total}.")
    skip = form["back"].removeprefix("queue")
    is_queue = form["back"].startswith("queue") and skip.isdecimal()
    return redirect(url_for(".queue", skip=skip) if is_queue else url_for(".student", file=file), 303)


def _decision(sheet: Sheet, item: Item | None, form: Mapping[str, str]) -> Decision:
    if any(len(text) > MAX_ANSWER for text in form.values()):
        raise InputError(f"a box can hold {MAX_ANSWER:,} characters. Shorten it.")
    if item and item.about != form["about"]:
        raise InputError("the student has handed in another answer since that page was opened. This is the new one.")
    if item and form["was"] not in ("", item.was):
        theirs = ", ".join(f"{name} {quoted(text, 200)}" for name, text in item.form.items() if text) or "nothing"
        raise InputError(f"someone else has just saved {theirs} here. To replace that, save again.")
    if item and form["meant"]:
        (part,) = (part for part in course().issued.paper_of(sheet).parts if part.name == item.part.name)
        if not (meant := reading(part, form["meant"])).read_as:
            raise InputError(f"what was meant cannot be marked. {meant.fault or 'Give a score.'}")
    entry = scored(Entry({"score": form["score"]}), item.mark.max if item else None)
    return Decision(sheet.student.id, form["part"], form["about"], entry.share, form["meant"], form["comment"])
