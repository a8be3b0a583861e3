"""A graded class."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from grader.marking import Mark
from grader.papers import Paper
from grader.roster import Student
from grader.submissions.model import Receipt
from solver.exact import Exact

PLACES = 2


class Notice(NamedTuple):
    """Something for a person to look at that is not one part's mark. While open, it `holds` the total back."""

    student_id: str
    source: str
    reason: str
    holds: bool = True
    part: str = ""


@dataclass(frozen=True)
class StudentResult:
    """`total` is after `penalty` and rounding, and counts unsettled parts as nothing."""

    student: Student
    paper: Paper
    marks: Mapping[str, Mark]
    status: Literal["graded", "provisional", "missing"]
    total: Exact
    max: Exact
    penalty: Exact = 0
    lateness: str = ""
    source: str = ""
    submitted: datetime | None = None
    # Parts whose answer has changed since a person marked them.
    outdated: tuple[str, ...] = ()

    @property
    def unsettled(self) -> Exact:
        """The points that await a person."""
        return sum(mark.max for mark in self.marks.values() if mark.score is None)


@dataclass
class ClassResult:
    students: list[StudentResult] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    # Those that no person has commented on yet.
    open_notices: list[Notice] = field(default_factory=list)
