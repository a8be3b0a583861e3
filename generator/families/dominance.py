"""Games that iterated deletion solves in exactly the rounds asked for.

The deletions are scheduled first. Each becomes inequalities: its dominator beats it in its own round, and
nothing beats it a round earlier. The least payoffs that meet them are then loosened at random.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from generator import settings
from generator.family import Family
from generator.planting import Inequality, least_solution, loosen, shuffled_game
from generator.settings import Range, Size, setting
from generator.shortcuts import best_joint_cells, shortcuts_to
from generator.stream import Stream
from grader.board import Board
from grader.follow_through import Link
from grader.kinds import AnyQuestion
from grader.kinds.numbers import Payoffs
from grader.kinds.order import Order
from grader.kinds.sets import Cells, Dominated
from grader.mistakes import misread_dominations, misread_games
from grader.reading.dominations import Step
from solver.dominance import Elimination, Remaining, dominant, dominated, iterated_deletion
from solver.errors import InputError, counted
from solver.game import COLUMN, PLAYERS, ROW, Cell, Game, Player, Strategy

_SWEEPS = 6
_TRIES_WITH_CHAINS = 4


@dataclass(frozen=True)
class Options:
    size: Size = setting(Size(4, 4), settings.size, "Rows x columns, from 2x2 to 10x10")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    rounds: int | None = setting(
        None, settings.whole(1, 10**6), "Rounds of deletion, up to 2n-2. By default, the longer side's length"
    )
    zero_sum: bool = setting(False, settings.flag, "Whether a cell holds the row player's payoff alone")

    @property
    def most_rounds(self) -> int:
        return 2 * min(self.size) - 2 + (self.size.rows != self.size.cols)

    @property
    def rounds_wanted(self) -> int:
        return self.rounds or min(self.most_rounds, max(self.size))


def check(options: Options) -> None:
    if options.rounds_wanted > options.most_rounds:
        side = (options.rounds_wanted + 3) // 2
        larger = f', or size = "{side}x{side}"' if side in settings.SIZES else ""
        raise InputError(
            f"a {options.size} game takes at most {counted(options.most_rounds, 'round')}, not {options.rounds}: "
            f"the players delete in turn, and each keeps a strategy. Set rounds = {options.most_rounds}{larger}."
        )
    if options.zero_sum and options.payoffs.levels < 3:
        raise InputError(
            "a zero-sum solution needs smaller entries in its column and larger ones in its row, so at least "
            f'three different payoffs. Set payoffs = "{options.payoffs.low}..{options.payoffs.low + 2}" or wider.'
        )


def _schedule(options: Options, stream: Stream) -> list[list[int]]:
    """The round in which each player's strategies go, in rising order. The survivor's comes after the last.

    A deletion after round 1 needs one by the other player in the round before. So deletions form two threads
    that alternate between the players: one that Row starts, and one that Column starts.
    """
    rounds = options.rounds_wanted
    plans = []
    for lengths in sorted({pair for n in range(rounds + 1) for pair in ((rounds, n), (n, rounds))}):
        turns = [[*range(1, lengths[p] + 1, 2), *range(2, lengths[p.other] + 1, 2)] for p in PLAYERS]
        if all(0 < len(turns[player]) < options.size[player] for player in PLAYERS):
            plans.append(turns)
    return [
        sorted([*turns, *(stream.choice(turns) for _ in range(count - 1 - len(turns))), rounds + 1])
        for turns, count in zip(stream.choice(plans), options.size, strict=True)
    ]


@dataclass(frozen=True)
class _Plan:
    """Turns a schedule into inequalities on one list that holds Row's matrix and then Column's."""

    options: Options
    schedule: list[list[int]]

    def beats(self, player: Player, better: int, worse: int, opposing: int, gap: int) -> Inequality:
        rows, cols = self.options.size
        if player is ROW:
            return Inequality(worse * cols + opposing, better * cols + opposing, gap)
        if self.options.zero_sum:
            return Inequality(opposing * cols + better, opposing * cols + worse, gap)
        return Inequality((rows + opposing) * cols + worse, (rows + opposing) * cols + better, gap)

    def present(self, player: Player, at_round: int) -> range:
        return range(sum(gone < at_round for gone in self.schedule[player]), len(self.schedule[player]))

    def deletions(self) -> Iterator[tuple[Player, int, int]]:
        for player in PLAYERS:
            for position in reversed(range(len(self.schedule[player]) - 1)):
                yield player, position, self.schedule[player][position]

    def dominations(self, longest_chain: int, stream: Stream) -> list[Inequality]:
        """A short chain of dominators leaves the payoffs free; a long one would pin them to the extremes."""
        depth = {(player, len(self.schedule[player]) - 1): 0 for player in PLAYERS}
        inequalities = []
        for player, position, gone in self.deletions():
            rival = stream.choice([r for r in self.present(player, gone + 1) if depth[player, r] < longest_chain])
            depth[player, position] = depth[player, rival] + 1
            inequalities += [self.beats(player, rival, position, j, 1) for j in self.present(player.other, gone)]
        return inequalities

    def reprieves(self, values: list[int] | None, stream: Stream) -> list[Inequality]:
        """For each rival, a place where a strategy holds its own in the round before it goes."""
        inequalities = []
        for player, position, gone in self.deletions():
            if gone == 1:
                continue
            just_gone = [j for j, at in enumerate(self.schedule[player.other]) if at == gone - 1]
            places = self.present(player.other, gone - 1) if values else [stream.choice(just_gone)]
            for rival in self.present(player, gone - 1):
                if rival != position:
                    options = (self.beats(player, position, rival, j, 0) for j in places)
                    inequalities.append(
                        stream.choice([i for i in options if not values or values[i.high] >= values[i.low]])
                    )
        return inequalities


def plant(options: Options, stream: Stream) -> Game:
    plan, (rows, cols), payoffs = _Plan(options, _schedule(options, stream)), options.size, options.payoffs
    matrices = 1 if options.zero_sum else 2
    values = None
    # With chains of one, where the survivors dominate everything, any range that `check` allows is enough.
    for longest_chain in [min(max(payoffs.levels // 3, 1), 4)] * _TRIES_WITH_CHAINS + [1]:
        dominations = plan.dominations(longest_chain, stream)
        if values := least_solution(matrices * rows * cols, dominations + plan.reprieves(None, stream), payoffs):
            break
    assert values
    stretch = (payoffs.levels - 1) // (max(values) - payoffs.low)
    values = [payoffs.low + (value - payoffs.low) * stretch for value in values]
    for _ in range(_SWEEPS):
        loosen(values, dominations + plan.reprieves(values, stream), payoffs, stream)
    lines = [values[start : start + cols] for start in range(0, len(values), cols)]
    return shuffled_game(options.size, stream, *(lines[start : start + rows] for start in range(0, len(lines), rows)))


def confirms(options: Options, game: Game) -> bool:
    elimination = iterated_deletion(game)
    return elimination.solved and len(elimination.rounds) == options.rounds_wanted


def giveaways(game: Game) -> int:
    solution = iterated_deletion(game).survivors.cells
    misread = iterated_deletion(misread_games(game)[0][1]).survivors.cells
    return shortcuts_to(solution, game) + (misread == solution)


def _dominated(game: Game, *, weak: bool = False) -> tuple[Strategy, ...]:
    return tuple(deletion.strategy for deletion in dominated(game, weak=weak))


def _worst_somewhere(game: Game) -> tuple[Strategy, ...]:
    return tuple(
        Strategy(player, position)
        for player, table in zip(PLAYERS, game.tables, strict=True)
        for position, line in enumerate(table)
        if any(payoff == min(other[j] for other in table) for j, payoff in enumerate(line))
    )


def _dominated_question(board: Board, elimination: Elimination) -> Dominated:
    game = board.game
    slips = [("weak-for-strict", _dominated(game, weak=True))]
    dominating = (tuple(dominant(game)), tuple({deletion.dominator: None for deletion in dominated(game)}))
    slips += [("dominant-for-dominated", strategies) for strategies in dominating]
    slips += [(name, _dominated(misread)) for name, misread in misread_dominations(game)]
    traps = (
        ("weak-for-strict", _dominated(game, weak=True)),
        ("deleted-too-early", tuple(deletion.strategy for deletion in elimination.deletions)),
        ("judged-from-one-column", _worst_somewhere(game)),
    )
    return Dominated(board=board, key=_dominated(game), slips=tuple(slips), traps=traps)


def _solution_question(board: Board, elimination: Elimination) -> Cells:
    game = board.game
    slips: list[tuple[str, tuple[Cell, ...]]] = []
    remaining = Remaining.all_of(game)
    for deletions in elimination.rounds[:-1]:
        remaining = remaining.without(deletion.strategy for deletion in deletions)
        slips.append(("stopped-too-soon", remaining.cells))
    slips.append(("weak-for-strict", iterated_deletion(game, weak=True).survivors.cells))
    slips += [] if game.zero_sum else [("best-joint-cell", best_joint_cells(game))]
    for name, misread in misread_dominations(game):
        if (mistaken := iterated_deletion(misread)).rounds:
            slips.append((name, mistaken.survivors.cells))
    return Cells(
        board=board,
        concept="survivors",
        key=elimination.survivors.cells,
        slips=tuple(slips),
        traps=() if game.zero_sum else (("best-joint-cell", best_joint_cells(game)),),
        follows=(Link("survivors", ("order",)), Link("survivors", ("steps",))),
    )


def questions(board: Board) -> dict[str, AnyQuestion]:
    elimination = iterated_deletion(board.game)
    steps = tuple(Step(deletion.strategy, deletion.dominator) for deletion in elimination.deletions)
    asked: dict[str, AnyQuestion] = {
        "dominated": _dominated_question(board, elimination),
        "order": Order(board=board, key=steps),
        "steps": Order(board=board, key=steps, dominators=True),
        "solution": _solution_question(board, elimination),
    }
    if elimination.solved:
        key = board.game.payoffs(elimination.survivors.cells[0])
        asked["payoffs"] = Payoffs(board=board, key=key, follows=(Link("payoffs", ("solution",)),))
    return asked


def working(game: Game) -> dict[str, object]:
    elimination = iterated_deletion(game)
    row, column = game.payoffs(elimination.survivors.cells[0])
    better = [cell for cell in game.cells if game.payoff(ROW, cell) > row and game.payoff(COLUMN, cell) > column]
    return {"elimination": elimination, "better_for_both": better if elimination.solved else []}


FAMILY = Family(
    name="dominance",
    summary="Games that iterated deletion of dominated strategies solves",
    defaults=Options(),
    parts={
        "dominated": "The strategies that are dominated in the whole game",
        "order": "An order of deletion; any valid order is right",
        "steps": "An order of deletion, with a dominator for each step",
        "solution": "What survives",
        "payoffs": "The payoffs at the solution, if one cell survives",
    },
    default_parts=("order", "solution"),
    check=check,
    plant=plant,
    confirms=confirms,
    giveaways=giveaways,
    questions=questions,
    working=working,
)
