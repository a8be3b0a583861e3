"""Questions that any family can ask. It supplies the key, and the reasons that feedback gives."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any

from msgspec import field
from msgspec.structs import replace

from grader.answers import choice, forms, sequence, subset, vector
from grader.answers.forms import Chance, Form, UnfairError
from grader.answers.number import Number
from grader.answers.vector import Several
from grader.board import Board, Cast
from grader.judges.asides import check_figures, lone_letters, subjects
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.dominators import check_dominations, false_dominators
from grader.judges.follow_through import Link, by_formula, numbers_in
from grader.judges.numbers import NumberQuestion, PairQuestion, is_small, matches, too_coarse
from grader.judges.picks import PickOne
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion, what_falls_short
from grader.judges.whose import NO_BIDDER, with_letters
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.numbers import Written
from grader.reading.tokens import Tag, tagged
from inputs.phrasing import listed, quoted
from solver.exact import Exact, plain
from solver.formulas.equality import value_at
from solver.formulas.evaluation import evaluate
from solver.formulas.grammar import parse
from solver.formulas.tree import names_in
from solver.strategic.game import Player, Strategy

YES_OR_NO = {"yes": ("y", "true", "yep", "yeah"), "no": ("n", "nope", "false", "not", "isnt", "arent")}


class Choice(Question[str], frozen=True, kw_only=True, tag="choice"):
    """`options` gives each option's other spellings. `words` may stand beside one."""

    board: Board | None = None
    options: dict[str, tuple[str, ...]]
    key: str
    why_not: dict[str, str]
    words: tuple[str, ...] = ()
    slips: tuple[tuple[str, str], ...] = ()
    # Numbers that an answer may give beside an option.
    figures: dict[str, tuple[Exact, ...]] = field(default_factory=dict)

    @property
    def model_answer(self) -> str:
        return self.key

    @cached_property
    def answer_type(self) -> choice.Choice:
        return choice.Choice(
            Names.listing(self.options, self.options, self.words), tuple(self.options), takes_none=False
        )

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return list(self.slips)

    def check_asides(self, claim: Claim, answer: str) -> None:
        check_figures(claim, self.answer_type.names, self.figures)

    def judge(self, answer: str, rules: Rules) -> Verdict:
        mistake = next((name for name, slip in self.slips if slip == answer), None)
        return (
            RIGHT
            if answer == self.key
            else Verdict(0, (self.why_not.get(answer, f"The right answer is not {quoted(answer)}."),), mistake)
        )


class Value(NumberQuestion, frozen=True, kw_only=True, tag="value"):
    """One number. `hint` is the feedback on a wrong one. With `at_least` it is a threshold, so `x ≥ 1/3` will do."""

    board: Board | None = None
    hint: str = ""
    words: tuple[str, ...] = ()
    as_decimal: bool = False
    # Whether it is a probability or a share, which `1 in 3` can give.
    is_share: bool = False
    # Whether it is one side's gain in a zero-sum game.
    signed: bool = False
    # Who wins, where the number is what the winner pays or gains. The others' letters are among `words`.
    winners: tuple[str, ...] = ()

    @property
    def model_answer(self) -> str:
        return plain(self.key) if self.as_decimal else str(self.key)

    @cached_property
    def answer_type(self) -> Number:
        words = tuple(dict.fromkeys((*self.words, *(self.owner.words if self.owner else ()))))
        names = self.board.names(words) if self.board else Names(words=words, players=Cast().players)
        small, percent = is_small(self.board), self.units.is_percent
        number = Number(names, self.at_least, self.is_share, self.signed, is_small=small, in_percent=percent)
        return replace(number, is_least_count=True) if self.at_least and self.key.denominator == 1 else number

    def why_not(self, answer: Written) -> str:
        return self.hint

    def among(self, questions: Mapping[str, Any]) -> "Value":
        winner = questions.get("winner")
        return replace(self, winners=winner.key) if "winner" in self.words and isinstance(winner, PickOne) else self

    def false_claims(self, claim: Claim) -> list[str]:
        named = subjects(claim.text, self.words) if self.winners else set()
        if named and named.isdisjoint(self.winners):
            return [f"The number is right, but the winner is not {listed(sorted(named), 'or')}."]
        return []

    def check_asides(self, claim: Claim, answer: Written) -> None:
        if not self.winners:
            return
        letters = (*self.words, NO_BIDDER)
        named = lone_letters(claim.text, self.words) | subjects(with_letters(claim.with_reasons()), letters)
        if tagged(claim.tokens, Tag.PLAYER):
            named |= lone_letters(with_letters(claim.tokens), letters)
        if NO_BIDDER.upper() in named:
            raise UnreadableError("You name a player who is not a bidder here. Use the bidder's letter.")
        if named and named.isdisjoint(self.winners):
            raise UnreadableError(f"It is unclear whether you mean that {listed(sorted(named), 'or')} wins.")

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        if link.rule == "formula":
            rule = by_formula(link, readings)
            return value_at(rule, {}) if rule and not names_in(rule) else None
        if link.rule != "linear":
            return NumberQuestion.followed(self, link, readings)
        numbers = numbers_in(readings[0]) or []
        return link.terms[0] + sum(map(mul, link.terms[1:], numbers)) if len(numbers) >= len(link.terms) - 1 else None


