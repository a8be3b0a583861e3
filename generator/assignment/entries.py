"""One `[[problem]]` of an assignment, read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from generator import settings
from generator.asking import Asking
from generator.assignment.askable import MOST_DRAWS, Samples, too_rare
from generator.assignment.marking_settings import WHOLE_SUBMISSION, MarkingTable
from generator.assignment.own_games import OwnGame, read_own_games
from generator.catalogue import Families, family_named, is_built_in
from generator.lending import listed_parts, loans_to
from generator.problems.contents import first_game, with_games
from generator.problems.family import Choices, Family
from generator.problems.problem import Problem
from generator.problems.style import Style, check_labels
from generator.prose.templating import Templates
from generator.settings import Keys, settings_of
from generator.stream import Stream
from grader.issued.encoding import encode
from grader.issued.sheets import Sheet
from grader.judges.rules import Rules
from inputs.errors import InputError, at, unknown
from inputs.phrasing import listed, quoted
from solver.exact import Exact, simplest
from solver.strategic.game import Game

MAX_PARTS = 26
# Games that avoid shortcuts may seldom suit a borrowed part, so after this many draws any game will do.
_CHOOSY_DRAWS = 50

PROBLEM_KEYS = (
    "id",
    "family",
    "title",
    "story",
    "points",
    "parts",
    "weights",
    "drop",
    "written",
    "game",
    "style",
    "marking",
)


@dataclass(frozen=True)
class WrittenPart:
    id: str
    prompt: str
    answer: str
    lines: int


@dataclass(frozen=True)
class Entry:
    """`points` holds every part in order. A dropped part stays in it, with none.

    Where answers are ticked or chosen, and not `typed`, its prompts say nothing of how to write them.
    """

    id: str
    title: str
    story: str
    family: Family | None
    choices: Choices
    own_games: tuple[OwnGame, ...]
    written: Mapping[str, WrittenPart]
    points: Mapping[str, Exact]
    dropped: tuple[str, ...]
    style: Style
    rules: Rules
    typed: bool = True

    def draw(self, options: object, stream: Stream, *, choosy: bool = True) -> Problem:
        """Draw a problem on one of the instructor's games, or on the first planted one that suits its parts."""
        assert self.family
        if self.own_games:
            return self.family.kind.from_game(stream.choice(self.own_games).game, options, stream)
        for number in range(MOST_DRAWS):
            drawn = self.family.draw(options, stream, choosy=choosy and number < _CHOOSY_DRAWS)
            if self.suits(problem := with_games(drawn, self.style.labelled), self.demanding_parts):
                return problem
        with at(f"problem {quoted(self.id)}"):
            raise too_rare(self.family, self.demanding_parts)

    @property
    def family_parts(self) -> list[str]:
        """Those that are not written, whether the family's own or borrowed."""
        return [part for part in self.points if part not in self.written]

    @cached_property
    def demanding_parts(self) -> list[str]:
        """The borrowed parts that not every game suits."""
        loans = loans_to(self.family) if self.family else {}
        return [part for part in self.family_parts if part in loans and loans[part].needs]

    def suits(self, problem: Problem, parts: Sequence[str]) -> bool:
        return not parts or all(map(self.asking(problem).question, parts))

    def drawn_on(self, sheet: Sheet) -> Problem | None:
        if self.family is None:
            return None
        try:
            return self.family.restored(sheet.drawn(self.id, self.family.stored_type))
        except InputError:
            if is_built_in(self.family.name):
                raise
            raise InputError(
                f"problem {quoted(self.id)}: the games that were issued do not fit the plug-in's fields any more. Undo "
                "the change to them, or build into another folder."
            ) from None

    def asking(self, problem: Problem, templates: Templates | None = None, parts: Sequence[str] = ()) -> Asking:
        assert self.family
        renamed = next((own.renamed for own in self.own_games if first_game(own.game) == first_game(problem)), None)
        return Asking(self.family, problem, self.style, templates, parts, self.typed, renamed)

    @property
    def is_given(self) -> bool:
        """Whether its games or questions are the instructor's own, and so the same under any seed."""
        if self.family is None or self.own_games:
            return True
        return any(map(self.family.is_fixed, self.family.combinations(self.choices)))

    @property
    def recipe(self) -> dict[str, str]:
        """All that decides which games are drawn."""
        if self.family is None:
            return {"family": "none"}
        if self.own_games:
            options = {name: ", ".join(map(str, self.choices[name])) for name in self.family.kind.own_options}
            return {
                "family": self.family.name,
                "game": encode([own.game for own in self.own_games]).decode(),
                **options,
            }
        labels = {"row_labels": self.style.row_labels, "column_labels": self.style.column_labels}
        recipe = {name: ", ".join(map(str, values)) for name, values in (self.choices | labels).items()}
        return {"family": self.family.name} | recipe


