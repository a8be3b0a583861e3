"""What gamedrill does with a family's class: reading its options, drawing problems, and storing them."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from itertools import chain, product, repeat
from math import prod
from typing import Any, get_type_hints

from generator.planting.odds import closest
from generator.problems.contents import as_json, stored
from generator.problems.problem import Part, Problem
from generator.settings import Settings, parsed, settings_of
from generator.stream import Stream
from inputs.errors import CheckError, InputError

MAX_COMBINATIONS = 10_000
_MOST_RIVALS = 20
# Larger games take longer to plant and are harder to guess, so fewer of them are compared.
_OUTCOMES_WEIGHED = 400

# The values that each option may take.
Choices = dict[str, tuple[Any, ...]]


class Family:
    def __init__(self, kind: type[Problem]) -> None:
        self.kind = kind
        self.name, self.summary, self.title = kind.name, kind.summary, kind.title
        self.defaults, self.levels, self.play, self.read = kind.defaults, kind.levels, kind.play, kind.read
        members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
        self.parts: dict[str, Part] = {
            name.removeprefix("ask_"): member.part for name, member in members.items() if hasattr(member, "part")
        }
        self.default_parts = kind.default_parts or tuple(self.parts)
        own = [field.name for field in fields(kind)]
        self.stored_type: Any = get_type_hints(kind)[own[0]] if len(own) == 1 else kind

    def __reduce__(self) -> tuple[Any, ...]:
        return Family, (self.kind,)

    def check(self, options: Any) -> None:
        options.check()

    def is_fixed(self, options: Any) -> bool:
        return bool(options.is_fixed)

    def choices(self, given: Mapping[str, object], *, checked: bool = True) -> Choices:
        """Read the options that were given. Every combination of their values is checked."""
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

    def combinations(self, choices: Choices) -> Iterator[Any]:
        return (replace(self.defaults, **dict(zip(choices, each, strict=True))) for each in product(*choices.values()))

    def options(self, choices: Choices, stream: Stream) -> Any:
        drawn = {name: stream.choice(values) if len(values) > 1 else values[0] for name, values in choices.items()}
        return replace(self.defaults, **drawn)

    def draw(self, options: Any, stream: Stream, *, choosy: bool = True) -> Problem:
        """Draw a problem and have the solver confirm it. With `choosy`, it may be the least guessable of a few."""
        problem = self.kind.draw(options, stream)
        if isinstance(options, Settings) and options.is_fixed:
            return problem
        outcomes = problem.outcomes()
        # A shortcut that never worked would itself be a clue, so one game in `outcomes` is taken as it comes.
        if choosy and not stream.chance(1, outcomes):
            rivals = chain([problem], map(self.kind.draw, repeat(options), repeat(stream)))
            problem = closest(rivals.__next__, giveaways, min(_OUTCOMES_WEIGHED // outcomes, _MOST_RIVALS))
        if not problem.fits(options):
            raise CheckError(f"the solver refused a planted {self.name} game, as it does not meet its options")
        return problem

    def restored(self, value: Any) -> Problem:
        """Give the problem that was stored as `value`."""
        problem: Problem = value if self.stored_type is self.kind else self.kind(*[value])
        return problem

    def export(self, problem: Problem) -> dict[str, Any]:
        return problem.export() or {"game": as_json(stored(problem))}


def giveaways(problem: Problem) -> int:
    """Count the shortcuts that work."""
    return sum(sum(by_name.values()) for by_name in problem.shortcuts().values())
