"""Changes since the last run that may cost a student marks through no fault of her own."""

from collections.abc import Iterator

from grader.marking import is_blank
from grader.results.records import Record
from solver.errors import some_of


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
