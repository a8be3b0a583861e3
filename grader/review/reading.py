"""Reading `review.csv`: each row that a person has written in becomes a decision about what she saw."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.decisions import subjects
from grader.decisions.model import ATTEMPT, LATE, NOTICE, Decision
from grader.decisions.scores import PLACES, Score, look_alike, plain_number, value_of
from grader.digests import digest
from grader.directory import Directory
from grader.identity import Claim, clean
from grader.papers import Papers
from grader.results.model import ClassResult
from grader.review.memory import Memory, Written, cell_digest
from grader.review.model import COLUMNS, TYPED_OVER, Check, Line, Review, mark_in, row_digest, typed_digest, typed_in
from grader.tables.reading import Row, Table, heading_key, parse_tables
from solver.errors import InputError, at, quoted
from solver.exact import Exact, rounded, simplest

Cells = defaultdict[str, str]

_REWRITTEN = ("answer", "reason", "name")


def review_tables(data: bytes) -> list[Table]:
    return parse_tables(data, _recognise)


def _recognise(headings: Sequence[str]) -> int:
    keys = set(map(heading_key, headings))
    return len(keys & set(map(heading_key, COLUMNS))) if keys >= {"studentid", "part", "score"} else 0


class Reader:
    """`as_it_is_now` grades one student with no decisions. It is for a row about work that no earlier run showed."""

    def __init__(
        self,
        papers: Papers,
        directory: Directory,
        memory: Memory,
        as_it_is_now: Callable[[str], ClassResult],
        warnings: list[str],
    ) -> None:
        self._papers, self._directory, self._memory = papers, directory, memory
        self._as_it_is_now, self._warnings = as_it_is_now, warnings
        self._points = {part.name: part.points for part in papers.parts}
        # The row and the subject in each check cell of the file that is being read.
        self._listed: set[tuple[str, ...]] = set()
        self._written: dict[tuple[str, str], list[Written]] = defaultdict(list)
        for row in memory.rows:
            self._written[row.student, row.matter].append(row)

    def read(self, tables: Sequence[Table], name: str) -> Review:
        """`tables` are those of one file, which has one for each sheet if it is a workbook."""
        review, rows = Review(), [(table, row) for table in tables for row in table.rows]
        self._listed = {Check.read(row(table.column("check")))[:2] for table, row in rows}
        for table, row in rows:
            with at(table.place(row)):
                table.check_width(row)
                cells = _cells(table, row, review)
                for line in self._lines(cells, table, f"{name}, {table.place(row)}", review):
                    key, line = line.decision.key, replace(line, place=table.place(row))
                    review.lines[key] = _joined(review.lines[key], line) if key in review.lines else line
        return review

    def _lines(self, cells: Cells, table: Table, place: str, review: Review) -> Iterator[Line]:
        matter, check = self._matter(cells["part"]), Check.read(cells["check"])
        student = self._student(cells["student_id"], matter or "", check)
        is_notice = matter == NOTICE and (cells["check"] or cells["reason"]) and (student or not cells["student_id"])
        if matter is None or not (is_notice or (student and matter)):
            self._keep_loose(cells, student, place, review)
            return
        if check.row != row_digest(student, matter):
            check = Check()
        written = self._as_written(student, matter, check, cells)
        is_confirmed = not cells["check"] and table.column("check") is not None
        if written and not check.row:
            check = Check.read(written.check)
        if matter == NOTICE and (cells["score"] or cells["meant"]):
            self._warnings.append(
                f"{place}: a score needs a row of its own, with a part such as 1a. It is not applied."
            )
        out_of = self._out_of(matter, cells, check, written, place) if matter in self._points else 0
        decision = self._decision(student, matter, cells, out_of, place)
        if not check.flagged:
            is_moved, subject = False, check.subject or self._subject_of_new_row(student, matter, cells)
        elif is_moved := is_confirmed or not _is_as_flagged(check, cells, decision):
            subject = check.now or self._subject_of_new_row(student, matter, cells)
        else:
            subject = check.subject
        shown = written.shown if written and not is_moved else "" if check.flagged else cells["answer"]
        decision = replace(decision, subject=subject, shown=shown)
        self._keep_what_was_typed_over(cells, decision, check, place, review)
        base, is_current = check.base, self._is_current(written, cells)
        if is_moved and (earlier := Decision(student, matter, check.subject)).key != decision.key:
            yield Line(earlier, {}, base=base, is_current=is_current)
            base = ""
        if check.subject or typed_in(cells):
            yield Line(decision, dict(cells), out_of, base, is_current=is_current, is_added=not check.row)

    def _is_current(self, written: Written | None, cells: Cells) -> bool:
        if self._memory.cells is None:
            return cells["reason"].startswith("Settled")
        reason = cell_digest(cells["reason"])
        is_from_another_run = bool(cells["reason"]) and reason in self._memory.cells
        return written is not None and (reason == written.reason or not is_from_another_run)

    def _matter(self, text: str) -> str | None:
        if text.lower() in (LATE, NOTICE):
            return text.lower()
        part = self._papers.part_named(text)
        return part if part in self._points else ATTEMPT if text.lower() == ATTEMPT else None

    def _student(self, text: str, matter: str, check: Check) -> str:
        """The check cell tells whose row it was before a spreadsheet changed the id."""
        for student in self._directory.lookalikes(clean(text)):
            if check.row == row_digest(student.id, matter):
                return student.id
        match = self._directory.find(Claim("id", clean(text))) if text else None
        return match.student.id if match else ""

    def _keep_loose(self, cells: Cells, student: str, place: str, review: Review) -> None:
        if cells["score"] or cells["meant"]:
            fault = f"part {quoted(cells['part'])}" if student else f"student {quoted(cells['student_id'])}"
            fault = f"there is no {fault}" if cells["part"] else "a score needs a part such as 1a"
            self._warnings.append(f"{place}: {fault}, so the row is kept but not applied.")
            cells["reason"] = "Not applied: there is no such student or part."
        is_ours = cells["check"] or (cells["reason"] and self._memory.cells is None)
        if not is_ours or any(cells[column] for column in ("score", "comment", "meant", *review.own_columns)):
            review.loose.append({column: text for column, text in cells.items() if text})

    def _as_written(self, student: str, matter: str, check: Check, cells: Cells) -> Written | None:
        """The row of the last run that this is. One with no check cell is known by its answer and its reason."""
        rows = self._written.get((student, matter), [])
        if check.row:
            return next((row for row in rows if Check.read(row.check)[:4] == check[:4]), None)
        if cells["check"] or not cells["reason"]:
            return None
        answer, reason = cell_digest(cells["answer"]), cell_digest(cells["reason"])
        alike = [row for row in rows if row.reason == reason]
        exactly = [row for row in alike if row.answer == answer]
        return exactly[0] if exactly else alike[0] if len(alike) == 1 and matter != NOTICE else None

    def _subject_of_new_row(self, student: str, matter: str, cells: Cells) -> str:
        """What the last run showed, unless the row quotes one of the student's answers."""
        if matter == NOTICE:
            return subjects.of_notice_by_words(cells["answer"], cells["reason"])
        if matter in self._points and cells["answer"] and not cells["check"]:
            for result in self._as_it_is_now(student).attempts.get(student, ()):
                if result.marks[matter].answer.split() == cells["answer"].split():
                    return result.subjects[matter]
        for row in self._written.get((student, matter), ()):
            # A spreadsheet that stayed open saves an added row again, still without its check cell.
            if mark_in(row.typed) == mark_in(cells) != "" and Check.read(row.check)[:2] not in self._listed:
                return row.subject
        seen = self._memory.subjects.get(student, {}).get(matter)
        if (
            matter == LATE
            and self._papers.policy.attempt == "best"
            and self._memory.cells is None
            and not cells["check"]
        ):
            seen = None  # `results.json` does not tell which of the other attempts was late
        return seen or self._as_it_is_now(student).subjects[student].get(matter) or subjects.of_choice([])

    def _out_of(self, part: str, cells: Cells, check: Check, written: Written | None, place: str) -> Exact:
        """The points that a row's score is out of: those that the person saw, though the part is reweighted."""
        now = self._points[part]
        before = simplest(Fraction(written.out_of if written else self._memory.points.get(part, now)))
        if not cells["score"]:
            return now
        score = Score.read(cells["score"])
        is_scaled = score.number and not score.is_percent
        if not cells["out_of"]:
            if written:
                return before or now
            if is_scaled and not look_alike(before, now):
                self._warn_of_scale(place, cells, now, f"The part was worth {rounded(before, PLACES)} at the last run")
            return now
        with at("out_of"):
            stated = plain_number(cells["out_of"])
        for points in (now, before):
            if look_alike(stated, points) or not stated:
                return points or now
        if check.row and not written:
            return stated
        is_copied = not check.row and bool(cells["check"] or cells["reason"]) and self._memory.cells is not None
        points = now if is_copied or (cells["check"] and not check.row) else stated
        if is_scaled:
            worth = f"The part is worth {rounded(now, PLACES)}, and out_of says {cells['out_of']}"
            self._warn_of_scale(place, cells, points, worth)
        return points

    def _warn_of_scale(self, place: str, cells: Cells, points: Exact, fact: str) -> None:
        self._warnings.append(
            f"{place}: {fact}. The score {cells['score']} is taken to be out of {rounded(points, PLACES)}. "
            "Correct the row if you meant otherwise."
        )

    def _decision(self, student: str, matter: str, cells: Cells, out_of: Exact, place: str) -> Decision:
        if matter == NOTICE:
            return Decision(student, matter, "", comment=cells["comment"])
        is_part = matter in self._points
        if cells["meant"] and (cells["score"] or not is_part):
            why = "a score goes before it. Empty one of the two" if is_part else "this row is not about an answer"
            self._warnings.append(f'{place}: what is typed under "meant" does not decide the mark, as {why}.')
        value = value_of(cells["score"], matter, out_of)
        return Decision(student, matter, "", value, cells["meant"] if is_part else "", cells["comment"])

    def _keep_what_was_typed_over(
        self, cells: Cells, decision: Decision, check: Check, place: str, review: Review
    ) -> None:
        """These cells are written afresh, so other text in them moves to a column of its own."""
        changed = [
            column for column in _REWRITTEN if cells[column] and self._is_foreign(column, cells, decision, check)
        ]
        if not changed:
            return
        cells[TYPED_OVER] = "; ".join(filter(None, (cells[TYPED_OVER], *(cells[column] for column in changed))))
        review.own_columns += [] if TYPED_OVER in review.own_columns else [TYPED_OVER]
        self._warnings.append(
            f"{place}: the {changed[0]} cell was changed, by a person or by the spreadsheet. It is not read, and its "
            f'text is kept under "{TYPED_OVER}". To have another answer marked, type it under "meant".'
        )

    def _is_foreign(self, column: str, cells: Cells, decision: Decision, check: Check) -> bool:
        known, student, text = self._memory.cells, decision.student, cell_digest(cells[column])
        if known is not None and text in known:
            return False
        if column == "name":
            return bool(check.row and student) and text != cell_digest(self._directory.students[student].name)
        if column == "reason" or decision.matter not in self._points:
            return known is not None
        if known is None and check.flagged:
            return False
        now = self._as_it_is_now(student)
        if any(text == cell_digest(each.marks[decision.matter].answer) for each in now.attempts.get(student, ())):
            return False
        # With no memory of its cells, a row's subject shows whether this is the answer that was written into it.
        return known is not None or not decision.stands_for(
            subjects.of_answer(now.students[0].paper.variant, cells[column])
        )


