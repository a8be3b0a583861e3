"""Strategies to delete, in order, each with or without its dominator: `C3, R1 (dominated by R2), C2 > C1`."""

from itertools import pairwise
from typing import NamedTuple

from grader.board import Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token, tokens_of
from grader.reading.links import Mention, mentions_in
from grader.reading.phrases import (
    PUNCTUATION,
    allow_only,
    says_none,
    strategy_in,
    tag_at,
    tagged,
    with_owners,
    without,
    without_numbering,
    without_reasons,
)
from grader.reading.vocabulary import Tag
from solver.dominance import Remaining
from solver.game import COLUMN, ROW, Strategy

_UPWARD = (Tag.DOMINATED_BY, Tag.BY, Tag.LESS)
_DOWNWARD = (Tag.DOMINATES, Tag.GREATER)
_BREAKS = (Tag.STOP, Tag.THEN, Tag.ARROW, Tag.CLOSE, Tag.BECAUSE)
_ALLOWED = {Tag.STRATEGY, Tag.NONE, Tag.AND, Tag.SLASH, Tag.RESULT, Tag.DOMINATES_IT, Tag.DOMINATED}
_ALLOWED |= {*_UPWARD, *_DOWNWARD, *_BREAKS, *PUNCTUATION}
_ADVICE = 'List strategies by their labels. To name a dominator, write "X is dominated by Y".'


class Step(NamedTuple):
    strategy: Strategy
    dominator: Strategy | None = None


def read_deletions(text: str, board: Board, *, dominators: bool = False) -> tuple[Step, ...]:
    """With `dominators`, which the question then asks for, `A, B dominated by C` covers both A and B."""
    tokens = tokens_of(text, board)
    if says_none(without_reasons(tokens), Tag.DOMINATED, Tag.PLAYER):
        if len({token.player for token in tagged(tokens, Tag.PLAYER)}) != 1:
            return ()
        raise UnreadableError("This speaks of one player only. Answer for both.")
    tokens = without_numbering(without(tokens, Tag.FILLER, Tag.QUALIFIER), bare=True)
    tokens = with_owners(_with_passives(tokens))
    allow_only(tokens, _ALLOWED, board, _ADVICE)
    mentions = _without_result(mentions_in(tokens), board)
    if not mentions:
        raise UnreadableError(f'No strategy is named. {_ADVICE} If there is none, write "none".')
    steps = _steps(mentions, board, dominators)
    for none in tagged(tokens, Tag.NONE):
        if not none.beside_player or any(step.strategy.player is none.player for step in steps):
            allow_only([none], (), board, _ADVICE)
    return steps


def _with_passives(tokens: list[Token]) -> list[Token]:
    """Read `dominated strictly by` as `dominated by`."""
    return [
        token
        for index, token in enumerate(tokens)
        if not (token.tag is Tag.DOMINATED and tag_at(tokens, index + 1) is Tag.BY)
    ]


def _without_result(mentions: list[Mention], board: Board) -> list[Mention]:
    """Drop a closing `leaving (R2, C2)`. Any other talk of what remains is not a list of deletions."""
    if len(mentions) > 2:
        first, second = mentions[-2:]
        pair = {strategy_in(first.token, board, ROW), strategy_in(second.token, board, COLUMN)}
        is_cell = len({strategy.player for strategy in pair}) == 2
        if is_cell and not first.preceded_by(*_UPWARD, Tag.DOMINATES) and not first.followed_by(*_BREAKS):
            earlier = {strategy for mention in mentions[:-2] for strategy in mention.token.candidates}
            all_else_named = earlier >= set(Remaining.all_of(board.game).without(pair).strategies)
            announced = first.preceded_by(Tag.RESULT) or second.followed_by(Tag.RESULT)
            if announced or (first.preceded_by(Tag.OPEN) and all_else_named):
                mentions = mentions[:-2]
                mentions[-1].after[:] = without(mentions[-1].after, Tag.RESULT, Tag.GREATER)
    for mention in mentions:
        allow_only(tagged([*mention.before, *mention.after], Tag.RESULT), (), board, _ADVICE)
    return mentions


