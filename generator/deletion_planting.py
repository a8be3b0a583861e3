"""Games that iterated deletion solves in exactly the rounds asked for.

The deletions are scheduled first. Each becomes inequalities: its dominator beats it in its own round, and
nothing beats it a round earlier. The least payoffs that meet them are then loosened at random.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from generator import settings
from generator.planting import Inequality, least_solution, loosen, shuffled_game
from generator.settings import Range, Size, setting
from generator.stream import Stream
from solver.dominance import iterated_deletion
from solver.errors import InputError, counted
from solver.game import PLAYERS, ROW, Game, Player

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
