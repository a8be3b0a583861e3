"""Putting the course's currency into a story, where `<<currency>>` is its name and `<<money(x)>>` is an amount."""

import re
from collections.abc import Collection
from typing import Any, TypeVar, cast

from grader.reading.units import SCALES

T = TypeVar("T")

_SIGNS = {"dollars": "$", "pounds": "£", "euros": "€", "yen": "¥"}
_NAME = re.compile(r"<< *currency *>>")
_AMOUNT = re.compile(
    rf"<< *money(?P<formula>\((?:(?!<<|>>).)*\)) *>>(?P<scale>\s+(?:{'|'.join(SCALES)})\b)?", re.DOTALL
)


def in_currency(settings: T, currency: str, numbers: Collection[str]) -> T:
    """Give a problem's settings as if they had been typed in this currency.

    A currency that has no sign is named after the amount, as in "40 million rupees". If one of the story's `numbers`
    is called `money` or `currency`, that word keeps its meaning.
    """

    def amount(match: re.Match[str]) -> str:
        number, sign = f"<<{match['formula'][1:-1]}>>{match['scale'] or ''}", _SIGNS.get(currency.casefold())
        return sign + number if sign else f"{number} {currency}"

    def converted(value: Any) -> Any:
        if isinstance(value, dict):
            return {converted(key): converted(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(converted, value))
        if isinstance(value, str):
            value = value if "money" in numbers else _AMOUNT.sub(amount, value)
            return value if "currency" in numbers else _NAME.sub(currency, value)
        return value

    return cast(T, converted(settings))
