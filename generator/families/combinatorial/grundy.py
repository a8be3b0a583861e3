"""Grundy values: the mex rule, and a sum of different subtraction games."""

import re
from collections.abc import Iterable
from functools import cached_property

from generator import api
from generator.api import InputError, Problem, Stream, label, number, part, setting, table, vector
from generator.problems.problem import Play
from generator.problems.turns import guessed_moves, pile_move
from generator.prose.pieces import strips
from generator.settings import Numbers, Rows, numbers
from grader.answers.forms import NONE
from grader.issued.prose import TableFigure
from inputs.phrasing import listed
from solver.combinatorial.piles import Pile, Piles, Rule, Takes, nim_sum, powers_in, sizes_left, subtraction_sets

MOST_PILES, LARGEST = 4, 25
_SPREAD = 4
_TRIALS = 200
_WORDS = "grundy sprague value values number numbers g sg n"
# What each mistake puts in place of the mex.
_WRONG_RULES: dict[str, Rule] = {
    "mex-as-largest-plus-one": lambda reached: max(reached, default=-1) + 1,
    "grundy-only-win-or-lose": lambda reached: int(0 in reached),
}


def _moves(value: object) -> Rows:
    lists = [numbers(1, 12, 1, 8)(each) for each in re.split("[/|;]", str(value), maxsplit=MOST_PILES)]
    if len(lists) > MOST_PILES:
        raise InputError(f"there are at most {MOST_PILES} piles. Give fewer lists.")
    if any(len(set(each)) < len(each) for each in lists):
        raise InputError('a number is given twice for one pile. Put "/" between the piles, as in "1 4 5 / 1 2".')
    return Rows(Numbers(sorted(each)) for each in lists)


class Options(api.Settings):
    count: int = setting(3, api.whole(2, MOST_PILES), "The number of piles, unless moves or piles give it")
    choices: int = setting(3, api.whole(2, 4), "How many different numbers may be taken from each pile")
    most: int = setting(7, api.whole(3, 9), "The most that a move may take")
    largest: int = setting(12, api.whole(7, LARGEST), f"The most counters in a pile. The fewest is {_SPREAD} less")
    winnable: bool | None = setting(None, api.flag, "Whether the first player can win; unset, usually")
    moves: Rows | None = setting(
        None, _moves, 'Your own moves for pile A, such as "1 4 5", or for every pile, such as "1 4 5 / 1 2"'
    )
    piles: Numbers | None = setting(
        None, numbers(1, LARGEST, 2, MOST_PILES), 'Your own piles, such as "9 10 14", in place of drawn ones'
    )

    @property
    def own_rules(self) -> tuple[Takes, ...]:
        return tuple(map(tuple, self.moves or ()))

    @cached_property
    def other_rules(self) -> list[Takes]:
        return [takes for takes in subtraction_sets(self.choices, self.most) if takes not in self.own_rules]

    @property
    def pile_count(self) -> int:
        return len(self.piles) if self.piles else len(self.own_rules) if self.own_rules[1:] else self.count

    @property
    def is_fixed(self) -> bool:
        return bool(self.piles) and len(self.own_rules) == self.pile_count

    def check(self) -> None:
        own, count = len(self.own_rules), self.pile_count
        if own not in (0, 1, count):
            raise InputError(
                f"moves: there are {own} lists for {count} piles. Give one for each pile, or only pile A's."
            )
        if len(self.other_rules) < count - own:
            raise InputError(f"most: it leaves too few sets of moves for {count} different games. Raise it.")
        stream = Stream("trial")
        if any(Grundy(_random_piles(self, stream)).fits(self) for _ in range(_TRIALS)):
            return
        if _random_piles(self, stream).moves() and self.winnable is not None:
            winner = "second" if self.winnable else "first"
            raise InputError(f"winnable: these moves and piles favour the {winner} player. Leave winnable out.")
        raise InputError(f"{'piles' if self.piles else 'largest'}: the piles are too small for a move. Raise them.")


def _random_piles(options: Options, stream: Stream) -> Piles:
    count, others = options.pile_count, list(options.other_rules)
    sizes = options.piles or [options.largest - stream.below(_SPREAD + 1) for _ in range(count)]
    drawn = [others.pop(stream.below(len(others))) for _ in range(count - len(options.own_rules))]
    return Piles(tuple(sizes), (*options.own_rules, *drawn))


def _wrong_values(pile: Pile) -> dict[str, tuple[int, ...]]:
    return {name: pile.values_by(rule) for name, rule in _WRONG_RULES.items()}


def _piles_table(position: Piles) -> TableFigure:
    rows = ([label(letter), size, listed(takes, "or")] for letter, size, takes in position.piles)
    return table([["Pile", "Counters", "May take"], *rows])


