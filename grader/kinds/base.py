"""What every kind of question on a game can do."""

from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from grader.board import Board
from grader.follow_through import Link
from grader.rules import Rules
from solver.exact import Exact

Answer = TypeVar("Answer")


class Verdict(NamedTuple):
    """`credit` is a share of the part's points. The reasons never state the right answer."""

    credit: Exact
    reasons: tuple[str, ...] = ()
    mistake: str | None = None


RIGHT = Verdict(1)


class Question(Struct, Generic[Answer], frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    board: Board
    follows: tuple[Link, ...] = ()

    @property
    def model_answer(self) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Answer:
        """Raises UnreadableError where it would have to guess."""
        raise NotImplementedError

    def show(self, answer: Answer) -> str:
        """The answer in the standard notation, which reads back as itself."""
        raise NotImplementedError

    def judge(self, answer: Answer, rules: Rules) -> Verdict:
        raise NotImplementedError

    def agrees(self, answer: Answer, key: Any, rules: Rules) -> bool:
        """Whether `answer` would be right if `key`, from a follow-through rule, were the key."""
        return bool(answer == key)
