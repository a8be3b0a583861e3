"""The questions that any family can ask. Each function takes the key, and gives what a part returns.

`slips` names each mistake that feedback should recognise, with the answer that it gives. `words` lists, with spaces
between them, the units and other words that may stand beside an answer. `follows` gives follow-through credit.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.judges.blanks import Fill
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import PickOne, Picks
from solver.exact import Exact, simplest


@dataclass(frozen=True)
class Earlier:
    """A number that follows from the student's own answer to another part."""

    part: str
    terms: tuple[Exact, ...]

    def __add__(self, other: "Earlier | Exact") -> "Earlier":
        added = other.terms if isinstance(other, Earlier) else (other,)
        width = max(len(self.terms), len(added))
        return Earlier(self.part, tuple(simplest(sum(self.terms[i : i + 1] + added[i : i + 1])) for i in range(width)))

    def __mul__(self, factor: Exact) -> "Earlier":
        return Earlier(self.part, tuple(simplest(factor * term) for term in self.terms))

    def __sub__(self, other: "Earlier | Exact") -> "Earlier":
        return self + other * -1

    def __rsub__(self, other: Exact) -> "Earlier":
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__


def answer_to(part: str, position: int = 0) -> Earlier:
    """Stand for the student's number in another part, as in `follows=100 - 2 * answer_to("price")`."""
    return Earlier(part, (0,) * (position + 1) + (1,))


def _links(follows: Earlier | Sequence[Earlier] | None) -> tuple[Link, ...]:
    rules = [follows] if isinstance(follows, Earlier) else follows or ()
    return tuple(Link("linear", (rule.part,), rule.terms) for rule in rules)


def _given(slips: Mapping[str, Any] | None) -> list[tuple[str, Any]]:
    """Leave out the slips that have no answer here."""
    return [(name, answer) for name, answer in (slips or {}).items() if answer is not None]


def _each(slips: Mapping[str, Any] | None) -> list[tuple[str, Any]]:
    """Give a slip once for each answer, where a list holds several that the same mistake can give."""
    return [(name, each) for name, given in _given(slips) for each in (given if isinstance(given, list) else [given])]


def number(
    key: Exact,
    *,
    slips: Mapping[str, Exact | list[Exact] | None] | None = None,
    follows: Earlier | Sequence[Earlier] | None = None,
    words: str = "",
    **details: Any,
) -> Value:
    """Ask for one number."""
    wrong = tuple((name, simplest(answer)) for name, answer in _each(slips))
    return Value(key=simplest(key), slips=wrong, follows=_links(follows), words=tuple(words.split()), **details)


def vector(
    key: Mapping[str, Exact],
    *,
    slips: Mapping[str, Iterable[Exact] | None] | None = None,
    feedback: Iterable[str] = (),
    words: str = "",
    **details: Any,
) -> Fill:
    """Ask for a number for each name. Each earns its share, and `feedback` may have a sentence for each."""
    return Fill(
        names=(tuple(key),),
        key=tuple((simplest(each),) for each in key.values()),
        hints=tuple(feedback) or ("",) * len(key),
        slips=tuple((name, tuple((simplest(each),) for each in answer)) for name, answer in _given(slips)),
        words=tuple(words.split()),
        **details,
    )


def pick_one(
    options: Iterable[str],
    right: Iterable[str],
    *,
    why_not: Mapping[str, str] | None = None,
    slips: Mapping[str, str | list[str] | None] | None = None,
    words: str = "",
    **details: Any,
) -> PickOne:
    """Ask for any one of the `right` options, or for "none" if there are none. `why_not` has feedback by option."""
    key = (right,) if isinstance(right, str) else tuple(right)
    objections = {name: reason for name, reason in (why_not or {}).items() if name not in key}
    wrong = tuple(_each(slips))
    return PickOne(
        options=tuple(options), key=key, objections=objections, slips=wrong, words=tuple(words.split()), **details
    )


def pick_all(
    options: Iterable[str],
    right: Iterable[str],
    *,
    why_not: Mapping[str, str] | None = None,
    slips: Mapping[str, Iterable[str] | None] | None = None,
    words: str = "",
    **details: Any,
) -> Picks:
    """Ask for all the `right` options. Each wrong one cancels a right one."""
    key = (right,) if isinstance(right, str) else tuple(right)
    objections = {name: reason for name, reason in (why_not or {}).items() if name not in key}
    wrong = tuple((name, tuple(answer)) for name, answer in _given(slips))
    return Picks(
        options=tuple(options), key=key, objections=objections, slips=wrong, words=tuple(words.split()), **details
    )
