"""Questions answered with a mix. Each is marked by its defining property, so any point of a continuum is right."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from msgspec.structs import replace

from grader.answers import vector
from grader.answers.base import AnswerType
from grader.answers.forms import Chance, Form, UnfairError
from grader.answers.vector import Several
from grader.board import Board
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.general import PayoffPair, Value
from grader.judges.numbers import payoffs_in
from grader.judges.rules import Rules
from grader.reading.numbers import MOST_PLACES, Written
from solver.exact import Exact
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game, Player, Strategy
from solver.strategic.mixed_solution import Subset
from solver.strategic.mixes import Mix, as_mix, dot, expected_payoff, optimal_mix, payoffs_against, support

Typed = tuple[Written, ...]

MIX_PARTS = ("row_mix", "column_mix")
_SEVERAL = "the game has several equilibria, and any of them is right"
_SIMPLE = 12
_HAIR = Fraction(1, 10**40)


def _bounds(number: Written, rules: Rules) -> tuple[Exact, Exact]:
    """The exact probabilities that round or cut to `number`."""
    if rules.decimal_places is None or number.places < rules.decimal_places or number.value < 0:
        return number.value, number.value
    unit = Fraction(1, 10 ** min(number.places, MOST_PLACES))
    return number.value - unit / 2, number.value + unit - _HAIR


def meant_by(typed: Typed, corners: Sequence[Mix], rules: Rules, gains: Sequence[Sequence[Exact]] = ()) -> Mix | None:
    """A mix of `corners` that `typed` stands for, with a positive product with each of `gains`.

    Meeting several linear conditions at once is guaranteeing 0 in a zero-sum game of corners against conditions.
    """
    bounds = [_bounds(number, rules) for number in typed]
    if len(corners) == 1 and not gains:
        is_within = all(low <= share <= high for share, (low, high) in zip(corners[0], bounds, strict=True))
        return corners[0] if is_within else None
    slack = [
        [x for share, (low, high) in zip(corner, bounds, strict=True) for x in (share - low, high - share)]
        + [dot(corner, gain) - _HAIR for gain in gains]
        for corner in corners
    ]
    worst, weights = optimal_mix(slack)
    return tuple(dot(weights, shares) for shares in zip(*corners, strict=True)) if worst >= 0 else None


def _values(typed: Typed) -> Mix:
    return tuple(number.value for number in typed)


def _is_pure(mixes: Sequence[Mix]) -> bool:
    return len(mixes) == 1 and len(support(mixes[0])) == 1


class MixQuestion(Question[Typed], frozen=True, kw_only=True):
    board: Board
    player: Player
    key: Mix

    @property
    def model_answer(self) -> str:
        return f"({', '.join(map(str, self.key))})"

    @cached_property
    def answer_type(self) -> AnswerType[Any]:
        return vector.Mix.of(self.board.names(), self.player)

    def not_a_mix(self, answer: Typed) -> Verdict | None:
        values, places = _values(answer), min(number.places or 99 for number in answer)
        if min(values) < 0 or max(values) > 1:
            return Verdict(
                0, ("Every probability must be between 0 and 1.",), "negative-probability" if sum(values) == 1 else None
            )
        if abs(Fraction(sum(values)) - 1) >= Fraction(len(values), 10**places) or not any(values):
            return Verdict(0, (f"The probabilities add up to {Written(sum(values), places % 99)}, not 1.",))
        return None


class EquilibriumMix(MixQuestion, frozen=True, kw_only=True, tag="equilibrium_mix"):
    """With `mixing`, the equilibrium may not be pure. `partner` is the other mix, once that is answered rightly."""

    subsets: tuple[Subset, ...]
    mixing: bool
    slips: tuple[tuple[str, Mix], ...] = ()
    partner: Typed | None = None

    def after(self, read: Mapping[str, Any], right: Mapping[str, Any]) -> "EquilibriumMix":
        return replace(self, partner=right.get(MIX_PARTS[self.player.other]))

    def form(self, chance: Chance) -> Form:
        if {mix for subset in self.subsets for mix in subset[self.player]} != {self.key}:
            raise UnfairError(_SEVERAL)
        return self.answer_type.form(self.key)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        forced = ("negative-probability", (2, -1, *(0 for _ in self.key[2:])))
        return [(name, ", ".join(map(str, slip))) for name, slip in (*self.slips, forced) if len(slip) == len(self.key)]

    def _fits(self, answer: Typed, partner: Typed | None, rules: Rules) -> bool:
        for subset in self.subsets:
            others = subset[self.player.other]
            if partner:
                found = meant_by(partner, others, rules)
                others = (_values(partner) if _is_pure([_values(partner)]) else found,) if found else ()
            is_pure = self.mixing and _is_pure([_values(answer)]) and _is_pure(others)
            if others and not is_pure and meant_by(answer, subset[self.player], rules):
                return True
        return False

    def judge(self, answer: Typed, rules: Rules) -> Verdict:
        if self._fits(answer, self.partner, rules):
            return RIGHT
        if self._fits(answer, None, rules):
            return Verdict(
                0, ("This mix and the mix that you gave for the other player belong to different equilibria.",)
            )
        if self._fits(answer, self.partner, replace(rules, decimal_places=1)):
            wanted = (
                f"at least {rules.decimal_places} decimal places, or fractions"
                if rules.decimal_places
                else "exact fractions"
            )
            return Verdict(0, (f"Your probabilities are rounded too much. Give {wanted}.",))
        if any(
            _values(answer)[cell[self.player]] == sum(_values(answer)) == 1 for cell in pure_equilibria(self.board.game)
        ):
            return Verdict(
                0, ("This is part of a pure equilibrium. The question asks for an equilibrium in mixed strategies.",)
            )
        mistake = next(
            (n for n, slip in self.slips if len(slip) == len(answer) and meant_by(answer, [slip], rules)), None
        )
        return self.not_a_mix(answer) or Verdict(0, (self._why_not(as_mix(_values(answer))),), mistake)

    def _why_not(self, mix: Mix) -> str:
        board, other = self.board, self.player.other
        payoffs = payoffs_against(board.game, other, mix)
        sign = -1 if board.game.single_entry and other is COLUMN else 1
        gives = ", ".join(
            f"{label} gives {sign * x}" for label, x in zip(board.game.labels(other), payoffs, strict=True)
        )
        best = [label for label, x in zip(board.game.labels(other), payoffs, strict=True) if x == max(payoffs)]
        return (
            f"Against this mix, {gives}. So {board.players[other]} would play only {' or '.join(best)}, and then "
            f"{board.players[self.player]} would not want to play this mix."
        )


class EquilibriumPayoffs(PayoffPair, frozen=True, kw_only=True, tag="equilibrium_payoffs"):
    """Within a Nash subset, a player's payoff ranges over an interval as the other's mix moves."""

    board: Board
    subsets: tuple[Subset, ...]
    mixes: tuple[Typed | None, Typed | None] = (None, None)

    @cached_property
    def answer_type(self) -> vector.Payoffs:
        return payoffs_in(self.board)

    def after(self, read: Mapping[str, Any], right: Mapping[str, Any]) -> "EquilibriumPayoffs":
        return replace(self, mixes=(right.get(MIX_PARTS[ROW]), right.get(MIX_PARTS[COLUMN])))

    def form(self, chance: Chance) -> Form:
        game, corners = self.board.game, [mixes for subset in self.subsets for mixes in product(*subset)]
        if any(expected_payoff(game, p, mixes) != self.keys[0][p] for mixes in corners for p in PLAYERS):
            raise UnfairError(_SEVERAL)
        return self.answer_type.form(self.keys[0])

    def judge(self, answer: Several, rules: Rules) -> Verdict:
        keys = []
        for subset in self.subsets:
            sides = [_narrowed(corners, typed, rules) for corners, typed in zip(subset, self.mixes, strict=True)]
            if all(sides):
                row, column = (self._nearest(answer[player], player, sides) for player in PLAYERS)
                keys.append((row, column))
        verdict = PayoffPair.judge(
            replace(self, keys=(*(keys or self.keys), *_worked_from(self.board.game, self.mixes))), answer, rules
        )
        # On a continuum, the payoffs that are nearest to a swapped answer are not the ones that were swapped.
        is_swapped = verdict.credit < 1 and self.agrees(answer, self.keys[0][::-1], rules)
        return verdict._replace(mistake="payoffs-swapped") if is_swapped else verdict

    def _nearest(self, number: Written | None, player: Player, sides: Sequence[Sequence[Mix]]) -> Exact:
        payoffs = [max(payoffs_against(self.board.game, player, mix)) for mix in sides[player.other]]
        return min(max(number.value if number else 0, min(payoffs)), max(payoffs))


def _narrowed(corners: Sequence[Mix], typed: Typed | None, rules: Rules) -> Sequence[Mix]:
    if typed is None:
        return corners
    if len(corners) == 1:
        return corners if meant_by(typed, corners, rules) else []
    found = meant_by(typed, corners, replace(rules, decimal_places=None)) or meant_by(typed, corners, rules)
    # Rounded decimals on a continuum could be any of several points, so the likely ones are all allowed.
    values = _values(typed)
    likely = [as_mix(values), tuple(Fraction(value).limit_denominator(_SIMPLE) for value in values)]
    fitting = [
        mix for mix in likely if meant_by(typed, [mix], rules) and meant_by(tuple(map(Written, mix)), corners, rules)
    ]
    return [found, *fitting] if found else []


def _worked_from(game: Game, mixes: tuple[Typed | None, Typed | None]) -> list[tuple[Exact, Exact]]:
    """The payoffs that the student's own right mixes give, rounded as they are."""
    if not (mixes[ROW] and mixes[COLUMN]):
        return []
    as_typed = [_values(mix or ()) for mix in mixes]
    return [(expected_payoff(game, ROW, as_typed), expected_payoff(game, COLUMN, as_typed))]


