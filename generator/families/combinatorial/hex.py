"""Hex: who wins a small position, and with which move."""

import re
from functools import cached_property
from itertools import combinations, islice

from generator import api
from generator.api import InputError, Problem, Stream, part, pick_one, setting, table
from generator.problems.problem import Play
from generator.problems.turns import safe_replies
from generator.settings import game_setting
from grader.issued import prose
from grader.issued.prose import BoardFigure, TableFigure
from inputs.grouping import grouped
from inputs.phrasing import listed, quoted
from solver.combinatorial.hex import BLACK, FREE, LARGEST, OTHER, PLACES, WHITE, Hex, Pair, neighbours
from solver.combinatorial.hex_lines import MOST_PAIRS, Win, shortest_win
from solver.combinatorial.squares import square_name

MOST_FREE = 10
# The most lines of play that a solution prints for one table of replies.
MOST_LINES = 30
NAMES = {BLACK: "Black", WHITE: "White"}
_SIGNS = {FREE: prose.EMPTY, BLACK: prose.BLACK, WHITE: prose.WHITE}


def _board(value: object) -> str:
    rows = re.split(r"[\s/]+", str(value).strip().upper())
    if not (2 <= len(rows) <= LARGEST and all(re.fullmatch(f"[BW.]{{{len(rows)}}}", row) for row in rows)):
        raise InputError(
            f"{quoted(value)} is not valid. Write 2 to {LARGEST} rows of as many cells, with B for Black, W for White "
            'and a dot for a free cell, such as "..W .B. ...".'
        )
    return " ".join(rows)


class Options(api.Settings):
    size: int = setting(4, api.whole(4, 5), "The cells along each edge")
    free: int = setting(7, api.whole(6, 8), "The number of free cells")
    pairs: int = setting(
        1, api.whole(1, 2), "The bridges or like pairs of cells that the winning move leaves; 1 is a double threat"
    )
    winnable: bool | None = setting(
        None, api.flag, "Whether the mover can win; unset, yes if drawn. Use [true, false] to ask who wins"
    )
    mover: str = setting("black", api.one_of("black", "white"), "Who is to move")
    board: str | None = game_setting(_board, 'Your own rows, such as "..W .B. ...", in place of drawn ones')

    @property
    def is_won(self) -> bool:
        """Whether the mover is to win a drawn game."""
        return self.winnable is not False

    @property
    def colour(self) -> str:
        return BLACK if self.mover == "black" else WHITE

    @property
    def own_game(self) -> Hex | None:
        return Hex(tuple(self.board.split()), self.colour) if self.board else None

    def check(self) -> None:
        if own := self.own_game:
            if own.is_over:
                raise InputError("board: a chain is complete, so the game is over. Take a stone off.")
            if len(own.free) > MOST_FREE:
                raise InputError(f"board: more than {MOST_FREE} cells are free, too many to solve by hand. Add stones.")
            if self.winnable is not None and self.winnable != own.is_won:
                raise InputError(f"winnable: on this board {NAMES[own.winner]} wins. Leave winnable out.")
        elif self.size == 5 and self.free < 7:
            raise InputError("free: a board of size 5 is drawn with 7 or 8 free cells. Raise free, or set size = 4.")


def _tempting(position: Hex) -> dict[str, str]:
    """Find the cells that catch the eye, whatever the colours of the stones."""
    free, middle = [PLACES[cell] for cell in position.free], len(position.rows) - 1
    nearness = [-((2 * i - middle) ** 2 + (2 * j - middle) ** 2 + 4 * (i + j - middle) ** 2) for i, j in free]
    room = [len(neighbours(place).intersection(free)) for place in free]
    measures = {"the most central cell": nearness, "the cell with the most free neighbours": room}
    return {name: position.free[each.index(max(each))] for name, each in measures.items()}


