"""Games with exactly the number of pure equilibria asked for.

The stars are placed first, meeting only at the equilibria. Each line then gets a top payoff for its starred
cells and smaller ones for the rest.
"""

from dataclasses import dataclass

from generator import settings
from generator.planting.hiding import hide
from generator.planting.pieces import every_game, stars_around
from generator.planting.shortcuts import best_joint_cells, cell_shortcuts, lucky_mistakes
from generator.planting.sketch import Sketch
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.settings import Range, Size, setting
from generator.stream import Stream
from grader.board import Board
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.mistakes import misread_games
from grader.judges.sets import BestResponses, Cells
from inputs.errors import InputError
from solver.strategic.equilibria import all_stars, best_responses, has_tied_responses, is_strict, pure_equilibria
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game, Strategy

_DRAWS_FOR_A_TOP = 3


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(4, 4), settings.size, "Rows x columns, from 2x2 to 10x10")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    count: int = setting(2, settings.whole(0, 10**6), "The number of pure equilibria: 0, 1 or more")
    ties: bool = setting(False, settings.flag, "Whether some best responses are tied")


def check(options: Options) -> None:
    size, count = options.size, options.count
    if count > size.rows * size.cols:
        raise InputError(
            f"a {size} game has only {size.rows * size.cols} cells, so not {count} equilibria. Set count to at "
            f"most {min(size)}, or at most {size.rows * size.cols} with ties = true."
        )
    if count > min(size) and not options.ties:
        raise InputError(
            f"without tied best responses no two equilibria share a row or a column, so a {size} game has at most "
            f"{min(size)}, not {count}. Set count = {min(size)}, ties = true, or a larger size."
        )
    if options.ties and not count and size == (2, 2):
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


def plant(options: Options, stream: Stream) -> Game:
    size, count, (low, high) = options.size, options.count, options.payoffs
    rows, cols = range(size.rows), range(size.cols)
    cells = [(row, col) for row in rows for col in cols]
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
                    inequalities += sketch.beats(player, position, starred[0], [given] * (position in starred), 0)
    sketch.hold_to(inequalities)
    hide(sketch, equilibria)
    return sketch.game()


def confirms(options: Options, game: Game) -> bool:
    return len(pure_equilibria(game)) == options.count and has_tied_responses(game) == options.ties


def shortcuts(game: Game) -> Shortcuts:
    equilibria = pure_equilibria(game)
    slips = [(name, pure_equilibria(misread)) for name, misread in misread_games(game)]
    if equilibria and has_tied_responses(game):
        slips.append(("tie-rules-out", tuple(cell for cell in equilibria if is_strict(game, cell))))
    return {"equilibria": cell_shortcuts(game, equilibria) | lucky_mistakes(equilibria, slips)}


def difficulty(game: Game) -> dict[str, int]:
    return {"best responses": len(all_stars(game)), "equilibria": len(pure_equilibria(game))}


def _responses_question(board: Board) -> BestResponses:
    game, stars = board.game, all_stars(board.game)
    ties = [best_responses(game, Strategy(player.other, cell[player.other])) for player, cell in stars]
    slips = [("tie-rules-out", tuple(star for star, tied in zip(stars, ties, strict=True) if len(tied) == 1))]
    slips += [(name, all_stars(misread)) for name, misread in misread_games(game)]
    slips.append(("wrong-axis", tuple((player.other, cell) for player, cell in all_stars(misread_games(game)[0][1]))))
    return BestResponses(board=board, key=stars, slips=tuple(slips))


def _equilibria_question(board: Board) -> Cells:
    game, equilibria = board.game, pure_equilibria(board.game)
    joint = [] if game.zero_sum else [("best-joint-cell", best_joint_cells(game))]
    slips = [("tie-rules-out", tuple(cell for cell in equilibria if is_strict(game, cell))), *joint]
    slips += [(name, pure_equilibria(misread)) for name, misread in misread_games(game)]
    return Cells(
        board=board,
        concept="equilibria",
        key=equilibria,
        slips=tuple(slips),
        traps=(*joint, ("one-star", tuple(cell for _, cell in all_stars(game)))),
        follows=(Link("doubly_starred", ("best_responses",)),),
    )


def questions(game: Game, style: Style) -> dict[str, AnyQuestion]:
    board = style.board(game)
    return {"best_responses": _responses_question(board), "equilibria": _equilibria_question(board)}


def working(game: Game, style: Style) -> dict[str, object]:
    responses = [[(given, best_responses(game, given)) for given in game.strategies(p.other)] for p in PLAYERS]
    return {
        "responses": responses,
        "stars": all_stars(game),
        "tied": has_tied_responses(game),
        "equilibria": pure_equilibria(game),
    }


FAMILY = Family(
    name="equilibria",
    summary="Games with no pure Nash equilibrium, one or several",
    title="Pure Nash equilibria",
    order=40,
    defaults=Options(),
    drawn=Game,
    parts={
        "best_responses": "Each player's best responses to each of the other's strategies",
        "equilibria": "All pure Nash equilibria",
    },
    default_parts=("equilibria",),
    levels={
        "easy": {"size": ["2x3", "3x2"], "count": [0, 1, 2], "parts": ["best_responses", "equilibria"]},
        "medium": {"size": "4x4", "count": [0, 1, 2, 3]},
        "hard": {"size": "5x5", "count": [0, 1, 2, 3, 4], "ties": True},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    candidates=lambda options, stream: every_game(options.size, options.payoffs, False, stream),
    shortcuts=shortcuts,
    difficulty=difficulty,
    questions=questions,
    working=working,
)
