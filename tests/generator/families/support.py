"""What the tests of single families share."""

from generator.problems.family import family_named
from generator.problems.style import Style
from generator.prose.template import FamilyProse
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.board import NO_GAME
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts


def drawn(name, options=None, seed=0):
    family, stream = family_named(name), Stream("tests", seed)
    return family.draw(family.options(family.choices(options or {}), stream), stream)


def questions(name, game):
    return family_named(name).ask(game, Style())


def mark_of(question, text):
    """Out of 1."""
    return mark_parts([Part("p.q", "1a", question, 1, Rules())], {"p.q": text})["p.q"]


def marked(name, options, part, text, seed=0):
    return mark_of(questions(name, drawn(name, options, seed))[part], text)


def prose_of(family, options, macro, parts):
    values = {**family.working(drawn(family.name, options), Style()), "parts": parts, "typed": True}
    return repr(FamilyProse(Templates({}), family.name, NO_GAME, False, values)(macro))
