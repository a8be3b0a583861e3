"""Notices: things about a whole file or attempt that a person should look at, and close with a comment."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.decisions import subjects
from grader.decisions.model import NOTICE, Decision
from grader.digests import digest
from grader.issued.papers import Paper, Papers
from grader.judges.written import Essay
from grader.marking import Status, mark_parts
from grader.results.attempts import answered
from grader.results.choosing import Choice
from grader.results.model import PLACES, Item, State, StudentResult
from grader.submissions.attribution import Attempt
from grader.submissions.model import Outcome, Receipt, Submission
from inputs.phrasing import listed, some_of
from solver.exact import Exact, rounded

_MOST_VERSIONS_TRIED = 10
_BETTER_BY = Fraction(2, 5)

# The facts that make a notice's subject, and its reason.
_Doubt = tuple[list[str], str]


class Notice(NamedTuple):
    """Its `subject` leaves out where the file lies, which a second download changes."""

    subject: str
    source: str
    reason: str
    holds: bool = True
    pictures: tuple[str, ...] = ()
    is_settled: bool = False


def on_refusal(receipt: Receipt, result: StudentResult | None, seen: Collection[str] | None) -> Notice:
    """Why a file was not graded.

    It holds `result` back if it could have the answers that are missing, or if marks were given without it. `seen`
    has the notices that were listed before their students got any marks by hand. It is None if that is not known.
    """
    subject, reason = subjects.of_notice(receipt.outcome.value, receipt.known_by), f"Not graded: {receipt.reason}"
    holds = result is not None and any(mark.status is Status.BLANK and mark.max for mark in result.marks.values())
    is_new = seen is not None and subject not in seen and receipt.outcome is not Outcome.OTHER_VARIANT
    if result and result.has_marks_by_hand and is_new:
        holds, reason = (
            True,
            f"{reason} This student was given marks by hand before this file was listed. Check those marks, and then "
            "type a comment.",
        )
    return Notice(subject, receipt.source, reason, holds)


def on_envelope(receipt: Receipt) -> Iterator[Notice]:
    """The doubts that would bear on marking by hand a file that was not graded."""
    for doubt in receipt.envelope.doubts:
        yield Notice(subjects.of_notice(receipt.known_by, doubt), receipt.source, doubt)


def on_strays(files: Iterable[Submission], *, has_handed_in: bool) -> Iterator[Notice]:
    """For the student to whom these files point, though they are taken to be a classmate's.

    A course system or the site knows who sent a file. That is doubted only for a student with no work of her own.
    """
    reason = (
        "This file is listed under a classmate, but it has this student's name, id or variant code. If it is this "
        "student's work, correct the file. If it is not, type a comment."
    )
    for each in files:
        if not (has_handed_in and (each.origin.claim or each.confirmed)):
            yield Notice(subjects.of_notice("stray", each.origin.fingerprint), each.origin.source, reason)


def on_attempt(
    papers: Papers, choice: Choice, chosen: Attempt, result: StudentResult, refused: Sequence[Receipt]
) -> Iterator[Notice]:
    """The doubts about the attempt that counts. `refused` are the student's files that could not be graded."""
    doubts = [([doubt, chosen.origin.fingerprint], doubt) for doubt in chosen.submission.doubts]
    doubts += _on_added_parts(papers, chosen, result)
    doubts += _on_shared_time(choice, chosen, result, refused)
    for facts, reason in (*doubts, *_on_choice(papers, choice, chosen, result), *_on_version(papers, chosen)):
        yield Notice(subjects.of_notice(known_by(chosen), *facts), result.source, reason)


def on_rival(
    papers: Papers, rival: Attempt, result: StudentResult, chosen: Attempt, to_beat: Exact
) -> Iterator[Notice]:
    """The doubts about an attempt that is not the best, where putting them right could make it so."""
    policy, own = papers.policy, rival.submission
    at_most = policy.total(result.max * (1 - policy.deadline.share_for(result.periods_late)), result.max)
    for doubt in own.doubts if at_most > to_beat else ():
        if doubt not in chosen.submission.doubts:
            subject = subjects.of_notice(known_by(rival), doubt, own.origin.fingerprint)
            yield Notice(subject, result.source, f"{doubt} This attempt does not count, but it could be the best.")


def items_on_notices(student: str, notices: Iterable[Notice], decisions: Sequence[Decision]) -> Iterator[Item]:
    """`decisions` are the student's on notices. One whose notice has gone is kept."""
    comments = {each.subject: each for each in decisions}
    for subject, source, reason, holds, pictures, is_settled in {notice.subject: notice for notice in notices}.values():
        decision = comments.pop(subject, None) or comments.pop(subjects.of_notice_by_words(source, reason), None)
        state = State.SETTLED if decision or is_settled else State.OPEN
        yield Item(student, NOTICE, subject, state, reason, source, decision, holds=holds, pictures=pictures)
    for each in comments.values():
        reason = "This comment closed a notice that has since gone or changed."
        yield Item(student, NOTICE, each.subject, State.RESTING, reason, each.shown, each)