def _mex_table(pile: Pile) -> TableFigure:
    def shown(items: Iterable[int]) -> str:
        return ", ".join(map(str, items)) or "–"

    rows: list[list[object]] = [["Size", "A move leaves", "Their values", "Value"]]
    for size, value in enumerate(pile.values):
        left = sizes_left(size, pile.takes)
        rows.append([size, shown(left), shown(pile.values[each] for each in left), value])
    return table(rows)


class Grundy(Problem):
    name = "grundy"
    title = "Grundy values"
    summary = "Grundy values by the mex rule, and a winning move in a sum of subtraction games"
    defaults = Options()
    levels = {
        "easy": {"count": 2, "most": 5, "largest": 9},
        "medium": {"most": 6, "largest": 11},
        "hard": {"count": 4, "choices": 4, "parts": ["total", "move"]},
    }
    play = Play(shown=_piles_table)

    position: Piles

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "Grundy":
        """Let chance decide the sum's value, and whether the largest pile has a winning move, and seek such a game."""
        total = 0 if options.winnable is False else stream.between(options.winnable is True, max(options.choices, 3))
        largest_wins = bool(total) and stream.chance(1, 2)

        def distance(problem: Grundy) -> int:
            largest = max(problem.position.piles, key=lambda pile: (pile.size, pile.takes))
            has_a_win = bool(largest.amounts_to(problem.target(largest)))
            lucky = [*problem.wrong_totals.values()].count(problem.total)
            lucky += [*_wrong_values(problem.first).values()].count(problem.first.values)
            return 3 * (problem.total != total) + lucky + (has_a_win != largest_wins)

        return api.closest(lambda: cls(_random_piles(options, stream)), distance, 30, lambda found: found.fits(options))

    def fits(self, options: Options) -> bool:
        position, own = self.position, options.own_rules
        is_allowed = len(position.sizes) == options.pile_count and position.takes[: len(own)] == own
        return is_allowed and bool(position.moves()) and options.winnable in (None, position.is_won)

    @cached_property
    def first(self) -> Pile:
        return self.position.piles[0]

    @cached_property
    def total(self) -> int:
        return nim_sum(self.position.grundy)

    def target(self, pile: Pile) -> int:
        """Give the value that the pile needs to balance the others."""
        return pile.values[-1] ^ self.total

    @property
    def wrong_totals(self) -> dict[str, int]:
        position = self.position
        return {"grundy-values-added": sum(position.grundy), "sizes-for-grundy-values": nim_sum(position.sizes)}

    @part("The Grundy values in pile A's game, from 0 up to its size")
    def ask_values(self) -> api.Question:
        key = {f"g({size})": value for size, value in enumerate(self.first.values)}
        feedback = [self.say("how_to_find", sizes_left(size, self.first.takes)) for size in range(len(key))]
        return vector(key, slips=_wrong_values(self.first), feedback=feedback, words=_WORDS)

    @part("The Grundy value of the sum")
    def ask_total(self) -> api.Question:
        words = f"{_WORDS} nim sum nimsum xor total whole position game"
        return number(self.total, slips=self.wrong_totals, words=words)

    @part("Any winning move in the sum, or none")
    def ask_move(self) -> api.Question:
        return pile_move(self.position, {"sizes-for-grundy-values": Piles.nim(self.position.sizes).winning_moves()})

    def shortcuts(self) -> api.Shortcuts:
        moves = list(self.position.moves())
        guesses = {"the first move listed": moves[0], "the last move listed": moves[-1], "say that none wins": NONE}
        return guessed_moves(self.position, guesses)

    def difficulty(self) -> dict[str, int]:
        return {"piles": len(self.position.sizes), "values to find": sum(self.position.sizes)}

    def working(self) -> dict[str, object]:
        position, piles, largest = self.position, self.position.piles, max(self.position.sizes)
        rows = [[label(pile.letter), *pile.values, *[""] * (largest - pile.size)] for pile in piles]
        ends = [(row, pile.size + 1) for row, pile in enumerate(piles, 1)]
        targets = {pile: self.target(pile) for pile in piles}
        return {
            "piles": _piles_table(position),
            "values": self.first.values,
            "mex_table": _mex_table(self.first),
            "strips": strips([["Size", *range(largest + 1)], *rows], marked=ends, width=13),
            "powers": [power for value in position.grundy for power in powers_in(value)],
            "odd": powers_in(self.total),
            "targets": [(pile.letter, pile.size, value, pile.amounts_to(value)) for pile, value in targets.items()],
            "left_in": {letter: {amount: size - amount for amount in takes} for letter, size, takes in piles},
            "winning": position.winning_moves(),
        }

    def export(self) -> dict[str, object]:
        return {"game": {"piles": list(self.position.sizes), "moves": list(map(list, self.position.takes))}}
