"""Games whose equilibrium is in mixed strategies, with small denominators.

The mixes are drawn first. Each player then gets lines of payoffs that are all worth the same against the other's mix.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm

from generator import settings
from generator.family import Family
from generator.mix_plots import plot_of
from generator.planting import first_found, shuffled_game
from generator.settings import Range, Size, setting
from generator.stream import Stream
from generator.style import Style
from grader.follow_through import Link
from grader.kinds import AnyQuestion
from grader.kinds.general import Strategies
from grader.kinds.mixes import MIX_PARTS, EquilibriumMix, EquilibriumPayoffs, EquilibriumValue
from solver.errors import InputError
from solver.exact import Exact
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.game import COLUMN, PLAYERS, ROW, Game, Player, Strategy, negated, transposed
from solver.mixes import Mix, as_mix, dot, expected_payoff, payoffs_against, support
from solver.nash import Equilibrium, extreme_equilibria, nash_subsets
from solver.saddle import maximin, minimax

_LARGEST_OWN = 6
_LINES_TRIED = 80


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(2, 2), settings.size, "2x2, 3x3, or two by up to six either way round")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    zero_sum: bool = setting(False, settings.flag, "Whether a cell holds the row player's payoff alone")
    denominator: int = setting(8, settings.whole(3, 20), "The largest denominator of a probability")
    pure: bool = setting(False, settings.flag, "Whether a 2x2 game has two pure equilibria besides the mixed one")


@dataclass(frozen=True)
class Mixing:
    """`given` is the mix of Column's to which a best response is asked for."""

    game: Game
    given: Mix


def check(options: Options) -> None:
    if options.size != (3, 3) and not (min(options.size) == 2 and max(options.size) <= 6):
        raise InputError(
            f'mixes are worked by hand in small games, not {options.size}. Set size to "2x2", "2x4" or "3x3".'
        )
    if not 5 <= options.payoffs.levels <= 41:
        raise InputError('small denominators need from 5 to 41 different payoffs. Set payoffs = "0..9", say.')
    if options.pure and (options.zero_sum or options.size != (2, 2)):
        raise InputError('pure = true needs a 2x2 game that is not zero-sum. Set size = "2x2" and zero_sum = false.')


def _weights(count: int, most: int, stream: Stream) -> list[int]:
    total = stream.between(max(count, 3), most)
    cuts = sorted(stream.shuffled(range(1, total))[: count - 1])
    return [end - start for start, end in zip([0, *cuts], [*cuts, total], strict=True)]


def _lines(count: int, weights: Sequence[int], payoffs: Range, stream: Stream) -> list[tuple[Exact, ...]] | None:
    """Different lines that are worth the same against `weights`."""
    by_worth: dict[Exact, dict[tuple[int, ...], None]] = {}
    for _ in range(_LINES_TRIED):
        line = tuple(stream.between(*payoffs) for _ in weights)
        alike = by_worth.setdefault(sum(a * b for a, b in zip(line, weights, strict=True)), {})
        alike[line] = None
        if len(alike) == count:
            return list(alike)
    return None


def _attempt(options: Options, stream: Stream) -> Game | None:
    side, payoffs = min(options.size), options.payoffs
    of_row, of_column = (_weights(side, options.denominator, stream) for _ in PLAYERS)
    rows = _lines(side, of_column, payoffs, stream)
    # In a zero-sum game the rows decide Row's mix too, and `confirms` sees whether its denominator is small.
    columns = rows and (
        list(zip(*negated(tuple(rows)), strict=True)) if options.zero_sum else _lines(side, of_row, payoffs, stream)
    )
    if not rows or not columns:
        return None
    row_mix = _indifference(columns) or of_row
    for _ in range(40 * (max(options.size) - side)):
        line = tuple(stream.between(*payoffs) * (-1 if options.zero_sum else 1) for _ in range(side))
        if len(columns) < max(options.size) and line not in columns and dot(line, row_mix) < dot(columns[0], row_mix):
            columns.append(line)
            rows = [
                (*row, -own if options.zero_sum else stream.between(*payoffs))
                for row, own in zip(rows, line, strict=True)
            ]
    if len(columns) < max(options.size):
        return None
    first, second = tuple(rows), transposed(tuple(columns))
    if options.size.rows > options.size.cols:
        mirrored = tuple(tuple(payoffs.low + payoffs.high - x for x in line) for line in transposed(first))
        first, second = mirrored if options.zero_sum else transposed(second), transposed(first)
    return shuffled_game(options.size, stream, *(first, second)[: 2 - options.zero_sum])


