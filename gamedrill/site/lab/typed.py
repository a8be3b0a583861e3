"""Games that a student types in: a matrix with a line for each row, or a tree as an indented outline."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from generator.planting.tree_shapes import read_tree, with_distinct_actions
from inputs.errors import InputError
from solver.extensive.trees import Tree
from solver.formats.game_files import Source, as_game, as_tree, sources_in
from solver.formats.tree_outlines import outline_table
from solver.strategic.game import PLAYERS, Game

MAX_TEXT = 1000
MAX_SIDE = 6
MAX_LEAVES = 16
MAX_LABEL = 20


class NamedTree(NamedTuple):
    tree: Tree
    players: tuple[str, str] = ("Row", "Column")


def with_plain_minus(text: str) -> str:
    """Write a hyphen for each dash that a phone or a word processor has put before a number."""
    return re.sub(r"(?<!\w)[−–—―‐‑‒﹣－](?=\.?\d)", "-", text)


def _is_a_file(text: str) -> bool:
    """JSON and Gambit's formats can be pasted in too."""
    if len(text) > MAX_TEXT:
        raise InputError(f"a typed game can have at most {MAX_TEXT:,} characters. Use a smaller one.")
    if not text.strip():
        raise InputError("the box is empty. Type a game, or start from the example.")
    return bool(re.match(r"\s*(?:\{|[NE]FG\b)", text))


def _only(text: str) -> Source:
    return sources_in(text)[0][1]


def typed_matrix(text: str) -> Game:
    """The first way of parting the cells that gives a matrix. The last way's fault is the one reported."""
    text = with_plain_minus(text)
    *ways, last = [text] if _is_a_file(text) else _partings(text)
    for way in ways:
        with suppress(InputError):
            return _matrix(way)
    return _matrix(last)


def _partings(text: str) -> Iterator[str]:
    if nested := re.fullmatch(r"\s*\[\s*\[(.*)\]\s*\]\s*", text, re.DOTALL):
        text = re.sub(r"\]\s*,\s*\[", "\n", nested[1])
    # Without a Markdown table's rule and its outer bars.
    lines = [re.sub(r"^\||\|$", "", line.strip()) for line in text.splitlines() if line.strip(" \t|:-")]
    lines = [re.sub(r"\)[ ,]*\(", ")  (", re.sub(r"(?<=\() +| +(?=\))", "", line)) for line in lines]
    cells = [re.split(r" *[\t|;] *| {2,}", line) for line in lines]
    if all(len(line) > 1 for line in cells):
        yield _tabbed(cells)
    if re.search(r"\d,[-+]?\d+, ", text):
        yield _tabbed([line.split(", ") for line in lines])
    cells = [re.sub(r" *, *", ",", line).replace("|", " ").split() for line in lines]
    # Otherwise only commas part the cells, as in a CSV file.
    yield _tabbed(cells) if any(len(line) > 1 for line in cells[1:]) else "\n".join(lines)


def _tabbed(cells: list[list[str]]) -> str:
    """Above pairs, a first line of single numbers holds labels."""
    if len(cells) > 1 and len(cells[0]) + 1 == len(cells[1]) and "," in cells[1][-1] and "," not in cells[0][-1]:
        cells = [["", *cells[0]], *cells[1:]]
    return "\n".join("\t".join(line) for line in cells)


def _matrix(text: str) -> Game:
    try:
        game = as_game(_only(text))
    except InputError as error:
        fault = str(error).partition(". ")[0].rstrip(".")
        raise InputError(
            f"{fault}. Give every row the same number of cells, with two spaces between them. "
            "Write every cell like 3,1 or every cell like 3."
        ) from None
    if max(len(game.rows), len(game.cols)) > MAX_SIDE:
        raise InputError(f"the lab takes games up to {MAX_SIDE}x{MAX_SIDE}. Use a smaller one.")
    if min(len(game.rows), len(game.cols)) < 2:
        raise InputError("each player needs two strategies or more. Put each row on a line, with spaces between cells.")
    if max(map(len, (*game.rows, *game.cols))) > MAX_LABEL:
        raise InputError(f"a label can have at most {MAX_LABEL} characters. Shorten the longer ones.")
    return game


def typed_tree(text: str) -> NamedTree:
    text = with_plain_minus(text)
    outline = None if _is_a_file(text) else outline_table(text)
    tree = as_tree(outline or _only(text))
    if len(tree.leaves) > MAX_LEAVES:
        raise InputError(f"the lab takes trees of up to {MAX_LEAVES} leaves. Use a smaller one.")
    if not all(map(tree.infosets_of, PLAYERS)):
        raise InputError('only one player moves. Give the other a choice too, with a line such as "In: Column".')
    # The lab's buttons name an action alone, so no two may have the same name.
    tree = with_distinct_actions(read_tree(tree))
    if outline and max(map(len, outline["players"])) > MAX_LABEL:
        raise InputError(f"a player's name can have at most {MAX_LABEL} characters. Shorten it.")
    return NamedTree(tree, tuple(outline["players"])) if outline else NamedTree(tree)
