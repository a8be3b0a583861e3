"""A second reading, for an answer whose padding keeps it from being read."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.answers.number import Number
from grader.answers.range import RangeType
from grader.judges.base import Question
from grader.reading.errors import UnreadableError
from grader.reading.names import ATOM, Names, key_of, lexicon_of
from grader.reading.normalise import check_limits
from grader.reading.padding import without_padding


def read_plainly(question: Question[Any], text: str, prompt: Callable[[], str]) -> tuple[tuple[str, ...], Any]:
    """Give the wordings of an answer, each with less padding than the one before, and what the last of them states.

    Padding can hide a wrong label, as in `her profit is clearly 4`, and a phrase of the prompt can be a wrong label.
    So every wording has to be checked.

    A remark could change its meaning when words are left out. So a second reading allows only reasons with "because".
    """
    try:
        return (text,), question.read(text)
    except UnreadableError:
        with suppress(UnreadableError):
            check_limits(text)
            kind = question.answer_type
            shorter, plain = (
                without_padding(text, prompt(), has_amounts=kind.has_amounts, is_one=is_one)
                for is_one in (False, isinstance(kind, Number | RangeType))
            )
            if plain and plain != text and _words_of_names(text, kind.names) == _words_of_names(shorter, kind.names):
                answer = question.read(plain)
                if all(reason.is_announced for reason in question.reading(plain)[0].reasons):
                    return (text, shorter, plain), answer
        raise


def _words_of_names(text: str, names: Names) -> Counter[str]:
    """Count the words that belong to names. Those are no padding, even if a strategy is called "Simply wait"."""
    known = lexicon_of(names).atoms
    return Counter(word for word in map(key_of, ATOM.findall(text)) if word.isalpha() and word in known)
