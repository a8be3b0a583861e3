"""Nim: the nim-sum, and a move that makes it 0."""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from generator import settings
from generator.planting.odds import as_planted, closest, lot
from generator.problems.problem import Play, Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import setting
from generator.stream import Stream
from grader.issued.prose import TableFigure
from grader.judges import AnyQuestion
from grader.judges.forms import NONE
from grader.judges.general import Value
from grader.judges.moves import PileMove, who_wins
from inputs.errors import InputError
from solver.combinatorial.piles import Piles, nim_sum

MOST_PILES, LARGEST = 6, 63


@dataclass(frozen=True)
class Options:
    count: int = setting(3, settings.whole(2, MOST_PILES), "The number of piles")
    largest: int = setting(15, settings.whole(3, LARGEST), "The most counters in a pile")
    misere: bool = setting(False, settings.flag, "Whether taking the last counter loses")
    endgame: bool | None = setting(
        None,
        settings.flag,
        "Whether a misère game starts with only one pile above 1, which is less work; unset, half of them do",
    )
    winnable: bool | None = setting(
        None, settings.flag, "Whether the first player can win; unset, yes if drawn. Use [true, false] to ask who wins"
    )
    piles: settings.Numbers | None = setting(
        None, settings.numbers(1, LARGEST, 2, MOST_PILES), 'Your own piles, such as "3 4 5", in place of drawn ones'
    )

    @property
    def is_won(self) -> bool:
        """Of a drawn game."""
        return self.winnable is not False


def check(options: Options) -> None:
    if options.piles and options.winnable not in (None, Piles.nim(options.piles, options.misere).value() > 0):
        winner = "second" if options.winnable else "first"
        raise InputError(f"winnable: with these piles the {winner} player wins. Leave winnable out.")
    if options.misere and options.is_won and not options.piles and options.count < 3:
        raise InputError("count: misère Nim is drawn with 3 or more piles. Raise count, or give piles.")
    if options.endgame is not None and options.piles:
        raise InputError("endgame: it cannot shape piles that are given. Remove endgame, or remove piles.")
    if options.endgame and not (options.misere and options.is_won):
        raise InputError(
            "endgame: it needs a misère game that the first player wins. Set misere = true, and leave winnable out."
        )


def _large_piles(position: Piles) -> int:
    return sum(size > 1 for size in position.sizes)


def _under_the_other_rule(position: Piles) -> list[str]:
    return Piles.nim(position.sizes, not position.misere).winning_moves() or [NONE]


def _nim_sum_taken(position: Piles) -> list[str]:
    total, piles = nim_sum(position.sizes), zip(position.letters, position.sizes, strict=True)
    return [position.move_text(letter, total) for letter, size in piles if size == max(position.sizes) >= total > 0]


def plant(options: Options, stream: Stream) -> Piles:
    if options.piles:
        return Piles.nim(options.piles, options.misere)
    # The two rules part only in the endgame, so by default half of the misère games start there.
    is_endgame = options.endgame
    if is_endgame is None:
        is_endgame = options.misere and options.is_won and lot(1, 2, stream)
    from_the_largest, lucky = lot(1, options.count, stream), lot(1, options.largest, stream)

    def attempt() -> Piles | None:
        sizes = [1 if is_endgame else stream.between(1, options.largest) for _ in range(options.count - 1)]
        sizes.append(stream.between(2, options.largest) if options.is_won else nim_sum(sizes))
        is_plain = options.is_won and not is_endgame and len(set(sizes)) < min(options.count, options.largest - 1)
        return None if is_plain else Piles.nim(stream.shuffled(sizes), options.misere)

    def distance(position: Piles) -> int:
        if is_endgame or not options.is_won:
            return 0
        slip_wins = not set(_nim_sum_taken(position)).isdisjoint(position.winning_moves())
        return 2 * (slip_wins != lucky) + (_only_the_largest_wins(position) != from_the_largest)

    return closest(attempt, distance, 30, lambda position: confirms(options, position))


def _only_the_largest_wins(position: Piles) -> bool:
    largest = position.letters[position.sizes.index(max(position.sizes))]
    return {move[-1] for move in position.winning_moves()} == {largest}


