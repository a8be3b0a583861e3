"""Reading `review.csv`: each row that a person has written in becomes a decision about what she saw."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from grader.decisions import subjects
from grader.decisions.model import ATTEMPT, LATE, NOTICE, Decision, Key
from grader.decisions.scores import value_of
from grader.digests import digest
from grader.issued.papers import Papers
from grader.results.model import ClassResult
from grader.review.memory import Memory, Written, cell_digest
from grader.review.model import (
    COLUMNS,
    OUR_COLUMNS,
    TYPED_OVER,
    Cells,
    Check,
    Line,
    Review,
    mark_in,
    named,
    typed_digest,
    typed_in,
)
from grader.review.page_owners import names_an_owner, page_in
from grader.review.scale import scale_of
from grader.review.typed_over import TypedOver
from grader.roster.directory import Directory
from grader.roster.identity import Claim, clean
from inputs.errors import InputError, at
from inputs.grouping import grouped
from inputs.phrasing import quoted
from inputs.tables.reading import Row, Table, heading_key, parse_tables
from solver.exact import Exact


def review_tables(data: bytes) -> list[Table]:
    return parse_tables(data, _recognise)


def _recognise(headings: Sequence[str]) -> int:
    keys = set(map(heading_key, headings))
    return len(keys & set(map(heading_key, COLUMNS))) if keys >= {"studentid", "part", "score"} else 0


class Reader:
    """`as_it_is_now` grades one student with no decisions. It is for a row about work that no earlier run showed.

    `pages` gives the subject of each scanned page by its source.
    """

    def __init__(
        self,
        papers: Papers,
        directory: Directory,
        memory: Memory,
        as_it_is_now: Callable[[str], ClassResult],
        warnings: list[str],
        pages: Mapping[str, str],
    ) -> None:
        self._pages, self._page_subjects = pages, set(pages.values())
        self._papers, self._directory, self._memory = papers, directory, memory
        self._as_it_is_now, self._warnings = as_it_is_now, warnings
        self._points = {part.name: part.points for part in papers.parts}
        self._typed_over = TypedOver(self._points.keys(), directory, memory, as_it_is_now)
        # The row and the subject in each check cell of the file that is being read.
        self._listed: set[tuple[str, ...]] = set()
        # Its added rows that are about work which earlier runs showed differently.
        self._uncertain: set[Key] = set()
        self._written = grouped(memory.rows, lambda row: (row.student, row.matter))

    def read(self, tables: Sequence[Table], name: str) -> Review:
        """`tables` are those of one file, which has one for each sheet if it is a workbook."""
        review = Review(has_comments=all(table.column("comment") is not None for table in tables))
        rows = [(table, row) for table in tables for row in table.rows]
        self._listed = {Check.read(row(table.column("check")))[:2] for table, row in rows}
        self._uncertain = set()
        for table, row in rows:
            with at(table.place(row)):
                table.check_width(row)
                cells = _cells(table, row, review)
                for line in self._lines(cells, table, f"{name}, {table.place(row)}", review):
                    key, line = line.decision.key, replace(line, place=table.place(row))
                    review.lines[key] = _joined(review.lines[key], line) if key in review.lines else line
        self._doubt_added_rows(review, name)
        return review

    def _doubt_added_rows(self, review: Review, name: str) -> None:
        """An added row does not say which run its writer had before her. The file's other rows may show that."""
        is_older = any(not (line.is_current or line.is_added) for line in review.lines.values())
        added = {key: line for key, line in review.lines.items() if line.is_added and not line.is_current}
        doubted = {key: line for key, line in added.items() if key in self._uncertain and line.decision.decides}
        if not doubted:
            return
        fact = f"{name} adds rows for {named(doubted)}, but the work or its due time has changed between runs"
        if not is_older:
            self._warnings.append(f"{fact}. The new rows are applied to the work that the last run showed.")
            return
        self._warnings.append(f"{fact}. This file comes from an earlier run, so the new rows are not applied.")
        for key, line in doubted.items():
            decision = replace(review.lines.pop(key).decision, subject=subjects.UNKNOWN, shown="")
            review.lines[decision.key] = replace(line, decision=decision)

    def _lines(self, cells: Cells, table: Table, place: str, review: Review) -> Iterator[Line]:
        matter, check = self._matter(cells["part"]), Check.read(cells["check"])
        student = self._student(cells["student_id"], matter or "", check)
        is_notice = matter == NOTICE and (cells["check"] or cells["reason"]) and (student or not cells["student_id"])
        if is_page := (page := page_in(cells, self._pages)) in self._page_subjects:
            # A page's row is listed under no student. One whose id is typed in has been named as its owner.
            student, is_notice, check = "", True, check._replace(row=Check.row_of("", NOTICE), subject=page)
            cells["meant"] = cells["meant"] or cells["student_id"]
        if matter is None or not (is_notice or (student and matter)):
            self._keep_loose(cells, student, place, review)
            return
        if check.row != Check.row_of(student, matter):
            check = Check()
        written = self._as_written(student, matter, check, cells)
        is_confirmed = not cells["check"] and table.column("check") is not None
        if written and not check.row:
            check = Check.read(written.check)
        if matter == NOTICE and not is_page and names_an_owner(cells):
            self._warnings.append(
                f"{place}: this row gives a page to {quoted(cells['meant'])}, but that page is no longer among the "
                "scans, so the row is not applied. If the page was scanned or saved again, find its source in "
                'inputs.csv, copy that into the "answer" cell, and empty the "check" cell.'
            )
        elif matter == NOTICE and (cells["score"] or (cells["meant"] and not is_page)):
            self._warnings.append(
                f"{place}: this row is a notice, so a score or an answer in it is not applied. Put that in a row of "
                "its own, with a part such as 1a."
            )
        out_of: Exact = 0
        if matter in self._points:
            again = None if written or check.row else self._saved_again(student, matter, cells)
            out_of, doubt = scale_of(cells, check, written, again, self._points[matter], self._memory, matter)
            self._warnings += [f"{place}: {doubt}"] if doubt else []
        decision = self._decision(student, matter, cells, out_of, place)
        if not check.flagged:
            is_moved, subject = False, check.subject or self._subject_of_new_row(student, matter, cells)
        elif is_moved := is_confirmed or not _is_as_flagged(check, cells, decision):
            subject = check.now or self._subject_of_new_row(student, matter, cells)
        else:
            subject = check.subject
        shown = written.shown if written and not is_moved else "" if check.flagged else cells["answer"]
        decision = replace(decision, subject=subject, shown=shown)
        if column := self._typed_over.keep(cells, decision, check, review):
            self._warnings.append(
                f"{place}: the {column} cell was changed, by a person or by the spreadsheet. The change has no "
                f'effect, and the text is kept under "{TYPED_OVER}". To have a different answer marked, type it under '
                '"meant".'
            )
        base, is_current = check.base, self._is_current(written, check, cells)
        if is_moved and (earlier := Decision(student, matter, check.subject)).key != decision.key:
            yield Line(earlier, {}, base=base, is_current=is_current)
            base = ""
        if check.subject or typed_in(cells):
            yield Line(decision, dict(cells), out_of, base, is_current=is_current, is_added=not check.row)

    def _is_current(self, written: Written | None, check: Check, cells: Cells) -> bool:
        if self._memory.cells is None:
            return cells["reason"].startswith("Settled")
        if written is None or check.typed != Check.read(written.check).typed:
            return False
        reason = cell_digest(cells["reason"])
        is_from_another_run = bool(cells["reason"]) and reason in self._memory.cells
        return reason == written.reason or not is_from_another_run

    def _matter(self, text: str) -> str | None:
        if text.lower() in (LATE, NOTICE):
            return text.lower()
        part = self._papers.part_named(text)
        return part if part in self._points else ATTEMPT if text.lower() == ATTEMPT else None

    def _student(self, text: str, matter: str, check: Check) -> str:
        """The check cell tells whose row it was before a spreadsheet changed the id."""
        for student in self._directory.lookalikes(clean(text)):
            if check.row == Check.row_of(student.id, matter):
                return student.id
        match = self._directory.find(Claim("id", clean(text))) if text else None
        return match.student.id if match else ""

    def _keep_loose(self, cells: Cells, student: str, place: str, review: Review) -> None:
        if cells["score"] or cells["meant"]:
            fault = f"part {quoted(cells['part'])}" if student else f"student {quoted(cells['student_id'])}"
            fault = f"there is no {fault}" if cells["part"] else "a score needs a part such as 1a"
            self._warnings.append(
                f"{place}: {fault}, so the row is kept but not applied. Correct the row, or delete it."
            )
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

    def _saved_again(self, student: str, matter: str, cells: Cells) -> Written | None:
        """A spreadsheet that stayed open saves an added row again, still without its check cell."""
        rows = (row for row in self._written.get((student, matter), ()) if mark_in(row.typed) == mark_in(cells) != "")
        return next((row for row in rows if Check.read(row.check)[:2] not in self._listed), None)

    def _subject_of_new_row(self, student: str, matter: str, cells: Cells) -> str:
        """What the last run showed, unless the row quotes one of the student's answers."""
        if matter == NOTICE:
            return subjects.of_notice_by_words(cells["answer"], cells["reason"])
        if matter in self._points and cells["answer"] and not cells["check"]:
            for result in self._as_it_is_now(student).attempts.get(student, ()):
                if result.marks[matter].answer.split() == cells["answer"].split():
                    return result.subjects[matter]
        if again := self._saved_again(student, matter, cells):
            return again.subject
        seen = self._memory.subjects.get(student, {}).get(matter)
        is_added_without_memory = self._memory.cells is None and not cells["check"]
        if matter == LATE and self._papers.policy.attempt == "best" and is_added_without_memory:
            seen = None  # `results.json` does not tell which of the other attempts was late
        if seen and matter in self._memory.changed.get(student, ()):
            self._uncertain.add((student, matter, subjects.core_of(seen)))
        return seen or self._as_it_is_now(student).subjects[student].get(matter) or subjects.of_choice([])

    def _decision(self, student: str, matter: str, cells: Cells, out_of: Exact, place: str) -> Decision:
        if matter == NOTICE:
            return Decision(student, matter, "", comment=cells["comment"])
        is_part = matter in self._points
        if cells["meant"] and (cells["score"] or not is_part):
            why = (
                "the row also has a score. Empty one of the two cells" if is_part else "this row is not about an answer"
            )
            self._warnings.append(f'{place}: what is typed under "meant" does not decide the mark, because {why}.')
        value = value_of(cells["score"], matter, out_of)
        return Decision(student, matter, "", value, cells["meant"] if is_part else "", cells["comment"])


def _cells(table: Table, row: Row, review: Review) -> Cells:
    ours = {heading_key(column): column for column in OUR_COLUMNS}
    cells: Cells = defaultdict(str)
    for index, heading in enumerate(table.headings):
        name = ours.get(heading_key(heading)) or heading.strip() or f"column {index + 1}"
        if text := row(index):
            name = f"{name} {index + 1}" if name in cells else name
            cells[name] = text
            review.own_columns += [] if name in (*OUR_COLUMNS, *review.own_columns) else [name]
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
            f"{earlier.place} gives a different mark to {quoted(one.student)} for {one.matter}. Delete one of the two "
            "rows."
        )
    leading = max(later, earlier, key=lambda line: (line.decision.decides, not line.decision.is_empty))
    cells = {
        column: " ".join(dict.fromkeys(filter(None, (earlier.cells.get(column), later.cells.get(column)))))
        for column in {**earlier.cells, **later.cells}
    }
    cells |= {column: leading.cells.get(column, "") for column in OUR_COLUMNS if column != "comment"}
    decision = replace(leading.decision, comment=cells.get("comment", ""))
    return replace(
        leading,
        decision=decision,
        cells=cells,
        base=earlier.base or later.base,
        is_current=earlier.is_current or later.is_current,
    )
