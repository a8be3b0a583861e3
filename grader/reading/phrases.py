"""What every reader does with tokens: set the prose aside, and refuse words that it would have to guess at."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import dropwhile

from grader.board import NO_GAME, Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token
from grader.reading.vocabulary import Tag
from inputs.phrasing import listed, quoted
from solver.strategic.game import PLAYERS

PUNCTUATION = {Tag.COMMA, Tag.STOP, Tag.COLON, Tag.EQUALS, Tag.DASH, Tag.OPEN, Tag.CLOSE}


def without(tokens: Sequence[Token], *tags: Tag) -> list[Token]:
    return [token for token in tokens if token.tag not in tags]


def tagged(tokens: Sequence[Token], *tags: Tag) -> list[Token]:
    return [token for token in tokens if token.tag in tags]


def tag_at(tokens: Sequence[Token], index: int) -> Tag | None:
    return tokens[index].tag if 0 <= index < len(tokens) else None


def about(tokens: Sequence[Token], words: Collection[str]) -> list[Token]:
    """A question's own words are filler in an answer to it."""
    return [replace(t, tag=Tag.FILLER) if t.tag is not Tag.STRATEGY and t.text.lower() in words else t for t in tokens]


def allow_only(tokens: Sequence[Token], tags: Collection[Tag], board: Board, advice: str) -> None:
    for token in tokens:
        if token.tag not in tags:
            raise UnreadableError(f"{_objection(token, board)} {advice}")


def _objection(token: Token, board: Board) -> str:
    word = quoted(token.text)
    if token.tag is Tag.NONE:
        return f"It is unclear what {word} goes with."
    if token.tag in (Tag.DOUBT, Tag.NOT):
        return f"{word} leaves it unclear which answer is meant."
    if token.tag is Tag.UNKNOWN and token.candidates:
        return f"{word} could be short for {listed(map(board.strategy, token.candidates), 'or')}."
    if token.tag is Tag.UNKNOWN and token.text[-1].isdigit() and board != NO_GAME:
        owned = (f"{board.owned_by(p)} are {listed(board.game.labels(p))}" for p in PLAYERS)
        return f"{word} is not a strategy of this game: {'; '.join(owned)}."
    return f"{word} could not be read here."


def without_reasons(tokens: Sequence[Token], *, in_a_list: bool = False) -> list[Token]:
    """Drop "because ..." up to the sentence's end, unless it could hold a second answer or, `in_a_list`, an item."""
    kept: list[Token] = []
    reason: list[Token] = []
    for token in [*tokens, None]:
        if token is None or token.tag is Tag.STOP:
            after_a_joint = list(dropwhile(lambda word: word.tag not in (Tag.COMMA, Tag.AND), reason))
            kept += reason if _may_change_answer(reason) or (in_a_list and tagged(after_a_joint, Tag.STRATEGY)) else []
            reason = []
        if token is not None:
            (reason if reason or token.tag is Tag.BECAUSE else kept).append(token)
    return kept


def _may_change_answer(reason: Sequence[Token]) -> bool:
    words = without(reason, *PUNCTUATION, Tag.SLASH, Tag.AND)
    return any(
        token.tag is Tag.DOUBT or (token.tag is Tag.STRATEGY and tag_at(words, index + 1) is Tag.STRATEGY)
        for index, token in enumerate(words)
    )


def says_none(tokens: Sequence[Token], *topics: Tag) -> bool:
    """Whether the whole answer is one way of writing "none"."""
    words = without(tokens, Tag.FILLER, Tag.FOR, Tag.AND, Tag.THEN, *topics, *PUNCTUATION)
    # "No, there is one" is not "none", though "No, there is none" is.
    retort = len(words) == 1 and words[0].text.lower() == "no" and bool(tagged(tokens, Tag.COMMA))
    is_nested = len(tagged(tokens, Tag.OPEN)) > 1
    return bool(words) and all(word.tag is Tag.NONE for word in words) and not retort and not is_nested


def without_numbering(tokens: Sequence[Token], *, bare: bool = False) -> list[Token]:
    """Turn `1.`, `2)`, `(3)` and `Step 4:` into stops. With `bare`, no mark need follow the number."""
    kept: list[Token] = []
    expected, index = 1, 0
    while index < len(tokens):
        token, mark = tokens[index], tag_at(tokens, index + 1)
        bracketed = mark is Tag.CLOSE and tag_at(kept, len(kept) - 1) is Tag.OPEN
        marked = mark in (Tag.COLON, Tag.CLOSE) or (mark is Tag.STOP and tokens[index + 1].text == ".")
        in_place = expected > 1 or not tagged(kept[-3:], Tag.NUMBER, Tag.STRATEGY, Tag.PAYOFF)
        is_next = token.tag is Tag.NUMBER and token.text == str(expected) and index + 1 + marked < len(tokens)
        if is_next and in_place and (marked or (bare and mark in (Tag.STRATEGY, Tag.DASH, Tag.PLAYER))):
            kept[len(kept) - bracketed :] = [Token(Tag.STOP, ";")]
            expected, index = expected + 1, index + 1 + marked
        else:
            kept.append(token)
            index += 1
    return kept
