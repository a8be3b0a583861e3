"""Hex: who wins a small position, and with which move."""

import re
from dataclasses import dataclass
from itertools import combinations, islice

from generator import settings
from generator.planting.odds import as_planted, closest, lot
from generator.planting.pieces import first_found
from generator.problems.problem import Play, Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import table
from generator.settings import setting
from generator.stream import Stream
from grader.issued import prose as document
from grader.issued.prose import BoardFigure, TableFigure
from grader.judges import AnyQuestion
from grader.judges.general import Choice
from grader.judges.picks import PickOne
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from solver.combinatorial.hex import BLACK, FREE, LARGEST, OTHER, PLACES, WHITE, Hex, Pair, around
from solver.combinatorial.squares import square_name

MOST_FREE, MOST_PAIRS = 10, 3
NAMES = {BLACK: "Black", WHITE: "White"}
_SIGNS = {FREE: document.EMPTY, BLACK: document.BLACK, WHITE: document.WHITE}


def _board(value: object) -> str:
    rows = re.split(r"[\s/]+", str(value).strip().upper())
    if not (2 <= len(rows) <= LARGEST and all(re.fullmatch(f"[BW.]{{{len(rows)}}}", row) for row in rows)):
        raise InputError(
            f"{quoted(value)} will not do. Write 2 to {LARGEST} rows of as many cells, with B for Black, W for White "
            'and a dot for a free cell, such as "..W .B. ...".'
        )
    return " ".join(rows)


@dataclass(frozen=True)
class Options:
    size: int = setting(4, settings.whole(4, 5), "The cells along each edge")
    free: int = setting(7, settings.whole(6, 8), "The number of free cells")
    pairs: int = setting(
        1, settings.whole(1, 2), "The bridges or like pairs of cells that the winning move leaves; 1 is a double threat"
    )
    winnable: bool | None = setting(
        None, settings.flag, "Whether the mover can win; unset, yes if drawn. Use [true, false] to ask who wins"
    )
    mover: str = setting("black", settings.one_of("black", "white"), "Who is to move")
    board: str | None = setting(None, _board, 'Your own rows, such as "..W .B. ...", in place of drawn ones')

    @property
    def is_won(self) -> bool:
        """Of a drawn game."""
        return self.winnable is not False


def _mover(options: Options) -> str:
    return BLACK if options.mover == "black" else WHITE


def _pairs(options: Options) -> int:
    """With one pair, the player who is waiting would plainly be about to win, so she has two."""
    return options.pairs if options.is_won else max(options.pairs, 2)


def check(options: Options) -> None:
    if options.board:
        position = Hex(tuple(options.board.split()), _mover(options))
        if position.is_over:
            raise InputError("board: a chain is complete, so the game is over. Take a stone off.")
        if len(position.free) > MOST_FREE:
            raise InputError(f"board: more than {MOST_FREE} cells are free, too many to solve by hand. Add stones.")
        if options.winnable is not None and options.winnable != (position.winner == position.mover):
            raise InputError(f"winnable: on this board {NAMES[position.winner]} wins. Leave winnable out.")
    elif options.size == 5 and options.free < 7:
        raise InputError("free: a board of size 5 is drawn with 7 or 8 free cells. Raise free, or set size = 4.")


def _tempting(position: Hex) -> dict[str, str]:
    """The cells that catch the eye, whatever the colours of the stones."""
    free, middle = [PLACES[cell] for cell in position.free], len(position.rows) - 1
    nearness = [-((2 * i - middle) ** 2 + (2 * j - middle) ** 2 + 4 * (i + j - middle) ** 2) for i, j in free]
    room = [len(around(place).intersection(free)) for place in free]
    measures = {"the most central cell": nearness, "the cell with the most free neighbours": room}
    return {name: position.free[each.index(max(each))] for name, each in measures.items()}


def shortcuts(position: Hex) -> Shortcuts:
    return {"move": {name: position.wins_with(cell) for name, cell in _tempting(position).items()}}


