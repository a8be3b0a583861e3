"""Readers for questions with words of their own: lists of strategies, actions in a tree, choices and mixes."""

import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from grader.board import Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import tokens_of
from grader.reading.normalise import check_limits, normalise
from grader.reading.numbers import Written, labelled, number_tokens
from grader.reading.owners import as_strategy_of, for_each_player, strategy_in, with_initials_as_players, with_owners
from grader.reading.phrases import (
    PUNCTUATION,
    about,
    allow_only,
    says_none,
    tagged,
    without,
    without_numbering,
    without_reasons,
)
from grader.reading.vocabulary import VOCABULARY, Tag
from solver.errors import counted, listed, quoted
from solver.game import PLAYERS, Player, Strategy

_PROSE = (Tag.FILLER, Tag.QUALIFIER, Tag.ALSO)
_JOINTS = {Tag.AND, Tag.SLASH, Tag.TIMES, Tag.THEN, Tag.ARROW, *PUNCTUATION}
_MIX_WORDS = (
    "probability",
    "probabilities",
    "prob",
    "pr",
    "wp",
    "time",
    "chance",
    "mix",
    "mixes",
    "mixed",
    "weight",
    "σ",
)
_TREE_WORDS = ("spe", "spne", "subgame", "perfect", "backward", "backwards", "induction", "path", "node", "nodes")


def read_strategies(
    text: str, board: Board, words: Collection[str], player: Player | None = None
) -> tuple[Strategy, ...]:
    """A plain list. With `player`, a shared label is hers."""
    advice = 'List strategies by their labels, or write "none".'
    tokens = without_reasons(about(with_initials_as_players(tokens_of(text, board)), words))
    if says_none(tokens, Tag.BOTH):
        return ()
    is_product = bool(tagged(tokens, Tag.TIMES))
    found = set()
    for each in for_each_player(without_numbering(without(tokens, *_PROSE))):
        each = with_owners(each)
        allow_only(
            [t for t in each if not (t.tag is Tag.NONE and t.beside_player)], {Tag.STRATEGY, *_JOINTS}, board, advice
        )
        side = PLAYERS[0]
        for token in tagged(each, Tag.STRATEGY, Tag.TIMES):
            side = PLAYERS[1] if token.tag is Tag.TIMES else side
            found |= {strategy_in(token, board, side if is_product else player)} if token.candidates else set()
        for none in tagged(each, Tag.NONE):
            allow_only([none] * any(strategy.player is none.player for strategy in found), (), board, advice)
    if not found and len(tagged(tokens, Tag.NONE)) < 2:
        raise UnreadableError(f"No strategy is named. {advice}")
    return tuple(sorted(found))


def read_labels(text: str, board: Board, advice: str) -> list[Strategy]:
    """Labels in the order written, where no label is shared. `ACF` is three of them."""
    tokens = without_reasons(about(tokens_of(text, board, strings=True), _TREE_WORDS))
    if says_none(tokens, Tag.RESULT):
        return []
    tokens = without_numbering(without(tokens, *_PROSE, Tag.RESULT, Tag.CHOOSE, Tag.BOTH, Tag.PLAYER, Tag.FOR, Tag.BY))
    if payoffs := tagged(tokens, Tag.PAYOFF):
        end = tokens.index(payoffs[0])
        tokens = tokens[:end] + without(tokens[end:], Tag.PAYOFF, Tag.NUMBER)
    allow_only(tokens, {Tag.STRATEGY, *_JOINTS} - {Tag.TIMES}, board, advice)
    if not tagged(tokens, Tag.STRATEGY):
        raise UnreadableError(f"Nothing is named. {advice}")
    return [strategy_in(token, board) for token in tagged(tokens, Tag.STRATEGY)]


def read_choice(text: str, options: Mapping[str, Sequence[str]], words: Collection[str] = ()) -> str:
    """One of `options`, by any of its spellings. Only filler and `words` may stand beside it."""
    check_limits(text)
    advice = f"Answer {listed(map(quoted, options), 'or')}."
    claim, *reason = re.split(r"\b(?:because|since)\b", normalise(text).casefold().replace("'", ""), maxsplit=1)
    spellings = {
        normalise(s).casefold().replace("'", ""): name for name, known in options.items() for s in (name, *known)
    }
    pattern = "|".join(rf"(?<!\w){re.escape(spelling)}(?!\w)" for spelling in sorted(spellings, key=len, reverse=True))
    named = {spellings[match] for match in re.findall(pattern, claim)}
    for word in re.findall(r"[\w?]+", re.sub(pattern, " ", claim)):
        if word not in words and word != "s" and VOCABULARY.get(word) is not Tag.FILLER:
            raise UnreadableError(f"{quoted(word)} could not be read here. {advice}")
    if len(named) != 1 or any(VOCABULARY.get(word) is Tag.DOUBT for word in re.findall(r"\w+", "".join(reason))):
        raise UnreadableError(f"This does not give one answer. {advice}")
    return named.pop()


def read_mix(text: str, board: Board, player: Player) -> tuple[Written, ...]:
    """A probability for each strategy. Those left out get nothing, but the second of two gets the rest."""
    labels = board.game.labels(player)
    advice = f"Give {counted(len(labels), 'probability', 'probabilities')}, for {listed(labels)} in that order."
    tokens = about(number_tokens(text, board, single=False), (*_MIX_WORDS, "p", "q", "w"))
    tokens = without(tokens, *_PROSE, Tag.CHOOSE, Tag.RESULT, Tag.FOR, Tag.TIMES)
    if any(token.player is not player for token in tagged(tokens, Tag.PLAYER)):
        raise UnreadableError(f"This part asks for {board.owned_by(player)} mix alone. {advice}")
    allow_only(
        tokens, {Tag.STRATEGY, Tag.NUMBER, Tag.PLAYER, Tag.AND, Tag.ARROW, *PUNCTUATION} - {Tag.DASH}, board, advice
    )
    items = tagged(tokens, Tag.NUMBER, Tag.STRATEGY)
    if not tagged(items, Tag.STRATEGY):
        if len(items) != len(labels):
            raise UnreadableError(f"This gives {counted(len(items), 'number')}. {advice}")
        return tuple(Written(item.value, item.places) for item in items)
    given: dict[int, Written] = {}
    for label, share in [(items[0], Written(1))] if len(items) == 1 else labelled(items, advice):
        strategy = as_strategy_of(label, player)
        if not strategy or strategy.position in given:
            raise UnreadableError(f"{quoted(label.text)} is repeated or out of place. {advice}")
        given[strategy.position] = share
    rest = Written(Fraction(0))
    if len(labels) == 2 and len(given) == 1:
        (share,) = given.values()
        rest = Written(1 - share.value, share.places)
    return tuple(given.get(position, rest) for position in range(len(labels)))
