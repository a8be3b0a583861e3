"""Selfish routing on parallel roads and on Braess's network."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from generator import api, settings
from generator.api import InputError, Problem, Stream, answer_to, label, number, part, setting
from generator.planting.networks import LARGEST, braess_network, parallel_network
from generator.prose.equations import Elimination, Equation, summed
from generator.prose.pieces import spans
from generator.settings import game_setting
from grader.issued.prose import Edge, GraphFigure, Span, Spans, Vertex
from inputs.phrasing import quoted
from solver.exact import Exact, exact, plain, simplest, to_two_places
from solver.markets.traffic import BRAESS, ZIGZAG, Flow, Network, Road, in_use, parallel

MOST_ROADS = 3
LETTERS = "ABC"
BRAESS_ROUTES, BRAESS_ROADS = ("upper", "lower", "zigzag"), ("SA", "AT", "SB", "BT", "AB")
EFFECTS = ("slower", "quicker", "unchanged")

_NUMBER = r"\d{1,6}(?:\.\d{1,6})?"
_TERM = re.compile(rf"({_NUMBER})?(?:\*?(x))?(?:/([1-9]\d{{0,5}}))?")

_MINUTES = "minutes minute m time t travel journey trip takes take driver per each"
_NEW_ROAD = 'network = "braess"'


def _linear(coefficients: Sequence[Exact], symbols: Sequence[str]) -> str:
    """Write a sum such as `12 - 3u/20`, which reads alike as text and as TeX. The constant comes first."""
    constant, *slopes = coefficients
    text = plain(constant) if constant or not any(slopes) else ""
    for slope, symbol in zip(slopes, symbols, strict=True):
        above, below = abs(slope.numerator), slope.denominator
        term = f"{above if above > 1 else ''}{symbol}{f'/{below}' if below > 1 else ''}"
        text += f" {'-' if slope < 0 else '+'} {term}" if slope else ""
    return text.removeprefix(" + ")


def time_text(road: Road) -> str:
    return _linear([road.fixed, road.slope], ["x"])


class Times(tuple[Road, ...]):
    def __str__(self) -> str:
        return "; ".join(map(time_text, self))


def travel_times(value: object) -> Times:
    def road(text: str) -> Road:
        fixed: Exact = 0
        slope: Exact = 0
        for term in map(_TERM.fullmatch, (piece.strip() for piece in text.split("+"))):
            if not term or not (term[1] or term[2]):
                raise InputError(
                    f'{quoted(value)} is not valid. Write each road\'s time like "45", "x/100" or "10 + 2x", in one '
                    "pair of quotes, with semicolons between them."
                )
            size = Fraction(exact(term[1] or 1), int(term[3] or 1))
            fixed, slope = (fixed, slope + size) if term[2] else (fixed + size, slope)
        return Road(simplest(fixed), simplest(slope))

    return Times(map(road, settings.text(200)(value).lower().split(";")))


class Options(api.Settings):
    network: str = setting("braess", api.one_of("braess", "parallel"), '"braess", with a new road, or "parallel"')
    roads: int = setting(2, api.whole(2, MOST_ROADS), "The number of parallel roads")
    effect: str | None = setting(
        None,
        api.one_of(*EFFECTS),
        'What the new road makes the trip: "slower", "quicker" or "unchanged". If unset, one of the first two',
    )
    used: int | None = setting(
        None, api.whole(1, MOST_ROADS), "The routes in use in equilibrium, with any new road. If unset, 2 or more"
    )
    times: Times | None = game_setting(
        travel_times,
        'Your own times, such as "1; x". Braess\'s roads go SA, AT, SB, BT, AB, as in "x/100; 45; 45; x/100; 0"',
    )
    drivers: int | None = setting(None, api.whole(1, 10_000), "The number of drivers on your own roads")

    @property
    def own_network(self) -> Network | None:
        if not (self.times and self.drivers):
            return None
        routes = BRAESS if self.network == "braess" else parallel(len(self.times))
        return Network(self.drivers, tuple(self.times), routes)

    def check(self) -> None:
        if own := self.own_network:
            _check_own(own)
        elif self.times or self.drivers:
            raise InputError("times and drivers: your own network needs both. Give the other too, or leave both out.")
        elif self.network == "parallel":
            if self.effect:
                raise InputError('effect: parallel roads get no new road. Leave it out, or write network = "braess".')
            if self.used and not 2 <= self.used <= self.roads:
                raise InputError("used: at least 2 parallel roads are in use, and at most all. Change used, or roads.")
        elif self.roads != Options.roads:
            raise InputError('roads: this is for parallel roads. Leave it out, or write network = "parallel".')
        elif self.effect == "unchanged" and self.used not in (None, 2):
            raise InputError("used: the trip is unchanged when drivers keep to the 2 old routes. Leave out used.")


def _check_own(own: Network) -> None:
    if own.is_braess and len(own.roads) != len(BRAESS_ROADS):
        raise InputError('times: Braess\'s network has 5 roads. Give 5 times, or write network = "parallel".')
    if not 2 <= len(own.routes) <= MOST_ROADS:
        raise InputError(f"times: give 2 or {MOST_ROADS} parallel roads, with semicolons between them.")
    if not own.is_determinate:
        raise InputError("times: with so many fixed times, the drivers might split in many ways. Put x in another.")
    if not 0 < own.best_time <= max(own.time, own.before.time) <= LARGEST:
        raise InputError(f"times: the trip has to take more than 0 minutes, and at most {LARGEST}. Change the times.")


def route_names(network: Network) -> tuple[str, ...]:
    return (tuple(LETTERS) if len(network.routes[0]) == 1 else BRAESS_ROUTES)[: len(network.routes)]


def road_names(network: Network) -> tuple[str, ...]:
    return BRAESS_ROADS if network.is_braess else route_names(network)


def _time_spans(road: Road) -> Spans:
    return spans(*(label(piece) if piece == "x" else piece for piece in re.split("(x)", time_text(road))))


def _road_map(network: Network, *, with_new_road: bool) -> GraphFigure:
    roads = (network if with_new_road else network.before).roads
    names, times = road_names(network)[: len(roads)], list(map(_time_spans, roads))
    if network.is_braess:
        kind = f"One-way roads between S, A, B and T{', of which AB is new' * with_new_road}."
        places = {"S": (0, 4), "A": (7, 0), "B": (7, 8), "T": (14, 4)}
        ends = [[list(places).index(end) for end in name] for name in names]
        edges = [
            Edge(start, end, time, "dotted" if name == "AB" else "branch", below=name in ("SB", "BT"))
            for name, (start, end), time in zip(names, ends, times, strict=True)
        ]
    else:
        kind = "Parallel roads from S to T."
        places = {"S": (0, 0), "T": (14, 0)}
        bends = {2: (0.2, -0.2), 3: (0.3, 0, -0.2)}[len(names)]
        edges = [
            Edge(0, 1, spans(label(name), ": ", time), bend=bend)
            for name, time, bend in zip(names, times, bends, strict=True)
        ]
    said = " ".join(f"{name} takes {time_text(road)}." for name, road in zip(names, roads, strict=True))
    vertices = tuple(Vertex(x, y, spans(label(name))) for name, (x, y) in places.items())
    return GraphFigure(vertices, tuple(edges), f"{kind} {said}")


def _formula(coefficients: Sequence[Exact], symbols: Sequence[str]) -> Span:
    return Span(_linear(coefficients, symbols), "maths")


def _symbols(network: Network) -> list[str]:
    return [r"\ell" if name == "lower" else name[0].lower() for name in route_names(network)]


def _by_road(network: Network, route: int) -> Span | None:
    """Write a route's time with a term for each of its roads, unless that leaves no terms to collect."""

    def time(road: int) -> str:
        users = [symbol for symbol, roads in zip(_symbols(network), network.routes, strict=True) if road in roads]
        traffic = users[0] if len(users) == 1 else f"({' + '.join(users)})"
        text = _linear([network.roads[road].fixed, network.roads[road].slope], [traffic])
        return f"[{text}]" if network.roads[road].fixed and network.roads[road].slope else text

    terms = list(map(time, network.routes[route]))
    collected = _linear([network.empty_times[route], *network.delays[route]], _symbols(network))
    return None if sorted(terms) == sorted(collected.split(" + ")) else Span(" + ".join(terms), "maths")


