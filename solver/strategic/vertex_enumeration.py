"""All extreme equilibria of a two-player game, by the vertices of its two best-response polytopes.

Two vertices are an equilibrium when every strategy is either unplayed or a best response. Every equilibrium is a
mix of extreme ones within one Nash subset: a set of Row's mixes and of Column's, any two of which go together.
"""

from collections.abc import Sequence
from math import comb

from inputs.errors import InputError
from solver.strategic.dominance import iterated_deletion
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game
from solver.strategic.mixes import Mix, as_mix
from solver.strategic.pivoting import positive_integers, vertices

Equilibrium = tuple[Mix, Mix]

# The most vertices that a polytope could have. 14x14 is within it, and so is 6x60.
MAX_VERTICES = 160_000
MAX_EQUILIBRIA = 100_000


def _most_vertices(dimension: int, facets: int) -> int:
    """The upper bound theorem."""
    low, high = dimension // 2, (dimension + 1) // 2
    return comb(facets - high, low) + comb(facets - low - 1, high - 1)


def extreme_equilibria(game: Game) -> list[Equilibrium]:
    kept = iterated_deletion(game).survivors
    height, width = map(len, kept)
    if max(_most_vertices(side, height + width) for side in (height, width)) > MAX_VERTICES:
        raise InputError(
            f"with its dominated strategies gone the game is still {height}x{width}, too large to list its mixed "
            "equilibria. The limit is 14x14, or longer if it is narrower. Use a smaller game."
        )
    tables = [[[game.tables[p][i][j] for j in kept[p.other]] for i in kept[p]] for p in PLAYERS]
    # Row's polytope is bounded by Column's payoffs. Its bits are rows and then columns; Column's are the other way.
    of_row, of_column = (list(vertices(positive_integers(tables[player]))) for player in (COLUMN, ROW))
    places = [*range(width, width + height), *range(width)]
    having = [sum(1 << n for n, (zeros, _) in enumerate(of_column) if zeros >> place & 1) for place in places]

    def spread(weights: Sequence[int], player: int) -> Mix:
        by_position = dict(zip(kept[player], weights, strict=True))
        return as_mix([by_position.get(position, 0) for position in range(len(game.tables[player]))])

    equilibria = []
    for zeros, dictionary in of_row:
        partners = (1 << len(of_column)) - 1
        for label, those in enumerate(having):
            partners = partners if zeros >> label & 1 else partners & those
        while partners:
            index = partners.bit_length() - 1
            partners ^= 1 << index
            equilibria.append((spread(dictionary.weights(), ROW), spread(of_column[index][1].weights(), COLUMN)))
        if len(equilibria) > MAX_EQUILIBRIA:
            raise InputError(f"the game has more than {MAX_EQUILIBRIA:,} extreme equilibria. Use one with fewer ties.")
    return sorted(equilibria, reverse=True)


def nash_subsets(equilibria: Sequence[Equilibrium]) -> list[tuple[tuple[Mix, ...], tuple[Mix, ...]]]:
    """The corners of each maximal Nash subset."""
    partners: dict[Mix, frozenset[Mix]] = {}
    for row_mix, column_mix in equilibria:
        partners[row_mix] = partners.get(row_mix, frozenset()) | {column_mix}
    sides: set[frozenset[Mix]] = set()
    for found in partners.values():
        sides |= {found, *(found & side for side in sides)}
    subsets = (
        (tuple(mix for mix, found in partners.items() if side <= found), tuple(sorted(side, reverse=True)))
        for side in sides
        if side
    )
    return sorted(subsets, reverse=True)
