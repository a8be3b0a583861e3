"""An order of deleting weakly dominated strategies. Here the order matters, so it is valid up to its first fault."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.answers.sequence import Deletions, Steps
from grader.board import Board
from grader.judges import reasons
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.dominators import check_dominations
from grader.judges.rules import Rules
from grader.reading.claims import Claim
from solver.strategic.dominance import Remaining, dominated, dominates, dominators

WEAK_WORDS = ("weak", "weakly")


class WeakOrder(Question[Steps], frozen=True, kw_only=True, tag="weak_order"):
    """It has to end otherwise than the answer to the part `unlike`, if that came earlier."""

    board: Board
    key: Steps
    unlike: str
    earlier: Steps | None = None

    @property
    def model_answer(self) -> str:
        return self.show(self.key)

    @cached_property
    def answer_type(self) -> Deletions:
        return Deletions(self.board.names(WEAK_WORDS), is_zero_sum=self.board.game.single_entry)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [("stopped-too-soon", self.show(self.key[:-1]))] if len(self.key) > 1 else []

    def after(self, read: Mapping[str, Any], right: Mapping[str, Any]) -> "WeakOrder":
        return replace(self, earlier=read.get(self.unlike))

    def check_asides(self, claim: Claim, answer: Steps) -> None:
        check_dominations(claim, self.answer_type, self.board, in_turn=True)

    def show(self, answer: Steps) -> str:
        return self.board.strategies(step.strategy for step in answer)

    def judge(self, answer: Steps, rules: Rules) -> Verdict:
        board, game = self.board, self.board.game
        remaining, said, valid = Remaining.all_of(game), [], 0
        for strategy, dominator in answer:
            if strategy not in remaining.strategies:
                said.append(f"Step {valid + 1}: {board.strategy(strategy)} has already been deleted.")
            elif not dominators(game, strategy, remaining, weak=True):
                said.append(f"Step {valid + 1}: {reasons.not_weakly_dominated(board, strategy, remaining)}")
            elif dominator and not dominates(game, dominator, strategy, remaining[strategy.player.other], weak=True):
                said.append(
                    f"Step {valid + 1}: {board.strategy(dominator)} does not weakly dominate "
                    f"{board.strategy(strategy)}."
                )
            if said:
                break
            remaining, valid = remaining.without([strategy]), valid + 1
        end, needed = remaining, valid
        while deletions := dominated(game, end, weak=True):
            end, needed = end.without([deletions[0].strategy]), needed + 1
        if said or needed > valid:
            unfinished = (
                f"Your steps leave {board.strategies(remaining.strategies)}, and at least one of these is still "
                "weakly dominated.",
            )
            return Verdict(
                Fraction(valid, max(needed, len(answer))),
                tuple(said) or unfinished,
                None if said else "stopped-too-soon",
            )
        earlier = {step.strategy for step in (self.earlier or ())[:valid]}
        if valid and earlier == {step.strategy for step in answer}:
            return Verdict(0, ("This order is valid, but it leaves the same strategies as your other order.",))
        return RIGHT
