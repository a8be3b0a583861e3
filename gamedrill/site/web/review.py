"""Marking by hand: the queue of what needs a person, and each student's own page."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from gamedrill.render.results import score_text
from gamedrill.render.rules import due_line
from gamedrill.render.view import PartView, ProblemView, sheet_view
from gamedrill.site.hand_in.forms import Form, forms_of
from gamedrill.site.hand_in.marks import Marked
from gamedrill.site.web.answers import posted, reading
from gamedrill.site.web.context import course
from gamedrill.site.web.limits import MAX_ANSWER
from gamedrill.site.web.staff import sheet_named, staff_page
from gamedrill.site.web.staff_entry import only_staff
from gamedrill.site.web.student import receipt_code
from grader.decisions import scores, subjects
from grader.decisions.model import ATTEMPT, LATE, NOTICE, Decision
from grader.issued.sheets import Sheet
from grader.results.model import Item
from inputs.errors import InputError
from inputs.phrasing import counted

blueprint = Blueprint("review", __name__, url_prefix="/staff")
blueprint.before_request(only_staff)

_ON_A_PAGE = 10
_BOXES = ("score", "meant", "comment")
_FIELDS = ("part", "about", "was", "back", *_BOXES)
_TITLES = {LATE: "Lateness", ATTEMPT: "The attempt that counts", NOTICE: "A notice"}


class Shown(NamedTuple):
    """A form as a page shows it. One for a mark has its problem and part."""

    sheet: Sheet
    form: Form
    title: str
    problem: ProblemView | None
    part: PartView | None

    @property
    def item(self) -> Item:
        return self.form.item


def _shown(sheet: Sheet, forms: Iterable[Form]) -> list[Shown]:
    view = sheet_view(course().issued, sheet, solved=True)
    parts = {part.name: (problem, part) for problem in view.problems for part in problem.parts}
    return [
        Shown(sheet, form, _title(form.item.matter), *(parts.get(form.item.matter) or (None, None))) for form in forms
    ]


def _title(matter: str) -> str:
    return _TITLES.get(matter) or course().papers.numbers.get(matter, matter)


@blueprint.get("/review")
def queue() -> str:
    """Part by part, so that one question is marked for the whole class before the next."""
    current = course()
    order = [*(part.name for part in current.papers.parts), *_TITLES]
    waiting = [item for each in current.everyone() for item in each.open_items]
    waiting.sort(key=lambda item: order.index(item.matter))
    start = min(max(request.args.get("skip", 0, type=int), 0), max(len(waiting) - 1, 0))
    page = waiting[start : start + _ON_A_PAGE]
    shown = [each for item in page for each in _shown(current.sheets[item.student_id], [Form(item)])]
    return staff_page("review", shown=shown, start=start, waiting=len(waiting))


@blueprint.get("/students/<file>")
def student(file: str) -> str:
    current, sheet = course(), sheet_named(file)
    marked = current.marked(sheet.student.id)
    shown = _shown(sheet, forms_of(marked, current.issued.policy))
    order = list(marked.result.marks)
    marks = [each for each in shown if each.form.is_live and each.part and each.item.mark]
    return staff_page(
        "staff-student",
        sheet=sheet,
        result=marked.result,
        parts=current.papers.parts,
        marks=sorted(marks, key=lambda each: (not each.item.counts, order.index(each.item.matter))),
        others=[each for each in shown if each.form.is_live and not each.item.mark],
        resting=[
            each for each in shown if not each.form.is_live or (each.item.mark and each.item.decision and not each.part)
        ],
        log=current.store.log(sheet.student.id),
        title_of=_title,
        in_words=_in_words,
        key_seen=current.store.key_seen(sheet.student.id, sheet.variant),
        attempts=[(each, receipt_code(each)) for each in marked.record.attempts],
        draft=current.store.draft(sheet.student.id, sheet.variant),
        link=current.links()[sheet.student.id],
        due=due_line(current.issued.policy.deadline, sheet.student.id),
    )


def _in_words(decision: Decision) -> str:
    papers = course().papers
    points = next((part.points for part in papers.parts if part.name == decision.matter), 0)
    score = scores.score_text(decision.value, decision.matter, points)
    unit = "hours" if papers.policy.deadline.per == "hour" else "days"
    wording = {LATE: f"{unit} late: {score}", ATTEMPT: f"attempt {score}"}.get(decision.matter, f"score {score}")
    said = (
        score and wording,
        decision.meant and f"meant “{decision.meant}”",
        decision.comment and f"“{decision.comment}”",
    )
    return ", ".join(filter(None, said)) or "taken back"


@blueprint.post("/students/<file>/decide")
def decide(file: str) -> Response | tuple[str, int]:
    """A form with nothing in it withdraws the decision."""
    current, sheet, fields = course(), sheet_named(file), dict.fromkeys(_FIELDS, "") | posted(_FIELDS)
    with current.deciding:
        marked = current.marked(sheet.student.id)
        form, is_as_seen = _form_for(fields, marked)
        try:
            if not is_as_seen:
                what = "has handed in another answer" if form.item.mark else "has another attempt or due time"
                raise InputError(f"the student {what} since that page was opened. This is the new one.")
            decision = _decision(sheet, marked, form, fields)
        except InputError as error:
            (shown,) = _shown(sheet, [form])
            return staff_page("review-one", shown=shown, typed=fields, error=str(error)), 400
        current.store.decide([*form.replaced_by(decision), decision], current.clock())
    total = score_text(current.marked(sheet.student.id).result.total)
    flash(f"Saved. {sheet.student.name or sheet.student.id} now has a total of {total}.")
    skip = fields["back"].removeprefix("queue")
    is_queue = fields["back"].startswith("queue") and skip.isdecimal()
    return redirect(url_for(".queue", skip=skip) if is_queue else url_for(".student", file=file), 303)


def _form_for(fields: Mapping[str, str], marked: Marked) -> tuple[Form, bool]:
    """The form that was posted, or else the one that has taken its place, and which of the two it is.

    Lateness may name no subject, and a notice may be named by its source and its reason, on a line each.
    """
    matter, about = fields["part"], fields["about"]
    forms = [each for each in forms_of(marked, course().issued.policy) if each.item.matter == matter]
    if not any(fields[box] for box in _BOXES):
        forms.sort(key=lambda each: each.item.decision is None)
    else:
        forms = [each for each in forms if each.is_live]
    about = marked.subjects[LATE] if matter == LATE and not about else about
    words = subjects.of_notice_by_words(*about.partition("\n")[::2])
    seen = [
        each
        for each in forms
        if about == each.item.subject or words == subjects.of_notice_by_words(each.item.source, each.item.reason)
    ]
    if seen:
        return next((each for each in seen if each.was == fields["was"]), seen[0]), True
    successor = next((each for each in forms if each.item.subject == marked.subjects.get(matter)), None)
    return successor or abort(404, "That is no longer there to decide. Open the page again."), False


def _decision(sheet: Sheet, marked: Marked, form: Form, fields: Mapping[str, str]) -> Decision:
    if any(len(text) > MAX_ANSWER for text in fields.values()):
        raise InputError(f"a box can hold {MAX_ANSWER:,} characters. Shorten it.")
    decision = form.decision({box: fields[box] for box in _BOXES}, fields["was"])
    if decision.meant:
        (part,) = (part for part in course().issued.paper_of(sheet).parts if part.name == decision.matter)
        if not (meant := reading(part, decision.meant)).read_as:
            raise InputError(f"what was meant cannot be marked. {meant.fault or 'Give a score.'}")
    if decision.matter == ATTEMPT and decision.value not in (None, *range(1, len(marked.attempts) + 1)):
        raise InputError(f"the student has made {counted(len(marked.attempts), 'attempt')}. Give the number of one.")
    return decision
