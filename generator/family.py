"""What a family of problems provides. Every module in `families/` holds one, named FAMILY."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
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
from solver.errors import InputError, unknown
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.game import Game

MAX_COMBINATIONS = 10_000
_CANDIDATE_CELLS = 300

Choices = dict[str, tuple[Any, ...]]
Drawn = TypeVar("Drawn")


@dataclass(frozen=True, kw_only=True)
class Family(Generic[Table, Drawn]):
    """What it draws is a frozen value of the type `drawn`: a game, a tree, or one with what is asked about it."""

    name: str
    summary: str
    defaults: Table
    drawn: type[Drawn]
    # Each part with a line about it. Of defaults such as "value|payoffs", the first that can be asked is.
    parts: Mapping[str, str]
    default_parts: tuple[str, ...]
    # Raises InputError if no game can meet the options.
    check: Callable[[Table], None] = lambda options: None
    plant: Callable[[Table, Stream], Drawn]
    # The solver's word that what was planted is what the options ask for.
    confirms: Callable[[Table, Drawn], bool]
    # How many shortcuts and mistakes would give the right answer.
    giveaways: Callable[[Drawn], int] = lambda drawn: 0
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

    def draw(self, options: Table, stream: Stream) -> Drawn:
        """The least guessable of a few planted games, confirmed by the solver."""
        drawn = self.plant(options, stream)
        cells = len(drawn.cells) if isinstance(drawn, Game) else 16
        # A shortcut that never worked would itself be a clue, so one game in `cells` is taken as it comes.
        if stream.below(cells):
            fewest = self.giveaways(drawn)
            for _ in range(min(_CANDIDATE_CELLS // cells, 12)):
                if not fewest:
                    break
                candidate = self.plant(options, stream)
                if (giveaways := self.giveaways(candidate)) < fewest:
                    drawn, fewest = candidate, giveaways
        if not self.confirms(options, drawn):
            raise AssertionError(f"The solver refused a planted {self.name} game: {options}, {drawn}")
        return drawn


Families = Mapping[str, Family[Any, Any]]


@cache
def all_families() -> Families:
    names = (f"{families.__name__}.{module.name}" for module in pkgutil.iter_modules(families.__path__))
    return {module.FAMILY.name: module.FAMILY for module in map(importlib.import_module, names)}


def family_named(name: object, extra: Families | None = None) -> Family[Any, Any]:
    known = {**all_families(), **(extra or {})}
    found = known.get(str(name).strip().lower().replace("_", "-"))
    if found is None:
        raise unknown("family", str(name), known)
    return found
