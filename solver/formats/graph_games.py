"""A game on a graph as an instructor types it, with edges such as "A -> B" and "B -> C pop"."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from inputs.errors import InputError, at, unknown
from inputs.phrasing import listed, quoted
from solver.combinatorial.graph_games import CIRCLE, SQUARE, Goal, GraphGame
from solver.combinatorial.mean_payoff import Arena, Move

MOST_NODES, MOST_EDGES = 10, 20

_FIELDS = ("goal", "circles", "targets", "edges", "players")
_GOALS: dict[str, Goal] = {"reach": "reach", "reachability": "reach", "buchi": "buchi", "büchi": "buchi"}
_GOALS |= {"buechi": "buchi", "stack": "stack"}
_CHANGES = {"": 0, "0": 0, "push": 1, "+1": 1, "pop": -1, "-1": -1, "−1": -1}
_EDGE = re.compile(r"(\w+) *(?:-+>|→| to ) *(\w+)[ :(]*(push|pop|[-−+]1|0|)\)?", re.IGNORECASE)


class NamedGraph(NamedTuple):
    graph: GraphGame
    nodes: tuple[str, ...]


def _items(value: object, separators: str) -> list[str]:
    """Take a list, or one text with separators."""
    texts = [str(each) for each in (value if isinstance(value, list) else [value])]
    if sum(map(len, texts)) > 2000:
        raise InputError(f"the graph is too large. It can have at most {MOST_NODES} nodes and {MOST_EDGES} edges.")
    return [piece.strip() for text in texts for piece in re.split(separators, text) if piece.strip()]


def _name(text: str) -> str:
    """A bare number could not be told from a count of moves, so node 3 is called v3."""
    name = f"v{text}" if text.isdecimal() else text
    if not re.fullmatch(r"[A-Za-z](?:[A-Za-z]|[0-9]{0,2})", name):
        raise InputError(f'{quoted(text)} does not fit inside a node. Use one or two letters, or a name such as "v3".')
    return name


def _edges(value: object) -> dict[tuple[str, str], int]:
    edges = {}
    for text in _items(value, "[;,\n]"):
        if not (match := _EDGE.fullmatch(text)):
            raise InputError(
                f'{quoted(text)} is not an edge. Write each edge like "A -> B", "A -> B push" or "A -> B pop".'
            )
        if (ends := (_name(match[1]), _name(match[2]))) in edges:
            raise InputError(f"the edge from {ends[0]} to {ends[1]} is given twice. Keep one.")
        edges[ends] = _CHANGES[match[3].lower()]
    starts = {start for start, _ in edges}
    if stuck := sorted({end for _, end in edges} - starts):
        raise InputError(
            f'no edge leaves {listed(stuck)}. Give each node an edge that leaves it, such as "{stuck[0]} -> '
            f'{stuck[0]}".'
        )
    if not 2 <= len(starts) <= MOST_NODES or len(edges) > MOST_EDGES:
        raise InputError(f"give 2 to {MOST_NODES} nodes, and up to {MOST_EDGES} edges.")
    if len(set(map(str.lower, starts))) < len(starts):
        raise InputError(
            "two names differ only in their capital letters, and capitals are ignored in answers. Rename one of them."
        )
    return edges


def _some_nodes(value: object, nodes: Sequence[str]) -> list[int]:
    names = set(map(_name, _items(value, r"[\s,;]+")))
    if strangers := sorted(names - set(nodes)):
        raise InputError(f"the graph has no node called {listed(strangers, 'or')}. Choose from {listed(nodes)}.")
    return [node for node, name in enumerate(nodes) if name in names]


def graph_from_json(source: object) -> NamedGraph:
    if isinstance(source, dict) and isinstance(source.get("game"), dict):
        source = source["game"]
    if not isinstance(source, Mapping) or not {"edges", "circles"} <= source.keys():
        raise InputError('a graph needs edges and circles, as in edges = "A -> B, B -> A" and circles = "A".')
    for field in (field for field in source if field not in _FIELDS):
        raise unknown("field", field, _FIELDS)
    with at("edges"):
        edges = _edges(source["edges"])
    nodes = sorted({start for start, _ in edges}, key=lambda name: (name.rstrip("0123456789"), len(name), name))
    with at("circles"):
        circles = _some_nodes(source["circles"], nodes)
    with at("targets"):
        targets = _some_nodes(source.get("targets", []), nodes)
    has_stack = any(edges.values())
    if not (goal := _GOALS.get(str(source.get("goal", "stack" if has_stack else "reach")).strip().lower())):
        raise InputError(f'goal: {quoted(source["goal"])} is not valid. Write "reach", "buchi" or "stack".')
    if has_stack != (goal == "stack"):
        raise InputError(
            'edges: edges that push or pop need goal = "stack", and that goal needs such edges. Give both, or neither.'
        )
    if has_stack and targets:
        raise InputError("targets: a game with a stack has no targets. Leave them out.")
    if not (has_stack or targets):
        raise InputError(f'targets: name at least one target, as in targets = "{nodes[-1]}".')
    owners = tuple(CIRCLE if node in circles else SQUARE for node in range(len(nodes)))
    moves = sorted(Move(nodes.index(start), nodes.index(end), change) for (start, end), change in edges.items())
    return NamedGraph(GraphGame(Arena(owners, tuple(moves)), goal, tuple(targets)), tuple(nodes))


def graph_to_json(graph: GraphGame, nodes: Sequence[str]) -> dict[str, object]:
    deeds = {1: " push", 0: "", -1: " pop"}
    return {
        "goal": graph.goal,
        "circles": [nodes[node] for node in graph.arena.exits(CIRCLE)],
        "targets": [nodes[node] for node in graph.targets],
        "edges": [f"{nodes[start]} -> {nodes[end]}{deeds[change]}" for start, end, change in graph.arena.moves],
    }
