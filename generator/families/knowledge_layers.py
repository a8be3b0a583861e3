"""How much knowledge of rationality a deletion needs.

A strategy that goes in round 1 needs only its player's rationality. Each later round adds one layer of "knows that",
and the players alternate down the chain.
"""

from dataclasses import dataclass

from generator import deletion_planting as planting
from generator.family import Family
from generator.stream import Stream
from generator.style import Style
from grader import reasons
from grader.kinds import AnyQuestion
from grader.kinds.general import Choice, Strategies, Value
from grader.reading.vocabulary import PLAYER_WORDS
from solver.dominance import Remaining, iterated_deletion
from solver.errors import InputError
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.game import PLAYERS, Game, Strategy


@dataclass(frozen=True)
class Layers:
    """One question is about `target`, and one about what `known` layers rule out."""

    game: Game
    target: Strategy
    known: int


def around(game: Game, options: planting.Options, stream: Stream) -> Layers:
    rounds = iterated_deletion(game).rounds
    depth = stream.below(len(rounds))
    others = [known for known in range(len(rounds) - 1) if known != depth] or [0]
    return Layers(game, stream.choice(rounds[depth]).strategy, stream.choice(others))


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


def questions(drawn: Layers, style: Style) -> dict[str, AnyQuestion]:
    game, board, layers = drawn.game, style.board(drawn.game), _layers(drawn)
    target = board.strategy(drawn.target)
    deepest = PLAYERS[(drawn.target.player + layers) % 2]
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
    defaults=planting.Options(),
    drawn=Layers,
    parts={
        "layers": "How many layers one deletion needs",
        "whose": "Whose rationality ends that chain",
        "ruled_out": "What a given number of layers rules out",
    },
    default_parts=("layers", "whose", "ruled_out"),
    check=planting.check,
    plant=lambda options, stream: around(planting.plant(options, stream), options, stream),
    confirms=lambda options, drawn: planting.confirms(options, drawn.game),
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
