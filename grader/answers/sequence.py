"""Strategies to delete, in order, each with or without its dominator: `C3, R1 (dominated by R2), C2 > C1`."""

from collections.abc import Callable
from itertools import pairwise, product

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, marked, numbered, or_none, table
from grader.answers.dominations import UPWARD, Dominations, Step
from grader.answers.forms import NONE
from grader.answers.subset import Strategies, as_strategy
from grader.reading.claims import Claim, grammar_of, without_numbering
from grader.reading.errors import UnreadableError
from grader.reading.owners import check_owners, for_each_player, name_of, with_initials_as_players, with_owners
from grader.reading.reasons import LINKING, Grammar
from grader.reading.tokens import (
    ONLY_IN_REASONS,
    PROSE,
    Mention,
    Name,
    Tag,
    Token,
    Tokens,
    dropped,
    matches,
    mentions_in,
    pieces,
    refuse,
    tag_at,
    tagged,
    without,
    worded,
)
from grader.reading.vocabulary import ORDINALS
from inputs.phrasing import quoted
from solver.strategic.game import Strategy

Steps = tuple[Step, ...]
# What a bubble says of a strategy: its round, or its dominator.
_Mark = tuple[Strategy, int | Strategy]

_OTHERS = (Tag.PLAYER, Tag.BOTH, Tag.DELETE, Tag.RESULT, Tag.BECAUSE, Tag.NUMBER, Tag.COMPARISON, Tag.OTHER)
_GRAMMAR = grammar_of(*LINKING, *_OTHERS, Tag.ARROW, Tag.DASH, Tag.SLASH, Tag.PLUS, is_list=True)
# Between two strategies these words say something, and it is not "delete both".
_PREPOSITIONS = {"as", "in", "on", "at", "to", "from", "of"}


