"""Questions with blanks to fill."""

from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from grader.answers.forms import CANDIDATES, Chance, Form, candidates
from grader.answers.vector import Blanks, Filling
from grader.board import Board
from grader.judges import reasons
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.numbers import matches
from grader.judges.rules import Rules
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.tokens import Tag, tagged
from inputs.phrasing import listed, some_of
from solver.exact import Exact, plain
from solver.strategic.classes import kind_of
from solver.strategic.dominance import dominant, iterated_deletion
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import COLUMN, ROW, Cell, Game, Player

Goal = Literal["equilibrium", "no-equilibrium", "solvable", "dilemma"]

_REASONS_SHOWN = 3
_WALKS = 60
_STEPS_FOR_EACH_BLANK = 6


class BlanksQuestion(Question[Filling], frozen=True, kw_only=True):
    """`names` are laid out in rows on the student page."""

    names: tuple[tuple[str, ...], ...]
    key: tuple[tuple[Exact, ...], ...]
    words: tuple[str, ...] = ()
    as_decimal: bool = False
    # Other ways of writing a name.
    spellings: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def all_names(self) -> list[str]:
        return [name for row in self.names for name in row]

    @property
    def model_answer(self) -> str:
        return self.answer_type.show(
            tuple(tuple(map(plain, each)) for each in self.key) if self.as_decimal else self.key
        )

    @cached_property
    def answer_type(self) -> Blanks:
        return Blanks(Names.listing(self.all_names, self.spellings, self.words), self.names, len(self.key[0]))


class Fill(BlanksQuestion, frozen=True, kw_only=True, tag="fill"):
    """Each right blank earns its share. `hints` says how to find each. A slip is a mistake's whole answer."""

    hints: tuple[str, ...]
    slips: tuple[tuple[str, tuple[tuple[Exact, ...], ...]], ...] = ()

    @property
    def _slips(self) -> list[tuple[str, tuple[tuple[Exact, ...], ...]]]:
        swapped = ("payoffs-swapped", tuple(pair[::-1] for pair in self.key))
        return [*self.slips, swapped] if len(self.key[0]) == 2 else list(self.slips)

    def check_reading(self, claim: Claim, answer: Filling) -> None:
        symbols = {*self.all_names, *(each for own in self.spellings.values() for each in own if each.islower())}
        if not symbols.issuperset(self._crossed_letters(claim, answer)):
            raise self._unclear_letters()

    def check_working(self, claim: Claim, answer: Filling) -> None:
        """The sheet's own symbols are taken as such, unless they would earn more as initials."""
        if self._crossed_letters(claim, answer):
            as_symbols, as_initials = (self.judge(each, Rules()).credit for each in (answer, answer[::-1]))
            if as_initials > as_symbols:
                raise self._unclear_letters()

    def _crossed_letters(self, claim: Claim, answer: Filling) -> list[str]:
        """Give an answer's labels, if each is a letter for one of two blanks and also the initial of the other."""
        if len(answer) != 2 or answer[0] == answer[1]:
            return []
        spelt = ((name, *self.spellings.get(name, ())) for name in self.all_names)
        initials = [{each[0].casefold() for each in own if len(each) > 1 and each[0].isupper()} for own in spelt]
        labels = [(token.text, token.names[0].position) for token in tagged(claim.tokens, Tag.NAME)]
        is_crossed = all(text.casefold() in initials[1 - place] - initials[place] for text, place in labels)
        return [text for text, _ in labels] if is_crossed else []

    def _unclear_letters(self) -> UnreadableError:
        return UnreadableError(
            "A letter here could be a player's initial, or it could stand for the other player's number. "
            "Write the players' names in full."
        )

    def with_feedback(self, text: str) -> "Fill":
        return replace(self, hints=tuple(hint or text for hint in self.hints))

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.answer_type.show(slip)) for name, slip in self._slips]

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        def fits(wanted: tuple[tuple[Exact, ...], ...]) -> list[bool]:
            pairs = zip(answer, wanted, strict=True)
            return [bool(given) and all(matches(given or (), key, rules)) for given, key in pairs]

        if all(right := fits(self.key)):
            return RIGHT
        blank = [name for name, given in zip(self.all_names, answer, strict=True) if not given]
        by_hint = defaultdict(list)
        for name, hint, ok in zip(self.all_names, self.hints, right, strict=True):
            if not ok and name not in blank:
                by_hint[hint].append(name)
        said = [f"You gave no number for {some_of(blank)}."] if blank else []
        said += [f"{listed(names)}: {hint or 'look again.'}" for hint, names in by_hint.items()]
        mistake = next((name for name, slip in self._slips if all(fits(slip))), None)
        return Verdict(Fraction(sum(right), len(answer)), tuple(said[:_REASONS_SHOWN]), mistake)


