"""The misconceptions that feedback recognises, and the games that a mistaken student is really solving."""

from grader.board import Board
from solver.game import PLAYERS, Game, negated

# The names appear in results.json, so they stay as they are.
EXPLANATIONS = {
    "payoffs-for-strategies": "These are payoffs. The question asks for the strategies that lead to them.",
    "wrong-players-payoffs": "This is what comes of reading the other player's payoffs, or of comparing along "
    "the wrong axis. {row} compares {row_s} own payoffs down a column, and {column} compares "
    "{column_s} along a row.",
    "wrong-axis": "This is what comes of mixing up rows and columns. {row} chooses a row, {column} a column.",
    "column-maximises": "This is what comes of {column} seeking large entries. The entries are {row_s} "
    "payoffs, so {column} wants them small.",
    "dominant-for-dominated": "This mixes up dominant and dominated. The dominated strategy is the worse one.",
    "weak-for-strict": "This is only weak domination. A tie anywhere means that a strategy is not "
    "{strictly} dominated.",
    "judged-from-one-column": "Doing worse against one of the other player's strategies is not enough. "
    "A dominated strategy does worse against all that remain.",
    "deleted-too-early": "A strategy was deleted before it was dominated. Others have to go first.",
    "stopped-too-soon": "This stops too soon. After each deletion, look again at what remains.",
    "maximin-minimax-swapped": "This swaps the two: the maximin is the largest row minimum, and the minimax "
    "is the smallest column maximum.",
    "minima-maxima-swapped": "This swaps minima and maxima. {row} fears the smallest entry of a row, and "
    "{column} the largest entry of a column.",
    "largest-entry": "This is the largest entry in the matrix, which no choice can make sure of.",
    "smallest-entry": "This is the smallest entry in the matrix, which no choice can make sure of.",
    "smallest-row-minimum": "This is the smallest of the row minima. {row} picks the largest of them.",
    "largest-column-maximum": "This is the largest of the column maxima. {column} picks the smallest of them.",
    "value-taken-for-saddle": "An entry that equals the maximin or the minimax need not be a saddle point. It "
    "has to be the smallest in its row and the largest in its column.",
    "best-joint-cell": "The cell that is best for the two players together need not be stable. Each player "
    "looks only at their own payoff.",
    "one-star": "It is not enough that one player makes a best response. Both have to.",
    "tie-rules-out": "A tie does not rule anything out. A player who cannot do better has no reason to switch.",
    "only-one-found": "A game can have several. Go on looking after the first.",
}


def explanation(mistake: str, board: Board) -> str:
    row, column = board.players
    row_s, column_s = (board.owned_by(player) for player in PLAYERS)
    words = {"row": row, "column": column, "row_s": row_s, "column_s": column_s, "strictly": board.strictly}
    return EXPLANATIONS[mistake].format_map(words)


def misread_games(game: Game) -> list[tuple[str, Game]]:
    """The games that result from reading the wrong numbers, with the name of each mistake."""
    own, other = game.row_payoffs, game.col_payoffs
    if other is None:
        return [
            ("column-maximises", game.with_payoffs(own, own)),
            ("wrong-players-payoffs", reversed_game(game)),
        ]
    readings = ((other, own), (own, own), (other, other))
    return [("wrong-players-payoffs", game.with_payoffs(*matrices)) for matrices in readings]


def reversed_game(game: Game) -> Game:
    """The game in which each player prefers what she really likes least."""
    return game.with_payoffs(negated(game.row_payoffs), game.col_payoffs and negated(game.col_payoffs))
