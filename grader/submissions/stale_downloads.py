"""Signs that a zip from Moodle and the worksheet that is given with it were not downloaded together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.digests import digest
from grader.policy import Deadline
from grader.submissions.attribution import Attempt, Attributor
from grader.submissions.model import Receipt, Refusal, Submission

_NOT_GIVEN = (
    "The worksheet shows a submission on Moodle ({time}), but no file of it was given. Download the zip again. "
    "If this is that work, it is not charged by Moodle's time."
)
_MOVED = (
    "The worksheet gives a later time ({time}) than at an earlier run, but the files are the same. The student may "
    "have handed in again since the zip was made, so download it again."
)
_REPLACED = (
    "The files have changed since an earlier run, but the worksheet gives the same time. The student may have handed "
    "in again since the worksheet was made, so download it again. If you changed the files yourself, type a comment."
)


def never_given(
    uploads: Iterable[Refusal], inputs: Sequence[Attempt | Receipt], attributor: Attributor
) -> list[Receipt]:
    """Receipts for the uploads that only the worksheet shows. A student's other work gets a doubt in place of one.

    If nothing was given under Moodle's names, the other work is likely the upload itself. Then only lateness matters.
    """
    is_zip_given, heard_from = bool(_from_moodle(inputs)), defaultdict(list)
    for each in inputs:
        heard_from[each.student.id if isinstance(each, Attempt) else each.student_id].append(each)
    receipts = []
    for receipt in map(attributor.attribute, uploads):
        if not (isinstance(receipt, Receipt) and receipt.student_id and (upload := receipt.envelope)):
            continue
        others = heard_from[receipt.student_id]
        if others and not (is_zip_given or (upload.report and upload.report.is_late)):
            continue
        attempts = [each for each in others if isinstance(each, Attempt)]
        for attempt in attempts:
            attempt.submission.doubts.append(_NOT_GIVEN.format(time=upload.time or upload.unread_time))
        receipts += [] if attempts else [receipt]
    return receipts


def doubt_mismatches(
    inputs: Sequence[Attempt | Receipt], first_times: Mapping[str, int], deadline: Deadline
) -> dict[str, int]:
    """Doubts the uploads of which only the time or only the files have changed. Gives `first_times`, with the new ones.

    `first_times` holds, by the fingerprints of one participant's files, their time when they were first seen.
    """
    by_uploader = defaultdict(list)
    for each in _from_moodle(inputs):
        by_uploader[each.origin.claim].append(each)
    uploads = {_known_by(own): own for own in by_uploader.values()}
    times = {key: int(deadline.instant(own[0].time)) for key, own in uploads.items() if own[0].time}
    shift = _usual_shift([time - first_times[key] for key, time in times.items() if key in first_times])
    known = {key: time + shift for key, time in first_times.items()}
    seen_at = defaultdict(list)
    for key, time in known.items():
        seen_at[key.split()[0], time].append(set(key.split()))
    for key, time in times.items():
        own, doubt = uploads[key], ""
        if time > known.get(key, time):
            doubt = _MOVED.format(time=own[0].time)
        elif deadline.penalty and any(not files.issuperset(key.split()) for files in seen_at[key.split()[0], time]):
            doubt = _REPLACED
        for each in own if doubt else ():
            each.doubts.append(doubt)
        # Files that were saved after this time get their own from the next worksheet.
        if not (doubt and any(each.saved and deadline.instant(each.saved) > time + 60 for each in own)):
            known.setdefault(key, time)
    return known


def _known_by(files: Sequence[Submission]) -> str:
    """A digest of the uploader, and then each file's fingerprint."""
    return " ".join([digest(*files[0].origin.claim or ()), *sorted({each.origin.fingerprint for each in files})])


def _usual_shift(shifts: Sequence[int]) -> int:
    """What most times have moved by, if that can come from a download in another time zone."""
    usual = next((shift for shift, count in Counter(shifts).items() if 2 * count > max(len(shifts), 2)), 0)
    return 0 if usual % (15 * 60) else usual


def _from_moodle(inputs: Iterable[Attempt | Receipt]) -> list[Submission]:
    """The uploads, and the envelopes of those that could not be graded."""
    found = (
        each.submission if isinstance(each, Attempt) else each.envelope if each.outcome.needs_a_person else None
        for each in inputs
    )
    return [each for each in found if each and each.origin.claim and each.origin.claim.kind == "moodle"]
