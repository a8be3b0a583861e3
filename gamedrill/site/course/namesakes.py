"""Two entries of a course that may be one student, as happens when the roster corrects her id."""

from typing import NamedTuple

from gamedrill.site.course.course import Course
from gamedrill.site.course.records import Enrolled
from gamedrill.site.hand_in.assignment import LiveAssignment
from grader.roster.directory import Directory
from grader.roster.students import Student
from grader.submissions.attribution import variant_key
from grader.submissions.grants import Kind, in_force
from grader.submissions.model import Receipt
from inputs.errors import InputError
from inputs.phrasing import listed


class Namesakes(NamedTuple):
    """The roster no longer lists the `earlier` one, who has work, and lists the `newer` one under the same name."""

    earlier: Enrolled
    newer: Enrolled

    @property
    def switch(self) -> str:
        """Name the setting which says that they are two people."""
        return f"two people {self.earlier.file} {self.newer.file}"

    def __str__(self) -> str:
        earlier, newer = self.earlier.student, self.newer.student
        return (
            f"{newer.name} is on the roster as {newer.id}, but there is work under the same name with the id "
            f"{earlier.id}. On the staff's page of students, say whether they are the same person."
        )


def has_work(course: Course, entry: Enrolled) -> bool:
    ids = {claim.text for claim in entry.student.claims} | {entry.student.id}
    assignments = [each() for each in course.watched().values()]
    return (
        any(each.store.attempts(id_) or _has_rulings(each, id_) for each in assignments for id_ in ids)
        or any(_has_uploads(each, entry.student) for each in assignments)
        or any(entry.student.id in each.elsewhere.results for each in course.listed if each.elsewhere)
    )


def _has_rulings(assignment: LiveAssignment, student: str) -> bool:
    """Whether staff have given her a mark, a comment, an extension or an excuse."""
    granted = in_force(assignment.store.grants(student), "").keys() - {Kind.JOINED_LATE}
    return bool(granted or assignment.store.decisions(student))


def _has_uploads(assignment: LiveAssignment, student: Student) -> bool:
    """Once she has left the roster, her files are refused, but they still bear her id or her variant."""
    directory = Directory([student])
    variants = {variant_key(each.variant) for each in assignment.issued.sheets if each.student.id == student.id}
    refused = (each.envelope for each in assignment.marks.elsewhere.uploaded.inputs if isinstance(each, Receipt))
    return bool(assignment.marks.elsewhere.about([student.id])) or any(
        directory.only(each.claims) or variant_key(each.variant) in variants for each in refused
    )


def namesakes_in(course: Course) -> list[Namesakes]:
    unlisted = [each for each in course.everyone if each.state != "roster" and each.student.name]
    present = {each.student.id: each for each in course.everyone if each.state == "roster"} if unlisted else {}
    directory, settings = Directory([each.student for each in present.values()]), course.records.settings()
    pairs = (Namesakes(each, present[twin.id]) for each in unlisted if (twin := directory.named(each.student.name)))
    return [pair for pair in pairs if not settings.get(pair.switch) and has_work(course, pair.earlier)]


def join(course: Course, pair: Namesakes) -> None:
    """Make one student of them, who keeps the earlier sheets and link."""
    stores = (each.store for each in course.watched().values())
    if any(store.attempts(pair.newer.student.id) for store in stores):
        raise InputError(
            "there is work under both ids, so they cannot be joined. Enter the earlier marks by hand on the pages of "
            f"{pair.newer.student.id}, and then say that they are two people."
        )
    if titles := [each().title for each in course.watched().values() if _has_rulings(each(), pair.newer.student.id)]:
        raise InputError(
            f"{pair.newer.student.id} has marks, comments, an extension or an excuse in {listed(titles)}. These would "
            "be lost if the ids were joined. Remove them, join the two ids, and then enter them again."
        )
    course.records.join(pair.earlier.student.id, pair.newer.student.id)
