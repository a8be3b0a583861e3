"""How much knowledge of rationality a deletion needs.

A strategy that goes in round 1 needs only its player's rationality. Each later round adds one layer of "knows that",
and the players alternate down the chain.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from generator import api
from generator.api import COLUMN, Game, InputError, Range, Stream, part, setting
from generator.planting import deletions as planting
from generator.planting.odds import misses
from generator.planting.payoff_sums import are_weakest, averages
from grader.judges import reasons
from grader.reading.vocabulary import PLAYER_WORDS
from inputs.phrasing import counted
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import game_to_json
from solver.strategic.dominance import Elimination, Remaining, iterated_deletion
from solver.strategic.game import PLAYERS, Player, Strategy

_GAMES_TRIED = 9
_NUDGES = 50


class Options(planting.Options):
    rounds: int | None = setting(
        None,
        api.whole(1, 10**6),
        "Rounds of deletion, up to 2n-2. By default, the longer side's length, or 2 if a side is 2",
    )
    known: int | None = setting(
        None,
        api.whole(1, 10**6),
        "The layers that ruled_out supposes. No part needs more, so all work the same rounds; unset, it is drawn",
    )

    @property
    def rounds_wanted(self) -> int:
        """Against two strategies, a third round would always trace back to the player with more."""
        return self.rounds or (2 if min(self.size) == 2 else super().rounds_wanted)

    def check(self) -> None:
        super().check()
        if self.known and self.known >= self.rounds_wanted:
            raise InputError(
                f"known: {counted(self.known, 'layer')} would take {self.known + 1} rounds, and the game has "
                f"{self.rounds_wanted}. Lower known, or raise rounds."
            )


def _depths(rounds: int, known: int | None, stream: Stream) -> tuple[int, int]:
    """Draw the target's layers, and those that are known. If both are drawn, neither tells anything about the other."""
    # An even number leads back to the target's owner, so where there are more of those, each counts for less.
    depths = [depth for depth in range(rounds) for _ in range(2 + depth % 2 * (rounds % 2))]
    return stream.choice(depths), known or stream.below(max(rounds - 1, 1))


