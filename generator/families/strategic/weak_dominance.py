"""Games in which deleting weakly dominated strategies depends on the order, and loses an equilibrium."""

from collections.abc import Iterator
from functools import cached_property
from operator import le
from typing import Self

from generator import api
from generator.api import Game, InputError, Range, Size, Stream, part, setting
from generator.planting.odds import misses
from generator.planting.payoff_sums import are_each_players_weakest, are_weakest
from generator.planting.pieces import every_game
from generator.planting.shortcuts import best_joint_cells
from generator.settings import payoffs_setting
from grader.answers.dominations import Step
from grader.judges import reasons
from grader.judges.mistakes import misread_dominations, misread_games
from grader.judges.sets import Cells, Dominated
from grader.judges.weak_order import WEAK_WORDS, WeakOrder
from solver.formats.game_files import Source, as_game
from solver.strategic.dominance import (
    Deletion,
    Elimination,
    Remaining,
    dominated,
    dominated_strategies,
    iterated_deletion,
    weak_endings,
)
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Player, Strategy

_LONGEST_SIDE = 5
_LARGEST_OWN = 6
_LINES_TRIED = 30
_GAMES_TRIED = 50


class Options(api.Settings):
    size: Size = setting(Size(3, 3), api.size, "Rows x columns, from 2x2 to 5x5")
    payoffs: Range = payoffs_setting()

    def check(self) -> None:
        if max(self.size) > _LONGEST_SIDE:
            raise InputError(f'two orders are hard to compare in a {self.size} game. Set size to "5x5" or smaller.')