def known_by(attempt: Attempt) -> str:
    """What a notice knows an attempt by: not its time, which a grading worksheet may supply only in a later run."""
    return subjects.of_submission(attempt.paper.variant, None, attempt.submission)


def _is_another_upload(attempt: Attempt, chosen: Attempt) -> bool:
    """Not so a file that was only downloaded twice."""
    return known_by(attempt) != known_by(chosen) or attempt.submission.saved != chosen.submission.saved


def _on_added_parts(papers: Papers, chosen: Attempt, result: StudentResult) -> Iterator[_Doubt]:
    """The site stores every part that it showed, even one that was left blank."""
    work = chosen.submission
    unseen = [part for part, mark in result.marks.items() if mark.max and not mark.by_hand and part not in work.answers]
    if work.confirmed and unseen:
        numbers = listed([papers.numbers[part] for part in unseen])
        yield (
            ["added", *unseen],
            f"This work was handed in before the sheet asked for {numbers}, so it scores 0 there. Let the student "
            "hand in again, give a mark, or type a comment.",
        )


def _on_shared_time(
    choice: Choice, chosen: Attempt, result: StudentResult, refused: Sequence[Receipt]
) -> Iterator[_Doubt]:
    """Late work that has the time of another attempt, or of a download with other files in it."""
    if not (result.submitted and result.clock.periods and result.periods_late):
        return
    own = chosen.origin
    twins = {
        known_by(each): each.origin.source
        for each in choice.attempts
        if each.submission.time == result.submitted and _is_another_upload(each, chosen)
    }
    files = [piece.submission for _, pieces in choice.groups for piece in pieces]
    downloads = defaultdict(set)
    for each in (*files, *(receipt.envelope for receipt in refused)):
        if own.is_from_moodle and each.origin.claim == own.claim:
            downloads[each.origin.download].add(each.origin.fingerprint)
    twins = twins or {
        digest(*sorted(prints)): f"the other files in {name or 'this folder'}"
        for name, prints in downloads.items()
        if prints != downloads[own.download]
    }
    if twins:
        yield (
            ["one time", *sorted(twins)],
            f"This work is late, but it has the same time as {some_of(list(twins.values()))}. Moodle gives only the "
            "time of the last upload, so check whether one of these uploads was on time.",
        )


def _on_choice(papers: Papers, choice: Choice, chosen: Attempt, result: StudentResult) -> Iterator[_Doubt]:
    if choice.unordered and choice.rule in ("latest", "first"):
        others = some_of([each.origin.source for each in choice.unordered])
        yield (
            ["unordered", str(result.clock.periods), *sorted(map(known_by, choice.unordered))],
            f"Nothing shows whether this is the {choice.rule} submission. It was graded, and not {others}. "
            "Remove those that should not count.",
        )
    for other in ([each for each in choice.attempts if answered(each.submission)] or choice.attempts)[-5:]:
        source = other.origin.source
        if other.paper.variant != chosen.paper.variant:
            reason = f"This id is also on {source}, for version {other.paper.variant}. One may be mistyped."
            yield ["two versions", known_by(other)], reason
        elif other.paper.fresh and not chosen.submission.confirmed:
            reason = (
                f"This work is marked against the student's first games, but {source} answered new games from a fresh "
                "try. Check which games this work answers."
            )
            yield ["fresh games", known_by(other)], reason
        elif choice.is_by_hand or (chosen.submission.confirmed and other.submission.confirmed):
            continue
        elif lost := [
            p for p in answered(other.submission).keys() - answered(chosen.submission) if result.marks[p].max
        ]:
            numbers = listed(sorted(papers.numbers[part] for part in lost))
            reason = f"It leaves {numbers} blank, but {source}, which does not count, answers that."
            yield ["blanks", known_by(other)], reason


def _on_version(papers: Papers, attempt: Attempt) -> Iterator[_Doubt]:
    """Goes by the automatic marks alone, since written answers and marks by hand say nothing about the version."""
    if not papers.in_versions or len(papers.papers) > _MOST_VERSIONS_TRIED:
        return

    def score_on(paper: Paper) -> Exact:
        return sum(mark.score or 0 for mark in mark_parts(paper.parts, attempt.submission.answers).values())

    most = sum(part.points for part in attempt.paper.parts if not isinstance(part.question, Essay))
    needed = score_on(attempt.paper) + _BETTER_BY * most
    for paper in papers.papers if 0 < needed <= most else ():
        if (score := score_on(paper)) >= needed:
            reason = f"As version {paper.variant} it would score {rounded(score, PLACES)}. Check its version."
            yield ["version", paper.variant], reason
