"""The Monty Hall problem, with any number of doors and several hosts.

The prize is behind a door with a chance in proportion to its tickets. The contestant picks a door, and the host opens
some of the others, all of them empty, and offers a switch. How the host came to do so decides what it tells:

- "knows" always opens that many empty doors, with each possible set as likely as another;
- "random" opens that many whatever is behind them, and happened to miss the prize;
- "choosy" does as "knows" with one chance if the pick is right and another if it is wrong, and otherwise nothing;
- "biased" opens all the others but one. If the pick is right, the one now closed is left so with a given chance.

By Bayes' rule, a door's chance is in proportion to its tickets times the likelihood of all this if it hides the prize.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from string import ascii_uppercase

from solver.exact import Exact, simplest

HOSTS = ("knows", "random", "choosy", "biased")
STAY, SWITCH, EITHER = "stay", "switch", "either"


@dataclass(frozen=True)
class Show:
    """Doors count from 0. `habits` are the host's chances: two if choosy, one if biased, and otherwise none."""

    tickets: tuple[int, ...]
    picked: int
    opened: tuple[int, ...]
    host: str
    habits: tuple[Exact, ...] = ()

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.tickets)]

    @property
    def closed(self) -> list[int]:
        return [door for door in range(len(self.tickets)) if door not in self.opened]

    @property
    def rival(self) -> int:
        """The first of the best doors to switch to."""
        return max((door for door in self.closed if door != self.picked), key=self.tickets.__getitem__)

    @property
    def other_tickets(self) -> int:
        """The tickets of the closed doors that were not picked."""
        return sum(self.tickets[door] for door in self.closed if door != self.picked)

    def ways(self, prize: int) -> int:
        """Count the sets of doors that the host could open, with the prize behind this one."""
        is_barred = self.host != "random" and prize != self.picked
        return comb(len(self.tickets) - 1 - is_barred, len(self.opened))

    def likelihood(self, prize: int) -> Exact:
        """Give the chance of what the host did, with the prize behind this closed door."""
        if self.host == "biased":
            return self.habits[0] if prize == self.picked else 1
        return Fraction(self.habits[prize != self.picked] if self.habits else 1, self.ways(prize))

    def weights(self) -> dict[int, Exact]:
        return {door: self.tickets[door] * self.likelihood(door) for door in self.closed}

    def chances(self) -> tuple[Exact, Exact]:
        """Give the chances of winning by staying, and by switching to the rival."""
        stay, per_ticket = self.tickets[self.picked] * self.likelihood(self.picked), self.likelihood(self.rival)
        total = stay + per_ticket * self.other_tickets
        return simplest(Fraction(stay, total)), simplest(Fraction(per_ticket * self.tickets[self.rival], total))


def advice(stay: Exact, switch: Exact) -> str:
    return EITHER if stay == switch else STAY if stay > switch else SWITCH
