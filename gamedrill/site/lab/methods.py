"""The lab's methods, and a student's place in one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gamedrill.site.lab.induction import Induction
from gamedrill.site.lab.matrices import Deletion, Margins, Starring
from gamedrill.site.lab.typed import NamedTree, typed_matrix, typed_tree
from gamedrill.site.lab.walk import Walk, WrongStepError
from generator.problems.style import Style


@dataclass(frozen=True)
class Method:
    """`family` draws its games, and `typed` reads one such as `example`."""

    name: str
    title: str
    summary: str
    family: str
    start: Callable[[Any, Style], Walk]
    typed: Callable[[str], object]
    example: str


_PAIRS = "      Left  Middle  Right\nUp    1,0   1,2     0,1\nDown  0,3   0,1     2,0"
_METHODS = (
    Method(
        "deletion",
        "Iterated deletion",
        "Strike out dominated strategies, one at a time.",
        "dominance",
        lambda game, style: Deletion(style.board(game)),
        typed_matrix,
        _PAIRS,
    ),
    Method(
        "stars",
        "Best responses",
        "Star each player’s best responses, and find the equilibria.",
        "equilibria",
        lambda game, style: Starring(style.board(game)),
        typed_matrix,
        _PAIRS,
    ),
    Method(
        "margins",
        "Minima and maxima",
        "Fill in the margins of a zero-sum game, and find its saddle points.",
        "saddle",
        lambda game, style: Margins(style.board(game)),
        typed_matrix,
        "4  1  -3\n3  2   5\n0  1   6",
    ),
    Method(
        "induction",
        "Backward induction",
        "Solve a tree from its last choices back to its first.",
        "backward-induction",
        lambda tree, style: Induction(*(tree if isinstance(tree, NamedTree) else NamedTree(tree))),
        typed_tree,
        "Entrant\n  Out: 0, 2\n  In: Incumbent\n    Fight: -1, -1\n    Yield: 1, 1",
    ),
)
METHODS = {method.name: method for method in _METHODS}


class Place:
    """A walk after the first `at` of `steps`. The others are kept, so that going back can be undone."""

    def __init__(self, walk: Walk, steps: Sequence[str], at: int) -> None:
        self.walk, self.steps, self.reasons, self.objection = walk, list(steps), list[str](), ""
        for step in steps[: max(at, 0)]:
            if not self.attempt(step):
                del self.steps[self.at :]
                break

    @property
    def at(self) -> int:
        return len(self.reasons)

    @property
    def is_at_end(self) -> bool:
        return self.walk.right_step() is None

    def attempt(self, step: str) -> bool:
        if self.is_at_end:
            return False
        try:
            reason = self.walk.take(step)
        except WrongStepError as error:
            self.objection = str(error)
            return False
        if self.steps[self.at : self.at + 1] != [step]:
            self.steps[self.at :] = [step]
        self.reasons.append(reason)
        self.objection = ""
        return True

    def forward(self) -> bool:
        """The step that was made here before, or else a right one."""
        return any(map(self.attempt, filter(None, [*self.steps[self.at : self.at + 1], self.walk.right_step()])))
