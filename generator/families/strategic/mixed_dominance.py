"""Domination by a mix, and the strategies that are rationalizable."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

from generator import api
from generator.api import Game, Stream, part
from generator.planting import mixed_dominators as planting
from generator.planting.payoff_sums import are_each_players_weakest, are_weakest
from generator.planting.pieces import every_game
from generator.prose.mix_working import Bound, Region, bound_on, obstacle, range_of, simplest_dominator
from grader.judges.mixes import DominatingMix
from solver.exact import Exact
from solver.strategic.dominance import Remaining, dominated_strategies, iterated_deletion
from solver.strategic.equilibria import all_stars
from solver.strategic.game import Strategy
from solver.strategic.mixes import Mix, as_mix, dot, optimal_mix, support

_SIMPLE_DENOMINATORS = range(1, 13)


class Step(NamedTuple):
    """`shares` dominates `strategy`. `pairs` holds the printed numbers of both against each strategy that is left."""

    strategy: Strategy
    shares: Mix
    pairs: list[tuple[Exact, Exact]]

    @property
    def mix(self) -> list[tuple[Exact, Strategy]]:
        return [(self.shares[i], Strategy(self.strategy.player, i)) for i in support(self.shares)]


class Derivation(NamedTuple):
    """How a solution finds `step`. `lines` holds the mixed strategies' printed numbers against each of `replies`.

    If two strategies are mixed, `bounds` says what each reply demands of the first one's probability. If three are,
    `region` does. If more than two are, `failed_pairs` says which replies stop each pair.
    """

    step: Step
    replies: list[Strategy]
    lines: list[list[Exact]]
    bounds: list[Bound | None]
    region: Region | None
    failed_pairs: dict[tuple[Strategy, Strategy], dict[Strategy, Bound | None]]

    @property
    def ends(self) -> tuple[Exact, Exact]:
        return range_of(self.bounds)


def _derivation(game: Game, known: Step, remaining: Remaining, *, is_answer: bool) -> Derivation:
    """Derive the simplest mix that does what `known` does, or else a sheet's answer if that is nearly as simple."""
    player, position = known.strategy
    replies = [Strategy(player.other, j) for j in remaining[player.other]]
    left, everyone = list(remaining[player]), game.strategies(player)
    payoffs = [[game.tables[player][i][reply.position] for i in left] for reply in replies]
    target = left.index(position)
    given = tuple(known.shares[i] for i in left)
    shares = simplest_dominator(payoffs, target, given)
    is_simple = (
        len(support(given)) == len(support(shares)) and max(x.denominator for x in given) in _SIMPLE_DENOMINATORS
    )
    if is_answer and (is_simple or len(support(given)) == 2):
        shares = given
    mix, used = tuple(dict(zip(left, shares, strict=True)).get(i, 0) for i in range(len(everyone))), support(shares)
    entries = [[game.entry(player, own.against(reply.position)) for own in everyone] for reply in replies]
    pairs = combinations((i for i in range(len(left)) if i != target), 2) if len(used) > 2 else ()
    in_mix = [[line[i] for i in used] for line in payoffs]
    return Derivation(
        Step(known.strategy, mix, [(dot(mix, line), line[position]) for line in entries]),
        replies,
        [[line[i] for i in support(mix)] for line in entries],
        [bound_on(line[used[0]], line[used[1]], line[target]) for line in payoffs] if len(used) == 2 else [],
        Region.beating(in_mix, [line[target] for line in payoffs]) if len(used) == 3 else None,
        {
            (everyone[left[a]], everyone[left[b]]): {
                replies[number]: bound for number, bound in obstacle(payoffs, target, (a, b)).items()
            }
            for a, b in pairs
        },
    )


def _simple_belief(game: Game, own: Strategy) -> Mix:
    """Find a mix against which `own` leads each other strategy. That is one whose leads dominate a line of zeros."""
    others = list(game.tables[own.player])
    payoffs = others.pop(own.position)
    leads = [[a - b for a, b in zip(payoffs, other, strict=True)] for other in others]
    _, known = optimal_mix(list(zip(*leads, strict=True)))
    return simplest_dominator([[*lead, 0] for lead in leads], len(payoffs), (*known, 0))[:-1]


