"""What goes for every answer that gives something for each of some places, by name or in order."""

import re
from collections.abc import Sequence

from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.lexer import tokens_of
from grader.reading.names import Names
from grader.reading.normalise import check_limits, normalise
from grader.reading.numbers import Notation
from grader.reading.tokens import Tag, Token, pieces, tagged
from grader.reading.vocabulary import ORDINALS
from inputs.phrasing import quoted

# What stands between two places in "A: -; B: 2", where the first is given nothing.
LEFT_EMPTY = "[COLON EQUALS ARROW DASH]+ [PROSE THEN DASH]* [COMMA STOP AND]+ [PROSE FOR]*"

_OTHERS = re.compile(r"(?i)(?<=[,;\n]) ?(?:and )?(?:(?:all |the )*(?:others|rest)|everyone else)\b ?[:=]?(?=[^,;\n]+$)")


def nothing_for(place: Token) -> UnreadableError:
    return UnreadableError(f"It is unclear what your answer for {quoted(place.text)} is.")


def refuse_empty_places(tokens: Sequence[Token]) -> None:
    for place, *_ in pieces(f"NAME {LEFT_EMPTY} NAME | PLAYER {LEFT_EMPTY} PLAYER", tokens):
        raise nothing_for(place)


def with_ordinals_checked(claim: Claim) -> Claim:
    """An answer with no names is read in order, so "first" and "second" must not tell of another order."""
    stated, everywhere = (
        [ORDINALS[token.word] for token in tagged(tokens, Tag.THEN) if token.word in ORDINALS]
        for tokens in (claim.tokens, claim.with_reasons())
    )
    if stated != sorted(stated):
        raise UnreadableError("Your answer does not seem to be in the order that the question asks for.")
    # Among three or more, they may tell of an order of arrival.
    is_plain = everywhere in ([], [1, 2])
    has_owners = tagged(claim.tokens, Tag.NAME, Tag.PLAYER)
    return claim if is_plain or has_owners else claim._replace(is_tentative=True)


def with_others_named(text: str, names: Names, places: Sequence[str]) -> str:
    """In `A: 2; others: 0`, put the places that have not been named for "others"."""
    check_limits(text)
    if not (others := _OTHERS.search(plain := normalise(text))):
        return text
    before, after = plain[: others.start()], plain[others.end() :]
    named = {names.label(token.names[0]) for token in tagged(tokens_of(before, names, Notation()), Tag.NAME)}
    rest = [place for place in places if place not in named]
    return f"{before} {', '.join(rest)}: {after}" if 0 < len(rest) < len(places) else text
