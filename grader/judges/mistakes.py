"""The misconceptions that feedback recognises, and the games that a mistaken student is really solving."""

from collections.abc import Mapping

from grader.board import Board
from solver.strategic.game import PLAYERS, Game, negated

# The names appear in results.json, so they stay as they are.
EXPLANATIONS = {
    "payoffs-for-strategies": "These are payoffs. The question asks for the strategies that lead to them.",
    "wrong-players-payoffs": "Reading the other player's payoffs, or comparing along "
    "the wrong axis. {row} compares {row_s} own payoffs down a column, and {column} compares "
    "{column_s} along a row.",
    "payoffs-swapped": "Giving one player's payoff for the other's.",
    "wrong-axis": "Mixing up rows and columns. {row} chooses a row, {column} a column.",
    "column-maximises": "Having {column} seek large entries. The entries are {row_s} "
    "payoffs, so {column} wants them small.",
    "dominant-for-dominated": "Mixing up dominant and dominated. The dominated strategy is the worse one.",
    "weak-for-strict": "Taking weak domination for enough. A tie anywhere means that a strategy is not "
    "{strictly} dominated.",
    "judged-from-one-column": "Judging from just one of the other player's strategies. "
    "A dominated strategy does worse against all that remain.",
    "deleted-too-early": "A strategy is taken too early here. It is dominated only once others have gone.",
    "stopped-too-soon": "This stops too soon. After each deletion, look again at what remains.",
    "maximin-minimax-swapped": "Swapping the two: the maximin is the largest row minimum, and the minimax "
    "is the smallest column maximum.",
    "minima-maxima-swapped": "Swapping minima and maxima. {row} fears the smallest entry of a row, and "
    "{column} the largest entry of a column.",
    "largest-entry": "Taking the largest entry in the matrix, which no choice can make sure of.",
    "smallest-entry": "Taking the smallest entry in the matrix, which no choice can make sure of.",
    "smallest-row-minimum": "Taking the smallest of the row minima. {row} picks the largest of them.",
    "largest-column-maximum": "Taking the largest of the column maxima. {column} picks the smallest of them.",
    "value-taken-for-saddle": "Going by the value alone. An entry that equals the maximin or the minimax need not be "
    "a saddle point. It "
    "has to be the smallest in its row and the largest in its column.",
    "best-joint-cell": "Taking the cell that is best for the two together, which need not be stable. Each player "
    "looks only at their own payoff.",
    "one-star": "Checking only one player. Both have to make a best response.",
    "tie-rules-out": "Letting a tie rule something out. A player who cannot do better has no reason to switch.",
    "strict-for-weak": "Counting only strict domination. A weakly dominated strategy may tie in some places.",
    "mixed-dominators-missed": "Trying only pure dominators. A mix can dominate where no single strategy does.",
    "own-payoffs-for-own-mix": "Using a player's own payoffs. A player's mix has to leave the other one indifferent.",
    "mixes-swapped": "Giving the other player's mix.",
    "p-for-one-minus-p": "Attaching the probabilities to the wrong strategies.",
    "negative-probability": "Forcing indifference where it cannot hold. Some strategy is not played at all.",
    "rounds-for-layers": "Counting rounds. The first round needs rationality alone, and no knowledge of it.",
    "rankings-only": "Comparing only how the cells are ranked. Lotteries have to be ranked alike too.",
    "path-for-strategy": "Giving the path of play. A strategy names an action at every node, reached or not.",
    "non-credible-threat": "Believing a threat. This is a Nash equilibrium, but its player would not carry it out.",
    "counts-added": "Adding the numbers of actions. A strategy takes one from each information set, so they multiply.",
    "information-set-ignored": "Ignoring a dotted line. Its nodes are one choice, and no subgame may cut through it.",
    "open-closed-end": "Misjudging a tie. A tie keeps an equilibrium, and spoils a strict domination.",
    "third-player-ignored": "Checking only two players. The third may gain by a switch to the other matrix.",
    "only-one-found": "A game can have several. Go on looking after the first.",
}

_CERTAIN = ("payoffs-for-strategies", "stopped-too-soon", "only-one-found", "deleted-too-early")


def explanation(mistake: str, board: Board, own: Mapping[str, str]) -> str:
    """`own` explains the mistakes that a family names for itself. One that nothing explains gets no words."""
    row, column = board.players
    row_s, column_s = (board.owned_by(player) for player in PLAYERS)
    words = {"row": row, "column": column, "row_s": row_s, "column_s": column_s, "strictly": board.strictly}
    text = own.get(mistake) or EXPLANATIONS.get(mistake, "").format_map(words)
    return text if mistake in _CERTAIN or not text else f"A likely cause: {text[0].lower()}{text[1:]}"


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


def misread_dominations(game: Game) -> list[tuple[str, Game]]:
    """As `misread_games`, with the likelier mix-up of dominant and dominated before the wrong payoffs."""
    games = [("dominant-for-dominated", reversed_game(game)), *misread_games(game)]
    return sorted(games, key=lambda misreading: misreading[0] != "column-maximises")


def reversed_game(game: Game) -> Game:
    """The game in which each player prefers what she really likes least."""
    return game.with_payoffs(negated(game.row_payoffs), game.col_payoffs and negated(game.col_payoffs))
