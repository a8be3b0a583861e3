"""One `[[problem]]` of an assignment, read and checked."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from generator import settings
from generator.family import Choices, Family, family_named
from generator.marking_settings import WHOLE_SUBMISSION, MarkingTable
from generator.settings import Keys, settings_of
from generator.style import Style, unusable_label
from grader.rules import Rules
from solver.errors import InputError, at, listed, quoted, unknown
from solver.exact import Exact, simplest
from solver.formats.json_games import game_from_json, game_to_json, read_games
from solver.game import Game

MAX_PARTS = 26
OWN_SIZES = range(2, 21)

_KEYS = ("id", "family", "title", "story", "points", "parts", "weights", "drop", "written", "game", "style", "marking")


@dataclass(frozen=True)
class WrittenPart:
    id: str
    prompt: str
    answer: str
    lines: int


@dataclass(frozen=True)
class OwnGame:
    """`renamed` is the game with the labels that it came with, if those could not be used."""

    game: Game
    renamed: Game | None = None


@dataclass(frozen=True)
class Problem:
    """`points` holds every part in order. A dropped part stays in it, with none."""

    id: str
    title: str
    story: str
    family: Family[Any] | None
    choices: Choices
    own_games: tuple[OwnGame, ...]
    written: Mapping[str, WrittenPart]
    points: Mapping[str, Exact]
    dropped: tuple[str, ...]
    style: Style
    rules: Rules

    @property
    def recipe(self) -> dict[str, str]:
        """All that decides which games are drawn."""
        if self.family is None:
            return {"family": "none"}
        if self.own_games:
            games = [game_to_json(own.game) for own in self.own_games]
            return {"family": self.family.name, "game": json.dumps(games, ensure_ascii=False)}
        labels = {"row_labels": self.style.row_labels, "column_labels": self.style.column_labels}
        recipe = {name: ", ".join(map(str, values)) for name, values in (self.choices | labels).items()}
        return {"family": self.family.name} | recipe


def read_problem(keys: Keys, style: Style, marking: MarkingTable, folder: Path) -> Problem:
    problem_id = keys.require("id", settings.name, 'id = "dom"')
    written = keys.take("written", _written_parts, {})
    if written and keys.left.keys() <= set(_KEYS) - {"family", "game"}:
        family = None
    else:
        family = keys.require("family", family_named, 'family = "dominance"')
    keys.allow_only([*_KEYS, *(settings_of(family.defaults) if family else ())])
    style = keys.take("style", lambda table: settings.updated(style, table), style)
    rules = keys.take("marking", lambda table: _marking(marking, table), marking).rules
    parts = _parts(keys.take("parts", settings.names, None), family, written)
    dropped = keys.take("drop", lambda value: _dropped(value, parts), ())
    weights = keys.take("weights", lambda value: _weights(value, parts), dict.fromkeys(parts, 1))
    points = keys.take("points", settings.amount, 10)
    title, story = keys.take("title", settings.text(300), ""), keys.take("story", settings.prose, "")
    own_games = keys.take("game", lambda value: _own_games(value, family, style, parts, folder), ())
    if own_games and keys.left:
        raise InputError(f'{listed(keys.left)} cannot shape a game that is given. Remove that, or remove "game".')
    if isinstance(sides := keys.left.get("size"), list) and len(sides) == 2 and all(type(n) is int for n in sides):
        raise InputError(f'size: a list means "draw one". For rows and columns, write size = "{sides[0]}x{sides[1]}".')
    choices = family.choices(keys.left) if family and not own_games else {}
    for size in choices.get("size", ()):
        _check_labels(style, size)
    shares = {
        part: 0 if part in dropped else simplest(Fraction(points * weights[part]) / sum(weights.values()))
        for part in parts
    }
    return Problem(problem_id, title, story, family, choices, own_games, written, shares, dropped, style, rules)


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


def _parts(given: tuple[str, ...] | None, family: Family[Any] | None, written: Mapping[str, object]) -> list[str]:
    """Written parts come last, unless `parts` places them."""
    known = list(family.parts) if family else []
    for part in written:
        if part.casefold() in known:
            raise InputError(f"written: the family has a part named {quoted(part)}. Give yours another id.")
    parts = list(given if given is not None else family.default_parts if family else ())
    parts += [part for part in written if part not in parts]
    with at("parts"):
        for part in parts:
            if part not in known and part not in written:
                raise unknown("part", part, [*known, *written])
        if not 0 < len(parts) <= MAX_PARTS:
            raise InputError(f"ask from 1 to {MAX_PARTS} parts. Choose from: {', '.join(known)}.")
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
        if (label := unusable_label(style.board(style.labelled(Game.numbered(zeros))))) is not None:
            raise InputError(f"the label {quoted(label)} could be misread in an answer. Use a word or a letter.")


def _own_games(
    value: object, family: Family[Any] | None, style: Style, parts: list[str], folder: Path
) -> tuple[OwnGame, ...]:
    """A file, a table, or a list of these. With several games, each student gets one."""
    assert family
    games: list[Game] = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            games.append(game_from_json(item))
        else:
            games += read_games(folder / settings.text(1000, empty=False)(item).replace("\\", "/"))
    if not games:
        raise InputError('name a file, as in game = "park.json".')
    return tuple(_own_game(family.adopt(game), family, style, parts) for game in games)


def _own_game(game: Game, family: Family[Any], style: Style, parts: list[str]) -> OwnGame:
    if len(game.rows) not in OWN_SIZES or len(game.cols) not in OWN_SIZES:
        raise InputError(f"a sheet can hold games from 2x2 to {OWN_SIZES[-1]}x{OWN_SIZES[-1]}. Use another game.")
    own = OwnGame(style.labelled(game))
    if unusable_label(style.board(own.game)) is not None:
        own = OwnGame(Game.numbered(game.row_payoffs, game.col_payoffs), renamed=own.game)
    asked = family.questions(style.board(own.game))
    for part in parts:
        if part in family.parts and part not in asked:
            raise InputError(
                f"the part {quoted(part)} cannot be asked of this game ({family.parts[part].lower()}). "
                "Take it out of parts."
            )
    return own
