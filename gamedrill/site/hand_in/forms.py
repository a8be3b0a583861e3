"""Everything that staff can decide about one student on the site, and what a posted form decides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gamedrill.site.hand_in.marks import Marked
from grader.decisions.model import ATTEMPT, LATE, NOTICE, Decision
from grader.decisions.scores import score_text, value_of
from grader.digests import digest
from grader.issued.policy import Policy
from grader.results.lateness import described
from grader.results.model import Item, State
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact


@dataclass(frozen=True)
class Form:
    """An item of review, or something that is not in question but can be overruled."""

    item: Item
    # If not, its decision can only be taken back.
    is_live: bool = True

    @property
    def _points(self) -> Exact:
        return self.item.mark.max if self.item.mark else 0

    @property
    def boxes(self) -> dict[str, str]:
        """What has been decided, as it would be typed."""
        decision = self.item.decision or Decision("", "", "")
        score = score_text(decision.value, self.item.matter, self._points)
        return {"score": score, "meant": decision.meant, "comment": decision.comment}

    @property
    def was(self) -> str:
        """Tells whether the part's points or the decision have changed since the page was opened."""
        return digest(str(self._points)) + digest(*self.boxes.values())

    def replaced_by(self, decision: Decision) -> list[Decision]:
        """The withdrawal of the decision that the boxes showed, if that was about something else."""
        earlier = self.item.decision
        return [earlier.withdrawn()] if earlier and earlier.key != decision.key else []

    def decision(self, typed: dict[str, str], was: str) -> Decision:
        """What is `typed` into the boxes, about the subject that this form shows."""
        item, boxes = self.item, self.boxes
        if was and not was.startswith(digest(str(self._points))):
            raise InputError("the part's points have changed since that page was opened. Check the score.")
        decision = self._as_typed(typed)
        # A second click on Save finds its own decision there.
        if was not in ("", self.was) and typed != boxes and decision != item.decision:
            theirs = ", ".join(f"{name} {quoted(text, 200)}" for name, text in boxes.items() if text) or "nothing"
            raise InputError(f"someone else has just saved {theirs} here. To replace that, save again.")
        return decision

    def _as_typed(self, typed: dict[str, str]) -> Decision:
        item, boxes = self.item, self.boxes
        if typed["score"] and typed["meant"]:
            raise InputError("you gave both a score and the answer that was meant. Fill in only one of the two.")
        if item.matter == NOTICE:
            return Decision(item.student_id, NOTICE, item.subject, comment=typed["comment"], shown=item.shown)
        # A box shows a rounded score, which must not replace the exact one.
        is_as_shown = item.decision and typed["score"] == boxes["score"]
        value = (
            item.decision.value
            if item.decision and is_as_shown
            else value_of(typed["score"], item.matter, self._points)
        )
        meant = typed["meant"] if item.mark else ""
        return Decision(item.student_id, item.matter, item.subject, value, meant, typed["comment"], item.shown)


def forms_of(marked: Marked, policy: Policy) -> list[Form]:
    listed = {(item.matter, item.subject) for item in marked.review if item.state is not State.RESTING}
    others = {(item.matter, item.subject): item for item in _unquestioned(marked, policy)}
    items = [*marked.review, *(item for key, item in others.items() if key not in listed)]
    return [Form(each, each.state is not State.RESTING and (each.counts or policy.attempt == "best")) for each in items]


def _unquestioned(marked: Marked, policy: Policy) -> Iterator[Item]:
    counted = marked.result
    item = Item(counted.student.id, "", "", State.SETTLED, "", counted.source)
    for part, mark in counted.marks.items():
        yield replace(item, matter=part, subject=counted.subjects[part], mark=mark)
    if policy.deadline.penalty and marked.handed_in:
        for result in (counted, *(each for each in marked.results if policy.attempt == "best" and each.clock.periods)):
            reason = described(result.clock, result.submitted)
            yield replace(item, matter=LATE, subject=result.subjects[LATE], source=result.source, reason=reason)
    if marked.handed_in > 1:
        reason = f"By the assignment's rule, the {policy.attempt} attempt counts."
        if marked.handed_in > len(marked.attempts):
            reason += f" Some were uploaded. The one that counts now is {counted.source}."
        yield replace(item, matter=ATTEMPT, subject=marked.subjects[ATTEMPT], source="", reason=reason)
