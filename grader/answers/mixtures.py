"""Lists of strategies that may be mixed, alone or in pairs: `(Up, Left); (1/3 Up + 2/3 Down, 1/2 Left + 1/2 Right)`."""

from collections.abc import Sequence
from fractions import Fraction

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, any_of, listing
from grader.answers.forms import NONE
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.normalise import without_bullets
from grader.reading.numbers import Notation, Written
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, PUNCTUATION, Tag, Token, Tokens, dropped, matches, refuse, tagged, without
from grader.reading.working import written
from inputs.phrasing import quoted
from solver.exact import Exact

# A probability for each of one player's strategies.
Shares = tuple[Written, ...]
# One mix for each player, or a single mix.
Mixture = tuple[Shares, ...]

WORDS = ("mix", "mixed", "mixes", "msne", "probability", "prob")

_GRAMMAR = grammar_of(Tag.NUMBER, Tag.PLUS, Tag.TIMES, Tag.PLAYER, Tag.RESULT, is_list=True)
_TERM = "(?: NUMBER NAME )"
_IN_ORDER = "NUMBER (?: COMMA NUMBER )+"
_SUM = f"{_TERM} (?: [PLUS AND] {_TERM} )*"
# Where mixes come in pairs, a comma parts them, unless brackets hold one mix together.
_BRACKETED = f"OPEN (?: {_IN_ORDER} | {_SUM} | {_TERM} (?: COMMA {_TERM} )+ ) CLOSE"
_IN_A_PAIR = f"(?: PLAYER COLON? )? (?: {_BRACKETED} | {_SUM} | NAME )"
_ALONE = f"{_IN_ORDER} | {_TERM} (?: [PLUS AND COMMA] {_TERM} )* | NAME"


