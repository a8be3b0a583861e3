"""Reading the number that a person gives as a score."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from grader.decisions.model import ATTEMPT, LATE
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact, exact, rounded, simplest

PLACES = 2

_SCORE = r"\+?(\d{0,9}[.,]?\d{1,20}(?:E[-+]0\d)?) ?(?:(%)|(?:/|out of) ?(\d{1,9}(?:[.,]\d{1,9})?))?"


class Score(NamedTuple):
    """`2.5`, `2,5`, `50%`, or `3/5` for three out of five."""

    number: Exact
    is_percent: bool
    out_of: Exact | None

    @classmethod
    def read(cls, text: str) -> "Score":
        match = re.fullmatch(_SCORE, unicodedata.normalize("NFKC", text.strip()))
        if not match:
            raise InputError(
                f"{quoted(text)} is not a score. Write a number that is 0 or more, such as 2.5. Do not write 1/2, "
                'because a spreadsheet turns it into a date. To have an answer marked, type it under "meant".'
            )
        out_of = exact(match[3].replace(",", ".")) if match[3] else None
        return cls(exact(match[1].replace(",", ".")), bool(match[2]), out_of)


def look_alike(first: Exact, second: Exact) -> bool:
    return rounded(first, PLACES) == rounded(second, PLACES)


def plain_number(text: str) -> Exact:
    score = Score.read(text)
    if score.is_percent or score.out_of is not None:
        raise InputError(f"{quoted(text)} is not valid here. Give a plain number, such as 2.")
    return score.number


def value_of(text: str, matter: str, points: Exact) -> Exact | None:
    """The value of a decision on `matter`. A part's score is kept as its share of `points`, to outlast reweighting."""
    if not text.strip():
        return None
    if matter in (LATE, ATTEMPT):
        return plain_number(text)
    score = Score.read(text)
    if score.out_of is not None and not look_alike(score.out_of, points):
        raise InputError(
            f"{quoted(text)} could be a fraction of a point or a share of the part. Write the points as a decimal, "
            "such as 0.5."
        )
    most = 100 if score.is_percent else points
    if not most:
        if score.number:
            raise InputError("the part is dropped and has no points. Give a percentage, or empty the score.")
        return 0
    if look_alike(score.number, most):
        return 1
    if score.number > most:
        raise InputError(f"the score {text} is too high. Give a score from 0 to {rounded(points, PLACES)}.")
    return simplest(Fraction(score.number) / most)


def score_text(value: Exact | None, matter: str, points: Exact) -> str:
    """A decision's value as a person would type it."""
    if value is None:
        return ""
    if matter in (LATE, ATTEMPT):
        return rounded(value, PLACES)
    return rounded(value * points, PLACES) if points else f"{rounded(value * 100, PLACES)}%"
