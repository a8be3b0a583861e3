"""Three puzzles in which each step of reasoning rests on everyone's knowing the step before.

Muddy children. Each sees every face but their own, and the number of muddy faces is announced to be among some counts.
In each round all say at once whether they know their own state. A muddy child knows once the true count less one is
ruled out, and a clean child once the true count plus one is. A round in which nobody knows rules out every count at
which somebody would have.

Hats in a line. Each sees the hats in front, and from the back each says whether they know their own colour. Every "no"
shows that the hats in front of the speaker hold fewer of each colour than was the most possible before.

The guessing game. The target is a factor times the average guess, so each round of reasoning multiplies the largest
sensible guess by that factor. Level 0 guesses half the top on average, and each level aims at the level below.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from solver.exact import Exact, simplest

# "I" would read as a word.
LETTERS = "ABCDEFGHJK"
RED, BLUE = "R", "B"


@dataclass(frozen=True)
class Children:
    """`counts` are those that the announcement allows. They hold the true one, and leave out some other."""

    faces: tuple[bool, ...]
    counts: tuple[int, ...]

    @property
    def letters(self) -> str:
        return LETTERS[: len(self.faces)]

    @property
    def muddy(self) -> int:
        return sum(self.faces)

    def sure(self, muddy: int, possible: tuple[int, ...]) -> tuple[bool, bool]:
        """Whether any muddy child would know with that many muddy, and whether any clean one would."""
        return muddy > 0 and muddy - 1 not in possible, muddy < len(self.faces) and muddy + 1 not in possible

    def rounds(self) -> list[tuple[int, ...]]:
        """The counts still possible as each round starts, up to the first in which somebody knows."""
        rounds = [self.counts]
        while not any(self.sure(self.muddy, possible := rounds[-1])):
            rounds.append(tuple(muddy for muddy in possible if not any(self.sure(muddy, possible))))
        return rounds

    def first_sure(self) -> tuple[bool, bool]:
        return self.sure(self.muddy, self.rounds()[-1])

    def wearing(self, muddy: bool, clean: bool) -> tuple[str, ...]:
        """The muddy children, the clean ones, or both."""
        return tuple(name for name, face in zip(self.letters, self.faces, strict=True) if (muddy if face else clean))

    @property
    def dirty(self) -> tuple[str, ...]:
        return self.wearing(muddy=True, clean=False)

    def first_to_know(self) -> tuple[str, ...]:
        return self.wearing(*self.first_sure())


@dataclass(frozen=True)
class Line:
    """`worn` runs from the back to the front. `supply` counts the red and the blue hats, with some to spare."""

    worn: str
    supply: tuple[int, int]

    @property
    def letters(self) -> str:
        return LETTERS[: len(self.worn)]

    def seen(self, place: int) -> tuple[int, int]:
        return self.worn.count(RED, place + 1), self.worn.count(BLUE, place + 1)

    def most(self, place: int) -> tuple[int, int]:
        """Give the most of each colour on this player and those in front, once all behind have said no."""
        return self.supply[0] - place, self.supply[1] - place

    def knows(self, place: int) -> bool:
        return any(seen == most for seen, most in zip(self.seen(place), self.most(place), strict=True))

    def first(self) -> int | None:
        return next(filter(self.knows, range(len(self.worn))), None)

    def speakers(self) -> range:
        """Give the places of those who answer, up to the first yes."""
        first = self.first()
        return range(len(self.worn) if first is None else first + 1)


@dataclass(frozen=True)
class Guessing:
    """Guesses run from 0 to `top`. `steps` is the round and the level asked about, and `bound` is to be passed."""

    top: int
    factor: Exact
    steps: int
    bound: int

    def largest(self, rounds: int) -> Exact:
        return simplest(self.top * Fraction(self.factor) ** rounds)

    def level(self, level: int) -> Exact:
        return simplest(Fraction(self.largest(level), 2))

    def rounds_needed(self) -> int:
        return next(rounds for rounds in count() if self.largest(rounds) < self.bound)
