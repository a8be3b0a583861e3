"""Writing `review.csv`: what needs a person first, then all that a person has decided."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from msgspec import structs

from grader.decisions.model import ATTEMPT, LATE, NOTICE, Decision, Key
from grader.decisions.scores import PLACES, look_alike, score_text
from grader.digests import digest
from grader.issued.papers import Papers
from grader.results.lateness import unit_of
from grader.results.model import ClassResult, Item, State
from grader.review.memory import Memory, Written, cell_digest
from grader.review.model import (
    COLUMNS,
    SCAN_COLUMNS,
    Check,
    Line,
    Review,
    has_notes_of,
    mark_in,
    notes_in,
    typed_digest,
    typed_in,
)
from grader.review.typed_over import REWRITTEN
from solver.exact import Exact, rounded

# The folder of the results that holds the pictures of scans.
PICTURES = "pictures"
MAX_CELL = 30_000  # a spreadsheet cuts cells at 32,767 characters

_IF_CHANGED = (
    'To confirm your decision, delete the text in the "check" cell. Otherwise, change or delete what you typed in '
    "this row."
)
_IF_OPEN = {
    LATE: 'To change the penalty, type the number of {unit}s late under "score". To accept it, type a comment.',
    ATTEMPT: 'To choose an attempt, type its number under "score". To accept the one that counts now, type a comment.',
}

_IF_A_PAGE = 'To say whose page it is, type the student\'s id under "meant". To close this notice, type a comment.'


@dataclass(frozen=True)
class _Row:
    item: Item
    cells: dict[str, str]
    out_of: Exact


class Writer:
    """`bases` holds the stamp of each decision that the site has."""

    def __init__(self, papers: Papers, result: ClassResult, review: Review, bases: Mapping[Key, str]) -> None:
        self._result, self._review, self._bases = result, review, bases
        self._unit = unit_of(papers.policy.deadline)
        self._points = {part.name: part.points for part in papers.parts}
        self._names = {each.student.id: each.student.name for each in result.students}
        listed = {item.key for item in result.review}
        others = [_unlisted(line, key in bases) for key, line in review.lines.items() if key not in listed]
        items = [*result.review, *(item for item in others if item.key in bases or self._has_notes(item.key))]
        self._has_scans = any(each.envelope.pages for each in result.receipts)
        # Scans are marked one question at a time.
        places = {part: place for place, part in enumerate(self._points) if self._has_scans}
        items.sort(key=lambda item: (not item.is_open, item.matter == NOTICE, places.get(item.matter, len(places))))
        self._keys = _keys_of_scans(result)
        self._rows = [self._row(item) for item in items]
        self._cells = [*(row.cells for row in self._rows), *review.loose]

    def table(self) -> list[list[str]]:
        columns = [*COLUMNS, *(SCAN_COLUMNS if self._has_scans else ()), *self._review.own_columns]
        return [columns, *([cells.get(column, "") for column in columns] for cells in self._cells)]

    def memory(self, earlier: Memory) -> Memory:
        """A student who has handed in nothing is left with no subject for lateness, as it would be for work to come."""
        unread = (each.student_id for each in self._result.receipts if each.outcome.needs_a_person)
        handed_in = {*self._result.attempts, *unread}
        known = {
            student: {m: each for m, each in about.items() if m != LATE or student in handed_in}
            for student, about in self._result.subjects.items()
        }
        cells = {cell_digest(row.get(column, "")) for row in self._cells for column in REWRITTEN}
        written = [*map(_written, self._rows), *self._set_aside(earlier)]
        now = {row.key: row for row in written}
        students = self._result.subjects.keys() | {""}
        replaced = [row for row in earlier.rows if row.student in students and not _is_kept(row, now.get(row.key))]
        points = {part: str(points) for part, points in self._points.items()}
        return Memory(
            subjects=known,
            points=points,
            former_points=_former_points(earlier, points),
            rows=written,
            replaced=[*earlier.replaced, *replaced],
            cells=cells | (earlier.cells or set()),
            changed=_changed(earlier, known),
            seen_notices=self._seen_notices(earlier.seen_notices),
        )

    def _set_aside(self, earlier: Memory) -> list[Written]:
        """The rows whose student or part is gone. They stay in the table, and are known again if that comes back."""
        loose = {cells["check"]: cells for cells in self._review.loose if "check" in cells}
        return [
            structs.replace(row, reason=cell_digest(cells.get("reason", "")), typed=typed_in(cells))
            for row in earlier.rows
            if (cells := loose.get(row.check))
        ]

    def _seen_notices(self, earlier: set[str] | None) -> set[str]:
        marked = {each.student.id for each in self._result.students if each.has_marks_by_hand and earlier is not None}
        notices = (item for item in self._result.review if item.matter == NOTICE and item.student_id not in marked)
        return {item.subject for item in notices} | (earlier or set())

    def _has_notes(self, key: Key) -> bool:
        """Whether its row holds text that is no decision, and that would otherwise be lost."""
        line = self._review.lines[key]
        unused = ("score", "meant") if line.decision.matter == NOTICE else ("meant",)
        columns = (*self._review.own_columns, *(() if line.decision.decides else unused))
        return any(line.cells.get(column) for column in columns)

    def _row(self, item: Item) -> _Row:
        decision = item.decision or Decision(item.student_id, item.matter, item.subject)
        line, is_part = self._review.lines.get(item.key), item.matter in self._points
        cells, points = dict(line.cells) if line else {}, self._points.get(item.matter, 0)
        if line and line.decision.value == decision.value and (decision.value is not None or item.matter == NOTICE):
            out_of = line.out_of
        else:
            out_of, cells["score"] = points, score_text(decision.value, item.matter, points)
        cells |= {"meant": decision.meant} if is_part else {}
        shown = item.shown if len(item.shown) <= MAX_CELL else item.shown[:MAX_CELL] + "…"
        cells |= {
            "student_id": item.student_id,
            "name": self._names.get(item.student_id, ""),
            "part": item.matter,
            "answer": shown,
            "reason": self._reason(item, out_of, points),
            "comment": decision.comment,
            "out_of": rounded(out_of, PLACES) if is_part else "",
            "scan_picture": " ".join(f"{PICTURES}/{name}" for name in item.pictures),
            "scan_key": self._keys.get((item.student_id, item.matter, item.source), ""),
        }
        typed = digest(mark_in(cells), *sorted(notes_in(cells).values())) if typed_in(cells) else ""
        cells["check"] = str(self._check(item, decision, cells)._replace(typed=typed))
        return _Row(item, cells, out_of)

    def _reason(self, item: Item, out_of: Exact, points: Exact) -> str:
        sentences = [item.reason]
        if item.state is State.CHANGED:
            sentences.append(_IF_CHANGED)
        elif item.state is State.OPEN and item.matter in _IF_OPEN:
            sentences.append(_IF_OPEN[item.matter].format(unit=self._unit))
        elif item.state is State.OPEN and item.matter == NOTICE and item.pictures:
            sentences.append(_IF_A_PAGE)
        if not look_alike(out_of, points):
            sentences.append(
                f"The score in this row is out of {rounded(out_of, PLACES)}, and it is scaled to the points that the "
                "part is worth now."
            )
        return " ".join(sentences)

    def _check(self, item: Item, decision: Decision, cells: Mapping[str, str]) -> Check:
        check = Check(Check.row_of(item.student_id, item.matter), decision.subject, base=self._bases.get(item.key, ""))
        if item.state is State.CHANGED or (item.matter != NOTICE and not decision.stands_for(item.subject)):
            return check._replace(flagged=typed_digest({**cells, "meant": decision.meant}), now=item.subject)
        # A decision that named less than is known now is tied to all of it, unless the site has to recognise it.
        return check if check.base else check._replace(subject=max(item.subject, decision.subject, key=len))


def _keys_of_scans(result: ClassResult) -> dict[tuple[str, str, str], str]:
    """Give them by student, part and source. Each begins with a word, so that no spreadsheet takes it for a date."""
    return {
        (each.student.id, part.name, each.source): f"Key: {part.question.model_answer}"[:MAX_CELL]
        for attempts in result.attempts.values()
        for each in attempts
        if any(mark.cutout for mark in each.marks.values())
        for part in each.paper.parts
        if part.question.model_answer
    }


def replaced_table(memory: Memory) -> list[list[str]]:
    """All that was once typed into the table, and has been changed or removed."""
    columns = dict.fromkeys(["score", "meant", "comment", *(name for row in memory.replaced for name in row.typed)])
    table = [["student_id", "part", "answer", "out_of", *columns]]
    for row in memory.replaced:
        typed = (row.typed.get(column, "") for column in columns)
        table.append([row.student, row.matter, row.shown, rounded(Fraction(row.out_of), PLACES), *typed])
    return table


def _changed(earlier: Memory, now: Mapping[str, Mapping[str, str]]) -> dict[str, set[str]]:
    changed = dict(earlier.changed)
    for student, then in earlier.subjects.items():
        about = now.get(student, {})
        if matters := {matter for matter, each in about.items() if not each.startswith(then.get(matter, ""))}:
            changed[student] = matters | changed.get(student, set())
    return changed


def _former_points(earlier: Memory, now: Mapping[str, str]) -> dict[str, set[str]]:
    ever = {part: {then, *earlier.former_points.get(part, ())} for part, then in earlier.points.items() if part in now}
    return {part: former for part, each in ever.items() if (former := each - {now[part]})}


def _is_kept(row: Written, now: Written | None) -> bool:
    return row.mark in ("", now.mark) and has_notes_of(now.typed, row.typed) if now else not row.typed


def _unlisted(line: Line, is_on_the_site: bool) -> Item:
    """A row that grading has nothing to say about."""
    decision = line.decision.withdrawn()
    reason = (
        "The decision that was made on the site is not applied here." if is_on_the_site else "This row decides nothing."
    )
    return Item(decision.student, decision.matter, decision.subject, State.RESTING, reason, decision.shown, decision)


def _written(row: _Row) -> Written:
    item, cells = row.item, row.cells
    shown = item.decision.shown if item.decision and item.state is State.CHANGED else item.shown
    return Written(
        student=item.student_id,
        matter=item.matter,
        check=cells["check"],
        answer=cell_digest(cells["answer"]),
        reason=cell_digest(cells["reason"]),
        out_of=str(row.out_of),
        typed=typed_in(cells),
        shown=shown[:MAX_CELL],
    )
