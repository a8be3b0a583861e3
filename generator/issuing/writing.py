"""Writing a student's problems: their questions, prose and worked solutions."""

from collections.abc import Sequence

from msgspec.structs import replace

from generator.assignment.askable import cannot_ask
from generator.assignment.entries import Entry
from generator.assignment.reading import Assignment
from generator.problems.problem import Problem
from generator.prose.markdown import parse
from generator.prose.templating import Templates
from grader.issued.sheets import IssuedPart, IssuedProblem, Outline, PartOutline, Sheet, pack
from grader.judges.written import Essay
from grader.marking import Part, Status, mark_parts
from inputs.errors import CheckError, at
from inputs.phrasing import quoted


def written_sheet(assignment: Assignment, outlines: Sequence[Outline], sheet: Sheet) -> Sheet:
    """`sheet` with each current problem written afresh. One that was taken out stays as it was."""
    if sheet.withdrawn:
        return sheet
    templates, parts = Templates(assignment.templates), {outline.id: outline.parts for outline in outlines}
    problems = {name: issued for name, issued in sheet.problems.items() if name in parts}
    for problem in assignment.problems:
        problems[problem.id] = written_problem(problem, problem.drawn_on(sheet), parts[problem.id], templates)
    return replace(sheet, packed=pack(dict(sorted(problems.items()))))


def written_problem(
    entry: Entry, problem: Problem | None, parts: Sequence[PartOutline], templates: Templates
) -> IssuedProblem:
    statement = parse(entry.story)
    issued = {
        part.id: IssuedPart(Essay(part.answer), parse(part.prompt), parse(part.answer))
        for part in entry.written.values()
    }
    if entry.family and problem:
        marked = [part for part in parts if not part.lines]
        asking = entry.asking(problem, templates, [part.id for part in marked if not part.dropped])
        with at(f"problem {quoted(entry.id)}"):
            questions = asking.questions(part.id for part in marked)
            for name in (part.id for part in marked if part.id in entry.points and part.id not in questions):
                raise cannot_ask(entry.family, name)
        statement += asking.statement()
        for name, question in questions.items():
            issued[name] = IssuedPart(question, asking.prose("ask", name), asking.prose("solve", name))
    _check_keys(entry, issued)
    return IssuedProblem(statement, issued)


def _check_keys(problem: Entry, issued: dict[str, IssuedPart]) -> None:
    """No sheet goes out unless its own key earns full marks."""
    parts = [
        Part(f"{problem.id}.{name}", name, part.question, 1, problem.rules)
        for name, part in issued.items()
        if not isinstance(part.question, Essay)
    ]
    for name, mark in mark_parts(parts, {part.name: part.question.model_answer for part in parts}).items():
        if mark.status is not Status.CORRECT:
            raise CheckError(f"the key to {name}, {quoted(mark.answer)}, is marked {mark.status}")
