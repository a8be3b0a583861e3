"""One number, a number for each of a player's strategies, or a payoff for each player."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.board import NO_GAME, Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token, tokens_of
from grader.reading.normalise import check_limits, normalise
from grader.reading.one_number import without_working
from grader.reading.owners import as_strategy_of, with_both
from grader.reading.phrases import (
    PUNCTUATION,
    about,
    allow_only,
    tag_at,
    tagged,
    without,
    without_numbering,
    without_reasons,
)
from grader.reading.vocabulary import NUMBER_WORDS, ORDINALS, Tag
from inputs.phrasing import counted, listed, quoted
from solver.exact import Exact, rounded
from solver.strategic.game import COLUMN, PLAYERS, ROW, Player
from solver.surds import Real, sign

_ALLOWED = {Tag.NUMBER, Tag.STRATEGY, Tag.PLAYER, Tag.AND, Tag.ARROW, Tag.THEN, *PUNCTUATION} - {Tag.DASH}
_PROSE = (Tag.FILLER, Tag.QUALIFIER, Tag.PAYOFF, Tag.RESULT, Tag.FOR, Tag.BY, Tag.EXTREME, Tag.CHOOSE, Tag.BOTH)
_OTHER_NAMES = {"maxmin": "maximin", "lowervalue": "maximin", "minmax": "minimax", "uppervalue": "minimax"}
_PARTS = {"half": 2, "halves": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if n > 2 and word != "last"}
_SPELT_FRACTION = re.compile(rf"\b(a|\d+|{'|'.join(NUMBER_WORDS)})[ -]({'|'.join(_PARTS)})s?\b(?! (?:row|col|p))", re.I)
_MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(
    rf"\d{{1,2}}[-./ ]{{0,2}}(?:{_MONTH})[a-z]{{0,6}}\.?(?:[-./ ]\d{{2,4}})?|(?:{_MONTH})[a-z]{{0,6}}[-. ]\d{{1,4}}"
    r"|(?:\d{1,2}[-./]\d{1,2}[-./]\d{2}(?:\d\d)?|\d{4}[-./]\d{1,2}[-./]\d{1,2})(?:[ T]\d\d?:[\d:]{2,5})?",
    re.IGNORECASE,
)
# A computer's own decimals are wrong in their last places.
MOST_PLACES = 10
_DATE_SERIALS = range(36526, 55153)  # the years 2000 to 2050, as spreadsheets count days


class Written(NamedTuple):
    """A number, with the decimal places that it was written to."""

    value: Exact
    places: int = 0

    def stands_for(self, exact: Real, least_places: int | None) -> bool:
        """Whether it equals `exact`, or has enough places and `exact` rounds or cuts to it."""
        if self.value == exact or least_places is None or self.places < max(least_places, 1):
            return self.value == exact
        if self.places > MOST_PLACES:
            return bool(-1 < (exact - self.value) * 10**MOST_PLACES < 1)
        scale = 10**self.places
        size = exact * sign(exact) * scale
        return self.value * exact >= 0 and abs(self.value) * scale in (size // 1, (2 * size + 1) // 2)

    def __str__(self) -> str:
        return rounded(self.value, self.places) if self.places else str(self.value)


def read_number(
    text: str, board: Board, *, name: str = "", words: Collection[str] = (), signed: bool = False
) -> Written:
    """An answer that calls its number by another name than `name`, such as "minimax", is refused.

    A `signed` number is one side's gain, so an answer that speaks of the other side, or of paying, is refused too.
    """
    advice = "Write one number: a whole number, a decimal or a fraction."
    bare = without_working(text, words, advice, has_matrix=board != NO_GAME)
    tokens = about(number_tokens(bare, board, single=True), words)
    verbs = {token.text.lower() for token in tagged(tokens, Tag.PAYOFF)}
    names_the_other = {token.player for token in tagged(tokens, Tag.PLAYER)} == {COLUMN}
    if "loses" in verbs or (signed and ("pays" in verbs or names_the_other)):
        raise UnreadableError(f"It is unclear whether the number is a gain or a loss. Give it its sign. {advice}")
    spellings = (re.sub("[- ]", "", token.text.lower()) for token in tagged(tokens, Tag.EXTREME))
    names = {_OTHER_NAMES.get(word, word) for word in spellings}
    if name and name not in names and (others := names & {"maximin", "minimax"}):
        raise UnreadableError(f"This gives the {others.pop()} where the {name} is asked for.")
    numbers = [_written(token) for token in tagged(_essentials(tokens, board, advice), Tag.NUMBER)]
    if not numbers:
        raise UnreadableError(f"No number is given. {advice}")
    is_for_each = tagged(tokens, Tag.BOTH) or (len(set(numbers)) < len(numbers) and "each" not in words)
    if is_for_each and board == NO_GAME:
        raise UnreadableError(f"This gives a number for each, where one in all is asked for. {advice}")
    best = min(numbers, key=lambda number: (number.places > 0, -number.places))
    if not all(number.stands_for(best.value, 1) for number in numbers):
        raise UnreadableError(f"This gives several numbers. {advice}")
    entries = {entry for row in board.game.row_payoffs for entry in row}
    if re.fullmatch(r"\([\d.,]+\)", text.strip()) and -best.value in entries and best.value not in entries:
        raise UnreadableError(f"A spreadsheet may have put brackets for a minus sign. {advice}")
    return best


def read_list(text: str, board: Board, player: Player) -> tuple[Written | None, ...]:
    """A number for each of `player`'s strategies. With labels they may come in any order, or be missing."""
    labels = board.game.labels(player)
    advice = f"Give {counted(len(labels), 'number')}, for {listed(labels)} in that order."
    tokens = without_numbering(_essentials(number_tokens(text, board, single=False), board, advice))
    items = tagged(tokens, Tag.NUMBER, Tag.STRATEGY)
    if not tagged(items, Tag.STRATEGY):
        if len(items) != len(labels):
            raise UnreadableError(f"This gives {counted(len(items), 'number')}. {advice}")
        return tuple(map(_written, items))
    given: dict[int, Written] = {}
    for label, number in labelled(items, advice):
        strategy = as_strategy_of(label, player)
        if not strategy or strategy.position in given:
            raise UnreadableError(f"{quoted(label.text)} is repeated or out of place. {advice}")
        given[strategy.position] = number
    return tuple(given.get(position) for position in range(len(labels)))