def _lines(size: Size, payoffs: Range, stream: Stream, *, strict: bool, lowest: bool) -> list[list[int]]:
    """The first line is the second, lowered a little everywhere or in places. With `lowest`, it has the lowest sum."""

    def attempt() -> list[list[int]]:
        lines = api.random_matrix(Size(size.rows - 1, size.cols), payoffs, stream)
        lines.insert(0, list(lines[0]))
        places = stream.shuffled(range(size.cols))
        if not strict:  # a tie at the top, where an equilibrium can be lost
            lines[0][places[0]] = lines[1][places[0]] = max(line[places[0]] for line in lines)
        for j in places if strict else places[stream.between(1, size.cols - 1) :]:
            gap = stream.between(1, max(payoffs.levels // 3, 1))
            lines[1][j] = stream.between(payoffs.low + gap, payoffs.high)
            lines[0][j] = lines[1][j] - gap
        return lines

    def distance(lines: list[list[int]]) -> int:
        others = any(all(map(le, low, high)) for low in lines[1:] for high in lines if low is not high)
        return 2 * others + ((sum(lines[0]) == min(map(sum, lines))) != lowest)

    return api.closest(attempt, distance, _LINES_TRIED if size.rows > 2 else 0)


class WeakDominance(api.MatrixProblem):
    name = "weak-dominance"
    title = "Weak dominance"
    summary = "Weak against strict domination, and what weak deletion gets wrong"
    defaults = Options()
    levels = {
        "easy": {"size": ["2x3", "3x2"], "parts": ["strictly_dominated", "weakly_dominated"]},
        "medium": {"size": "3x3", "parts": ["weakly_dominated", "order", "lost"]},
        "hard": {"size": "4x4", "parts": ["order", "other_order", "lost"]},
    }

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "WeakDominance":
        """Each player has a weakly dominated strategy, and mostly one of the two is strictly dominated."""
        size = options.size
        strict = stream.choice(PLAYERS) if stream.chance(5, 6) else None
        lowest = [stream.chance(1, count) for count in size]
        wanted = [stream.chance(1, 2 * size.rows * size.cols) for _ in range(5)]

        def fresh(p: Player) -> list[list[int]]:
            return _lines(Size(size[p], size[p.other]), options.payoffs, stream, strict=p is strict, lowest=lowest[p])

        tables = list(map(fresh, PLAYERS))

        def attempt() -> WeakDominance:
            """Lines are slow to draw, so mostly the same ones are laid across each other in a new way."""
            if stream.chance(1, 2):
                player = stream.choice(PLAYERS)
                tables[player] = fresh(player)
            rows, columns = (stream.shuffled(lines) for lines in tables)
            return cls(api.shuffled_game(size, stream, rows, list(zip(*columns, strict=True))))

        def distance(drawn: WeakDominance) -> int:
            found = list(drawn.lost_shortcuts().values())
            # A loss after round 1 is the hardest to come by, so it counts twice.
            return drawn.survives_misreading() + misses(wanted, found) + (wanted[-1] != found[-1])

        return api.closest(attempt, distance, _GAMES_TRIED, lambda drawn: drawn.fits(options))

    @classmethod
    def candidates(cls, options: Options, stream: Stream) -> Iterator[Self]:
        return map(cls, every_game(options.size, options.payoffs, False, stream))

    @staticmethod
    def read(source: Source) -> Game:
        game = as_game(source)
        if len(game.rows) + len(game.cols) > 2 * _LARGEST_OWN:
            raise InputError(f"every order is tried, in games up to {_LARGEST_OWN}x{_LARGEST_OWN}. Use a smaller game.")
        return game

    def fits(self, options: Options) -> bool:
        return self.weakly_dominated != dominated_strategies(self.game) and bool(self.lost) and len(self.endings) > 1

    @cached_property
    def weakly_dominated(self) -> tuple[Strategy, ...]:
        return dominated_strategies(self.game, weak=True)

    @cached_property
    def elimination(self) -> Elimination:
        return iterated_deletion(self.game, weak=True)

    @cached_property
    def equilibria(self) -> tuple[Cell, ...]:
        return pure_equilibria(self.game)

    @property
    def lost(self) -> tuple[Cell, ...]:
        survivors = self.elimination.survivors.cells
        return tuple(cell for cell in self.equilibria if cell not in survivors)

    @cached_property
    def endings(self) -> list[tuple[Remaining, tuple[Deletion, ...]]]:
        """Each ending with an order that leaves it. The smallest come first, as they show the difference best."""
        return sorted(weak_endings(self.game).items(), key=lambda ending: len(ending[0].cells))

    @part("The strictly dominated strategies")
    def ask_strictly_dominated(self) -> api.Question:
        traps = (("weak-for-strict", self.weakly_dominated),)
        return Dominated(board=self.board, key=dominated_strategies(self.game), traps=traps)

    @part("The weakly dominated strategies")
    def ask_weakly_dominated(self) -> api.Question:
        game, board, key, everything = self.game, self.board, self.weakly_dominated, Remaining.all_of(self.game)
        misread = ((name, dominated_strategies(each, weak=True)) for name, each in misread_dominations(game))
        return api.Strategies(
            board=board,
            key=key,
            objections=tuple(
                (s, reasons.not_weakly_dominated(board, s, everything)) for s in everything.without(key).strategies
            ),
            words=WEAK_WORDS,
            dominators=True,
            slips=(("strict-for-weak", dominated_strategies(game)), *misread),
        )

    @part("Any complete order of weak deletion")
    def ask_order(self) -> api.Question:
        return self._order(0, unlike="other_order")

    @part("An order that ends differently", needs="a game that has one")
    def ask_other_order(self) -> api.Question | None:
        return self._order(1, unlike="order") if len(self.endings) > 1 else None

    def _order(self, place: int, unlike: str) -> WeakOrder:
        _, deletions = self.endings[place]
        return WeakOrder(board=self.board, key=tuple(Step(each.strategy) for each in deletions), unlike=unlike)

    @part("The pure equilibria that weak deletion loses")
    def ask_lost(self) -> api.Question:
        return Cells(board=self.board, concept="lost", key=self.lost)

    def lost_shortcuts(self) -> dict[str, bool]:
        game, lost = self.game, set(self.lost)
        joint = {cell: sum(game.payoffs(cell)) for cell in self.equilibria}
        kept = [joint[cell] for cell in joint.keys() - lost]
        return {
            "the cell with the best joint payoff": bool(lost) and lost <= set(best_joint_cells(game)),
            "every pure equilibrium": not kept,
            "every equilibrium but the one with the best joint payoff": kept == sorted(joint.values())[-1:],
            "the equilibrium with the worst joint payoff": [joint[cell] for cell in lost] == sorted(joint.values())[:1],
            "stopping after round 1": lost.isdisjoint(Remaining.all_of(game).without(self.weakly_dominated).cells),
        }

    def survives_misreading(self) -> bool:
        """Say whether the wrong player's payoffs show the same weakly dominated strategies."""
        return self.weakly_dominated in (dominated_strategies(each, weak=True) for _, each in misread_games(self.game))

    def shortcuts(self) -> api.Shortcuts:
        game, weakly = self.game, self.weakly_dominated
        endings = [[deletion.strategy for deletion in order] for _, order in self.endings]
        by_order = {
            "deleting only the strategy with the lowest payoff sum": any(
                len(gone) == 1 and are_weakest(game, gone) for gone in endings
            ),
            "deleting each player's lowest payoff sum": any(are_each_players_weakest(game, gone) for gone in endings),
        }
        return {
            "strictly_dominated": {"the lowest payoff sums": are_weakest(game, dominated_strategies(game))},
            "weakly_dominated": {
                "the lowest payoff sums": are_weakest(game, weakly),
                "each player's lowest payoff sum": are_each_players_weakest(game, weakly),
                "wrong-players-payoffs": self.survives_misreading(),
            },
            "order": by_order,
            "other_order": by_order,
            "lost": self.lost_shortcuts(),
        }

    def difficulty(self) -> dict[str, int]:
        return {
            "cells": len(self.game.cells),
            "weakly dominated strategies": len(self.weakly_dominated),
            "different results of weak deletion": len(self.endings),
        }

    def working(self) -> dict[str, object]:
        return {"strict": dominated(self.game), "weak": dominated(self.game, weak=True), "orders": self.endings[:2]}