def _step(game: Game, strategy: Strategy, found: Mix, remaining: Remaining) -> Step:
    """Show a domination by a mix with a small denominator, near the one that the solver found."""
    player, position = strategy
    replies = [[own.against(j) for own in game.strategies(player)] for j in remaining[player.other]]
    payoffs = [[game.payoff(player, cell) for cell in cells] for cells in replies]
    rounded = ([(2 * share * denominator + 1) // 2 for share in found] for denominator in _SIMPLE_DENOMINATORS)
    simple = (as_mix(weights) if any(weights) else found for weights in rounded)
    mix = next((mix for mix in simple if all(dot(mix, line) > line[position] for line in payoffs)), found)
    entries = ([game.entry(player, cell) for cell in cells] for cells in replies)
    return Step(strategy, mix, [(dot(mix, line), line[position]) for line in entries])


def _favours_the_largest_sum(game: Game, strategy: Strategy, weights: tuple[int, int]) -> bool:
    """Say whether those weights on the two other strategies with the largest sums dominate it, the larger first."""
    others = list(game.tables[strategy.player])
    own = others.pop(strategy.position)
    return len(others) > 1 and planting.is_below(own, sorted(others, key=sum, reverse=True)[:2], weights)


class MixedDominance(api.MatrixProblem):
    name = "mixed-dominance"
    title = "Domination by a mix"
    summary = "Domination by a mix, and rationalizable strategies"
    defaults = planting.Options()
    levels = {
        "easy": {"size": ["3x2", "2x3"], "parts": ["dominated", "mix"]},
        "medium": {"size": ["4x3", "3x4"]},
        "hard": {"size": "4x4"},
    }

    @classmethod
    def draw(cls, options: planting.Options, stream: Stream) -> Self:
        return cls(planting.plant(options, stream))

    @classmethod
    def candidates(cls, options: planting.Options, stream: Stream) -> Iterator[Self]:
        return map(cls, every_game(options.size, options.payoffs, False, stream))

    def fits(self, options: planting.Options) -> bool:
        return planting.starts_with_a_mix(self.game)

    @cached_property
    def rounds(self) -> list[list[Step]]:
        rounds, remaining = [], Remaining.all_of(self.game)
        for deletions in planting.rounds_with_mixes(self.game)[0]:
            rounds.append([_step(self.game, strategy, mix, remaining) for strategy, mix in deletions.items()])
            remaining = remaining.without(deletions)
        return rounds

    @cached_property
    def derivations(self) -> list[list[Derivation]]:
        """The rounds as a solution shows them."""
        rounds, remaining, asked = [], Remaining.all_of(self.game), next(iter(self.targets), None)
        for steps in self.rounds:
            rounds.append([_derivation(self.game, s, remaining, is_answer=s.strategy == asked) for s in steps])
            remaining = remaining.without([step.strategy for step in steps])
        return rounds

    @property
    def stars(self) -> object:
        return all_stars(self.game)

    @property
    def beliefs(self) -> dict[Strategy, Mix]:
        """Each strategy that has no star and is not dominated, with a simple mix to which it is a best response."""
        starless = planting.never_best(self.game, Remaining.all_of(self.game))
        return {own: _simple_belief(self.game, own) for own in starless if own not in self.first}

    def entries_against(self, own: Strategy, belief: Mix) -> dict[Strategy, Exact]:
        """Give the expected entry of each strategy of `own`'s player."""
        return {
            each: dot(belief, [self.game.entry(own.player, each.against(j)) for j in range(len(belief))])
            for each in self.game.strategies(own.player)
        }

    @property
    def survivors(self) -> Remaining:
        return planting.rounds_with_mixes(self.game)[1]

    @cached_property
    def first(self) -> dict[Strategy, Mix]:
        """Each strategy that is dominated in the whole game, with its dominator."""
        return {step.strategy: step.shares for steps in self.rounds[:1] for step in steps}

    @cached_property
    def targets(self) -> dict[Strategy, Mix]:
        """Those that only a mix dominates, of the first player who has any."""
        by_pure = dominated_strategies(self.game)
        found = [strategy for strategy in self.first if strategy not in by_pure]
        return {strategy: self.first[strategy] for strategy in found if strategy.player is found[0].player}

    def _after_first(self) -> tuple[Strategy, ...]:
        return tuple(Remaining.all_of(self.game).without(self.first).strategies)

    def belief_for(self, strategy: Strategy) -> str:
        """Write a mix to which `strategy` is a best response, which shows that nothing dominates it."""
        table = self.game.tables[strategy.player]
        _, mix = optimal_mix([[own - line[j] for line in table] for j, own in enumerate(table[strategy.position])])
        return self.board.mix(strategy.player.other, mix).removeprefix("1 ")

    @part("The strategies that a pure strategy or a mix dominates")
    def ask_dominated(self) -> api.Question:
        return api.Strategies(
            board=self.board,
            key=tuple(self.first),
            objections=tuple((strategy, self.say("not_dominated", strategy)) for strategy in self._after_first()),
            words=("mix", "mixed", "mixture"),
            dominators=True,
            slips=(("mixed-dominators-missed", dominated_strategies(self.game)),),
        )

    @part("Any mix that dominates", needs="a strategy that only a mix dominates")
    def ask_mix(self) -> api.Question | None:
        if not self.targets:
            return None
        first, positions = next(iter(self.targets)), tuple(strategy.position for strategy in self.targets)
        return DominatingMix(board=self.board, player=first.player, key=self.targets[first], targets=positions)

    @part("What survives iterated deletion with mixes as dominators")
    def ask_rationalizable(self) -> api.Question:
        gone = ((step.strategy, number) for number, steps in enumerate(self.rounds, 1) for step in steps)
        by_pure = tuple(iterated_deletion(self.game).survivors.strategies)
        return api.Strategies(
            board=self.board,
            key=tuple(self.survivors.strategies),
            objections=tuple((strategy, self.say("goes_in_round", strategy, number)) for strategy, number in gone),
            words=("rationalizable", "rationalisable", "survive", "survives", "remain"),
            slips=(("mixed-dominators-missed", by_pure), ("stopped-too-soon", self._after_first())),
        )

    def shortcuts(self) -> api.Shortcuts:
        game, first, everything = self.game, list(self.first), Remaining.all_of(self.game)
        tells = [planting.tells(game.tables[s.player], s.position) for s in first] or [(False, False, False)]
        lowest_sum, lowest_best, by_halves = map(all, zip(*tells, strict=True))
        gone, is_settled = everything.beyond(self.survivors), planting.left_by_pure_responses(game) == self.survivors
        by_sums = {
            f"{a}/{a + b} on the largest payoff sum and the rest on the next": any(
                _favours_the_largest_sum(game, strategy, (a, b)) for strategy in first
            )
            for a, b in ((2, 1), (3, 1))
        }
        return {
            "dominated": {
                "its player's lowest payoff sum": lowest_sum,
                "its player's lowest best payoff": lowest_best,
                "whatever is a best response to no pure strategy": planting.never_best(game, everything) == first,
            },
            "mix": {"half and half": by_halves, **by_sums},
            "rationalizable": {
                "all but the lowest payoff sums": are_weakest(game, gone),
                "all but each player's lowest payoff sum": are_each_players_weakest(game, gone),
                "deleting whatever is a best response to no pure strategy": is_settled,
                "stopped-too-soon": len(self.rounds) < 2,
            },
        }

    def difficulty(self) -> dict[str, int]:
        return {"cells": len(self.game.cells), "rounds": len(self.rounds), "deletions": sum(map(len, self.rounds))}
