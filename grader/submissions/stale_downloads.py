"""Signs that a zip from Moodle and the worksheet that is given with it were not downloaded together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set

from grader.digests import digest
from grader.issued.policy import Deadline
from grader.roster.identity import Claim
from grader.submissions.attribution import Attempt, Attributor
from grader.submissions.model import Receipt, Refusal, Submission
from inputs.grouping import grouped

_NOT_GIVEN = (
    "The worksheet shows a submission on Moodle ({time}), but its file is not among the files that you gave. "
    "Download the zip again. This work may be that submission, but Moodle's time was not used for its late penalty."
)
_MOVED = (
    "The worksheet gives a later time ({time}) than at an earlier run, but the files are the same. The student may "
    "have handed in again since the zip was made, so download it again."
)
_REPLACED = (
    "The files have changed since an earlier run, but the worksheet gives the same time. The student may have handed "
    "in again since the worksheet was made, so download it again. If you changed the files yourself, type a comment."
)
_REMOVED = (
    "Some of the files that an earlier run had for this time ({time}) are gone. Moodle gives only the time of the last "
    "upload, so check whether these files came earlier."
)
_NO_TIME = (
    "At an earlier run the worksheet gave this upload a time after the deadline, but no file gives its time now. "
    "Give the worksheet again, or type a comment to accept the work without a late penalty."
)
_NO_EXTENSION = (
    "At an earlier run a course system gave this student an extension, but no file shows that extension now. Give "
    "the worksheet again, or type a comment if the extension was withdrawn."
)


def never_given(
    uploads: Iterable[Refusal], inputs: Sequence[Attempt | Receipt], attributor: Attributor
) -> list[Receipt]:
    """Receipts for the uploads that only the worksheet shows. A student's other work gets a doubt in place of one.

    If nothing was given under Moodle's names, the other work is likely the upload itself. Then only lateness matters.
    """
    is_zip_given, receipts = bool(by_uploader(inputs)), []
    heard_from = grouped(inputs, lambda each: each.student.id if isinstance(each, Attempt) else each.student_id)
    for receipt in map(attributor.attribute, uploads):
        if not (isinstance(receipt, Receipt) and receipt.student_id):
            continue
        upload, others = receipt.envelope, heard_from[receipt.student_id]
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

    `first_times` holds, by the `upload_key` of one participant's files, their time when they were first seen.
    """
    uploads = {upload_key(own): own for own in by_uploader(inputs).values()}
    times = {key: int(deadline.instant(own[0].time)) for key, own in uploads.items() if own[0].time}
    shift = _usual_shift([time - first_times[key] for key, time in times.items() if key in first_times])
    known = {key: time + shift for key, time in first_times.items()}
    sightings = defaultdict(list)
    for key, time in known.items():
        uploader, *files = key.split()
        sightings[uploader].append((set(files), time))
    for key, time in times.items():
        own, (uploader, *files) = uploads[key], key.split()
        doubt = _mismatch(set(files), time, sightings[uploader], deadline).format(time=own[0].time)
        for each in own if doubt else ():
            each.doubts.append(doubt)
        # Files that were saved after this time get their own from the next worksheet.
        if not (doubt and any(each.saved and deadline.instant(each.saved) > time + 60 for each in own)):
            known.setdefault(key, time)
    return known


def _mismatch(files: set[str], time: int, sightings: Sequence[tuple[set[str], int]], deadline: Deadline) -> str:
    """What is odd about these files at this time, given those that the uploader had in earlier runs."""
    if any(files <= others and then < time for others, then in sightings):
        return _MOVED
    at_this_time = [others for others, then in sightings if then == time and deadline.penalty]
    if any(files - others for others in at_this_time):
        return _REPLACED
    older = {file for others, then in sightings if then < time for file in others}
    is_late = deadline.due and time > deadline.instant(deadline.due)
    return _REMOVED if is_late and any(others - files - older for others in at_this_time) else ""


def doubt_lost_times(inputs: Sequence[Attempt | Receipt], first_times: Mapping[str, int], deadline: Deadline) -> None:
    """Doubts the uploads that came after the class's due time by `first_times`, and have no time now."""
    if not (deadline.due and deadline.penalty):
        return
    for own in by_uploader(inputs).values():
        if not own[0].time and first_times.get(upload_key(own), 0) >= deadline.instant(deadline.due) + 60:
            for each in own:
                each.doubts.append(_NO_TIME)


def doubt_lost_extensions(inputs: Sequence[Attempt | Receipt], extended: Set[str], deadline: Deadline) -> set[str]:
    """Doubts the late work of those who were `extended` at an earlier run and are not now. Gives all who ever were."""
    attempts = [(each.student.id, each.submission) for each in inputs if isinstance(each, Attempt)]
    now = {student for student, work in attempts if work.report and work.report.is_extended}
    for student, work in attempts:
        if student in extended and student not in now and work.time and deadline.penalty:
            work.doubts += [_NO_EXTENSION] if deadline.lateness(student, work.time) else []
    return now | extended


def by_uploader(inputs: Iterable[Attempt | Receipt]) -> dict[Claim, list[Submission]]:
    """The uploads to Moodle, and the envelopes of those that could not be graded."""
    uploads = defaultdict(list)
    for each in inputs:
        found = each.submission if isinstance(each, Attempt) else each.outcome.needs_a_person and each.envelope
        if found and found.origin.claim and found.origin.is_from_moodle:
            uploads[found.origin.claim].append(found)
    return uploads


def upload_key(files: Sequence[Submission]) -> str:
    """A digest of the uploader, and then each file's fingerprint."""
    return " ".join([digest(*files[0].origin.claim or ()), *sorted({each.origin.fingerprint for each in files})])


def _usual_shift(shifts: Sequence[int]) -> int:
    """What most times have moved by, if that can come from a download in another time zone."""
    usual = next((shift for shift, count in Counter(shifts).items() if 2 * count > max(len(shifts), 2)), 0)
    return 0 if usual % (15 * 60) else usual
