"""One of some names: `B`, `the first player wins`, `switch (2/3 against 1/3)`, `no`."""

from collections.abc import Collection
from itertools import takewhile

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, listing, one_of
from grader.answers.forms import NONE, Form, menu, ticks
from grader.answers.subset import buttons, labels_in
from grader.reading import cues
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import lexicon_of
from grader.reading.normalise import without_bullets
from grader.reading.reasons import Grammar
from grader.reading.tokens import Tag, beginning, refuse, tagged, worded
from grader.reading.vocabulary import ORDINALS
from inputs.phrasing import listed, quoted

_MOST_LISTED = 5
_STAGES = ("round", "ballot", "price", "pile", "heap")


class Choice(AnswerType[str], frozen=True):
    """`options` are what is offered, which may include "none". Any other name is understood all the same."""

    options: tuple[str, ...]
    # Whether "none" is understood, even if it is not offered.
    takes_none: bool = True

    @property
    def grammar(self) -> Grammar:
        return grammar_of(
            Tag.BOTH,
            Tag.BY,
            Tag.RESULT,
            Tag.SLASH,
            Tag.ARROW,
            subject=Tag.NUMBER if self.names.are_numbers else Tag.NAME,
        )

    @property
    def advice(self) -> str:
        if len(self.options) <= _MOST_LISTED:
            return f"Answer {listed(map(quoted, self.options), 'or')}."
        or_none = ', or write "none"' if NONE in self.options else ""
        return f'Give one choice, such as "{self.options[0]}"{or_none}.'

    def claim(self, text: str) -> Claim:
        return claim_in(without_bullets(text), self.names, self.grammar)

    def parse(self, claim: Claim) -> str:
        refuse_runners_up(claim)
        if claim.is_none and (named := lexicon_of(self.names).named(NONE)):
            return self.names.label(named[0])
        if claim.is_none and self.takes_none:
            return NONE
        first, *others = set(labels_in(claim, self.names))
        if others or tagged(claim.tokens, Tag.ALL):
            raise UnreadableError("You gave several answers, but the question asks for only one.")
        if first == "no" and _affirms(claim):
            raise UnreadableError("Your answer seems to say both yes and no.")
        return first

    def show(self, answer: str) -> str:
        return answer

    @property
    def control(self) -> Control:
        return buttons("choice", self.options)

    def form(self, key: str | Collection[str]) -> Form:
        """Where several options could be right, `key` holds all that are."""
        if isinstance(key, str):
            return menu(self.options, key)
        task = "More than one answer may be right. Choose all the right answers."
        return ticks((option for option in self.options if option != NONE), key, task=task)

    @property
    def bubbles(self) -> Bubbles[str]:
        return one_of(listing(self.options, rule="one"))

    def samples(self) -> list[str]:
        return list(self.options)


def refuse_runners_up(claim: Claim) -> None:
    """Refuse `the second player takes 2`, but not `B wins the second round` or `none, the second player wins`."""
    tokens = list(takewhile(lambda token: token.tag is not Tag.NONE, claim.tokens))
    ranks = [token for n, token in enumerate(tokens) if not worded(tokens[n + 1 : n + 2], _STAGES)]
    refuse([token for token in tagged(ranks, Tag.THEN) if ORDINALS.get(token.word, 1) > 1])


def _affirms(claim: Claim) -> bool:
    """Tell whether "no" comes with words that do not deny, as in `no, it is competitive`, or is `not false`."""
    tokens = claim.with_reasons(announced=True)
    denials = [n for n, token in enumerate(tokens) if Tag.NOT in (token.sense, token.tag) or token.tag is Tag.NONE]
    if any(tagged(tokens[n + 1 : n + 2], Tag.NAME) for n in denials):
        return True
    says_no_again = any(token.sense is Tag.NONE for reason in claim.reasons for token in reason.tokens)
    is_denied = denials or says_no_again or beginning(tokens, cues.CONTRASTS)
    return bool(claim.reasons or tagged(tokens, Tag.OWN, Tag.TOPIC)) and not is_denied
