"""Games as JSON: one object, an array of them, or JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from inputs.errors import InputError, at, unknown
from inputs.phrasing import counted, quoted
from solver.exact import exact
from solver.strategic.game import Game, Matrix, numbered_labels
from solver.strategic.many_players import StrategicGame, ThreePlayerGame, check_size

MAX_STRATEGIES = 100
# For each of three players, the field of her labels and the letter that they start with by default.
THREE_SIDES = {"rows": "R", "cols": "C", "matrices": "M"}

_FIELDS = ("rows", "cols", "row_payoffs", "col_payoffs")
_NOTES = ("players", "title", "name", "source", "comment", "description")
_EXAMPLE = '{"rows": ["Up", "Down"], "cols": ["Left", "Right"], "row_payoffs": [[2, 0], [0, 1]]}'
_EXAMPLE_OF_THREE = '{"payoffs": [[[[1, 1, 1], [0, 2, 0]], [[2, 0, 0], [1, 1, 3]]], ...]}'
# Between games there may also be comments, and the fences of a Markdown block.
_SPACE = re.compile(r"(?:\s+|(?://|#|```).*)*")


def json_objects(text: str) -> Iterator[tuple[str, dict[str, object]]]:
    """Each object with its line."""
    if re.fullmatch(r"\s*(?:\[\s*\]\s*)?", text):
        raise InputError(f"this holds no game. A game looks like {_EXAMPLE}")
    for line, value in _json_values(text):
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, dict):
                raise InputError(f"line {line}: this is not a game. A game looks like {_EXAMPLE}")
            yield f"line {line}", item


def game_from_json(value: object) -> Game:
    """The game in a JSON object, or under its key `game`."""
    if isinstance(value, dict) and "game" in value:
        value = value["game"]
    if not isinstance(value, dict):
        raise InputError(f"this is not a game. A game looks like {_EXAMPLE}")
    # A misspelt "col_payoffs" would silently make the game zero-sum.
    _check_fields(value, _FIELDS)
    if "row_payoffs" not in value:
        raise InputError(f'"row_payoffs" is missing. A game looks like {_EXAMPLE}')
    with at("row_payoffs"):
        row_payoffs = _matrix(value["row_payoffs"])
    height, width = len(row_payoffs), len(row_payoffs[0])
    with at("col_payoffs"):
        col_payoffs = None if value.get("col_payoffs") is None else _matrix(value["col_payoffs"])
        if col_payoffs and (len(col_payoffs), len(col_payoffs[0])) != (height, width):
            raise InputError(f'give it the same shape as "row_payoffs", which is {height} rows of {width} payoffs.')
    with at("rows"):
        rows = _labels(value.get("rows"), "R", height)
    with at("cols"):
        cols = _labels(value.get("cols"), "C", width)
    return Game(rows, cols, row_payoffs, col_payoffs)


def game_to_json(game: Game) -> dict[str, object]:
    matrices = {"row_payoffs": game.row_payoffs, "col_payoffs": game.col_payoffs}
    labels = {"rows": list(game.rows), "cols": list(game.cols)}
    return labels | {name: _as_lists(matrix) for name, matrix in matrices.items() if matrix}


def three_players_from_json(value: dict[str, object]) -> ThreePlayerGame:
    _check_fields(value, (*THREE_SIDES, "payoffs"))
    with at("payoffs"):
        payoffs = _matrices(value.get("payoffs"))
    labels = []
    for (key, prefix), count in zip(THREE_SIDES.items(), map(len, (payoffs[0], payoffs[0][0], payoffs)), strict=True):
        with at(key):
            labels.append(_labels(value.get(key), prefix, count))
    return ThreePlayerGame(tuple(labels), payoffs)


def three_players_to_json(game: StrategicGame) -> dict[str, object]:
    if len(game.labels) != len(THREE_SIDES):
        raise InputError(f"the game has {len(game.labels)} players, but at most 3 are allowed here. Use another game.")
    return dict(zip(THREE_SIDES, map(list, game.labels), strict=True)) | {"payoffs": _as_lists(game.payoffs)}


def player_names(value: object) -> tuple[str, str]:
    """Read the `players` of a game of two."""
    if isinstance(value, list | tuple) and len(value) == 2 and all(isinstance(name, str) for name in value):
        first, second = (" ".join(name.split()) for name in value)
        if first and second and first.casefold() != second.casefold():
            return first, second
    raise InputError('give "players" two different names, as in ["Entrant", "Incumbent"].')


def _as_lists(payoffs: object) -> object:
    if isinstance(payoffs, tuple):
        return list(map(_as_lists, payoffs))
    return payoffs if isinstance(payoffs, int) else str(payoffs)


def _check_fields(value: dict[str, object], known: Sequence[str]) -> None:
    for key in value:
        if key not in (*known, *_NOTES):
            raise unknown("field", str(key), known)


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    # Numbers stay text until `exact` has checked their size.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object)
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            with at(f"line {line}"):
                value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {error.lineno}, column {error.colno}: this is not JSON ({error.msg}). Check the commas and "
                'brackets, and put straight quotes around labels and fractions ("1/3").'
            ) from None
        except RecursionError:
            raise InputError(
                f"line {line}: there are too many brackets inside each other. A game looks like {_EXAMPLE}"
            ) from None
        yield line, value


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"{quoted(key)} is given twice. Keep one.")
    return dict(pairs)


def _matrix(value: object) -> Matrix:
    if not (isinstance(value, list | tuple) and value and all(isinstance(v, list | tuple) and v for v in value)):
        raise InputError("write a list of rows, each a list of payoffs, such as [[2, 0], [0, 1]].")
    _check_count(max(len(value), len(value[0])))
    matrix = []
    for number, line in enumerate(value, 1):
        with at(f"row {number}"):
            if len(line) != len(value[0]):
                raise InputError(
                    f"it has {counted(len(line), 'payoff')}, but row 1 has {len(value[0])}. Give every row the same "
                    "number of payoffs."
                )
            matrix.append(tuple(exact(payoff) for payoff in line))
    return tuple(matrix)


def _matrices(value: object) -> Any:
    """Read a list of matrices with three payoffs in each cell. The first matrix sets the size of the others."""
    counts, first = [], value
    for _ in THREE_SIDES:
        counts.append(len(first) if isinstance(first, list | tuple) else 0)
        first = first[0] if isinstance(first, list | tuple) and first else None
    _check_count(max(counts))
    check_size(counts)
    return _nested(value, [*counts, 3], ("matrix", "row", "column", "payoff"))


def _nested(value: object, counts: Sequence[int], names: Sequence[str]) -> Any:
    if not counts:
        return exact(value)
    if not (isinstance(value, list | tuple) and 0 < len(value) == counts[0]):
        raise InputError(
            "give a matrix for each strategy of the third player. The matrices need the same size, and three payoffs "
            f"in each cell, as in {_EXAMPLE_OF_THREE}."
        )
    items = []
    for number, item in enumerate(value, 1):
        with at(f"{names[0]} {number}"):
            items.append(_nested(item, counts[1:], names[1:]))
    return tuple(items)


def _check_count(strategies: int) -> None:
    if strategies > MAX_STRATEGIES:
        raise InputError(f"a player can have at most {MAX_STRATEGIES} strategies. Use a smaller game.")


def _labels(value: object, prefix: str, count: int) -> tuple[str, ...]:
    if value is None:
        return numbered_labels(prefix, count)
    if not isinstance(value, list | tuple) or not all(type(label) in (str, int) for label in value):
        raise InputError('write a list of labels, such as ["Up", "Down"].')
    labels = tuple(" ".join(str(label).split()) for label in value)
    if len(labels) != count:
        raise InputError(f"it has {counted(len(labels), 'label')}, but the payoffs need {count}. Make them agree.")
    for label, times in Counter(labels).items():
        if not label or not label.isprintable():
            raise InputError(
                "a label is empty or holds a character that cannot be printed. Give every strategy a name."
            )
        if times > 1:
            raise InputError(f"two strategies are called {quoted(label)}. Give each strategy its own label.")
    return labels