def _picture(position: Hex, marked: tuple[str, ...] = (), pairs: tuple[Pair, ...] = ()) -> BoardFigure:
    numbers = {cell: str(number) for number, pair in enumerate(pairs, 1) for cell in pair}
    rows = (
        "".join(numbers.get(square_name(i, j), _SIGNS[content]) for j, content in enumerate(row))
        for i, row in enumerate(position.rows)
    )
    return BoardFigure(tuple(rows), hexagonal=True, marked=marked)


def _refutations(position: Hex) -> dict[str, Win]:
    """Answer each losing move with a short win."""
    return {cell: shortest_win(after) for cell, after in position.moves().items() if not position.wins_with(cell)}


def _paired(position: Hex, pairs: tuple[Pair, ...]) -> dict[str, Win]:
    """Answer each move in a pair with its partner."""
    answers = {cell: partner for pair in pairs for cell, partner in (pair, pair[::-1])}
    return {
        cell: Win(answer, position.after(cell).after(answer).pairing(MOST_PAIRS) or ())
        for cell, answer in answers.items()
    }


def _ending(win: Win) -> str:
    """Say what a winning move achieves."""
    if win.answers:
        return "can force a win"
    if len(win.pairs) > 1:
        return f"wins with the pairs {listed(['/'.join(pair) for pair in win.pairs])}"
    return f"wins at {listed(win.pairs[0], 'or')}" if win.pairs else "has a chain"


def _replies(position: Hex, wins: dict[str, Win]) -> TableFigure:
    """Make a table of losing moves, with a row for each answer and what it achieves."""
    heading = [f"If {NAMES[position.mover]} plays", f"{NAMES[position.waiter]} replies", "and then"]
    moves = grouped(wins, lambda cell: (wins[cell].move, _ending(wins[cell])))
    return table([heading, *([listed(cells, "or"), *answer] for answer, cells in moves.items())])


def _long_wins(wins: dict[str, Win]) -> dict[str, object]:
    """Give the wins that go on beyond their table. Losing moves that the same win answers are taken together."""
    moves = grouped((cell for cell, win in wins.items() if win.answers), wins.__getitem__)
    count = sum(len(list(win.lines())) for win in moves)
    return {"wins": moves, "count": count, "fit": count <= MOST_LINES}


