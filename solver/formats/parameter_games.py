"""Games in JSON whose payoffs may hold an unknown x."""

import re

from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import exact
from solver.formats.game_files import Source
from solver.formats.json_games import game_from_json
from solver.strategic.game import negated
from solver.strategic.parameter import ParameterGame

_NUMBER = r"\d+(?:[./]\d+)?"
_TERM = re.compile(rf"([-+])(?:({_NUMBER})?\*?(x)(?:/(\d+))?|({_NUMBER}))")


def _term_of(payoff: object, with_x: bool) -> str:
    """Give the constant or the slope of a payoff such as `3 - 2x`, which is matched and never evaluated."""
    text = re.sub(r"\s", "", str(payoff)[:100].replace("−", "-").lower())
    text = text if text.startswith(("-", "+")) else f"+{text}"
    if _TERM.sub("", text):
        raise InputError(
            f'{quoted(payoff)} is not a payoff. Write a number, or an expression such as "x", "2x + 1" or "3 - x/2".'
        )
    terms = [term for term in _TERM.findall(text) if bool(term[2]) == with_x]
    return str(
        sum(exact(f"{sign}{number or times or 1}") * exact(f"1/{over or 1}") for sign, times, _, over, number in terms)
    )


def as_parameter_game(source: Source) -> ParameterGame:
    written = source.get("game", source) if isinstance(source, dict) else None
    if not isinstance(written, dict):
        raise InputError('no payoff contains x. Write the game in JSON or TOML, with payoffs such as "2x + 1".')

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
        raise InputError(
            'no payoff contains x. Write at least one payoff such as "x" or "2x + 1", or use family = "equilibria".'
        )
    return ParameterGame(game, (slopes.row_payoffs, slopes.col_payoffs or negated(slopes.row_payoffs)))
