"""What a right answer says in passing: its payoffs, its place in the matrix, a count, or that a domination is strict.

A remark that does not fit may only have been misread, so the answer goes to a person and loses nothing here.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from grader.answers.dominations import Step
from grader.board import Board
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.numbers import Written
from grader.reading.tokens import Name, Tag, Tokens, dropped, pieces, tagged, worded
from grader.reading.working import written
from inputs.errors import InputError
from solver.exact import Exact, exact
from solver.strategic.dominance import Remaining, dominates, dominators
from solver.strategic.game import COLUMN, ROW, Cell

# A number with nothing but idle words between it and a name, or the start of a remark.
_COUNT = "(?: ^ | NAME ) [PROSE PUNCTUATION DASH PAYOFF BY BECAUSE]* NUMBER (?!COMPARISON)"
_IS_STRICT = {"strict": True, "strictly": True, "strongly": True, "weak": False, "weakly": False}


def check_payoffs(
    claim: Claim, outcomes: Sequence[Sequence[Exact]], *, announced: bool, is_value: bool = False
) -> None:
    """Refuse payoffs that none of `outcomes` gives, as in `(R1, C1), with payoffs (9, 9)`.

    Numbers that are not `announced` as payoffs could be a second answer, unless they fit or count the outcomes.
    With `is_value` a cell holds one number, which is Row's payoff.
    """
    tokens, has_begun = claim.with_reasons() if announced else claim.tokens, False
    if not outcomes or not tagged(tokens, Tag.NUMBER):
        return
    # As in "the two equilibria" and "NE1 =".
    counts = [each for (each,) in pieces("NUMBER (?=[PROSE]* RESULT)", tokens) if each.value == len(outcomes)]
    tokens = [token for token in dropped("(?<=RESULT) NUMBER (?=EQUALS OPEN? NAME)", tokens) if token not in counts]
    for index, (is_name, group) in enumerate(groupby(tokens, lambda token: token.tag is Tag.NAME)):
        remark = list(group)
        has_begun |= bool(tagged(remark, Tag.PAYOFF) or (index and tagged(remark, Tag.EQUALS)))
        numbers = [token for token in tagged(remark, Tag.NUMBER) if token.word != "one"]
        is_count = not index and [token.value for token in numbers] == [len(outcomes)] and not has_begun
        if is_name or is_count or (has_begun and len(numbers) <= max(map(len, outcomes))) != announced:
            continue
        players = list(dict.fromkeys(token.player for token in tagged(remark, Tag.PLAYER)))
        if not any(_is_paid(each, players, outcomes, is_value) for each in _readings(numbers, claim)):
            raise UnreadableError("The numbers beside the strategies are not the payoffs that those give.")


def _readings(numbers: Tokens, claim: Claim) -> Iterator[list[Written]]:
    """`3,0` is two payoffs, or one with a decimal comma."""
    yield list(map(written, numbers))
    if len(numbers) == 2 and (joined := f"{numbers[0].text},{numbers[1].text}") in claim.text:
        with suppress(InputError):
            yield [Written(exact(joined.replace(",", ".")), len(numbers[1].text))]


def _is_paid(
    numbers: list[Written], players: list[int | None], outcomes: Sequence[Sequence[Exact]], is_value: bool
) -> bool:
    if players == [COLUMN, ROW]:
        numbers.reverse()
    if is_value and not players:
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


def check_place(claim: Claim, cells: Collection[Cell]) -> None:
    """Refuse a row or a column that passes through none of `cells`, where the number stands: `3, in R2`."""
    named = [token.names for token in tagged(claim.with_reasons(), Tag.NAME)]
    through = {Name(player, cell[player]) for cell in cells for player in (ROW, COLUMN)}
    for player in (ROW, COLUMN):
        hers = [each for each in named if any(name.group == player for name in each)]
        if hers and not any(through.intersection(each) for each in hers):
            raise UnreadableError("The strategy that this answer names does not go with its number.")


def check_figures(claim: Claim, names: Names, figures: Mapping[str, Collection[Exact]]) -> None:
    """Refuse `C (14 votes)` and `B (C has 14)` if C has `figures`, and 14 is none of them."""
    for reason in claim.reasons if figures else ():
        tokens = dropped("[DOMINATES AGAINST] BOTH? (?: NAME AND? )+", reason.tokens)
        for *words, count in pieces(_COUNT, tokens)[:1]:
            owner = [reason.about, *tagged(words, Tag.NAME)][-1]
            own = figures.get(names.label(owner.names[0])) if owner and owner.names else None
            if (
                own
                and count.value not in own
                and count.text.lstrip("-").isdecimal()
                and not worded(words[-1:], ("round",))
            ):
                raise UnreadableError("The number that this answer gives beside a name does not go with it.")


def check_strictness(claim: Claim, board: Board, steps: Sequence[Step], *, in_turn: bool = False) -> None:
    """Refuse a weak domination that is called strict. With `in_turn`, each step is taken in what is left by then."""
    called, game = set(_called_strict(claim.with_reasons(announced=True))), board.game
    left = Remaining.all_of(game)
    for worse, better in steps:
        against = left[worse.player.other]
        holds = dominates(game, better, worse, against) if better else dominators(game, worse, left)
        if Name(*worse) in called and not holds:
            raise UnreadableError(f"This seems to say that the domination of {board.strategy(worse)} is strict.")
        left = left.without([worse]) if in_turn else left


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