class EquilibriumValue(Value, frozen=True, kw_only=True, tag="equilibrium_value"):
    board: Board
    signed: bool = True
    mixes: tuple[Typed | None, Typed | None] = (None, None)

    def after(self, read: Mapping[str, Any], right: Mapping[str, Any]) -> "EquilibriumValue":
        return replace(self, mixes=(right.get(MIX_PARTS[ROW]), right.get(MIX_PARTS[COLUMN])))

    def judge(self, answer: Written, rules: Rules) -> Verdict:
        is_worked = any(self.agrees(answer, pair[ROW], rules) for pair in _worked_from(self.board.game, self.mixes))
        return RIGHT if is_worked else Value.judge(self, answer, rules)


class DominatingMix(MixQuestion, frozen=True, kw_only=True, tag="dominating_mix"):
    """A mix that strictly dominates any one of `targets`."""

    targets: tuple[int, ...]

    def form(self, chance: Chance) -> Form:
        raise UnfairError("it has many right answers, which no list of choices holds")

    def _gains(self, target: int) -> list[list[Exact]]:
        table = self.board.game.tables[self.player]
        return [[line[j] - own for line in table] for j, own in enumerate(table[target])]

    def judge(self, answer: Typed, rules: Rules) -> Verdict:
        values = _values(answer)
        pure = [tuple(int(i == j) for j in range(len(values))) for i in range(len(values))]
        margins = {target: min(dot(values, gain) for gain in self._gains(target)) for target in self.targets}
        # Decimals that tie exactly are meant exactly: that is weak domination, not a rounding.
        is_tie = sum(values) == 1 and max(margins.values()) == 0
        if (
            not is_tie
            and (len(support(values)) > 1 or max(margins.values()) > 0)
            and any(meant_by(answer, pure, rules, self._gains(target)) for target in self.targets)
        ):
            return RIGHT
        if fault := self.not_a_mix(answer):
            return fault
        board, mix, target = self.board, as_mix(values), max(margins, key=margins.__getitem__)
        opposing = min(range(len(self._gains(target))), key=lambda j: dot(mix, self._gains(target)[j]))
        given = board.strategy(Strategy(self.player.other, opposing))
        gets = dot(
            mix, [board.game.entry(self.player, s.against(opposing)) for s in board.game.strategies(self.player)]
        )
        reason = (
            f"Against {given}, your mix gives {gets}. That is not better than the payoff of the strategy that your "
            "mix has to dominate."
        )
        return Verdict(0, (reason,), "weak-for-strict" if is_tie else None)
