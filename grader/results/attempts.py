"""A student's several submissions: which belong together, and in what order they came."""

from dataclasses import replace

from grader.digests import digest
from grader.marking import is_blank
from grader.policy import Policy
from grader.submissions.attribution import Attempt
from grader.submissions.model import Submission


def answered(submission: Submission) -> dict[str, list[str]]:
    return {part: answer.split() for part, answer in submission.answers.items() if not is_blank(answer)}


def _upload_of(submission: Submission) -> object:
    return submission.origin.claim, submission.origin.late, submission.origin.attempt, submission.time


def joined(attempts: list[Attempt]) -> list[tuple[Attempt, list[Attempt]]]:
    """Files of one upload to a course system are one attempt if they answer different parts."""
    groups: list[tuple[Attempt, list[Attempt]]] = []
    for attempt in attempts:
        new = attempt.submission
        for index, (whole, pieces) in enumerate(groups):
            old = whole.submission
            one_upload = new.origin.claim and _upload_of(new) == _upload_of(old)
            if one_upload and attempt.paper is whole.paper and answered(old).keys().isdisjoint(answered(new)):
                answers = old.answers | {part: new.answers[part] for part in answered(new)}
                files = digest(old.origin.fingerprint, new.origin.fingerprint)
                origin = replace(old.origin, is_row=old.origin.is_row or new.origin.is_row, fingerprint=files)
                both = replace(old, origin=origin, answers=answers, doubts=old.doubts + new.doubts)
                groups[index] = replace(whole, submission=both), [*pieces, attempt]
                break
        else:
            groups.append((attempt, [attempt]))
    return groups


def oldest_first(attempts: list[Attempt], policy: Policy) -> tuple[list[Attempt], list[Attempt]]:
    """The attempts by the best evidence that all have, and those that may deserve the place of the one that counts.

    Neither files' modification times nor the order in which they were given is evidence.
    """
    deadline, submissions = policy.deadline, [attempt.submission for attempt in attempts]
    one_series = len({s.origin.series for s in submissions}) == 1 and bool(submissions[0].origin.series)
    all_timed = all(s.time or s.saved for s in submissions)

    def evidence(attempt: Attempt) -> tuple[float, ...]:
        submission = attempt.submission
        times = [submission.time or submission.saved, submission.saved] if all_timed else []
        instants = (deadline.instant(time) if time else 0 for time in times)
        return (submission.origin.late, *instants, submission.origin.place if one_series else 0)

    def substance(attempt: Attempt) -> object:
        time = attempt.submission.time
        late = deadline.lateness(attempt.student.id, time) if time and deadline.penalty else None
        return answered(attempt.submission), late

    in_order = sorted(attempts, key=lambda attempt: (evidence(attempt), attempt.submission.origin.source))
    end = in_order[0 if policy.attempt == "first" else -1]
    return in_order, [a for a in in_order if evidence(a) == evidence(end) and substance(a) != substance(end)]
