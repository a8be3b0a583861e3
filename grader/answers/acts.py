"""Answers about a table of acts: dominated ones, as in `C (by B)`, and rows, as in `A: 0, 3, 1; B: 2, 0, 0`."""

from grader.answers import forms
from grader.answers.base import Control
from grader.answers.number import SAMPLES
from grader.answers.sequence import Dominated
from grader.answers.subset import buttons
from grader.answers.vector import Blanks, Filling
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.tokens import Tag, matches, pieces, tagged


class Acts(Dominated, frozen=True):
    """Acts in any order, which may come with their dominators. They are the strategies of a player with no rival."""

    @classmethod
    def of(cls, acts: tuple[str, ...]) -> "Acts":
        return cls(Names((acts, ()), ("act", "acts", "option", "options", "weakly"), ("Row", "Nature")), 0)

    @property
    def advice(self) -> str:
        return 'Name each act, with commas between them, or write "none".'

    def claim(self, text: str) -> Claim:
        """In `B: C`, the second act may be the first one's dominator."""
        claim = Dominated.claim(self, text)
        return claim._replace(is_tentative=True) if matches("NAME [COLON DASH ARROW] NAME", claim.tokens) else claim

    @property
    def control(self) -> Control:
        return buttons("picks", (*self.names.groups[0], forms.NONE))


class Rows(Blanks, frozen=True):
    """Each name has a number for each of the `columns`."""

    columns: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: tuple[str, ...], columns: tuple[str, ...], words: tuple[str, ...] = ()) -> "Rows":
        return cls(Names.listing(rows, {}, words), tuple((row,) for row in rows), len(columns), columns)

    @property
    def advice(self) -> str:
        return f'Give {self.width} numbers for each row, as in "{self.rows[0][0]}: ...", with semicolons between rows.'

    def parse(self, claim: Claim) -> Filling:
        if any(claim.tokens[name.end()].text[0] == "-" for name in matches("NAME (?=NUMBER)", claim.tokens)):
            raise UnreadableError(
                "It is unclear whether a dash is a minus sign. "
                "Put a colon after each name, and use a dash only for a negative number."
            )
        # Lines of another length may be the columns.
        lines = [len(tagged(line, Tag.NUMBER)) for line in pieces("[^STOP OPEN CLOSE]+", claim.tokens)]
        if not tagged(claim.tokens, Tag.NAME) and sum(map(bool, lines)) > 1 and set(lines) - {0, 1, self.width}:
            raise UnreadableError("Your lines do not match the rows of the table.")
        rows = Blanks.parse(self, claim)
        if claim.reasons and not all(rows):
            raise UnreadableError("A row is missing, or it was read as part of a comment.")
        return rows

    @property
    def control(self) -> Control:
        return Control("slots", self.rows, lines=len(self.rows))

    @property
    def details(self) -> tuple[str, ...]:
        return self.columns

    def samples(self) -> list[Filling]:
        return [((number,) * self.width,) * len(self.rows) for number in SAMPLES]
