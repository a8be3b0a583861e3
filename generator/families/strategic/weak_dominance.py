"""Games in which deleting weakly dominated strategies depends on the order, and loses an equilibrium."""

from dataclasses import dataclass
from operator import le

from generator import settings
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.payoff_sums import are_each_players_weakest, are_weakest
from generator.planting.pieces import every_game, random_matrix, shuffled_game
from generator.planting.shortcuts import best_joint_cells
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.settings import Range, Size, setting
from generator.stream import Stream
from grader.judges import AnyQuestion, reasons
from grader.judges.general import Strategies
from grader.judges.mistakes import misread_dominations, misread_games
from grader.judges.sets import Cells, Dominated
from grader.judges.weak_order import WEAK_WORDS, WeakOrder
from grader.reading.dominations import Step
from inputs.errors import InputError
from solver.formats.game_files import Source, as_game
from solver.strategic.dominance import (
    Deletion,
    Remaining,
    dominated,
    dominated_strategies,
    iterated_deletion,
    weak_endings,
)
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Game, Player

_LONGEST_SIDE = 5
_LARGEST_OWN = 6
_LINES_TRIED = 30
_GAMES_TRIED = 50


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(3, 3), settings.size, "Rows x columns, from 2x2 to 5x5")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")


def check(options: Options) -> None:
    if max(options.size) > _LONGEST_SIDE:
        raise InputError(f'two orders are hard to compare in a {options.size} game. Set size to "5x5" or smaller.')


def _lines(size: Size, payoffs: Range, stream: Stream, *, strict: bool, lowest: bool) -> list[list[int]]:
    """The first line is the second, lowered a little everywhere or in places. With `lowest`, it has the lowest sum."""

    def attempt() -> list[list[int]]:
        lines = random_matrix(Size(size.rows - 1, size.cols), payoffs, stream)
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

    return closest(attempt, distance, _LINES_TRIED * (size.rows > 2))


def plant(options: Options, stream: Stream) -> Game:
    """Each player has a weakly dominated strategy, and mostly one of the two is strictly dominated."""
    size = options.size
    strict = stream.choice(PLAYERS) if lot(5, 6, stream) else None
    lowest = [lot(1, size[player], stream) for player in PLAYERS]
    wanted = [lot(1, 2 * size.rows * size.cols, stream) for _ in range(5)]

    def fresh(p: Player) -> list[list[int]]:
        return _lines(Size(size[p], size[p.other]), options.payoffs, stream, strict=p is strict, lowest=lowest[p])

    tables = list(map(fresh, PLAYERS))

    def attempt() -> Game:
        """Lines are slow to draw, so mostly the same ones are laid across each other in a new way."""
        if lot(1, 2, stream):
            player = stream.choice(PLAYERS)
            tables[player] = fresh(player)
        rows, columns = (stream.shuffled(lines) for lines in tables)
        return shuffled_game(size, stream, rows, list(zip(*columns, strict=True)))

    def distance(game: Game) -> int:
        found = list(_lost_shortcuts(game).values())
        # A loss after round 1 is the hardest to come by, so it counts twice.
        return _survives_misreading(game) + misses(wanted, found) + (wanted[-1] != found[-1])

    return closest(attempt, distance, _GAMES_TRIED, lambda game: confirms(options, game))


def _lost_shortcuts(game: Game) -> dict[str, bool]:
    lost, weakly = set(_lost(game)), dominated_strategies(game, weak=True)
    joint = {cell: sum(game.payoffs(cell)) for cell in pure_equilibria(game)}
    kept = [joint[cell] for cell in joint.keys() - lost]
    return {
        "the cell with the best joint payoff": bool(lost) and lost <= set(best_joint_cells(game)),
        "every pure equilibrium": not kept,
        "every equilibrium but the one with the best joint payoff": kept == sorted(joint.values())[-1:],
        "the equilibrium with the worst joint payoff": [joint[cell] for cell in lost] == sorted(joint.values())[:1],
        "stopping after round 1": lost.isdisjoint(Remaining.all_of(game).without(weakly).cells),
    }


def _survives_misreading(game: Game) -> bool:
    """Whether the wrong player's payoffs show the same weakly dominated strategies."""
    weakly = dominated_strategies(game, weak=True)
    return any(dominated_strategies(misread, weak=True) == weakly for _, misread in misread_games(game))


def _lost(game: Game) -> tuple[Cell, ...]:
    survivors = iterated_deletion(game, weak=True).survivors.cells
    return tuple(cell for cell in pure_equilibria(game) if cell not in survivors)


