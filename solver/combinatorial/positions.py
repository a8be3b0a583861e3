"""What every game with turns has: positions, and named moves between them. The players alternate."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from solver.exact import Exact

if TYPE_CHECKING:
    from typing_extensions import Self

WIN, DRAW, LOSS = 1, 0, -1


class Position:
    """A frozen value. Results are those of the player who is to move, and the other gets their negative."""

    def moves(self) -> "Mapping[str, Self]":
        """The position after each move, by the move's name. There are none once the game is over."""
        raise NotImplementedError

    def result(self) -> Exact:
        """Give the result of a game that is over. By default, whoever cannot move has lost."""
        return LOSS

    def value(self) -> Exact:
        """The result of best play. A game with a theory may put that in place of the search."""
        return searched(self)

    @property
    def is_won(self) -> bool:
        """Whether the player who is to move can force a win."""
        return self.value() > DRAW

    def best_moves(self) -> list[str]:
        worths = {move: -after.value() for move, after in self.moves().items()}
        best = max(worths.values(), default=None)
        return [move for move, worth in worths.items() if worth == best]

    def winning_moves(self) -> list[str]:
        return self.best_moves() if self.is_won else []


@lru_cache(maxsize=200_000)
def searched(position: Position) -> Exact:
    moves = position.moves()
    return max(-searched(after) for after in moves.values()) if moves else position.result()
