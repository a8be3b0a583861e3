"""Selfish routing on parallel roads and on Braess's network."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from generator import settings
from generator.planting.odds import as_planted
from generator.planting.pieces import first_found
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, spans
from generator.settings import setting
from generator.stream import Stream
from grader.issued.prose import Edge, GraphFigure, Span, Spans, Vertex
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.follow_through import Link
from grader.judges.general import Choice, Value
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact, exact, plain, simplest, to_two_places
from solver.markets.traffic import BRAESS, Flow, Network, Road, in_use, parallel

MOST_ROADS, LARGEST = 3, 999
LETTERS = "ABC"
BRAESS_ROUTES, BRAESS_ROADS = ("upper", "lower", "zigzag"), ("SA", "AT", "SB", "BT", "AB")
EFFECTS = ("slower", "quicker", "unchanged")
UPPER, LOWER, ZIGZAG = range(3)

# A small network is planted, with whole slopes. Then each of its drivers becomes a group of some tens.
_MOST_GROUPS, _LARGEST_DENOMINATOR = 20, 20

_NUMBER = r"\d{1,6}(?:\.\d{1,6})?"
_TERM = re.compile(rf"({_NUMBER})?(?:\*?(x))?(?:/([1-9]\d{{0,5}}))?")

_MINUTES = (
    "minutes",
    "minute",
    "m",
    "time",
    "t",
    "travel",
    "journey",
    "trip",
    "takes",
    "take",
    "driver",
    "per",
    "each",
)
_SPELLINGS = {"upper": ("u", "top"), "lower": ("l", "bottom"), "zigzag": ("z",)}
_DRIVERS = ("drivers", "driver", "cars", "car", "road", "route", "take", "use")


def _linear(coefficients: Sequence[Exact], symbols: Sequence[str]) -> str:
    """Such as `12 - 3u/20`, which reads alike as text and as TeX. The constant comes first."""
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
                    f'{quoted(value)} will not do. Write each road\'s time like "45", "x/100" or "10 + 2x", in one '
                    "pair of quotes, with semicolons between them."
                )
            size = Fraction(exact(term[1] or 1), int(term[3] or 1))
            fixed, slope = (fixed, slope + size) if term[2] else (fixed + size, slope)
        return Road(simplest(fixed), simplest(slope))

    return Times(map(road, settings.text(200)(value).lower().split(";")))


@dataclass(frozen=True)
class Options:
    network: str = setting("braess", settings.one_of("braess", "parallel"), '"braess", with a new road, or "parallel"')
    roads: int = setting(2, settings.whole(2, MOST_ROADS), "The number of parallel roads")
    effect: str | None = setting(
        None,
        settings.one_of(*EFFECTS),
        'What the new road makes the trip: "slower", "quicker" or "unchanged". If unset, one of the first two',
    )
    used: int | None = setting(
        None, settings.whole(1, MOST_ROADS), "The routes in use in equilibrium, with any new road. If unset, 2 or more"
    )
    times: Times | None = setting(
        None,
        travel_times,
        'Your own times, such as "1; x". Braess\'s roads go SA, AT, SB, BT, AB, as in "x/100; 45; 45; x/100; 0"',
    )
    drivers: int | None = setting(None, settings.whole(1, 10_000), "The number of drivers on your own roads")


def _own(options: Options) -> Network | None:
    if not (options.times and options.drivers):
        return None
    routes = BRAESS if options.network == "braess" else parallel(len(options.times))
    return Network(options.drivers, tuple(options.times), routes)


def check(options: Options) -> None:
    if own := _own(options):
        _check_own(own)
    elif options.times or options.drivers:
        raise InputError("times and drivers: your own network needs both. Give the other too, or leave both out.")
    elif options.network == "parallel":
        if options.effect:
            raise InputError('effect: parallel roads get no new road. Leave it out, or write network = "braess".')
        if options.used and not 2 <= options.used <= options.roads:
            raise InputError("used: at least 2 parallel roads are in use, and at most all. Change used, or roads.")
    elif options.roads != Options.roads:
        raise InputError('roads: this is for parallel roads. Leave it out, or write network = "parallel".')
    elif options.effect == "unchanged" and options.used not in (None, 2):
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


def _effect(network: Network) -> str:
    change = network.time - network.before.time
    return "slower" if change > 0 else "quicker" if change < 0 else "unchanged"


def _is_neat(small: Network, effect: str, least_anarchy: Fraction) -> bool:
    """Its answers are round, and none of them can be had by copying another or by splitting the drivers evenly."""
    old = small.before.equilibrium
    return (
        all(groups.denominator == 1 for groups in old)
        and max(old) < small.drivers
        and _effect(small) == effect
        and not _even_split_works(small.before)
        and all(10 % groups.denominator == 0 for groups in small.optimum)
        and small.optimum[: len(old)] != old
        and len(set(small.optimum[: len(old)])) > 1
        and small.best_time.denominator <= _LARGEST_DENOMINATOR
        and small.price_of_anarchy >= least_anarchy
    )


def plant(options: Options, stream: Stream) -> Network:
    if own := _own(options):
        return own
    if options.network == "parallel":
        effect, used = "unchanged", options.used or stream.between(2, options.roads)
        attempt = partial(_parallel_roads, options.roads, used, stream)
    else:
        effect, used = options.effect or stream.choice(EFFECTS[:2]), options.used or stream.between(2, 3)
        routes = [UPPER, LOWER] if effect == "unchanged" else [ZIGZAG, *stream.shuffled((UPPER, LOWER))][:used]
        attempt = partial(_braess, routes, stream)
    # Prices of anarchy crowd just above 1, where one rounded guess would fit many. A helpful road keeps them low.
    least_anarchy = Fraction(stream.between(103, 105 if effect == "quicker" else 109), 100)
    small = first_found(attempt, lambda small: _is_neat(small, effect, least_anarchy))
    group = 10 * stream.between(1, min(6, LARGEST // (10 * small.drivers)))
    roads = tuple(Road(road.fixed, simplest(Fraction(road.slope, group))) for road in small.roads)
    return Network(small.drivers * group, roads, small.routes)


def confirms(options: Options, network: Network) -> bool:
    if own := _own(options):
        return network == own
    used = len(in_use(network.equilibrium))
    return network.is_determinate and options.used in (None, used) and options.effect in (None, _effect(network))


def route_names(network: Network) -> tuple[str, ...]:
    return (tuple(LETTERS) if len(network.routes[0]) == 1 else BRAESS_ROUTES)[: len(network.routes)]


def road_names(network: Network) -> tuple[str, ...]:
    return BRAESS_ROADS if network.is_braess else route_names(network)


def _even(network: Network) -> Flow:
    return (simplest(Fraction(network.drivers, len(network.routes))),) * len(network.routes)


def _even_split_works(network: Network) -> bool:
    return network.average(_even(network)) == network.time


def shortcuts(network: Network) -> Shortcuts:
    old = network.before
    found = {"time": {"the average time of an even split": _even_split_works(old)}}
    if network.is_braess:
        found["new_time"] = {"the old time": network.time == old.time}
        found["effect"] = {"always the paradox": _effect(network) == "slower"}
        found["best_time"] = {"the time without the new road": network.best_time == old.time}
    return found


def _flow_question(network: Network, key: Flow, advice: str, *slips: tuple[str, Flow]) -> AnyQuestion:
    hints = [f"{advice} The numbers add up to {network.drivers}."] * len(key)
    slips += (("drivers-split-evenly", _even(network)),)
    return named_numbers(dict(zip(route_names(network), key, strict=True)), hints, slips, _DRIVERS, _SPELLINGS)


def _timed(network: Network, flow_part: str) -> tuple[Link, ...]:
    """The time of each route, with the student's own flow. A time that no traffic changes follows from nothing."""
    routes = zip(network.empty_times, network.delays, strict=True)
    return tuple(Link("linear", (flow_part,), (empty, *delays)) for empty, delays in routes if any(delays))


