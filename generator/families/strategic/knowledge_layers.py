"""How much knowledge of rationality a deletion needs.

A strategy that goes in round 1 needs only its player's rationality. Each later round adds one layer of "knows that",
and the players alternate down the chain.
"""

from dataclasses import dataclass, replace

from generator import settings
from generator.planting import deletions as planting
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.payoff_sums import are_weakest, averages
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.settings import Range, setting
from generator.stream import Stream
from grader.judges import AnyQuestion, reasons
from grader.judges.general import Choice, Strategies, Value
from grader.reading.vocabulary import PLAYER_WORDS
from inputs.errors import InputError
from inputs.phrasing import counted
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.strategic.dominance import Remaining, iterated_deletion
from solver.strategic.game import COLUMN, PLAYERS, Game, Player, Strategy

_GAMES_TRIED = 9
_NUDGES = 50


@dataclass(frozen=True)
class Options(planting.Options):
    rounds: int | None = setting(
        None,
        settings.whole(1, 10**6),
        "Rounds of deletion, up to 2n-2. By default, the longer side's length, or 2 if a side is 2",
    )
    known: int | None = setting(
        None,
        settings.whole(1, 10**6),
        "The layers that ruled_out supposes. No part needs more, so all work the same rounds; unset, it is drawn",
    )

    @property
    def rounds_wanted(self) -> int:
        """Against two strategies, a third round would always trace back to the player with more."""
        return self.rounds or (2 if min(self.size) == 2 else super().rounds_wanted)


@dataclass(frozen=True)
class Layers:
    """One question is about `target`, and one about what `known` layers rule out."""

    game: Game
    target: Strategy
    known: int


def check(options: Options) -> None:
    planting.check(options)
    if options.known and options.known >= options.rounds_wanted:
        raise InputError(
            f"known: {counted(options.known, 'layer')} would take {options.known + 1} rounds, and the game has "
            f"{options.rounds_wanted}. Lower known, or raise rounds."
        )


def _depths(rounds: int, known: int | None, stream: Stream) -> tuple[int, int]:
    """The target's layers, and those that are known. If both are drawn, neither tells anything about the other."""
    rounds = known + 1 if known else rounds
    # An even number leads back to the target's owner, so where there are more of those, each counts for less.
    depths = [depth for depth in range(rounds) for _ in range(2 + depth % 2 * (rounds % 2))]
    return stream.choice(depths), known or stream.below(max(rounds - 1, 1))


def _asked(game: Game, depth: int, known: int, stream: Stream) -> Layers:
    return Layers(game, stream.choice(iterated_deletion(game).rounds[depth]).strategy, known)


def around(game: Game, options: Options, stream: Stream) -> Layers:
    return _asked(game, *_depths(len(iterated_deletion(game).rounds), None, stream), stream)


def _schedule(game: Game) -> list[set[Strategy]]:
    return [{deletion.strategy for deletion in deletions} for deletions in iterated_deletion(game).rounds]


