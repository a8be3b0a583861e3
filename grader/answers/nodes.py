"""Something for each node of a graph: the move from it, as in `A → B`, or a count, as in `A: 2; B: none`."""

import re
from itertools import pairwise

from grader.answers.forms import NONE
from grader.answers.mapping import Mapping, Selected
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.tokens import PROSE, Tag, Token, dropped, matches, mentions_in, refuse, tagged, without, worded


class NodeMoves(Mapping, frozen=True):
    """Nodes may be left out, so `B C` could be one move or the ends of two. The way it is written has to tell."""

    def claim(self, text: str) -> Claim:
        """In "from A move to B", the A is no article."""
        return Mapping.claim(self, re.sub(r"(?i)(?<=\ba) move\b", " go", text))

    def parse(self, claim: Claim) -> Selected:
        # "C from A" gives the end of a move first.
        for first in mentions_in(claim.tokens)[:1]:
            refuse(worded(first.after[:1], ("from", "at")))
        tokens = [t._replace(tag=Tag.ARROW) if t.word == "to" and t.tag is not Tag.NAME else t for t in claim.tokens]
        # "A → any" is as good as leaving A out.
        tokens = dropped("NAME [ARROW DASH COLON EQUALS] ALL", without(tokens, *PROSE, Tag.CHOOSE, Tag.FOR))
        refuse(tagged(tokens, Tag.ALL))
        answer = Mapping.parse(self, claim._replace(tokens=tokens))
        if tagged(tokens, Tag.ARROW, Tag.DASH, Tag.COLON, Tag.EQUALS) or not (names := tagged(tokens, Tag.NAME)):
            return answer
        paired = [each for name in names for each in (name, Token(Tag.ARROW, "→"))]
        try:
            as_moves = Mapping.parse(self, claim._replace(tokens=[t for n, t in enumerate(paired) if n % 4 < 3]))
        except UnreadableError:
            return answer
        is_in_pairs = matches("^ NAME NAME (?: [COMMA STOP AND]+ NAME NAME)+ STOP? $", tokens)
        if as_moves != answer and not is_in_pairs:
            raise UnreadableError("It is unclear which of these nodes the moves start from.")
        return as_moves


class NodeCounts(Mapping, frozen=True):
    """The options at each node are some whole numbers and "none"."""

    def claim(self, text: str) -> Claim:
        """One who leaves nodes out, and never writes "none", may mean it for those."""
        claim = Mapping.claim(self, text.replace("\\infty", "∞"))
        named = [self.names.label(token.names[0]) for token in tagged(claim.tokens, Tag.NAME)]
        nodes = dict(self.places).keys()
        return claim._replace(is_tentative=True) if NONE not in named and set() < nodes - {*named} < nodes else claim

    def parse(self, claim: Claim) -> Selected:
        tokens = claim.with_reasons()
        refuse(tagged(tokens, Tag.NUMBER))
        # Nodes share a count in "A, B: 2", but not in "A: -, B: 2".
        for first, second in pairwise(mentions_in(tokens)):
            are_nodes = all(self.names.label(each.token.names[0]) in dict(self.places) for each in (first, second))
            if are_nodes and without(first.after, Tag.COMMA, Tag.AND):
                raise UnreadableError(f"It is unclear what your answer for {first.token.text} is.")
        return Mapping.parse(self, claim._replace(tokens=without(claim.tokens, Tag.ARROW, Tag.DASH)))
