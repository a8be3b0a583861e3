"""Doing one job for each of many items. The application decides where the work runs, and what shows its progress."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Mapper(Protocol):
    """Results come in the items' order. The job may run in another process, so it has to pickle and change nothing."""

    def __call__(self, job: Callable[[Item], Result], items: Sequence[Item], description: str) -> Iterator[Result]: ...


def in_turn(job: Callable[[Item], Result], items: Sequence[Item], description: str) -> Iterator[Result]:
    return map(job, items)
