"""Games of three players, shown as two matrices, with exactly the number of pure equilibria asked for."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations
from math import prod
from typing import Self

from generator import api
from generator.api import Game, InputError, Problem, Range, Size, Stream, closest, part, setting
from generator.planting.odds import misses
from generator.problems.style import unusable_label
from generator.settings import payoffs_setting
from grader.board import Cast
from grader.issued.prose import MatrixFigure, Span
from grader.judges.triples import Triples
from grader.reading.names import Names
from solver.exact import Exact
from solver.formats.game_files import Source
from solver.formats.json_games import THREE_SIDES, three_players_from_json, three_players_to_json
from solver.strategic.game import numbered_labels
from solver.strategic.many_players import Profile, StrategicGame, ThreePlayerGame, lines

_STARS_TRIED = 400
_PAYOFFS_TRIED = 20

# A number for each profile.
Table = dict[Profile, Exact]


class Options(api.Settings):
    size: Size = setting(Size(2, 2), api.size, "Each matrix, from 2x2 to 3x3")
    payoffs: Range = payoffs_setting()
    count: int = setting(2, api.whole(0, 3), "The number of pure equilibria, from 0 to 3")

    def check(self) -> None:
        if max(self.size) > 3:
            raise InputError(f'two {self.size} matrices of triples do not fit a page. Set size to "3x3" or smaller.')


def _payoffs(
    own: list[list[Profile]],
    stars: Collection[Profile],
    equilibria: Collection[Profile],
    payoffs: Range,
    stream: Stream,
) -> Table:
    """Make a line's best payoff the higher of two draws, except at an equilibrium, which would then stand out."""
    table: Table = {}
    for line in own:
        draws = 1 if any(profile in equilibria for profile in line) else 2
        top = max(stream.between(payoffs.low + 1, payoffs.high) for _ in range(draws))
        table |= {profile: top if profile in stars else stream.between(payoffs.low, top - 1) for profile in line}
    return table


def _has_best(table: Table, profiles: Collection[Profile]) -> bool:
    return max(table.values()) in (table[profile] for profile in profiles)


def _joint_and_sums(tables: Sequence[Table]) -> tuple[Table, Table]:
    """Give what each profile pays the three together, and what its three strategies pay their players in all."""
    sums: dict[tuple[int, int], Exact] = defaultdict(int)
    for player, table in enumerate(tables):
        for profile, payoff in table.items():
            sums[player, profile[player]] += payoff
    joint = {profile: sum(table[profile] for table in tables) for profile in tables[0]}
    return joint, {profile: sum(sums[each] for each in enumerate(profile)) for profile in joint}


def _planted(options: Options, stream: Stream) -> ThreePlayerGame:
    """Draw the equilibria, then one best response in each line, and then payoffs to fit."""
    counts = (*options.size, 2)
    lines_of = [lines(counts, player) for player in range(3)]
    equilibria = api.first_found(
        lambda: set(stream.shuffled(chain(*lines_of[0]))[: options.count]),
        lambda profiles: all(len(profiles.intersection(line)) < 2 for line in chain(*lines_of)),
    )
    stars = closest(
        lambda: [{stream.choice([p for p in line if p in equilibria] or line) for line in own} for own in lines_of],
        lambda stars: sum(a & b == equilibria for a, b in combinations(stars, 2)),  # players who could be ignored
        _STARS_TRIED,
        lambda stars: stars[0] & stars[1] & stars[2] == equilibria,
    )
    # A blind pick is one of the equilibria this often.
    wanted = [stream.chance(options.count, prod(counts)) for _ in range(5)]

    def table_of(player: int) -> Table:
        return closest(
            lambda: _payoffs(lines_of[player], stars[player], equilibria, options.payoffs, stream),
            lambda table: _has_best(table, equilibria) != wanted[player],
            _PAYOFFS_TRIED,
        )

    tables = closest(
        lambda: [table_of(player) for player in range(3)],
        lambda tables: misses(wanted[3:], (_has_best(each, equilibria) for each in _joint_and_sums(tables))),
        _PAYOFFS_TRIED,
    )
    labels = tuple(map(numbered_labels, THREE_SIDES.values(), counts))
    return ThreePlayerGame.tabulated(labels, lambda profile: tuple(table[profile] for table in tables))


