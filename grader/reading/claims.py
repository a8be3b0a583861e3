"""The one pass over free text, which every type of answer shares: working, hedges, reasons, "none" and "all"."""

import re
from functools import lru_cache
from typing import NamedTuple

from grader.reading import cues
from grader.reading.amounts import refuse_numbers_as_labels, refuse_payoffs_as_labels, with_prices_as_choices
from grader.reading.doubts import check
from grader.reading.errors import UnreadableError
from grader.reading.lexer import tokens_of
from grader.reading.names import Names, lexicon_of
from grader.reading.normalise import check_limits, normalise
from grader.reading.numbers import Notation
from grader.reading.reasons import Grammar, Reason, split, without_restatement
from grader.reading.tokens import (
    ONLY_IN_REASONS,
    PROSE,
    PUNCTUATION,
    Tag,
    Token,
    Tokens,
    beginning,
    matches,
    pieces,
    refuse,
    tag_at,
    tagged,
    without,
    worded,
)
from grader.reading.vocabulary import GLOSSARY, ORDINALS
from grader.reading.working import with_working_checked
from inputs.phrasing import listed, quoted

_NO_MATHS = {*ONLY_IN_REASONS, Tag.BECAUSE, Tag.DOMINATED, Tag.DOMINATED_BY, Tag.DOMINATES}
# For a type that reads the text of a claim, and not its tokens.
ANY_TEXT = Grammar(frozenset(Tag) - _NO_MATHS, Tag.NUMBER, is_list=True)
_ROUND_AN_ANSWER = re.compile(
    r"(?i)^(?:(?:i think|i believe|(?:the )?(?:final )?answer|it|is)\b:? ?)+"
    r"|(?:\(i (?:think|believe)\)|\bi (?:think|believe))\.?$"
)
_BESIDE_NONE = (Tag.FILLER, Tag.OWN, Tag.ALSO, Tag.FOR, Tag.AND, Tag.THEN, Tag.BOTH, Tag.ALL, Tag.CHOOSE, Tag.DASH)


def grammar_of(*tags: Tag, subject: Tag = Tag.NAME, is_list: bool = False, in_pairs: bool = False) -> Grammar:
    """Describe a grammar that takes `tags`, besides what every grammar takes."""
    usual = (subject, Tag.NONE, Tag.ALL, Tag.AND, Tag.THEN, Tag.FOR, Tag.CHOOSE, *PROSE, *PUNCTUATION)
    return Grammar(frozenset((*usual, *tags)), subject, is_list, in_pairs)


class Claim(NamedTuple):
    """What an answer states, once its reasons are set aside. `text` is normalised, and keeps its filler."""

    text: str
    tokens: list[Token]
    reasons: list[Reason]
    is_none: bool = False
    # Whether the answer is all but what `tokens` name, as with "all except B" or just "all".
    is_complement: bool = False
    # Whether what was passed over might hold the answer meant, so that a person should see it before marks are lost.
    is_tentative: bool = False

    def with_reasons(self, *, announced: bool = False) -> list[Token]:
        """Give the tokens with the remarks among them, and with `announced` those that start with "because" too."""
        kept = (reason.tokens for reason in self.reasons if announced or not reason.is_announced)
        return sorted((token for tokens in (self.tokens, *kept) for token in tokens), key=lambda token: token.start)


