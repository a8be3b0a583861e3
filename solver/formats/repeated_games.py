"""Repeated and stochastic games as JSON objects."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from inputs.errors import InputError, at, unknown
from inputs.phrasing import counted, quoted
from solver.dynamics.for_ever import Trigger, triggers
from solver.dynamics.stochastic import State, StochasticGame
from solver.dynamics.twice import Pair, Plan
from solver.exact import Exact, exact
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_from_json, game_to_json
from solver.strategic.game import PLAYERS, Cell, Game

T = TypeVar("T")

LARGEST_STAGE, LONGEST_LIST, LARGEST_STATE, MOST_STATES = 5, 6, 3, 3

_BESIDE_THE_MATRIX = ("discount", "plan", "cycle", "agreed", "punishment", "averages")
_MATRIX_FIELDS = ("rows", "cols", "row_payoffs", "col_payoffs")
_NOTES = ("players", "title", "name", "source", "comment", "description")


@dataclass(frozen=True)
class Repetition:
    """A stage game, with whatever its author has fixed about its repetition."""

    game: Game
    discount: Exact | None = None
    plan: Plan | None = None
    cycle: tuple[Cell, ...] = ()
    trigger: Trigger | None = None
    averages: tuple[Pair, ...] = ()


def discount_factor(value: object) -> Exact:
    if not 0 < (number := exact(value)) < 1 or number.denominator > 100:
        raise InputError(
            f'{quoted(value)} is not valid. Write a number between 0 and 1, such as 0.9 or "2/3", with a denominator '
            "of at most 100."
        )
    return number


def _field(table: Mapping[str, Any], key: str, parse: Callable[[Any], T]) -> T | None:
    with at(key):
        return parse(table[key]) if key in table else None


def _table(value: object, known: Collection[str], needed: Sequence[str], example: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"write a table with lines such as {example}.")
    for key in value:
        if key not in known:
            raise unknown("field", str(key), known)
    for key in needed:
        if key not in value:
            raise InputError(f"{quoted(key)} is missing. Write lines such as {example}.")
    return value


def _two(value: object, what: str) -> list[str]:
    """Read a list of two things, or a text such as "Up, Left"."""
    items = value.strip().removeprefix("(").removesuffix(")").split(",") if isinstance(value, str) else value
    if not isinstance(items, list) or len(items) != len(PLAYERS):
        raise InputError(f"{quoted(value)} is not valid. Write {what}.")
    return [" ".join(str(item).split()) for item in items]


def _cell(value: object, game: Game) -> Cell:
    labels = _two(value, f'a row and then a column, as in "{game.rows[0]}, {game.cols[0]}"')
    for player, side in zip(PLAYERS, ("row", "column"), strict=True):
        if labels[player] not in game.labels(player):
            raise unknown(side, labels[player], game.labels(player))
    return game.rows.index(labels[0]), game.cols.index(labels[1])


def cell_to_json(game: Game, cell: Cell) -> list[str]:
    return [game.rows[cell[0]], game.cols[cell[1]]]


def _pair(value: object) -> Pair:
    first, second = map(exact, _two(value, 'two payoffs, as in "3, 1.5"'))
    return first, second


def _several(value: object, parse: Callable[[object], T]) -> tuple[T, ...]:
    if not isinstance(value, list) or not 1 <= len(value) <= LONGEST_LIST:
        raise InputError(f"write a list of 1 to {LONGEST_LIST} entries, in square brackets.")
    return tuple(map(parse, value))


def _plan(value: object, game: Game) -> Plan:
    table = _table(value, Plan._fields, Plan._fields[:2], 'first = "Up, Left" and second = "Down, Right"')
    cells = {key: _field(table, key, lambda each: _cell(each, game)) for key in Plan._fields}
    return Plan(*(cell or _cell(table["second"], game) for cell in cells.values()))


def _trigger(table: Mapping[str, Any], game: Game) -> Trigger | None:
    agreed, punishment = (_field(table, key, lambda each: _cell(each, game)) for key in Trigger._fields)
    if not (agreed or punishment):
        return None
    if not (agreed and punishment):
        raise InputError('"agreed" and "punishment" are used together. Give both, or neither.')
    if Trigger(agreed, punishment) not in triggers(game):
        raise InputError(
            '"punishment" has to be a Nash equilibrium of the matrix. "agreed" has to be a cell that is not an '
            "equilibrium, and that pays both players more than the punishment. Choose other cells."
        )
    return Trigger(agreed, punishment)


def repetition_from(source: Source) -> Repetition:
    table: dict[str, Any] = source if isinstance(source, dict) else {}
    if table.keys().isdisjoint(("game", "tree", "moves")):
        fields = {key: table[key] for key in table if key not in _NOTES}
        _table(fields, ("payoffs", *_MATRIX_FIELDS, *_BESIDE_THE_MATRIX), (), "")
    game = as_game({key: table[key] for key in table if key not in _BESIDE_THE_MATRIX} if table else source)
    if not all(2 <= len(game.labels(player)) <= LARGEST_STAGE for player in PLAYERS):
        raise InputError(
            f"the matrix of a repeated game can be from 2x2 to {LARGEST_STAGE}x{LARGEST_STAGE}. Use a matrix of such "
            "a size."
        )
    return Repetition(
        game,
        _field(table, "discount", discount_factor),
        _field(table, "plan", lambda value: _plan(value, game)),
        _field(table, "cycle", lambda value: _several(value, lambda each: _cell(each, game))) or (),
        _trigger(table, game),
        _field(table, "averages", lambda value: _several(value, _pair)) or (),
    )


def _state_name(value: object) -> str:
    """Read a state's name. A bare number could not be told from a value, so state 2 is called S2."""
    name = " ".join(str(value).split())
    return f"S{name}" if name.isdecimal() else name