class Deletions(AnswerType[Steps], frozen=True):
    # Whether each step has to name a dominator. Then `A, B dominated by C` covers both A and B.
    dominators: bool = False
    # Whether a cell holds one number, so that `>` between columns could mean better or larger.
    is_zero_sum: bool = False

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return (
            'List strategies by their labels, or write "none". '
            'To say which strategy dominates another, write "X is dominated by Y".'
        )

    def parse(self, claim: Claim, *, as_claimed: bool = False) -> Steps:
        """With `as_claimed`, the steps are all the dominations that the text states."""
        if claim.is_none:
            return ()
        for reason in claim.reasons:
            # These would change the steps, or name a dominator that is never checked.
            refuse([token for token in reason.tokens if token.tag is Tag.EXPLAINING and token.word.startswith("weak")])
            if matches("[DOMINATED_BY BY] [PROSE]* NAME | NAME [PROSE]* [DOMINATES DOMINATES_IT]", reason.tokens):
                refuse(tagged(reason.tokens, Tag.UNKNOWN, *ONLY_IN_REASONS, Tag.DOMINATED_BY))
        # "C1, which dominates C2" gives C1 as the answer, and "C1 dominates C2" gives C2.
        for _, *gap, verb in pieces("NAME [^NAME DOMINATES GREATER]{1,9} [DOMINATES GREATER]", claim.tokens):
            if tagged(gap, Tag.COMMA, Tag.STOP, Tag.COLON, Tag.OPEN, Tag.BECAUSE, Tag.DASH) or worded(
                gap, ("which", "that", "it")
            ):
                raise UnreadableError(f"It is unclear whether the strategy before {quoted(verb.text)} is deleted.")
        ranks = [ORDINALS[token.word] for token in worded(claim.tokens, ORDINALS)]
        if any(later < earlier for earlier, later in pairwise(ranks)):
            raise UnreadableError("Your steps do not seem to be in the order of deletion.")
        tokens = dropped("NUMBER (?: COMPARISON NUMBER )+", with_initials_as_players(claim.tokens, self.names))
        if "mix" in self.names.words:
            tokens = dropped("(?<=[BY DOMINATED_BY FILLER OWN AND PLUS]) NUMBER (?: DASH NUMBER )?", tokens)
        tokens = without(_with_linking_words(tokens), *(set(PROSE) - {Tag.ALSO}), Tag.DELETE, Tag.OTHER, Tag.ALL)
        tokens = dropped("DOMINATED (?=BY)", without_numbering(tokens, bare=True))
        refuse(tagged(tokens, Tag.NUMBER))
        readings = [self._steps(with_owners(each), as_claimed) for each in for_each_player(tokens)]
        return tuple(step for steps in zip(*readings, strict=True) for step in steps)

    def _steps(self, tokens: list[Token], as_claimed: bool) -> Steps:
        mentions, result = self._split_off_result(mentions_in(tokens))
        if not mentions:
            raise UnreadableError("Your answer does not name a strategy.")
        refuse([t for each in mentions for t in tagged([*each.before, *each.after], Tag.RESULT, Tag.CHOOSE)])
        found = Dominations(mentions, self.names, self.is_zero_sum, self.dominators)
        steps = found.claimed() if as_claimed else found.steps()
        check_owners(tokens, [Name(*step.strategy) for step in found.steps()], self.names)
        if any(step.strategy in result for step in steps):
            raise UnreadableError("You say that a strategy remains, but you also delete it.")
        return steps

    def _split_off_result(self, mentions: list[Mention]) -> tuple[list[Mention], set[Strategy]]:
        """Take off a closing `leaving (R2, C2)`, or a last pair that is all that could be left."""
        if len(mentions) < 3:
            return mentions, set()
        *earlier, first, second = mentions
        pair = {as_strategy(name_of(each.token, self.names, player)) for player, each in enumerate((first, second))}
        if len({strategy.player for strategy in pair}) < 2 or first.preceded_by(*UPWARD, Tag.DOMINATES):
            return mentions, set()
        if not (first.preceded_by(Tag.RESULT, Tag.CHOOSE) or second.followed_by(Tag.RESULT)):
            if self._left_after(earlier) != pair:
                return mentions, set()
            if [token.tag for token in first.before] == [token.tag for token in first.after]:
                raise UnreadableError(
                    "You listed every strategy, so it is unclear whether the last two are deleted or remain."
                )
        earlier[-1].after[:] = without(earlier[-1].after, Tag.RESULT, Tag.CHOOSE, Tag.GREATER)
        return earlier, pair

    def _left_after(self, mentions: list[Mention]) -> set[Strategy]:
        try:
            steps = Dominations(mentions, self.names, self.is_zero_sum, False).steps()
        except UnreadableError:
            return set()
        return set(Strategies(self.names).options) - {step.strategy for step in steps}

    def show(self, answer: Steps) -> str:
        name = self.names.text
        steps = [f"{name(worse)} is dominated by {name(by)}" if by else name(worse) for worse, by in answer]
        return ("; " if any(step.dominator for step in answer) else ", ").join(steps) or NONE

    @property
    def control(self) -> Control:
        return Control("steps", lines=sum(map(len, self.names.groups)) // 2) if self.dominators else Control("order")

    @property
    def bubbles(self) -> Bubbles[Steps]:
        instruction = "For each strategy that you delete, fill its step, with one strategy to a step."
        return self.in_rounds(instruction, "step", _one_at_a_time)

    def in_rounds(self, instruction: str, called: str, in_order: Callable[[list[Steps]], Steps]) -> Bubbles[Steps]:
        """Ask when each strategy goes, with enough rounds to leave each player one. `in_order` joins the rounds."""
        count, panels = sum(map(len, self.names.groups)) - 2, []
        for player, labels in enumerate(self.names.groups):
            own, name = Strategies(self.names, player).options, self.names.players[player]
            when = product(own, range(count))
            panels.append(table(f"{name}: deleted in {called}", labels, numbered(count), when, "one-in-a-row"))
            if self.dominators:
                panels.append(table(f"{name}: dominated by", labels, labels, product(own, own), "one-in-a-row"))

        def marks(steps: Steps) -> tuple[_Mark, ...]:
            return (*((step.strategy, n) for n, step in enumerate(steps)), *((s, by) for s, by in steps if by))

        def steps(marks: tuple[_Mark, ...]) -> Steps:
            when = {strategy: n for strategy, n in marks if isinstance(n, int)}
            by = {strategy: other for strategy, other in marks if isinstance(other, Strategy)}
            if not by.keys() <= when.keys():
                raise UnreadableError(
                    f"You marked a strategy as dominated, but did not mark the {called} in which it is deleted."
                )
            return in_order([tuple(Step(s, by.get(s)) for s in when if when[s] == n) for n in sorted({*when.values()})])

        return or_none(marked(instruction, panels).converted(marks, steps))

    def samples(self) -> list[Steps]:
        rows, cols = (Strategies(self.names, player).options for player in (0, 1))
        return [(), (Step(cols[-1]), Step(rows[0])), (Step(rows[0], rows[-1]), Step(cols[-1], cols[0]))]


def _one_at_a_time(rounds: list[Steps]) -> Steps:
    if any(len(steps) > 1 for steps in rounds):
        raise UnreadableError("Several strategies are deleted in one step, so their order is unclear.")
    return tuple(step for (step,) in rounds)


def _with_linking_words(tokens: Tokens) -> list[Token]:
    """`C2 eliminates C3` and `delete C3 with C2` name a dominator. A plus sign is "and"."""
    result = [token._replace(tag=Tag.AND) if token.tag is Tag.PLUS else token for token in tokens]
    first = next((index for index, token in enumerate(tokens) if token.tag is Tag.NAME), len(tokens))
    for index in (match.start() for match in matches("[DELETE FILLER] (?=NAME)", tokens) if match.start() > first):
        token, before = tokens[index], tag_at(tokens, index - 1)
        if before is Tag.NAME and token.tag is Tag.DELETE and token.word.endswith("s"):
            result[index] = token._replace(tag=Tag.DOMINATES)
        elif before is Tag.NAME and token.word in ("with", "using", "via"):
            result[index] = token._replace(tag=Tag.BY)
        elif token.word in _PREPOSITIONS and before is not Tag.OWN:
            refuse([token])
    return result


class Dominated(Strategies, frozen=True):
    """Strategies in any order, which may come with their dominators."""

    is_zero_sum: bool = False

    @property
    def deletions(self) -> Deletions:
        return Deletions(self.names, is_zero_sum=self.is_zero_sum)

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR._replace(tags=_GRAMMAR.tags | {Tag.EXCEPT})

    @property
    def advice(self) -> str:
        return self.deletions.advice

    def named_in(self, claim: Claim) -> list[Strategy]:
        if claim.is_complement:
            refuse(tagged(claim.tokens, *LINKING, Tag.RESULT))
            return Strategies.named_in(self, claim)
        # "R1 is dominated after that" is not about the game as it stands.
        later = pieces("DOMINATED [PROSE]* THEN (?= [PUNCTUATION]* $ | STOP )", claim.tokens)
        refuse([words[-1] for words in later])
        return [step.strategy for step in self.deletions.parse(claim)]