def plant(options: Options, stream: Stream) -> Hex:
    size, mover = options.size, _mover(options)
    if options.board:
        return Hex(tuple(options.board.split()), mover)
    played = size * size - options.free
    contents = FREE * options.free + mover * (played // 2) + OTHER[mover] * (played - played // 2)
    lucky = options.is_won and lot(2, options.free, stream)

    def scattered() -> Hex:
        cells = "".join(stream.shuffled(contents))
        return Hex(tuple(cells[first : first + size] for first in range(0, len(cells), size)), mover)

    # Large boards are slow to find, so the first is taken.
    return closest(
        lambda: first_found(scattered, lambda position: confirms(options, position)),
        lambda position: any(shortcuts(position)["move"].values()) != lucky,
        2 if size == 4 else 0,
    )


def confirms(options: Options, position: Hex) -> bool:
    """Nobody is about to win, at most one move wins, and the winner's pairs include a bridge."""
    if options.board:
        return position.rows == tuple(options.board.split())
    if position.is_over or position.threats(position.mover) or position.threats(position.waiter):
        return False
    winning = list(islice(filter(position.wins_with, position.free), 1 + options.is_won))
    if (len(position.rows), len(position.free), len(winning)) != (options.size, options.free, options.is_won):
        return False
    held = position.after(winning[0]) if winning else position
    pairs = held.pairing(_pairs(options)) or ()
    return len(pairs) == _pairs(options) and any(held.bridged(held.waiter, pair) for pair in pairs)


def _refutation(after: Hex) -> str:
    """A winning move: one that completes a chain, or else one that makes the most threats."""
    finishing = after.threats(after.mover)
    return (finishing or [max(after.winning_moves(), key=lambda cell: len(after.after(cell).threats(after.mover)))])[0]


def _plainest_plan(position: Hex) -> tuple[str, Hex, tuple[Pair, ...] | None]:
    """The winning move, if any, that needs the fewest pairs, with the position that it leaves and those pairs."""
    plans = [(cell, position.after(cell)) for cell in position.winning_moves()] or [("", position)]
    paired = [(cell, held, held.pairing(MOST_PAIRS)) for cell, held in plans]
    return min(paired, key=lambda plan: MOST_FREE if plan[2] is None else len(plan[2]))


def questions(position: Hex, style: Style) -> dict[str, AnyQuestion]:
    mover, waiter, winning = NAMES[position.mover], NAMES[position.waiter], position.winning_moves()
    explained = _plainest_plan(position)[0] if winning[1:] else None
    losing = {cell: after for cell, after in position.moves().items() if cell not in winning}
    bridges = [pair for pair in combinations(position.free, 2) if position.bridged(position.mover, pair)]
    slips = [("own-bridge-filled", cell) for cell in losing if any(cell in pair for pair in bridges)]
    slips += [("single-threat-made", cell) for cell, after in losing.items() if len(after.threats(position.mover)) == 1]
    objections = {cell: f"{cell} is taken." for cell in position.contents if cell not in position.free}
    for cell, after in losing.items():
        # Naming a reply that is also the answer would give it away.
        replies = [reply for reply in after.winning_moves() if reply not in winning]
        reply = f"can answer {replies[0]}" if replies else "can take the cell that matters most"
        objections[cell] = f"After {mover} plays {cell}, {waiter} {reply}, and force a win."
    return {
        "winner": Choice(
            options={name: (name[0],) for name in NAMES.values()},
            key=NAMES[position.winner],
            why_not={
                mover: f"Wherever {mover} plays, {waiter} has an answer that keeps a chain open.",
                waiter: f"{mover} moves first, and has a move after which no reply cuts the chain.",
            },
            words=("wins", "win", "winner", "player", "force", "best", "play"),
        ),
        "move": PickOne(
            options=tuple(position.free),
            key=tuple(sorted(winning, key=lambda cell: cell != explained)),
            objections=objections,
            hint="Look for a cell after which every gap in the chain can be crossed in two ways.",
            words=("cell", "hex", "hexagon", "stone", "place", "put", "move", "winning", "wins", mover.lower()),
            slips=tuple(slips),
        ),
    }


def board(position: Hex, marked: tuple[str, ...] = (), pairs: tuple[Pair, ...] = ()) -> BoardFigure:
    numbers = {cell: str(number) for number, pair in enumerate(pairs, 1) for cell in pair}
    rows = (
        "".join(numbers.get(square_name(i, j), _SIGNS[content]) for j, content in enumerate(row))
        for i, row in enumerate(position.rows)
    )
    return BoardFigure(tuple(rows), hexagonal=True, marked=marked)


def _replies(position: Hex, answers: dict[str, str]) -> TableFigure:
    """Losing moves, each with its answer and what that achieves."""
    rows = [[f"If {NAMES[position.mover]} plays", f"{NAMES[position.waiter]} answers", "and then"]]
    for cell, answer in answers.items():
        answered = position.after(cell).after(answer)
        if answered.is_over:
            outcome = "has a chain"
        elif len(threats := answered.threats(position.waiter)) > 1:
            outcome = f"wins at {listed(threats, 'or')}"
        elif pairs := answered.pairing(MOST_PAIRS):
            outcome = f"pairs {', '.join(map('/'.join, pairs))}"
        else:
            outcome = "wins more slowly"
        rows.append([cell, answer, outcome])
    return table(rows)


def _refutations(position: Hex) -> dict[str, str]:
    """An answer to each losing move."""
    return {cell: _refutation(after) for cell, after in position.moves().items() if not position.wins_with(cell)}


def working(position: Hex, style: Style) -> dict[str, object]:
    winning, winner = position.winning_moves(), position.winner
    move, held, pairs = _plainest_plan(position)
    partners = {cell: partner for pair in pairs or () for cell, partner in (pair, pair[::-1])}
    return {
        "mover": NAMES[position.mover],
        "winner": NAMES[winner],
        "loser": NAMES[OTHER[winner]],
        "board": board(position),
        "move": move,
        "also": [cell for cell in winning if cell != move],
        "finished": held.is_over,
        "plan": board(held, (move,) * bool(move), pairs or ()),
        "pairs": [(pair, held.bridged(winner, pair)) for pair in pairs or ()],
        "defences": _replies(held, partners or _refutations(held)),
        "failures": 0 < len(winning) < len(position.free) and _replies(position, _refutations(position)),
    }


FAMILY = Family(
    name="hex",
    summary="The winner and a winning move in a small position of Hex, by bridges and double threats",
    title="Hex",
    order=60,
    defaults=Options(),
    drawn=Hex,
    parts={"winner": "Which player wins", "move": "Any winning move, or none"},
    default_parts=("move",),
    levels={
        "easy": {"free": 6},
        "medium": {"pairs": [1, 2], "winnable": [True, True, False], "parts": ["winner", "move"]},
        "hard": {"size": 5, "free": 8, "pairs": 2, "winnable": [True, True, False], "parts": ["winner", "move"]},
    },
    mistakes={
        "own-bridge-filled": "Filling in a bridge that nobody has attacked. It is safe already, so the move is better "
        "spent on a weak link.",
        "single-threat-made": "Threatening to win in just one way. The other player can take that cell.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.board),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda position: {"size": len(position.rows), "free cells": len(position.free)},
    questions=questions,
    working=working,
    read=None,
    export=lambda position: {"game": {"rows": list(position.rows), "mover": NAMES[position.mover].lower()}},
    play=Play(start=lambda position: position, shown=board, mover=lambda position: NAMES[position.mover]),
)
