"""An instructor's multiple-choice questions. Their options are letters, and `texts` says what stands beside each."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from grader.answers.lettered import IDLE_WORDS, Letters, OneLetter
from grader.judges.follow_through import Link, by_formula
from grader.judges.picks import PickOne, Picks
from grader.judges.rules import Rules
from grader.reading.names import Names
from solver.formulas.equality import value_at
from solver.formulas.tree import names_in


def _followed(options: Sequence[str], link: Link, readings: Sequence[Any]) -> tuple[str, ...] | None:
    """The link's formula adds up a power of two for each option that would be right, from 1 for the first."""
    rule = by_formula(link, readings)
    total = value_at(rule, {}) if rule and not names_in(rule) else None
    return tuple(option for n, option in enumerate(options) if total >> n & 1) if isinstance(total, int) else None


class OneChoice(PickOne, frozen=True, kw_only=True, tag="one_choice"):
    texts: tuple[str, ...]

    @cached_property
    def answer_type(self) -> OneLetter:
        return OneLetter(
            Names((self.options,), IDLE_WORDS), self.options, False, tuple(zip(self.options, self.texts, strict=True))
        )

    def followed(self, link: Link, readings: Sequence[Any]) -> tuple[str, ...] | None:
        return _followed(self.options, link, readings)

    def agrees(self, answer: str, key: tuple[str, ...], rules: Rules) -> bool:
        return answer in key


class SeveralChoices(Picks, frozen=True, kw_only=True, tag="several_choices"):
    texts: tuple[str, ...]

    @cached_property
    def answer_type(self) -> Letters:
        return Letters(
            Names((self.options,), IDLE_WORDS), self.options, (), tuple(zip(self.options, self.texts, strict=True))
        )

    def followed(self, link: Link, readings: Sequence[Any]) -> tuple[str, ...] | None:
        return _followed(self.options, link, readings)
