"""The instructor's rules for giving credit."""

from fractions import Fraction

from msgspec import Struct

from solver.exact import Exact


class Rules(Struct, frozen=True):
    all_or_nothing: bool = False
    # The share of the lost marks won back by an answer that follows from the student's own earlier error.
    follow_through: Exact = Fraction(1, 2)
    # The share earned by payoffs given in place of strategies. With None, a person decides.
    payoffs_credit: Exact | None = None
    # The places that a rounded decimal needs. With None, only exact answers are right.
    decimal_places: int | None = 2
