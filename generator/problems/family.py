"""What a family of problems provides. Every module in `families/` holds one, named FAMILY."""

import importlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby, product
from math import prod
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from generator import families
from generator.problems.drawn import as_json
from generator.problems.style import Style
from generator.settings import Table, parsed, settings_of
from generator.stream import Stream
from grader.issued.prose import Figure
from grader.judges import AnyQuestion
from grader.judges.written import Essay
from inputs.errors import CheckError, InputError, unknown
from solver.combinatorial.positions import Position
from solver.formats.game_files import Source, as_game
from solver.strategic.game import Game

MAX_COMBINATIONS = 10_000
_MOST_CANDIDATES = 20
# Larger games take longer to plant and are harder to guess, so fewer of them are compared.
_OUTCOMES_WEIGHED = 400

Choices = dict[str, tuple[Any, ...]]
Shortcuts = Mapping[str, Mapping[str, bool]]
Drawn = TypeVar("Drawn")


@dataclass(frozen=True)
class Play(Generic[Drawn]):
    """How a game with turns is played against the solver. The template's macro `rules` explains it."""

    start: Callable[[Drawn], Position]
    shown: Callable[[Any], Figure]
    # The name of the player who is to move in a position, if the players have names.
    mover: Callable[[Any], str] = lambda position: ""
    # How a position's value reads, if results are not just won, drawn or lost.
    score: Callable[[Any], str] = lambda position: ""


