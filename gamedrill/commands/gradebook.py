"""Choosing whose grades go into the course system's gradebook."""

from collections import defaultdict
from collections.abc import Collection

from grader.results.model import ClassResult, StudentResult
from grader.submissions.grants import Kind, holders
from grader.submissions.site_database import Contents
from inputs.phrasing import some_of


def ready_to_upload(
    result: ClassResult,
    site: Contents,
    extended: Collection[str],
    unsettled_as_zero: bool,
    missing_as_zero: bool,
    warnings: list[str],
) -> list[StudentResult]:
    """Give the results that may go into the gradebook, and warn of the rest.

    A student is not taken to have handed in nothing while an open file is, or could be, hers. Nor is one of the
    `extended`, whose work is not due yet.
    """
    unread = {notice.student_id for notice in result.open_notices}
    held: dict[str, list[str]] = defaultdict(list)
    for each in result.students:
        if each.status == "provisional" or (each.status == "missing" and each.student.id in unread):
            why = (
                ""
                if unsettled_as_zero
                else "whose work still needs review. Finish the review, or add --unsettled-as-zero"
            )
        elif each.status == "missing" and not missing_as_zero:
            why = "who handed in nothing. To give them 0, add --missing-as-zero"
        elif each.status == "missing" and each.student.id in extended:
            why = "who can still hand in under an extension"
        elif each.status == "missing" and "" in unread and not unsettled_as_zero:
            why = "because review.csv lists files with no student, which could be theirs. Close those rows first"
        else:
            why = ""
        held[why].append(each.student.id)
    ready = set(held.pop("", []))
    warnings += [f"The gradebook is not filled in for {some_of(ids)}, {why}." for why, ids in held.items()]
    return _without_the_excused([each for each in result.students if each.student.id in ready], site, warnings)


def _without_the_excused(results: list[StudentResult], site: Contents, warnings: list[str]) -> list[StudentResult]:
    excused, joined_late = holders(site.grants, Kind.EXCUSE), holders(site.grants, Kind.JOINED_LATE)
    missing = {each.student.id for each in results if each.status == "missing"}
    left = {each.student.id for each in results} & excused.keys() | missing & joined_late.keys()
    if left:
        warnings.append(f"The gradebook is not filled in for {some_of(sorted(left))}, whom the site has excused.")
    return [each for each in results if each.student.id not in left]
