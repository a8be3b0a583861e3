"""Questions about pure and mixed strategies together: all the equilibria, who would switch, and what is stable."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.answers import forms, mixtures
from grader.answers.forms import Chance, Form
from grader.answers.mixtures import Mixture, Mixtures, Shares
from grader.board import Board
from grader.judges.base import Verdict
from grader.judges.follow_through import Link
from grader.judges.mixes import meant_by
from grader.judges.picks import BOTH, NEITHER, Selections
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion, set_credit, what_falls_short
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.numbers import Written
from solver.dynamics.evolution import Symmetric, as_symmetric
from solver.extensive.trees import Tree
from solver.strategic.game import PLAYERS, ROW, Game
from solver.strategic.mixes import Mix, as_mix, payoffs_against, support
from solver.strategic.supports import finite_equilibria, pure_mixes, switches
from solver.strategic.vertex_enumeration import Equilibrium

_STABLE_WORDS = ("ess", "esss", "evolutionarily", "evolutionary", "stable")


def as_typed(mixes: Iterable[Mix]) -> Mixture:
    return tuple(tuple(map(Written, mix)) for mix in mixes)


def _mix(shares: Shares) -> Mix:
    return tuple(share.value for share in shares)


def _is_pure(item: Mixture) -> bool:
    return all(len(support(_mix(shares))) == 1 for shares in item)


class MixtureSet(SetQuestion[Mixture], frozen=True, kw_only=True):
    """All the mixes, or pairs of mixes, of some kind. A quiz offers the key among the `decoys`."""

    board: Board
    decoys: tuple[Mixture, ...] = ()

    def form(self, chance: Chance) -> Form:
        items = sorted(sorted({*self.key, *self.decoys}, reverse=True), key=_is_pure, reverse=True)
        return forms.ticks(items, self.key, lambda item: self.show((item,)))

    def _meant(self, answer: Iterable[Mixture], known: Sequence[Mixture], rules: Rules) -> tuple[Mixture, ...]:
        """Replace rounded decimals by the first of the `known` items that they stand for."""

        def fits(item: Mixture, exact: Mixture) -> bool:
            return all(meant_by(shares, [_mix(mix)], rules) for shares, mix in zip(item, exact, strict=True))

        return tuple(dict.fromkeys(next((each for each in known if fits(item, each)), item) for item in answer))

    def judge(self, answer: tuple[Mixture, ...], rules: Rules) -> Verdict:
        meant = self._meant(answer, [*self.key, *(item for _, slip in self.slips for item in slip)], rules)
        wrong = [item for item in meant if item not in self.key]
        if wrong and set(self._meant(wrong, self.key, replace(rules, decimal_places=1))) <= set(self.key):
            wanted = (
                f"at least {rules.decimal_places} decimal places, or fractions" if rules.decimal_places else "fractions"
            )
            credit = set_credit(len(meant) - len(wrong), 0, max(len(self.key), len(meant)))
            return Verdict(credit, (f"A probability is rounded too much. Give {wanted}.",))
        return SetQuestion.judge(self, meant, rules)

    def check_asides(self, claim: Claim, answer: tuple[Mixture, ...]) -> None:
        if any(token.value.denominator > 1 for reason in claim.reasons for token in reason.tokens):
            raise UnreadableError(
                "Your comment contains a probability, and it is unclear whether that is part of your answer."
            )

    def agrees(self, answer: tuple[Mixture, ...], key: Sequence[Mixture], rules: Rules) -> bool:
        return set(self._meant(answer, key, rules)) == set(key)

    def _cannot_be(self, item: Mixture) -> str:
        is_negative = any(share.value < 0 for shares in item for share in shares)
        return f"{self.show((item,))} has a negative probability." if is_negative else ""


class AllEquilibria(MixtureSet, frozen=True, kw_only=True, tag="all_equilibria"):
    @classmethod
    def of(cls, board: Board, **details: Any) -> "AllEquilibria | None":
        key = tuple(map(as_typed, finite_equilibria(board.game)))
        follows = (Link("with_the_mixed_ones", ("equilibria",)),)
        return cls(board=board, key=key, follows=follows, **details) if key else None

    def on(self, game: Game | Tree) -> "AllEquilibria | None":
        return self.of(replace(self.board, game=game)) if isinstance(game, Game) else None

    @cached_property
    def answer_type(self) -> Mixtures:
        return Mixtures(self.board.names(mixtures.WORDS))

    def why_not(self, item: Mixture) -> str:
        if fault := self._cannot_be(item):
            return fault
        found = switches(self.board.game, [as_mix(_mix(shares)) for shares in item])
        if not found:
            return f"The probabilities in {self.show((item,))} do not add up to 1."
        board, (better, gets, now) = self.board, found[0]
        return (
            f"At {self.show((item,))}, {board.players[better.player]} would switch to {board.game.label(better)}, "
            f"and so raise {board.owned_by(better.player)} payoff from {now} to {gets}."
        )

    def what_is_missing(self, answer: tuple[Mixture, ...]) -> str:
        lead = (
            "Your answer is incomplete"
            if answer
            else "Every finite game has an equilibrium when mixed strategies are allowed"
        )
        return (
            f"{lead}. Mark the best responses to find the pure equilibria. "
            "Then try each set of strategies that a player could mix."
        )

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        """Keep the student's own pure equilibria. An instructor's question of that name may hold no cells."""
        game, cells = self.board.game, readings[0]
        if type(cells) is not tuple or not all(cell in game.cells for cell in cells):
            return None
        mixed = [item for item in self.key if not _is_pure(item)]
        # Without a mixed one, the answer would only repeat the earlier one.
        return [*(as_typed(pure_mixes(game, cell)) for cell in cells), *mixed] if mixed else None


class StableStrategies(MixtureSet, frozen=True, kw_only=True, tag="stable_strategies"):
    """The evolutionarily stable strategies. Mixed ones are asked for only where there are two pure ones."""

    @classmethod
    def of(cls, board: Board, **details: Any) -> "StableStrategies | None":
        if not (contest := as_symmetric(board.game)):
            return None
        return cls(board=board, key=tuple(as_typed([mix]) for mix in contest.stable_mixes), **details)

    def on(self, game: Game | Tree) -> "StableStrategies | None":
        return self.of(replace(self.board, game=game)) if isinstance(game, Game) else None

    @cached_property
    def answer_type(self) -> Mixtures:
        names = self.board.names((*mixtures.WORDS, *_STABLE_WORDS))
        return Mixtures(names, in_pairs=False, may_mix=len(self.board.game.rows) == 2)

    def why_not(self, item: Mixture) -> str:
        if fault := self._cannot_be(item):
            return fault
        game, name, mix = self.board.game, self.show((item,)), as_mix(_mix(item[0]))
        if found := switches(game, [mix, mix]):
            better, gets, now = found[0]
            return f"Against {name}, {game.label(better)} gets {gets}, while {name} itself gets only {now}."
        payoffs = payoffs_against(game, ROW, mix)
        mutant = next(m for m, payoff in enumerate(payoffs) if payoff == max(payoffs) and mix[m] != 1)
        if _is_pure(item):
            verdict, (mutant, *_), _ = Symmetric(game.row_payoffs, "mixed").finding(mix.index(1))
            if verdict == "loses-to-mix":
                return f"No mutant with a pure strategy can invade {name}, but a mutant with a mixed strategy can."
        return (
            f"Against {name}, {game.rows[mutant]} does exactly as well as {name} itself. "
            "Check the second condition for that mutant."
        )

    def what_is_missing(self, answer: tuple[Mixture, ...]) -> str:
        lead = what_falls_short(answer)
        return (
            f"{lead}. Test each strategy that is a best response to itself. "
            "If a mutant does equally well against it, check the second condition."
        )


class Switchers(Selections, frozen=True, kw_only=True, tag="switchers"):
    """Who could gain by a switch, at each of `profiles`. The places are their letters."""

    board: Board
    profiles: tuple[Equilibrium, ...]

    @classmethod
    def of(cls, board: Board, profiles: dict[str, Equilibrium], **details: Any) -> "Switchers":
        row, column = board.players
        spellings: dict[str, tuple[str, ...]] = {
            BOTH: (f"{row} and {column}", f"{column} and {row}", "both players", "both of them"),
            NEITHER: ("nobody", "no one", "none", "neither player", "equilibrium"),
        }
        return cls(
            board=board,
            profiles=tuple(profiles.values()),
            places=dict.fromkeys(profiles, (row, column, BOTH, NEITHER)),
            keys=(tuple(who_switches(board, mixes) for mixes in profiles.values()),),
            hints=tuple(f"At {letter}, work out again what each pure strategy would give." for letter in profiles),
            spellings=spellings,
            words=("switch", "switches", "deviate", "deviates", "gain", "gains"),
            **details,
        )

    def on(self, game: Game | Tree) -> "Switchers | None":
        profiles = dict(zip(self.places, self.profiles, strict=True))
        return self.of(replace(self.board, game=game), profiles) if isinstance(game, Game) else None


def who_switches(board: Board, mixes: Equilibrium) -> str:
    movers = [board.players[each.to.player] for each in switches(board.game, mixes)]
    return BOTH if len(movers) == len(PLAYERS) else movers[0] if movers else NEITHER