def read_payoffs(text: str, board: Board) -> tuple[Written | None, ...]:
    """Each player's payoff. In a zero-sum game one of the two will do."""
    advice = f"Give {board.owned_by(ROW)} payoff and then {board.owned_by(COLUMN)}, with a comma between them."
    is_a_pair = re.search(r"[(\[].{0,40},|\d,\d+,|-(\d+),\1(?!\d)", text[:200].replace("−", "-"))
    tokens = number_tokens(text, board, single=board.game.single_entry and not is_a_pair, positions=False)
    tokens = with_both(_with_losses(about(tokens, ("expected", "expects", "eu", "average")), advice))
    items = tagged(_essentials(tokens, board, advice), Tag.NUMBER, Tag.PLAYER, Tag.STRATEGY)
    numbers = list(map(_written, tagged(items, Tag.NUMBER)))
    if not numbers:
        raise UnreadableError(f"No payoff is given. {advice}")
    pairs: list[tuple[Player | None, Written]]
    if tagged(items, Tag.PLAYER):
        pairs = [(name.player, number) for name, number in labelled(without(items, Tag.STRATEGY), advice)]
    elif [item.tag for item in items] == [Tag.STRATEGY, Tag.NUMBER] * 2 and not board.shares_labels:
        pairs = [(label.candidates[0].player, number) for label, number in labelled(items, advice)]
    else:
        for_both = len(numbers) == 1 and tagged(tokens, Tag.BOTH)
        pairs = list(zip((*PLAYERS, None), numbers * 2 if for_both else numbers, strict=False))
    given = dict(pairs)
    if len(given) != len(pairs) or None in given or not (len(given) == 2 or board.game.zero_sum):
        raise UnreadableError(f"This does not give one payoff for each player. {advice}")
    return tuple(given.get(player) for player in PLAYERS)


def _with_losses(tokens: list[Token], advice: str) -> list[Token]:
    """`Column loses 3` and `Column pays Row 3` give Column -3."""
    kept: list[Token] = []
    losing = False
    for index, token in enumerate(tokens):
        word = token.text.lower()
        names_a_player = tag_at(tokens, index + 1) is Tag.PLAYER
        if (word == "from" and names_a_player) or (losing and token.tag is Tag.NUMBER and token.value < 0):
            raise UnreadableError(f"It is unclear who gains and who loses. {advice}")
        losing |= word == "loses" or (word == "pays" and tag_at(tokens, index - 1) is Tag.PLAYER)
        if losing and token.tag is Tag.NUMBER:
            token, losing = replace(token, value=-token.value), False
        kept += [] if losing and token.tag is Tag.PLAYER else [token]
    return kept


