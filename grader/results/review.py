"""Writing `review.csv`: what needs a person first, then all that a person has decided."""

from collections.abc import Iterator

from grader.marking import Mark, Status
from grader.results.model import PLACES, ClassResult, StudentResult
from grader.results.overrides import COLUMNS, LATE, SETTLED, Entry, Overrides, digest
from solver.exact import rounded

MAX_CELL = 30_000  # a spreadsheet cuts cells at 32,767 characters

_CHANGED = (
    "The answer has changed since this was marked. The mark still counts, provisionally. "
    "Change it, or empty the check cell to confirm it."
)


def digest_seen(entry: Entry, student_id: str, part: str, now: str, last_run: str | None) -> str:
    """The digest of the answer that the person had before her when she decided.

    A check cell reads ROW-ANSWER, and ROW-ANSWER-DECISION once the row is flagged: a new decision then settles it.
    """
    row, seen, flagged = [*entry["check"].split("-"), "", ""][:3]
    if row == digest(student_id, part) and seen and flagged in ("", entry.decision):
        return seen
    return last_run or now


def review_rows(result: ClassResult, overrides: Overrides, seen: dict[tuple[str, str], str]) -> list[list[str]]:
    """`seen` holds, for each outdated mark, the digest of the answer that it was given to."""
    rows = [row for student in result.students for row in _part_rows(student, overrides, seen)]
    names = {student.student.id: student.student.name for student in result.students}
    loose = list(overrides.loose)
    for notice in result.notices:
        entry = next((entry for entry in loose if entry.is_about(notice)), Entry({}))
        loose = [other for other in loose if other is not entry]
        who = {"student_id": notice.student_id, "name": names.get(notice.student_id, "")}
        cells = {"part": notice.part, "answer": notice.source, "reason": notice.reason}
        rows.append((not entry["comment"], {**entry.cells, **who, **cells}))
    for entry in loose:
        unapplied = (
            {"reason": "Not applied: there is no such student or part."} if entry["score"] or entry["meant"] else {}
        )
        rows.append((False, {**entry.cells, **unapplied}))
    columns = [*COLUMNS, *overrides.extra_columns]
    rows.sort(key=lambda row: not row[0])
    return [columns, *([cells.get(column, "") for column in columns] for _, cells in rows)]


def _part_rows(
    result: StudentResult, overrides: Overrides, seen: dict[tuple[str, str], str]
) -> Iterator[tuple[bool, dict[str, str]]]:
    """Each row, and whether it is still open."""
    student = result.student
    who = {"student_id": student.id, "name": student.name}
    for part, mark in result.marks.items():
        entry = overrides.entry(student.id, part, digest(result.paper.variant, mark.answer))
        if entry is None and mark.score is not None:
            continue
        entry, outdated = entry or Entry({}), part in result.outdated
        check = [digest(student.id, part)]
        check += [seen[student.id, part], entry.decision] if outdated else [digest(result.paper.variant, mark.answer)]
        cells = {
            "part": part,
            "answer": mark.answer if len(mark.answer) <= MAX_CELL else mark.answer[:MAX_CELL] + "…",
            "reason": _CHANGED if outdated else _reason(mark, entry),
            "out_of": entry.out_of or rounded(mark.max, PLACES),
            "check": "-".join(check),
        }
        yield outdated or mark.score is None, {**entry.typed, **who, **cells}
    if entry := overrides.entry(student.id, LATE):
        yield (
            False,
            {
                **entry.typed,
                **who,
                "part": LATE,
                "reason": f"{_settled(entry)}: how late it is.",
                "check": digest(student.id, LATE),
            },
        )


def _settled(entry: Entry) -> str:
    return f"{SETTLED} on the site" if entry.from_site else SETTLED


def _reason(mark: Mark, entry: Entry) -> str:
    if mark.score is None:
        unread = 'What was typed under "meant" is unreadable too' if entry["meant"] else "Unreadable"
        return "A written answer." if mark.status is Status.PENDING else f"{unread}: {mark.feedback}"
    outcome = f"{rounded(mark.score, PLACES)} of {rounded(mark.max, PLACES)}"
    return f"{_settled(entry)}: {outcome}." if entry.decides else f"Marked automatically: {outcome}."
