"""The tables, sums and graph that the template of `coalitions` prints."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, permutations
from math import factorial, lcm

from generator.prose.pieces import label, spans, table
from grader.issued.prose import Axis, ChartFigure, Curve, Mark, Spans, TableFigure, Tick
from solver.exact import Exact, simplest
from solver.formulas.tree import Name
from solver.social_choice.coalitions import Allocation, Coalition, CoalitionGame, WeightedVote, share_of
from solver.social_choice.nash_bargaining import Bargain


@dataclass(frozen=True)
class Working:
    names: tuple[str, ...]

    def _named(self, members: Iterable[int], joint: str = " + ") -> Spans:
        return spans(*(piece for member in members for piece in (joint, label(self.names[member]))))[1:]

    def values(self, game: CoalitionGame) -> list[TableFigure]:
        """Four players take three tables: the single players, the pairs, and the larger coalitions."""

        def entries(coalitions: Iterable[Coalition]) -> list[tuple[object, object]]:
            return [("Coalition", "Value"), *((self._named(each), game.value(each)) for each in coalitions)]

        if len(" + ".join(self.names)) > len("A + B + C + D"):
            return [table(entries(game.coalitions))]
        groups = groupby(game.coalitions, lambda each: game.count > 3 and min(len(each), 3))
        return [table(zip(*entries(group), strict=True)) for _, group in groups]

    def allocations(self, lettered: Mapping[str, Allocation]) -> TableFigure:
        return table([["Allocation", *map(label, self.names)], *([label(n), *each] for n, each in lettered.items())])

    def orders(self, game: CoalitionGame) -> TableFigure:
        rows = [[self._named(order, ", "), *game.marginals(order)] for order in permutations(range(game.count))]
        return table([["Order", *map(label, self.names)], *rows, ["Sum", *(len(rows) * n for n in game.shapley)]])

    @staticmethod
    def additions(game: CoalitionGame, player: int) -> list[list[Exact]]:
        """Give what a player adds to each group of the others, by the size of the group."""
        own = [each for each in game.coalitions if player in each]
        return [[game.added_by(player, each) for each in own if len(each) == n + 1] for n in range(game.count)]

    def contributions(self, game: CoalitionGame) -> TableFigure:
        """Set out what each of four players adds when she comes first, second, third and last."""
        rows = [
            [
                label(name),
                *(spans(*(each for n in added for each in (", ", n)))[1:] for added in self.additions(game, player)),
            ]
            for player, name in enumerate(self.names)
        ]
        return table([["Player", "First", "After one player", "After a pair", "Last"], *rows])

    def checks(self, game: CoalitionGame, allocations: Mapping[str, Allocation]) -> TableFigure:
        """Set each coalition's value beside what it gets, which is marked if it is less."""
        shares = [[share_of(each, amounts) for amounts in allocations.values()] for each in game.coalitions]
        rows = list(zip(map(self._named, game.coalitions), game.values, shares, strict=True))
        short = [(i, j) for i, (_, value, got) in enumerate(rows, 1) for j, n in enumerate(got, 2) if n < value]
        heading = ["Coalition", "Value", *(label(name) if len(name) == 1 else name for name in allocations)]
        return table([heading, *([name, value, *got] for name, value, got in rows)], short)

    @staticmethod
    def claims(game: CoalitionGame) -> tuple[int, list[Exact]]:
        """Give how often the claims that empty the core count each player, and each claim times its count."""
        weights = game.claims.weights
        times = lcm(*(weight.denominator for weight in weights.values()))
        return times, [times * weight * game.value(each) for each, weight in weights.items()]

    def winners(self, vote: WeightedVote) -> TableFigure:
        rows = (
            [self._named(c), vote.weight(c), self._named(own, ", ") or "nobody"] for c, own in vote.critical.items()
        )
        return table([["Winning coalition", "Weight", "Critical members"], *rows])

    def pivots(self, vote: WeightedVote, voter: int) -> list[int]:
        """Count the orders in which a voter is pivotal, for each coalition in which she is critical."""
        sizes = (len(each) for each, critical in vote.critical.items() if voter in critical)
        return [factorial(size - 1) * factorial(len(self.names) - size) for size in sizes]

    @staticmethod
    def slope(bargain: Bargain) -> Exact:
        """Give the slope of the frontier."""
        return simplest(-Fraction(*bargain.costs))

    def frontier(self, bargain: Bargain) -> ChartFigure:
        """Draw the frontier, the disagreement point, and the curve of equal Nash products that touches the solution."""
        (a, b), fallback, best = bargain.costs, bargain.disagreement, bargain.solution
        left, bottom = (
            0 if each >= 0 else each - Fraction(gain, 2) for each, gain in zip(fallback, bargain.gains, strict=True)
        )
        right, top = Fraction(bargain.pie - b * bottom, a), Fraction(bargain.pie - a * left, b)

        def axis(player: int, low: Exact, high: Exact) -> Axis:
            ticks = tuple(Tick(each, spans(each)) for each in (best[player], fallback[player], 0, high))
            return Axis(spans(Name("xy"[player]), ", the utility of ", label(self.names[player])), low, high, ticks)

        gains = (bargain.gains[0] * Fraction(n, 12) for n in range(5, 29))
        level = tuple((fallback[0] + gain, fallback[1] + bargain.product / gain) for gain in gains)
        curves = (
            Curve(((left, top), (right, bottom)), spans("Frontier"), "bold"),
            Curve(level, spans("Equal Nash product"), "second"),
        )
        marks = Mark(fallback[0], fallback[1], spans("No deal")), Mark(best[0], best[1], spans("Solution"))
        said = (
            f"The frontier runs from ({left}, {top}) to ({right}, {bottom}). The disagreement point is ({fallback[0]}, "
            f"{fallback[1]}). A curve of equal Nash product touches the frontier at ({best[0]}, {best[1]})."
        )
        return ChartFigure(axis(0, left, right), axis(1, bottom, top), curves, marks, said)
