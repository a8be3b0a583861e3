"""A drawn figure in words, for those who cannot see it."""

import re
from collections import defaultdict
from html import escape, unescape

from gamedrill.render.inline_maths import maths_html
from gamedrill.render.shown_tree import Shown, names_an_event, shown_tree
from grader.issued.prose import (
    BLACK,
    BLANK,
    EMPTY,
    GONE,
    WHITE,
    BoardFigure,
    Figure,
    MatrixFigure,
    Span,
    Spans,
    TableFigure,
    TreeFigure,
)
from solver.combinatorial.squares import square_name
from solver.extensive.places import in_words, places_in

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


def _said(span: Span) -> str:
    if span.kind != "maths":
        return "blank" if span == BLANK else escape(span.text)
    return re.sub("<[^>]+>", "", maths_html(span.text).replace("<sup>", "^(").replace("</sup>", ")"))


def _leaf(entries: Spans) -> str:
    is_a_name = len(entries) == 1 and entries[0].kind in ("text", "label")
    return f"{'leaf' if is_a_name else 'payoffs'} {', '.join(map(_said, entries))}."


def _tree(figure: TreeFigure) -> str:
    def described(shown: Shown) -> str:
        node = shown.node
        if node.payoffs:
            return _leaf(shown.entries)
        mover = "Chance" if node.player is None else escape(figure.players[node.player])
        where = f" at node {escape(shown.name)}" if shown.name else ""
        hidden = ""
        if figure.tree.sizes[node.infoset] > 1:
            place = places_in(figure.tree).telling(node.infoset)
            hidden = ", without knowing which node this is among the nodes with these actions"
            hidden += f" {escape(in_words(place))}" if place else ""
        items = []
        for index, (action, child) in enumerate(zip(node.actions, shown.children, strict=True)):
            if shown.chances:
                name = f"branch {index + 1}" if figure.branches and not names_an_event(action) else escape(action)
                branch = f"{name}, with probability {''.join(map(_said, shown.chances[index]))}"
            else:
                branch = escape(action) + (" (chosen)" if (node.infoset, index) in figure.chosen else "")
            items.append(f"<li>{branch}: {described(child)}</li>")
        return f"{mover} chooses{where}{hidden}:<ul>{''.join(items)}</ul>"

    return described(shown_tree(figure))
