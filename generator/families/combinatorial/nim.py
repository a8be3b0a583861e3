"""Nim: the nim-sum, and a move that makes it 0."""

from functools import reduce
from operator import or_

from generator import api
from generator.api import InputError, Problem, Stream, label, number, part, setting, table
from generator.problems.problem import Play
from generator.problems.turns import check_winnable, guessed_moves, pile_move, right_moves
from generator.settings import Numbers, game_setting, numbers
from grader.issued.prose import TableFigure
from grader.judges.moves import who_wins
from solver.combinatorial.piles import Piles, nim_sum, powers_in

MOST_PILES, LARGEST = 6, 63


class Options(api.Settings):
    count: int = setting(3, api.whole(2, MOST_PILES), "The number of piles")
    largest: int = setting(15, api.whole(3, LARGEST), "The most counters in a pile")
    misere: bool = setting(False, api.flag, "Whether taking the last counter loses")
    endgame: bool | None = setting(
        None,
        api.flag,
        "Whether a misère game starts with only one pile above 1, which is less work; unset, half of them do",
    )
    winnable: bool | None = setting(
        None, api.flag, "Whether the first player can win; unset, yes if drawn. Use [true, false] to ask who wins"
    )
    piles: Numbers | None = game_setting(
        numbers(1, LARGEST, 2, MOST_PILES), 'Your own piles, such as "3 4 5", in place of drawn ones'
    )

    @property
    def is_won(self) -> bool:
        """Whether the first player is to win a drawn game."""
        return self.winnable is not False

    def check(self) -> None:
        if self.piles:
            check_winnable(self.winnable, Piles.nim(self.piles, self.misere), "piles")
            if self.endgame is not None:
                raise InputError("endgame: it cannot shape piles that are given. Remove endgame, or remove piles.")
        elif self.misere and self.is_won and self.count < 3:
            raise InputError("count: misère Nim is drawn with 3 or more piles. Raise count, or give piles.")
        if self.endgame and not (self.misere and self.is_won):
            raise InputError(
                "endgame: it needs a misère game that the first player wins. Set misere = true, and leave winnable out."
            )


def _random_piles(options: Options, is_endgame: bool, stream: Stream) -> Piles | None:
    """Draw piles, of which the last settles a lost game. Equal piles cancel at a glance, so a won game avoids them."""
    sizes = [1 if is_endgame else stream.between(1, options.largest) for _ in range(options.count - 1)]
    sizes.append(stream.between(2, options.largest) if options.is_won else nim_sum(sizes))
    if options.is_won and not is_endgame and len(set(sizes)) < min(options.count, options.largest - 1):
        return None
    return Piles.nim(stream.shuffled(sizes), options.misere)


def _piles_table(position: Piles) -> TableFigure:
    return table([["Pile", *map(label, position.letters)], ["Counters", *position.sizes]])