def number_tokens(
    text: str, board: Board, *, single: bool, positions: bool = True, in_blanks: bool = False
) -> list[Token]:
    check_limits(text)
    text = _SPELT_FRACTION.sub(lambda match: _as_fraction(match, single), text)
    plain = normalise(text)
    if _DATE.fullmatch(plain):
        raise changed_to_a_date(plain)
    decimal_comma = single or (
        not in_blanks and bool(re.search(r"\d\D{0,20}[;\n]\D{0,40}\d", plain) and not re.search(r"\d,\d+,\d", plain))
    )
    could_be_large = _largest_payoff(board) >= 1000 or board == NO_GAME
    if could_be_large and re.search(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?!\d)", plain) and decimal_comma:
        raise UnreadableError("A comma here could mark decimals or thousands. Write the number without it.")
    if re.search(r"\d ?[*·] ?\d", plain):
        raise UnreadableError("Nothing is calculated. Give the result.")
    if re.match(r"- \d.*\n- ", plain):
        raise UnreadableError("A dash here could be a bullet or a minus sign. Leave out the bullets.")
    mixed = single or bool(re.search("[,;\n]", plain))
    return without_reasons(tokens_of(text, board, decimal_comma=decimal_comma, mixed=mixed, positions=positions))


def _largest_payoff(board: Board) -> Exact:
    return max(max(payoff, -payoff) for table in board.game.tables for line in table for payoff in line)


def could_be_a_date(cell: str, board: Board) -> bool:
    """Whether a spreadsheet's cell holds what could be a count of days, and is too large for a payoff."""
    digits = re.fullmatch(r"\s*([0-9]{5})\s*", cell)
    return digits is not None and int(digits[1]) in _DATE_SERIALS and int(digits[1]) > _largest_payoff(board)


def changed_to_a_date(text: str) -> UnreadableError:
    return UnreadableError(
        f"{quoted(text.strip())} looks like a date: a spreadsheet may have changed a fraction. "
        "Check what was first typed."
    )


def _as_fraction(match: re.Match[str], single: bool) -> str:
    """`two thirds`. In a list, `2 third` may only say which one is meant."""
    count = match[1].lower()
    if count.isdecimal() and not single:
        return match[0]
    above = NUMBER_WORDS.index(count) if count in NUMBER_WORDS else 1 if count == "a" else count
    return f"{above}/{_PARTS[match[2].lower()]}"


def _essentials(tokens: list[Token], board: Board, advice: str) -> list[Token]:
    tokens = _without_working(tokens)
    # Where no entry is negative, the dash in "R1 - 3" only points.
    never_negative = board.game.single_entry and min(map(min, board.game.row_payoffs)) >= 0
    labels = (Tag.STRATEGY, Tag.EXTREME) if never_negative else ()
    tokens = without(
        [t for i, t in enumerate(tokens) if t.tag is not Tag.DASH or tag_at(tokens, i - 1) not in labels], *_PROSE
    )
    if tagged(tokens, Tag.DASH) and tagged(tokens, Tag.NUMBER) and not tagged(tokens, Tag.UNKNOWN):
        raise UnreadableError(f"A dash here could be a separator or a minus sign. {advice}")
    allow_only(tokens, _ALLOWED, board, advice)
    dangling = tagged(without(tokens, *PUNCTUATION)[-1:], Tag.AND)
    allow_only([*dangling, *(token for token in tokens if token.text == "+")], (), board, advice)
    return tokens


def _without_working(tokens: list[Token]) -> list[Token]:
    """Drop the bracket in `max(0, 3, 1) = 3`."""
    kept: list[Token] = []
    opened_at = None
    for index, token in enumerate(tokens):
        if token.tag is Tag.OPEN:
            opened_at = len(kept) if tag_at(tokens, index - 1) is Tag.EXTREME else None
        kept.append(token)
        if token.tag is Tag.CLOSE and opened_at is not None:
            if tag_at(tokens, index + 1) is Tag.EQUALS:
                kept[opened_at:] = without(kept[opened_at:], Tag.NUMBER)
            opened_at = None
    return kept


def labelled(items: Sequence[Token], advice: str) -> list[tuple[Token, Written]]:
    """Pair each number with its label. The labels may all lead, all follow, or be listed first."""
    numbers, labels = tagged(items, Tag.NUMBER), without(items, Tag.NUMBER)
    pattern = "".join("n" if item.tag is Tag.NUMBER else "l" for item in items)
    count = len(numbers)
    if pattern not in ("ln" * count, "nl" * count, "l" * count + "n" * count):
        raise UnreadableError(f"It is unclear what each number belongs to. {advice}")
    return list(zip(labels, map(_written, numbers), strict=True))


def _written(token: Token) -> Written:
    return Written(token.value, token.places)
