"""All equilibria of a game, and one of them to work out by hand."""

from functools import lru_cache
from typing import NamedTuple

from solver.exact import Exact
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game
from solver.strategic.mixes import Mix, as_mix, payoffs_against, support
from solver.strategic.vertex_enumeration import Equilibrium, extreme_equilibria, nash_subsets

# The corners of a Nash subset: Row's mixes, and Column's.
Subset = tuple[tuple[Mix, ...], tuple[Mix, ...]]


def _has_mixing(*corners: Mix) -> bool:
    """Say whether a player can mix, at these mixes of hers or between them."""
    return len(corners) > 1 or len(support(corners[0])) > 1


class Solution(NamedTuple):
    """`mixes` is an equilibrium with mixing if there is one, if need be from the middle of a continuum."""

    equilibria: list[Equilibrium]
    subsets: list[Subset]
    mixes: Equilibrium
    # What each player's strategies get against the other's mix.
    worths: list[list[Exact]]

    @property
    def payoffs(self) -> tuple[Exact, Exact]:
        return max(self.worths[ROW]), max(self.worths[COLUMN])

    @property
    def has_mixing(self) -> bool:
        return any(map(_has_mixing, self.mixes))

    @property
    def answers(self) -> tuple[Subset, ...]:
        """The subsets in which a player can mix, or all of them if there are none."""
        return tuple(each for each in self.subsets if any(_has_mixing(*side) for side in each)) or tuple(self.subsets)


@lru_cache(maxsize=16)
def solution_of(game: Game) -> Solution:
    equilibria = extreme_equilibria(game)
    subsets = nash_subsets(equilibria)
    mixes = max(equilibria, key=lambda mixes: sorted(len(support(mix)) for mix in mixes))
    if not any(map(_has_mixing, mixes)):
        corners = max(subsets, key=lambda subset: len(subset[ROW]) * len(subset[COLUMN]))
        row, column = (as_mix([sum(shares) for shares in zip(*side, strict=True)]) for side in corners)
        mixes = row, column
    return Solution(equilibria, subsets, mixes, [payoffs_against(game, p, mixes[p.other]) for p in PLAYERS])
