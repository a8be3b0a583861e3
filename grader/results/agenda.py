"""What a person has to decide about one student's marks and lateness, and what has become of earlier decisions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.decisions.model import LATE, Decision
from grader.decisions.subjects import core_of, has_circumstances
from grader.marking import Mark, Status, is_blank
from grader.policy import Deadline
from grader.results.lateness import described
from grader.results.model import PLACES, Item, State, StudentResult
from solver.errors import quoted
from solver.exact import rounded


@dataclass(frozen=True)
class Agenda:
    """`contenders` are the attempts that could count, `counted` among them. `superseded` are the student's others."""

    counted: StudentResult
    contenders: Sequence[StudentResult]
    superseded: Sequence[StudentResult]
    deadline: Deadline
    decisions: Sequence[Decision]

    def items(self) -> Iterator[Item]:
        if not self.decisions and len(self.contenders) == 1 and self.counted.status != "provisional":
            matters = [LATE] if self.counted.clock.doubt else []
        else:
            matters = list(dict.fromkeys([*self.counted.subjects, *(each.matter for each in self.decisions)]))
        for matter in matters:
            made = [each for each in self.decisions if each.matter == matter]
            if matter in self.counted.subjects:
                yield from self._on(matter, made)
            else:
                yield from (_resting(each, "Not applied: the part is no longer on the sheet.") for each in made)

    def _on(self, matter: str, made: Sequence[Decision]) -> Iterator[Item]:
        # Attempts that give the same answer share an item.
        present: dict[str, tuple[Item, StudentResult]] = {}
        for result in (self.counted, *self.contenders):
            subject = result.subjects[matter]
            item = self._item(result, matter, next((each for each in made if each.stands_for(subject)), None))
            if core_of(subject) not in present or (item.is_open and not present[core_of(subject)][0].is_open):
                present[core_of(subject)] = item, result
        in_force = [item.decision for item, _ in present.values()]
        lapsed = []
        for decision in (each for each in made if each not in in_force):
            item, result = present.get(core_of(decision.subject)) or present[core_of(self.counted.subjects[matter])]
            lapsed.append(self._lapsed(decision, item, result))
        asked_again = {item.subject for item in lapsed if item.is_open}
        yield from (i for i, _ in present.values() if i.decision or (i.is_open and i.subject not in asked_again))
        yield from lapsed

    def _item(self, result: StudentResult, matter: str, decision: Decision | None) -> Item:
        counts = result is self.counted
        item = Item(
            result.student.id,
            matter,
            result.subjects[matter],
            State.SETTLED,
            "",
            result.source,
            decision,
            counts=counts,
        )
        item = self._on_lateness(item, result) if matter == LATE else _on_mark(item, result.marks[matter])
        if counts:
            return item
        if item.state is State.OPEN and matter != LATE and result.at_most > self.counted.total:
            return replace(item, reason=f"{item.reason} It is from {result.source}, which could be the best attempt.")
        state = State.SETTLED if item.state is State.OPEN else item.state
        return replace(item, state=state, reason=f"{item.reason} It is from {result.source}, which does not count.")

    def _on_lateness(self, item: Item, result: StudentResult) -> Item:
        decision, clock = item.decision, result.clock
        by_the_clock = described(clock, result.submitted)
        if decision is None:
            return replace(item, state=State.OPEN, reason=clock.doubt, holds=clock.holds) if clock.doubt else item
        if not decision.decides:
            return replace(item, reason=f"Settled: {clock.doubt or by_the_clock}")
        is_harsher = self.deadline.share_for(result.periods_late) > self.deadline.share_for(clock.periods)
        if is_harsher and result.submitted and not has_circumstances(decision.subject):
            # Format 1 did not record the due time that a ruling went by.
            reason = f"This charges more than the clock does, so perhaps the due time has changed. {by_the_clock}"
            return replace(item, state=State.CHANGED, reason=reason)
        return replace(item, reason=f"Settled: how late it is. {by_the_clock}")

    def _lapsed(self, decision: Decision, item: Item, result: StudentResult) -> Item:
        """A decision whose subject has changed. `item` is about what has taken its place."""
        is_same_work = core_of(decision.subject) == core_of(item.subject)
        if decision.matter == LATE:
            what = "The due time" if is_same_work else "The attempt"
            matters = self._would_change_the_charge(decision, result, is_same_work)
            now = result.clock.doubt or described(result.clock, result.submitted)
        else:
            what = "A file that could not be read" if is_same_work else "The answer"
            matters = bool(item.mark and item.mark.max) and not self._only_settled_an_earlier_attempt(decision)
            now = "" if is_same_work or not decision.shown else f"The answer was {quoted(decision.shown, 200)}. "
            now += _outcome(result.marks[decision.matter], None)
        is_replaced = item.decision is not None and item.decision.decides
        if (decision.decides and matters and not is_replaced) or (is_same_work and item.is_open):
            reason = f"{what} has changed since this was decided, so it is not applied. {now}"
            return replace(item, state=State.CHANGED, decision=decision, reason=reason, holds=True)
        reason = f"Not applied: {what.lower()} has changed since this was decided."
        return (
            replace(item, decision=decision, reason=f"{reason} {now}") if is_same_work else _resting(decision, reason)
        )

    def _only_settled_an_earlier_attempt(self, decision: Decision) -> bool:
        """Marking an unreadable or written answer says nothing about another attempt's. Overruling a mark may."""
        part = decision.matter
        return any(part in each.settled and decision.stands_for(each.subjects[part]) for each in self.superseded)

    def _would_change_the_charge(self, decision: Decision, result: StudentResult, is_same_work: bool) -> bool:
        clock, share_for = result.clock, self.deadline.share_for
        is_plainly_in_time = result.submitted and not clock.periods and not clock.doubt
        if result.status == "missing" or (is_plainly_in_time and not is_same_work):
            return False
        return share_for(decision.value or 0) != share_for(clock.periods)


def _resting(decision: Decision, reason: str) -> Item:
    return Item(decision.student, decision.matter, decision.subject, State.RESTING, reason, decision.shown, decision)


def _on_mark(item: Item, mark: Mark) -> Item:
    state = State.OPEN if mark.score is None else State.SETTLED
    return replace(item, state=state, mark=mark, reason=_outcome(mark, item.decision))


def _outcome(mark: Mark, decision: Decision | None) -> str:
    if mark.score is not None:
        who = "Settled" if mark.by_hand else "Marked automatically"
        return f"{who}: {rounded(mark.score, PLACES)} of {rounded(mark.max, PLACES)}."
    if mark.status is not Status.PENDING:
        unread = 'What was typed under "meant" is unreadable too' if decision and decision.meant else "Unreadable"
        return f"{unread}: {mark.feedback}"
    if is_blank(mark.answer):
        return "Other parts of this work were marked by hand, and this one has no mark yet. Give 0 if it was left out."
    return "A written answer."
