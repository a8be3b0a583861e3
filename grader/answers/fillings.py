"""The numbers of a whole game: a matrix cell by cell or row by row, and a tree's lettered leaves and chances."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby, islice, product
from typing import NamedTuple

from msgspec.structs import replace

from grader.answers import forms
from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles
from grader.answers.layouts import are_paired, as_slashed_pairs, as_two_matrices, with_other_labels, without_rules
from grader.answers.number import SAMPLES
from grader.answers.number_grids import numbers_by_place
from grader.answers.vector import Filling
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import check_limits
from grader.reading.numbers import Notation, Written, in_digits
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, Tag, Token, Tokens, dropped, matches, refuse, tagged, without
from grader.reading.working import written
from inputs.phrasing import counted, quoted
from solver.exact import Exact
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, numbered_labels

_JOINTS = (Tag.ARROW, Tag.DASH, Tag.SLASH, Tag.AGAINST)
_GRAMMAR = grammar_of(
    *_JOINTS, Tag.NAME, Tag.PLAYER, Tag.WORKING, Tag.PAYOFF, Tag.RESULT, subject=Tag.NUMBER, is_list=True
)
_UNCLEAR = "It is unclear where each number belongs."


class _Entry(NamedTuple):
    """Some names, and the numbers that they stand beside."""

    names: list[Token]
    numbers: list[Token]


def _entries(tokens: Tokens) -> list[_Entry]:
    """The names either all lead or all follow. A number knows its player, if one is named just before it."""
    tokens = without(tokens, *PROSE, Tag.WORKING, Tag.PAYOFF, Tag.RESULT, Tag.CHOOSE)
    tokens = dropped("(?<=NAME) [DASH SLASH] (?=NAME) | (?<=PLAYER) SLASH (?=PLAYER)", tokens)
    if tagged(tokens, Tag.DASH):
        raise UnreadableError(
            "It is unclear whether a dash is a minus sign. "
            "Put a colon after each name, and use a dash only for a negative number."
        )
    refuse(tagged(tokens, Tag.NONE, Tag.ALL, Tag.SLASH))
    if matches("NUMBER [COLON EQUALS ARROW] OPEN? NUMBER | NUMBER CLOSE [COLON EQUALS ARROW] OPEN? NUMBER", tokens):
        raise UnreadableError(_UNCLEAR)
    for match in reversed(matches("NUMBER FOR PLAYER", tokens)):
        tokens[slice(*match.span())] = tokens[match.end() - 1], tokens[match.start()]
    if matches("PLAYER PLAYER NUMBER | PLAYER $", tokens := tagged(tokens, Tag.NAME, Tag.NUMBER, Tag.PLAYER)):
        raise UnreadableError(_UNCLEAR)
    owned = [
        token._replace(player=before.player if before and before.tag is Tag.PLAYER else None)
        for before, token in zip([None, *tokens], tokens, strict=False)
        if token.tag is not Tag.PLAYER
    ]
    runs = [list(run) for _, run in groupby(owned, lambda token: token.tag)]
    if not tagged(owned, Tag.NUMBER):
        raise UnreadableError("Your answer does not contain a number.")
    if len(runs) == 1:
        return [_Entry([], runs[0])]
    if len(runs) % 2:
        raise UnreadableError(_UNCLEAR)
    names, numbers = (runs[::2], runs[1::2]) if owned[0].tag is Tag.NAME else (runs[1::2], runs[::2])
    return list(map(_Entry, names, numbers))


def _shared_out(numbers: Sequence[Token], places: int, widths: Sequence[int]) -> list[tuple[Written, ...]]:
    """Give each place as many numbers as the others. Under each player's name may stand all that she gets."""
    width, rest = divmod(len(numbers), places)
    if rest or width not in widths:
        raise UnreadableError(f"You gave {counted(len(numbers), 'number')} instead of {places * widths[0]}.")
    values, owners = list(map(written, numbers)), [number.player for number in numbers]
    starts = {index: owner for index, owner in enumerate(owners) if owner is not None}
    if width == 2 and starts in ({0: ROW, places: COLUMN}, {0: COLUMN, places: ROW}):
        pairs = zip(values[:places], values[places:], strict=True)
        return [pair if starts[0] == ROW else pair[::-1] for pair in pairs]
    if starts and owners != [*PLAYERS[:width]] * places and (width, starts) != (1, {0: ROW}):
        raise UnreadableError("It is unclear which player gets which payoff.")
    return [tuple(values[start : start + width]) for start in range(0, len(values), width)]


