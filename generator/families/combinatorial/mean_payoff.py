"""Mean-payoff games: the value, and optimal positional strategies."""

import re
from dataclasses import dataclass
from itertools import permutations

from generator import settings
from generator.planting.odds import as_planted, different, lot
from generator.planting.pieces import first_found
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, spans, table
from generator.settings import Range, setting
from generator.stream import Stream
from grader.issued.prose import Edge, GraphFigure, TableFigure, Vertex
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import Selections
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from solver.combinatorial.mean_payoff import MAX, MIN, Arena, Choices, Cycle, Move, Solution, play, solve
from solver.exact import Exact

LETTERS, PLAYERS = "ABCDEFG", ("Max", "Min")
STRATEGY_PARTS = ("max_strategy", "min_strategy")
FEWEST_WEIGHTS, MOST_EDGES = 6, 16
# A label has room for two characters.
WEIGHTS = Range(-9, 20)

# A hexagon and its centre, by column and row. Edges join only neighbours, so none cross and every label has room.
_SPOTS = ((1, 0), (3, 0), (0, 1), (2, 1), (4, 1), (1, 2), (3, 2))
_CENTRE = 3
_NEIGHBOURS = [
    [n for n, (column, row) in enumerate(_SPOTS) if (abs(column - x), abs(row - y)) in ((2, 0), (1, 1))]
    for x, y in _SPOTS
]
_COLUMN_WIDTH, _ROW_HEIGHT, _TWIN_BEND = 4.2, 7.2, 0.07
# Off centre, the labels inside a triangle pass each other like the sails of a windmill.
_LABEL_ALONG = 0.4
_WORDS = ("mean", "average", "per", "move", "step", "edge", "from", "at", "vertex", "worth")


class Moves(tuple[Move, ...]):
    def __str__(self) -> str:
        return "; ".join(f"{LETTERS[start]}{LETTERS[end]} {weight}" for start, end, weight in self)


def _is_allowed(weight: int) -> bool:
    return WEIGHTS.low <= weight <= WEIGHTS.high


def own_moves(value: object) -> Moves:
    pieces = re.split("[;,\n]", str(value)[:1000].upper().replace("−", "-").strip(" ;\n"))
    found = [re.fullmatch(r" *([A-G]) *([A-G]) *(-?[0-9]{1,2}) *", piece) for piece in pieces]
    moves = sorted(Move(LETTERS.index(each[1]), LETTERS.index(each[2]), int(each[3])) for each in found if each)
    if not len(pieces) == len(moves) <= MOST_EDGES or not all(_is_allowed(move.weight) for move in moves):
        raise InputError(
            f"{quoted(value)} will not do. Write up to {MOST_EDGES} edges between the letters A to G, with whole "
            f'weights from {WEIGHTS.low} to {WEIGHTS.high}, as in "AB 3; BA -1; BB 0".'
        )
    if len({move[:2] for move in moves}) < len(moves):
        raise InputError("an edge is given twice. Keep one.")
    return Moves(moves)


def own_vertices(value: object) -> str:
    letters = re.sub(r"[\s,;]", "", str(value).upper())
    if not re.fullmatch("[A-G]{1,7}", letters):
        raise InputError(f'{quoted(value)} will not do. Write letters from A to G, such as "A C".')
    return " ".join(sorted(set(letters)))


@dataclass(frozen=True)
class Options:
    vertices: int = setting(6, settings.whole(4, len(LETTERS)), "The number of vertices, each with two edges out")
    payoffs: Range = setting(Range(-5, 9), settings.payoff_range, "The range of the weights")
    split: bool = setting(False, settings.flag, "Whether the value depends on where play starts")
    edges: Moves | None = setting(None, own_moves, 'Your own edges and weights, such as "AB 3; AC 0; BA -1; CC 2"')
    circles: str | None = setting(None, own_vertices, 'Max\'s vertices in your own graph, such as "A C"')


def _own_arena(moves: Moves, circles: str) -> Arena:
    count = 1 + max(max(move.start, move.end) for move in moves)
    return Arena(tuple(MAX if letter in circles else MIN for letter in LETTERS[:count]), tuple(moves))


def _placing(arena: Arena) -> tuple[int, ...] | None:
    """A spot for each vertex. A loop points outwards, so it cannot be in the centre."""

    def fits(spots: tuple[int, ...]) -> bool:
        steps = ((spots[move.start], spots[move.end]) for move in arena.moves)
        return all(end in _NEIGHBOURS[start] or start == end != _CENTRE for start, end in steps)

    return next(filter(fits, permutations(arena.vertices)), None)


def check(options: Options) -> None:
    if options.payoffs.levels < FEWEST_WEIGHTS or not all(map(_is_allowed, options.payoffs)):
        raise InputError(f'payoffs: span {FEWEST_WEIGHTS} or more numbers within "{WEIGHTS}", such as "0..5".')
    if not (options.edges and options.circles):
        if options.edges or options.circles:
            raise InputError(f"{'circles' if options.edges else 'edges'}: your own graph needs both edges and circles.")
        return
    arena = _own_arena(options.edges, options.circles)
    named = {*LETTERS[: len(arena.owners)], *options.circles.split()}
    if stuck := sorted(named - {LETTERS[move.start] for move in arena.moves}):
        raise InputError(f"edges: no edge leaves {listed(stuck)}. Use letters from A on, and give each an edge out.")
    if not _placing(arena):
        raise InputError(
            "edges: this graph does not fit the grid of triangles on which it is drawn. Leave out an edge or a loop."
        )


