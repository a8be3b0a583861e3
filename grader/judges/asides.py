"""What a right answer says in passing: its payoffs, its place in the matrix, a count, or who it is that pays.

A remark that does not fit may only have been misread, so the answer goes to a person and loses nothing here.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import normalise
from grader.reading.numbers import Written
from grader.reading.tokens import Name, Tag, Tokens, beginning, dropped, pieces, tagged, worded
from grader.reading.working import in_either_base, written
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact, exact
from solver.strategic.game import COLUMN, ROW, Cell

# A number with nothing but idle words between it and a name, or the start of a remark.
_COUNT = "(?: ^ | NAME ) [PROSE PUNCTUATION DASH PAYOFF BY BECAUSE]* NUMBER (?!COMPARISON)"
_BETWEEN_CLAUSES = re.compile(r"[;:\n]|[.(](?!\d)|(?<!\d),|,(?! ?\d)| - |\b(?:because|since|so)\b")
# What leads up to the answer. In "8, so the total is 50" the answer comes first.
PREMISES = r"^(?![£$€-]?[\d./]+(?: [a-z]+){0,2},? so\b).*\b(?:so|thus|hence|therefore)\b(?=.*\d)"
_REASONS = re.compile(rf"(?is){PREMISES}|\b(?:because|since|as)\b.*")
_LATER_NUMBERS = re.compile(r"(?s)(?<=\d)([^\d(,;\n]{0,40}?)(?:[,;.] |\n|\(| and )\D*\d.*")
_DENIAL = re.compile(r"\b(?:no|not|never|neither|nobody|cannot)\b|n't")
_LATER = ("becom", "leav", "mak", "new", "now", "after", "then", "result", "giv")
_ACTS = (
    r"(?:pays?|paid|gets?|got|wins?|won|earns?|receives?|has (?:a )?surplus"
    r"|(?:will|would|must)(?! bid| drop| leave| stop))\b"
)
# The letter in "B pays 48", "B's surplus is 8" and "8 for B". In "a price of 48" and "48, A's value" it does nothing.
_SUBJECT = re.compile(
    rf"\b([a-z]) ?(?:\b{_ACTS}|['’]s (?:surplus|profit|payoff))|\b(?:for|paid by) (?:bidder )?([a-z])\W*$"
)
# The letter in "48 (B)", "48, by B", "B, 48" and "B: 48". The number could be her bid.
_LONE = re.compile(r"(?<![\w'’])([a-z])\W*$|^\W*([a-z])\W+\d")


def check_phrases(text: str, contrary: Sequence[str]) -> None:
    """Refuse a clause in which a `contrary` phrase begins a word, unless a denial comes before it."""
    for clause in _BETWEEN_CLAUSES.split(normalise(text).lower()) if contrary else ():
        words = " ".join(re.findall(r"[\w']+(?:[./]\d+)?|=", clause))
        for phrase in contrary:
            found = re.search(r"(?<!\S)" + r"\d\S*".join(map(re.escape, phrase.lower().split("#"))), words)
            if found and not _DENIAL.search(words[: found.start()]):
                raise UnreadableError(f"{quoted(clause.strip())} seems to contradict the rest of your answer.")


def without_reasons(text: str) -> str:
    """Give the part of an answer that states its first number."""
    return _LATER_NUMBERS.sub(r"\1", _REASONS.sub("", normalise(text)))


def check_subject(text: str, other_things: Sequence[str]) -> None:
    """Refuse a number that is said to be one of `other_things`. Capitals matter only in a phrase that has one."""
    stated = without_reasons(text) if other_things else ""
    words = " ".join(re.findall(r"\w+|=", stated))
    for phrase in other_things:
        if re.search(rf"\b{re.escape(phrase)}(?:e?s|e?d|ing)?(?!\S)", words, re.IGNORECASE if phrase.islower() else 0):
            raise UnreadableError(
                f"{quoted(stated.strip())} seems to give something other than what the question asks for."
            )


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
            raise UnreadableError("The numbers that you wrote beside the strategies are not their payoffs.")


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
            raise UnreadableError("The strategy that you name does not match the number that you give.")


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
                raise UnreadableError("The number that you wrote beside a name does not match that name.")


def check_nim_sums(claim: Claim, before: int, after: int) -> None:
    """Refuse `take 2 from A (the nim-sum becomes 3)`, unless that is the nim-sum `after` the move."""
    for clause in (each for reason in claim.reasons for each in pieces("[^COMMA STOP AND]+", reason.tokens)):
        named = beginning(clause, ("sum", "nim"))
        if named and (numbers := tagged(clause[clause.index(named[0]) :], Tag.NUMBER)):
            is_later = len(numbers) > 1 or beginning(clause, _LATER)
            if in_either_base(numbers[-1]).isdisjoint((after,) if is_later else (before, after)):
                raise UnreadableError("The nim-sum that you give does not match your move.")


def subjects(text: str, letters: Collection[str]) -> set[str]:
    """Those of `letters`, in capitals, of whom the answer says that they pay or gain."""
    return _letters(_SUBJECT, text, letters)


def lone_letters(text: str, letters: Collection[str]) -> set[str]:
    """Those of `letters`, in capitals, that stand beside the number with no word on what they do."""
    return _letters(_LONE, text, letters)


def _letters(pattern: re.Pattern[str], text: str, letters: Collection[str]) -> set[str]:
    found = (first or second for first, second in pattern.findall(text.casefold()))
    return {letter.upper() for letter in found if letter in letters}
