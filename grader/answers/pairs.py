"""Pairs with a member from each of two sides: `A-X, B-Z`, `(A, X) and (B, Z)`, `A with X; C is unmatched`, `none`."""

import re
from collections.abc import Collection
from itertools import pairwise

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, Chosen, NoRoomError, any_of, one_in_each, table
from grader.answers.forms import NONE, Form, Menu, ticks
from grader.answers.subset import buttons
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import check_limits, without_bullets
from grader.reading.reasons import Grammar
from grader.reading.tokens import Name, Tag, Tokens, matches, refuse, tagged
from inputs.phrasing import quoted
from solver.markets.matching import Market, Pair, as_matching

NOBODY = "nobody"

_WORDS = "match matches matched matching partner partners partnered paired hires joins gets marries form forms"
_GRAMMAR = grammar_of(Tag.DASH, Tag.ARROW, Tag.SLASH, Tag.PLUS, Tag.PLAYER, Tag.RESULT, is_list=True, in_pairs=True)
_UNMATCHED = re.compile(r"(?i)\b(?:(?:stays?|remains?|is left|are left) )?(?:un(?:match|pair|assign)ed|alone|single)\b")
_TWO_WAY_ARROW = re.compile(r"<-+>|<=>|[↔⟷⇔]|\\leftrightarrow")


class Pairs(AnswerType[tuple[Pair, ...]], frozen=True):
    """Any number of pairs, each written in either order."""

    @staticmethod
    def names_in(market: Market, words: str) -> Names:
        """Make the table of a market's names. `words` may stand beside them."""
        return Names(market.members, tuple(f"{_WORDS} {words}".split()), market.sides)

    @property
    def options(self) -> list[Pair]:
        return self.names.pairs

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return f'Write each pair like "{self.text((0, 0))}", with commas between the pairs.'

    def text(self, pair: Pair) -> str:
        return f"{self.names.groups[0][pair[0]]}-{self.names.groups[1][pair[1]]}"

    def claim(self, text: str) -> Claim:
        check_limits(text)
        claim = claim_in(without_bullets(_TWO_WAY_ARROW.sub("-", text)), self.names, self.grammar)
        # Where the order within the pairs changes and no brackets hold them, they may be grouped in another way.
        names = tagged(claim.tokens, Tag.NAME)
        is_bracketed = 2 * len(matches("OPEN NAME [COMMA DASH] NAME CLOSE", claim.tokens)) == len(names)
        is_mixed = len({token.names[0].group for token in names[::2]}) > 1
        # In "B-X blocks B-Y", the second pair is one of the matching.
        is_explained = any(a.word == "blocks" and b.tag in (Tag.NAME, Tag.OPEN) for a, b in pairwise(claim.tokens))
        return claim._replace(is_tentative=True) if is_explained or (is_mixed and not is_bracketed) else claim

    def parse(self, claim: Claim) -> tuple[Pair, ...]:
        return () if claim.is_none else self._pairs(claim.tokens)

    def _pairs(self, tokens: Tokens) -> tuple[Pair, ...]:
        refuse(tagged(tokens, Tag.NONE, Tag.ALL))
        places = [match.start() for match in matches("NAME", tokens)]
        if not places or len(places) % 2:
            raise UnreadableError("One name is not in a pair." if places else "Your answer does not name a pair.")
        pairs = set()
        for start, end in zip(places[::2], places[1::2], strict=True):
            one, other = sorted(self._member(tokens, place) for place in (start, end))
            if one.group == other.group or tagged(tokens[start:end], Tag.STOP, Tag.CLOSE):
                raise UnreadableError(
                    f"{quoted(tokens[start].text)} and {quoted(tokens[end].text)} could not be read as a pair. "
                    "A pair has one member from each side."
                )
            pairs.add((one.position, other.position))
        return as_matching(pairs)

    def _member(self, tokens: Tokens, place: int) -> Name:
        if len(tokens[place].names) > 1:
            raise UnreadableError(f"{quoted(tokens[place].text)} could be a member of either side.")
        return tokens[place].names[0]

    def show(self, answer: tuple[Pair, ...]) -> str:
        return ", ".join(map(self.text, answer)) or NONE

    @property
    def control(self) -> Control:
        return buttons("picks", (*map(self.text, self.options), NONE))

    def form(self, key: Collection[Pair]) -> Form:
        return ticks(self.options, key, self.text)

    @property
    def bubbles(self) -> Bubbles[tuple[Pair, ...]]:
        first, second = self.names.groups
        return any_of([table("", first, second, self.options)], "pair")

    def samples(self) -> list[tuple[Pair, ...]]:
        return [(), ((0, 1),), ((0, 0), (1, 1)), ((0, 1), (1, 0))]


