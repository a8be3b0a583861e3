"""Putting a problem's questions, words and worked solution round a game."""

from collections.abc import Sequence

from generator.issued import PartOutline, Posed, PosedPart
from generator.problem import Problem
from generator.prose.markdown import parse
from generator.prose.template import FamilyProse
from generator.templating import Templates
from grader.kinds.written import Essay
from grader.marking import Part, Status, mark_parts
from solver.game import Game


def pose(problem: Problem, game: Game | None, parts: Sequence[PartOutline], templates: Templates) -> Posed:
    statement = parse(problem.story)
    posed = {
        part.id: PosedPart(Essay(part.answer), parse(part.prompt), parse(part.answer))
        for part in problem.written.values()
    }
    if problem.family and game:
        board = problem.style.board(game)
        questions = problem.family.questions(board)
        values = {
            **problem.family.working(game),
            "parts": [part.id for part in parts if not part.dropped],
            "renamed": next((own.renamed for own in problem.own_games if own.game == game), None),
        }
        prose = FamilyProse(templates, problem.family.name, board, problem.style.cells == "corner", values)
        statement += prose("statement")
        for part in parts:
            if part.id in questions:
                posed[part.id] = PosedPart(questions[part.id], prose(f"ask_{part.id}"), prose(f"solve_{part.id}"))
    _check_keys(problem, posed)
    return Posed(game, statement, posed)


def _check_keys(problem: Problem, posed: dict[str, PosedPart]) -> None:
    """No sheet goes out unless its own key earns full marks."""
    parts = [
        Part(name, name, part.question, 1, problem.rules)
        for name, part in posed.items()
        if not isinstance(part.question, Essay)
    ]
    for name, mark in mark_parts(parts, {part.name: part.question.model_answer for part in parts}).items():
        if mark.status is not Status.CORRECT:
            raise AssertionError(f"The key to {problem.id}.{name} is not marked right: {mark}")
