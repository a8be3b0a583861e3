"""Whatever a family draws, as stored data and as the games that it holds."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

import msgspec

from grader.board import NO_GAME
from grader.issued.encoding import encode
from solver.formats.json_games import game_to_json
from solver.strategic.game import Game


def fingerprint(drawn: object) -> bytes:
    """The same for two draws that hold the same `game` or `tree`, whatever is asked about it."""
    return hashlib.blake2b(encode(getattr(drawn, "game", getattr(drawn, "tree", drawn))), digest_size=16).digest()


def games_in(drawn: object) -> Iterator[Game]:
    if isinstance(drawn, Game):
        yield drawn
    elif is_dataclass(drawn):
        for field in fields(drawn):
            yield from games_in(getattr(drawn, field.name))


def first_game(drawn: object) -> Game:
    return next(games_in(drawn), NO_GAME.game)


def as_json(drawn: object) -> Any:
    """Its matrix if it has one, or else its own fields."""
    return next(map(game_to_json, games_in(drawn)), None) or msgspec.json.decode(encode(drawn))


def with_games(drawn: Any, change: Callable[[Game], Game]) -> Any:
    if isinstance(drawn, Game):
        return change(drawn)
    if not is_dataclass(drawn) or isinstance(drawn, type) or not any(games_in(drawn)):
        return drawn
    return replace(drawn, **{field.name: with_games(getattr(drawn, field.name), change) for field in fields(drawn)})
