"""What a list of dominated strategies says of their dominators."""

from collections.abc import Collection, Iterator

from grader.answers.sequence import Deletions
from grader.answers.subset import as_strategy
from grader.board import Board
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.tokens import Name, Tag, Tokens, tagged
from inputs.phrasing import listed
from solver.strategic.dominance import Remaining, dominates, dominators
from solver.strategic.game import Game, Strategy
from solver.strategic.mixes import dominating_mix

_IS_STRICT = {"strict": True, "strictly": True, "strongly": True, "weak": False, "weakly": False}


def false_dominators(claim: Claim, deletions: Deletions, board: Board, key: Collection[Strategy]) -> list[str]:
    """Each dominator that is named in vain for one of `key`. The question's words tell what domination means."""
    steps, words = () if claim.is_complement else deletions.parse(claim, as_claimed=True), deletions.names.words
    claims = [step for step in steps if step.strategy in key]
    game, weak, said = board.game, "weakly" in words, []
    everything = Remaining.all_of(game)
    for worse in dict.fromkeys(step.strategy for step in claims):
        named = [better for strategy, better in claims if strategy == worse and better]
        if "mix" in words:
            if not _is_beaten_by_a_mix(game, worse, named):
                by = listed(map(board.strategy, named))
                said.append(f"{board.strategy(worse)} is dominated, but not by {by} alone.")
            continue
        # One that goes in a later round need only be beaten against what is left by then.
        left = next((r for r in (everything, everything.without(key)) if dominators(game, worse, r, weak=weak)), None)
        against = left[worse.player.other] if left else ()
        for better in named:
            if against and not dominates(game, better, worse, against, weak=weak):
                said.append(f"{board.strategy(worse)} is dominated, but not by {board.strategy(better)}.")
    return said


def check_dominations(claim: Claim, deletions: Deletions, board: Board, *, in_turn: bool = False) -> None:
    """Refuse a weak domination that is called strict, and a reason that names a strategy which is no better.

    With `in_turn`, each step is taken in what is left by then.
    """
    game, words = board.game, deletions.names.words
    called = set(_called_strict(claim.with_reasons(announced=True))) if "weakly" in words else set()
    if claim.is_complement or not (called or claim.reasons):
        return
    left = Remaining.all_of(game)
    for worse, better in deletions.parse(claim):
        against = left[worse.player.other]
        if Name(*worse) in called and not (
            dominates(game, better, worse, against) if better else dominators(game, worse, left)
        ):
            raise UnreadableError(f"Your answer seems to say that {board.strategy(worse)} is strictly dominated.")
        named = _named_beside(worse, claim)
        is_beaten = all(dominates(game, each, worse, against, weak="weakly" in words) for each in named)
        if not (is_beaten or ("mix" in words and _is_beaten_by_a_mix(game, worse, named))):
            raise UnreadableError(f"Your reason names a strategy that does not dominate {board.strategy(worse)}.")
        left = left.without([worse]) if in_turn else left


def _is_beaten_by_a_mix(game: Game, worse: Strategy, named: Collection[Strategy]) -> bool:
    others = [each for each in game.strategies(worse.player) if each not in named]
    return bool(dominating_mix(game, worse, Remaining.all_of(game).without(others)))


def _named_beside(strategy: Strategy, claim: Claim) -> list[Strategy]:
    """Give its player's other strategies that the reasons for `strategy` name."""
    own = Name(*strategy)
    reasons = (reason for reason in claim.reasons if reason.about and own in reason.about.names)
    names = (token.name_in(own.group) for reason in reasons for token in tagged(reason.tokens, Tag.NAME))
    return [as_strategy(name) for name in names if name and name != own]


def _called_strict(tokens: Tokens) -> Iterator[Name]:
    """The adverbs either lead their strategies, as in `Strictly: R1`, or follow them. The last covers what is left."""
    words = [token for token in tokens if token.tag is Tag.NAME or token.word in _IS_STRICT]
    adverbs = [token for token in words if token.tag is not Tag.NAME]
    is_strict = bool(adverbs) and _IS_STRICT[adverbs[-1].word]
    for token in words if adverbs and words[0] is adverbs[0] else reversed(words):
        if token.tag is not Tag.NAME:
            is_strict = _IS_STRICT[token.word]
        elif is_strict:
            yield from token.names
