"""Games whose payoffs are linear in one unknown, x."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from solver.exact import Exact, simplest
from solver.intervals import Interval, Intervals, combined
from solver.strategic.game import PLAYERS, Cell, Game, Matrix, Player, Strategy

# The payoff a + bx, as (a, b).
Linear = tuple[Exact, Exact]
Comparison = tuple[Player, Cell, Cell]


@dataclass(frozen=True)
class ParameterGame:
    """`game` holds the payoffs at x = 0, and `slopes` what each gains for a unit of x."""

    game: Game
    slopes: tuple[Matrix, Matrix]

    def payoff(self, player: Player, cell: Cell) -> Linear:
        return self.game.payoff(player, cell), self.slopes[player][cell[0]][cell[1]]

    def at(self, x: Exact) -> Game:
        rows, cols = range(len(self.game.rows)), range(len(self.game.cols))
        lines = [[[self.payoff(player, (i, j)) for j in cols] for i in rows] for player in PLAYERS]
        return self.game.with_payoffs(
            *(tuple(tuple(simplest(a + b * x) for a, b in line) for line in m) for m in lines)
        )

    def ties(self) -> list[Exact]:
        """Each x at which a payoff of a player overtakes another of hers."""
        pairs = (pair for p in PLAYERS for pair in combinations([self.payoff(p, c) for c in self.game.cells], 2))
        return sorted({simplest(Fraction(c - a) / (b - d)) for (a, b), (c, d) in pairs if b != d})

    def where(self, comparison: Comparison, *, strict: bool) -> Interval | None:
        """Where a player gets more in the first cell than in the second, or with `strict` off, no less."""
        player, better, worse = comparison
        (a, b), (c, d) = self.payoff(player, better), self.payoff(player, worse)
        return _solved(a - c, b - d, strict)

    def where_any(self, alternatives: list[list[Comparison]], *, strict: bool) -> Intervals:
        groups = [[self.where(comparison, strict=strict) for comparison in group] for group in alternatives]
        return combined([each for each in group if each] for group in groups if None not in group)

    def where_equilibrium(self, cell: Cell) -> Intervals:
        return self.where_any([equilibrium_conditions(self.game, cell)], strict=False)

    def where_dominated(self, strategy: Strategy) -> Intervals:
        return self.where_any(domination_conditions(self.game, strategy), strict=True)


def equilibrium_conditions(game: Game, cell: Cell) -> list[Comparison]:
    return [
        (player, cell, rival.against(cell[player.other]))
        for player in PLAYERS
        for rival in game.strategies(player)
        if rival.position != cell[player]
    ]


def domination_conditions(game: Game, strategy: Strategy) -> list[list[Comparison]]:
    """One list for each rival."""
    player, opposing = strategy.player, range(len(game.labels(strategy.player.other)))
    rivals = (rival for rival in game.strategies(player) if rival != strategy)
    return [[(player, rival.against(j), strategy.against(j)) for j in opposing] for rival in rivals]


@lru_cache(maxsize=4096)
def _solved(constant: Exact, slope: Exact, strict: bool) -> Interval | None:
    """sympy is given numbers, never text. It is slow to import, so only this imports it."""
    import sympy

    x = sympy.Symbol("x", real=True)
    gain = (
        sympy.Rational(constant.numerator, constant.denominator)
        + sympy.Rational(slope.numerator, slope.denominator) * x
    )
    found = sympy.solveset(gain > 0 if strict else gain >= 0, x, sympy.Reals)
    if found.is_empty:
        return None
    low, high = (
        simplest(Fraction(int(end.p), int(end.q))) if end.is_finite else None for end in (found.start, found.end)
    )
    return Interval(low, high, not found.left_open, not found.right_open)
