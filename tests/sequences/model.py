"""What each total should be, worked out with none of the product's code.

The sheet has a number to find, whose key is -3, and an essay. Each has half of the points. Times are whole days.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

NUMBER, ESSAY = "zero.maximin", "zero.why"
AUTOMATIC = {"-3": 1, "4": 0, "": 0}


class Attempt(NamedTuple):
    student: str
    sheet: int
    day: int
    number: str
    essay: str

    def subject(self, part):
        return self.student, self.sheet, part, self.number if part == NUMBER else self.essay


@dataclass
class Model:
    policy: str
    points: int = 10
    due: int = 3
    extensions: dict = field(default_factory=dict)
    sheets: dict = field(default_factory=dict)
    attempts: list = field(default_factory=list)
    # By its comment, each decision that nobody has typed over: what it is about, and its value.
    decisions: dict = field(default_factory=dict)

    def due_for(self, student):
        return max(self.due, self.extensions.get(student, 0))

    def attempts_of(self, student):
        own = (each for each in self.attempts if (each.student, each.sheet) == (student, self.sheets.get(student, 0)))
        return sorted(own, key=lambda each: each.day)

    def lateness_subject(self, attempt):
        return attempt, self.due_for(attempt.student)

    def choice_subject(self, student):
        return tuple(self.attempts_of(student)), self.due_for(student)

    def decided(self, subject, otherwise=None):
        return next((value for about, value in self.decisions.values() if about == subject), otherwise)

    def shares(self, attempt):
        """None for an answer that awaits a person."""
        subjects = [attempt.subject(part) for part in (NUMBER, ESSAY)]
        return [self.decided(each, AUTOMATIC.get(each[-1])) for each in subjects]

    def days_late(self, attempt):
        return self.decided(self.lateness_subject(attempt), max(attempt.day - self.due_for(attempt.student), 0))

    def total(self, attempt, unsettled=0):
        score = sum(unsettled if share is None else share for share in self.shares(attempt)) * Fraction(self.points, 2)
        return score * max(1 - Fraction(self.days_late(attempt), 20), 0)

    def expected(self, student):
        """The total, or None where only a provisional one would be right."""
        attempts = self.attempts_of(student)
        if not attempts:
            return 0
        if chosen := self.decided(self.choice_subject(student)):
            counted, others = attempts[chosen - 1], []
        elif self.policy == "best":
            counted, others = max(reversed(attempts), key=self.total), attempts
        else:
            counted = attempts[-1]
            others = attempts if self.days_late(counted) else []
        if None in self.shares(counted) or any(self.total(each, unsettled=1) > self.total(counted) for each in others):
            return None
        return self.total(counted)
