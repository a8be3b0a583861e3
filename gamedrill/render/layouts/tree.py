"""A tree that grows to the right, or a centipede along a spine.

Each leaf has a row to itself, and an action's label sits on the level part of its branch, so no labels can meet.
"""

from itertools import pairwise
from math import ceil
from string import ascii_lowercase

from gamedrill.render.drawing import PAGE_WIDTH, Circle, Drawing, Line, Point, Text, spans_width, width_of
from grader.issued.prose import Span, Spans, TreeFigure, initials
from solver.exact import plain
from solver.extensive.trees import Node

_RADIUS = 0.72
_ROW = 1.8
_SLANT = 1.9
_LEG = 3.0
_SPINE_ROW = 7.0
_TURN = 0.6
_WIDEST_SPINE = PAGE_WIDTH / 0.75


class _Layout:
    def __init__(self, figure: TreeFigure) -> None:
        self.figure, self.drawing = figure, Drawing()
        self.letters = iter(ascii_lowercase)
        self.placed: list[tuple[Node, Point]] = []

    def label(self, node: Node, action: int) -> Spans:
        name = Span(node.actions[action], "label")
        if not node.chances:
            return (name,)
        # As plain text, a chance stays clear of its branch. A name without letters only repeats it.
        chance = Span(str(node.chances[action]))
        return (name, Span(": "), chance) if any(map(str.isalpha, name.text)) else (chance,)

    def payoffs(self, node: Node) -> Spans:
        assert node.payoffs
        if self.figure.lettered:
            return (Span(next(self.letters), "label", bold=True),)
        row, column = (Span(plain(payoff), "number") for payoff in node.payoffs)
        return Span("("), row, Span(", "), column, Span(")")

    def branch(self, node: Node, action: int, points: tuple[Point, ...]) -> None:
        is_chosen = (node.infoset, action) in self.figure.chosen
        name = node.actions[action] if node.player is not None else ""
        self.drawing.lines.append(Line(points, "bold" if is_chosen else "branch", name))

    def leaf(self, text: Text, at: Point) -> None:
        self.drawing.circles.append(Circle(*at, 0.16, "solid"))
        self.drawing.texts.append(text)
        self.drawing.width = max(self.drawing.width, text.x + (1 - text.anchor) * spans_width(text.spans) + 0.3)

    def sideways(self, root: Node) -> None:
        columns, level = [_RADIUS + 0.2], [root]
        while labels := [self.label(node, action) for node in level for action in range(len(node.children))]:
            columns.append(columns[-1] + _SLANT + max(*map(spans_width, labels), 1.1) + _RADIUS + 0.7)
            level = [child for node in level for child in node.children]
        self.drawing.height = 0.5

        def place(node: Node, depth: int) -> Point:
            x, index = columns[depth], len(self.placed)
            self.placed.append((node, (x, 0)))
            if node.payoffs:
                self.drawing.height += _ROW
                at = x - _RADIUS, self.drawing.height - _ROW / 2
                self.leaf(Text(at[0] + 0.5, at[1], self.payoffs(node), 0), at)
                return at
            ends = [place(child, depth + 1) for child in node.children]
            y = (ends[0][1] + ends[-1][1]) / 2
            for action, end in enumerate(ends):
                self.branch(node, action, ((x, y), (x + _SLANT, end[1]), end))
                self.drawing.texts.append(Text(x + _SLANT + 0.25, end[1] - 0.62, self.label(node, action), 0))
            self.placed[index] = node, (x, y)
            return x, y

        place(root, 0)

    def along_a_spine(self, root: Node) -> None:
        """A spine that is too long for the page goes on in a new row, like a line of text."""
        widths = [spans_width(self.label(each, a)) + 2.4 for each in root.walk() for a in range(len(each.children))]
        step = max(*widths, *(width_of(f"({a}, {b})") for a, b in self.figure.tree.leaves))
        length = sum(bool(node.children) for node in root.walk())
        rows = ceil(length / max(int(_WIDEST_SPINE / step) - 1, 2))
        in_a_row = ceil(length / rows)

        def spot(number: int) -> Point:
            row, column = divmod(number, in_a_row)
            return step * (column + 0.5) + (_TURN if rows > 1 else 0), 1.4 + row * _SPINE_ROW

        def place(node: Node, number: int) -> None:
            x, y = spot(number)
            self.placed.append((node, (x, y)))
            onward = 0 if node.children[0].children else 1
            for action, child in enumerate(node.children):
                if action != onward:
                    self.placed.append((child, (x, y + _LEG)))
                    self.branch(node, action, ((x, y), (x, y + _LEG)))
                    self.drawing.texts.append(Text(x + 0.3, y + _LEG * 0.6, self.label(node, action), 0))
                    self.leaf(Text(x, y + _LEG + 0.95, self.payoffs(child)), (x, y + _LEG))
                    continue
                end = x + step - _RADIUS
                self.drawing.texts.append(Text(x + step / 2, y - 0.7, self.label(node, action)))
                if not child.children:
                    self.placed.append((child, (end, y)))
                    self.branch(node, action, ((x, y), (end, y)))
                    self.leaf(Text(end + 0.5, y, self.payoffs(child), 0), (end, y))
                    continue
                after, back = spot(number + 1), y + _LEG + 2.1
                turn = ((end, y), (end, back), (_TURN / 2, back), (_TURN / 2, after[1])) if after[1] > y else ()
                self.branch(node, action, ((x, y), *turn, after))
                self.drawing.width = max(self.drawing.width, end + 0.3)
                place(child, number + 1)

        place(root, 0)
        self.drawing.height = spot(length - 1)[1] + _LEG + 1.7

    def information_sets(self) -> None:
        """A dotted line that would run through another node steps aside."""
        for number, infoset in enumerate(self.figure.tree.infosets):
            points = [at for node, at in self.placed if node.player is not None and node.infoset == infoset]
            for (x1, y1), (x2, y2) in pairwise(points):
                between = any(node.children and x == x1 and y1 < y < y2 for node, (x, y) in self.placed)
                aside = 1.05 + 0.3 * (number % 3)
                detour = ((x1 + aside, y1 + 0.5), (x2 + aside, y2 - 0.5)) if between else ()
                self.drawing.lines.append(Line(((x1, y1), *detour, (x2, y2)), "dotted"))

    def nodes(self) -> None:
        letters = initials(self.figure.players)
        for index, (node, (x, y)) in enumerate(self.placed):
            if node.children:
                self.drawing.circles.append(Circle(x, y, _RADIUS, "shaded" if index in self.figure.ringed else "open"))
                self.drawing.texts.append(Text(x, y, (Span(letters[2 if node.player is None else node.player]),)))


def tree_drawing(figure: TreeFigure) -> Drawing:
    layout, root = _Layout(figure), figure.tree.root
    layout.sideways(root)
    inner = [node for node in root.walk() if node.children]
    has_a_spine = len(inner) > 2 and all(len(n.children) == 2 and any(c.payoffs for c in n.children) for n in inner)
    is_centipede = all(node.children[0].payoffs for node in inner)
    is_too_wide = layout.drawing.width > _WIDEST_SPINE
    # Any tree with a spine is drawn as a centipede is, if it would otherwise be too wide.
    if has_a_spine and len(figure.tree.infosets) == len(inner) and (is_centipede or is_too_wide):
        layout = _Layout(figure)
        layout.along_a_spine(root)
    layout.information_sets()
    layout.nodes()
    return layout.drawing
