"""Marking by hand: a student's page for one assignment, and storing what staff decide."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from gamedrill.render.results import score_text
from gamedrill.render.rules import due_line
from gamedrill.render.view import PartView, ProblemView, sheet_view
from gamedrill.site.hand_in.assignment import LiveAssignment
from gamedrill.site.hand_in.forms import Form, forms_of
from gamedrill.site.hand_in.marks import Marked
from gamedrill.site.hand_in.queue import MAX_TOGETHER, equal_key, games_of, question_of
from gamedrill.site.history import events_in, in_words, title_of
from gamedrill.site.web.answers import posted, reading, receipt_code
from gamedrill.site.web.context import about_one_assignment, assignment, host, watched
from gamedrill.site.web.limits import MAX_ANSWER
from gamedrill.site.web.staff import sheet_named
from gamedrill.site.web.staff_entry import only_staff, staff, staff_page
from grader.decisions import subjects
from grader.decisions.model import ATTEMPT, LATE, Decision
from grader.issued.sheets import Sheet
from grader.results.model import Item, State
from inputs.errors import InputError
from inputs.phrasing import counted

blueprint = Blueprint("review", __name__)
blueprint.before_request(only_staff)
about_one_assignment(blueprint)

_BOXES = ("score", "meant", "comment")
_FIELDS = ("part", "about", "was", "back", "only", "all_zero", *_BOXES)


class Shown(NamedTuple):
    """A form as a page shows it. One for a mark has its problem and part."""

    assignment: LiveAssignment
    sheet: Sheet
    form: Form
    problem: ProblemView | None
    part: PartView | None

    @property
    def item(self) -> Item:
        return self.form.item

    @property
    def title(self) -> str:
        return title_of(self.assignment, self.item.matter)


def shown_for(current: LiveAssignment, sheet: Sheet, forms: Iterable[Form]) -> list[Shown]:
    """Put each form beside the game that its answer was given to."""
    marked = current.marked(sheet.student.id)
    with_games = [(form, games_of(form.item, marked)) for form in forms]
    parts = {
        (games, part.name): (problem, part)
        for games in {games for _, games in with_games}
        for problem in sheet_view(current.issued, sheet.renewed(games), solved=True).problems
        for part in problem.parts
    }
    return [Shown(current, sheet, f, *(parts.get((games, f.item.matter)) or (None, None))) for f, games in with_games]


@blueprint.get("/students/<file>")
def student(file: str) -> str:
    current, sheet = assignment(), sheet_named(file)
    marked, members = current.marked(sheet.student.id), host().members
    shown = shown_for(current, sheet, forms_of(marked, current.policy))
    order = list(marked.result.marks)
    marks = [each for each in shown if each.form.is_live and each.part and each.item.mark]
    member = members.get(sheet.student.id)
    member = member or next((m for m in members.values() if current.sheet_of(m.student, members) is sheet), None)
    return staff_page(
        "staff-student",
        assignment=current,
        sheet=sheet,
        member=member,
        result=marked.result,
        parts=current.papers.parts,
        marks=sorted(marks, key=lambda each: (not each.item.counts, order.index(each.item.matter))),
        others=[each for each in shown if each.form.is_live and not each.item.mark],
        resting=[
            each for each in shown if not each.form.is_live or (each.item.mark and each.item.decision and not each.part)
        ],
        events=events_in(current, sheet.student.id),
        in_words=in_words,
        progress=current.progress(sheet),
        uploaded=[each for each in marked.receipts if not each.envelope.confirmed],
        attempts=[(each, receipt_code(each)) for each in marked.record.attempts],
        draft=current.store.draft(sheet.student.id, sheet.variant),
        link=host().links().get(member.student.id, "") if member else "",
        due=due_line(current.policy.deadline, sheet.student.id),
    )


@blueprint.get("/pictures/<name>")
def picture(name: str) -> Response:
    """Only staff ask for pictures by name. A student's own are part of her page of marks."""
    path = assignment().pictures / name
    is_there = re.fullmatch(r"[0-9a-f]{32}\.jpg", name) and path.is_file()
    return Response(path.read_bytes(), mimetype="image/jpeg") if is_there else abort(404)