def _new_road_questions(network: Network) -> dict[str, AnyQuestion]:
    old, everyone = network.before, (0, 0, network.drivers)
    first_try = network.times((*old.equilibrium, 0))[ZIGZAG]
    compare = "Work out the equilibrium afresh with the new road, and compare its time with the old one."
    return {
        "new_flow": _flow_question(
            network,
            network.equilibrium,
            "No route may be quicker than one in use, and zigzag drivers also slow SA and BT.",
            ("everyone-on-the-new-road", everyone),
        ),
        "new_time": Value(
            key=network.time,
            hint=f"Split the traffic, {network.drivers} in all, so that no route is quicker than one in use. "
            "Zigzag drivers also slow SA and BT.",
            words=(*_MINUTES, "new"),
            slips=(
                ("everyone-on-the-new-road", network.times(everyone)[ZIGZAG]),
                ("old-traffic-on-new-route", first_try),
            ),
            follows=_timed(network, "new_flow"),
        ),
        "effect": Choice(
            options={
                "slower": ("longer", "worse", "slows", "slows down", "hurts", "takes more time"),
                "quicker": ("faster", "shorter", "better", "speeds up", "helps", "takes less time"),
                "unchanged": ("same", "no change", "no difference", "no effect", "neither", "not change"),
            },
            key=_effect(network),
            why_not=dict.fromkeys(EFFECTS, compare),
            words=("trip", "journey", "new", "road", "makes", "gets", "becomes", "takes", "stays", "everyone", "for"),
            slips=(("new-road-must-help", "quicker"),),
        ),
    }


