"""What every method has in common."""

from collections.abc import Callable, Sequence
from typing import TypeVar

DONE = "done"

T = TypeVar("T")


class WrongStepError(Exception):
    """Why a step cannot be made, in the game's own numbers."""


class Walk:
    """A method part of the way through. A step is a short code, so that a page's address can hold them all."""

    @property
    def claim(self) -> str:
        """The words on the button which says that no step is left, while that can be said."""
        return ""

    @property
    def task(self) -> str:
        """What to do next or, at the end, what has been found."""
        raise NotImplementedError

    def right_step(self) -> str | None:
        """A step that can be made now. None at the end."""
        raise NotImplementedError

    def take(self, step: str) -> str:
        """Make the step, and say why it holds. A wrong one raises WrongStepError, and changes nothing."""
        raise NotImplementedError


def named(step: str, choices: Sequence[T], code: Callable[[T], str]) -> T:
    for choice in choices:
        if code(choice) == step:
            return choice
    raise WrongStepError("That is not a step that can be made here.")
