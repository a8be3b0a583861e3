"""Where a mark from a table is at odds with `review.csv`, or with what the student handed in."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from grader.decisions import subjects
from grader.decisions.scores import PLACES, look_alike
from grader.digests import digest
from grader.hand_marks.model import HandMark, HandMarks, Marked, Seen
from grader.issued.papers import Papers
from grader.marking import is_blank
from grader.results.model import StudentResult
from grader.results.notices import Notice
from grader.submissions.model import NOT_SCANNED, Origin, Outcome, Receipt, Submission
from solver.exact import rounded


def on_hand_marks(
    papers: Papers, marked: Marked, counted: StudentResult, contenders: Sequence[StudentResult]
) -> Iterator[Notice]:
    """`contenders` are the student's attempts that could count, `counted` among them."""
    version = counted.paper.variant
    if papers.in_versions and marked.variant not in ("", version):
        reason = (
            f"The table of marks gives version {marked.variant}, but {counted.source} is for version {version}. Check "
            "which of the two is right."
        )
        yield Notice(subjects.of_notice("hand marks", marked.variant, version), marked.places[0], reason)
    for part, given in marked.marks.items():
        if not ((mark := counted.marks.get(part)) and mark.max):
            continue
        now, score = _seen(counted, part), given.share * mark.max
        said = f"The table gives {rounded(score, PLACES)} for {papers.numbers[part]}"
        said += ", as its share of the problem's mark" if given.is_for_problem else ""
        if not mark.table:
            if mark.score is None or look_alike(mark.score, score):
                continue
            facts = ["overruled", str(Fraction(mark.score) / mark.max)]
            reason = (
                f"{said}, but {rounded(mark.score, PLACES)} was given in review.csv or on the site, and that mark "
                "counts. Make the two agree, or type a comment."
            )
        elif given.seen and _has_changed(given, given.seen, now):
            facts = ["changed", now.sheet, now.answer]
            reason = (
                f"{said}, but the answer or the sheet has changed since that mark was given. Correct the table, or "
                "type a comment."
            )
        elif len(answers := {_seen(each, part).answer for each in contenders} - {""}) > 1:
            facts = ["attempts", *sorted(answers)]
            reason = (
                f"{said}, but several attempts answer that part. Check that the mark is for {counted.source}, and "
                "then type a comment."
            )
        else:
            continue
        yield Notice(subjects.of_notice("hand mark", part, str(given.share), *facts), given.place, reason)


def _seen(result: StudentResult, part: str) -> Seen:
    answer = result.marks[part].answer
    sheet = result.paper.game_id(part) if result.paper.variant else ""
    return Seen(sheet, "" if is_blank(answer) or answer == NOT_SCANNED else digest(*answer.split()))


def _has_changed(given: HandMark, then: Seen, now: Seen) -> bool:
    """Work may be read in after it was marked on paper. A 0, though, may have been given for its absence."""
    is_other_answer = now.answer not in ("", then.answer) and bool(then.answer or not given.share)
    is_other_sheet = bool(then.sheet and now.sheet) and then.sheet != now.sheet
    return is_other_answer or is_other_sheet


def with_what_was_seen(marks: HandMarks, results: Sequence[StudentResult]) -> HandMarks:
    """Note with each mark the work that it was first applied to."""
    students = dict(marks.students)
    for result in results:
        if marked := students.get(result.student.id):
            noted = {
                part: replace(given, seen=_seen(result, part))
                for part, given in marked.marks.items()
                if part in result.marks and not (given.seen and _has_changed(given, given.seen, _seen(result, part)))
                if not (given.seen and given.seen.answer)
            }
            students[result.student.id] = replace(marked, marks=marked.marks | noted)
    return replace(marks, students=students)


def receipts_for(student: str, marked: Marked) -> Iterator[Receipt]:
    for place in marked.places if marked.marks else ():
        yield Receipt(Submission(Origin(place, is_row=True)), student, Outcome.GRADED, "These are marks given by hand.")