def _cells(table: Table, row: Row, review: Review) -> Cells:
    ours = {heading_key(column): column for column in COLUMNS}
    cells: Cells = defaultdict(str)
    for index, heading in enumerate(table.headings):
        name = ours.get(heading_key(heading)) or heading.strip() or f"column {index + 1}"
        if text := row(index):
            name = f"{name} {index + 1}" if name in cells else name
            cells[name] = text
            review.own_columns += [] if name in (*COLUMNS, *review.own_columns) else [name]
    return cells


def _is_as_flagged(check: Check, cells: Cells, decision: Decision) -> bool:
    """Format 1 flagged a row with a digest of its share."""
    typed = {**cells, "meant": decision.meant}
    return check.flagged in (typed_digest(typed), digest(str(decision.value), decision.meant))


def _joined(earlier: Line, later: Line) -> Line:
    """Two rows about one thing."""
    one, other = earlier.decision, later.decision
    if one.decides and other.decides and (one.value, one.meant) != (other.value, other.meant):
        raise InputError(
            f"{earlier.place} gives another mark to {quoted(one.student)} for {one.matter}. Delete one row."
        )
    leading = max(later, earlier, key=lambda line: (line.decision.decides, not line.decision.is_empty))
    cells = {
        column: " ".join(dict.fromkeys(filter(None, (earlier.cells.get(column), later.cells.get(column)))))
        for column in {**earlier.cells, **later.cells}
    }
    cells |= {column: leading.cells.get(column, "") for column in COLUMNS if column != "comment"}
    decision = replace(leading.decision, comment=cells.get("comment", ""))
    return replace(
        leading,
        decision=decision,
        cells=cells,
        base=earlier.base or later.base,
        is_current=earlier.is_current or later.is_current,
    )
