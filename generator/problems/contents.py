"""What a problem holds: the value that a build stores, and the games in it."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

import msgspec

from generator.problems.problem import Problem
from grader.issued.encoding import encode
from solver.formats.json_games import game_to_json
from solver.strategic.game import Game

T = TypeVar("T")


def stored(problem: Problem) -> Any:
    """Give what a build stores of a problem: its fields, or the value of its only one."""
    first, *others = fields(problem)
    return problem if others else getattr(problem, first.name)


def fingerprint(problem: Problem) -> bytes:
    """Give a digest that is the same for two problems with the same `game` or `tree`, whatever is asked about it."""
    drawn = stored(problem)
    return hashlib.blake2b(encode(getattr(drawn, "game", getattr(drawn, "tree", drawn))), digest_size=16).digest()


def games_in(drawn: object) -> Iterator[Game]:
    if isinstance(drawn, Game):
        yield drawn
    elif is_dataclass(drawn):
        for field in fields(drawn):
            yield from games_in(getattr(drawn, field.name))


def first_game(drawn: object) -> Game | None:
    return next(games_in(drawn), None)


def as_json(drawn: object) -> Any:
    """Its matrix if it has one, or else its own fields."""
    return next(map(game_to_json, games_in(drawn)), None) or msgspec.json.decode(encode(drawn))


def with_games(drawn: T, change: Callable[[Game], Game]) -> T:
    if isinstance(drawn, Game):
        return cast(T, change(drawn))
    if not is_dataclass(drawn) or isinstance(drawn, type) or not any(games_in(drawn)):
        return drawn
    return replace(drawn, **{field.name: with_games(getattr(drawn, field.name), change) for field in fields(drawn)})
