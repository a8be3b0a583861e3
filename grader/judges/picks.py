"""Questions answered by naming things of the family's own: squares, leaves, bidders, whole numbers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from msgspec import field

from grader.answers.base import Control
from grader.answers.forms import NONE, Chance, Form, Menu, UnfairError, menu, ticks
from grader.board import NO_GAME, Board
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.follow_through import Link, numbers_in
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion
from grader.reading.errors import UnreadableError
from grader.reading.picks import read_names, read_selections, says_all
from inputs.phrasing import listed

_MOST_BUTTONS = 40
_REASONS_SHOWN = 3
_EVERY = "More than one answer may be right. Choose every one that is."

Spellings = dict[str, tuple[str, ...]]
# An option for each place, or "" where none is given.
Selected = tuple[str, ...]


def _names(question: "Picks | PickOne") -> Spellings:
    return {name: question.spellings.get(name, ()) for name in (*question.options, *question.objections)}


def _read(question: "Picks | PickOne", text: str, advice: str) -> list[str]:
    names = _names(question)
    found = set(read_names(text, names, question.words, advice))
    return [name for name in names if name in found] + sorted(found - names.keys(), key=int)


def _buttons(kind: str, options: Iterable[str]) -> Control:
    buttons = tuple(options)
    return Control(kind, (buttons,)) if len(buttons) <= _MOST_BUTTONS else Control()


class Picks(SetQuestion[str], frozen=True, kw_only=True, tag="picks"):
    """All of `options` that have some property. `hint` is the feedback where one is missing.

    `objections` says why each other option is wrong. It may hold names that are no options, such as taken squares.
    `words` may stand beside the names. An `ignored` name is true but not asked for, and counts neither way.
    """

    board: Board = NO_GAME
    options: tuple[str, ...]
    objections: dict[str, str]
    hint: str = ""
    spellings: Spellings = field(default_factory=dict)
    words: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    @property
    def control(self) -> Control:
        return _buttons("picks", (*self.options, NONE))

    def form(self, chance: Chance) -> Form:
        return ticks(self.options, self.key)

    def read(self, text: str) -> tuple[str, ...]:
        if says_all(text, _names(self), self.words):
            return self.options
        advice = f'Name each, like "{self.options[0]}", with commas between them, or write "none".'
        return tuple(name for name in _read(self, text, advice) if name not in self.ignored)

    def show(self, answer: tuple[str, ...]) -> str:
        place = {name: index for index, name in enumerate(self.options)}
        return ", ".join(sorted(answer, key=lambda name: place.get(name, len(place)))) or NONE

    def why_not(self, item: str) -> str:
        return self.objections.get(item, f"{item} is not among those asked about.")

    def what_is_missing(self, answer: tuple[str, ...]) -> str:
        return f"{'Something is missing' if answer else 'There is at least one'}. {self.hint}"


class PickOne(Question[str], frozen=True, kw_only=True, tag="pick_one"):
    """Any one of `key` is right, or "none" if that is empty. `hint` is the feedback on a wrong "none".

    The other fields are as in `Picks`.
    """

    board: Board = NO_GAME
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

    @property
    def model_answer(self) -> str:
        return self.key[0] if self.key else NONE

    @property
    def _offered(self) -> tuple[str, ...]:
        return (*self.options, NONE) if self.maybe_none else self.options

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        numbers = numbers_in(readings[0]) or []
        leaders = [option for option, number in zip(self.options, numbers, strict=False) if number == max(numbers)]
        return leaders[0] if len(leaders) == 1 else None

    @property
    def control(self) -> Control:
        return _buttons("choice", self._offered)

    def form(self, chance: Chance) -> Form:
        if self.several or len(self.key) > 1:
            return ticks(self.options, self.key, task=_EVERY)
        return menu(self._offered, self.model_answer)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return list(self.slips)

    def read(self, text: str) -> str:
        advice = f'Name one, like "{self.options[0]}"' + ', or write "none"' * self.maybe_none + "."
        first, *others = _read(self, text, advice) or [NONE]
        if others:
            raise UnreadableError(f"This gives several answers. {advice}")
        return first

    def show(self, answer: str) -> str:
        return answer

    def judge(self, answer: str, rules: Rules) -> Verdict:
        if answer in (self.key or (NONE,)):
            return RIGHT
        otherwise = f"There is one. {self.hint}" if answer == NONE else f"{answer} cannot be chosen here."
        mistake = next((name for name, slip in self.slips if slip == answer), None)
        return Verdict(0, (self.objections.get(answer, otherwise),), mistake)


class Selections(Question[Selected], frozen=True, kw_only=True, tag="selections"):
    """One option in each of some places, as in a strategy. Any of `keys` is right, and the nearest gives the credit.

    `hints` says how to decide each place. A place with no real choice goes into `forced`, where an answer may name it.
    `joint` stands between a place and its option on a tick box.
    """

    board: Board = NO_GAME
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

    @property
    def control(self) -> Control:
        return Control("selections", tuple((place, *options) for place, options in self.places.items()))

    def form(self, chance: Chance) -> Form:
        if len(self.keys) == 1:
            return Form(tuple(map(Menu, self.places, self.places.values(), self.keys[0])))
        choices = [place + self.joint + option for place, options in self.places.items() for option in options]
        right = {
            place + self.joint + option for key in self.keys for place, option in zip(self.places, key, strict=True)
        }
        if len(right) == len(choices):
            raise UnfairError("every choice belongs to some right answer")
        return ticks(
            choices, right, task="Here several strategies are right. Choose every move that some right one makes."
        )

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.show(slip)) for name, slip in self.slips]

    def read(self, text: str) -> Selected:
        given = read_selections(text, self.places, self.forced, self.spellings, self.words)
        return tuple(given.get(place, "") for place in self.places)

    def show(self, answer: Selected) -> str:
        return "; ".join(f"{place}: {option}" for place, option in zip(self.places, answer, strict=True) if option)

    def judge(self, answer: Selected, rules: Rules) -> Verdict:
        if answer in self.keys:
            return RIGHT
        fits = max(([given == right for given, right in zip(answer, key, strict=True)] for key in self.keys), key=sum)
        blank = [place for place, given in zip(self.places, answer, strict=True) if not given]
        said = [f"No choice is given for {listed(blank)}."] * bool(blank)
        said += [hint for hint, given, fit in zip(self.hints, answer, fits, strict=True) if given and not fit]
        mistake = next((name for name, slip in self.slips if slip == answer), None)
        return Verdict(Fraction(sum(fits), len(fits)), tuple(said[:_REASONS_SHOWN]), mistake)