def _indifference(lines: Sequence[Sequence[Exact]]) -> Mix | None:
    """The mix of two strategies against which two `lines` are worth the same. It may be no real mix."""
    if len(lines) != 2 or len(lines[0]) != 2:
        return None
    (a, b), (c, d) = lines
    return as_mix([d - b, a - c]) if a - b != c - d else None


def _fits(options: Options, game: Game) -> bool:
    equilibria = extreme_equilibria(game)
    mixes = max(equilibria, key=lambda each: len(support(each[ROW])))
    small = all(lcm(*(share.denominator for share in mix)) <= options.denominator for mix in mixes)
    full = all(len(support(mix)) == min(options.size) for mix in mixes)
    return small and full and len(equilibria) == len(nash_subsets(equilibria)) == (3 if options.pure else 1)


def around(game: Game, options: Options, stream: Stream) -> Mixing:
    mixes = [as_mix(_weights(len(game.cols), max(options.denominator, len(game.cols)), stream)) for _ in range(8)]
    return Mixing(game, min(mixes, key=lambda mix: len(_responses(game, mix))))


def plant(options: Options, stream: Stream) -> Mixing:
    return around(first_found(lambda: _attempt(options, stream), lambda game: _fits(options, game)), options, stream)


def read(source: Source) -> Game:
    game = as_game(source)
    if max(len(game.rows), len(game.cols)) > _LARGEST_OWN:
        raise InputError(f"mixes are asked of games up to {_LARGEST_OWN}x{_LARGEST_OWN}. Use a smaller game.")
    return game


def _responses(game: Game, given: Mix) -> tuple[Strategy, ...]:
    payoffs = payoffs_against(game, ROW, given)
    return tuple(strategy for strategy in game.strategies(ROW) if payoffs[strategy.position] == max(payoffs))


def _model(equilibria: list[Equilibrium]) -> Equilibrium:
    """The equilibrium that the key gives: one with mixing, if need be from the middle of a continuum."""
    best = max(equilibria, key=lambda mixes: sorted(len(support(mix)) for mix in mixes))
    corners = max(nash_subsets(equilibria), key=lambda subset: len(subset[ROW]) * len(subset[COLUMN]))
    row, column = (as_mix([sum(shares) for shares in zip(*side, strict=True)]) for side in corners)
    return best if _has_mixing(best) else (row, column)


def _has_mixing(mixes: Equilibrium) -> bool:
    return any(len(support(mix)) > 1 for mix in mixes)


def _slips(game: Game, mixes: Equilibrium, player: Player) -> list[tuple[str, Mix]]:
    own, (rows, cols) = mixes[player], map(support, mixes)
    slips = [("mixes-swapped", mixes[player.other])]
    if len(rows) == len(cols) == 2:
        played, table = support(own), game.tables[player]
        if mistaken := _indifference([[table[i][j] for i in played] for j in support(mixes[player.other])]):
            shares = dict(zip(played, mistaken, strict=True))
            slips.append(("own-payoffs-for-own-mix", tuple(shares.get(i, 0) for i in range(len(own)))))
        swapped = dict(zip(played, reversed(played), strict=True))
        slips.append(("p-for-one-minus-p", tuple(own[swapped.get(i, i)] for i in range(len(own)))))
    return [(name, slip) for name, slip in slips if len(support(slip)) > 1]


def giveaways(drawn: Mixing) -> int:
    mixes = _model(extreme_equilibria(drawn.game))
    even = sum(len(set(filter(None, mix))) == 1 for mix in mixes)
    return even + sum(slip == mixes[p] for p in PLAYERS for _, slip in _slips(drawn.game, mixes, p))


