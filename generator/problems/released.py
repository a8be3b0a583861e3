"""An adaptor for plug-ins in the first release's form, `FAMILY = Family(...)`, which has a function for each step."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from generator.problems import family
from generator.problems.contents import as_json
from generator.problems.problem import Problem, Shortcuts, part
from generator.problems.style import Style
from generator.stream import Stream
from solver.formats.game_files import Source, as_game
from solver.strategic.game import Game


@dataclass(frozen=True, kw_only=True)
class Family:
    """A family as the first release wrote it. New ones are subclasses of `Problem`, whose methods mean the same."""

    name: str
    summary: str
    title: str = ""
    order: int = 0
    defaults: Any
    drawn: type
    parts: Mapping[str, str]
    default_parts: tuple[str, ...]
    levels: Mapping[str, Mapping[str, object]] = field(default_factory=lambda: {"standard": {}})
    mistakes: Mapping[str, str] = field(default_factory=dict)
    check: Callable[[Any], None] = lambda options: None
    plant: Callable[[Any, Stream], Any]
    confirms: Callable[[Any, Any], bool]
    is_fixed: Callable[[Any], bool] = lambda options: False
    candidates: Callable[[Any, Stream], Iterator[Any]] | None = None
    shortcuts: Callable[[Any], Shortcuts] = lambda drawn: {}
    outcomes: Callable[[Any], int] = lambda drawn: len(drawn.cells) if isinstance(drawn, Game) else 16
    difficulty: Callable[[Any], Mapping[str, int]] = lambda drawn: {}
    questions: Callable[[Any, Style], Mapping[str, Any]]
    working: Callable[[Any, Style], Mapping[str, object]]
    read: Callable[[Source], Any] | None = as_game
    around: Callable[[Any, Any, Stream], Any] = lambda own, options, stream: own
    own_options: tuple[str, ...] = ()
    export: Callable[[Any], dict[str, Any]] = lambda drawn: {"game": as_json(drawn)}
    play: Any = None

    def __class_getitem__(cls, types: object) -> type[Self]:
        return cls


class _Released(Problem):
    steps: ClassVar[Family]
    drawn: Any

    @classmethod
    def draw(cls, options: Any, stream: Stream) -> Self:
        return cls(cls.steps.plant(options, stream))

    @classmethod
    def from_game(cls, game: Any, options: Any, stream: Stream) -> Self:
        return cls(cls.steps.around(game, options, stream))

    @classmethod
    def candidates(cls, options: Any, stream: Stream) -> Iterator[Self]:
        return map(cls, cls.steps.candidates(options, stream) if cls.steps.candidates else ())

    def fits(self, options: Any) -> bool:
        return self.steps.confirms(options, self.drawn)

    def whole_game(self) -> Any:
        return self.drawn

    def shortcuts(self) -> Shortcuts:
        return self.steps.shortcuts(self.drawn)

    def outcomes(self) -> int:
        return self.steps.outcomes(self.drawn)

    def difficulty(self) -> Mapping[str, int]:
        return self.steps.difficulty(self.drawn)

    def working(self) -> Mapping[str, object]:
        return self.steps.working(self.drawn, self.style)

    def export(self) -> dict[str, Any]:
        return self.steps.export(self.drawn)

    @cached_property
    def _questions(self) -> Mapping[str, Any]:
        return self.steps.questions(self.drawn, self.style)

    def question(self, name: str) -> Any:
        question, mistakes = self._questions.get(name), self.steps.mistakes
        if question is None:
            return None
        own = {slip: mistakes[slip] for slip, _ in question.mistaken_answers() if slip in mistakes} if mistakes else {}
        return replace(question, explanations=own)


class Adapted(family.Family):
    def __init__(self, steps: Family) -> None:
        same = ("name", "summary", "title", "defaults", "default_parts", "levels", "read", "own_options")
        members = {name: getattr(steps, name) for name in same} | {"steps": steps}
        members["shows"] = "matrix" if steps.drawn is Game else ""
        for name, text in steps.parts.items():
            about, _, needs = text.partition("; needs ")
            members[f"ask_{name}"] = part(about, needs)(lambda problem, name=name: problem.question(name))
        super().__init__(type(steps.name, (_Released,), members))
        self.steps, self.stored_type = steps, steps.drawn

    def check(self, options: Any) -> None:
        self.steps.check(options)

    def is_fixed(self, options: Any) -> bool:
        return self.steps.is_fixed(options)