def _reranked(drawn: Layers, rank: int, payoffs: Range, stream: Stream) -> Layers:
    """Nudges the owner's payoffs until the target has that rank, while every strategy keeps its round."""
    player, schedule = drawn.target.player, _schedule(drawn.game)
    sign = -1 if drawn.game.single_entry and player is COLUMN else 1
    for _ in range(_NUDGES):
        if (now := _rank(drawn)) == rank:
            break
        game = drawn.game
        matrices = [[list(line) for line in matrix] for matrix in (game.row_payoffs, game.col_payoffs) if matrix]
        matrix, (i, j) = matrices[player % len(matrices)], stream.choice(game.cells)
        rises = ((i, j)[player] == drawn.target.position) == (now < rank)
        matrix[i][j] += (sign if rises else -sign) * stream.between(1, max(payoffs.levels // 3, 1))
        if payoffs.low <= matrix[i][j] <= payoffs.high:
            nudged = Game.numbered(*(tuple(map(tuple, each)) for each in matrices))
            drawn = replace(drawn, game=nudged) if _schedule(nudged) == schedule else drawn
    return drawn


def plant(options: Options, stream: Stream) -> Layers:
    depth, known = _depths(options.rounds_wanted, options.known, stream)
    answers = options.known + 1 if options.known else options.rounds_wanted
    wanted = [lot(1, odds, stream) for odds in (answers, 2, 3 * sum(options.size))]
    # The target's rank is drawn apart from its depth. It is not the top, which round 1 never deletes.
    whose, ranks = stream.choice(PLAYERS), [stream.below(count - 1) for count in options.size]

    def attempt() -> Layers:
        drawn = _asked(planting.plant(options, stream), depth, known, stream)
        return _reranked(drawn, ranks[drawn.target.player], options.payoffs, stream)

    def distance(drawn: Layers) -> int:
        is_out_of_rank = _rank(drawn) != ranks[drawn.target.player]
        return 3 * (_deepest(drawn) != whose) + is_out_of_rank + misses(wanted, _by_sums(drawn))

    return closest(attempt, distance, _GAMES_TRIED)


def read(source: Source) -> Game:
    game = as_game(source)
    if not iterated_deletion(game).rounds:
        raise InputError("no strategy is strictly dominated, so there is no deletion to ask about. Use another game.")
    return game


def _layers(drawn: Layers) -> int:
    rounds = iterated_deletion(drawn.game).rounds
    return next(depth for depth, deletions in enumerate(rounds) if any(d.strategy == drawn.target for d in deletions))


def _ruled_out(game: Game, rounds: int) -> tuple[Strategy, ...]:
    return tuple(sorted(d.strategy for deletions in iterated_deletion(game).rounds[:rounds] for d in deletions))


def _deepest(drawn: Layers) -> Player:
    return PLAYERS[(drawn.target.player + _layers(drawn)) % 2]


def _rank(drawn: Layers) -> int:
    """How many of its owner's strategies have a lower payoff sum than the target."""
    sums = list(map(sum, drawn.game.tables[drawn.target.player]))
    return sum(each < sums[drawn.target.position] for each in sums)


def _by_sums(drawn: Layers) -> tuple[bool, bool, bool]:
    """For each part, whether it is right to take it that strategies go in the order of their payoff sums."""
    game, worth = drawn.game, averages(drawn.game)
    place = sum(each < worth[drawn.target] for each in worth.values())
    return (
        min(place, len(iterated_deletion(game).rounds) - 1) == _layers(drawn),
        min(worth, key=worth.__getitem__).player == _deepest(drawn),
        are_weakest(game, _ruled_out(game, drawn.known + 1)),
    )


def shortcuts(drawn: Layers) -> Shortcuts:
    layers, whose, ruled_out = _by_sums(drawn)
    return {
        "layers": {
            "the strategy's rank by payoff sum among all strategies": layers,
            "the strategy's rank by payoff sum among its owner's": _rank(drawn) == _layers(drawn),
        },
        "whose": {
            "naming the strategy's owner": _deepest(drawn) == drawn.target.player,
            "naming the player with the lowest payoff sum": whose,
        },
        "ruled_out": {"the strategies with the lowest payoff sums": ruled_out},
    }


def difficulty(drawn: Layers) -> dict[str, int]:
    elimination = iterated_deletion(drawn.game)
    return {
        "rounds": len(elimination.rounds),
        "rounds to work": max(_layers(drawn), drawn.known) + 1,
        "deletions": len(elimination.deletions),
    }


def questions(drawn: Layers, style: Style) -> dict[str, AnyQuestion]:
    game, board, layers = drawn.game, style.board(drawn.game), _layers(drawn)
    target = board.strategy(drawn.target)
    deepest = _deepest(drawn)
    before = Remaining.all_of(game).without(_ruled_out(game, drawn.known))
    key = _ruled_out(game, drawn.known + 1)
    first = board.strategies(_ruled_out(game, 1))
    return {
        "layers": Value(
            key=layers,
            hint=f"Rationality alone rules out {first}. Count the further rounds up to the one in which {target} goes."
            if layers
            else f"Compare {target} with its player's other strategies in the whole game.",
            words=("layer", "layers", "level", "levels", "knowledge"),
            slips=(("rounds-for-layers", layers + 1),),
        ),
        "whose": Choice(
            options={board.players[player]: PLAYER_WORDS[player] for player in PLAYERS},
            key=board.players[deepest],
            why_not={
                board.players[deepest.other]: f"Trace {target} back to round 1. The players alternate at each step."
            },
            words=("rational", "rationality"),
        ),
        "ruled_out": Strategies(
            board=board,
            key=key,
            objections=tuple(
                (s, reasons.not_dominated(board, s, before, " by then")) for s in before.without(key).strategies
            ),
            hint="Each layer of knowledge allows one more round of deletion.",
            dominators=True,
            slips=(("rounds-for-layers", _ruled_out(game, drawn.known)),),
        ),
    }


FAMILY = Family(
    name="knowledge-layers",
    summary="The layers of knowledge of rationality that a deletion needs",
    title="Layers of knowledge",
    order=20,
    defaults=Options(),
    drawn=Layers,
    parts={
        "layers": "How many layers one deletion needs",
        "whose": "Whose rationality ends that chain",
        "ruled_out": "What a given number of layers rules out",
    },
    default_parts=("layers", "whose", "ruled_out"),
    levels={
        "easy": {"size": "3x3", "rounds": [2, 3]},
        "medium": {"size": "4x4", "rounds": [4, 5]},
        "hard": {"size": "5x5", "rounds": [6, 7]},
    },
    check=check,
    plant=plant,
    confirms=lambda options, drawn: planting.confirms(options, drawn.game),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=lambda drawn, style: {
        "elimination": iterated_deletion(drawn.game),
        "target": drawn.target,
        "layers": _layers(drawn),
        "known": drawn.known,
    },
    read=read,
    around=around,
    export=lambda drawn: {
        "game": game_to_json(drawn.game),
        "strategy": drawn.game.label(drawn.target),
        "layers_known": drawn.known,
    },
)
