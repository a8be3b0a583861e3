"""What a family of problems provides. Every module in `families/` holds one, named FAMILY."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from math import prod
from typing import Any, Generic, TypeVar

from generator import families
from generator.drawn import first_game
from generator.settings import Table, parsed, settings_of
from generator.stream import Stream
from generator.style import Style
from grader.kinds import AnyQuestion
from solver.errors import CheckError, InputError, unknown
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.game import Game

MAX_COMBINATIONS = 10_000
_MOST_CANDIDATES = 20
# Larger games take longer to plant and are harder to guess, so fewer of them are compared.
_OUTCOMES_WEIGHED = 400

Choices = dict[str, tuple[Any, ...]]
Shortcuts = Mapping[str, Mapping[str, bool]]
Drawn = TypeVar("Drawn")


@dataclass(frozen=True, kw_only=True)
class Family(Generic[Table, Drawn]):
    """What it draws is a frozen value of the type `drawn`: a game, a tree, or one with what is asked about it."""

    name: str
    summary: str
    # How students find it in practice: by its title, under its topic, in the order of a course.
    title: str = ""
    topic: str = "Other"
    order: int = 0
    defaults: Table
    drawn: type[Drawn]
    # Each part with a line about it. Of defaults such as "value|payoffs", the first that can be asked is.
    parts: Mapping[str, str]
    default_parts: tuple[str, ...]
    # For practice, from the easiest: each level's name, with its options and perhaps its `parts`.
    levels: Mapping[str, Mapping[str, object]] = field(default_factory=lambda: {"standard": {}})
    # Raises InputError if no game can meet the options.
    check: Callable[[Table], None] = lambda options: None
    plant: Callable[[Table, Stream], Drawn]
    # The solver's word that what was planted is what the options ask for.
    confirms: Callable[[Table, Drawn], bool]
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
    # An instructor's game, read and checked, and then what is drawn round it for one student.
    read: Callable[[Source], Any] = as_game
    around: Callable[[Any, Table, Stream], Drawn] = lambda own, options, stream: own
    # The options that still apply to an instructor's game.
    own_options: tuple[str, ...] = ()
    # The fields of `generate --json` that describe it.
    export: Callable[[Drawn], dict[str, Any]] = lambda drawn: {"game": game_to_json(first_game(drawn))}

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

    def giveaways(self, drawn: Drawn) -> int:
        return sum(sum(by_name.values()) for by_name in self.shortcuts(drawn).values())


Families = Mapping[str, Family[Any, Any]]


@cache
def all_families() -> Families:
    names = (f"{families.__name__}.{module.name}" for module in pkgutil.iter_modules(families.__path__))
    return {module.FAMILY.name: module.FAMILY for module in map(importlib.import_module, names)}


def families_by_topic() -> dict[str, list[Family[Any, Any]]]:
    topics: dict[str, list[Family[Any, Any]]] = {}
    for family in sorted(all_families().values(), key=lambda family: family.order):
        topics.setdefault(family.topic, []).append(family)
    return topics


def family_named(name: object, extra: Families | None = None) -> Family[Any, Any]:
    known = {**all_families(), **(extra or {})}
    found = known.get(str(name).strip().lower().replace("_", "-"))
    if found is None:
        raise unknown("family", str(name), known)
    return found