class _Numbers(AnswerType[Filling], frozen=True):
    """A place may be given one payoff where two belong. That is read, and marked as the slip that it is."""

    has_amounts = True

    @property
    def places(self) -> dict[str, int]:
        """How many numbers belong in each place, by its name."""
        raise NotImplementedError

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    def reading(self, text: str) -> tuple[Claim, Filling]:
        """Where the layout could be meant in another way, the reading is tentative."""
        check_limits(text)
        if rewritten := self._in_usual_layout(text):
            with suppress(UnreadableError):
                claim, filling = AnswerType.reading(self, rewritten)
                return claim._replace(is_tentative=True), filling
        claim, filling = AnswerType.reading(self, text)
        return claim._replace(is_tentative=claim.is_tentative or self._is_loose(claim, filling)), filling

    def _in_usual_layout(self, text: str) -> str | None:
        pairs = list(self.places.values()).count(2)
        return as_slashed_pairs(text, pairs) if pairs else None

    def _is_loose(self, claim: Claim, filling: Filling) -> bool:
        """Tell whether numbers were taken for pairs only because of their order."""
        if max(self.places.values()) == 1 or not any(numbers and len(numbers) == 2 for numbers in filling):
            return False
        runs = (numbers for _, numbers in _entries(claim.tokens) if all(each.player is None for each in numbers))
        return any(len(numbers) > 2 and not are_paired(numbers, claim.tokens) for numbers in runs)

    def claim(self, text: str) -> Claim:
        return self._claim(text, self.names)

    def _claim(self, text: str, names: Names) -> Claim:
        check_limits(text)
        text = text.replace(" / ", "; ") if "," in text else text
        text = in_digits(without_rules(text), is_one=False)
        if re.search(r"\d,0\d\d", text):
            raise UnreadableError(
                "A comma in your answer could mark thousands. "
                "Write 1000 and not 1,000, and put a space after a comma between two numbers."
            )
        numbers_rows = bool(re.search(r"(?i)\b(?:row|col|column) ?\d{1,2}\)? ?[:=]", text))
        return claim_in(text, names, self.grammar, Notation(positions=numbers_rows))

    def show(self, answer: Sequence[Sequence[object] | None]) -> str:
        filled = zip(self.places, answer, strict=True)
        return "; ".join(f"{name}: {', '.join(map(str, numbers))}" for name, numbers in filled if numbers)

    def form(self, key: Sequence[Sequence[Exact]]) -> forms.Form:
        whose = [f"{self.names.owned_by(player)} payoff" for player in PLAYERS]
        return forms.Form(
            tuple(
                forms.Number(name, number, whose[player] if len(numbers) > 1 else "")
                for name, numbers in zip(self.places, key, strict=True)
                for player, number in enumerate(numbers)
            )
        )

    @property
    def bubbles(self) -> Bubbles[Filling]:
        whose = [f"{self.names.owned_by(player)} payoff" for player in PLAYERS]
        return numbers_by_place({name: whose if width > 1 else [""] for name, width in self.places.items()})

    def samples(self) -> list[Filling]:
        numbers = [*SAMPLES, Written(Fraction(1, 2))] * len(self.places) * 2
        starts = (iter(numbers[start:]) for start in range(3))
        return [tuple(tuple(islice(each, width)) for width in self.places.values()) for each in starts]


