from dataclasses import dataclass

from gamedrill import plugin
from gamedrill.plugin import Family, Game, Size, Value, setting


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(3, 3), plugin.size, "Rows x columns")


def level(game):
    return max(min(row) for row in game.row_payoffs)


def plant(options, stream):
    matrices = [plugin.random_matrix(options.size, plugin.Range(0, 9), stream) for _ in range(2)]
    return plugin.shuffled_game(options.size, stream, *matrices)


def shortcuts(game):
    boldest = max(game.row_payoffs, key=max)
    return {"level": {"the row with the largest payoff": min(boldest) == level(game)}}


def questions(game, style):
    largest = max(map(max, game.row_payoffs))
    hint = "Find the worst payoff in each row first."
    return {"level": Value(key=level(game), hint=hint, slips=(("largest-entry", largest),))}


FAMILY = Family(
    name="security",
    summary="The payoff that the row player can make sure of",
    defaults=Options(),
    drawn=Game,
    parts={"level": "The row player's security level"},
    default_parts=("level",),
    plant=plant,
    confirms=lambda options, game: (len(game.rows), len(game.cols)) == options.size,
    shortcuts=shortcuts,
    outcomes=lambda game: len(game.rows),
    difficulty=lambda game: {"rows": len(game.rows)},
    questions=questions,
    working=lambda game, style: {"worst": [min(row) for row in game.row_payoffs]},
)
