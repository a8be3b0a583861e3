"""Games in which deleting weakly dominated strategies depends on the order, and loses an equilibrium."""

from dataclasses import dataclass

from generator import settings
from generator.family import Family
from generator.planting import first_found, random_matrix, shuffled_game
from generator.settings import Range, Size, setting
from generator.stream import Stream
from generator.style import Style
from grader import reasons
from grader.kinds import AnyQuestion
from grader.kinds.general import Strategies
from grader.kinds.sets import Cells, Dominated
from grader.kinds.weak_order import WEAK_WORDS, WeakOrder
from grader.mistakes import misread_dominations
from grader.reading.dominations import Step
from solver.dominance import Deletion, Remaining, dominated, dominated_strategies, iterated_deletion, weak_endings
from solver.equilibria import pure_equilibria
from solver.errors import InputError
from solver.formats.game_files import Source, as_game
from solver.game import COLUMN, PLAYERS, ROW, Cell, Game, transposed

_LONGEST_SIDE = 5
_LARGEST_OWN = 6


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(3, 3), settings.size, "Rows x columns, from 2x2 to 5x5")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")


def check(options: Options) -> None:
    if max(options.size) > _LONGEST_SIDE:
        raise InputError(f'two orders are hard to compare in a {options.size} game. Set size to "5x5" or smaller.')


def _attempt(options: Options, stream: Stream) -> Game:
    """Each player's first line is her second, lowered in places."""
    size, low = options.size, options.payoffs.low
    tables = [random_matrix(Size(size[p], size[p.other]), options.payoffs, stream) for p in PLAYERS]
    for lines in tables:
        lines[0] = [stream.between(low, payoff) if stream.below(2) else payoff for payoff in lines[1]]
    return shuffled_game(size, stream, tables[ROW], transposed(tuple(map(tuple, tables[COLUMN]))))


def _lost(game: Game) -> tuple[Cell, ...]:
    survivors = iterated_deletion(game, weak=True).survivors.cells
    return tuple(cell for cell in pure_equilibria(game) if cell not in survivors)


def confirms(options: Options, game: Game) -> bool:
    differ = dominated_strategies(game, weak=True) != dominated_strategies(game, weak=False)
    return differ and bool(_lost(game)) and len(weak_endings(game)) > 1


def read(source: Source) -> Game:
    game = as_game(source)
    if len(game.rows) + len(game.cols) > 2 * _LARGEST_OWN:
        raise InputError(f"every order is tried, in games up to {_LARGEST_OWN}x{_LARGEST_OWN}. Use a smaller game.")
    return game


def _orders(game: Game) -> list[tuple[Remaining, tuple[Deletion, ...]]]:
    """Two that end differently, if there are two. The smallest endings show the difference best."""
    return sorted(weak_endings(game).items(), key=lambda ending: len(ending[0].cells))[:2]


def questions(game: Game, style: Style) -> dict[str, AnyQuestion]:
    board, everything = style.board(game), Remaining.all_of(game)
    weakly, strictly = dominated_strategies(game, weak=True), dominated_strategies(game, weak=False)
    asked: dict[str, AnyQuestion] = {
        "strictly_dominated": Dominated(board=board, key=strictly, traps=(("weak-for-strict", weakly),)),
        "weakly_dominated": Strategies(
            board=board,
            key=weakly,
            objections=tuple(
                (s, reasons.not_weakly_dominated(board, s, everything)) for s in everything.without(weakly).strategies
            ),
            hint="A strategy that is strictly dominated is weakly dominated too.",
            words=WEAK_WORDS,
            dominators=True,
            slips=(
                ("strict-for-weak", strictly),
                *((name, dominated_strategies(g, weak=True)) for name, g in misread_dominations(game)),
            ),
        ),
    }
    for part, other, (_, order) in zip(("order", "other_order"), ("other_order", "order"), _orders(game), strict=False):
        asked[part] = WeakOrder(board=board, key=tuple(Step(deletion.strategy) for deletion in order), unlike=other)
    return asked | {"lost": Cells(board=board, concept="lost", key=_lost(game))}


def working(game: Game, style: Style) -> dict[str, object]:
    return {
        "strict": dominated(game),
        "weak": dominated(game, weak=True),
        "orders": _orders(game),
        "elimination": iterated_deletion(game, weak=True),
        "equilibria": pure_equilibria(game),
        "lost": _lost(game),
    }


FAMILY = Family(
    name="weak-dominance",
    summary="Weak against strict domination, and what weak deletion gets wrong",
    defaults=Options(),
    drawn=Game,
    parts={
        "strictly_dominated": "The strictly dominated strategies",
        "weakly_dominated": "The weakly dominated strategies",
        "order": "Any complete order of weak deletion",
        "other_order": "An order that ends differently; needs a game that has one",
        "lost": "The pure equilibria that weak deletion loses",
    },
    default_parts=("strictly_dominated", "weakly_dominated", "order", "other_order", "lost"),
    check=check,
    plant=lambda options, stream: first_found(lambda: _attempt(options, stream), lambda game: confirms(options, game)),
    confirms=confirms,
    questions=questions,
    working=working,
    read=read,
)