def _spread(value: object, names: Sequence[str]) -> tuple[Exact, ...]:
    """Read the next state: its name, a table of probabilities by name, or a list of them in order."""
    if isinstance(value, list) and len(value) == len(names):
        value = dict(zip(names, value, strict=True))
    given = {value: 1} if isinstance(value, str | int) else value
    if not isinstance(given, dict):
        raise InputError(f'name a state, or give a probability for each, as in {{ "{names[0]}" = "1/2", ... }}.')
    for name in map(_state_name, given):
        if name not in names:
            raise unknown("state", name, names)
    chances = tuple(sum(exact(given[key]) for key in given if _state_name(key) == name) for name in names)
    if min(chances) < 0 or sum(chances) != 1:
        raise InputError('the probabilities have to add up to 1, and none can be negative. Write a third as "1/3".')
    return chances


def _state(table: Mapping[str, Any], name: str, names: Sequence[str]) -> State:
    stage = game_from_json({key: table[key] for key in _MATRIX_FIELDS if key in table})
    height, width = len(stage.rows), len(stage.cols)
    if max(height, width) > LARGEST_STATE:
        raise InputError(f"a state's matrix can be up to {LARGEST_STATE}x{LARGEST_STATE}. Use a smaller one.")
    if stage.single_entry:
        stage = stage.with_payoffs(stage.row_payoffs, tuple(tuple(-x for x in line) for line in stage.row_payoffs))
    following = table.get("next", name)
    lines = following if isinstance(following, list) else [[following] * width] * height
    if [len(line) if isinstance(line, list) else 0 for line in lines] != [width] * height:
        raise InputError(f"next: give it the same shape as the payoffs, which is {counted(height, 'row')} of {width}.")

    def spread(i: int, j: int) -> tuple[Exact, ...]:
        with at(f"next: row {i + 1}, column {j + 1}"):
            return _spread(lines[i][j], names)

    return State(name, stage, tuple(tuple(spread(i, j) for j in range(width)) for i in range(height)))


def stochastic_from(value: object) -> tuple[StochasticGame, tuple[Cell | None, ...]]:
    """Read a game, and the cell that each state's `play` names."""
    example = 'discount = "2/3", and a table under "states" for each state'
    table = _table(value, ("discount", "states", *_NOTES), ("discount", "states"), example)
    if not isinstance(table["states"], list) or not 2 <= len(table["states"]) <= MOST_STATES:
        raise InputError(f"states: give a list of 2 or {MOST_STATES} states, each under [[problem.game.states]].")
    with at("states"):
        known, example = ("name", "payoffs", *_MATRIX_FIELDS, "next", "play"), 'name = "Boom" and payoffs = [["3, 1"]]'
        tables = [_table(each, known, ("name",), example) for each in table["states"]]
        names = [_state_name(each["name"]) for each in tables]
        if len(set(map(str.casefold, names))) < len(names):
            raise InputError("two states have the same name. Give each state its own name.")
    states, played = [], []
    for name, each in zip(names, tables, strict=True):
        with at(f"the state {quoted(name)}"):
            if "payoffs" in each or "row_payoffs" not in each:
                raise InputError('give its payoffs row by row, each cell in quotes, as in payoffs = [["3, 1"]].')
            states.append(_state(each, name, names))
            played.append(_field(each, "play", lambda cell: _cell(cell, states[-1].stage)))
    if not any(state.has_choice for state in states):
        raise InputError("nobody has a choice in any state. Give at least one state a matrix with several cells.")
    with at("discount"):
        return StochasticGame(tuple(states), discount_factor(table["discount"])), tuple(played)


def stochastic_to_json(game: StochasticGame, profile: Sequence[Cell]) -> dict[str, Any]:
    states = [
        {"name": state.name, **game_to_json(state.stage), "play": cell_to_json(state.stage, cell)}
        | {"next": [[list(map(str, spread)) for spread in line] for line in state.chances]}
        for state, cell in zip(game.states, profile, strict=True)
    ]
    return {"discount": str(game.discount), "states": states}
