"""What every kind of question on a game can do."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.base import AnswerType, Control
from grader.answers.forms import Chance, Form, UnfairError
from grader.board import Board
from grader.judges.follow_through import RULES, Link
from grader.judges.rules import Rules
from solver.exact import Exact

if TYPE_CHECKING:
    from typing_extensions import Self

Answer = TypeVar("Answer")


class Verdict(NamedTuple):
    """`credit` is a share of the part's points. The reasons never state the right answer."""

    credit: Exact
    reasons: tuple[str, ...] = ()
    mistake: str | None = None


RIGHT = Verdict(1)


class Question(Struct, Generic[Answer], frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    """`explanations` are those of its family's own mistakes, so that grading needs no family."""

    board: Board
    follows: tuple[Link, ...] = ()
    explanations: dict[str, str] = {}
    # For a part that came from another family: what that family's other parts are called here, or "" if they are not.
    aliases: dict[str, str] = {}

    @property
    def model_answer(self) -> str:
        raise NotImplementedError

    @property
    def answer_type(self) -> AnswerType[Answer]:
        raise NotImplementedError

    @property
    def control(self) -> Control:
        return self.answer_type.control if type(self).answer_type is not Question.answer_type else Control()

    def form(self, chance: Chance) -> Form:
        """How Moodle and Canvas ask it."""
        raise UnfairError("it has many right answers, which no list of choices holds")

    def mistaken_answers(self) -> list[tuple[str, str]]:
        """Each named mistake, with the answer that it gives on this game. By luck that may be the right one."""
        return []

    def with_feedback(self, text: str) -> "Self":
        """Copy the question, with `text` as its feedback on a wrong answer for which it has no words of its own."""
        return replace(self, hint=text) if getattr(self, "hint", None) == "" else self

    def among(self, questions: Mapping[str, Any]) -> "Self":
        """The question, with what it needs to know from its problem's other `questions`, which go by part."""
        return self

    def after(self, read: Mapping[str, Any], right: Mapping[str, Any]) -> "Self":
        """The question that is left, given the earlier parts' answers and the right ones among them."""
        return self

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        """The key that would follow from the student's own earlier answers, or None."""
        return RULES[link.rule](self.board.game, *readings)

    def read(self, text: str) -> Answer:
        """Raises UnreadableError where it would have to guess."""
        return self.answer_type.read(text)

    def show(self, answer: Answer) -> str:
        """The answer in the standard notation, which reads back as itself."""
        return self.answer_type.show(answer)

    def judge(self, answer: Answer, rules: Rules) -> Verdict:
        raise NotImplementedError

    def false_claims(self, text: str) -> list[str]:
        """Why each thing that `text` states beside its answer is false.

        This is apart from `read`, which students may try before they hand in.
        """
        return []

    def check_asides(self, text: str, answer: Answer) -> None:
        """Raise UnreadableError if a remark in `text` does not fit `answer`, which is right."""

    def agrees(self, answer: Answer, key: Any, rules: Rules) -> bool:
        """Whether `answer` would be right if `key`, from a follow-through rule, were the key."""
        return bool(answer == key)
