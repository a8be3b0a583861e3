"""The table and the site, each of which may have been changed since they last agreed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby

from grader.decisions.model import Decision, Key
from grader.decisions.scores import PLACES
from grader.review.memory import Memory
from grader.review.model import Check, Line, Review
from grader.submissions.site_database import Entry
from inputs.grouping import grouped

_LEAST_CHANGE = Fraction(1, 10**PLACES)


@dataclass
class Merged:
    """`decisions` are all that are in force. `news` are those that the site lacks, withdrawals among them."""

    decisions: dict[Key, Decision] = field(default_factory=dict)
    news: list[Decision] = field(default_factory=list)
    # Those that replace a mark which was made on the site, or a change there which this table has not seen.
    overruling: list[Decision] = field(default_factory=list)


def with_the_site(review: Review, log: Sequence[Entry], memory: Memory) -> Merged:
    """Whichever side has changed a mark or a comment has its way. If both have, the table's mark counts.

    A spreadsheet that stayed open saves its rows again, with the bases that they had. So a row is also unchanged if it
    says what the two sides agreed on at the last run.
    """
    last_bases = {row.key: Check.read(row.check).base for row in memory.rows}
    histories = grouped(log, lambda entry: entry.decision.key)
    merged = Merged({key: history[-1].decision for key, history in histories.items()})
    for key, line in review.lines.items():
        nothing, history = line.decision.withdrawn(), histories.get(key, [])
        theirs = history[-1].decision if history else nothing
        stamped = {each.decision.stamp: each.decision for each in history}
        ours, base = line.decision, stamped.get(line.base, nothing)
        agreed = stamped.get(last_bases.get(key, ""), base)
        if any(_marks_alike(line, each) for each in (base, agreed, theirs)):
            decision = ours.withdrawn() if theirs.is_empty else theirs
        else:
            decision = ours
            is_overruled = theirs.decides and (theirs.stamp != line.base or _was_marked_on_the_site(history))
            was_taken_back = not theirs.decides and (base.decides or agreed.decides)
            if is_overruled or was_taken_back:
                merged.overruling.append(ours)
        seen = agreed if ours.comment.split() == agreed.comment.split() else base
        decision = replace(decision, comment=_comment(seen.comment, ours.comment, theirs.comment))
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
    if ours.meant.split() != other.meant.split():
        return False
    if ours.value is None or other.value is None:
        return ours.value == other.value
    return abs(Fraction(ours.value) - other.value) * (line.out_of or 100) < _LEAST_CHANGE


def _comment(base: str, ours: str, theirs: str) -> str:
    if ours.split() in (base.split(), theirs.split()):
        return theirs
    return ours if theirs.split() == base.split() else f"{theirs} {ours}".strip()
