"""The pure equilibria of a three-player game."""

from functools import cached_property

from msgspec import field

from grader.answers.plans import Profiles
from grader.board import Cast
from grader.judges.asides import check_payoffs
from grader.judges.sets import SetQuestion, what_falls_short
from grader.reading.claims import Claim
from grader.reading.names import Names
from solver.strategic.many_players import Profile, ThreePlayerGame


class Triples(SetQuestion[Profile], frozen=True, kw_only=True, tag="triples"):
    cast: Cast = field(name="board")
    game: ThreePlayerGame
    third: str

    @cached_property
    def answer_type(self) -> Profiles:
        return Profiles(Names(self.game.labels, players=(*self.cast.players, self.third)))

    def check_reading(self, claim: Claim, answer: tuple[Profile, ...]) -> None:
        self.check_asides(claim, answer, announced=False)

    def check_asides(self, claim: Claim, answer: tuple[Profile, ...], *, announced: bool = True) -> None:
        outcomes = [[self.game.payoff(player, triple) for player in range(3)] for triple in answer]
        check_payoffs(claim, outcomes, announced=announced)

    def why_not(self, item: Profile) -> str:
        player, better = next((p, better) for p in range(3) if (better := self.game.best_switch(p, item)))
        name, label = (*self.cast.players, self.third)[player], self.game.labels[player][better[player]]
        then, now = self.game.payoff(player, better), self.game.payoff(player, item)
        return f"At {self.show((item,))}, {name} would switch to {label} and get {then} instead of {now}."

    def what_is_missing(self, answer: tuple[Profile, ...]) -> str:
        matrix = self.game.labels[2][next(each for each in self.key if each not in answer)[2]]
        return f"{what_falls_short(answer)}. Look again at the matrix {matrix}."
