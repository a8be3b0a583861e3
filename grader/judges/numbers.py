"""Questions whose answers are numbers."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import ceil
from typing import Any, Literal

from msgspec.structs import replace

from grader.answers import vector
from grader.answers.number import Number
from grader.answers.vector import Several, Vector
from grader.board import Board
from grader.judges.asides import check_place
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.rules import Rules
from grader.judges.whose import Owner
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.numbers import Written
from solver.exact import Exact
from solver.strategic.game import COLUMN, PLAYERS, ROW, Player, Strategy, transposed

_REASONS_SHOWN = 4


def matches(answer: Several, key: tuple[Exact, ...], rules: Rules) -> list[bool]:
    pairs = zip(answer, key, strict=True)
    return [number is not None and number.stands_for(exact, rules.decimal_places) for number, exact in pairs]


def rounds_up(number: Written, exact: Exact, least_places: int | None) -> bool:
    """Whether `number` is `exact` rounded up, to enough places."""
    if least_places is None or number.places < max(least_places, 1):
        return False
    scale: int = 10**number.places
    return number.value * scale == ceil(exact * scale)


def rounds_down(number: Written, exact: Exact, least_places: int | None) -> bool:
    return rounds_up(number._replace(value=-number.value), -exact, least_places)


def too_coarse(number: Written, exact: Exact, rules: Rules, *, at_least: bool = False) -> str | None:
    if not (number.stands_for(exact, 1) or (at_least and rounds_up(number, exact, 1))):
        return None
    if rules.decimal_places is None:
        return f"{number} is rounded, but this question needs the exact number."
    return f"{number} is rounded too much. Give at least {rules.decimal_places} decimal places, or a fraction."


def _line(board: Board, strategy: Strategy) -> tuple[Exact, ...]:
    payoffs = board.game.row_payoffs
    return (payoffs if strategy.player is ROW else transposed(payoffs))[strategy.position]


def largest_payoff(board: Board) -> Exact:
    game = board.game
    payoffs = list(chain(*game.row_payoffs, *game.col_payoffs or ()))
    return max(max(payoffs), -min(payoffs))


def is_small(board: Board | None) -> bool:
    """Tell whether a comma in a number could not mark thousands."""
    return board is not None and largest_payoff(board) < 1000


def _is_positive(board: Board) -> bool:
    return board.game.single_entry and min(map(min, board.game.row_payoffs)) >= 0


def payoffs_in(board: Board) -> vector.Payoffs:
    game, names = board.game, board.names(vector.PAYOFF_WORDS)
    return vector.Payoffs(names, 0, _is_positive(board), is_small(board), game.zero_sum, game.single_entry)


class NumberQuestion(Question[Written], frozen=True, kw_only=True):
    """With `at_least` the key is a threshold, which may be rounded up, to its safe side."""

    key: Exact
    slips: tuple[tuple[str, Exact], ...] = ()
    at_least: bool = False
    owner: Owner | None = None

    def check_reading(self, claim: Claim, answer: Written) -> None:
        if self.matrix and re.fullmatch(r"\([\d.,]+\)", claim.text):
            entries = {entry for row in self.matrix.game.row_payoffs for entry in row}
            if -answer.value in entries and answer.value not in entries:
                raise UnreadableError(
                    "The brackets may stand for a minus sign, as in a spreadsheet. Write the number without brackets."
                )

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, str(slip)) for name, slip in self.slips]

    def why_not(self, answer: Written) -> str:
        raise NotImplementedError

    def agrees(self, answer: Written, key: Exact, rules: Rules) -> bool:
        places = rules.decimal_places
        return answer.stands_for(key, places) or (self.at_least and rounds_up(answer, key, places))

    def judge(self, answer: Written, rules: Rules) -> Verdict:
        if self.agrees(answer, self.key, rules):
            return RIGHT
        mistake = next((name for name, slip in self.slips if self.agrees(answer, slip, rules)), None)
        coarse = too_coarse(answer, self.key, rules, at_least=self.at_least)
        if coarse and self.units.is_percent:
            raise UnreadableError("This percentage is rounded, and it may have too few decimal places.")
        return Verdict(0, (coarse or self.why_not(answer),), mistake)


class PairQuestion(Question[Several], frozen=True, kw_only=True):
    """A payoff for each player."""

    def mistaken_answers(self) -> list[tuple[str, str]]:
        given = self.read(self.model_answer)
        return [("payoffs-swapped", self.show(given[::-1]))] if all(given) else []

    def agrees(self, answer: Several, key: tuple[Exact, Exact], rules: Rules) -> bool:
        return all(right or n is None for n, right in zip(answer, matches(answer, key, rules), strict=True))


class SecurityLevel(NumberQuestion, frozen=True, kw_only=True, tag="security_level"):
    board: Board
    name: Literal["maximin", "minimax"]

    @property
    def model_answer(self) -> str:
        return self.board.number(self.key)

    @cached_property
    def answer_type(self) -> Number:
        return Number(self.board.names(), level=self.name, is_small=is_small(self.board))

    def among(self, questions: Mapping[str, Any]) -> "SecurityLevel":
        """The maximin is Row's. The minimax may be told from either side, as what Row gets or what Column pays."""
        names = tuple((name,) for name in self.board.players)
        return replace(self, owner=Owner(ROW, names)) if self.name == "maximin" else self

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        """The number is Row's payoff, so Column does not receive it."""
        verbs = (" gets", " wins", " earns", " gains", " receives", "'s payoff is")
        claims = (f"{self.board.players[COLUMN]}{verb} {abs(self.key)}" for verb in verbs)
        return (*self.contrary, *(claims if self.key and self.board.game.zero_sum else ()))

    def check_asides(self, claim: Claim, answer: Written) -> None:
        player, worst = (ROW, min) if self.name == "maximin" else (COLUMN, max)
        game = self.board.game
        cells = [
            cell
            for cell in game.cells
            if game.payoffs(cell)[ROW] == worst(_line(self.board, Strategy(player, cell[player]))) == self.key
        ]
        check_place(claim, cells)

    def why_not(self, answer: Written) -> str:
        board, value = self.board, answer.value
        player = ROW if self.name == "maximin" else COLUMN
        worst, bound, line = (min, "minimum", "row") if player is ROW else (max, "maximum", "column")
        lines = {board.strategy(s): _line(self.board, s) for s in board.game.strategies(player)}
        for name, entries in lines.items():
            if worst(entries) == value:
                better = "larger" if player is ROW else "smaller"
                return f"{answer} is the {bound} of {name}, but another {line} has a {better} {bound}."
        for name, entries in lines.items():
            if value in entries:
                beyond = [x for x in entries if x != value and x != self.key and worst(x, value) == x]
                other = board.number(worst(beyond)) if beyond else f"a {'smaller' if player is ROW else 'larger'} entry"
                return f"{answer} is not the {bound} of any {line}. It is in {name}, but {name} also contains {other}."
        return f"{answer} is not in the matrix. The {self.name} is always the {bound} of one of the {line}s."


