"""Questions that ask for all things of a kind. Each wrong item cancels a right one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Literal, TypeVar

from grader.answers.base import Control
from grader.answers.forms import NONE, Chance, Form, menu, ticks
from grader.judges import reasons
from grader.judges.asides import check_payoffs
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.claims import false_dominators
from grader.judges.rules import Rules
from grader.reading.cells import read_cells
from grader.reading.deletions import read_deletions
from grader.reading.errors import UnreadableError
from grader.reading.responses import Star, read_responses
from inputs.phrasing import counted, listed
from solver.exact import Exact
from solver.strategic.dominance import Remaining
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Strategy

Item = TypeVar("Item")

_REASONS_SHOWN = 4
_FIND_NOTHING = ("tie-rules-out", "strict-for-weak", "mixed-dominators-missed")
_WORDS = {"pareto": ("pareto", "optimal", "efficient"), "lost": ("lost", "lose", "deleted", "eliminated")}


def set_credit(right: int, wrong: int, size: int) -> Exact:
    return Fraction(max(right - wrong, 0), size) if size else int(not wrong)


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
            said.append(f"The answer has {counted(len(wrong) - _REASONS_SHOWN, 'more wrong item')}.")
        if right < len(self.key) and (right or not wrong):
            said.append(self.what_is_missing(answer))
        return Verdict(set_credit(right, len(wrong), len(self.key)), tuple(said), self.mistake(answer, wrong))

    def mistake(self, answer: tuple[Item, ...], wrong: list[Item]) -> str | None:
        # Finding nothing is seldom a misconception.
        names = [name for name, slip in self.slips if set(slip) == set(answer) and (answer or name in _FIND_NOTHING)]
        names += [name for name, trap in self.traps if wrong and set(wrong) <= set(trap)]
        return names[0] if names else None


class Cells(SetQuestion[Cell], frozen=True, kw_only=True, tag="cells"):
    concept: Literal["equilibria", "saddles", "survivors", "pareto", "lost"]

    @property
    def just_one(self) -> bool:
        return self.concept == "survivors" and len(self.key) == 1

    @property
    def control(self) -> Control:
        return Control("cells" if self.concept != "survivors" else "cell" if self.just_one else "survivors")

    def form(self, chance: Chance) -> Form:
        board, cells = self.board, self.board.game.cells
        if self.just_one:
            return menu([*map(board.cell, cells), NONE], board.cell(self.key[0]))
        if self.concept != "survivors":
            return ticks(cells, self.key, board.cell)
        surviving = {Strategy(player, cell[player]) for cell in self.key for player in PLAYERS}
        return ticks(Remaining.all_of(board.game).strategies, surviving, board.strategy)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        game, answers = self.board.game, SetQuestion.mistaken_answers(self)
        if len(self.key) > 1 and self.concept != "survivors":
            answers.append(("only-one-found", self.show(self.key[:1])))
        pairs = ("({}, {})".format(*game.payoffs(cell)) for cell in self.key)
        return answers + [("payoffs-for-strategies", ", ".join(pairs))] * bool(self.key)

    def read(self, text: str) -> tuple[Cell, ...]:
        words = _WORDS.get(self.concept, ())
        if self.concept == "lost" and re.search("surviv|remain|leav|left with", text, re.IGNORECASE):
            raise UnreadableError("This speaks of what survives. List only the equilibria that are lost.")
        return read_cells(
            text, self.board, just_one=self.just_one, all_allowed=self.concept in ("survivors", "pareto"), words=words
        )

    def check_asides(self, text: str, answer: tuple[Cell, ...]) -> None:
        if answer:
            check_payoffs(text, self.board, [self.board.game.payoffs(cell) for cell in answer])

    def show(self, answer: tuple[Cell, ...]) -> str:
        rows, cols = (sorted({cell[player] for cell in answer}) for player in PLAYERS)
        if self.concept != "survivors" or len(answer) < 2 or len(answer) != len(rows) * len(cols):
            return self.board.cells(answer)
        sides = (", ".join(self.board.game.labels(p)[i] for i in side) for p, side in ((ROW, rows), (COLUMN, cols)))
        return " × ".join(f"{{{side}}}" for side in sides)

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
            return "More survives than this." if answer else "Each player always keeps at least one strategy."
        return f"{'Something is missing' if answer else 'There is at least one'}. Look again at the column {column}."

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
    @property
    def control(self) -> Control:
        return Control("strategies")

    def form(self, chance: Chance) -> Form:
        return ticks(Remaining.all_of(self.board.game).strategies, self.key, self.board.strategy)

    def read(self, text: str) -> tuple[Strategy, ...]:
        return tuple(sorted({step.strategy for step in read_deletions(text, self.board)}))

    def false_claims(self, text: str) -> list[str]:
        return false_dominators(text, self.board, self.key)

    def show(self, answer: tuple[Strategy, ...]) -> str:
        return self.board.strategies(answer)

    def why_not(self, item: Strategy) -> str:
        return reasons.not_dominated(self.board, item, Remaining.all_of(self.board.game))

    def what_is_missing(self, answer: tuple[Strategy, ...]) -> str:
        lead = "Another strategy is dominated too." if answer else "At least one strategy is dominated."
        player = next(strategy for strategy in self.key if strategy not in answer).player
        return f"{lead} Compare {self.board.owned_by(player)} strategies again, two at a time."


def _in_passes(stars: Iterable[Star]) -> list[Star]:
    return sorted(stars, key=lambda star: (star[0], star[1][star[0].other], star[1]))


class BestResponses(SetQuestion[Star], frozen=True, kw_only=True, tag="best_responses"):
    @property
    def control(self) -> Control:
        return Control("stars", lines=(len(self.board.game.rows) + len(self.board.game.cols)) // 2)

    def form(self, chance: Chance) -> Form:
        stars = _in_passes(product(PLAYERS, self.board.game.cells))
        return ticks(stars, self.key, lambda star: self.board.response(*star))

    def read(self, text: str) -> tuple[Star, ...]:
        return read_responses(text, self.board)

    def show(self, answer: tuple[Star, ...]) -> str:
        return "; ".join(self.board.response(*star) for star in _in_passes(answer))

    def why_not(self, item: Star) -> str:
        return reasons.switch(self.board, *item) or ""

    def what_is_missing(self, answer: tuple[Star, ...]) -> str:
        givens = {Strategy(p.other, cell[p.other]) for p, cell in self.key if (p, cell) not in answer}
        return f"A best response to {listed(map(self.board.strategy, sorted(givens)))} is missing. Ties count."