def _random_arena(options: Options, stream: Stream) -> Arena:
    count = options.vertices
    moves = [
        Move(start, end, weight)
        for start in range(count)
        for end, weight in zip(
            stream.shuffled(end for end in _NEIGHBOURS[start] if end < count),
            different(2, options.payoffs, stream),
            strict=False,
        )
    ]
    turn = stream.below(2)
    return Arena(tuple(stream.shuffled((n + turn) % 2 for n in range(count))), tuple(sorted(moves)))


def plant(options: Options, stream: Stream) -> Arena:
    if options.edges and options.circles:
        return _own_arena(options.edges, options.circles)
    # If greed never paid, that would be a clue too.
    greed_may_pay = lot(1, 4, stream)

    def fits(arena: Arena) -> bool:
        if len(arena.reachable(0)) < options.vertices or not _is_sharp(options, arena, solution := solve(arena)):
            return False
        is_greedy = any(arena.greedy(player) in solution.optimal[player] for player in (MAX, MIN))
        return greed_may_pay or not (is_greedy or _greedy_payoff(arena, 0) == solution.values[0])

    return first_found(lambda: _random_arena(options, stream), fits)


def _is_sharp(options: Options, arena: Arena, solution: Solution) -> bool:
    """The values are as asked, and at most a quarter of each player's strategies are optimal."""
    are_few = all(4 * len(solution.optimal[player]) <= len(arena.strategies(player)) for player in (MAX, MIN))
    return are_few and (len(set(solution.values)) > 1) == options.split


def confirms(options: Options, arena: Arena) -> bool:
    if options.edges:
        return arena.moves == options.edges
    return len(arena.owners) == options.vertices and _is_sharp(options, arena, solve(arena))


def _cycle_from(choices: Choices, start: int) -> Cycle:
    return play(choices, start)[1]


def _greedy_payoff(arena: Arena, start: int) -> Exact:
    return arena.mean(_cycle_from({**arena.greedy(MAX), **arena.greedy(MIN)}, start))


def shortcuts(arena: Arena) -> Shortcuts:
    solution, found = solve(arena), {}
    for player, part in enumerate(STRATEGY_PARTS):
        contrary = Arena(tuple(1 - owner for owner in arena.owners), arena.moves).greedy(1 - player)
        found[part] = {"take the edges that look worst": contrary in solution.optimal[player]}
    return found


def _strategy(arena: Arena, player: int, optimal: list[Choices]) -> Selections | None:
    exits = {start: ends for start, ends in arena.exits(player).items() if len(ends) > 1}
    if not exits:
        return None

    def written(choices: Choices) -> tuple[str, ...]:
        return tuple(LETTERS[choices[start]] for start in exits)

    return Selections(
        places={LETTERS[start]: tuple(LETTERS[end] for end in ends) for start, ends in exits.items()},
        keys=tuple(map(written, optimal)),
        hints=tuple(
            f"Look again at {LETTERS[start]}: from some start, your choices let {PLAYERS[1 - player]} reach a cycle "
            f"whose mean is {('below', 'above')[player]} that start's value."
            for start in exits
        ),
        words=("from", "at", "go", "move", "vertex", PLAYERS[player].lower()),
        slips=(("best-looking-edge-taken", written(arena.greedy(player))),),
        forced={LETTERS[start]: LETTERS[ends[0]] for start, ends in arena.exits(player).items() if start not in exits},
        joint=" → ",
    )


def questions(arena: Arena, style: Style) -> dict[str, AnyQuestion]:
    solution, letters = solve(arena), LETTERS[: len(arena.owners)]
    best = {**solution.optimal[MAX][0], **solution.optimal[MIN][0]}
    totals = [sum(arena.along(_cycle_from(best, start))) for start in arena.vertices]
    greedy = [_greedy_payoff(arena, start) for start in arena.vertices]
    asked: dict[str, AnyQuestion] = {
        "value": Value(
            signed=True,
            key=solution.values[0],
            hint="Play from A ends in a cycle. Find the one that neither player can steer away from with profit, and "
            "divide its total weight by its number of edges.",
            words=(*_WORDS, "a"),
            slips=(("cycle-total-for-mean", totals[0]), ("best-looking-edge-taken", greedy[0])),
            follows=(Link("linear", ("values",), (0, 1, *[0] * (len(letters) - 1))),),
        ),
        "values": named_numbers(
            dict(zip(letters, solution.values, strict=True)),
            [f"find the cycle in which best play from {letter} ends, and take its mean." for letter in letters],
            [("cycle-total-for-mean", totals), ("best-looking-edge-taken", greedy)],
            _WORDS,
        ),
    }
    for player, part in enumerate(STRATEGY_PARTS):
        if question := _strategy(arena, player, solution.optimal[player]):
            asked[part] = question
    return asked


