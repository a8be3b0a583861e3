"""A second reading, for an answer whose padding keeps it from being read."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.answers.number import Number
from grader.answers.range import RangeType
from grader.judges.base import Question
from grader.reading.errors import UnreadableError
from grader.reading.normalise import check_limits
from grader.reading.padding import without_padding


def read_plainly(question: Question[Any], text: str, prompt: Callable[[], str]) -> tuple[str, Any]:
    """Give the text that could be read, with or without its padding, and the answer that it states.

    A remark could change its meaning when words are left out. So a second reading allows only reasons with "because".
    """
    try:
        return text, question.read(text)
    except UnreadableError:
        with suppress(UnreadableError):
            check_limits(text)
            kind = question.answer_type
            is_one = isinstance(kind, Number | RangeType)
            plain = without_padding(text, prompt(), has_amounts=kind.has_amounts, is_one=is_one)
            if plain and plain != text and _keeps_names(question, text, plain):
                answer = question.read(plain)
                if all(reason.is_announced for reason in question.reading(plain)[0].reasons):
                    return plain, answer
        raise


def _keeps_names(question: Question[Any], text: str, plain: str) -> bool:
    """Tell whether the padding held no name, as it would if a strategy were called "Immediately"."""
    labels = [label.casefold() for group in question.answer_type.names.groups for label in group if len(label) > 2]
    is_number = isinstance(question.answer_type, Number)
    return is_number or all(text.casefold().count(label) == plain.casefold().count(label) for label in labels)
