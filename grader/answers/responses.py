"""Best responses: `R2 against C1`, `if C1 then R2`, `C1: R1, R2`, or each player's starred cells."""

from collections.abc import Collection
from itertools import pairwise, product

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, marked, table
from grader.answers.cells import products_in
from grader.answers.forms import Form, ticks
from grader.answers.subset import as_strategy
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.owners import for_each_player, name_of, with_owners
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, Mention, Tag, Token, mentions_in, refuse, tagged, without
from solver.strategic.game import PLAYERS, Cell, Player

Star = tuple[Player, Cell]
# Some responses, and the strategies that they answer.
_Sides = tuple[list[Mention], list[Mention]]

_POINTERS = (Tag.ARROW, Tag.COLON, Tag.EQUALS, Tag.THEN)
_GRAMMAR = grammar_of(Tag.PLAYER, Tag.BOTH, Tag.AGAINST, Tag.ARROW, Tag.DASH, Tag.SLASH, Tag.PLUS, is_list=True)
_UNCLEAR = "It is unclear which strategy is a best response to which."


class Responses(AnswerType[tuple[Star, ...]], frozen=True):
    @property
    def options(self) -> list[Star]:
        cells = self.names.pairs
        return _in_passes(list(product(PLAYERS, cells)))

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return 'Write each best response as "X against Y", with semicolons between them.'

    def parse(self, claim: Claim) -> tuple[Star, ...]:
        refuse(tagged(claim.tokens, Tag.NONE))
        tokens = without(claim.tokens, *PROSE, Tag.CHOOSE, Tag.ALL)
        return tuple(sorted({star for each in for_each_player(tokens) for star in self._stars(with_owners(each))}))

    def _stars(self, tokens: list[Token]) -> set[Star]:
        mentions, says_against = mentions_in(tokens), tagged(tokens, Tag.AGAINST)
        if not mentions:
            raise UnreadableError("Your answer does not name a strategy.")
        if not says_against and not mentions[0].followed_by(*_POINTERS):
            # As in "Row: (R2, C1), (R1, C2); Column: (R1, C1), (R2, C2)".
            owners = [mention.token.player for mention in mentions]
            if None in owners or not tagged(tokens, Tag.OPEN, Tag.DASH, Tag.SLASH):
                raise UnreadableError(_UNCLEAR)
            starred = zip(owners[::2], products_in(tokens, self.names), strict=False)
            return {(PLAYERS[owner or 0], cells[0]) for owner, cells in starred}
        starts = [n for n, mention in enumerate(mentions) if not n or mention.preceded_by(Tag.STOP)]
        stars = set()
        for sides in (each for a, b in pairwise([*starts, len(mentions)]) for each in _claims(mentions[a:b])):
            # Under "Row:", the pair in "R1 → C2" could be a claim about either player.
            response, given = (side[0].token for side in sides)
            if [name.group for name in given.names] == [given.player] and not (response.beside_player or says_against):
                raise UnreadableError(_UNCLEAR)
            distinct = ({each.token._replace(start=0) for each in side} for side in sides)
            stars |= {self._star(one, other) for one, other in product(*distinct)}
        return stars

    def _star(self, response: Token, given: Token) -> Star:
        is_named = given.beside_player and not response.beside_player
        opponent = given.names[0].group if len(given.names) == 1 else given.player if is_named else None
        own = name_of(response, self.names, None if opponent is None else 1 - opponent)
        other = name_of(given, self.names, 1 - own.group)
        if own.group == other.group:
            both = f"{self.names.text(own)} and {self.names.text(other)}"
            raise UnreadableError(f"{both} belong to the same player, so neither is a response to the other.")
        return PLAYERS[own.group], as_strategy(own).against(other.position)

    def show(self, answer: Collection[Star]) -> str:
        text = self.names.text
        return "; ".join(f"{text((p, cell[p]))} against {text((1 - p, cell[1 - p]))}" for p, cell in _in_passes(answer))

    @property
    def control(self) -> Control:
        return Control("stars", lines=sum(map(len, self.names.groups)) // 2)

    def form(self, key: Collection[Star]) -> Form:
        return ticks(self.options, key, lambda star: self.show((star,)))

    @property
    def bubbles(self) -> Bubbles[tuple[Star, ...]]:
        rows, cols = self.names.groups
        stars = sorted(self.options)
        panels = [
            table(f"{self.names.owned_by(player)} best responses", rows, cols, (s for s in stars if s[0] == player))
            for player in PLAYERS
        ]
        return marked("In each player's grid, fill every cell where that player plays a best response.", panels)

    def samples(self) -> list[tuple[Star, ...]]:
        return [tuple(self.options[:1]), tuple(sorted(self.options[::3]))]


def _in_passes(stars: Collection[Star]) -> list[Star]:
    return sorted(stars, key=lambda star: (star[0], star[1][star[0].other], star[1]))


def _claims(sentence: list[Mention]) -> list[_Sides]:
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
        raise UnreadableError(_UNCLEAR)
    runs = [sentence[start:end] for start, end in pairwise([0, *cuts, len(sentence)])]
    sides = [runs[0], *(side for run in runs[1:-1] for side in _split_between_claims(run)), runs[-1]]
    pairs = zip(sides[::2], sides[1::2], strict=True)
    return [(left, right) if response_first else (right, left) for left, right in pairs]


def _split_after_givens(clause: list[Mention]) -> _Sides:
    cut = _change_of_player(clause) or next(
        (index for index in range(1, len(clause)) if not clause[index].preceded_by(Tag.AND, Tag.PLUS)), 1
    )
    return clause[cut:], clause[:cut]


def _split_between_claims(run: list[Mention]) -> _Sides:
    """Find where one claim ends and the next begins, as in the middle of `R1 against C1, R2 against C2`."""
    commas = [index for index in range(1, len(run)) if run[index].preceded_by(Tag.COMMA)]
    cut = 1 if len(run) == 2 else _change_of_player(run) or (commas[0] if len(commas) == 1 else 0)
    if not cut:
        raise UnreadableError(_UNCLEAR)
    return run[:cut], run[cut:]


def _change_of_player(run: list[Mention]) -> int:
    owners = [{name.group for name in mention.token.names} for mention in run]
    return next((index for index in range(1, len(run)) if not owners[index] & owners[index - 1]), 0)
