"""Questions on coalitions, and on who gets or pays what."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.answers import mapping
from grader.answers.forms import Chance, Form, UnfairError, ticks
from grader.answers.sharing import EMPTY, Amounts, AmountsOrEmpty, Coalitions, Owners, joined, people
from grader.answers.vector import Filling
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.blanks import Fill
from grader.judges.follow_through import Link, by_formula
from grader.judges.numbers import matches
from grader.judges.picks import Selections
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion, what_falls_short
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.numbers import Written
from grader.reading.tokens import Tag, tagged
from inputs.phrasing import listed
from solver.exact import Exact, plain
from solver.formulas.equality import value_at
from solver.social_choice.coalitions import Coalition, CoalitionGame, coalitions_of, share_of

_SEVERAL_ARE_EFFICIENT = "several allocations are efficient"
_AS_IF_PAID = tuple(f"{verb}{ending} #" for verb in ("get", "receive", "earn", "gain") for ending in ("", "s"))
# A rounded decimal in a core allocation may stand for a fraction with a denominator up to this.
_FINEST_FRACTION = 24


class CoalitionList(SetQuestion[Coalition], frozen=True, kw_only=True, tag="coalition_list"):
    """All coalitions with some property. `objections` has a sentence for each coalition, the smallest first."""

    names: tuple[str, ...]
    objections: tuple[str, ...]
    hint: str = ""
    words: tuple[str, ...] = ()

    @cached_property
    def answer_type(self) -> Coalitions:
        return Coalitions(people(self.names, self.words))

    def form(self, chance: Chance) -> Form:
        return ticks(coalitions_of(len(self.names)), self.key, lambda each: joined(each, self.names))

    def why_not(self, item: Coalition) -> str:
        return self.objections[coalitions_of(len(self.names)).index(item)]

    def what_is_missing(self, answer: tuple[Coalition, ...]) -> str:
        return f"{what_falls_short(answer)}. {self.hint}"


class EachAmount(Fill, frozen=True, kw_only=True, tag="each_amount"):
    """An amount for each person. `other_keys` are right too, and the nearest key gives the credit.

    `formulas` has a follow-through rule for each person. They all take the parts of the question's one link.
    """

    other_keys: tuple[tuple[tuple[Exact, ...], ...], ...] = ()
    formulas: tuple[Link, ...] = ()
    rest_is_zero: bool = False
    # The letters that the statement uses for the amounts, if any.
    symbols: tuple[str, ...] = ()

    @cached_property
    def answer_type(self) -> Amounts:
        return Amounts(people(self.all_names, self.words), self.names, 1, self.rest_is_zero, self.symbols)

    @property
    def _is_of_payments(self) -> bool:
        return "payments" in self.words

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        return (*self.contrary, *(_AS_IF_PAID if self._is_of_payments else ()))

    def check_reading(self, claim: Claim, answer: Filling) -> None:
        """In `A and B pay 5 each` two people share a number, but in `A pays 5 each` two units do."""
        names, numbers = (len(tagged(claim.tokens, tag)) for tag in (Tag.NAME, Tag.NUMBER))
        is_shared = names > numbers or (names, numbers) == (0, 1)
        said = " ".join(token.word for token in claim.with_reasons())
        if self._is_of_payments and re.search(r"\bper\b" if is_shared else r"\bper\b|\d\D*\b(?:each|apiece)\b", said):
            raise UnreadableError("This may be the price of one unit. Give the total amount that each bidder pays.")

    def check_working(self, claim: Claim, answer: Filling) -> None:
        given = [each[0].value for each in answer if each]
        if self._is_of_payments and min(given, default=0) < 0 and max(given) <= 0:
            raise UnreadableError(
                "The minus signs may just mean that the amounts are paid. Write each payment as a positive number."
            )

    def form(self, chance: Chance) -> Form:
        if self.other_keys:
            raise UnfairError(_SEVERAL_ARE_EFFICIENT)
        return Fill.form(self, chance)

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        verdicts = (Fill.judge(replace(self, key=key), answer, rules) for key in (self.key, *self.other_keys))
        return max(verdicts, key=lambda verdict: verdict.credit)

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        given = dict(zip(link.parts, readings, strict=True))
        rules = (by_formula(rule, [given[part] for part in rule.parts]) for rule in self.formulas)
        key = tuple(rule and value_at(rule, {}) for rule in rules)
        return None if None in key else key

    def agrees(self, answer: Filling, key: tuple[Exact, ...], rules: Rules) -> bool:
        return all(matches(tuple(each[0] if each else None for each in answer), key, rules))


class CoreAllocation(Question[Filling], frozen=True, kw_only=True, tag="core_allocation"):
    """Any allocation in the core is right, or "empty" if there is none."""

    names: tuple[str, ...]
    values: tuple[Exact, ...]
    hint: str = ""
    words: tuple[str, ...] = ()

    @cached_property
    def answer_type(self) -> AmountsOrEmpty:
        return AmountsOrEmpty(people(self.names, self.words), (self.names,))

    @property
    def model_answer(self) -> str:
        found = CoalitionGame(self.values).core_allocation
        return self.answer_type.show([(each,) for each in found]) if found else EMPTY

    def form(self, chance: Chance) -> Form:
        raise UnfairError("the core may hold many allocations, which no list of choices holds")

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        game = CoalitionGame(self.values)
        if not answer:
            return Verdict(0, (f"The core is not empty. {self.hint}",)) if game.core_allocation else RIGHT
        if missing := [name for name, given in zip(self.names, answer, strict=True) if not given]:
            return Verdict(0, (f"You gave no number for {listed(missing)}.",))
        numbers = [given[0] for given in answer if given]
        typed, meant = [each.value for each in numbers], [_unrounded(each, rules) for each in numbers]
        if game.in_core(typed) or game.in_core(meant):
            return RIGHT
        amounts = meant if sum(meant) == game.total else typed
        if sum(amounts) != game.total:
            return Verdict(
                0, (f"Your amounts add up to {plain(sum(amounts))}, but they must add up to {plain(game.total)}.",)
            )
        blocker = game.blocking(amounts)[0]
        gets, worth = plain(share_of(blocker, amounts)), plain(game.value(blocker))
        return Verdict(
            0,
            (
                f"{joined(blocker, self.names)} would block this allocation: it gets {gets}, but can get {worth} "
                "on its own.",
            ),
        )


def _unrounded(number: Written, rules: Rules) -> Exact:
    near = Fraction(number.value).limit_denominator(_FINEST_FRACTION)
    return near if number.stands_for(near, rules.decimal_places) else number.value


class ItemOwners(Selections, frozen=True, kw_only=True, tag="item_owners"):
    """A bidder for each item, or "" if it is not sold. `keys` has every efficient allocation."""

    @cached_property
    def answer_type(self) -> Owners:
        places = tuple(self.places.items())
        bidders = people(places[0][1], ()).spellings
        own = {name: tuple(each for each in others if each not in self.places) for name, others in bidders}
        names = Names.listing((*self.places, *places[0][1]), own, (*self.words, *mapping.WORDS))
        return Owners(names, places)

    def form(self, chance: Chance) -> Form:
        if len(self.keys) > 1:
            raise UnfairError(_SEVERAL_ARE_EFFICIENT)
        return Selections.form(self, chance)
