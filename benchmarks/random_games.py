"""Small games and trees that are rich in ties. Each depends on its number alone."""

import random
from fractions import Fraction

from solver.extensive.trees import Node, Tree
from solver.strategic.game import PLAYERS, Game

PAYOFFS = (
    range(2),
    range(3),
    range(4),
    range(-1, 2),
    range(-3, 4),
    range(10),
    (-1, Fraction(-1, 2), 0, Fraction(1, 3), Fraction(2, 3), 1, Fraction(3, 2)),
)
MOST_MOVES = 8


def random_game(number):
    """From 2x2 to 5x5. Three in ten are zero-sum, and some repeat a row or a column."""
    source = random.Random(f"game {number}")
    height, width, payoffs = source.randint(2, 5), source.randint(2, 5), source.choice(PAYOFFS)

    def places(count):
        order = list(range(count))
        if source.random() < 0.15:
            copy, original = source.sample(order, 2)
            order[copy] = original
        return order

    def matrix(rows, cols):
        entries = [source.choices(payoffs, k=width) for _ in range(height)]
        return tuple(tuple(entries[i][j] for j in cols) for i in rows)

    rows, cols, kind = places(height), places(width), source.random()
    a = matrix(rows, cols)
    if kind < 0.2:
        return Game.numbered(a)
    if kind < 0.3:
        return Game.numbered(a, tuple(tuple(-entry for entry in row) for row in a))
    if kind < 0.4:
        return Game.numbered(a, a)
    return Game.numbered(a, matrix(rows, cols) if kind < 0.7 else matrix(places(height), places(width)))


def random_tree(number):
    """Up to four moves deep, with chance, hidden moves and perfect recall."""
    source = random.Random(f"tree {number}")
    while True:
        tree = _tree(source, source.choice(PAYOFFS))
        if 0 < len(tree.infosets) <= MOST_MOVES:
            return tree


def _tree(source, payoffs):
    infosets = {}

    def node(depth, memories, player):
        if depth == 4 or source.random() < 0.15 * depth:
            return Node(tuple(source.choices(payoffs, k=2)))
        if source.random() < 0.12:
            children = tuple(node(depth + 1, memories, player) for _ in range(2))
            return Node(actions=("h", "t"), children=children, chances=(Fraction(1, 3), Fraction(2, 3)))
        # Nodes can be alike to a player only if she has made the same moves on the way to each.
        seen = (player, depth, memories[player], source.random() < 0.6 or source.random())
        infoset, actions = infosets.setdefault(seen, (len(infosets), "abc" if source.random() < 0.15 else "ab"))
        later = ({**memories, player: (*memories[player], (infoset, action))} for action in actions)
        children = tuple(node(depth + 1, each, player.other if source.random() < 0.8 else player) for each in later)
        return Node(None, player, infoset, tuple(actions), children)

    return Tree(node(0, dict.fromkeys(PLAYERS, ()), source.choice(PLAYERS)))
