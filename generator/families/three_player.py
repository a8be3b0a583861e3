"""Games of three players, shown as two matrices, with exactly the number of pure equilibria asked for."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from generator import settings
from generator.family import Family
from generator.planting import first_found
from generator.prose.document import MatrixFigure, Span
from generator.settings import Range, Size, setting
from generator.stream import Stream
from generator.style import Style, unusable_label
from grader.board import Board
from grader.kinds import AnyQuestion
from grader.kinds.triples import Triples, label_list
from solver.errors import InputError, at
from solver.exact import exact
from solver.formats.game_files import Source
from solver.game import Game, numbered_labels
from solver.three_players import ThreePlayerGame, Triple, switched

_STEMS = {"rows": "R", "cols": "C", "matrices": "M"}
_EXAMPLE = (
    '{"payoffs": [[[[1, 1, 1], [0, 2, 0]], [[2, 0, 0], [1, 1, 3]]], ...]}, with a matrix for each strategy of the third'
)


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(2, 2), settings.size, "Each matrix, from 2x2 to 3x3")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    count: int = setting(2, settings.whole(0, 3), "The number of pure equilibria, from 0 to 3")


def check(options: Options) -> None:
    if max(options.size) > 3:
        raise InputError(f'two {options.size} matrices of triples do not fit a page. Set size to "3x3" or smaller.')


def _attempt(options: Options, stream: Stream) -> ThreePlayerGame:
    """Each player has one best response everywhere."""
    counts, (low, high) = (*options.size, 2), options.payoffs
    payoff: dict[tuple[int, Triple], int] = {}
    for player, profile in product(range(3), product(range(counts[0]), range(counts[1]), range(2))):
        if profile[player] == 0:
            top, best = max(stream.between(low + 1, high) for _ in range(2)), stream.below(counts[player])
            for position in range(counts[player]):
                payoff[player, switched(profile, player, position)] = (
                    top if position == best else stream.between(low, top - 1)
                )
    rows, cols, matrices = (numbered_labels(stem, count) for stem, count in zip(_STEMS.values(), counts, strict=True))
    cells = [
        [
            [(payoff[0, (i, j, k)], payoff[1, (i, j, k)], payoff[2, (i, j, k)]) for j in range(len(cols))]
            for i in range(len(rows))
        ]
        for k in range(2)
    ]
    return ThreePlayerGame((rows, cols, matrices), tuple(tuple(map(tuple, matrix)) for matrix in cells))


def confirms(options: Options, game: ThreePlayerGame) -> bool:
    return len(game.equilibria) == options.count


def giveaways(game: ThreePlayerGame) -> int:
    best_joint = max(game.profiles, key=lambda profile: sum(game.payoff(player, profile) for player in range(3)))
    return (game.stable_for(0, 1) == game.equilibria) + (best_joint in game.equilibria)


def read(source: Source) -> ThreePlayerGame:
    """Labels that are missing, shared or numbers give way to R1.., C1.. and M1.."""
    written = source.get("game", source) if isinstance(source, dict) else None
    sizes: list[set[int]] = [set() for _ in range(4)]

    def nested(value: object, depth: int) -> Any:
        if depth == 4:
            return exact(value)
        if not isinstance(value, list) or not 2 <= len(value) <= 4 or len(sizes[depth] | {len(value)}) > 1:
            raise InputError(
                f"give 2 to 4 matrices of one size, up to 4x4, with three payoffs in each cell: {_EXAMPLE}."
            )
        sizes[depth].add(len(value))
        return tuple(nested(each, depth + 1) for each in value)

    sizes[3].add(3)
    with at("payoffs"):
        payoffs = nested(written.get("payoffs") if isinstance(written, dict) else None, 0)
    assert isinstance(written, dict)
    counts = (len(payoffs[0]), len(payoffs[0][0]), len(payoffs))
    rows, cols, matrices = (numbered_labels(stem, count) for stem, count in zip(_STEMS.values(), counts, strict=True))
    plain = ThreePlayerGame((rows, cols, matrices), payoffs)
    given = [written.get(key, list(labels)) for key, labels in zip(_STEMS, plain.labels, strict=True)]
    if not all(isinstance(labels, list) and len(labels) == count for labels, count in zip(given, counts, strict=True)):
        raise InputError('"rows", "cols" and "matrices" each need one label for each strategy. Make them agree.')
    rows, cols, matrices = (tuple(" ".join(str(label).split()) for label in labels) for labels in given)
    if len(set(map(str.casefold, rows + cols + matrices))) < sum(counts):
        rows, cols, matrices = (
            tuple(f"{label}{n}" for label in side) for n, side in enumerate((rows, cols, matrices), 1)
        )
    game = replace(plain, labels=(rows, cols, matrices))
    usable = len(set(rows + cols + matrices)) == sum(counts) and unusable_label(Board(label_list(game))) is None
    return game if usable else plain


def questions(game: ThreePlayerGame, style: Style) -> dict[str, AnyQuestion]:
    two_only = game.stable_for(0, 1)
    question = Triples(
        board=style.board(label_list(game)),
        game=game,
        third=style.third_player,
        key=game.equilibria,
        slips=(("third-player-ignored", two_only),),
        traps=(("third-player-ignored", two_only),),
    )
    return {"equilibria": question}


def _figures(game: ThreePlayerGame, style: Style, *, worked: bool) -> list[MatrixFigure]:
    rows, cols, matrices = game.labels
    frame = Game(rows, cols, ((0,) * len(cols),) * len(rows), ((0,) * len(cols),) * len(rows))
    return [
        MatrixFigure(
            style.board(frame),
            entries=tuple(
                tuple(Span(str(game.payoff(p, (*cell, k))), "number") for p in range(3)) for cell in frame.cells
            ),
            stars=tuple((p, each[:2]) for p in range(3) for each in game.stable_for(p) if worked and each[2] == k),
            boxed=tuple(each[:2] for each in game.equilibria if worked and each[2] == k),
            third=(style.third_player, label),
        )
        for k, label in enumerate(matrices)
    ]


def export(game: ThreePlayerGame) -> dict[str, Any]:
    payoffs = [[list(map(list, row)) for row in matrix] for matrix in game.payoffs]
    return {"game": {key: list(labels) for key, labels in zip(_STEMS, game.labels, strict=True)} | {"payoffs": payoffs}}


FAMILY = Family(
    name="three-player",
    summary="Pure equilibria of three players, shown as two matrices",
    defaults=Options(),
    drawn=ThreePlayerGame,
    parts={"equilibria": "All pure Nash equilibria"},
    default_parts=("equilibria",),
    check=check,
    plant=lambda options, stream: first_found(lambda: _attempt(options, stream), lambda game: confirms(options, game)),
    confirms=confirms,
    shortcuts=lambda drawn: {"": {"some shortcut": bool(giveaways(drawn))}},
    questions=questions,
    working=lambda game, style: {
        "third": style.third_player,
        "figures": _figures(game, style, worked=False),
        "worked": _figures(game, style, worked=True),
        "found": bool(game.equilibria),
    },
    read=read,
    export=export,
)
