"""What an answer states beyond what was asked: a strategy's dominator, or who it is that pays."""

import re
from collections.abc import Collection

from grader.board import Board
from grader.reading.deletions import read_deletions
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


def false_dominators(text: str, board: Board, key: Collection[Strategy], words: Collection[str] = ()) -> list[str]:
    """Each dominator that is named in vain for one of `key`. The question's `words` tell what domination means."""
    claims = [step for step in read_deletions(text, board, words=words, as_claimed=True) if step.strategy in key]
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
    claim = re.split(r"\b(?:because|since)\b", text.casefold())[0]
    found = (first or second for first, second in pattern.findall(claim))
    return {letter.upper() for letter in found if letter in letters}
