"""Tokens, and the patterns of tags in which grammars are written, such as `NAME OPEN PLAYER CLOSE`."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from grader.reading.errors import UnreadableError
from inputs.phrasing import quoted
from solver.exact import Exact


class Tag(str, Enum):
    """Each tag is one character, so that a row of tokens is a string. The vocabulary has the words of most."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return chr(0x100 + count)

    NAME = auto()
    NUMBER = auto()
    PLAYER = auto()
    OWN = auto()  # a word of the question's own
    SYMBOL = auto()  # a letter that stands for something, as in "q1 = 30"
    WORKING = auto()  # a calculation that has been checked, with its equals sign
    COMPARISON = auto()  # a sign between two numbers, which has been checked
    UNKNOWN = auto()
    FILLER = auto()
    TOPIC = auto()  # a noun that says what is counted, and changes no answer
    # Only a reason may hold a word of the next four.
    COMMON = auto()  # one that could as well be part of a hedge, so that it does not make a reason
    EXPLAINING = auto()
    GOOD = auto()
    BAD = auto()
    QUALIFIER = auto()  # filler beside an answer, but "no unique equilibrium" is not "none"
    OTHER = auto()
    DELETE = auto()
    CHOOSE = auto()
    ALSO = auto()
    BOTH = auto()
    ALL = auto()
    EXCEPT = auto()
    DOUBT = auto()
    NOT = auto()
    NONE = auto()
    BECAUSE = auto()
    RESULT = auto()
    PAYOFF = auto()
    LOSES = auto()
    EXTREME = auto()
    DOMINATES = auto()
    DOMINATES_IT = auto()
    DOMINATED = auto()
    DOMINATED_BY = auto()
    BY = auto()
    FOR = auto()
    AGAINST = auto()
    THEN = auto()
    AND = auto()
    COMMA = auto()
    STOP = auto()
    COLON = auto()
    EQUALS = auto()
    ARROW = auto()
    PLUS = auto()
    DASH = auto()
    SLASH = auto()
    TIMES = auto()
    OPERATOR = auto()
    GREATER = auto()
    LESS = auto()
    OPEN = auto()
    CLOSE = auto()
    GIVEN = auto()  # in a reason, a part of the answer that it supports
    RIVAL = auto()  # in a reason, what could be another answer
    POINTER = auto()  # in a reason, a word that makes the next name an object


PROSE = (Tag.FILLER, Tag.OWN, Tag.TOPIC, Tag.QUALIFIER, Tag.ALSO)
ONLY_IN_REASONS = (Tag.COMMON, Tag.EXPLAINING, Tag.GOOD, Tag.BAD)
PUNCTUATION = (Tag.COMMA, Tag.STOP, Tag.COLON, Tag.EQUALS, Tag.OPEN, Tag.CLOSE)
_IN_PATTERNS = {"PROSE": PROSE, "PUNCTUATION": PUNCTUATION} | {tag.name: (tag,) for tag in Tag}


class Name(NamedTuple):
    """A place in a table of names. Where the groups are the players' strategies, it equals the strategy."""

    group: int
    position: int


class Token(NamedTuple):
    """`word` is the text in small letters, and `names` holds what it could name: two, if the players share a label."""

    tag: Tag
    text: str
    word: str = ""
    start: int = 0
    names: tuple[Name, ...] = ()
    value: Exact = 0
    places: int = 0
    # What a name is as an ordinary word, which is how a reason uses "2" or "not".
    sense: Tag | None = None
    # A player's number. For a name it is the player last mentioned, who may stand right beside it.
    player: int | None = None
    beside_player: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def name_in(self, group: int | None) -> Name | None:
        return next((name for name in self.names if name.group == group), None)


Tokens = Sequence[Token]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub("[A-Z_]{2,}", lambda name: "".join(_IN_PATTERNS[name[0]]), pattern), re.VERBOSE)


def matches(pattern: str, tokens: Tokens) -> list[re.Match[str]]:
    """Find a regular expression over the names of tags. The positions in each match are those of the tokens."""
    return list(_compiled(pattern).finditer("".join([token.tag for token in tokens])))


def pieces(pattern: str, tokens: Tokens) -> list[Tokens]:
    """Give the tokens of each match."""
    return [tokens[match.start() : match.end()] for match in matches(pattern, tokens)]


def dropped(pattern: str, tokens: Tokens) -> list[Token]:
    """Leave out the tokens that match."""
    gone = {index for match in matches(pattern, tokens) for index in range(*match.span())}
    return [token for index, token in enumerate(tokens) if index not in gone]


def without(tokens: Tokens, *tags: Tag) -> list[Token]:
    return [token for token in tokens if token.tag not in tags]


def tagged(tokens: Tokens, *tags: Tag) -> list[Token]:
    return [token for token in tokens if token.tag in tags]


def worded(tokens: Tokens, words: Container[str]) -> list[Token]:
    return [token for token in tokens if token.word in words and token.tag is not Tag.NAME]


def beginning(tokens: Tokens, beginnings: tuple[str, ...]) -> list[Token]:
    return [token for token in tokens if token.word.startswith(beginnings)]


def tag_at(tokens: Tokens, index: int) -> Tag | None:
    return tokens[index].tag if 0 <= index < len(tokens) else None


def refuse(tokens: Tokens) -> None:
    """Raise UnreadableError about the first of `tokens`, if there is one."""
    for token in tokens:
        if token.tag in (Tag.DOUBT, Tag.EXCEPT, Tag.NOT):
            raise UnreadableError(f"{quoted(token.text)} makes it unclear which answer you mean.")
        if token.tag is Tag.NONE:
            raise UnreadableError(f"It is unclear what {quoted(token.text)} refers to.")
        raise UnreadableError(f"{quoted(token.text)} could not be understood in this answer.")


@dataclass
class Mention:
    """A name, with the tokens that stand between it and its neighbours."""

    token: Token
    before: list[Token]
    after: list[Token]

    def preceded_by(self, *tags: Tag) -> bool:
        return bool(tagged(self.before, *tags))

    def followed_by(self, *tags: Tag) -> bool:
        return bool(tagged(self.after, *tags))


def mentions_in(tokens: Tokens) -> list[Mention]:
    mentions = []
    gap: list[Token] = []
    for token in tokens:
        if token.tag is Tag.NAME:
            before, gap = gap, []
            mentions.append(Mention(token, before, gap))
        else:
            gap.append(token)
    return mentions
