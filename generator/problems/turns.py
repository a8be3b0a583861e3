"""What the families of games with turns share."""

from collections.abc import Iterable, Mapping

from generator.problems.problem import Shortcuts
from grader.answers.forms import NONE
from grader.judges.moves import PileMove
from inputs.errors import InputError
from solver.combinatorial.piles import Piles
from solver.combinatorial.positions import Position


def check_winnable(winnable: bool | None, position: Position, option: str) -> None:
    """Refuse a value of `winnable` that is untrue of the position that the instructor gave in `option`."""
    if winnable not in (None, position.is_won):
        winner = "second" if winnable else "first"
        raise InputError(f"winnable: with these {option} the {winner} player wins. Leave winnable out.")


def right_moves(position: Position) -> list[str]:
    """List the right answers when a winning move is asked for. In a lost position, that is "none"."""
    return position.winning_moves() or [NONE]


def guessed_moves(position: Position, guesses: Mapping[str, str]) -> Shortcuts:
    """Say which of the named guesses are right in the part `move`."""
    right = right_moves(position)
    return {"move": {name: move in right for name, move in guesses.items()}}


def safe_replies(after: Position, winning: list[str]) -> list[str]:
    """List the winning replies to a wrong move that feedback may name, as they do not give the answer away."""
    return [reply for reply in after.winning_moves() if reply not in winning]


def pile_move(position: Piles, slips: Mapping[str, Iterable[str]]) -> PileMove:
    """Ask for any winning move. `slips` names each mistake, with the moves that it leads to."""
    return PileMove(position=position, slips=tuple((name, move) for name, moves in slips.items() for move in moves))
