"""Whatever a family draws, as stored data and as the games that it holds."""

import hashlib
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar, cast

import msgspec

from grader.board import NO_GAME
from solver.exact import Exact, simplest
from solver.formats.json_games import game_to_json
from solver.game import Game

T = TypeVar("T")


def encode(value: object) -> bytes:
    """Fractions are stored as text."""
    return msgspec.json.encode(value, enc_hook=str)


def decode(data: bytes, kind: type[T]) -> T:
    decoded: T = _decoder(cast(Hashable, kind)).decode(data)
    return decoded


@lru_cache(maxsize=64)
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_exact)


def _exact(kind: type, value: object) -> Exact:
    return value if type(value) is int else _fraction(str(value))


@lru_cache(maxsize=1024)
def _fraction(text: str) -> Exact:
    if not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        raise ValueError("Expected a fraction")
    return simplest(Fraction(text))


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
