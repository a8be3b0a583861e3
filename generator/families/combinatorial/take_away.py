"""The 21 game and other subtraction games: the losing piles, and a move to one."""

from collections.abc import Iterable
from functools import cached_property
from itertools import product

from generator import api, settings
from generator.api import InputError, Problem, Stream, part, pick_all, setting, table
from generator.problems.problem import Play
from generator.problems.turns import guessed_moves, pile_move
from generator.prose.pieces import strips
from grader.answers.forms import NONE
from grader.judges.moves import who_wins
from inputs.phrasing import listed
from solver.combinatorial.piles import Piles, Takes, losing_piles, sizes_left, subtraction_sets

LARGEST = 100


class Options(api.Settings):
    choices: int = setting(3, api.whole(2, 4), "How many different numbers may be taken")
    most: int = setting(10, api.whole(3, 12), "The most that a move may take")
    largest: int = setting(30, api.whole(6, LARGEST), "The most counters. The pile has over two thirds of that")
    misere: bool = setting(False, api.flag, "Whether making the last move loses")
    winnable: bool | None = setting(
        None, api.flag, "Whether the first player can win; unset, usually. Use [true, false] to ask who wins"
    )
    moves: settings.Numbers | None = setting(
        None, settings.numbers(1, 20, 2, 10), 'Your own numbers that may be taken, such as "1 2 3"'
    )
    pile: int | None = setting(None, api.whole(2, LARGEST), "Your own number of counters, such as 21")

    @property
    def rules(self) -> tuple[Takes, ...]:
        return (tuple(sorted(self.moves)),) if self.moves else subtraction_sets(self.choices, self.most)

    @property
    def sizes(self) -> range:
        return range(self.pile, self.pile + 1) if self.pile else range(2 * self.largest // 3 + 1, self.largest + 1)

    @property
    def is_fixed(self) -> bool:
        return len(self.rules) == len(self.sizes) == 1

    def check(self) -> None:
        if self.moves and len(set(self.moves)) < len(self.moves):
            raise InputError("moves: a number is given twice. Keep one.")
        if not self.rules:
            raise InputError(f"most: {self.choices} different moves need most = {self.choices} or more. Raise it.")
        if (most := max(map(max, self.rules))) > self.sizes[0]:
            raise InputError(
                f"{'pile' if self.pile else 'largest'}: a pile of {self.sizes[0]} is too small for a move of "
                f"{most}. Raise it, or lower {'moves' if self.moves else 'most'}."
            )
        wins = (size not in losing_piles(takes, size, self.misere) for takes, size in product(self.rules, self.sizes))
        if self.winnable is not None and self.winnable not in wins:
            who = "second" if self.winnable else "first"
            raise InputError(f"winnable: with these moves and piles the {who} player always wins. Leave winnable out.")


def _names(sizes: Iterable[int]) -> list[str]:
    """Write sizes as the answers that they are. The empty pile is not asked about."""
    return [str(size) for size in sizes if size]


class TakeAway(Problem):
    name = "take-away"
    title = "Take-away games"
    summary = "The losing piles and a winning move, in the 21 game and other subtraction games"
    defaults = Options()
    default_parts = ("losing", "move")
    levels = {
        "easy": {
            "moves": ["1 2", "1 2 3", "1 2 3 4"],
            "largest": 18,
            "winnable": [True, False],
            "parts": ["losing", "winner", "move"],
        },
        "medium": {"most": 7, "largest": 22},
        "hard": {"choices": 4, "misere": [False, True]},
    }
    play = Play(shown=lambda pile: table([["Counters", *pile.sizes], ["May take", listed(pile.takes[0], "or")]]))

    position: Piles

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "TakeAway":
        """Let chance decide which move is to be the only one that wins, or that none does, and seek such a game."""
        choices = len(options.rules[0])
        place = choices if options.winnable is False else stream.below(choices + (options.winnable is None))

        def attempt() -> TakeAway:
            return cls(Piles((stream.choice(options.sizes),), (stream.choice(options.rules),), options.misere))

        def distance(problem: TakeAway) -> int:
            wanted = list(problem.takes[place : place + 1])
            return (problem.winning != wanted) + 2 * (_names(problem.losing) == _names(problem.multiples))

        return api.closest(attempt, distance, 30, lambda problem: problem.fits(options))

    def fits(self, options: Options) -> bool:
        is_allowed = self.takes in options.rules and self.pile in options.sizes
        return is_allowed and (options.winnable is None or options.winnable == self.position.is_won)

    @property
    def pile(self) -> int:
        return self.position.sizes[0]

    @property
    def takes(self) -> Takes:
        return self.position.takes[0]

    @property
    def misere(self) -> bool:
        return self.position.misere

    @cached_property
    def losing(self) -> tuple[int, ...]:
        return losing_piles(self.takes, self.pile, self.misere)

    @property
    def winning(self) -> list[int]:
        """The amounts that it wins to take."""
        return [amount for amount in self.takes if self.pile - amount in self.losing]

    @property
    def has_gaps(self) -> bool:
        """Whether some number below the largest move may not be taken."""
        return self.takes[-1] > len(self.takes)

    @property
    def period(self) -> int:
        """How far apart the losing piles would be if the moves had no gaps."""
        return self.takes[-1] + 1

    @property
    def multiples(self) -> range:
        """The piles that would then be losing."""
        return range(self.misere, self.pile + 1, self.period)

    @part("Every losing pile, up to the starting one")
    def ask_losing(self) -> api.Question:
        sizes = range(1, self.pile + 1)
        won = [size for size in sizes if size not in self.losing]
        return pick_all(
            _names(sizes),
            _names(self.losing),
            why_not={str(size): self.say("why_winning", size, sizes_left(size, self.takes)) for size in won},
            slips={
                "winning-piles-listed": _names(won),
                "gaps-in-moves-ignored": _names(self.multiples) if self.has_gaps else None,
                "last-move-reversed": _names(losing_piles(self.takes, self.pile, not self.misere)),
            },
            words="losing lose loses lost pile piles position positions size sizes counter counters p l n",
            ignored=("0",),
        )

    @part("Which player wins")
    def ask_winner(self) -> api.Question:
        return who_wins(self.position)

    @part("Any winning move, or none")
    def ask_move(self) -> api.Question:
        position, excess = self.position, self.pile - self.multiples[-1]
        to_a_multiple = position.move_text("A", excess) if excess else NONE
        slips = {
            "gaps-in-moves-ignored": [to_a_multiple] if self.has_gaps else [],
            "last-move-reversed": position.with_other_ending.winning_moves() if self.misere else [],
        }
        return pile_move(position, slips)

    def shortcuts(self) -> api.Shortcuts:
        moves = list(self.position.moves())
        guesses = {"take the fewest": moves[0], "take the most": moves[-1], "say that none wins": NONE}
        return guessed_moves(self.position, guesses)

    def difficulty(self) -> dict[str, int]:
        return {"counters": self.pile, "moves": len(self.takes)}

    def working(self) -> dict[str, object]:
        losing, takes, sizes = self.losing, self.takes, range(self.pile + 1)
        later = [size for size in losing if size > losing[0] + takes[0]]
        rows = [["Pile", *sizes], ["Result", *("L" if size in losing else "W" for size in sizes)]]
        return {
            "asked": [size for size in losing if size],
            "reaching": [losing[0] + amount for amount in takes],
            "example": [(size, sizes_left(size, takes)) for size in later[:1]],
            "strips": strips(rows, marked=[(1, size + 1) for size in losing], width=10),
            "first_moves": [(amount, self.pile - amount) for amount in takes],
        }

    def export(self) -> dict[str, object]:
        return {"game": {"pile": self.pile, "moves": list(self.takes), "misere": self.misere}}
