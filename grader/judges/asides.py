"""What a right answer says in passing: its payoffs, its place in the matrix, or that a domination is strict.

A remark that does not fit may only have been misread, so the answer goes to a person and loses nothing here.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from grader.board import Board
from grader.reading.dominations import Step
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token, tokens_of
from grader.reading.numbers import Written
from grader.reading.phrases import tagged, without_numbering, without_reasons
from grader.reading.vocabulary import Tag
from solver.exact import Exact
from solver.strategic.dominance import Remaining, dominates, dominators
from solver.strategic.game import COLUMN, ROW, Cell, Strategy

_IS_STRICT = {"strict": True, "strictly": True, "strongly": True, "weak": False, "weakly": False}


def check_payoffs(text: str, board: Board, outcomes: Collection[Sequence[Exact]], *, strings: bool = False) -> None:
    """Refuse payoffs that none of `outcomes` gives, as in `(R1, C1), with payoffs (9, 9)`."""
    for is_single in (False, True):
        tokens = tokens_of(text, board, decimal_comma=is_single, mixed=is_single, strings=strings)
        if all(_is_paid(remark, board, outcomes) for remark in _remarks_on_payoffs(without_reasons(tokens))):
            return
    raise UnreadableError("The payoffs that this answer states are not those of the outcome that it names.")


def _remarks_on_payoffs(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Each stretch between strategies, from the first that announces a payoff."""
    has_begun = follows_a_strategy = False
    for is_strategy, group in groupby(without_numbering(tokens), lambda token: token.tag is Tag.STRATEGY):
        stretch = list(group)
        has_begun |= bool(tagged(stretch, Tag.PAYOFF) or (follows_a_strategy and tagged(stretch, Tag.EQUALS)))
        follows_a_strategy |= is_strategy
        if has_begun and not is_strategy:
            yield stretch


def _is_paid(remark: Sequence[Token], board: Board, outcomes: Collection[Sequence[Exact]]) -> bool:
    numbers = [Written(t.value, t.places) for t in tagged(remark, Tag.NUMBER) if t.text.lower() != "one"]
    players = list(dict.fromkeys(token.player for token in tagged(remark, Tag.PLAYER)))
    if players == [COLUMN, ROW]:
        numbers.reverse()
    if board.game.single_entry and not players:
        # The value of a zero-sum game is Row's payoff.
        outcomes = [*outcomes, *(payoffs[:1] for payoffs in outcomes)]
    elif len(numbers) == 1:
        outcomes = [(payoff,) for payoffs in outcomes for payoff in payoffs]
    while numbers:
        fitting = [
            len(payoffs)
            for payoffs in outcomes
            if len(payoffs) <= len(numbers) and all(n.stands_for(x, 1) for n, x in zip(numbers, payoffs, strict=False))
        ]
        if not fitting:
            return False
        numbers = numbers[max(fitting) :]
    return True


def check_place(text: str, board: Board, cells: Collection[Cell], *, positions: bool = True) -> None:
    """Refuse a row or a column that passes through none of `cells`, where the number stands: `3, in R2`."""
    tokens = without_reasons(tokens_of(text, board, positions=positions))
    named = [token.candidates for token in tagged(tokens, Tag.STRATEGY)]
    through = {Strategy(player, cell[player]) for cell in cells for player in (ROW, COLUMN)}
    for player in (ROW, COLUMN):
        hers = [each for each in named if any(strategy.player is player for strategy in each)]
        if hers and not any(through.intersection(each) for each in hers):
            raise UnreadableError("The strategy that this answer names does not go with its number.")


def check_strictness(text: str, board: Board, steps: Sequence[Step], *, in_turn: bool = False) -> None:
    """Refuse a weak domination that is called strict. With `in_turn`, each step is taken in what is left by then."""
    called, game = set(_called_strict(tokens_of(text, board))), board.game
    left = Remaining.all_of(game)
    for worse, better in steps:
        against = left[worse.player.other]
        holds = dominates(game, better, worse, against) if better else dominators(game, worse, left)
        if worse in called and not holds:
            raise UnreadableError(f"This seems to say that the domination of {board.strategy(worse)} is strict.")
        left = left.without([worse]) if in_turn else left


def _called_strict(tokens: Sequence[Token]) -> Iterator[Strategy]:
    """The adverbs either lead their strategies, as in `Strictly: R1`, or follow them. The last covers what is left."""
    words = [token for token in tokens if token.tag is Tag.STRATEGY or token.text.lower() in _IS_STRICT]
    adverbs = [token for token in words if token.tag is not Tag.STRATEGY]
    is_strict = bool(adverbs) and _IS_STRICT[adverbs[-1].text.lower()]
    for token in words if adverbs and words[0] is adverbs[0] else reversed(words):
        if token.tag is not Tag.STRATEGY:
            is_strict = _IS_STRICT[token.text.lower()]
        elif is_strict:
            yield from token.candidates
