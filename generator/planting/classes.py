"""Games of a given kind: the classic 2x2 games, games of opposed interests, and others."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from generator import settings
from generator.planting.odds import closest, different
from generator.planting.pieces import first_found, random_matrix, shuffled_game
from generator.settings import Range, Settings, Size, payoffs_setting, setting
from generator.stream import Stream
from inputs.errors import InputError
from solver.exact import Exact
from solver.strategic.classes import kind_of
from solver.strategic.dominance import dominant
from solver.strategic.game import PLAYERS, Game, Matrix, transposed

# Each player's ranking of the four cells, from 0 for the worst, with her own strategies as the rows.
_RANKS = {
    "dilemma": [((2, 0, 3, 1),) * 2],
    "chicken": [((2, 1, 3, 0),) * 2],
    "coordination": [
        *((ranks,) * 2 for ranks in ((3, 0, 2, 1), (3, 0, 1, 2), (3, 1, 0, 2))),
        ((3, 1, 0, 2), (2, 0, 1, 3)),
        ((3, 0, 1, 2), (2, 1, 0, 3)),
        ((3, 0, 1, 2), (2, 0, 1, 3)),
    ],
}
# Chicken and coordination games have no dominant strategy, so they come less often than the others.
_ANY_2X2 = ("dilemma",) * 3 + ("other", "opposed", "chicken", "coordination") * 2
_ANY_LARGER = ("other",) * 7 + ("opposed",)
_GAMES_TRIED = 20


class Options(Settings):
    size: Size = setting(Size(2, 2), settings.size, "Rows x columns. The named kinds are 2x2")
    payoffs: Range = payoffs_setting()
    kind: str = setting(
        "any",
        settings.one_of("any", "dilemma", "coordination", "chicken", "opposed"),
        "dilemma, coordination, chicken, or opposed (half of which are strictly competitive)",
    )

    def check(self) -> None:
        if self.kind in _RANKS and self.size != (2, 2):
            raise InputError(f'kind = "{self.kind}" is a 2x2 game. Set size = "2x2", or kind = "opposed".')
        if self.payoffs.levels < 7:
            raise InputError('different scales need room. Set payoffs = "0..6" or wider.')


def as_matrix(values: Sequence[Exact], width: int) -> Matrix:
    return tuple(tuple(values[start : start + width]) for start in range(0, len(values), width))


def _bends(values: Sequence[Exact]) -> list[tuple[Exact, Exact]]:
    """Each level between the extremes, with a place next to it that keeps the ranking."""
    gaps = [(low, high) for low, high in pairwise(sorted(set(values))) if high - low > 1]
    moves = [move for low, high in gaps for move in ((low, low + 1), (high, high - 1))]
    return [move for move in moves if min(values) < move[0] < max(values)]


def bent(values: Sequence[Exact], stream: Stream) -> list[Exact]:
    """The same ranking with one level moved, the top only if no other can be. With three levels, that is not linear."""
    old, new = stream.choice(_bends(values) or [(max(values), max(values) + 1)])
    return [new if value == old else value for value in values]


def classic_game(kind: str, payoffs: Range, stream: Stream) -> Game:
    scales = [sorted(different(4, payoffs, stream)) for _ in PLAYERS]
    first, second = (
        as_matrix([scale[rank] for rank in ranks], 2)
        for scale, ranks in zip(scales, stream.shuffled(stream.choice(_RANKS[kind])), strict=True)
    )
    return shuffled_game(Size(2, 2), stream, first, transposed(second))


def _promote(lines: list[list[int]]) -> None:
    """Move the best of each column into the first line."""
    for j in range(len(lines[0])):
        best = max(lines, key=lambda line: line[j])
        best[j], lines[0][j] = lines[0][j], best[j]


def _opposed(options: Options, dominants: int, stream: Stream, *, competitive: bool) -> Game:
    """A level is bent before the payoffs are scaled, so each player's numbers look alike either way."""
    size, (low, high) = options.size, options.payoffs
    scales = stream.shuffled([1, 2] if options.payoffs.levels > 8 else [1, 1])
    top, cells = (high - low) // max(scales), size.rows * size.cols
    levels = first_found(
        lambda: different(stream.between(3, min(cells, top)), Range(0, top), stream), lambda each: bool(_bends(each))
    )
    base = stream.shuffled([*levels, *(stream.choice(levels) for _ in range(cells - len(levels)))])
    lines = [base[start : start + size.cols] for start in range(0, cells, size.cols)]
    if dominants and stream.below(2):
        _promote(lines)
    elif dominants:
        columns = [[top - x for x in column] for column in zip(*lines, strict=True)]
        _promote(columns)
        lines = [[top - x for x in line] for line in zip(*columns, strict=True)]
    sides: list[list[Exact]] = [[x for line in lines for x in line], [top - x for line in lines for x in line]]
    if not competitive:
        player = stream.choice(PLAYERS)
        sides[player] = bent(sides[player], stream)
    sides = [[scale * x for x in side] for scale, side in zip(scales, sides, strict=True)]
    shifts = [stream.between(low - int(min(side)), high - int(max(side))) for side in sides]
    matrices = (as_matrix([x + shift for x in side], size.cols) for side, shift in zip(sides, shifts, strict=True))
    return shuffled_game(size, stream, *matrices)


def _other(options: Options, dominants: int, stream: Stream) -> Game:
    size = options.size
    tables = [random_matrix(Size(size[p], size[p.other]), options.payoffs, stream) for p in PLAYERS]
    for lines in stream.shuffled(tables)[:dominants]:
        _promote(lines)
    return shuffled_game(size, stream, tables[0], list(zip(*tables[1], strict=True)))


def planter(options: Options, stream: Stream) -> Callable[[], Game]:
    """Draws the kind of game and how many players have a dominant strategy. What it returns draws such games."""
    is_2x2 = options.size == (2, 2)
    kind = options.kind if options.kind != "any" else stream.choice(_ANY_2X2 if is_2x2 else _ANY_LARGER)
    if kind in _RANKS:
        return lambda: classic_game(kind, options.payoffs, stream)
    # Among 2x2 games of any kind, the named ones already bring enough with no dominant strategy, and most with two.
    dominants = stream.choice((1, 1, 1, 1, 2) if is_2x2 and options.kind == "any" else (0, 1, 1, 1, 2))
    competitive = stream.chance(1, 2)

    def attempt() -> Game | None:
        if kind == "opposed":
            return _opposed(options, dominants, stream, competitive=competitive)
        game = _other(options, dominants, stream)
        return None if is_2x2 and kind_of(game) != "other" else game

    return lambda: closest(attempt, lambda game: abs(len(dominant(game)) - dominants), _GAMES_TRIED)
