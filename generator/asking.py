"""One problem's questions and prose, in a course's style and words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from generator.catalogue import is_built_in
from generator.filling import FILLING, unjoined_values, without_sets
from generator.lending import aliases, lender_named, lent_problem, listed_parts, loans_to
from generator.loans.matrices import is_told
from generator.problems.contents import first_game
from generator.problems.family import Family
from generator.problems.following import check_rules
from generator.problems.problem import Problem, Shortcuts
from generator.problems.style import Style
from generator.prose.composer import Composer
from generator.prose.pieces import joined
from generator.prose.templating import Templates
from generator.prose.withholding import general_hints, withheld
from generator.prose.wording import Wording
from grader.issued.prose import Prose
from grader.judges import AnyQuestion
from grader.judges.mistakes import EXPLANATIONS
from grader.judges.node_by_node import NodeByNode
from grader.judges.written import Essay
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.extensive.trees import Tree
from solver.strategic.game import Game


@dataclass
class Asking:
    """Without `templates` there is no prose, and the questions have their keys but not their family's feedback.

    `parts` are those on the sheet. Where answers are ticked or chosen, and not `typed`, prompts say nothing of how to
    write them. `renamed` is an instructor's game with the labels that it came with, if those could not be used.
    `all_parts` are the problem's parts that are not dropped, since a quiz may write only some of them at a time.
    """

    family: Family
    problem: Problem
    style: Style = field(default_factory=Style)
    templates: Templates | None = None
    parts: Sequence[str] = ()
    typed: bool = True
    renamed: Game | Tree | None = None
    all_parts: Sequence[str] = ()

    def __post_init__(self) -> None:
        self._loans = loans_to(self.family)
        # The parts in which students make the game from the story. Nothing that they get may show what those ask for.
        self.fillings = self._fillings_in([*self.parts, *self.all_parts])
        # The families that lend a part to this sheet, in the order in which they define their terms.
        lenders = (loan.lender for name, loan in self._loans.items() if name in self.parts)
        self._on_sheet = list(dict.fromkeys(lender for lender in lenders if lender != FILLING.name))
        self._lenders: dict[str, _Share | None] = {}
        own = [name for name in self.parts if name not in self._loans]
        self._host = _Share(self, self.family, self.problem, own, self._values(None, []))
        self.problem = self._host.problem

    @property
    def wording(self) -> Wording:
        """The family's own template."""
        return self._host.wording

    def question(self, name: str) -> AnyQuestion | None:
        """Give the question of a part, or None if it cannot be asked of this problem."""
        question = self._question(name)
        return self._beside_fillings(name, question) if question and self.fillings else question

    def _question(self, name: str) -> AnyQuestion | None:
        if (loan := self._loans.get(name)) is None:
            return self._host.question(name) if name in self.family.parts else None
        if is_told(name, self.problem.whole_game()):
            return None
        if (lender := self._lender(loan.lender)) and (question := lender.question(loan.part)):
            return replace(question, aliases=aliases(lender.family, self._loans))
        return None

    def questions(self, names: Iterable[str] | None = None) -> dict[str, AnyQuestion]:
        """Give the questions of those parts that can be asked. By default they are the ones that the family lists."""
        names = list(listed_parts(self.family) if names is None else names)
        questions = {name: question for name in names if (question := self.question(name))}
        # Where the game was filled in before that part was dropped, the others still follow through from it.
        if self._fillings_in(names) and not self.fillings:
            return {name: self._beside_fillings(name, question) for name, question in questions.items()}
        return questions

    def _fillings_in(self, names: Iterable[str]) -> set[str]:
        return {name for name in names if name in self._loans and self._loans[name].lender == FILLING.name}

    def _beside_fillings(self, name: str, question: AnyQuestion) -> AnyQuestion:
        """Tell a question what it asks, so that it can be solved again on a student's own game."""
        share, part = self._owner(name)
        if share.family is FILLING or isinstance(question, Essay):
            return question
        question = replace(question, of_own_game=f"{share.family.name}.{part}")
        return without_sets(question) if "joined" in self.fillings else question

    def statement(self) -> Prose:
        if "joined" in self.fillings and self.renamed:
            raise InputError(
                "the tree's actions could be misread in an answer, and the labels that replace them would give away "
                'the answer to "joined". Name the actions with short words, or take that part out of parts.'
            )
        lenders = self._shares([FILLING.name, *self._on_sheet] if self.fillings else self._on_sheet)
        prose = sum((lender.posing("definitions") for lender in lenders), start=self._host.posing("statement"))
        return self._withheld(prose, "the statement")

    def _withheld(self, prose: Prose, place: str) -> Prose:
        return withheld(prose, self.problem.whole_game(), self.fillings, place) if self.fillings else prose

    def prose(self, use: str, name: str) -> Prose:
        """Give a part's prompt, solution or hints: `use` is "ask", "solve" or "hint"."""
        share, part = self._owner(name)
        if use == "solve":
            return share.wording(f"solve_{part}")
        prose = share.posing(f"{use}_{part}")
        if use == "ask":
            if "joined" in self.fillings and isinstance(self.question(name), NodeByNode):
                prose = joined(prose, self._owner("joined")[0].posing("node_by_node"))
            return self._withheld(joined(self.provisos(name), prose), f"the part {quoted(name)}")
        return general_hints(prose) if self.fillings and share.family is not FILLING else prose

    def prompt_for_bubbles(self, name: str) -> Prose:
        """Give a part's prompt without what it says of how to write the answer."""
        with self._owner(name)[0].posing.for_bubbles():
            return self.prose("ask", name)

    def provisos(self, name: str) -> Prose:
        """Say how a borrowed part departs from the statement: as the host sees it, and then as the lender does."""
        share, part = self._owner(name)
        if share is self._host:
            return ()
        return joined(self._host.posing.optional("borrowing"), share.posing.optional("proviso", part))

    def shortcuts(self) -> Shortcuts:
        """Say which shortcuts work in the family's own parts, and in those that the sheet borrows."""
        by_lender = {each.family.name: each.problem.shortcuts() for each in self._shares(self._on_sheet)}
        borrowed = {name: by_lender.get(loan.lender, {}).get(loan.part, {}) for name, loan in self._loans.items()}
        return {**borrowed, **self.problem.shortcuts()}

    def export(self) -> dict[str, Any]:
        """Give the fields of `generate --json`, with what was drawn for the borrowed parts that have been asked."""
        fields = self.family.export(self.problem)
        for lender in self._shares(self._lenders):
            fields |= {name: value for name, value in lender.problem.export().items() if name not in fields}
        return fields

    def _owner(self, name: str) -> tuple["_Share", str]:
        if (loan := self._loans.get(name)) is None:
            return self._host, name
        (lender,) = self._shares([loan.lender])
        return lender, loan.part

    def _shares(self, lenders: Iterable[str]) -> list["_Share"]:
        return [share for share in map(self._lender, lenders) if share]

    def _lender(self, name: str) -> "_Share | None":
        if name not in self._lenders:
            family, self._lenders[name] = lender_named(name), None
            if problem := lent_problem(family, self.problem):
                loans = (self._loans[part] for part in self.parts if part in self._loans)
                parts = [loan.part for loan in loans if loan.lender == name]
                earlier = [self._host, *self._shares(takewhile(lambda other: other != name, self._on_sheet))]
                values = self._values(self.problem.whole_game(), earlier)
                self._lenders[name] = _Share(self, family, problem, parts, values)
        return self._lenders[name]

    def _values(self, host_game: object, earlier: Sequence["_Share"]) -> dict[str, object]:
        """Give what a template is told of the sheet. The `earlier` families define their terms before it does."""
        return {
            "typed": self.typed,
            "renamed": self.renamed,
            "shares_sheet": bool(self._on_sheet),
            "host_game": host_game,
            "fillings": self.fillings,
            "already_defined": [term for share in earlier if self.templates for term in share.wording.terms],
        }


