"""What `enum.StrEnum` does. Gradescope runs the grader on Python 3.10, which lacks it."""

from enum import Enum


class Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)
