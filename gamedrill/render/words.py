"""A drawn figure in words, for those who cannot see it."""

from collections import defaultdict
from html import escape, unescape
from string import ascii_lowercase

from grader.issued.prose import BLACK, EMPTY, GONE, WHITE, BoardFigure, Figure, MatrixFigure, TableFigure, TreeFigure
from solver.combinatorial.squares import square_name
from solver.extensive.trees import Node

_CONTENTS = {EMPTY: "Free", GONE: "Gone", BLACK: "Black", WHITE: "White"}
_PLAIN = {"<ul>": " [", "</ul>": "]", "</li><li>": " ", "<li>": "", "</li>": ""}


def words_html(figure: Figure) -> str:
    assert not isinstance(figure, MatrixFigure | TableFigure)
    if isinstance(figure, BoardFigure):
        return escape(_board(figure))
    return _tree(figure) if isinstance(figure, TreeFigure) else escape(figure.description)


def plain_words(figure: Figure) -> str:
    """Brackets stand for the nested lists."""
    words = words_html(figure)
    for markup, plain in _PLAIN.items():
        words = words.replace(markup, plain)
    return "Game tree. " * isinstance(figure, TreeFigure) + unescape(words)


def _board(figure: BoardFigure) -> str:
    squares = defaultdict(list)
    for i, row in enumerate(figure.rows):
        for j, content in enumerate(row):
            squares[_CONTENTS.get(content, f"Marked {content}")].append(square_name(i, j))
    shape = "hexagons, each row half a cell to the right of the one above" if figure.hexagonal else "squares"
    contents = (f"{name}: {', '.join(each)}." for name, each in (*squares.items(), ("Shaded", figure.marked)) if each)
    return f"A board of {len(figure.rows)} rows of {len(figure.rows[0])} {shape}. {' '.join(contents)}"


def _tree(figure: TreeFigure) -> str:
    tree, letters = figure.tree, iter(ascii_lowercase)

    def described(node: Node) -> str:
        if node.payoffs:
            return f"leaf {next(letters)}." if figure.lettered else "payoffs {}, {}.".format(*node.payoffs)
        mover = "Chance" if node.player is None else escape(figure.players[node.player])
        hidden = ", not knowing at which of the nodes with these actions" * (tree.sizes[node.infoset] > 1)
        items = []
        for index, (action, child) in enumerate(zip(node.actions, node.children, strict=True)):
            note = (
                f", with chance {node.chances[index]}"
                if node.chances
                else " (chosen)" * ((node.infoset, index) in figure.chosen)
            )
            items.append(f"<li>{escape(action)}{note}: {described(child)}</li>")
        return f"{mover} chooses{hidden}:<ul>{''.join(items)}</ul>"

    return described(tree.root)
