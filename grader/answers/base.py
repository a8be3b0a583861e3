"""What every type of answer can do."""

from functools import lru_cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from grader.answers.bubbles import Bubbles
from grader.answers.forms import Form, UnfairError
from grader.reading.claims import ANY_TEXT, Claim, claim_in
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.reasons import Grammar

Answer = TypeVar("Answer")


class Control(NamedTuple):
    """How the student page helps to write an answer, and the lines that it gets on paper. Neither tells the key."""

    kind: str = ""
    groups: tuple[tuple[str, ...], ...] = ()
    lines: int = 1


class AnswerType(Struct, Generic[Answer], frozen=True, cache_hash=True):
    """A judge makes its type from what it stores. The type never holds the key, so it cannot favour a reading."""

    names: Names
    # Whether its numbers may be counted in units, unlike the probabilities of a mix.
    has_amounts: ClassVar[bool] = False

    @property
    def grammar(self) -> Grammar:
        return ANY_TEXT

    @property
    def advice(self) -> str:
        """Say how to write such an answer. This ends the hint on one that is unreadable."""
        return ""

    def claim(self, text: str) -> Claim:
        """Set the reasons aside, and refuse a hedge."""
        return claim_in(text, self.names, self.grammar)

    def read(self, text: str) -> Answer:
        """Give the answer that `text` states. Raise UnreadableError where that would take a guess."""
        return self.reading(text)[1]

    def reading(self, text: str) -> tuple[Claim, Answer]:
        return _reading(self, text)

    def parse(self, claim: Claim) -> Answer:
        """Apply the type's own grammar."""
        raise NotImplementedError

    def show(self, answer: Answer) -> str:
        """Give the standard text, which reads back as the same answer."""
        raise NotImplementedError

    def reads_back(self, answer: Answer) -> bool:
        """Tell whether the names let the standard text of `answer` be read."""
        try:
            return self.read(self.show(answer)) == answer
        except UnreadableError:
            return False

    @property
    def control(self) -> Control:
        return Control()

    def form(self, key: Any) -> Form:
        """Give the fields with which Moodle and Canvas ask for `key`."""
        raise UnfairError("it has many right answers, which no list of choices holds")

    @property
    def bubbles(self) -> Bubbles[Any] | None:
        """Give the grids with which an answer sheet asks for it, or None if it needs a box to write in."""
        return None

    def samples(self) -> list[Answer]:
        """Give some varied answers, for tests to write out, decorate and read back."""
        raise NotImplementedError


@lru_cache(maxsize=4096)
def _reading(answer_type: AnswerType[Any], text: str) -> tuple[Claim, Any]:
    """A class writes the same short answers many times over."""
    try:
        claim = answer_type.claim(text)
        return claim, answer_type.parse(claim)
    except UnreadableError as error:
        error.args = (f"{error} {answer_type.advice}".strip(),)
        raise
