"""Signalling games as tables of TOML or JSON."""

from itertools import combinations
from typing import Any

from inputs.errors import InputError, at, unknown
from inputs.phrasing import quoted
from solver.exact import Exact, exact
from solver.information.signalling import BOTH, Payoffs, SignallingGame

_LONGEST_NAME = 20
_NAMES = ("types", "messages", "actions")
_FIELDS = (*_NAMES, "chances", "payoffs")
# An assignment has already split cells such as "3, 1" into these two tables.
_HALVES = ("row_payoffs", "col_payoffs")
_NOTES = ("players", "title", "name", "source", "comment", "description")
_SHAPE = (
    'give a row for each of the two types. Each row needs four cells such as "3, 1". The first two cells are for the '
    "first message, with each action in turn, and the last two are for the second message."
)


def signalling_from_json(table: object) -> SignallingGame:
    """Read the game in a table, or under its key `game`."""
    if isinstance(table, dict) and "game" in table:
        table = table["game"]
    if not isinstance(table, dict):
        raise InputError(f"this is not a signalling game. Give a table with the fields {', '.join(_FIELDS)}.")
    for key in table:
        if key not in (*_FIELDS, *_HALVES, *_NOTES):
            raise unknown("field", str(key), _FIELDS)
    with at("chances"):
        prior = _prior(table.get("chances"))
    with at("payoffs"):
        if "payoffs" in table:
            pairs = [list(map(_pair, row)) for row in _rows(table["payoffs"])]
            sender, receiver = (_payoffs([[pair[n] for pair in row] for row in pairs]) for n in BOTH)
        else:
            sender, receiver = (_payoffs(table.get(half)) for half in _HALVES)
    names = {}
    for key in _NAMES:
        with at(key):
            names[key] = _names(table[key]) if key in table else getattr(SignallingGame, key)
    every = [(key.removesuffix("s"), name) for key, side in names.items() for name in side]
    for (kind, name), (other_kind, other) in combinations(every, 2):
        if name.casefold() == other.casefold():
            example = f", as in {quoted(f'{name} {kind}')}" if kind != other_kind else ""
            raise InputError(
                f"{kind}s: the {kind} {quoted(name)} and the {other_kind} {quoted(other)} have the same name, so an "
                f"answer could be misread. Rename the {kind}{example}."
            )
    return SignallingGame(prior, sender, receiver, **names)


def signalling_to_json(game: SignallingGame) -> dict[str, object]:
    cells = [(message, action) for message in BOTH for action in BOTH]
    payoffs = [[f"{game.sender[t][m][a]}, {game.receiver[t][m][a]}" for m, a in cells] for t in BOTH]
    names = {key: list(getattr(game, key)) for key in _NAMES}
    return {**names, "chances": [str(game.prior), str(1 - game.prior)], "payoffs": payoffs}


def _prior(value: object) -> Exact:
    chances = list(map(exact, value)) if isinstance(value, list) and len(value) == 2 else []
    if sum(chances) != 1 or min(chances) <= 0:
        raise InputError(
            'give the probability of each type. The two have to be above 0 and add up to 1, as in ["1/3", "2/3"].'
        )
    return chances[0]


def _rows(value: object) -> list[list[Any]]:
    if not isinstance(value, list) or [len(row) if isinstance(row, list) else 0 for row in value] != [4, 4]:
        raise InputError(_SHAPE)
    return value


def _pair(cell: object) -> list[object]:
    pair: object = cell.strip("() ").split(",") if isinstance(cell, str) else cell
    if not isinstance(pair, list) or len(pair) != 2:
        raise InputError(
            f"{quoted(cell)} is not two payoffs. Write the sender's payoff and then the receiver's, as in \"3, 1\"."
        )
    return pair


def _payoffs(value: object) -> Payoffs:
    return tuple((tuple(map(exact, row[:2])), tuple(map(exact, row[2:]))) for row in _rows(value))


def _names(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) != 2 or not all(isinstance(name, str) for name in value):
        raise InputError('give exactly two names, each in quotes, as in ["Weak", "Strong"].')
    names = tuple(" ".join(name.split()) for name in value)
    if not all(0 < len(name) <= _LONGEST_NAME for name in names):
        raise InputError(f"a name needs from 1 to {_LONGEST_NAME} characters, so that the figure fits the page.")
    return names
