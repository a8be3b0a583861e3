"""Strategy profiles and sets of them: `(R1, C2)`, `Up-Left and Down-Right`, `{R1, R2} × {C1}`, `none`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from grader.board import Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token, tokens_of
from grader.reading.links import mentions_in
from grader.reading.owners import as_strategy_of, strategy_in, with_both, with_initials_as_players, with_owners
from grader.reading.phrases import (
    PUNCTUATION,
    about,
    allow_only,
    says_none,
    tag_at,
    tagged,
    without,
    without_numbering,
    without_reasons,
)
from grader.reading.vocabulary import Tag
from solver.exact import Exact
from solver.strategic.game import COLUMN, ROW, Cell

_SEPARATORS = {Tag.AND, Tag.THEN, Tag.ARROW, Tag.SLASH, Tag.AGAINST, Tag.LESS, Tag.GREATER, *PUNCTUATION}
_ALLOWED = {Tag.STRATEGY, Tag.NUMBER, Tag.PAYOFF, Tag.TIMES, *_SEPARATORS}


class NumbersGivenError(UnreadableError):
    """Numbers stand where strategies should. They may be payoffs or positions."""

    def __init__(self, hint: str, numbers: Sequence[Exact]) -> None:
        super().__init__(hint)
        self.numbers = numbers


@dataclass
class _Item:
    """A strategy or a bracket of strategies, and the tokens that came before it."""

    before: list[Token]
    strategies: list[Token] = field(default_factory=list)


def read_cells(
    text: str, board: Board, *, just_one: bool = False, all_allowed: bool = False, words: Collection[str] = ()
) -> tuple[Cell, ...]:
    """With `just_one`, a list of several is refused as a hedge. A product of two sets is one answer."""
    tokens = without_reasons(about(with_initials_as_players(tokens_of(text, board)), words))
    if says_none(_without_levels(tokens), Tag.RESULT):
        return ()
    says_all = any(token.text.lower() in ("all", "every", "everything") for token in tokens)
    if all_allowed and says_all and not without(tokens, Tag.FILLER, Tag.RESULT, Tag.STOP):
        return tuple(board.game.cells)
    tokens = _doubled(without(tokens, Tag.FILLER, Tag.QUALIFIER, Tag.RESULT, Tag.CHOOSE, Tag.ALSO))
    if not tagged(tokens, Tag.STRATEGY):
        raise _no_strategies(tokens, board)
    tokens = with_owners(_without_heading(without_numbering(tokens), board))
    allow_only(tokens, _ALLOWED, board, _advice(board))
    last = mentions_in(tokens)[-1]
    if last.followed_by(Tag.AND) and not last.followed_by(Tag.PAYOFF):
        raise UnreadableError(f'Nothing is named after "and". {_advice(board)}')
    answers = products_in(tokens, board)
    if just_one and len(set(answers)) > 1:
        raise UnreadableError(f"This gives several answers. {_advice(board)} Give just one.")
    return tuple(sorted({cell for cells in answers for cell in cells}))


def _without_levels(tokens: list[Token]) -> list[Token]:
    """Drop the working in `none (maximin 0 < minimax 2)`."""
    comparing = {Tag.EXTREME, Tag.LESS, Tag.GREATER}
    if not tagged(tokens, *comparing):
        return tokens
    return [token for token in without(tokens, Tag.NUMBER, *comparing) if token.text not in ("≠", "!=")]


def _doubled(tokens: list[Token]) -> list[Token]:
    """`both Defect` and `Defect for both` are a cell. Elsewhere "both" adds nothing."""
    tokens = with_both(tokens)
    result = []
    for index, token in enumerate(tokens):
        beside = (tag_at(tokens, index - 1), tag_at(tokens, index + 1 + (tag_at(tokens, index + 1) is Tag.FOR)))
        result += [token] * (2 if len(token.candidates) > 1 and Tag.BOTH in beside else 1)
    return without(result, Tag.BOTH)


def products_in(tokens: Sequence[Token], board: Board) -> list[tuple[Cell, ...]]:
    """Each pair, or product of two sets, in the order written."""
    items, after = _items(tokens)
    answers: list[tuple[Cell, ...]] = []
    gaps = []
    index = 0
    while index < len(items):
        item, following = items[index], items[index + 1] if index + 1 < len(items) else None
        if following and (tagged(following.before, Tag.TIMES) or len(item.strategies) == 1):
            if tagged(following.before, Tag.NUMBER) or (
                len(following.strategies) > 1 and not tagged(following.before, Tag.TIMES)
            ):
                raise UnreadableError(f"The strategies could not be paired up. {_advice(board)}")
            found = [tuple(_cell(a, b, board) for a in _distinct(item) for b in _distinct(following))]
            index += 2
        elif len(item.strategies) % 2:
            raise UnreadableError(f"A strategy has no partner. {_advice(board)}")
        else:
            pairs = zip(item.strategies[::2], item.strategies[1::2], strict=True)
            found = [(_cell(a, b, board),) for a, b in pairs]
            index += 1
        gaps += [item.before] + [[]] * (len(found) - 1)
        answers += found
    for number, gap in enumerate([*gaps, after]):
        _check_numbers(gap, number, answers, board)
    return answers


def _distinct(item: _Item) -> list[Token]:
    return list({token.candidates: token for token in item.strategies}.values())


def _items(tokens: Sequence[Token]) -> tuple[list[_Item], list[Token]]:
    """The strategies of an innermost bracket form one item. Any other strategy is an item by itself."""
    items: list[_Item] = []
    gap: list[Token] = []
    opened_at: int | None = None
    for token in tokens:
        if token.tag is Tag.STRATEGY:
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
    return items, gap


def _cell(first: Token, second: Token, board: Board) -> Cell:
    """Row's strategy comes first, unless the labels or the players' names say otherwise."""
    for of_row, of_column in ((first, second), (second, first)):
        row, column = as_strategy_of(of_row, ROW), as_strategy_of(of_column, COLUMN)
        misnamed = (of_row.beside_player and of_row.player is COLUMN) or (
            of_column.beside_player and of_column.player is ROW
        )
        if row and column and not misnamed:
            return row.position, column.position
    one, other = (board.game.label(strategy_in(token, board, ROW)) for token in (first, second))
    raise UnreadableError(f"{one} and {other} are not a row and a column. {_advice(board)}")


def _check_numbers(gap: list[Token], number: int, answers: list[tuple[Cell, ...]], board: Board) -> None:
    """Numbers between cells may count them or give their payoffs. Others could be a second answer."""
    # "One is (U, L), the other..." counts nothing.
    numbers = [token for token in tagged(gap, Tag.NUMBER) if token.text.lower() != "one"]
    values = tuple(token.value for token in numbers)
    if not values or (number == 0 and values == (len(answers),)):
        return
    announced = tagged(gap[: gap.index(numbers[0])], Tag.PAYOFF, Tag.EQUALS)
    if announced and len(values) <= 2:
        return
    beside = [board.game.payoffs(cells[0]) for cells in answers[max(number - 1, 0) : number + 1]]
    shown = [pair[:1] if board.game.zero_sum and len(values) == 1 else pair for pair in beside]
    of_all = len(values) == 2 * len(answers) and values == tuple(x for c in answers for x in board.game.payoffs(c[0]))
    if values not in shown and not of_all:
        raise UnreadableError(f"The numbers beside the strategies could not be read. {_advice(board)}")


def _without_heading(tokens: list[Token], board: Board) -> list[Token]:
    """Drop `(Row, Column) =`."""
    for index in range(len(tokens) - 2):
        if [tag_at(tokens, index + step) for step in range(3)] == [Tag.PLAYER, Tag.COMMA, Tag.PLAYER]:
            if tokens[index].player is not ROW:
                raise UnreadableError(_advice(board))
            return tokens[:index] + tokens[index + 3 :]
    return tokens


def _no_strategies(tokens: list[Token], board: Board) -> UnreadableError:
    allow_only(tokens, {Tag.PLAYER, Tag.FOR, *_ALLOWED}, board, _advice(board))
    numbers = [token.value for token in tagged(tokens, Tag.NUMBER) if not token.text.isalpha()]
    if numbers:
        return NumbersGivenError(f"Numbers could be payoffs or positions. {_advice(board)}", numbers)
    return UnreadableError(f"No strategy is named. {_advice(board)}")


def _advice(board: Board) -> str:
    rows, cols = (", ".join(board.game.labels(player)) for player in (ROW, COLUMN))
    return f"Name a cell by its row ({rows}) and then its column ({cols})."