@blueprint.post("/students/<file>/decide")
def decide(file: str) -> Response | tuple[str, int]:
    """A form with nothing in it withdraws the decision. The answers that are named under `also` share it."""
    current, sheet, fields = assignment(), sheet_named(file), dict.fromkeys(_FIELDS, "") | posted(_FIELDS)
    if fields["all_zero"]:
        fields |= {"score": "0", "meant": ""}
    with watched().deciding:
        marked = current.marked(sheet.student.id)
        if found := _form_for(fields, marked):
            form, is_as_seen = found
            try:
                if not is_as_seen:
                    what = "has handed in another answer" if form.item.mark else "has another attempt or due time"
                    raise InputError(f"the student {what} since that page was opened. This is the new one.")
                decision = _decision(sheet, marked, form, fields)
            except InputError as error:
                (shown,) = shown_for(current, sheet, [form])
                return staff_page("review-one", shown=shown, typed=fields, error=str(error)), 400
            is_news = decision != form.item.decision if form.item.decision else not decision.is_empty
            shared, left = _shared(form.item, decision, fields) if is_news else ([], 0)
            new = [*form.replaced_by(decision), decision, *shared] if is_news else []
            current.store.decide(new, current.clock(), staff().name)
            if shared:
                flash(f"Saved for {counted(len(shared), 'other answer')} in the same words.")
            if left:
                flash(f"{counted(left, 'equal answer')} could not share this, because of another game or a change.")
    total = score_text(current.marked(sheet.student.id).result.total)
    flash(f"Saved. {sheet.student.name or sheet.student.id} now has a total of {total}.")
    skip = fields["back"].removeprefix("queue")
    if fields["back"].startswith("queue") and skip.isdecimal():
        return redirect(url_for("queue.page", skip=skip, only=fields["only"] or None), 303)
    return redirect(url_for(".student", file=file), 303)


def _form_for(fields: Mapping[str, str], marked: Marked) -> tuple[Form, bool] | None:
    """The form that was posted, or else the one that has taken its place, and which of the two it is.

    Lateness may name no subject, and a notice may be named by its source and its reason, on a line each. There is no
    form for taking back what is already gone.
    """
    matter, about, is_empty = fields["part"], fields["about"], not any(fields[box] for box in _BOXES)
    forms = [each for each in forms_of(marked, assignment().policy) if each.item.matter == matter]
    if is_empty:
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
    log = assignment().store.log(marked.result.student.id)
    latest = next(
        (e.decision for e in reversed(log) if (e.decision.matter, e.decision.subject) == (matter, about)), None
    )
    if is_empty and latest and latest.is_empty:
        return None
    successor = next((each for each in forms if each.item.subject == marked.subjects.get(matter)), None)
    return successor or abort(404, "That is no longer there to decide. Open the page again."), False


def _decision(sheet: Sheet, marked: Marked, form: Form, fields: Mapping[str, str]) -> Decision:
    if any(len(text) > MAX_ANSWER for text in fields.values()):
        raise InputError(f"a box can hold at most {MAX_ANSWER:,} characters. Shorten it.")
    decision = form.decision({box: fields[box] for box in _BOXES}, fields["was"])
    if decision.meant:
        paper = assignment().issued.paper_of(sheet).renewed(games_of(form.item, marked))
        (part,) = (part for part in paper.parts if part.name == decision.matter)
        if not (meant := reading(part, decision.meant)).read_as:
            raise InputError(f"what was meant cannot be marked. {meant.fault or 'Give a score.'}")
    if decision.matter == ATTEMPT and decision.value not in (None, *range(1, marked.handed_in + 1)):
        raise InputError(f"the student has made {counted(marked.handed_in, 'attempt')}. Give the number of one.")
    return decision


def _shared(first: Item, decision: Decision, fields: Mapping[str, str]) -> tuple[list[Decision], int]:
    """Give the decisions for the equal answers, and count those that have to stay in the queue.

    What was meant is marked against each student's own game. A score fits only those who had the same question, unless
    the TA has said that the answer is worth nothing in any game.
    """
    also = list(dict.fromkeys(request.form.getlist("also")))[:MAX_TOGETHER]
    if not (also and decision.decides and first.mark):
        return [], 0
    current, shared = assignment(), []
    sheets, question = {sheet.file: sheet for sheet in current.sheets.values()}, question_of(current, first)
    for file, _, about in (each.partition(" ") for each in also):
        if not (sheet := sheets.get(file)):
            continue
        marked = current.marked(sheet.student.id)
        equal = (i for i in marked.open_items if i.subject == about and equal_key(i) == equal_key(first))
        item = next((each for each in equal if each.state is State.OPEN), None)
        if item and (decision.meant or fields["all_zero"] or question_of(current, item) == question):
            with suppress(InputError):
                shared.append(_decision(sheet, marked, Form(item), {**fields, "was": ""}))
    return shared, len(also) - len(shared)
