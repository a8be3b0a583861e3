"""The 21 game and other subtraction games: the losing piles, and a move to one."""

from dataclasses import dataclass
from itertools import product

from generator import settings
from generator.planting.odds import as_planted, closest
from generator.problems.problem import Play, Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import table
from generator.settings import setting
from generator.stream import Stream
from grader.issued.prose import TableFigure
from grader.judges import AnyQuestion
from grader.judges.forms import NONE
from grader.judges.moves import PileMove, who_wins
from grader.judges.picks import Picks
from inputs.errors import InputError
from inputs.phrasing import listed
from solver.combinatorial.piles import Piles, Takes, losing_piles, sizes_left, subtraction_sets

LARGEST = 100
_STRIP = 11
_WORDS = "losing lose loses lost pile piles position positions size sizes counter counters p l n"


@dataclass(frozen=True)
class Options:
    choices: int = setting(3, settings.whole(2, 4), "How many different numbers may be taken")
    most: int = setting(10, settings.whole(3, 12), "The most that a move may take")
    largest: int = setting(30, settings.whole(6, LARGEST), "The most counters. The pile has over two thirds of that")
    misere: bool = setting(False, settings.flag, "Whether making the last move loses")
    winnable: bool | None = setting(
        None, settings.flag, "Whether the first player can win; unset, usually. Use [true, false] to ask who wins"
    )
    moves: settings.Numbers | None = setting(
        None, settings.numbers(1, 20, 2, 10), 'Your own numbers that may be taken, such as "1 2 3"'
    )
    pile: int | None = setting(None, settings.whole(2, LARGEST), "Your own number of counters, such as 21")


def _rules(options: Options) -> tuple[Takes, ...]:
    return (tuple(sorted(options.moves)),) if options.moves else subtraction_sets(options.choices, options.most)


