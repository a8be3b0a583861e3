"""Questions about a matrix that is played in turn, or again and again."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.answers import cells, vector
from grader.answers.mapping import Selected
from grader.answers.vector import Several
from grader.board import Board
from grader.judges import reasons
from grader.judges.base import RIGHT, Verdict
from grader.judges.follow_through import Link
from grader.judges.general import YES_OR_NO, Choice, PayoffPair, Value
from grader.judges.numbers import largest_payoff, payoffs_in
from grader.judges.picks import Selections
from grader.judges.rules import Rules
from grader.judges.sets import Cells
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.numbers import Written
from grader.reading.tokens import Tag, tagged, worded
from solver.dynamics.in_turn import outcomes, replies
from solver.dynamics.repeated import grim_in
from solver.exact import Exact
from solver.extensive.trees import Tree
from solver.strategic.dominance import iterated_deletion
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import COLUMN, ROW, Cell, Game, Player, Strategy

REPLY_PARTS = ("row_first_replies", "column_first_replies")

_JOINTS = ("after", "against")


class Replies(Selections, frozen=True, kw_only=True, tag="replies"):
    """The follower's best reply to each strategy of the `leader`. None may be tied."""

    board: Board
    leader: Player

    @classmethod
    def of(cls, board: Board, leader: Player, **details: Any) -> "Replies | None":
        moves, answers = board.game.labels(leader), board.game.labels(leader.other)
        key = tuple(answers[cell[leader.other]] for cell in replies(board.game, leader))
        if len(key) > len(moves):
            return None
        hints = tuple(f"After {move}, compare {board.owned_by(leader.other)} own payoffs again." for move in moves)
        places = dict.fromkeys(moves, answers)
        return cls(board=board, leader=leader, places=places, keys=(key,), hints=hints, words=_JOINTS, **details)

    def on(self, game: Game | Tree) -> "Replies | None":
        return self.of(replace(self.board, game=game), self.leader) if isinstance(game, Game) else None

    def check_reading(self, claim: Claim, answer: Selected) -> None:
        """Where the players share labels, `Dove if Hawk` would be read the wrong way round."""
        named = tagged(claim.tokens, Tag.NAME)
        joints = worded(claim.tokens, (*_JOINTS, "if", "to", "back"))
        if self.board.shares_labels and joints and named[0].start < joints[0].start:
            raise UnreadableError("It is unclear which move comes first. Write the first move, a colon, and the reply.")


class OutcomeInTurn(Cells, frozen=True, kw_only=True, tag="outcome_in_turn"):
    """The cell that backward induction ends in. Only a student's own game may have several, and any is then right."""

    leader: Player

    @classmethod
    def of(cls, board: Board, leader: Player, **details: Any) -> "OutcomeInTurn | None":
        key, follows = outcomes(board.game, leader), (Link("best_for_the_leader", (REPLY_PARTS[leader],)),)
        if len(key) > 1:
            return None
        return cls(board=board, concept="equilibria", leader=leader, key=key, follows=follows, **details)

    def on(self, game: Game | Tree) -> "OutcomeInTurn | None":
        if not isinstance(game, Game):
            return None
        return replace(self, board=replace(self.board, game=game), key=outcomes(game, self.leader), slips=())

    def judge(self, answer: tuple[Cell, ...], rules: Rules) -> Verdict:
        return RIGHT if len(answer) == 1 and answer[0] in self.key else Cells.judge(self, answer, rules)

    @cached_property
    def answer_type(self) -> cells.Cells:
        return cells.Cells(self.board.names(), is_one=True, takes_all=False)

    def check_reading(self, claim: Claim, answer: tuple[Cell, ...]) -> None:
        is_in_turn = tagged(claim.tokens, Tag.THEN, Tag.ARROW) and not tagged(claim.tokens, Tag.PLAYER)
        if is_in_turn and self.leader is COLUMN and self.board.shares_labels:
            raise UnreadableError("It is unclear which player makes which move. Write the cell as (row, column).")
        Cells.check_reading(self, claim, answer)

    def why_not(self, item: Cell) -> str:
        leader, follower = self.board.players[self.leader], self.board.players[self.leader.other]
        return reasons.switch(self.board, self.leader.other, item) or (
            f"{follower} would reply like this, but {leader} gets more with a different first move."
        )

    def what_is_missing(self, answer: tuple[Cell, ...]) -> str:
        return (
            "The game always ends in some cell. Find the best reply to each first move, and then the best first move."
        )

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        game, leader = self.board.game, self.leader
        answers = game.labels(leader.other)
        if not isinstance(readings[0], tuple) or not all(reply in answers for reply in readings[0]):
            return None
        ends = [Strategy(leader, move).against(answers.index(reply)) for move, reply in enumerate(readings[0])]
        best = [cell for cell in ends if game.payoff(leader, cell) == max(game.payoff(leader, end) for end in ends)]
        return tuple(best) if len(best) == 1 else None


