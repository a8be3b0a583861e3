"""Feedback pages and the class report."""

import statistics
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from msgspec.structs import replace

from gamedrill.render import html
from gamedrill.render.symbols import answer_spans
from gamedrill.render.view import PartView, sheet_view
from generator.prose.templating import Templates
from grader.issued.sheets import Issued, Sheet
from grader.judges.mistakes import explanation
from grader.judges.written import Essay
from grader.parallel import Mapper
from grader.results.copying import Comparison, Evidence, compared, evidence_of, resemblances
from grader.results.model import PLACES, ClassResult, Item, StudentResult
from grader.results.statistics import MistakeStatistics, commonest_mistakes, histogram, part_statistics
from grader.review.writing import PICTURES
from grader.roster.students import Student
from inputs.file_names import FileNames
from inputs.grouping import grouped
from solver.exact import Exact, rounded

_ANSWER_SHOWN = 20_000


def score_text(value: Exact) -> str:
    return rounded(value, PLACES)


def _odds(chance: float) -> str:
    return "under 1 in a million" if chance < 1e-6 else f"at most 1 in {int(float(f'{1 / chance:.2g}')):,}"


def _explained(mistake: MistakeStatistics) -> str:
    question = mistake.examples[0][1].question
    return "" if isinstance(question, Essay) else explanation(mistake.name, question.matrix, question.explanations)


def _page(issued: Issued, name: str, **values: object) -> str:
    shared = {"title": issued.title, "course": issued.course, "number": score_text}
    return Templates(issued.templates).render(name, html.finalize, **shared, **values)


def feedback_page(
    issued: Issued, solutions: bool, graded: tuple[StudentResult, Sheet | None], pictures: Path | None = None
) -> str:
    """A student who missed an exam in versions has no sheet. Her scans are shown if `pictures` gives their folder."""
    result, sheet = graded
    view = sheet and sheet_view(issued, sheet.renewed(result.paper.fresh), solved=solutions, is_only_view=True)
    return _page(
        issued,
        "pages/feedback.html",
        result=result,
        sheet=view,
        typeset=answer_spans,
        longest=_ANSWER_SHOWN,
        scans=_own_scans(result, pictures) if pictures else {},
    )


def _feedback_and_evidence(
    issued: Issued, solutions: bool, pictures: Path | None, graded: tuple[StudentResult, Sheet | None]
) -> tuple[str, Evidence]:
    """Both need the sheet, so they are made together. An exam in versions is not checked for copying."""
    page = feedback_page(issued, solutions, graded, pictures)
    return page, Evidence({}, {}) if issued.in_versions else evidence_of(graded[0])


def _own_scans(result: StudentResult, folder: Path) -> dict[str, list[str]]:
    """Give her pictures as data, by part, and her whole pages under "". Any that may be another's is left out."""
    pages = [page.picture for page in result.pages]
    names = {part: mark.cutout.pictures for part, mark in result.marks.items() if mark.cutout and all(pages)}
    files = {part: [folder / name for name in own if name not in pages] for part, own in names.items()}
    files[""] = [folder / name for name in pages if name]
    return {part: [_as_data(path) for path in paths if path.is_file()] for part, paths in files.items()}


def _as_data(path: Path) -> str:
    return f"data:image/jpeg;base64,{b64encode(path.read_bytes()).decode()}"


class _Pictured(NamedTuple):
    item: Item
    student: Student
    part: PartView


class ResultPages:
    def __init__(self, issued: Issued, result: ClassResult, solutions: bool) -> None:
        self._issued, self._result, self._solutions = replace(issued, sheets=()), result, solutions
        self._sheets = {sheet.variant: sheet for sheet in issued.current_sheets}
        names = FileNames()
        self._files = {
            student.student.id: names.new(student.student.id)
            if issued.in_versions
            else self._sheets[student.paper.variant].file
            for student in sorted(result.students, key=lambda student: student.student.id)
        }

    def feedback_and_report(self, mapper: Mapper, pictures: Path | None = None) -> Iterator[tuple[str, str]]:
        """Give each student's page and then the report, each with its name."""
        students, comparison = self._result.students, Comparison()
        job = partial(_feedback_and_evidence, self._issued, self._solutions, pictures)
        pages = mapper(job, [(each, self._sheets.get(each.paper.variant)) for each in students], "Writing feedback")
        for result, (page, evidence) in zip(students, pages, strict=True):
            comparison.add(evidence)
            yield f"feedback/{self._files[result.student.id]}.html", page
        yield "report.html", self._report(comparison)

    def marking(self, names: Sequence[tuple[Student, str, list[str]]] = ()) -> str:
        """The scanned pages and answers that await a person, with the answers question by question.

        Each of the `names` is a paper's student, the picture of the name on it, and the sources of its pages.
        """
        waiting = [item for item in self._result.review if item.is_open and item.pictures]
        questions: dict[str, list[_Pictured]] = {
            name: [] for result in self._result.students[:1] for name in result.marks
        }
        for student, items in grouped((item for item in waiting if item.mark), lambda item: item.student_id).items():
            for result in self._result.attempts[student]:
                view = sheet_view(self._issued, self._sheets[result.paper.variant], solved=True)
                parts = {part.name: part for problem in view.problems for part in problem.parts}
                for item in (each for each in items if each.source == result.source and each.matter in parts):
                    questions[item.matter].append(_Pictured(item, result.student, parts[item.matter]))
        return _page(
            self._issued,
            "pages/marking.html",
            pages=[item for item in waiting if not item.mark],
            questions={name: answers for name, answers in questions.items() if answers},
            names=names,
            folder=PICTURES,
            link=self._link,
            typeset=answer_spans,
        )

    def _link(self, student_id: str) -> str:
        return quote(f"feedback/{self._files[student_id]}.html") if student_id in self._files else ""

    def report(self, mapper: Mapper) -> str:
        return self._report(compared([] if self._issued.in_versions else self._result.students, mapper))

    def _report(self, comparison: Comparison) -> str:
        everyone = self._result.students
        present = [result for result in everyone if result.source or result.has_marks_by_hand]
        totals = [result.total for result in present]
        parts = [part for part in everyone[0].paper.parts if part.points] if everyone else []
        return _page(
            self._issued,
            "pages/report.html",
            students=everyone,
            statuses=Counter(result.status for result in everyone),
            mean=statistics.mean(map(Fraction, totals)) if totals else None,
            median=statistics.median(map(Fraction, totals)) if totals else None,
            histogram=histogram(present),
            parts=part_statistics(present, parts),
            mistakes=commonest_mistakes(present),
            resemblances=None if self._issued.in_versions else resemblances(everyone, comparison),
            outcomes=Counter(receipt.outcome.value for receipt in self._result.receipts),
            notices=self._result.open_notices,
            link=self._link,
            explained=_explained,
            odds=_odds,
        )
