"""Planting cakes: one for two players to cut and choose, or one that is already divided among more."""

from math import gcd

from generator.planting.odds import closest, misses
from generator.planting.pieces import first_found
from generator.stream import Stream
from solver.exact import Exact
from solver.social_choice.fair_division import (
    ENVY_FREE,
    FAIRNESS,
    NEITHER,
    PROPORTIONAL,
    STRETCH,
    Cake,
    View,
    half,
    pieces,
)

MOST_POINTS = 12


def _row(stretches: int, stream: Stream) -> list[int]:
    return [stream.between(1, MOST_POINTS) for _ in range(stretches)]


def cake_to_cut(stretches: int, stream: Stream) -> Cake:
    """Draw the cut first, since random points would bunch it at the middle."""
    length = STRETCH * stretches
    places = range(length // 3, length * 2 // 3 + 1)
    cut = stream.choice([cm for cm in places if 1 < gcd(cm, STRETCH) < STRETCH and 2 * cm != length])
    stretch, step = cut // STRETCH, STRETCH // gcd(cut, STRETCH)

    def row() -> tuple[int, ...]:
        points = _row(stretches, stream)
        points[stretch] = step * stream.between(1, MOST_POINTS // step)
        return tuple(points)

    cutter = first_found(row, lambda points: 2 * pieces(points, cut)[0] == sum(points))

    def is_clear(cake: Cake) -> bool:
        left, right = cake.offered
        return left != right and left.denominator == 1 and max(left, right) not in mistaken_worths(cake).values()

    wanted = [stream.chance(1, 2), stream.chance(1, 2)]
    return closest(
        lambda: Cake((cutter, row())), lambda cake: misses(wanted, guesses_at_the_choice(cake).values()), 30, is_clear
    )


def guesses_at_the_choice(cake: Cake) -> dict[str, bool]:
    chooser = cake.points[1]
    favourite = STRETCH * chooser.index(max(chooser)) + STRETCH // 2
    return {
        "the longer piece": (2 * cake.cut > cake.length) == cake.takes_left,
        "the piece with her favourite stretch": (favourite < cake.cut) == cake.takes_left,
    }


def mistaken_worths(cake: Cake) -> dict[str, Exact]:
    cutter, chooser = cake.points
    stretch = cake.cut // STRETCH
    touched = chooser[: stretch + 1] if cake.takes_left else chooser[stretch:]
    return {
        "cut-stretch-counted-whole": sum(touched),
        "chooser-given-half": half(chooser),
        "piece-valued-by-cutter": half(cutter),
    }


def divided_cake(count: int, stretches: int, fairness: str | None, stream: Stream) -> Cake:
    """Divide a cake. Where there is envy, one of the envious has her due, since that is what parts the two ideas."""
    players = stream.shuffled(range(count))
    owners = tuple(stream.shuffled(players[n % count] for n in range(stretches)))
    fairness = fairness or stream.choice([ENVY_FREE, PROPORTIONAL, *[NEITHER] * 8])
    possible = FAIRNESS[: FAIRNESS.index(fairness) + 1]
    looks = [fairness, min(fairness, PROPORTIONAL, key=FAIRNESS.index)]
    looks += [stream.choice(possible) for _ in players[2:]]

    def row(player: int, wanted: str) -> tuple[int, ...]:
        def fits(points: list[int]) -> bool:
            view = View.of(player, points, owners)
            return sum(points) % count == 0 and len(view.envied) < 2 and view.fairness == wanted

        return tuple(first_found(lambda: _row(stretches, stream), fits))

    lucky = fairness == NEITHER and stream.chance(1, count + 1)
    return closest(
        lambda: Cake(tuple(row(player, wanted) for player, wanted in enumerate(stream.shuffled(looks))), owners),
        lambda cake: only_the_poorest_is_short(cake) != lucky,
        10,
    )


def only_the_poorest_is_short(cake: Cake) -> bool:
    return [view for view in cake.views if view.is_short] == [min(cake.views, key=lambda view: view.own)]
