"""Four rules for electing one candidate from strict rankings.

Plurality elects whoever is first on most ballots. A runoff sets the two who are first on most against each other.
Borda gives a point for each candidate ranked lower, and elects the highest total. A Condorcet winner is ranked above
each other candidate by more than half of the voters. Where a rule meets a tie, it gives None.
"""

from collections.abc import Mapping
from dataclasses import dataclass


def leaders(scores: Mapping[str, int], count: int) -> list[str] | None:
    """The best `count`, from the top, unless the last of them ties with the next."""
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return ranked[:count] if scores[ranked[count - 1]] > scores[ranked[count]] else None


def leader(scores: Mapping[str, int]) -> str | None:
    best = leaders(scores, 1)
    return best[0] if best else None


@dataclass(frozen=True)
class Profile:
    """`ballots` pairs a number of voters with their ranking, best first."""

    ballots: tuple[tuple[int, tuple[str, ...]], ...]

    @property
    def candidates(self) -> list[str]:
        return sorted(self.ballots[0][1])

    @property
    def voters(self) -> int:
        return sum(size for size, _ in self.ballots)

    @property
    def firsts(self) -> dict[str, int]:
        votes = dict.fromkeys(self.candidates, 0)
        for size, ranking in self.ballots:
            votes[ranking[0]] += size
        return votes

    def backers(self, one: str, other: str) -> list[int]:
        """The size of each group that ranks `one` above `other`."""
        return [size for size, ranking in self.ballots if ranking.index(one) < ranking.index(other)]

    def preferring(self, one: str, other: str) -> int:
        return sum(self.backers(one, other))

    def scores(self, last_place: int = 0) -> dict[str, int]:
        totals = dict.fromkeys(self.candidates, 0)
        for size, ranking in self.ballots:
            for points, candidate in enumerate(reversed(ranking), last_place):
                totals[candidate] += size * points
        return totals

    @property
    def final(self) -> dict[str, int]:
        """Each finalist's votes in the runoff. It is empty if a tie leaves the finalists open."""
        pair = leaders(self.firsts, 2)
        return {one: self.preferring(one, other) for one, other in (pair, pair[::-1])} if pair else {}

    @property
    def plurality(self) -> str | None:
        return leader(self.firsts)

    @property
    def runoff(self) -> str | None:
        final = self.final
        return leader(final) if final else None

    @property
    def borda(self) -> str | None:
        return leader(self.scores())

    @property
    def condorcet(self) -> str | None:
        names, half = self.candidates, self.voters // 2
        for one in names:
            if all(self.preferring(one, other) > half for other in names if other != one):
                return one
        return None
