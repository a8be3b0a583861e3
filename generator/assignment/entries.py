"""One `[[problem]]` of an assignment, and what it deals to a student."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

from generator import settings
from generator.asking import Asking
from generator.assignment.askable import MOST_DRAWS, cannot_ask, too_rare
from generator.assignment.own_games import OwnGame, own_game
from generator.catalogue import is_built_in
from generator.lending import loans_to
from generator.problems.contents import first_game, with_games
from generator.problems.family import Choices, Family
from generator.problems.problem import Problem
from generator.problems.style import Style
from generator.prose.composer import Composer
from generator.prose.markdown import SLOT
from generator.prose.templating import Templates
from generator.prose.wording import Wording
from generator.stories.lots import Lot, Sieve, first_draw, lot_of
from generator.stories.posing import Posing
from generator.stories.scope import Scope, UnsuitableError
from generator.stories.story import Story, WrittenPart
from generator.stream import Stream
from grader.issued.encoding import encode
from grader.issued.sheets import Sheet
from grader.judges import AnyQuestion
from grader.judges.rules import Rules
from inputs.errors import InputError, at
from inputs.phrasing import quoted
from solver.exact import Exact

# Games that avoid shortcuts may seldom suit a borrowed part, so after this many draws any game will do.
_CHOOSY_DRAWS = 50


class Deal(NamedTuple):
    """All that one student drew for one problem."""

    problem: Problem | None
    lot: Lot = Lot()


@dataclass(frozen=True)
class Entry:
    """`points` holds every part in order. A dropped part stays in it, with none.

    Where answers are ticked or chosen, and not `typed`, its prompts say nothing of how to write them.
    """

    id: str
    story: Story
    family: Family | None
    choices: Choices
    own_games: tuple[OwnGame, ...]
    points: Mapping[str, Exact]
    dropped: tuple[str, ...]
    style: Style
    rules: Rules
    typed: bool = True
    # Whether the labels of a story's game have to be replaced.
    is_relabelled: bool = False
    # The lines that a part gets on paper, where the instructor has set them.
    room: Mapping[str, int] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """Its title on all sheets, without any numbers that it prints."""
        return SLOT.sub("…", self.story.title.source)

    @property
    def written(self) -> Mapping[str, WrittenPart]:
        return self.story.written

    def options(self, stream: Stream) -> object:
        return self.family.options(self.choices, stream) if self.family else None

    def deal(self, options: object, stream: Stream, *, choosy: bool = True) -> Deal:
        if self.story.is_plain:
            return Deal(self.draw(options, stream, choosy=choosy) if self.family else None)
        with at(f"problem {quoted(self.id)}"):
            scope = first_draw(self.sieve(options, stream, choosy=choosy), stream, choosy=choosy)
        return Deal(scope.problem, lot_of(self.story, scope, stream))

    def sieve(self, options: object, stream: Stream, *, choosy: bool = False) -> Sieve:
        return Sieve(self.story, partial(self._made, options, stream, choosy), self.check)

    def _made(self, options: Any, stream: Stream, choosy: bool, scope: Scope) -> Problem | None:
        """Make the game that goes with some numbers."""
        if self.family is None:
            return None
        if values := {name: text.label(scope) for name, text in self.story.options.items()}:
            with _unsuitable():
                options = settings.updated(options, values)
                if not (self.own_games or self.story.games):
                    self.family.check(options)
        if not self.story.games:
            return self.draw(options, stream, choosy=choosy).worded(self.style)
        with at("game"):
            source = stream.choice(self.story.games).source(scope)
        with _unsuitable(), at("game"):
            own = own_game(source, self.family, self.style)
            return self.family.kind.from_game(own.game, options, stream).worded(self.style)

    def check(self, scope: Scope) -> None:
        """Raise UnsuitableError unless every part can be asked with these numbers."""
        if scope.problem and self.family and self.story.shapes_the_game:
            asking = self.asking(scope.problem, parts=self.family_parts)
            for part in self.family_parts:
                if not asking.question(part):
                    raise UnsuitableError(f"parts: {cannot_ask(self.family, part, [scope.problem])}")
        self.posing(scope, Lot()).check_choices()

    def scope(self, deal: Deal) -> Scope:
        """Work out the other numbers from those that a student drew."""
        draw = self.story.numbers.restored(deal.lot.numbers)
        scope = Scope(self.story.numbers, draw.values, deal.problem and deal.problem.worded(self.style))
        for name, fault in draw.faults.items():
            with scope.blamed(), at(f"numbers: {name}"):
                raise fault
        return scope

    def posing(self, scope: Scope, lot: Lot, templates: Templates | None = None) -> Posing:
        """Put the instructor's own questions to a student. Without a lot, all of a pool are put."""
        story = self.story
        questions = dict(zip(story.question_parts, map(story.questions.__getitem__, lot.pool), strict=False))

        def lent(part: str) -> AnyQuestion | None:
            if scope.problem is None or part not in self.family_parts:
                return None
            return self.asking(scope.problem, parts=self.family_parts).question(part)

        wording = None
        if templates and story.questions:
            composer = Composer(None, self.style.players, self.style.dominated, False)
            wording = Wording(templates, "own-questions", composer, None, (), {"typed": self.typed})
        return Posing(self.id, questions or story.questions, lot.orders, scope, lent, self.style.players, wording)

    def questions(self, deal: Deal) -> dict[str, AnyQuestion]:
        """Give the keys of all the parts that gamedrill marks, without their wording."""
        posing = self.posing(self.scope(deal), deal.lot)
        lent = self.asking(deal.problem).questions(self.family_parts) if deal.problem else {}
        return lent | {part: posing.question(part) for part in self.story.question_parts}

    def draw(self, options: object, stream: Stream, *, choosy: bool = True) -> Problem:
        """Draw a problem on one of the instructor's games, or on the first planted one that suits its parts."""
        assert self.family
        if self.own_games:
            return self.family.kind.from_game(stream.choice(self.own_games).game, options, stream)
        for number in range(MOST_DRAWS):
            drawn = self.family.draw(options, stream, choosy=choosy and number < _CHOOSY_DRAWS)
            if self.suits(problem := with_games(drawn, self.style.labelled), self.demanding_parts):
                return problem
        with at(f"problem {quoted(self.id)}") if self.story.is_plain else nullcontext():
            raise too_rare(self.family, self.demanding_parts)

    @property
    def family_parts(self) -> list[str]:
        """Those that the instructor did not write, whether the family's own or borrowed."""
        return [part for part in self.marked_parts if part not in self.story.question_parts]

    @property
    def marked_parts(self) -> list[str]:
        """Those that gamedrill marks, and not a person."""
        return [part for part in self.points if part not in self.written]

    @cached_property
    def demanding_parts(self) -> list[str]:
        """The borrowed parts that not every game suits."""
        loans = loans_to(self.family) if self.family else {}
        return [part for part in self.family_parts if part in loans and loans[part].needs]

    def suits(self, problem: Problem, parts: Sequence[str]) -> bool:
        return not parts or all(map(self.asking(problem).question, parts))

    def drawn_on(self, sheet: Sheet) -> Problem | None:
        if self.family is None:
            return None
        try:
            return self.family.restored(sheet.drawn(self.id, self.family.stored_type))
        except InputError:
            if is_built_in(self.family.name):
                raise
            raise InputError(
                f"problem {quoted(self.id)}: the games that were issued no longer fit the plug-in's fields. Undo the "
                "change to those fields, or build into another folder."
            ) from None

    def asking(
        self,
        problem: Problem,
        templates: Templates | None = None,
        parts: Sequence[str] = (),
        scope: Scope | None = None,
    ) -> Asking:
        """A statement needs the student's `scope`, to say what the labels were if they had to be replaced."""
        assert self.family
        shown = first_game(problem) or getattr(problem, "tree", None)
        own_games = self.games_with(scope) if scope and self.story.games and shown else self.own_games
        renamed = next((own.renamed for own in own_games if (first_game(own.game) or own.game) == shown), None)
        all_parts = [part for part in self.family_parts if part not in self.dropped]
        return Asking(self.family, problem, self.style, templates, parts, self.typed, renamed, all_parts)

    def games_with(self, scope: Scope) -> Iterator[OwnGame]:
        """Give those of the story's games that can be made with these numbers."""
        for template in self.story.games:
            assert self.family
            with suppress(InputError):
                yield own_game(template.source(scope), self.family, self.style)

    @property
    def has_own_game(self) -> bool:
        return bool(self.own_games or self.story.games)

    @property
    def has_free_game(self) -> bool:
        """Whether its family draws the game, with no regard to what a story says."""
        if self.family is None or self.has_own_game or self.story.options:
            return False
        return not any(map(self.family.is_fixed, self.family.combinations(self.choices)))

    @property
    def is_given(self) -> bool:
        """Whether its games or questions are the instructor's own, and so the same under any seed."""
        return self.story.has_fixed_questions or not (self.has_free_game or self.story.numbers.drawn)

    @property
    def recipe(self) -> dict[str, str]:
        """All that decides which games are drawn, and what their answers look like."""
        return self._recipe_of_game | self.story.recipe

    @property
    def _recipe_of_game(self) -> dict[str, str]:
        if self.family is None:
            return {"family": "none"}
        if self.has_own_game:
            options = {name: ", ".join(map(str, self.choices[name])) for name in self.family.kind.own_options}
            return {
                "family": self.family.name,
                "game": encode([own.game for own in self.own_games]).decode(),
                **options,
            }
        labels = {"row_labels": self.style.row_labels, "column_labels": self.style.column_labels}
        recipe = {name: ", ".join(map(str, values)) for name, values in (self.choices | labels).items()}
        return {"family": self.family.name} | recipe


@contextmanager
def _unsuitable() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise UnsuitableError(str(error)) from None
