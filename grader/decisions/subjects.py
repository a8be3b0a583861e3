"""Subjects: digests of what a person has before her when she decides.

A subject begins with its core, which says which answer, attempt or file it is. A second digest may follow, of
circumstances such as the due date. Subjects are stored, so the way in which each is made must not change.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timezone

from grader.digests import digest
from grader.issued.policy import Deadline
from grader.marking import is_blank
from grader.stored_words import as_first_worded
from grader.submissions.model import Submission
from inputs.documents.notation import leaves_something_out

_CORE = len(digest())

# For a decision whose subject nobody can tell. It stands for nothing, so it is asked for again.
UNKNOWN = digest("unknown")


def core_of(subject: str) -> str:
    return subject[:_CORE]


def circumstances_of(subject: str) -> str:
    """Empty in a subject of format 1."""
    return subject[_CORE:]


def of_answer(variant: str, answer: str, unread_files: Iterable[str] = (), own_file: str = "") -> str:
    """A mark for a blank or a picture was given for work that we could not read, so those files belong to it."""
    if own_file and leaves_something_out(answer):
        return digest(variant, answer, own_file)
    files = sorted(set(unread_files)) if is_blank(answer) else []
    return digest(variant, answer) + (digest(*files) if files else "")


def beside_upload(subject: str, upload: str, decided: Iterable[str]) -> str:
    """Adds the upload to the subject of a blank answer that has unread files, or had them when it was `decided`.

    The mark for a photo then stays with the upload that it was given for, and does not pass to the next.
    """
    core, files, own = core_of(subject), circumstances_of(subject), digest(upload)
    is_anothers = any(core_of(each) == core and circumstances_of(each) and each[2 * _CORE :] != own for each in decided)
    return core + (files or digest()) + own if files or is_anothers else subject


def of_attempt(variant: str, time: datetime | None, answers: Mapping[str, str]) -> str:
    """An attempt is known by what it says and when it came, and not by where its file lies."""
    moment = time.astimezone(timezone.utc) if time and time.tzinfo else time
    given = (text for part in sorted(answers) if not is_blank(answers[part]) for text in (part, answers[part]))
    return digest(variant, moment.isoformat(timespec="minutes") if moment else "", *given)


def unread_content(submission: Submission) -> str:
    """The file's fingerprint, if its answers hold something that their text does not show, such as a picture."""
    is_whole = submission.confirmed or not any(map(leaves_something_out, submission.answers.values()))
    return "" if is_whole else submission.origin.fingerprint


def of_submission(variant: str, time: datetime | None, submission: Submission) -> str:
    """As `of_attempt`, but two files that differ only in a picture are two attempts."""
    words, unread = of_attempt(variant, time, submission.answers), unread_content(submission)
    return digest(words, unread) if unread else words


def of_lateness(
    student: str, variant: str, submission: Submission | None, deadline: Deadline, late_files: Sequence[Submission] = ()
) -> str:
    """The attempt, its due time, what a course system says about that, and any late files that could not be read."""
    due = deadline.due_for(student)
    terms = [str(int(deadline.instant(due)) if due else None), deadline.per]
    terms += [f"grace {deadline.grace_minutes}"] if deadline.grace_minutes else []
    terms += sorted(of_attempt(each.origin.fingerprint, each.time, {}) + _as_reported(each) for each in late_files)
    if submission is None:
        return of_attempt(variant, None, {}) + digest(*terms)
    return of_submission(variant, submission.time, submission) + digest(*terms, _as_reported(submission))


def _as_reported(submission: Submission) -> str:
    facts: list[object] = [submission.origin.late, submission.unread_time]
    if report := submission.report:
        facts += [report.is_late, report.late_by, report.is_extended, report.extended_until]
    return digest(*map(str, facts))


def of_choice(attempts: Sequence[str]) -> str:
    """The choice among attempts, from the subjects of their lateness, oldest first."""
    return digest(*map(core_of, attempts)) + digest(*attempts)


def of_notice(*facts: str) -> str:
    return digest("notice", *map(as_first_worded, facts))


def of_notice_by_words(source: str, reason: str) -> str:
    """A notice as format 1 named it, and as a row does that has lost its check cell."""
    return digest("words", source, as_first_worded(reason))
