"""Any of a tree's actions, whoever takes them: `A, E, F`, `(AG, DEF)`, `Row: A. Column: E and F`."""

from grader.answers.cells import AMONG_PROFILES
from grader.answers.plans import actions_in
from grader.answers.subset import Subset
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.reasons import Grammar
from grader.reading.tokens import Tag, refuse, tagged
from inputs.phrasing import quoted


class Actions(Subset, frozen=True):
    """The names are those of all the actions, by player, and they all differ."""

    @property
    def grammar(self) -> Grammar:
        return grammar_of(*AMONG_PROFILES, Tag.BOTH, Tag.EXCEPT, is_list=True)

    def parse(self, claim: Claim) -> tuple[str, ...]:
        if claim.is_none:
            return ()
        # "E-M" could be a range or a pair.
        refuse(tagged(claim.tokens, Tag.DASH))
        is_all = claim.is_complement and not any(token.names for token in claim.tokens)
        found = [] if is_all else [self.names.label(name) for name in actions_in(claim, self.names)]
        for stranger in (label for label in found if label not in self.options):
            raise UnreadableError(f"{quoted(stranger)} is not one of the actions that this question asks about.")
        return tuple(option for option in self.options if (option in found) != claim.is_complement)
