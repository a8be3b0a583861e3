"""What the last run put before people. It tells what a new row is about, and which cells were typed over."""

import re
from datetime import datetime
from fractions import Fraction

import msgspec
from msgspec import Struct

from grader.decisions import subjects
from grader.decisions.model import LATE, Key
from grader.digests import digest
from grader.results.lost_attempts import Trace
from grader.results.records import Record
from grader.review.model import Check, scaled_mark
from inputs.errors import InputError

FORMAT = 1


class Written(Struct, frozen=True):
    """A row as it was written. `answer` and `reason` are digests, and `out_of` is exact."""

    student: str
    matter: str
    check: str
    answer: str
    reason: str
    out_of: str
    typed: dict[str, str]
    # The subject of its decision, in words.
    shown: str

    @property
    def subject(self) -> str:
        return Check.read(self.check).subject

    @property
    def mark(self) -> str:
        return scaled_mark(self.typed, Fraction(self.out_of))

    @property
    def key(self) -> Key:
        return self.student, self.matter, subjects.core_of(self.subject)


class Memory(Struct, frozen=True):
    format: int = FORMAT
    # By student and matter, the subject of a row that names none.
    subjects: dict[str, dict[str, str]] = {}
    points: dict[str, str] = {}
    # By part, what else it has been worth in earlier runs.
    former_points: dict[str, set[str]] = {}
    rows: list[Written] = []
    # Rows of earlier runs in which something that was typed has since been changed or removed, oldest first.
    replaced: list[Written] = []
    # Digests of the answers, reasons and names that any run has written. None if they are not known.
    cells: set[str] | None = None
    # By student, the matters whose subjects have changed from one run to another.
    changed: dict[str, set[str]] = {}
    # The notices that were listed before their students got any marks by hand. None if they are not known.
    seen_notices: set[str] | None = None
    # By the fingerprints of one participant's files on Moodle, the time that the worksheet first gave for them.
    upload_times: dict[str, int] = {}
    # The students to whom a course system has given an extension.
    extended: set[str] = set()
    # The marks that workbooks have added in rows of their own, each with its key.
    imported: set[tuple[Key, str]] = set()
    # By student, the attempts that any run was given.
    traces: dict[str, list[Trace]] = {}

    @classmethod
    def read(cls, data: bytes) -> "Memory":
        try:
            memory = msgspec.json.decode(data, type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise InputError(
                "this file is damaged. Delete it, and grade again. Your marks are in review.csv."
            ) from None
        if memory.format > FORMAT:
            raise InputError("a newer version of gamedrill wrote this file. Upgrade gamedrill.")
        return memory

    @classmethod
    def from_results(cls, record: Record) -> "Memory":
        """As much as `results.json` tells, for a folder that has no memory of its own."""
        known = {}
        for each in record.students:
            answers = {name: part.answer for name, part in each.parts.items()}
            known[each.student_id] = {name: subjects.of_answer(each.variant, text) for name, text in answers.items()}
            if each.source:
                time = datetime.fromisoformat(each.submitted) if each.submitted else None
                known[each.student_id][LATE] = subjects.of_attempt(each.variant, time, answers)
        points = {name: str(part.max) for each in record.students[:1] for name, part in each.parts.items()}
        traces = {each.student_id: [Trace.of_record(each)] for each in record.students if each.source}
        return cls(subjects=known, points=points, traces=traces)

    def encoded(self) -> bytes:
        return msgspec.json.encode(self, order="deterministic") + b"\n"


def cell_digest(text: str) -> str:
    """A digest of those characters that survive being saved by a spreadsheet in any encoding."""
    return digest(re.sub(r"[^-0-9a-z/<>]", "", text.lower()))
