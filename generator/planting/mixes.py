"""Games whose equilibrium is in mixed strategies, with small denominators.

The mixes are drawn first. Each player then gets lines of payoffs that are all worth the same against the other's mix.
"""

from collections.abc import Sequence
from math import gcd
from operator import mul, sub

from generator import settings
from generator.planting.pieces import shuffled_game
from generator.settings import Range, Settings, Size, payoffs_setting, setting
from generator.stream import Stream
from inputs.errors import InputError
from solver.strategic.game import PLAYERS, Game

_LINES_TRIED = 30
_TRIES_FOR_AN_UNPLAYED_LINE = 40

Line = tuple[int, ...]


class Options(Settings):
    size: Size = setting(Size(2, 2), settings.size, "2x2, 3x3, or two by up to six either way round")
    payoffs: Range = payoffs_setting()
    zero_sum: bool = setting(False, settings.flag, "Whether a cell holds the row player's payoff alone")
    denominator: int = setting(8, settings.whole(3, 20), "The largest denominator of a probability")
    pure: bool = setting(False, settings.flag, "Whether a 2x2 game has two pure equilibria besides the mixed one")

    def check(self) -> None:
        if self.size != (3, 3) and not (min(self.size) == 2 and max(self.size) <= 6):
            raise InputError(
                f'mixes are worked by hand in small games, not {self.size}. Set size to "2x2", "2x4" or "3x3".'
            )
        if not 5 <= self.payoffs.levels <= 41:
            raise InputError('small denominators need from 5 to 41 different payoffs. Set payoffs = "0..9", say.')
        if self.pure and (self.zero_sum or self.size != (2, 2)):
            raise InputError(
                'pure = true needs a 2x2 game that is not zero-sum. Set size = "2x2" and zero_sum = false.'
            )


def random_weights(count: int, most: int, stream: Stream) -> Line:
    """A mix in lowest terms, with a denominator up to `most`. Each is as likely as another."""
    while True:
        cuts = sorted(stream.shuffled(range(1, most + 1))[:count])
        if gcd(*cuts) == 1:
            return tuple(map(sub, cuts, [0, *cuts]))


def worth(line: Line, weights: Line) -> int:
    return sum(map(mul, line, weights))


def _two_lines(weights: Line, payoffs: Range, stream: Stream) -> list[Line] | None:
    """The first line is the better against the first strategy, and the second against the second."""
    if not (most := (payoffs.levels - 1) // max(weights)):
        return None
    scale = stream.between(1, most)
    gain, loss = scale * weights[1], scale * weights[0]
    left, right = (stream.between(payoffs.low, payoffs.high - gap) for gap in (gain, loss))
    return [(left + gain, right), (left, right + loss)]


def _lines(weights: Line, payoffs: Range, stream: Stream) -> list[Line] | None:
    """As many different lines as `weights`, all worth the same against them."""
    if len(weights) == 2:
        return _two_lines(weights, payoffs, stream)
    first = tuple(stream.between(*payoffs) for _ in weights)
    alike = {first: None}
    for _ in range(_LINES_TRIED):
        start = tuple(stream.between(*payoffs) for _ in weights[1:])
        last, rest = divmod(worth(first, weights) - worth(start, weights), weights[-1])
        if not rest and payoffs.low <= last <= payoffs.high:
            alike[(*start, last)] = None
        if len(alike) == len(weights):
            return list(alike)
    return None


def _balance(lines: Sequence[Line]) -> Line | None:
    """The weights, in lowest terms, against which two or three lines are worth the same, if all are positive."""
    u, v = (tuple(map(sub, line, lines[0])) for line in (lines[1], lines[-1]))
    normal = (u[1], -u[0]) if len(u) == 2 else tuple(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3))
    return tuple(abs(x) // gcd(*normal) for x in normal) if min(normal) * max(normal) > 0 else None


def _flipped(lines: Sequence[Line], payoffs: Range) -> list[Line]:
    """The other player's lines in a zero-sum game, moved into the same range."""
    return [tuple(payoffs.low + payoffs.high - x for x in line) for line in zip(*lines, strict=True)]


def attempt(options: Options, stream: Stream) -> Game | None:
    """Its mixes leave both players indifferent. It may have other equilibria too."""
    side, payoffs = min(options.size), options.payoffs
    of_row, of_column = (random_weights(side, options.denominator, stream) for _ in PLAYERS)
    if not (rows := _lines(of_column, payoffs, stream)):
        return None
    columns = _flipped(rows, payoffs) if options.zero_sum else _lines(of_row, payoffs, stream)
    if not columns or not (row_mix := _balance(columns)) or sum(row_mix) > options.denominator:
        return None
    if not options.zero_sum and not options.pure:
        columns.reverse()
    for _ in range(_TRIES_FOR_AN_UNPLAYED_LINE * (max(options.size) - side)):
        line = tuple(stream.between(*payoffs) for _ in range(side))
        if line not in columns and worth(line, row_mix) < worth(columns[0], row_mix):
            columns.append(line)
            rows = _flipped(columns, payoffs) if options.zero_sum else [(*r, stream.between(*payoffs)) for r in rows]
            if len(columns) == max(options.size):
                break
    if len(columns) < max(options.size):
        return None
    if options.size.rows > options.size.cols:
        rows, columns = columns, rows
    return shuffled_game(options.size, stream, *(rows, list(zip(*columns, strict=True)))[: 2 - options.zero_sum])
