"""The marks that `--marks` gives to one run of `grade`, or else those that the results folder has kept."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from gamedrill.output import Output
from grader.hand_marks.headings import Targets
from grader.hand_marks.model import HandMarks, Marked
from grader.hand_marks.rows import RowReader
from grader.hand_marks.tables import TableFinder
from grader.issued.papers import Papers
from grader.issued.sheets import Outline
from grader.results.hand_marks import with_what_was_seen
from grader.results.model import ClassResult
from grader.roster.columns import Columns
from grader.roster.directory import Directory
from grader.roster.identity import Claim
from grader.roster.students import Student
from inputs.errors import at
from inputs.phrasing import listed, some_of

MEMORY = ".marks-memory.json"


class MarkTables:
    """The tables at `paths` replace all earlier ones. With none, the earlier marks still apply."""

    def __init__(
        self,
        paths: Sequence[Path],
        output: Output,
        papers: Papers,
        outlines: Sequence[Outline],
        headings: Mapping[str, str],
        warnings: list[str],
    ) -> None:
        self._paths, self._output, self._papers, self._warnings = paths, output, papers, warnings
        data, columns = output.take_in(MEMORY), Columns(headings)
        with at(output.folder / MEMORY):
            self._marks = HandMarks.read(data) if data else HandMarks()
        finder = TableFinder(Targets(papers, outlines), columns, self._marks.out_of, warnings)
        self._tables = [table for path in paths for table in finder.tables_in(path)]
        # The roles of --heading that these tables have a column for.
        self.roles = columns.found
        # The tables of this run and of earlier ones, which are not to be taken for answers.
        self.files = list(dict.fromkeys([*map(Path, self._marks.files), *(path.resolve() for path in paths)]))

    def read(self, directory: Directory, *, has_class_list: bool) -> tuple[dict[str, Marked], Directory]:
        """Give the marks by student, and the class with anyone whom only the tables name."""
        takes_anyone = self._papers.in_versions and not has_class_list
        earlier = {_id_in(directory, student): marked for student, marked in self._marks.students.items()}
        students, out_of = earlier, dict(self._marks.out_of)
        if self._paths:
            students = RowReader(self._papers, directory, takes_anyone, self._warnings).read(self._tables)
            students = {student: _as_before(marked, earlier.get(student)) for student, marked in students.items()}
            self._warn_of_lost_marks(earlier, students)
            for table in self._tables:
                used = (c for c in table.columns if c.out_of and any(row(c.at) for row in table.table.rows))
                out_of |= {column.target.name: column.out_of for column in used}
        elif any(marked.marks for marked in earlier.values()):
            self._warnings.append(
                "The marks that you gave with --marks at an earlier run still apply. If a part's points have changed, "
                "its marks are scaled to fit. To change the marks, give the table again."
            )
        self._marks = HandMarks(files=tuple(map(str, self.files)), out_of=out_of, students=students)
        if others := [Student(key, each.name) for key, each in students.items() if key not in directory.students]:
            if takes_anyone:
                return students, Directory([*directory.students.values(), *others])
            ids = some_of([each.id for each in others])
            self._warnings.append(
                f"The marks given by hand to {ids} are kept but not applied, because those students are not on the "
                "roster."
            )
        return students, directory

    def write(self, result: ClassResult) -> None:
        if self.files:
            self._output.write(MEMORY, with_what_was_seen(self._marks, result.students).encoded())
        untimed = [
            each.student.id
            for each in result.students
            if not (each.source or each.periods_late) and any(mark.table for mark in each.marks.values())
        ]
        if untimed and self._papers.policy.deadline.penalty:
            self._warnings.append(
                f"A table of marks does not say when the work of {some_of(untimed)} was handed in, so it does not "
                'count as late. To give a late penalty, add a row to review.csv with "late" as its part.'
            )

    def _warn_of_lost_marks(self, earlier: Mapping[str, Marked], now: Mapping[str, Marked]) -> None:
        counting = {part.name: part.number for part in self._papers.parts if part.points}
        lost = [
            f"{student} {counting[part]}"
            for student, marked in earlier.items()
            for part in marked.marks
            if part in counting and not (student in now and part in now[student].marks)
        ]
        if lost:
            self._warnings.append(
                f"The last run had marks for {some_of(lost)}. Those marks are not in {listed(self._paths, 'or')}, so "
                "they no longer count. To use several tables, give --marks once for each table."
            )


def _id_in(directory: Directory, student: str) -> str:
    """A roster that comes later may spell an id with its leading zeros."""
    match = directory.find(Claim("id", student))
    return match.student.id if match else student


def _as_before(marked: Marked, earlier: Marked | None) -> Marked:
    """A mark that has not changed is still about the work that it was first applied to."""
    if earlier is None or (earlier.variant and earlier.variant != marked.variant):
        return marked
    kept = {
        part: replace(mark, seen=then.seen)
        for part, mark in marked.marks.items()
        if (then := earlier.marks.get(part)) and then.share == mark.share
    }
    return replace(marked, marks=marked.marks | kept)
