"""Cells of a matrix: `(R1, C2)`, `Up-Left and Down-Right`, `{R1, R2} × {C1}`, `none`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, any_of, marked, or_none, table
from grader.answers.forms import NONE, Form, menu, ticks
from grader.answers.subset import Strategies
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.owners import check_owners, name_of, with_both, with_initials_as_players, with_owners
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, Name, Tag, Token, Tokens, matches, mentions_in, refuse, tagged, without
from solver.exact import Exact
from solver.strategic.game import Cell

_JOINTS = (Tag.ARROW, Tag.DASH, Tag.SLASH, Tag.PLUS, Tag.AGAINST)
# What may stand among the names of cells, or of any other profiles.
AMONG_PROFILES = (*_JOINTS, Tag.PLAYER, Tag.NUMBER, Tag.PAYOFF, Tag.RESULT, Tag.BOTH, Tag.OTHER)

_GRAMMAR = grammar_of(*AMONG_PROFILES, Tag.TIMES, Tag.LESS, Tag.GREATER, Tag.EXCEPT, is_list=True, in_pairs=True)
_NOTHING_GOES = re.compile(
    r"(?i)(?:nothing|none|no strateg(?:y|ies)) (?:is |are |gets |can be )?(?:deleted|eliminated|removed)\.?"
)
_CELLS_OR_STRATEGIES = (
    "It is unclear whether you are listing cells or strategies. "
    "List the rows and then the columns, in the form {rows} × {columns}."
)


class NumbersGivenError(UnreadableError):
    """Numbers stand where strategies should. They may be payoffs or positions."""

    def __init__(self, numbers: Sequence[Exact]) -> None:
        super().__init__("These numbers could be payoffs, or the numbers of a row and a column.")
        self.numbers = numbers


class Cells(AnswerType[tuple[Cell, ...]], frozen=True):
    # Whether just one is asked for, so that a list of several is a hedge. A product of two sets is one answer.
    is_one: bool = False
    # Whether the answer is what survives deletion, which is written as such a product.
    is_product: bool = False
    # Whether "all" can only mean all the cells.
    takes_all: bool = True

    @property
    def options(self) -> list[Cell]:
        return self.names.pairs

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return "Name a cell by its row ({}) and then its column ({}).".format(*map(", ".join, self.names.groups))

    def claim(self, text: str) -> Claim:
        return AnswerType.claim(self, "all" if self.is_product and _NOTHING_GOES.fullmatch(text.strip()) else text)

    def parse(self, claim: Claim) -> tuple[Cell, ...]:
        if claim.is_none:
            return ()
        if claim.is_complement and not self.takes_all:
            raise UnreadableError("List the cells one by one.")
        if claim.is_complement and self.is_product and claim.tokens:
            return self._left_without(claim)
        cells = self._named_in(claim.tokens) if claim.tokens or not claim.is_complement else set()
        return tuple(sorted(set(self.options) - cells if claim.is_complement else cells))

    def _left_without(self, claim: Claim) -> tuple[Cell, ...]:
        """Where strategies are deleted, `all except Bottom and Right` leaves out a whole row and a whole column."""
        if matches("OPEN NAME COMMA? NAME CLOSE | NAME [DASH SLASH NAME] | NUMBER", claim.tokens):
            raise UnreadableError(_CELLS_OR_STRATEGIES)
        refuse(tagged(claim.tokens, Tag.NONE))
        if not (gone := Strategies(self.names).named_in(claim)):
            raise UnreadableError("Your answer does not name a strategy.")
        return tuple(cell for cell in self.options if all(cell[player] != position for player, position in gone))

    def _named_in(self, tokens: Tokens) -> set[Cell]:
        tokens = without(
            with_initials_as_players(tokens, self.names), *PROSE, Tag.RESULT, Tag.CHOOSE, Tag.OTHER, Tag.ALL
        )
        refuse(tagged(tokens, Tag.NONE))
        if not tagged(tokens, Tag.NAME):
            numbers = [token.value for token in tagged(tokens, Tag.NUMBER) if not token.text.isalpha()]
            if numbers and self.names.have_units:
                raise UnreadableError("These numbers could be payoffs, or the names of strategies without their units.")
            raise NumbersGivenError(numbers) if numbers else UnreadableError("Your answer does not name a strategy.")
        if matches("NAME [^NAME PAYOFF]* AND [^NAME PAYOFF]* $", tokens[-30:]):
            raise UnreadableError('Something seems to be missing after "and".')
        tokens = with_owners(_without_heading(_doubled(tokens)))
        if self.is_product and not self.is_one and (survivors := _survivors_listed(tokens, self.names)):
            return survivors
        answers = products_in(tokens, self.names)
        if self.is_one and len(set(answers)) > 1:
            raise UnreadableError("You gave several answers, but the question asks for only one.")
        return {cell for cells in answers for cell in cells}

    def show(self, answer: tuple[Cell, ...]) -> str:
        rows, cols = self.names.groups
        sides = [[labels[n] for n in sorted({cell[p] for cell in answer})] for p, labels in enumerate((rows, cols))]
        if self.is_product and 1 < len(answer) == len(sides[0]) * len(sides[1]):
            return " × ".join(f"{{{', '.join(side)}}}" for side in sides)
        return ", ".join(f"({rows[i]}, {cols[j]})" for i, j in answer) or NONE

    @property
    def control(self) -> Control:
        return Control("cell" if self.is_one else "survivors" if self.is_product else "cells")

    def form(self, key: Collection[Cell]) -> Form:
        if self.is_one:
            return menu([*(self.show((cell,)) for cell in self.options), NONE], self.show(tuple(key)))
        if not self.is_product:
            return ticks(self.options, key, lambda cell: self.show((cell,)))
        surviving = {Name(player, position) for cell in key for player, position in enumerate(cell)}
        return ticks([*self.names.of_group(0), *self.names.of_group(1)], surviving, self.names.text)

    @property
    def bubbles(self) -> Bubbles[tuple[Cell, ...]]:
        rows, cols = self.names.groups
        # Whether just one cell survives deletion is for the student to find.
        if self.is_one and not self.is_product:
            return or_none(marked("Fill one cell.", [table("", rows, cols, self.options, "one")]))
        return any_of([table("", rows, cols, self.options)], "cell")

    def samples(self) -> list[tuple[Cell, ...]]:
        return [(), (self.options[-1],), tuple(self.options[: len(self.names.groups[1])])][: 2 if self.is_one else 3]


def _doubled(tokens: Tokens) -> list[Token]:
    """`both Defect` and `Defect for both` are a cell. Elsewhere "both" adds nothing."""
    tokens = with_both(tokens)
    for match in reversed(matches("(?<=BOTH) NAME | NAME (?=FOR? BOTH)", tokens)):
        if len((token := tokens[match.start()]).names) > 1:
            tokens.insert(match.start(), token)
    return without(tokens, Tag.BOTH)


def _without_heading(tokens: list[Token]) -> list[Token]:
    """Drop `(Row, Column) =`."""
    for match in matches("PLAYER COMMA PLAYER", tokens)[:1]:
        if tokens[match.start()].player:
            raise UnreadableError("The players seem to be in the wrong order. Give the row player's strategy first.")
        del tokens[slice(*match.span())]
    return tokens


def _survivors_listed(tokens: Tokens, names: Names) -> set[Cell]:
    """Give the cells that a plain list of strategies leaves, as in `R1, R2, C1, C2`, or nothing if it lists cells."""
    mentions = mentions_in(tokens)
    if len(mentions) < 3 or tagged(tokens, Tag.TIMES, Tag.NUMBER):
        return set()
    are_bracketed_in_twos = 2 * len(matches("OPEN NAME COMMA? NAME CLOSE", tokens)) == len(mentions)
    if any(len(each.token.names) > 1 and each.token.player is None for each in mentions):
        # Where the players share labels, "A, B, A, B" and "{A, B}, {A, C}" could be cells or lists.
        labels = [each.token.names for each in mentions]
        are_sets = labels[:2] == labels[2:] or any(each.before and each.before[-1].text == "{" for each in mentions)
        if are_sets or not (are_bracketed_in_twos or tagged(tokens, *_JOINTS)):
            raise UnreadableError(_CELLS_OR_STRATEGIES)
        return set()
    listed = [name_of(mention.token, names) for mention in mentions]
    if sum(a.group != b.group for a, b in pairwise(listed)) > 1:
        # The players take turns, so this is a list only if none is repeated and nothing sets them off in twos.
        if are_bracketed_in_twos or len(set(listed)) < len(listed):
            return set()
        gaps = [tuple(token.text for token in mention.before) for mention in mentions[1:]]
        if len(set(gaps[:-1] if mentions[-1].preceded_by(Tag.AND) else gaps)) > 1:
            raise UnreadableError(_CELLS_OR_STRATEGIES)
    check_owners(tokens, listed, names)
    rows, cols = ([name.position for name in listed if name.group == player] for player in (0, 1))
    return set(product(rows, cols))


@dataclass
class _Item:
    """A strategy or a bracket of strategies, and the tokens that came before it."""

    before: list[Token]
    strategies: list[Token]


def products_in(tokens: Tokens, names: Names) -> list[tuple[Cell, ...]]:
    """Give each pair, or product of two sets, in the order written."""
    items = _items(tokens)[::-1]
    answers: list[tuple[Cell, ...]] = []
    while items:
        first = items.pop().strategies
        is_product = bool(items and tagged(items[-1].before, Tag.TIMES))
        if is_product or (items and len(first) == 1):
            second = items.pop()
            if tagged(second.before, Tag.NUMBER) or (len(second.strategies) > 1 and not is_product):
                raise UnreadableError("It is unclear which strategies go together. Put each pair in brackets.")
            sides = ({token.names: token for token in side}.values() for side in (first, second.strategies))
            answers.append(tuple(_cell(a, b, names) for a, b in product(*sides)))
        elif len(first) % 2:
            raise UnreadableError("One of your strategies is not paired with a strategy of the other player.")
        else:
            answers += [(_cell(a, b, names),) for a, b in zip(first[::2], first[1::2], strict=True)]
    return answers


def _items(tokens: Tokens) -> list[_Item]:
    """The strategies of an innermost bracket form one item. Any other strategy is an item by itself."""
    items: list[_Item] = []
    gap: list[Token] = []
    opened_at: int | None = None
    for token in tokens:
        if token.tag is Tag.NAME:
            items.append(_Item(gap, [token]))
            gap = []
            continue
        gap.append(token)
        if token.tag in (Tag.OPEN, Tag.LESS):
            opened_at = len(items)
        elif token.tag in (Tag.CLOSE, Tag.GREATER) and opened_at is not None:
            inside = items[opened_at:]
            if inside and not any(tagged(item.before, Tag.NUMBER, Tag.TIMES) for item in inside[1:]):
                items[opened_at:] = [_Item(inside[0].before, [item.strategies[0] for item in inside])]
            opened_at = None
    return items


def _cell(first: Token, second: Token, names: Names) -> Cell:
    """Row's strategy comes first, unless the labels or the players' names say otherwise."""
    for pair in ((first, second), (second, first)):
        row, column = pair[0].name_in(0), pair[1].name_in(1)
        if row and column and not any(t.beside_player and t.player != player for player, t in enumerate(pair)):
            return row.position, column.position
    one, other = (names.label(name_of(token, names, 0)) for token in (first, second))
    raise UnreadableError(f"{one} and {other} are not a row and a column.")
