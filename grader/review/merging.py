"""Two views of the same decisions, each of which may have been changed since they last agreed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby

from grader.decisions.model import Decision, Key
from grader.decisions.scores import PLACES
from grader.review.memory import Memory
from grader.review.model import Check, Line, Review
from grader.submissions.site_database import Entry
from solver.errors import InputError, quoted, some_of

_LEAST_CHANGE = Fraction(1, 10**PLACES)


@dataclass
class Merged:
    """`decisions` are all that are in force. `news` are those that the site lacks, withdrawals among them."""

    decisions: dict[Key, Decision] = field(default_factory=dict)
    news: list[Decision] = field(default_factory=list)
    # Those that replace a mark which was made on the site.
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
            merged.overruling += [ours] if theirs.decides and _was_marked_on_the_site(history) else []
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


def add_copy(review: Review, copy: Review, name: str, memory: Memory, warnings: list[str]) -> None:
    """Adds what was typed into a copy of the table, such as one that was saved as a workbook."""
    written = {Decision(r.student, r.matter, Check.read(r.check).subject).key: r.typed for r in memory.rows}

    def is_edited(line: Line) -> bool:
        is_as_written = line.decision.stamp in (written.get(line.decision.key), line.base)
        return not is_as_written and (not line.decision.is_empty or bool(line.base))

    replaced = []
    emptied = {key: Line(review.lines[key].decision.withdrawn(), {}) for key in copy.emptied if key in review.lines}
    for key, line in (emptied | copy.lines).items():
        own = review.lines.get(key)
        if own is None:
            review.lines[key] = line
            continue
        cells = {**own.cells, **{column: line.cells[column] for column in copy.own_columns if line.cells.get(column)}}
        one, other = own.decision, line.decision
        if one == other or not (is_edited(line) or key in copy.emptied):
            review.lines[key] = replace(own, cells=cells)
            continue
        takes_the_mark = other.decides or key in copy.emptied or not one.decides
        is_overruled = takes_the_mark and one.decides and not _marks_alike(line, one)
        if is_overruled and is_edited(own) and memory.rows:
            raise InputError(
                f"{line.place or 'a row'} gives {quoted(one.student)} another mark for {one.matter} than review.csv "
                f"does on {own.place}, and both are new. Make them agree."
            )
        replaced += [f"{one.student} {one.matter}"] if is_overruled else []
        leading = line if takes_the_mark else own
        comment = other.comment if key in copy.emptied else other.comment or one.comment
        if is_edited(own) and other.comment and one.comment not in other.comment:
            comment = f"{one.comment} {other.comment}"
        cells |= {"score": leading.cells.get("score", "")}
        decision = replace(leading.decision, comment=comment)
        review.lines[key] = replace(leading, decision=decision, cells=cells, base=own.base)
    review.loose += [cells for cells in copy.loose if cells not in review.loose]
    review.own_columns += [column for column in copy.own_columns if column not in review.own_columns]
    if replaced:
        warnings.append(f"{name} changes the marks that review.csv had for {some_of(replaced)}.")
