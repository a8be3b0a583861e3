"""Tic-tac-toe. X moves first, and three in a line win. A threat is a free square that would complete a line."""

from dataclasses import dataclass

from solver.combinatorial.positions import DRAW, LOSS, Position
from solver.combinatorial.squares import square_name

FREE = "."
SQUARES = tuple(square_name(row, column) for row in range(3) for column in range(3))
_LINES = (*(slice(n, n + 3) for n in (0, 3, 6)), *(slice(n, 9, 3) for n in range(3)), slice(0, 9, 4), slice(2, 7, 2))


@dataclass(frozen=True)
class TicTacToe(Position):
    """`marks` holds X, O or FREE for each square, row by row."""

    marks: str

    @property
    def rows(self) -> tuple[str, ...]:
        return tuple(self.marks[line] for line in _LINES[:3])

    @property
    def mover(self) -> str:
        return "X" if self.marks.count(FREE) % 2 else "O"

    @property
    def waiter(self) -> str:
        return "O" if self.mover == "X" else "X"

    @property
    def has_line(self) -> bool:
        return any(self.marks[line] in ("XXX", "OOO") for line in _LINES)

    def threats(self, player: str) -> list[str]:
        nearly = (line for line in _LINES if sorted(self.marks[line]) == [FREE, player, player])
        return sorted({SQUARES[line][self.marks[line].index(FREE)] for line in nearly})

    def moves(self) -> dict[str, "TicTacToe"]:
        free = [] if self.has_line else [n for n, mark in enumerate(self.marks) if mark == FREE]
        return {SQUARES[n]: TicTacToe(self.marks[:n] + self.mover + self.marks[n + 1 :]) for n in free}

    def result(self) -> int:
        return LOSS if self.has_line else DRAW

    def plainest_move(self) -> str:
        """Of the best moves, one that completes a line, or else blocks one, or else makes the most threats."""
        wins, blocks, after = self.threats(self.mover), self.threats(self.waiter), self.moves()
        return max(
            self.best_moves(), key=lambda move: (move in wins, move in blocks, len(after[move].threats(self.mover)))
        )