def confirms(options: Options, position: Piles) -> bool:
    if options.piles:
        return position.sizes == options.piles
    fits = len(position.sizes) == options.count and 0 < min(position.sizes) <= max(position.sizes) <= options.largest
    return fits and (position.value() > 0) == options.is_won and options.endgame in (None, _large_piles(position) < 2)


def shortcuts(position: Piles) -> Shortcuts:
    winning, largest = position.winning_moves(), max(position.sizes)
    letter = position.letters[position.sizes.index(largest)]
    moves = {"empty the largest pile": largest, "take one from the largest pile": 1}
    return {"move": {name: position.move_text(letter, amount) in winning for name, amount in moves.items()}}


def difficulty(position: Piles) -> dict[str, int]:
    return {
        "piles": len(position.sizes),
        "piles above 1": _large_piles(position),
        "binary digits": max(position.sizes).bit_length(),
    }


def questions(position: Piles, style: Style) -> dict[str, AnyQuestion]:
    total = nim_sum(position.sizes)
    slips = [("normal-rule-in-misere", move) for move in _under_the_other_rule(position)] * position.misere
    slips += [("nim-sum-taken", move) for move in _nim_sum_taken(position)]
    return {
        "nim_sum": Value(
            key=total,
            hint="Write the piles in binary, one under another. A digit of the nim-sum is 1 where its column has an "
            "odd number of ones.",
            words=("nim", "sum", "nimsum", "xor", "decimal"),
            slips=(
                ("piles-added", sum(position.sizes)),
                ("any-one-counts", reduce(or_, position.sizes)),
                ("left-in-binary", int(f"{total:b}")),
            ),
        ),
        "winner": who_wins(position),
        "move": PileMove(
            position=position,
            hint="Look for a move that leaves a lost position.",
            slips=tuple(slips),
        ),
    }


def piles_table(position: Piles) -> TableFigure:
    return table([["Pile", *map(label, position.letters)], ["Counters", *position.sizes]])


def working(position: Piles, style: Style) -> dict[str, object]:
    total, after = nim_sum(position.sizes), position.moves()
    piles = list(zip(position.letters, position.sizes, strict=True))
    powers = [2**place for place in reversed(range(max(position.sizes).bit_length()))]
    lines = [*((f"{letter} = {size}", size) for letter, size in piles), ("Nim-sum", total)]
    rows = [["", *powers], *([name, *(size // power % 2 for power in powers)] for name, size in lines)]
    return {
        "position": position,
        "piles": piles_table(position),
        "total": total,
        "binary": table(rows, [(len(lines), column) for column, power in enumerate(powers, 1) if total & power]),
        "odd": [power for power in powers if total & power],
        "endgame": position.misere and _large_piles(position) < 2,
        "ones": position.sizes.count(1),
        "large": [letter for letter, size in piles if size > 1],
        "winning": [(move, after[move].sizes) for move in position.winning_moves()],
        "shrinking": [(letter, size, size ^ total) for letter, size in piles if size ^ total < size],
    }


FAMILY = Family(
    name="nim",
    summary="The nim-sum and a winning move, in normal and misère Nim",
    title="Nim",
    order=20,
    defaults=Options(),
    drawn=Piles,
    parts={
        "nim_sum": "The nim-sum of the piles",
        "winner": "Which player wins",
        "move": "Any winning move, or none",
    },
    default_parts=("nim_sum", "move"),
    levels={
        "easy": {"largest": 7, "winnable": [True, True, False], "parts": ["nim_sum", "winner", "move"]},
        "medium": {"count": 4, "winnable": [True, True, True, False]},
        "hard": {"count": 5, "largest": 31, "misere": [False, True]},
    },
    mistakes={
        "piles-added": "Adding with carries. The nim-sum adds each binary column alone, and keeps only odd or even.",
        "any-one-counts": "Writing 1 wherever a column has a 1. Two ones cancel.",
        "left-in-binary": "Leaving the nim-sum in binary. Give it as an ordinary number.",
        "nim-sum-taken": "Taking the nim-sum itself from the largest pile. A pile has to shrink to its nim-sum with "
        "the total.",
        "normal-rule-in-misere": "Playing as if the last counter won. Once only piles of one would be left, leave an "
        "odd number of them.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.piles),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=None,
    export=lambda position: {"game": {"piles": list(position.sizes), "misere": position.misere}},
    play=Play(start=lambda position: position, shown=piles_table),
)
