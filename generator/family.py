"""What a family of problems provides. Every module in `families/` holds one, named FAMILY."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import prod
from typing import Any, Generic

from generator import families
from generator.settings import Table, parsed, settings_of
from generator.stream import Stream
from grader.board import Board
from grader.kinds import AnyQuestion
from solver.errors import InputError, unknown
from solver.game import Game

MAX_COMBINATIONS = 10_000
_CANDIDATE_CELLS = 300

Choices = dict[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Family(Generic[Table]):
    name: str
    summary: str
    defaults: Table
    parts: Mapping[str, str]
    default_parts: tuple[str, ...]
    # Raises InputError if no game can meet the options.
    check: Callable[[Table], None]
    plant: Callable[[Table, Stream], Game]
    # The solver's word that a planted game is what the options ask for.
    confirms: Callable[[Table, Game], bool]
    # How many shortcuts and mistakes would give the right answer.
    giveaways: Callable[[Game], int]
    # The questions that can be asked of a game, by part.
    questions: Callable[[Board], Mapping[str, AnyQuestion]]
    # What the template needs for the worked solution.
    working: Callable[[Game], Mapping[str, object]]
    # An instructor's game as the family needs it. Raises InputError if it will not do.
    adopt: Callable[[Game], Game] = lambda game: game

    def choices(self, given: Mapping[str, object]) -> Choices:
        """The values that each option may take. Every combination of them is checked."""
        choices: Choices = {name: (getattr(self.defaults, name),) for name in settings_of(self.defaults)}
        for name, value in given.items():
            values = value if isinstance(value, list) else [value]
            if not values:
                raise InputError(f"{name}: the list is empty. Give at least one value to draw from.")
            choices[name] = tuple(parsed(self.defaults, name, each, f"{self.name} option") for each in values)
        if prod(map(len, choices.values())) > MAX_COMBINATIONS:
            raise InputError(f"the lists make more than {MAX_COMBINATIONS:,} combinations. Shorten them.")
        for values_drawn in product(*choices.values()):
            self.check(replace(self.defaults, **dict(zip(choices, values_drawn, strict=True))))
        return choices

    def options(self, choices: Choices, stream: Stream) -> Table:
        drawn = {name: stream.choice(values) if len(values) > 1 else values[0] for name, values in choices.items()}
        return replace(self.defaults, **drawn)

    def draw(self, options: Table, stream: Stream) -> Game:
        """The least guessable of a few planted games, confirmed by the solver."""
        game = self.plant(options, stream)
        cells = len(game.cells)
        # A shortcut that never worked would itself be a clue, so one game in `cells` is taken as it comes.
        if stream.below(cells):
            fewest = self.giveaways(game)
            for _ in range(min(_CANDIDATE_CELLS // cells, 12)):
                if not fewest:
                    break
                candidate = self.plant(options, stream)
                if (giveaways := self.giveaways(candidate)) < fewest:
                    game, fewest = candidate, giveaways
        if not self.confirms(options, game):
            raise AssertionError(f"The solver refused a planted {self.name} game: {options}, {game}")
        return game


@cache
def all_families() -> dict[str, Family[Any]]:
    modules = (
        importlib.import_module(f"{families.__name__}.{m.name}") for m in pkgutil.iter_modules(families.__path__)
    )
    return {module.FAMILY.name: module.FAMILY for module in modules}


def family_named(name: object) -> Family[Any]:
    found = all_families().get(str(name).strip().lower())
    if found is None:
        raise unknown("family", str(name), all_families())
    return found
