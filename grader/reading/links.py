"""Strategies joined by linking words, which deletions and best responses both are."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.reading.lexer import Token
from grader.reading.vocabulary import Tag


@dataclass
class Mention:
    """A strategy, with the tokens that stand between it and its neighbours."""

    token: Token
    before: list[Token]
    after: list[Token]

    def preceded_by(self, *tags: Tag) -> bool:
        return any(token.tag in tags for token in self.before)

    def followed_by(self, *tags: Tag) -> bool:
        return any(token.tag in tags for token in self.after)


def mentions_in(tokens: Sequence[Token]) -> list[Mention]:
    mentions = []
    gap: list[Token] = []
    for token in tokens:
        if token.tag is Tag.STRATEGY:
            before, gap = gap, []
            mentions.append(Mention(token, before, gap))
        else:
            gap.append(token)
    return mentions
