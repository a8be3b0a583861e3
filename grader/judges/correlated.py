"""Questions about a mediator's recommendations."""

from functools import cached_property

from grader.answers import vector
from grader.answers.recommendations import WORDS, Disobeyed
from grader.answers.vector import Several
from grader.board import Board
from grader.judges.base import Verdict
from grader.judges.general import PayoffPair
from grader.judges.numbers import payoffs_in
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion
from solver.exact import Exact
from solver.information.correlated import MediatedGame
from solver.strategic.game import Matrix, Strategy


class Disobedience(SetQuestion[Strategy], frozen=True, kw_only=True, tag="disobedience"):
    """Whether `chances` are a correlated equilibrium, and if not, all recommendations that it pays to disobey."""

    board: Board
    chances: Matrix

    @cached_property
    def answer_type(self) -> Disobeyed:
        return Disobeyed(self.board.names(WORDS))

    def why_not(self, item: Strategy) -> str:
        mediated, told = MediatedGame(self.board.game, self.chances), self.board.strategy(item)
        if item not in mediated.recommendations:
            return f"{told} is never recommended."
        return (
            f"When {told} is recommended, obeying gives an expected payoff of {mediated.worths(item)[item.position]}. "
            "No other strategy gives more."
        )

    def what_is_missing(self, answer: tuple[Strategy, ...]) -> str:
        lead = "Another recommendation would be disobeyed too" if answer else "Some recommendation would be disobeyed"
        return (
            f"{lead}. For each recommendation, work out what the player then believes about the other player's "
            "strategy. Then compare the expected payoffs."
        )


class ObedientPayoffs(PayoffPair, frozen=True, kw_only=True, tag="obedient_payoffs"):
    """What each player expects if both obey."""

    board: Board
    slips: tuple[tuple[str, tuple[Exact, Exact]], ...] = ()

    @cached_property
    def answer_type(self) -> vector.Payoffs:
        return payoffs_in(self.board)

    @property
    def model_answer(self) -> str:
        return "({}, {})".format(*map(self.board.number, self.keys[0]))

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [*PayoffPair.mistaken_answers(self), *((name, "({}, {})".format(*pair)) for name, pair in self.slips)]

    def judge(self, answer: Several, rules: Rules) -> Verdict:
        verdict = PayoffPair.judge(self, answer, rules)
        slips = (name for name, pair in self.slips if self.agrees(answer, pair, rules))
        return verdict._replace(mistake=next(slips, verdict.mistake)) if verdict.credit < 1 else verdict


OnMediators = Disobedience | ObedientPayoffs