def _at(network: Network, route: int, flow: Flow) -> Span:
    """Write a route's time with the numbers of a flow put in."""
    return summed([network.empty_times[route], *network.delays[route]], ["", *flow])


def _attempt(network: Network, used: Sequence[int]) -> dict[str, object]:
    """Work out the equations that make some routes equally quick, where the last of them takes the rest."""
    *unknowns, last = (_symbols(network)[route] for route in used)
    terms = [network.time_terms(route, used) for route in used]
    gaps = ([a - b for a, b in zip(each, terms[-1], strict=True)] for each in terms[:-1])
    return {
        "last": Span(last, "maths"),
        "rest": _formula([network.drivers, *[-1] * len(unknowns)], unknowns),
        "times": [_formula(each, unknowns) for each in terms],
        "working": Elimination([Equation(tuple(gap[1:]), -gap[0]) for gap in gaps], unknowns),
    }


def _balancing(network: Network) -> dict[str, object]:
    """Work out the steps from a network to its equilibrium.

    Only instructors' copies of the first release's template read "reduced" and "rest".
    """
    names, flow, used = route_names(network), network.equilibrium, in_use(network.equilibrium)
    symbols = _symbols(network)
    unknowns = [symbols[route] for route in used[:-1]]
    routes = [
        {
            "name": label(name) if len(name) == 1 else name,
            "symbol": Span(symbol, "maths"),
            "by_road": _by_road(network, n),
            "formula": _formula([network.empty_times[n], *network.delays[n]], symbols),
            "reduced": _formula(network.time_terms(n, used), unknowns),
            "drivers": flow[n],
            "sum": _at(network, n, flow),
            "time": time,
        }
        for n, (name, symbol, time) in enumerate(zip(names, symbols, network.times(flow), strict=True))
    ]
    on_all = network.balanced(range(len(names))) or ()
    return {
        "routes": routes,
        "used": [routes[n] for n in used],
        "idle": [route for route in routes if not route["drivers"]],
        "negative": [route["symbol"] for route, drivers in zip(routes, on_all, strict=True) if drivers < 0],
        "rest": _formula([network.drivers, *[-1] * (len(used) - 1)], unknowns),
        "on_all": _attempt(network, range(len(names))),
        "on_used": _attempt(network, used),
    }