class GrimDiscount(Value, frozen=True, kw_only=True, tag="grim_discount"):
    """The least discount factor at which Grim Trigger keeps both players of a dilemma cooperating."""

    board: Board

    @classmethod
    def of(cls, board: Board, **details: Any) -> "GrimDiscount | None":
        grim, words = grim_in(board.game), ("δ", "delta", "d", "discount", "factor", "least", "minimum")
        return grim and cls(board=board, key=grim.least_discount, words=words, at_least=True, **details)

    def on(self, game: Game | Tree) -> "GrimDiscount | None":
        own = _as_dilemma(self.board, game)
        return self.of(own, hint=self.hint) if own else None


class GrimHolds(Choice, frozen=True, kw_only=True, tag="grim_holds"):
    """Whether Grim Trigger keeps both players cooperating at the given `discount`."""

    board: Board
    discount: Exact

    @classmethod
    def of(cls, board: Board, discount: Exact) -> "GrimHolds | None":
        if not (grim := grim_in(board.game)):
            return None
        advice = (
            "For each player, compare the total payoff from always cooperating with the total payoff from defecting "
            "now."
        )
        return cls(
            board=board,
            discount=discount,
            options=YES_OR_NO,
            key=_holds(discount, grim.least_discount),
            why_not=dict.fromkeys(YES_OR_NO, advice),
            words=("grim", "trigger", "holds", "hold", "sustained", "cooperation"),
            follows=(Link("patient_enough", ("grim_discount",)),),
        )

    def on(self, game: Game | Tree) -> "GrimHolds | None":
        own = _as_dilemma(self.board, game)
        return self.of(own, self.discount) if own else None

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        is_attempt = isinstance(least := readings[0], Written) and 0 < least.value < 1
        return _holds(self.discount, least.value) if is_attempt else None


def _as_dilemma(board: Board, game: Game | Tree) -> Board | None:
    """Give a student's own game if it has the same equilibrium, since the prompt names that as the punishment."""
    is_alike = isinstance(game, Game) and pure_equilibria(game) == pure_equilibria(board.game)
    return replace(board, game=game) if is_alike else None


def _holds(discount: Exact, least: Exact) -> str:
    return "yes" if discount >= least else "no"


class RepeatedTotals(PayoffPair, frozen=True, kw_only=True, tag="repeated_totals"):
    """What each player gets in all, when a game that deletion solves is played for a known number of `rounds`."""

    board: Board
    rounds: int
    slips: tuple[tuple[str, tuple[Exact, Exact]], ...] = ()

    @classmethod
    def of(cls, board: Board, rounds: int, **details: Any) -> "RepeatedTotals | None":
        elimination = iterated_deletion(board.game)
        if not elimination.solved:
            return None
        row, column = board.game.payoffs(elimination.survivors.cells[0])
        return cls(board=board, rounds=rounds, keys=((rounds * row, rounds * column),), **details)

    def on(self, game: Game | Tree) -> "RepeatedTotals | None":
        return self.of(replace(self.board, game=game), self.rounds, hint=self.hint) if isinstance(game, Game) else None

    @cached_property
    def answer_type(self) -> vector.Payoffs:
        names, is_small = (
            self.board.names((*vector.PAYOFF_WORDS, "total")),
            self.rounds * largest_payoff(self.board) < 1000,
        )
        return replace(payoffs_in(self.board), names=names, is_small=is_small)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        slips = [(name, f"({totals[ROW]}, {totals[COLUMN]})") for name, totals in self.slips]
        return [*PayoffPair.mistaken_answers(self), *slips]

    def judge(self, answer: Several, rules: Rules) -> Verdict:
        verdict = PayoffPair.judge(self, answer, rules)
        mistake = next((name for name, totals in self.slips if self.agrees(answer, totals, rules)), None)
        return verdict._replace(mistake=mistake) if mistake and verdict.credit < 1 else verdict
