"""Putting a problem's questions, words and worked solution round a game."""

from collections.abc import Sequence

from msgspec.structs import replace

from generator.assignment.entries import Problem, cannot_ask
from generator.assignment.plugins import check_slips
from generator.assignment.reading import Assignment
from generator.problems.drawn import first_game
from generator.prose.markdown import parse
from generator.prose.template import FamilyProse
from generator.prose.templating import Templates
from grader.issued.sheets import IssuedPart, IssuedProblem, Outline, PartOutline, Sheet, pack
from grader.judges.written import Essay
from grader.marking import Part, Status, mark_parts
from inputs.errors import CheckError, at
from inputs.phrasing import quoted


def written_sheet(assignment: Assignment, outlines: Sequence[Outline], sheet: Sheet) -> Sheet:
    """`sheet` with each current problem posed afresh. One that was taken out stays as it was."""
    if sheet.withdrawn:
        return sheet
    templates, parts = Templates(assignment.templates), {outline.id: outline.parts for outline in outlines}
    problems = {name: posed for name, posed in sheet.problems.items() if name in parts}
    for problem in assignment.problems:
        drawn = problem.family and sheet.drawn(problem.id, problem.family.drawn)
        problems[problem.id] = written_problem(problem, drawn, parts[problem.id], templates)
    return replace(sheet, packed=pack(dict(sorted(problems.items()))))


def written_problem(
    problem: Problem, drawn: object, parts: Sequence[PartOutline], templates: Templates
) -> IssuedProblem:
    statement = parse(problem.story)
    posed = {
        part.id: IssuedPart(Essay(part.answer), parse(part.prompt), parse(part.answer))
        for part in problem.written.values()
    }
    if problem.family:
        questions = problem.family.ask(drawn, problem.style)
        with at(f"problem {quoted(problem.id)}"):
            for name in problem.points.keys() - questions.keys() - posed.keys():
                raise cannot_ask(problem.family, name)
            check_slips(problem.family, {part.id: questions[part.id] for part in parts if part.id in questions})
        prose = family_prose(problem, drawn, [part.id for part in parts if not part.dropped], templates)
        statement += prose("statement")
        for part in parts:
            if part.id in questions:
                posed[part.id] = IssuedPart(questions[part.id], prose(f"ask_{part.id}"), prose(f"solve_{part.id}"))
    _check_keys(problem, posed)
    return IssuedProblem(statement, posed)


def family_prose(problem: Problem, drawn: object, asked: Sequence[str], templates: Templates) -> FamilyProse:
    assert problem.family
    board = problem.style.board(first_game(drawn))
    values = {
        **problem.family.working(drawn, problem.style),
        "parts": asked,
        "typed": problem.typed,
        "renamed": next((own.renamed for own in problem.own_games if first_game(own.game) == board.game), None),
    }
    return FamilyProse(templates, problem.family.name, board, problem.style.cells == "corner", values)


def _check_keys(problem: Problem, posed: dict[str, IssuedPart]) -> None:
    """No sheet goes out unless its own key earns full marks."""
    parts = [
        Part(f"{problem.id}.{name}", name, part.question, 1, problem.rules)
        for name, part in posed.items()
        if not isinstance(part.question, Essay)
    ]
    for name, mark in mark_parts(parts, {part.name: part.question.model_answer for part in parts}).items():
        if mark.status is not Status.CORRECT:
            raise CheckError(f"the key to {name}, {quoted(mark.answer)}, is marked {mark.status}")
