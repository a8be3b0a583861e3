"""Reading and writing games with private information: matrices with a prior, and a matrix with a mediator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from inputs.errors import InputError, at, unknown
from inputs.phrasing import counted, quoted
from solver.exact import Exact, exact
from solver.formats.game_files import Source
from solver.formats.json_games import game_from_json, game_to_json, player_names
from solver.information.bayesian import BayesianGame
from solver.information.correlated import MediatedGame
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game, negated

INFORMED = ("column", "row", "nobody", "both")
MOST_STATES, MOST_PLANS, MOST_CELLS = 4, 9, 36
MOST_RECOMMENDATIONS = 5

_LONGEST_NAME = 30
_FIELDS = ("informed", "matrices", "rows", "cols", "profile", "players", "title", "source", "comment", "description")
_EXAMPLE = '{ name = "Strong", probability = "1/3", row_payoffs = [[2, 0], [0, 1]], col_payoffs = [[1, 0], [0, 2]] }'


@dataclass(frozen=True)
class NamedBayesianGame:
    """`names` are the row player's types and then the column player's, or the matrices if nobody has types.

    `profile` is the one whose priors are asked for, if the instructor has chosen it.
    """

    model: BayesianGame
    names: tuple[str, ...]
    profile: tuple[tuple[int, ...], tuple[int, ...]] | None


def check_plans(actions: Sequence[int], counts: Sequence[int]) -> None:
    """Refuse a game whose expected-payoff matrix would not fit on a page."""
    rows, cols = (each**count for each, count in zip(actions, counts, strict=True))
    if max(rows, cols) > MOST_PLANS or rows * cols > MOST_CELLS:
        raise InputError(
            f"the matrix of expected payoffs would be {rows}x{cols}, but it can have at most {MOST_PLANS} strategies "
            f"for a player and {MOST_CELLS} cells. Use fewer types or fewer actions."
        )


def bayesian_from_json(source: Source) -> NamedBayesianGame:
    table = _table(source, "matrices", f"Give a list of matrices, each like {_EXAMPLE}.")
    for key in table:
        if key not in _FIELDS:
            raise unknown("field", str(key), _FIELDS[:6])
    with at("informed"):
        informed = _informed(table)
    with at("matrices"):
        entries = table["matrices"]
        if not (isinstance(entries, list) and 2 <= len(entries) <= MOST_STATES):
            raise InputError(f"give from 2 to {MOST_STATES} matrices, each like {_EXAMPLE}.")
        states: dict[tuple[str, ...], tuple[Exact, Game]] = {}
        for number, entry in enumerate(entries, 1):
            with at(f"matrix {number}"):
                name, chance, game = _state(entry, table, 1 + (informed == "both"))
                if name in states:
                    raise InputError("an earlier matrix has this name. Give each matrix its own name.")
                states[name] = chance, game
        sides = [tuple(dict.fromkeys(side)) for side in zip(*states, strict=True)]
        if informed == "both" and (len(states), *map(len, sides)) != (4, 2, 2):
            raise InputError(
                "give each player two types, and give a matrix for each of the four pairs. If a pair never occurs, "
                "give it probability = 0."
            )
        prior, (first, *later) = zip(*map(states.__getitem__, product(*sides)), strict=True)
        _check_total(prior)
        for place, side in enumerate(sides):
            for own in side:
                if not any(chance for name, (chance, _) in states.items() if name[place] == own):
                    remedy = "let only the other player be informed" if informed == "both" else "leave its matrix out"
                    remedy = f", or {remedy}" if len(states) > 2 else ""
                    raise InputError(f"{quoted(own)} never occurs. Give it a probability above 0{remedy}.")
        if any((game.rows, game.cols) != (first.rows, first.cols) for game in later):
            raise InputError("the matrices differ in size. Give every type the same actions.")
    counts = counts_for(informed, len(sides[0]))
    check_plans((len(first.rows), len(first.cols)), counts)
    model = BayesianGame(first, tuple((game.row_payoffs, game.col_payoffs) for game in later), prior, counts)
    with at("profile"):
        profile = _profile(table["profile"], model) if "profile" in table else None
    return NamedBayesianGame(model, sum(sides, ()), profile)


def counts_for(informed: str, types: int) -> tuple[int, int]:
    """Give each player's number of types."""
    return types if informed in ("row", "both") else 1, types if informed in ("column", "both") else 1


def bayesian_to_json(named: NamedBayesianGame) -> dict[str, object]:
    model, first = named.model, named.model.first
    informed = next(each for each in INFORMED if counts_for(each, max(2, *model.counts)) == model.counts)
    names = map(list, product(named.names[:2], named.names[2:])) if informed == "both" else named.names
    matrices = [
        {"name": name, "probability": str(chance)} | {k: v for k, v in game_to_json(game).items() if "payoffs" in k}
        for name, chance, game in zip(names, model.prior, model.games, strict=True)
    ]
    fields = {"informed": informed, "rows": list(first.rows), "cols": list(first.cols), "matrices": matrices}
    if not named.profile:
        return dict(fields)
    return {**fields, "profile": [[first.labels(p)[action] for action in named.profile[p]] for p in PLAYERS]}


