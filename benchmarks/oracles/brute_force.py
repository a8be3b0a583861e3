"""Answers straight from the definitions, with no code or algorithm in common with the solver.

A game is two matrices, `a` for Row and `b` for Column, both indexed by row and then column.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, product


def flipped(matrix):
    return list(zip(*matrix, strict=True))


def cells(a):
    return list(product(range(len(a)), range(len(a[0]))))


def stars(a, b):
    """The cells that Row would not leave, and those that Column would not."""
    return (
        {(i, j) for i, j in cells(a) if all(a[i][j] >= row[j] for row in a)},
        {(i, j) for i, j in cells(a) if all(b[i][j] >= entry for entry in b[i])},
    )


def pure_equilibria(a, b):
    return set.intersection(*stars(a, b))


def security(a):
    """The maximin, the minimax and the saddle points."""
    guaranteed = [x for x in sum(a, ()) if any(all(entry >= x for entry in row) for row in a)]
    conceded = [x for x in sum(a, ()) if any(all(entry <= x for entry in column) for column in flipped(a))]
    saddles = {(i, j) for i, j in cells(a) if all(a[k][j] <= a[i][j] <= a[i][n] for k, n in cells(a))}
    return max(guaranteed), min(conceded), saddles


def deletion(a, b, doomed):
    """The (player, position) pairs of each round, and the survivors. `doomed` picks lines of a player's table."""
    rounds, rows, cols = [], range(len(a)), range(len(a[0]))
    while True:
        gone = {(0, rows[k]) for k in doomed([[a[i][j] for j in cols] for i in rows])}
        gone |= {(1, cols[k]) for k in doomed([[b[i][j] for i in rows] for j in cols])}
        if not gone:
            return rounds, (tuple(rows), tuple(cols))
        rounds.append(gone)
        rows, cols = [i for i in rows if (0, i) not in gone], [j for j in cols if (1, j) not in gone]


def _gains(line, other):
    return [y - x for x, y in zip(line, other, strict=True)]


def strictly_dominated(table):
    return [k for k, line in enumerate(table) if any(min(_gains(line, other)) > 0 for other in table)]


def weakly_dominated(table):
    return [
        k for k, line in enumerate(table) if any(min(_gains(line, other)) >= 0 and other != line for other in table)
    ]


def never_best(table):
    """With two players these are the strategies that a mix strictly dominates (Pearce's lemma)."""
    return set(range(len(table))).difference(*corners(table).values())


def corners(table):
    """The other player's mixes at the corners of the upper envelope of `table`'s lines, each with the best lines.

    A corner makes k lines equal with k strategies. Every such square system is solved, by Cramer's rule.
    """

    @cache
    def minor(lines, places):
        if not lines:
            return 1
        return sum((-1) ** n * table[lines[0]][j] * minor(lines[1:], rest) for n, j, rest in _each_left_out(places))

    found, height, width = {}, len(table), len(table[0])
    for size in range(1, min(height, width) + 1):
        for lines, places in product(combinations(range(height), size), combinations(range(width), size)):
            weights = {
                j: sum((-1) ** (m + n) * minor(others, rest) for m, _, others in _each_left_out(lines))
                for n, j, rest in _each_left_out(places)
            }
            total = sum(weights.values())
            if total and all(weight * total >= 0 for weight in weights.values()):
                payoffs = [sum(line[j] * abs(weight) for j, weight in weights.items()) for line in table]
                best = {i for i, payoff in enumerate(payoffs) if payoff == max(payoffs)}
                if best.issuperset(lines):
                    found[tuple(Fraction(weights.get(j, 0), total) for j in range(width))] = best
    return found


@cache
def _each_left_out(items):
    return [(n, item, items[:n] + items[n + 1 :]) for n, item in enumerate(items)]


def _played(mix):
    return {position for position, share in enumerate(mix) if share}


def extreme_equilibria(a, b):
    pairs = product(corners(flipped(b)).items(), corners(a).items())
    return {(x, y) for (x, best_cols), (y, best_rows) in pairs if _played(x) <= best_rows and _played(y) <= best_cols}


def nash_subsets(a, b):
    """For any rows and columns, the corners that keep to their own and make the other's all best. The maximal ones."""
    of_row, of_column = corners(flipped(b)), corners(a)

    def fitting(mixes):
        """The mixes that fit each choice of own and opposing strategies."""
        found = {}
        for mix, best in mixes.items():
            unplayed = set(range(len(mix))) - _played(mix)
            for spare, opposing in product(_subsets(unplayed), _subsets(best)):
                found.setdefault((spare | _played(mix), opposing), set()).add(mix)
        return found

    xs, ys = fitting(of_row), fitting(of_column)
    subsets = {(frozenset(xs[rows, cols]), frozenset(ys[cols, rows])) for rows, cols in xs if (cols, rows) in ys}
    return {(x, y) for x, y in subsets if not any(x <= u and y <= v and (x, y) != (u, v) for u, v in subsets)}


def _subsets(items):
    return [frozenset(each) for size in range(len(items) + 1) for each in combinations(items, size)]


def value(a):
    """The least that Column can hold Row to."""
    return min(max(sum(x * p for x, p in zip(row, mix, strict=True)) for row in a) for mix in corners(a))


def subgame_perfect(root):
    """Every profile that no player can improve on in any subgame, as sorted (information set, action) pairs."""
    moves = {node.infoset: node for node in _decisions(root)}
    infosets = sorted(moves)
    choices = product(*(range(len(moves[infoset].children)) for infoset in infosets))
    everything = [tuple(zip(infosets, actions, strict=True)) for actions in choices]
    perfect = set(everything)
    for start, player in product(_subgames(root), (0, 1)):
        faced = {profile: tuple(pair for pair in profile if moves[pair[0]].player != player) for profile in everything}
        worth = {profile: _worth(start, dict(profile), player) for profile in everything}
        best = {faced[profile]: worth[profile] for profile in sorted(everything, key=worth.get)}
        perfect = {profile for profile in perfect if worth[profile] == best[faced[profile]]}
    return perfect


def _nodes(node):
    return [node, *(below for child in node.children for below in _nodes(child))]


def _decisions(node):
    return [each for each in _nodes(node) if each.player is not None]


def _subgames(root):
    def is_closed(start):
        inside = _decisions(start)
        infosets = {node.infoset for node in inside}
        return sum(node.infoset in infosets for node in _decisions(root)) == len(inside)

    return [node for node in _nodes(root) if node.children and is_closed(node)]


def _worth(node, profile, player):
    if not node.children:
        return node.payoffs[player]
    if node.chances:
        return sum(p * _worth(child, profile, player) for p, child in zip(node.chances, node.children, strict=True))
    return _worth(node.children[profile[node.infoset]], profile, player)
