"""The picture of a Max/Min tree, and the names of its nodes."""

from generator.prose.pieces import label, spans
from grader.issued.prose import Edge, GraphFigure, Vertex
from inputs.phrasing import listed
from solver.combinatorial.minimax import MaxMinTree, Node, Search, is_max

_LEAF_WIDTH, _LEVEL_HEIGHT = 1.6, 3.0


def player_at(node: Node) -> str:
    return "Max" if is_max(node) else "Min"


def node_name(tree: MaxMinTree, node: Node) -> str:
    letters = tree.letters(node)
    if not tree.children(node):
        return f"leaf {letters}"
    return f"the {player_at(node)} node over {letters[0]}–{letters[-1]}" if node else "the top node"


def _described(tree: MaxMinTree, node: Node, values: dict[Node, int]) -> str:
    if not tree.children(node):
        return f"{tree.letters(node)} = {tree.minimax(node)}"
    below = ", ".join(_described(tree, child, values) for child in tree.children(node))
    return f"{player_at(node)}{f' {values[node]}' if node in values else ''} over ({below})"


def tree_figure(tree: MaxMinTree, values: dict[Node, int], search: Search | None = None) -> GraphFigure:
    """Draw the way to where play stands in bold. Shade the cut-offs of a `search`, and make what it skips faint."""
    nodes, depth = list(tree.nodes()), len(tree.branching)
    width = max(_LEAF_WIDTH, 0.65 * max(len(str(leaf)) for leaf in tree.leaves) + 0.3, 20 / len(tree.leaves))
    shaded = [cut.node for cut in search.cuts] if search else [tree.at] if tree.at else []
    skipped = [node for node in nodes if search and node not in search.windows]

    def vertex(node: Node) -> Vertex:
        under = tree.under(node)
        x, y = width * (under.start + under.stop) / 2, _LEVEL_HEIGHT * len(node)
        if len(node) == depth:
            number, letter = spans(tree.minimax(node)), spans(label(tree.letters(node)))
            return Vertex(x, y, number, "none", below=letter, faint=node in skipped)
        return Vertex(x, y, spans(values.get(node, "")), "square" if is_max(node) else "circle", shaded=node in shaded)

    def edge(node: Node) -> Edge:
        ends = nodes.index(node[:-1]), nodes.index(node)
        if node in skipped:
            return Edge(*ends, style="dotted", arrow=False)
        return Edge(*ends, style="bold" if tree.at[: len(node)] == node else "branch", arrow=False)

    sides = (Vertex(-1.2, _LEVEL_HEIGHT * level, spans(player_at((0,) * level)), "none") for level in range(depth))
    notes = [f"Skipped: {listed(search.skipped) or 'none'}."] if search else []
    if tree.at:
        notes.append(f"Play has come to {node_name(tree, tree.at)}.")
    return GraphFigure(
        (*map(vertex, nodes), *sides),
        tuple(map(edge, nodes[1:])),
        " ".join([f"A tree, from left to right: {_described(tree, (), values)}.", *notes]),
    )
