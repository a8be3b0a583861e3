"""Grading a class: each student's attempts are gathered, one is chosen, and every input gets a receipt."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from grader.decisions.model import ATTEMPT, LATE, NOTICE, Decision, Decisions
from grader.hand_marks.model import Marked
from grader.issued.papers import Paper, Papers
from grader.parallel import Mapper
from grader.results import notices
from grader.results.agenda import Agenda
from grader.results.choosing import Choice, items_on_choice
from grader.results.editions import Editions
from grader.results.hand_marks import on_hand_marks, receipts_for
from grader.results.lost_attempts import Trace, on_another_sheet, on_lost_attempts, with_new_traces
from grader.results.model import ClassResult, State, StudentResult
from grader.results.scanned_pages import PageQueries, page_by_page
from grader.results.scoring import Scorer
from grader.results.unread_uploads import UnreadUploads
from grader.roster.students import Student
from grader.submissions.attribution import Attempt
from grader.submissions.model import Outcome, PageQuery, Receipt, Submission


class Batch:
    """The inputs of a class, by student. `hand_marks` are those from tables of marks, and `queries` are about scans."""

    def __init__(
        self,
        papers: Papers,
        inputs: Sequence[Attempt | Receipt],
        hand_marks: Mapping[str, Marked] | None = None,
        queries: Sequence[PageQuery] = (),
    ) -> None:
        self._queries = queries
        self._papers, self._inputs, self._hand_marks = papers, inputs, hand_marks or {}
        self._own_papers = {} if papers.in_versions else {paper.student.id: paper for paper in papers.papers}
        self._attempts: dict[str, list[Attempt]] = defaultdict(list)
        self._refused: dict[str, list[Receipt]] = defaultdict(list)
        # By student, the inputs that are taken to be someone else's, though something in them points to her.
        self._pointing: dict[str, list[Submission]] = defaultdict(list)
        for item in inputs:
            submission = item.submission if isinstance(item, Attempt) else item.envelope
            for student in submission.points_to:
                self._pointing[student].append(submission)
            if isinstance(item, Attempt):
                self._attempts[item.student.id].append(item)
            elif item.outcome.needs_a_person and not submission.pages:
                self._refused[item.student_id].append(item)

    def grade(
        self,
        students: Sequence[Student],
        decisions: Decisions,
        mapper: Mapper,
        warnings: list[str],
        seen_notices: Collection[str] | None = None,
        traces: Mapping[str, Sequence[Trace]] | None = None,
    ) -> ClassResult:
        """`seen_notices` are those that earlier runs listed. `traces` cover every run's attempts, this one's too."""
        scorer = Scorer(self._papers, decisions, self._refused, self._hand_marks)
        graded, receipts, table_rows = ClassResult(), dict[int, Receipt](), list[Receipt]()
        choices = {
            each.id: Choice.among(self._attempts[each.id], self._papers.policy, decisions)
            for each in students
            if each.id in self._attempts
        }
        marked = scorer.results([each for choice in choices.values() for each in choice.to_mark], mapper)
        editions, pages = Editions(self._papers, traces or {}), PageQueries(self._queries, decisions)
        for student in students:
            chosen, uploads, earlier = None, None, (traces or {}).get(student.id, ())
            if choice := choices.get(student.id):
                results = graded.attempts[student.id] = list(islice(marked, len(choice.to_mark)))
                by_attempt = dict(zip(map(id, choice.to_mark), results, strict=True))
                contenders = [by_attempt[id(each)] for each in choice.contenders]
                chosen, counted = max(zip(choice.contenders, contenders, strict=True), key=lambda pair: pair[1].total)
                refused = self._refused.get(student.id, ())
                uploads = UnreadUploads(refused, chosen, counted, self._papers.policy, choice.rule)
                doubts = list(notices.on_attempt(self._papers, choice, chosen, counted, refused))
                doubts += on_another_sheet(earlier, chosen)
                doubts += editions.doubts(student.id, chosen.paper, chosen.origin.source)
                for rival, result in zip(choice.contenders, contenders, strict=True):
                    doubts += notices.on_rival(self._papers, rival, result, chosen, counted.total)
                    doubts += uploads.on_lowered(rival, result)
                receipts |= _receipts(choice, chosen, warnings)
            else:
                counted = scorer.without_submission(student, self._paper_without_submission(student))
                contenders, doubts = [counted], []
            if by_hand := self._hand_marks.get(student.id):
                doubts += on_hand_marks(self._papers, by_hand, counted, contenders)
                table_rows += receipts_for(student.id, by_hand)
            doubts += on_lost_attempts(earlier, choice, chosen, counted, self._papers.policy)
            doubts += self._refusals(student.id, counted, seen_notices, uploads)
            doubts += notices.on_strays(self._pointing.get(student.id, ()), has_handed_in=bool(choice))
            self._add(graded, counted, contenders, choice, doubts, decisions.about(student.id))
        graded.students = [pages.applied_to(each) for each in graded.students]
        for owner in dict.fromkeys(["", *self._refused]):
            if owner not in graded.subjects:
                strays = [*self._refusals(owner, None, None, None), *(() if owner else pages.notices())]
                graded.review += notices.items_on_notices(owner, strays, _on(NOTICE, decisions.about(owner)))
        ours = (item if isinstance(item, Receipt) else receipts.get(id(item)) for item in self._inputs)
        graded.receipts = [each for receipt in ours if receipt for each in page_by_page(receipt)] + table_rows
        return graded

    def traces(self, earlier: Mapping[str, list[Trace]]) -> dict[str, list[Trace]]:
        """By student, the attempts of `earlier` runs and of this one."""
        now = {student: with_new_traces(earlier.get(student, ()), files) for student, files in self._attempts.items()}
        return {**earlier, **now}

    def _paper_without_submission(self, student: Student) -> Paper:
        """In an exam, only a table of marks can tell her version."""
        if own := self._own_papers.get(student.id):
            return own
        marked = self._hand_marks.get(student.id)
        versions = (each for each in self._papers.papers if marked and marked.marks and each.variant == marked.variant)
        return next(versions, None) or Paper(student, "", self._papers.papers[0].load)

    def _add(
        self,
        graded: ClassResult,
        counted: StudentResult,
        contenders: Sequence[StudentResult],
        choice: Choice | None,
        doubts: Sequence[notices.Notice],
        decisions: Sequence[Decision],
    ) -> None:
        """Adds a student's result and her items of review, which may hold her total back."""
        student, policy = counted.student.id, self._papers.policy
        results = graded.attempts.get(student, [])
        superseded = [each for each in results if not any(each is other for other in contenders)]
        on_work = [each for each in decisions if each.matter not in (ATTEMPT, NOTICE)]
        items = [
            *Agenda(counted, contenders, superseded, policy, on_work).items(),
            *items_on_choice(choice, counted, results, policy, _on(ATTEMPT, decisions)),
            *notices.items_on_notices(student, doubts, _on(NOTICE, decisions)),
        ]
        held_by = {item.state for item in items if item.is_open and item.holds}
        is_held = State.CHANGED in held_by or (held_by and counted.status == "graded")
        graded.students.append(replace(counted, status="provisional") if is_held else counted)
        graded.review += items
        # Where the best attempt counts, a waiver is meant for one that is late.
        late = next((each for each in (counted, *contenders) if each.clock.periods), counted)
        graded.subjects[student] = {**counted.subjects, LATE: late.subjects[LATE]}
        if choice:
            graded.subjects[student][ATTEMPT] = choice.subject
            graded.attempt_counts[student] = len(choice.attempts)

    def _refusals(
        self, student: str, result: StudentResult | None, seen: Collection[str] | None, uploads: UnreadUploads | None
    ) -> Iterator[notices.Notice]:
        for each in self._refused.get(student, ()):
            notice = notices.on_refusal(each, result, seen)
            yield uploads.in_view_of_the_choice(each, notice) if uploads else notice
            yield from notices.on_envelope(each)


def _receipts(choice: Choice, chosen: Attempt, warnings: list[str]) -> dict[int, Receipt]:
    """Say what became of each of a student's files, by its `id`."""
    receipts = {}
    for attempt, pieces in choice.groups:
        for piece in pieces:
            if attempt is chosen:
                warnings += [f"{piece.origin.source}: {note}" for note in piece.notes]
                outcome, reason = Outcome.GRADED, " ".join(piece.notes)
            else:
                outcome, reason = (
                    Outcome.SUPERSEDED,
                    f"The {choice.rule} submission counts, and that is {chosen.origin.source}.",
                )
            receipts[id(piece)] = Receipt(piece.submission, chosen.student.id, outcome, reason)
    return receipts


def _on(matter: str, decisions: Iterable[Decision]) -> list[Decision]:
    return [each for each in decisions if each.matter == matter]
