"""Chomp: a bite that leaves a lost shape."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

from generator import settings
from generator.planting.odds import as_planted
from generator.problems.problem import Play, Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import table
from generator.settings import setting
from generator.stream import Stream
from grader.issued.prose import EMPTY, GONE, BoardFigure, TableFigure
from grader.judges import AnyQuestion
from grader.judges.moves import who_wins
from grader.judges.picks import PickOne
from inputs.errors import InputError
from solver.combinatorial.chomp import POISON, Bar, bars
from solver.combinatorial.squares import square_name

Shapes = Literal["basic", "listed", "found"]

SIDE, MOST_SQUARES = 7, 20
# In squares: the lost shapes that a sheet lists, those that a student can find, and the bars to find them in.
_LARGEST_LISTED, _LARGEST_FOUND, _LARGEST_SEARCHED = 12, 10, 14
# A lost bar up to this size has a reply to every bite that leaves a listed or basic shape.
_LARGEST_TESTED = 15
_WORDS = "bite bites biting eat eats chomp take at square cell win wins winning move moves first"


@dataclass(frozen=True)
class Options:
    squares: int = setting(18, settings.whole(6, MOST_SQUARES), "The most squares. A bar has over three fifths of that")
    shapes: Shapes = setting(
        "listed",
        settings.one_of("basic", "listed", "found"),
        'The lost shapes needed: "basic" (an L, or two rows), more "listed" on the sheet, or one to be "found"',
    )
    winnable: bool | None = setting(
        None, settings.flag, "Whether the first player can win; unset, yes if drawn. Use [true, false] to ask who wins"
    )
    rows: settings.Numbers | None = setting(
        None, settings.numbers(1, SIDE, 2, SIDE), 'Your own bar, as the lengths of its rows, such as "4 4 4"'
    )

    @property
    def is_won(self) -> bool:
        """Of a drawn game."""
        return self.winnable is not False


@dataclass(frozen=True)
class Puzzle:
    game: Bar
    has_list: bool

    def knows(self, lost: Bar) -> bool:
        return lost.is_basic or (self.has_list and lost.size <= _LARGEST_LISTED)


def _crux(bar: Bar) -> Bar:
    """The lost shape that settles the game."""
    return bar.plainest_win()[1] if bar.value() > 0 else bar


def _suits(bar: Bar, shapes: Shapes) -> bool:
    """A bar that is lost already must not be one that the sheet gives."""
    lost = _crux(bar)
    if shapes == "found":
        return not lost.is_basic and lost.size <= _LARGEST_FOUND
    if lost == bar:
        return shapes == "listed" and not bar.is_basic and _LARGEST_LISTED < bar.size <= _LARGEST_TESTED
    return Puzzle(lost, shapes == "listed").knows(lost)


@cache
def _stock(squares: int, shapes: Shapes, winnable: bool) -> tuple[Bar, ...]:
    """The bars to draw from. A few squares win in very many bars, so each square has a quota."""
    every = (bar for size in range(3 * squares // 5 + 1, squares + 1) for bar in bars(size, SIDE, SIDE))
    wide = (bar for bar in every if len(bar.rows) > 1 < bar.rows[0])
    suitable = [bar for bar in wide if (bar.value() > 0) == winnable and _suits(bar, shapes)]
    wins, quota = {bar: bar.winning_moves() for bar in suitable}, max(len(suitable) // 12, 6)
    kept, used = [], Counter[str]()
    for bar in sorted(suitable, key=lambda bar: len(wins[bar])):
        if all(used[square] < quota for square in wins[bar]):
            kept.append(bar)
            used.update(wins[bar])
    return tuple(kept)


def check(options: Options) -> None:
    if options.rows:
        if list(options.rows) != sorted(options.rows, reverse=True):
            raise InputError("rows: no row can be longer than the one above it. Put the longest first.")
        if options.rows[0] < 2 or sum(options.rows) > MOST_SQUARES:
            raise InputError(f"rows: give a bar with two or more columns, and at most {MOST_SQUARES} squares.")
        if options.winnable not in (None, Bar(tuple(options.rows)).value() > 0):
            winner = "second" if options.winnable else "first"
            raise InputError(f"winnable: with these rows the {winner} player wins. Leave winnable out.")
    elif options.shapes == "found" and not 9 <= options.squares <= _LARGEST_SEARCHED:
        raise InputError(f'squares: for shapes = "found", set squares to a number from 9 to {_LARGEST_SEARCHED}.')
    elif not options.is_won and options.shapes == "basic":
        raise InputError(
            'winnable: with shapes = "basic", the sheet would give a lost bar away. Leave winnable out, or set shapes '
            'to "listed" or "found".'
        )
    elif not options.is_won and options.shapes == "listed" and options.squares <= _LARGEST_LISTED:
        raise InputError(
            f"squares: the sheet lists every lost bar this small. Raise squares to {_LARGEST_LISTED + 1} or more, or "
            "leave winnable out."
        )


def plant(options: Options, stream: Stream) -> Puzzle:
    stock = (Bar(tuple(options.rows)),) if options.rows else _stock(options.squares, options.shapes, options.is_won)
    return Puzzle(stream.choice(stock), options.shapes == "listed")


def confirms(options: Options, puzzle: Puzzle) -> bool:
    bar = puzzle.game
    if options.rows:
        return bar.rows == options.rows
    return bar.size <= options.squares and (bar.value() > 0) == options.is_won and _suits(bar, options.shapes)


def shortcuts(puzzle: Puzzle) -> Shortcuts:
    winning, last = puzzle.game.winning_moves(), list(puzzle.game.moves())[-1]
    bites = {"leave an L": "b2", "leave two rows": "a3", "leave two columns": "c1", "bite the last square": last}
    return {"move": {name: square in winning for name, square in bites.items()}}


def _lengths(bar: Bar) -> str:
    return "(" + ",\xa0".join(map(str, bar.rows)) + ")"


def _why_it_loses(after: Bar, winning: list[str]) -> str:
    """A reply that would have been the right answer is not named."""
    replies = [square for square in after.winning_moves() if square not in winning]
    reply = f"bite {replies[0]}" if replies else "leave a lost shape"
    return f"This leaves the rows {_lengths(after)}. The other player can then {reply}, and win."


def _slip(after: Bar) -> str | None:
    if len(after.rows) > 1 < after.rows[0] and after.rows[1] == 1:
        return "chomp-unequal-arms"
    return "chomp-wrong-step" if min(len(after.rows), after.rows[0]) == 2 else None


def questions(puzzle: Puzzle, style: Style) -> dict[str, AnyQuestion]:
    bar, crux = puzzle.game, _crux(puzzle.game)
    moves, winning = bar.moves(), bar.winning_moves()
    losing = {square: after for square, after in moves.items() if square not in winning}
    box = (square_name(*square) for square in product(range(len(bar.rows)), range(bar.rows[0])))
    objections = {square: f"{square} has been eaten already." for square in box if square not in moves}
    objections |= {square: _why_it_loses(after, winning) for square, after in losing.items()}
    return {
        "winner": who_wins(bar),
        "move": PickOne(
            options=tuple(moves),
            key=tuple(sorted(winning, key=lambda square: moves[square] != crux)),
            objections={**objections, POISON: f"{POISON} is poisoned, so biting it loses at once."},
            hint="Write down the rows that each bite leaves, and look for a lost shape.",
            words=tuple(_WORDS.split()),
            slips=tuple((name, square) for square, after in losing.items() if (name := _slip(after))),
        ),
    }


def picture(bar: Bar, eaten: tuple[str, ...] = ()) -> BoardFigure:
    top, *others = ((EMPTY * length).ljust(bar.rows[0], GONE) for length in bar.rows)
    return BoardFigure(("X" + top[1:], *others), marked=eaten)


@cache
def _listed_shapes() -> TableFigure:
    every = (bar for size in range(1, _LARGEST_LISTED + 1) for bar in bars(size, size, size))
    lost = (bar for bar in every if bar.value() < 0 and not bar.is_basic and bar.rows >= bar.flipped.rows)
    return table([["Lost shape", "And its flip"], *([_lengths(bar), _lengths(bar.flipped)] for bar in lost)])


def _reason(lost: Bar, puzzle: Puzzle) -> str:
    if lost.is_basic:
        return "the poison" if lost.size == 1 else "an equal L" if lost.is_even_l else "a step"
    return "listed" if puzzle.knows(lost) else "see below"


def _proofs(puzzle: Puzzle) -> list[tuple[str, TableFigure]]:
    """A table of replies for the crux, and for each shape that those lean on and the sheet does not give."""
    crux, proofs = _crux(puzzle.game), []
    waiting = set() if crux.is_basic else {crux}
    while waiting:
        lost = max(waiting, key=lambda bar: (bar.size, bar.rows))
        replies = lost.replies()
        rows = ([bite, reply, _lengths(left), _reason(left, puzzle)] for bite, reply, left in replies)
        proofs.append((_lengths(lost), table([["Bite", "Reply", "Leaves", "Why lost"], *rows])))
        waiting = waiting - {lost} | {left for _, _, left in replies if not puzzle.knows(left)}
    return proofs


def working(puzzle: Puzzle, style: Style) -> dict[str, object]:
    bar, crux = puzzle.game, _crux(puzzle.game)
    moves, left = bar.moves(), crux.moves()
    eaten = tuple(square for square in moves if square not in left)
    return {
        "bar": picture(bar),
        "lengths": _lengths(bar),
        "largest_listed": _LARGEST_LISTED,
        "shapes": _listed_shapes() if puzzle.has_list else None,
        "bite": eaten[0] if eaten else None,
        "bitten": picture(bar, eaten),
        "crux": crux,
        "left": _lengths(crux),
        "is_listed": puzzle.knows(crux),
        "proofs": _proofs(puzzle),
        "others": [(square, _lengths(moves[square])) for square in bar.winning_moves() if moves[square] != crux],
    }


def difficulty(puzzle: Puzzle) -> dict[str, int]:
    crux = _crux(puzzle.game)
    return {"squares": puzzle.game.size, "replies to find": 0 if puzzle.knows(crux) else crux.size - 1}


FAMILY = Family(
    name="chomp",
    summary="The winner and a winning bite in a small position of Chomp",
    title="Chomp",
    order=50,
    defaults=Options(),
    drawn=Puzzle,
    parts={"winner": "Which player wins", "move": "Any winning bite, or none"},
    default_parts=("move",),
    levels={
        "easy": {"squares": 9, "shapes": "basic"},
        "medium": {"squares": 15, "winnable": [True, True, True, False], "parts": ["winner", "move"]},
        "hard": {"squares": 14, "shapes": "found"},
    },
    mistakes={
        "chomp-unequal-arms": "Leaving an L with unequal arms. The other player evens them up, and then copies.",
        "chomp-wrong-step": "Leaving two rows or columns whose lengths do not differ by exactly one. The other player "
        "makes that step, and keeps it.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.rows),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=None,
    export=lambda puzzle: {"game": {"rows": list(puzzle.game.rows), "shapes_listed": puzzle.has_list}},
    play=Play(start=lambda puzzle: puzzle.game, shown=picture),
)
