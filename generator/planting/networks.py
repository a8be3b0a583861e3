"""Planting road networks whose equilibrium and optimum are round numbers.

A small network is planted, with whole slopes. Then each of its drivers becomes a group of some tens.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

from generator.planting.pieces import first_found
from generator.stream import Stream
from solver.exact import simplest
from solver.markets.traffic import BRAESS, LOWER, UPPER, ZIGZAG, Network, Road, parallel

LARGEST = 999
_MOST_GROUPS, _LARGEST_DENOMINATOR = 20, 20


def parallel_network(roads: int, used: int, stream: Stream) -> Network:
    return _grown(lambda: _parallel_roads(roads, used, stream), "unchanged", stream)


def braess_network(effect: str, used: int, stream: Stream) -> Network:
    routes = [UPPER, LOWER] if effect == "unchanged" else [ZIGZAG, *stream.shuffled((UPPER, LOWER))][:used]
    return _grown(lambda: _braess(routes, stream), effect, stream)


def _grown(attempt: Callable[[], Network | None], effect: str, stream: Stream) -> Network:
    # Prices of anarchy crowd just above 1, where one rounded guess would fit many. A helpful road keeps them low.
    least_anarchy = Fraction(stream.between(103, 105 if effect == "quicker" else 109), 100)
    small = first_found(attempt, lambda small: _is_neat(small, effect, least_anarchy))
    group = 10 * stream.between(1, min(6, LARGEST // (10 * small.drivers)))
    roads = tuple(Road(road.fixed, simplest(Fraction(road.slope, group))) for road in small.roads)
    return Network(small.drivers * group, roads, small.routes)


def _split(total: int, used: Sequence[int], routes: int, stream: Stream) -> list[int]:
    cuts = [0, *sorted(stream.shuffled(range(1, total))[: len(used) - 1]), total]
    shares = {route: cuts[n + 1] - cuts[n] for n, route in enumerate(used)}
    return [shares.get(route, 0) for route in range(routes)]


def _parallel_roads(count: int, used: int, stream: Stream) -> Network | None:
    groups = stream.between(6, _MOST_GROUPS)
    flow = stream.shuffled(_split(groups, range(used), count, stream))
    slopes = [stream.between(1, 5) for _ in flow]
    delays = [slope * drivers for slope, drivers in zip(slopes, flow, strict=True)]
    time = max(delays) + stream.between(0, 15)
    fixed = [time - delay if delay else time + stream.between(1, 10) for delay in delays]
    return Network(groups, tuple(map(Road, fixed, slopes)), parallel(count)) if len(set(fixed)) == count else None


def _braess(used: list[int], stream: Stream) -> Network | None:
    """AT and SB are each timed to tie with the way round by the new road, or to lose or win as `used` needs.

    The slopes out of S and those into T have the same sum, which is then all that the working has to divide by.
    """
    divisor = stream.between(3, 6)
    groups = divisor * stream.between(2, _MOST_GROUPS // divisor)
    upper, lower, zigzag = _split(groups, used, len(BRAESS), stream)
    ab, lead = Road(stream.between(1, 10), 0), 0 if zigzag else stream.between(1, 8)

    def rivals(direct_drivers: int) -> tuple[Road, Road]:
        shared = Road(stream.choice((0, stream.between(1, 15))), stream.between(1, divisor - 1))
        way_round, slope = ab.fixed + shared.fixed + shared.slope * (groups - direct_drivers), divisor - shared.slope
        gap = -lead if direct_drivers else divisor * stream.between(1, 3)
        return shared, Road(way_round + gap - slope * direct_drivers, slope)

    (sa, sb), (bt, at) = rivals(lower), rivals(upper)
    return Network(groups, (sa, at, sb, bt, ab), BRAESS) if min(at.fixed, sb.fixed) >= 0 else None


def _is_neat(small: Network, effect: str, least_anarchy: Fraction) -> bool:
    """Say whether its answers are round, and none can be had by copying another or by splitting the drivers evenly."""
    old = small.before.equilibrium
    return (
        all(groups.denominator == 1 for groups in old)
        and max(old) < small.drivers
        and small.effect == effect
        and not small.before.even_split_works
        and all(10 % groups.denominator == 0 for groups in small.optimum)
        and small.optimum[: len(old)] != old
        and len(set(small.optimum[: len(old)])) > 1
        and small.best_time.denominator <= _LARGEST_DENOMINATOR
        and small.price_of_anarchy >= least_anarchy
    )