class RootValue(Value, frozen=True, kw_only=True, tag="root_value"):
    """One number, where the key or a slip is irrational. Those two fields then only come close to the exact texts."""

    exact_key: str
    exact_slips: tuple[tuple[str, str], ...] = ()

    @property
    def model_answer(self) -> str:
        return self.exact_key

    def form(self, chance: Chance) -> Form:
        root = self.exact_key if "sqrt" in self.exact_key else ""
        return Form((forms.Number("", self.key, is_threshold=self.at_least, root=root),))

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return list(self.exact_slips)

    def judge(self, answer: Written, rules: Rules) -> Verdict:
        slips = tuple((name, evaluate(parse(slip))) for name, slip in self.exact_slips)
        return Value.judge(replace(self, key=evaluate(parse(self.exact_key)), slips=slips), answer, rules)


class PayoffPair(PairQuestion, frozen=True, kw_only=True):
    """Any of `keys` is right. Each player's payoff is worth half, unless the game is zero-sum."""

    keys: tuple[tuple[Exact, Exact], ...]
    hint: str = ""

    @cached_property
    def answer_type(self) -> vector.Payoffs:
        raise NotImplementedError

    @property
    def model_answer(self) -> str:
        return str(self.keys[0][0]) if self.answer_type.asks_for_one else "({}, {})".format(*self.keys[0])

    def form(self, chance: Chance) -> Form:
        if len(set(self.keys)) > 1:
            raise UnfairError("several pairs of payoffs are right")
        return self.answer_type.form(self.keys[0])

    def judge(self, answer: Several, rules: Rules) -> Verdict:
        if any(self.agrees(answer, key, rules) for key in self.keys):
            return RIGHT
        key = max(self.keys, key=lambda key: sum(matches(answer, key, rules)))
        right = matches(answer, key, rules)
        said = [too_coarse(n, exact, rules) for n, exact, ok in zip(answer, key, right, strict=True) if n and not ok]
        swapped = any(self.agrees(answer, key[::-1], rules) for key in self.keys)
        credit = 0 if self.answer_type.is_zero_sum else Fraction(sum(right), 2)
        return Verdict(credit, tuple(filter(None, said)) or (self.hint,), "payoffs-swapped" if swapped else None)


class Strategies(SetQuestion[Strategy], frozen=True, kw_only=True, tag="strategies"):
    """All strategies with some property, or all of `player`'s. With `dominators`, an answer may name those too."""

    board: Board
    objections: tuple[tuple[Strategy, str], ...]
    hint: str = ""
    words: tuple[str, ...] = ()
    player: Player | None = None
    dominators: bool = False

    @cached_property
    def answer_type(self) -> subset.Strategies:
        names = self.board.names(self.words)
        if self.dominators:
            return sequence.Dominated(names, self.player, self.board.game.single_entry)
        return subset.Strategies(names, self.player)

    @property
    def _deletions(self) -> sequence.Deletions:
        return sequence.Deletions(self.board.names(self.words), is_zero_sum=self.board.game.single_entry)

    def false_claims(self, claim: Claim) -> list[str]:
        return false_dominators(claim, self._deletions, self.board, self.key) if self.dominators else []

    def check_asides(self, claim: Claim, answer: tuple[Strategy, ...]) -> None:
        if self.dominators:
            check_dominations(claim, self._deletions, self.board)

    def why_not(self, item: Strategy) -> str:
        return dict(self.objections).get(item, f"{self.board.strategy(item)} is a strategy of the other player.")

    def what_is_missing(self, answer: tuple[Strategy, ...]) -> str:
        return f"{what_falls_short(answer)}. {self.hint}"
