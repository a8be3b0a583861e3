"""Warning of the wording and the keys that a new build changes on sheets whose games stay."""

from collections.abc import Iterator, Mapping, Sequence

from generator.assignment.entries import Entry
from generator.assignment.reading import Assignment
from generator.catalogue import is_built_in
from generator.issuing.rewording import changed_choices
from generator.loans.filling import FROM_STORY
from generator.prose.markdown import parse_story
from grader.issued.sheets import IssuedPart, IssuedProblem, Outline, Sheet
from inputs.phrasing import listed, quoted


def revisions(assignment: Assignment, earlier: Sequence[Sheet], done: Mapping[str, Sheet]) -> Iterator[str]:
    """A reworded question is still the same part, so what was answered and marked stays with it."""
    watched = [each for each in assignment.problems if not each.story.is_plain or _is_plugged_in(each)]
    stories, prompts, keys = set(), set(), set()
    choices: dict[str, tuple[str, str]] = {}
    for number, then in enumerate(sheet for sheet in earlier if sheet.student.id in done):
        now = done[then.student.id]
        # The written parts of a plain problem are the same on every sheet.
        for entry in watched if number else assignment.problems:
            if entry.id not in then.problems or entry.id not in now.problems:
                continue
            old, new = then.problems[entry.id], now.problems[entry.id]
            is_same_draw = then.variant == now.variant and then.edition == now.edition and then.redraws == now.redraws
            if not (is_same_draw or entry.story.is_plain):
                continue
            if not entry.story.is_plain and _story_of(entry, old) != _story_of(entry, new):
                stories.add(entry.id)
            for name in old.parts.keys() & new.parts.keys():
                is_own = name in entry.story.question_parts
                if changed := next(changed_choices(old.parts[name].question, new.parts[name].question), None):
                    choices.setdefault(f"{entry.id}.{name}", changed)
                elif (is_own or name in entry.written) and old.parts[name].prompt != new.parts[name].prompt:
                    prompts.add(f"{entry.id}.{name}")
                is_keyed = is_own or (_is_plugged_in(entry) and then.games.get(entry.id) == now.games.get(entry.id))
                if is_keyed and _key_of(old.parts[name]) != _key_of(new.parts[name]):
                    keys.add(f"{entry.id}.{name}")
    for problem in sorted(stories):
        yield (
            f"The story of {quoted(problem)} has changed. Answers that were already given are marked with the new "
            "keys. "
            "If the story's meaning has changed, hand out the new sheets."
        )
    for part in sorted(prompts):
        yield (
            f"The prompt of {quoted(part)} has changed. Answers and marks that were already given "
            "still count for it. If it is another question now, give it another id."
        )
    for part, (before, after) in sorted(choices.items()):
        yield (
            f"In {quoted(part)}, the choice {before} now reads {after}. A student who gave its letter counts as having "
            "chosen the new words. If they mean something else, undo the change."
        )
    if keys:
        yield (
            f"In {listed(map(quoted, sorted(keys)))}, the key, its range or its follow-through has changed. "
            "The next grading uses the new one. Marks given by hand stay, so check them in review.csv."
        )


def late_fillings(problems: Sequence[Entry], earlier: Sequence[Outline]) -> Iterator[str]:
    """Warn where students are newly asked to make a game that their sheets have shown them."""
    asked = {outline.id: {part.id for part in outline.parts if not part.dropped} for outline in earlier}
    for entry in (each for each in problems if each.family and each.id in asked):
        assert entry.family
        fillings = FROM_STORY.get(entry.family.kind.shows, {}).keys() - entry.family.parts.keys()
        for part in sorted(fillings.intersection(entry.family_parts) - set(entry.dropped) - asked[entry.id]):
            name = quoted(f"{entry.id}.{part}")
            yield f"The sheets that are already out show the finished game, which answers {name}."


def _is_plugged_in(entry: Entry) -> bool:
    return entry.family is not None and not is_built_in(entry.family.name)


def _story_of(entry: Entry, problem: IssuedProblem) -> object:
    """The family's statement follows the story, and changes with the parts."""
    return problem.statement[: len(parse_story(entry.story.text.source))] if entry.family else problem.statement


def _key_of(part: IssuedPart) -> list[object]:
    return [getattr(part.question, name, None) for name in ("model_answer", "key", "variables", "variable", "follows")]