class HexPuzzle(Problem):
    name = "hex"
    title = "Hex"
    summary = "The winner and a winning move in a small position of Hex, by bridges and double threats"
    defaults = Options()
    default_parts = ("move",)
    levels = {
        "easy": {"free": 6},
        "medium": {"pairs": [1, 2], "winnable": [True, True, False], "parts": ["winner", "move"]},
        "hard": {"size": 5, "free": 8, "pairs": 2, "winnable": [True, True, False], "parts": ["winner", "move"]},
    }
    play = Play(shown=_picture, mover=lambda position: NAMES[position.mover])

    position: Hex

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "HexPuzzle":
        if options.own_game:
            return cls(options.own_game)
        size, mover, played = options.size, options.colour, options.size**2 - options.free
        contents = FREE * options.free + mover * (played // 2) + OTHER[mover] * (played - played // 2)
        lucky = options.is_won and stream.chance(2, options.free)

        def scattered() -> HexPuzzle:
            cells = "".join(stream.shuffled(contents))
            return cls(Hex(tuple(cells[first : first + size] for first in range(0, len(cells), size)), mover))

        # Large boards are slow to find, so the first is taken.
        return api.closest(
            lambda: api.first_found(scattered, lambda puzzle: puzzle.fits(options)),
            lambda puzzle: any(puzzle.shortcuts()["move"].values()) != lucky,
            tries=2 if size == 4 else 0,
        )

    def fits(self, options: Options) -> bool:
        """Confirm that nobody is about to win, at most one move wins, and the winner's pairs include a bridge."""
        position = self.position
        if position.is_over or position.threats(position.mover) or position.threats(position.waiter):
            return False
        winning = list(islice(filter(position.wins_with, position.free), 1 + options.is_won))
        if (len(position.rows), len(position.free), len(winning)) != (options.size, options.free, options.is_won):
            return False
        # With one pair, the player who is waiting would plainly be about to win, so she has two.
        held, wanted = (position.after(winning[0]), options.pairs) if winning else (position, 2)
        pairs = held.pairing(wanted) or ()
        return len(pairs) == wanted and any(held.bridged(held.waiter, pair) for pair in pairs)

    @property
    def mover(self) -> str:
        return NAMES[self.position.mover]

    @property
    def waiter(self) -> str:
        return NAMES[self.position.waiter]

    @cached_property
    def _plan(self) -> tuple[str, Hex, tuple[Pair, ...] | None]:
        """The winning move, if any, that needs the fewest pairs, with the position that it leaves and those pairs."""
        plans = [(cell, self.position.after(cell)) for cell in self.position.winning_moves()] or [("", self.position)]
        paired = [(cell, held, held.pairing(MOST_PAIRS)) for cell, held in plans]
        return min(paired, key=lambda plan: MOST_FREE if plan[2] is None else len(plan[2]))

    @part("Which player wins")
    def ask_winner(self) -> api.Question:
        return api.Choice(
            options={name: (name[0],) for name in NAMES.values()},
            key=NAMES[self.position.winner],
            why_not={self.mover: self.say("why_not_mover"), self.waiter: self.say("why_not_waiter")},
            words=("wins", "win", "winner", "player", "force", "best", "play"),
        )

    @part("Any winning move, or none")
    def ask_move(self) -> api.Question:
        position, winning = self.position, self.position.winning_moves()
        if len(winning) > 1:
            winning.sort(key=lambda cell: cell != self._plan[0])
        losing = {cell: after for cell, after in position.moves().items() if cell not in winning}
        bridges = [pair for pair in combinations(position.free, 2) if position.bridged(position.mover, pair)]
        slips = {
            "own-bridge-filled": [cell for cell in losing if any(cell in pair for pair in bridges)],
            "single-threat-made": [cell for cell, after in losing.items() if len(after.threats(position.mover)) == 1],
        }
        why_not = {cell: self.say("taken", cell) for cell in position.contents if cell not in position.free}
        for cell, after in losing.items():
            why_not[cell] = self.say("why_losing", cell, safe_replies(after, winning))
        words = f"cell hex hexagon stone place put move winning wins {self.mover.lower()}"
        loser = self.waiter if winning else self.mover
        contrary = (f"{loser} win", f"{loser} can win", f"{loser} can force")
        return pick_one(position.free, winning, why_not=why_not, slips=slips, words=words, contrary=contrary)

    def shortcuts(self) -> api.Shortcuts:
        return {"move": {name: self.position.wins_with(cell) for name, cell in _tempting(self.position).items()}}

    def difficulty(self) -> dict[str, int]:
        return {"size": len(self.position.rows), "free cells": len(self.position.free)}

    def working(self) -> dict[str, object]:
        position, (move, held, pairs) = self.position, self._plan
        winning, winner = position.winning_moves(), position.winner
        defences = _refutations(held) if pairs is None else _paired(held, pairs)
        failures = _refutations(position) if winning else {}
        return {
            "winner": NAMES[winner],
            "loser": NAMES[OTHER[winner]],
            "board": _picture(position),
            "move": move,
            "also": [cell for cell in winning if cell != move],
            "finished": held.is_over,
            "plan": _picture(held, (move,) if move else (), pairs or ()),
            "pairs": [(pair, held.bridged(winner, pair)) for pair in pairs or ()],
            "defences": _replies(held, defences),
            "long_defences": _long_wins(defences),
            "failures": bool(failures) and _replies(position, failures),
            "long_failures": _long_wins(failures),
            "ending": _ending,
        }

    def export(self) -> dict[str, object]:
        return {"game": {"rows": list(self.position.rows), "mover": self.mover.lower()}}
