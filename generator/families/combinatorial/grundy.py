"""Grundy values: the mex rule, and a sum of different subtraction games."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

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
from grader.judges.blanks import named_numbers
from grader.judges.forms import NONE
from grader.judges.general import Value
from grader.judges.moves import PileMove
from inputs.errors import InputError
from inputs.phrasing import listed
from solver.combinatorial.piles import Piles, Takes, grundy_values, nim_sum, sizes_left, subtraction_sets

MOST_PILES, LARGEST = 4, 25
_SPREAD = 4
_STRIP = 13
_TRIALS = 200
_WORDS = ("grundy", "sprague", "value", "values", "number", "numbers", "g", "sg", "n")


class Moves(tuple[Takes, ...]):
    def __str__(self) -> str:
        return " / ".join(" ".join(map(str, takes)) for takes in self)


def _moves(value: object) -> Moves:
    lists = [settings.numbers(1, 12, 1, 8)(each) for each in re.split("[/|;]", str(value), maxsplit=MOST_PILES)]
    if len(lists) > MOST_PILES:
        raise InputError(f"there are at most {MOST_PILES} piles. Give fewer lists.")
    if any(len(set(each)) < len(each) for each in lists):
        raise InputError('a number is given twice for one pile. Put "/" between the piles, as in "1 4 5 / 1 2".')
    return Moves(tuple(sorted(each)) for each in lists)


@dataclass(frozen=True)
class Options:
    count: int = setting(3, settings.whole(2, MOST_PILES), "The number of piles, unless moves or piles give it")
    choices: int = setting(3, settings.whole(2, 4), "How many different numbers may be taken from each pile")
    most: int = setting(7, settings.whole(3, 9), "The most that a move may take")
    largest: int = setting(12, settings.whole(7, LARGEST), f"The most counters in a pile. The fewest is {_SPREAD} less")
    winnable: bool | None = setting(None, settings.flag, "Whether the first player can win; unset, usually")
    moves: Moves | None = setting(
        None, _moves, 'Your own moves for pile A, such as "1 4 5", or for every pile, such as "1 4 5 / 1 2"'
    )
    piles: settings.Numbers | None = setting(
        None, settings.numbers(1, LARGEST, 2, MOST_PILES), 'Your own piles, such as "9 10 14", in place of drawn ones'
    )

    @property
    def own_rules(self) -> tuple[Takes, ...]:
        return tuple(self.moves or ())

    @property
    def other_rules(self) -> list[Takes]:
        return [takes for takes in subtraction_sets(self.choices, self.most) if takes not in self.own_rules]

    @property
    def pile_count(self) -> int:
        return len(self.piles) if self.piles else len(self.own_rules) if self.own_rules[1:] else self.count


def check(options: Options) -> None:
    own, count = len(options.own_rules), options.pile_count
    if own not in (0, 1, count):
        raise InputError(f"moves: there are {own} lists for {count} piles. Give one for each pile, or only pile A's.")
    if len(options.other_rules) < count - own:
        raise InputError(f"most: it leaves too few sets of moves for {count} different games. Raise it.")
    stream = Stream("trial")
    if not any(confirms(options, _attempt(options, stream)) for _ in range(_TRIALS)):
        if _attempt(options, stream).moves() and options.winnable is not None:
            winner = "second" if options.winnable else "first"
            raise InputError(f"winnable: these moves and piles favour the {winner} player. Leave winnable out.")
        raise InputError(f"{'piles' if options.piles else 'largest'}: the piles are too small for a move. Raise them.")


def _attempt(options: Options, stream: Stream) -> Piles:
    count, others = options.pile_count, options.other_rules
    drawn = (others.pop(stream.below(len(others))) for _ in range(count - len(options.own_rules)))
    sizes = options.piles or [options.largest - stream.below(_SPREAD + 1) for _ in range(count)]
    return Piles(tuple(sizes), (*options.own_rules, *drawn))


def plant(options: Options, stream: Stream) -> Piles:
    """A lot decides the sum's value, and whether the largest pile has a winning move."""
    total = 0 if options.winnable is False else stream.between(options.winnable is True, max(options.choices, 3))
    from_the_largest = bool(total) and lot(1, 2, stream)

    def distance(position: Piles) -> int:
        value = nim_sum(position.grundy)
        lucky = sum(slip == value for _, slip in _wrong_totals(position))
        lucky += sum(slip == _values(position) for _, slip in _wrong_values(position))
        return 3 * (value != total) + lucky + (_largest_wins(position) != from_the_largest)

    return closest(lambda: _attempt(options, stream), distance, 30, lambda position: confirms(options, position))


def confirms(options: Options, position: Piles) -> bool:
    fits = len(position.sizes) == options.pile_count and position.takes[: len(options.own_rules)] == options.own_rules
    return fits and bool(position.moves()) and options.winnable in (None, position.value() > 0)


def _largest_wins(position: Piles) -> bool:
    size, takes, value = max(zip(position.sizes, position.takes, position.grundy, strict=True))
    return value ^ nim_sum(position.grundy) in _reached(size, takes)


def _values(position: Piles) -> tuple[int, ...]:
    return grundy_values(position.takes[0], position.sizes[0])


def _reached(size: int, takes: Takes) -> list[int]:
    """The value after each move."""
    return [grundy_values(takes, size)[left] for left in sizes_left(size, takes)]


def _wrong_values(position: Piles) -> list[tuple[str, tuple[int, ...]]]:
    def by(rule: Callable[[Iterable[int]], int]) -> tuple[int, ...]:
        values: list[int] = []
        for size in range(position.sizes[0] + 1):
            values.append(rule(values[left] for left in sizes_left(size, position.takes[0])))
        return tuple(values)

    return [
        ("mex-as-largest-plus-one", by(lambda reached: max(reached, default=-1) + 1)),
        ("grundy-only-win-or-lose", by(lambda reached: int(0 in reached))),
    ]


