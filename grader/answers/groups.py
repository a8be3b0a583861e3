"""Names in groups: `{x2, x3}, {x4, x5}`, `x2 and x3; x4 and x5`, `x2-x3`, `none`."""

import re
from itertools import pairwise

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, in_columns, or_none
from grader.answers.forms import NONE
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.reasons import Grammar
from grader.reading.tokens import Tag, Tokens, matches, refuse, tagged

# The positions of the names in each group of two or more, in order.
Grouping = tuple[tuple[int, ...], ...]

_LINKS = (Tag.AND, Tag.DASH, Tag.EQUALS, Tag.PLUS, Tag.SLASH, Tag.ARROW, Tag.AGAINST)
_GRAMMAR = grammar_of(*_LINKS, Tag.PLAYER, is_list=True)
# Here a denial is what is asked for.
_CANNOT_TELL = re.compile(
    r"(?i)\b(?:can ?not|can['’]?t|does ?n[o'’]t|do ?n[o'’]t) (?:be )?(?:tell|told|distinguish(?:ed)?|know)"
    r"(?: between)?\b"
)


class Groups(AnswerType[Grouping], frozen=True):
    """Groups that share a name are one, and a name by itself says nothing."""

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return 'Put the nodes of each group in curly brackets { }, with commas between them, or write "none".'

    def claim(self, text: str) -> Claim:
        text, denials = _CANNOT_TELL.subn(" ", text)
        claim = AnswerType.claim(self, re.sub(r"(?i)\bapart\b", " ", text) if denials else text)
        # Without brackets, a longer list could be meant as several groups.
        is_bare = not tagged(claim.tokens, Tag.OPEN) and any(len(group) > 2 for group in _groups(claim.tokens))
        return claim._replace(is_tentative=True) if is_bare else claim

    def parse(self, claim: Claim) -> Grouping:
        if claim.is_none:
            return ()
        refuse(tagged(claim.tokens, Tag.NONE, Tag.ALL))
        if not (groups := _groups(claim.tokens)):
            raise UnreadableError("Your answer does not name a node.")
        merged: list[set[int]] = []
        for group in groups:
            merged = [each for each in merged if each.isdisjoint(group)] + [
                group.union(*(each for each in merged if each & group))
            ]
        joined = tuple(sorted(tuple(sorted(group)) for group in merged if len(group) > 1))
        if not joined and len(merged) < len(self.names.groups[0]):
            raise UnreadableError("It is unclear which nodes go together.")
        return joined

    def show(self, answer: Grouping) -> str:
        return "; ".join(f"{{{', '.join(self.names.groups[0][n] for n in group)}}}" for group in answer) or NONE

    @property
    def control(self) -> Control:
        return Control("groups", self.names.groups)

    @property
    def bubbles(self) -> Bubbles[Grouping]:
        nodes = dict(enumerate(self.names.groups[0]))
        instruction = "Use a column for each group of two or more nodes, and fill its nodes there."
        return or_none(in_columns(instruction, nodes, len(nodes) // 2, "one-in-a-row").converted(tuple, _joined))

    def samples(self) -> list[Grouping]:
        return [(), ((0, 1),)]


def _joined(groups: Grouping) -> Grouping:
    if any(len(group) < 2 for group in groups):
        raise UnreadableError("Only one node is filled in a column, but a group needs at least two.")
    return groups


def _groups(tokens: Tokens) -> list[set[int]]:
    """Brackets, stops and players part groups. So do commas between linked names, unless it is "a, b and c"."""
    places = [match.start() for match in matches("NAME", tokens)]
    gaps = [tokens[before + 1 : after] for before, after in pairwise(places)]
    cuts = [bool(tagged(gap, Tag.OPEN, Tag.CLOSE, Tag.STOP, Tag.PLAYER)) for gap in gaps]
    linked = [not cut and not tagged(gap, Tag.COMMA) for gap, cut in zip(gaps, cuts, strict=True)]
    groups: list[set[int]] = []
    for index, place in enumerate(places):
        between_links = 1 < index < len(gaps) and linked[index - 2] and linked[index] and not linked[index - 1]
        if not index or cuts[index - 1] or between_links:
            groups.append(set())
        groups[-1].add(tokens[place].names[0].position)
    return groups
