"""Strategies to delete, in order, each with or without its dominator: `C3, R1 (dominated by R2), C2 > C1`."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from grader.board import Board
from grader.reading.dominations import ADVICE, DOWNWARD, UPWARD, Step, steps_in
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token, tokens_of
from grader.reading.links import Mention, mentions_in
from grader.reading.owners import (
    check_named_owners,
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
from grader.reading.vocabulary import ORDINALS, Tag
from solver.strategic.dominance import Remaining
from solver.strategic.game import COLUMN, ROW, Strategy

_ALLOWED = {Tag.STRATEGY, Tag.NONE, Tag.AND, Tag.SLASH, Tag.RESULT, Tag.CHOOSE, Tag.DOMINATES_IT, Tag.DOMINATED}
_ALLOWED |= {Tag.THEN, Tag.ARROW, Tag.BECAUSE, Tag.ALSO, *UPWARD, *DOWNWARD, *PUNCTUATION}
# Between two strategies these words say something, and it is not "delete both".
_PREPOSITIONS = {"as", "in", "on", "at", "to", "from", "of"}


def read_deletions(
    text: str, board: Board, *, dominators: bool = False, words: Collection[str] = (), as_claimed: bool = False
) -> tuple[Step, ...]:
    """With `dominators`, which the question then asks for, `A, B dominated by C` covers both A and B.

    With `as_claimed`, the steps are all the dominations that the text states.
    """
    tokens = about(with_initials_as_players(tokens_of(text, board)), words)
    if says_none(claim := without_reasons(tokens), Tag.DOMINATED, Tag.DELETE, Tag.PLAYER, Tag.BOTH):
        players = {token.player for token in tagged(claim, Tag.PLAYER)}
        if players and not len(players) == len(tagged(claim, Tag.NONE)) == 2:
            raise UnreadableError("This speaks of one player only. Answer for both.")
        return ()
    _check_ordinals(tokens)
    tokens = _with_linking_words(_without_comments(_without_inequalities(tokens)), board)
    tokens = without_numbering(without(tokens, Tag.FILLER, Tag.QUALIFIER, Tag.DELETE), bare=True)
    readings = [_read(each, board, dominators, as_claimed) for each in for_each_player(tokens)]
    return tuple(step for steps in zip(*readings, strict=True) for step in steps)


def _read(tokens: list[Token], board: Board, dominators: bool, as_claimed: bool) -> tuple[Step, ...]:
    passive = [t for i, t in enumerate(tokens) if not (t.tag is Tag.DOMINATED and tag_at(tokens, i + 1) is Tag.BY)]
    tokens = with_owners(passive)
    check_named_owners(tokens, board)
    allow_only(tokens, _ALLOWED, board, ADVICE)
    mentions, result = _split_off_result(mentions_in(tokens), board)
    if not mentions:
        raise UnreadableError(f'No strategy is named. {ADVICE} If there is none, write "none".')
    for mention in mentions:
        allow_only(tagged([*mention.before, *mention.after], Tag.RESULT, Tag.CHOOSE), (), board, ADVICE)
    steps = steps_in(mentions, board, dominators, as_claimed=as_claimed)
    if any(step.strategy in result for step in steps):
        raise UnreadableError("What is said to remain has been deleted. Check the list.")
    for none in tagged(tokens, Tag.NONE):
        if not none.beside_player or any(step.strategy.player is none.player for step in steps):
            allow_only([none], (), board, ADVICE)
    return steps


def _check_ordinals(tokens: list[Token]) -> None:
    ranks = [ORDINALS[word] for token in tagged(tokens, Tag.THEN) if (word := token.text.lower()) in ORDINALS]
    if any(later < earlier for earlier, later in pairwise(ranks)):
        raise UnreadableError("List the strategies in the order in which they are deleted.")


def _without_inequalities(tokens: list[Token]) -> list[Token]:
    """Drop working such as `5 > 1`."""
    working = {
        place
        for index, token in enumerate(tokens)
        if token.tag in (Tag.GREATER, Tag.LESS) and tag_at(tokens, index - 1) is tag_at(tokens, index + 1) is Tag.NUMBER
        for place in (index - 1, index, index + 1)
    }
    return [token for index, token in enumerate(tokens) if index not in working]


def _without_comments(tokens: list[Token]) -> list[Token]:
    """Drop `because C2 is always better`, a reason too plain to hold another step."""
    kept: list[Token] = []
    clause: list[Token] = []
    for token in [*tokens, Token(Tag.STOP, "")]:
        if token.tag is Tag.STOP:
            leads_on = tagged(clause, Tag.COMMA, Tag.AND, Tag.THEN, Tag.ARROW, Tag.ALSO, Tag.DELETE, Tag.DOUBT, Tag.NOT)
            links = tagged(clause, Tag.DOMINATES_IT, *UPWARD, *DOWNWARD)
            is_weak = any(word.text.lower().startswith("weak") for word in clause)
            kept += clause if leads_on or links or is_weak or len(tagged(clause, Tag.STRATEGY)) > 1 else []
            clause = []
        (clause if clause or token.tag is Tag.BECAUSE else kept).append(token)
    return kept[:-1]


def _with_linking_words(tokens: list[Token], board: Board) -> list[Token]:
    """`C2 eliminates C3` and `delete C3 with C2` name a dominator."""
    result = list(tokens)
    seen_a_strategy = False
    for index, token in enumerate(tokens):
        word, before, after = token.text.lower(), tag_at(tokens, index - 1), tag_at(tokens, index + 1)
        if token.tag is Tag.DELETE and word.endswith("s") and before is after is Tag.STRATEGY:
            result[index] = replace(token, tag=Tag.DOMINATES)
        elif word in ("with", "using", "via") and before is after is Tag.STRATEGY:
            result[index] = replace(token, tag=Tag.BY)
        elif token.tag is Tag.FILLER and word in _PREPOSITIONS and seen_a_strategy and after is Tag.STRATEGY:
            allow_only([token], (), board, ADVICE)
        seen_a_strategy |= token.tag is Tag.STRATEGY
    return result


def _split_off_result(mentions: list[Mention], board: Board) -> tuple[list[Mention], set[Strategy]]:
    """Take off a closing `leaving (R2, C2)`, or a last pair that is all that could be left."""
    if len(mentions) < 3:
        return mentions, set()
    *earlier, first, second = mentions
    pair = {strategy_in(first.token, board, ROW), strategy_in(second.token, board, COLUMN)}
    if len({strategy.player for strategy in pair}) < 2 or first.preceded_by(*UPWARD, Tag.DOMINATES):
        return mentions, set()
    if not (first.preceded_by(Tag.RESULT, Tag.CHOOSE) or second.followed_by(Tag.RESULT)):
        if not _leave_just(pair, earlier, board):
            return mentions, set()
        if [token.tag for token in first.before] == [token.tag for token in first.after]:
            raise UnreadableError("This lists every strategy. Are the last two what remains? List only those deleted.")
    earlier[-1].after[:] = without(earlier[-1].after, Tag.RESULT, Tag.CHOOSE, Tag.GREATER)
    return earlier, pair


def _leave_just(pair: set[Strategy], mentions: list[Mention], board: Board) -> bool:
    try:
        deleted = [step.strategy for step in steps_in(mentions, board, dominators=False)]
    except UnreadableError:
        return False
    return set(Remaining.all_of(board.game).without(deleted).strategies) == pair
