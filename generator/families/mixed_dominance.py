"""Games in which one strategy is dominated, and only by a mix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations
from operator import lt

from generator import settings
from generator.family import Family, Shortcuts
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.payoff_sums import are_each_players_weakest, are_weakest
from generator.planting.pieces import every_game, first_found, random_matrix, shuffled_game
from generator.settings import Range, Size, setting
from generator.stream import Stream
from generator.style import Style
from grader.board import Board
from grader.kinds import AnyQuestion
from grader.kinds.general import Strategies
from grader.kinds.mixes import DominatingMix
from solver.dominance import Remaining, dominated, dominated_strategies, dominators, iterated_deletion
from solver.errors import InputError
from solver.exact import Exact
from solver.game import PLAYERS, ROW, Game, Strategy
from solver.mixes import Mix, as_mix, deletion_by_mixes, dominating_mix, dot, optimal_mix, support

_MIX_WORDS = ("mix", "mixed", "mixture")
_WEIGHTS = ((1, 1), (1, 2), (1, 3), (2, 3))
_LINES_TRIED = 150
_GAMES_TRIED = 30


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(3, 3), settings.size, "From 3x2 or 2x3 to 4x4")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")


def check(options: Options) -> None:
    if not 3 <= max(options.size) <= 4:
        raise InputError('a mix needs two strategies besides the one that it dominates. Set size from "3x2" to "4x4".')
    if options.payoffs.levels < 7:
        raise InputError('a mix needs room between the payoffs. Set payoffs = "0..6" or wider.')


_deleted = lru_cache(maxsize=16)(deletion_by_mixes)


def _lines(size: Size, payoffs: Range, stream: Stream) -> list[list[int]] | None:
    """The first lies just below a mix of the next two, and no line is below another."""
    (a, b), lines = stream.choice(_WEIGHTS), random_matrix(Size(size.rows - 1, size.cols), payoffs, stream)
    lines.insert(0, [(a * x + b * y - 1) // (a + b) for x, y in zip(lines[0], lines[1], strict=True)])
    return lines if min(lines[0]) >= payoffs.low and not _has_dominated(lines) else None


def _has_dominated(lines: Sequence[Sequence[int]]) -> bool:
    return any(all(map(lt, low, high)) for low, high in permutations(lines, 2))


def _has_just_one_dominated(lines: list[list[int]]) -> bool:
    game = Game.numbered(tuple(map(tuple, lines)))
    return not any(dominating_mix(game, strategy, Remaining.all_of(game)) for strategy in game.strategies(ROW)[1:])


def _tells(lines: Sequence[Sequence[Exact]], position: int) -> tuple[bool, bool, bool]:
    """Whether a line has the lowest sum, has the lowest best payoff, and lies below an even mix of two others."""
    own, others = lines[position], [*lines[:position], *lines[position + 1 :]]
    by_halves = any(all(x + y > 2 * z for x, y, z in zip(*two, own, strict=True)) for two in combinations(others, 2))
    return sum(own) <= min(map(sum, others)), max(own) <= min(map(max, others)), by_halves


def plant(options: Options, stream: Stream) -> Game:
    """Where it can, the first deletion leads on to just as many more as in other games of its size."""
    size, payoffs = options.size, options.payoffs
    player = stream.choice([player for player in PLAYERS if size[player] > 2])
    # It cannot have the highest sum, so the lowest is one of fewer possibilities than it seems.
    wanted = [lot(2, 2 * size[player] - 1, stream), lot(1, size[player], stream), lot(1, 10, stream)]
    shape = Size(size[player], size[player.other])
    own = closest(
        lambda: _lines(shape, payoffs, stream),
        lambda lines: misses(wanted, _tells(lines, 0)),
        _LINES_TRIED,
        _has_just_one_dominated,
    )

    def attempt() -> Game:
        other = first_found(
            lambda: random_matrix(Size(shape.cols, shape.rows), payoffs, stream), lambda each: not _has_dominated(each)
        )
        rows, columns = (own, other) if player is ROW else (other, own)
        return shuffled_game(size, stream, rows, list(zip(*columns, strict=True)))

    by_sums = wanted[0] and lot(1, size[player.other], stream)

    def distance(game: Game) -> int:
        rounds = _deleted(game)[0]
        is_telling = are_each_players_weakest(game, [strategy for deletions in rounds for strategy in deletions])
        return 2 * abs(len(rounds) - (2 if min(size) > 2 else 3)) + (is_telling != by_sums)

    return closest(attempt, distance, _GAMES_TRIED, lambda game: confirms(options, game))


def confirms(options: Options, game: Game) -> bool:
    return not dominated(game) and [len(deletions) for deletions in _deleted(game)[0][:1]] == [1]


def _simple_mix(game: Game, strategy: Strategy, found: Mix, remaining: Remaining) -> Mix:
    """A dominating mix with a small denominator, near the one that the solver found."""
    table = game.tables[strategy.player]
    for denominator in range(1, 13):
        weights = [(2 * share * denominator + 1) // 2 for share in found]
        mix = as_mix(weights) if any(weights) else found
        if all(
            dot(mix, [line[j] for line in table]) > table[strategy.position][j]
            for j in remaining[strategy.player.other]
        ):
            return mix
    return found


def _rounds(game: Game) -> list[list[dict[str, object]]]:
    rounds, remaining = [], Remaining.all_of(game)
    for deletions in _deleted(game)[0]:
        steps: list[dict[str, object]] = []
        for strategy, found in deletions.items():
            mix, player = _simple_mix(game, strategy, found, remaining), strategy.player
            entries = [
                [game.entry(player, s.against(j)) for s in game.strategies(player)] for j in remaining[player.other]
            ]
            pairs = [(dot(mix, line), line[strategy.position]) for line in entries]
            steps.append(
                {"strategy": strategy, "mix": [(mix[i], Strategy(player, i)) for i in support(mix)], "pairs": pairs}
            )
        rounds.append(steps)
        remaining = remaining.without(deletions)
    return rounds


def _defence(board: Board, strategy: Strategy, remaining: Remaining) -> str:
    """A belief to which `strategy` is a best response, which shows that nothing dominates it."""
    game, player = board.game, strategy.player
    table, against = game.tables[player], remaining[player.other]
    _, mix = optimal_mix([[table[strategy.position][j] - table[i][j] for i in remaining[player]] for j in against])
    shares = dict(zip(against, mix, strict=True))
    belief = board.mix(player.other, [shares.get(j, 0) for j in range(len(table[0]))])
    return f"{board.strategy(strategy)} is a best response to {belief.removeprefix('1 ')}."


def _targets(game: Game) -> dict[Strategy, Mix]:
    everything = Remaining.all_of(game)
    found = {s: mix for s in everything.strategies if (mix := dominating_mix(game, s, everything))}
    only_by_mix = [strategy for strategy in found if not dominators(game, strategy, everything)]
    return {s: _simple_mix(game, s, found[s], everything) for s in only_by_mix if s.player is only_by_mix[0].player}


def shortcuts(game: Game) -> Shortcuts:
    rounds = _deleted(game)[0]
    first = list(rounds[0]) if rounds else []
    tells = [_tells(game.tables[s.player], s.position) for s in first] or [(False, False, False)]
    lowest_sum, lowest_best, by_halves = map(all, zip(*tells, strict=True))
    gone = [strategy for deletions in rounds for strategy in deletions]
    return {
        "dominated": {"its player's lowest payoff sum": lowest_sum, "its player's lowest best payoff": lowest_best},
        "mix": {"half and half": by_halves},
        "rationalizable": {
            "all but the lowest payoff sums": are_weakest(game, gone),
            "all but each player's lowest payoff sum": are_each_players_weakest(game, gone),
        },
    }


def difficulty(game: Game) -> dict[str, int]:
    rounds = _deleted(game)[0]
    return {"cells": len(game.cells), "rounds": len(rounds), "deletions": sum(map(len, rounds))}


def questions(game: Game, style: Style) -> dict[str, AnyQuestion]:
    board, everything = style.board(game), Remaining.all_of(game)
    rounds, survivors = _deleted(game)
    first = tuple(rounds[0]) if rounds else ()
    by_pure = dominated_strategies(game)
    after_first = tuple(everything.without(first).strategies)
    asked: dict[str, AnyQuestion] = {
        "dominated": Strategies(
            board=board,
            key=first,
            objections=tuple((s, _defence(board, s, everything)) for s in after_first),
            hint="Look for a strategy that is never a best response, and try mixes of the others.",
            words=_MIX_WORDS,
            dominators=True,
            slips=(("mixed-dominators-missed", by_pure),),
        )
    }
    if targets := _targets(game):
        strategy, mix = next(iter(targets.items()))
        asked["mix"] = DominatingMix(
            board=board, player=strategy.player, key=mix, targets=tuple(s.position for s in targets)
        )
    asked["rationalizable"] = Strategies(
        board=board,
        key=tuple(survivors.strategies),
        objections=tuple(
            (s, f"{board.strategy(s)} is dominated in round {n}.") for n, each in enumerate(rounds, 1) for s in each
        ),
        hint="A strategy stays if it is a best response to some mix of the other's remaining strategies.",
        words=("rationalizable", "rationalisable", "survive", "survives", "remain"),
        slips=(
            ("mixed-dominators-missed", tuple(iterated_deletion(game).survivors.strategies)),
            ("stopped-too-soon", after_first),
        ),
    )
    return asked


FAMILY = Family(
    name="mixed-dominance",
    summary="Domination by a mix, and rationalizable strategies",
    defaults=Options(),
    drawn=Game,
    parts={
        "dominated": "The strategies that a pure strategy or a mix dominates",
        "mix": "Any mix that dominates; needs a strategy that only a mix dominates",
        "rationalizable": "What survives iterated deletion with mixes as dominators",
    },
    default_parts=("dominated", "mix", "rationalizable"),
    levels={
        "easy": {"size": ["3x2", "2x3"], "parts": ["dominated", "mix"]},
        "medium": {"size": ["4x3", "3x4"], "parts": ["dominated", "mix"]},
        "hard": {"size": "4x4"},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    candidates=lambda options, stream: every_game(options.size, options.payoffs, False, stream),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=lambda game, style: {
        "rounds": _rounds(game),
        "targets": _targets(game),
        "survivors": _deleted(game)[1],
    },
)
