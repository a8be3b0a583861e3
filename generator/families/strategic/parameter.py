"""Games with an unknown x in some payoffs: where a cell is an equilibrium, and where a strategy is dominated."""

import re
from typing import Any

from generator.planting.parameters import Asked, Options, check, plant
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.formulas import linear_tex
from generator.stream import Stream
from grader.issued.prose import Span
from grader.judges import AnyQuestion
from grader.judges.ranges import ParameterRange, range_text
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import exact
from solver.formats.game_files import Source
from solver.formats.json_games import game_from_json, game_to_json
from solver.intervals import Interval, Intervals
from solver.strategic.game import PLAYERS, Cell, Strategy, negated
from solver.strategic.parameter import Comparison, ParameterGame, domination_conditions, equilibrium_conditions

_NUMBER = r"\d+(?:[./]\d+)?"
_TERM = re.compile(rf"([-+])(?:({_NUMBER})?\*?(x)(?:/(\d+))?|({_NUMBER}))")


def _equilibrium(game: ParameterGame, cell: Cell) -> Intervals:
    return game.where_any([equilibrium_conditions(game.game, cell)], strict=False)


def _dominated(game: ParameterGame, strategy: Strategy) -> Intervals:
    return game.where_any(domination_conditions(game.game, strategy), strict=True)


def _ends(intervals: Intervals) -> int:
    return len({end for interval in intervals for end in interval[:2] if end is not None})


def around(game: ParameterGame, options: Options, stream: Stream) -> Asked:
    """It asks where the answer depends most on x."""
    strategies = [strategy for player in PLAYERS for strategy in game.game.strategies(player)]
    cell = max(stream.shuffled(game.game.cells), key=lambda cell: min(_ends(_equilibrium(game, cell)), 2))
    return Asked(game, cell, max(stream.shuffled(strategies), key=lambda s: min(_ends(_dominated(game, s)), 2)))


def confirms(options: Options, drawn: Asked) -> bool:
    return bool(_ends(_equilibrium(drawn.game, drawn.cell)) and _ends(_dominated(drawn.game, drawn.strategy)))


def shortcuts(drawn: Asked) -> Shortcuts:
    game = drawn.game
    conditions, rivals = equilibrium_conditions(game.game, drawn.cell), domination_conditions(game.game, drawn.strategy)
    by_player = [game.where_any([[each for each in conditions if each[0] is p]], strict=False) for p in PLAYERS]
    by_column = [game.where_any([[each] for each in column], strict=True) for column in zip(*rivals, strict=True)]
    return {
        "equilibrium": {"one-star": _equilibrium(game, drawn.cell) in by_player},
        "dominated": {"judged-from-one-column": _dominated(game, drawn.strategy) in by_column},
    }


def difficulty(drawn: Asked) -> dict[str, int]:
    game = drawn.game
    return {
        "cells": len(game.game.cells),
        "payoffs with x": sum(bool(slope) for matrix in game.slopes for line in matrix for slope in line),
        "endpoints in the answers": _ends(_equilibrium(game, drawn.cell)) + _ends(_dominated(game, drawn.strategy)),
    }


def _term_of(payoff: object, with_x: bool) -> str:
    """The constant or the slope of a payoff such as `3 - 2x`, which is matched and never evaluated."""
    text = re.sub(r"\s", "", str(payoff)[:100].replace("−", "-").lower())
    text = text if text.startswith(("-", "+")) else f"+{text}"
    if _TERM.sub("", text):
        raise InputError(
            f'{quoted(payoff)} is not a payoff. Write a number, or one such as "x", "2x + 1" or "3 - x/2".'
        )
    terms = [term for term in _TERM.findall(text) if bool(term[2]) == with_x]
    return str(
        sum(exact(f"{sign}{number or times or 1}") * exact(f"1/{over or 1}") for sign, times, _, over, number in terms)
    )


