"""Which of the strategies in a list are deleted, and which are only named as their dominators."""

from itertools import pairwise
from typing import NamedTuple

from grader.answers.subset import as_strategy
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.owners import name_of
from grader.reading.tokens import Mention, Tag, matches, tag_at
from solver.strategic.game import COLUMN, Strategy

UPWARD = (Tag.DOMINATED_BY, Tag.BY, Tag.LESS)

_BREAKS = (Tag.STOP, Tag.THEN, Tag.ARROW, Tag.CLOSE, Tag.BECAUSE)
_ONE_SIDED = "You seem to say that one strategy dominates another, but you name only one of them."


class Step(NamedTuple):
    strategy: Strategy
    dominator: Strategy | None = None


class Dominations:
    """`links` has the places of each dominated strategy and of its dominator, among the mentions."""

    def __init__(self, mentions: list[Mention], names: Names, is_zero_sum: bool, in_lists: bool) -> None:
        """With `in_lists`, commas too may join the strategies that share a dominator."""
        self.mentions, self.names, self.is_zero_sum = mentions, names, is_zero_sum
        self.strategies: list[Strategy] = []
        for mention in mentions:
            # A shared label that is linked to the strategy before it has the same owner.
            is_linked = self.strategies and mention.preceded_by(Tag.DOMINATED_BY, Tag.BY, Tag.DOMINATES)
            owner = self.strategies[-1].player if is_linked else None
            self.strategies.append(as_strategy(name_of(mention.token, names, owner)))
        neighbours = self._neighbours()
        self.links, self.linked = list(neighbours), {index for link in neighbours for index in link}
        for worse, better in neighbours:
            at, direction = worse, worse - better
            while (gap := self._goes_on(at, direction)) and (in_lists or gap.preceded_by(Tag.AND)):
                at += direction
                self._link(at, better)
        for worse, better in neighbours:
            # "R1 is dominated by R2 and R3" names two dominators, and R3 is no deletion.
            at, direction = better, better - worse
            while (gap := self._goes_on(at, direction)) and not _is_its_own_claim(mentions[at + direction]):
                at += direction
                in_brackets = direction > 0 and mentions[better].preceded_by(Tag.OPEN)
                if not (in_brackets or gap.preceded_by(Tag.AND, Tag.SLASH)):
                    raise UnreadableError(
                        f"It is unclear whether {names.text(self.strategies[at])} is deleted, or dominates "
                        "another strategy."
                    )
                self._link(worse, at)

    def claimed(self) -> tuple[Step, ...]:
        """Give a step for each dominator that is named, and not just for a strategy's first."""
        return tuple(Step(self.strategies[worse], self.strategies[better]) for worse, better in sorted(self.links))

    def steps(self) -> tuple[Step, ...]:
        dominators = {worse: self.strategies[better] for worse, better in reversed(self.links)}
        steps: list[Step] = []
        for index, strategy in enumerate(self.strategies):
            if index in dominators or index not in self.linked:
                # "C2 dominates C3, so delete C3" is one step.
                earlier = steps.pop().dominator if steps and steps[-1].strategy == strategy else None
                steps.append(Step(strategy, earlier or dominators.get(index)))
        return tuple(steps)

    def _link(self, worse: int, better: int) -> None:
        self.links.append((worse, better))
        self.linked |= {worse, better}

    def _goes_on(self, index: int, direction: int) -> Mention | None:
        """Give the later of a mention and its neighbour, if the neighbour could be one more in the same list."""
        other = index + direction
        if other in self.linked or not 0 <= other < len(self.mentions):
            return None
        later, is_hers = (
            self.mentions[max(index, other)],
            self.strategies[index].player is self.strategies[other].player,
        )
        return later if is_hers and not later.preceded_by(*_BREAKS) else None

    def _neighbours(self) -> list[tuple[int, int]]:
        first, last = self.mentions[0], self.mentions[-1]
        if first.preceded_by(Tag.DOMINATES, Tag.DOMINATED_BY) or last.followed_by(Tag.DOMINATES, *UPWARD):
            raise UnreadableError(_ONE_SIDED)
        if first.followed_by(Tag.DOMINATES_IT):
            raise UnreadableError('It is unclear which strategy "it" means.')
        same_player = [a.player is b.player for a, b in pairwise(self.strategies)]
        marks = [[token.tag for token in mention.after] for mention in self.mentions[:-1]]
        # Between two players' strategies a sign can only be a separator, and then it is one throughout.
        separators = {tag for tags, same in zip(marks, same_player, strict=True) if not same for tag in tags}
        links = []
        for index, (mention, following) in enumerate(pairwise(self.mentions)):
            tags = marks[index]
            only_bracketed = same_player[index] and tags == [Tag.OPEN] and tag_at(following.after, 0) is Tag.CLOSE
            if mention.followed_by(*UPWARD) or following.followed_by(Tag.DOMINATES_IT) or only_bracketed:
                links.append((index, index + 1))
            elif Tag.DOMINATES in tags or (Tag.GREATER in tags and Tag.GREATER not in separators):
                links.append((index + 1, index))
            elif tags in ([Tag.COLON], [Tag.DASH]) and tags[0] not in separators and any(m != tags for m in marks):
                raise UnreadableError("It is unclear which of two strategies dominates the other.")
            else:
                continue
            self._check_link(mention, *self.strategies[index : index + 2])
        return links

    def _check_link(self, mention: Mention, first: Strategy, second: Strategy) -> None:
        if matches("[DOMINATED_BY BY LESS DOMINATES GREATER] .{0,20} [COMMA STOP THEN AND]", mention.after):
            raise UnreadableError(_ONE_SIDED)
        if first.player is not second.player:
            both = f"{self.names.text(first)} and {self.names.text(second)}"
            raise UnreadableError(f"{both} belong to different players, so neither dominates the other.")
        if self.is_zero_sum and first.player is COLUMN and mention.followed_by(Tag.LESS, Tag.GREATER):
            raise UnreadableError(
                "For the columns of a zero-sum game, the sign “>” could mean “is better than” or “is larger than”."
            )


def _is_its_own_claim(mention: Mention) -> bool:
    return mention.preceded_by(Tag.ALSO) or mention.followed_by(Tag.DOMINATED) or tag_at(mention.after, 0) is Tag.ALSO
