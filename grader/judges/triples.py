"""The pure equilibria of a three-player game."""

from itertools import product

from grader.answers.base import Control
from grader.answers.forms import Chance, Form, ticks
from grader.judges.asides import check_payoffs
from grader.judges.sets import SetQuestion
from grader.reading.errors import UnreadableError
from grader.reading.topics import read_labels
from solver.strategic.game import Game
from solver.strategic.many_players import Profile, ThreePlayerGame


def label_list(game: ThreePlayerGame) -> Game:
    """A game that is only a list of labels, for the reader. The third player's follow the columns."""
    rows, cols = game.labels[0], game.labels[1] + game.labels[2]
    return Game(rows, cols, ((0,) * len(cols),) * len(rows))


class Triples(SetQuestion[Profile], frozen=True, kw_only=True, tag="triples"):
    game: ThreePlayerGame
    third: str

    @property
    def control(self) -> Control:
        return Control("cells")

    def form(self, chance: Chance) -> Form:
        rows, cols, matrices = (range(len(labels)) for labels in self.game.labels)
        return ticks(product(rows, cols, matrices), self.key, lambda triple: self.show((triple,)))

    def read(self, text: str) -> tuple[Profile, ...]:
        advice, width = 'Write each as (row, column, matrix), or write "none".', len(self.game.labels[1])
        named = [(p, i) if not p or i < width else (2, i - width) for p, i in read_labels(text, self.board, advice)]
        groups = [dict(named[start : start + 3]) for start in range(0, len(named), 3)]
        if any(len(group) < 3 for group in groups):
            raise UnreadableError(f"Each needs one strategy of each player. {advice}")
        return tuple(sorted({(group[0], group[1], group[2]) for group in groups}))

    def check_asides(self, text: str, answer: tuple[Profile, ...]) -> None:
        outcomes = [[self.game.payoff(player, triple) for player in range(3)] for triple in answer]
        check_payoffs(text, self.board, outcomes, strings=True)

    def show(self, answer: tuple[Profile, ...]) -> str:
        return (
            ", ".join(f"({', '.join(self.game.labels[p][i] for p, i in enumerate(each))})" for each in answer) or "none"
        )

    def why_not(self, item: Profile) -> str:
        player, better = next((p, better) for p in range(3) if (better := self.game.best_switch(p, item)))
        name, label = (*self.board.players, self.third)[player], self.game.labels[player][better[player]]
        then, now = self.game.payoff(player, better), self.game.payoff(player, item)
        return f"At {self.show((item,))}, {name} would switch to {label}, for {then} instead of {now}."

    def what_is_missing(self, answer: tuple[Profile, ...]) -> str:
        matrix = self.game.labels[2][next(each for each in self.key if each not in answer)[2]]
        return f"{'Something is missing' if answer else 'There is at least one'}. Look again at the matrix {matrix}."