def read(source: Source) -> ParameterGame:
    written = source.get("game", source) if isinstance(source, dict) else None
    if not isinstance(written, dict):
        raise InputError('no payoff holds x. Write the game in JSON or TOML, with payoffs such as "2x + 1".')

    def terms(value: object, with_x: bool, depth: int = 2) -> object:
        if not depth:
            return _term_of(value, with_x)
        return [terms(each, with_x, depth - 1) for each in value] if isinstance(value, list) else value

    game, slopes = (
        game_from_json(
            {key: terms(value, with_x) if key.endswith("payoffs") else value for key, value in written.items()}
        )
        for with_x in (False, True)
    )
    if not any(payoff for cell in slopes.cells for payoff in slopes.payoffs(cell)):
        raise InputError('no payoff holds x. Write one as "x" or "2x + 1", or use family = "equilibria".')
    return ParameterGame(game, (slopes.row_payoffs, slopes.col_payoffs or negated(slopes.row_payoffs)))


def questions(drawn: Asked, style: Style) -> dict[str, AnyQuestion]:
    game, board = drawn.game, style.board(drawn.game.game)
    return {
        "equilibrium": ParameterRange(board=board, game=game, cell=drawn.cell, key=_equilibrium(game, drawn.cell)),
        "dominated": ParameterRange(
            board=board, game=game, strategy=drawn.strategy, key=_dominated(game, drawn.strategy)
        ),
    }


def _tex(game: ParameterGame, player: int, cell: Cell) -> str:
    constant, slope = game.payoff(PLAYERS[player], cell)
    terms = [(slope, "x"), (constant, "")]
    return linear_tex(terms[::-1] if slope < 0 else terms)


def _in_words(intervals: Intervals) -> Span:
    if intervals in ((), (Interval(),)):
        return Span("always" if intervals else "never")
    return Span(
        range_text(intervals).replace("≤", r"\le").replace("≥", r"\ge").replace(" or ", r"\text{ or }"), "maths"
    )


def working(drawn: Asked, style: Style) -> dict[str, object]:
    game = drawn.game

    def solved(comparison: Comparison, strict: bool) -> dict[str, object]:
        player, better, worse = comparison
        sign = ">" if strict else r"\ge"
        inequality = Span(f"{_tex(game, player, better)} {sign} {_tex(game, player, worse)}", "maths")
        where = _in_words(game.where_any([[comparison]], strict=strict))
        return {"player": player, "better": better, "worse": worse, "inequality": inequality, "where": where}

    rivals = domination_conditions(game.game, drawn.strategy)
    shown = PLAYERS[: 2 - game.game.single_entry]
    return {
        "entries": [tuple(Span(_tex(game, player, cell), "maths") for player in shown) for cell in game.game.cells],
        "asked_cell": drawn.cell,
        "asked_strategy": drawn.strategy,
        "conditions": [solved(each, strict=False) for each in equilibrium_conditions(game.game, drawn.cell)],
        "equilibrium": _in_words(_equilibrium(game, drawn.cell)),
        "rivals": [
            ([solved(each, strict=True) for each in group], _in_words(game.where_any([group], strict=True)))
            for group in rivals
        ],
        "dominated": _in_words(_dominated(game, drawn.strategy)),
    }


def export(drawn: Asked) -> dict[str, Any]:
    game, labelled = drawn.game, drawn.game.game
    rows, cols = range(len(labelled.rows)), range(len(labelled.cols))
    names = ("row_payoffs", "col_payoffs")
    texts = {name: [[_tex(game, player, (i, j)) for j in cols] for i in rows] for player, name in enumerate(names)}
    cell = [labelled.rows[drawn.cell[0]], labelled.cols[drawn.cell[1]]]
    return {"game": game_to_json(labelled) | texts, "cell": cell, "strategy": labelled.label(drawn.strategy)}


FAMILY = Family(
    name="parameter",
    summary="For which x a cell is an equilibrium, or a strategy is dominated",
    title="Games with an unknown",
    order=70,
    defaults=Options(),
    drawn=Asked,
    parts={
        "equilibrium": "For which x a given cell is an equilibrium",
        "dominated": "For which x a given strategy is dominated",
    },
    default_parts=("equilibrium", "dominated"),
    levels={
        "easy": {"size": "2x2", "unknowns": 4},
        "medium": {"size": "3x3", "unknowns": 4},
        "hard": {"size": "4x4", "unknowns": 6},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    shortcuts=shortcuts,
    outcomes=lambda drawn: 100,  # about ten places for each end
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=read,
    around=around,
    export=export,
)
