"""One attempt's result: its answers marked, a person's decisions applied, and lateness charged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from grader.decisions import subjects
from grader.decisions.model import LATE, Decision, Decisions
from grader.decisions.scores import PLACES
from grader.hand_marks.model import Marked
from grader.issued.papers import Paper, Papers
from grader.marking import Cutout, Mark, Status, is_blank, mark_parts, status_for
from grader.parallel import Mapper
from grader.results.lateness import Lateness, as_decided, by_the_clock, described
from grader.results.model import StudentResult
from grader.roster.students import Student
from grader.submissions.attribution import Attempt
from grader.submissions.model import PICTURED, Outcome, Receipt, Submission
from solver.exact import Exact, rounded, simplest


class _Job(NamedTuple):
    """Answers to mark. Those `in_cells` may have passed through a spreadsheet."""

    paper: Paper
    answers: Mapping[str, str]
    in_cells: bool


@dataclass(frozen=True)
class _Work:
    """What a student handed in, if anything, with the subjects in it and the decisions that stand for them."""

    student: Student
    paper: Paper
    submission: Submission | None
    answers: Mapping[str, str]
    subjects: Mapping[str, str]
    decided: Mapping[str, Decision]

    @property
    def meant(self) -> dict[str, str]:
        return {part: each.meant for part, each in self.decided.items() if each.meant}

    @property
    def cutouts(self) -> Mapping[str, Cutout]:
        return self.submission.cutouts if self.submission else {}

    @property
    def job(self) -> _Job:
        in_cells = bool(self.meant or (self.submission and self.submission.origin.is_row))
        return _Job(self.paper, {**self.answers, **dict.fromkeys(self.cutouts, PICTURED), **self.meant}, in_cells)


@dataclass
class Scorer:
    """`unread_files` holds, by student, the receipts of her files that could not be graded."""

    papers: Papers
    decisions: Decisions = field(default_factory=Decisions)
    unread_files: Mapping[str, Sequence[Receipt]] = field(default_factory=dict)
    hand_marks: Mapping[str, Marked] = field(default_factory=dict)

    def results(self, attempts: Sequence[Attempt], mapper: Mapper) -> Iterator[StudentResult]:
        works = [self._work(each.student, each.paper, each.submission) for each in attempts]
        for work, marks in zip(works, mapper(_marked, [each.job for each in works], "Marking"), strict=True):
            yield self._result(work, marks)

    def without_submission(self, student: Student, paper: Paper) -> StudentResult:
        work = self._work(student, paper, None)
        return self._result(work, _marked(work.job))

    def _work(self, student: Student, paper: Paper, submission: Submission | None) -> _Work:
        answers, files = submission.answers if submission else {}, self.unread_files.get(student.id, ())
        unread, deadline = [each.known_by for each in files], self.papers.policy.deadline
        own = submission.origin.fingerprint if submission and not submission.confirmed else ""
        about = {
            part.name: subjects.of_answer(paper.game_id(part.name), answers.get(part.name, ""), unread, own)
            for part in self.papers.parts
        }
        if submission and submission.origin.claim:
            for part, subject in about.items():
                earlier = (each.subject for each in self.decisions.about(student.id) if each.matter == part)
                about[part] = subjects.beside_upload(subject, own, earlier)
        for part, cutout in submission.cutouts.items() if submission else ():
            # Of several scans of one answer, the subject is the one that a person has marked.
            scans = [subjects.of_answer(paper.game_id(part), answers[part], (), each) for each in cutout.pictures]
            marked = (each for each in scans if self.decisions.standing(student.id, part, each))
            about[part] = next(marked, scans[0] if scans else about[part])
        files_in_question = [*self._late_files(student), *self._timelier_files(student, submission)]
        about[LATE] = subjects.of_lateness(student.id, paper.variant, submission, deadline, files_in_question)
        decided = {
            each.matter: each
            for each in self.decisions.about(student.id)
            if each.matter in about and each.stands_for(about[each.matter])
        }
        return _Work(student, paper, submission, answers, about, decided)

    def _late_files(self, student: Student) -> list[Submission]:
        """The envelopes of her unread files that are late, or may be."""
        envelopes = (each.envelope for each in self.unread_files.get(student.id, ()))
        clocks = ((each, by_the_clock(self.papers.policy.deadline, student.id, each)) for each in envelopes)
        return [each for each, clock in clocks if clock.periods or clock.holds]

    def _timelier_files(self, student: Student, submission: Submission | None) -> list[Submission]:
        """The envelopes of her unread work that would lose less for lateness than `submission` does."""
        deadline, files = self.papers.policy.deadline, self.unread_files.get(student.id, ())

        def loss(work: Submission | None) -> Exact:
            return deadline.share_for(by_the_clock(deadline, student.id, work).periods)

        envelopes = (each.envelope for each in files if each.outcome.may_be_an_attempt)
        return [each for each in envelopes if loss(each) < loss(submission)]

    def _clock(self, work: _Work, marks: Mapping[str, Mark]) -> Lateness:
        """Marks by hand, or answers that were typed up, may be from a file of another time that we could not read."""
        deadline, student = self.papers.policy.deadline, work.student.id
        clock = by_the_clock(deadline, student, work.submission)
        by_hand = [mark for mark in marks.values() if mark.by_hand]
        own = work.submission
        may_be_typed_up = bool(own and not (own.time or own.origin.claim))
        if clock.holds or not ((by_hand or may_be_typed_up) and deadline.penalty):
            return clock
        # Another sheet's answers are no reason to doubt the marks for those that she gave to her own.
        foreign = (each for each in self.unread_files.get(student, ()) if each.outcome is Outcome.OTHER_VARIANT)
        is_taken_from_a_file = may_be_typed_up or any(is_blank(mark.answer) for mark in by_hand)
        left_out = [] if is_taken_from_a_file else [each.envelope for each in foreign]
        guess = "Your marks may be for" if by_hand else "These answers may be copied from"
        for envelope in (each for each in self._late_files(work.student) if each not in left_out):
            theirs = by_the_clock(deadline, student, envelope)
            if theirs.periods > clock.periods or theirs.holds:
                fact = (
                    theirs.doubt
                    if theirs.holds
                    else f"It is {theirs.words}, and no penalty has been taken for that yet."
                )
                return clock.doubted(f"{guess} {envelope.origin.source}. {fact}", holds=True)
        for envelope in self._timelier_files(work.student, own) if by_hand else ():
            when = described(by_the_clock(deadline, student, envelope), envelope.time)
            charge = f"For now, the penalty is for work that is {clock.words}."
            return clock.doubted(f"{guess} {envelope.origin.source}. {when} {charge}", holds=True)
        return clock

    def _result(self, work: _Work, automatic: dict[str, Mark]) -> StudentResult:
        policy, submission = self.papers.policy, work.submission
        automatic = automatic | {part: _cut_out(automatic[part], work, part) for part in work.cutouts}
        decided = {part: decision for part, decision in work.decided.items() if part != LATE}
        marks = automatic | {p: _decided(automatic[p], work.answers.get(p, ""), each) for p, each in decided.items()}
        if (marked := self.hand_marks.get(work.student.id)) and (marked.marks or submission):
            marks |= _from_table(marked, marks)
        by_hand = any(mark.by_hand for mark in marks.values())
        if by_hand and all(map(is_blank, work.answers.values())):
            marks = {part: mark if mark.by_hand else _still_to_enter(mark) for part, mark in marks.items()}
        score, most = sum(mark.score or 0 for mark in marks.values()), sum(mark.max for mark in marks.values())
        unsettled = [mark.max for mark in marks.values() if mark.score is None]
        clock = late = self._clock(work, marks)
        if (ruling := work.decided.get(LATE)) and ruling.value is not None:
            late = as_decided(policy.deadline, ruling.value)
        share_lost = policy.deadline.share_for(late.periods)
        status: Literal["graded", "provisional", "missing"] = "graded" if submission or by_hand else "missing"
        return StudentResult(
            student=work.student,
            paper=work.paper,
            marks=marks,
            status="provisional" if unsettled else status,
            total=policy.total(score * (1 - share_lost), most),
            max=simplest(most),
            at_most=policy.total((score + sum(unsettled)) * (1 - share_lost), most),
            subjects=work.subjects,
            clock=clock,
            periods_late=late.periods,
            penalty=simplest(score * share_lost),
            lateness=late.words,
            source=submission.origin.source if submission else "",
            submitted=submission.time if submission else None,
            settled=frozenset(part for part, each in decided.items() if each.meant or automatic[part].score is None),
            pages=submission.pages if submission else (),
        )


def _marked(job: _Job) -> dict[str, Mark]:
    return mark_parts(job.paper.parts, job.answers, in_cells=job.in_cells)


def _cut_out(mark: Mark, work: _Work, part: str) -> Mark:
    """A scanned answer awaits a person, unless she has typed it up."""
    mark = replace(mark, answer=work.answers[part], cutout=work.cutouts[part])
    return mark if part in work.meant else _still_to_enter(mark)


def _still_to_enter(mark: Mark) -> Mark:
    """Where marks are entered for work on paper, a part with no mark is not yet a zero."""
    return replace(mark, status=Status.PENDING, score=None, feedback="A person will mark this.") if mark.max else mark


def _from_table(marked: Marked, marks: Mapping[str, Mark]) -> dict[str, Mark]:
    """A decision goes before the table. Where both the answer and its cell are blank, the mark is still to come."""
    undecided = {part: mark for part, mark in marks.items() if mark.max and not mark.by_hand}
    found = {p: _still_to_enter(mark) for p, mark in undecided.items() if p in marked.blank and is_blank(mark.answer)}
    for part, mark in undecided.items():
        if not (given := marked.marks.get(part)):
            continue
        mark = _decided(mark, mark.answer, Decision("", part, "", given.share, comment=mark.comment))
        if given.is_for_problem:
            points = sum(each.max for name, each in marks.items() if name.partition(".")[0] == part.partition(".")[0])
            score = f"{rounded(given.share * points, PLACES)} of {rounded(points, PLACES)}"
            said = f"The problem was marked as a whole, and got {score}. Each part shows its share of that."
            mark = replace(mark, feedback=said)
        found[part] = replace(mark, table=given.place)
    return found


def _decided(mark: Mark, answer: str, decision: Decision) -> Mark:
    mark, share = replace(mark, answer=answer, comment=decision.comment, by_hand=decision.decides), decision.value
    if share is None:
        return mark
    # The machine's reasons stay only where they still explain the mark.
    stands = mark.score is not None and share < 1 and mark.score < mark.max and mark.read_as is not None
    return replace(
        mark,
        score=simplest(share * mark.max),
        status=status_for(share),
        feedback=mark.feedback if stands else "",
        mistake=mark.mistake if share < 1 else None,
    )