class Layers(api.MatrixProblem):
    """Two parts are about `target`, and one about what `known` layers rule out."""

    name = "knowledge-layers"
    title = "Layers of knowledge"
    summary = "The layers of knowledge of rationality that a deletion needs"
    defaults = Options()
    levels = {
        "easy": {"size": "3x3", "rounds": [2, 3]},
        "medium": {"size": "4x4", "rounds": [4, 5]},
        "hard": {"size": "5x5", "rounds": [6, 7]},
    }

    target: Strategy
    known: int

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "Layers":
        rounds = options.known + 1 if options.known else options.rounds_wanted
        depth, known = _depths(rounds, options.known, stream)
        wanted = [stream.chance(1, odds) for odds in (rounds, 2, 3 * sum(options.size))]
        # The target's rank is drawn apart from its depth. It is not the top, which round 1 never deletes.
        whose, ranks = stream.choice(PLAYERS), [stream.below(count - 1) for count in options.size]

        def attempt() -> Layers:
            game = planting.plant(options, stream)
            target = stream.choice(iterated_deletion(game).rounds[depth]).strategy
            return cls(game, target, known).reranked(ranks[target.player], options.payoffs, stream)

        def distance(drawn: Layers) -> int:
            is_out_of_rank = drawn.rank != ranks[drawn.target.player]
            return 3 * (drawn.deepest != whose) + is_out_of_rank + misses(wanted, drawn.by_sums())

        return api.closest(attempt, distance, _GAMES_TRIED)

    def reranked(self, rank: int, payoffs: Range, stream: Stream) -> Self:
        """Nudge the owner's payoffs until the target has that rank, while every strategy keeps its round."""
        drawn, (player, position) = self, self.target
        sign = -1 if self.game.single_entry and player is COLUMN else 1
        for _ in range(_NUDGES):
            if (now := drawn.rank) == rank:
                break
            game = drawn.game
            matrices = [[list(line) for line in matrix] for matrix in (game.row_payoffs, game.col_payoffs) if matrix]
            matrix, (i, j) = matrices[player % len(matrices)], stream.choice(game.cells)
            rises = ((i, j)[player] == position) == (now < rank)
            matrix[i][j] += (sign if rises else -sign) * stream.between(1, max(payoffs.levels // 3, 1))
            if payoffs.low <= matrix[i][j] <= payoffs.high:
                nudged = replace(self, game=Game.numbered(*(tuple(map(tuple, each)) for each in matrices)))
                drawn = nudged if nudged.depths == self.depths else drawn
        return drawn

    @staticmethod
    def read(source: Source) -> Game:
        if iterated_deletion(game := as_game(source)).rounds:
            return game
        raise InputError("no strategy is strictly dominated, so there is no deletion to ask about. Use another game.")

    @classmethod
    def from_game(cls, game: Game, options: Options, stream: Stream) -> Self:
        rounds = iterated_deletion(game).rounds
        depth, known = _depths(len(rounds), None, stream)
        return cls(game, stream.choice(rounds[depth]).strategy, known)

    def fits(self, options: Options) -> bool:
        return options.are_met_by(self.elimination)

    @cached_property
    def elimination(self) -> Elimination:
        return iterated_deletion(self.game)

    @cached_property
    def depths(self) -> dict[Strategy, int]:
        """The layers that each deleted strategy needs."""
        return {each.strategy: depth for depth, deletions in enumerate(self.elimination.rounds) for each in deletions}

    @property
    def layers(self) -> int:
        return self.depths[self.target]

    @property
    def rounds_worked(self) -> int:
        return max(self.layers, self.known) + 1

    @property
    def deepest(self) -> Player:
        return PLAYERS[(self.target.player + self.layers) % 2]

    @property
    def rank(self) -> int:
        """How many of its owner's strategies have a lower payoff sum than the target."""
        sums = list(map(sum, self.game.tables[self.target.player]))
        return sum(each < sums[self.target.position] for each in sums)

    def ruled_out(self, layers: int) -> tuple[Strategy, ...]:
        return tuple(sorted(strategy for strategy, depth in self.depths.items() if depth <= layers))

    @part("How many layers one deletion needs")
    def ask_layers(self) -> api.Question:
        words = "layer layers level levels knowledge"
        names = self.style.players
        too_long = tuple(" that ".join(f"{names[(p + n) % 2]} knows" for n in range(self.layers + 1)) for p in PLAYERS)
        return api.number(self.layers, slips={"rounds-for-layers": self.layers + 1}, words=words, contrary=too_long)

    @part("Whose rationality ends that chain")
    def ask_whose(self) -> api.Question:
        names = self.style.players
        return api.Choice(
            options={names[player]: PLAYER_WORDS[player] for player in PLAYERS},
            key=names[self.deepest],
            why_not={names[self.deepest.other]: self.say("trace_back")},
            words=("rational", "rationality"),
        )

    @part("What a given number of layers rules out")
    def ask_ruled_out(self) -> api.Question:
        board, key, earlier = self.board, self.ruled_out(self.known), self.ruled_out(self.known - 1)
        left = Remaining.all_of(self.game).without(earlier)
        objections = tuple((s, reasons.not_dominated(board, s, left, " by then")) for s in left.without(key).strategies)
        slips = (("rounds-for-layers", earlier),)
        return api.Strategies(board=board, key=key, objections=objections, dominators=True, slips=slips)

    def by_sums(self) -> tuple[bool, bool, bool]:
        """Say for each part whether it is right to take it that strategies go in the order of their payoff sums."""
        worth = averages(self.game)
        place = sum(each < worth[self.target] for each in worth.values())
        return (
            min(place, len(self.elimination.rounds) - 1) == self.layers,
            min(worth, key=worth.__getitem__).player == self.deepest,
            are_weakest(self.game, self.ruled_out(self.known)),
        )

    def shortcuts(self) -> api.Shortcuts:
        layers, whose, ruled_out = self.by_sums()
        return {
            "layers": {
                "the strategy's rank by payoff sum among all strategies": layers,
                "the strategy's rank by payoff sum among its owner's": self.rank == self.layers,
            },
            "whose": {
                "naming the strategy's owner": self.deepest == self.target.player,
                "naming the player with the lowest payoff sum": whose,
            },
            "ruled_out": {"the strategies with the lowest payoff sums": ruled_out},
        }

    def difficulty(self) -> dict[str, int]:
        rounds = len(self.elimination.rounds)
        return {"rounds": rounds, "rounds to work": self.rounds_worked, "deletions": len(self.depths)}

    def export(self) -> dict[str, Any]:
        return {"game": game_to_json(self.game), "strategy": self.game.label(self.target), "layers_known": self.known}
