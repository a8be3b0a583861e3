"""Any matrix as a stage game: played twice, or for ever with discounting."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from math import ceil
from operator import itemgetter
from typing import Any, Self, TypeVar

from generator import api
from generator.api import COLUMN, ROW, Game, InputError, Range, Size, Stream, part, setting
from generator.planting import repetitions
from generator.planting.shortcuts import best_joint_cells
from generator.prose.payoff_regions import region_chart
from grader.issued.prose import ChartFigure, TableFigure
from grader.judges.follow_through import Link
from grader.judges.picks import Selections
from grader.judges.repetition import ChosenCells, PairOfTotals, RationalAverages, deviator_fields, who
from solver.dynamics import folk, for_ever, twice
from solver.dynamics.for_ever import Stake, Trigger
from solver.dynamics.twice import Pair, Plan
from solver.exact import Exact
from solver.formats.game_files import Source
from solver.formats.json_games import game_to_json
from solver.formats.repeated_games import Repetition, cell_to_json, discount_factor, repetition_from
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Player
from solver.strategic.mixes import optimal_mix, payoffs_against

T = TypeVar("T")

_LARGEST, _FEWEST_LEVELS, _LARGEST_PAYOFF, _LARGEST_DENOMINATOR = 4, 8, 100, 6
_GAMES_TRIED = 20
_LETTERS, _POINTS = "ABCDEF", "WXYZ"
_TWO_EQUILIBRIA = "a game with two or more pure equilibria"
_A_THREAT = "a pure equilibrium, and a cell that is not an equilibrium and pays both players more"


class Options(api.Settings):
    size: Size = setting(Size(3, 3), api.size, "Rows x columns, from 2x2 to 4x4")
    payoffs: Range = setting(Range(0, 12), api.payoff_range, "The whole numbers that payoffs are drawn from")
    equilibria: int = setting(2, api.whole(0, 3), "The number of pure equilibria of the matrix")
    discount: Exact = setting(Fraction(2, 3), discount_factor, "The discount factor of cycle, grim and limited")
    cycle_length: int = setting(2, api.whole(1, 4), "The number of cells in the cycle")
    rounds: int = setting(2, api.whole(1, 4), "How long a limited punishment lasts")
    minmax: str = setting("pure", api.one_of("pure", "mixed"), "Whether the punisher is pure or mixed in minmax values")
    floor: str = setting(
        "minmax",
        api.one_of("minmax", "equilibrium"),
        "What an individually rational payoff has to exceed: the minmax value, or that of the only pure equilibrium",
    )

    def check(self) -> None:
        if max(self.size) > _LARGEST:
            raise InputError(f'size: there would be too many cells to check. Use up to "{_LARGEST}x{_LARGEST}".')
        if self.payoffs.levels < _FEWEST_LEVELS or max(map(abs, self.payoffs)) > _LARGEST_PAYOFF:
            raise InputError(
                f"payoffs: give {_FEWEST_LEVELS} or more values from -{_LARGEST_PAYOFF} to {_LARGEST_PAYOFF}, such as "
                '"0..12".'
            )
        if self.minmax == "mixed" and (self.size != Size(2, 2) or self.equilibria):
            raise InputError('minmax: for a drawn game, "mixed" needs size = "2x2" and equilibria = 0. Set those.')
        if self.equilibria > 1 and min(self.size) < 3:
            raise InputError('equilibria: two or more need size = "3x3" or larger. Set that, or equilibria = 1.')
        if self.floor == "equilibrium" and self.equilibria != 1:
            raise InputError('floor: "equilibrium" needs equilibria = 1. Set that, or remove floor.')


def _minmax(game: Game, is_mixed: bool) -> Pair:
    return folk.minmax(game, ROW, is_mixed=is_mixed), folk.minmax(game, COLUMN, is_mixed=is_mixed)


def _floor(game: Game, is_mixed: bool, is_equilibrium: bool) -> Pair | None:
    """Give what individually rational payoffs have to exceed."""
    if not is_equilibrium:
        return _minmax(game, is_mixed)
    return game.payoffs(cells[0]) if len(cells := pure_equilibria(game)) == 1 else None


def _fits(options: Options, game: Game) -> bool:
    """Some cells can be sustained but not most, mixing lowers both minmax values, and the region has a whole point."""
    count, is_mixed = len(pure_equilibria(game)), options.minmax == "mixed"
    if count != options.equilibria or (count > 1 and not 0 < len(twice.sustained(game)) <= len(game.cells) // 2):
        return False
    values = zip(_minmax(game, is_mixed), _minmax(game, False), strict=True)
    if is_mixed and not all(mixed < pure and mixed.denominator <= _LARGEST_DENOMINATOR for mixed, pure in values):
        return False
    floor = _floor(game, is_mixed, options.floor == "equilibrium")
    corners = folk.hull(map(game.payoffs, game.cells))
    if not (floor and (region := folk.region(corners, floor))):
        return False
    x, y = (round(Fraction(sum(own), len(region))) for own in zip(*region, strict=True))
    return len(region) > 2 and folk.is_above((x, y), floor) and folk.is_feasible(corners, (x, y))


class RepeatedMatrix(api.MatrixProblem):
    """`plans`, `totals` and `averages` are candidates. `patience` is the discount factor of `fewest_rounds`."""

    name = "repeated-matrix"
    title = "Repeated games"
    summary = "Any matrix played twice or for ever: subgame perfect plans, punishments, and the folk theorem"
    defaults = Options()
    default_parts = ("sustained|cycle", "least_discount", "minmax", "folk")
    own_options = ("discount", "cycle_length", "rounds", "minmax", "floor")
    levels = {
        "easy": {
            "size": "2x2",
            "equilibria": 1,
            "discount": "1/2",
            "parts": ["totals", "plan_payoffs", "cycle", "grim"],
        },
        "medium": {"parts": ["deviators", "least_discount", "minmax", "folk"]},
        "hard": {
            "size": ["3x4", "4x3"],
            "equilibria": 3,
            "parts": ["perfect", "sustained", "limited", "fewest_rounds"],
        },
    }

    totals: tuple[Pair, ...]
    plan: Plan
    plans: tuple[Plan, ...]
    discount: Exact
    cycle: tuple[Cell, ...]
    trigger: Trigger | None
    rounds: int
    patience: Exact | None
    is_mixed: bool
    is_above_equilibrium: bool
    averages: tuple[Pair, ...]

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        needed = stream.choice(repetitions.ROUNDS_NEEDED)

        def attempt() -> tuple[Game, Trigger | None] | None:
            stakes = repetitions.tempting_stakes(needed, options.size, options.payoffs, stream)
            if max(each.least_discount for each in stakes) == options.discount:
                return None  # other parts print that number
            planted = (
                repetitions.stage_game(options.size, options.equilibria, stakes, options.payoffs, stream)
                for _ in range(_GAMES_TRIED)
            )
            return next((found for found in planted if found and _fits(options, found[0])), None)

        game, trigger = api.first_found(attempt)
        return cls._around(Repetition(game, trigger=trigger), needed, options, stream)

    @staticmethod
    def read(source: Source) -> Repetition:  # type: ignore[override]
        return repetition_from(source)

    @classmethod
    def from_game(cls, game: Repetition, options: Options, stream: Stream) -> Self:
        return cls._around(game, stream.choice(repetitions.ROUNDS_NEEDED), options, stream)

    @classmethod
    def _around(cls, given: Repetition, needed: int, options: Options, stream: Stream) -> Self:
        """Draw whatever is not `given`. Only the best trigger is taken, so that all students can be asked the same."""
        game, is_mixed, is_above_equilibrium = given.game, options.minmax == "mixed", options.floor == "equilibrium"
        trigger = given.trigger or min(
            for_ever.triggers(game), key=lambda each: max(s.least_discount for s in each.stakes(game)), default=None
        )
        floor, corners = _floor(game, is_mixed, is_above_equilibrium), folk.hull(map(game.payoffs, game.cells))
        return cls(
            game=game,
            totals=repetitions.rival_totals(game, stream),
            plan=given.plan or repetitions.any_plan(game, stream),
            plans=repetitions.rival_plans(game, stream),
            discount=given.discount or options.discount,
            cycle=given.cycle or tuple(stream.shuffled(game.cells)[: options.cycle_length]),
            trigger=trigger,
            rounds=options.rounds,
            patience=given.discount or (repetitions.patience(trigger.stakes(game), needed) if trigger else None),
            is_mixed=is_mixed,
            is_above_equilibrium=is_above_equilibrium,
            averages=(given.averages or repetitions.rival_averages(corners, floor, stream)) if floor else (),
        )

    def fits(self, options: Options) -> bool:
        has_trigger = self.trigger in for_ever.triggers(self.game) and self.fewest in repetitions.ROUNDS_NEEDED
        return _fits(options, self.game) and has_trigger == bool(options.equilibria)

    def _pair(self, key: Iterable[Exact], slips: Mapping[str, Iterable[Exact]], words: str) -> PairOfTotals:
        def pair(numbers: Iterable[Exact]) -> Pair:
            first, second = numbers
            return first, second

        return PairOfTotals(
            board=self.board,
            rounds=2 * ceil(1 / (1 - self.discount)),
            keys=(pair(key),),
            slips=tuple((name, pair(numbers)) for name, numbers in slips.items()),
            words=tuple(words.split()),
        )

    # Played twice

    @cached_property
    def equilibria(self) -> tuple[Cell, ...]:
        return pure_equilibria(self.game)

    @cached_property
    def possible(self) -> dict[Pair, tuple[Cell, Cell]]:
        return twice.possible_totals(self.game)

    @cached_property
    def sustained(self) -> dict[Cell, Plan]:
        return twice.sustained(self.game)

    @property
    def gains(self) -> TableFigure:
        """What each player gains by leaving each cell that is no equilibrium, and a reward that prevents it."""
        game, cells = self.game, [cell for cell in self.game.cells if cell not in self.equilibria]

        def named(cell: Cell) -> tuple[object, ...]:
            return "(", api.label(game.rows[cell[ROW]]), ", ", api.label(game.cols[cell[COLUMN]]), ")"

        def line(cell: Cell) -> list[object]:
            reward = named(self.sustained[cell].second) if cell in self.sustained else "none"
            return [named(cell), *(twice.temptation(game, player, cell) for player in PLAYERS), reward]

        heading = ["Cell", *(f"{name} gains" for name in self.style.players), "Reward"]
        marked = [(row, 3) for row, cell in enumerate(cells, 1) if cell in self.sustained]
        return api.table([heading, *map(line, cells)], marked)

    def ways_to(self, row_total: Exact) -> list[tuple[Pair, ...]]:
        """Give the payoffs of each two cells that give the row player this total."""
        pairs = combinations_with_replacement(sorted(set(map(self.game.payoffs, self.game.cells))), 2)
        return [(one, other) for one, other in pairs if one[ROW] + other[ROW] == row_total]

    def deviations(self, plan: Plan) -> list[list[twice.Deviation]]:
        return twice.deviations(self.game, plan)

    def flaw(self, plan: Plan) -> tuple[int, twice.Deviation] | None:
        """Give a deviation that pays, with its point in the plan. Round 2 is searched first."""
        points = self.deviations(plan)
        return next(((n, each) for n in (1, 2, 3, 0) for each in points[n] if each.pays), None)

    @part("Which of some pairs of totals are possible in two rounds")
    def ask_totals(self) -> api.Question:
        named = _lettered(self.totals)
        right = [name for name, pair in named.items() if pair in self.possible]
        slips = {"totals-checked-one-by-one": list(named)}
        why_not = {name: self.say("impossible", name) for name in named}
        return api.pick_all(named, right, why_not=why_not, slips=slips, words="pair pairs possible", figures=named)

    @part("The totals from a given plan for two rounds")
    def ask_plan_payoffs(self) -> api.Question:
        game, plan = self.game, self.plan
        slips = {"one-round-counted": game.payoffs(plan.first)}
        return self._pair(twice.total(game, plan.first, plan.second), slips, "total totals")

    @part("Who would deviate at each point of that plan")
    def ask_deviators(self) -> api.Question:
        players = self.style.players
        key = tuple(who(players, (d.to.player for d in point if d.pays)) for point in self.deviations(self.plan))
        myopic = who(players, (player for player in PLAYERS if twice.temptation(self.game, player, self.plan.first)))
        return Selections(
            **deviator_fields(players, _POINTS, "point"),
            keys=(key,),
            hints=tuple(self.say("look_again", name, name == _POINTS[0]) for name in _POINTS),
            slips=(("second-round-ignored", (myopic, *key[1:])),),
        )

    @part("Which of four plans for two rounds are subgame perfect", needs=_TWO_EQUILIBRIA)
    def ask_perfect(self) -> api.Question | None:
        if not (named := _lettered(self.plans)):
            return None
        flaws = {name: flaw for name, plan in named.items() if (flaw := self.flaw(plan))}
        right = [name for name in named if name not in flaws]
        slips = {
            "threats-not-checked": [n for n, p in named.items() if not any(d.pays for d in self.deviations(p)[0])],
            "only-stage-equilibria": [name for name, plan in named.items() if set(plan) <= set(self.equilibria)],
        }
        why_not = {name: self.say("flawed", name, *flaw) for name, flaw in flaws.items()}
        return api.pick_all(named, right, why_not=why_not, slips=slips, words="plan plans subgame perfect spe spne")

    @part("The cells that are not equilibria, but can be played in the first of two rounds", needs=_TWO_EQUILIBRIA)
    def ask_sustained(self) -> api.Question | None:
        if len(self.equilibria) < 2:
            return None
        others = [cell for cell in self.game.cells if cell not in self.sustained]
        return ChosenCells(
            board=self.board,
            concept="equilibria",
            key=tuple(self.sustained),
            objections=tuple((cell, self.say("not_sustained", cell)) for cell in others),
            traps=(("stage-equilibria-listed", self.equilibria),),
            words=("sustained", "sustainable"),
        )

    # Played for ever

    @cached_property
    def stakes(self) -> list[Stake]:
        return self.trigger.stakes(self.game) if self.trigger else []

    @property
    def least_discount(self) -> Exact:
        return max(stake.least_discount for stake in self.stakes)

    @property
    def fewest(self) -> int | None:
        return for_ever.fewest_rounds(self.stakes, self.patience) if self.stakes and self.patience else None

    @property
    def cycle_payoffs(self) -> list[list[Exact]]:
        return [[self.game.payoff(player, cell) for cell in self.cycle] for player in PLAYERS]

    @part("The discounted totals of a cycle of play")
    def ask_cycle(self) -> api.Question:
        discount, key = self.discount, [for_ever.cycle_total(own, self.discount) for own in self.cycle_payoffs]
        slips: dict[str, list[Exact]] = {
            "average-for-total": [(1 - discount) * total for total in key],
            "first-round-discounted": [discount * total for total in key],
            "one-pass-counted": [for_ever.one_pass(own, discount) for own in self.cycle_payoffs],
        }
        return self._pair(key, slips, "total totals discounted v")

    def _changes(self, rounds: int | None) -> api.Question | None:
        if not self.stakes:
            return None
        discount, key = self.discount, [stake.change(self.discount, rounds) for stake in self.stakes]
        slips: dict[str, list[Exact]] = {
            "total-for-change": [
                x + for_ever.cycle_total([s.agreed], discount) for x, s in zip(key, self.stakes, strict=True)
            ],
            "punishment-starts-at-once": [
                s.gain - s.loss * Fraction(for_ever.weight(discount, rounds), discount) for s in self.stakes
            ],
            "change-reversed": [-change for change in key],
        }
        return self._pair(key, slips, "total change changes net gain gains")

    @part("What a deviation from Grim Trigger gains or loses, at a given discount factor", needs=_A_THREAT)
    def ask_grim(self) -> api.Question | None:
        return self._changes(None)

    @part("The same, if the punishment lasts only a few rounds", needs=_A_THREAT)
    def ask_limited(self) -> api.Question | None:
        return self._changes(self.rounds)

    @part("The least discount factor at which Grim Trigger is subgame perfect", needs=_A_THREAT)
    def ask_least_discount(self) -> api.Question | None:
        if not self.stakes:
            return None
        slips = {
            "easier-player-checked": min(stake.least_discount for stake in self.stakes),
            "punished-for-one-round": max(Fraction(stake.gain) / stake.loss for stake in self.stakes),
            "discount-reversed": 1 - self.least_discount,
        }
        words = "δ delta d discount factor least minimum"
        return api.number(self.least_discount, slips=slips, words=words, at_least=True)

    @part(
        "The fewest rounds of punishment that deter both players",
        needs=f"{_A_THREAT}, and a discount factor at which {for_ever.MOST_ROUNDS} rounds deter both",
    )
    def ask_fewest_rounds(self) -> api.Question | None:
        if not (self.fewest and self.patience):
            return None
        easier = min(for_ever.fewest_rounds([stake], self.patience) or self.fewest for stake in self.stakes)
        undiscounted = max(ceil(Fraction(stake.gain) / stake.loss) for stake in self.stakes)
        slips = {"easier-player-checked": easier, "losses-not-discounted": undiscounted}
        return api.number(self.fewest, slips=slips, words="k round rounds period periods punishment", at_least=True)

    @cached_property
    def corners(self) -> list[Pair]:
        return folk.hull(map(self.game.payoffs, self.game.cells))

    @cached_property
    def minmax(self) -> Pair:
        return _minmax(self.game, self.is_mixed)

    @property
    def floor(self) -> Pair:
        return self.game.payoffs(self.equilibria[0]) if self.is_above_equilibrium else self.minmax

    @property
    def chart(self) -> ChartFigure:
        return region_chart(self.board, self.corners, self.floor, _lettered(self.averages))

    def highest_lines(self, player: Player) -> tuple[Pair, Pair]:
        """Give the best replies of least and greatest slope to a punishing mix of two, as an intercept and a slope."""
        payoffs = payoffs_against(self.game, player, folk.punishing_mix(self.game, player))
        lines = [(b, a - b) for (a, b), x in zip(self.game.tables[player], payoffs, strict=True) if x == max(payoffs)]
        return min(lines, key=itemgetter(1)), max(lines, key=itemgetter(1))

    @part("Each player's minmax value")
    def ask_minmax(self) -> api.Question:
        slips = {"pure-maximin-for-minmax": tuple(max(map(min, table)) for table in self.game.tables)}
        slips |= {"punisher-does-not-mix": _minmax(self.game, False)} if self.is_mixed else {}
        return self._pair(self.minmax, slips, "minmax minimax v")

    @part(
        "Which of some average payoffs are feasible and individually rational",
        needs='payoffs that differ, and just one pure equilibrium if floor = "equilibrium"',
    )
    def ask_folk(self) -> api.Question | None:
        if not (named := _lettered(self.averages)):
            return None
        feasible = {name: pair for name, pair in named.items() if folk.is_feasible(self.corners, pair)}
        rational = tuple(name for name, pair in named.items() if folk.is_above(pair, self.floor))
        key = tuple(name for name in rational if name in feasible)
        return RationalAverages(
            options=tuple(named),
            key=key,
            feasible=feasible,
            objections={name: self.say("outside", name, name in feasible) for name in named if name not in key},
            slips=(("feasibility-not-checked", rational), ("rationality-not-checked", tuple(feasible))),
            follows=() if self.is_above_equilibrium else (Link("above", ("minmax",)),),
            words=("pair", "pairs", "point", "points"),
            figures=dict(named),
        )

    def shortcuts(self) -> api.Shortcuts:
        found = {"minmax": {"the pure maximin": self.minmax == tuple(max(map(min, t)) for t in self.game.tables)}}
        if self.stakes:
            found["least_discount"] = {"one half": self.least_discount == Fraction(1, 2)}
            found["fewest_rounds"] = {"two rounds": self.fewest == 2}
        if self.plans:
            found["sustained"] = {"best joint payoff": tuple(self.sustained) == best_joint_cells(self.game)}
        return found

    def difficulty(self) -> dict[str, int]:
        tempted = {"players who are tempted": sum(stake.gain > 0 for stake in self.stakes)} if self.stakes else {}
        return {"cells": len(self.game.cells), "payoff pairs to test": len(self.averages)} | tempted

    def working(self) -> dict[str, object]:
        solvers = (twice.best_other, twice.temptation, twice.worst_equilibria, folk.best_payoffs, folk.punishing_mix)
        sums = (for_ever.one_pass, for_ever.cycle_total, for_ever.weight, folk.span, optimal_mix, payoffs_against)
        return {each.__name__: each for each in (*solvers, *sums)} | {
            "letters": _LETTERS,
            "points": _POINTS,
            "both": PLAYERS,
        }

    def export(self) -> dict[str, Any]:
        game = self.game
        cells = self.trigger._asdict() if self.trigger else {}
        return {
            "game": game_to_json(game),
            "discount": str(self.discount),
            "plan": {name: cell_to_json(game, cell) for name, cell in self.plan._asdict().items()},
            "cycle": [cell_to_json(game, cell) for cell in self.cycle],
            **{name: cell_to_json(game, cell) for name, cell in cells.items()},
            **({"averages": [list(map(str, pair)) for pair in self.averages]} if self.averages else {}),
        }


def _lettered(items: Sequence[T]) -> dict[str, T]:
    return dict(zip(_LETTERS, items, strict=False))