class Mixtures(AnswerType[tuple[Mixture, ...]], frozen=True):
    """Without `in_pairs`, each item is one strategy of a symmetric game, by either player's label for it."""

    in_pairs: bool = True
    may_mix: bool = True

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        if not self.may_mix:
            return 'List strategies by their labels, or write "none".'
        return f'Put semicolons between the items, and write each one like "{self.show(self.samples()[-1][-1:])}".'

    def claim(self, text: str) -> Claim:
        return claim_in(without_bullets(text), self.names, self.grammar, Notation(positions=False))

    def parse(self, claim: Claim) -> tuple[Mixture, ...]:
        if claim.is_none:
            return ()
        tokens = _with_plain_terms(without(claim.tokens, *PROSE, Tag.RESULT, Tag.CHOOSE, Tag.FOR))
        pattern = _IN_A_PAIR if self.in_pairs else _ALONE
        refuse(without(dropped(pattern, tokens), *PUNCTUATION, Tag.AND))
        spans = [match.span() for match in matches(pattern, tokens)]
        if not spans or tagged(without(tokens, *PUNCTUATION)[-1:], Tag.AND):
            raise UnreadableError("Your list seems to be incomplete. Write out every item.")
        if not self.in_pairs:
            return tuple(dict.fromkeys((self._shares(tokens[start:end], None),) for start, end in spans))
        if len(spans) % 2:
            raise UnreadableError("One of your strategies is not paired with a strategy of the other player.")
        pairs = zip(spans[::2], spans[1::2], strict=True)
        return tuple(dict.fromkeys(self._pair(tokens, first, second) for first, second in pairs))

    def _pair(self, tokens: Tokens, first: tuple[int, int], second: tuple[int, int]) -> Mixture:
        """Row's mix comes first, unless the labels or the players' names say otherwise."""
        gap, sides = tokens[first[1] : second[0]], [tokens[slice(*first)], tokens[slice(*second)]]
        is_bracketed = matches("OPEN $", tokens[: first[0]]) and matches("^ CLOSE", tokens[second[1] :])
        is_held = is_bracketed or all(tagged(side, Tag.PLAYER) for side in sides)
        if tagged(gap, Tag.OPEN, Tag.CLOSE, Tag.COLON, Tag.EQUALS) or (tagged(gap, Tag.STOP) and not is_held):
            raise UnreadableError("It is unclear which strategies go together. Put each pair in brackets.")
        for row, column in (sides, sides[::-1]):
            if _could_be_of(row, 0) and _could_be_of(column, 1):
                return self._shares(row, 0), self._shares(column, 1)
        raise UnreadableError("Each pair needs one strategy or mix for each player.")

    def _shares(self, tokens: Tokens, player: int | None) -> Shares:
        count = len(self.names.groups[player or 0])
        labels, numbers = tagged(tokens, Tag.NAME), [written(token) for token in tagged(tokens, Tag.NUMBER)]
        if numbers and not self.may_mix:
            raise UnreadableError("This part asks only for pure strategies.")
        numbers = numbers or [Written(1)]
        places = [_position(label, player) for label in labels] or list(range(count))
        if len(set(places)) != len(numbers):
            raise UnreadableError("A mix needs one probability for each of its strategies.")
        # Other numbers could be payoffs, odds, or one probability for each player.
        rounded = [Fraction(1, 10**number.places) for number in numbers if number.places]
        error = sum(number.value for number in numbers) - 1
        if error and abs(Fraction(error)) >= sum(rounded):
            raise UnreadableError(
                f"{quoted(', '.join(map(str, numbers)))} is not a mix, because the probabilities do not add up to 1."
            )
        given = dict(zip(places, numbers, strict=True))
        return tuple(given.get(position, Written(0)) for position in range(count))

    def show(self, answer: Sequence[Mixture]) -> str:
        items = (", ".join(map(self._text, mixture, self.names.groups)) for mixture in answer)
        return "; ".join(f"({item})" if self.in_pairs else item for item in items) or NONE

    @staticmethod
    def _text(shares: Shares, labels: Sequence[str]) -> str:
        terms = [(share, label) for share, label in zip(shares, labels, strict=True) if share != Written(0)]
        if len(terms) == 1 and terms[0][0] == Written(1):
            return terms[0][1]
        return " + ".join(f"{share} {label}" for share, label in terms)

    @property
    def control(self) -> Control:
        rows, cols = self.names.groups
        if not self.may_mix:
            return Control("picks", ((*rows, NONE),))
        signs = (*dict.fromkeys(rows + cols), "(", ")", ",", "+", ";") if self.in_pairs else (*rows, "+", ";", NONE)
        return Control("keys", (signs,), lines=3 if self.in_pairs else 1)

    @property
    def bubbles(self) -> Bubbles[tuple[Mixture, ...]] | None:
        if self.may_mix or self.in_pairs:
            return None
        labels = self.names.groups[0]
        pure = {(tuple(Written(int(other == label)) for other in labels),): label for label in labels}
        return any_of(listing(pure, pure.__getitem__))

    def samples(self) -> list[tuple[Mixture, ...]]:
        def mixture(first: Exact, places: int = 0) -> Mixture:
            shares = Written(first, places), Written(1 - first, places)
            sides = self.names.groups if self.in_pairs else self.names.groups[:1]
            return tuple((*shares, *[Written(0)] * (len(side) - 2)) for side in sides)

        return [(), (mixture(1),), (mixture(0), mixture(Fraction(9, 10), 1) if self.may_mix else mixture(1))]


def _with_plain_terms(tokens: list[Token]) -> list[Token]:
    """Write `(1/3) Up`, `1/3 × Up` and `Up: 1/3` as `1/3 Up`. Numbers follow their names only if all of them do."""
    tokens = dropped("OPEN (?= NUMBER CLOSE ) | (?<= OPEN NUMBER ) CLOSE", tokens)
    tokens = dropped("(?<= NUMBER ) TIMES (?= NAME )", tokens)
    following = matches("NAME [COLON EQUALS]? NUMBER", tokens)
    if len(following) == len(tagged(tokens, Tag.NUMBER)):
        for match in reversed(following):
            tokens[slice(*match.span())] = [tokens[match.end() - 1], tokens[match.start()]]
    return tokens


def _could_be_of(tokens: Tokens, player: int) -> bool:
    is_hers = all(token.player == player for token in tagged(tokens, Tag.PLAYER))
    return is_hers and all(token.name_in(player) for token in tagged(tokens, Tag.NAME))


def _position(label: Token, player: int | None) -> int:
    positions = {name.position for name in label.names if player in (None, name.group)}
    if len(positions) != 1:
        raise UnreadableError(f"It is unclear which strategy {quoted(label.text)} means.")
    return positions.pop()
