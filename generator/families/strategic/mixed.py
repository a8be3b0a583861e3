"""Equilibria in mixed strategies, their payoffs, and the best response to a given mix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import lcm
from operator import itemgetter

from generator.planting.mixes import Options, attempt, check, random_weights
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.pieces import every_game, first_found
from generator.planting.shortcuts import best_positions
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.mix_plots import plot_of
from generator.stream import Stream
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.general import Strategies
from grader.judges.mixes import MIX_PARTS, EquilibriumMix, EquilibriumPayoffs, EquilibriumValue, Subset
from inputs.errors import InputError
from solver.exact import Exact
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game, Player, Strategy
from solver.strategic.mixes import Mix, as_mix, payoffs_against, support
from solver.strategic.saddle import maximin, minimax
from solver.strategic.vertex_enumeration import Equilibrium, extreme_equilibria, nash_subsets

_LARGEST_OWN = 6
_MOST_SIFTED = 100_000
_GAMES_TRIED = 8
_GAMES_TRIED_FOR_LOTS = 2
_GIVEN_MIXES_TRIED = 3  # times the square of the number of columns


@dataclass(frozen=True)
class Mixing:
    """`given` is the mix of Column's to which a best response is asked for."""

    game: Game
    given: Mix


@dataclass(frozen=True)
class _Solution:
    """`mixes` is the equilibrium that the key gives: one with mixing, if need be from the middle of a continuum."""

    equilibria: list[Equilibrium]
    subsets: list[Subset]
    mixes: Equilibrium
    # What each player's strategies get against the other's mix.
    worths: list[list[Exact]]

    @property
    def payoffs(self) -> tuple[Exact, Exact]:
        return max(self.worths[ROW]), max(self.worths[COLUMN])


@lru_cache(maxsize=16)
def _solved(game: Game) -> _Solution:
    equilibria = extreme_equilibria(game)
    subsets = nash_subsets(equilibria)
    mixes = max(equilibria, key=lambda mixes: sorted(len(support(mix)) for mix in mixes))
    if not _has_mixing(mixes):
        corners = max(subsets, key=lambda subset: len(subset[ROW]) * len(subset[COLUMN]))
        row, column = (as_mix([sum(shares) for shares in zip(*side, strict=True)]) for side in corners)
        mixes = row, column
    return _Solution(equilibria, subsets, mixes, [payoffs_against(game, p, mixes[p.other]) for p in PLAYERS])


def _has_mixing(mixes: Equilibrium) -> bool:
    return any(len(support(mix)) > 1 for mix in mixes)


def _indifference(lines: Sequence[Sequence[Exact]]) -> Mix | None:
    """The mix of two strategies against which two `lines` are worth the same. It may be no real mix."""
    if len(lines) != 2 or len(lines[0]) != 2:
        return None
    (a, b), (c, d) = lines
    return as_mix([d - b, a - c]) if a - b != c - d else None


def _fits(options: Options, game: Game) -> bool:
    solution = _solved(game)
    small = all(lcm(*(share.denominator for share in mix)) <= options.denominator for mix in solution.mixes)
    full = all(len(support(mix)) == min(options.size) for mix in solution.mixes)
    return small and full and len(solution.equilibria) == len(solution.subsets) == (3 if options.pure else 1)


def _lots(rows: int, cols: int, stream: Stream) -> list[bool]:
    """Whether each of the `_guesses` is to be the best response."""
    by_sum, by_largest, by_likeliest = (lot(1, rows, stream) for _ in range(3))
    # Against two columns, the likeliest one is right wherever the sums are wrong.
    return [by_sum, by_largest, by_likeliest if cols > 2 else not by_sum]


def _with_given_mix(game: Game, wanted: Sequence[bool], options: Options, stream: Stream) -> tuple[int, Mixing]:
    """With a mix that has one best response and meets the lots, after how far it falls short of that."""
    count = len(game.cols)
    spare = count > 2  # then some columns may be left out

    def weights() -> list[int]:
        return [x - spare for x in random_weights(count, options.denominator + spare * count, stream)]

    def distance(given: list[int]) -> int:
        responses = _responses(game, given)
        is_poor = len(responses) > 1 or len(support(given)) < 2
        return 4 * is_poor + misses(wanted, (responses[0] == guess for guess in _guesses(game, given).values()))

    given = closest(weights, distance, _GIVEN_MIXES_TRIED * count**2, any)
    return distance(given), Mixing(game, as_mix(given))


def around(game: Game, options: Options, stream: Stream) -> Mixing:
    return _with_given_mix(game, _lots(len(game.rows), len(game.cols), stream), options, stream)[1]


def plant(options: Options, stream: Stream) -> Mixing:
    wanted = _lots(*options.size, stream)

    def planted() -> Game:
        return closest(
            lambda: first_found(lambda: attempt(options, stream), lambda game: _fits(options, game)),
            lambda game: sum(sum(lucky.values()) for lucky in _equilibrium_shortcuts(game).values()),
            _GAMES_TRIED * (options.denominator > min(options.size)),  # or else every mix is even
        )

    return closest(lambda: _with_given_mix(planted(), wanted, options, stream), itemgetter(0), _GAMES_TRIED_FOR_LOTS)[1]


