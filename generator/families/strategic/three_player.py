"""Games of three players, shown as two matrices, with exactly the number of pure equilibria asked for."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product
from math import prod
from typing import Any

from generator import settings
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.pieces import first_found
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style, unusable_label
from generator.settings import Range, Size, setting
from generator.stream import Stream
from grader.board import Board
from grader.issued.prose import MatrixFigure, Span
from grader.judges import AnyQuestion
from grader.judges.triples import Triples, label_list
from inputs.errors import InputError, at
from solver.exact import Exact, exact
from solver.formats.game_files import Source
from solver.strategic.game import Game, numbered_labels
from solver.strategic.three_players import ThreePlayerGame, Triple, switched

_STARS_TRIED = 400
_PAYOFFS_TRIED = 20
_STEMS = {"rows": "R", "cols": "C", "matrices": "M"}
_EXAMPLE = (
    '{"payoffs": [[[[1, 1, 1], [0, 2, 0]], [[2, 0, 0], [1, 1, 3]]], ...]}, with a matrix for each strategy of the third'
)

# A number for each profile.
Table = dict[Triple, Exact]


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(2, 2), settings.size, "Each matrix, from 2x2 to 3x3")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    count: int = setting(2, settings.whole(0, 3), "The number of pure equilibria, from 0 to 3")


def check(options: Options) -> None:
    if max(options.size) > 3:
        raise InputError(f'two {options.size} matrices of triples do not fit a page. Set size to "3x3" or smaller.')


def _lines(counts: Sequence[int], player: int) -> list[list[Triple]]:
    """The profiles among which `player` chooses, for each pair of the others' strategies."""
    profiles = product(range(counts[0]), range(counts[1]), range(counts[2]))
    return [[switched(p, player, i) for i in range(counts[player])] for p in profiles if p[player] == 0]


def _payoffs(
    lines: list[list[Triple]], stars: Collection[Triple], equilibria: Collection[Triple], payoffs: Range, stream: Stream
) -> Table:
    """A line's best payoff is the higher of two draws, except at an equilibrium, which would then stand out."""
    table: Table = {}
    for line in lines:
        draws = 1 if any(profile in equilibria for profile in line) else 2
        top = max(stream.between(payoffs.low + 1, payoffs.high) for _ in range(draws))
        table |= {profile: top if profile in stars else stream.between(payoffs.low, top - 1) for profile in line}
    return table


def _has_best(table: Table, profiles: Collection[Triple]) -> bool:
    return max(table.values()) in (table[profile] for profile in profiles)


def _joint_and_sums(tables: Sequence[Table]) -> tuple[Table, Table]:
    """What each profile pays the three together, and what its three strategies pay their players in all."""
    sums: dict[tuple[int, int], Exact] = defaultdict(int)
    for player, table in enumerate(tables):
        for profile, payoff in table.items():
            sums[player, profile[player]] += payoff
    joint = {profile: sum(table[profile] for table in tables) for profile in tables[0]}
    return joint, {profile: sum(sums[each] for each in enumerate(profile)) for profile in joint}


def plant(options: Options, stream: Stream) -> ThreePlayerGame:
    """Each player has one best response everywhere. The equilibria are drawn first, then those, then payoffs to fit."""
    counts = (*options.size, 2)
    lines = [_lines(counts, player) for player in range(3)]
    equilibria = first_found(
        lambda: set(stream.shuffled(chain(*lines[0]))[: options.count]),
        lambda profiles: all(len(profiles.intersection(line)) < 2 for line in chain(*lines)),
    )
    stars = closest(
        lambda: [{stream.choice([p for p in line if p in equilibria] or line) for line in own} for own in lines],
        lambda stars: sum(a & b == equilibria for a, b in combinations(stars, 2)),  # players who could be ignored
        _STARS_TRIED,
        lambda stars: stars[0] & stars[1] & stars[2] == equilibria,
    )
    # A blind pick is one of the equilibria this often.
    wanted = [lot(options.count, prod(counts), stream) for _ in range(5)]

    def table_of(player: int) -> Table:
        return closest(
            lambda: _payoffs(lines[player], stars[player], equilibria, options.payoffs, stream),
            lambda table: _has_best(table, equilibria) != wanted[player],
            _PAYOFFS_TRIED,
        )

    tables = closest(
        lambda: [table_of(player) for player in range(3)],
        lambda tables: misses(wanted[3:], (_has_best(each, equilibria) for each in _joint_and_sums(tables))),
        _PAYOFFS_TRIED,
    )
    rows, cols, matrices = (numbered_labels(stem, count) for stem, count in zip(_STEMS.values(), counts, strict=True))
    cells = [
        [
            [(tables[0][i, j, k], tables[1][i, j, k], tables[2][i, j, k]) for j in range(len(cols))]
            for i in range(len(rows))
        ]
        for k in range(2)
    ]
    return ThreePlayerGame((rows, cols, matrices), tuple(tuple(map(tuple, matrix)) for matrix in cells))


def confirms(options: Options, game: ThreePlayerGame) -> bool:
    return len(game.equilibria) == options.count


def shortcuts(game: ThreePlayerGame) -> Shortcuts:
    """A shortcut that picks one profile works if that is any of the equilibria."""
    equilibria = game.equilibria
    tables = [{profile: game.payoff(player, profile) for profile in game.profiles} for player in range(3)]
    names = [f"the {whose} player's largest payoff" for whose in ("row", "column", "third")]
    names += ["the best joint payoff", "each player's best payoff sum"]
    picks = zip(names, [*tables, *_joint_and_sums(tables)], strict=True)
    found = {f"finding an equilibrium at {name}": _has_best(table, equilibria) for name, table in picks}
    ignoring = {
        "ignoring the row player's payoffs": (1, 2),
        "ignoring the column player's payoffs": (0, 2),
        "third-player-ignored": (0, 1),
    }
    return {"equilibria": found | {name: game.stable_for(*two) == equilibria for name, two in ignoring.items()}}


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
    title="Three players",
    order=60,
    defaults=Options(),
    drawn=ThreePlayerGame,
    parts={"equilibria": "All pure Nash equilibria"},
    default_parts=("equilibria",),
    levels={
        "easy": {"size": "2x2", "count": [1, 2]},
        "medium": {"size": ["2x3", "3x2"], "count": [0, 1, 2]},
        "hard": {"size": "3x3", "count": [0, 1, 2, 3]},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda game: {"cells": len(game.profiles), "equilibria": len(game.equilibria)},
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
