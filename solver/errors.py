"""The errors that a user can meet, and helpers for wording them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The message names the place, the fault and the remedy."""


class CheckError(Exception):
    """A game or a key that failed its verification. The fault is in a family, not in what the user typed."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def quoted(text: object, limit: int = 40) -> str:
    """Someone's text, cut short and made printable for a message."""
    shown = str(text)
    shown = shown if len(shown) <= limit else shown[: limit - 1] + "…"
    return '"' + "".join(c if c.isprintable() else " " for c in shown) + '"'


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def some_of(items: Sequence[str], most: int = 10) -> str:
    """`a, b and 40 more`."""
    return listed([*items[:most], *([f"{len(items) - most} more"] if len(items) > most else [])])


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 round`, `2 rounds`."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def unknown(what: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest as a guess."""
    known = list(choices)
    guesses = get_close_matches(name[:100].lower(), known, n=1)
    guess = f" Did you mean {quoted(guesses[0])}?" if guesses else ""
    return InputError(f"there is no {what} {quoted(name)}.{guess} Choose from: {', '.join(known)}.")