def _wrong_totals(position: Piles) -> list[tuple[str, int]]:
    return [("grundy-values-added", sum(position.grundy)), ("sizes-for-grundy-values", nim_sum(position.sizes))]


def shortcuts(position: Piles) -> Shortcuts:
    right, moves = position.winning_moves() or [NONE], list(position.moves())
    guesses = {"the first move listed": moves[0], "the last move listed": moves[-1], "say that none wins": NONE}
    return {"move": {name: move in right for name, move in guesses.items()}}


def _how_to_find(size: int, takes: Takes) -> str:
    if not (left := sizes_left(size, takes)):
        return "There is no move from here, so no number is ruled out."
    return f"A move leaves {listed(left, 'or')}. Find the least number that is the value of no such pile."


def questions(position: Piles, style: Style) -> dict[str, AnyQuestion]:
    values, as_nim = _values(position), Piles.nim(position.sizes).winning_moves()
    return {
        "values": named_numbers(
            {f"g({size})": value for size, value in enumerate(values)},
            (_how_to_find(size, position.takes[0]) for size in range(len(values))),
            _wrong_values(position),
            _WORDS,
        ),
        "total": Value(
            key=nim_sum(position.grundy),
            hint="Find each pile's Grundy value under its own moves. Then add those in binary, without carrying.",
            words=(*_WORDS, "nim", "sum", "nimsum", "xor", "total", "whole", "position", "game"),
            slips=tuple(_wrong_totals(position)),
        ),
        "move": PileMove(
            position=position,
            hint="Look for a move after which the piles' Grundy values have a nim-sum of 0. A move may raise a value.",
            slips=tuple(("sizes-for-grundy-values", move) for move in as_nim),
        ),
    }


def piles_table(position: Piles) -> TableFigure:
    piles = zip(position.letters, position.sizes, position.takes, strict=True)
    return table([["Pile", "Counters", "May take"], *([label(p), n, listed(takes, "or")] for p, n, takes in piles)])


def _mex_table(largest: int, takes: Takes) -> TableFigure:
    def shown(numbers: Iterable[int]) -> str:
        return ", ".join(map(str, numbers)) or "–"

    rows = (
        [size, shown(sizes_left(size, takes)), shown(_reached(size, takes)), value]
        for size, value in enumerate(grundy_values(takes, largest))
    )
    return table([["Pile", "Can leave", "Their values", "Value"], *rows])


def _strip(position: Piles, sizes: range) -> TableFigure:
    rows = (
        [label(letter), *(grundy_values(takes, pile)[size] if size <= pile else "" for size in sizes)]
        for letter, pile, takes in zip(position.letters, position.sizes, position.takes, strict=True)
    )
    marked = [(row, sizes.index(pile) + 1) for row, pile in enumerate(position.sizes, 1) if pile in sizes]
    return table([["Size", *sizes], *rows], marked)


def working(position: Piles, style: Style) -> dict[str, object]:
    total, sizes = nim_sum(position.grundy), range(max(position.sizes) + 1)
    piles = zip(position.letters, position.sizes, position.takes, position.grundy, strict=True)
    powers = [2**place for place in reversed(range(max(position.grundy).bit_length()))]
    return {
        "position": position,
        "piles": piles_table(position),
        "values": _values(position),
        "mex_table": _mex_table(position.sizes[0], position.takes[0]),
        "strips": [_strip(position, sizes[start : start + _STRIP]) for start in sizes[::_STRIP]],
        "powers": [power for value in position.grundy for power in powers if value & power],
        "odd": [power for power in powers if total & power],
        "total": total,
        "targets": [
            (letter, size, value ^ total, [takes[n] for n, g in enumerate(_reached(size, takes)) if g == value ^ total])
            for letter, size, takes, value in piles
        ],
        "winning": position.winning_moves(),
    }


FAMILY = Family(
    name="grundy",
    summary="Grundy values by the mex rule, and a winning move in a sum of subtraction games",
    title="Grundy values",
    order=30,
    defaults=Options(),
    drawn=Piles,
    parts={
        "values": "The Grundy values in pile A's game, from 0 up to its size",
        "total": "The Grundy value of the sum",
        "move": "Any winning move in the sum, or none",
    },
    default_parts=("values", "total", "move"),
    levels={
        "easy": {"count": 2, "most": 5, "largest": 9},
        "medium": {"most": 6, "largest": 11},
        "hard": {"count": 4, "choices": 4, "parts": ["total", "move"]},
    },
    mistakes={
        "mex-as-largest-plus-one": "Adding 1 to the largest value in reach. The mex is the least number that is "
        "missing, so a gap comes first.",
        "grundy-only-win-or-lose": "Writing 1 for every winning pile. If moves reach both 0 and 1, the value is at "
        "least 2.",
        "grundy-values-added": "Adding the Grundy values with carries. Take their nim-sum, in which equal powers of "
        "two cancel.",
        "sizes-for-grundy-values": "Using the sizes of the piles, as in Nim. With limited moves, each pile counts as "
        "its Grundy value.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.piles) and len(options.own_rules) == options.pile_count,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda position: {"piles": len(position.sizes), "values to find": sum(position.sizes)},
    questions=questions,
    working=working,
    read=None,
    export=lambda position: {"game": {"piles": list(position.sizes), "moves": list(map(list, position.takes))}},
    play=Play(start=lambda position: position, shown=piles_table),
)
