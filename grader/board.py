"""A game together with the words that a course uses for it."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from inputs.phrasing import possessive
from solver.exact import Exact
from solver.strategic.game import Cell, Game, Player, Strategy


@lru_cache(maxsize=64)
def _overlap(rows: tuple[str, ...], cols: tuple[str, ...]) -> bool:
    return not {row.casefold() for row in rows}.isdisjoint(map(str.casefold, cols))


class Board(Struct, frozen=True):
    """Its methods write strategies, cells and numbers as a model answer does."""

    game: Game
    players: tuple[str, str] = ("Row", "Column")
    strictly: str = "strictly"

    @property
    def shares_labels(self) -> bool:
        return _overlap(self.game.rows, self.game.cols)

    def owned_by(self, player: Player) -> str:
        return possessive(self.players[player])

    def strategy(self, strategy: Strategy) -> str:
        """The label, with its owner if the label alone would not tell."""
        label = self.game.label(strategy)
        return f"{self.owned_by(strategy.player)} {label}" if self.shares_labels else label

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


# For reading an answer that holds no labels.
NO_GAME = Board(Game(("§",), ("¶",), ((-1,),)))
