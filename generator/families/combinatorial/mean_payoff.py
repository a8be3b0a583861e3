"""Mean-payoff games: the value, and optimal positional strategies."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import permutations

from msgspec.structs import replace

from generator import api
from generator.api import InputError, Problem, Range, Stream, label, part, setting, table, vector
from generator.planting.odds import different
from generator.prose.arenas import is_legible, layout
from generator.prose.pieces import spans
from generator.settings import game_setting
from grader.issued.prose import Edge, GraphFigure, TableFigure, Vertex
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import Selections
from grader.judges.whose import Owner
from inputs.phrasing import listed, possessive, quoted
from solver.combinatorial.mean_payoff import MAX, MIN, Arena, Choices, Move, Solution, play, solve
from solver.exact import Exact

LETTERS, PLAYERS = "ABCDEFG", ("Max", "Min")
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
_WORDS = "mean average per move step edge from at vertex worth"


class Moves(tuple[Move, ...]):
    def __str__(self) -> str:
        return "; ".join(f"{LETTERS[start]}{LETTERS[end]} {weight}" for start, end, weight in self)


def _is_allowed(weight: int) -> bool:
    return WEIGHTS.low <= weight <= WEIGHTS.high


def _own_moves(value: object) -> Moves:
    pieces = re.split("[;,\n]", str(value)[:1000].upper().replace("−", "-").strip(" ;\n"))
    found = [re.fullmatch(r" *([A-G]) *([A-G]) *(-?[0-9]{1,2}) *", piece) for piece in pieces]
    moves = sorted(Move(LETTERS.index(each[1]), LETTERS.index(each[2]), int(each[3])) for each in found if each)
    if not len(pieces) == len(moves) <= MOST_EDGES or not all(_is_allowed(move.weight) for move in moves):
        raise InputError(
            f"{quoted(value)} is not valid. Write up to {MOST_EDGES} edges between the letters A to G, with whole "
            f'weights from {WEIGHTS.low} to {WEIGHTS.high}, as in "AB 3; BA -1; BB 0".'
        )
    if len({move[:2] for move in moves}) < len(moves):
        raise InputError("an edge is given twice. Keep one.")
    return Moves(moves)


def _own_vertices(value: object) -> str:
    letters = re.sub(r"[\s,;]", "", str(value).upper())
    if not re.fullmatch("[A-G]{1,7}", letters):
        raise InputError(f'{quoted(value)} is not valid. Write letters from A to G, such as "A C".')
    return " ".join(sorted(set(letters)))


class Options(api.Settings):
    vertices: int = setting(6, api.whole(4, len(LETTERS)), "The number of vertices, each with two edges out")
    payoffs: Range = setting(Range(-5, 9), api.payoff_range, "The range of the weights")
    split: bool = setting(False, api.flag, "Whether the value depends on where play starts")
    edges: Moves | None = game_setting(_own_moves, 'Your own edges and weights, such as "AB 3; AC 0; BA -1; CC 2"')
    circles: str | None = setting(None, _own_vertices, 'Max\'s vertices in your own graph, such as "A C"')

    @property
    def own_game(self) -> Arena | None:
        if not (self.edges and self.circles):
            return None
        count = 1 + max(max(move.start, move.end) for move in self.edges)
        return Arena(tuple(MAX if letter in self.circles else MIN for letter in LETTERS[:count]), tuple(self.edges))

    def check(self) -> None:
        if self.payoffs.levels < FEWEST_WEIGHTS or not all(map(_is_allowed, self.payoffs)):
            raise InputError(f'payoffs: span {FEWEST_WEIGHTS} or more numbers within "{WEIGHTS}", such as "0..5".')
        if bool(self.edges) != bool(self.circles):
            raise InputError(f"{'circles' if self.edges else 'edges'}: your own graph needs both edges and circles.")
        if not (self.circles and (arena := self.own_game)):
            return
        named = {*LETTERS[: len(arena.owners)], *self.circles.split()}
        if stuck := sorted(named - {LETTERS[move.start] for move in arena.moves}):
            raise InputError(
                f"edges: no edge leaves {listed(stuck)}. Use letters from A on, and give each an edge out."
            )
        if not (_placing(arena) or is_legible(arena, has_weights=True)):
            raise InputError(
                "edges: so many edges cross in this graph that a reader could not tell which weight belongs to which "
                "edge. Leave out an edge."
            )


def _placing(arena: Arena) -> tuple[int, ...] | None:
    """Find a spot on the grid for each vertex. A loop points outwards, so it cannot be in the centre."""

    def fits(spots: tuple[int, ...]) -> bool:
        steps = ((spots[move.start], spots[move.end]) for move in arena.moves)
        return all(end in _NEIGHBOURS[start] or start == end != _CENTRE for start, end in steps)

    return next(filter(fits, permutations(arena.vertices)), None)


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


def _laid_out(arena: Arena, moves: Sequence[Move]) -> tuple[list[complex], list[Edge]]:
    """Place the vertices and these of the edges: on the grid if the graph fits it, and otherwise on a ring."""
    steps = {move[:2] for move in moves}
    if not (spots := _placing(arena)):
        ring = layout(arena, has_weights=True)
        return ring.places, [edge for edge in ring.edges if (edge.start, edge.end) in steps]
    places = [complex(_SPOTS[n][0] * _COLUMN_WIDTH, _SPOTS[n][1] * _ROW_HEIGHT) for n in spots]
    return places, [
        Edge(
            start,
            end,
            spans(weight),
            bend=_TWIN_BEND * ((end, start) in steps),
            along=0.5 if start == end else _LABEL_ALONG,
        )
        for start, end, weight in moves
    ]


def figure(arena: Arena, chosen: Choices, names: tuple[str, str] = PLAYERS) -> GraphFigure:
    """Draw the graph with the chosen edges in bold, and without those that they rule out."""
    moves = arena.following(chosen).moves
    places, plain_edges = _laid_out(arena, moves)
    vertices = (
        Vertex(round(at.real, 3), round(at.imag, 3), spans(label(letter)), "circle" if owner == MAX else "square")
        for letter, owner, at in zip(LETTERS, arena.owners, places, strict=False)
    )
    edges = (replace(edge, style="bold" if edge.start in chosen else "branch") for edge in plain_edges)
    description = " ".join(
        f"{LETTERS[vertex]} is {possessive(names[owner])}, and leads "
        f"{listed(f'to {LETTERS[end]} with weight {weight}' for start, end, weight in moves if start == vertex)}."
        for vertex, owner in enumerate(arena.owners)
    )
    return GraphFigure(tuple(vertices), tuple(edges), description)


def _route(vertices: Iterable[int], joint: str = "\xa0→\xa0") -> str:
    return joint.join(LETTERS[vertex] for vertex in vertices)


def _cycle_table(left: Arena, player: int, *, split: bool) -> TableFigure:
    """List the cycles that are left. For each start, the one that is worst for `player` is shaded."""
    cycles = sorted(left.cycles(), key=left.mean, reverse=player == MIN)
    starts = {cycle: [start for start in left.vertices if cycle[0] in left.reachable(start)] for cycle in cycles}
    worst = {next(cycle for cycle in cycles if start in starts[cycle]) for start in left.vertices}
    rows: list[list[object]] = [["Cycle", "Total", "Mean", "Reached from"]]
    for cycle in cycles:
        name, sources = _route((*cycle, cycle[0]), joint=""), _route(starts[cycle], joint=" ")
        rows.append([name, sum(left.along(cycle)), left.mean(cycle), sources])
    marked = [(row, 2) for row, cycle in enumerate(cycles, 1) if cycle in worst]
    return table(rows if split else (row[:-1] for row in rows), marked)


class MeanPayoff(Problem):
    name = "mean-payoff"
    title = "Mean-payoff games"
    summary = "The value and optimal positional strategies of an endless game on a weighted graph"
    defaults = Options()
    default_parts = ("value", "max_strategy", "min_strategy")
    levels = {
        "easy": {"vertices": 4, "payoffs": "0..9", "parts": ["value", "max_strategy"]},
        "medium": {"vertices": 6},
        "hard": {"vertices": 7, "payoffs": "-9..9", "split": True, "parts": ["values", "max_strategy", "min_strategy"]},
    }

    arena: Arena

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "MeanPayoff":
        if options.own_game:
            return cls(options.own_game)
        # If greed never paid, that would be a clue too.
        greed_may_pay = stream.chance(1, 4)

        def suits(problem: MeanPayoff) -> bool:
            is_connected = len(problem.arena.reachable(0)) == options.vertices
            return is_connected and problem.fits(options) and (greed_may_pay or not problem._greed_pays())

        return api.first_found(lambda: cls(_random_arena(options, stream)), suits)

    def fits(self, options: Options) -> bool:
        """Confirm that the values are as asked, and that at most a quarter of each player's strategies are optimal."""
        are_few = all(4 * len(self.optimal[player]) <= len(self.arena.strategies(player)) for player in (MAX, MIN))
        return are_few and len(self.arena.owners) == options.vertices and self.split == options.split

    @property
    def names(self) -> tuple[str, str]:
        return self.style.players_or(PLAYERS)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.arena)

    @property
    def values(self) -> tuple[Exact, ...]:
        return self.solution.values

    @property
    def optimal(self) -> tuple[list[Choices], list[Choices]]:
        return self.solution.optimal

    @property
    def split(self) -> bool:
        return len(set(self.values)) > 1

    @property
    def best_play(self) -> Choices:
        return {**self.optimal[MAX][0], **self.optimal[MIN][0]}

    def _choices(self, player: int) -> dict[int, list[int]]:
        """Give the exits of the vertices at which the player has a real choice."""
        return {start: ends for start, ends in self.arena.exits(player).items() if len(ends) > 1}

    @cached_property
    def _wrong_values(self) -> dict[str, list[Exact]]:
        arena, best, greedy = self.arena, self.best_play, {**self.arena.greedy(MAX), **self.arena.greedy(MIN)}
        return {
            "cycle-total-for-mean": [sum(arena.along(play(best, start)[1])) for start in arena.vertices],
            "best-looking-edge-taken": [arena.mean(play(greedy, start)[1]) for start in arena.vertices],
        }

    def _greed_pays(self) -> bool:
        is_optimal = any(self.arena.greedy(player) in self.optimal[player] for player in (MAX, MIN))
        return is_optimal or self._wrong_values["best-looking-edge-taken"][0] == self.values[0]

    @part("The value from A")
    def ask_value(self) -> api.Question:
        return Value(
            key=self.values[0],
            slips=tuple((name, values[0]) for name, values in self._wrong_values.items()),
            follows=(Link("linear", ("values",), (0, 1, *[0] * (len(self.values) - 1))),),
            words=(*_WORDS.split(), "a"),
            signed=True,
            # Listing the vertices' letters keeps them from being read as Min's initial.
            owner=Owner(MAX, ((self.names[MAX], *LETTERS[: len(self.values)]), (self.names[MIN],))),
        )

    @part("The value from every vertex, which is worth asking with split")
    def ask_values(self) -> api.Question:
        key = dict(zip(LETTERS, self.values, strict=False))
        feedback = [self.say("how_to_find", letter) for letter in key]
        return vector(key, slips=self._wrong_values, feedback=feedback, words=_WORDS)

    @part("Any optimal positional strategy for Max", needs="a choice for Max")
    def ask_max_strategy(self) -> api.Question | None:
        return self._strategy(MAX)

    @part("Any optimal positional strategy for Min", needs="a choice for Min")
    def ask_min_strategy(self) -> api.Question | None:
        return self._strategy(MIN)

    def _strategy(self, player: int) -> Selections | None:
        exits, free = self.arena.exits(player), self._choices(player)
        if not free:
            return None

        def written(choices: Choices) -> tuple[str, ...]:
            return tuple(LETTERS[choices[start]] for start in free)

        # A name of one letter could be a vertex.
        called = dict.fromkeys(re.findall(r"[^\W\d_]{2,}", f"{PLAYERS[player]} {self.names[player]}".lower()))
        return Selections(
            places={LETTERS[start]: tuple(LETTERS[end] for end in ends) for start, ends in free.items()},
            keys=tuple(map(written, self.optimal[player])),
            hints=tuple(self.say("look_again", player, LETTERS[start]) for start in free),
            words=("from", "at", "go", "move", "vertex", *called),
            slips=(("best-looking-edge-taken", written(self.arena.greedy(player))),),
            forced={LETTERS[start]: LETTERS[ends[0]] for start, ends in exits.items() if start not in free},
            joint=" → ",
        )

    def shortcuts(self) -> api.Shortcuts:
        swapped = Arena(tuple(1 - owner for owner in self.arena.owners), self.arena.moves)
        return {
            name: {"take the edges that look worst": swapped.greedy(1 - player) in self.optimal[player]}
            for player, name in enumerate(("max_strategy", "min_strategy"))
        }

    def difficulty(self) -> dict[str, int]:
        return {"vertices": len(self.arena.owners), "cycles": len(self.arena.cycles())}

    def working(self) -> dict[str, object]:
        arena, (lead, cycle) = self.arena, play(self.best_play, 0)
        certificates = [
            {
                "figure": figure(arena, strategies[0], self.names),
                "cycles": _cycle_table(arena.following(strategies[0]), player, split=self.split),
                "strategies": [list(map(_route, strategy.items())) for strategy in strategies],
            }
            for player, strategies in enumerate(self.optimal)
        ]
        return {
            "graph": figure(arena, {}, self.names),
            "value_table": table([["Start", *map(label, LETTERS[: len(self.values)])], ["Value", *self.values]]),
            "certificates": certificates,
            "lead": _route((*lead, cycle[0])) if lead else "",
            "cycle": _route((*cycle, cycle[0])),
            "weights": arena.along(cycle),
            "choosers": [[LETTERS[start] for start in self._choices(player)] for player in (MAX, MIN)],
        }

    def export(self) -> dict[str, object]:
        owned = {PLAYERS[player].lower(): [LETTERS[each] for each in self.arena.exits(player)] for player in (MAX, MIN)}
        edges = [[LETTERS[start], LETTERS[end], weight] for start, end, weight in self.arena.moves]
        return {"game": {**owned, "edges": edges}}
