"""A game in the making: whole payoffs that can still move, within inequalities between pairs of them."""

from collections.abc import Iterable, Sequence

from generator.planting.pieces import shuffled_game
from generator.settings import Range, Size
from generator.stream import Stream
from solver.strategic.game import Game, Player

# (low, high, gap): the value at place `high` is at least `gap` more than that at `low`.
Inequality = tuple[int, int, int]


class Sketch:
    """`values` holds Row's matrix and then, unless the game is zero-sum, Column's."""

    def __init__(self, size: Size, payoffs: Range, zero_sum: bool, stream: Stream) -> None:
        self.size, self.payoffs, self.zero_sum, self.stream = size, payoffs, zero_sum, stream
        rows, cols = size
        start = 0 if zero_sum else rows * cols
        self.values = [payoffs.low] * (start + rows * cols)
        # The places of each player's payoffs, by her own strategy and then by the other's.
        self.lines = (
            [range(i * cols, (i + 1) * cols) for i in range(rows)],
            [range(start + j, start + rows * cols, cols) for j in range(cols)],
        )
        # Whether each player wants her values high or low.
        self.signs = (1, -1 if zero_sum else 1)
        self.fixed: set[int] = set()
        self._below: list[list[tuple[int, int]]] = []
        self._above: list[list[tuple[int, int]]] = []

    def beats(self, player: Player, better: int, worse: int, against: Iterable[int], gap: int) -> list[Inequality]:
        low, high = self.lines[player][worse], self.lines[player][better]
        if self.signs[player] < 0:
            low, high = high, low
        return [(low[j], high[j], gap) for j in against]

    def solve(self, inequalities: Sequence[Inequality]) -> bool:
        """Take the least values that meet every inequality, spread over the range. False if they do not fit it."""
        low, high = self.payoffs
        steps = [0] * len(self.values)
        settled = False
        while not settled:
            settled = True
            for lower, higher, gap in inequalities:
                if steps[higher] < steps[lower] + gap:
                    steps[higher], settled = steps[lower] + gap, False
            # Without a cycle, no chain of inequalities is longer than there are values.
            if max(steps) > min(high - low, len(steps)):
                return False
        stretch = self.stream.between(1, (high - low) // max(*steps, 1))
        start = self.stream.between(low, high - stretch * max(steps))
        self.values[:] = [start + step * stretch for step in steps]
        return True

    def hold_to(self, inequalities: Iterable[Inequality]) -> None:
        """From now on values move only within these, which they have to meet already."""
        self._below, self._above = [[] for _ in self.values], [[] for _ in self.values]
        below, above = self._below, self._above
        for low, high, gap in inequalities:
            below[high].append((low, gap))
            above[low].append((high, gap))

    def loosen(self, places: Iterable[int]) -> None:
        """Draw each value afresh in turn, within the slack that the others leave it."""
        values, below = self.values, self.stream.below
        for place in places:
            least, most = self.payoffs
            for other, gap in self._below[place]:
                if values[other] + gap > least:
                    least = values[other] + gap
            for other, gap in self._above[place]:
                if values[other] - gap < most:
                    most = values[other] - gap
            values[place] = least + below(most - least + 1)

    def push(self, place: int, by: int) -> None:
        """Move one value, and those that have to make way for it. If any cannot, nothing moves."""
        values, (low, high) = self.values, self.payoffs
        links, sign = (self._above, 1) if by > 0 else (self._below, -1)
        if values[place] == (high if by > 0 else low):
            return
        moved, waiting = {place: min(max(values[place] + by, low), high)}, [place]
        for at in waiting:
            if at in self.fixed or not low <= moved[at] <= high:
                return
            for other, gap in links[at]:
                if sign * (moved[at] - moved.get(other, values[other])) + gap > 0:
                    moved[other] = moved[at] + sign * gap
                    waiting.append(other)
        for at, value in moved.items():
            values[at] = value

    def game(self) -> Game:
        """With its strategies in a random order."""
        rows, cols = self.size
        lines = [self.values[start : start + cols] for start in range(0, len(self.values), cols)]
        return shuffled_game(self.size, self.stream, *(lines[at : at + rows] for at in range(0, len(lines), rows)))
