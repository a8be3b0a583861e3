"""Changes since the last run that may cost a student marks through no fault of her own."""

from collections.abc import Iterator

from grader.marking import is_blank
from grader.results.records import Record, StudentRecord
from inputs.phrasing import some_of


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
        yield (
            f"The work of {students} was handed in before you added {parts}, so it scores 0 there. Ask those students "
            "for the missing answers."
        )


def moved_work(before: Record, after: Record) -> Iterator[str]:
    """Warns where a student with marks by hand now has the answers that a classmate had, as after swapping two ids."""
    then, now = ({each.student_id: _work(each) for each in record.students} for record in (before, after))
    given_up = {work for student, work in then.items() if work != now.get(student) and work[1]}
    moved = [
        each.student_id
        for each in after.students
        if (work := now[each.student_id]) in given_up and work != then.get(each.student_id)
        if any(part.by_hand for part in each.parts.values())
    ]
    if moved:
        yield (
            f"The answers that now count for {some_of(moved)} counted for a classmate at the last run. Marks given by "
            "hand stay with the id that they were typed for, so check them in review.csv."
        )


def _work(student: StudentRecord) -> tuple[str, frozenset[tuple[str, str]]]:
    answers = ((name, part.answer) for name, part in student.parts.items() if not is_blank(part.answer))
    return student.variant, frozenset(answers)
