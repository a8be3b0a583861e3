"""A student's several submissions: which belong together, and in what order they came."""

from dataclasses import replace

from grader.decisions import subjects
from grader.digests import digest
from grader.issued.policy import Deadline, Policy
from grader.marking import is_blank
from grader.submissions.attribution import Attempt
from grader.submissions.model import Submission
from inputs.grouping import grouped

# An attempt, with the files that it is made of.
Joined = tuple[Attempt, list[Attempt]]

_JOINED_BY_GUESS = (
    "The upload is in several files, and two of them answer one part differently. Check which belong together, and "
    "remove those that should not count."
)


def answered(submission: Submission) -> dict[str, list[str]]:
    return {part: answer.split() for part, answer in submission.answers.items() if not is_blank(answer)}


def joined(attempts: list[Attempt]) -> list[Joined]:
    """Files of one upload to a course system are one attempt if they answer different parts."""
    return [group for files in grouped(attempts, _upload_of).values() for group in _put_together(files)]


def _upload_of(attempt: Attempt) -> object:
    origin, time = attempt.origin, attempt.submission.time
    if not origin.claim:
        return id(attempt)
    return origin.claim, origin.download, origin.late, origin.attempt, time, id(attempt.paper)


def _put_together(files: list[Attempt]) -> list[Joined]:
    groups: list[Joined] = []
    for attempt in files:
        new = attempt.submission
        for index, (whole, pieces) in enumerate(groups):
            old = whole.submission
            if answered(old).keys().isdisjoint(answered(new)):
                answers = old.answers | {part: new.answers[part] for part in answered(new)}
                both_files = digest(old.origin.fingerprint, new.origin.fingerprint)
                origin = replace(old.origin, is_row=old.origin.is_row or new.origin.is_row, fingerprint=both_files)
                both = replace(old, origin=origin, answers=answers, doubts=old.doubts + new.doubts)
                groups[index] = replace(whole, submission=both), [*pieces, attempt]
                break
        else:
            groups.append((attempt, [attempt]))
    if not _could_be_joined_otherwise(groups):
        return groups
    return [(_doubted(whole, _JOINED_BY_GUESS), pieces) for whole, pieces in groups]


def _could_be_joined_otherwise(groups: list[Joined]) -> bool:
    is_joined = any(sum(bool(answered(each.submission)) for each in pieces) > 1 for _, pieces in groups)
    answers = {(part, *words) for whole, _ in groups for part, words in answered(whole.submission).items()}
    return is_joined and len(answers) > len({part for part, *_ in answers})


def _doubted(attempt: Attempt, doubt: str) -> Attempt:
    return replace(attempt, submission=replace(attempt.submission, doubts=[*attempt.submission.doubts, doubt]))


def oldest_first(attempts: list[Attempt], policy: Policy) -> tuple[list[Attempt], list[Attempt]]:
    """The attempts by the best evidence that all have, and those that may deserve the place of the one that counts.

    An attempt that was downloaded twice comes once. Neither files' modification times nor the order in which they were
    given is evidence.
    """
    deadline, submissions = policy.deadline, [attempt.submission for attempt in attempts]
    one_series = len({s.origin.series for s in submissions}) == 1 and bool(submissions[0].origin.series)
    all_timed = all(s.time or s.saved for s in submissions)
    # A file that is marked late may still be older than one that came under an extension, or by e-mail.
    late_is_last = all(s.origin.late or _is_known_to_be_in_time(s, deadline) for s in submissions)

    def evidence(attempt: Attempt) -> tuple[float, ...]:
        submission = attempt.submission
        times = [submission.time or submission.saved, submission.saved] if all_timed else []
        instants = (deadline.instant(time) if time else 0 for time in times)
        return (late_is_last and submission.origin.late, *instants, submission.origin.place if one_series else 0)

    def substance(attempt: Attempt) -> object:
        submission = attempt.submission
        late = deadline.lateness(attempt.student.id, submission.time) if submission.time else submission.origin.late
        content = answered(submission), subjects.unread_content(submission), submission.doubts
        return content, bool(deadline.penalty) and (late or False)

    def identity(attempt: Attempt) -> object:
        submission = attempt.submission
        if submission.confirmed or len(attempts) == 1:
            return id(attempt)
        subject = subjects.of_lateness(attempt.student.id, attempt.paper.variant, submission, deadline)
        return evidence(attempt), subject, *submission.doubts

    step = -1 if policy.attempt == "first" else 1
    in_order = sorted(attempts, key=lambda a: (evidence(a), a.origin.late, a.origin.source))
    # From here on, the attempt that counts is the last.
    *others, end = {identity(each): each for each in in_order[::step]}.values()
    rivals = (a for a in others if evidence(a) == evidence(end) or _order_is_a_guess(a.submission, end.submission))
    return [*others, end][::step], [each for each in rivals if substance(each) != substance(end)][::step]


def _is_known_to_be_in_time(submission: Submission, deadline: Deadline) -> bool:
    return bool(
        submission.time and deadline.due and deadline.instant(submission.time) <= deadline.instant(deadline.due)
    )


def _order_is_a_guess(one: Submission, other: Submission) -> bool:
    """Whether only their times of saving order two uploads. A student can go back to a file that she saved earlier."""
    claim = one.origin.claim
    if not (claim and claim == other.origin.claim and one.time == other.time and one.saved and other.saved):
        return False
    if one.origin.place and other.origin.place:
        return (one.origin.place < other.origin.place) != (one.saved.timestamp() < other.saved.timestamp())
    return one.origin.download != other.origin.download
