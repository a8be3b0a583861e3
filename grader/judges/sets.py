"""Questions that ask for all things of a kind. Each wrong item cancels a right one."""

import re
from collections import Counter
from collections.abc import Sequence, Sized
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeVar

from grader.answers import cells, sequence
from grader.answers.responses import Responses, Star
from grader.board import Board
from grader.judges import reasons
from grader.judges.asides import check_payoffs
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.dominators import check_dominations, false_dominators
from grader.judges.rules import Rules
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.sections import has_sections
from grader.reading.tokens import Tag
from inputs.phrasing import counted, listed
from solver.exact import Exact
from solver.strategic.dominance import Remaining
from solver.strategic.game import COLUMN, Cell, Strategy

Item = TypeVar("Item")

_REASONS_SHOWN = 4
_FIND_NOTHING = ("tie-rules-out", "strict-for-weak", "mixed-dominators-missed")
_AS_IF_A_SADDLE = ("maximin = minimax", "minimax = maximin", "equal", "same")
_WORDS = {"pareto": ("pareto", "optimal", "efficient"), "lost": ("lost", "lose", "deleted", "eliminated")}


def set_credit(right: int, wrong: int, size: int) -> Exact:
    return Fraction(max(right - wrong, 0), size) if size else int(not wrong)


def what_falls_short(answer: Sized) -> str:
    """Start the feedback on a list that lacks some right items. An empty list is the answer "none"."""
    return "Your answer is incomplete" if answer else "The right answer is not “none”"


class SetQuestion(Question[tuple[Item, ...]], frozen=True, kw_only=True):
    """A slip is a mistake's whole answer. A trap is the items that a mistake lets in. Specific ones lead."""

    key: tuple[Item, ...]
    slips: tuple[tuple[str, tuple[Item, ...]], ...] = ()
    traps: tuple[tuple[str, tuple[Item, ...]], ...] = ()

    @property
    def model_answer(self) -> str:
        return self.show(self.key)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        # A trap that lets in just some of the right items leaves nothing to recognise.
        traps = ((name, trap) for name, trap in self.traps if trap and not set(trap) < set(self.key))
        answers = [*self.slips, *((name, tuple(dict.fromkeys(trap))) for name, trap in traps)]
        # Finding nothing is seldom a misconception, but it is lucky where there is nothing to find.
        shown = ((name, self.show(each)) for name, each in answers if each or name in _FIND_NOTHING or not self.key)
        return [(name, text) for name, text in shown if text]

    def why_not(self, item: Item) -> str:
        raise NotImplementedError

    def what_is_missing(self, answer: tuple[Item, ...]) -> str:
        raise NotImplementedError

    def judge(self, answer: tuple[Item, ...], rules: Rules) -> Verdict:
        wrong = [item for item in answer if item not in self.key]
        right = len(answer) - len(wrong)
        if not wrong and right == len(self.key):
            return RIGHT
        said = list(dict.fromkeys(map(self.why_not, wrong[:_REASONS_SHOWN])))
        if len(wrong) > _REASONS_SHOWN:
            said.append(f"Your answer has {counted(len(wrong) - _REASONS_SHOWN, 'more wrong item')}.")
        if right < len(self.key) and (right or not wrong):
            said.append(self.what_is_missing(answer))
        return Verdict(set_credit(right, len(wrong), len(self.key)), tuple(said), self.mistake(answer, wrong))

    def check_working(self, claim: Claim, answer: tuple[Item, ...]) -> None:
        # Lists of dominations and of best responses have words between their items in any case.
        takes_words = Tag.DOMINATED in self.answer_type.grammar.tags or isinstance(self, BestResponses)
        if not takes_words and set(answer) - set(self.key) and set(answer) & set(self.key) and has_sections(claim):
            raise UnreadableError(
                "It is unclear which part is your answer and which is your working. Give only the final answer."
            )

    def mistake(self, answer: tuple[Item, ...], wrong: list[Item]) -> str | None:
        # Finding nothing is seldom a misconception.
        names = [name for name, slip in self.slips if set(slip) == set(answer) and (answer or name in _FIND_NOTHING)]
        names += [name for name, trap in self.traps if wrong and set(wrong) <= set(trap)]
        return names[0] if names else None