def _flow(network: Network, key: Flow, slips: dict[str, Flow]) -> api.Question:
    return api.vector(
        dict(zip(route_names(network), key, strict=True)),
        slips={**slips, "drivers-split-evenly": network.even_split},
        words="drivers driver cars car road route take use",
        spellings={"upper": ("u", "top"), "lower": ("l", "bottom"), "zigzag": ("z",)},
    )


def _timed(network: Network, flow_part: str) -> list[Any]:
    """Time each route with the student's own flow. A time that no traffic changes follows from nothing."""
    return [
        empty + sum(delay * answer_to(flow_part, route) for route, delay in enumerate(delays))
        for empty, delays in zip(network.empty_times, network.delays, strict=True)
        if any(delays)
    ]


class Traffic(Problem):
    name = "traffic"
    title = "Traffic"
    summary = "Selfish routing, Braess's paradox and the price of anarchy"
    defaults = Options()
    default_parts = ("flow", "time", "new_flow|optimum", "new_time|best_time")
    levels = {
        "easy": {"network": "parallel", "parts": ["flow", "time"]},
        "medium": {"used": [1, 2, 2], "parts": ["time", "new_flow", "new_time", "effect"]},
        "hard": {"used": [2, 3, 3], "parts": ["new_time", "optimum", "best_time", "anarchy"]},
    }

    network: Network

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        if own := options.own_network:
            return cls(own)
        if options.network == "parallel":
            return cls(parallel_network(options.roads, options.used or stream.between(2, options.roads), stream))
        effect = options.effect or stream.choice(EFFECTS[:2])
        return cls(braess_network(effect, options.used or stream.between(2, 3), stream))

    def fits(self, options: Options) -> bool:
        network = self.network
        used = len(in_use(network.equilibrium))
        return network.is_determinate and options.used in (None, used) and options.effect in (None, network.effect)

    @cached_property
    def marginal(self) -> dict[str, object]:
        """The steps to the optimum, which few sheets show."""
        return _balancing(self.network.marginal)

    @property
    def _other_effects(self) -> tuple[str, ...]:
        """The phrases that say that the new road does something else than it does."""
        before, after = self.network.before.time, self.network.time
        falls, rises = ("save", "fall", "drop", "decreas", "goes down"), ("rise", "increas", "goes up")
        swapped = (f"{before} instead of {after}", f"from {after} to {before}")
        return (*(falls if after >= before else ()), *(rises if after <= before else ()), *swapped)

    @part("The drivers on each route in equilibrium, before any new road")
    def ask_flow(self) -> api.Question:
        return _flow(self.network.before, self.network.before.equilibrium, {})

    @part("The travel time in that equilibrium")
    def ask_time(self) -> api.Question:
        return number(
            self.network.before.time, follows=_timed(self.network.before, "flow"), words=_MINUTES, other_things=("x =",)
        )

    @part("The drivers on each route once the new road is open", needs=_NEW_ROAD)
    def ask_new_flow(self) -> api.Question | None:
        network = self.network
        if not network.is_braess:
            return None
        return _flow(network, network.equilibrium, {"everyone-on-the-new-road": (0, 0, network.drivers)})

    @part("The travel time once the new road is open", needs=_NEW_ROAD)
    def ask_new_time(self) -> api.Question | None:
        network = self.network
        if not network.is_braess:
            return None
        slips = {
            "everyone-on-the-new-road": network.times((0, 0, network.drivers))[ZIGZAG],
            "old-traffic-on-new-route": network.times((*network.before.equilibrium, 0))[ZIGZAG],
        }
        return number(
            network.time,
            slips=slips,
            follows=_timed(network, "new_flow"),
            words=f"{_MINUTES} new",
            other_things=("x =",),
        )

    @part("Whether the new road makes the trip slower or quicker", needs=_NEW_ROAD)
    def ask_effect(self) -> api.Question | None:
        if not self.network.is_braess:
            return None
        return api.Choice(
            options={
                "slower": ("longer", "worse", "slows", "slows down", "hurts", "takes more time"),
                "quicker": ("faster", "shorter", "better", "speeds up", "helps", "takes less time"),
                "unchanged": ("same", "no change", "no difference", "no effect", "neither", "not change"),
            },
            key=self.network.effect,
            why_not=dict.fromkeys(EFFECTS, self.say("other_effect")),
            words=("trip", "journey", "new", "road", "makes", "gets", "becomes", "takes", "stays", "everyone", "for"),
            contrary=self._other_effects,
            slips=(("new-road-must-help", "quicker"),),
        )

    @part("The flow with the least average time, with any new road")
    def ask_optimum(self) -> api.Question:
        return _flow(self.network, self.network.optimum, {"selfish-flow-for-optimum": self.network.equilibrium})

    @part("That least average time")
    def ask_best_time(self) -> api.Question:
        slips = {"selfish-flow-for-optimum": self.network.time}
        return number(self.network.best_time, slips=slips, words=f"{_MINUTES} average")

    @part("The price of anarchy, with any new road")
    def ask_anarchy(self) -> api.Question:
        network = self.network
        return number(
            network.price_of_anarchy,
            slips={"anarchy-upside-down": Fraction(network.best_time, network.time)},
            follows=answer_to("new_time" if network.is_braess else "time") * Fraction(1, network.best_time),
            words="price anarchy poa ratio",
        )

    def shortcuts(self) -> api.Shortcuts:
        network, old = self.network, self.network.before
        found = {"time": {"the average time of an even split": old.even_split_works}}
        if network.is_braess:
            found["new_time"] = {"the old time": network.time == old.time}
            found["effect"] = {"always the paradox": network.effect == "slower"}
            found["best_time"] = {"the time without the new road": network.best_time == old.time}
        return found

    def difficulty(self) -> dict[str, int]:
        return {"routes": len(self.network.routes), "routes in use": len(in_use(self.network.equilibrium))}

    def working(self) -> dict[str, object]:
        network, optimum = self.network, self.network.optimum
        best = [(drivers, time, drivers * time) for drivers, time in zip(optimum, network.times(optimum), strict=True)]
        flows = network.before.equilibrium + network.equilibrium + optimum
        return {
            "road_map": _road_map(network, with_new_road=True),
            "old_road_map": _road_map(network, with_new_road=False),
            "old": _balancing(network.before),
            "new": _balancing(network),
            "best": best,
            "best_sums": [_at(network, route, optimum) for route in range(len(optimum))],
            "summed": summed,
            "total_time": network.best_time * network.drivers,
            "effect": network.effect,
            "decimal_anarchy": to_two_places(network.price_of_anarchy),
            "is_whole": all(drivers.denominator == 1 for drivers in flows),
        }

    def export(self) -> dict[str, Any]:
        network, kind = self.network, "braess" if self.network.is_braess else "parallel"
        roads = zip(road_names(network), network.roads, strict=True)
        times = {name: {"fixed": str(road.fixed), "slope": str(road.slope)} for name, road in roads}
        return {"game": {"network": kind, "drivers": network.drivers, "roads": times}}
