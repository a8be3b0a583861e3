"""Changes since the last run that may cost a student marks through no fault of her own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.marking import is_blank
from grader.policy import Policy
from grader.results.attempts import answered
from grader.results.records import Record, StudentRecord
from grader.submissions.attribution import Attempt
from grader.submissions.model import Receipt, Submission
from solver.errors import some_of


def lost_attempts(before: Record, after: Record, inputs: Sequence[Attempt | Receipt], policy: Policy) -> Iterator[str]:
    """Warns where the first attempt has gone, or the best has gone and the total may have fallen."""
    if policy.attempt == "latest":
        return
    files = defaultdict(list)
    for each in inputs:
        if isinstance(each, Attempt):
            files[each.student.id].append(each.submission)
    earlier, students = {each.student_id: each for each in before.students if each.source}, []
    for now in after.students:
        then = earlier.get(now.student_id)
        if not then or then.variant != now.variant or _is_among(then, files[now.student_id]):
            continue
        if policy.attempt == "first" or now.total * then.max < then.total * now.max or now.status == "provisional":
            students.append(now.student_id)
    if students:
        yield (
            f"The {policy.attempt} attempt counts, but the one that counted at the last run is gone or has changed for "
            f"{some_of(students)}. A course system's zip holds only the last upload, so give the earlier zips as well."
        )


def added_parts(before: Record, after: Record) -> Iterator[str]:
    """Warns where work that was graded before leaves a new part blank."""
    earlier = {each.student_id: each for each in before.students if each.source}
    blanks = [
        (now.student_id, name)
        for now in after.students
        if now.source and (then := earlier.get(now.student_id))
        for name, part in now.parts.items()
        if name not in then.parts and part.max and is_blank(part.answer) and not part.by_hand
    ]
    if blanks:
        students, parts = (some_of(list(dict.fromkeys(column))) for column in zip(*blanks, strict=True))
        yield f"The work of {students} was handed in before you added {parts}, and scores 0 there. Ask for the rest."


def _is_among(counted: StudentRecord, files: Sequence[Submission]) -> bool:
    """Whether files that came at its time still give all of its answers."""
    # Moodle gives one time for the uploads in all zips.
    is_timed = counted.submitted and len({each.origin.download for each in files if each.origin.claim}) < 2
    timely = [
        answered(each)
        for each in files
        if not (is_timed and each.time) or each.time.isoformat() == counted.submitted
        if counted.lateness or not each.origin.late
    ]
    given = {part: each.answer.split() for part, each in counted.parts.items() if not is_blank(each.answer)}
    return all(any(answers.get(part) == words for answers in timely) for part, words in given.items())