@lru_cache(maxsize=1024)
def claim_in(text: str, names: Names, grammar: Grammar = ANY_TEXT, notation: Notation | None = None) -> Claim:
    """Give what `text` claims. Raise UnreadableError if it hedges, contradicts itself, or is past the limits."""
    check_limits(text)
    lexicon = lexicon_of(names)
    if lexicon.has_amounts and names.players and grammar.is_of_payoffs:
        lexicon = lexicon_of(names := names.without_amounts())
    text = normalise(text, dollars=lexicon.has_dollars)
    check_limits(text)
    tokens = with_working_checked(tokens_of(text, names, notation or Notation()), names)
    if lexicon.has_amounts:
        (refuse_numbers_as_labels if grammar.is_numeric else refuse_payoffs_as_labels)(tokens)
        tokens = tokens if grammar.is_numeric else with_prices_as_choices(tokens)
    is_except, tokens = _after_all_except(tokens, grammar)
    refuse(tagged(tokens, Tag.DOUBT, Tag.EXCEPT))
    if grammar.is_list and not grammar.is_numeric and Tag.DOMINATED not in grammar.tags:
        refuse(_unnamed_items(tokens))
    is_blame = _asks_for_what_is_bad(names, grammar)
    is_restated = False
    if Tag.DOMINATED not in grammar.tags and grammar is not ANY_TEXT:
        restated = without_restatement(tokens, grammar, is_blame)
        _refuse_opposites([token for token, now in zip(tokens, restated, strict=True) if token != now], names)
        is_restated, tokens = restated != tokens, restated
    tokens, reasons = split(tokens if grammar.is_numeric else without_numbering(tokens), grammar)
    if grammar is not ANY_TEXT:
        _refuse_strangers([token for token in tokens if token.tag not in grammar.tags], names)
    if grammar.is_numeric and grammar is not ANY_TEXT:
        _refuse_other_numbers(tokens)
    doubts = [check(reason, tokens, grammar, is_blame != is_except) for reason in reasons]
    for reason in reversed(reasons):
        text = f"{text[: reason.tokens[0].start]} {text[reason.tokens[-1].end :]}"
    is_all = Tag.EXCEPT in grammar.tags and _says_all(tokens, grammar)
    return Claim(
        _ROUND_AN_ANSWER.sub("", text).strip(" ,"),
        [] if is_all else tokens,
        reasons,
        is_none=not is_except and _says_none(tokens, grammar),
        is_complement=is_except != is_all,
        is_tentative=is_restated or any(doubts) or _hides_a_name(tokens, names),
    )


def _after_all_except(tokens: list[Token], grammar: Grammar) -> tuple[bool, list[Token]]:
    """Tell whether an answer starts with "all except", and give the rest of it."""
    lead = matches("^ [PROSE RESULT]* ALL [PROSE RESULT]* EXCEPT", tokens) if Tag.EXCEPT in grammar.tags else []
    return (True, tokens[lead[0].end() :]) if lead else (False, tokens)


def _unnamed_items(tokens: Tokens) -> list[Token]:
    """Give the ordinals that stand for an item, as in `there is a third` and `only the first is stable`."""
    last = pieces(". FILLER THEN (?= [FILLER RESULT CLOSE STOP NUMBER] [^NAME]* $ | $ )", tokens)
    return [
        ordinal
        for before, article, ordinal in last
        if ordinal.word in ORDINALS and article.word in ("a", "the") and before.word not in ("than", "in", "at least")
    ]


def _asks_for_what_is_bad(names: Names, grammar: Grammar) -> bool:
    """Tell whether the answer is of dominated strategies, losing piles or the like, by the question's own words."""
    senses = {GLOSSARY.get(word) for word in names.words}
    return Tag.DOMINATED in grammar.tags or (Tag.BAD in senses and Tag.GOOD not in senses)


def _refuse_opposites(tokens: Tokens, names: Names) -> None:
    """Refuse `rational at B` where the question asks what is irrational."""
    refuse([token for token in tokens if any(denial + token.word in names.words for denial in ("ir", "un", "in"))])


def _refuse_strangers(tokens: Tokens, names: Names) -> None:
    if tokens and tokens[0].names:
        raise UnreadableError(
            f"{quoted(tokens[0].text)} could be short for {listed(map(names.text, tokens[0].names), 'or')}."
        )
    if tokens and names.is_matrix and tokens[0].tag in (Tag.UNKNOWN, Tag.SYMBOL) and tokens[0].text[-1].isdigit():
        owned = (
            f"{names.owned_by(player)} strategies are {listed(labels)}" for player, labels in enumerate(names.groups)
        )
        raise UnreadableError(f"{quoted(tokens[0].text)} is not a strategy of this game: {'; '.join(owned)}.")
    refuse(tokens)


