"""What kind of game it is, whatever scale its payoffs are on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from generator import settings
from generator.family import Family
from generator.planting import first_found, random_matrix, shuffled_game
from generator.settings import Range, Size, setting
from generator.shortcuts import best_joint_cells
from generator.stream import Stream
from generator.style import Style
from grader.board import Board
from grader.kinds import AnyQuestion
from grader.kinds.general import YES_OR_NO, Choice, Strategies
from grader.kinds.sets import Cells
from solver import classes
from solver.classes import payoff_list
from solver.dominance import dominant, dominated_strategies
from solver.equilibria import all_stars, best_responses, is_strict, pure_equilibria
from solver.errors import InputError
from solver.exact import Exact
from solver.formats.json_games import game_to_json
from solver.game import COLUMN, PLAYERS, ROW, Game, Matrix, Player, Strategy, transposed

# Row's ranking of the four cells of a symmetric game, from 0 for the worst.
_RANKS = {
    "dilemma": [(2, 0, 3, 1)],
    "chicken": [(2, 1, 3, 0)],
    "coordination": [(3, 0, 2, 1), (3, 0, 1, 2), (3, 1, 0, 2)],
}
_NAMES = {
    "dilemma": "Prisoner’s Dilemma",
    "coordination": "coordination",
    "chicken": "chicken",
    "other": "none of these",
}
_SPELLINGS = {
    "dilemma": ("pd", "dilemma", "prisoner dilemma"),
    "coordination": ("co-ordination", "stag hunt", "battle of the sexes"),
    "chicken": ("hawk-dove", "hawk dove"),
    "other": ("none", "other", "neither", "none of the above", "none of them"),
}


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(2, 2), settings.size, "Rows x columns. The named kinds are 2x2")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    kind: str = setting(
        "any",
        settings.one_of("any", "dilemma", "coordination", "chicken", "opposed"),
        "dilemma, coordination, chicken, or opposed (half of which are strictly competitive)",
    )


@dataclass(frozen=True)
class Pair:
    """`twin` ranks the cells as `game` does. Half the time it is a positive linear change of it."""

    game: Game
    twin: Game
    # Whether it may be one of the named kinds, as far as a student can know.
    named: bool = True


def check(options: Options) -> None:
    if options.kind in _RANKS and options.size != (2, 2):
        raise InputError(f'kind = "{options.kind}" is a 2x2 game. Set size = "2x2", or kind = "opposed".')
    if options.payoffs.levels < 7:
        raise InputError('different scales need room. Set payoffs = "0..6" or wider.')


def _matrix(values: Sequence[Exact], width: int) -> Matrix:
    return tuple(tuple(values[start : start + width]) for start in range(0, len(values), width))


def _bent(values: Sequence[Exact], stream: Stream) -> list[Exact]:
    """The same ranking, with the levels from one on moved up. With three levels or more, that is not linear."""
    levels = sorted(set(values))
    start, step = stream.choice(levels[1:] or levels), stream.between(1, 2)
    return [value + step * (value >= start) for value in values]


def _opposed(options: Options, stream: Stream) -> Game | None:
    size, (low, high) = options.size, options.payoffs
    scales = stream.shuffled([1, 2] if options.payoffs.levels > 8 else [1, 1])
    top = (high - low - 2) // max(scales)
    base = [stream.between(0, top) for _ in range(size.rows * size.cols)]
    sides: list[list[Exact]] = [[scales[0] * x for x in base], [scales[1] * (top - x) for x in base]]
    if len(set(base)) < 3:
        return None
    if stream.below(2):
        bent = stream.below(2)
        sides[bent] = _bent(sides[bent], stream)
    shifts = [stream.between(low - int(min(side)), high - int(max(side))) for side in sides]
    return Game.numbered(
        *(_matrix([x + shift for x in side], size.cols) for side, shift in zip(sides, shifts, strict=True))
    )


def _planted(options: Options, stream: Stream) -> Game:
    size, payoffs = options.size, options.payoffs
    kinds = [*_RANKS, "opposed"] if size == (2, 2) else ["opposed", "other"]
    kind = stream.choice(kinds) if options.kind == "any" else options.kind
    if kind == "opposed":
        return first_found(lambda: _opposed(options, stream))
    if kind == "other":
        return shuffled_game(size, stream, *(random_matrix(size, payoffs, stream) for _ in PLAYERS))
    ranks = stream.choice(_RANKS[kind])
    scales = [
        sorted(first_found(lambda: {stream.between(*payoffs) for _ in ranks}, lambda drawn: len(drawn) == 4))
        for _ in PLAYERS
    ]
    first, second = (_matrix([scale[rank] for rank in ranks], 2) for scale in scales)
    return shuffled_game(size, stream, first, transposed(second))


def around(game: Game, options: Options, stream: Stream) -> Pair:
    game = game.with_payoffs(game.row_payoffs, transposed(game.tables[COLUMN]))
    bent = stream.below(2 * len(PLAYERS))
    sides = []
    for player in PLAYERS:
        slope, shift = stream.between(2, 3), stream.between(-4, 3)
        side = [slope * x + shift for x in payoff_list(game, player)]
        sides.append(_matrix(_bent(side, stream) if player == bent else side, len(game.cols)))
    return Pair(game, game.with_payoffs(*sides), named=not _ranks_are_opposed(game))


def plant(options: Options, stream: Stream) -> Pair:
    return replace(around(_planted(options, stream), options, stream), named=options.kind != "opposed")


def _ranks_are_opposed(game: Game) -> bool:
    pairs = combinations(map(game.payoffs, game.cells), 2)
    return all((a - c) * (b - d) < 0 or (a, b) == (c, d) for (a, b), (c, d) in pairs)


def confirms(options: Options, drawn: Pair) -> bool:
    return options.kind not in _RANKS or classes.kind_of(drawn.game) == options.kind


def _line(game: Game, old: Sequence[Exact], new: Sequence[Exact]) -> dict[str, object]:
    slope, shift = classes.line_through(old, new)
    off = classes.off_the_line(old, new)
    found: dict[str, object] = {"slope": slope, "shift": shift, "cell": None if off is None else game.cells[off]}
    return found | ({} if off is None else {"old": old[off], "new": new[off], "due": slope * old[off] + shift})


def _why(board: Board, old: Sequence[Exact], new: Sequence[Exact], what: str) -> str:
    slope, shift = classes.line_through(old, new)
    if (off := classes.off_the_line(old, new)) is not None:
        return (
            f"The linear change that fits the extremes of {what} takes {old[off]} to {slope * old[off] + shift}, "
            f"but {board.cell(board.game.cells[off])} has {new[off]}."
        )
    return f"Multiply {what} by {slope}, add {shift}, and compare."


def _not_dominant(board: Board, strategy: Strategy) -> str:
    game = board.game
    given = next(s for s in game.strategies(strategy.player.other) if best_responses(game, s) != [strategy])
    return f"Against {board.strategy(given)}, another strategy does at least as well as {board.strategy(strategy)}."


def _yes_or_no(truth: bool, reason: str, words: tuple[str, ...], same_rankings: bool) -> Choice:
    key, other = ("yes", "no") if truth else ("no", "yes")
    slips = (("rankings-only", "yes"),) if same_rankings and not truth else ()
    return Choice(options=YES_OR_NO, key=key, why_not={other: reason}, words=words, slips=slips)


def _kind_question(board: Board) -> Choice:
    game = board.game
    strict = [cell for cell in pure_equilibria(game) if is_strict(game, cell)]
    facts = f"Dominant strategies: {board.strategies(dominant(game))}. Strict equilibria: {board.cells(strict)}."
    return Choice(
        options={_NAMES[kind]: spellings for kind, spellings in _SPELLINGS.items()},
        key=_NAMES[classes.kind_of(game)],
        why_not=dict.fromkeys(_NAMES.values(), f"{facts} Compare their payoffs with the other cells'."),
    )


def questions(drawn: Pair, style: Style) -> dict[str, AnyQuestion]:
    game, twin, board = drawn.game, drawn.twin, style.board(drawn.game)
    own, other = (payoff_list(game, player) for player in PLAYERS)
    bent: Player = max(
        PLAYERS, key=lambda p: classes.off_the_line(payoff_list(game, p), payoff_list(twin, p)) is not None
    )
    asked: dict[str, AnyQuestion] = {
        "competitive": _yes_or_no(
            classes.is_strictly_competitive(game),
            _why(board, own, other, f"{board.owned_by(ROW)} payoffs"),
            ("competitive",),
            _ranks_are_opposed(game),
        ),
        "same": _yes_or_no(
            classes.is_same_game(game, twin),
            _why(board, payoff_list(game, bent), payoff_list(twin, bent), f"{board.owned_by(bent)} payoffs"),
            ("same", "equivalent", "games"),
            same_rankings=True,
        ),
        "dominant": Strategies(
            board=board,
            key=tuple(dominant(game)),
            objections=tuple(
                (s, _not_dominant(board, s)) for p in PLAYERS for s in game.strategies(p) if s not in dominant(game)
            ),
            hint="Look for a strategy that is the only best response to everything.",
            words=("dominant",),
            slips=(("dominant-for-dominated", dominated_strategies(game)),),
        ),
        "pareto": Cells(
            board=board,
            concept="pareto",
            key=classes.pareto_optimal(game),
            slips=(("best-joint-cell", best_joint_cells(game)),),
        ),
    }
    return asked | ({"kind": _kind_question(board)} if len(game.cells) == 4 and drawn.named else {})


def working(drawn: Pair, style: Style) -> dict[str, object]:
    game, twin = drawn.game, drawn.twin
    return {
        "twin": twin,
        "opposition": _line(game, *(payoff_list(game, player) for player in PLAYERS)),
        "competitive": classes.is_strictly_competitive(game),
        "changes": [_line(game, payoff_list(game, player), payoff_list(twin, player)) for player in PLAYERS],
        "same": classes.is_same_game(game, twin),
        "dominant": dominant(game),
        "stars": all_stars(game),
        "improvements": {cell: classes.pareto_improvement(game, cell) for cell in game.cells},
        "pareto": classes.pareto_optimal(game),
        "equilibria": [cell for cell in pure_equilibria(game) if is_strict(game, cell)],
        "kind": classes.kind_of(game) if len(game.cells) == 4 else None,
    }


FAMILY = Family(
    name="classify",
    summary="Kinds of game, Pareto optimality, and changes of scale",
    defaults=Options(),
    drawn=Pair,
    parts={
        "dominant": "The strictly dominant strategies",
        "pareto": "The Pareto-optimal cells",
        "kind": "Prisoner's Dilemma, coordination, chicken or none; needs a 2x2 game that is not opposed",
        "competitive": "Whether it is strictly competitive",
        "same": "Whether a second matrix is the same game on other scales",
    },
    default_parts=("dominant", "pareto", "kind|competitive", "same"),
    check=check,
    plant=plant,
    confirms=confirms,
    questions=questions,
    working=working,
    around=around,
    export=lambda drawn: {"game": game_to_json(drawn.game), "second_game": game_to_json(drawn.twin)},
)