class ThreePlayers(Problem):
    name = "three-player"
    title = "Three players"
    summary = "Pure equilibria of three players, shown as two matrices"
    defaults = Options()
    levels = {
        "easy": {"size": "2x2", "count": [1, 2]},
        "medium": {"size": ["2x3", "3x2"], "count": [0, 1, 2]},
        "hard": {"size": "3x3", "count": [0, 1, 2, 3]},
    }

    game: ThreePlayerGame

    @staticmethod
    def read(source: Source) -> ThreePlayerGame:
        """Read a game. Shared labels get their player's number, and unusable ones give way to R1.., C1.. and M1.."""
        written = source.get("game", source) if isinstance(source, dict) else source
        if isinstance(written, StrategicGame):
            written = three_players_to_json(written)
        if not isinstance(written, dict):
            raise InputError("this is no game of three players. Give one in JSON, or as a Gambit .nfg file.")
        plain = three_players_from_json({"payoffs": written.get("payoffs")})
        if not all(2 <= count <= 4 for count in plain.counts):
            raise InputError("a sheet can hold 2 to 4 matrices, from 2x2 to 4x4. Use another game.")
        given = [written.get(key, list(own)) for key, own in zip(THREE_SIDES, plain.labels, strict=True)]
        if [len(own) if isinstance(own, list) else 0 for own in given] != plain.counts:
            raise InputError('"rows", "cols" and "matrices" each need one label for each strategy. Make them agree.')
        labels = tuple(tuple(" ".join(str(label).split()) for label in own) for own in given)
        if len(set(map(str.casefold, chain(*labels)))) < sum(plain.counts):
            labels = tuple(tuple(f"{label}{n}" for label in own) for n, own in enumerate(labels, 1))
        game = replace(plain, labels=labels)
        names = Names((labels[0], labels[1] + labels[2]), players=Cast().players, is_matrix=True)
        is_usable = len(set(chain(*labels))) == sum(game.counts) and unusable_label(names) is None
        return game if is_usable else plain

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls(_planted(options, stream))

    def fits(self, options: Options) -> bool:
        return len(self.game.equilibria) == options.count

    @part("All pure Nash equilibria")
    def ask_equilibria(self) -> api.Question:
        game, style = self.game, self.style
        cast, slips = Cast(style.players), (("third-player-ignored", game.stable_for(0, 1)),)
        return Triples(cast=cast, game=game, third=style.third_player, key=game.equilibria, slips=slips, traps=slips)

    def shortcuts(self) -> api.Shortcuts:
        """Count a shortcut that picks one profile as working if that is any of the equilibria."""
        game, equilibria = self.game, self.game.equilibria
        tables = [{profile: payoffs[player] for profile, payoffs in game.outcomes.items()} for player in game.players]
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

    def difficulty(self) -> dict[str, int]:
        return {"cells": len(self.game.outcomes), "equilibria": len(self.game.equilibria)}

    def working(self) -> dict[str, object]:
        game, third = self.game, self.style.third_player
        rows, cols, matrices = game.labels
        zeros = ((0,) * len(cols),) * len(rows)
        frame = Game(rows, cols, zeros, zeros)
        figures, worked = [], []
        for k, label in enumerate(matrices):
            entries = tuple(tuple(Span(str(x), "number") for x in cell) for cell in chain(*game.payoffs[k]))
            stars = tuple((p, (i, j)) for p in game.players for i, j, matrix in game.stable_for(p) if matrix == k)
            boxed = tuple((i, j) for i, j, matrix in game.equilibria if matrix == k)
            figure = partial(MatrixFigure, self.style.board(frame), entries=entries, third=(third, label))
            figures.append(figure())
            worked.append(figure(stars=stars, boxed=boxed))
        return {"third": third, "figures": figures, "worked": worked, "found": bool(game.equilibria)}

    def export(self) -> dict[str, object]:
        return {"game": three_players_to_json(self.game)}
