"""What an answer states beyond what was asked: a strategy's dominator, or who it is that pays."""

import re
from collections.abc import Collection

from grader.answers.sequence import Deletions
from grader.board import Board
from grader.reading.claims import Claim
from inputs.phrasing import listed
from solver.strategic.dominance import Remaining, dominates, dominators
from solver.strategic.game import Strategy
from solver.strategic.mixes import dominating_mix

_ACTS = r"(?:pays?|paid|gets?|got|wins?|won|earns?|receives?|will|would|must|has (?:a )?surplus)\b"
# The letter in "B pays 48", "B's surplus is 8" and "8 for B". In "a price of 48" and "48, A's value" it does nothing.
_SUBJECT = re.compile(
    rf"\b([a-z]) ?(?:\b{_ACTS}|['’]s (?:surplus|profit|payoff)|[:=])|\b(?:for|paid by) (?:bidder )?([a-z])\W*$"
)
# The letter in "48 (B)", "48, by B" and "B, 48".
_LONE = re.compile(r"(?<![\w'’])([a-z])\W*$|^\W*([a-z])\W+\d")


def false_dominators(claim: Claim, deletions: Deletions, board: Board, key: Collection[Strategy]) -> list[str]:
    """Each dominator that is named in vain for one of `key`. The question's words tell what domination means."""
    steps, words = () if claim.is_complement else deletions.parse(claim, as_claimed=True), deletions.names.words
    claims = [step for step in steps if step.strategy in key]
    game, weak, said = board.game, "weakly" in words, []
    everything = Remaining.all_of(game)
    for worse in dict.fromkeys(step.strategy for step in claims):
        named = [better for strategy, better in claims if strategy == worse and better]
        if "mix" in words:
            others = [each for each in game.strategies(worse.player) if each not in named]
            if not dominating_mix(game, worse, everything.without(others)):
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


def subjects(text: str, letters: Collection[str]) -> set[str]:
    """Those of `letters`, in capitals, of whom the answer says that they pay or gain."""
    return _letters(_SUBJECT, text, letters)


def lone_letters(text: str, letters: Collection[str]) -> set[str]:
    """Those of `letters`, in capitals, that stand beside the number with no word on what they do."""
    return _letters(_LONE, text, letters)


def _letters(pattern: re.Pattern[str], text: str, letters: Collection[str]) -> set[str]:
    found = (first or second for first, second in pattern.findall(text.casefold()))
    return {letter.upper() for letter in found if letter in letters}
