"""Which of the strategies in a list are deleted, and which are only named as their dominators."""

from itertools import pairwise
from typing import NamedTuple

from grader.board import Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token
from grader.reading.links import Mention
from grader.reading.owners import strategy_in
from grader.reading.phrases import tag_at, tagged
from grader.reading.vocabulary import Tag
from solver.strategic.game import COLUMN, Strategy

UPWARD = (Tag.DOMINATED_BY, Tag.BY, Tag.LESS)
DOWNWARD = (Tag.DOMINATES, Tag.GREATER)
ADVICE = 'List strategies by their labels. To name a dominator, write "X is dominated by Y".'

_BREAKS = (Tag.STOP, Tag.THEN, Tag.ARROW, Tag.CLOSE, Tag.BECAUSE)


class Step(NamedTuple):
    strategy: Strategy
    dominator: Strategy | None = None


def steps_in(mentions: list[Mention], board: Board, dominators: bool, *, as_claimed: bool = False) -> tuple[Step, ...]:
    """With `as_claimed`, a strategy has a step for each dominator that is named, and not just for the first."""
    strategies = _strategies(mentions, board)
    links = _links(mentions, strategies, board)
    dominator_of = dict(reversed(links))
    linked = {index for link in links for index in link}

    def gap_to(index: int, neighbour: int) -> Mention | None:
        """The later of the two, if the mention at `index` could be one more in its neighbour's list."""
        if index in linked or not 0 <= index < len(mentions):
            return None
        later = mentions[max(index, neighbour)]
        return (
            None if later.preceded_by(*_BREAKS) or strategies[index].player != strategies[neighbour].player else later
        )

    for worse, better in links:
        direction, at = worse - better, 2 * worse - better
        while (gap := gap_to(at, at - direction)) and (dominators or gap.preceded_by(Tag.AND)):
            dominator_of[at] = better
            linked.add(at)
            at += direction
    further = []
    for worse, better in links:
        # "R1 is dominated by R2 and R3" names two dominators, and R3 is no deletion.
        direction, at = better - worse, 2 * better - worse
        while (gap := gap_to(at, at - direction)) and not _is_its_own_claim(mentions[at]):
            in_brackets = direction > 0 and mentions[better].preceded_by(Tag.OPEN)
            if not (in_brackets or gap.preceded_by(Tag.AND, Tag.SLASH)):
                raise UnreadableError(f"Is {board.strategy(strategies[at])} a dominator, or deleted? {ADVICE}")
            further.append((worse, at))
            linked.add(at)
            at += direction
    if as_claimed:
        claims = sorted({*dominator_of.items(), *links, *further})
        return tuple(Step(strategies[worse], strategies[better]) for worse, better in claims)

    steps: list[Step] = []
    for index, strategy in enumerate(strategies):
        if index in dominator_of or index not in linked:
            step = Step(strategy, strategies[dominator_of[index]] if index in dominator_of else None)
            # "C2 dominates C3, so delete C3" is one step.
            if steps and steps[-1].strategy == strategy:
                steps[-1] = Step(strategy, steps[-1].dominator or step.dominator)
            else:
                steps.append(step)
    return tuple(steps)


def _is_its_own_claim(mention: Mention) -> bool:
    return mention.preceded_by(Tag.ALSO) or mention.followed_by(Tag.DOMINATED) or tag_at(mention.after, 0) is Tag.ALSO


def _strategies(mentions: list[Mention], board: Board) -> list[Strategy]:
    """A shared label that is linked to the strategy before it has the same owner."""
    strategies: list[Strategy] = []
    for mention in mentions:
        linked = strategies and mention.preceded_by(Tag.DOMINATED_BY, Tag.BY, Tag.DOMINATES)
        strategies.append(strategy_in(mention.token, board, strategies[-1].player if linked else None))
    return strategies


def _links(mentions: list[Mention], strategies: list[Strategy], board: Board) -> list[tuple[int, int]]:
    """The places of each dominated strategy and of its dominator, which are neighbours."""
    if mentions[0].preceded_by(Tag.DOMINATES, Tag.DOMINATED_BY) or mentions[-1].followed_by(Tag.DOMINATES, *UPWARD):
        raise UnreadableError(f"A domination names only one strategy. {ADVICE}")
    if mentions[0].followed_by(Tag.DOMINATES_IT):
        raise UnreadableError(f'It is unclear what "it" is. {ADVICE}')
    same_player = [a.player is b.player for a, b in pairwise(strategies)]
    marks = [[token.tag for token in mention.after] for mention in mentions[:-1]]
    # Between two players' strategies a sign can only be a separator, and then it is one throughout.
    separators = {tag for tags, same in zip(marks, same_player, strict=True) if not same for tag in tags}
    links = []
    for index, (mention, following) in enumerate(pairwise(mentions)):
        tags, same = marks[index], same_player[index]
        only_bracketed = same and tags == [Tag.OPEN] and tag_at(following.after, 0) is Tag.CLOSE
        if mention.followed_by(*UPWARD) or following.followed_by(Tag.DOMINATES_IT) or only_bracketed:
            links.append((index, index + 1))
        elif Tag.DOMINATES in tags or (Tag.GREATER in tags and Tag.GREATER not in separators):
            links.append((index + 1, index))
        elif tags in ([Tag.COLON], [Tag.DASH]) and tags[0] not in separators and any(other != tags for other in marks):
            raise UnreadableError(f"It is unclear how two strategies are related. {ADVICE}")
        else:
            continue
        _check_link(mention.after, strategies[index], strategies[index + 1], board)
    return links


def _check_link(gap: list[Token], first: Strategy, second: Strategy, board: Board) -> None:
    words = [index for index, token in enumerate(gap) if token.tag in (*UPWARD, *DOWNWARD)]
    if words and tagged(gap[words[0] :], Tag.COMMA, Tag.STOP, Tag.THEN, Tag.AND):
        raise UnreadableError(f"A domination names only one strategy. {ADVICE}")
    if first.player is not second.player:
        names = f"{board.strategy(first)} and {board.strategy(second)}"
        raise UnreadableError(f"{names} belong to different players, so neither dominates the other.")
    if board.game.single_entry and first.player is COLUMN and tagged(gap, Tag.LESS, Tag.GREATER):
        raise UnreadableError(f"Between columns of a zero-sum game, > could mean better or larger. {ADVICE}")