class Nim(Problem):
    name = "nim"
    title = "Nim"
    summary = "The nim-sum and a winning move, in normal and misère Nim"
    defaults = Options()
    default_parts = ("nim_sum", "move")
    levels = {
        "easy": {"largest": 7, "winnable": [True, True, False], "parts": ["nim_sum", "winner", "move"]},
        "medium": {"count": 4, "winnable": [True, True, True, False]},
        "hard": {"count": 5, "largest": 31, "misere": [False, True]},
    }
    play = Play(shown=_piles_table)

    position: Piles

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "Nim":
        if options.piles:
            return cls(Piles.nim(options.piles, options.misere))
        # The two rules part only in the endgame, so by default half of the misère games start there.
        is_endgame = options.endgame
        if is_endgame is None:
            is_endgame = options.misere and options.is_won and stream.chance(1, 2)
        # A shortcut that never worked would be a clue, so chance decides whether each is to work in this game.
        largest_wins, slip_wins = stream.chance(1, options.count), stream.chance(1, options.largest)

        def attempt() -> Nim | None:
            position = _random_piles(options, is_endgame, stream)
            return cls(position) if position else None

        def distance(nim: Nim) -> int:
            if is_endgame or not options.is_won:
                return 0
            only_the_largest = [size for _, size, _ in nim.shrinking] == [max(nim.sizes)]
            slip_is_lucky = not set(nim.nim_sum_taken).isdisjoint(nim.position.winning_moves())
            return 2 * (slip_is_lucky != slip_wins) + (only_the_largest != largest_wins)

        return api.closest(attempt, distance, tries=30, fits=lambda nim: nim.fits(options))

    def fits(self, options: Options) -> bool:
        has_size = len(self.sizes) == options.count and all(0 < size <= options.largest for size in self.sizes)
        return has_size and self.position.is_won == options.is_won and options.endgame in (None, len(self.large) < 2)

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.position.sizes

    @property
    def total(self) -> int:
        return nim_sum(self.sizes)

    @property
    def large(self) -> list[str]:
        """The letters of the piles with more than one counter."""
        return [pile.letter for pile in self.position.piles if pile.size > 1]

    @property
    def shrinking(self) -> list[tuple[str, int, int]]:
        """Each pile in which a move can make the nim-sum 0: its letter, its size, and what the move leaves."""
        total = self.total
        return [(letter, size, size ^ total) for letter, size, _ in self.position.piles if size ^ total < size]

    @property
    def nim_sum_taken(self) -> list[str]:
        """The moves of a student who takes the nim-sum itself from a largest pile."""
        largest = [pile for pile in self.position.piles if pile.size == max(self.sizes)]
        return [self.position.move_text(pile.letter, self.total) for pile in largest if 0 < self.total <= pile.size]

    @part("The nim-sum of the piles")
    def ask_nim_sum(self) -> api.Question:
        slips = {
            "piles-added": sum(self.sizes),
            "any-one-counts": reduce(or_, self.sizes),
            "left-in-binary": int(f"{self.total:b}"),
        }
        return number(self.total, slips=slips, words="nim sum nimsum xor decimal")

    @part("Which player wins")
    def ask_winner(self) -> api.Question:
        return who_wins(self.position)

    @part("Any winning move, or none")
    def ask_move(self) -> api.Question:
        slips = {
            "normal-rule-in-misere": right_moves(self.position.with_other_ending) if self.position.misere else [],
            "nim-sum-taken": self.nim_sum_taken,
        }
        return pile_move(self.position, slips)

    def shortcuts(self) -> api.Shortcuts:
        largest = max(self.position.piles, key=lambda pile: pile.size)
        guesses = {
            "empty the largest pile": self.position.move_text(largest.letter, largest.size),
            "take one from the largest pile": self.position.move_text(largest.letter, 1),
        }
        return guessed_moves(self.position, guesses)

    def difficulty(self) -> dict[str, int]:
        digits = max(self.sizes).bit_length()
        return {"piles": len(self.sizes), "piles above 1": len(self.large), "binary digits": digits}

    def working(self) -> dict[str, object]:
        position, after = self.position, self.position.moves()
        return {
            "piles": _piles_table(position),
            "binary": self._binary_table(),
            "odd": powers_in(self.total),
            "endgame": position.misere and len(self.large) < 2,
            "ones": self.sizes.count(1),
            "winning": [(move, after[move].sizes) for move in position.winning_moves()],
        }

    def _binary_table(self) -> TableFigure:
        """Write the piles in binary above their nim-sum, whose ones are marked."""
        powers = [2**place for place in reversed(range(max(self.sizes).bit_length()))]
        lines = {f"{letter} = {size}": size for letter, size, _ in self.position.piles} | {"Nim-sum": self.total}
        rows = [[heading, *(size // power % 2 for power in powers)] for heading, size in lines.items()]
        ones = [(len(rows), column) for column, power in enumerate(powers, 1) if self.total & power]
        return table([["", *powers], *rows], marked=ones)

    def export(self) -> dict[str, object]:
        return {"game": {"piles": list(self.sizes), "misere": self.position.misere}}
