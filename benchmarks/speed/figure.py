"""One line of the benchmark's table."""

from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    measured: str
    target: str
    met: bool
