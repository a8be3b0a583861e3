"""Numbering problems and parts. A number that has been printed keeps its meaning."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Sequence
from string import ascii_lowercase

from msgspec.structs import replace

from generator.assignment.askable import needs_of
from generator.assignment.entries import Entry
from generator.issuing.rewording import unsafe_rewording
from generator.issuing.storing import deal_on, problem_of
from generator.stories.lots import Sieve
from generator.stories.story import DRAWN, POOL, QUESTION
from grader.issued.sheets import Outline, PartOutline, Sheet
from inputs.errors import InputError, at
from inputs.phrasing import counted, quoted, some_of


def outlines_of(problems: Sequence[Entry], earlier: Sequence[Outline]) -> tuple[Outline, ...]:
    """New problems and parts come after the earlier ones. Those taken out stay, as removed or dropped."""
    outlines = {outline.id: replace(outline, removed=True) for outline in earlier}
    for problem in problems:
        before = outlines.get(problem.id)
        parts = {part.id: replace(part, points=0, dropped=True) for part in before.parts} if before else {}
        for part, points in problem.points.items():
            if part not in parts and len(parts) == len(ascii_lowercase):
                raise InputError(
                    f"problem {quoted(problem.id)} has no letters left for new parts. Build with --force to "
                    "letter its parts again."
                )
            letter = parts[part].letter if part in parts else ascii_lowercase[len(parts)]
            lines = problem.written[part].lines if part in problem.written else 0
            parts[part] = PartOutline(part, letter, points, part in problem.dropped, lines, problem.room.get(part))
        number = before.number if before else len(outlines) + 1
        # A question that is taken out keeps its letter, so it must come back as the same kind.
        asked = {name: form for name, form in before.recipe.items() if name.startswith(QUESTION)} if before else {}
        recipe = asked | problem.recipe
        outlines[problem.id] = Outline(problem.id, number, problem.title, recipe, tuple(parts.values()), problem.rules)
    return tuple(outlines.values())


def as_first_issued(problem: Entry, earlier: Sequence[Outline]) -> Entry:
    """Give a problem with the labels that the first release put in place of her own, if it was issued with those."""
    if not any(own.formerly for own in problem.own_games):
        return problem
    former = dataclasses.replace(problem, own_games=tuple(own.formerly or own for own in problem.own_games))
    issued = (outline.recipe.get("game") for outline in earlier if outline.id == problem.id)
    return former if former.recipe["game"] in issued else problem


def numbering(outlines: Sequence[Outline]) -> dict[str, str]:
    """The part that each printed number stands for."""
    return {f"{o.number}{part.letter}": f"{o.id}.{part.id}" for o in outlines for part in o.parts}


def added_parts(earlier: Sequence[Outline], outlines: Sequence[Outline]) -> list[str]:
    """Give the printed numbers of the parts that are new in problems which were issued before."""
    problems, before = {outline.id for outline in earlier}, numbering(earlier)
    return [number for number in numbering([o for o in outlines if o.id in problems]) if number not in before]


def changes(problem: Entry, earlier: Outline) -> list[str]:
    """List what would now draw other games, or ask another question under an old number.

    An option that a later release adds was at its default.
    """
    defaults = {name: str(getattr(problem.family.defaults, name)) for name in problem.choices} if problem.family else {}
    now, then = problem.recipe, defaults | earlier.recipe
    if now["family"] != then["family"]:
        return [f"family was {then['family']} and is now {now['family']}"]
    for part in earlier.parts:
        if part.id in problem.points and bool(part.lines) != (part.id in problem.written):
            return [f"the part {quoted(part.id)} {'was' if part.lines else 'is now'} a written one"]
        key = f"{QUESTION} {quoted(part.id, 50)}"
        if part.id in problem.points and not problem.story.pool and (key in now) != (key in then):
            return [f"the part {quoted(part.id)} {'is now' if key in now else 'was'} a question of your own"]
    for name, what in (("game", "its game"), (DRAWN, DRAWN), (POOL, "its pool of questions")):
        if now.get(name) != then.get(name):
            return [f"{what} has changed"]
    return [
        f"{name} was {_shown(value)} and is now {_shown(now[name])}"
        for name, value in then.items()
        if now.get(name, value) != value
    ]


def unsuited_parts(problem: Entry, earlier: Outline, sheets: Sequence[Sheet]) -> list[str]:
    """Describe each new borrowed part that cannot be asked of all the games that were drawn without it."""
    asked = {part.id for part in earlier.parts if not part.dropped and not part.lines}
    if not (new := [part for part in problem.demanding_parts if part not in asked]):
        return []
    assert problem.family
    games = [drawn for sheet in sheets if problem.id in sheet.games and (drawn := problem.drawn_on(sheet))]
    lacking = {part: sum(not problem.suits(game, [part]) for game in games) for part in new}
    return [
        f"the new part {quoted(part)} needs {needs_of(problem.family, part)}, which is lacking on {counted(n, 'sheet')}"
        for part, n in lacking.items()
        if n
    ]


def unsuited_numbers(problem: Entry, sheets: Sequence[Sheet], redrawn: Collection[str]) -> list[str]:
    """Describe what was issued, and no longer fits a story's conditions, parts or choices."""
    story, students = problem.story, defaultdict(list)
    for sheet in () if story.is_plain else sheets:
        if sheet.student.id in redrawn or not any(problem_of(name) == problem.id for name in sheet.games):
            continue
        if why := unsafe_rewording(problem, sheet):
            return [why]
        if not sheet.withdrawn and (why := _objection(problem, sheet)):
            students[why].append(sheet.student.id)
    faults = {each.text: f"do not meet {quoted(each.text, 100)}" for each in story.conditions}
    return [
        f"the numbers of {some_of(ids)} {faults.get(why, f'cannot be used ({why})')}, though --redraw can give "
        "just those "
        "students new ones"
        for why, ids in students.items()
    ]


def _objection(problem: Entry, sheet: Sheet) -> str:
    """Give the reason why what a sheet drew would not be drawn today, if there is one."""
    drawn, lot = deal_on(problem, sheet)
    sieve = Sieve(problem.story, lambda _: drawn and drawn.worded(problem.style), problem.check)
    with at(f"problem {quoted(problem.id)}: the sheet of {sheet.student.id}"):
        is_kept = any(sieve.sifted([problem.story.numbers.restored(lot.numbers)]))
    return "" if is_kept else next(iter(sieve.failed))


def _shown(value: str) -> str:
    return {"None": "not set", "True": "true", "False": "false"}.get(value, value)
