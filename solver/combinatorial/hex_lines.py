"""A win in Hex as lines of play that a reader can follow.

A win needs only some of the free cells. So one reply answers all the opponent's moves outside those cells, and a line
of play ends as soon as the winner has a pairing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from solver.combinatorial.hex import Hex, Pair

MOST_PAIRS = 3


@dataclass(frozen=True)
class Win:
    """The winner plays `move`, and then has `pairs`, which are none if her chain is complete.

    If no pairing will do, `answers` has the opponent's moves, each group with the win that follows. The last group is
    empty, and stands for all other moves.
    """

    move: str
    pairs: tuple[Pair, ...] = ()
    answers: "tuple[tuple[tuple[str, ...], Win], ...]" = ()

    @property
    def needed(self) -> set[str]:
        later = (cell for _, win in self.answers for cell in win.needed)
        return {self.move, *(cell for pair in self.pairs for cell in pair), *later}

    @property
    def threat(self) -> str:
        """The cell that completes her chain unless the opponent takes it, if there is one."""
        otherwise = self.answers[-1][1] if self.answers else None
        return otherwise.move if otherwise and not (otherwise.pairs or otherwise.answers) else ""

    def lines(self) -> Iterator[list[tuple[tuple[str, ...], "Win"]]]:
        """Give each way in which play can go on after `move`. No line ignores a `threat`."""
        for moves, win in self.answers[:-1] if self.threat else self.answers:
            yield from ([(moves, win), *rest] for rest in (win.lines() if win.answers else [[]]))


@lru_cache(maxsize=1024)
def shortest_win(position: Hex) -> Win:
    """Find a short win for the player who is to move. She has to have one."""
    if finishing := position.threats(position.mover):
        return Win(finishing[0])
    moves = {cell: position.after(cell) for cell in position.winning_moves()}
    for count in range(1, MOST_PAIRS + 1):
        for cell, after in moves.items():
            if pairs := after.pairing(count):
                return Win(cell, pairs)
    wins = (win_after(cell, after) for cell, after in moves.items())
    return min(wins, key=lambda win: sum(map(len, win.lines())))


def win_after(move: str, position: Hex) -> Win:
    """Answer every move of the opponent, in a position that `move` has won."""
    otherwise = shortest_win(replace(position, mover=position.waiter))
    left, answers = [cell for cell in position.free if cell in otherwise.needed], []
    while left:
        win = shortest_win(position.after(left[0]))
        answers.append((tuple(cell for cell in left if cell not in win.needed), win))
        left = [cell for cell in left if cell in win.needed]
    return Win(move, answers=(*answers, ((), otherwise)))
