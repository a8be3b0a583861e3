"""Questions on a game with turns. A move is played, so any that wins is right."""

from functools import cached_property

from grader.answers.forms import NONE, Chance, Form, ticks
from grader.answers.move import Move, Taken
from grader.judges.asides import check_nim_sums
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.general import Choice
from grader.judges.rules import Rules
from grader.reading.claims import Claim
from grader.reading.cues import phrases
from inputs.phrasing import listed
from solver.combinatorial.piles import Piles, nim_sum
from solver.combinatorial.positions import Position

# What speaks against a position's being won for the player to move, and against its being lost.
_AS_IF_LOST = phrases(
    "sum is 0, sum is zero, sum = 0, is losing, is a losing, is lost, is a lost, move loses, moves lose, left with"
)
AS_IF_WON = phrases(
    """sum is not, sum isn't, nonzero, non zero, is winning, is a winning, is a won, and win, first win,
    first player win, first player can win, has already won, needed, no need"""
)


def who_wins(position: Position) -> Choice:
    """The "first" player to move from here, or the "second", in a game with no draws."""
    is_won = position.value() > 0
    return Choice(
        options={"first": ("1st", "1", "p1", "one", "next", "start"), "second": ("2nd", "2", "p2", "two", "previous")},
        key="first" if is_won else "second",
        why_not={
            "first": "Whatever the first player does, the second player can reply and go on to win.",
            "second": "The first player has a move that leaves the second player in a losing position.",
        },
        words=("wins", "win", "winner", "mover", "goes", "who", "moves"),
        contrary=_AS_IF_LOST if is_won else AS_IF_WON,
    )


class PileMove(Question[Taken], frozen=True, kw_only=True, tag="pile_move"):
    """In a lost position "none" is right. `hint` is the feedback on a wrong "none". A slip is a move's text."""

    position: Piles
    hint: str = ""
    slips: tuple[tuple[str, str], ...] = ()

    @property
    def model_answer(self) -> str:
        return next(iter(self.position.winning_moves()), NONE)

    def form(self, chance: Chance) -> Form:
        task = "Which moves win for the first player?"
        return ticks(self.position.moves(), self.position.winning_moves(), task=task)._replace(instead=True)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return list(self.slips)

    @cached_property
    def answer_type(self) -> Move:
        return Move.on(self.position.sizes)

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        return ("winning pile", "winning position") if self.position.value() > 0 else AS_IF_WON

    def check_asides(self, claim: Claim, answer: Taken) -> None:
        if claim.reasons:
            after = self.position.moves().get(self.show(answer), self.position)
            check_nim_sums(claim, nim_sum(self.position.grundy), nim_sum(after.grundy))

    def judge(self, answer: Taken, rules: Rules) -> Verdict:
        move = self.show(answer)
        if move in (self.position.winning_moves() or [NONE]):
            return RIGHT
        mistake = next((name for name, slip in self.slips if slip == move), None)
        if answer is None:
            return Verdict(0, (f"There is a winning move. {self.hint}",), mistake)
        if (after := self.position.moves().get(move)) is None:
            return Verdict(0, ("The rules do not allow this move.",), mistake)
        replies = after.best_moves()
        fate = (
            f"The other player can then {replies[0]}, and win."
            if replies
            else "That is the last move, and the player who makes it loses."
        )
        return Verdict(0, (f"Your move leaves {listed(after.sizes)}. {fate}",), mistake)
