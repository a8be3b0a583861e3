"""A person's decision, which applies only while its subject stands."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from grader.decisions.subjects import core_of
from grader.digests import digest
from solver.exact import Exact

# A decision's matter is one of these, or the name of a part.
LATE, ATTEMPT, NOTICE = "late", "attempt", ""

# The student, the matter, and the core of the subject. There is at most one decision for each.
Key = tuple[str, str, str]


@dataclass(frozen=True)
class Decision:
    """A mark, a ruling on lateness, a choice of attempt, or a comment. One that says nothing withdraws the last.

    `value` is the share of the part's points, the days or hours late, or the number of the attempt that counts.
    """

    student: str
    matter: str
    subject: str
    value: Exact | None = None
    meant: str = ""
    comment: str = ""
    # The subject in words, so that it can be shown after it has gone.
    shown: str = field(default="", compare=False)

    @property
    def key(self) -> Key:
        return self.student, self.matter, core_of(self.subject)

    @property
    def decides(self) -> bool:
        """Whether it bears on the total, which a comment alone does not."""
        return self.value is not None or bool(self.meant)

    @property
    def is_empty(self) -> bool:
        return not (self.decides or self.comment)

    @property
    def stamp(self) -> str:
        """A digest by which this state of the decision is known again."""
        return digest(self.subject, str(self.value), self.meant, self.comment)

    def withdrawn(self) -> "Decision":
        return replace(self, value=None, meant="", comment="")

    def stands_for(self, subject: str) -> bool:
        """Circumstances that only one side knows of are no reason to ask again."""
        return bool(self.subject) and (subject.startswith(self.subject) or self.subject.startswith(subject))


class Decisions:
    """The decisions in force. Of several with one key, the last counts."""

    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self._by_student: dict[str, dict[Key, Decision]] = {}
        for decision in {each.key: each for each in decisions}.values():
            if not decision.is_empty:
                self._by_student.setdefault(decision.student, {})[decision.key] = decision

    def about(self, student: str) -> list[Decision]:
        return list(self._by_student.get(student, {}).values())

    def standing(self, student: str, matter: str, subject: str) -> Decision | None:
        decision = self._by_student.get(student, {}).get((student, matter, core_of(subject)))
        return decision if decision and decision.stands_for(subject) else None