def _sizes(options: Options) -> range:
    largest = options.pile or options.largest
    return range(options.pile or 2 * largest // 3 + 1, largest + 1)


def check(options: Options) -> None:
    if options.moves and len(set(options.moves)) < len(options.moves):
        raise InputError("moves: a number is given twice. Keep one.")
    if not (rules := _rules(options)):
        raise InputError(f"most: {options.choices} different moves need most = {options.choices} or more. Raise it.")
    if (most := max(map(max, rules))) > _sizes(options)[0]:
        raise InputError(
            f"{'pile' if options.pile else 'largest'}: a pile of {_sizes(options)[0]} is too small for a move of "
            f"{most}. Raise it, or lower {'moves' if options.moves else 'most'}."
        )
    games = product(rules, _sizes(options))
    outcomes = (size not in losing_piles(takes, size, options.misere) for takes, size in games)
    if options.winnable is not None and options.winnable not in outcomes:
        winner = "second" if options.winnable else "first"
        raise InputError(f"winnable: with these moves and piles the {winner} player always wins. Leave winnable out.")


def plant(options: Options, stream: Stream) -> Piles:
    """A lot decides which move is to be the only one that wins, or that none does."""
    rules, sizes = _rules(options), _sizes(options)
    choices = len(rules[0])
    place = choices if options.winnable is False else stream.below(choices + (options.winnable is None))

    def distance(position: Piles) -> int:
        wanted = list(position.moves())[place : place + 1]
        return (position.winning_moves() != wanted) + 2 * (_losing(position) == _multiples(position))

    return closest(
        lambda: Piles((stream.choice(sizes),), (stream.choice(rules),), options.misere),
        distance,
        30,
        lambda position: confirms(options, position),
    )


def confirms(options: Options, position: Piles) -> bool:
    fits = position.takes[0] in _rules(options) and position.sizes[0] in _sizes(options)
    return fits and options.winnable in (None, position.value() > 0)


def _asked(position: Piles) -> tuple[str, ...]:
    return tuple(map(str, range(1, position.sizes[0] + 1)))


def _losing(position: Piles) -> tuple[str, ...]:
    return tuple(str(size) for size in losing_piles(position.takes[0], position.sizes[0], position.misere) if size)


def _multiples(position: Piles) -> tuple[str, ...]:
    """What would lose if every number up to the largest move could be taken."""
    return _losing(Piles(position.sizes, (tuple(range(1, position.takes[0][-1] + 1)),), position.misere))


def _to_a_multiple(position: Piles) -> str:
    amount = (position.sizes[0] - position.misere) % (position.takes[0][-1] + 1)
    return position.move_text("A", amount) if amount else NONE


def _with_the_other_ending(position: Piles) -> Piles:
    return Piles(position.sizes, position.takes, not position.misere)


def shortcuts(position: Piles) -> Shortcuts:
    right, moves = position.winning_moves() or [NONE], list(position.moves())
    guesses = {"take the fewest": moves[0], "take the most": moves[-1], "say that none wins": NONE}
    return {"move": {name: move in right for name, move in guesses.items()}}


def _why_it_wins(size: int, takes: Takes) -> str:
    if not (left := sizes_left(size, takes)):
        return f"At {size} the player cannot move, and so wins."
    return f"From {size} a move can leave a losing pile. Look again at {listed(left)}."


def questions(position: Piles, style: Style) -> dict[str, AnyQuestion]:
    losing, other = _losing(position), _with_the_other_ending(position)
    winning = tuple(size for size in _asked(position) if size not in losing)
    objections = {size: _why_it_wins(int(size), position.takes[0]) for size in winning}
    has_gaps = position.takes[0][-1] > len(position.takes[0])
    return {
        "losing": Picks(
            options=_asked(position),
            key=losing,
            objections=objections,
            ignored=("0",),
            hint="Work up from 0. A pile loses if every move from it leaves a winning pile.",
            words=tuple(_WORDS.split()),
            slips=(
                ("winning-piles-listed", winning),
                *[("gaps-in-moves-ignored", _multiples(position))] * has_gaps,
                ("last-move-reversed", _losing(other)),
            ),
        ),
        "winner": who_wins(position),
        "move": PileMove(
            position=position,
            hint="Find the losing piles, working up from 0. Then look for a move that leaves one.",
            slips=(
                *[("gaps-in-moves-ignored", _to_a_multiple(position))] * has_gaps,
                *(("last-move-reversed", move) for move in other.winning_moves() if position.misere),
            ),
        ),
    }


def _strip(sizes: range, losing: tuple[int, ...]) -> TableFigure:
    rows = [["Pile", *sizes], ["Result", *("L" if size in losing else "W" for size in sizes)]]
    return table(rows, [(1, column) for column, size in enumerate(sizes, 1) if size in losing])


def working(position: Piles, style: Style) -> dict[str, object]:
    (pile,), (takes,) = position.sizes, position.takes
    losing, sizes = losing_piles(takes, pile, position.misere), range(pile + 1)
    later = [size for size in losing if size > losing[0] + takes[0]]
    return {
        "misere": position.misere,
        "pile": pile,
        "takes": takes,
        "losing": losing,
        "reaching": [losing[0] + amount for amount in takes],
        "example": [(size, sizes_left(size, takes)) for size in later[:1]],
        "strips": [_strip(sizes[start : start + _STRIP], losing) for start in sizes[::_STRIP]],
        "winning": [amount for amount in takes if pile - amount in losing],
    }


FAMILY = Family(
    name="take-away",
    summary="The losing piles and a winning move, in the 21 game and other subtraction games",
    title="Take-away games",
    order=10,
    defaults=Options(),
    drawn=Piles,
    parts={
        "losing": "Every losing pile, up to the starting one",
        "winner": "Which player wins",
        "move": "Any winning move, or none",
    },
    default_parts=("losing", "move"),
    levels={
        "easy": {
            "moves": ["1 2", "1 2 3", "1 2 3 4"],
            "largest": 18,
            "winnable": [True, False],
            "parts": ["losing", "winner", "move"],
        },
        "medium": {"most": 7, "largest": 22},
        "hard": {"choices": 4, "misere": [False, True]},
    },
    mistakes={
        "winning-piles-listed": "Listing the winning piles. A pile is judged for the player who is about to move, not "
        "for the one who left it.",
        "gaps-in-moves-ignored": "Counting in steps of one more than the largest move. That works only if every "
        "smaller number may be taken too.",
        "last-move-reversed": "Playing for the wrong ending. Check whether the last move wins or loses, and work up "
        "from there.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: len(_rules(options)) == len(_sizes(options)) == 1,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda position: {"counters": position.sizes[0], "moves": len(position.takes[0])},
    questions=questions,
    working=working,
    read=None,
    export=lambda position: {
        "game": {"pile": position.sizes[0], "moves": list(position.takes[0]), "misere": position.misere}
    },
    play=Play(
        start=lambda position: position,
        shown=lambda position: table([["Counters", *position.sizes], ["May take", listed(position.takes[0], "or")]]),
    ),
)
