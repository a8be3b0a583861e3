"""The table and the site, each of which may have been changed since they last agreed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby

from grader.decisions.model import Decision, Key
from grader.decisions.scores import PLACES
from grader.review.model import Line, Review
from grader.submissions.site_database import Entry

_LEAST_CHANGE = Fraction(1, 10**PLACES)


@dataclass
class Merged:
    """`decisions` are all that are in force. `news` are those that the site lacks, withdrawals among them."""

    decisions: dict[Key, Decision] = field(default_factory=dict)
    news: list[Decision] = field(default_factory=list)
    # Those that replace a mark which was made on the site, or which this table has not seen.
    overruling: list[Decision] = field(default_factory=list)


def with_the_site(review: Review, log: Sequence[Entry]) -> Merged:
    """Whichever side has changed a mark or a comment has its way. If both have, the table's mark counts."""
    histories: dict[Key, list[Entry]] = defaultdict(list)
    for entry in log:
        histories[entry.decision.key].append(entry)
    merged = Merged({key: history[-1].decision for key, history in histories.items()})
    for key, line in review.lines.items():
        nothing, history = line.decision.withdrawn(), histories.get(key, [])
        theirs = history[-1].decision if history else nothing
        base = next((each.decision for each in history if each.decision.stamp == line.base), nothing)
        ours = line.decision
        if _marks_alike(line, base) or _marks_alike(line, theirs):
            decision = ours.withdrawn() if theirs.is_empty else theirs
        else:
            decision = ours
            if theirs.decides and (theirs.stamp != line.base or _was_marked_on_the_site(history)):
                merged.overruling.append(ours)
        decision = replace(decision, comment=_comment(base.comment, ours.comment, theirs.comment))
        merged.decisions[key] = decision
        if decision != theirs and not (decision.is_empty and theirs.is_empty):
            merged.news.append(decision)
    return merged


def _was_marked_on_the_site(history: Sequence[Entry]) -> bool:
    """Whether the latest mark was made there. Entries that only change its comment do not tell."""
    _, entries = next(groupby(reversed(history), lambda each: (each.decision.value, each.decision.meant)))
    return list(entries)[-1].made_on_the_site


def _marks_alike(line: Line, other: Decision) -> bool:
    """A table shows the site's scores rounded, which is no change."""
    ours = line.decision
    if ours.subject != other.subject and not (ours.is_empty or other.is_empty):
        return False
    if ours.value is None or other.value is None:
        return ours.value == other.value and _words(ours.meant) == _words(other.meant)
    is_near = abs(Fraction(ours.value) - other.value) * (line.out_of or 100) < _LEAST_CHANGE
    return is_near and _words(ours.meant) == _words(other.meant)


def _comment(base: str, ours: str, theirs: str) -> str:
    if _words(ours) in (_words(base), _words(theirs)):
        return theirs
    return ours if _words(theirs) == _words(base) else f"{theirs} {ours}".strip()


def _words(text: str) -> list[str]:
    return text.split()
