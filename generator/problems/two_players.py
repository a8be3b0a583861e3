"""A course's names for the two players of a market or a bargain."""

from collections.abc import Iterable, Sequence

from generator.problems.questions import vector
from generator.problems.style import Style
from grader.reading.errors import UnreadableError


def two_players(style: Style, usual: tuple[str, str], symbols: Iterable[str]) -> tuple[str, str]:
    """Give the course's names, unless an answer could confuse them with a number, a symbol or the other player."""
    names = style.players_or(usual)
    is_symbol = not set(map(str.casefold, symbols)).isdisjoint(map(str.casefold, names))
    is_clear = not (is_symbol or _are_crossed(names, usual))
    return names if names != usual and is_clear and _are_readable(names) else usual


def former_names(names: Sequence[str], usual: Sequence[str]) -> list[tuple[str, ...]]:
    """Give the usual name of each renamed player as a spelling, since answers from before the renaming have it."""
    taken = [name.casefold() for name in names]
    return [() if {old.casefold(), old.casefold().split()[0]} & {*taken} else (old,) for old in usual]


def _are_crossed(names: tuple[str, str], usual: tuple[str, str]) -> bool:
    """Tell whether a usual name could mean either player, as A could if they are Bob and Ann."""
    pairs = [(name.casefold(), other.casefold()) for name, other in zip(names, reversed(usual), strict=True)]
    return any(name == other for name, other in pairs) or all(name[0] == other for name, other in pairs)


def _are_readable(names: tuple[str, str]) -> bool:
    first, second = names
    question = vector({first: 3, second: 5})
    texts = (f"{first}: 3; {second}: 5", f"{second} 5, {first} 3")
    try:
        is_read = all(question.read(text) == question.read("3, 5") for text in texts)
    except UnreadableError:
        return False
    return is_read and all(name[0].isalpha() for name in names)