def mediated_from_json(source: Source) -> MediatedGame:
    advice = 'Give the probability of each cell, row by row, as in chances = [[0, "1/3"], ["1/3", "1/3"]].'
    table = _table(source, "chances", advice)
    game = _in_pairs(game_from_json({key: value for key, value in table.items() if key != "chances"}))
    if not all(2 <= len(game.labels(player)) <= MOST_RECOMMENDATIONS for player in PLAYERS):
        raise InputError(f"each player needs from 2 to {MOST_RECOMMENDATIONS} strategies. Add or remove strategies.")
    with at("chances"):
        lines = table["chances"] if isinstance(table["chances"], list) else []
        if [len(line) if isinstance(line, list) else 0 for line in lines] != [len(game.cols)] * len(game.rows):
            raise InputError(f"it needs {len(game.rows)} rows of {len(game.cols)} numbers. {advice}")
        chances = tuple(tuple(map(exact, line)) for line in lines)
        if (least := min(map(min, chances))) < 0:
            raise InputError(f"{least} is negative. Give probabilities from 0 to 1.")
        _check_total(sum(chances, ()))
    return MediatedGame(game, chances)


def mediated_to_json(mediated: MediatedGame) -> dict[str, object]:
    return game_to_json(mediated.game) | {"chances": [list(map(str, line)) for line in mediated.chances]}


def _table(source: Source, needed: str, advice: str) -> Mapping[str, Any]:
    table = source.get("game", source) if isinstance(source, dict) else None
    if not isinstance(table, dict) or needed not in table:
        raise InputError(f"{quoted(needed)} is missing. {advice}")
    return table


def _in_pairs(game: Game) -> Game:
    """Write out both payoffs of a zero-sum game."""
    return game.with_payoffs(game.row_payoffs, game.col_payoffs or negated(game.row_payoffs))


def _check_total(chances: Sequence[Exact]) -> None:
    if sum(chances) != 1:
        raise InputError(
            f"the probabilities add up to {sum(chances)}. They have to add up to exactly 1. You can write fractions "
            'such as "1/3".'
        )


def _informed(table: Mapping[str, Any]) -> str:
    """Read who has types. A player may also go by her own name."""
    names = player_names(table["players"]) if "players" in table else ()
    meanings = {each: each for each in INFORMED} | dict(zip(map(str.casefold, names), ("row", "column"), strict=False))
    if (given := str(table.get("informed")).casefold()) not in meanings:
        raise InputError(
            'say which player has types, or learns which matrix is played. Write "row", "column", "both" or "nobody".'
        )
    return meanings[given]


def _state(entry: object, table: Mapping[str, Any], names: int) -> tuple[tuple[str, ...], Exact, Game]:
    if not (isinstance(entry, dict) and "name" in entry and "probability" in entry):
        raise InputError(f"give it a name, a probability and payoffs, as in {_EXAMPLE}.")
    given = entry["name"] if isinstance(entry["name"], list) else [entry["name"]]
    if len(given) != names or not all(isinstance(each, str) and 0 < len(each) <= _LONGEST_NAME for each in given):
        example = '["Strong", "Rich"], with the row player\'s type first' if names > 1 else '"Strong"'
        raise InputError(f"name: give {counted(names, 'name')} of up to {_LONGEST_NAME} letters, as in {example}.")
    with at("probability"):
        if (chance := exact(entry["probability"])) < 0:
            raise InputError(f"{chance} is negative. Give a probability from 0 to 1.")
    for key in {"rows", "cols"} & entry.keys():
        raise InputError(f"all the matrices have the same {quoted(key)}. Give them once, before the first matrix.")
    payoffs = {key: value for key, value in entry.items() if key != "probability"}
    game = game_from_json({**payoffs, "rows": table.get("rows"), "cols": table.get("cols")})
    return tuple(" ".join(each.split()) for each in given), chance, _in_pairs(game)


def _profile(value: object, model: BayesianGame) -> tuple[tuple[int, ...], tuple[int, ...]]:
    sides = [side if isinstance(side, list) else [side] for side in value] if isinstance(value, list) else []
    if tuple(map(len, sides)) != model.counts:
        raise InputError(
            'give each player\'s action, or a list with one for each type, as in ["Up", ["Left", "Right"]].'
        )
    for player in PLAYERS:
        for action in map(str, sides[player]):
            if action not in model.first.labels(player):
                raise unknown("action", action, model.first.labels(player))
    plans = [tuple(model.first.labels(p).index(str(action)) for action in sides[p]) for p in PLAYERS]
    return plans[ROW], plans[COLUMN]
