"""The one pass over free text, which every type of answer shares: hedges, reasons and "none"."""

import re
from typing import NamedTuple

from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import check_limits, normalise
from grader.reading.picks import says_none
from grader.reading.vocabulary import VOCABULARY, Tag
from inputs.phrasing import quoted


class Claim(NamedTuple):
    """`text` is normalised and has lost its reasons. It keeps its capitals, its signs and its filler."""

    text: str
    is_none: bool


def claim_in(text: str, names: Names) -> Claim:
    """Give what `text` claims. Raise UnreadableError if it hedges, or is past the limits."""
    check_limits(text)
    text = normalise(text)
    for word in re.findall(r"\w+|\?", text.casefold()):
        if VOCABULARY.get(word) is Tag.DOUBT and word not in names.words:
            raise UnreadableError(f"{quoted(word)} leaves it unclear which answer is meant.")
    claim = re.split(r"(?i),? ?\b(?:because|since)\b| \((?=[a-z]{4,} [a-z]{2})", text)[0].strip()
    return Claim(claim, says_none(claim.casefold(), {}, names.words))
