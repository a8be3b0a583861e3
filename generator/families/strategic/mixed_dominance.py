"""Games in which one strategy is dominated, and only by a mix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations
from operator import lt

from generator import settings
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.payoff_sums import are_each_players_weakest, are_weakest
from generator.planting.pieces import every_game, first_found, random_matrix, shuffled_game
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.settings import Range, Size, setting
from generator.stream import Stream
from grader.board import Board
from grader.judges import AnyQuestion
from grader.judges.general import Strategies
from grader.judges.mixes import DominatingMix
from inputs.errors import InputError
from solver.exact import Exact
from solver.strategic.dominance import Remaining, dominated, dominated_strategies, dominators, iterated_deletion
from solver.strategic.game import PLAYERS, ROW, Game, Strategy
from solver.strategic.mixes import Mix, as_mix, deletion_by_mixes, dominating_mix, dot, optimal_mix, support

_MIX_WORDS = ("mix", "mixed", "mixture")
# The mixes of two strategies that a student would try.
_WEIGHTS = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (4, 1), (2, 3), (3, 2))
_LINES_TRIED = 300
_GAMES_TRIED = 12

Lines = Sequence[Sequence[Exact]]


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(4, 3), settings.size, "From 3x2 or 2x3 to 4x4")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")


def check(options: Options) -> None:
    if not 3 <= max(options.size) <= 4:
        raise InputError('a mix needs two strategies besides the one that it dominates. Set size from "3x2" to "4x4".')
    if options.payoffs.levels < 7:
        raise InputError('a mix needs room between the payoffs. Set payoffs = "0..6" or wider.')


_deleted = lru_cache(maxsize=16)(deletion_by_mixes)


def _trio(weights: tuple[int, int], length: int, payoffs: Range, stream: Stream) -> Lines | None:
    """The first lies just below a mix of the next two. They cross steeply, so that few other mixes will do."""
    (a, b), two = weights, random_matrix(Size(2, length), payoffs, stream)
    for j in range(2):
        two[j][j] = payoffs.high - stream.below(payoffs.levels // 2)
        two[1 - j][j] = payoffs.low + stream.below(payoffs.levels // 2)
    two.sort(key=sum)
    lines = [[(a * x + b * y - 1) // (a + b) for x, y in zip(*two, strict=True)], *two]
    return lines if min(lines[0]) >= payoffs.low and not _has_dominated(lines) else None


def _has_dominated(lines: Lines) -> bool:
    return any(all(map(lt, low, high)) for low, high in permutations(lines, 2))


def _has_just_one_dominated(lines: Lines) -> bool:
    game = Game.numbered(tuple(map(tuple, lines)))
    return not any(dominating_mix(game, strategy, Remaining.all_of(game)) for strategy in game.strategies(ROW)[1:])


def _has_hedge(lines: Lines) -> bool:
    """Whether some line is a best response to a simple mix, but to no pure strategy."""
    columns = list(zip(*lines, strict=True))
    return any(
        all(a * x + b * y <= a * first[i] + b * second[i] for x, y in zip(first, second, strict=True))
        for i in range(len(lines))
        if all(column[i] < max(column) for column in columns)
        for first, second in combinations(columns, 2)
        for a, b in _WEIGHTS
    )


def _is_below(own: Sequence[Exact], two: Lines, weights: tuple[int, int]) -> bool:
    a, b = weights
    return all(a * x + b * y > (a + b) * z for x, y, z in zip(*two, own, strict=True))


def _tells(lines: Lines, position: int) -> tuple[bool, bool, bool]:
    """Whether a line has the lowest sum, has the lowest best payoff, and lies below an even mix of two others."""
    own, others = lines[position], [*lines[:position], *lines[position + 1 :]]
    by_halves = any(_is_below(own, two, (1, 1)) for two in combinations(others, 2))
    return sum(own) <= min(map(sum, others)), max(own) <= min(map(max, others)), by_halves


def _own_lines(shape: Size, payoffs: Range, stream: Stream, *, lowest: bool, hedged: bool) -> Lines:
    """Only the first is dominated, and by just one of the mixes that a student would try. A fourth is the hedge."""
    weights = stream.choice(_WEIGHTS)
    wanted = [lowest, lot(1, shape.rows, stream), weights == (1, 1)]

    def distance(lines: Lines) -> int:
        return sum(_is_below(lines[0], lines[1:], each) for each in _WEIGHTS) - 1 + 2 * misses(wanted, _tells(lines, 0))

    trio = closest(lambda: _trio(weights, shape.cols, payoffs, stream), distance, _LINES_TRIED, _has_just_one_dominated)
    if shape.rows == len(trio):
        return trio

    def with_fourth() -> Lines | None:
        lines = [*trio, *random_matrix(Size(1, shape.cols), payoffs, stream)]
        return None if _has_dominated(lines) else lines

    return closest(
        with_fourth,
        lambda lines: 3 * (_has_hedge(lines) != hedged) + misses(wanted, _tells(lines, 0)),
        _LINES_TRIED,
        _has_just_one_dominated,
    )


def plant(options: Options, stream: Stream) -> Game:
    """Where there is room, a hedge outlasts a second round, so that pure best responses do not settle the game."""
    size, payoffs = options.size, options.payoffs
    player = stream.choice([player for player in PLAYERS if size[player] > 2])
    shape = Size(size[player], size[player.other])
    # It cannot have the highest sum, so the lowest is one of fewer possibilities than it seems.
    lowest, hedged = lot(2, 2 * shape.rows - 1, stream), lot(11, 12, stream)
    own = _own_lines(shape, payoffs, stream, lowest=lowest, hedged=hedged)
    is_other_hedged = hedged and shape.cols >= max(shape.rows, 3)
    # A 3x3 game has room for a hedge that survives or for a second round, but not for both.
    length = 3 if min(size) == 2 else stream.between(1, 2) if size == (3, 3) else 2
    by_sums = lowest and lot(1, shape.cols, stream)

    def fits(lines: Lines) -> bool:
        leads_on = _has_dominated([line[1:] for line in lines])
        return leads_on == (length > 1) and not _has_dominated(lines) and (not is_other_hedged or _has_hedge(lines))

    def attempt() -> Game:
        other = first_found(lambda: random_matrix(Size(shape.cols, shape.rows), payoffs, stream), fits)
        rows, columns = (own, other) if player is ROW else (other, own)
        return shuffled_game(size, stream, rows, list(zip(*columns, strict=True)))

    def distance(game: Game) -> int:
        rounds, survivors = _deleted(game)
        is_telling = are_each_players_weakest(game, [strategy for deletions in rounds for strategy in deletions])
        is_settled = hedged and sum(size) > 6 and _left_by_pure_responses(game) == survivors
        return 3 * is_settled + 2 * abs(len(rounds) - length) + (is_telling != by_sums)

    return closest(attempt, distance, _GAMES_TRIED, lambda game: confirms(options, game))


def _never_best(game: Game, remaining: Remaining) -> list[Strategy]:
    """Those that are a best response to no pure strategy."""

    def is_best(strategy: Strategy, j: int) -> bool:
        table = game.tables[strategy.player]
        return all(table[strategy.position][j] >= table[i][j] for i in remaining[strategy.player])

    return [s for s in remaining.strategies if not any(is_best(s, j) for j in remaining[s.player.other])]


def _left_by_pure_responses(game: Game) -> Remaining:
    remaining = Remaining.all_of(game)
    while gone := _never_best(game, remaining):
        remaining = remaining.without(gone)
    return remaining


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


def _favours_the_largest_sum(game: Game, strategy: Strategy, weights: tuple[int, int]) -> bool:
    """Whether those weights on the two other strategies with the largest sums dominate it, the larger taken first."""
    others = list(game.tables[strategy.player])
    own = others.pop(strategy.position)
    return len(others) > 1 and _is_below(own, sorted(others, key=sum, reverse=True)[:2], weights)


def shortcuts(game: Game) -> Shortcuts:
    rounds, survivors = _deleted(game)
    first = list(rounds[0]) if rounds else []
    tells = [_tells(game.tables[s.player], s.position) for s in first] or [(False, False, False)]
    lowest_sum, lowest_best, by_halves = map(all, zip(*tells, strict=True))
    gone = [strategy for deletions in rounds for strategy in deletions]
    by_sums = {
        f"{a}/{a + b} on the largest payoff sum and the rest on the next": any(
            _favours_the_largest_sum(game, strategy, (a, b)) for strategy in first
        )
        for a, b in ((2, 1), (3, 1))
    }
    return {
        "dominated": {
            "its player's lowest payoff sum": lowest_sum,
            "its player's lowest best payoff": lowest_best,
            "whatever is a best response to no pure strategy": _never_best(game, Remaining.all_of(game)) == first,
        },
        "mix": {"half and half": by_halves, **by_sums},
        "rationalizable": {
            "all but the lowest payoff sums": are_weakest(game, gone),
            "all but each player's lowest payoff sum": are_each_players_weakest(game, gone),
            "deleting whatever is a best response to no pure strategy": _left_by_pure_responses(game) == survivors,
            "stopped-too-soon": len(rounds) < 2,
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
    title="Domination by a mix",
    order=110,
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
        "medium": {"size": ["4x3", "3x4"]},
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