@dataclass(frozen=True, kw_only=True)
class Family(Generic[Table, Drawn]):
    """What it draws is a frozen value of the type `drawn`: a game, a tree, or one with what is asked about it."""

    name: str
    summary: str
    # How students find it in practice: by its title, in this order within its topic.
    title: str = ""
    order: int = 0
    defaults: Table
    drawn: type[Drawn]
    # Each part with a line about it. Of defaults such as "value|payoffs", the first that can be asked is.
    parts: Mapping[str, str]
    default_parts: tuple[str, ...]
    # For practice, from the easiest: each level's name, with its options and perhaps its `parts`.
    levels: Mapping[str, Mapping[str, object]] = field(default_factory=lambda: {"standard": {}})
    # The mistakes that its questions name beyond those in `grader/mistakes.py`, each with its explanation.
    mistakes: Mapping[str, str] = field(default_factory=dict)
    # Raises InputError if no game can meet the options.
    check: Callable[[Table], None] = lambda options: None
    plant: Callable[[Table, Stream], Drawn]
    # The solver's word that what was planted is what the options ask for.
    confirms: Callable[[Table, Drawn], bool]
    # Whether the options fix the whole game, so that all students are meant to have the same.
    is_fixed: Callable[[Table], bool] = lambda options: False
    # For `confirms` to sift, once planting gives only games that other students have.
    candidates: Callable[[Table, Stream], Iterator[Drawn]] | None = None
    # By part, whether each shortcut or named mistake gives the right answer. A theorem is not a shortcut.
    shortcuts: Callable[[Drawn], Shortcuts] = lambda drawn: {}
    # About how many answers a blind guess has to choose from. With 1, games are taken as they are planted.
    outcomes: Callable[[Drawn], int] = lambda drawn: len(drawn.cells) if isinstance(drawn, Game) else 16
    # Counts that say how much work it is, by name.
    difficulty: Callable[[Drawn], Mapping[str, int]] = lambda drawn: {}
    # The questions that can be asked of it, by part.
    questions: Callable[[Drawn, Style], Mapping[str, AnyQuestion]]
    # What the template needs.
    working: Callable[[Drawn, Style], Mapping[str, object]]
    # An instructor's game, read and checked, and then what is drawn round it for one student. With None,
    # only options can fix a game.
    read: Callable[[Source], Any] | None = as_game
    around: Callable[[Any, Table, Stream], Drawn] = lambda own, options, stream: own
    # The options that still apply to an instructor's game.
    own_options: tuple[str, ...] = ()
    # The fields of `generate --json` that describe it.
    export: Callable[[Drawn], dict[str, Any]] = lambda drawn: {"game": as_json(drawn)}
    play: Play[Drawn] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process finds a built-in family by its name."""
        return family_named, (self.name,)

    def choices(self, given: Mapping[str, object], *, checked: bool = True) -> Choices:
        """The values that each option may take. Every combination of them is checked."""
        choices: Choices = {name: (getattr(self.defaults, name),) for name in settings_of(self.defaults)}
        for name, value in given.items():
            values = value if isinstance(value, list) else [value]
            if not values:
                raise InputError(f"{name}: the list is empty. Give at least one value to draw from.")
            choices[name] = tuple(parsed(self.defaults, name, each, f"{self.name} option") for each in values)
        if prod(map(len, choices.values())) > MAX_COMBINATIONS:
            raise InputError(f"the lists make more than {MAX_COMBINATIONS:,} combinations. Shorten them.")
        for options in self.combinations(choices) if checked else ():
            self.check(options)
        return choices

    def combinations(self, choices: Choices) -> Iterator[Table]:
        return (replace(self.defaults, **dict(zip(choices, each, strict=True))) for each in product(*choices.values()))

    def options(self, choices: Choices, stream: Stream) -> Table:
        drawn = {name: stream.choice(values) if len(values) > 1 else values[0] for name, values in choices.items()}
        return replace(self.defaults, **drawn)

    def draw(self, options: Table, stream: Stream, *, choosy: bool = True) -> Drawn:
        """A planted game, confirmed by the solver. With `choosy`, it is the least guessable of a few."""
        drawn = self.plant(options, stream)
        outcomes = self.outcomes(drawn)
        # A shortcut that never worked would itself be a clue, so one game in `outcomes` is taken as it comes.
        if choosy and stream.below(outcomes):
            fewest = self.giveaways(drawn)
            for _ in range(min(_OUTCOMES_WEIGHED // outcomes, _MOST_CANDIDATES)):
                if not fewest:
                    break
                candidate = self.plant(options, stream)
                if (giveaways := self.giveaways(candidate)) < fewest:
                    drawn, fewest = candidate, giveaways
        if not self.confirms(options, drawn):
            raise CheckError(f"the solver refused a planted {self.name} game, as it does not meet its options")
        return drawn

    def ask(self, drawn: Drawn, style: Style) -> Mapping[str, AnyQuestion]:
        """The questions, each with the explanations that its feedback needs."""
        asked = self.questions(drawn, style)
        questions = {part: each if isinstance(each, Essay) else each.among(asked) for part, each in asked.items()}
        for part, question in questions.items() if self.mistakes else ():
            if not isinstance(question, Essay):
                own = {name: self.mistakes[name] for name, _ in question.mistaken_answers() if name in self.mistakes}
                questions[part] = msgspec.structs.replace(question, explanations=own)
        return questions

    def giveaways(self, drawn: Drawn) -> int:
        return sum(sum(by_name.values()) for by_name in self.shortcuts(drawn).values())


Families = Mapping[str, Family[Any, Any]]


@cache
def _topics() -> dict[str, str]:
    """Each built-in family's folder, found without importing it."""
    return {p.stem.replace("_", "-"): p.parent.name for p in Path(families.__file__).parent.glob("*/[a-z]*.py")}


def _built_in(name: str) -> Family[Any, Any]:
    family: Family[Any, Any] = importlib.import_module(
        f"{families.__name__}.{_topics()[name]}.{name.replace('-', '_')}"
    ).FAMILY
    return family


def is_built_in(name: str) -> bool:
    return name in _topics()


def topic_of(family: Family[Any, Any]) -> str:
    return next((topic for topic, names in families.MENU.items() if family.name in names), "Your own")


@cache
def all_families() -> Families:
    """In the order of a course."""
    return {name: _built_in(name) for names in families.MENU.values() for name in names}


def families_by_topic() -> dict[str, list[Family[Any, Any]]]:
    return {topic: list(found) for topic, found in groupby(all_families().values(), topic_of)}


def family_named(name: object, extra: Families | None = None) -> Family[Any, Any]:
    spelling, extra = str(name).strip().lower().replace("_", "-"), extra or {}
    if spelling not in extra and not is_built_in(spelling):
        raise unknown("family", str(name), [*sorted(_topics()), *extra])
    return extra.get(spelling) or _built_in(spelling)
