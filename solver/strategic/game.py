"""Two-player games in strategic form."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import chain, product
from operator import add
from typing import NamedTuple

from solver.exact import Exact, decimal_places, plain

Matrix = tuple[tuple[Exact, ...], ...]
Cell = tuple[int, int]


class Player(IntEnum):
    ROW = 0
    COLUMN = 1

    @cached_property
    def other(self) -> "Player":
        return PLAYERS[1 - self]


ROW, COLUMN = PLAYERS = (Player.ROW, Player.COLUMN)


class Strategy(NamedTuple):
    player: Player
    position: int

    def against(self, opposing: int) -> Cell:
        """The cell reached when the other player takes position `opposing`."""
        return (self.position, opposing) if self.player is ROW else (opposing, self.position)


@dataclass(frozen=True)
class Game:
    """A payoff matrix. Without `col_payoffs` the game is zero-sum and a cell holds Row's payoff alone."""

    rows: tuple[str, ...]
    cols: tuple[str, ...]
    row_payoffs: Matrix
    col_payoffs: Matrix | None = None

    @classmethod
    def numbered(cls, row_payoffs: Matrix, col_payoffs: Matrix | None = None) -> "Game":
        """The game whose strategies are R1, R2, ... and C1, C2, ..."""
        rows, cols = numbered_labels("R", len(row_payoffs)), numbered_labels("C", len(row_payoffs[0]))
        return cls(rows, cols, row_payoffs, col_payoffs)

    @cached_property
    def tables(self) -> tuple[Matrix, Matrix]:
        """Each player's payoffs, indexed by her own strategy and then by the other's."""
        return self.row_payoffs, transposed(self.col_payoffs or negated(self.row_payoffs))

    @property
    def single_entry(self) -> bool:
        return self.col_payoffs is None

    @property
    def shown_players(self) -> tuple[Player, ...]:
        """The players whose payoffs a cell holds."""
        return (ROW,) if self.single_entry else PLAYERS

    @property
    def zero_sum(self) -> bool:
        return self.col_payoffs is None or not any(map(add, chain(*self.row_payoffs), chain(*self.col_payoffs)))

    @property
    def cells(self) -> list[Cell]:
        return list(product(range(len(self.rows)), range(len(self.cols))))

    def labels(self, player: Player) -> tuple[str, ...]:
        return (self.rows, self.cols)[player]

    def label(self, strategy: Strategy) -> str:
        return self.labels(strategy.player)[strategy.position]

    def strategies(self, player: Player) -> list[Strategy]:
        return [Strategy(PLAYERS[player], position) for position in range(len(self.labels(player)))]

    def payoff(self, player: Player, cell: Cell) -> Exact:
        row, col = cell
        if player == ROW:
            return self.row_payoffs[row][col]
        return self.col_payoffs[row][col] if self.col_payoffs else -self.row_payoffs[row][col]

    def payoffs(self, cell: Cell) -> tuple[Exact, Exact]:
        return self.payoff(ROW, cell), self.payoff(COLUMN, cell)

    def entry(self, player: Player, cell: Cell) -> Exact:
        """The printed number that `player` goes by: her payoff, or Row's if the cell holds no other."""
        return self.payoff(ROW if self.single_entry else player, cell)

    def number_text(self, value: Exact) -> str:
        """`value` in the manner of the matrix. Beside 1/3, a half is 1/2, though 2.5 stays a decimal."""
        return plain(value) if value.denominator != 1 and (self._all_decimal or not -1 < value < 1) else str(value)

    @cached_property
    def _all_decimal(self) -> bool:
        return all(decimal_places(x) is not None for table in self.tables for line in table for x in line)

    def with_payoffs(self, row_payoffs: Matrix, col_payoffs: Matrix | None) -> "Game":
        return replace(self, row_payoffs=row_payoffs, col_payoffs=col_payoffs)


def numbered_labels(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def transposed(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def negated(matrix: Matrix) -> Matrix:
    return tuple([tuple([-value for value in line]) for line in matrix])
