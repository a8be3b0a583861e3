"""Best responses: `R2 against C1`, `if C1 then R2`, `C1: R1, R2`, or each player's starred cells."""

from dataclasses import replace
from itertools import pairwise

from grader.board import Board
from grader.reading.cells import products_in
from grader.reading.errors import UnreadableError
from grader.reading.lexer import Token, tokens_of
from grader.reading.links import Mention, mentions_in
from grader.reading.owners import for_each_player, strategy_in, with_owners
from grader.reading.phrases import (
    PUNCTUATION,
    allow_only,
    tagged,
    without,
    without_numbering,
)
from grader.reading.vocabulary import Tag
from solver.strategic.game import Cell, Player

Star = tuple[Player, Cell]

_POINTERS = (Tag.ARROW, Tag.COLON, Tag.EQUALS, Tag.THEN)
_ALLOWED = {Tag.STRATEGY, Tag.AGAINST, Tag.AND, Tag.SLASH, *_POINTERS, *PUNCTUATION}
_ADVICE = 'Write each best response as "X against Y", with semicolons between them.'


def read_responses(text: str, board: Board) -> tuple[Star, ...]:
    tokens = without_numbering(without(tokens_of(text, board), Tag.FILLER, Tag.QUALIFIER, Tag.CHOOSE, Tag.ALSO))
    return tuple(sorted({star for each in for_each_player(tokens) for star in _read(with_owners(each), board)}))


def _read(tokens: list[Token], board: Board) -> set[Star]:
    allow_only(tokens, _ALLOWED, board, _ADVICE)
    mentions = mentions_in(tokens)
    if not mentions:
        raise UnreadableError(f"No strategy is named. {_ADVICE}")
    if not tagged(tokens, Tag.AGAINST) and not any(m.followed_by(*_POINTERS) for m in mentions[:1]):
        return _starred_cells(tokens, board)
    stars: set[Star] = set()
    for responses, givens in (claim for sentence in _sentences(mentions) for claim in _claims(sentence)):
        # Under "Row:", the pair in "R1 → C2" could be a claim about either player.
        given, response = givens[0].token, responses[0].token
        headed_by_given = [strategy.player for strategy in given.candidates] == [given.player]
        if headed_by_given and not response.beside_player and not tagged(tokens, Tag.AGAINST):
            raise UnreadableError(f"It is unclear which strategy answers which. {_ADVICE}")
        stars |= {_star(one, other, board) for one in _distinct(responses) for other in _distinct(givens)}
    return stars


def _distinct(mentions: list[Mention]) -> list[Token]:
    return list({replace(mention.token, text=""): mention.token for mention in mentions}.values())


def _starred_cells(tokens: list[Token], board: Board) -> set[Star]:
    """As in `Row: (R2, C1), (R1, C2); Column: (R1, C1), (R2, C2)`."""
    strategies = tagged(tokens, Tag.STRATEGY)
    if not tagged(tokens, Tag.OPEN, Tag.DASH, Tag.SLASH) or any(token.player is None for token in strategies):
        raise UnreadableError(f"It is unclear which strategy answers which. {_ADVICE}")
    cells = products_in(tokens, board)
    owners = [token.player for token in strategies[::2]]
    return {(p, pair[0]) for p, pair in zip(owners, cells, strict=False) if p is not None}


def _sentences(mentions: list[Mention]) -> list[list[Mention]]:
    sentences: list[list[Mention]] = []
    for mention in mentions:
        if not sentences or mention.preceded_by(Tag.STOP):
            sentences.append([])
        sentences[-1].append(mention)
    return sentences


def _claims(sentence: list[Mention]) -> list[tuple[list[Mention], list[Mention]]]:
    """Each claim's responses, and the strategies that they answer."""
    opens_with_given = sentence[0].preceded_by(Tag.AGAINST)
    if opens_with_given:
        starts = [index for index, mention in enumerate(sentence) if mention.preceded_by(Tag.AGAINST)]
        clauses = [sentence[start:end] for start, end in pairwise([*starts, len(sentence)])]
        if all(len(clause) > 1 for clause in clauses):
            return [_split_after_givens(clause) for clause in clauses]
    response_first = any(mention.preceded_by(Tag.AGAINST) for mention in sentence[1:])
    link = (Tag.AGAINST,) if response_first else _POINTERS
    cuts = [index for index in range(1, len(sentence)) if sentence[index].preceded_by(*link)]
    if not cuts or (opens_with_given and response_first):
        raise UnreadableError(f"It is unclear which strategy answers which. {_ADVICE}")
    runs = [sentence[start:end] for start, end in pairwise([0, *cuts, len(sentence)])]
    sides = [runs[0], *(side for run in runs[1:-1] for side in _split_between_claims(run)), runs[-1]]
    pairs = zip(sides[::2], sides[1::2], strict=True)
    return [(left, right) if response_first else (right, left) for left, right in pairs]


def _split_after_givens(clause: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    cut = _change_of_player(clause) or next(
        (index for index in range(1, len(clause)) if not clause[index].preceded_by(Tag.AND)), 1
    )
    return clause[cut:], clause[:cut]


def _split_between_claims(run: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    """Where one claim ends and the next begins, as in the middle of `R1 against C1, R2 against C2`."""
    commas = [index for index in range(1, len(run)) if run[index].preceded_by(Tag.COMMA)]
    cut = 1 if len(run) == 2 else _change_of_player(run) or (commas[0] if len(commas) == 1 else 0)
    if not cut:
        raise UnreadableError(f"It is unclear which strategy answers which. {_ADVICE}")
    return run[:cut], run[cut:]


def _change_of_player(run: list[Mention]) -> int:
    owners = [{strategy.player for strategy in mention.token.candidates} for mention in run]
    return next((index for index in range(1, len(run)) if not owners[index] & owners[index - 1]), 0)


def _star(response: Token, given: Token, board: Board) -> Star:
    if len(given.candidates) == 1:
        responder: Player | None = given.candidates[0].player.other
    elif given.beside_player and given.player is not None and not response.beside_player:
        responder = given.player.other
    else:
        responder = None
    own = strategy_in(response, board, responder)
    other = strategy_in(given, board, own.player.other)
    if own.player is other.player:
        names = f"{board.strategy(own)} and {board.strategy(other)}"
        raise UnreadableError(f"{names} belong to one player, so neither answers the other. {_ADVICE}")
    return own.player, own.against(other.position)
