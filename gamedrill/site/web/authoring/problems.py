"""A problem's page: its title, points, parts, options and marking."""

from functools import partial

from flask import abort, jsonify, request

from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.problem_forms import ProblemForm, problem_form
from gamedrill.site.authoring.splicing import with_problem_changed
from gamedrill.site.authoring.worker import BusyError, worked_out, worked_out_if_free
from gamedrill.site.web.authoring.composing import address_of, placed, printed_numbers, problems_of, sent, shown
from gamedrill.site.web.authoring.editing import (
    Reply,
    assignment_document,
    for_the_instructor,
    previewed,
    proposed,
    saved,
)
from inputs.errors import InputError

blueprint = for_the_instructor("problems", "/problem")


@blueprint.route("", methods=["GET", "POST"])
def page() -> Reply | str:
    document = assignment_document()
    problem = next((each for each in problems_of(document) if each.id == request.args.get("problem")), None)
    if not problem:
        abort(404, "The assignment has no such problem. If it was removed, you can find it under “Earlier versions”.")
    making = partial(problem_form, proposed(document, document.text), problem, to_show=False)

    def filled_in(fault: Fault | None = None) -> str:
        try:
            form = worked_out(partial(making, to_show=True))
        except InputError:  # Options that take too long to draw can still be changed.
            form = worked_out(making)
        places = ["parts", "weights", *(each.name for each in form.fields)]
        faults = placed(fault, places, f"problem {problem.position + 1}")
        is_out = problem.id in printed_numbers(document)
        return shown("problem", document, problem=problem, form=form, faults=faults, is_out=is_out)

    def edited(form: ProblemForm, _: object) -> str:
        return with_problem_changed(document.text, problem.position, form.changes(sent()))

    if request.method != "POST":
        return filled_in()
    if "preview" not in request.form:
        what = f"“{problem.title}” was changed."
        return saved(document, partial(edited, worked_out(making)), what, address_of(document), filled_in)
    try:
        return previewed(document, partial(edited, worked_out_if_free(making)), problem.id)
    except BusyError:
        return jsonify(busy=True)
