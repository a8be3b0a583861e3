"""Which parts a problem asks, and what each is worth."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from generator import settings
from generator.assignment.askable import Samples
from generator.lending import listed_parts, loans_to
from generator.problems.family import Family
from generator.settings import Keys
from generator.stories.story import Story
from inputs.errors import InputError, at, unknown
from inputs.phrasing import listed, quoted
from solver.exact import Exact, simplest

DEFAULT_POINTS = 10
MAX_PARTS = 26
MAX_LINES = 60


def read_parts(given: tuple[str, ...] | None, samples: Samples | None, story: Story) -> list[str]:
    """Her questions and then her written parts come last, unless `parts` places them.

    A question keeps its id if any part of the family has the same, and a written part if a borrowed one has.
    """
    own, hers = list(listed_parts(samples.family)) if samples else [], [*story.question_parts, *story.written]
    taken = [part.casefold() for part in hers]
    for part in story.written:
        if part.casefold() in own:
            raise InputError(
                f"written: the family already has a part named {quoted(part)}. Give your written part another id."
            )
        if taken.count(part.casefold()) > 1:
            raise InputError(f"written: a question also has the id {quoted(part)}. Give each of them its own id.")
    known = [part for part in dict.fromkeys([*own, *(samples.loans if samples else ())]) if part not in taken]
    with at("parts"):
        usual = samples.default_parts() if samples and given is None else ()
        parts = list(given or (part for part in usual if part in known))
        parts += [part for part in hers if part not in parts]
        for part in parts:
            if part not in known and part not in hers:
                raise _not_a_part(part, [*known, *hers], story)
        for part, question in story.answers_used.items():
            if part not in parts:
                raise InputError(
                    f"the question {quoted(question)} uses the answer to {quoted(part)}. Add that to parts."
                )
        if len(parts) > MAX_PARTS:
            raise InputError(
                f"a problem can have at most {MAX_PARTS} parts. Split the problem, or draw its questions from a pool."
            )
        if not parts:
            raise InputError(f"ask from 1 to {MAX_PARTS} parts. Choose from: {', '.join(known)}.")
        if samples:
            samples.check([part for part in parts if part not in hers])
    return parts


def parts_in_letters(given: tuple[str, ...] | None, plain: Family, story: Story) -> tuple[str, ...] | None:
    """Refuse the parts of the `plain` family, which need numbers. By default her own are the only parts."""
    hers = (*story.question_parts, *story.written)
    for part in given or ():
        if part not in hers and part in (*plain.parts, *loans_to(plain)):
            raise InputError(
                f"parts: {quoted(part)} needs a game whose payoffs are all numbers, but this game has unknown "
                'letters. Take it out, and ask a question with a key such as range = "pure_equilibria == 1" or '
                'formula = "payoff(1)".'
            )
    return given or hers or None


def read_points(keys: Keys, parts: list[str], story: Story) -> tuple[dict[str, Exact], tuple[str, ...]]:
    """Give each part's points, and the parts that are dropped."""
    dropped = keys.take("drop", lambda value: _dropped(value, parts, story), ())
    weights = keys.take("weights", lambda value: _weights(value, parts), dict.fromkeys(parts, 1))
    each = Fraction(keys.take("points", settings.amount, DEFAULT_POINTS)) / sum(weights.values())
    return {part: 0 if part in dropped else simplest(each * weights[part]) for part in parts}, dropped


def read_room(value: object, parts: Sequence[str], story: Story) -> dict[str, int]:
    """Read `lines`: a table by part, or one number for each part, which leaves a written one at least its own."""
    count, room = settings.whole(0, MAX_LINES), {}
    if not isinstance(value, Mapping):
        return {part: max(count(value), story.written[part].lines if part in story.written else 0) for part in parts}
    for part, lines in value.items():
        if part not in parts:
            raise unknown("part", part, parts)
        with at(part):
            room[part] = count(lines)
    return room


def _not_a_part(part: str, parts: Sequence[str], story: Story) -> InputError:
    if part not in story.questions:
        return unknown("part", part, parts)
    return InputError(
        f"{quoted(part)} is drawn from a pool, so it is not the same part on every sheet. The pool's parts are "
        f"{listed(story.question_parts)}. To accept any answer to a faulty choice question, list all its choices in "
        'its setting "right", and set several = false.'
    )


def _dropped(value: object, parts: list[str], story: Story) -> tuple[str, ...]:
    dropped = (tuple(parts) if value else ()) if isinstance(value, bool) else settings.names(value)
    for part in dropped:
        if part not in parts:
            raise _not_a_part(part, parts, story)
    return dropped


def _weights(value: object, parts: list[str]) -> dict[str, Exact]:
    if isinstance(value, list):
        if len(value) != len(parts):
            raise InputError(f"give one weight for each of {listed(parts)}, or name them: {{ {parts[0]} = 2 }}.")
        value = dict(zip(parts, value, strict=True))
    weights: dict[str, Exact] = dict.fromkeys(parts, 1)
    for part, weight in settings.table(value).items():
        if part not in parts:
            raise unknown("part", part, parts)
        with at(part):
            weights[part] = settings.amount(weight)
    if not any(weights.values()):
        raise InputError("the weights are all zero. Give some part a weight, or set points = 0.")
    return weights
