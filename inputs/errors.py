"""The errors that a user can meet."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from inputs.phrasing import quoted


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


def unknown(what: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest as a guess."""
    known = list(choices)
    guesses = get_close_matches(name[:100].lower(), known, n=1)
    guess = f" Did you mean {quoted(guesses[0])}?" if guesses else ""
    return InputError(f"there is no {what} {quoted(name)}.{guess} Choose from: {', '.join(known)}.")
