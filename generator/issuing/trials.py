"""Trying a problem on one seed: what has to hold, and how guessable its answers are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from generator.assignment.entries import Entry
from generator.issuing.rank_rules import Hits, game_to_guess, hits
from generator.issuing.storing import as_stored, identity
from generator.lending import loans_to
from generator.stream import Stream
from grader.answers.roots import number_text
from grader.judges.lettered import OneChoice, SeveralChoices
from grader.judges.mistakes import EXPLANATIONS
from grader.judges.sets import Cells
from grader.judges.written import Essay
from grader.marking import Mark, Part, Status, mark_parts
from inputs.phrasing import quoted
from solver.strategic.game import Cell

_JUNK = ("", " ", "qwerty", "?", "1e999999999", "see my notes")
# These are made up to see that they are recognised. No student's method leads to them.
_NOT_METHODS = ("deleted-too-early", "negative-probability", "payoffs-for-strategies")
_SEEDS_DRAWN_TWICE = 5
# Choosing among hundreds of ranking rules takes more games than there are seeds.
_GAMES_RANKED = 10


@dataclass
class Trial:
    """`keys`, `cells` and `lucky` go by part. `lucky` says whether each shortcut or mistake gave the right answer."""

    seed: int
    faults: list[str] = field(default_factory=list)
    game: bytes = b""
    numbers: str = ""
    options: dict[str, str] = field(default_factory=dict)
    difficulty: dict[str, int] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    cells: dict[str, tuple[Cell, ...]] = field(default_factory=dict)
    lucky: dict[str, dict[str, bool]] = field(default_factory=dict)
    recognised: set[str] = field(default_factory=set)
    mistakes: set[str] = field(default_factory=set)
    hits: list[Hits] = field(default_factory=list)

    def draw(self, problem: Entry) -> dict[str, bytes]:
        """The game that `generate --seed` gives, so a failure can be seen again without the assignment's secret."""
        family, options = problem.family, problem.options(Stream(self.seed))
        self.options = {name: _as_typed(getattr(options, name)) for name in problem.choices}
        start = partial(Stream, str(self.seed), family.name if family else "", 0)
        deal = problem.deal(options, start())
        if self.seed < _SEEDS_DRAWN_TWICE and problem.deal(options, start()) != deal:
            self.faults.append("the same seed gave two different games. Use only the stream for random choices")
        self.game, drawn = identity(problem, deal), deal.problem
        self.numbers = ", ".join(f"{name} = {number_text(value)}" for name, value in deal.lot.numbers.items())
        if not (family and drawn):
            return as_stored(problem, deal)
        self.difficulty = dict(drawn.difficulty())
        asked, known = problem.family_parts, family.parts | loans_to(family)
        shortcuts = problem.asking(drawn, parts=asked).shortcuts()
        self.faults += [
            f"its shortcuts name {quoted(name)}, which is not a part" for name in shortcuts if name not in known
        ]
        self.lucky = {part: dict(each) for part, each in shortcuts.items() if part in asked}
        return as_stored(problem, deal)

    def try_ranking(self, problem: Entry) -> None:
        """Find the cells that are worth guessing in several games, if the problem asks for cells of a drawn matrix."""
        if not (problem.family and problem.family.kind.shows == "matrix" and problem.has_free_game):
            return
        for index in range(_GAMES_RANKED):
            stream = Stream(str(self.seed), problem.family.name, index)
            deal = problem.deal(problem.options(stream), stream)
            questions = {part: each for part, each in problem.questions(deal).items() if problem.points[part]}
            if (game := game_to_guess(questions.values())) is None:
                return
            self.hits.append(hits(game, questions))

    def mark(self, parts: Sequence[Part]) -> None:
        """The key, junk and every mistaken answer, each marked as a student's would be."""
        parts = [part for part in parts if not isinstance(part.question, Essay)]
        keys = mark_parts(parts, {part.name: part.question.model_answer for part in parts})
        for part in parts:
            name, question = part.name.partition(".")[2], part.question
            self.keys[name] = question.model_answer
            if isinstance(question, OneChoice | SeveralChoices):  # its letters are shuffled, so its texts say more
                texts = dict(zip(question.options, question.texts, strict=True))
                self.keys[name] = "; ".join(sorted(map(texts.__getitem__, question.key))) or "none"
            if isinstance(question, Cells):
                self.cells[name] = question.key
            if keys[part.name].status is not Status.CORRECT:
                self.faults.append(f"the key to {name}, {quoted(self.keys[name])}, is marked {keys[part.name].status}")
            self.faults += [f"{quoted(text)} earns marks in {name}" for text in _JUNK if _marked(part, text).score]
            self.faults += self._unrecognised(part, name)

    def _unrecognised(self, part: Part, name: str) -> Iterator[str]:
        assert not isinstance(part.question, Essay)
        answers, lucky = part.question.mistaken_answers(), self.lucky.setdefault(name, {})
        for mistake, text in answers:
            if mistake not in EXPLANATIONS | part.question.explanations:
                yield f"{name} has the slip {quoted(mistake)}, which neither the manual nor the family's mistakes name"
                continue
            self.mistakes.add(mistake)
            mark = _marked(part, text)
            if mistake not in _NOT_METHODS:
                lucky[mistake] = lucky.get(mistake, False) or mark.status is Status.CORRECT
            if mark.status is Status.CORRECT:
                continue
            # Where several mistakes explain an answer, feedback names the most specific.
            if mark.mistake is None:
                yield f"{mistake} is not recognised in {name}, answered {quoted(text)}"
            elif mark.mistake not in dict(answers):
                yield f"{mistake} is taken for {mark.mistake} in {name}, answered {quoted(text)}"
            else:
                self.recognised.add(mark.mistake)


def _as_typed(option: object) -> str:
    return str(option).lower() if isinstance(option, bool) else str(option)


def _marked(part: Part, text: str) -> Mark:
    return mark_parts([part], {part.name: text})[part.name]
