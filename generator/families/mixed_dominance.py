"""Games in which one strategy is dominated, and only by a mix."""

from dataclasses import dataclass

from generator import settings
from generator.family import Family
from generator.planting import first_found, random_matrix, shuffled_game
from generator.settings import Range, Size, setting
from generator.stream import Stream
from generator.style import Style
from grader.board import Board
from grader.kinds import AnyQuestion
from grader.kinds.general import Strategies
from grader.kinds.mixes import DominatingMix
from solver.dominance import Remaining, dominated, dominated_strategies, dominators, iterated_deletion
from solver.errors import InputError
from solver.game import COLUMN, PLAYERS, ROW, Game, Strategy, transposed
from solver.mixes import Mix, as_mix, deletion_by_mixes, dominating_mix, dot, optimal_mix, support

_MIX_WORDS = ("mix", "mixed", "mixture")


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(3, 3), settings.size, "From 3x2 or 2x3 to 4x4")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")


def check(options: Options) -> None:
    if not 3 <= max(options.size) <= 4:
        raise InputError('a mix needs two strategies besides the one that it dominates. Set size from "3x2" to "4x4".')
    if options.payoffs.levels < 7:
        raise InputError('a mix needs room between the payoffs. Set payoffs = "0..6" or wider.')


def _attempt(options: Options, stream: Stream) -> Game | None:
    size, low = options.size, options.payoffs.low
    player = stream.choice([player for player in PLAYERS if size[player] > 2])
    tables = [random_matrix(Size(size[p], size[p.other]), options.payoffs, stream) for p in PLAYERS]
    weights, lines = as_mix([stream.between(1, 2), stream.between(1, 2)]), tables[player]
    # Just below a mix of the next two lines.
    lines[0] = [-(-dot(weights, pair) // 1) - 1 for pair in zip(lines[1], lines[2], strict=True)]
    if min(lines[0]) < low:
        return None
    return shuffled_game(size, stream, tables[ROW], transposed(tuple(map(tuple, tables[COLUMN]))))


def confirms(options: Options, game: Game) -> bool:
    return not dominated(game) and [len(deletions) for deletions in deletion_by_mixes(game)[0][:1]] == [1]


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
    for deletions in deletion_by_mixes(game)[0]:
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


def questions(game: Game, style: Style) -> dict[str, AnyQuestion]:
    board, everything = style.board(game), Remaining.all_of(game)
    rounds, survivors = deletion_by_mixes(game)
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
    check=check,
    plant=lambda options, stream: first_found(lambda: _attempt(options, stream), lambda game: confirms(options, game)),
    confirms=confirms,
    questions=questions,
    working=lambda game, style: {
        "rounds": _rounds(game),
        "targets": _targets(game),
        "survivors": deletion_by_mixes(game)[1],
    },
)
