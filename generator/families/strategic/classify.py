"""What kind of game it is, whatever scale its payoffs are on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from math import prod
from operator import gt
from typing import Any, NamedTuple, Self

from generator import api
from generator.api import COLUMN, ROW, Choice, Game, Stream, part
from generator.planting.classes import Options, as_matrix, bent, planter
from generator.planting.odds import misses
from generator.planting.shortcuts import best_joint_cells
from grader.judges.general import YES_OR_NO
from grader.judges.sets import Cells
from solver.exact import Exact
from solver.formats.json_games import game_to_json
from solver.strategic import classes
from solver.strategic.classes import payoff_list
from solver.strategic.dominance import dominant, dominated_strategies
from solver.strategic.equilibria import all_stars, best_responses, is_strict, pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Strategy, transposed

# In a larger game the shortcuts seldom work, so fewer are compared.
_CELLS_WEIGHED = 120
# Each kind's answer, and then its other spellings.
_NAMES = {
    "dilemma": ("Prisoner’s Dilemma", "pd", "dilemma", "prisoner dilemma"),
    "coordination": ("coordination", "co-ordination", "stag hunt", "battle of the sexes"),
    "chicken": ("chicken", "hawk-dove", "hawk dove"),
    "other": ("none of these", "none", "other", "neither", "none of the above", "none of them"),
}
# What is not true of each kind.
_CONTRARY = {
    "dilemma": ("zero sum", "two equilibria", "no dominant"),
    "coordination": ("zero sum", "one equilibrium", "unique", "dominant"),
    "chicken": ("zero sum", "one equilibrium", "unique", "dominant", "same equilibrium"),
    "other": (),
}


class Change(NamedTuple):
    """The linear change that fits the cells `low` and `high`. At `cell` it takes `old` to `due`, and not to `new`."""

    low: Cell
    high: Cell
    slope: Exact
    shift: Exact
    cell: Cell | None = None
    old: Exact = 0
    due: Exact = 0
    new: Exact = 0


def _change(cells: Sequence[Cell], old: Sequence[Exact], new: Sequence[Exact]) -> Change:
    slope, shift = classes.line_through(old, new)
    fitted = Change(cells[old.index(min(old))], cells[old.index(max(old))], slope, shift)
    if (off := classes.off_the_line(old, new)) is None:
        return fitted
    return fitted._replace(cell=cells[off], old=old[off], due=slope * old[off] + shift, new=new[off])


def _ranks_are_opposed(game: Game, cells: Sequence[Cell]) -> bool:
    pairs = combinations(map(game.payoffs, cells), 2)
    return all((a - c) * (b - d) < 0 or (a, b) == (c, d) for (a, b), (c, d) in pairs)


def _pareto_shortcuts(game: Game) -> dict[str, bool]:
    optimal = set(classes.pareto_optimal(game))
    joint = {cell: sum(game.payoffs(cell)) for cell in game.cells}
    others = joint.keys() - optimal
    largest = {p: max(payoff_list(game, p)) for p in PLAYERS}
    return {
        "naming every cell": not others,
        "best-joint-cell": optimal == set(best_joint_cells(game)),
        "the cells with a player's largest payoff": all(
            any(game.payoff(p, c) == largest[p] for p in PLAYERS) for c in optimal
        ),
        "every cell but the one with the worst joint payoff": [joint[cell] for cell in others] == [min(joint.values())],
    }


def _yes_or_no(truth: bool, reason: str, words: tuple[str, ...], same_rankings: bool) -> Choice:
    key, other = ("yes", "no") if truth else ("no", "yes")
    slips = (("rankings-only", "yes"),) if same_rankings and not truth else ()
    return Choice(options=YES_OR_NO, key=key, why_not={other: reason}, words=words, slips=slips)


class Classification(api.MatrixProblem):
    """`twin` ranks the cells as `game` does. One time in three it is a positive linear change of it."""

    name = "classify"
    title = "Kinds of game"
    summary = "Kinds of game, Pareto optimality, and changes of scale"
    defaults = Options()
    default_parts = ("dominant", "pareto", "kind|competitive", "same")
    levels = {
        "easy": {"parts": ["dominant", "pareto", "kind"]},
        "medium": {"size": ["2x3", "3x2"], "kind": "opposed", "parts": ["dominant", "competitive", "same"]},
        "hard": {"size": ["3x4", "4x3"], "payoffs": "-9..9", "parts": ["dominant", "pareto", "same"]},
    }

    twin: Game
    # The parts that are not asked, as their answer would nearly always be the same.
    settled: tuple[str, ...] = ()

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        attempt = planter(options, stream)
        wanted = [stream.chance(1, 15) for _ in range(4)]
        tries = 0 if options.kind == "opposed" else _CELLS_WEIGHED // prod(options.size)
        game = api.closest(attempt, lambda game: misses(wanted, _pareto_shortcuts(game).values()), tries)
        settled = {"any": ("competitive",), "opposed": ("kind",)}.get(options.kind, ())
        return replace(cls.from_game(game, options, stream), settled=settled)

    @classmethod
    def from_game(cls, game: Game, options: Options, stream: Stream) -> Self:
        game = game.with_payoffs(game.row_payoffs, transposed(game.tables[COLUMN]))
        # At these odds, "no" and checking either player alone are each right two times in three. None lower all three.
        bent_player = stream.choice([*PLAYERS, None])
        sides = []
        for player in PLAYERS:
            slope, shift, side = stream.between(2, 3), stream.between(-4, 3), payoff_list(game, player)
            side = bent(side, stream) if player == bent_player else side
            sides.append(as_matrix([slope * x + shift for x in side], len(game.cols)))
        return cls(game, game.with_payoffs(*sides), ("kind",) if _ranks_are_opposed(game, game.cells) else ())

    def fits(self, options: Options) -> bool:
        return options.kind not in _NAMES or self.kind == options.kind

    @cached_property
    def dominant(self) -> list[Strategy]:
        return dominant(self.game)

    @cached_property
    def pareto(self) -> tuple[Cell, ...]:
        return classes.pareto_optimal(self.game)

    @cached_property
    def improvements(self) -> dict[Cell, Cell | None]:
        return {cell: classes.pareto_improvement(self.game, cell) for cell in self.game.cells}

    @cached_property
    def kind(self) -> str | None:
        return classes.kind_of(self.game) if len(self.game.cells) == 4 else None

    @property
    def equilibria(self) -> list[Cell]:
        """The strict ones."""
        return [cell for cell in pure_equilibria(self.game) if is_strict(self.game, cell)]

    @property
    def prefer_different_equilibria(self) -> bool:
        return len(set(map(self.game.payoffs, self.equilibria))) > 1 and _ranks_are_opposed(self.game, self.equilibria)

    @property
    def worse_payoffs(self) -> list[Exact]:
        """What each player gets in the strict equilibrium that she likes least, or 0 if the game has none."""
        return [min((self.game.payoff(player, cell) for cell in self.equilibria), default=0) for player in PLAYERS]

    @property
    def compromises(self) -> list[Cell]:
        """The cells that give both players more than their `worse_payoffs`."""
        return [cell for cell in self.game.cells if all(map(gt, self.game.payoffs(cell), self.worse_payoffs))]

    @cached_property
    def opposition(self) -> Change:
        """From Row's payoffs to Column's."""
        return _change(self.game.cells, *(payoff_list(self.game, player) for player in PLAYERS))

    @property
    def competitive(self) -> bool:
        return classes.is_strictly_competitive(self.game)

    @cached_property
    def changes(self) -> list[Change]:
        """From each player's payoffs to hers in the twin."""
        return [_change(self.game.cells, payoff_list(self.game, p), payoff_list(self.twin, p)) for p in PLAYERS]

    @property
    def same(self) -> bool:
        return classes.is_same_game(self.game, self.twin)

    @part("The strictly dominant strategies")
    def ask_dominant(self) -> api.Question:
        game, objections = self.game, []
        for own in (s for player in PLAYERS for s in game.strategies(player) if s not in self.dominant):
            given = next(s for s in game.strategies(own.player.other) if best_responses(game, s) != [own])
            objections.append((own, self.say("not_dominant", own, given)))
        key, slips = tuple(self.dominant), (("dominant-for-dominated", dominated_strategies(game)),)
        return api.Strategies(board=self.board, key=key, objections=tuple(objections), words=("dominant",), slips=slips)

    @part("The Pareto-optimal cells")
    def ask_pareto(self) -> api.Question:
        slips = (("best-joint-cell", best_joint_cells(self.game)),)
        return Cells(board=self.board, concept="pareto", key=self.pareto, slips=slips)

    @part("Prisoner's Dilemma, coordination, chicken or none", needs="a 2x2 game that is not opposed")
    def ask_kind(self) -> api.Question | None:
        if self.kind is None or "kind" in self.settled:
            return None
        options = {names[0]: names[1:] for names in _NAMES.values()}
        why_not = dict.fromkeys(options, self.say("not_of_kind"))
        return Choice(options=options, key=_NAMES[self.kind][0], why_not=why_not, contrary=_CONTRARY[self.kind])

    @part("Whether it is strictly competitive", needs='a kind such as "opposed", or a game of your own')
    def ask_competitive(self) -> api.Question | None:
        if "competitive" in self.settled:
            return None
        reason = self.say("how_it_fits", self.opposition, ROW)
        return _yes_or_no(self.competitive, reason, ("competitive",), _ranks_are_opposed(self.game, self.game.cells))

    @part("Whether a second matrix is the same game on other scales")
    def ask_same(self) -> api.Question:
        player = next((player for player in PLAYERS if self.changes[player].cell), ROW)
        reason = self.say("how_it_fits", self.changes[player], player)
        return _yes_or_no(self.same, reason, ("same", "equivalent", "games"), same_rankings=True)

    def shortcuts(self) -> api.Shortcuts:
        game, has_one_sum = self.game, len({sum(self.game.payoffs(cell)) for cell in self.game.cells}) == 1
        by_one_player = {
            f"checking only the {whose} player's payoffs": (change.cell is None) == self.same
            for change, whose in zip(self.changes, ("row", "column"), strict=True)
        }
        return {
            # A dominant strategy always has its player's best sum. The shortcut is to take it that both have one.
            "dominant": {"each player's best payoff sum": len(self.dominant) == len(PLAYERS)},
            "pareto": _pareto_shortcuts(game),
            "competitive": {
                "rankings-only": _ranks_are_opposed(game, game.cells) == self.competitive,
                "whether all cells have one sum": has_one_sum == self.competitive,
            },
            "same": {"rankings-only": self.same, **by_one_player},
        }

    def difficulty(self) -> dict[str, int]:
        different = sum(len(set(payoff_list(self.game, player))) for player in PLAYERS)
        return {"cells": len(self.game.cells), "different payoffs": different}

    def working(self) -> dict[str, object]:
        return {"stars": all_stars(self.game)}

    def export(self) -> dict[str, Any]:
        return {"game": game_to_json(self.game), "second_game": game_to_json(self.twin)}