class Grid(_Numbers, frozen=True):
    """The payoffs in each cell. A zero-sum matrix has `width` 1, though an answer may add the other player's loss."""

    width: int = 2

    @property
    def places(self) -> dict[str, int]:
        return {f"({row}, {col})": self.width for row, col in product(*self.names.groups)}

    @property
    def advice(self) -> str:
        each = "one number" if self.width == 1 else "two payoffs"
        return f'Give {each} for each cell, row by row or by name, as in "{next(iter(self.places))}: ...".'

    def _in_usual_layout(self, text: str) -> str | None:
        rows, cols = map(len, self.names.groups)
        both = as_two_matrices(text, self.names.players, rows, cols) if self.width == 2 else None
        return both or _Numbers._in_usual_layout(self, text)

    def claim(self, text: str) -> Claim:
        """Where labels are amounts such as $2, they could be payoffs. They then count only as headings."""
        rows, cols = self.names.groups
        if not re.search("[$£€¥%]", "".join((*rows, *cols))):
            return self._claim(text, self.names)
        check_limits(text)
        numbered = numbered_labels("R", len(rows)), numbered_labels("C", len(cols))
        text = with_other_labels(text, self.names.groups, numbered, self.names.players)
        return self._claim(text, replace(self.names, groups=numbered))

    def parse(self, claim: Claim) -> Filling:
        rows = range(len(self.names.groups[ROW]))
        cols, entries = self._under_headings(_entries(claim.tokens))
        given: dict[Cell, tuple[Written, ...]] = {}
        row: int | None = None
        is_halved = False
        for names, numbers in entries:
            if len(names) == 2:
                cells = [self._cell(*names)]
                row = cells[0][ROW]
            elif not names:
                cells = list(product(rows, cols))
            elif len(names) > 2:
                raise UnreadableError(_UNCLEAR)
            elif (column := _place(names[0], COLUMN)) is not None and row is not None and len(numbers) == self.width:
                cells = [(row, column)]  # as in "Up: Left 3, 3; Right 0, 5"
            elif (line := _place(names[0], ROW)) is not None:
                cells, row = [(line, j) for j in cols], None
            elif column is not None:
                cells, row = [(i, column) for i in rows], None
            else:
                raise UnreadableError(_UNCLEAR)
            shares = _shared_out(numbers, len(cells), (self.width, 3 - self.width))
            is_halved |= len(shares[0]) < self.width and len(cells) > 1
            if given.keys() & cells:
                raise UnreadableError("You gave the same cell twice.")
            given.update(zip(cells, shares, strict=True))
        # A list with half the numbers is one player's payoffs only if it could not be half the cells.
        if is_halved and (len(given) < len(rows) * len(cols) or re.search(r"\d ?\)", claim.text)):
            raise UnreadableError("Some numbers are missing, and it is unclear which.")
        if self.width == 1 and any(sum(n.value for n in numbers) for numbers in given.values() if len(numbers) > 1):
            raise UnreadableError(f"The game is zero-sum, so each cell has only {self.names.owned_by(ROW)} payoff.")
        return tuple(given[cell][: self.width] if cell in given else None for cell in product(rows, sorted(cols)))

    def _under_headings(self, entries: list[_Entry]) -> tuple[list[int], list[_Entry]]:
        """Give the columns in the order of their labels at the top of a table, and the rest of the table."""
        (names, numbers), columns = entries[0], list(range(len(self.names.groups[COLUMN])))
        headed = [place for name in names[: len(columns)] if (place := _place(name, COLUMN)) is not None]
        has_rows = sorted(headed) == columns and len(names) == len(columns) + 1
        if has_rows or (headed == columns and len(entries) == 1 and len(numbers) > 2):
            return headed, [_Entry(names[len(columns) :], numbers), *entries[1:]]
        return columns, entries

    def _cell(self, first: Token, second: Token) -> Cell:
        for one, other in ((first, second), (second, first)):
            if (row := _place(one, ROW)) is not None and (column := _place(other, COLUMN)) is not None:
                return row, column
        raise UnreadableError(f"{quoted(first.text)} and {quoted(second.text)} are not a row and a column.")

    @property
    def control(self) -> Control:
        return Control("grid", (*self.names.groups, self.names.players[: self.width]), lines=0)


def _place(token: Token, player: int) -> int | None:
    """Give the position among a player's strategies of the one that is named, if it can be hers."""
    name = token.name_in(player) if token.player in (None, player) else None
    return name.position if name else None


class Lettered(_Numbers, frozen=True):
    """Two payoffs for each name, but one number for each of the last few, which stand for `chances`."""

    chances: int = 0

    @property
    def places(self) -> dict[str, int]:
        labels = self.names.groups[0]
        return {label: 2 if position < len(labels) - self.chances else 1 for position, label in enumerate(labels)}

    @property
    def advice(self) -> str:
        chances = " and a probability for each branch of a chance move" if self.chances else ""
        return f'Give two payoffs for each leaf{chances}. Write the name first, as in "{self.names.groups[0][0]}: ...".'

    def _is_loose(self, claim: Claim, filling: Filling) -> bool:
        """With no names, the chances might not be the last numbers."""
        return bool(self.chances and not tagged(claim.tokens, Tag.NAME)) or _Numbers._is_loose(self, claim, filling)

    def parse(self, claim: Claim) -> Filling:
        widths = list(self.places.values())
        leaves = len(widths) - self.chances
        given: dict[int, tuple[Written, ...]] = {}
        for names, numbers in _entries(claim.tokens):
            if not names:
                # Without names, the chances have to be there and come last.
                if len(numbers) != sum(widths):
                    raise UnreadableError(f"You gave {counted(len(numbers), 'number')} instead of {sum(widths)}.")
                chances = [(written(number),) for number in numbers[2 * leaves :]]
                if not all(0 <= chance.value <= 1 for (chance,) in chances):
                    raise UnreadableError("It is unclear which numbers are the probabilities.")
                return (*_shared_out(numbers[: 2 * leaves], leaves, (2,)), *chances)
            if len(names) > 1:
                raise UnreadableError(_UNCLEAR)
            if (place := names[0].names[0].position) in given:
                raise UnreadableError(f"{quoted(names[0].text)} is given twice.")
            (given[place],) = _shared_out(numbers, 1, (widths[place], 1))
        return tuple(map(given.get, range(len(widths))))

    @property
    def control(self) -> Control:
        return Control("slots", (tuple(self.places),), lines=3)