def figure(arena: Arena, chosen: Choices) -> GraphFigure:
    """The chosen edges are bold, and those that they rule out are left off."""
    spots, moves = _placing(arena), arena.following(chosen).moves
    assert spots
    vertices = (
        Vertex(column * _COLUMN_WIDTH, row * _ROW_HEIGHT, spans(label(letter)), "circle" if owner == MAX else "square")
        for letter, owner, (column, row) in zip(LETTERS, arena.owners, (_SPOTS[n] for n in spots), strict=False)
    )
    steps = {move[:2] for move in moves}
    edges = (
        Edge(
            start,
            end,
            spans(weight),
            "bold" if start in chosen else "branch",
            bend=_TWIN_BEND * ((end, start) in steps),
            along=0.5 if start == end else _LABEL_ALONG,
        )
        for start, end, weight in moves
    )
    description = " ".join(
        f"{LETTERS[vertex]} is {PLAYERS[owner]}'s, and leads "
        f"{listed(f'to {LETTERS[end]} with weight {weight}' for start, end, weight in moves if start == vertex)}."
        for vertex, owner in enumerate(arena.owners)
    )
    return GraphFigure(tuple(vertices), tuple(edges), description)


def _route(vertices: Cycle) -> str:
    return "\xa0→\xa0".join(LETTERS[vertex] for vertex in vertices)


def _cycle_table(left: Arena, player: int, *, split: bool) -> TableFigure:
    """For each start, the cycle that is worst for `player` is shaded."""
    cycles = sorted(left.cycles(), key=left.mean, reverse=player == MIN)
    starts = {cycle: [start for start in left.vertices if cycle[0] in left.reachable(start)] for cycle in cycles}
    worst = {next(cycle for cycle in cycles if start in starts[cycle]) for start in left.vertices}
    rows = [
        [
            "".join(LETTERS[vertex] for vertex in (*cycle, cycle[0])),
            sum(left.along(cycle)),
            left.mean(cycle),
            *[" ".join(LETTERS[start] for start in starts[cycle])] * split,
        ]
        for cycle in cycles
    ]
    marked = [(row, 2) for row, cycle in enumerate(cycles, 1) if cycle in worst]
    return table([["Cycle", "Total", "Mean", *["Reached from"] * split], *rows], marked)


def working(arena: Arena, style: Style) -> dict[str, object]:
    values, optimal = solve(arena)
    split = len(set(values)) > 1
    lead, cycle = play({**optimal[MAX][0], **optimal[MIN][0]}, 0)
    certificates = [
        {
            "figure": figure(arena, strategies[0]),
            "cycles": _cycle_table(arena.following(strategies[0]), player, split=split),
            "strategies": [list(map(_route, strategy.items())) for strategy in strategies],
        }
        for player, strategies in enumerate(optimal)
    ]
    return {
        "graph": figure(arena, {}),
        "names": PLAYERS,
        "split": split,
        "values": values,
        "value_table": table([["Start", *map(label, LETTERS[: len(values)])], ["Value", *values]]),
        "certificates": certificates,
        "lead": _route((*lead, cycle[0])) if lead else "",
        "cycle": _route((*cycle, cycle[0])),
        "weights": arena.along(cycle),
        "choosers": [[LETTERS[v] for v, ends in arena.exits(player).items() if len(ends) > 1] for player in (MAX, MIN)],
    }


def export(arena: Arena) -> dict[str, object]:
    owned = {name.lower(): [LETTERS[vertex] for vertex in arena.exits(player)] for player, name in enumerate(PLAYERS)}
    return {"game": {**owned, "edges": [[LETTERS[start], LETTERS[end], weight] for start, end, weight in arena.moves]}}


FAMILY = Family(
    name="mean-payoff",
    summary="The value and optimal positional strategies of an endless game on a weighted graph",
    title="Mean-payoff games",
    order=20,
    defaults=Options(),
    drawn=Arena,
    parts={
        "value": "The value from A",
        "values": "The value from every vertex, which is worth asking with split",
        "max_strategy": "Any optimal positional strategy for Max; needs a choice for Max",
        "min_strategy": "Any optimal positional strategy for Min; needs a choice for Min",
    },
    default_parts=("value", "max_strategy", "min_strategy"),
    levels={
        "easy": {"vertices": 4, "payoffs": "0..9", "parts": ["value", "max_strategy"]},
        "medium": {"vertices": 6},
        "hard": {"vertices": 7, "payoffs": "-9..9", "split": True, "parts": ["values", "max_strategy", "min_strategy"]},
    },
    mistakes={
        "cycle-total-for-mean": "Giving the total weight of a cycle. Divide it by the number of edges.",
        "best-looking-edge-taken": "Taking the edge whose own weight looks best. What counts is the cycle in which "
        "play ends.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: options.edges is not None,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda arena: {"vertices": len(arena.owners), "cycles": len(arena.cycles())},
    questions=questions,
    working=working,
    read=None,
    export=export,
)
