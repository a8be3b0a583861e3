"""Pure and mixed strategies together: payoffs against a mix, who would switch, all equilibria, and the stable ones."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from generator import api
from generator.api import COLUMN, ROW, Game, InputError, Range, Size, Stream, closest, label, part, setting
from generator.planting.profiles import denominator_of, mixed_profiles, profiles_to_judge
from generator.prose import equations
from generator.prose.mix_plots import best_response_plot, payoff_plot
from generator.prose.mix_working import indifference_equations
from generator.settings import payoffs_setting
from grader.answers.mixtures import Mixture
from grader.issued.prose import PlotFigure
from grader.judges.payoff_formulas import PayoffFormulas, in_letters
from grader.judges.picks import NEITHER
from grader.judges.profiles import AllEquilibria, StableStrategies, Switchers, as_typed, who_switches
from solver.dynamics.evolution import STABLE, Symmetric, as_symmetric
from solver.exact import Exact
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.formulas.tree import Formula
from solver.strategic.dominance import Elimination, iterated_deletion
from solver.strategic.equilibria import all_stars, has_tied_responses, pure_equilibria
from solver.strategic.game import PLAYERS, Strategy, transposed
from solver.strategic.mixes import Mix, dot, payoffs_against, support
from solver.strategic.supports import (
    Supports,
    Switch,
    balancing_mix,
    balancing_weights,
    equal_supports,
    finite_equilibria,
    pure_mixes,
    switches,
)
from solver.strategic.vertex_enumeration import Equilibrium

_LARGEST_OWN, _LARGEST_DRAWN = 6, 3
# The worked solution tries every pair of supports among the cells that deletion leaves.
_MOST_CELLS_LEFT = 12
_FEWEST_LEVELS = 5
_EASY_DENOMINATOR = 12
_GAMES_TRIED = 60
_LETTERINGS = ("ABCD", "WXYZ", "JKLM", "EFGH")


class Options(api.Settings):
    size: Size = setting(Size(2, 2), api.size, "Rows x columns, from 2x2 to 3x3")
    payoffs: Range = payoffs_setting()
    symmetric: bool = setting(False, api.flag, "Whether the game is the same for both players")

    def check(self) -> None:
        if max(self.size) > _LARGEST_DRAWN:
            raise InputError('size: all the equilibria of so large a game take too long by hand. Use up to "3x3".')
        if self.symmetric and self.size.rows != self.size.cols:
            raise InputError('size: a symmetric game is square. Use "2x2" or "3x3", or set symmetric = false.')
        if self.payoffs.levels < _FEWEST_LEVELS:
            raise InputError(f'payoffs: give {_FEWEST_LEVELS} or more values, such as "0..9".')


class Balance(NamedTuple):
    """The equations that leave the other player indifferent, and their `mix`. If `is_open`, they do not fix one."""

    lines: list[list[Exact]]
    symbols: list[str]
    mix: Mix | None
    is_open: bool

    @property
    def working(self) -> equations.Elimination:
        return equations.Elimination(indifference_equations(self.lines), self.symbols[:-1])


class Trial(NamedTuple):
    """One pair of supports. Its `balances` stop at the first that no mix meets, and it may end in a `switch`.

    Where they fix both mixes, `worths` says what each strategy of each player gets against the other's mix.
    """

    played: list[list[Strategy]]
    balances: list[Balance]
    switch: Switch | None
    found: list[Equilibrium]
    worths: list[dict[Strategy, Exact]]


def _supports(mixes: Equilibrium) -> Supports:
    return tuple(support(mixes[ROW])), tuple(support(mixes[COLUMN]))


def _is_mixed(mixes: Sequence[Mix]) -> bool:
    return any(len(support(mix)) > 1 for mix in mixes)


def _trial(game: Game, supports: Supports, equilibria: Sequence[Equilibrium]) -> Trial:
    balances = []
    for player, letter in zip(PLAYERS, "pq", strict=True):
        own, is_open = supports[player], not any(balancing_weights(game, player, supports))
        lines = [[game.tables[player.other][reply][i] for i in own] for reply in supports[player.other]]
        symbols = [letter, f"(1 - {letter})"] if len(own) == 2 else [f"{letter}_{n}" for n in (1, 2, 3)]
        balances.append(Balance(lines, symbols, balancing_mix(game, player, supports), is_open))
        if not (balances[-1].mix or is_open):
            break
    mixes = [each.mix for each in balances if each.mix]
    switch = next(iter(switches(game, mixes)), None) if len(mixes) == len(PLAYERS) else None
    played = [[Strategy(player, position) for position in supports[player]] for player in PLAYERS]
    worths = [
        dict(zip(game.strategies(player), payoffs_against(game, player, mixes[player.other]), strict=True))
        for player in PLAYERS
        if len(mixes) == len(PLAYERS)
    ]
    return Trial(played, balances, switch, [each for each in equilibria if _supports(each) == supports], worths)


def _fits(options: Options, game: Game) -> bool:
    """A game that is not symmetric by option is never so by chance, so that all games allow the same parts."""
    if has_tied_responses(game) or bool(as_symmetric(game)) != options.symmetric:
        return False
    return any(map(_is_mixed, finite_equilibria(game)))


def _awkwardness(game: Game) -> int:
    return max(_EASY_DENOMINATOR, *(denominator_of(mix) for each in finite_equilibria(game) for mix in each))


class PureAndMixed(api.MatrixProblem):
    """`profiles` are given to be judged. A quiz hides the mixed equilibria among the `look_alikes`."""

    name = "all-equilibria"
    title = "All equilibria, pure and mixed"
    summary = "Every equilibrium of a small game, who would switch at a profile, and evolutionary stability"
    defaults = Options()
    default_parts = ("all_equilibria|switchers",)
    levels = {
        "easy": {"parts": ["row_payoff_formulas", "column_payoff_formulas", "all_equilibria"]},
        "medium": {"size": ["2x3", "3x2"], "parts": ["switchers", "all_equilibria"]},
        "hard": {"size": "3x3", "symmetric": True, "parts": ["all_equilibria", "stable"]},
    }

    profiles: tuple[Equilibrium, ...]
    look_alikes: tuple[Equilibrium, ...]

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        def attempt() -> Game:
            own, other = (tuple(map(tuple, api.random_matrix(options.size, options.payoffs, stream))) for _ in PLAYERS)
            return Game.numbered(own, transposed(own) if options.symmetric else other)

        def suitable() -> Game:
            return api.first_found(attempt, lambda game: _fits(options, game))

        game = closest(suitable, lambda game: _awkwardness(game) - _EASY_DENOMINATOR, _GAMES_TRIED)
        return cls.from_game(game, options, stream)

    @staticmethod
    def read(source: Source) -> Game:
        game = as_game(source)
        if not all(2 <= len(game.labels(player)) <= _LARGEST_OWN for player in PLAYERS):
            raise InputError(f"these parts are asked of games from 2x2 to {_LARGEST_OWN}x{_LARGEST_OWN}. Use one.")
        return game

    @classmethod
    def from_game(cls, game: Game, options: Options, stream: Stream) -> Self:
        mixed = mixed_profiles(game, stream)
        return cls(game, profiles_to_judge(game, mixed, stream), tuple(mixed))

    def fits(self, options: Options) -> bool:
        return _fits(options, self.game)

    @cached_property
    def equilibria(self) -> list[Equilibrium]:
        return finite_equilibria(self.game)

    @cached_property
    def elimination(self) -> Elimination:
        return iterated_deletion(self.game)

    @cached_property
    def trials(self) -> list[Trial]:
        return [_trial(self.game, each, self.equilibria) for each in equal_supports(self.elimination.survivors)]

    @property
    def lopsided(self) -> list[Equilibrium]:
        """The equilibria in which one player uses more strategies than the other. Only ties allow them."""
        return [mixes for mixes in self.equilibria if len(support(mixes[ROW])) != len(support(mixes[COLUMN]))]

    @property
    def response_plot(self) -> PlotFigure | None:
        return best_response_plot(self.board, self.equilibria[-1]) if len(self.game.cells) == 4 else None

    @property
    def payoff_plots(self) -> list[PlotFigure | None]:
        return [payoff_plot(self.board, p) if len(self.game.labels(p.other)) == 2 else None for p in PLAYERS]

    @property
    def payoff_formulas(self) -> list[list[Formula]]:
        return [[in_letters(line) for line in table if len(line) <= 3] for table in self.game.tables]

    @cached_property
    def lettered(self) -> dict[str, Equilibrium]:
        """The profiles, under letters that are no player's name and, if possible, no strategy's."""
        players, labels = {name.upper() for name in self.style.players}, {*self.game.rows, *self.game.cols}
        letters = min(_LETTERINGS, key=lambda each: (len(players & {*each}), len(labels & {*each})))
        return dict(zip(letters, self.profiles, strict=True))

    @property
    def checks(self) -> list[list[tuple[list[Exact], Exact]]]:
        """For each profile and each player: what each of her strategies gets, and what her own mix gets."""
        worths = ([payoffs_against(self.game, p, mixes[p.other]) for p in PLAYERS] for mixes in self.profiles)
        return [
            [(each, dot(each, mix)) for each, mix in zip(worth, mixes, strict=True)]
            for worth, mixes in zip(worths, self.profiles, strict=True)
        ]

    @cached_property
    def contest(self) -> Symmetric | None:
        return as_symmetric(self.game)

    @property
    def symmetric_mix(self) -> Mix | None:
        """The mix of a symmetric 2x2 game's two strategies against which both do equally well."""
        return balancing_mix(self.game, ROW, ((0, 1), (0, 1))) if len(self.game.cells) == 4 else None

    @part("The row player's expected payoffs against a mix, as formulas", needs="2 or 3 columns")
    def ask_row_payoff_formulas(self) -> api.Question | None:
        return PayoffFormulas.of(self.board, ROW)

    @part("The column player's expected payoffs against a mix, as formulas", needs="2 or 3 rows")
    def ask_column_payoff_formulas(self) -> api.Question | None:
        return PayoffFormulas.of(self.board, COLUMN)

    @part("Who would switch, at each of four pure and mixed profiles")
    def ask_switchers(self) -> api.Question:
        verdicts = [who_switches(self.board, mixes) for mixes in self.profiles]
        row, column = self.style.players
        swapped = tuple({row: column, column: row}.get(each, each) for each in verdicts)
        return Switchers.of(self.board, self.lettered, slips=(("switchers-swapped", swapped),))

    @part("All Nash equilibria, pure and mixed", needs="finitely many equilibria, and at most 12 undominated cells")
    def ask_all_equilibria(self) -> api.Question | None:
        if len(self.elimination.survivors.cells) > _MOST_CELLS_LEFT:
            return None
        decoys = (*(pure_mixes(self.game, cell) for cell in self.game.cells), *self.look_alikes)
        slips = tuple((name, tuple(map(as_typed, answer))) for name, answer in self._equilibrium_slips())
        return AllEquilibria.of(self.board, slips=slips, decoys=tuple(map(as_typed, decoys)))

    def _equilibrium_slips(self) -> list[tuple[str, list[Equilibrium]]]:
        game = self.game
        pure, mixed = ([each for each in self.equilibria if _is_mixed(each) == wanted] for wanted in (False, True))
        slips = [("mixed-equilibria-missed", pure), ("pure-equilibria-missed", mixed)] if pure and mixed else []
        if mixed and len(game.cells) == 4:
            row, column = mixed[0]
            traded = game.with_payoffs(transposed(game.tables[COLUMN]), game.row_payoffs)
            own_row, own_column = (balancing_mix(traded, player, ((0, 1), (0, 1))) for player in PLAYERS)
            if own_row and own_column and not game.zero_sum:
                slips.append(("own-payoffs-for-own-mix", [*pure, (own_row, own_column)]))
            slips.append(("mixes-swapped", [*pure, (column, row)]))
            slips.append(("p-for-one-minus-p", [*pure, (row[::-1], column[::-1])]))
        return slips

    @part("The evolutionarily stable strategies, with mixed ones in a 2x2 game", needs="a symmetric game")
    def ask_stable(self) -> api.Question | None:
        if not (contest := self.contest):
            return None
        pure = [pure_mixes(self.game, (s, s))[ROW] for s in range(len(self.game.rows))]
        mixed = [self.symmetric_mix] if self.symmetric_mix else []
        slips = {
            "equilibrium-taken-as-stable": [*(mix for s, mix in enumerate(pure) if not contest.better(s)), *mixed],
            "only-strict-equilibria": [mix for s, mix in enumerate(pure) if contest.verdict(s) == "strict"],
        }
        decoys = [*pure, *(mixes[ROW] for mixes in self.look_alikes if len(pure) == 2)]
        return StableStrategies.of(
            self.board, slips=tuple((name, _singly(each)) for name, each in slips.items()), decoys=_singly(decoys)
        )

    def shortcuts(self) -> api.Shortcuts:
        even = [len(set(filter(None, mix))) == 1 for mixes in self.equilibria if _is_mixed(mixes) for mix in mixes]
        is_stable = [who_switches(self.board, mixes) == NEITHER for mixes in self.profiles]
        return {
            "all_equilibria": {"even mixes": bool(even) and all(even)},
            "switchers": {"just the mixed profiles are equilibria": is_stable == list(map(_is_mixed, self.profiles))},
        }

    def difficulty(self) -> dict[str, int]:
        return {"cells": len(self.game.cells), "equilibria": len(self.equilibria)}

    def working(self) -> dict[str, object]:
        values: dict[str, object] = {"stars": all_stars(self.game), "pure": pure_equilibria(self.game)}
        if contest := self.contest:
            names = list(map(label, self.game.rows))
            findings = list(map(contest.finding, range(len(names))))
            stable = [name for name, finding in zip(names, findings, strict=True) if finding.verdict in STABLE]
            values |= {"names": names, "findings": findings, "stable": stable}
        return values

    def export(self) -> dict[str, Any]:
        profiles = [[list(map(str, mix)) for mix in mixes] for mixes in self.profiles]
        return {"game": game_to_json(self.game), "given_profiles": profiles}


def _singly(mixes: Sequence[Mix]) -> tuple[Mixture, ...]:
    return tuple(as_typed([mix]) for mix in mixes)