def questions(drawn: Mixing, style: Style) -> dict[str, AnyQuestion]:
    game, board = drawn.game, style.board(drawn.game)
    equilibria = extreme_equilibria(game)
    mixes = _model(equilibria)
    mixing = _has_mixing(mixes)
    subsets = tuple(
        s for s in nash_subsets(equilibria) if not mixing or max(map(len, s)) > 1 or _has_mixing((s[0][0], s[1][0]))
    )
    payoffs = expected_payoff(game, ROW, mixes), expected_payoff(game, COLUMN, mixes)
    against = payoffs_against(game, ROW, drawn.given)
    weigh = "Weigh each cell's payoff by the chance of its row times the chance of its column."
    asked: dict[str, AnyQuestion] = {
        part: EquilibriumMix(
            board=board, player=p, key=mixes[p], subsets=subsets, mixing=mixing, slips=tuple(_slips(game, mixes, p))
        )
        for p, part in zip(PLAYERS, MIX_PARTS, strict=True)
    }
    if game.zero_sum:
        bounds = f" It lies from the maximin, {maximin(game)}, to the minimax, {minimax(game)}." * (
            maximin(game) < minimax(game)
        )
        asked["value"] = EquilibriumValue(
            board=board,
            key=payoffs[ROW],
            hint=weigh + bounds,
            words=("expected", "expects", "eu"),
            slips=(("payoffs-swapped", payoffs[COLUMN]),),
            follows=(Link("expected_value", MIX_PARTS),),
        )
    asked["payoffs"] = EquilibriumPayoffs(
        board=board, keys=(payoffs,), hint=weigh, subsets=subsets, follows=(Link("expected_payoffs", MIX_PARTS),)
    )
    asked["best_response"] = Strategies(
        board=board,
        key=_responses(game, drawn.given),
        player=ROW,
        objections=tuple(
            (s, f"{game.label(s)} gives {against[s.position]} against this mix, and another row gives more.")
            for s in game.strategies(ROW)
        ),
        hint="Work out each row's expected payoff. Ties count.",
        words=("best", "response", "responses", "reply", "br", "play", "plays", "choose"),
    )
    return asked


def working(drawn: Mixing, style: Style) -> dict[str, object]:
    game = drawn.game
    equilibria = extreme_equilibria(game)
    mixes = _model(equilibria)
    played = [[Strategy(player, i) for i in support(mixes[player])] for player in PLAYERS]
    return {
        "mixes": mixes,
        "played": played,
        # For each player's mix, the entries that each of the other's played strategies meets.
        "lines": [
            [[game.entry(p.other, reply.against(s.position)) for s in played[p]] for reply in played[p.other]]
            for p in PLAYERS
        ],
        "unknowns": [
            [letter, f"(1 - {letter})"] if len(own) == 2 else [f"{letter}_{s.position + 1}" for s in own]
            for letter, own in zip("pq", played, strict=True)
        ],
        "mixing": _has_mixing(mixes),
        "unique": len(equilibria) == 1,
        "continuum": any(max(map(len, s)) > 1 for s in nash_subsets(equilibria)),
        "worth": [payoffs_against(game, player, mixes[player.other]) for player in PLAYERS],
        "expected": [expected_payoff(game, player, mixes) for player in PLAYERS],
        "given": drawn.given,
        "against": payoffs_against(game, ROW, drawn.given),
        "responses": _responses(game, drawn.given),
        "plot": plot_of(style.board(game), mixes),
    }


FAMILY = Family(
    name="mixed",
    summary="Equilibria in mixed strategies",
    defaults=Options(),
    drawn=Mixing,
    parts={
        "row_mix": "The row player's equilibrium mix",
        "column_mix": "The column player's equilibrium mix",
        "value": "The value; needs a zero-sum game",
        "payoffs": "Each player's expected payoff",
        "best_response": "The row player's best responses to a given mix",
    },
    default_parts=("row_mix", "column_mix", "value|payoffs"),
    check=check,
    plant=plant,
    confirms=lambda options, drawn: _fits(options, drawn.game),
    shortcuts=lambda drawn: {"": {"some shortcut": bool(giveaways(drawn))}},
    questions=questions,
    working=working,
    read=read,
    around=around,
    export=lambda drawn: {"game": game_to_json(drawn.game), "given_mix": list(map(str, drawn.given))},
)
