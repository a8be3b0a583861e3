"""Whatever a family draws, as stored data and as the games that it holds."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from typing import Any, TypeVar

import msgspec

from grader.board import NO_GAME
from solver.exact import Exact, simplest
from solver.game import Game

T = TypeVar("T")


def encode(value: object) -> bytes:
    """Fractions are stored as text."""
    return msgspec.json.encode(value, enc_hook=str)


def decode(data: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(data, type=kind, dec_hook=_exact)


def _exact(kind: type, value: object) -> Exact:
    if type(value) is int:
        return value
    if not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", str(value)):
        raise ValueError("Expected a fraction")
    return simplest(Fraction(str(value)))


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


def with_games(drawn: Any, change: Callable[[Game], Game]) -> Any:
    if isinstance(drawn, Game):
        return change(drawn)
    if not is_dataclass(drawn) or isinstance(drawn, type) or not any(games_in(drawn)):
        return drawn
    return replace(drawn, **{field.name: with_games(getattr(drawn, field.name), change) for field in fields(drawn)})
