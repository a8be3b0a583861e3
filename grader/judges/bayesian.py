"""Questions about a game with types. Feedback speaks of the student's own numbers."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from grader.answers.base import Control
from grader.answers.by_type import WORDS, CellsByMatrix, Chosen, Placed, TypeProfiles, TypeResponses
from grader.answers.fillings import Grid
from grader.board import Board
from grader.judges import reasons
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.filling import FilledMatrix, Numbers
from grader.judges.follow_through import Link
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion, what_falls_short
from grader.reading.names import Names
from inputs.phrasing import listed
from solver.information.bayesian import BayesianGame, Profile
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, Game

_REASONS_SHOWN = 3


def names_for(game: Game, players: Sequence[str], types: Sequence[str]) -> Names:
    """Give the table by which answers are read: the actions of `game`, and then the types or the matrices."""
    return Names((game.rows, game.cols, tuple(types)), WORDS, tuple(players), may_repeat=True)


class ResponsesByType(Question[Chosen], frozen=True, kw_only=True, tag="responses_by_type"):
    """Each case earns its share. `hint` says how to find one."""

    names: Names
    cases: tuple[tuple[int, int, int | None], ...]
    key: tuple[int, ...]
    slips: tuple[tuple[str, tuple[int, ...]], ...] = ()
    hint: str = ""

    @cached_property
    def answer_type(self) -> TypeResponses:
        return TypeResponses(self.names, self.cases)

    @property
    def model_answer(self) -> str:
        return self.show(self.key)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.show(slip)) for name, slip in self.slips]

    def judge(self, answer: Chosen, rules: Rules) -> Verdict:
        if answer == self.key:
            return RIGHT
        marked = list(zip(self.answer_type.places, answer, self.key, strict=True))
        blank = [place for place, given, _ in marked if given is None]
        wrong = [place for place, given, right in marked if given not in (None, right)]
        said = [f"You gave no action for {listed(blank)}."] if blank else []
        said += [f"Look again at {listed(wrong[:_REASONS_SHOWN])}.", self.hint] if wrong else []
        mistake = next((name for name, slip in self.slips if slip == answer), None)
        return Verdict(1 - Fraction(len(blank) + len(wrong), len(marked)), tuple(said), mistake)


class EquilibriaAlone(SetQuestion[Placed], frozen=True, kw_only=True, tag="equilibria_alone"):
    """The pure Nash equilibria of each matrix. `matrices` has their names."""

    model: BayesianGame
    players: tuple[str, str]
    matrices: tuple[str, ...]

    @cached_property
    def answer_type(self) -> CellsByMatrix:
        return CellsByMatrix(names_for(self.model.first, self.players, self.matrices))

    def why_not(self, item: Placed) -> str:
        state, cell = item
        objection = reasons.not_equilibrium(Board(self.model.games[state], self.players), cell)
        return f"Look at the matrix of {self.matrices[state]}. {objection}"

    def what_is_missing(self, answer: tuple[Placed, ...]) -> str:
        state, _ = next(item for item in self.key if item not in answer)
        return f"An equilibrium is missing from the matrix of {self.matrices[state]}."


class ExpectedMatrix(FilledMatrix, frozen=True, kw_only=True, tag="expected_matrix"):
    """The matrix of plans. `spellings` has the other ways of writing each plan."""

    spellings: tuple[tuple[str, tuple[str, ...]], ...] = ()
    slips: tuple[tuple[str, Numbers], ...] = ()

    @cached_property
    def answer_type(self) -> Grid:
        game = self.board.game
        return Grid(Names((game.rows, game.cols), ("expected",), self.board.players, self.spellings, is_matrix=True))

    @property
    def control(self) -> Control:
        """The page's grid of boxes would write into the statement's matrices, which are other ones."""
        game = self.board.game
        return Control("slots", tuple(tuple(f"({row}, {col})" for col in game.cols) for row in game.rows), lines=0)

    def _slips(self) -> Iterator[tuple[str, Numbers]]:
        yield from self.slips
        yield "payoffs-swapped", tuple(pair[::-1] for pair in self.key)


class BayesianEquilibria(SetQuestion[Profile], frozen=True, kw_only=True, tag="bayesian_equilibria"):
    """All pure Bayesian Nash equilibria. `types` names the row player's types and then the column player's."""

    model: BayesianGame
    players: tuple[str, str]
    types: tuple[str, ...]

    @cached_property
    def answer_type(self) -> TypeProfiles:
        return TypeProfiles(names_for(self.model.first, self.players, self.types), self.model.counts)

    def why_not(self, item: Profile) -> str:
        model, types = self.model, iter(self.types)
        for player in PLAYERS:
            for own_type, action in enumerate(item[player]):
                who = self.players[player] + (f" of type {next(types)}" if player in model.informed else "")
                worths = model.worths(player, own_type, item[player.other])
                if max(worths) > worths[action]:
                    better = model.first.labels(player)[worths.index(max(worths))]
                    gain = f"get {max(worths)} instead of {worths[action]}"
                    return f"At {self.show((item,))}, {who} would switch to {better} and {gain}."
        return ""

    def what_is_missing(self, answer: tuple[Profile, ...]) -> str:
        lead = what_falls_short(answer)
        return (
            f"{lead}. Take each strategy of one player, and find the other player's best responses to it. "
            "Then check whether the strategy is also a best response to them."
        )

    def mistake(self, answer: tuple[Profile, ...], wrong: list[Profile]) -> str | None:
        return "only-one-found" if len(answer) == 1 and not wrong else SetQuestion.mistake(self, answer, wrong)

    def followed(self, link: Link, readings: Sequence[Any]) -> tuple[Profile, ...] | None:
        """Give the equilibria of the student's own matrix, if she has made a real attempt at all of it."""
        matrix = FilledMatrix(board=Board(self.model.form))
        own: Game | None = matrix.own_game(readings[0], None, Rules())
        return tuple(map(self.model.profile_at, pure_equilibria(own))) if own else None


OnTypes = BayesianEquilibria | EquilibriaAlone | ExpectedMatrix | ResponsesByType
