"""How two states of an assignment with the same games differ in the marks that they give."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import asdict

from gamedrill.render.results import score_text
from gamedrill.site.hand_in.assignment import LiveAssignment
from gamedrill.site.hand_in.marks import Marked
from grader.issued.policy import Deadline
from grader.issued.sheets import Outline
from grader.judges import AnyQuestion
from grader.judges.written import Essay
from inputs.phrasing import listed, separator, some_of
from solver.exact import Exact


def changes_in_marking(before: LiveAssignment, after: LiveAssignment, with_work: Sequence[Marked]) -> Iterator[str]:
    """Give a sentence for each change that bears on that work. Keys are compared on the sheets that `after` has."""
    then, now = ({outline.id: outline for outline in each.issued.current_outlines} for each in (before, after))
    for name, outline in (then | now).items():
        if name not in now:
            yield f"Problem {outline.number} is taken out, with the marks that were earned for it."
        elif name not in then:
            yield f"Problem {outline.number} is added. It counts as blank in work that does not answer it."
        else:
            yield from _changes_in(then[name], outline)
    if parts := _rekeyed(before, after):
        yield f"The key or the accepted answers change in {listed(parts)}."
    old, new = before.policy, after.policy
    if old.attempt != new.attempt:
        yield f"The {new.attempt} attempt counts, instead of the {old.attempt} attempt."
    if old.round_to != new.round_to or (new.round_to and old.rounding != new.rounding):
        yield "Totals are rounded in another way."
    if names := [each.result.student for each in with_work if _lateness_changes(each, old.deadline, new.deadline)]:
        shown = some_of([each.name or each.id for each in names], comma=separator(each.name for each in names))
        yield f"The lateness of the work, or its late penalty, changes for {shown}."


def _changes_in(then: Outline, now: Outline) -> Iterator[str]:
    old, new = ({part.id: part for part in each.parts if not part.dropped} for each in (then, now))
    for name, part in (old | new).items():
        number = f"{now.number}{part.letter}"
        if name not in new:
            yield f"Part {number} is taken out, with the marks that were earned for it."
        elif name not in old:
            yield f"Part {number} is added. It counts as blank in work that does not answer it."
        elif old[name].points != part.points:
            yield f"The points for {number} go from {score_text(old[name].points)} to {score_text(part.points)}."
    if then.rules != now.rules:
        yield f"The marking rules of problem {now.number} change."


def _rekeyed(before: LiveAssignment, after: LiveAssignment) -> list[str]:
    numbers: dict[str, None] = {}
    for student, sheet in after.sheets.items():
        old = {part.name: _judged_by(part.question) for part in before.issued.paper_of(before.sheets[student]).parts}
        for part in after.issued.paper_of(sheet).parts:
            if part.name in old and old[part.name] != _judged_by(part.question):
                numbers[part.number] = None
    return list(numbers)


def _judged_by(question: AnyQuestion) -> object:
    """Feedback and the model answer of a written part bear on no mark."""
    return type(question), None if isinstance(question, Essay) else asdict(question) | {"explanations": None}


def _lateness_changes(marked: Marked, old: Deadline, new: Deadline) -> bool:
    def cost(deadline: Deadline, time: datetime) -> Exact | None:
        late = deadline.lateness(marked.result.student.id, time)
        return deadline.share_lost(late) if late else None

    if not marked.result.submitted and (old.penalty, old.per) != (new.penalty, new.per):
        return True
    times = [*(each.time for each in marked.attempts), *(each.submitted for each in marked.results)]
    return any(cost(old, time) != cost(new, time) for time in times if time)
