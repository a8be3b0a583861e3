"""What every type of answer can do."""

from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from grader.answers.forms import Form, UnfairError
from grader.reading.claims import Claim, claim_in
from grader.reading.names import Names

Answer = TypeVar("Answer")


class Control(NamedTuple):
    """How the student page helps to write an answer, and the lines that it gets on paper. Neither tells the key."""

    kind: str = ""
    groups: tuple[tuple[str, ...], ...] = ()
    lines: int = 1


class AnswerType(Struct, Generic[Answer], frozen=True):
    """A judge makes its type from what it stores. The type never holds the key, so it cannot favour a reading."""

    names: Names

    def claim(self, text: str) -> Claim:
        """Set the reasons aside, and refuse a hedge."""
        return claim_in(text, self.names)

    def read(self, text: str) -> Answer:
        """Give the answer that `text` states. Raise UnreadableError where that would take a guess."""
        return self.parse(self.claim(text))

    def parse(self, claim: Claim) -> Answer:
        """Apply the type's own grammar."""
        raise NotImplementedError

    def show(self, answer: Answer) -> str:
        """Give the standard text, which reads back as the same answer."""
        raise NotImplementedError

    @property
    def control(self) -> Control:
        return Control()

    def form(self, key: Answer) -> Form:
        """Give the fields with which Moodle and Canvas ask for `key`."""
        raise UnfairError("it has many right answers, which no list of choices holds")

    def samples(self) -> list[Answer]:
        """Give some varied answers, for tests to write out, decorate and read back."""
        raise NotImplementedError
