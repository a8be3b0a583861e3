"""Games with exactly the number of pure equilibria asked for.

The stars are placed first, meeting only at the equilibria. Each line then gets a top payoff for its starred
cells and smaller ones for the rest.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

from generator import api
from generator.api import COLUMN, ROW, InputError, Range, Size, Stream, part, setting
from generator.planting.hiding import hide
from generator.planting.pieces import every_game, stars_around
from generator.planting.shortcuts import best_joint_cells, cell_shortcuts, lucky_mistakes
from generator.planting.sketch import Sketch
from generator.settings import payoffs_setting
from grader.judges.follow_through import Link
from grader.judges.mistakes import misread_games
from grader.judges.sets import BestResponses, Cells
from solver.strategic.equilibria import all_stars, best_responses, has_tied_responses, is_strict, pure_equilibria
from solver.strategic.game import PLAYERS, Cell, Player, Strategy

_DRAWS_FOR_A_TOP = 3


class Options(api.Settings):
    size: Size = setting(Size(4, 4), api.size, "Rows x columns, from 2x2 to 10x10")
    payoffs: Range = payoffs_setting()
    count: int = setting(2, api.whole(0, 10**6), "The number of pure equilibria: 0, 1 or more")
    ties: bool = setting(False, api.flag, "Whether some best responses are tied")

    def check(self) -> None:
        size, count = self.size, self.count
        if count > size.rows * size.cols:
            raise InputError(
                f"a {size} game has only {size.rows * size.cols} cells, so not {count} equilibria. Set count to at "
                f"most {min(size)}, or at most {size.rows * size.cols} with ties = true."
            )
        if count > min(size) and not self.ties:
            raise InputError(
                f"without tied best responses no two equilibria share a row or a column, so a {size} game has at most "
                f"{min(size)}, not {count}. Set count = {min(size)}, ties = true, or a larger size."
            )
        if self.ties and not count and size == (2, 2):
            raise InputError(
                "a 2x2 game with a tied best response always has a pure equilibrium. Set ties = false, count = 1, "
                'or size = "2x3".'
            )


def _add_tie(stars: tuple[set[Cell], set[Cell]], equilibria: list[Cell], cells: list[Cell], stream: Stream) -> None:
    """Star one more cell. In line with an equilibrium is best, for there the tie matters."""
    free = [(player, cell) for player in PLAYERS for cell in cells if not any(cell in each for each in stars)]
    telling = [(p, cell) for p, cell in free if any(cell[p.other] == found[p.other] for found in equilibria)]
    player, cell = stream.choice(telling or free)
    stars[player].add(cell)


class PureEquilibria(api.MatrixProblem):
    name = "equilibria"
    title = "Pure Nash equilibria"
    summary = "Games with no pure Nash equilibrium, one or several"
    defaults = Options()
    default_parts = ("equilibria",)
    levels = {
        "easy": {"size": ["2x3", "3x2"], "count": [0, 1, 2], "parts": ["best_responses", "equilibria"]},
        "medium": {"size": "4x4", "count": [0, 1, 2, 3]},
        "hard": {"size": "5x5", "count": [0, 1, 2, 3, 4], "ties": True},
    }

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        size, count, (low, high) = options.size, options.count, options.payoffs
        cells = [(row, col) for row in range(size.rows) for col in range(size.cols)]
        equilibria = stream.shuffled(cells)[:count] if options.ties else [(i, i) for i in range(count)]
        stars = stars_around(equilibria, size, stream)
        if options.ties and len(stars[ROW]) + len(stars[COLUMN]) == sum(size):
            _add_tie(stars, equilibria, cells, stream)
        sketch, inequalities = Sketch(size, options.payoffs, False, stream), []
        for player in PLAYERS:
            for given in range(size[player.other]):
                starred = sorted(cell[player] for cell in stars[player] if cell[player.other] == given)
                top = max(stream.between(low + 1, high) for _ in range(_DRAWS_FOR_A_TOP))
                for position, line in enumerate(sketch.lines[player]):
                    sketch.values[line[given]] = top if position in starred else stream.between(low, top - 1)
                    if position != starred[0]:
                        inequalities += sketch.beats(player, starred[0], position, [given], position not in starred)
                    if position in starred[1:]:
                        inequalities += sketch.beats(player, position, starred[0], [given], 0)
        sketch.hold_to(inequalities)
        hide(sketch, equilibria)
        return cls(sketch.game())

    @classmethod
    def candidates(cls, options: Options, stream: Stream) -> Iterator[Self]:
        return map(cls, every_game(options.size, options.payoffs, False, stream))

    def fits(self, options: Options) -> bool:
        return len(self.equilibria) == options.count and self.tied == options.ties

    @cached_property
    def equilibria(self) -> tuple[Cell, ...]:
        return pure_equilibria(self.game)

    @cached_property
    def stars(self) -> tuple[tuple[Player, Cell], ...]:
        return all_stars(self.game)

    @property
    def tied(self) -> bool:
        return has_tied_responses(self.game)

    @cached_property
    def responses(self) -> list[list[tuple[Strategy, list[Strategy]]]]:
        """Each player's best responses, beside each strategy of the other."""
        return [[(given, best_responses(self.game, given)) for given in self.game.strategies(p.other)] for p in PLAYERS]

    def _strict(self) -> tuple[str, tuple[Cell, ...]]:
        return "tie-rules-out", tuple(cell for cell in self.equilibria if is_strict(self.game, cell))

    def _misread(self) -> list[tuple[str, tuple[Cell, ...]]]:
        return [(name, pure_equilibria(misread)) for name, misread in misread_games(self.game)]

    @part("Each player's best responses to each of the other's strategies")
    def ask_best_responses(self) -> api.Question:
        alone = tuple((p, cell) for p, cell in self.stars if len(self.responses[p][cell[p.other]][1]) == 1)
        misread = [(name, all_stars(each)) for name, each in misread_games(self.game)]
        turned = tuple((player.other, cell) for player, cell in misread[0][1])
        slips = (("tie-rules-out", alone), *misread, ("wrong-axis", turned))
        return BestResponses(board=self.board, key=self.stars, slips=slips)

    @part("All pure Nash equilibria")
    def ask_equilibria(self) -> api.Question:
        joint = [] if self.game.zero_sum else [("best-joint-cell", best_joint_cells(self.game))]
        return Cells(
            board=self.board,
            concept="equilibria",
            key=self.equilibria,
            slips=(self._strict(), *joint, *self._misread()),
            traps=(*joint, ("one-star", tuple(cell for _, cell in self.stars))),
            follows=(Link("doubly_starred", ("best_responses",)),),
        )

    def shortcuts(self) -> api.Shortcuts:
        key, slips = self.equilibria, self._misread()
        if key and self.tied:
            slips.append(self._strict())
        return {"equilibria": cell_shortcuts(self.game, key) | lucky_mistakes(key, slips)}

    def outcomes(self) -> int:
        return len(self.game.cells)

    def difficulty(self) -> dict[str, int]:
        return {"best responses": len(self.stars), "equilibria": len(self.equilibria)}
