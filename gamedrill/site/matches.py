"""A game with turns, played against the solver. The moves so far say all, so nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from generator.stream import Stream
from solver.combinatorial.positions import Position

_MOVES_WEIGHED = 8


class Turn(NamedTuple):
    """`number` is the move's place among those that were possible."""

    before: Position
    number: int
    move: str
    after: Position
    by_solver: bool

    @property
    def was_a_slip(self) -> bool:
        return -self.after.value() < self.before.value()


@dataclass
class Match:
    start: Position
    solver_starts: bool
    turns: list[Turn] = field(default_factory=list)

    @property
    def position(self) -> Position:
        return self.turns[-1].after if self.turns else self.start

    @property
    def is_solvers_turn(self) -> bool:
        return len(self.turns) % 2 != self.solver_starts

    def play(self, numbers: Sequence[int]) -> None:
        """Both sides' moves, up to the first that is impossible, and then the solver's reply if one is due."""
        for number in numbers:
            if not 0 <= number < len(self.position.moves()):
                break
            self._move(number)
        if self.is_solvers_turn and self.position.moves():
            self._move(list(self.position.moves()).index(self._reply()))

    def _move(self, number: int) -> None:
        move, after = list(self.position.moves().items())[number]
        self.turns.append(Turn(self.position, number, move, after, self.is_solvers_turn))

    def _reply(self) -> str:
        """Of its best moves, one that ends the game soon if it is ahead, and else one that leaves room to go wrong."""
        moves, is_ahead = self.position.moves(), self.position.value() > 0
        some = Stream("match", *moves).shuffled(self.position.best_moves())[:_MOVES_WEIGHED]
        return (min if is_ahead else max)(some, key=lambda move: len(moves[move].moves()))

    def student_gets(self, turn: int) -> int:
        """Whether best play from after that many turns wins (1), draws (0) or loses (-1) for the student."""
        position = self.turns[turn - 1].after if turn else self.start
        value = position.value() * (1 if turn % 2 == self.solver_starts else -1)
        return (value > 0) - (value < 0)
