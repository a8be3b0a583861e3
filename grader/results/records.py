"""`results.json`, `grades.csv` and `inputs.csv`, and what has changed since the last run."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grader.marking import Mark
from grader.results.model import PLACES, ClassResult, StudentResult
from inputs.errors import InputError
from solver.exact import Exact, rounded

FORMAT = 1


class PartRecord(Struct, frozen=True, omit_defaults=True):
    answer: str
    read_as: str | None
    status: str
    score: int | float | None
    max: int | float
    mistake: str | None
    feedback: str
    comment: str
    by_hand: bool
    table: str = ""


class StudentRecord(Struct, frozen=True):
    student_id: str
    name: str
    variant: str
    status: str
    total: int | float
    max: int | float
    late_penalty: int | float
    lateness: str
    submitted: str | None
    source: str
    parts: dict[str, PartRecord]


class InputRecord(Struct, frozen=True):
    source: str
    student_id: str
    outcome: str
    reason: str


class Record(Struct, frozen=True):
    format: int
    assignment: str
    students: list[StudentRecord]
    inputs: list[InputRecord]


class Change(NamedTuple):
    student_id: str
    name: str
    part: str
    before: str
    after: str
    why: str


def _number(value: Exact) -> int | float:
    """JSON has no fractions. These floats are only ever shown, never added up."""
    return value.numerator if value.denominator == 1 else value.numerator / value.denominator


def _part_record(mark: Mark) -> PartRecord:
    score = None if mark.score is None else _number(mark.score)
    return PartRecord(
        mark.answer,
        mark.read_as,
        mark.status.value,
        score,
        _number(mark.max),
        mark.mistake,
        mark.feedback,
        mark.comment,
        mark.by_hand,
        mark.table,
    )


def _student_record(result: StudentResult) -> StudentRecord:
    return StudentRecord(
        student_id=result.student.id,
        name=result.student.name,
        variant=result.paper.variant,
        status=result.status,
        total=_number(result.total),
        max=_number(result.max),
        late_penalty=_number(result.penalty),
        lateness=result.lateness,
        submitted=result.submitted.isoformat() if result.submitted else None,
        source=result.source,
        parts={name: _part_record(mark) for name, mark in result.marks.items()},
    )


def record_of(assignment: str, result: ClassResult) -> Record:
    inputs = [InputRecord(r.source, r.student_id, r.outcome.value, r.reason) for r in result.receipts]
    return Record(FORMAT, assignment, [_student_record(student) for student in result.students], inputs)


def to_json(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def from_json(data: bytes) -> Record:
    try:
        record = msgspec.json.decode(data, type=Record)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise InputError(
            "gamedrill cannot read the results in this file. Move the file out of the folder, and grade again."
        ) from None
    if record.format > FORMAT:
        raise InputError("a newer version of gamedrill wrote these results. Upgrade gamedrill.")
    return record


def grade_rows(students: Sequence[StudentResult], parts: Sequence[str], with_lateness: bool) -> Iterator[list[str]]:
    yield ["student_id", "name", "total", "max", "status", *parts, *["late_penalty"] * with_lateness]
    for result in students:
        scores = [result.marks[part].score for part in parts] + [result.penalty] * with_lateness
        totals = rounded(result.total, PLACES), rounded(result.max, PLACES)
        shown = ("" if score is None else rounded(score, PLACES) for score in scores)
        yield [result.student.id, result.student.name, *totals, result.status, *shown]


def input_rows(record: Record) -> Iterator[Sequence[str]]:
    yield InputRecord.__struct_fields__
    yield from map(msgspec.structs.astuple, record.inputs)


def changes_between(before: Record, after: Record) -> list[Change]:
    earlier = {student.student_id: student for student in before.students}
    changes = [c for student in after.students for c in _changes(earlier.pop(student.student_id, None), student)]
    return changes + [
        Change(s.student_id, s.name, "total", _total(s), "", "no longer in the class") for s in earlier.values()
    ]


def _total(student: StudentRecord) -> str:
    return "missing" if student.status == "missing" else _score(student.total, student.max)


def _score(score: float | None, most: float) -> str:
    return "unsettled" if score is None else f"{_as_in_grades(score)} of {_as_in_grades(most)}"


def _as_in_grades(number: float) -> str:
    """Round a stored mark as `grades.csv` does. Its digits are used, since the float for 2.675 is a little less."""
    return rounded(Fraction(str(number)), PLACES)


def _changes(old: StudentRecord | None, new: StudentRecord) -> Iterator[Change]:
    change = partial(Change, new.student_id, new.name)
    change_of_total = partial(change, "total", _total(old) if old else "", _total(new))
    if old is None:
        yield change_of_total("new to the class")
        return
    if (old.status == "missing") != (new.status == "missing") and old.source != new.source:
        gone = "the submission is gone" if old.variant == new.variant else "the student has a new variant"
        yield change_of_total("a submission came in" if new.source else gone)
        return
    if new.status == old.status == "missing":
        return
    reasons = []
    for name in {**old.parts, **new.parts}:
        then, now = old.parts.get(name), new.parts.get(name)
        before, after = (_score(part.score, part.max) if part else "" for part in (then, now))
        if before != after:
            reasons.append(_why(then, now, old, new))
            yield change(name, before, after, reasons[-1])
    if old.lateness != new.lateness or (not reasons and old.late_penalty != new.late_penalty):
        reasons.append("the late penalty changed")
    if not reasons and (old.status == "missing") != (new.status == "missing"):
        is_from_a_table = any(part.table for part in (*old.parts.values(), *new.parts.values()))
        reasons.append("the table of marks changed" if is_from_a_table else "review.csv changed")
    if _total(old) != _total(new):
        yield change_of_total("; ".join(dict.fromkeys(reasons)) or "the rounding rule changed")


def _why(then: PartRecord | None, now: PartRecord | None, old: StudentRecord, new: StudentRecord) -> str:
    if then is None or now is None or not now.max:
        return "the part was added" if then is None else "the part was dropped"
    reasons: Mapping[str, bool] = {
        "the student has a new variant": old.variant != new.variant,
        "the answer changed": then.answer != now.answer,
        "the part's points changed": then.max != now.max,
        "marked in the table of marks": bool(now.table),
        "marked in review.csv": now.by_hand,
        "a mark by hand was taken back, or no longer applies": then.by_hand,
        "follow-through from another part changed": any(
            part.read_as != new.parts[name].read_as
            for name, part in old.parts.items()
            if name in new.parts and part is not then
        ),
    }
    return next((reason for reason, holds in reasons.items() if holds), "the marking rules changed")