def candidates(options: Options, stream: Stream) -> Iterator[Mixing]:
    games = every_game(options.size, options.payoffs, options.zero_sum, stream)
    return (around(game, options, stream) for game in islice(games, _MOST_SIFTED) if _fits(options, game))


def read(source: Source) -> Game:
    game = as_game(source)
    if max(len(game.rows), len(game.cols)) > _LARGEST_OWN:
        raise InputError(f"mixes are asked of games up to {_LARGEST_OWN}x{_LARGEST_OWN}. Use a smaller game.")
    return game


def _best_rows(worths: Sequence[Exact]) -> tuple[Strategy, ...]:
    return tuple(Strategy(ROW, position) for position in best_positions(worths))


def _responses(game: Game, given: Sequence[Exact]) -> tuple[Strategy, ...]:
    return _best_rows(payoffs_against(game, ROW, given))


def _guesses(game: Game, given: Sequence[Exact]) -> dict[str, Strategy]:
    """Rows that a student might pick without weighing their payoffs. Of tied rows, the first."""
    rows, likeliest = game.row_payoffs, given.index(max(given))
    return {
        "best payoff sum": _best_rows([sum(row) for row in rows])[0],
        "largest payoff": _best_rows([max(row) for row in rows])[0],
        "best against the likeliest column": _best_rows([row[likeliest] for row in rows])[0],
    }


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


def _mix_shortcuts(game: Game, player: Player) -> dict[str, bool]:
    mixes = _solved(game).mixes
    slips = {name: slip == mixes[player] for name, slip in _slips(game, mixes, player)}
    if game.zero_sum:  # where either player's payoffs give the same mix
        slips.pop("own-payoffs-for-own-mix", None)
    return slips | {"an even mix": len(set(filter(None, mixes[player]))) == 1}


def _equilibrium_shortcuts(game: Game) -> Shortcuts:
    payoffs = _solved(game).payoffs
    is_average = [sum(map(sum, game.tables[p])) == payoffs[p] * len(game.cells) for p in PLAYERS]
    found = {part: _mix_shortcuts(game, player) for player, part in zip(PLAYERS, MIX_PARTS, strict=True)}
    if game.zero_sum:
        is_midway = 2 * payoffs[ROW] == maximin(game) + minimax(game)
        found["value"] = {"the average entry": is_average[ROW], "midway from maximin to minimax": is_midway}
    return found | {"payoffs": {"the average payoffs": all(is_average)}}


def shortcuts(drawn: Mixing) -> Shortcuts:
    responses, guesses = _responses(drawn.game, drawn.given), _guesses(drawn.game, drawn.given)
    lucky = {name: responses == (guess,) for name, guess in guesses.items()}
    return {**_equilibrium_shortcuts(drawn.game), "best_response": lucky}


def difficulty(drawn: Mixing) -> dict[str, int]:
    mixes = _solved(drawn.game).mixes
    return {
        "strategies played": sum(len(support(mix)) for mix in mixes),
        "largest denominator": max(share.denominator for mix in mixes for share in mix),
    }


def questions(drawn: Mixing, style: Style) -> dict[str, AnyQuestion]:
    game, board, solution = drawn.game, style.board(drawn.game), _solved(drawn.game)
    mixes, payoffs, mixing = solution.mixes, solution.payoffs, _has_mixing(solution.mixes)
    subsets = tuple(
        s for s in solution.subsets if not mixing or max(map(len, s)) > 1 or _has_mixing((s[0][0], s[1][0]))
    )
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
        key=_best_rows(against),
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
    game, solution = drawn.game, _solved(drawn.game)
    mixes, against = solution.mixes, payoffs_against(game, ROW, drawn.given)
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
        "unique": len(solution.equilibria) == 1,
        "continuum": any(max(map(len, s)) > 1 for s in solution.subsets),
        "worth": solution.worths,
        "expected": solution.payoffs,
        "given": drawn.given,
        "against": against,
        "responses": _best_rows(against),
        "plot": plot_of(style.board(game), mixes),
    }


FAMILY = Family(
    name="mixed",
    summary="Equilibria in mixed strategies",
    title="Mixed equilibria",
    order=100,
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
    levels={
        "easy": {"denominator": 5, "parts": ["best_response", "row_mix", "column_mix"]},
        "medium": {"size": ["2x3", "3x2"], "parts": ["row_mix", "column_mix", "payoffs"]},
        "hard": {"size": "3x3", "zero_sum": True},
    },
    check=check,
    plant=plant,
    confirms=lambda options, drawn: _fits(options, drawn.game),
    candidates=candidates,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=read,
    around=around,
    export=lambda drawn: {"game": game_to_json(drawn.game), "given_mix": list(map(str, drawn.given))},
)
