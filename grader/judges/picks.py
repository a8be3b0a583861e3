"""Questions answered by naming things of the family's own: squares, leaves, bidders, whole numbers."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec import field

from grader.answers import mapping
from grader.answers.choice import Choice
from grader.answers.forms import NONE, Chance, Form, UnfairError, ticks
from grader.answers.mapping import Selected
from grader.answers.subset import Subset
from grader.judges.asides import check_figures
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.follow_through import Link, numbers_in
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion, what_falls_short
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from inputs.phrasing import listed
from solver.exact import Exact

BOTH, NEITHER = "both", "neither"

_REASONS_SHOWN = 3

Spellings = dict[str, tuple[str, ...]]


def _names(question: "Picks | PickOne") -> Names:
    return Names.listing((*question.options, *question.objections), question.spellings, question.words)


class Picks(SetQuestion[str], frozen=True, kw_only=True, tag="picks"):
    """All of `options` that have some property. `hint` is the feedback where one is missing.

    `objections` says why each other option is wrong. It may hold names that are no options, such as taken squares.
    `words` may stand beside the names. An `ignored` name is true but not asked for, and counts neither way.
    """

    options: tuple[str, ...]
    objections: dict[str, str]
    hint: str = ""
    spellings: Spellings = field(default_factory=dict)
    words: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    # Numbers that an answer may give beside an option, such as its votes.
    figures: dict[str, tuple[Exact, ...]] = field(default_factory=dict)

    @cached_property
    def answer_type(self) -> Subset:
        return Subset(_names(self), self.options, tuple(self.ignored))

    def check_asides(self, claim: Claim, answer: tuple[str, ...]) -> None:
        check_figures(claim, _names(self), self.figures)

    def check_working(self, claim: Claim, answer: tuple[str, ...]) -> None:
        SetQuestion.check_working(self, claim, answer)
        if answer and claim.reasons and set(answer) == set(self.options) - set(self.key):
            raise UnreadableError(
                "It is unclear whether you are choosing these or ruling them out. List only those that you choose."
            )

    def why_not(self, item: str) -> str:
        fault = (
            "does not belong in the answer" if item in self.options else "is not one of the choices in this question"
        )
        return self.objections.get(item, f"{item} {fault}.")

    def what_is_missing(self, answer: tuple[str, ...]) -> str:
        return f"{what_falls_short(answer)}. {self.hint}"


class PickOne(Question[str], frozen=True, kw_only=True, tag="pick_one"):
    """Any one of `key` is right, or "none" if that is empty. `hint` is the feedback on a wrong "none".

    The other fields are as in `Picks`.
    """

    options: tuple[str, ...]
    key: tuple[str, ...]
    objections: dict[str, str]
    hint: str = ""
    spellings: Spellings = field(default_factory=dict)
    words: tuple[str, ...] = ()
    slips: tuple[tuple[str, str], ...] = ()
    # Whether the question could have several right answers, whatever this one has.
    several: bool = True
    # Whether "none" could be the answer to such a question.
    maybe_none: bool = True
    figures: dict[str, tuple[Exact, ...]] = field(default_factory=dict)

    @property
    def model_answer(self) -> str:
        return self.key[0] if self.key else NONE

    @cached_property
    def answer_type(self) -> Choice:
        return Choice(_names(self), (*self.options, NONE) if self.maybe_none else self.options)

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        numbers = numbers_in(readings[0]) or []
        leaders = [option for option, number in zip(self.options, numbers, strict=False) if number == max(numbers)]
        return leaders[0] if len(leaders) == 1 else None

    def form(self, chance: Chance) -> Form:
        return self.answer_type.form(self.key if self.several or len(self.key) > 1 else self.model_answer)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return list(self.slips)

    def check_asides(self, claim: Claim, answer: str) -> None:
        check_figures(claim, _names(self), self.figures)

    def judge(self, answer: str, rules: Rules) -> Verdict:
        if answer in (self.key or (NONE,)):
            return RIGHT
        fault = f"is not right. {self.hint}" if answer in self.options else "cannot be chosen here."
        otherwise = f"The right answer is not “none”. {self.hint}" if answer == NONE else f"{answer} {fault}"
        mistake = next((name for name, slip in self.slips if slip == answer), None)
        return Verdict(0, (self.objections.get(answer, otherwise),), mistake)


class Selections(Question[Selected], frozen=True, kw_only=True, tag="selections"):
    """One option in each of some places, as in a strategy. Any of `keys` is right, and the nearest gives the credit.

    `hints` says how to decide each place. A place with no real choice goes into `forced`, where an answer may name it.
    `joint` stands between a place and its option on a tick box.
    """

    places: dict[str, tuple[str, ...]]
    keys: tuple[Selected, ...]
    hints: tuple[str, ...]
    spellings: Spellings = field(default_factory=dict)
    words: tuple[str, ...] = ()
    slips: tuple[tuple[str, Selected], ...] = ()
    forced: dict[str, str] = field(default_factory=dict)
    joint: str = ": "

    @property
    def model_answer(self) -> str:
        return self.show(self.keys[0])

    @cached_property
    def answer_type(self) -> mapping.Mapping:
        return self._choices(self.forced)

    def _choices(self, settled: dict[str, str]) -> mapping.Mapping:
        places, forced = tuple(self.places.items()), tuple((place, (only,)) for place, only in settled.items())
        labels = (*self.places, *settled, *(option for _, options in places + forced for option in options))
        return mapping.Mapping(Names.listing(labels, self.spellings, (*self.words, *mapping.WORDS)), places, forced)

    def form(self, chance: Chance) -> Form:
        if len(self.keys) == 1:
            return self.answer_type.form(self.keys[0])
        choices = [place + self.joint + option for place, options in self.places.items() for option in options]
        right = {
            place + self.joint + option for key in self.keys for place, option in zip(self.places, key, strict=True)
        }
        if len(right) == len(choices):
            raise UnfairError("every choice belongs to some right answer")
        return ticks(
            choices, right, task="Several strategies are right. Choose every move that is part of at least one of them."
        )

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.show(slip)) for name, slip in self.slips]

    def check_working(self, claim: Claim, answer: Selected) -> None:
        # In "Row deviates at W and X", nobody does so elsewhere.
        if any(not given and right == NEITHER for key in self.keys for given, right in zip(answer, key, strict=True)):
            raise UnreadableError(
                f'You left some cases out. If you mean "{NEITHER}" for a case, write "{NEITHER}" for it.'
            )

    def judge(self, answer: Selected, rules: Rules) -> Verdict:
        if answer in self.keys:
            return RIGHT
        fits = max(([given == right for given, right in zip(answer, key, strict=True)] for key in self.keys), key=sum)
        blank = [place for place, given in zip(self.places, answer, strict=True) if not given]
        said = [f"You gave no choice for {listed(blank)}."] if blank else []
        said += [hint for hint, given, fit in zip(self.hints, answer, fits, strict=True) if given and not fit]
        mistake = next((name for name, slip in self.slips if slip == answer), None)
        return Verdict(Fraction(sum(fits), len(fits)), tuple(said[:_REASONS_SHOWN]), mistake)