class Margin(Question[Several], frozen=True, kw_only=True, tag="margin"):
    """Row's row minima or Column's column maxima. Each right number earns its share."""

    board: Board
    player: Player
    key: tuple[Exact, ...]
    slips: tuple[tuple[str, tuple[Exact, ...]], ...] = ()

    @property
    def model_answer(self) -> str:
        return ", ".join(map(self.board.number, self.key))

    @cached_property
    def answer_type(self) -> Vector:
        return Vector(self.board.names(), self.player, _is_positive(self.board), is_small(self.board))

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, ", ".join(map(str, slip))) for name, slip in self.slips]

    def judge(self, answer: Several, rules: Rules) -> Verdict:
        right = matches(answer, self.key, rules)
        if all(right):
            return RIGHT
        strategies = self.board.game.strategies(self.player)
        said = [self._why_not(s, answer[s.position], rules) for s in strategies if not right[s.position]]
        mistake = next((name for name, slip in self.slips if all(matches(answer, slip, rules))), None)
        return Verdict(Fraction(sum(right), len(right)), tuple(said[:_REASONS_SHOWN]), mistake)

    def _why_not(self, strategy: Strategy, number: Written | None, rules: Rules) -> str:
        name = self.board.strategy(strategy)
        if number is None:
            return f"You gave no number for {name}."
        if coarse := too_coarse(number, self.key[strategy.position], rules):
            return coarse
        if number.value not in _line(self.board, strategy):
            return f"{name} does not contain {number}."
        return f"{name} has an entry {'smaller' if self.player is ROW else 'larger'} than {number}."


class Payoffs(PairQuestion, frozen=True, kw_only=True, tag="payoffs"):
    """The payoffs at the solution. In a zero-sum game they are one fact, and otherwise two."""

    board: Board
    key: tuple[Exact, Exact]

    @property
    def model_answer(self) -> str:
        row, column = map(self.board.number, self.key)
        return row if self.board.game.single_entry else f"({row}, {column})"

    @cached_property
    def answer_type(self) -> vector.Payoffs:
        return payoffs_in(self.board)

    def check_asides(self, claim: Claim, answer: Several) -> None:
        game = self.board.game
        check_place(claim, [cell for cell in game.cells if game.payoffs(cell) == self.key])

    def judge(self, answer: Several, rules: Rules) -> Verdict:
        if self.agrees(answer, self.key, rules):
            return RIGHT
        board, game = self.board, self.board.game
        right = matches(answer, self.key, rules)
        said = [too_coarse(n, self.key[p], rules) for p in PLAYERS if (n := answer[p]) and not right[p]]
        cell = next((cell for cell in game.cells if self.agrees(answer, game.payoffs(cell), rules)), None)
        where = (
            f"Your answer matches {board.cell(cell)}, but that cell is deleted."
            if cell
            else "No cell of the matrix matches your answer."
        )
        credit = 0 if game.zero_sum else Fraction(sum(right), 2)
        where += f" Only {board.owned_by(PLAYERS[right.index(True)])} payoff is right." if credit else ""
        swapped = self.agrees(answer, self.key[::-1], rules)
        return Verdict(credit, tuple(filter(None, said)) or (where,), "payoffs-swapped" if swapped else None)