class _Share:
    """One family's share of a problem. It knows parts by that family's names."""

    def __init__(
        self, asking: Asking, family: Family, problem: Problem, parts: Sequence[str], values: Mapping[str, object]
    ) -> None:
        style, templates = asking.style, asking.templates
        self.family, self.is_worded = family, templates is not None
        self.problem = problem.worded(style, self._say if templates else None)
        if templates:
            composer = Composer(
                first_game(problem),
                style.players,
                style.dominated,
                style.cells == "corner",
                defining=style.definitions,
                on_paper=style.layout is not None,
            )
            values = {**self.problem.working(), **values}
            self.wording: Wording = Wording(templates, family.name, composer, self.problem, parts, values)
            # The wording of what students see, which has to be the same whichever nodes are joined if that is asked.
            self.posing = self.wording
            if "joined" in asking.fillings:
                values = {**values, **unjoined_values(asking.problem.whole_game())}
                self.posing = Wording(templates, family.name, composer, self.problem, parts, values)

    def question(self, name: str) -> AnyQuestion | None:
        parts = self.family.parts
        question: AnyQuestion | None = parts[name].ask(self.problem)
        if question is None or not self.is_worded:
            return question
        if not is_built_in(self.family.name):
            check_rules(name, question, lambda other: parts[other].ask(self.problem), parts)
        return self._explained(name, question)

    def _say(self, macro: str, *values: object) -> str:
        return self.wording.text(macro, *values)

    def _explained(self, name: str, question: AnyQuestion) -> AnyQuestion:
        """Add the template's feedback, and its words for each mistake that the question can recognise."""
        assert not isinstance(question, Essay)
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
