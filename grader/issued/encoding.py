"""Frozen values as JSON, with their fractions kept exact."""

import re
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar, cast

import msgspec

from solver.exact import Exact, simplest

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


@lru_cache(maxsize=4096, typed=True)
def _exact(kind: type, value: object) -> Exact:
    number = value if type(value) is int else _fraction(str(value))
    return Fraction(number) if kind is Fraction else number


def _fraction(text: str) -> Exact:
    if not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        raise ValueError("Expected a fraction")
    return simplest(Fraction(text))