class Construction(BlanksQuestion, frozen=True, kw_only=True, tag="construction"):
    """Any numbers that give the game the property are right. `key` is one way."""

    board: Board
    blanks: tuple[tuple[Player, Cell], ...]
    goal: Goal
    cell: Cell

    def form(self, chance: Chance) -> Form:
        """Each candidate is a walk of its own away from the key. A wrong one then takes one step too far."""
        payoffs = [payoff for cell in self.board.game.cells for payoff in self.board.game.payoffs(cell)]
        low, high = min(payoffs) // 1, max(payoffs) // 1

        def step(filling: list[Exact]) -> list[Exact]:
            changed = chance(len(filling))
            return [low + chance(high - low + 1) if n == changed else x for n, x in enumerate(filling)]

        def fault(filling: list[Exact]) -> str | None:
            game = filled(self.board.game, dict(zip(self.blanks, filling, strict=True)))
            return shortfall(replace(self.board, game=game), self.goal, self.cell)

        def shown(filling: list[Exact]) -> str:
            return ", ".join(f"{name} = {x}" for name, x in zip(self.all_names, filling, strict=True))

        right, wrong = [], {}
        for _ in range(_WALKS):
            filling = [x for (x,) in self.key]
            for _ in range(_STEPS_FOR_EACH_BLANK * len(filling)):
                filling = filling if fault(moved := step(filling)) else moved
            if reason := fault(moved := step(filling)):
                wrong[shown(moved)] = reason
            else:
                right.append(shown(moved))
            if min(len(right), len(wrong)) > CANDIDATES:
                break
        return candidates(right, wrong, chance, "Which of the following choices give the game this property?")

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        if missing := [name for name, given in zip(self.all_names, answer, strict=True) if not given]:
            return Verdict(0, (f"You gave no number for {listed(missing)}.",))
        game = filled(
            self.board.game, {blank: given[0].value for blank, given in zip(self.blanks, answer, strict=True) if given}
        )
        fault = shortfall(replace(self.board, game=game), self.goal, self.cell)
        if fault is None:
            return RIGHT
        is_tie = self.goal != "dilemma" and iterated_deletion(game, weak=True).survivors.cells == (self.cell,)
        mistake = {"solvable": "weak-for-strict", "equilibrium": "tie-rules-out"}.get(self.goal) if is_tie else None
        return Verdict(0, (f"With your numbers, {fault}",), mistake)


def filled(game: Game, values: dict[tuple[Player, Cell], Exact]) -> Game:
    rows, cols = range(len(game.rows)), range(len(game.cols))
    first, second = (
        tuple(tuple(values.get((player, (i, j)), game.payoff(player, (i, j))) for j in cols) for i in rows)
        for player in (ROW, COLUMN)
    )
    return game.with_payoffs(first, None if game.single_entry else second)


def shortfall(board: Board, goal: Goal, cell: Cell) -> str | None:
    """Why the game lacks the property, or None if it has it."""
    game = board.game
    if goal == "solvable":
        left = iterated_deletion(game).survivors
        return None if left.cells == (cell,) else f"iterated deletion leaves {board.strategies(left.strategies)}."
    if goal == "dilemma":
        if len(dominant(game)) < 2:
            return f"at least one player has no {board.strictly} dominant strategy."
        return (
            None
            if kind_of(game) == "dilemma"
            else f"no cell is better for both players than {board.cells(pure_equilibria(game))}."
        )
    equilibria = pure_equilibria(game)
    if goal == "equilibrium" and cell not in equilibria:
        return f"{board.cell(cell)} is not an equilibrium. {reasons.not_equilibrium(board, cell)}"
    others = [each for each in equilibria if goal != "equilibrium" or each != cell]
    return f"{board.cell(others[0])} is an equilibrium: neither player gains by switching." if others else None