def confirms(options: Options, game: Game) -> bool:
    differ = dominated_strategies(game, weak=True) != dominated_strategies(game, weak=False)
    return differ and bool(_lost(game)) and len(weak_endings(game)) > 1


def read(source: Source) -> Game:
    game = as_game(source)
    if len(game.rows) + len(game.cols) > 2 * _LARGEST_OWN:
        raise InputError(f"every order is tried, in games up to {_LARGEST_OWN}x{_LARGEST_OWN}. Use a smaller game.")
    return game


def _orders(game: Game) -> list[tuple[Remaining, tuple[Deletion, ...]]]:
    """Two that end differently, if there are two. The smallest endings show the difference best."""
    return sorted(weak_endings(game).items(), key=lambda ending: len(ending[0].cells))[:2]


def shortcuts(game: Game) -> Shortcuts:
    weakly, strictly = dominated_strategies(game, weak=True), dominated_strategies(game, weak=False)
    endings = [[deletion.strategy for deletion in order] for order in weak_endings(game).values()]
    by_order = {
        "deleting only the strategy with the lowest payoff sum": any(
            len(gone) == 1 and are_weakest(game, gone) for gone in endings
        ),
        "deleting each player's lowest payoff sum": any(are_each_players_weakest(game, gone) for gone in endings),
    }
    return {
        "strictly_dominated": {"the lowest payoff sums": are_weakest(game, strictly)},
        "weakly_dominated": {
            "the lowest payoff sums": are_weakest(game, weakly),
            "each player's lowest payoff sum": are_each_players_weakest(game, weakly),
            "wrong-players-payoffs": _survives_misreading(game),
        },
        "order": by_order,
        "other_order": by_order,
        "lost": _lost_shortcuts(game),
    }


def difficulty(game: Game) -> dict[str, int]:
    return {
        "cells": len(game.cells),
        "weakly dominated strategies": len(dominated(game, weak=True)),
        "different results of weak deletion": len(weak_endings(game)),
    }


def questions(game: Game, style: Style) -> dict[str, AnyQuestion]:
    board, everything = style.board(game), Remaining.all_of(game)
    weakly, strictly = dominated_strategies(game, weak=True), dominated_strategies(game, weak=False)
    asked: dict[str, AnyQuestion] = {
        "strictly_dominated": Dominated(board=board, key=strictly, traps=(("weak-for-strict", weakly),)),
        "weakly_dominated": Strategies(
            board=board,
            key=weakly,
            objections=tuple(
                (s, reasons.not_weakly_dominated(board, s, everything)) for s in everything.without(weakly).strategies
            ),
            hint="A strategy that is strictly dominated is weakly dominated too.",
            words=WEAK_WORDS,
            dominators=True,
            slips=(
                ("strict-for-weak", strictly),
                *((name, dominated_strategies(g, weak=True)) for name, g in misread_dominations(game)),
            ),
        ),
    }
    for part, other, (_, order) in zip(("order", "other_order"), ("other_order", "order"), _orders(game), strict=False):
        asked[part] = WeakOrder(board=board, key=tuple(Step(deletion.strategy) for deletion in order), unlike=other)
    return asked | {"lost": Cells(board=board, concept="lost", key=_lost(game))}


def working(game: Game, style: Style) -> dict[str, object]:
    return {
        "strict": dominated(game),
        "weak": dominated(game, weak=True),
        "orders": _orders(game),
        "elimination": iterated_deletion(game, weak=True),
        "equilibria": pure_equilibria(game),
        "lost": _lost(game),
    }


FAMILY = Family(
    name="weak-dominance",
    summary="Weak against strict domination, and what weak deletion gets wrong",
    title="Weak dominance",
    order=30,
    defaults=Options(),
    drawn=Game,
    parts={
        "strictly_dominated": "The strictly dominated strategies",
        "weakly_dominated": "The weakly dominated strategies",
        "order": "Any complete order of weak deletion",
        "other_order": "An order that ends differently; needs a game that has one",
        "lost": "The pure equilibria that weak deletion loses",
    },
    default_parts=("strictly_dominated", "weakly_dominated", "order", "other_order", "lost"),
    levels={
        "easy": {"size": ["2x3", "3x2"], "parts": ["strictly_dominated", "weakly_dominated"]},
        "medium": {"size": "3x3", "parts": ["weakly_dominated", "order", "lost"]},
        "hard": {"size": "4x4", "parts": ["order", "other_order", "lost"]},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    candidates=lambda options, stream: every_game(options.size, options.payoffs, False, stream),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=read,
)
