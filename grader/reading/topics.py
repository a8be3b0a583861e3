"""Readers for questions with words of their own: lists of strategies, actions in a tree, choices and mixes."""

import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from grader.board import Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token, tokens_of
from grader.reading.links import mentions_in
from grader.reading.normalise import check_limits, normalise
from grader.reading.numbers import Written, labelled, number_tokens
from grader.reading.owners import (
    as_strategy_of,
    check_named_owners,
    check_owners,
    for_each_player,
    strategy_in,
    with_initials_as_players,
    with_owners,
)
from grader.reading.phrases import (
    PUNCTUATION,
    about,
    allow_only,
    says_none,
    tag_at,
    tagged,
    without,
    without_numbering,
    without_reasons,
)
from grader.reading.vocabulary import VOCABULARY, Tag
from inputs.phrasing import counted, listed, quoted
from solver.strategic.game import PLAYERS, Player, Strategy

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
# The names in "p = 1/4, 1 - p = 3/4" and "(p1, p2) =". The numbers after them are in the strategies' order.
_UNKNOWNS = re.compile(r"\(?(?:1 ?- ?)?\b[pqσ]\d?(?:, ?(?:1 ?- ?)?[pq]\d?){0,9}\)? ?=")
_TREE_WORDS = ("spe", "spne", "subgame", "perfect", "backward", "backwards", "induction", "path", "node", "nodes")


def read_strategies(
    text: str, board: Board, words: Collection[str], player: Player | None = None
) -> tuple[Strategy, ...]:
    """A plain list. With `player`, a shared label is hers."""
    advice = 'List strategies by their labels, or write "none".'
    tokens = without_reasons(about(with_initials_as_players(tokens_of(text, board)), words), in_a_list=True)
    if says_none(tokens, Tag.BOTH):
        return ()
    if (sweeping := _sweeping(tokens)) and not without(tokens, Tag.FILLER, Tag.BOTH, Tag.STOP) and player is None:
        return tuple(strategy for each in PLAYERS for strategy in board.game.strategies(each))
    allow_only(sweeping, (), board, "Name each strategy.")
    _refuse_ranges(tokens)
    is_product = bool(tagged(tokens, Tag.TIMES))
    found = set()
    for each in for_each_player(without_numbering(without(tokens, *_PROSE))):
        each = with_owners(each)
        check_named_owners(each, board)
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


def _sweeping(tokens: Sequence[Token]) -> list[Token]:
    """Words such as "all", where they stand for strategies that are not named."""
    shared = any(len(token.candidates) > 1 for token in tokens)
    return [
        token
        for index, token in enumerate(tokens)
        if token.text.lower() in ("all", "every", "everything")
        or (token.text.lower() == "both" and not shared and tag_at(tokens, index + 1) is not Tag.STRATEGY)
    ]


def _refuse_ranges(tokens: Sequence[Token]) -> None:
    """`R1-R3` may or may not take in R2."""
    for mention, following in pairwise(mentions_in(tokens)):
        gap = "".join(token.text.lower() for token in mention.after)
        first, last = mention.token.candidates[0], following.token.candidates[0]
        if (gap in ("-", "to") or ".." in gap) and first.player is last.player and last.position > first.position + 1:
            raise UnreadableError("This could be a range or a pair. Name each strategy, with commas between them.")


def read_labels(text: str, board: Board, advice: str) -> list[Strategy]:
    """Labels in the order written, where no label is shared. `ACF` is three of them."""
    tokens = without_reasons(about(tokens_of(text, board, strings=True), _TREE_WORDS), in_a_list=True)
    if says_none(tokens, Tag.RESULT):
        return []
    check_owners(without(tokens, *_PROSE, Tag.RESULT, Tag.CHOOSE, Tag.BOTH), board)
    tokens = without_numbering(without(tokens, *_PROSE, Tag.RESULT, Tag.CHOOSE, Tag.BOTH, Tag.PLAYER, Tag.FOR, Tag.BY))
    # In "Fight if In", the second label only says where the first is chosen.
    conditions = {i for i, token in enumerate(tokens) if token.text.lower() in ("if", "when", "after")}
    conditions = {i + step for i in conditions if tag_at(tokens, i + 1) is Tag.STRATEGY for step in (0, 1)}
    tokens = [token for index, token in enumerate(tokens) if index not in conditions]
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
    # As in "no, it is competitive" and "not false".
    affirms = named == {"no"} and set(words) & set(re.findall(r"\w+", claim)) and not re.search(r"not\b|nt\b", claim)
    if affirms or re.search(r"\bnot (?:no|false)\b", claim):
        raise UnreadableError(f"This seems to say both. {advice}")
    if len(named) != 1 or any(VOCABULARY.get(word) is Tag.DOUBT for word in re.findall(r"\w+", "".join(reason))):
        raise UnreadableError(f"This does not give one answer. {advice}")
    return named.pop()


def read_mix(text: str, board: Board, player: Player) -> tuple[Written, ...]:
    """A probability for each strategy. Those left out get nothing, but the second of two gets the rest."""
    labels = board.game.labels(player)
    advice = f"Give {counted(len(labels), 'probability', 'probabilities')}, for {listed(labels)} in that order."
    check_limits(text)
    if not {label.casefold() for label in labels} & {"p", "q", "p1", "q1"}:
        text = _UNKNOWNS.sub(" ", normalise(text))
    tokens = about(number_tokens(text, board, single=False), (*_MIX_WORDS, "p", "q", "w"))
    shares = [token.value for token in tagged(tokens, Tag.NUMBER)]
    if sum(shares) > 1 and all(share.denominator == 1 and share >= 0 for share in shares):
        raise UnreadableError(f"These could be odds or percentages. {advice}")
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