def _refuse_other_numbers(tokens: Tokens) -> None:
    """Refuse `65 hours` where minutes are asked for, and `about 5`, which is no rounded decimal."""
    refuse(beginning(tagged(tokens, Tag.TOPIC, Tag.FILLER), cues.MEASURES))
    if all(number.text.lstrip("-").isalnum() for number in tagged(tokens, Tag.NUMBER)):
        refuse(worded(tokens, cues.ROUGHLY))


def _hides_a_name(tokens: Tokens, names: Names) -> bool:
    """Tell whether an ordinary word could be a name with an ending, as "yields" is where Yield is an action."""
    words = (token.word for token in tokens if token.tag is not Tag.NAME)
    return any(len(word) > 3 and word.endswith("s") and lexicon_of(names).named(word[:-1]) for word in words)


def _subject_words(grammar: Grammar) -> tuple[Tag, ...]:
    """Give the words that may say what there is none of. "None survive" does not say that none is deleted."""
    return (Tag.DELETE, Tag.DOMINATED) if Tag.DOMINATED in grammar.tags else (Tag.RESULT,)


def _says_all(tokens: Tokens, grammar: Grammar) -> bool:
    words = without(tokens, *PROSE, *PUNCTUATION, *_subject_words(grammar))
    return len(words) == 1 and words[0].tag is Tag.ALL and words[0].word != "any"


def _says_none(tokens: Tokens, grammar: Grammar) -> bool:
    words = without(tokens, *_BESIDE_NONE, *PUNCTUATION, *_subject_words(grammar))
    nones, players = [token for token in words if Tag.NONE in (token.tag, token.sense)], tagged(words, Tag.PLAYER)
    if not tagged(words, Tag.NONE) or len(nones) + len(players) < len(words) or len(tagged(tokens, Tag.OPEN)) > 1:
        return False
    if worded(tokens, ("yes",)):
        raise UnreadableError('Your answer says both "yes" and "no". List only the cases where the answer is yes.')
    if players and not len({token.player for token in players}) == len(nones) > 1:
        raise UnreadableError("Your answer mentions only one player. Give an answer for each player.")
    # "No, there is one" is not "none", though "No, there is none" is.
    return not (len(nones) == 1 and worded(nones, ("no",)) and matches("NONE COMMA", tokens))


def without_numbering(tokens: Tokens, *, bare: bool = False) -> list[Token]:
    """Turn `1.`, `2)`, `(3)` and `Step 4:` into stops. With `bare`, no mark need follow the number."""
    first = next((n for n, token in enumerate(tokens) if token.tag in (Tag.NUMBER, Tag.NAME, Tag.PAYOFF)), None)
    if first is None or tokens[first].text != "1":
        return list(tokens)
    kept: list[Token] = []
    expected, index = 1, 0
    while index < len(tokens):
        token, mark = tokens[index], tag_at(tokens, index + 1)
        marked = mark in (Tag.COLON, Tag.CLOSE) or (mark is Tag.STOP and tokens[index + 1].text == ".")
        is_next = token.tag is Tag.NUMBER and token.text == str(expected) and index + 1 + marked < len(tokens)
        if (
            is_next
            and (expected > 1 or index == first)
            and (marked or (bare and mark in (Tag.NAME, Tag.DASH, Tag.PLAYER)))
        ):
            bracketed = mark is Tag.CLOSE and tag_at(kept, len(kept) - 1) is Tag.OPEN
            kept[len(kept) - bracketed :] = [token._replace(tag=Tag.STOP)]
            expected, index = expected + 1, index + 1 + marked
        else:
            kept.append(token)
            index += 1
    return kept
