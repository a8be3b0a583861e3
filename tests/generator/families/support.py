"""What the tests of single families share. `drawn` gives what a build would store, and the others take that."""

from generator.asking import Asking
from generator.catalogue import family_named
from generator.problems.contents import stored
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts


def drawn(name, options=None, seed=0):
    family, stream = family_named(name), Stream("tests", seed)
    return stored(family.draw(family.options(family.choices(options or {}), stream), stream))


def asking(name, game, parts=()):
    return Asking(family_named(name), family_named(name).restored(game), templates=Templates({}), parts=parts)


def questions(name, game):
    return asking(name, game).questions()


def working(name, game):
    return asking(name, game).problem.working()


def mark_of(question, text):
    """Out of 1."""
    return mark_parts([Part("p.q", "1a", question, 1, Rules())], {"p.q": text})["p.q"]


def marked(name, options, part, text, seed=0):
    return mark_of(questions(name, drawn(name, options, seed))[part], text)


def prose_of(family, options, macro, parts):
    return repr(asking(family.name, drawn(family.name, options), parts).wording(macro))
