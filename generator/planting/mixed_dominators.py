"""Games in which one strategy is dominated, and only by a mix."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, permutations
from operator import lt

from generator import settings
from generator.planting.odds import closest, misses
from generator.planting.payoff_sums import are_each_players_weakest
from generator.planting.pieces import first_found, random_matrix, shuffled_game
from generator.settings import Range, Settings, Size, payoffs_setting, setting
from generator.stream import Stream
from inputs.errors import InputError
from solver.exact import Exact
from solver.strategic.dominance import Remaining, dominated
from solver.strategic.game import PLAYERS, ROW, Game, Strategy
from solver.strategic.mixes import deletion_by_mixes, dominating_mix

# The mixes of two strategies that a student would try.
_WEIGHTS = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (4, 1), (2, 3), (3, 2))
_LINES_TRIED = 300
_GAMES_TRIED = 12

Lines = Sequence[Sequence[Exact]]


class Options(Settings):
    size: Size = setting(Size(4, 3), settings.size, "From 3x2 or 2x3 to 4x4")
    payoffs: Range = payoffs_setting()

    def check(self) -> None:
        if not 3 <= max(self.size) <= 4:
            raise InputError(
                'a mix needs two strategies besides the one that it dominates. Set size from "3x2" to "4x4".'
            )
        if self.payoffs.levels < 7:
            raise InputError('a mix needs room between the payoffs. Set payoffs = "0..6" or wider.')


# Planting, the questions and the working all need them.
rounds_with_mixes = lru_cache(maxsize=16)(deletion_by_mixes)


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
    """Say whether some line is a best response to a simple mix, but to no pure strategy."""
    columns = list(zip(*lines, strict=True))
    return any(
        all(a * x + b * y <= a * first[i] + b * second[i] for x, y in zip(first, second, strict=True))
        for i in range(len(lines))
        if all(column[i] < max(column) for column in columns)
        for first, second in combinations(columns, 2)
        for a, b in _WEIGHTS
    )


def is_below(own: Sequence[Exact], two: Lines, weights: tuple[int, int]) -> bool:
    a, b = weights
    return all(a * x + b * y > (a + b) * z for x, y, z in zip(*two, own, strict=True))


def tells(lines: Lines, position: int) -> tuple[bool, bool, bool]:
    """Say whether a line has the lowest sum, has the lowest best payoff, and lies below an even mix of two others."""
    own, others = lines[position], [*lines[:position], *lines[position + 1 :]]
    by_halves = any(is_below(own, two, (1, 1)) for two in combinations(others, 2))
    return sum(own) <= min(map(sum, others)), max(own) <= min(map(max, others)), by_halves


def _own_lines(shape: Size, payoffs: Range, stream: Stream, *, lowest: bool, hedged: bool) -> Lines:
    """Only the first is dominated, and by just one of the mixes that a student would try. A fourth is the hedge."""
    weights = stream.choice(_WEIGHTS)
    wanted = [lowest, stream.chance(1, shape.rows), weights == (1, 1)]

    def distance(lines: Lines) -> int:
        return sum(is_below(lines[0], lines[1:], each) for each in _WEIGHTS) - 1 + 2 * misses(wanted, tells(lines, 0))

    trio = closest(lambda: _trio(weights, shape.cols, payoffs, stream), distance, _LINES_TRIED, _has_just_one_dominated)
    if shape.rows == len(trio):
        return trio

    def with_fourth() -> Lines | None:
        lines = [*trio, *random_matrix(Size(1, shape.cols), payoffs, stream)]
        return None if _has_dominated(lines) else lines

    return closest(
        with_fourth,
        lambda lines: 3 * (_has_hedge(lines) != hedged) + misses(wanted, tells(lines, 0)),
        _LINES_TRIED,
        _has_just_one_dominated,
    )


def plant(options: Options, stream: Stream) -> Game:
    """Where there is room, a hedge outlasts a second round, so that pure best responses do not settle the game."""
    size, payoffs = options.size, options.payoffs
    player = stream.choice([player for player in PLAYERS if size[player] > 2])
    shape = Size(size[player], size[player.other])
    # It cannot have the highest sum, so the lowest is one of fewer possibilities than it seems.
    lowest, hedged = stream.chance(2, 2 * shape.rows - 1), stream.chance(11, 12)
    own = _own_lines(shape, payoffs, stream, lowest=lowest, hedged=hedged)
    is_other_hedged = hedged and shape.cols >= max(shape.rows, 3)
    # A 3x3 game has room for a hedge that survives or for a second round, but not for both.
    length = 3 if min(size) == 2 else stream.between(1, 2) if size == (3, 3) else 2
    by_sums = lowest and stream.chance(1, shape.cols)

    def fits(lines: Lines) -> bool:
        leads_on = _has_dominated([line[1:] for line in lines])
        return leads_on == (length > 1) and not _has_dominated(lines) and (not is_other_hedged or _has_hedge(lines))

    def attempt() -> Game:
        other = first_found(lambda: random_matrix(Size(shape.cols, shape.rows), payoffs, stream), fits)
        rows, columns = (own, other) if player is ROW else (other, own)
        return shuffled_game(size, stream, rows, list(zip(*columns, strict=True)))

    def distance(game: Game) -> int:
        rounds, survivors = rounds_with_mixes(game)
        is_telling = are_each_players_weakest(game, [strategy for deletions in rounds for strategy in deletions])
        is_settled = hedged and sum(size) > 6 and left_by_pure_responses(game) == survivors
        return 3 * is_settled + 2 * abs(len(rounds) - length) + (is_telling != by_sums)

    return closest(attempt, distance, _GAMES_TRIED, starts_with_a_mix)


def never_best(game: Game, remaining: Remaining) -> list[Strategy]:
    """Give the strategies that are a best response to no pure strategy."""

    def is_best(strategy: Strategy, j: int) -> bool:
        table = game.tables[strategy.player]
        return all(table[strategy.position][j] >= table[i][j] for i in remaining[strategy.player])

    return [s for s in remaining.strategies if not any(is_best(s, j) for j in remaining[s.player.other])]


def left_by_pure_responses(game: Game) -> Remaining:
    remaining = Remaining.all_of(game)
    while gone := never_best(game, remaining):
        remaining = remaining.without(gone)
    return remaining


def starts_with_a_mix(game: Game) -> bool:
    """Say whether just one strategy is dominated in the whole game, and only by a mix."""
    return not dominated(game) and [len(deletions) for deletions in rounds_with_mixes(game)[0][:1]] == [1]