def questions(network: Network, style: Style) -> dict[str, AnyQuestion]:
    old, time_part = network.before, "new_time" if network.is_braess else "time"
    return {
        "flow": _flow_question(old, old.equilibrium, "No route may be quicker than one in use."),
        "time": Value(
            key=old.time,
            hint=f"Split the traffic, {network.drivers} in all, so that no route is quicker than one in use.",
            words=_MINUTES,
            follows=_timed(old, "flow"),
        ),
        **(_new_road_questions(network) if network.is_braess else {}),
        "optimum": _flow_question(
            network,
            network.optimum,
            "Count the delay that a driver causes to others, as well as the driver's own time.",
            ("selfish-flow-for-optimum", network.equilibrium),
        ),
        "best_time": Value(
            key=network.best_time,
            hint=f"Find the flow with the least total time, and divide that total by {network.drivers}.",
            words=(*_MINUTES, "average"),
            slips=(("selfish-flow-for-optimum", network.time),),
        ),
        "anarchy": Value(
            key=network.price_of_anarchy,
            hint=f"Divide the time in equilibrium by the least average time for a traffic of {network.drivers}.",
            words=("price", "anarchy", "poa", "ratio"),
            slips=(("anarchy-upside-down", simplest(Fraction(network.best_time, network.time))),),
            follows=(Link("linear", (time_part,), (0, simplest(Fraction(1, network.best_time)))),),
        ),
    }


def _time_spans(road: Road) -> Spans:
    return spans(*(label(piece) if piece == "x" else piece for piece in re.split("(x)", time_text(road))))


def road_map(network: Network) -> GraphFigure:
    names, times = road_names(network), list(map(_time_spans, network.roads))
    if network.is_braess:
        kind = "One-way roads between S, A, B and T, of which AB is new."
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
    said = " ".join(f"{name} takes {time_text(road)}." for name, road in zip(names, network.roads, strict=True))
    vertices = tuple(Vertex(x, y, spans(label(name))) for name, (x, y) in places.items())
    return GraphFigure(vertices, tuple(edges), f"{kind} {said}")


