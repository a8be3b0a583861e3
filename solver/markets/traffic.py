"""Selfish routing, where a road that x drivers take costs each of them `fixed + slope * x` minutes.

A flow gives the drivers on each route, and need not be whole. In an equilibrium (Wardrop's) the routes in use are
equally quick, and no other is quicker. The optimum is the flow with the least average time. One more driver on a road
adds `fixed + 2 * slope * x` to the total, so the optimum is the equilibrium of the network with its slopes doubled.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from solver.exact import Exact, simplest
from solver.strategic.mixes import dot

Flow = tuple[Exact, ...]
Routes = tuple[tuple[int, ...], ...]

# Braess's roads are S to A, A to T, S to B, B to T, and the new one, A to B.
BRAESS: Routes = ((0, 1), (2, 3), (0, 4, 3))
UPPER, LOWER, ZIGZAG = range(3)


def parallel(count: int) -> Routes:
    return tuple((road,) for road in range(count))


@dataclass(frozen=True)
class Road:
    fixed: Exact
    slope: Exact


@dataclass(frozen=True)
class Network:
    """A route lists its roads by their positions."""

    drivers: int
    roads: tuple[Road, ...]
    routes: Routes

    @property
    def is_braess(self) -> bool:
        return self.routes == BRAESS

    @cached_property
    def before(self) -> "Network":
        """The network without Braess's new road."""
        return Network(self.drivers, self.roads[:-1], self.routes[:-1]) if self.is_braess else self

    @cached_property
    def marginal(self) -> "Network":
        """The network whose times are what one more driver adds to the total time."""
        return replace(self, roads=tuple(Road(road.fixed, 2 * road.slope) for road in self.roads))

    @cached_property
    def empty_times(self) -> list[Exact]:
        return [sum(self.roads[road].fixed for road in route) for route in self.routes]

    @cached_property
    def delays(self) -> list[list[Exact]]:
        """For each route, what a driver on each route adds to its time."""
        return [
            [sum(self.roads[road].slope for road in route if road in other) for other in self.routes]
            for route in self.routes
        ]

    def times(self, flow: Sequence[Exact]) -> list[Exact]:
        return [empty + dot(delays, flow) for empty, delays in zip(self.empty_times, self.delays, strict=True)]

    def average(self, flow: Flow) -> Exact:
        return simplest(Fraction(dot(flow, self.times(flow)), self.drivers))

    def time_terms(self, route: int, used: Sequence[int]) -> list[Exact]:
        """A route's time, as a constant and a coefficient for each of `used` but the last, which takes the rest."""
        delays, last = self.delays[route], used[-1]
        return [self.empty_times[route] + delays[last] * self.drivers, *(delays[r] - delays[last] for r in used[:-1])]

    def balanced(self, used: Sequence[int]) -> Flow | None:
        """The one flow on `used` that makes them equally quick, if there is just one. It may be negative in places."""
        *others, last = (self.time_terms(route, used) for route in used)
        gaps = [[mine - theirs for mine, theirs in zip(terms, last, strict=True)] for terms in others]
        if not (divisor := _determinant([gap[1:] for gap in gaps])):
            return None
        drivers = {
            route: simplest(Fraction(_determinant([[*gap[1:n], -gap[0], *gap[n + 1 :]] for gap in gaps]), divisor))
            for n, route in enumerate(used[:-1], 1)
        }
        drivers[used[-1]] = simplest(self.drivers - sum(drivers.values()))
        return tuple(drivers.get(route, 0) for route in range(len(self.routes)))

    @property
    def is_determinate(self) -> bool:
        """Whether every shift of drivers changes some time. Then there is one equilibrium, and one optimum."""
        return self.balanced(range(len(self.routes))) is not None

    def is_equilibrium(self, flow: Flow) -> bool:
        if min(flow) < 0:
            return False
        times = self.times(flow)
        return all(times[route] == min(times) for route in in_use(flow))

    @cached_property
    def equilibrium(self) -> Flow:
        count = len(self.routes)
        flows = (self.balanced(used) for size in range(count, 0, -1) for used in combinations(range(count), size))
        return next(flow for flow in flows if flow and self.is_equilibrium(flow))

    @cached_property
    def time(self) -> Exact:
        return self.average(self.equilibrium)

    @property
    def effect(self) -> str:
        """What the new road makes the trip."""
        change = self.time - self.before.time
        return "slower" if change > 0 else "quicker" if change < 0 else "unchanged"

    @property
    def even_split(self) -> Flow:
        return (simplest(Fraction(self.drivers, len(self.routes))),) * len(self.routes)

    @property
    def even_split_works(self) -> bool:
        return self.average(self.even_split) == self.time

    @property
    def optimum(self) -> Flow:
        return self.marginal.equilibrium

    @cached_property
    def best_time(self) -> Exact:
        return self.average(self.optimum)

    @property
    def price_of_anarchy(self) -> Exact:
        return simplest(Fraction(self.time, self.best_time))


def in_use(flow: Flow) -> list[int]:
    return [route for route, drivers in enumerate(flow) if drivers]


def _determinant(rows: list[list[Exact]]) -> Exact:
    if len(rows) < 2:
        return rows[0][0] if rows else 1
    minors = (_determinant([row[:n] + row[n + 1 :] for row in rows[1:]]) for n in range(len(rows)))
    return sum(-rows[0][n] * minor if n % 2 else rows[0][n] * minor for n, minor in enumerate(minors))
