"""Pure profiles of a signalling game: `(L, R; u, d)`, `(LR, ud)`, `both send L; u after L and d after R`."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import product

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, any_of, listing
from grader.answers.forms import NONE, Form, ticks
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.reasons import Grammar
from grader.reading.tokens import Tag, refuse, tagged, worded
from solver.information.signalling import BOTH, PROFILES, Profile, SignallingGame

_GRAMMAR = grammar_of(
    Tag.BOTH, Tag.AGAINST, Tag.BY, Tag.RESULT, Tag.ARROW, Tag.DASH, Tag.SLASH, is_list=True, in_pairs=True
)
_POOL = ("pool", "pools", "pooling")
_WORDS = "sender receiver send sends sending message after following separating pbe perfect bayesian pass passes"
_IN_FULL = {"L": "left", "R": "right", "u": "up", "d": "down", "t1": "type 1", "t2": "type 2"}
# An answer is matched as a row of letters: T for a type, M for a message, A for an action, and B for "both".
_PROFILE = re.compile("(?P<heading>BM)??(?P<sends>MM|TMTM|MTMT|B+M|MB|TTM)(?P<replies>AA|AMAM|MAMA|BA|AB$)")

# A letter of that row, with the number of the type, message or action.
_Item = tuple[str, int]


@lru_cache(maxsize=64)
def _meanings(types: tuple[str, ...], messages: tuple[str, ...], actions: tuple[str, ...]) -> dict[str, list[_Item]]:
    """Give what each spelling stands for. Letters may be run together, and so may initials if they all differ."""
    sides = {"T": types, "M": messages, "A": actions}
    labels = {label: (kind, n) for kind, side in sides.items() for n, label in enumerate(side)}
    meanings = {_IN_FULL[label]: [item] for label, item in labels.items() if label in _IN_FULL}
    initials = [label[0] for label in (*messages, *actions)]
    if all(map(str.isalpha, initials)) and len(set(map(str.casefold, initials))) == len(initials):
        letters = {item: label[0] for label, item in labels.items()}
        for kinds in ("M", "A", "MM", "AA", "MMAA"):
            for numbers in product(BOTH, repeat=len(kinds)):
                items = list(zip(kinds, numbers, strict=True))
                meanings["".join(letters[item] for item in items)] = items
    taken = set(map(str.casefold, labels))
    others = {spelling: items for spelling, items in meanings.items() if spelling.casefold() not in taken}
    return {label: [item] for label, item in labels.items()} | others


def _strategy(items: Sequence[_Item], place: str, choice: str) -> tuple[int, ...]:
    """Give a choice for each of two places, from one choice for both, two in order, or two with their places."""
    places, choices = ([number for kind, number in items if kind == wanted] for wanted in (place, choice))
    if places and sorted(places) != list(BOTH):
        raise UnreadableError("Your answer must give one message for each type, and one action after each message.")
    if len(choices) == 1:
        return choices[0], choices[0]
    return tuple(reversed(choices) if places and places[0] else choices)


class SignallingProfiles(AnswerType[tuple[Profile, ...]], frozen=True):
    """`pooling` says which kind of profile is offered. The other kind is understood all the same."""

    labels: tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
    pooling: bool

    @classmethod
    def of(cls, game: SignallingGame, pooling: bool) -> "SignallingProfiles":
        labels = game.types, game.messages, game.actions
        return cls(Names.listing(_meanings(*labels), {}, (*_POOL, *_WORDS.split())), labels, pooling)

    @property
    def options(self) -> list[Profile]:
        return [profile for profile in PROFILES if profile.is_pooling == self.pooling]

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return f'Write each equilibrium like "{self.text(self.options[1])}", without beliefs, or write "none".'

    def parse(self, claim: Claim) -> tuple[Profile, ...]:
        if claim.is_none:
            return ()
        refuse(tagged(claim.tokens, Tag.NONE))
        meanings, items = _meanings(*self.labels), []
        for n, token in enumerate(claim.tokens):
            pools_on = token.word in _POOL and worded(claim.tokens[n + 1 : n + 2], ("on", "at"))
            if token.tag is Tag.NAME:
                items += meanings[self.names.label(token.names[0])]
            elif token.tag in (Tag.BOTH, Tag.ALL) or token.word == "always" or pools_on:
                items.append(("B", 0))
        row, start = "".join(kind for kind, _ in items), 0
        found: set[Profile] = set()
        while start < len(row) or not found:
            if not (match := _PROFILE.match(row, start)):
                raise UnreadableError(
                    "Each equilibrium needs a message for each type and an action after each message."
                )
            heading, sends, replies = (items[slice(*match.span(name))] for name in ("heading", "sends", "replies"))
            profile = Profile(_strategy(sends, "T", "M"), _strategy(replies, "M", "A"))
            if heading and profile.sends != _strategy(heading, "T", "M"):
                raise UnreadableError("You say that both types send one message, but then you give different messages.")
            found.add(profile)
            start = match.end()
        return tuple(sorted(found))

    def text(self, profile: Profile) -> str:
        sides = (", ".join(names[n] for n in side) for names, side in zip(self.labels[1:], profile, strict=True))
        return f"({'; '.join(sides)})"

    def show(self, answer: tuple[Profile, ...]) -> str:
        return ", ".join(map(self.text, answer)) or NONE

    @property
    def control(self) -> Control:
        return Control("keys", ((*map(self.text, self.options), NONE),))

    def form(self, key: Collection[Profile]) -> Form:
        return ticks(self.options, key, self.text)

    @property
    def bubbles(self) -> Bubbles[tuple[Profile, ...]]:
        return any_of(listing(self.options, self.text))

    def samples(self) -> list[tuple[Profile, ...]]:
        return [(), PROFILES, *((profile,) for profile in PROFILES)]