class Cells(SetQuestion[Cell], frozen=True, kw_only=True, tag="cells"):
    board: Board
    concept: Literal["equilibria", "saddles", "survivors", "pareto", "lost"]

    @cached_property
    def answer_type(self) -> cells.Cells:
        names, survive = self.board.names(_WORDS.get(self.concept, ())), self.concept == "survivors"
        return cells.Cells(names, survive and len(self.key) == 1, survive, survive or self.concept == "pareto")

    def mistaken_answers(self) -> list[tuple[str, str]]:
        game, answers = self.board.game, SetQuestion.mistaken_answers(self)
        if len(self.key) > 1 and self.concept != "survivors":
            answers.append(("only-one-found", self.show(self.key[:1])))
        pairs = ("({}, {})".format(*game.payoffs(cell)) for cell in self.key)
        is_recognised = self.key and not self.board.names().have_units
        return [*answers, ("payoffs-for-strategies", ", ".join(pairs))] if is_recognised else answers

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        return _AS_IF_A_SADDLE if self.concept == "saddles" and not self.key else ()

    def check_reading(self, claim: Claim, answer: tuple[Cell, ...]) -> None:
        if self.concept == "lost" and re.search("surviv|remain|leav|left with", claim.text, re.IGNORECASE):
            raise UnreadableError("Your answer mentions what survives. List only the equilibria that are lost.")
        self.check_asides(claim, answer, announced=False)

    def check_asides(self, claim: Claim, answer: tuple[Cell, ...], *, announced: bool = True) -> None:
        game = self.board.game
        check_payoffs(claim, list(map(game.payoffs, answer)), announced=announced, is_value=game.single_entry)

    def why_not(self, item: Cell) -> str:
        explain = {
            "equilibria": reasons.not_equilibrium,
            "saddles": reasons.not_saddle,
            "survivors": reasons.not_survivor,
            "pareto": reasons.not_pareto_optimal,
            "lost": reasons.not_lost,
        }
        return explain[self.concept](self.board, item)

    def what_is_missing(self, answer: tuple[Cell, ...]) -> str:
        column = self.board.game.cols[next(cell for cell in self.key if cell not in answer)[COLUMN]]
        if self.concept == "survivors":
            return (
                "Your answer leaves out some strategies that survive."
                if answer
                else "Each player always keeps at least one strategy."
            )
        return f"{what_falls_short(answer)}. Look again at column {column}."

    def judge(self, answer: tuple[Cell, ...], rules: Rules) -> Verdict:
        verdict = SetQuestion.judge(self, answer, rules)
        if (
            self.concept == "survivors"
            and len(answer) == 1
            and (switch := reasons.not_equilibrium(self.board, answer[0]))
        ):
            return verdict._replace(reasons=(*verdict.reasons, switch)) if verdict.credit < 1 else verdict
        return verdict

    def mistake(self, answer: tuple[Cell, ...], wrong: list[Cell]) -> str | None:
        only_one = len(answer) == 1 and not wrong and self.concept != "survivors"
        # Finding one of several is likelier than a misreading that happens to leave just that one.
        named = SetQuestion.mistake(self, answer, wrong)
        return "only-one-found" if only_one and named != "tie-rules-out" else named

    def payoffs_in(self, numbers: Sequence[Exact]) -> list[tuple[Exact, Exact]] | None:
        """`numbers` as the payoffs of cells of the game, if that is what they are."""
        game = self.board.game
        readings = [list(zip(numbers[::2], numbers[1::2], strict=True))] if len(numbers) % 2 == 0 else []
        readings += [[(number, -number) for number in numbers]] if game.zero_sum else []
        present = {game.payoffs(cell) for cell in game.cells}
        return next((pairs for pairs in readings if present.issuperset(pairs)), None)

    def credit_for_payoffs(self, pairs: Sequence[tuple[Exact, Exact]]) -> Exact:
        key = Counter(self.board.game.payoffs(cell) for cell in self.key)
        right = (key & Counter(pairs)).total()
        return set_credit(right, len(pairs) - right, len(self.key))


class Dominated(SetQuestion[Strategy], frozen=True, kw_only=True, tag="dominated"):
    board: Board

    @cached_property
    def answer_type(self) -> sequence.Dominated:
        return sequence.Dominated(self.board.names(), is_zero_sum=self.board.game.single_entry)

    def false_claims(self, claim: Claim) -> list[str]:
        return false_dominators(claim, self.answer_type.deletions, self.board, self.key)

    def check_asides(self, claim: Claim, answer: tuple[Strategy, ...]) -> None:
        check_dominations(claim, self.answer_type.deletions, self.board)

    def why_not(self, item: Strategy) -> str:
        return reasons.not_dominated(self.board, item, Remaining.all_of(self.board.game))

    def what_is_missing(self, answer: tuple[Strategy, ...]) -> str:
        lead = "Another strategy is dominated too." if answer else "At least one strategy is dominated."
        player = next(strategy for strategy in self.key if strategy not in answer).player
        return f"{lead} Compare {self.board.owned_by(player)} strategies again, two at a time."


class BestResponses(SetQuestion[Star], frozen=True, kw_only=True, tag="best_responses"):
    board: Board

    @cached_property
    def answer_type(self) -> Responses:
        return Responses(self.board.names())

    def why_not(self, item: Star) -> str:
        return reasons.switch(self.board, *item) or ""

    def what_is_missing(self, answer: tuple[Star, ...]) -> str:
        givens = {Strategy(p.other, cell[p.other]) for p, cell in self.key if (p, cell) not in answer}
        return (
            f"A best response to {listed(map(self.board.strategy, sorted(givens)))} is missing. "
            "If several strategies tie for the best payoff, they are all best responses."
        )