def _balancing(network: Network) -> dict[str, object]:
    """The steps from a network to its equilibrium."""
    names, flow, used = route_names(network), network.equilibrium, in_use(network.equilibrium)
    symbols = [r"\ell" if name == "lower" else name[0].lower() for name in names]
    unknowns = [symbols[route] for route in used[:-1]]

    def formula(coefficients: Sequence[Exact], of: Sequence[str]) -> Span:
        return Span(_linear(coefficients, of), "maths")

    routes = [
        {
            "name": label(name) if len(name) == 1 else name,
            "symbol": Span(symbol, "maths"),
            "formula": formula([network.empty_times[n], *network.delays[n]], symbols),
            "reduced": formula(network.time_terms(n, used), unknowns),
            "drivers": flow[n],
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
        "rest": formula([network.drivers, *[-1] * (len(used) - 1)], unknowns),
    }


def working(network: Network, style: Style) -> dict[str, object]:
    best = zip(network.optimum, network.times(network.optimum), strict=True)
    return {
        "network": network,
        "road_map": road_map(network),
        "old": _balancing(network.before),
        "new": _balancing(network),
        "marginal": _balancing(network.marginal),
        "best": [(drivers, time, drivers * time) for drivers, time in best],
        "effect": _effect(network),
        "decimal_anarchy": to_two_places(network.price_of_anarchy),
        "is_whole": all(
            drivers.denominator == 1 for drivers in network.before.equilibrium + network.equilibrium + network.optimum
        ),
    }


def export(network: Network) -> dict[str, object]:
    roads = zip(road_names(network), network.roads, strict=True)
    return {
        "game": {
            "network": "braess" if network.is_braess else "parallel",
            "drivers": network.drivers,
            "roads": {name: {"fixed": str(road.fixed), "slope": str(road.slope)} for name, road in roads},
        }
    }


FAMILY = Family(
    name="traffic",
    summary="Selfish routing, Braess's paradox and the price of anarchy",
    title="Traffic",
    order=30,
    defaults=Options(),
    drawn=Network,
    parts={
        "flow": "The drivers on each route in equilibrium, before any new road",
        "time": "The travel time in that equilibrium",
        "new_flow": 'The drivers on each route once the new road is open; needs network = "braess"',
        "new_time": 'The travel time once the new road is open; needs network = "braess"',
        "effect": 'Whether the new road makes the trip slower or quicker; needs network = "braess"',
        "optimum": "The flow with the least average time, with any new road",
        "best_time": "That least average time",
        "anarchy": "The price of anarchy, with any new road",
    },
    default_parts=("flow", "time", "new_flow|optimum", "new_time|best_time"),
    levels={
        "easy": {"network": "parallel", "parts": ["flow", "time"]},
        "medium": {"used": [1, 2, 2], "parts": ["time", "new_flow", "new_time", "effect"]},
        "hard": {"used": [2, 3, 3], "parts": ["new_time", "optimum", "best_time", "anarchy"]},
    },
    mistakes={
        "drivers-split-evenly": "Splitting the drivers evenly. The routes differ, so their traffic may differ too.",
        "everyone-on-the-new-road": "Sending everyone by the new road. Check whether one of them would then do "
        "better on an old route.",
        "old-traffic-on-new-route": "Timing the new route with the old traffic. Drivers who switch to it slow it down.",
        "new-road-must-help": "Assuming that a new road has to help. Those who take it add traffic to roads that "
        "others need.",
        "selfish-flow-for-optimum": "Taking the equilibrium for the optimum. Drivers ignore the delay that they "
        "cause to others, and a planner does not.",
        "anarchy-upside-down": "Dividing the wrong way round. The price of anarchy is never below 1.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: options.times is not None,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda network: {
        "routes": len(network.routes),
        "routes in use": len(in_use(network.equilibrium)),
    },
    questions=questions,
    working=working,
    read=None,
    export=export,
)
