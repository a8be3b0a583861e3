"""What every judge can do."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles
from grader.answers.forms import Chance, Form
from grader.board import Board
from grader.judges.follow_through import RULES, Link
from grader.judges.rules import Rules
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.units import Units, without_thousands
from solver.exact import Exact
from solver.extensive.trees import Tree
from solver.strategic.game import Game

if TYPE_CHECKING:
    from typing_extensions import Self

Answer = TypeVar("Answer")


class Verdict(NamedTuple):
    """`credit` is a share of the part's points. The reasons never state the right answer."""

    credit: Exact
    reasons: tuple[str, ...] = ()
    mistake: str | None = None


RIGHT = Verdict(1)


class Question(Struct, Generic[Answer], frozen=True, kw_only=True, omit_defaults=True, tag_field="kind", dict=True):
    """A judge is stored data: a key, and the game if there is one.

    `explanations` are those of its family's own mistakes, so that grading needs no family.
    """

    follows: tuple[Link, ...] = ()
    explanations: dict[str, str] = {}
    # For a part that came from another family: what that family's other parts are called here, or "" if they are not.
    aliases: dict[str, str] = {}
    # Phrases that speak against the right answer, so that it goes to a person if it holds one. `#` is any number.
    contrary: tuple[str, ...] = ()
    # Phrases that, within the answer itself and not its reasons, make its number that of something else.
    # One such as "price #" applies only where the word, or one that means the same, labels the number.
    other_things: tuple[str, ...] = ()
    # Set where students fill the game in from a story: the family and part that it is, as in "classify.dominant".
    of_own_game: str = ""
    units: Units = Units()

    @property
    def model_answer(self) -> str:
        raise NotImplementedError

    @cached_property
    def answer_type(self) -> AnswerType[Answer]:
        raise NotImplementedError

    @property
    def matrix(self) -> Board | None:
        """The game that it holds, if that is a matrix."""
        return getattr(self, "board", None)

    @property
    def control(self) -> Control:
        return self.answer_type.control

    def form(self, chance: Chance) -> Form:
        """How Moodle and Canvas ask it."""
        return self.answer_type.form(getattr(self, "key", None))

    @property
    def bubbles(self) -> Bubbles[Any] | None:
        """How an answer sheet asks it."""
        return self.answer_type.bubbles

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
        return RULES[link.rule](self.matrix.game, *readings) if self.matrix else None

    def on(self, game: Game | Tree) -> "Self | None":
        """Give the question as solved on the game that a student filled in, or None if it cannot be asked of that.

        The game has the same labels and shape. Its payoffs differ, or in a tree its chances or information sets.
        """
        return None

    def read(self, text: str) -> Answer:
        """Raises UnreadableError where it would have to guess."""
        claim, answer = self.reading(text)
        # Students may try a reading before they hand in, so it must not depend on a game that they have to find.
        if not self.of_own_game:
            self.check_reading(claim, answer)
        return answer

    def reading(self, text: str) -> tuple[Claim, Answer]:
        """Read an answer without its units. A comma marks thousands only where the answer allows nothing else."""
        try:
            return self._reading(text)
        except UnreadableError:
            if "," not in text or not self.answer_type.has_amounts or (bare := without_thousands(text)).text == text:
                raise
        return self._reading(*bare)

    def _reading(self, text: str, is_converted: bool = False) -> tuple[Claim, Answer]:
        answer_type = self.answer_type
        bare = self.units.taken_off(text, answer_type.names)
        claim, answer = answer_type.reading(bare.text)
        return claim._replace(is_tentative=claim.is_tentative or is_converted or bare.is_converted), answer

    def check_reading(self, claim: Claim, answer: Answer) -> None:
        """Raise UnreadableError if the game, and never the key, shows that something else may be meant."""

    def show(self, answer: Answer) -> str:
        """The answer in the standard notation, which reads back as itself."""
        return self.answer_type.show(answer)

    def judge(self, answer: Answer, rules: Rules) -> Verdict:
        raise NotImplementedError

    def check_working(self, claim: Claim, answer: Answer) -> None:
        """Raise UnreadableError if `answer`, which loses marks, may hold working as well as the result."""

    def false_claims(self, claim: Claim) -> list[str]:
        """Why each thing that is stated beside the answer is false.

        This is apart from `read`, which students may try before they hand in.
        """
        return []

    def check_asides(self, claim: Claim, answer: Answer) -> None:
        """Raise UnreadableError if a remark does not fit `answer`, which is right."""

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        """Those that its family gives, and those that follow from the kind of question."""
        return self.contrary

    def agrees(self, answer: Answer, key: Any, rules: Rules) -> bool:
        """Whether `answer` would be right if `key`, from a follow-through rule, were the key."""
        return bool(answer == key)
