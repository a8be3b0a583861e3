"""Games that iterated deletion solves in exactly the rounds asked for.

The deletions are scheduled first. Each becomes inequalities: its dominator beats it in its own round, and
nothing beats it a round earlier. The least payoffs that meet them are then loosened at random.
"""

from bisect import bisect_left
from functools import lru_cache

from generator import settings
from generator.planting.hiding import hide, lines_ahead
from generator.planting.odds import closest
from generator.planting.sketch import Inequality, Sketch
from generator.settings import Range, Settings, Size, payoffs_setting, setting
from generator.stream import Stream
from inputs.errors import InputError
from inputs.phrasing import counted
from solver.strategic.dominance import Elimination
from solver.strategic.game import PLAYERS, Cell, Game

_TRIES_WITH_CHAINS = 4
_MORE_SKETCHES = 3


class Options(Settings):
    size: Size = setting(Size(4, 4), settings.size, "Rows x columns, from 2x2 to 10x10")
    payoffs: Range = payoffs_setting()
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

    def are_met_by(self, elimination: Elimination) -> bool:
        return elimination.solved and len(elimination.rounds) == self.rounds_wanted

    def check(self) -> None:
        if self.rounds_wanted > self.most_rounds:
            side = (self.rounds_wanted + 3) // 2
            larger = f', or size = "{side}x{side}"' if side in settings.SIZES else ""
            raise InputError(
                f"a {self.size} game takes at most {counted(self.most_rounds, 'round')}, not {self.rounds}: "
                f"the players delete in turn, and each keeps a strategy. Set rounds = {self.most_rounds}{larger}."
            )
        if self.zero_sum and self.payoffs.levels < 3:
            raise InputError(
                "a zero-sum solution needs smaller entries in its column and larger ones in its row, so at least "
                f'three different payoffs. Set payoffs = "{self.payoffs.low}..{self.payoffs.low + 2}" or wider.'
            )


@lru_cache(maxsize=64)
def _turns(size: Size, rounds: int) -> list[list[list[int]]]:
    """Each way to share out the rounds: those in which Row deletes, and those in which Column does.

    A deletion after round 1 needs one by the other player in the round before. So deletions form two threads
    that alternate between the players: one that Row starts, and one that Column starts.
    """
    threads = sorted({pair for n in range(rounds + 1) for pair in ((rounds, n), (n, rounds))})
    ways = ([[*range(1, each[p] + 1, 2), *range(2, each[p.other] + 1, 2)] for p in PLAYERS] for each in threads)
    return [turns for turns in ways if all(0 < len(turns[player]) < size[player] for player in PLAYERS)]


def _schedule(options: Options, stream: Stream) -> list[list[int]]:
    """The round in which each player's strategies go, in rising order. The survivor's comes after the last."""
    rounds = options.rounds_wanted
    return [
        sorted([*turns, *(stream.choice(turns) for _ in range(count - 1 - len(turns))), rounds + 1])
        for turns, count in zip(stream.choice(_turns(options.size, rounds)), options.size, strict=True)
    ]


class _Plan:
    """Turns a schedule into inequalities."""

    def __init__(self, options: Options, sketch: Sketch) -> None:
        self.sketch, self.stream = sketch, sketch.stream
        schedule = _schedule(options, self.stream)
        self.deletions = [(p, i, gone) for p in PLAYERS for i, gone in reversed(list(enumerate(schedule[p][:-1])))]
        # Each player's strategies that are left at the start of each round.
        self.present = [
            [range(bisect_left(own, number), len(own)) for number in range(options.rounds_wanted + 2)]
            for own in schedule
        ]

    def just_gone(self, player: int, at_round: int) -> range:
        return range(self.present[player][at_round - 1].start, self.present[player][at_round].start)

    def dominations(self, longest_chain: int, trap: bool) -> list[Inequality]:
        """A short chain of dominators leaves the payoffs free; a long one would pin them to the extremes.

        With `trap`, a strategy that goes in round 2 is weakly dominated from the start, and there is a decoy.
        """
        depth = {(player, self.sketch.size[player] - 1): 0 for player in PLAYERS}
        inequalities, traps = [], []
        for player, position, gone in self.deletions:
            rival = self.stream.choice([r for r in self.present[player][gone + 1] if depth[player, r] < longest_chain])
            depth[player, position] = depth[player, rival] + 1
            inequalities += self.sketch.beats(player, rival, position, self.present[1 - player][gone], 1)
            if gone == 2 and trap:
                traps.append(self.sketch.beats(player, rival, position, self.just_gone(1 - player, gone), 0))
        return inequalities + (self.stream.choice(traps) if traps else []) + (self.decoy() if trap else [])

    def decoy(self) -> list[Inequality]:
        """A player with nothing to delete in round 1 seems to have something, if she reads the other's payoffs."""
        for player in () if self.sketch.zero_sum else PLAYERS:
            if not self.just_gone(player, 2):
                better, worse = self.stream.shuffled(range(self.sketch.size[player]))[:2]
                return [(line[worse], line[better], 1) for line in self.sketch.lines[player.other]]
        return []

    def reprieves(self) -> list[Inequality]:
        """For each rival, a place where a strategy holds its own in the round before it goes."""
        inequalities = []
        for player, position, gone in self.deletions:
            if gone > 1:
                place = [self.stream.choice(self.just_gone(1 - player, gone))]
                for rival in self.present[player][gone - 1]:
                    inequalities += self.sketch.beats(player, position, rival, place, 0) if rival != position else []
        return inequalities

    def moved_reprieves(self) -> list[Inequality]:
        """As `reprieves`, each at some place where it holds now, which frees the place that it had."""
        inequalities, values = [], self.sketch.values
        for player, position, gone in self.deletions:
            if gone > 1:
                places, lines = self.stream.shuffled(self.present[1 - player][gone - 1]), self.sketch.lines[player]
                for rival in self.present[player][gone - 1]:
                    low, high = (lines[rival], lines[position])[:: self.sketch.signs[player]]
                    for j in places if rival != position else ():
                        if values[high[j]] >= values[low[j]]:
                            inequalities.append((low[j], high[j], 0))
                            break
        return inequalities


def plant(options: Options, stream: Stream) -> Game:
    solution = (options.size.rows - 1, options.size.cols - 1)
    if not options.zero_sum:
        return _sketch(options, solution, stream).game()
    # Here the solution is hard to push down, so it would often be best by one sum and second by the other.
    return closest(
        lambda: _sketch(options, solution, stream), lambda sketch: lines_ahead(sketch, solution) < 2, _MORE_SKETCHES
    ).game()


def _sketch(options: Options, solution: Cell, stream: Stream) -> Sketch:
    sketch = Sketch(options.size, options.payoffs, options.zero_sum, stream)
    plan, longest_chain = _Plan(options, sketch), min(max(options.payoffs.levels // 3, 1), 4)
    # With chains of one, where the survivors dominate everything, any range that `check` allows is enough.
    for attempt in [(longest_chain, bool(stream.below(16)))] * _TRIES_WITH_CHAINS + [(1, False)]:
        dominations = plan.dominations(*attempt)
        if sketch.solve(dominations + (reprieves := plan.reprieves())):
            break
    places = range(len(sketch.values))
    sketch.hold_to(dominations + reprieves)
    sketch.loosen(places)
    sketch.hold_to(dominations + plan.moved_reprieves())
    sketch.loosen(reversed(places))
    hide(sketch, [solution])
    return sketch
