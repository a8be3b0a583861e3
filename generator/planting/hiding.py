"""Moving a sketch's payoffs until guesses that need no game theory point away from its answer.

A planted answer is rich in payoffs, so it heads every ranking that a guess could use. Merely keeping it from first
place would make second place the giveaway, so it is pushed down by a random number of places.
"""

from collections.abc import Sequence

from generator.planting.sketch import Sketch
from solver.strategic.game import PLAYERS, Cell

Groups = Sequence[Sequence[int]]

_PUSHES = 3
_MOST_PLACES = 3


def hide(sketch: Sketch, answer: Sequence[Cell]) -> None:
    """One sketch in sixteen is left as it is, so that every game can still come up."""
    stream, (rows, cols) = sketch.stream, sketch.size
    if not answer or not stream.below(16):
        return
    # How many of Row's lines get a better sum than the answer's, and of Column's. Not both are 0.
    places, modest = divmod(1 + stream.below(_MOST_PLACES**2 - 1), _MOST_PLACES), stream.choice(PLAYERS)
    # In a zero-sum game each move for one player's sake may undo one for the other's.
    for player in (modest, modest.other) * (1 + sketch.zero_sum):
        lines, sign, own = sketch.lines[player], sketch.signs[player], {cell[player] for cell in answer}
        ours, rivals = ([line for i, line in enumerate(lines) if (i in own) == is_own] for is_own in (True, False))
        _outrank(sketch, ours, rivals, sign, places[player] if len(own) == 1 else 1)
        # The player's largest payoff lies outside the answer and, for one of the two, outside its line.
        if player is modest and len(own) == 1:
            _outrank(sketch, _singly(ours), _singly(rivals), sign, 1)
        elif not sketch.zero_sum:
            _outrank(sketch, [[lines[c[player]][c[player.other]]] for c in answer], _singly(rivals), sign, 1)
    if not sketch.zero_sum:
        of_row, of_column = sketch.lines
        cells = {(i, j): (of_row[i][j], of_column[j][i]) for i in range(rows) for j in range(cols)}
        _outrank(sketch, [cells.pop(cell) for cell in answer], list(cells.values()), 1, stream.between(1, _MOST_PLACES))


def lines_ahead(sketch: Sketch, cell: Cell) -> int:
    """How many strategies, of both players, have a better payoff sum than their player's in `cell`."""
    sums = [[sketch.signs[p] * sum(map(sketch.values.__getitem__, line)) for line in sketch.lines[p]] for p in PLAYERS]
    return sum(total > sums[player][cell[player]] for player in PLAYERS for total in sums[player])


def _singly(lines: Groups) -> Groups:
    return [(place,) for line in lines for place in line]


def _outrank(sketch: Sketch, own: Groups, rivals: Groups, sign: int, count: int) -> None:
    """Try to give the best `count` of `rivals` a better sum than any of `own`. With `sign` -1, less is better."""
    value, below, push = sketch.values.__getitem__, sketch.stream.below, sketch.push
    longest = max(sketch.payoffs.levels // 4, 1)
    sums = [-sign * sum(map(value, group)) for group in rivals]
    for index in sorted(range(len(sums)), key=sums.__getitem__)[:count]:
        rival = rivals[index]
        for group in own:
            for attempt in range(_PUSHES * len(group)):
                if sign * sum(map(value, rival)) > sign * sum(map(value, group)):
                    break
                places, direction = (group, -sign) if attempt % 3 == 2 else (rival, sign)
                length, which = divmod(below(longest * len(places)), len(places))
                push(places[which], direction * (1 + length))
