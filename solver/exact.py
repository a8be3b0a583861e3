"""Exact numbers: reading them from settings and game files, and printing them."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from inputs.errors import InputError
from inputs.phrasing import quoted

if TYPE_CHECKING:
    Exact: TypeAlias = int | Fraction
else:

    class _TakesAnything(type):
        __instancecheck__ = staticmethod(id)

    class Exact(metaclass=_TakesAnything):
        """Stands for both at run time, since msgspec cannot load a union that holds a custom type.

        msgspec checks every number against it, which would be slow with `numbers.Rational`.
        """


MAX_DIGITS = 30

_DIGITS = rf"[0-9]{{1,{MAX_DIGITS}}}"
_NUMBER = re.compile(
    rf"[+-]?(?:{_DIGITS}/{_DIGITS}|(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][+-]?0?[12]?[0-9])?)"
)


def simplest(value: Exact) -> Exact:
    """`value` as an int if it is whole, since ints are many times faster than fractions."""
    return value.numerator if value.denominator == 1 else value


def exact(value: object) -> Exact:
    """An integer, a decimal or a text such as `"1/3"`, read without rounding."""
    text = ""
    if isinstance(value, str | int | float | Decimal | Fraction):
        text = re.sub(r"\s*/\s*", "/", str(value)[:200].strip().replace("−", "-"))
    if not _NUMBER.fullmatch(text) or re.search(r"/0+$", text):
        raise InputError(
            f"{quoted(value)} is not a number that can be used. "
            f'Write it like 3, -0.25 or "1/3", with at most {MAX_DIGITS} digits.'
        )
    return simplest(Fraction(text))


def decimal_places(value: Exact, most: int = 6) -> int | None:
    """The fewest decimal places that show `value` exactly, or None if it needs more than `most`."""
    return next((places for places in range(most + 1) if 10**places % value.denominator == 0), None)


@lru_cache(maxsize=1024, typed=True)
def rounded(value: Exact, places: int) -> str:
    """`value` to at most `places` decimal places, halves away from zero, without trailing zeros."""
    scale = 10**places
    above, below = value.as_integer_ratio()
    whole, rest = divmod((abs(above) * scale * 2 + below) // (2 * below), scale)
    digits = f"{whole}.{rest:0{places}}".rstrip("0").rstrip(".")
    return f"-{digits}" if above < 0 and digits != "0" else digits


def plain(value: Exact) -> str:
    """`value` exactly: as a decimal if it has a short one, or else as a fraction."""
    places = decimal_places(value) if value.denominator > 1 else 0
    return rounded(value, places) if places else str(value)


def to_two_places(value: Exact) -> str:
    """A rounded number says so and keeps its zeros, as "about 1.10" does, since 1.1 would be rounded too far."""
    text = rounded(value, 2)
    return f"about {Decimal(text):.2f}" if decimal_places(value, 2) is None else text