def read_problem(keys: Keys, style: Style, marking: MarkingTable, folder: Path, plugins: Families) -> Entry:
    problem_id = keys.require("id", settings.name, 'id = "dom"')
    written = keys.take("written", _written_parts, {})
    if written and keys.left.keys() <= set(PROBLEM_KEYS) - {"family", "game"}:
        family = None
    else:
        family = keys.require("family", lambda name: family_named(name, plugins), 'family = "dominance"')
    keys.allow_only([*PROBLEM_KEYS, *(settings_of(family.defaults) if family else ())])
    style = keys.take("style", lambda table: settings.updated(style, table), style)
    rules = keys.take("marking", lambda table: _marking(marking, table), marking).rules
    choices, own_games = _games(keys, family, style, folder) if family else ({}, ())
    samples = Samples(family, choices, own_games, style) if family else None
    parts = _parts(keys.take("parts", settings.names, None), samples, written)
    dropped = keys.take("drop", lambda value: _dropped(value, parts), ())
    weights = keys.take("weights", lambda value: _weights(value, parts), dict.fromkeys(parts, 1))
    points = keys.take("points", settings.amount, 10)
    title, story = keys.take("title", settings.text(300), ""), keys.take("story", settings.prose, "")
    total = sum(weights.values())
    shares = {part: 0 if part in dropped else simplest(Fraction(points * weights[part]) / total) for part in parts}
    return Entry(problem_id, title, story, family, choices, own_games, written, shares, dropped, style, rules)


def _games(keys: Keys, family: Family, style: Style, folder: Path) -> tuple[Choices, tuple[OwnGame, ...]]:
    options = {key: value for key, value in keys.left.items() if key not in PROBLEM_KEYS}
    own_games = keys.take("game", lambda value: read_own_games(value, family, style, folder), ())
    if own_games and (idle := [name for name in options if name not in family.kind.own_options]):
        raise InputError(f'{listed(idle)} cannot shape a game that is given. Remove that, or remove "game".')
    if isinstance(sides := options.get("size"), list) and len(sides) == 2 and all(type(n) is int for n in sides):
        raise InputError(f'size: a list means "draw one". For rows and columns, write size = "{sides[0]}x{sides[1]}".')
    choices = family.choices(options, checked=not own_games)
    for size in () if own_games else choices.get("size", ()):
        if family.read:
            _check_labels(style, size)
    return choices, own_games


def _marking(marking: MarkingTable, table: object) -> MarkingTable:
    for name in settings.table(table).keys() & set(WHOLE_SUBMISSION):
        raise InputError(f"{name} holds for the whole assignment. Move it to [marking], above the problems.")
    return settings.updated(marking, table)


def _written_parts(tables: object) -> dict[str, WrittenPart]:
    parts: dict[str, WrittenPart] = {}
    for table in tables if isinstance(tables, list) else [tables]:
        keys = Keys(table)
        keys.allow_only(("id", "prompt", "answer", "lines"))
        part = WrittenPart(
            keys.require("id", settings.name, 'id = "why"'),
            keys.require("prompt", settings.prose, 'prompt = "Explain why."'),
            keys.take("answer", settings.prose, ""),
            keys.take("lines", settings.whole(1, 25), 5),
        )
        if part.id.casefold() in map(str.casefold, parts):
            raise InputError(f"two parts have the id {quoted(part.id)}. Give each its own.")
        parts[part.id] = part
    return parts


def _parts(given: tuple[str, ...] | None, samples: Samples | None, written: Mapping[str, object]) -> list[str]:
    """Written parts come last, unless `parts` places them. One keeps its id if a borrowed part has the same."""
    own, taken = list(listed_parts(samples.family)) if samples else [], [part.casefold() for part in written]
    for part in written:
        if part.casefold() in own:
            raise InputError(f"written: the family has a part named {quoted(part)}. Give yours another id.")
    known = [part for part in dict.fromkeys([*own, *(samples.loans if samples else ())]) if part not in taken]
    with at("parts"):
        parts = list(given if given is not None else samples.default_parts() if samples else ())
        parts += [part for part in written if part not in parts]
        for part in parts:
            if part not in known and part not in written:
                raise unknown("part", part, [*known, *written])
        if not 0 < len(parts) <= MAX_PARTS:
            raise InputError(f"ask from 1 to {MAX_PARTS} parts. Choose from: {', '.join(known)}.")
        if samples:
            samples.check([part for part in parts if part not in written])
    return parts


def _dropped(value: object, parts: list[str]) -> tuple[str, ...]:
    dropped = (tuple(parts) if value else ()) if isinstance(value, bool) else settings.names(value)
    for part in dropped:
        if part not in parts:
            raise unknown("part", part, parts)
    return dropped


def _weights(value: object, parts: list[str]) -> dict[str, Exact]:
    if isinstance(value, list):
        if len(value) != len(parts):
            raise InputError(f"give one weight for each of {listed(parts)}, or name them: {{ {parts[0]} = 2 }}.")
        value = dict(zip(parts, value, strict=True))
    weights: dict[str, Exact] = dict.fromkeys(parts, 1)
    for part, weight in settings.table(value).items():
        if part not in parts:
            raise unknown("part", part, parts)
        with at(part):
            weights[part] = settings.amount(weight)
    if not any(weights.values()):
        raise InputError("all are zero. Give some part a weight, or set points = 0.")
    return weights


def _check_labels(style: Style, size: settings.Size) -> None:
    zeros = ((0,) * size.cols,) * size.rows
    with at("style"):
        check_labels(style.board(style.labelled(Game.numbered(zeros))))