class Partners(Pairs, frozen=True):
    """The pairs of a matching. It may say who is unmatched, or just give the partners of one side in order."""

    has_unmatched: bool = False

    def claim(self, text: str) -> Claim:
        check_limits(text)
        claim = Pairs.claim(self, _UNMATCHED.sub(f" {NOBODY} ", text))
        # Somebody who is named twice may stand in the working, or in a second matching.
        named = [token.names for token in tagged(claim.tokens, Tag.NAME)]
        is_doubtful = self._in_order(claim.tokens) or len(set(named)) < len(named)
        return claim._replace(is_tentative=True) if is_doubtful else claim

    def parse(self, claim: Claim) -> tuple[Pair, ...]:
        if claim.is_none:
            return ()
        if in_order := self._in_order(claim.tokens):
            return in_order
        tokens, alone = list(claim.tokens), set()
        # As in "C: nobody" and "C and Z are unmatched".
        for match in reversed(matches("(?: NAME AND )* NAME [PROSE COLON EQUALS DASH ARROW OPEN]* NONE", tokens)):
            alone |= {self._member(tokens, place) for place in range(*match.span()) if tokens[place].tag is Tag.NAME}
            tokens[slice(*match.span())] = [tokens[match.end() - 1]._replace(tag=Tag.STOP)]
        pairs = self._pairs(tokens)
        if any(Name(side, member) in alone for pair in pairs for side, member in enumerate(pair)):
            raise UnreadableError("Your answer gives somebody a partner, but also says that they are unmatched.")
        return pairs

    def _in_order(self, tokens: Tokens) -> tuple[Pair, ...]:
        """Read `Y, Z, X` as a partner for each member of the other side, or give nothing."""
        named = [name for token in tagged(tokens, Tag.NAME) for name in token.names]
        sides = {name.group for name in named}
        if len(sides) != 1 or tagged(tokens, Tag.NONE, Tag.DASH, Tag.ARROW):
            return ()
        side = 1 - sides.pop()
        is_whole = len(named) == len(self.names.groups[side])
        return as_matching(enumerate(name.position for name in named), side) if is_whole else ()

    @property
    def control(self) -> Control:
        return Control("selections", tuple((member, *self._choices) for member in self.names.groups[0]))

    @property
    def _choices(self) -> tuple[str, ...]:
        return (*self.names.groups[1], NOBODY) if self.has_unmatched else self.names.groups[1]

    def form(self, key: Collection[Pair]) -> Form:
        first, second = self.names.groups
        partner = {first[a]: second[b] for a, b in key}
        return Form(tuple(Menu(member, self._choices, partner.get(member, NOBODY)) for member in first))

    @property
    def bubbles(self) -> Bubbles[tuple[Pair, ...]]:
        first, second = self.names.groups
        nobody = len(second) if self.has_unmatched else None

        def partners(pairs: tuple[Pair, ...]) -> Chosen:
            if len(dict(pairs)) < len(pairs):
                raise NoRoomError
            return tuple(dict(pairs).get(member, nobody) for member in range(len(first)))

        return one_in_each([(member, self._choices) for member in first]).converted(
            partners, lambda chosen: tuple((a, b) for a, b in enumerate(chosen) if b is not None and b != nobody)
        )
