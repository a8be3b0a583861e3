"""Games that a student types in: a matrix with spaces between its cells, or a tree as an indented outline."""

import re
from typing import Any

from generator.planting.tree_shapes import read_tree
from solver.errors import InputError, at, quoted
from solver.formats.game_files import Source, as_game, sources_in
from solver.game import Game
from solver.trees import Tree

MAX_TEXT = 1000
MAX_SIDE = 6
MAX_LABEL = 20

_PLAYER = re.compile(r"(?:player )?([12]|row|column|r|c)(?: chooses| moves)?:?", re.IGNORECASE)
_PAYOFFS = re.compile(r"[(\[]? ?([^\s,;()\[\]]+) ?[,; ] ?([^\s,;()\[\]]+) ?[)\]]?")


def _is_a_file(text: str) -> bool:
    """JSON and Gambit's formats can be pasted in too."""
    if len(text) > MAX_TEXT:
        raise InputError(f"a typed game can have {MAX_TEXT:,} characters. Use a smaller one.")
    if not text.strip():
        raise InputError("the box is empty. Type a game, or start from the example.")
    return bool(re.match(r"\s*(?:\{|[NE]FG\b)", text))


def _only(text: str) -> Source:
    return sources_in(text)[0][1]


def typed_matrix(text: str) -> Game:
    if not _is_a_file(text) and not re.search("[\t;|]", text):
        lines = [
            re.sub(r" *, *", ",", re.sub(r"\( +| +\)", lambda m: m[0].strip(), line)) for line in text.splitlines()
        ]
        cells = [line.replace(")(", ") (").replace("),(", ") (").split() for line in lines if line.strip()]
        # Otherwise only commas part the cells, as in a CSV file.
        if any(len(line) > 1 for line in cells[1:]):
            text = "\n".join("\t".join(line) for line in cells)
    game = as_game(_only(text))
    if max(len(game.rows), len(game.cols)) > MAX_SIDE:
        raise InputError(f"the lab takes games up to {MAX_SIDE}x{MAX_SIDE}. Use a smaller one.")
    if min(len(game.rows), len(game.cols)) < 2:
        raise InputError("each player needs two strategies or more. Put each row on a line, with spaces between cells.")
    if max(map(len, (*game.rows, *game.cols))) > MAX_LABEL:
        raise InputError(f"a label can have {MAX_LABEL} characters. Shorten the longer ones.")
    return game


def typed_tree(text: str) -> Tree:
    return read_tree(_only(text) if _is_a_file(text) else _outline(text))


def _outline(text: str) -> dict[str, Any]:
    """The tree in its JSON form."""
    (number, first), *lines = [(n, line) for n, line in enumerate(text.expandtabs(4).splitlines(), 1) if line.strip()]
    if not (root := _node(" ".join(first.split()))):
        raise InputError(f'line {number}: begin with the player who moves first, "Row" or "Column".')
    # The nodes above the line, each with its own line's indentation and number.
    above = [(-1, number, root)]
    for number, line in lines:
        indent = len(line) - len(line.lstrip())
        while above[-1][0] >= indent:
            _check_moves(*above.pop()[1:])
        action, colon, rest = (" ".join(piece.split()) for piece in line.partition(":"))
        node, payoffs, moves = _node(rest), _PAYOFFS.fullmatch(rest), above[-1][2]["moves"]
        with at(f"line {number}"):
            if not (action and colon and (node or payoffs)):
                raise InputError(f'{quoted(line.strip())} is no action. Write "Out: 0, 2" for an end, or "In: Column".')
            if action in moves:
                raise InputError(f"this node has an action {quoted(action)} already. Rename it, or indent it more.")
        moves[action] = node or list(payoffs.groups() if payoffs else ())
        above += [(indent, number, node)] if node else []
    _check_moves(*above[-1][1:])
    return root


def _node(text: str) -> dict[str, Any] | None:
    match = _PLAYER.fullmatch(text)
    return {"player": match[1], "moves": {}} if match else None


def _check_moves(number: int, node: dict[str, Any]) -> None:
    if not node["moves"]:
        raise InputError(f"line {number}: this player has no actions. Put them on the next lines, indented further.")
