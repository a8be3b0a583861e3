"""Equilibria in mixed strategies, their payoffs, and the best response to a given mix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import lcm
from operator import itemgetter
from typing import Any, Self

from msgspec.structs import replace

from generator import api
from generator.api import COLUMN, ROW, Game, InputError, Stream, closest, part
from generator.planting.mixes import Options, attempt, random_weights
from generator.planting.odds import misses
from generator.planting.pieces import every_game
from generator.planting.shortcuts import best_positions
from generator.prose.equations import Elimination
from generator.prose.mix_plots import plot_of
from generator.prose.mix_working import Bound, bound_on, indifference_equations, range_of
from grader.issued.prose import PlotFigure
from grader.judges.follow_through import Link
from grader.judges.mixes import MIX_PARTS, EquilibriumMix, EquilibriumPayoffs, EquilibriumValue
from solver.exact import Exact
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.strategic import dominance
from solver.strategic.game import PLAYERS, Matrix, Player, Strategy
from solver.strategic.mixed_solution import Solution, solution_of
from solver.strategic.mixes import Mix, as_mix, payoffs_against, support
from solver.strategic.saddle import maximin, minimax

_LARGEST_OWN = 6
_MOST_SIFTED = 100_000
_GAMES_TRIED = 8
_GAMES_TRIED_FOR_LOTS = 2
_GIVEN_MIXES_TRIED = 3  # times the square of the number of columns


def _fits(options: Options, game: Game) -> bool:
    solution = solution_of(game)
    small = all(lcm(*(share.denominator for share in mix)) <= options.denominator for mix in solution.mixes)
    full = all(len(support(mix)) == min(options.size) for mix in solution.mixes)
    return small and full and len(solution.equilibria) == len(solution.subsets) == (3 if options.pure else 1)


def _guesses(game: Game, given: Sequence[Exact]) -> dict[str, int]:
    """Give the rows that a student might pick without weighing their payoffs. Of tied rows, it is the first."""
    rows, likeliest = game.row_payoffs, given.index(max(given))
    return {
        "best payoff sum": best_positions([sum(row) for row in rows])[0],
        "largest payoff": best_positions([max(row) for row in rows])[0],
        "best against the likeliest column": best_positions([row[likeliest] for row in rows])[0],
    }


def _lots(rows: int, cols: int, stream: Stream) -> list[bool]:
    """Draw whether each of the `_guesses` is to be the best response."""
    by_sum, by_largest, by_likeliest = (stream.chance(1, rows) for _ in range(3))
    # Against two columns, the likeliest one is right wherever the sums are wrong.
    return [by_sum, by_largest, by_likeliest if cols > 2 else not by_sum]


def _given_mix(game: Game, wanted: Sequence[bool], options: Options, stream: Stream) -> tuple[Mix, int]:
    """Draw a mix that has one best response and meets the lots, and say how far it falls short of that."""
    count = len(game.cols)
    spare = int(count > 2)  # then some columns may be left out

    def weights() -> list[int]:
        return [x - spare for x in random_weights(count, options.denominator + spare * count, stream)]

    def distance(given: list[int]) -> int:
        responses = best_positions(payoffs_against(game, ROW, given))
        is_poor = len(responses) > 1 or len(support(given)) < 2
        return 4 * is_poor + misses(wanted, (responses[0] == guess for guess in _guesses(game, given).values()))

    given = closest(weights, distance, _GIVEN_MIXES_TRIED * count**2, any)
    return as_mix(given), distance(given)


def _slips(game: Game, player: Player) -> tuple[tuple[str, Mix], ...]:
    mixes = solution_of(game).mixes
    own, played, replies = mixes[player], support(mixes[player]), support(mixes[player.other])
    slips = [("mixes-swapped", mixes[player.other])]
    if len(played) == len(replies) == 2:
        (a, b), (c, d) = ([game.tables[player][i][j] for i in played] for j in replies)
        if a - b != c - d:  # it may be no real mix
            shares = dict(zip(played, as_mix([d - b, a - c]), strict=True))
            slips.append(("own-payoffs-for-own-mix", tuple(shares.get(i, 0) for i in range(len(own)))))
        swapped = dict(zip(played, reversed(played), strict=True))
        slips.append(("p-for-one-minus-p", tuple(own[swapped.get(i, i)] for i in range(len(own)))))
    return tuple((name, slip) for name, slip in slips if len(support(slip)) > 1)


def _equilibrium_shortcuts(game: Game) -> api.Shortcuts:
    solution, found = solution_of(game), {}
    for player, name, mix in zip(PLAYERS, MIX_PARTS, solution.mixes, strict=True):
        found[name] = {mistake: slip == mix for mistake, slip in _slips(game, player)}
        found[name]["an even mix"] = len(set(filter(None, mix))) == 1
        if game.zero_sum:  # where either player's payoffs give the same mix
            found[name].pop("own-payoffs-for-own-mix", None)
    is_average = [sum(map(sum, game.tables[p])) == solution.payoffs[p] * len(game.cells) for p in PLAYERS]
    if game.zero_sum:
        is_midway = 2 * solution.payoffs[ROW] == maximin(game) + minimax(game)
        found["value"] = {"the average entry": is_average[ROW], "midway from maximin to minimax": is_midway}
    return found | {"payoffs": {"the average payoffs": all(is_average)}}


@dataclass(frozen=True)
class Balance:
    """A mix of `own` that is to leave `replies` equally good. `lines` holds the entries that each of those meets."""

    own: Sequence[Strategy]
    replies: Sequence[Strategy]
    lines: list[list[Exact]]
    symbols: list[str]

    @cached_property
    def working(self) -> Elimination:
        return Elimination(indifference_equations(self.lines), self.symbols[:-1])


def _balance(game: Game, own: Sequence[Strategy], replies: Sequence[Strategy]) -> Balance:
    letter = "pq"[own[0].player]
    lines = [[game.entry(reply.player, reply.against(each.position)) for each in own] for reply in replies]
    symbols = [letter, f"(1 - {letter})"] if len(own) == 2 else [f"{letter}_{each.position + 1}" for each in own]
    return Balance(own, replies, lines, symbols)


class MixedEquilibria(api.MatrixProblem):
    """`given` is the mix of Column's to which a best response is asked for."""

    name = "mixed"
    title = "Mixed equilibria"
    summary = "Equilibria in mixed strategies"
    defaults = Options()
    default_parts = ("row_mix", "column_mix", "value|payoffs")
    levels = {
        "easy": {"denominator": 5, "parts": ["best_response", "row_mix", "column_mix"]},
        "medium": {"size": ["2x3", "3x2"], "parts": ["row_mix", "column_mix", "payoffs"]},
        "hard": {"size": "3x3", "zero_sum": True},
    }

    given: Mix

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        wanted = _lots(*options.size, stream)

        def planted() -> tuple[Self, int]:
            game = closest(
                lambda: api.first_found(lambda: attempt(options, stream), lambda game: _fits(options, game)),
                lambda game: sum(sum(lucky.values()) for lucky in _equilibrium_shortcuts(game).values()),
                _GAMES_TRIED if options.denominator > min(options.size) else 0,  # or else every mix is even
            )
            given, distance = _given_mix(game, wanted, options, stream)
            return cls(game, given), distance

        return closest(planted, itemgetter(1), _GAMES_TRIED_FOR_LOTS)[0]

    @classmethod
    def candidates(cls, options: Options, stream: Stream) -> Iterator[Self]:
        games = islice(every_game(options.size, options.payoffs, options.zero_sum, stream), _MOST_SIFTED)
        return (cls.from_game(game, options, stream) for game in games if _fits(options, game))

    @staticmethod
    def read(source: Source) -> Game:
        game = as_game(source)
        if max(len(game.rows), len(game.cols)) > _LARGEST_OWN:
            raise InputError(f"mixes are asked of games up to {_LARGEST_OWN}x{_LARGEST_OWN}. Use a smaller game.")
        return game

    @classmethod
    def from_game(cls, game: Game, options: Options, stream: Stream) -> Self:
        return cls(game, _given_mix(game, _lots(len(game.rows), len(game.cols), stream), options, stream)[0])

    def fits(self, options: Options) -> bool:
        return _fits(options, self.game)

    @cached_property
    def solution(self) -> Solution:
        return solution_of(self.game)

    @cached_property
    def against(self) -> list[Exact]:
        """What each row gets against the given mix."""
        return payoffs_against(self.game, ROW, self.given)

    @property
    def responses(self) -> tuple[Strategy, ...]:
        return tuple(Strategy(ROW, position) for position in best_positions(self.against))

    @cached_property
    def plot(self) -> PlotFigure | None:
        return plot_of(self.board, self.solution.mixes)

    @cached_property
    def elimination(self) -> dominance.Elimination:
        return dominance.iterated_deletion(self.game)

    @property
    def plot_of_rest(self) -> PlotFigure | None:
        """The graph of the game that deletion leaves, if only one player has just two strategies there."""
        game, (rows, cols) = self.game, self.elimination.survivors
        if not min(len(rows), len(cols)) == 2 < max(len(rows), len(cols)):
            return None

        def cut(matrix: Matrix) -> Matrix:
            return tuple(tuple(matrix[i][j] for j in cols) for i in rows)

        labels = tuple(game.rows[i] for i in rows), tuple(game.cols[j] for j in cols)
        rest = Game(*labels, cut(game.row_payoffs), game.col_payoffs and cut(game.col_payoffs))
        row_mix, column_mix = self.solution.mixes
        mixes = tuple(row_mix[i] for i in rows), tuple(column_mix[j] for j in cols)
        return plot_of(replace(self.board, game=rest), mixes)

    @property
    def failed_attempt(self) -> Balance | None:
        """Equations which show that the players cannot mix all the strategies that deletion leaves, if any do."""
        left = [[Strategy(player, i) for i in self.elimination.survivors[player]] for player in PLAYERS]
        for balance in (_balance(self.game, left[p], left[p.other]) for p in PLAYERS if len(left[p]) > 1):
            working = balance.working
            if working.is_impossible or (working.values and min(*working.values, 1 - sum(working.values)) <= 0):
                return balance
        return None

    def temptations(self, player: Player) -> list[tuple[Balance, Bound]]:
        """Give each unplayed reply that limits a mix of two, after a reply that is played, with that limit."""
        mixes, other = self.solution.mixes, Player(player).other
        own, kept = [Strategy(Player(player), i) for i in support(mixes[player])], support(mixes[other])[0]
        found, table = [], self.game.tables[other]
        for reply in self.game.strategies(other):
            first, second = (table[kept][each.position] - table[reply.position][each.position] for each in own)
            if min(first, second) < 0 and (bound := bound_on(first, second, 0)):
                found.append((_balance(self.game, own, [Strategy(other, kept), reply]), bound))
        return found

    @part("The row player's equilibrium mix")
    def ask_row_mix(self) -> api.Question:
        return self._mix(ROW)

    @part("The column player's equilibrium mix")
    def ask_column_mix(self) -> api.Question:
        return self._mix(COLUMN)

    def _mix(self, player: Player) -> EquilibriumMix:
        solution = self.solution
        return EquilibriumMix(
            board=self.board,
            player=player,
            key=solution.mixes[player],
            subsets=solution.answers,
            mixing=solution.has_mixing,
            slips=_slips(self.game, player),
        )

    @part("The value", needs="a zero-sum game")
    def ask_value(self) -> api.Question | None:
        if not self.game.zero_sum:
            return None
        return EquilibriumValue(
            board=self.board,
            key=self.solution.payoffs[ROW],
            hint=self.say("weigh_between", maximin(self.game), minimax(self.game)),
            words=("expected", "expects", "eu"),
            slips=(("payoffs-swapped", self.solution.payoffs[COLUMN]),),
            follows=(Link("expected_value", MIX_PARTS),),
        )

    @part("Each player's expected payoff")
    def ask_payoffs(self) -> api.Question:
        solution, follows = self.solution, (Link("expected_payoffs", MIX_PARTS),)
        return EquilibriumPayoffs(board=self.board, keys=(solution.payoffs,), subsets=solution.answers, follows=follows)

    @part("The row player's best responses to a given mix")
    def ask_best_response(self) -> api.Question:
        return api.Strategies(
            board=self.board,
            key=self.responses,
            player=ROW,
            objections=tuple((row, self.say("gives_less", row)) for row in self.game.strategies(ROW)),
            words=("best", "response", "responses", "reply", "br", "play", "plays", "choose"),
        )

    def shortcuts(self) -> api.Shortcuts:
        lucky = {name: best_positions(self.against) == [row] for name, row in _guesses(self.game, self.given).items()}
        return {**_equilibrium_shortcuts(self.game), "best_response": lucky}

    def difficulty(self) -> dict[str, int]:
        shares = [share for mix in self.solution.mixes for share in mix if share]
        return {"strategies played": len(shares), "largest denominator": max(share.denominator for share in shares)}

    def working(self) -> dict[str, object]:
        game, solution = self.game, self.solution
        played = [[Strategy(player, i) for i in support(solution.mixes[player])] for player in PLAYERS]
        balances = [_balance(game, played[p], played[p.other]) for p in PLAYERS]
        return {
            "mixes": solution.mixes,
            "played": played,
            "some_unplayed": not all(map(all, solution.mixes)),
            "both_mix": min(map(len, played)) > 1,
            "balances": balances,
            "lines": [each.lines for each in balances],
            "unknowns": [each.symbols for each in balances],
            "range_of": range_of,
            "mixing": solution.has_mixing,
            "unique": len(solution.equilibria) == 1,
            "continuum": any(max(map(len, subset)) > 1 for subset in solution.subsets),
            "worth": solution.worths,
            # The same in the printed numbers, which in a zero-sum game are the negatives of Column's payoffs.
            "gives": [solution.worths[ROW], [-x if game.single_entry else x for x in solution.worths[COLUMN]]],
            "expected": solution.payoffs,
        }

    def export(self) -> dict[str, Any]:
        return {"game": game_to_json(self.game), "given_mix": list(map(str, self.given))}
