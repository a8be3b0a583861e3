"""Games with exactly the number of pure equilibria asked for.

The stars are placed first, meeting only at the equilibria. Each line then gets a top payoff for its starred
cells and smaller ones for the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from generator import settings
from generator.family import Family
from generator.planting import shuffled_game, stars_around
from generator.settings import Range, Size, setting
from generator.shortcuts import best_joint_cells, shortcuts_to
from generator.stream import Stream
from generator.style import Style
from grader.board import Board
from grader.follow_through import Link
from grader.kinds import AnyQuestion
from grader.kinds.sets import BestResponses, Cells
from grader.mistakes import misread_games
from solver.equilibria import all_stars, best_responses, has_tied_responses, is_strict, pure_equilibria
from solver.errors import InputError
from solver.game import COLUMN, PLAYERS, ROW, Cell, Game, Strategy, transposed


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


def _line(starred: Sequence[bool], payoffs: Range, stream: Stream) -> tuple[int, ...]:
    top = max(stream.between(payoffs.low + 1, payoffs.high) for _ in starred)
    return tuple(top if star else stream.between(payoffs.low, top - 1) for star in starred)


def plant(options: Options, stream: Stream) -> Game:
    size, count = options.size, options.count
    rows, cols = range(size.rows), range(size.cols)
    cells = [(row, col) for row in rows for col in cols]
    equilibria = stream.shuffled(cells)[:count] if options.ties else [(i, i) for i in range(count)]
    stars = stars_around(equilibria, size, stream)
    if options.ties and len(stars[ROW]) + len(stars[COLUMN]) == sum(size):
        _add_tie(stars, equilibria, cells, stream)
    by_column = tuple(_line([(i, j) in stars[ROW] for i in rows], options.payoffs, stream) for j in cols)
    by_row = tuple(_line([(i, j) in stars[COLUMN] for j in cols], options.payoffs, stream) for i in rows)
    return shuffled_game(size, stream, transposed(by_column), by_row)


def confirms(options: Options, game: Game) -> bool:
    return len(pure_equilibria(game)) == options.count and has_tied_responses(game) == options.ties


def giveaways(game: Game) -> int:
    equilibria = pure_equilibria(game)
    return shortcuts_to(equilibria, game) + sum(pure_equilibria(g) == equilibria for _, g in misread_games(game))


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
    defaults=Options(),
    drawn=Game,
    parts={
        "best_responses": "Each player's best responses to each of the other's strategies",
        "equilibria": "All pure Nash equilibria",
    },
    default_parts=("equilibria",),
    check=check,
    plant=plant,
    confirms=confirms,
    shortcuts=lambda drawn: {"": {"some shortcut": bool(giveaways(drawn))}},
    questions=questions,
    working=working,
)
