"""Whose a strategy is, where the labels alone do not tell."""

from collections.abc import Sequence
from dataclasses import replace

from grader.board import Board
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token
from grader.reading.phrases import tag_at, tagged, without
from grader.reading.vocabulary import Tag
from inputs.phrasing import listed, quoted
from solver.strategic.game import COLUMN, PLAYERS, ROW, Player, Strategy


def with_initials_as_players(tokens: Sequence[Token]) -> list[Token]:
    """In `R: Middle` and `Middle for R`, the letter is a player even if a label fits it."""
    initials = {"r": ROW, "c": COLUMN}
    return [
        Token(Tag.PLAYER, token.text, player=initials[token.text.lower()])
        if token.text.lower() in initials and (tag_at(tokens, i + 1) is Tag.COLON or tag_at(tokens, i - 1) is Tag.FOR)
        else token
        for i, token in enumerate(tokens)
    ]


def with_both(tokens: Sequence[Token]) -> list[Token]:
    """Read `Row and Column` as `both`."""
    kept: list[Token] = []
    for token in tokens:
        is_pair = token.tag is Tag.PLAYER and [each.tag for each in kept[-2:]] == [Tag.PLAYER, Tag.AND]
        # In "3 for Row and Column gets 4", each name has its own claim.
        if is_pair and (tag_at(kept, len(kept) - 3) is not Tag.FOR or token is tokens[-1]):
            kept[-2:] = [Token(Tag.BOTH, "both")]
        else:
            kept.append(token)
    return kept


def for_each_player(tokens: Sequence[Token]) -> list[list[Token]]:
    """`Cooperate for both` is a claim about each player. Beside labels that are not shared, "both" adds nothing."""
    tokens = with_both(tokens)
    shared = [len(token.candidates) > 1 for token in tagged(tokens, Tag.STRATEGY)]
    if not any(shared) or not tagged(tokens, Tag.BOTH):
        return [without(tokens, Tag.BOTH)]
    if not all(shared) or tagged(tokens, Tag.PLAYER):
        raise UnreadableError('It is unclear what "both" covers. Answer for one player and then for the other.')
    return [[Token(Tag.PLAYER, "", player=player), *without(tokens, Tag.BOTH)] for player in PLAYERS]


def with_owners(tokens: Sequence[Token]) -> list[Token]:
    """Move players' names into the strategies and the "none"s that they belong to. Filler must be gone."""
    kept: list[Token] = []
    player: Player | None = None
    named_at = -1
    skip = -1
    for index, token in enumerate(tokens):
        if index == skip:
            continue
        if token.tag is Tag.PLAYER and _follows_its_strategy(tokens, index):
            skip = index + 1 if kept.pop().tag is Tag.OPEN else -1
            kept[-1] = replace(kept[-1], player=token.player, beside_player=True)
        elif token.tag is Tag.PLAYER:
            player, named_at = token.player, len(kept)
        elif token.tag in (Tag.STRATEGY, Tag.NONE):
            between = kept[named_at : named_at + 3]
            beside = named_at >= 0 and not without(between, Tag.COLON, Tag.EQUALS, Tag.DASH, Tag.ARROW)
            if beside:
                del kept[named_at:]
            kept.append(replace(token, player=player, beside_player=beside))
        else:
            kept.append(token)
    return without(kept, Tag.FOR)


def _follows_its_strategy(tokens: Sequence[Token], index: int) -> bool:
    """As in `Pay (Row)` and `Pay for Row`."""
    before, after = tag_at(tokens, index - 1), tag_at(tokens, index + 1)
    if tag_at(tokens, index - 2) not in (Tag.STRATEGY, Tag.NONE):
        return False
    if before is Tag.OPEN:
        return after is Tag.CLOSE
    return before in (Tag.FOR, Tag.BY) and after not in (Tag.STRATEGY, Tag.COLON)


def check_owners(tokens: Sequence[Token], board: Board) -> None:
    """A name covers the labels after it in its clause, or with `for` or in brackets, the labels before it."""
    owners: dict[int, Player | None] = {}
    owner: Player | None = None
    run: list[int] = []
    for index, token in enumerate(tokens):
        if token.tag is Tag.PLAYER and _follows_its_strategy(tokens, index):
            owners |= dict.fromkeys(run, token.player)
            owner = None
        elif token.tag is Tag.PLAYER:
            # "(Row, Column) = (A, D)" and "Row and Column play A and D" give an order, and no owner.
            is_second = tag_at(tokens, index - 2) is Tag.PLAYER and tokens[index - 1].tag in (Tag.COMMA, Tag.AND)
            owner = None if is_second else token.player
            if is_second:
                first = next((i for i in range(index, len(tokens)) if tokens[i].tag is Tag.STRATEGY), None)
                owners |= {} if first is None else {first: tokens[index - 2].player}
        elif token.tag is Tag.STRATEGY and tag_at(tokens, index - 1) is not Tag.AGAINST:
            owners.setdefault(index, owner)
            run = [*run, index] if tag_at(tokens, index - 1) is Tag.STRATEGY else [index]
        elif token.tag in (Tag.STOP, Tag.THEN, Tag.ARROW, Tag.CLOSE, Tag.PAYOFF):
            owner = None
    for index, player in owners.items():
        _check_owner(tokens[index], player, board)


def check_named_owners(tokens: Sequence[Token], board: Board) -> None:
    """Refuse `Row: C3`, among tokens that have passed through `with_owners`."""
    for token in tagged(tokens, Tag.STRATEGY):
        _check_owner(token, token.player if token.beside_player else None, board)


def _check_owner(token: Token, player: Player | None, board: Board) -> None:
    if player is not None and not as_strategy_of(token, player):
        raise UnreadableError(f"{quoted(token.text)} is not {board.owned_by(player)} to choose. Check whose each is.")


def as_strategy_of(token: Token, player: Player | None) -> Strategy | None:
    return next((strategy for strategy in token.candidates if strategy.player is player), None)


def strategy_in(token: Token, board: Board, assume: Player | None = None) -> Strategy:
    """The strategy that `token` names. A label that both players use needs an owner."""
    if len(token.candidates) == 1:
        return token.candidates[0]
    strategy = as_strategy_of(token, token.player if token.beside_player or assume is None else assume)
    if strategy is None:
        examples = (f'"{board.owned_by(s.player)} {board.game.label(s)}"' for s in token.candidates)
        raise UnreadableError(f"{quoted(token.text)} fits a strategy of each player. Write {listed(examples, 'or')}.")
    return strategy
