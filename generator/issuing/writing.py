"""Writing a student's problems: their questions, prose and worked solutions."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce

from msgspec.structs import replace

from generator.assignment.askable import cannot_ask
from generator.assignment.entries import Deal, Entry
from generator.assignment.reading import Assignment
from generator.issuing.storing import deal_on
from generator.problems.problem import Problem
from generator.prose.pictures import without_pictures
from generator.prose.pieces import joined
from generator.prose.templating import Templates
from generator.stories.lots import Lot
from generator.stories.posing import Posing
from generator.stories.scope import Scope
from generator.stories.story import WrittenPart
from generator.stories.terms import ANSWER, Term
from generator.stories.units import in_story_units, with_currency
from grader.issued.prose import Prose
from grader.issued.sheets import IssuedPart, IssuedProblem, Outline, PartOutline, Sheet, pack
from grader.judges import AnyQuestion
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
    for entry in assignment.problems:
        problem, lot = deal = deal_on(entry, sheet)
        is_practice = assignment.real is not None
        problems[entry.id] = written_problem(entry, problem, parts[entry.id], templates, lot, with_hints=is_practice)
        if assignment.policy.hints != "never":
            problems[entry.id] = _hinted(problems[entry.id], hints_for(entry, deal, templates))
    return replace(sheet, packed=pack(dict(sorted(problems.items()))))


def _hinted(problem: IssuedProblem, hints: Mapping[str, Prose]) -> IssuedProblem:
    return replace(problem, parts={name: replace(p, hints=hints.get(name, ())) for name, p in problem.parts.items()})


def written_problem(
    entry: Entry,
    problem: Problem | None,
    parts: Sequence[PartOutline],
    templates: Templates,
    lot: Lot | None = None,
    *,
    with_hints: bool = False,
) -> IssuedProblem:
    """With `with_hints`, each of the instructor's own questions is followed by its hints."""
    story, lot = entry.story, lot or Lot()
    with at(f"problem {quoted(entry.id)}"):
        scope = entry.scope(Deal(problem, lot))
        with scope.blamed():
            with at("story"):
                title, statement = story.title.label(scope) if story.title.printed else "", story.text.prose(scope)
            issued = {name: _written_part(part, scope) for name, part in story.written.items()}
            issued |= _own_parts(entry.posing(scope, lot, templates), parts, entry, scope, templates, with_hints)
    marked = [part for part in parts if not part.lines and part.id not in story.question_parts]
    if entry.family and problem:
        asking = entry.asking(problem, templates, [part.id for part in marked if not part.dropped], scope)
        with at(f"problem {quoted(entry.id)}"):
            questions = asking.questions(part.id for part in marked)
            for name in (part.id for part in marked if part.id in entry.points and part.id not in questions):
                raise cannot_ask(entry.family, name)
            statement += asking.statement()
            for name, question in questions.items():
                apart = _apart_from(in_story_units(question, story.text.as_typed), story.question_parts)
                prompt, solution = asking.prose("ask", name), asking.prose("solve", name)
                issued[name] = _issued_part(apart, prompt, asking.prompt_for_bubbles(name), solution)
    issued = {name: replace(p, question=with_currency(p.question, entry.style.currency)) for name, p in issued.items()}
    _check_keys(entry, issued)
    return IssuedProblem(statement, issued, title)


def _issued_part(question: AnyQuestion, prompt: Prose, for_bubbles: Prose, solution: Prose) -> IssuedPart:
    return IssuedPart(question, prompt, solution, prompt_for_bubbles=() if for_bubbles == prompt else for_bubbles)


def hints_for(entry: Entry, deal: Deal, templates: Templates) -> dict[str, Prose]:
    """Give each part's hints, with a paragraph for each."""
    scope = entry.scope(deal)
    posing = entry.posing(scope, deal.lot, templates)
    hints = {part: sum(posing.hints(part), start=()) for part in entry.story.question_parts}
    if deal.problem:
        asking = entry.asking(deal.problem, templates, entry.family_parts, scope)
        hints |= {part: asking.prose("hint", part) for part in entry.family_parts}
    return hints


def _written_part(part: WrittenPart, scope: Scope) -> IssuedPart:
    with at(f"written {quoted(part.id)}"):
        return IssuedPart(
            Essay(without_pictures(part.answer.label(scope))), part.prompt.prose(scope), part.answer.prose(scope)
        )


def _own_parts(
    posing: Posing, parts: Sequence[PartOutline], entry: Entry, scope: Scope, templates: Templates, with_hints: bool
) -> dict[str, IssuedPart]:
    def of_facts(use: str, part: str, term: Term) -> Prose:
        """Have the family "define" or "explain" the facts that a key names, if its template can."""
        facts = [each for each in dict.fromkeys(term.references.values()) if each.name != ANSWER]
        if not (facts and scope.problem):
            return ()
        problem = scope.narrowed(posing.questions[part].variables).problem
        wording = entry.asking(problem or scope.problem, templates).wording
        if use == "define":
            return reduce(joined, dict.fromkeys(wording.optional(f"define_{name}") for name, _ in facts))
        return sum((wording.optional(f"explain_{name}", *scope.labels(labels)) for name, labels in facts), start=())

    def prompt_of(name: str) -> Prose:
        prompt = posing.prompt(name, partial(of_facts, "define", name))
        if with_hints and posing.wording:
            for hint in posing.hints(name):
                prompt += joined(posing.wording("hint"), hint)
        return prompt

    issued = {}
    for name in (part.id for part in parts if part.id in posing.questions):
        assert posing.wording
        with posing.wording.for_bubbles():
            for_bubbles = prompt_of(name)
        question, solution = posing.question(name), posing.solution(name, partial(of_facts, "explain", name))
        issued[name] = _issued_part(question, prompt_of(name), for_bubbles, solution)
    return issued


def _apart_from(question: AnyQuestion, taken: Sequence[str]) -> AnyQuestion:
    """Keep a family's question from following an instructor's own that has the name of one of the family's parts."""
    if not taken or isinstance(question, Essay):
        return question
    aliases = {name: "" if here in taken else here for name, here in question.aliases.items()}
    return replace(question, aliases=dict.fromkeys(taken, "") | aliases)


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
