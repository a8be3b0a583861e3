"""What a person has to decide about one student's marks and lateness, and what has become of earlier decisions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from grader.decisions.model import LATE, Decision
from grader.decisions.scores import score_text
from grader.decisions.subjects import circumstances_of, core_of, of_answer
from grader.issued.policy import Deadline, Policy
from grader.marking import Mark, Status, is_blank, resting_on
from grader.results.lateness import described, unit_of
from grader.results.model import PLACES, Item, State, StudentResult
from inputs.phrasing import listed, quoted
from solver.exact import rounded


@dataclass(frozen=True)
class Agenda:
    """`contenders` are the attempts that could count, `counted` among them. `superseded` are the student's others."""

    counted: StudentResult
    contenders: Sequence[StudentResult]
    superseded: Sequence[StudentResult]
    policy: Policy
    decisions: Sequence[Decision]

    @property
    def deadline(self) -> Deadline:
        return self.policy.deadline

    def items(self) -> Iterator[Item]:
        if not self.decisions and len(self.contenders) == 1 and self.counted.status != "provisional":
            matters = [LATE] if self.counted.clock.doubt else []
        else:
            matters = list(dict.fromkeys([*self.counted.subjects, *(each.matter for each in self.decisions)]))
        for matter in matters:
            made = {core_of(each.subject): each for each in self.decisions if each.matter == matter}
            if matter in self.counted.subjects:
                yield from self._on(matter, made)
            else:
                yield from (_resting(each, "the part is no longer on the sheet") for each in made.values())

    def _on(self, matter: str, made: dict[str, Decision]) -> Iterator[Item]:
        """`made` holds the decisions on this matter, by the cores of their subjects."""
        # Attempts that give the same answer share an item.
        items: dict[str, Item] = {}
        for result in (self.counted, *self.contenders):
            core = core_of(result.subjects[matter])
            if core in items and items[core].decision and not items[core].is_open and matter != LATE:
                continue
            item = self._item(result, matter, made.get(core), could_count=True)
            if core not in items or (item.is_open and not items[core].is_open):
                items[core] = item
        own = core_of(self.counted.subjects[matter])
        for result in (*self.contenders, *self.superseded):
            core = core_of(result.subjects[matter])
            if core in made and core != own:
                items[core] = items.get(core) or self._item(result, matter, made[core], could_count=False)
                items[own] = self._in_view_of(made[core], result, items[own])
            if core in made and made[core].stands_for(result.subjects[matter]):
                for rival in self._would_win_by(made[core], result):
                    theirs = core_of(rival.subjects[matter])
                    items[theirs] = self._in_view_of(made[core], result, items[theirs])
        gone = [self._lapsed(each, items[own]) for core, each in made.items() if core not in items]
        if any(item.is_open for item in gone) and not items[own].decision:
            del items[own]
        yield from (item for item in items.values() if item.decision or item.is_open)
        yield from gone

    def _item(self, result: StudentResult, matter: str, decision: Decision | None, *, could_count: bool) -> Item:
        """One attempt's answer or lateness, with any decision about that same work."""
        subject, counts = result.subjects[matter], result is self.counted
        standing = decision if decision and decision.stands_for(subject) else None
        item = Item(result.student.id, matter, subject, State.SETTLED, "", result.source, standing, counts=counts)
        item = self._on_lateness(item, result) if matter == LATE else _on_mark(item, result)
        could_win = could_count and matter != LATE and result.at_most > self.counted.total
        if item.state is State.OPEN and not (counts or could_win):
            item = replace(item, state=State.SETTLED)
        if decision and not standing:
            item = self._in_new_circumstances(item, decision, result)
        if counts:
            return item
        item = item if could_count else replace(item, state=State.SETTLED)
        fate = "could be the best attempt" if item.is_open else "does not count"
        return replace(item, reason=f"{item.reason} This is from {result.source}, which {fate}.")

    def _on_lateness(self, item: Item, result: StudentResult) -> Item:
        decision, clock = item.decision, result.clock
        by_the_clock = described(clock, result.submitted)
        if decision is None:
            state = State.OPEN if clock.doubt else State.SETTLED
            return replace(item, state=state, reason=clock.doubt or by_the_clock, holds=clock.holds)
        if not decision.decides:
            return replace(item, reason=f"Settled: {clock.doubt or by_the_clock}")
        is_harsher = self.deadline.share_for(result.periods_late) > self.deadline.share_for(clock.periods)
        is_telling = result.submitted or self.deadline.is_extended(result.student.id)
        if is_harsher and is_telling and not circumstances_of(decision.subject):
            # Format 1 did not record the due time that a ruling went by.
            reason = (
                "This decision takes a larger late penalty than the time of handing in calls for, so the due time may "
                f"have changed. {by_the_clock}"
            )
            return replace(item, state=State.CHANGED, reason=reason)
        return replace(item, reason=f"Settled: a person has decided how late it is. {by_the_clock}")

    def _in_new_circumstances(self, item: Item, decision: Decision, result: StudentResult) -> Item:
        """The work is as it was when the decision was made, but its due time or the student's other files are not."""
        what = (
            "due time, or the information about when the work was handed in,"
            if item.matter == LATE
            else "upload, or a file that could not be read,"
        )
        if item.is_open or self._would_change_the_total(decision, result):
            return _asked_again(item, decision, f"The {what} has changed")
        reason = f"Not applied: the {what} has changed since this was decided. {item.reason}"
        return replace(item, decision=decision, reason=reason)

    def _in_view_of(self, decision: Decision, other: StudentResult, item: Item) -> Item:
        """Overruling one attempt raises the same question for the next. Settling an unreadable answer does not."""
        is_idle = item.counts and not self._bears_on_other_work(decision)
        if item.decision or decision.matter in other.settled or is_idle:
            return item
        score = score_text(decision.value, item.matter, item.mark.max if item.mark else 0)
        if item.mark:
            answer = quoted(other.marks[item.matter].answer, 200)
            ruling = f"In {other.source}, the answer {answer} was given {score} by hand"
        else:
            ruling = f"For {other.source}, the number of {unit_of(self.deadline)}s late was set to {score}"
        why = (
            "Another attempt counts now" if item.counts else "The same decision could make another attempt the best one"
        )
        reason = f"{ruling}. {why}, so make a decision for that attempt too. {item.reason}"
        return replace(item, state=State.OPEN, reason=reason, holds=True)

    def _would_win_by(self, decision: Decision, decided: StudentResult) -> Iterator[StudentResult]:
        """The attempts that could overtake the best one if they were ruled on as `decided` was."""
        matter = decision.matter
        if decision.value is None:
            return
        # The contenders are newest first. A mark says nothing about the answers that came before it.
        newer = takewhile(lambda each: each is not decided, self.contenders)
        for rival in self.contenders if matter == LATE else newer:
            scores = {part: mark.max if mark.score is None else mark.score for part, mark in rival.marks.items()}
            scores |= {} if matter == LATE else {matter: decision.value * rival.marks[matter].max}
            share_lost = self.deadline.share_for(decision.value if matter == LATE else rival.periods_late)
            at_most = self.policy.total(sum(scores.values()) * (1 - share_lost), rival.max)
            if rival is not self.counted and at_most > self.counted.total:
                yield rival

    def _lapsed(self, decision: Decision, item: Item) -> Item:
        """A decision whose work has gone. `item` is about what has taken its place."""
        what = "attempt" if decision.matter == LATE else "answer"
        is_replaced = self._is_for_a_former_sheet(decision)
        if (item.decision and item.decision.decides) or not self._bears_on_other_work(decision):
            change = "the sheet has been replaced" if is_replaced else f"the {what} has changed"
            return _resting(decision, f"{change} since this was decided")
        if item.mark and decision.shown and decision.shown == item.mark.answer:
            return _asked_again(item, decision, "The answer has the same words, but its file or its sheet has changed")
        if is_replaced:
            return _asked_again(item, decision, "The sheet has been replaced")
        before = f" from {quoted(decision.shown, 200)}" if item.mark and decision.shown else ""
        return _asked_again(item, decision, f"The {what} has changed{before}")

    def _is_for_a_former_sheet(self, decision: Decision) -> bool:
        former = self.counted.paper.former_variants
        cores = (core_of(of_answer(variant, decision.shown)) for variant in former)
        return bool(former) and (not self.counted.source or core_of(decision.subject) in cores)

    def _bears_on_other_work(self, decision: Decision) -> bool:
        """Whether a person might want the same for the attempt that counts."""
        clock = self.counted.clock
        is_plainly_in_time = self.counted.submitted and not clock.periods and not clock.doubt
        # A charge under another due time is no reason to doubt work that is in time.
        is_other_due = circumstances_of(decision.subject) not in ("", circumstances_of(self.counted.subjects[LATE]))
        if decision.matter == LATE and is_plainly_in_time and is_other_due:
            return False
        return self._would_change_the_total(decision, self.counted)

    def _would_change_the_total(self, decision: Decision, result: StudentResult) -> bool:
        if not decision.decides:
            return False
        if decision.matter != LATE:
            return bool(result.marks[decision.matter].max)
        share_for = self.deadline.share_for
        return result.status != "missing" and share_for(decision.value or 0) != share_for(result.clock.periods)


