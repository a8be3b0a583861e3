"""One problem's questions and prose, in a course's style and words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from generator.catalogue import is_built_in
from generator.problems.drawn import first_game
from generator.problems.family import Family
from generator.problems.problem import Problem
from generator.problems.style import Style
from generator.prose.composer import Composer
from generator.prose.templating import Templates
from generator.prose.wording import Wording
from grader.issued.prose import Prose
from grader.judges import AnyQuestion
from grader.judges.mistakes import EXPLANATIONS
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.strategic.game import Game


@dataclass
class Asking:
    """Without `templates` there is no prose, and the questions have their keys but not their family's feedback.

    `parts` are those on the sheet. Where answers are ticked or chosen, and not `typed`, prompts say nothing of how to
    write them. `renamed` is an instructor's game with the labels that it came with, if those could not be used.
    """

    family: Family
    problem: Problem
    style: Style = field(default_factory=Style)
    templates: Templates | None = None
    parts: Sequence[str] = ()
    typed: bool = True
    renamed: Game | None = None

    def __post_init__(self) -> None:
        self.problem = self.problem.worded(self.style, self._say if self.templates else None)
        if self.templates:
            style = self.style
            composer = Composer(first_game(self.problem), style.players, style.dominated, style.cells == "corner")
            values = {**self.problem.working(), "typed": self.typed, "renamed": self.renamed}
            self.wording: Wording = Wording(
                self.templates, self.family.name, composer, self.problem, self.parts, values
            )

    def question(self, name: str) -> AnyQuestion | None:
        """Give the question of a part, or None if it cannot be asked of this problem."""
        question: AnyQuestion | None = self.family.parts[name].ask(self.problem) if name in self.family.parts else None
        return self._explained(name, question) if question and self.templates else question

    def questions(self) -> dict[str, AnyQuestion]:
        """Give the questions of all the family's parts that can be asked."""
        return {name: question for name in self.family.parts if (question := self.question(name))}

    def statement(self) -> Prose:
        return self.wording("statement")

    def prose(self, use: str, name: str) -> Prose:
        """Give a part's prompt, solution or hints: `use` is "ask", "solve" or "hint"."""
        return self.wording(f"{use}_{name}")

    def _say(self, macro: str, *values: object) -> str:
        return self.wording.text(macro, *values)

    def _explained(self, name: str, question: Any) -> Any:
        """Add the template's feedback, and its words for each mistake that the question can recognise."""
        wording = self.wording
        if wording.has(f"feedback_{name}"):
            question = question.with_feedback(wording.text(f"feedback_{name}"))
        if is_built_in(self.family.name) and not wording.mistakes:
            return question
        slips = dict(question.mistaken_answers())
        explanations = question.explanations | {
            slip: wording.mistake(slip) for slip in slips if slip in wording.mistakes
        }
        for slip in slips:
            if slip not in EXPLANATIONS and not explanations.get(slip):
                raise InputError(
                    f"the part {quoted(name)} of the family {quoted(self.family.name)} has the slip {quoted(slip)}, "
                    f"which nothing explains. Add a macro mistake_{slip.replace('-', '_')} to its template, with the "
                    "sentence that feedback should give."
                )
        return replace(question, explanations=explanations)
