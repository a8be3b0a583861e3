"""Copies of `review.csv`: a workbook that was saved beside it, or an older table that was saved over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.decisions.model import Key
from grader.review.memory import Memory, Written
from grader.review.model import Check, Line, Review, has_notes_of, mark_in, notes_in
from inputs.errors import InputError
from inputs.grouping import grouped
from inputs.phrasing import quoted


@dataclass
class Differences:
    # Where the copy replaces what the table had.
    replaced: list[Key] = field(default_factory=list)
    # Where the copy is from an earlier run, so that the table's stands.
    outdated: list[Key] = field(default_factory=list)
    # Where an earlier workbook added a mark that still applies, and this one has no row.
    left_out: list[Key] = field(default_factory=list)


def add_copy(review: Review, copy: Review, memory: Memory) -> Differences:
    """Adds to `review` what was typed into `copy`, but not what the copy only shows of an earlier run."""
    last, differences = {row.key: row for row in memory.rows}, Differences()
    past = grouped((*memory.replaced, *memory.rows), lambda row: row.key)
    for key, mark in sorted(memory.imported):
        is_marked_here = key in copy.lines and (mark_in(copy.lines[key].cells) or not copy.lines[key].is_added)
        if key in review.lines and mark_in(review.lines[key].cells) == mark and not is_marked_here:
            differences.left_out.append(key)
    for key, line in copy.lines.items():
        own = review.lines.get(key) or Line(line.decision.withdrawn(), {})
        written = last[key].typed if key in last else own.cells if memory.cells is None else {}
        theirs, ours = line.mark, own.mark
        before = last[key].mark if key in last else ours if memory.cells is None else ""
        is_confirmed = line.is_current and key in last and line.decision.subject != last[key].subject
        is_edited = theirs != before and (line.is_current or theirs not in ("", *(row.mark for row in past[key])))
        if is_edited and ours not in (theirs, before):
            raise InputError(
                f"{line.place or 'a row'} and review.csv give {quoted(key[0])} different marks for {key[1]}, and both "
                "marks are new. Decide which mark is right, and type it in both files."
            )
        leading = line if is_edited or is_confirmed else own
        cells = {**own.cells, **{name: leading.cells.get(name, "") for name in ("score", "meant")}}
        for name in ("comment", *copy.own_columns):
            cells[name] = _text(name, line, own, written, past[key], is_deleted=line.is_current and copy.has_comments)
        decision = replace(leading.decision, comment=cells["comment"])
        review.lines[key] = replace(leading, decision=decision, cells=cells, base=own.base or line.base)
        if (ours and leading.mark != ours) or own.decision.comment not in cells["comment"]:
            differences.replaced.append(key)
        elif (theirs not in (ours, before) and not is_edited) or _has_dropped_notes(line, cells, written):
            differences.outdated.append(key)
    review.loose += [cells for cells in copy.loose if cells not in review.loose]
    review.own_columns += [name for name in copy.own_columns if name not in review.own_columns]
    return differences


def _has_dropped_notes(copy: Line, cells: Mapping[str, str], written: Mapping[str, str]) -> bool:
    return any(text not in cells.get(name, "") + written.get(name, "") for name, text in notes_in(copy.cells).items())


def added_marks(copy: Review) -> set[tuple[Key, str]]:
    return {(key, mark_in(line.cells)) for key, line in copy.lines.items() if line.is_added and line.decision.decides}


def _text(
    column: str,
    copy: Line,
    own: Line,
    written: Mapping[str, str],
    past: Sequence[Written],
    *,
    is_deleted: bool,
) -> str:
    """A comment or a note of one's own. Where it is not clear which text is meant to stay, both do."""
    theirs, ours, before = (cells.get(column, "") for cells in (copy.cells, own.cells, written))
    if not theirs:
        return "" if is_deleted and column == "comment" and ours == before else ours
    if theirs in (ours, before) or (not copy.is_current and theirs in (row.typed.get(column) for row in past)):
        return ours
    is_rewritten = column == "comment" and copy.is_current and ours == before
    return theirs if is_rewritten or ours in theirs else f"{ours} {theirs}"


def lacking(review: Review, memory: Memory) -> list[Key]:
    """Where the table is not as the last run wrote it, other than by a change that was made in that run's own row."""

    def is_lacking(row: Written) -> bool:
        line = review.lines.get(row.key)
        if line is None or line.is_current or line.is_added:
            return line is None
        return line.mark != row.mark or not has_notes_of(line.cells, row.typed)

    loose = {Check.read(cells.get("check", ""))[:2] for cells in review.loose}
    rows = (row for row in memory.rows if row.typed and Check.read(row.check)[:2] not in loose)
    return list(dict.fromkeys([*(row.key for row in rows if is_lacking(row)), *_revived(review, memory)]))


def _revived(review: Review, memory: Memory) -> list[Key]:
    """The marks that had been taken back, and that an older row brings in again."""
    last = {row.key: mark_in(row.typed) for row in memory.rows}
    undone = {(row.key, mark_in(row.typed)) for row in memory.replaced if mark_in(row.typed) and not last.get(row.key)}
    return [key for key, line in review.lines.items() if not line.is_current and (key, mark_in(line.cells)) in undone]
