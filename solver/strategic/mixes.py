"""Mixed strategies: expected payoffs, the value of a zero-sum game, and domination by a mix."""

from collections.abc import Sequence
from fractions import Fraction

from solver.exact import Exact, simplest
from solver.strategic.dominance import Remaining, dominators
from solver.strategic.game import Game, Player, Strategy
from solver.strategic.pivoting import Dictionary, positive_integers

Mix = tuple[Exact, ...]


def as_mix(weights: Sequence[Exact]) -> Mix:
    total = sum(weights)
    return tuple(simplest(Fraction(weight, total)) if weight else 0 for weight in weights)


def dot(first: Sequence[Exact], second: Sequence[Exact]) -> Exact:
    return simplest(sum([a * b for a, b in zip(first, second, strict=True) if a and b]))


def support(mix: Sequence[Exact]) -> list[int]:
    return [position for position, probability in enumerate(mix) if probability]


def payoffs_against(game: Game, player: Player, opposing: Sequence[Exact]) -> list[Exact]:
    """What each of `player`'s strategies gets against the other's mix."""
    return [dot(line, opposing) for line in game.tables[player]]


def expected_payoff(game: Game, player: Player, mixes: Sequence[Sequence[Exact]]) -> Exact:
    return dot(mixes[player], payoffs_against(game, player, mixes[player.other]))


def optimal_mix(matrix: Sequence[Sequence[Exact]]) -> tuple[Exact, Mix]:
    """The most that a mix of rows can guarantee against every column, and such a mix. By the simplex method."""
    dictionary = Dictionary.at_origin(positive_integers(matrix))
    width = len(dictionary.nonbasic)
    dictionary.rows.append([-1] * width + [0])
    while (cost := min(dictionary.rows[-1][:width])) < 0:
        column = dictionary.rows[-1].index(cost)
        dictionary = dictionary.pivoted(dictionary.leaving(column), column)
    prices = dict(zip(dictionary.nonbasic, dictionary.rows[-1], strict=False))
    mix = as_mix([prices.get(width + row, 0) for row in range(len(matrix))])
    return min(dot(mix, column) for column in zip(*matrix, strict=True)), mix


def dominating_mix(game: Game, strategy: Strategy, remaining: Remaining) -> Mix | None:
    """A mix of the other remaining strategies that strictly dominates `strategy`, if there is one."""
    player, table = strategy.player, game.tables[strategy.player]
    rivals = [position for position in remaining[player] if position != strategy.position]
    gains = [[table[rival][j] - table[strategy.position][j] for j in remaining[player.other]] for rival in rivals]
    if not gains or any(max(column) <= 0 for column in zip(*gains, strict=True)):
        return None
    if pure := dominators(game, strategy, remaining):
        return tuple(int(position == pure[0].position) for position in range(len(table)))
    margin, mix = optimal_mix(gains)
    shares = dict(zip(rivals, mix, strict=True))
    return tuple(shares.get(position, 0) for position in range(len(table))) if margin > 0 else None


def deletion_by_mixes(game: Game) -> tuple[list[dict[Strategy, Mix]], Remaining]:
    """Each round's deletions with their dominators, and what survives: the rationalizable strategies."""
    rounds, remaining = [], Remaining.all_of(game)
    while found := {s: mix for s in remaining.strategies if (mix := dominating_mix(game, s, remaining))}:
        rounds.append(found)
        remaining = remaining.without(found)
    return rounds, remaining
