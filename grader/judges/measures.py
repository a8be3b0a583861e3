"""What kind of amount a number is called, such as a price or a profit, and whether the question asks for that kind."""

import re
from collections.abc import Collection, Iterable

from grader.reading.errors import UnreadableError
from inputs.phrasing import quoted

# For each kind of amount: the labels that an answer may give it, and other words by which a question shows it.
_MEASURES = {
    "quantity": ("quantity quantities output", "unit hour effort"),
    "price": ("price payment fee tax cost", "pay paid bid charge"),
    "revenue": ("revenue", "earn"),
    "profit": ("profit surplus payoff", "gain earn earning welfare utility"),
}
_PAID = ("pay", "paid", "payment", "fee", "tax", "revenue")
_LABEL = "|".join(label for labels, _ in _MEASURES.values() for label in labels.split())
_LINK = r"(?:of|is|are|was|will be|would be|equals|then|[=:£$€(])"
# As in "profit 45" and "a profit of £45", but not in "to maximise profit: 45" or "value - price = 45".
_BEFORE = re.compile(
    rf"^(?P<lead>\D*?)\b(?P<label>{_LABEL})s?(?:(?: of| for|:)? (?:each|firm) ?\w*)?(?: ?{_LINK})* ?-?[£$€]?\d"
)
_AFTER = re.compile(
    rf"^(?P<lead>\D*)\d[\d./]* (?:million |pounds |dollars |euros )?(?:in |of )?(?P<label>{_LABEL})s?\W*$"
)
# As in "after costs: 45".
_IS_WORKING = re.compile(
    r"(?:[-+*/×]|\b(?:minus|plus|less|times|at|per|after|net of))(?: (?:a|the|this|that))? ?$|m(?:ax|in)imi"
)
_IS_A_TYPE = re.compile(r"\b(?:low|high)(?:er)? costs?\b")


def measures_in(words: Iterable[str]) -> set[str]:
    """Give the kinds of amount that some words speak of."""
    stems = {stem for word in words for stem in (word, word.removesuffix("s"))}
    return {name for name, own in _MEASURES.items() if not stems.isdisjoint(" ".join(own).split())}


def _asked_for(words: Iterable[str], other_things: Iterable[str]) -> set[str]:
    """Give the kinds of amount that a question may be asking for. If its words name none, that is any kind."""
    ruled_out = measures_in(phrase.rstrip(" =#") for phrase in other_things)
    return (measures_in(words) or set(_MEASURES)) - ruled_out


def check_measure(stated: str, words: Collection[str], other_things: Collection[str]) -> None:
    """Refuse `profit 45` where a quantity is asked for. `stated` is the answer without its reasons."""
    text = stated.strip().lower()
    found = _BEFORE.match(text) or _AFTER.match(text)
    if not found or _IS_WORKING.search(found["lead"]) or _IS_A_TYPE.search(found[0]):
        return
    if measures_in([found["label"], *re.findall(r"\w+", found["lead"])]).isdisjoint(_asked_for(words, other_things)):
        raise UnreadableError(
            f"You label your answer {quoted(found['label'])}, but the question asks for something else. "
            "Check the label, or leave it out."
        )


def is_paid(words: Collection[str], other_things: Collection[str]) -> bool:
    """Tell whether a question asks for an amount that changes hands, which the payer might write with a minus sign."""
    return not measures_in(set(words) & {*_PAID}).isdisjoint(_asked_for(words, other_things))