def _asked_again(item: Item, decision: Decision, change: str) -> Item:
    reason = f"{change} since this was decided, so the decision is not applied. {item.reason}"
    return replace(item, state=State.CHANGED, decision=decision, reason=reason, holds=True)


def _resting(decision: Decision, why: str) -> Item:
    reason = f"Not applied: {why}."
    return Item(decision.student, decision.matter, decision.subject, State.RESTING, reason, decision.shown, decision)


def _on_mark(item: Item, result: StudentResult) -> Item:
    mark = result.marks[item.matter]
    state = State.OPEN if mark.score is None else State.SETTLED
    reason = _outcome(mark, item.decision)
    if mark.read_as is None and not is_blank(mark.answer) and (later := _short_of_marks(item.matter, result)):
        reason += (
            f" Follow-through credit in {listed(later)} may depend on this answer. If you type a score, no "
            'follow-through credit is given. To have that credit worked out, type the student\'s answer under "meant".'
        )
    return replace(item, state=state, mark=mark, reason=reason, pictures=mark.cutout.pictures if mark.cutout else ())


def _short_of_marks(source: str, result: StudentResult) -> list[str]:
    """Give the numbers of the parts that follow from `source`, and whose answers have not earned full marks."""
    later = ((part, result.marks[part.name]) for part in resting_on(source, result.paper.parts))
    return [part.number for part, mark in later if mark.status is not Status.CORRECT and not is_blank(mark.answer)]


def _outcome(mark: Mark, decision: Decision | None) -> str:
    if mark.score is not None:
        who = "Settled" if mark.by_hand else "Marked automatically"
        return f"{who}: {rounded(mark.score, PLACES)} of {rounded(mark.max, PLACES)}."
    if mark.status is not Status.PENDING:
        unread = 'What was typed under "meant" cannot be read either' if decision and decision.meant else "Unreadable"
        return f"{unread}: {mark.feedback}"
    if mark.cutout:
        return mark.cutout.doubt
    if is_blank(mark.answer):
        return (
            "Other parts of this work were marked by hand, and this one has no mark yet. Give 0 if the student did "
            "not answer it."
        )
    return "This is a written answer, which a person has to mark."
