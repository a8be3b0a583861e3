"""A game together with the words that a course uses for it."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from grader.reading.names import Names
from inputs.phrasing import possessive
from solver.exact import Exact
from solver.strategic.game import Cell, Game, Player, Strategy


class Cast(Struct, frozen=True):
    """The players' names, for a game that has no matrix. Builds store it under "board", as they always have."""

    players: tuple[str, ...] = ("Row", "Column")


class Board(Struct, frozen=True, cache_hash=True):
    """Its methods write strategies, cells and numbers as a model answer does."""

    game: Game
    players: tuple[str, str] = ("Row", "Column")
    strictly: str = "strictly"

    @property
    def shares_labels(self) -> bool:
        return self.names().are_shared

    def names(self, words: Iterable[str] = ()) -> Names:
        """Give the table by which answers are read, with a question's own `words`."""
        return _names(self.game.rows, self.game.cols, tuple(words), self.players)

    def owned_by(self, player: Player) -> str:
        return possessive(self.players[player])

    def strategy(self, strategy: Strategy) -> str:
        return self.names().text(strategy)

    def strategies(self, strategies: Iterable[Strategy]) -> str:
        return ", ".join(map(self.strategy, strategies)) or "none"

    def cell(self, cell: Cell) -> str:
        return f"({self.game.rows[cell[0]]}, {self.game.cols[cell[1]]})"

    def cells(self, cells: Iterable[Cell]) -> str:
        return ", ".join(map(self.cell, cells)) or "none"

    def response(self, player: Player, cell: Cell) -> str:
        """The claim that `player` makes a best response in `cell`."""
        own, given = Strategy(player, cell[player]), Strategy(player.other, cell[player.other])
        return f"{self.strategy(own)} against {self.strategy(given)}"

    def mix(self, player: Player, mix: Iterable[object]) -> str:
        """`1/3 R1 + 2/3 R3`, without the strategies that are not played."""
        shares = zip(map(str, mix), self.game.labels(player), strict=True)
        return (
            " + ".join(f"{share} {label}" for share, label in shares if share != "0")
            or f"0 {self.game.labels(player)[0]}"
        )

    def number(self, value: Exact) -> str:
        return self.game.number_text(value)


@lru_cache(maxsize=256)
def _names(rows: tuple[str, ...], cols: tuple[str, ...], words: tuple[str, ...], players: tuple[str, str]) -> Names:
    """Most students' games have the same labels, and what is worked out from a shared table is found at once."""
    return Names((rows, cols), words, players, is_matrix=True)
