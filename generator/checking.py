"""Trying a problem on many seeds: what has to hold for each, and how guessable its answers are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from generator.drawn import encode
from generator.problem import Problem
from generator.shortcuts import guesses
from generator.stream import Stream
from grader.kinds import AnyQuestion
from grader.kinds.sets import Cells
from grader.kinds.written import Essay
from grader.marking import Mark, Part, Status, mark_parts
from solver.errors import quoted

_JUNK = ("", "qwerty", "?", "1e999999999")


class Failure(NamedTuple):
    seed: int
    what: str


@dataclass
class Findings:
    """The counters hold, by part, how many seeds had each key, and on how many each guess was right."""

    seeds: int = 0
    failures: list[Failure] = field(default_factory=list)
    games: set[bytes] = field(default_factory=set)
    options: Counter[str] = field(default_factory=Counter)
    keys: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    lucky: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def check_problem(problem: Problem, seeds: Iterable[int]) -> Findings:
    """The seeds are the check's own, so a failure can be reported without the assignment's secret."""
    findings, family = Findings(), problem.family
    if family is None:
        return findings
    for seed in seeds:
        findings.seeds += 1
        stream = Stream("check", problem.id, seed)
        options = family.options(problem.choices, stream)
        findings.options[
            ", ".join(f"{name} = {getattr(options, name)}" for name, v in problem.choices.items() if len(v) > 1)
        ] += 1
        try:
            drawn = problem.draw(options, stream)
            findings.games.add(encode(drawn))
            faults = list(_faults(problem, family.questions(drawn, problem.style), findings))
        except Exception as error:  # a check reports whatever goes wrong, in a plug-in too
            faults = [f"{type(error).__name__}: {str(error)[:200]}"]
        findings.failures += [Failure(seed, fault) for fault in faults]
    return findings


def _faults(problem: Problem, questions: Mapping[str, AnyQuestion], findings: Findings) -> Iterator[str]:
    asked = [name for name in problem.points if name not in problem.written]
    yield from (f"the part {name} cannot be asked" for name in asked if name not in questions)
    parts = [Part(f"p.{name}", name, questions[name], 1, problem.rules) for name in asked if name in questions]
    keys = mark_parts(parts, {part.name: part.question.model_answer for part in parts})
    for part in parts:
        question, name = part.question, part.number
        assert not isinstance(question, Essay)

        def marked(text: str, part: Part = part) -> Mark:
            return mark_parts([part], {part.name: text})[part.name]

        findings.keys[name][question.model_answer] += 1
        if keys[part.name].status is not Status.CORRECT:
            yield f"the key to {name}, {quoted(question.model_answer)}, is marked {keys[part.name].status}"
        yield from (f"{quoted(text)} earns marks in {name}" for text in _JUNK if marked(text).score)
        lucky = set()
        for mistake, text in question.mistaken_answers():
            mark = marked(text)
            lucky |= {mistake} if mark.status is Status.CORRECT else set()
            if mark.status is not Status.CORRECT and mark.mistake is None:
                yield f"{mistake} is not recognised in {name}, answered {quoted(text)}"
        if isinstance(question, Cells) and question.key and question.concept not in ("pareto", "lost"):
            lucky |= {
                guess
                for guess, cells in guesses(question.board.game, len(question.key)).items()
                if cells == question.key
            }
        findings.lucky[name].update(lucky)
