"""Questions on a table of acts and states: the dominated acts, the regrets, and the act that those recommend."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from grader.answers.acts import Acts, Rows
from grader.answers.vector import Filling
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.follow_through import Link
from grader.judges.numbers import matches
from grader.judges.picks import PickOne
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from inputs.phrasing import listed
from solver.information.decisions import Decision, Scores, least_of
from solver.strategic.game import Strategy

_WORDS = ("regret", "regrets", "act", "row")


class DominatedActs(SetQuestion[Strategy], frozen=True, kw_only=True, tag="dominated_acts"):
    """The acts are held as the row player's strategies. `hint` is the feedback where one is missing."""

    decision: Decision
    hint: str = ""

    @cached_property
    def answer_type(self) -> Acts:
        return Acts.of(self.decision.acts)

    def check_asides(self, claim: Claim, answer: tuple[Strategy, ...]) -> None:
        for worse, better in () if claim.is_complement else self.answer_type.deletions.parse(claim, as_claimed=True):
            if better and better.position not in self.decision.dominators(worse.position):
                raise UnreadableError(f"Your reason names an act that does not dominate {self.show((worse,))}.")

    def why_not(self, item: Strategy) -> str:
        return (
            f"{self.show((item,))} is not dominated. "
            "No other act is at least as good in every state and better in at least one."
        )

    def what_is_missing(self, answer: tuple[Strategy, ...]) -> str:
        return f"{'Another act is dominated too' if answer else 'At least one act is dominated'}. {self.hint}"


class RegretTable(Question[Filling], frozen=True, kw_only=True, tag="regret_table"):
    """Each right entry earns its share."""

    acts: tuple[str, ...]
    states: tuple[str, ...]
    key: tuple[Scores, ...]
    hint: str = ""
    slips: tuple[tuple[str, tuple[Scores, ...]], ...] = ()

    @property
    def model_answer(self) -> str:
        return self.answer_type.show(self.key)

    @cached_property
    def answer_type(self) -> Rows:
        return Rows.of(self.acts, self.states, _WORDS)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.answer_type.show(slip)) for name, slip in self.slips]

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        def counts(wanted: tuple[Scores, ...]) -> list[int]:
            return [sum(matches(given, row, rules)) if given else 0 for given, row in zip(answer, wanted, strict=True)]

        right, full = counts(self.key), [len(self.states)] * len(self.acts)
        if right == full:
            return RIGHT
        faulty = [act for act, count in zip(self.acts, right, strict=True) if count < len(self.states)]
        mistake = next((name for name, slip in self.slips if counts(slip) == full), None)
        return Verdict(Fraction(sum(right), sum(full)), (f"Look again at {listed(faulty)}.", self.hint), mistake)


class LeastRegret(PickOne, frozen=True, kw_only=True, tag="least_regret"):
    """An act whose largest regret is least. It follows through from the student's own table of regrets."""

    def followed(self, link: Link, readings: Sequence[Any]) -> list[str] | None:
        if not all(rows := readings[0]):
            return None
        chosen = least_of([max(number.value for number in row) for row in rows])
        # A table in which all acts tie would justify any answer.
        return [self.options[act] for act in chosen] if len(chosen) < len(rows) else None

    def agrees(self, answer: str, key: list[str], rules: Rules) -> bool:
        return answer in key
