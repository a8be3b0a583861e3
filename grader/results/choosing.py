"""Which of a student's attempts counts, and when a person has to say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.decisions import subjects
from grader.decisions.model import ATTEMPT, Decision, Decisions
from grader.issued.policy import Policy
from grader.results.attempts import Joined, answered, joined, oldest_first
from grader.results.lateness import by_the_clock
from grader.results.model import PLACES, Item, State, StudentResult
from grader.submissions.attribution import Attempt
from solver.exact import rounded


@dataclass(frozen=True)
class Choice:
    """One student's attempts, oldest first. The one that counts is the best of `contenders`."""

    attempts: list[Attempt]
    groups: list[Joined]
    contenders: list[Attempt]
    # Those that nothing shows to be earlier or later than the one that counts.
    unordered: list[Attempt]
    # Those whose marks are needed.
    to_mark: list[Attempt]
    subject: str
    # The policy's rule, or "chosen" where a person has named the attempt.
    rule: str

    @property
    def is_by_hand(self) -> bool:
        return self.rule == "chosen"

    @classmethod
    def among(cls, files: list[Attempt], policy: Policy, decisions: Decisions) -> "Choice":
        student, groups, deadline = files[0].student.id, joined(files), policy.deadline
        attempts, _ = oldest_first([attempt for attempt, _ in groups], policy)
        subject = subjects.of_choice(
            [subjects.of_lateness(student, each.paper.variant, each.submission, deadline) for each in attempts]
        )
        # A submission with nothing in it never displaces one with answers.
        usable, unordered = oldest_first([each for each in attempts if answered(each.submission)] or attempts, policy)
        contenders = {"latest": usable[-1:], "first": usable[:1], "best": usable[::-1]}[policy.attempt]
        decision = decisions.standing(student, ATTEMPT, subject)
        named = [each for number, each in enumerate(attempts, 1) if decision and decision.value == number]
        is_late = by_the_clock(deadline, student, contenders[0].submission).periods > 0
        to_mark = attempts if len(contenders) > 1 or is_late or decisions.about(student) else contenders
        return cls(
            attempts, groups, named or contenders, unordered, to_mark, subject, "chosen" if named else policy.attempt
        )


def items_on_choice(
    choice: Choice | None,
    counted: StudentResult,
    results: Sequence[StudentResult],
    policy: Policy,
    decisions: Sequence[Decision],
) -> Iterator[Item]:
    """`results` are those of `choice.to_mark`, and `decisions` are the student's on this matter."""
    attempts = "; ".join(f"{number}: {_described(each)}" for number, each in enumerate(results, 1))
    subject = choice.subject if choice else ""
    item = Item(counted.student.id, ATTEMPT, subject, State.OPEN, "", attempts)
    standing = next((each for each in decisions if choice and each.stands_for(subject)), None)
    # Attempts whose order is unknown have a notice of their own.
    unordered = {each.origin.source for each in choice.unordered} if choice else set()
    is_asked = not standing and _displaces_better(counted, [r for r in results if r.source not in unordered], policy)
    for decision in decisions:
        if decision is standing and choice and (choice.is_by_hand or not decision.decides):
            yield replace(item, state=State.SETTLED, decision=decision, reason=f"Settled: {counted.source} counts.")
        elif decision is standing:
            yield replace(item, decision=decision, reason="There is no attempt with that number.")
        elif not standing and results and (decision.decides or is_asked):
            is_asked = False
            reason = f"An attempt or the due time has changed since this was decided, so {counted.source} counts."
            yield replace(item, state=State.CHANGED, decision=decision, reason=reason)
        else:
            reason = "Not applied: the attempts have changed since this was decided."
            yield Item(item.student_id, ATTEMPT, decision.subject, State.RESTING, reason, decision.shown, decision)
    if is_asked:
        reason = (
            "The latest attempt counts, and it is late. An earlier attempt scores more, or could score more once it "
            "is fully marked."
        )
        yield replace(item, reason=reason)


def _displaces_better(counted: StudentResult, results: Sequence[StudentResult], policy: Policy) -> bool:
    if policy.attempt != "latest" or not policy.deadline.share_for(counted.periods_late):
        return False
    return any(other.total > counted.total or other.at_most > counted.at_most for other in results)


def _described(result: StudentResult) -> str:
    score = " to ".join(dict.fromkeys(rounded(each, PLACES) for each in (result.total, result.at_most)))
    facts = filter(None, (result.lateness, f"{score} of {rounded(result.max, PLACES)}"))
    return f"{result.source} ({', '.join(facts)})"