def _steps(mentions: list[Mention], board: Board, dominators: bool) -> tuple[Step, ...]:
    strategies = _strategies(mentions, board)
    links = _links(mentions, strategies)
    dominator_of: dict[int, int] = {}
    for index, link in links.items():
        worse, better = (index, index + 1) if link == "up" else (index + 1, index)
        if strategies[worse].player is not strategies[better].player:
            names = " and ".join(board.strategy(strategies[i]) for i in (index, index + 1))
            raise UnreadableError(f"{names} belong to different players, so neither dominates the other.")
        dominator_of.setdefault(worse, better)
    linked = {i for index in links for i in (index, index + 1)}

    def continues(index: int, neighbour: int, commas: bool) -> bool:
        """Whether the mention at `index` is one more in its neighbour's list."""
        if index in linked or not 0 <= index < len(mentions):
            return False
        later = mentions[max(index, neighbour)]
        joined = not later.preceded_by(*_BREAKS) and (commas or later.preceded_by(Tag.AND))
        return joined and strategies[index].player is strategies[neighbour].player

    further_dominators = set()
    for index, link in links.items():
        start, direction = (index, -1) if link == "up" else (index + 1, 1)
        at = start + direction
        while continues(at, at - direction, dominators):
            dominator_of[at] = dominator_of[start]
            linked.add(at)
            at += direction
    for index, link in links.items():
        start, direction = (index + 1, 1) if link == "up" else (index, -1)
        # "R1 is dominated by R2 and R3" names two dominators, and R3 is no deletion.
        at = start + direction
        if continues(at, start, commas=False) and not mentions[at].followed_by(Tag.DOMINATED):
            further_dominators.add(at)

    steps: list[Step] = []
    for index, strategy in enumerate(strategies):
        if index in dominator_of or index not in linked | further_dominators:
            step = Step(strategy, strategies[dominator_of[index]] if index in dominator_of else None)
            # "C2 dominates C3, so delete C3" is one step.
            if steps and steps[-1].strategy == strategy:
                steps[-1] = Step(strategy, steps[-1].dominator or step.dominator)
            else:
                steps.append(step)
    return tuple(steps)


def _strategies(mentions: list[Mention], board: Board) -> list[Strategy]:
    """A shared label that is linked to the strategy before it has the same owner."""
    strategies: list[Strategy] = []
    for mention in mentions:
        linked = strategies and mention.preceded_by(Tag.DOMINATED_BY, Tag.BY, Tag.DOMINATES)
        strategies.append(strategy_in(mention.token, board, strategies[-1].player if linked else None))
    return strategies


def _links(mentions: list[Mention], strategies: list[Strategy]) -> dict[int, str]:
    """For each mention tied to the next, whether the next is above it ("up") or below it ("down")."""
    same_player = [a.player is b.player for a, b in pairwise(strategies)]
    gaps = list(zip(mentions, same_player, strict=False))
    # Between two players' strategies ">" can only be an arrow, and then it is one throughout.
    arrows = any(mention.followed_by(Tag.GREATER) and not same for mention, same in gaps)
    links = {}
    for index, (mention, same) in enumerate(gaps):
        following = mentions[index + 1]
        only_bracketed = [t.tag for t in mention.after] == [Tag.OPEN] and tag_at(following.after, 0) is Tag.CLOSE
        if mention.followed_by(*_UPWARD) or following.followed_by(Tag.DOMINATES_IT) or (only_bracketed and same):
            links[index] = "up"
        elif mention.followed_by(Tag.DOMINATES) or (mention.followed_by(Tag.GREATER) and not arrows):
            links[index] = "down"
        if tagged(mention.after, Tag.DOMINATES, *_UPWARD)[:1] and _trails_off(mention.after):
            raise UnreadableError(f"A domination names only one strategy. {_ADVICE}")
    first, last = mentions[0], mentions[-1]
    if first.preceded_by(Tag.DOMINATES, Tag.DOMINATED_BY) or last.followed_by(Tag.DOMINATES, *_UPWARD):
        raise UnreadableError(f"A domination names only one strategy. {_ADVICE}")
    if first.followed_by(Tag.DOMINATES_IT):
        raise UnreadableError(f'It is unclear what "it" is. {_ADVICE}')
    return links


def _trails_off(gap: list[Token]) -> bool:
    """Whether a linking word is cut off from the next strategy, as in `R1 dominates, C2 dominates`."""
    link = next(index for index, token in enumerate(gap) if token.tag in (Tag.DOMINATES, *_UPWARD))
    return bool(tagged(gap[link:], Tag.COMMA, Tag.STOP, Tag.THEN, Tag.AND))
